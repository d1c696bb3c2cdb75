//! Reads the command line.

use std::ffi::OsString;

use clap::{ColorChoice, Parser, ValueEnum};
use twhile::text::escape;

use crate::commands::Command;
use crate::output::Messages;

/// Runs inference rules: checks programs against a rule file, and prints the proof.
#[derive(Parser)]
#[command(version, after_help = AFTER_HELP)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub messages: Messages,
}

const AFTER_HELP: &str = "\
Example:
  twhile check -e 'int x; x := x + 1'

Exit status:
  0  accepted
  1  rejected: a syntax or type error, a fault at run time, a counterexample
  2  no answer: wrong usage, an unreadable file, a faulty rule file, a limit";

impl Arguments {
    /// The arguments, or else what to print instead: the help, the version or a usage error.
    pub fn read() -> Result<Self, clap::Error> {
        let mut words: Vec<OsString> = std::env::args_os().collect();
        complete_color(&mut words);
        Self::try_parse_from(&words).map_err(|error| {
            // A usage error quotes the words as they are, so it is made again from escaped ones.
            let escaped = |word: &OsString| escape::line(&word.to_string_lossy()).into_owned();
            Self::try_parse_from(words.iter().map(escaped)).err().unwrap_or(error)
        })
    }
}

/// Gives a bare `--color` its value, since clap would take any next word for it, even a file.
fn complete_color(words: &mut [OsString]) {
    let is_choice = |word: &OsString| ColorChoice::from_str(&word.to_string_lossy(), false).is_ok();
    let options = words.iter().take_while(|word| *word != "--").count();
    for index in 0..options {
        if words[index] == "--color" && !words.get(index + 1).is_some_and(is_choice) {
            words[index] = "--color=always".into();
        }
    }
}
