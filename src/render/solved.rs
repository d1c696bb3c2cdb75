//! An exercise with its answer, as a sheet and its key need it.

use crate::core::term::Constructor;
use crate::text::Styled;
use crate::{Report, Session, Source};

pub(super) struct Solved<'a> {
    pub session: Session<'a>,
    pub report: Report<'a>,
    /// The question, named by its number.
    pub source: Source,
    pub goal: Styled,
    /// The metavariable that stands for the program in the goal, if the question is one.
    pub program: Option<Styled>,
    pub form: Constructor,
}

impl Solved<'_> {
    /// The judgment that has no derivation, if no rule is to blame for that.
    pub fn unproved(&self) -> Option<usize> {
        let grammar = self.session.language().grammar();
        match self.report.derivation {
            None => grammar.judgment(self.form),
            _ => self.report.steps().find_map(|step| {
                grammar.judgment(step.form()).filter(|_| step.failed() && step.rule().is_none())
            }),
        }
    }
}
