//! `twhile ast`

use std::io;

use twhile::views::Tree;
use twhile::{Arena, Keep, Report, Session};

use super::phase::{Phase, accepted};
use crate::output::Output;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  twhile ast --typed examples/factorial.tw")]
pub struct Ast {
    #[command(flatten)]
    phase: Phase,
    /// Check the program too, and show types, declarations and conversions
    #[arg(long)]
    typed: bool,
    /// Print each symbol in its keyboard spelling
    #[arg(long)]
    ascii: bool,
}

impl Ast {
    pub fn run(&self, output: &mut Output) -> io::Result<()> {
        self.phase.programs.each(output, |language, source, output| {
            let arena = Arena::new();
            let mut session = Session::new(language, &arena);
            let report = if self.typed {
                session.check(source, Keep::Derivation)
            } else {
                session.parse(source).map_or_else(Report::refused, |it| accepted(Some(it)))
            };
            if !output.can_hold(&report, source) {
                return Ok(());
            }
            let tree = report.program.map(|program| {
                Tree::new(&session, (program, source), report.derivation.as_ref(), self.ascii)
            });
            self.phase.show((language, source), tree, report, output)
        })
    }
}
