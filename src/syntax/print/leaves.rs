//! Spells the leaves of terms: names, numerals, strings and the names that a proof gives.

use super::writer::Writer;
use super::{Printer, Sink};
use crate::core::grammar::SortId;
use crate::core::term::{Atom, Constructor};
use crate::text::{Face, escape, indices, symbols};

impl<S: Sink> Writer<'_, '_, S> {
    #[inline(always)]
    pub fn leaf(&mut self, atom: Atom) {
        let printer = self.printer;
        match atom.head {
            Constructor::NAME if printer.homonyms.needs_quotes(atom, self.is_unsorted) => {
                self.word(&format!("`{}`", printer.name(atom)), Face::Name);
            }
            Constructor::NAME | Constructor::TYPEVAR => self.word(printer.name(atom), Face::Name),
            Constructor::INTEGER => {
                self.word(itoa::Buffer::new().format(atom.bits as i64), Face::Literal);
            }
            Constructor::ABBREVIATION if printer.grammar.is_map(abbreviated(atom)) => {
                let (held, text) = &mut *printer.context_name.borrow_mut();
                if held.replace(atom) != Some(atom) {
                    printer.spell(atom, text);
                }
                self.word(text, Face::Metavariable);
            }
            Constructor::METAVARIABLE => self.metavariables(printer.name(atom)),
            // Two parts that are left out side by side are one gap.
            Constructor::ELLIPSIS if self.last_ellipsis == Some(self.words) => {}
            Constructor::ELLIPSIS => {
                self.symbol("…");
                self.last_ellipsis = Some(self.words);
            }
            _ => {
                let text = &mut *printer.scratch.borrow_mut();
                let face = printer.spell(atom, text);
                self.word(text, face);
            }
        }
    }
}

impl<S: Sink> Writer<'_, '_, S> {
    /// A metavariable, or the text of a sequence such as `l₁=t₁, …, lₙ=tₙ`, which names one.
    pub fn metavariables(&mut self, mut text: &str) {
        let (grammar, ascii) = (self.printer.grammar, self.printer.ascii);
        let is_part = |own| symbols::continues_word(own) || symbols::is_suffix(own);
        let is_one =
            !grammar.has_sequences || text.chars().all(is_part) || grammar.sort_of(text).is_some();
        while let Some(first) = text.chars().next() {
            let length = text.len() - text.trim_start_matches(is_part).len();
            let length = if is_one { text.len() } else { indices::word_length(text, length) };
            let (word, rest) = text.split_at(length.max(first.len_utf8()));
            match is_one || grammar.sort_of(word).is_some() {
                true if ascii => self.word(&symbols::ascii_metavariable(word), Face::Metavariable),
                true if is_one => self.word(word, Face::Metavariable),
                true => self.word(
                    &grammar.metavariable(word).unzip().1.unwrap_or_default(),
                    Face::Metavariable,
                ),
                false if length > 0 => self.word(word, Face::of_token(word)),
                false => self.symbol(word),
            }
            text = rest;
        }
    }
}

impl<'p> Printer<'p, '_> {
    #[inline]
    pub(super) fn name(&self, atom: Atom) -> &'p str {
        atom.as_name().and_then(|name| self.names.try_resolve(&name)).unwrap_or_default()
    }

    /// Makes `text` the spelling of a leaf that is stored as none.
    fn spell(&self, atom: Atom, text: &mut String) -> Face {
        text.clear();
        match atom.head {
            Constructor::ABBREVIATION => {
                let root = &self.grammar.sort(abbreviated(atom)).roots[0];
                match self.ascii {
                    true => text.push_str(&symbols::ascii_metavariable(root)),
                    false => text.push_str(root),
                }
                symbols::push_index(text, atom.bits as u32, self.ascii);
                Face::Metavariable
            }
            Constructor::VARIABLE => {
                let mut letters = self.letters.borrow_mut();
                let count = letters.len();
                let index = *letters.entry(atom.bits).or_insert(count);
                text.extend(['\'', char::from(b'a' + (index % 26) as u8)]);
                if index >= 26 {
                    symbols::push_index(text, (index / 26) as u32, true);
                }
                Face::Name
            }
            Constructor::STRING => {
                text.extend(["\"", &escape::line(self.name(atom)), "\""]);
                Face::Literal
            }
            Constructor::FLOAT => {
                text.push_str(&self.grammar.lexicon.float_text(f64::from_bits(atom.bits)));
                Face::Literal
            }
            _ => {
                text.push('?');
                Face::Failure
            }
        }
    }
}

/// The sort of what an [`super::abbreviation`] names.
fn abbreviated(atom: Atom) -> SortId {
    SortId((atom.bits >> 32) as u16)
}
