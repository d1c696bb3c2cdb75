//! Proofs and rule sheets as documents: LaTeX, Typst and HTML.
//!
//! Text becomes formulas, whose widths are known before any typesetter runs. Proofs and sheets
//! become blocks of formulas, cut by `crate::render::proof::cut`. Each format only spells those blocks.
//!
//! Invariant: every block fits the page, and no text of a user's is ever read as markup.
//!
//! ```
//! use twhile::proof::Options;
//! use twhile::typeset::{Document, Layout, Markup};
//! use twhile::{Arena, Keep, Language, Session, Source};
//!
//! let (language, arena) = (Language::shipped("twhile")?, Arena::new());
//! let mut session = Session::new(&language, &arena);
//! let source = Source::new("example.tw", "int x; x := x + 1");
//! let report = session.check(&source, Keep::Derivation);
//!
//! let mut document = Document::new(Markup::Ebproof, Layout::default());
//! document.add_report(&session, &report, &source, &Options::default(), false)?;
//! let mut latex = Vec::new();
//! document.write(&mut latex)?;
//! assert!(String::from_utf8(latex)?.contains(r"\begin{prooftree}"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod blocks;
mod definitions;
mod exercises;
mod formula;
mod handout;
mod html;
mod latex;
mod layout;
mod lines;
mod pieces;
mod signs;
mod trace;
mod typst;
mod writing;

use std::io::{self, Write};

use blocks::Block;
pub use formula::Formula;
pub use html::viewer_data;
pub use layout::{Layout, Paper};
pub(crate) use signs::Sign;

use crate::render::proof::sheet::Sheet;
use crate::render::proof::{NothingThere, Options, Proof};
use crate::{Language, Report, Session, Source};

/// The language that a document is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Markup {
    /// LaTeX, with the package ebproof.
    Ebproof,
    /// LaTeX, with the package bussproofs.
    Bussproofs,
    /// LaTeX's Beamer, with ebproof. Frames reveal a proof step by step.
    Beamer,
    /// Typst, with no package.
    Typst,
    /// One page to explore in a browser.
    Html,
}

/// Any number of proofs and rule sheets. Its first lines depend on all of them, so it is written last.
pub struct Document {
    layout: Layout,
    body: Body,
    /// The width of what stands before each configuration of the current trace.
    margin: u32,
    is_beamer: bool,
}

enum Body {
    Latex(latex::Latex),
    Typst(typst::Typst),
    Html(html::Html),
}

impl Document {
    /// An empty document.
    pub fn new(markup: Markup, layout: Layout) -> Self {
        let body = match markup {
            Markup::Ebproof => Body::Latex(latex::Latex::new(latex::Package::Ebproof)),
            Markup::Bussproofs => Body::Latex(latex::Latex::new(latex::Package::Bussproofs)),
            Markup::Beamer => Body::Latex(latex::Latex::beamer()),
            Markup::Typst => Body::Typst(typst::Typst::default()),
            Markup::Html => Body::Html(html::Html::default()),
        };
        let is_beamer = markup == Markup::Beamer;
        let layout = if is_beamer { layout.for_beamer() } else { layout };
        Self { layout, body, margin: 0, is_beamer }
    }

    /// Adds a report's derivation, under its source's name if `titled`. Of the options, only those
    /// that choose steps count.
    pub fn add_report<'a>(
        &mut self,
        session: &Session<'a>,
        report: &Report<'a>,
        source: &Source,
        options: &Options,
        titled: bool,
    ) -> Result<(), NothingThere> {
        let room = self.layout.room();
        let proof = self.layout.prepare(session, report, source, options)?;
        match (&mut self.body, proof) {
            (Body::Html(html), proof) => {
                html.add_report(session.language(), report, source, proof, self.layout);
            }
            (body, Some(mut proof)) => {
                if titled {
                    body.add(Block::title(source.name(), room));
                }
                if report.program.is_some() {
                    if self.is_beamer && !titled {
                        body.add(Block::title("Program", room));
                    }
                    body.add(lines::listing(session.language(), source, room));
                }
                pieces::cut(&mut proof, room, self.is_beamer, |block| body.add(block));
            }
            (_, None) => {}
        }
        Ok(())
    }

    /// Adds a language's grammar and rules.
    pub fn add_sheet(&mut self, language: &Language) {
        self.start_part(language.name());
        self.add_handout(&Sheet::new(language, false));
    }

    pub(super) fn start_part(&mut self, name: &str) {
        if let Body::Html(html) = &mut self.body {
            html.start_sheet(name);
        }
    }

    pub(super) fn add_handout(&mut self, sheet: &Sheet) {
        let blocks = handout::blocks(sheet, self.layout.room());
        blocks.into_iter().for_each(|block| self.body.add(block));
    }

    /// Writes the document, or nothing if nothing was added.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        match &self.body {
            Body::Latex(latex) => latex.write(self.layout, out),
            Body::Typst(typst) => typst.write(self.layout, out),
            Body::Html(html) => html.write(out),
        }
    }
}

impl Layout {
    /// A report's proof, with its phrases shortened for this page.
    fn prepare<'p, 'a>(
        self,
        session: &'p Session<'a>,
        report: &'p Report<'a>,
        source: &'p Source,
        options: &Options,
    ) -> Result<Option<Proof<'p, 'a>>, NothingThere> {
        let options = Options { width: self.room().columns(), ascii: false, ..options.clone() };
        let prepare = |derivation| Proof::new(session, derivation, source, &options);
        report.derivation.as_ref().map(prepare).transpose()
    }
}

impl Body {
    fn add(&mut self, block: Block) {
        match self {
            Body::Latex(latex) => latex.add(&block),
            Body::Typst(typst) => typst.add(&block),
            Body::Html(html) => html.add(block),
        }
    }
}
