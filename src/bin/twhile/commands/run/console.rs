//! A running program's input and output.
//!
//! Invariant: a terminal gets each text at once, escaped. A pipe or a file gets the program's own
//! bytes in large blocks, which wait [`PAUSE`] at most and are not lost to Ctrl-C.

use std::io::{self, BufRead, BufWriter, IsTerminal, Stdout, Write};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use twhile::Source;
use twhile::engine::Console;
use twhile::text::escape;

use super::progress::Progress;
use crate::interrupt::Interrupt;
use crate::output::BUFFER_BYTES;

/// Standard input as words, and standard output unless that is taken by a document.
pub struct Streams {
    words: std::vec::IntoIter<String>,
    target: Target,
    /// Whether the program's output stops in the middle of a line.
    pub line_is_open: bool,
    failure: Option<io::Error>,
    progress: Progress,
}

enum Target {
    Nowhere,
    Terminal,
    PipeOrFile,
}

const PAUSE: Duration = Duration::from_millis(25);

/// How long a reader that takes nothing more may hold up Ctrl-C.
const PATIENCE: Duration = Duration::from_secs(1);

/// Shared with the threads of [`flush_in_background`].
static PENDING: LazyLock<Mutex<BufWriter<Stdout>>> =
    LazyLock::new(|| Mutex::new(BufWriter::with_capacity(BUFFER_BYTES, io::stdout())));

static FLUSHING: LazyLock<io::Result<()>> = LazyLock::new(flush_in_background);

fn pending() -> MutexGuard<'static, BufWriter<Stdout>> {
    PENDING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The program may compute for ever after its last write, so it cannot be left to flush.
fn flush_in_background() -> io::Result<()> {
    let interrupt = Interrupt::defer()?;
    let for_flusher = interrupt.clone();
    thread::Builder::new().spawn(move || {
        loop {
            thread::sleep(PAUSE);
            // The lock is held to the end, so that nothing is written after the last flush.
            let mut pending = pending();
            pending.flush().ok();
            for_flusher.obey();
        }
    })?;
    thread::Builder::new().spawn(move || {
        while !interrupt.has_arrived() {
            thread::sleep(PAUSE);
        }
        thread::sleep(PATIENCE);
        interrupt.obey();
    })?;
    Ok(())
}

impl Streams {
    pub fn new(shows_output: bool) -> Self {
        let target = match (shows_output, io::stdout().is_terminal()) {
            (false, _) => Target::Nowhere,
            (true, true) => Target::Terminal,
            (true, false) => Target::PipeOrFile,
        };
        let (words, progress) = (Vec::new().into_iter(), Progress::default());
        Self { words, target, line_is_open: false, failure: None, progress }
    }

    /// Writes what is still waiting, or says why some output was lost.
    pub fn finish(self) -> io::Result<()> {
        self.failure.map_or_else(|| pending().flush(), Err)
    }

    fn send(&mut self, text: &str) -> io::Result<()> {
        match self.target {
            Target::Nowhere => Ok(()),
            Target::Terminal => {
                self.progress.hide();
                let mut terminal = io::stdout().lock();
                terminal.write_all(escape::lines(text).as_bytes())?;
                terminal.flush()
            }
            Target::PipeOrFile => {
                FLUSHING.as_ref().map_err(io::Error::kind)?;
                pending().write_all(text.as_bytes())
            }
        }
    }
}

impl Console for Streams {
    fn read(&mut self) -> Option<String> {
        while self.words.len() == 0 {
            // A prompt must be seen before the program waits for its answer.
            pending().flush().ok();
            if io::stdin().is_terminal() {
                self.progress.hide();
            }
            let mut line = Vec::new();
            io::stdin().lock().read_until(b'\n', &mut line).ok().filter(|&length| length > 0)?;
            let line = Source::from_bytes("", &line);
            self.words =
                line.text().split_whitespace().map(str::to_owned).collect::<Vec<_>>().into_iter();
        }
        self.words.next()
    }

    fn write(&mut self, text: &str) -> bool {
        self.line_is_open = text.chars().next_back().map_or(self.line_is_open, |last| last != '\n');
        self.send(text).map_err(|error| self.failure = Some(error)).is_ok()
    }

    fn progress(&mut self, steps: u64) {
        self.progress.advance(steps, self.line_is_open && matches!(self.target, Target::Terminal));
    }
}
