//! Sizes of paper, and the room that they leave for a tree.
//!
//! Every width in this folder is in hundredths of an em, so it holds at any size of type.

use crate::render::proof::LEAST_WIDTH;

/// A size of page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Paper {
    /// 210 × 297 mm.
    A4,
    /// 8.5 × 11 inches.
    Letter,
    /// 160 × 90 mm, as Beamer's wide slides.
    Slide,
}

/// What a document is set on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Layout {
    /// The page. Without one, a document is A4, and a fragment fits LaTeX's `article`.
    pub paper: Option<Paper>,
    /// Narrows the text to so many columns, of half an em each.
    pub columns: Option<usize>,
    /// Only the part to paste, with the preamble that it needs in a comment.
    pub fragment: bool,
}

/// The room for one tree.
#[derive(Clone, Copy, Debug)]
pub(super) struct Room {
    pub width: u32,
    pub height: u32,
}

/// A page in millimetres.
pub(super) struct Dimensions {
    pub width: u32,
    pub height: u32,
    pub margin: u32,
}

/// The height of a line of text. The preambles set the same.
pub(super) const LINE: u32 = 120;

/// The space between premises. The preambles set the same.
pub(super) const GAP: u32 = 150;

const COLUMN: u32 = 50;

const BEAMER_COLUMNS: usize = 78;

const ARTICLE: Room = Room { width: 3450, height: 5500 };

impl Layout {
    pub(super) fn dimensions(self) -> Dimensions {
        match self.paper.unwrap_or(Paper::A4) {
            Paper::A4 => Dimensions { width: 210, height: 297, margin: 20 },
            Paper::Letter => Dimensions { width: 216, height: 279, margin: 20 },
            Paper::Slide => Dimensions { width: 160, height: 90, margin: 7 },
        }
    }

    /// The same on a slide, within Beamer's own margins.
    pub(super) fn for_beamer(self) -> Self {
        let columns = Some(self.columns.map_or(BEAMER_COLUMNS, |own| own.min(BEAMER_COLUMNS)));
        Self { paper: Some(Paper::Slide), columns, ..self }
    }

    /// Whether pages are numbered.
    pub(super) fn is_numbered(self) -> bool {
        self.paper != Some(Paper::Slide)
    }

    pub(super) fn room(self) -> Room {
        let Dimensions { width, height, margin } = self.dimensions();
        // An em of 10 points is a little over 3.5 mm.
        let inside = |length: u32| (length - 2 * margin) * 1000 / 36;
        let page = match self.paper {
            None if self.fragment => ARTICLE,
            _ => Room { width: inside(width), height: inside(height) },
        };
        Room { width: self.most_width().map_or(page.width, |most| most.min(page.width)), ..page }
    }

    /// The width that `columns` asks for.
    pub(super) fn most_width(self) -> Option<u32> {
        let count = u32::try_from(self.columns?.max(LEAST_WIDTH)).unwrap_or(u32::MAX);
        Some(count.saturating_mul(COLUMN))
    }
}

impl Room {
    /// About how many characters a line takes.
    pub fn columns(self) -> usize {
        (self.width / COLUMN) as usize
    }
}
