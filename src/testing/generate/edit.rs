//! The places in a term, and the term with something else in one of them.
//!
//! Shrinking a counterexample and planting a fault are both made of such edits.

use crate::core::grammar::{Grammar, Membership, Role};
use crate::core::term::{Constructor, Term};
use crate::core::variables::{Domain, Domains};
use crate::stack::deep;

/// A subterm, with what else may stand in its place.
pub(crate) struct Spot<'a> {
    pub term: Term<'a>,
    pub domain: Domain,
    /// How many spots it spans, itself included. They follow it in the list.
    pub extent: usize,
    /// Its parent's place in the list, and its own among the parent's children.
    pub parent: Option<(usize, usize)>,
}

/// Every subterm of a term that stands in `domain`, parents first.
pub(crate) fn spots<'a>(
    grammar: &Grammar,
    domains: &Domains,
    term: &Term<'a>,
    domain: Domain,
) -> Vec<Spot<'a>> {
    let mut spots: Vec<Spot<'a>> = Vec::new();
    let mut pending = vec![Spot { term: term.clone(), domain, extent: 1, parent: None }];
    while let Some(spot) = pending.pop() {
        pending.extend(spot.term.children().enumerate().rev().map(|(slot, term)| {
            let domain = domains.inside(grammar, spot.domain, spot.term.head(), slot);
            Spot { term, domain, extent: 1, parent: Some((spots.len(), slot)) }
        }));
        spots.push(spot);
    }
    for index in (0..spots.len()).rev() {
        if let Some((parent, _)) = spots[index].parent {
            spots[parent].extent += spots[index].extent;
        }
    }
    spots
}

/// The whole term with `new` at one spot, if it may stand there. A sequence in the place of one of
/// a sequence's items is spliced in.
pub(crate) fn replace<'a>(
    grammar: &Grammar,
    domains: &Domains,
    spots: &[Spot<'a>],
    mut index: usize,
    mut new: Term<'a>,
) -> Option<Term<'a>> {
    if !domains.has(grammar, spots[index].domain, new.head()) {
        let (parent, _) = spots[index].parent?;
        let outer = &spots[parent].term;
        if *grammar.role(new.head()) != Role::Sequence || outer.head() != new.head() {
            return None;
        }
        (index, new) = (parent, append(outer.head(), &new, outer.child(1)));
    }
    let mut membership = Membership::default();
    loop {
        let mut sorts = grammar.narrow_sorts_in(domains.narrow_sorts(grammar, spots[index].domain));
        sorts.all(|sort| membership.contains(grammar, sort, &new)).then_some(())?;
        let Some((parent, slot)) = spots[index].parent else { return Some(new) };
        let mut children: Vec<_> = spots[parent].term.children().collect();
        children[slot] = new;
        (index, new) = (parent, Term::build(spots[parent].term.head(), children));
    }
}

fn append<'a>(sequence: Constructor, items: &Term<'a>, rest: Term<'a>) -> Term<'a> {
    if items.head() != sequence {
        return Term::build(sequence, [items.clone(), rest]);
    }
    Term::build(sequence, [items.child(0), deep(|| append(sequence, &items.child(1), rest))])
}
