//! Shows on a terminal that a silent run is still going.
//!
//! Invariant: it has a line of its own, which is gone before anything else is printed.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// How long a run must have been silent.
const SILENCE: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Progress {
    steps: u64,
    silent_since: Option<Instant>,
    /// Draws only on a terminal.
    line: Option<ProgressBar>,
}

impl Progress {
    /// If the program's output has left a line open, that line is ended first.
    pub fn advance(&mut self, steps: u64, line_is_open: bool) {
        self.steps += steps;
        if self.silent_since.get_or_insert_with(Instant::now).elapsed() < SILENCE {
            return;
        }
        let line = self.line.get_or_insert_with(|| {
            let style =
                ProgressStyle::with_template("running: {human_pos} steps so far; Ctrl-C stops it");
            let line = ProgressBar::new_spinner()
                .with_style(style.expect("the template is well formed"))
                .with_finish(ProgressFinish::AndClear);
            if line_is_open && !line.is_hidden() {
                eprintln!();
            }
            line
        });
        line.set_position(self.steps);
    }

    /// Clears its line until the run has been silent again.
    pub fn hide(&mut self) {
        (self.silent_since, self.line) = (None, None);
    }
}
