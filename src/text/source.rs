//! A named text, and places in it.
//!
//! Invariant: lines end in `\n` alone and names are composed (NFC), however the file was saved.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// A program, a rule file or a written derivation. Cloning shares the text.
#[derive(Clone, Debug)]
pub struct Source(Arc<Contents>);

/// A range of bytes in a [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    /// The first byte.
    pub start: u32,
    /// One past the last byte.
    pub end: u32,
}

/// A place as an editor shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// Counted from 1.
    pub line: usize,
    /// Counted in characters from 1.
    pub column: usize,
}

#[derive(Debug)]
struct Contents {
    name: String,
    text: String,
    /// The text before its names were composed, if that changed it.
    uncomposed: Option<String>,
    index: OnceLock<Index>,
}

#[derive(Debug)]
struct Index {
    line_starts: Vec<u32>,
    /// The number of characters before each block, to find a column on a huge line quickly.
    characters: Vec<u32>,
    /// The number of lines that start before each block, which narrows the search for a line.
    lines: Vec<u32>,
}

const BLOCK: usize = 256;

/// The columns that a tab indents by.
const TAB: usize = 8;

/// Indentation is measured no further, so that measuring it takes constant time.
const DEEPEST_INDENTATION: usize = 1024;

impl Source {
    /// A source that messages call `name`.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        let mut text: String = text.into();
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        let (text, uncomposed) = match super::composed(text.as_str().into()) {
            Cow::Owned(composed) if composed != text => (composed, Some(text)),
            _ => (text, None),
        };
        Self(Arc::new(Contents { name: name.into(), text, uncomposed, index: OnceLock::new() }))
    }

    /// Reads UTF-8, or UTF-16 with a byte order mark. Other bytes become U+FFFD, which is an
    /// error only outside comments.
    pub fn from_bytes(name: impl Into<String>, bytes: &[u8]) -> Self {
        Self::new(name, encoding_rs::UTF_8.decode(bytes).0)
    }

    /// What messages call this source.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The whole text, with its names as they were saved.
    pub(crate) fn uncomposed(&self) -> &str {
        self.0.uncomposed.as_deref().unwrap_or(self.text())
    }

    /// The text that `span` covers.
    pub fn slice(&self, span: Span) -> &str {
        &self.text()[span.range()]
    }

    /// The span of `part`, which must be a slice of [`Source::text`].
    pub(crate) fn span_of(&self, part: &str) -> Span {
        let start = part.as_ptr() as usize - self.text().as_ptr() as usize;
        Span::new(start, start + part.len())
    }

    /// The line and column of a byte offset.
    pub fn position(&self, offset: u32) -> Position {
        let line = self.line_number(offset);
        let start = self.index().line_starts[line - 1];
        let before = match &self.text().as_bytes()[start as usize..offset as usize] {
            short if short.len() <= BLOCK => count_characters(short) as usize,
            _ => self.characters_before(offset) - self.characters_before(start),
        };
        Position { line, column: before + 1 }
    }

    /// The line of a byte offset, counted from 1.
    pub(crate) fn line_number(&self, offset: u32) -> usize {
        let Index { line_starts, lines, .. } = self.index();
        let block = offset as usize / BLOCK;
        let (first, end) = (
            lines[block] as usize,
            lines.get(block + 1).map_or(line_starts.len(), |&count| count as usize),
        );
        first + line_starts[first..end].partition_point(|&start| start <= offset)
    }

    /// The span of a line, counted from 1, without its line break.
    pub fn line(&self, line: usize) -> Option<Span> {
        let starts = &self.index().line_starts;
        let start = *starts.get(line.checked_sub(1)?)?;
        let end = starts.get(line).map_or(self.text().len() as u32, |next| next - 1);
        Some(Span { start, end })
    }

    /// The columns of blanks that start the line of a byte offset.
    pub(crate) fn indentation(&self, offset: u32) -> usize {
        self.leading_blanks(offset)
            .fold(0, |width, blank| if blank == '\t' { (width / TAB + 1) * TAB } else { width + 1 })
    }

    /// The columns before a byte offset in its line, measured as [`Source::indentation`] is.
    pub(crate) fn offset_in_line(&self, offset: u32) -> usize {
        self.position(offset).column - 1 + self.indentation(offset)
            - self.leading_blanks(offset).count()
    }

    /// The blanks that start the line of a byte offset.
    pub(crate) fn leading_blanks(&self, offset: u32) -> impl Iterator<Item = char> {
        let line = self.line(self.line_number(offset)).unwrap_or_default();
        let characters = self.slice(line).chars().take(DEEPEST_INDENTATION);
        characters.take_while(|&character| super::symbols::is_blank(character))
    }

    /// The byte offset of the character at a position.
    pub fn offset(&self, position: Position) -> Option<u32> {
        let line = self.line(position.line)?;
        let (offset, _) = self.slice(line).char_indices().nth(position.column.checked_sub(1)?)?;
        Some(line.start + offset as u32)
    }

    /// Whether both are clones of one source.
    pub fn is(&self, other: &Source) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    fn characters_before(&self, offset: u32) -> usize {
        let block = offset as usize / BLOCK;
        let rest = &self.text().as_bytes()[block * BLOCK..offset as usize];
        (self.index().characters[block] + count_characters(rest)) as usize
    }

    fn index(&self) -> &Index {
        self.0.index.get_or_init(|| {
            let bytes = self.text().as_bytes();
            let mut line_starts = vec![0];
            line_starts.extend(self.text().match_indices('\n').map(|(end, _)| end as u32 + 1));
            let mut characters = vec![0];
            for block in bytes.chunks(BLOCK) {
                characters.push(characters[characters.len() - 1] + count_characters(block));
            }
            let before = |block| {
                line_starts.partition_point(|&start| (start as usize) < block * BLOCK) as u32
            };
            let lines = (0..characters.len()).map(before).collect();
            Index { line_starts, characters, lines }
        })
    }
}

fn count_characters(bytes: &[u8]) -> u32 {
    if bytes.is_ascii() {
        return bytes.len() as u32;
    }
    bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count() as u32
}

impl Span {
    /// The bytes from `start` up to `end`.
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    /// The span as an index.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The smallest span that covers both.
    pub fn join(self, other: Span) -> Span {
        Span { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    /// Whether the two share a byte or an end.
    pub(crate) fn touches(self, other: Span) -> bool {
        self.start <= other.end && other.start <= self.end
    }

    /// Whether `other` lies inside this span.
    pub fn contains(self, other: Span) -> bool {
        self.start <= other.start && other.end <= self.end
    }
}
