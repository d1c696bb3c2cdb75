//! Every way to cut a phrase into words.
//!
//! Longest match would misread `a[b[i]]` for its `]]`, so each token that matches is kept.

use super::{ELISION, Misreading, Notation, Vocabulary, token_bit};
use crate::core::grammar::{Grammar, Lexicon, SortId, TokenId, Variable};
use crate::core::term::{Atom, Constructor, Names};
use crate::limits;
use crate::text::{Span, indices, symbols};

/// The words at each place where one can start. The last place is the end.
pub(super) struct Lattice {
    words: Vec<Word>,
    /// Where each place's words start in `words`.
    places: Vec<usize>,
    /// See [`Vocabulary::is_rule`].
    pub is_rule: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Word {
    pub kind: Kind,
    pub span: Span,
    /// The place after it.
    pub end: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Token(TokenId),
    Variable(Variable, SortId),
    Atom(Atom),
    /// A metavariable in a proof's line, such as the `s` of `∀s. P`.
    Bound(Atom, SortId),
}

impl Word {
    #[inline]
    pub fn token_bit(&self) -> u128 {
        if let Kind::Token(token) = self.kind { token_bit(token) } else { 0 }
    }
}

/// What is read besides the notation itself. Each allows what those before it do.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Latitude {
    None,
    /// `…` for a part of a phrase.
    Elisions,
    /// A symbol for one like it, as `->` for `↦` and `α` for `'a`.
    StandIns,
    /// Square brackets for round ones. Only here, as a language may give each its own meaning.
    Brackets,
    /// The metavariables that connectives bind.
    Metavariables,
}

impl Lattice {
    pub fn new(
        notation: &Notation,
        grammar: &Grammar,
        names: &mut Names,
        vocabulary: &mut dyn Vocabulary,
        (text, offset): (&str, u32),
        latitude: Latitude,
    ) -> Result<Self, Misreading> {
        let skip =
            |from: usize| text.len() - text[from..].trim_start_matches(symbols::is_blank).len();
        let span =
            |start: usize, end: usize| Span::new(offset as usize + start, offset as usize + end);
        // For each byte at which a word can start: 1, and then one more than its place.
        let mut place_at = vec![0_u32; text.len() + 1];
        place_at[skip(0)] = 1;
        let mut lattice = Self {
            words: Vec::with_capacity(32),
            places: Vec::with_capacity(32),
            is_rule: vocabulary.is_rule(),
        };
        let mut furthest = 0;
        for start in 0..=text.len() {
            if place_at[start] == 0 {
                continue;
            }
            if lattice.places.len() > limits::NOTATION_WORDS {
                return Err(Misreading::TooLong);
            }
            lattice.places.push(lattice.words.len());
            (place_at[start], furthest) = (lattice.places.len() as u32, start);
            let mut found = |kind, length: usize| {
                let end = skip(start + length);
                place_at[end] = 1;
                lattice.words.push(Word { kind, span: span(start, start + length), end });
            };
            tokens(notation, &text[start..], &mut found);
            words(grammar, names, vocabulary, &text[start..], &mut found);
            literals(grammar, names, &text[start..], &mut found);
            if latitude == Latitude::Metavariables {
                let word = &text[start..][..word_length(&text[start..])];
                if let Some((sort, name)) = grammar.metavariable(word) {
                    let atom = Atom::interned(Constructor::METAVARIABLE, names.get_or_intern(name));
                    found(Kind::Bound(atom, sort), word.len());
                }
            }
            if latitude >= Latitude::Elisions
                && let Some(dots) =
                    ["…", "..."].iter().find(|&dots| text[start..].starts_with(dots))
            {
                found(Kind::Atom(ELISION), dots.len());
            }
            if latitude >= Latitude::StandIns {
                // On paper, type variables are Greek letters, or have no quote.
                let word = &text[start..][..word_length(&text[start..])];
                let is_letter = matches!(word, "a" | "b" | "c") && grammar.has_schemes();
                if (word.starts_with(super::UNKNOWNS)
                    || is_letter
                    || grammar.names_inferred_type(word))
                    && vocabulary.variable(word).is_none()
                    && let Some(id) = vocabulary.unknown(word)
                {
                    let atom = Atom { head: Constructor::VARIABLE, bits: u64::from(id) };
                    found(Kind::Atom(atom), word.len());
                }
                let brackets = [("[", "("), ("]", ")")].into_iter().filter(|(square, _)| {
                    latitude == Latitude::Brackets && text[start..].starts_with(square)
                });
                let brackets = brackets.map(|(square, round)| (round, square.len()));
                for (meant, length) in symbols::stand_ins(&text[start..]).chain(brackets) {
                    grammar
                        .find_token(meant)
                        .into_iter()
                        .for_each(|token| found(Kind::Token(token), length));
                }
            }
        }
        if furthest < text.len() {
            let rest = &text[furthest..];
            let length = word_length(rest).max(rest.chars().next().map_or(0, char::len_utf8));
            return Err(Misreading::Unknown(span(furthest, furthest + length)));
        }
        lattice.places.push(lattice.words.len());
        for word in &mut lattice.words {
            word.end = place_at[word.end] as usize - 1;
        }
        Ok(lattice)
    }

    /// The place at the end of the text.
    pub fn end(&self) -> usize {
        self.places.len() - 2
    }

    pub fn at(&self, place: usize) -> &[Word] {
        &self.words[self.places[place]..self.places[place + 1]]
    }

    /// The ways to read `token` at a place.
    pub fn token(&self, place: usize, token: Option<TokenId>) -> impl Iterator<Item = &Word> {
        self.at(place).iter().filter(move |word| Some(word.kind) == token.map(Kind::Token))
    }
}

/// The length of the metavariable that could start `text`.
fn word_length(text: &str) -> usize {
    let Some(first) = text.chars().next() else { return 0 };
    let is_word = symbols::starts_word(first);
    if !is_word && first.is_ascii() {
        return 0;
    }
    let continues = |c: char| symbols::is_suffix(c) || is_word && symbols::continues_word(c);
    let rest = &text[first.len_utf8()..];
    indices::word_length(text, text.len() - rest.trim_start_matches(continues).len())
}

fn tokens(notation: &Notation, text: &str, found: &mut impl FnMut(Kind, usize)) {
    let Some(&first) = text.as_bytes().first() else { return };
    for (spelling, token) in &notation.spellings[usize::from(first)] {
        let Some(rest) = text.strip_prefix(spelling) else { continue };
        let is_letter = !spelling.is_ascii() && spelling.chars().count() == 1;
        if is_letter
            || !(spelling.ends_with(symbols::continues_word)
                && rest.starts_with(symbols::continues_word))
        {
            found(Kind::Token(*token), spelling.len());
        }
    }
}

fn words(
    grammar: &Grammar,
    names: &mut Names,
    vocabulary: &mut dyn Vocabulary,
    text: &str,
    found: &mut impl FnMut(Kind, usize),
) {
    if text.starts_with(|first: char| {
        first.is_ascii_punctuation() && !matches!(first, '_' | '`' | '\'')
    }) {
        return;
    }
    let length = word_length(text);
    if let Some((variable, sort)) =
        (length > 0).then(|| vocabulary.variable(&text[..length])).flatten()
    {
        return found(Kind::Variable(variable, sort), length);
    }
    let length = grammar.lexicon.name_length(text);
    if length > 0 && vocabulary.is_name(names, &text[..length]) {
        found(
            Kind::Atom(Atom::interned(Constructor::NAME, names.get_or_intern(&text[..length]))),
            length,
        );
    }
    if let Some((name, _)) = text.strip_prefix('`').and_then(|rest| rest.split_once('`')) {
        found(
            Kind::Atom(Atom::interned(Constructor::NAME, names.get_or_intern(name))),
            name.len() + 2,
        );
    }
    if let Some(length) = grammar.lexicon.type_variable_length(text) {
        if let Some(id) = vocabulary.unknown(&text[1..length]) {
            found(Kind::Atom(Atom { head: Constructor::VARIABLE, bits: u64::from(id) }), length);
        }
        if grammar.production(Constructor::TYPEVAR).sort != SortId::ANY {
            let name = names.get_or_intern(&text[..length]);
            found(Kind::Atom(Atom::interned(Constructor::TYPEVAR, name)), length);
        }
    }
}

fn literals(grammar: &Grammar, names: &mut Names, text: &str, found: &mut impl FnMut(Kind, usize)) {
    match text.as_bytes().first() {
        Some(b'?') => found(Kind::Atom(Atom::constant(Constructor::ERROR)), 1),
        Some(b'"') => {
            let printed = || crate::text::escape::read_string(text);
            if let Some((string, length)) = Lexicon::string(text).ok().or_else(printed) {
                found(
                    Kind::Atom(Atom::interned(Constructor::STRING, names.get_or_intern(string))),
                    length,
                );
            }
        }
        Some(b'0'..=b'9' | b'-' | b'.') => {
            let sign = usize::from(text.starts_with('-'));
            for floats in [false, true] {
                let (length, whole) = grammar.lexicon.numeral(&text[sign..], floats);
                let numeral = &text[..sign + length];
                let atom = match (floats, whole.map(i128::from)) {
                    (false, Some(whole)) => {
                        (if sign == 0 { whole } else { -whole }).try_into().ok().map(Atom::integer)
                    }
                    (true, None) => grammar.lexicon.float_value(numeral).map(Atom::float),
                    _ => None,
                };
                if let Some(atom) = atom {
                    found(Kind::Atom(atom), numeral.len());
                }
            }
        }
        _ => {}
    }
}
