//! The two output streams, and the worst verdict so far.
//!
//! Invariant: control characters are escaped on both, unless a command asks for
//! [`Output::verbatim`].

use std::io::{self, BufWriter, Stdout, Write};
use std::num::NonZeroUsize;

use anstream::{AutoStream, ColorChoice};
use clap::ValueEnum;
use twhile::proof::Options;
use twhile::text::escape;
use twhile::{Diagnostic, Refusal, RenderError, Renderer, Verdict};

/// How much output is gathered for one write.
pub const BUFFER_BYTES: usize = 1 << 16;

#[derive(Clone, Copy, Default, clap::Args)]
pub struct Messages {
    /// How to print diagnostics
    #[arg(
        long,
        global = true,
        value_enum,
        default_value_t,
        value_name = "FORMAT",
        display_order = 100
    )]
    message_format: MessageFormat,
    /// When to use colours; a bare --color means always
    #[arg(long, global = true, value_enum, default_value_t, value_name = "WHEN")]
    #[arg(display_order = 101, num_args = 0..=1, default_missing_value = "always")]
    color: clap::ColorChoice,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum MessageFormat {
    /// With the source line, notes and advice
    #[default]
    Human,
    /// One line each: FILE:LINE:COLUMN: error[RULE]: message
    #[value(help = "One line each: FILE:LINE:COLUMN: error[RULE]: message")]
    Short,
}

pub struct Output {
    /// Standard output, for proofs and results.
    pub out: BufWriter<escape::Writer<AutoStream<Stdout>>>,
    messages: Messages,
    verdict: Verdict,
}

impl Output {
    pub fn new(messages: Messages) -> Self {
        // This readies a Windows console for colours. Whether there are any is up to `is_colored`.
        let stdout = AutoStream::always(io::stdout());
        Self {
            out: BufWriter::with_capacity(BUFFER_BYTES, escape::Writer(stdout)),
            messages,
            verdict: Verdict::Accepted,
        }
    }

    /// The width and the colours that suit standard output.
    pub fn options(&self) -> Options {
        let default = Options::default();
        let asked = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
        let terminal = || Some(terminal_size::terminal_size_of(io::stdout())?.0.0.into());
        let width = asked.map(NonZeroUsize::get).or_else(terminal).unwrap_or(default.width);
        Options { width, color: self.is_colored(&io::stdout()), ..default }
    }

    /// Standard output with nothing escaped.
    pub fn verbatim(&mut self) -> io::Result<&mut dyn Write> {
        self.out.flush()?;
        Ok(&mut self.out.get_mut().0)
    }

    /// Standard output for text that, if it is in colours, has escaped its own words.
    pub fn for_text(&mut self, is_colored: bool) -> io::Result<&mut dyn Write> {
        if is_colored { self.verbatim() } else { Ok(&mut self.out) }
    }

    /// Lets a renderer write to standard output, and reports what it refuses.
    pub fn render(
        &mut self,
        renderer: &mut Renderer,
        add: impl FnOnce(&mut Renderer, &mut dyn Write) -> Result<(), RenderError>,
    ) -> io::Result<()> {
        let out = self.for_text(renderer.is_colored())?;
        match add(renderer, out) {
            Ok(()) => {}
            Err(RenderError::Refused(refusal)) => self.refuse(refusal),
            Err(RenderError::Io(error)) => return Err(error),
        }
        Ok(())
    }

    fn is_colored(&self, stream: &impl anstream::stream::RawStream) -> bool {
        match self.messages.color {
            clap::ColorChoice::Auto => AutoStream::choice(stream) != ColorChoice::Never,
            choice => choice == clap::ColorChoice::Always,
        }
    }

    /// Counts a verdict towards the exit status, in which the worst wins.
    pub fn record(&mut self, verdict: Verdict) {
        self.verdict = self.verdict.max(verdict);
    }

    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// Prints diagnostics on standard error, after what is waiting for standard output.
    pub fn report(&mut self, diagnostics: &[Diagnostic]) {
        if diagnostics.is_empty() {
            return;
        }
        let (color, format) = (self.is_colored(&io::stderr()), self.messages.message_format);
        let texts = diagnostics.iter().map(|diagnostic| match format {
            MessageFormat::Human => diagnostic.render(color) + "\n",
            MessageFormat::Short => diagnostic.short(),
        });
        self.write_errors(texts);
    }

    fn write_errors(&mut self, mut texts: impl Iterator<Item = String>) {
        // What cannot be written stays in the buffer, so the last flush reports it.
        self.out.flush().ok();
        let mut errors = BufWriter::new(AutoStream::always(io::stderr().lock()));
        let written = texts.try_for_each(|text| writeln!(errors, "{text}"));
        if unless_closed(written.and_then(|()| errors.flush())).is_err() {
            self.record(Verdict::Unknown);
        }
    }

    /// Says why there is no answer.
    pub fn refuse(&mut self, refusal: impl Into<Refusal>) {
        let Refusal { diagnostics, reason } = refusal.into();
        self.record(Verdict::Unknown);
        self.report(&diagnostics);
        self.write_errors(reason.iter().map(|reason| format!("error: {}", escape::line(reason))));
    }

    /// The value, or nothing after saying why there is none.
    pub fn or_refuse<T>(&mut self, result: Result<T, impl Into<Refusal>>) -> Option<T> {
        result.map_err(|refusal| self.refuse(refusal)).ok()
    }
}

/// A reader that has closed its pipe wants no more, which is no failure.
pub fn unless_closed(written: io::Result<()>) -> io::Result<()> {
    written.or_else(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Ok(()),
        _ => Err(error),
    })
}

/// Whether standard output is a file on disk that has nothing in it yet.
pub fn starts_file() -> bool {
    let metadata = same_file::Handle::stdout().and_then(|stdout| stdout.as_file().metadata());
    metadata.is_ok_and(|file| file.is_file() && file.len() == 0)
}
