//! `twhile check`

use std::io;

use twhile::{Arena, Keep, Renderer, Session};

use super::derive::Fuel;
use crate::format::View;
use crate::input::{Programs, rule_files_beside};
use crate::output::{Output, unless_closed};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  twhile check examples/factorial.tw --width 80")]
pub struct Check {
    #[command(flatten)]
    programs: Programs,
    #[command(flatten)]
    fuel: Fuel,
    /// Print diagnostics only
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    view: View,
}

impl Check {
    pub fn run(&self, output: &mut Output) -> io::Result<()> {
        self.view.render(output, |renderer, output| self.check_each(renderer, output))
    }

    fn check_each(&self, renderer: &mut Renderer, output: &mut Output) -> io::Result<()> {
        let keep = if self.quiet { Keep::Verdict } else { Keep::Derivation };
        renderer.titled = self.programs.are_several();
        self.programs.each_to_check(output, |language, source, output| {
            let arena = Arena::new();
            let mut session = Session::new(language, &arena);
            let mut report = session.check_within(source, keep, self.fuel.budget(source));
            report.add_hints(language, source, rule_files_beside(source));
            output.record(report.verdict);
            let printed = if self.quiet {
                Ok(())
            } else {
                output.render(renderer, |renderer, out| {
                    renderer.add_report(&session, &report, source, out)
                })
            };
            output.report(&report.diagnostics);
            self.programs.discard((report, session));
            // A closed pipe takes no more proofs, but the other files still get their verdicts.
            unless_closed(printed)
        })
    }
}
