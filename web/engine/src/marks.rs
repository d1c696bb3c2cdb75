//! Marks a written derivation, as `twhile verify` does.

use serde::{Deserialize, Serialize};
use twhile::verify::{Answer, Assignment};
use twhile::{Refusal, Verdict};

use crate::files::{File, Subject, Task};
use crate::message::Message;

#[derive(Deserialize)]
pub struct Marking {
    task: Task,
    derivation: File,
    /// Whether the root must be the task's judgment.
    against: bool,
    strict: bool,
}

#[derive(Serialize)]
pub struct Marks {
    accepted: bool,
    grade: &'static str,
    score: u8,
    reason: String,
    right: usize,
    steps: usize,
    messages: Vec<Message>,
}

pub fn mark(Marking { task, derivation, against, strict }: Marking) -> Result<Marks, Refusal> {
    let assignment = Assignment {
        against: against.then(|| task.program.source()),
        evaluation: task.subject == Subject::Evaluation,
        strict,
        ..Assignment::default()
    };
    let (language, source) = (task.rules.language()?, derivation.source());
    let marks = assignment.mark(&language, Answer::read(&source))?.marks;
    Ok(Marks {
        accepted: marks.grade.verdict() == Verdict::Accepted,
        grade: marks.grade.word(),
        score: marks.score,
        right: marks.right,
        steps: marks.steps(),
        messages: Message::all(&marks.diagnostics),
        reason: marks.reason,
    })
}
