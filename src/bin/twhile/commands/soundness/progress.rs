//! One line on the terminal that says how far a search is.
//!
//! `indicatif` would link the maths library, whose loading is a tenth of a small check.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

/// Nothing is drawn unless standard error is a terminal. Dropping it clears the line.
#[derive(Default)]
pub struct Progress {
    /// When to draw next, if ever.
    due: Option<Instant>,
    /// The columns of what is on the line.
    drawn: usize,
}

const PAUSE: Duration = Duration::from_millis(80);

const BAR: usize = 24;

impl Progress {
    pub fn on_terminal() -> Self {
        Self { due: io::stderr().is_terminal().then(Instant::now), drawn: 0 }
    }

    /// Now and then, asks for the share that is done and a few words, and draws them.
    pub fn show(&mut self, state: impl FnOnce() -> (f64, String)) {
        if self.due.is_some_and(|due| due <= Instant::now()) {
            let (done, words) = state();
            let done = done.clamp(0.0, 1.0);
            let bar = "█".repeat((done * BAR as f64) as usize);
            self.draw(&format!("{bar:░<BAR$} {:>3.0}%  {words:.40}", done * 100.0));
            self.due = Some(Instant::now() + PAUSE);
        }
    }

    /// Makes way for other output. The next [`Progress::show`] draws at once.
    pub fn clear(&mut self) {
        if self.drawn > 0 {
            self.draw("");
            self.due = Some(Instant::now());
        }
    }

    fn draw(&mut self, line: &str) {
        let blank = " ".repeat(std::mem::replace(&mut self.drawn, twhile::text::columns(line)));
        io::stderr().write_all(format!("\r{blank}\r{line}").as_bytes()).ok();
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.clear();
    }
}
