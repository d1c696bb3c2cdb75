//! One line of mathematics, as atoms that each format can spell and that can be measured.
//!
//! Invariant: a formula has the spacing of the text that it came from, and its width is no less than
//! what Computer Modern makes of it.

use compact_str::{CompactString, ToCompactString};
use unicode_width::UnicodeWidthChar;

use super::signs::Sign;
use crate::text::indices::Indexed;
use crate::text::{Face, Styled, escape, symbols};

/// A [`Styled`] text as mathematics. It serializes as the runs that the viewer draws.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Formula(pub(super) Vec<Atom>);

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Atom {
    Space,
    Word(CompactString, Font),
    Sign(&'static Sign),
    /// The closure of a relation, such as `→*`, with the star or the plus as a superscript.
    Closure(&'static Sign, char),
    /// The subscript and the number of primes after a metavariable.
    Suffix(CompactString, u32),
    /// The root of a metavariable under a bar.
    Barred(Formula),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Font {
    Roman,
    Keyword,
    /// A program's names, strings and longer operators.
    Code,
    Metavariable,
    Rule,
    Failure,
}

/// A thick mathematical space.
const SPACE: u32 = 28;

/// The printable ASCII characters in Computer Modern Roman.
#[rustfmt::skip]
const ROMAN: [u8; 95] = [
    34, 28, 38, 84, 50, 84, 78, 28, 39, 39, 50, 78, 28, 34, 28, 50, 50, 50, 50, 50, 50, 50, 50, 50,
    50, 50, 28, 28, 78, 78, 78, 47, 78, 75, 71, 72, 77, 68, 65, 79, 75, 36, 52, 78, 63, 92, 75, 78,
    68, 78, 74, 56, 72, 75, 75, 103, 75, 75, 61, 28, 50, 28, 56, 75, 28, 50, 56, 45, 56, 45, 31, 50,
    56, 28, 31, 53, 28, 84, 56, 50, 56, 53, 39, 40, 39, 56, 53, 72, 53, 53, 45, 50, 28, 50, 56,
];

impl Font {
    /// Whether math mode sets the text in this font by default.
    pub fn needs_no_markup(self, text: &str) -> bool {
        match self {
            Font::Roman => text.bytes().all(|byte| byte.is_ascii_digit()),
            Font::Metavariable => matches!(text.as_bytes(), [byte] if byte.is_ascii_alphabetic()),
            _ => false,
        }
    }

    #[inline]
    fn width(self, character: char) -> u32 {
        let roman = |character: char| {
            ROMAN.get((character as usize).wrapping_sub(32)).map(|&width| u32::from(width))
        };
        let Some(width) = roman(character) else {
            // It may come from any font, so it gets the room of a wide letter.
            let guess = if character.width() == Some(0) { 0 } else { 105 };
            return Sign::of(character).map_or(guess, |sign| sign.width.max(60));
        };
        match self {
            Font::Roman | Font::Failure => width,
            Font::Keyword => (width * 122).div_ceil(100),
            Font::Code => 53,
            Font::Metavariable => (width + 20).max(60),
            Font::Rule if character.is_ascii_lowercase() => {
                roman(character.to_ascii_uppercase()).unwrap_or(width) * 72 / 100
            }
            Font::Rule => width * 93 / 100,
        }
    }
}

impl Atom {
    fn width(&self) -> u32 {
        match self {
            Atom::Space => SPACE,
            Atom::Word(text, font) => text
                .chars()
                .fold(0, |sum: u32, character| sum.saturating_add(font.width(character))),
            // With the thin space after it, which TeX makes a little wider than half a space.
            Atom::Sign(sign) if sign.is_punctuation() => sign.width + 6,
            Atom::Sign(sign) => sign.width,
            Atom::Closure(sign, _) => sign.width + 68,
            Atom::Barred(root) => root.width(),
            Atom::Suffix(digits, primes) => {
                6 + (digits
                    .chars()
                    .map(|own| if own.is_ascii_digit() { 46 } else { 72 })
                    .sum::<u32>())
                .max(32 * primes)
            }
        }
    }

    fn is_operator(&self) -> bool {
        matches!(self, Atom::Sign(sign) | Atom::Closure(sign, _) if sign.is_operator)
    }
}

impl From<&Styled> for Formula {
    fn from(text: &Styled) -> Self {
        Self::of_runs(text.runs(), text.text().len())
    }
}

impl Formula {
    /// A text in one face.
    pub(super) fn new(text: &str, face: Face) -> Self {
        Self::of_runs([(text, face)].into_iter().filter(|_| !text.is_empty()), text.len())
    }

    /// A text that is set as it is, with no signs.
    pub(super) fn of_word(text: &str, font: Font) -> Self {
        let mut formula = Self::default();
        formula.word(text, font);
        formula
    }

    pub(super) fn joined(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut whole = Self::default();
        parts.into_iter().flat_map(|part| part.0).for_each(|atom| whole.push(atom));
        whole
    }

    /// The formula of runs that have so many bytes in all.
    pub(super) fn of_runs<'t>(runs: impl Iterator<Item = (&'t str, Face)>, bytes: usize) -> Self {
        let mut formula = Self(Vec::with_capacity(bytes.min(64)));
        for (run, face) in runs {
            match face {
                Face::Keyword if run.parse().ok().and_then(Sign::of).is_some() => {
                    formula.notation(run)
                }
                Face::Keyword => formula.word(run, Font::Keyword),
                Face::Literal if !run.starts_with('"') => formula.notation(run),
                Face::Name | Face::Literal => formula.word(run, Font::Code),
                Face::Rule => formula.word(run, Font::Rule),
                Face::Failure => formula.word(run, Font::Failure),
                Face::Metavariable => formula.metavariable(run),
                Face::Symbol => formula.symbols(run),
                Face::Plain | Face::Notation => formula.notation(run),
            }
        }
        formula
    }

    /// The text of its words and signs.
    pub(super) fn letters(&self) -> String {
        let text = |atom: &Atom| match atom {
            Atom::Word(text, _) => text.to_string(),
            Atom::Sign(sign) => sign.character.to_string(),
            Atom::Space | Atom::Closure(..) | Atom::Suffix(..) | Atom::Barred(_) => String::new(),
        };
        self.0.iter().map(text).collect()
    }

    pub(super) fn width(&self) -> u32 {
        self.0.iter().map(Atom::width).fold(0, u32::saturating_add)
    }

    /// The formula on rows that fit `room`: broken at spaces, and inside a word that needs it.
    pub(super) fn wrapped(self, room: u32) -> Vec<Formula> {
        if self.width() <= room {
            return vec![self];
        }
        let (mut rows, mut row, mut used) = (Vec::new(), Formula::default(), 0);
        for word in self.0.split(|atom| *atom == Atom::Space).filter(|word| !word.is_empty()) {
            let width = word.iter().map(Atom::width).fold(0, u32::saturating_add);
            if used > 0 && width.saturating_add(used + SPACE) > room {
                rows.push(std::mem::take(&mut row));
                used = 0;
            } else if used > 0 {
                row.0.push(Atom::Space);
                used += SPACE;
            }
            for atom in word.iter().flat_map(letters) {
                if used > 0 && used + atom.width() > room {
                    rows.push(std::mem::take(&mut row));
                    used = 0;
                }
                used += atom.width();
                row.push(atom);
            }
        }
        rows.push(row);
        rows
    }

    /// The formula in pieces that fit `room` and can stand side by side, each with its spaces.
    pub(super) fn words(&self, room: u32) -> Vec<Formula> {
        let words = self.0.split_inclusive(|atom| *atom == Atom::Space);
        words.flat_map(|word| Formula(word.to_vec()).wrapped(room)).collect()
    }

    /// Whether the atom at `index` is an operator with a space and an operand on each side. TeX
    /// spaces such an operator by itself, so its source can read as a person would write it.
    pub(super) fn is_infix(&self, index: usize) -> bool {
        let around = index.checked_sub(2).and_then(|first| self.0.get(first..index + 3));
        matches!(around, Some([left, Atom::Space, operator, Atom::Space, right])
            if operator.is_operator() && !left.is_operator() && !right.is_operator())
    }

    /// Whether the atom at `index` is a space that TeX puts beside an operator anyway.
    pub(super) fn is_implied(&self, index: usize) -> bool {
        self.is_infix(index + 1) || index > 0 && self.is_infix(index - 1)
    }

    /// Whether the atom at `index` is a comma or a semicolon before a space. TeX adds half of that.
    pub(super) fn is_punctuation(&self, index: usize) -> bool {
        let rest = self.0.get(index..).unwrap_or_default();
        matches!(rest, [Atom::Sign(sign), Atom::Space, ..] if sign.is_punctuation())
    }

    fn push(&mut self, atom: Atom) {
        match (self.0.last_mut(), atom) {
            (Some(Atom::Word(text, font)), Atom::Word(more, same)) if *font == same => {
                text.push_str(&more);
            }
            (_, atom) => self.0.push(atom),
        }
    }

    fn word(&mut self, text: &str, font: Font) {
        self.push(Atom::Word(CompactString::new(escape::line(text)), font));
    }

    /// A sign if there is one, and otherwise a letter of `font`.
    #[inline]
    fn character(&mut self, character: char, font: Font) {
        match (Sign::of(character), self.0.last_mut()) {
            _ if character == ' ' => self.0.push(Atom::Space),
            (Some(sign), _) => self.0.push(Atom::Sign(sign)),
            (None, Some(Atom::Word(text, own))) if *own == font && character.is_ascii_graphic() => {
                text.push(character)
            }
            (None, _) => self.word(character.encode_utf8(&mut [0; 4]), font),
        }
    }

    fn notation(&mut self, text: &str) {
        let mut characters = text.chars().peekable();
        while let Some(character) = characters.next() {
            if character == ':' && characters.next_if_eq(&'=').is_some() {
                self.0.push(Atom::Sign(&Sign::ASSIGN));
            } else if !character.is_ascii()
                && let Some(sign) = Sign::of(character).filter(|sign| sign.is_operator)
                && let Some(mark) = characters.next_if(|next| matches!(next, '*' | '∗' | '+'))
            {
                self.0.push(Atom::Closure(sign, if mark == '+' { '+' } else { '*' }));
            } else {
                let is_code = character.is_ascii_punctuation();
                self.character(character, if is_code { Font::Code } else { Font::Roman });
            }
        }
    }

    /// An operator such as `<=` or `->` is no row of mathematical signs, so it is set as code.
    fn symbols(&mut self, mut text: &str) {
        let joins = |character: char| {
            character.is_ascii()
                && !matches!(character, '(' | ')' | '[' | ']' | '{' | '}' | ',' | ';' | ' ')
        };
        while let Some(first) = text.chars().next() {
            let length = (text.len() - text.trim_start_matches(joins).len()).max(first.len_utf8());
            match &text[..length] {
                // A language's own bar must differ from the grammar's.
                token if length == first.len_utf8() && token != "|" || token == ":=" => {
                    self.notation(token)
                }
                token => self.word(token, Font::Code),
            }
            text = &text[length..];
        }
    }

    fn metavariable(&mut self, text: &str) {
        if let Some(Indexed { root, is_barred, subscript, primes }) = Indexed::of(text) {
            let root = Formula::new(&root, Face::Metavariable);
            self.0.extend(if is_barred { vec![Atom::Barred(root)] } else { root.0 });
            let suffix = Atom::Suffix(subscript.as_str().into(), primes as u32);
            return self.0.extend((primes > 0 || !subscript.is_empty()).then_some(suffix));
        }
        let (root, suffix) = symbols::typeset_metavariable(text);
        root.chars().for_each(|character| self.character(character, Font::Metavariable));
        let (mut digits, mut primes) = (CompactString::default(), 0);
        suffix.for_each(|character| {
            match char::from_digit((character as u32).wrapping_sub('₀' as u32), 10) {
                Some(digit) => digits.push(digit),
                None => primes += 1,
            }
        });
        if primes > 0 || !digits.is_empty() {
            self.0.push(Atom::Suffix(digits, primes));
        }
    }
}

/// The places at which an atom can be broken.
fn letters(atom: &Atom) -> Vec<Atom> {
    match atom {
        Atom::Word(text, font) => {
            text.chars().map(|letter| Atom::Word(letter.to_compact_string(), *font)).collect()
        }
        _ => vec![atom.clone()],
    }
}

/// The width of the widest row.
pub(super) fn widest(rows: &[Formula]) -> u32 {
    rows.iter().map(Formula::width).max().unwrap_or(0)
}
