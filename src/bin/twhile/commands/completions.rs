//! `twhile completions`

use std::io::{self, Write};

use clap::CommandFactory;

use crate::arguments::Arguments;
use crate::output::Output;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  twhile completions bash > \
                        ~/.local/share/bash-completion/completions/twhile")]
pub struct Completions {
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(&self, output: &mut Output) -> io::Result<()> {
        // The generator panics if its writer fails, so it is given one that cannot.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "twhile", &mut script);
        output.out.write_all(&script)
    }
}
