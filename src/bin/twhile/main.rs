//! The `twhile` command. Only this binary touches files, terminals and the clock.

mod arguments;
mod commands;
mod format;
mod input;
mod interrupt;
mod output;
mod project;
mod spreadsheet;

use std::io::Write;
use std::process::ExitCode;

use twhile::Verdict;

use crate::arguments::Arguments;
use crate::output::{Messages, Output, unless_closed};

/// Its large pages make a big syntax tree several times cheaper to touch.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let arguments = Arguments::read();
    let messages = arguments.as_ref().map_or(Messages::default(), |arguments| arguments.messages);
    let mut output = Output::new(messages);
    let written = match arguments {
        Ok(arguments) => arguments.command.run(&mut output),
        Err(usage) => {
            output.record(if usage.use_stderr() { Verdict::Unknown } else { Verdict::Accepted });
            usage.print()
        }
    };
    if let Err(error) = unless_closed(written.and_then(|()| output.out.flush())) {
        output.refuse(format!("cannot write the output: {error}"));
    }
    ExitCode::from(match output.verdict() {
        Verdict::Accepted => 0,
        Verdict::Rejected => 1,
        Verdict::Unknown => 2,
    })
}
