//! Draws a proof as a textbook does: premises above a bar, and the conclusion below it.

use std::io::{self, Write};
use std::ops::Range;

use super::cut::{self, Appearance, Cuts, Extent, Page};
use super::terminal::{paint, paint_word};
use super::{Long, Proof};
use crate::text::{Face, Styled, columns, pad, wording};

/// The most rows of one piece: about a screen.
const HEIGHT: u32 = 31;

const GAP: u32 = 3;

/// Every judgment's text, printed once. The rows of one are separated by line breaks.
struct Texts {
    /// The texts of [`BATCH`] lines each, so that none is ever moved to make room.
    batches: Vec<String>,
    /// Where each line's text ends in its batch.
    ends: Vec<usize>,
}

const BATCH: usize = 1024;

impl Texts {
    fn of(&self, line: usize) -> &str {
        let start = if line.is_multiple_of(BATCH) { 0 } else { self.ends[line - 1] };
        &self.batches[line / BATCH][start..self.ends[line]]
    }
}

/// Text that is placed in a piece.
struct Fragment {
    row: u32,
    column: i32,
    width: usize,
    text: Range<usize>,
}

struct Drawing<'d, 'a> {
    proof: &'d Proof<'d, 'a>,
    page: Page,
    texts: Texts,
    extents: Vec<Extent>,
    cuts: Cuts,
    fragments: Vec<Fragment>,
    scratch: String,
    drawn: String,
    /// A bar across the page.
    bar: String,
}

impl<'a> Proof<'_, 'a> {
    /// Writes the proof as a tree that never passes the width.
    pub fn write_tree(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let mut texts = Texts { batches: Vec::new(), ends: Vec::with_capacity(self.lines.len()) };
        let (mut batch, mut line_text) = (String::new(), Styled::default());
        let mut extents = vec![Extent::default(); self.lines.len()];
        for line in self.lines() {
            let below = extents[line].label;
            extents[line] = self.measure(line, below, &mut batch, &mut line_text);
            texts.ends.push(batch.len());
            if (line + 1).is_multiple_of(BATCH) || line + 1 == extents.len() {
                texts.batches.push(batch.clone());
                batch.clear();
            }
            // Pass the label up: a premise without a bar must fit beside its conclusion's label.
            let label = extents[line].label;
            self.premises(line).for_each(|premise| extents[premise].label = label);
        }

        let trees = extents.iter().filter(|extent| extent.label.is_some()).count();
        let cut_into = |pieces: usize| {
            let page = Page {
                width: self.options.width as u32,
                height: HEIGHT,
                gap: GAP,
                reference: columns(&self.reference(pieces)) as u32,
                dots: if self.options.ascii { 3 } else { 1 },
                may_overhang: true,
            };
            (page, cut::cut(self, page, &extents))
        };
        // A small proof seldom needs names of two digits, and is narrower without room for them.
        let narrow = (10..30).contains(&trees).then(|| cut_into(9));
        let (page, cuts) =
            narrow.filter(|(_, cuts)| cuts.pieces.len() <= 10).unwrap_or_else(|| cut_into(trees));
        let definitions = cuts.definitions(self);

        let bar = if self.options.ascii { "-" } else { "─" }.repeat(self.options.width);
        let mut drawing = Drawing {
            proof: self,
            page,
            texts,
            extents,
            cuts,
            fragments: Vec::new(),
            scratch: String::new(),
            drawn: String::new(),
            bar,
        };
        for (piece, definitions) in definitions.iter().enumerate() {
            drawing.piece(piece, out)?;
            for (index, definition) in definitions.iter().enumerate() {
                drawing.proof.write_definition(definition, index == 0, page.width as usize, out)?;
            }
        }
        Ok(())
    }

    /// The tree as a string.
    pub fn tree(&mut self) -> String {
        self.written(Self::write_tree)
    }

    fn label(&self, line: usize) -> Option<std::borrow::Cow<'a, str>> {
        let (name, room) = (self.rule_name(line)?, self.options.width / 2);
        Some(if name.len() <= room {
            name.into()
        } else {
            wording::clip(name, room, if self.options.ascii { "..." } else { "…" }).into()
        })
    }

    fn measure(
        &mut self,
        line: usize,
        below: Option<u32>,
        texts: &mut String,
        text: &mut Styled,
    ) -> Extent {
        let label = self.label(line).map(|name| 1 + columns(&name));
        let room = self.options.width - label.or(below.map(|width| width as usize)).unwrap_or(0);
        let color = self.options.color;
        let (start, mut count) = (texts.len(), 1);
        let mut width = if color || self.failed(line) {
            self.marked_judgment(line, " ", text);
            paint(texts, text, color);
            text.width()
        } else {
            self.append_judgment(line, Long::Shortened, texts);
            columns(&texts[start..])
        };
        if width > room {
            texts.truncate(start);
            let (judgment, mark) = (self.judgment(line, Long::Shortened), self.mark(line));
            let mut rows = self.printer.wrapped(&judgment, room);
            rows.extend(mark.iter().flat_map(|mark| mark.chop(room)));
            (width, count) = (rows.iter().map(Styled::width).max().unwrap_or(0), rows.len());
            for row in &rows {
                paint(texts, row, color);
                pad(texts, width - row.width());
                texts.push('\n');
            }
            texts.pop();
        }
        Extent { width: width as u32, rows: count as u32, label: label.map(|width| width as u32) }
    }
}

impl Drawing<'_, '_> {
    fn piece(&mut self, piece: usize, out: &mut dyn Write) -> io::Result<()> {
        let (proof, root) = (self.proof, self.cuts.pieces[piece]);
        self.fragments.clear();
        self.scratch.clear();
        self.inference(root, 0, 0);
        self.fragments.sort_unstable_by_key(|fragment| {
            i64::from(fragment.column) - (i64::from(fragment.row) << 32)
        });
        let left = self.fragments.iter().map(|fragment| fragment.column).min().unwrap_or(0);

        let text = &mut self.drawn;
        text.clear();
        if piece > 0 {
            text.push_str("\n\n");
            paint_word(text, &proof.reference(piece), Face::Metavariable, proof.options.color);
            let place = proof.source_line(root).map(|line| format!(" (line {line})"));
            let room = self.page.width.saturating_sub(self.page.reference) as usize;
            text.extend(place.filter(|place| place.len() < room));
            text.push_str(":\n");
        }
        for row in self.fragments.chunk_by(|a, b| a.row == b.row) {
            let mut column = left;
            for fragment in row {
                pad(text, (fragment.column - column).max(0) as usize);
                text.push_str(&self.scratch[fragment.text.clone()]);
                column = fragment.column + fragment.width as i32;
            }
            text.truncate(text.trim_end_matches(' ').len());
            text.push('\n');
        }
        out.write_all(text.as_bytes())
    }

    /// Places what was written to the scratch text from `start` on.
    fn place(&mut self, start: usize, column: i32, row: u32, width: usize) {
        self.fragments.push(Fragment { row, column, width, text: start..self.scratch.len() });
    }

    /// Places a word in the middle of a stretch of a row.
    fn center(&mut self, word: &str, face: Face, (left, right): (i32, i32), row: u32) {
        let (start, width) = (self.scratch.len(), columns(word));
        paint_word(&mut self.scratch, word, face, self.proof.options.color);
        self.place(start, left + (right - left - width as i32) / 2, row, width);
    }

    fn judgment(&mut self, line: usize, column: i32, row: u32) {
        let rows = self.extents[line].rows as usize;
        let mut place = |text: &str, row: u32| {
            let (start, width) = (self.scratch.len(), self.extents[line].width as usize);
            self.scratch.push_str(text);
            self.fragments.push(Fragment { row, column, width, text: start..self.scratch.len() });
        };
        match self.texts.of(line) {
            text if rows == 1 => place(text, row),
            text => text.rsplitn(rows, '\n').zip(row..).for_each(|(text, row)| place(text, row)),
        }
    }

    /// Places a line and all above it in its piece, which is at most a page deep.
    fn inference(&mut self, line: usize, column: i32, row: u32) {
        let (proof, bar) = (self.proof, self.cuts.placements[line].bar);
        self.judgment(line, column, row);
        let Some((overhang, label)) = self.extents[line].label.zip(proof.label(line)) else {
            return;
        };
        let (start, length, bar_row) =
            (self.scratch.len(), (bar.1 - bar.0) as usize, row + self.extents[line].rows);
        let width = self.page.width as usize;
        self.scratch.push_str(&self.bar[..self.bar.len() / width * length.min(width)]);
        self.scratch.push(' ');
        paint_word(&mut self.scratch, &label, Face::Rule, proof.options.color);
        self.place(start, column + bar.0, bar_row, length + overhang as usize);
        if proof.is_elided(line) {
            let dots = if proof.options.ascii { "..." } else { "⋮" };
            self.center(dots, Face::Plain, (column + bar.0, column + bar.1), bar_row + 1);
        }
        for premise in proof.premises(line) {
            let (placement, extent) = (self.cuts.placements[premise], self.extents[premise]);
            let (column, row) = (column + placement.column, row + placement.row);
            let (width, name_row) = match placement.appearance {
                Appearance::Inline => {
                    self.inference(premise, column, row);
                    continue;
                }
                Appearance::Summary => {
                    self.judgment(premise, column, row);
                    (extent.width, row + extent.rows)
                }
                Appearance::Name => (self.page.reference, row),
            };
            let face = if proof.has_failure(premise) { Face::Failure } else { Face::Metavariable };
            let name = proof.reference(placement.number as usize);
            self.center(&name, face, (column, column + width as i32), name_row);
        }
    }
}
