//! Derives judgments: the one engine behind checking, running and linting.
//!
//! A judgment's rules compile to one decision graph, so a premise that rules share is derived once.
//! The machine keeps its own stack, and reuses a frame for a rule's last premise.

mod code;
mod compile;
mod derivation;
mod entry;
mod failure;
mod machine;
mod operand;
mod record;
mod share;

pub(crate) use code::Code;
pub(crate) use derivation::Node;
pub use derivation::{Derivation, Step};
pub use failure::{Cause, Ending, Failure, Limit, Outcome};
pub(crate) use machine::Machine;
pub(crate) use share::Share;

use crate::grammar::SortId;
use crate::term::Term;

/// A judgment whose outputs are to be found.
#[derive(Clone, Debug)]
pub struct Goal<'a> {
    /// Its place in [`crate::rules::RuleSet::judgments`].
    pub judgment: usize,
    /// The terms in its input slots.
    pub inputs: Vec<Term<'a>>,
    /// What each output must be, where that is given. May be left empty.
    pub expected: Vec<Option<Term<'a>>>,
}

/// How to derive a goal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mode {
    /// Go on after a failed premise, to find every fault, as a checker does.
    pub recover: bool,
    /// Keep the derivation.
    pub record: bool,
}

/// Bounds on one derivation.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// Judgments that may be derived.
    pub steps: u64,
    /// Judgments and side conditions that may be recorded.
    pub nodes: usize,
}

/// What `read` and `write` premises talk to.
pub trait Console {
    /// The next word of input, if there is one.
    fn read(&mut self) -> Option<String>;

    /// The next word of input, for a premise that needs a value of `sort`. A script can oblige.
    fn read_as(&mut self, _sort: SortId) -> Option<String> {
        self.read()
    }

    /// Prints text, and says whether anyone is still reading.
    fn write(&mut self, text: &str) -> bool;
}

/// A console with no input, whose output goes nowhere.
#[derive(Clone, Copy, Debug, Default)]
pub struct Silent;

impl Console for Silent {
    fn read(&mut self) -> Option<String> {
        None
    }

    fn write(&mut self, _: &str) -> bool {
        true
    }
}
