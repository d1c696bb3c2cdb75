//! How a derivation ends, and what went wrong in it, as data.

use super::Derivation;
use crate::core::rules::{Bindings, Consequence, RuleId};
use crate::core::term::Term;
use crate::text::Span;

/// The result of deriving a goal.
#[derive(Debug)]
pub(crate) struct Outcome<'a> {
    /// How it ended.
    pub ending: Ending,
    /// What the judgment gives, if the end was reached.
    pub outputs: Vec<Term<'a>>,
    /// The premises that failed, in the order in which they were tried.
    pub failures: Vec<Failure<'a>>,
    /// The derivation, whole or partial, if it was recorded and no limit was passed.
    pub derivation: Option<Derivation<'a>>,
    /// The obligations that the derivation rests on, as they are written.
    pub obligations: Vec<Term<'a>>,
    /// How many steps were taken by specialised rules.
    pub specialised_steps: u64,
    /// Whether some arithmetic of a search has overflowed.
    pub has_overflowed: bool,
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
    /// The fuel of a reduction graph, whose steps have been taken from this many terms.
    Terms(u64),
    /// A run asked a goal again before it had answered it, so it would never end.
    Cycle,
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
    /// [`crate::limits::SEARCH_WORK`] or [`crate::limits::SEARCH_BYTES`]
    Search {
        /// No derivation has fewer guesses than this.
        guesses: u32,
        /// How many goals were tried.
        goals: usize,
    },
    /// This many answers have been listed.
    Answers(usize),
    /// A built-in waits for a term that no rule gives, and not every term can be tried.
    Unknowns,
    /// Whether a rule fails depends on whether it fails.
    Negation,
    /// No case of an obligation could be decided.
    Untested,
    /// A premise reads input, and there is no input.
    Input,
    /// Nobody reads the program's output any more.
    OutputClosed,
}

/// A premise that did not hold.
#[derive(Clone, Debug)]
pub(crate) struct Failure<'a> {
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
    /// Goals that have no derivation, each with the rules that came close.
    pub near_misses: Vec<(Term<'a>, Vec<NearMiss<'a>>)>,
}

/// A rule that does not derive a goal, though it might seem to.
#[derive(Clone, Debug)]
pub(crate) struct NearMiss<'a> {
    pub rule: RuleId,
    pub obstacle: Obstacle,
    pub bindings: Bindings<'a>,
    /// Whether the premise that fails is the goal itself.
    pub is_circular: bool,
    /// What was assumed of general contexts, if the premise may fail because of that.
    pub assumed: Vec<Term<'a>>,
    /// The equations that refute it, if the premise is an obligation.
    pub counterexample: Vec<Term<'a>>,
}

/// Why a rule does not apply.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Obstacle {
    /// This slot of its conclusion does not match.
    Conclusion(usize),
    /// It gives way to this rule.
    Rival(RuleId),
    /// The premise with this index fails. The index past the last stands for the conclusion.
    Premise(usize),
}

/// Why a premise did not hold.
#[derive(Clone, Debug)]
pub(crate) enum Cause<'a> {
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
    /// A search has shown that this judgment has no derivation.
    NoDerivation(Term<'a>),
    /// This phrase takes no step, and is no result.
    Stuck(Term<'a>),
}

impl Outcome<'_> {
    pub fn of(ending: Ending) -> Self {
        Self {
            ending,
            outputs: Vec::new(),
            failures: Vec::new(),
            derivation: None,
            obligations: Vec::new(),
            specialised_steps: 0,
            has_overflowed: false,
        }
    }
}

impl Ending {
    /// A stop at no place in particular.
    pub(crate) fn at(limit: Limit) -> Self {
        Ending::Stopped { limit, span: None, rules: Vec::new() }
    }
}

impl NearMiss<'_> {
    /// The rule and the index of the premise that fails, if one does.
    pub fn premise(&self) -> Option<(RuleId, usize)> {
        if let Obstacle::Premise(index) = self.obstacle { Some((self.rule, index)) } else { None }
    }
}
