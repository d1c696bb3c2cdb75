//! `twhile soundness`

use std::io;

use crate::output::Output;

/// Not built yet
#[derive(clap::Args)]
pub struct Soundness {}

impl Soundness {
    pub fn run(&self, output: &mut Output) -> io::Result<()> {
        output.refuse("this command is not built yet");
        Ok(())
    }
}
