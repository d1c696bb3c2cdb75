//! Checks a program, and then derives each `lint` judgment for it.

use super::{Keep, Report, Session, Verdict};
use crate::text::{Diagnostic, Severity, Source};

/// What linting one program found.
#[derive(Debug)]
pub struct Lints<'a> {
    /// One report for each `lint` line, or only the check's if that did not accept the program.
    pub reports: Vec<Report<'a>>,
}

impl<'a> Session<'a> {
    /// Checks a program and, if it is accepted, lints it. The error is a missing `lint` line.
    pub fn lint(&mut self, source: &Source, keep: Keep) -> Result<Lints<'a>, Diagnostic> {
        let entries = self.language.lint_entries()?;
        let checked = self.check(source, Keep::Verdict);
        let Some(program) = checked.accepted_program() else {
            return Ok(Lints { reports: vec![checked] });
        };
        Ok(Lints::new(entries.iter().map(|entry| self.analyze(entry, program, source, keep))))
    }
}

impl<'a> Lints<'a> {
    /// The lints of a program that the check has accepted, from a report for each `lint` line.
    pub(crate) fn new(reports: impl Iterator<Item = Report<'a>>) -> Self {
        Self { reports: reports.map(as_lint).collect() }
    }

    /// The worst verdict. A warning rejects the program, and a gap in the lint rules gives no
    /// answer.
    pub fn verdict(&self) -> Verdict {
        self.reports.iter().map(|report| report.verdict).fold(Verdict::Accepted, Verdict::max)
    }

    /// The diagnostics of all the reports, in source order.
    pub fn into_diagnostics(self) -> Vec<Diagnostic> {
        let mut all: Vec<_> =
            self.reports.into_iter().flat_map(|report| report.diagnostics).collect();
        all.sort_by_key(|diagnostic| diagnostic.span().start);
        all
    }
}

/// The program is well typed, so an error is a gap in the lint rules.
fn as_lint(mut report: Report<'_>) -> Report<'_> {
    if report.verdict == Verdict::Rejected {
        // What the uncovered phrase assigns is not known, so the warnings may be false.
        report.diagnostics.retain(|diagnostic| diagnostic.severity != Severity::Warning);
    }
    for gap in &mut report.diagnostics {
        if gap.severity == Severity::Error {
            gap.message = format!("the lint rules do not cover this: {}", gap.message);
            gap.helps
                .push("add a rule for it to the rule file; `check` and `run` need none".into());
        }
    }
    report.verdict = match report.verdict {
        Verdict::Accepted if report.diagnostics.is_empty() => Verdict::Accepted,
        Verdict::Accepted => Verdict::Rejected,
        Verdict::Rejected | Verdict::Unknown => Verdict::Unknown,
    };
    report
}
