//! Derives judgments: the one engine behind checking, running and linting.
//!
//! The `solver` says what rules mean. The `machine` is its fast path for judgments, where at most
//! one rule applies. Invariant: the machine gives the solver's answer, or hands the goal over to
//! it.

mod console;
mod derivation;
mod failure;
pub(crate) mod machine;
mod primitives;
mod search;
pub(crate) mod solver;
pub(crate) mod stepper;

pub use console::{Console, Silent};
pub(crate) use console::{Replayable, Streams};
pub(crate) use derivation::Node;
pub use derivation::{Derivation, Step};
pub(crate) use failure::{Cause, Failure, NearMiss, Obstacle, Outcome};
pub use failure::{Ending, Limit};
use machine::{Code, Half, Machine, Uncertainty};
pub(crate) use primitives::{Primitives, Truth, Undefined};
use typed_arena::Arena;

use crate::core::rules::RuleSet;
use crate::core::term::{Constructor, Names, Term};
use crate::core::variables::{Rewriter, Variables};
use crate::limits;

/// How to derive a goal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Mode {
    /// Go on after a failed premise, to find every fault, as a checker does.
    pub recover: bool,
    /// Keep the derivation.
    pub record: bool,
    /// Insist on the derivation with the fewest guesses.
    pub is_minimal: bool,
    /// The goal is a program's evaluation, which may not end.
    pub is_run: bool,
    pub specialising: Specialising,
}

/// When the rules of judgments are specialised to the phrases that they are applied to. That changes
/// nothing but the time, and is never done while a derivation is kept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Specialising {
    /// For comparison.
    Never,
    /// Once a run has taken some thousands of steps.
    #[default]
    InLongRuns,
    /// From the first step of a run or of a goal, which is slower unless it is long.
    Always,
}

/// Bounds on one derivation.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// Judgments that may be derived.
    pub steps: u64,
    /// Judgments and side conditions that may be recorded.
    pub nodes: usize,
    /// The work that searches may take.
    pub search: u64,
}

/// All that deriving a goal works on. A goal is a judgment with `?` for what is to be found.
pub(crate) struct Engine<'e, 'a> {
    pub rules: &'a RuleSet,
    pub code: &'a Code,
    pub names: &'e mut Names,
    pub variables: &'e mut Variables<'a>,
    pub nodes: &'a Arena<Node<'a>>,
    /// How often each rule was applied, or nothing if that is not counted.
    pub uses: &'e mut [u64],
}

impl Budget {
    /// The bounds on checking a program of so many bytes.
    pub fn for_checking(bytes: usize) -> Self {
        let more = limits::STEPS_PER_BYTE * bytes as u64;
        Self {
            steps: limits::CHECK_STEPS + more,
            nodes: limits::CHECK_NODES,
            search: limits::SEARCH_WORK + more,
        }
    }

    /// The bounds on a run: `fuel` steps, or else [`limits::RUN_STEPS`].
    pub fn for_running(fuel: Option<u64>) -> Self {
        let search =
            fuel.map_or(limits::SEARCH_WORK, |fuel| fuel.saturating_mul(limits::WORK_PER_STEP));
        Self { steps: fuel.unwrap_or(limits::RUN_STEPS), nodes: limits::RUN_NODES, search }
    }
}

impl<'a> Engine<'_, 'a> {
    pub fn derive(
        &mut self,
        goal: &Term<'a>,
        mode: Mode,
        budget: Budget,
        console: &mut dyn Console,
    ) -> Outcome<'a> {
        let streams = &mut Replayable::new(console);
        if self.rules.judgment(goal.head()).is_none_or(|judgment| judgment.needs_search) {
            return self.search(goal, mode, budget, streams);
        }
        let (start, asked) =
            (self.variables.mark(), Rewriter::default().export(self.variables, goal));
        let (mut outcome, mut uncertainty) = Machine::new(self, streams, mode, budget).derive(goal);
        streams.is_muted = true;
        if !uncertainty.refuted.is_empty() {
            // Run again with those tests failing at once, so that they are reported as any other
            // is.
            self.variables.undo(start);
            let Uncertainty { refuted, may_have_missed, .. } = uncertainty;
            (outcome, uncertainty) =
                Machine::new(self, streams, mode, budget).refuting(refuted).derive(goal);
            uncertainty.may_have_missed |= may_have_missed || !uncertainty.refuted.is_empty();
        }
        let is_refuted = !uncertainty.refuted.is_empty() && outcome.ending == Ending::Derived;
        uncertainty.may_have_missed |= may_ask_other_picks(self.rules, self.variables, goal);
        if !(uncertainty.needs_solver
            || is_refuted
            || uncertainty.may_have_missed && outcome.ending == Ending::Underivable)
        {
            return outcome;
        }
        let goal = Rewriter::default().import(self.variables, &asked);
        let searched = self.search(&goal, mode, budget, streams);
        // The machine's failures give better diagnostics.
        if searched.ending == Ending::Underivable && outcome.ending == Ending::Underivable {
            outcome
        } else {
            searched
        }
    }

    /// Derives one half of a check, in a language that infers nothing and so needs no solver.
    pub fn derive_half(
        &mut self,
        goal: &Term<'a>,
        half: &mut Half,
        recover: bool,
        budget: Budget,
    ) -> Outcome<'a> {
        let mode = Mode { recover, ..Mode::default() };
        Machine::new(self, &mut Replayable::new(&mut Silent), mode, budget)
            .sharing(half)
            .derive(goal)
            .0
    }

    pub fn primitives(&mut self, record: bool) -> Primitives<'_, 'a> {
        Primitives::new(&self.rules.grammar, self.names, self.variables, record)
    }
}

/// Whether a name or a location was picked, and the goal has an output that may name another.
fn may_ask_other_picks<'a>(rules: &RuleSet, variables: &Variables<'a>, goal: &Term<'a>) -> bool {
    let is_given = |slot: &usize| {
        ![Constructor::ERROR, Constructor::VARIABLE].contains(&goal.child(*slot).head())
    };
    variables.has_picked
        && rules.judgment(goal.head()).is_some_and(|judgment| judgment.outputs.iter().any(is_given))
}
