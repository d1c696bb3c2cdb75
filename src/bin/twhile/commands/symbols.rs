//! `twhile symbols`

use std::io;

use twhile::views::{self, phases};
use twhile::{Arena, Session};

use super::phase::Phase;
use crate::output::Output;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  twhile symbols examples/scopes.tw")]
pub struct Symbols {
    #[command(flatten)]
    phase: Phase,
    /// List the scope stack's steps instead: open, enter, look up, close
    #[arg(long)]
    trace: bool,
    /// Print each symbol in its keyboard spelling
    #[arg(long)]
    ascii: bool,
}

impl Symbols {
    pub fn run(&self, output: &mut Output) -> io::Result<()> {
        self.phase.programs.each(output, |language, source, output| {
            let arena = Arena::new();
            let mut session = Session::new(language, &arena);
            let (tables, report) = phases::symbols(&mut session, source, self.ascii);
            if self.trace {
                let trace = tables.map(views::Symbols::traced);
                self.phase.show((language, source), trace, report, output)
            } else {
                self.phase.show((language, source), tables, report, output)
            }
        })
    }
}
