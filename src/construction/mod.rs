//! Builds a derivation one move at a time, from its goal up.
//!
//! Nothing is kept between calls: each replays a list of moves, so to undo one is to leave it out.
//! Invariant: a step means what the solver says, and only `verify` says that an answer is right.
//!
//! ```
//! use twhile::construction::{Action, Exercise, Move};
//! use twhile::{Language, Source};
//!
//! let language = Language::shipped("twhile")?;
//! let goal = Source::new("goal", "|- true : ?");
//! let exercise = Exercise::new(&language, goal, false).expect("it is a judgment");
//! let apply = |rule: &str| Move { at: Vec::new(), action: Action::Apply { rule: rule.into() } };
//! assert!(exercise.check(&[], &apply("T-Int")).is_err());
//! assert_eq!(exercise.hint(&[]).moves, [apply("T-True")]);
//! assert_eq!(exercise.view(&[apply("T-True")]).answer, "∅ ⊢ true : bool   by T-True\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod discharge;
mod hints;
mod moves;
mod names;
mod refusal;
mod replay;
mod rows;
mod search;
mod tree;
mod values;
mod view;

pub use hints::Hint;
pub use moves::{Action, Move, Path};
pub use refusal::Refusal;
use replay::Replay;
pub use view::{Figure, Line, Outcome, Status, Unknown, View};

use crate::{Arena, Diagnostic, Language, Source};

/// A goal to derive, or to show where it fails.
#[derive(Clone, Debug)]
pub struct Exercise<'l> {
    language: &'l Language,
    goal: Source,
    evaluation: bool,
}

impl<'l> Exercise<'l> {
    /// Reads a judgment, or a program whose typing or `evaluation` is to be derived.
    pub fn new(
        language: &'l Language,
        goal: Source,
        evaluation: bool,
    ) -> Result<Self, Vec<Diagnostic>> {
        Replay::new((language, &Arena::new()), &goal, evaluation)?;
        Ok(Self { language, goal, evaluation })
    }

    /// The derivation that some moves give. Those that do not apply are skipped.
    pub fn view(&self, moves: &[Move]) -> View {
        self.replay(moves, |replay, standing, skipped| replay.view(standing, skipped))
    }

    /// Whether a move may follow some others. A legal step may still lead to a dead end.
    pub fn check(&self, moves: &[Move], next: &Move) -> Result<(), Refusal> {
        self.replay(moves, |replay, standing, _| {
            let is_mark = next.action == Action::Fail;
            let refusal = replay.refusal(standing, next);
            refusal
                .or_else(|| is_mark.then(|| replay.false_mark(standing, next))?)
                .map_or(Ok(()), Err)
        })
    }

    /// What to do after some moves.
    pub fn hint(&self, moves: &[Move]) -> Hint {
        self.replay(moves, |replay, standing, _| replay.hint(standing))
    }

    fn replay<T>(
        &self,
        moves: &[Move],
        answer: impl FnOnce(&mut Replay<'_>, &[Move], usize) -> T,
    ) -> T {
        let arena = Arena::new();
        let mut replay = Replay::new((self.language, &arena), &self.goal, self.evaluation)
            .expect("the goal was read when the exercise was made");
        let (standing, skipped) = replay.standing(moves);
        answer(&mut replay, &standing, skipped)
    }
}
