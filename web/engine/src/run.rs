//! Runs a program, and sends its output as it comes.

use std::mem;
use std::str::SplitWhitespace;

use serde::{Deserialize, Serialize};
use twhile::engine::{Console, Ending, Limit};
use twhile::text::{escape, wording};
use twhile::{Arena, Refusal, RunOptions, Session, Verdict};

use crate::files::Task;
use crate::message::Message;
use crate::worker::Progress;

/// A run that writes more is stopped, since the page holds it all.
const OUTPUT_BYTES: usize = 100_000;

#[derive(Deserialize)]
pub struct Running {
    task: Task,
    input: String,
    /// Skips the check, so that an ill-typed program can get stuck.
    unchecked: bool,
}

#[derive(Serialize)]
struct Partial {
    /// What was written since the last report.
    output: String,
    steps: u64,
}

#[derive(Serialize)]
pub struct Outcome {
    /// What was written since the last report.
    output: String,
    results: Vec<String>,
    finished: bool,
    messages: Vec<Message>,
}

/// Input from a text, and output to the page.
pub struct Streams<'i> {
    words: SplitWhitespace<'i>,
    /// There is none if the output goes nowhere.
    progress: Option<Progress>,
    unsent: String,
    written: usize,
    steps: u64,
}

pub fn run(Running { task, input, unchecked }: Running) -> Result<Outcome, Refusal> {
    let (language, source, arena) = (task.rules.language()?, task.program.source(), Arena::new());
    let mut session = Session::new(&language, &arena);
    let mut streams = Streams { progress: Some(Progress::start()), ..Streams::silent(&input) };
    let options = RunOptions { unchecked, ..RunOptions::default() };
    let run = session.check_and_run(&source, options, &mut streams, |_| {})?;
    let messages = match run.ending {
        None => return Err(run.report.diagnostics.into()),
        Some(Ending::Stopped { limit: Limit::OutputClosed, .. }) => {
            let most = wording::number(OUTPUT_BYTES as u64);
            Message::of_refusal(format!("stopped, since the output has passed {most} bytes").into())
        }
        Some(_) => Message::all(&run.report.diagnostics),
    };
    let finished = run.report.verdict == Verdict::Accepted;
    let results = if finished { session.results(&run.report.outputs) } else { Vec::new() };
    let results = results.iter().map(|line| shortened(line)).collect();
    Ok(Outcome { output: streams.unsent, results, finished, messages })
}

fn shortened(text: &str) -> String {
    let kept = &text[..text.floor_char_boundary(OUTPUT_BYTES)];
    format!("{}{}", escape::lines(kept), if kept.len() < text.len() { "…" } else { "" })
}

impl<'i> Streams<'i> {
    pub fn silent(input: &'i str) -> Self {
        let words = input.split_whitespace();
        Self { words, progress: None, unsent: String::new(), written: 0, steps: 0 }
    }
}

impl Console for Streams<'_> {
    fn read(&mut self) -> Option<String> {
        self.words.next().map(str::to_owned)
    }

    fn write(&mut self, text: &str) -> bool {
        if self.progress.is_some() {
            self.unsent.push_str(&shortened(text));
            self.written += text.len();
        }
        self.written <= OUTPUT_BYTES
    }

    fn progress(&mut self, steps: u64) {
        self.steps += steps;
        if let Some(progress) = &mut self.progress {
            progress.report(|| Partial { output: mem::take(&mut self.unsent), steps: self.steps });
        }
    }
}
