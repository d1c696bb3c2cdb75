//! Replays a student's moves, and gives hints.

use serde::{Deserialize, Serialize};
use twhile::Refusal;
use twhile::construction::{self, Exercise, Hint, Move, View};

use crate::files::{Subject, Task};

#[derive(Deserialize)]
pub struct Attempt {
    task: Task,
    moves: Vec<Move>,
    /// A move to be checked, and made after the others.
    next: Option<Move>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Outcome {
    View(View),
    Refusal(construction::Refusal),
}

pub fn play(Attempt { task, mut moves, next }: Attempt) -> Result<Outcome, Refusal> {
    with_exercise(&task, |exercise| {
        if let Some(Err(refusal)) = next.as_ref().map(|next| exercise.check(&moves, next)) {
            return Outcome::Refusal(refusal);
        }
        moves.extend(next);
        Outcome::View(exercise.view(&moves))
    })
}

pub fn hint(Attempt { task, moves, .. }: Attempt) -> Result<Hint, Refusal> {
    with_exercise(&task, |exercise| exercise.hint(&moves))
}

fn with_exercise<T>(task: &Task, answer: impl FnOnce(Exercise<'_>) -> T) -> Result<T, Refusal> {
    let (language, evaluation) = (task.rules.language()?, task.subject == Subject::Evaluation);
    Ok(answer(Exercise::new(&language, task.program.source(), evaluation)?))
}
