//! The options that say how a proof is printed, and printing it so.

use std::io;

use clap::ValueEnum;
use clap::builder::RangedU64ValueParser;
use twhile::proof::sheet::Sheet;
use twhile::proof::{Focus, LEAST_WIDTH, Options, Proof};
use twhile::typeset::{Document, Layout, Markup, Paper};
use twhile::{Language, Report, Session, Source};

use crate::output::{Output, write_title};

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Format {
    /// Premises above a bar, cut to fit the width
    #[default]
    Tree,
    /// One judgment a line, premises indented
    Outline,
    /// A LaTeX document, with ebproof
    Latex,
    /// A LaTeX document, with bussproofs
    Bussproofs,
    /// A Typst document
    Typst,
    /// One page to explore in a browser
    Html,
    /// The verdict, diagnostics and a flat list of steps
    Json,
}

/// The form of an output that is no proof.
#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Listing {
    /// For people
    #[default]
    Text,
    /// One line of JSON for each input
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
enum Page {
    A4,
    Letter,
    Slide,
}

// How proofs and rule sheets look.
#[derive(clap::Args)]
pub struct Style {
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Columns of the page [default: COLUMNS, else the terminal's, else 100]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(LEAST_WIDTH as u64..))]
    width: Option<usize>,
    /// Print each symbol in its keyboard spelling
    #[arg(long)]
    ascii: bool,
    /// The paper, for LaTeX and Typst [default: a4]
    #[arg(long, value_enum, value_name = "SIZE")]
    page: Option<Page>,
    /// Print only the LaTeX or Typst to paste, with its preamble in a comment
    #[arg(long)]
    fragment: bool,
}

// What to show of a derivation, and how.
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

impl Format {
    fn markup(self) -> Option<Markup> {
        match self {
            Format::Latex => Some(Markup::Ebproof),
            Format::Bussproofs => Some(Markup::Bussproofs),
            Format::Typst => Some(Markup::Typst),
            Format::Html => Some(Markup::Html),
            Format::Tree | Format::Outline | Format::Json => None,
        }
    }
}

impl Style {
    pub fn options(&self, output: &Output) -> Options {
        let default = output.options();
        Options { width: self.width.unwrap_or(default.width), ascii: self.ascii, ..default }
    }

    /// Prints a language's grammar and rules.
    pub fn print_sheet(&self, language: &Language, output: &mut Output) -> io::Result<()> {
        if self.refuses(output) {
            return Ok(());
        }
        if let Some(document) = self.document(output) {
            document.add_sheet(language);
        } else if self.format == Format::Json {
            output.refuse("a rule sheet has no JSON form; `--source` prints the rule file itself");
        } else {
            Sheet::new(language, self.ascii)
                .write_text(&self.options(output), output.for_proof()?)?;
        }
        Ok(())
    }

    /// Refuses an option for paper in a format that has none.
    fn refuses(&self, output: &mut Output) -> bool {
        let has_paper = self.format.markup().is_some_and(|it| it != Markup::Html);
        let is_misplaced = !has_paper && (self.fragment || self.page.is_some());
        if is_misplaced {
            let option = if self.fragment { "--fragment" } else { "--page" };
            output.refuse(format!("`{option}` needs `--format latex`, `bussproofs` or `typst`"));
        }
        is_misplaced
    }

    /// The one document that all files go into, if the format is typeset.
    fn document<'o>(&self, output: &'o mut Output) -> Option<&'o mut Document> {
        let markup = self.format.markup()?;
        let paper = self.page.map(|page| match page {
            Page::A4 => Paper::A4,
            Page::Letter => Paper::Letter,
            Page::Slide => Paper::Slide,
        });
        let layout = Layout { paper, columns: self.width, fragment: self.fragment };
        Some(output.document.get_or_insert_with(|| Document::new(markup, layout)))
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
        let is_streamed = self.style.format.markup().is_none();
        if self.style.refuses(output) || !is_streamed && !output.can_hold(report, source) {
            return Ok(());
        }
        let options = self.options(output);
        if self.style.format == Format::Json {
            return twhile::json::write_report(session, report, source, &options, &mut output.out);
        }
        let proof = match (self.style.document(output), &report.derivation) {
            (Some(document), _) => {
                document.add_report(session, report, source, &options, titled).map(|()| None)
            }
            (None, Some(derivation)) => Proof::new(session, derivation, source, &options).map(Some),
            (None, None) => Ok(None),
        };
        let proof = proof.map_err(|nothing| output.refuse(format!("{}: {nothing}", source.name())));
        let Ok(Some(mut proof)) = proof else { return Ok(()) };
        let out = output.for_proof()?;
        if titled {
            write_title(source, out)?;
        }
        match self.style.format {
            Format::Outline => proof.write_outline(out)?,
            _ => proof.write_tree(out)?,
        }
        if titled || !report.diagnostics.is_empty() {
            writeln!(out)?;
        }
        Ok(())
    }
}
