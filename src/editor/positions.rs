//! Converts between a source's offsets and the lines and UTF-16 columns of an editor's own text.

use serde::{Deserialize, Serialize};

use crate::text::{Source, Span, symbols};

/// A place in the text as the editor has it, whatever its line breaks and its normal form.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    /// Counted from 0.
    pub line: u32,
    /// The UTF-16 code units before it on its line.
    pub character: u32,
}

/// The text from one position up to another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Range {
    /// Where it starts.
    pub start: Position,
    /// Just after it.
    pub end: Position,
}

/// The positions of one source. Each conversion is a binary search.
#[derive(Clone, Debug)]
pub struct Positions {
    source: Source,
    /// An offset and the code units before it, wherever the two stop growing alike.
    anchors: Vec<(u32, u32)>,
}

impl Positions {
    /// Indexes a source, in time linear in its length.
    pub fn new(source: &Source) -> Self {
        let (text, mut anchors) = (source.text(), vec![(0, 0)]);
        let (mut rest, mut saved, mut units) = (text, source.uncomposed(), 0);
        while let Some(first) = rest.chars().next() {
            let word =
                |text: &str| text.len() - text.trim_start_matches(symbols::continues_word).len();
            // Composing changes only words, so the two texts agree again after this one.
            let (length, saved_length) = match saved.starts_with(first) {
                true => (first.len_utf8(), first.len_utf8()),
                false => (word(rest).max(first.len_utf8()), word(saved)),
            };
            units += saved[..saved_length].encode_utf16().count() as u32;
            (rest, saved) = (&rest[length..], &saved[saved_length..]);
            if (length, saved_length) != (1, 1) {
                anchors.push(((text.len() - rest.len()) as u32, units));
            }
        }
        Self { source: source.clone(), anchors }
    }

    /// The position of an offset in the source's text.
    pub fn position(&self, offset: u32) -> Position {
        let line = self.source.line_number(offset);
        let start = self.source.line(line).unwrap_or_default().start;
        Position { line: line as u32 - 1, character: self.units(offset) - self.units(start) }
    }

    /// The range of a span.
    pub fn range(&self, span: Span) -> Range {
        Range { start: self.position(span.start), end: self.position(span.end) }
    }

    /// The offset of a position. One past the end of its line, or of the text, is at that end.
    pub fn offset(&self, position: Position) -> u32 {
        let text = self.source.text();
        let Some(line) = self.source.line(position.line as usize + 1) else {
            return text.len() as u32;
        };
        let wanted = self.units(line.start).saturating_add(position.character);
        let after = self.anchors.partition_point(|&(_, units)| units <= wanted);
        let (offset, units) = self.anchors[after - 1];
        let last = self.anchors.get(after).map_or(line.end, |&(next, _)| line.end.min(next - 1));
        text.floor_char_boundary(offset.saturating_add(wanted - units).min(last) as usize) as u32
    }

    fn units(&self, offset: u32) -> u32 {
        let after = self.anchors.partition_point(|&(start, _)| start <= offset);
        let (start, units) = self.anchors[after - 1];
        let most = self.anchors.get(after).map_or(u32::MAX, |&(_, next)| next);
        (units + (offset - start)).min(most)
    }
}
