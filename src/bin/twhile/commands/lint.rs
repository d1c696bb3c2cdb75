//! `twhile lint`

use std::io;

use twhile::{Arena, Keep, Session};

use crate::format::View;
use crate::input::{Programs, rule_files_beside};
use crate::output::Output;

#[derive(clap::Args)]
#[command(after_help = "\
Example:
  twhile lint examples/lint/unassigned.tw

The exit status is 1 for a warning or an error, and 2 if no lint rule covers a construct.")]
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
        let keep = if self.derivation { Keep::Derivation } else { Keep::Verdict };
        self.view.each(&self.programs, output, |language, source, renderer, output| {
            let arena = Arena::new();
            let mut session = Session::new(language, &arena);
            let Some(mut lints) = output.or_refuse(session.lint(source, keep)) else {
                return Ok(());
            };
            output.record(lints.verdict());
            let printed = lints.reports.iter_mut().try_for_each(|report| {
                report.add_hints(language, source, rule_files_beside(source));
                output.render(renderer, |renderer, out| {
                    renderer.add_report(&session, report, source, out)
                })
            });
            output.report(&lints.into_diagnostics());
            printed
        })
    }
}
