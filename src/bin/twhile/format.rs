//! The options that say how a proof is printed, and printing it so.

use std::io::{self, Write};

use clap::ValueEnum;
use clap::builder::RangedU64ValueParser;
use twhile::proof::sheet::Sheet;
use twhile::proof::{Focus, LEAST_WIDTH, Options, Proof};
use twhile::{Language, Report, Session, Source};

use crate::output::Output;

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Format {
    /// Premises above a bar, cut to fit the width
    #[default]
    Tree,
    /// One judgment a line, premises indented
    Outline,
    /// The verdict, diagnostics and a flat list of steps
    Json,
}

/// How proofs and rule sheets look.
#[derive(clap::Args)]
pub struct Style {
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Columns of the page [default: the terminal's, else 100]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(LEAST_WIDTH as u64..))]
    width: Option<usize>,
    /// Print each symbol in its keyboard spelling
    #[arg(long)]
    ascii: bool,
}

/// What to show of a derivation, and how.
#[derive(clap::Args)]
pub struct View {
    #[command(flatten)]
    pub style: Style,
    /// Show only the proof of the phrase there
    #[arg(long, value_name = "LINE[:COLUMN]")]
    at: Option<Focus>,
    /// Show only the paths to what failed
    #[arg(long)]
    failures: bool,
    /// Show only the first N levels
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    depth: Option<usize>,
    /// Print an exercise: all but the first N levels are left as holes
    #[arg(long, value_name = "N", conflicts_with_all = ["depth", "failures"])]
    blank: Option<usize>,
}

impl Style {
    pub fn options(&self, output: &Output) -> Options {
        let terminal =
            || terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| usize::from(width.0));
        let default = Options::default();
        Options {
            width: self.width.or_else(terminal).unwrap_or(default.width),
            ascii: self.ascii,
            color: output.color(),
            ..default
        }
    }

    /// Prints a language's grammar and rules.
    pub fn print_sheet(&self, language: &Language, output: &mut Output) -> io::Result<()> {
        Sheet::new(language, self.ascii).write_text(&self.options(output), &mut output.out)
    }
}

impl View {
    pub fn options(&self, output: &Output) -> Options {
        let (depth, holes) = (
            self.depth.or(self.blank.map(|levels| levels.saturating_add(1))),
            self.blank.is_some(),
        );
        Options { at: self.at, failures: self.failures, depth, holes, ..self.style.options(output) }
    }

    /// Prints a report's derivation, under its file's name if `titled`.
    pub fn print<'a>(
        &self,
        session: &Session<'a>,
        report: &Report<'a>,
        source: &Source,
        titled: bool,
        output: &mut Output,
    ) -> io::Result<()> {
        if self.style.format == Format::Json {
            return twhile::json::write_report(
                session,
                report,
                source,
                &self.options(output),
                &mut output.out,
            );
        }
        let Some(derivation) = &report.derivation else { return Ok(()) };
        let mut proof = match Proof::new(session, derivation, source, &self.options(output)) {
            Ok(proof) => proof,
            Err(nothing) => {
                output.refuse(format!("{}: {nothing}", source.name()));
                return Ok(());
            }
        };
        let out = &mut output.out;
        if titled {
            writeln!(out, "# {}\n", source.name())?;
        }
        match self.style.format {
            Format::Tree | Format::Json => proof.write_tree(out)?,
            Format::Outline => proof.write_outline(out)?,
        }
        if titled || !report.diagnostics.is_empty() {
            writeln!(out)?;
        }
        Ok(())
    }
}
