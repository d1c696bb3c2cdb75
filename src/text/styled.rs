//! Text in which each word knows its typeface.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

/// What a word is, which decides how each format sets it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Face {
    /// Spaces and connecting words.
    Plain,
    /// A word of the language, such as a statement's or a type's.
    Keyword,
    /// Punctuation or an operator of the language.
    Symbol,
    /// A name in a program.
    Name,
    /// A numeral or a string.
    Literal,
    /// A metavariable, or the name given to a context or a long phrase.
    Metavariable,
    /// A symbol of judgments and side conditions, such as `⊢` or `dom`.
    Notation,
    /// The name of a rule.
    Rule,
    /// The mark of a failed premise.
    Failure,
}

impl Face {
    /// The face of a token of the language.
    pub fn of_token(text: &str) -> Self {
        if text.starts_with(|first: char| first.is_alphabetic() && !matches!(first, 'λ' | 'Λ')) {
            Face::Keyword
        } else {
            Face::Symbol
        }
    }
}

/// One line of text with a face for each word.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Styled {
    text: String,
    /// One for each byte of the text.
    faces: Vec<Face>,
}

impl Styled {
    /// A text in one face.
    pub(crate) fn new(text: &str, face: Face) -> Self {
        Self { text: text.to_owned(), faces: vec![face; text.len()] }
    }

    /// Appends a word.
    pub(crate) fn push(&mut self, text: &str, face: Face) {
        self.text.push_str(text);
        self.faces.resize(self.text.len(), face);
    }

    /// Appends another text.
    pub(crate) fn append(&mut self, other: &Styled) {
        self.text.push_str(&other.text);
        self.faces.extend_from_slice(&other.faces);
    }

    /// Empties the text and keeps its memory.
    pub(crate) fn clear(&mut self) {
        self.text.clear();
        self.faces.clear();
    }

    /// The text without its faces.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Columns on a terminal.
    pub(crate) fn width(&self) -> usize {
        columns(&self.text)
    }

    /// The longest stretches that have one face.
    pub(crate) fn runs(&self) -> impl Iterator<Item = (&str, Face)> {
        self.runs_in(0..self.text.len())
    }

    /// The same for some of its bytes.
    pub(crate) fn runs_in(&self, bytes: Range<usize>) -> impl Iterator<Item = (&str, Face)> {
        let mut start = bytes.start;
        self.faces[bytes].chunk_by(|a, b| a == b).map(move |run| {
            start += run.len();
            (&self.text[start - run.len()..start], run[0])
        })
    }

    /// Breaks the text, anywhere, into rows of at most `width` columns.
    pub(crate) fn chop(&self, width: usize) -> Vec<Styled> {
        let mut rows = Vec::new();
        let (mut row, mut used) = (Styled::default(), 0);
        for (start, character) in self.text.char_indices() {
            let piece = &self.text[start..start + character.len_utf8()];
            if used + columns(piece) > width && used > 0 {
                rows.push(std::mem::take(&mut row));
                used = 0;
            }
            row.push(piece, self.faces[start]);
            used += columns(piece);
        }
        rows.push(row);
        rows
    }
}

/// Columns that `text` takes on a terminal.
pub fn columns(text: &str) -> usize {
    // Nearly all of a proof is ASCII or one of these, which spares the slow lookup of widths.
    let narrow = |c: char| matches!(c, 'Α'..='ω' | '₀'..='₉' | '←'..='⋿' | '…' | '𝒟');
    let (mut rest, mut count) = (text, 0);
    loop {
        let plain = rest.bytes().position(|byte| !matches!(byte, b' '..=b'~'));
        let Some(plain) = plain else { return count + rest.len() };
        let mut characters = rest[plain..].chars();
        if !characters.next().is_some_and(narrow) {
            return text.width();
        }
        (rest, count) = (characters.as_str(), count + plain + 1);
    }
}

/// Appends spaces.
pub(crate) fn pad(row: &mut String, count: usize) {
    const SPACES: &str = "                                                                ";
    (0..count / SPACES.len()).for_each(|_| row.push_str(SPACES));
    row.push_str(&SPACES[..count % SPACES.len()]);
}
