//! What a document is made of, whatever its format.

use std::ops::Range;

use serde::Serialize;

use super::formula::{Formula, widest};
use super::layout::{GAP, Room};
use crate::render::proof::sheet::pack_rows;
use crate::text::{Face, wording};

#[derive(Debug, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(super) enum Block {
    /// The name of a file or a language.
    Title { rows: Vec<Formula> },
    /// A judgment's form, in a frame.
    Heading { rows: Vec<Formula> },
    /// A proof or a subderivation. The first has an empty caption.
    Piece { caption: Formula, tree: Tree },
    /// Rows of a program or of prose, each after its number if it has one. If it `stays`, no page
    /// may end among them or right after them.
    Lines { margin: u32, stays: bool, rows: Vec<(Formula, Formula)> },
    /// Room to write.
    Room { height: u32 },
    /// Rules, as many to a line as fit.
    Rules { trees: Vec<Tree> },
    /// Items that fill lines, with a margin that holds words at its two ends.
    Flow {
        margin: u32,
        left: Formula,
        right: Formula,
        spread: u32,
        items: Vec<Formula>,
        #[serde(skip)]
        underlined: Range<usize>,
    },
}

/// An inference, or a premise that has no bar. It is at most a page deep.
#[derive(Debug, Default, Serialize)]
pub(super) struct Tree {
    /// Rows that are centred on each other.
    pub conclusion: Vec<Formula>,
    /// What stands beside the bar, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<Formula>,
    /// In rows, from the top. There is one row unless room is short.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub premises: Vec<Vec<Tree>>,
    /// Whether it only names the piece that proves its line.
    #[serde(skip)]
    pub refers: bool,
    /// Whether it is a failed premise, or names a piece that has one.
    #[serde(skip)]
    pub failed: bool,
}

/// Between a bar and its label.
const LABEL_GAP: u32 = 40;

/// How much larger a title is, in percent.
const TITLE_SIZE: u32 = 125;

impl Block {
    pub fn title(text: &str, room: Room) -> Self {
        Block::Title {
            rows: Formula::new(text, Face::Keyword).wrapped(room.width * 100 / TITLE_SIZE),
        }
    }
}

impl Tree {
    pub fn leaf(conclusion: Vec<Formula>) -> Self {
        Self { conclusion, ..Self::default() }
    }

    /// The width of its conclusion and its label.
    pub fn width(&self) -> u32 {
        widest(&self.conclusion) + self.label.as_ref().map_or(0, overhang)
    }
}

/// Premises on rows of at most `width`. One that has premises of its own gets a row to itself.
pub(super) fn rows_of(premises: Vec<Tree>, width: u32) -> Vec<Vec<Tree>> {
    let measure =
        |tree: &Tree| (if tree.premises.is_empty() { tree.width() } else { width }) as usize;
    let lengths: Vec<usize> =
        pack_rows(&premises, width as usize, GAP as usize, measure).map(<[Tree]>::len).collect();
    let mut premises = premises.into_iter();
    lengths.into_iter().map(|length| premises.by_ref().take(length).collect()).collect()
}

/// A rule's name, cut short if it would take most of the page.
pub(super) fn label(name: &str, room: Room) -> Formula {
    Formula::new(&wording::clip(name, room.columns() / 3, "…"), Face::Rule)
}

/// The width that a label adds to its bar.
pub(super) fn overhang(label: &Formula) -> u32 {
    LABEL_GAP + label.width()
}
