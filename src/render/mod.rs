//! Writes a report or a rule sheet in any format.
//!
//! ```
//! use twhile::proof::Options;
//! use twhile::{Format, Language};
//!
//! let mut page = Vec::new();
//! Format::Html.write_sheet(&Language::shipped("twhile")?, &Options::default(), &mut page)?;
//! assert!(String::from_utf8(page)?.contains("T-While"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod exercises;
pub mod json;
pub mod proof;
mod solved;
mod trace;
pub mod typeset;
pub mod views;

use std::fmt;
use std::io::{self, Write};

use crate::render::proof::sheet::Sheet;
use crate::render::proof::{NothingThere, Options, Proof};
use crate::render::typeset::{Document, Layout, Markup, Paper};
use crate::text::{Refusal, Span, escape, wording};
use crate::{Diagnostic, Language, Report, Session, Source, limits};

/// The form of a proof or a rule sheet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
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
    /// Beamer slides that reveal a proof step by step
    Beamer,
    /// A Typst document
    Typst,
    /// One page to explore in a browser
    Html,
    /// The verdict, diagnostics and a flat list of steps
    Json,
}

/// Writes any number of reports and rule sheets in one format. Text and JSON are written at once.
/// A typeset format gathers them into one document, which [`Renderer::finish`] writes.
pub struct Renderer {
    format: Format,
    options: Options,
    document: Option<Document>,
    /// Whether each proof stands under the name of its source.
    pub titled: bool,
}

/// Why something was not written.
#[derive(Debug)]
pub enum Error {
    /// It cannot be shown as asked.
    Refused(Refusal),
    /// The stream failed.
    Io(io::Error),
}

impl Format {
    /// Writes one report, as a whole document if the format is typeset.
    pub fn write_report<'a>(
        self,
        session: &Session<'a>,
        report: &Report<'a>,
        source: &Source,
        options: &Options,
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        let mut renderer = Renderer::new(self, options.clone(), Layout::default())?;
        renderer.add_report(session, report, source, out)?;
        Ok(renderer.finish(out)?)
    }

    /// Writes a language's grammar and rules, as a whole document if the format is typeset.
    pub fn write_sheet(
        self,
        language: &Language,
        options: &Options,
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        let mut renderer = Renderer::new(self, options.clone(), Layout::default())?;
        renderer.add_sheet(language, out)?;
        Ok(renderer.finish(out)?)
    }

    /// Refuses a layout for paper in a format that has none.
    pub fn takes(self, layout: Layout) -> Result<(), Refusal> {
        let has_paper = self.markup().is_some_and(|markup| markup != Markup::Html);
        let is_slide = layout.paper.is_none_or(|paper| paper == Paper::Slide);
        let option = match () {
            _ if layout.fragment && !has_paper => "--fragment",
            _ if layout.paper.is_some() && !has_paper || self == Format::Beamer && !is_slide => {
                "--page"
            }
            _ => return Ok(()),
        };
        Err(format!("`{option}` needs `--format latex`, `bussproofs` or `typst`").into())
    }

    /// The language of its documents, if it is typeset.
    pub fn markup(self) -> Option<Markup> {
        match self {
            Format::Latex => Some(Markup::Ebproof),
            Format::Bussproofs => Some(Markup::Bussproofs),
            Format::Beamer => Some(Markup::Beamer),
            Format::Typst => Some(Markup::Typst),
            Format::Html => Some(Markup::Html),
            Format::Tree | Format::Outline | Format::Json => None,
        }
    }
}

impl Renderer {
    /// Starts an output. A layout for paper is refused in a format that has none.
    pub fn new(format: Format, options: Options, layout: Layout) -> Result<Self, Refusal> {
        format.takes(layout)?;
        let document = format.markup().map(|markup| Document::new(markup, layout));
        Ok(Self { format, options, document, titled: false })
    }

    /// Whether it writes ANSI colours. If so, it has escaped all other control characters.
    pub fn is_colored(&self) -> bool {
        self.options.color && matches!(self.format, Format::Tree | Format::Outline)
    }

    /// Adds a report's derivation. JSON and HTML hold its verdict and diagnostics too.
    pub fn add_report<'a>(
        &mut self,
        session: &Session<'a>,
        report: &Report<'a>,
        source: &Source,
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        let refusal =
            |nothing: NothingThere| Refusal::from(format!("{}: {nothing}", source.name()));
        let (options, titled) = (&self.options, self.titled);
        if let Some(document) = &mut self.document {
            fits_document(report, source).map_err(Refusal::from)?;
            document.add_report(session, report, source, options, titled).map_err(refusal)?;
        } else if self.format == Format::Json {
            json::write_report(session, report, source, options, out)?;
        } else if let Some(derivation) = &report.derivation {
            let mut proof = Proof::new(session, derivation, source, options).map_err(refusal)?;
            if titled {
                write_title(source, out)?;
            }
            match self.format {
                Format::Outline => proof.write_outline(out)?,
                _ => proof.write_tree(out)?,
            }
            if titled || !report.diagnostics.is_empty() && !options.holes {
                writeln!(out)?;
            }
        }
        Ok(())
    }

    /// Adds a language's grammar and rules.
    pub fn add_sheet(&mut self, language: &Language, out: &mut dyn Write) -> Result<(), Error> {
        self.add_parts(language, &[], out)
    }

    /// The same, but only the `parts` that [`Sheet::only`] takes, if any are given.
    pub fn add_parts(
        &mut self,
        language: &Language,
        parts: &[String],
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        let ascii = self.options.ascii && self.document.is_none();
        let sheet = match parts {
            [] => Sheet::new(language, ascii),
            _ => Sheet::only(language, parts, ascii)?,
        };
        match &mut self.document {
            Some(document) => {
                document.start_part(language.name());
                document.add_handout(&sheet);
            }
            None if self.format == Format::Json => {
                let reason =
                    "a rule sheet has no JSON form; `--source` prints the rule file itself";
                return Err(Error::Refused(reason.to_owned().into()));
            }
            None => sheet.write_text(&self.options, out)?,
        }
        Ok(())
    }

    /// Writes the document of a typeset format, unless nothing was added to it.
    pub fn finish(self, out: &mut dyn Write) -> io::Result<()> {
        self.document.map_or(Ok(()), |document| document.write(out))
    }
}

/// Writes the heading that tells one source's output from the next.
pub fn write_title(source: &Source, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "# {}\n", escape::line(source.name()))
}

/// Refuses a report that is too large for an output that is held whole in memory.
pub(crate) fn fits_document(report: &Report<'_>, source: &Source) -> Result<(), Diagnostic> {
    let most = limits::DOCUMENT_NODES;
    let fits = match (&report.derivation, report.program) {
        (Some(derivation), _) => derivation.size() <= most,
        (None, program) => program.is_none_or(|program| program.descendants().nth(most).is_none()),
    };
    fits.then_some(()).ok_or_else(|| {
        let most = wording::number(most as u64);
        let message = format!("this output may have {most} steps or phrases at most");
        Diagnostic::limit(source, Span::default(), message)
            .with_help("a tree, an outline or JSON from `check` may be larger")
    })
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(refusal) => refusal.fmt(formatter),
            Self::Io(error) => error.fmt(formatter),
        }
    }
}

impl std::error::Error for Error {}
