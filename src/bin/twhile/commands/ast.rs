//! `twhile ast`

use std::io;

use twhile::views::phases;
use twhile::{Arena, Session};

use super::phase::Phase;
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
            let (tree, report) = phases::tree(&mut session, source, self.typed, self.ascii);
            self.phase.show((language, source), tree, report, output)
        })
    }
}
