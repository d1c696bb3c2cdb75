//! Finds the slots that hold labels, such as the `l` of `t.l`.
//!
//! A file may write labels and variables with two roots of one sort, as in `name x, l ::= NAME`. A
//! root is a label's if no binder is written with it and two productions have it, since one
//! introduces a label and another selects it. Any other bare name, such as the `f` of `f(e)`, is a
//! use of a variable.

use rustc_hash::FxHashMap;

use super::syntax::sequences::{self, Piece};
use super::words;
use crate::core::grammar::{Grammar, Production};
use crate::core::term::Constructor;
use crate::text::symbols;

pub(super) fn mark(grammar: &mut Grammar) {
    let mut slots: FxHashMap<String, Vec<(Constructor, usize)>> = FxHashMap::default();
    for head in grammar.constructors().filter(|_| grammar.has_namespaces()) {
        for (slot, root) in roots(grammar, grammar.production(head)).into_iter().enumerate() {
            slots.entry(root).or_default().push((head, slot));
        }
    }
    for (root, slots) in slots {
        let is_bare_name = grammar.sort_of(&root).is_some_and(|sort| {
            let is_a_phrase = grammar.sorts.iter().any(|other| other.includes.contains(&sort));
            is_a_phrase && grammar.members(sort).eq([Constructor::NAME])
        });
        if is_bare_name
            && slots.iter().any(|&(head, _)| head != slots[0].0)
            && !slots.iter().any(|&(head, slot)| grammar.is_binder(head, slot))
        {
            slots
                .iter()
                .for_each(|&(head, slot)| grammar.productions[head.index()].labels |= 1 << slot);
        }
    }
}

/// The root that each slot of a production is written with.
fn roots(grammar: &Grammar, production: &Production) -> Vec<String> {
    let place = production.place.iter().filter(|_| production.is_object());
    let words =
        place.flat_map(|place| sequences::grouped(grammar, &words::of_production(place.text())));
    let root = |piece| match piece {
        Piece::Word(word) if word.quoted || grammar.sort_of(word.text).is_none() => None,
        Piece::Word(word) => Some(match grammar.indexed(word.text) {
            Some(indexed) => indexed.root,
            None => word.text.trim_end_matches(symbols::is_suffix).to_owned(),
        }),
        Piece::Sequence(_) => Some(String::new()),
    };
    words.filter_map(root).take(production.slots.len()).collect()
}
