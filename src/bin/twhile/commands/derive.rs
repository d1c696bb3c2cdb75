//! `twhile derive`

use std::io;

use twhile::{Arena, Keep, Session, Source};

use crate::format::View;
use crate::input::{self, Rules};
use crate::output::Output;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  twhile derive 'x:int |- x + 1 : ?'")]
pub struct Derive {
    /// The judgment, with `?` for each output; `-` is standard input
    #[arg(allow_hyphen_values = true)]
    judgment: String,
    #[command(flatten)]
    rules: Rules,
    /// Print diagnostics only
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    view: View,
}

impl Derive {
    pub fn run(&self, output: &mut Output) -> io::Result<()> {
        let source = if self.judgment == "-" {
            input::read("-".as_ref())
        } else {
            Ok(Source::new("<judgment>", self.judgment.as_str()))
        };
        let source = output.or_refuse(source);
        let Some((language, source)) = self.rules.load(output).zip(source) else { return Ok(()) };
        let arena = Arena::new();
        let mut session = Session::new(&language, &arena);
        let report =
            session.derive(&source, if self.quiet { Keep::Verdict } else { Keep::Derivation });
        output.record(report.verdict);
        let printed = if self.quiet {
            Ok(())
        } else {
            self.view.render(output, |renderer, output| {
                output.render(renderer, |renderer, out| {
                    renderer.add_report(&session, &report, &source, out)
                })
            })
        };
        output.report(&report.diagnostics);
        printed
    }
}
