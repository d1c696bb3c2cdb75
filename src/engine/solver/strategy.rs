//! What a search must say for the solver to run a clause.

use super::{Frame, Meeting, Solver};
use crate::core::rules::{Action, RuleId};
use crate::core::term::Term;

/// How a search meets judgments. Each method says whether to stop, and otherwise leaves the solver
/// in a state that its caller must undo.
pub(crate) trait Strategy<'s, 'a: 's>: Sized {
    /// What it carries from one step of a clause to the next.
    type State: Copy;

    fn solver(&mut self) -> &mut Solver<'s, 'a>;

    /// Meets the judgment at the frame's step, and proceeds after each answer.
    fn derive(&mut self, frame: Frame<'s>, judgment: usize, state: Self::State) -> bool;

    /// Every step of the clause is done.
    fn conclude(&mut self, frame: Frame<'s>, state: Self::State) -> bool;

    /// The rule whose clause is being run, for [`Solver::furthest`].
    #[inline]
    fn rule(_: Self::State) -> Option<RuleId> {
        None
    }

    /// Does the rest of a clause.
    #[inline]
    fn proceed(&mut self, frame: Frame<'s>, state: Self::State) -> bool {
        let furthest = &mut self.solver().furthest;
        if let Some(done) = Self::rule(state).and_then(|rule| furthest.get_mut(rule.0 as usize)) {
            *done = Some(frame.step).max(*done);
        }
        match frame.current().map(|step| step.action) {
            None => self.conclude(frame, state),
            Some(Action::Derive(judgment)) => self.derive(frame, judgment, state),
            Some(Action::Decide(_) | Action::Apply(_)) => self.builtin(frame, state),
        }
    }

    /// Meets the built-in at the frame's step, and proceeds after each way in which it holds.
    #[inline]
    fn builtin(&mut self, frame: Frame<'s>, state: Self::State) -> bool {
        match self.solver().meet(frame) {
            Meeting::Holds => self.proceed(frame.next(), state),
            Meeting::Fails => false,
            Meeting::AnyKey(keys) => self.each_key(frame, keys, state),
        }
    }

    /// Tries each of some keys as the unknown key of the frame's step.
    fn each_key(&mut self, frame: Frame<'s>, keys: Vec<Term<'a>>, state: Self::State) -> bool {
        let mark = self.solver().mark();
        keys.iter().any(|key| {
            self.solver().choose_key(frame, key) && self.builtin(frame, state)
                || self.solver().undo(&mark)
        })
    }
}
