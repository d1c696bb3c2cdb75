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
    let root = |word: &str| match grammar.indexed(word) {
        Some(indexed) => indexed.root,
        None => word.trim_end_matches(symbols::is_suffix).to_owned(),
    };
    written_slots(grammar, production)
        .into_iter()
        .map(|word| root(word.unwrap_or_default()))
        .collect()
}

/// The metavariable that each slot of a production is written as. A sequence has none.
pub(crate) fn written_slots<'p>(
    grammar: &Grammar,
    production: &'p Production,
) -> Vec<Option<&'p str>> {
    let place = production.place.iter().filter(|_| production.is_object());
    let pieces =
        place.flat_map(|place| sequences::grouped(grammar, &words::of_production(place.text())));
    let slot = |piece| match piece {
        Piece::Word::<'p>(word) => {
            (!word.quoted && grammar.sort_of(word.text).is_some()).then_some(Some(word.text))
        }
        Piece::Sequence(_) => Some(None),
    };
    let slots: Vec<_> = pieces.filter_map(slot).take(production.slots.len()).collect();
    // A phrase that stands in a slot, or a letter before a binder, puts the words out of step.
    let is_in_step = slots
        .iter()
        .zip(&production.slots)
        .all(|(word, &sort)| word.is_none_or(|word| grammar.sort_of(word) == Some(sort)));
    if is_in_step { slots } else { Vec::new() }
}
