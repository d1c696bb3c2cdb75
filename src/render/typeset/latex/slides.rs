//! Puts blocks in Beamer's frames, and reveals each proof from its conclusion up.
//!
//! Invariant: what is not yet shown takes its full room, so nothing moves from slide to slide.

use std::io::{self, Write};

use super::{Latex, Package, write_commented};
use crate::render::typeset::blocks::Block;
use crate::render::typeset::formula::{Font, Formula};
use crate::render::typeset::layout::Layout;
use crate::render::typeset::writing::Writing;

#[derive(Default)]
pub(super) struct Slides {
    is_open: bool,
    /// The title of frames that have none of their own.
    title: Formula,
    /// The last slide of the frame, if that has a proof.
    count: Option<u32>,
}

const CLASS: &str = r"\documentclass[aspectratio=169,10pt]{beamer}
\usefonttheme{serif}
\setbeamertemplate{navigation symbols}{}
\setbeamertemplate{frametitle continuation}{}
";

const END: &str = "\\end{frame}\n";

impl Slides {
    /// The slide for the next step.
    pub fn next(&mut self) -> Option<u32> {
        self.count = self.count.map(|count| count + 1);
        self.count
    }
}

impl Latex {
    pub fn beamer() -> Self {
        Self { slides: Some(Slides::default()), ..Self::new(Package::Ebproof) }
    }

    pub(super) fn write_slides(
        &self,
        layout: Layout,
        (engine, preamble): (&str, &str),
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let preamble = [preamble, include_str!("../beamer.tex")].concat();
        let end = if self.slides.as_ref().is_some_and(|own| own.is_open) { END } else { "" };
        write!(out, "{engine}")?;
        if layout.fragment {
            write_commented(&preamble, out)?;
            return write!(out, "{}{end}", self.body);
        }
        writeln!(out, "{CLASS}{preamble}\\begin{{document}}\n{}{end}\n\\end{{document}}", self.body)
    }

    /// Starts a frame if a block needs one, and says whether that has used the block up.
    pub(super) fn frame(&mut self, block: &Block) -> bool {
        let Some(mut slides) = self.slides.take() else { return false };
        if matches!(block, Block::Title { .. } | Block::Piece { .. }) && slides.is_open {
            self.put(END);
            slides.is_open = false;
        }
        match block {
            Block::Title { rows } => {
                let text: Vec<String> = rows.iter().map(Formula::letters).collect();
                slides.title = Formula::of_word(&text.join(" "), Font::Roman);
            }
            _ if slides.is_open => {}
            _ => {
                let (options, title, count) = match block {
                    Block::Piece { caption, .. } => ("c", caption, Some(1)),
                    _ => ("allowframebreaks", &slides.title, None),
                };
                let fallback = Formula::of_word("Derivation", Font::Roman);
                self.put(&format!("\n\\begin{{frame}}[{options}]"));
                self.within("{$", "$}\n\\twSlide\n", |latex| {
                    latex.formula(if title.0.is_empty() { &fallback } else { title })
                });
                (slides.is_open, slides.count) = (true, count);
            }
        }
        self.slides = Some(slides);
        matches!(block, Block::Title { .. })
    }

    /// Writes what shows from a slide on, or always.
    pub(super) fn from(&mut self, slide: Option<u32>, inside: impl FnOnce(&mut Self)) {
        match slide {
            Some(slide) => self.command(&format!(r"\twFrom{{{slide}}}"), inside),
            None => inside(self),
        }
    }
}
