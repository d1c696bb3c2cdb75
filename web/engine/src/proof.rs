//! Derives a task's judgment.

use twhile::proof::{Options, Proof};
use twhile::{Arena, Keep, Refusal, Session};

use crate::files::{Subject, Task};

pub fn draw(task: Task) -> Result<String, Refusal> {
    let (language, source, arena) = (task.rules.language()?, task.program.source(), Arena::new());
    let mut session = Session::new(&language, &arena);
    let report = match task.subject {
        Subject::Goal => session.derive(&source, Keep::Derivation),
        _ => session.check(&source, Keep::Derivation),
    };
    let derivation = report.derivation.ok_or(report.diagnostics)?;
    let proof = Proof::new(&session, &derivation, &source, &Options::default());
    Ok(proof.map_err(|nothing| nothing.to_string())?.tree())
}
