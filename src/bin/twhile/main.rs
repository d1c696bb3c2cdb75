//! The `twhile` command. Only this binary touches files, terminals and the clock.

mod commands;
mod format;
mod input;
mod output;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;
use twhile::Verdict;

/// Its large pages make a big syntax tree several times cheaper to touch.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Runs inference rules: checks programs against a rule file, and prints the proof.
#[derive(Parser)]
#[command(version, after_help = AFTER_HELP)]
struct Arguments {
    #[command(subcommand)]
    command: commands::Command,
    #[command(flatten)]
    messages: output::Messages,
}

const AFTER_HELP: &str = "\
Example:
  twhile check -e 'int x; x := x + 1'

Exit status:
  0  accepted
  1  rejected: a syntax or type error, a fault at run time, a counterexample
  2  no answer: wrong usage, an unreadable file, a faulty rule file, a limit";

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let mut output = output::Output::new(arguments.messages);
    let result = arguments.command.run(&mut output).and_then(|()| output.finish());
    if let Some(error) = result.err().filter(|error| error.kind() != ErrorKind::BrokenPipe) {
        output.refuse(format!("cannot write the output: {error}"));
    }
    ExitCode::from(match output.verdict() {
        Verdict::Accepted => 0,
        Verdict::Rejected => 1,
        Verdict::Unknown => 2,
    })
}
