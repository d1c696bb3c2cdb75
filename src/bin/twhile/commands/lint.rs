//! `twhile lint`

use std::io;

use twhile::text::Severity;
use twhile::{Arena, Keep, Language, Report, Session, Source, Verdict};

use super::hints;
use crate::format::View;
use crate::input::Programs;
use crate::output::Output;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  twhile lint examples/lint/unassigned.tw")]
pub struct Lint {
    #[command(flatten)]
    programs: Programs,
    /// Print the proof that the warnings come from
    #[arg(long)]
    derivation: bool,
    #[command(flatten)]
    view: View,
}

impl Lint {
    pub fn run(&self, output: &mut Output) -> io::Result<()> {
        self.programs.each(output, |language, source, output| self.one(language, source, output))
    }

    fn one(&self, language: &Language, source: &Source, output: &mut Output) -> io::Result<()> {
        let lints = &language.rules().lints;
        if lints.is_empty() {
            let name = language.name();
            output.refuse(format!("{name} has no `lint` line, so its programs cannot be linted"));
            return Ok(());
        }
        let arena = Arena::new();
        let mut session = Session::new(language, &arena);
        let mut checked = session.check(source, Keep::Verdict);
        hints::add(language, source, &mut checked);
        let keep = if self.derivation { Keep::Derivation } else { Keep::Verdict };
        let reports = match checked.program.filter(|_| checked.verdict == Verdict::Accepted) {
            Some(program) => {
                lints.iter().map(|it| judged(session.analyze(it, program, source, keep))).collect()
            }
            None => vec![checked],
        };

        let titled = self.programs.are_several();
        let printed = reports.iter().try_for_each(|report| {
            output.record(report.verdict);
            self.view.print(&session, report, source, titled, output)
        });
        let mut diagnostics: Vec<_> = reports.into_iter().flat_map(|it| it.diagnostics).collect();
        diagnostics.sort_by_key(|it| it.span().start);
        output.report(&diagnostics);
        printed
    }
}

/// A warning rejects the program. An error in a well-typed one is a gap in the lint rules.
fn judged(mut report: Report<'_>) -> Report<'_> {
    if report.verdict == Verdict::Rejected {
        // What the gap assigns is not known, so the warnings may be false.
        report.diagnostics.retain(|it| it.severity != Severity::Warning);
    }
    for gap in report.diagnostics.iter_mut().filter(|it| it.severity == Severity::Error) {
        gap.message = format!("the lint rules do not cover this: {}", gap.message);
        gap.helps.push("add a rule for it to the rule file; `check` and `run` need none".into());
    }
    report.verdict = match report.verdict {
        Verdict::Accepted if report.diagnostics.is_empty() => Verdict::Accepted,
        Verdict::Accepted => Verdict::Rejected,
        Verdict::Rejected | Verdict::Unknown => Verdict::Unknown,
    };
    report
}
