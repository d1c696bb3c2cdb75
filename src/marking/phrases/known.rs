//! Reads a line from the phrases that earlier ones have had, without parsing it.
//!
//! A premise speaks of a part of its conclusion, so most of a derivation's text has been read before.

use super::Phrases;
use crate::core::grammar::{Pattern, Symbol};
use crate::core::term::{Constructor, Term};
use crate::marking::written::Text;
use crate::stack::deep;
use crate::text::{Span, symbols};

impl<'p, 'a> Phrases<'p, 'a> {
    /// Remembers the term that a part of a text has been read as, and likewise its own parts.
    pub fn remember(&mut self, text: &'p str, reading: &Pattern, term: &Term<'a>) {
        let Some(words) = text.get(reading.span.range()).filter(|_| !term.has_error()) else {
            return;
        };
        self.known.insert(words, term.clone());
        let is_phrase =
            |head| head == term.head() && self.language.grammar().production(head).is_object();
        if reading.head().is_some_and(is_phrase) {
            // A part that a spelling or a list's end implies has the span of the whole.
            let parts = reading.children().iter().zip(term.children());
            for (part, term) in parts.filter(|(part, _)| part.span != reading.span) {
                deep(|| self.remember(text, part, &term));
            }
        }
    }

    /// The slots of a line and their places, if it is the judgment `form` with a known phrase in each.
    pub fn recall(&self, text: &Text<'_>, form: Constructor) -> Option<(Vec<Term<'a>>, Vec<Span>)> {
        let grammar = self.language.grammar();
        let form = grammar.production(form);
        let (mut slots, mut spans) =
            (Vec::with_capacity(form.slots.len()), Vec::with_capacity(form.slots.len()));
        let (mut rest, mut waiting) = (text.words, None);
        let mut take = |words, sort| {
            let part = text.part(words);
            let term = self.known.get(part.words).filter(|term| grammar.has(sort, term.head()))?;
            spans.push(part.span);
            slots.push(term.clone());
            // Whether brackets around a slot only group is for the parser to note.
            (term.arity() != 1 || !part.words.starts_with('(')).then_some(())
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
    let start = (0..bytes.len())
        .find(|&at| bytes[at] == first && bytes[at..].starts_with(token.as_bytes()))?;
    let (before, after) = (&text[..start], &text[start + token.len()..]);
    let is_joined =
        || before.ends_with(symbols::continues_word) || after.starts_with(symbols::continues_word);
    (!token.contains(symbols::continues_word) || !is_joined()).then_some((before, after))
}
