//! The two output streams, and the worst verdict so far.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use anstream::{AutoStream, ColorChoice};
use clap::ValueEnum;
use twhile::proof::Options;
use twhile::text::{Span, wording};
use twhile::typeset::Document;
use twhile::{Diagnostic, Report, Source, Verdict, limits};

#[derive(Clone, Copy, clap::Args)]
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
    /// When to use colours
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
    pub out: BufWriter<io::Stdout>,
    /// What a typeset format has gathered from all files. [`Output::finish`] writes it.
    pub document: Option<Document>,
    messages: Messages,
    verdict: Verdict,
}

impl Output {
    pub fn new(messages: Messages) -> Self {
        Self {
            out: BufWriter::with_capacity(1 << 16, io::stdout()),
            document: None,
            messages,
            verdict: Verdict::Accepted,
        }
    }

    /// The width and the colours that suit standard output.
    pub fn options(&self) -> Options {
        let (default, terminal) =
            (Options::default(), terminal_size::terminal_size_of(io::stdout()));
        let width = terminal.map_or(default.width, |(width, _)| usize::from(width.0));
        Options { width, color: self.is_colored(&io::stdout()), ..default }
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
        let color = self.is_colored(&io::stderr());
        let texts = diagnostics.iter().map(|diagnostic| match self.messages.message_format {
            MessageFormat::Human => diagnostic.render(color) + "\n",
            MessageFormat::Short => diagnostic.short(),
        });
        // A stream that is closed takes nothing from the verdict.
        self.out.flush().ok();
        let mut errors = BufWriter::new(io::stderr().lock());
        texts.into_iter().try_for_each(|text| writeln!(errors, "{text}")).ok();
    }

    /// Says why there is no answer, where there is no place to point at.
    pub fn refuse(&mut self, message: impl Display) {
        self.record(Verdict::Unknown);
        self.out.flush().ok();
        writeln!(io::stderr(), "error: {message}").ok();
    }

    /// Whether a report is small enough to be held whole as a document. If not, says so.
    pub fn can_hold(&mut self, report: &Report<'_>, source: &Source) -> bool {
        let most = limits::DOCUMENT_NODES;
        let is_small = match (&report.derivation, report.program) {
            (Some(derivation), _) => derivation.size() <= most,
            (None, program) => program.is_none_or(|it| it.descendants().nth(most).is_none()),
        };
        if !is_small {
            let message = format!(
                "this output may have {} steps or phrases at most",
                wording::number(most as u64)
            );
            self.report(&[Diagnostic::limit(source, Span::default(), message)
                .with_help("a tree, an outline or JSON from `check` may be larger")]);
            self.record(Verdict::Unknown);
        }
        is_small
    }

    /// Writes all that is still waiting.
    pub fn finish(&mut self) -> io::Result<()> {
        self.document.take().map_or(Ok(()), |document| document.write(&mut self.out))?;
        self.out.flush()
    }
}
