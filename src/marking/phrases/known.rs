//! Reads a line from the phrases that earlier ones have had, without parsing it.
//!
//! A premise speaks of a part of its conclusion, so most of a derivation's text has been read before.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::core::grammar::{Grammar, Pattern, Symbol};
use crate::core::term::{Constructor, Term};
use crate::marking::written::{Spans, Text};
use crate::stack::deep;
use crate::text::symbols;

/// How many phrases are at hand. A larger table would not stay in the processor's cache.
const RECENT: usize = 3_500;

/// The terms that phrases have been read as, by their text.
pub(crate) struct Known<'p, 'a> {
    grammar: &'a Grammar,
    recent: FxHashMap<&'p str, Term<'a>>,
    /// The phrases of all definitions, which are read long before the lines that repeat them.
    parts: Vec<(&'p str, Term<'a>)>,
    /// Where those of each definition are.
    definitions: FxHashMap<&'p str, Range<u32>>,
}

impl<'p, 'a> Known<'p, 'a> {
    pub fn new(grammar: &'a Grammar) -> Self {
        let (recent, parts, definitions) = Default::default();
        Self { grammar, recent, parts, definitions }
    }

    /// Remembers the term that a slot of a line has been read as, and its parts.
    pub fn remember(&mut self, text: &'p str, reading: &Pattern, term: &Term<'a>) {
        let first = self.parts.len();
        self.gather(text, reading, term);
        self.recent.extend(self.parts.drain(first..));
    }

    pub fn name(&mut self, name: &'p str, term: Term<'a>) {
        self.recent.insert(name, term);
    }

    /// Remembers what a definition means, and its parts.
    pub fn define(&mut self, text: &'p str, reading: &Pattern, term: &Term<'a>) {
        let first = self.parts.len() as u32;
        if term.is_ground() && term.context().is_none() && reading.span.range() == (0..text.len()) {
            self.gather(text, reading, term);
            self.definitions.insert(text, first..self.parts.len() as u32);
        }
    }

    fn gather(&mut self, text: &'p str, reading: &Pattern, term: &Term<'a>) {
        let Some(words) = text.get(reading.span.range()).filter(|_| !term.has_error()) else {
            return;
        };
        self.parts.push((words, term.clone()));
        let is_phrase = |head| head == term.head() && self.grammar.production(head).is_object();
        if !reading.children().is_empty() && reading.head().is_some_and(is_phrase) {
            // A part that a spelling or a list's end implies has the span of the whole.
            let parts = reading.children().iter().zip(term.children());
            for (part, term) in parts.filter(|(part, _)| part.span != reading.span) {
                deep(|| self.gather(text, part, &term));
            }
        }
    }

    fn term(&mut self, words: &str) -> Option<Term<'a>> {
        if let Some(term) = self.recent.get(words) {
            return Some(term.clone());
        }
        let Range { start, end } = *self.definitions.get(words)?;
        let parts = &self.parts[start as usize..end as usize];
        self.recent.extend(parts.iter().cloned());
        Some(parts.first()?.1.clone())
    }

    /// The slots of a line and their places, if it is the judgment `form` with a known phrase in each.
    pub fn recall(&mut self, text: &Text<'_>, form: Constructor) -> Option<(Vec<Term<'a>>, Spans)> {
        if self.recent.len() > RECENT {
            // Names and numerals recur all through a derivation.
            let mut room = RECENT / 4;
            self.recent.retain(|_, term| {
                term.arity() == 0 && room > 0 && {
                    room -= 1;
                    true
                }
            });
        }
        let grammar = self.grammar;
        let form = grammar.production(form);
        let (mut slots, mut spans) = (Vec::with_capacity(form.slots.len()), Spans::new());
        let (mut rest, mut waiting) = (text.words, None);
        let mut take = |words, sort| {
            let part = text.part(words);
            let term = self.term(part.words).filter(|term| grammar.has(sort, term.head()))?;

            // Whether brackets around a slot only group is for the parser to note.
            (term.arity() != 1 || !part.words.starts_with(['(', '['])).then(|| {
                spans.push(part.span);
                slots.push(term);
            })
        };
        for symbol in form.symbols() {
            match symbol {
                Symbol::Slot(sort) => waiting.replace(sort).is_none().then_some(())?,
                Symbol::Token(token) => {
                    let token = grammar.token(token);
                    let before;
                    (before, rest) =
                        split_at(rest, &token.text).or_else(|| split_at(rest, token.spelt?))?;
                    waiting
                        .take()
                        .map_or(symbols::trim(before).is_empty().then_some(()), |sort| {
                            take(before, sort)
                        })?;
                }
            }
        }
        waiting.map_or(rest.is_empty().then_some(()), |sort| take(rest, sort))?;
        Some((slots, spans))
    }
}

/// The two sides of a token's first occurrence, unless that is inside a word.
fn split_at<'t>(text: &'t str, token: &str) -> Option<(&'t str, &'t str)> {
    let (bytes, first) = (text.as_bytes(), *token.as_bytes().first()?);
    let start = (0..bytes.len()).find(|&at| {
        bytes[at] == first && (token.len() == 1 || bytes[at..].starts_with(token.as_bytes()))
    })?;
    let (before, after) = (&text[..start], &text[start + token.len()..]);
    let is_joined =
        || before.ends_with(symbols::continues_word) || after.starts_with(symbols::continues_word);
    (!first.is_ascii_alphanumeric() || !is_joined()).then_some((before, after))
}
