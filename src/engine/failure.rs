//! How a derivation ends, and what went wrong in it, as data.

use super::Derivation;
use crate::rules::{Bindings, Consequence, RuleId};
use crate::term::Term;
use crate::text::Span;

/// The result of deriving a goal.
#[derive(Debug)]
pub struct Outcome<'a> {
    /// How it ended.
    pub ending: Ending,
    /// What the judgment gives, if the end was reached.
    pub outputs: Vec<Term<'a>>,
    /// The premises that failed, in the order in which they were tried.
    pub failures: Vec<Failure<'a>>,
    /// The derivation, whole or partial, if it was recorded and no limit was passed.
    pub derivation: Option<Derivation<'a>>,
    /// How many judgments were tried.
    pub steps: u64,
}

/// How deriving a goal ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The goal has a derivation. There may be warnings.
    Derived,
    /// It has none: a program is ill typed, or its evaluation is stuck.
    Underivable,
    /// A premise marked `else fault` failed.
    Fault,
    /// There is no answer.
    Stopped {
        /// What was passed.
        limit: Limit,
        /// The phrase that was being worked on.
        span: Option<Span>,
        /// The rules that were in use.
        rules: Vec<RuleId>,
    },
}

/// What can stop a derivation without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// The fuel, which was this many steps.
    Steps(u64),
    /// This many judgments that wait for a premise.
    Depth(usize),
    /// This many recorded nodes.
    Nodes(usize),
    /// [`crate::limits::VALUE_BYTES`]
    Values,
    /// [`crate::limits::RECORDED_PHRASES`]
    Phrases,
    /// [`crate::limits::PROOF_BYTES`]
    ProofSize,
    /// [`crate::limits::FAILURES`]
    Failures,
    /// [`crate::limits::TYPE_SIZE`]
    TypeSize,
    /// [`crate::limits::INSTRUCTIONS`]
    Instructions,
    /// Nobody reads the program's output any more.
    OutputClosed,
}

/// A premise that did not hold.
#[derive(Clone, Debug)]
pub struct Failure<'a> {
    /// The rule and the premise's index in it, unless the goal itself failed.
    /// The index past the last premise stands for the conclusion.
    pub premise: Option<(RuleId, usize)>,
    /// What the rule's metavariables stood for. A context that was no longer needed may be `?`.
    pub bindings: Bindings<'a>,
    /// The phrase that the rule was applied to.
    pub subject: Option<Term<'a>>,
    /// The nearest phrase of the program.
    pub span: Option<Span>,
    /// What went wrong.
    pub cause: Cause<'a>,
    /// What that means.
    pub consequence: Consequence,
}

/// Why a premise did not hold.
#[derive(Clone, Debug)]
pub enum Cause<'a> {
    /// A side condition is false, a table has no such row, or an operation is undefined.
    False,
    /// It gave outputs that do not match.
    Mismatch {
        /// The outputs.
        found: Vec<Term<'a>>,
        /// The rule that was concluded last.
        by: Option<RuleId>,
        /// Whether a type would have to contain itself.
        infinite: bool,
    },
    /// No rule's conclusion matches this judgment.
    NoRule(Term<'a>),
}
