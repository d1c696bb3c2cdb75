//! The variables of phrases: finding them, and substitution by the `binds` marks of the grammar.
//!
//! Invariant: a substitution captures no name.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::grammar::{Grammar, Role, SortId};
use crate::stack::deep;
use crate::term::{Atom, Constructor, Names, Term};

/// `[name ↦ value]body`
pub(super) fn substitute<'a>(
    grammar: &Grammar,
    names: &mut Names,
    name: &Term<'a>,
    value: &Term<'a>,
    body: &Term<'a>,
) -> Term<'a> {
    let Some(name) = name.atom() else { return Term::ERROR };
    let mut free = FxHashSet::default();
    find_free(grammar, value, &mut FxHashMap::default(), &mut free);
    let replaced = Substitution { grammar, names, name, value, free }.apply(body);
    replaced.unwrap_or_else(|| body.clone())
}

/// `tyvars(phrase)`: the type variables that it writes, each once and in order, as a `list`.
pub(super) fn type_variables<'a>(
    grammar: &Grammar,
    list: SortId,
    phrase: &Term<'a>,
) -> Option<Term<'a>> {
    let (cons, nil) = grammar.members(list).find_map(|head| match *grammar.role(head) {
        Role::Cons { nil, .. } => Some((head, nil)),
        _ => None,
    })?;
    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    let mut pending = vec![phrase.clone()];
    while let Some(term) = pending.pop() {
        pending.extend(term.children().rev());
        if term.head() == Constructor::TYPEVAR && seen.insert(term.atom()) {
            found.push(term);
        }
    }
    Some(found.into_iter().rfold(Term::build(nil, []), |rest, it| Term::build(cons, [it, rest])))
}

struct Substitution<'s, 'a> {
    grammar: &'s Grammar,
    names: &'s mut Names,
    name: Atom,
    value: &'s Term<'a>,
    /// The names that are free in the value, which no binder may capture.
    free: FxHashSet<Atom>,
}

/// Whether a slot holds phrases, as against a bare name such as a binder's or a field's.
fn holds_phrases(grammar: &Grammar, head: Constructor, slot: usize) -> bool {
    grammar.members(grammar.production(head).slots[slot]).any(|it| it != Constructor::NAME)
}

/// The names that `term` binds in one of its slots.
fn bound_in<'t>(
    grammar: &'t Grammar,
    term: &'t Term<'_>,
    slot: usize,
) -> impl Iterator<Item = Atom> {
    let binders = grammar.production(term.head()).binders.iter();
    binders
        .filter(move |(_, scope)| *scope == slot)
        .filter_map(|(name, _)| term.child(*name).atom())
}

/// Adds the free names of `term` to `free`. `bound` counts the binders of each name around it.
fn find_free(
    grammar: &Grammar,
    term: &Term<'_>,
    bound: &mut FxHashMap<Atom, usize>,
    free: &mut FxHashSet<Atom>,
) {
    let is_free = |atom: &Atom| bound.get(atom).is_none_or(|&binders| binders == 0);
    free.extend(term.atom().filter(|atom| atom.head == Constructor::NAME).filter(is_free));
    for slot in (0..term.arity()).filter(|&slot| holds_phrases(grammar, term.head(), slot)) {
        bound_in(grammar, term, slot).for_each(|name| *bound.entry(name).or_default() += 1);
        deep(|| find_free(grammar, &term.child(slot), bound, free));
        bound_in(grammar, term, slot).for_each(|name| *bound.entry(name).or_default() -= 1);
    }
}

impl<'a> Substitution<'_, 'a> {
    /// The result, unless nothing changes: a phrase that is left alone keeps its place.
    fn apply(&mut self, term: &Term<'a>) -> Option<Term<'a>> {
        if term.arity() == 0 {
            return (term.atom() == Some(self.name)).then(|| self.value.clone());
        }
        let term = &self.rename_binders(term);
        let (mut children, mut changed): (Vec<_>, _) = (term.children().collect(), false);
        for (slot, child) in children.iter_mut().enumerate() {
            if holds_phrases(self.grammar, term.head(), slot)
                && bound_in(self.grammar, term, slot).all(|bound| bound != self.name)
                && let Some(replaced) = deep(|| self.apply(child))
            {
                (*child, changed) = (replaced, true);
            }
        }
        changed.then(|| Term::build(term.head(), children))
    }

    /// Gives a new name to each binder that would capture.
    fn rename_binders(&mut self, term: &Term<'a>) -> Term<'a> {
        let mut term = term.clone();
        let binders = &self.grammar.production(term.head()).binders;
        // Of two binders of one name, the later hides the earlier.
        for &(slot, _) in binders.iter().rev() {
            let old = term.child(slot);
            let Some(name) = old.atom().filter(|it| self.free.contains(it)).and_then(Atom::as_name)
            else {
                continue;
            };
            // The least number that serves, so that the same substitution always gives the same term.
            let mut taken = self.free.clone();
            taken.insert(self.name);
            find_free(self.grammar, &term, &mut FxHashMap::default(), &mut taken);
            taken.extend(term.children().filter_map(|child| child.atom()));
            let stem = self.names.resolve(&name).to_owned();
            let mut numbered = (1..).map(|n| {
                Atom::interned(Constructor::NAME, self.names.get_or_intern(format!("{stem}{n}")))
            });
            let new = numbered.find(|atom| !taken.contains(atom)).map_or(Term::ERROR, Term::from);
            let children = term.children().enumerate().map(|(index, child)| match index {
                _ if index == slot => new.clone(),
                _ if binders.contains(&(slot, index)) => {
                    substitute(self.grammar, self.names, &old, &new, &child)
                }
                _ => child,
            });
            term = Term::build(term.head(), children.collect::<Vec<_>>());
        }
        term
    }
}
