//! Finds the names of a program that a reader of notation could take for something else.
//!
//! Invariant: with those in backticks, as rules write names, a line reads back as what it says.

use fixedbitset::FixedBitSet;
use lasso::Key;

use super::Printer;
use crate::core::grammar::{Grammar, SortId, Symbol};
use crate::core::term::{Atom, Constructor};
use crate::text::symbols;

/// Sets of names, by their keys.
#[derive(Default)]
pub(super) struct Homonyms {
    /// The names that are also words of the notation.
    all: FixedBitSet,
    /// Those of them that stay ambiguous when the sort of their slot is known.
    ambiguous: FixedBitSet,
}

impl Homonyms {
    /// Whether a name needs backticks, in a slot that takes any sort if `is_unsorted`.
    #[inline]
    pub fn needs_quotes(&self, name: Atom, is_unsorted: bool) -> bool {
        if is_unsorted { &self.all } else { &self.ambiguous }.contains(name.bits as usize)
    }
}

impl Printer<'_, '_> {
    /// From now on, puts a name in backticks if it could be read as notation, or is one of the
    /// `reserved` words of the format that is being written.
    pub(crate) fn quote_homonyms(&mut self, reserved: &[&str]) {
        let grammar = self.grammar;
        let is_ambiguous = ambiguous_tokens(grammar);
        let tokens = grammar.tokens.iter().zip(is_ambiguous).flat_map(|(token, is_ambiguous)| {
            let written = token.aliases.iter().chain([&token.text]);
            let words = written.flat_map(|word| [Some(word.as_str()), symbols::spelling(word)]);
            words.flatten().map(move |word| (word, is_ambiguous))
        });
        for (word, is_ambiguous) in tokens.chain(reserved.iter().map(|&word| (word, true))) {
            let Some(name) = self.names.get(word) else { continue };
            self.homonyms.all.grow_and_insert(name.into_usize());
            if is_ambiguous {
                self.homonyms.ambiguous.grow_and_insert(name.into_usize());
            }
        }
    }

    /// Undoes [`Printer::quote_homonyms`].
    pub(crate) fn stop_quoting(&mut self) {
        self.homonyms = Homonyms::default();
    }
}

/// For each token, whether it can stand where a name can. The `list` of a type cannot, nor can the
/// `max` of arithmetic, so names like these are left plain.
fn ambiguous_tokens(grammar: &Grammar) -> Vec<bool> {
    let mut beside_names = FixedBitSet::with_capacity(grammar.productions.len());
    for sort in grammar.declared_sorts().filter(|&sort| grammar.has(sort, Constructor::NAME)) {
        beside_names.union_with(&grammar.sort(sort).members);
    }
    let mut is_ambiguous = vec![false; grammar.tokens.len()];
    for (index, production) in grammar.productions.iter().enumerate() {
        let head = production.spells().map_or(index, Constructor::index);
        let is_apart = production.sort == SortId::ARITHMETIC
            || grammar.connective_of(Constructor(index as u16)).is_some()
            || production.is_object() && !beside_names.contains(head);
        for token in production.symbols().filter_map(Symbol::token) {
            is_ambiguous[token.index()] |= !is_apart;
        }
    }
    // No production has `ε`, yet it stands for any phrase that is nothing.
    if let Some(nothing) = grammar.find_token("ε") {
        is_ambiguous[nothing.index()] = true;
    }
    is_ambiguous
}
