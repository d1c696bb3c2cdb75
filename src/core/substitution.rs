//! Substitution, by the `binds` marks of the grammar.
//!
//! Invariant: a substitution captures no name, and replaces only names of its own kind.

use std::borrow::Cow;
use std::convert::identity;

use rustc_hash::FxHashSet;

use crate::core::grammar::{Grammar, Namespace};
use crate::core::names::{FreeNames, Occurrence, bound_in, uses};
use crate::core::term::{Atom, Names, Term};
use crate::stack::deep;

/// A name, and the phrase that takes its place.
pub(crate) type Replacement<'a> = (Occurrence, Term<'a>);

struct Substitution<'s> {
    grammar: &'s Grammar,
    names: &'s mut Names,
    /// The names that are free in the values, which no binder may capture.
    free: FreeNames,
}

/// Makes all the replacements at once. A body that is itself a name is of the kinds `namespace`.
pub(crate) fn substitute<'a>(
    grammar: &Grammar,
    names: &mut Names,
    replacements: &[Replacement<'a>],
    (body, namespace): (&Term<'a>, Namespace),
) -> Term<'a> {
    let mut free = FreeNames::default();
    replacements.iter().for_each(|(name, value)| free.add(grammar, value, name.1));
    let replaced = Substitution { grammar, names, free }.apply(replacements, body, namespace);
    replaced.unwrap_or_else(|| body.clone())
}

/// The equal term whose own binders are apart from the children of `others`.
pub(crate) fn rename_apart<'a>(
    grammar: &Grammar,
    names: &mut Names,
    term: Term<'a>,
    (others, keys): (&Term<'a>, bool),
) -> Term<'a> {
    let slots = grammar.binders(term.head()).iter().map(|&(slot, _)| slot);
    let own = Vec::from_iter(slots.flat_map(|slot| bound_in(grammar, &term, slot)));
    let kinds = own.iter().fold(Namespace::default(), |all, name| all.union(name.1));
    // Most binders can meet only a key, so a large context need not be gone through.
    let is_apart = |other: Term<'a>| {
        other.context().is_some_and(|context| {
            own.iter().all(|name| context.get(name.0).is_none())
                && !grammar.kinds_within(grammar.values_of(context.head())).meets(kinds)
        })
    };
    if others.children().all(is_apart) {
        return term;
    }
    let free = FreeNames::to_avoid(grammar, others, kinds, keys);
    Substitution { grammar, names, free }.avoid_capture(&[], &term)
}

/// The equal term whose binder in `slot` has the name `new`, unless that name is free in its scope.
pub(crate) fn rename_binder<'a>(
    grammar: &Grammar,
    names: &mut Names,
    (term, slot): (&Term<'a>, usize),
    new: &Term<'a>,
) -> Option<Term<'a>> {
    rename(grammar, names, (term, slot), term.child(slot).atom()?, new)
}

/// [`rename_binder`] for the name `old`, which may be one of several in the slot.
fn rename<'a>(
    grammar: &Grammar,
    names: &mut Names,
    (term, slot): (&Term<'a>, usize),
    old: Atom,
    new: &Term<'a>,
) -> Option<Term<'a>> {
    let (head, namespace) = (term.head(), grammar.namespace(term.head(), slot));
    let mut children: Vec<Term<'a>> = term.children().collect();
    let renaming = [((old, namespace), new.clone())];
    for &(_, scope) in grammar.binders(head).iter().filter(|(name, _)| *name == slot) {
        let body = (&children[scope], grammar.namespace(head, scope));
        let mut free = FreeNames::default();
        free.add(grammar, body.0, body.1);
        if free.has((new.atom()?, namespace))
            || bound_in(grammar, term, scope).any(|(name, _)| Some(name) == new.atom())
        {
            return None;
        }
        // Of two binders of one name, the later hides the earlier.
        let is_hidden = grammar.binders(head).iter().any(|&(later, own)| {
            own == scope
                && later > slot
                && grammar.bound_names((term, later), identity).any(|name| name == old)
        });
        if !is_hidden {
            children[scope] = substitute(grammar, names, &renaming, body);
        }
    }
    children[slot] = match children[slot].arity() {
        0 => new.clone(),
        _ => substitute(grammar, names, &renaming, (&children[slot], namespace)),
    };
    Some(Term::build(head, children))
}

fn is_same(one: Occurrence, other: Occurrence) -> bool {
    one.0 == other.0 && one.1.meets(other.1)
}

impl<'a> Substitution<'_> {
    /// The result, unless nothing changes: a phrase that is left alone keeps its place.
    fn apply(
        &mut self,
        replacements: &[Replacement<'a>],
        term: &Term<'a>,
        namespace: Namespace,
    ) -> Option<Term<'a>> {
        if term.arity() == 0 {
            let name = (term.atom()?, namespace);
            return replacements.iter().find(|own| is_same(own.0, name)).map(|own| own.1.clone());
        }
        let (grammar, head) = (self.grammar, term.head());
        let term = &self.avoid_capture(replacements, term);
        let (mut children, mut changed): (Vec<_>, _) = (term.children().collect(), false);
        for slot in uses(grammar, term) {
            let is_free = |own: &&Replacement<'a>| {
                !bound_in(grammar, term, slot).any(|binder| is_same(binder, own.0))
            };
            let free: Cow<'_, [_]> = match replacements.iter().all(|own| is_free(&own)) {
                true => replacements.into(),
                false => replacements.iter().filter(is_free).cloned().collect(),
            };
            // A slot for a bare name, such as `f` in `f(e)`, can take only another name.
            if !free.is_empty()
                && let Some(replaced) =
                    deep(|| self.apply(&free, &children[slot], grammar.namespace(head, slot)))
                && (children[slot].arity() > 0
                    || grammar.has(grammar.production(head).slots[slot], replaced.head()))
            {
                (children[slot], changed) = (replaced, true);
            }
        }
        changed.then(|| Term::build(head, children))
    }

    /// Gives a new name to each binder that would capture.
    fn avoid_capture(&mut self, replacements: &[Replacement<'a>], term: &Term<'a>) -> Term<'a> {
        let (grammar, mut term) = (self.grammar, term.clone());
        for &(slot, _) in grammar.production(term.head()).binders.iter().rev() {
            let (before, kinds) = (term.clone(), grammar.namespace(term.head(), slot));
            for old in grammar.bound_names((&before, slot), identity) {
                if self.free.has((old, kinds)) {
                    let new = self.new_name(replacements, &term, old);
                    term = rename(grammar, self.names, (&term, slot), old, &new).unwrap_or(term);
                }
            }
        }
        term
    }

    /// `old` with the least number that serves, so that a substitution always gives the same term.
    fn new_name(
        &mut self,
        replacements: &[Replacement<'a>],
        term: &Term<'a>,
        old: Atom,
    ) -> Term<'a> {
        let (grammar, mut inside) = (self.grammar, FreeNames::default());
        inside.add(grammar, term, Namespace::ALL);
        let mut taken: FxHashSet<Atom> =
            inside.found.into_keys().chain(self.free.found.keys().copied()).collect();
        let bound = (0..term.arity()).flat_map(|slot| bound_in(grammar, term, slot));
        taken.extend(bound.chain(replacements.iter().map(|own| own.0)).map(|(name, _)| name));
        let stem = old.as_name().map_or("", |name| self.names.resolve(&name)).to_owned();
        let mut numbered = (1..).map(|number| {
            Atom::interned(old.head, self.names.get_or_intern(format!("{stem}{number}")))
        });
        numbered.find(|name| !taken.contains(name)).map_or(Term::ERROR, Term::from)
    }
}
