//! `twhile check`

use std::io;

use twhile::{Arena, Keep, Session};

use super::hints;
use crate::format::View;
use crate::input::Programs;
use crate::output::{Output, unless_closed};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  twhile check examples/factorial.tw --width 80")]
pub struct Check {
    #[command(flatten)]
    programs: Programs,
    /// Print diagnostics only
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    view: View,
}

impl Check {
    pub fn run(&self, output: &mut Output) -> io::Result<()> {
        let (keep, several) = (
            if self.quiet { Keep::Verdict } else { Keep::Derivation },
            self.programs.are_several(),
        );
        self.programs.each_to_check(output, |language, source, output| {
            let arena = Arena::new();
            let mut session = Session::new(language, &arena);
            let mut report = session.check(source, keep);
            hints::add(language, source, &mut report);
            output.record(report.verdict);
            let printed = if self.quiet {
                Ok(())
            } else {
                self.view.print(&session, &report, source, several, output)
            };
            output.report(&report.diagnostics);
            self.programs.discard((report, session));
            // A closed pipe takes no more proofs, but the other files still get their verdicts.
            unless_closed(printed)
        })
    }
}
