//! Finds the productions that are another's with narrower slots, such as `succ nv` beside `succ t`.

use std::mem::discriminant;

use fixedbitset::FixedBitSet;

use crate::core::grammar::{Grammar, NarrowSorts, Role, SortId, Symbol, propagate};
use crate::core::rules::RuleSet;
use crate::core::term::Constructor;
use crate::text::Diagnostic;

/// A production, and the wider one whose constructor it can share.
pub(super) type Narrowed = (Constructor, Constructor);

/// The productions of each sort that sharing would make a subsort of another.
pub(super) fn find(grammar: &Grammar) -> Vec<Narrowed> {
    let subsorts = grammar.subsorts(|own, wider| is_like(grammar, own, wider));
    let mut found = Vec::new();
    for inner in grammar.declared_sorts() {
        let is_wider = |&outer: &SortId| outer != inner && subsorts.has(inner, outer);
        for outer in grammar.declared_sorts().filter(is_wider) {
            // The end of a list goes where the rest of the list does.
            for own in grammar.members(inner).filter(|&own| *grammar.role(own) != Role::Nil) {
                let wider = grammar.members(outer).filter(|&wider| {
                    !grammar.has(inner, wider)
                        && is_like(grammar, own, wider)
                        && subsorts.has_slots(grammar, own, wider)
                });
                found.extend(wider.map(|wider| (own, wider)));
            }
        }
    }
    if found.len() > 1 {
        // Where values could be terms or patterns, they are terms.
        let reach = reach(grammar);
        found.sort_by_key(|&(own, wider)| {
            let production = grammar.production(wider);
            std::cmp::Reverse((own, !production.removed, reach[production.sort.index()]))
        });
    }
    found
}

/// Whether two productions have the same tokens, with their slots in the same places.
fn is_like(grammar: &Grammar, own: Constructor, wider: Constructor) -> bool {
    let (own, wider) = (grammar.production(own), grammar.production(wider));
    let is_name = |sort| grammar.members(sort).eq([Constructor::NAME]);
    // A field `l = t` is no equation `t = t`, and a list of parameters is no list of arguments.
    let takes_variables = || !own.is_chain() && grammar.members(own.sort).nth(1).is_some();
    let fits = |symbols| match symbols {
        (Symbol::Slot(inner), Symbol::Slot(outer)) => {
            inner == outer || !is_name(inner) || !is_name(outer) && takes_variables()
        }
        (one, other) => one == other,
    };
    own.parts.len() == wider.parts.len()
        && own.is_object()
        && wider.is_object()
        && (own.role == Role::Node || discriminant(&own.role) == discriminant(&wider.role))
        && own.symbols().zip(wider.symbols()).all(fits)
}

/// For each sort, how many productions its terms can hold at any depth.
fn reach(grammar: &Grammar) -> Vec<usize> {
    let mut sets: Vec<FixedBitSet> =
        grammar.sorts.iter().map(|sort| sort.members.clone()).collect();
    let slots = |sort: SortId| {
        let slots = grammar.members(sort).flat_map(|head| &grammar.production(head).slots);
        slots.map(move |slot| (sort.index(), slot.index()))
    };
    propagate(&mut sets, &grammar.declared_sorts().flat_map(slots).collect::<Vec<_>>());
    sets.iter().map(|set| set.count_ones(..)).collect()
}

/// Whether a rule takes one of these productions for a construct of its own.
pub(super) fn is_any_used(rules: &RuleSet, narrowed: &[Narrowed]) -> bool {
    let patterns = rules.rules.iter().flat_map(|rule| rule.patterns());
    let mut heads = patterns.filter_map(|pattern| pattern.head());
    heads.any(|head| narrowed.iter().any(|&(own, _)| own == head))
}

/// Makes each production share the constructor of the first wider one that is listed for it.
pub(super) fn share(grammar: &mut Grammar, narrowed: &[Narrowed]) -> Result<(), Diagnostic> {
    if narrowed.is_empty() {
        return Ok(());
    }
    for &(own, wider) in narrowed {
        let wider = grammar.widened(wider);
        if wider != own && grammar.widened(own) == own {
            let sharing = |other: &Constructor| grammar.widened(*other) == own;
            for other in grammar.constructors().filter(sharing).collect::<Vec<_>>() {
                set_wider(grammar, other, Some(wider));
            }
        }
    }
    // A slot's own productions may have gone to another sort.
    loop {
        grammar.close();
        let subsorts = grammar.shared_subsorts();
        let is_unfit = |&own: &Constructor| {
            grammar.widened(own) != own && !subsorts.has_slots(grammar, own, grammar.widened(own))
        };
        let Some(unfit) = grammar.constructors().find(is_unfit) else { break };
        set_wider(grammar, unfit, None);
    }
    for &(own, _) in narrowed {
        let pair = [own.index(), grammar.widened(own).index()];
        if let Ok([own, wider]) = grammar.productions.get_disjoint_mut(pair) {
            wider.adopt_marks(own);
            own.binders.clear();
            own.removed |= wider.removed;
        }
    }
    let excess = grammar.narrow_sorts.get(NarrowSorts::BITS as usize);
    let production = excess.map(|&sort| grammar.sort(sort).narrowing.productions[0]);
    production.and_then(|own| grammar.production(own).place.as_ref()).map_or(Ok(()), |place| {
        let message =
            format!("a language may have {} sorts with narrower slots", NarrowSorts::BITS);
        Err(Diagnostic::limit(&place.source, place.span, message))
    })
}

fn set_wider(grammar: &mut Grammar, own: Constructor, wider: Option<Constructor>) {
    let end = |list: Constructor| match *grammar.role(list) {
        Role::Cons { nil, .. } => Some(nil),
        _ => None,
    };
    if let (Some(nil), wider) = (end(own), wider.and_then(end)) {
        grammar.productions[nil.index()].narrows = wider;
    }
    grammar.productions[own.index()].narrows = wider;
}
