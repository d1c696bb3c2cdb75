//! `twhile tokens`

use std::io;

use twhile::views::phases;

use super::phase::Phase;
use crate::output::Output;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  twhile tokens -e 'int x; x := x + 1'")]
pub struct Tokens {
    #[command(flatten)]
    phase: Phase,
}

impl Tokens {
    pub fn run(&self, output: &mut Output) -> io::Result<()> {
        self.phase.programs.each(output, |language, source, output| {
            let (tokens, report) = phases::tokens(language, source);
            self.phase.show((language, source), tokens, report, output)
        })
    }
}
