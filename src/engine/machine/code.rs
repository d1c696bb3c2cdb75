//! The instructions that rules compile to.

use super::dispatch::Dispatch;
use super::operand::Operand;
use crate::core::builtin::Test;
use crate::core::grammar::SortId;
use crate::core::rules::RuleId;
use crate::core::term::Constructor;

/// An instruction's place.
pub(super) type Address = u32;

#[derive(Debug)]
pub(super) struct Routines {
    pub instructions: Vec<Instruction>,
    /// One for each judgment.
    pub dispatches: Vec<Dispatch>,
}

#[derive(Debug)]
pub(super) struct Instruction {
    pub action: Action,
    /// Where to go on.
    pub next: Address,
    /// Where to go if it fails.
    pub otherwise: Address,
    /// Where to go if the answer depends on a `?`.
    pub unsure: Address,
    pub site: Site,
}

/// A premise of a rule. The one past the last is the conclusion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Site {
    pub rule: RuleId,
    pub premise: u32,
}

/// Registers form a stack: an action that gives values pushes them.
#[derive(Debug)]
#[repr(u8)]
pub(super) enum Action {
    /// Goes to the address for a term's head.
    Switch(Operand, Box<[Address]>),
    Is(Operand, Constructor),
    /// Whether a term is of a narrow sort.
    Narrow(Operand, SortId),
    Equal(Operand, Operand),
    Call(Call),
    /// A call whose outputs are this judgment's own.
    TailCall(Call),
    Return(Box<[Operand]>),
    Lookup(Operand, Operand),
    Decide(Test, [Operand; 2]),
    /// Asks the solver about a relation.
    Search(Operand),
    Push(Operand),
    Pop,
    Fresh(SortId),
    Read(SortId),
    Write(Operand),
    /// From here to the `Commit`, a failure at any depth goes back to `otherwise`.
    Attempt {
        /// Whether `otherwise` leads to another rule, and not to the report of a failed premise.
        is_between_rules: bool,
    },
    Commit,
    /// Before a call about this phrase: goes to `next` if that is the other machine's, to `unsure`
    /// if it is this one's alone, and else to `otherwise`. See [`super::Half`].
    Split(Operand),
    /// After a call that was this machine's alone.
    Rejoin,
    /// Goes to `otherwise` if a premise of the rule has failed.
    UnlessFailed,
    /// The site's premise failed.
    Fail,
    /// No conclusion of this judgment matches.
    NoRule(usize),
    /// A `?` met a choice of rules, so every output is `?`.
    Undecided,
}

#[derive(Clone, Debug)]
pub(super) struct Call {
    pub judgment: usize,
    pub inputs: Box<[Operand]>,
    /// Whether every input [is stored](Operand::is_stored).
    pub is_plain: bool,
}

impl Instruction {
    /// Whether another rule is tried if this test fails.
    pub fn chooses(&self) -> bool {
        self.unsure != self.next
    }
}
