//! The free names of terms, by the `binds` marks of the grammar, and new names.

use std::convert::identity;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::core::grammar::{Grammar, Namespace, SortKind};
use crate::core::term::{Atom, Constructor, Context, Names, Term};
use crate::stack::deep;

/// A name, with the kinds that it may be of.
pub(crate) type Occurrence = (Atom, Namespace);

/// The free names of a term.
#[derive(Default)]
pub(crate) struct FreeNames {
    pub found: FxHashMap<Atom, Namespace>,
    /// The kind of each binder of a name that stands around the part at hand.
    bound: FxHashMap<Atom, Vec<Namespace>>,
    /// Whether tokens that serve as variables count, as in `X ::= A | B`. They cannot be renamed.
    has_tokens: bool,
}

/// The names that `term` binds in one of its slots. A pattern is in the scope of its own names.
pub(crate) fn bound_in<'t>(
    grammar: &'t Grammar,
    term: &'t Term<'_>,
    slot: usize,
) -> impl Iterator<Item = Occurrence> {
    let binders = grammar.production(term.head()).binders.iter();
    binders.filter(move |&&(name, scope)| scope == slot || name == slot).flat_map(|&(name, _)| {
        let namespace = grammar.namespace(term.head(), name);
        grammar.bound_names((term, name), identity).map(move |name| (name, namespace))
    })
}

/// The slots of a term that may hold a free name, as a pattern does in a type that it has.
pub(crate) fn uses<'t>(grammar: &'t Grammar, term: &'t Term<'_>) -> impl Iterator<Item = usize> {
    (0..term.arity())
        .filter(|&slot| !grammar.is_binder(term.head(), slot) || term.child(slot).arity() > 0)
}

impl FreeNames {
    /// What `FV` gathers.
    pub fn with_tokens() -> Self {
        Self { has_tokens: true, ..Self::default() }
    }

    /// The names that a new one of these kinds must differ from, for the children of `others`. A key
    /// of another kind would be hidden for good, so it counts even where `keys` do not.
    pub fn to_avoid(grammar: &Grammar, others: &Term<'_>, kinds: Namespace, keys: bool) -> Self {
        let mut free = Self::default();
        for (slot, other) in others.children().enumerate() {
            match other.context() {
                Some(context) => free.add_context(grammar, context, kinds, |own| {
                    if keys || !own.meets(kinds) { kinds } else { Namespace::default() }
                }),
                None => free.add(grammar, &other, grammar.namespace(others.head(), slot)),
            }
        }
        free
    }

    pub fn has(&self, (name, namespace): Occurrence) -> bool {
        self.found.get(&name).is_some_and(|own| own.meets(namespace))
    }

    /// A context inside a phrase is a closure's, and adds nothing.
    pub fn add(&mut self, grammar: &Grammar, term: &Term<'_>, namespace: Namespace) {
        let is_variable = |atom: &Atom| {
            let own = || grammar.production(atom.head);
            atom.head.can_be_bound()
                || self.has_tokens && !own().parts.is_empty() && grammar.is_bound_token(own().sort)
        };
        if let Some(name) = term.atom().filter(is_variable)
            && !self.bound.get(&name).into_iter().flatten().any(|binder| binder.meets(namespace))
        {
            let found = self.found.entry(name).or_default();
            *found = found.union(namespace);
        }
        for slot in uses(grammar, term) {
            bound_in(grammar, term, slot)
                .for_each(|(name, kinds)| self.bound.entry(name).or_default().push(kinds));
            deep(|| self.add(grammar, &term.child(slot), grammar.namespace(term.head(), slot)));
            bound_in(grammar, term, slot)
                .for_each(|(name, _)| _ = self.bound.entry(name).or_default().pop());
        }
    }

    /// Adds at least the names of some `kinds` in a context's values, and each key as what
    /// `counts_as` makes of its kinds.
    pub fn add_context(
        &mut self,
        grammar: &Grammar,
        context: &Context<'_>,
        kinds: Namespace,
        counts_as: impl Fn(Namespace) -> Namespace,
    ) {
        let sort = grammar.sort(grammar.production(context.head()).sort);
        let SortKind::Map { key, value } = sort.kind else { return };
        let has_names = grammar.kinds_within(value).meets(kinds);
        for binding in context.visible() {
            let key = sort.entry(binding.value.head()).map_or(key, |entry| entry.key);
            self.add(grammar, &binding.declaration.key, counts_as(grammar.sort(key).namespace));
            if has_names {
                self.add(grammar, &binding.value, grammar.sort(value).namespace);
            }
        }
    }
}

/// A name or a numeral like `seed` that `others` have nowhere, not even bound.
pub(crate) fn pick<'a>(
    grammar: &Grammar,
    names: &mut Names,
    seed: Atom,
    others: &Term<'a>,
) -> Option<Atom> {
    let Some(stem) = seed.as_name().map(|name| names.resolve(&name).to_owned()) else {
        let stores = Vec::from_iter(others.children());
        let stores = || stores.iter().filter_map(Term::context);
        let first = stores().map(|store| store.visible().count() as i64).max().unwrap_or(0);
        let mut numerals = (first..=*grammar.lexicon.integer_range().end()).map(Atom::integer);
        return numerals.find(|&numeral| stores().all(|store| store.get(numeral).is_none()));
    };
    let (mut taken, mut seen) = (FxHashSet::default(), FxHashSet::default());
    let mut pending = vec![others.clone()];
    while let Some(term) = pending.pop() {
        taken.extend(term.atom());
        if term.address().is_some_and(|address| seen.insert(address)) {
            pending.extend(term.children());
            let bindings = term.context().into_iter().flat_map(Context::visible);
            pending.extend(bindings.flat_map(|own| [&own.declaration.key, &own.value]).cloned());
        }
    }
    let head = if seed.head.can_be_bound() { seed.head } else { Constructor::NAME };
    let words = std::iter::once(stem.clone()).chain((1..).map(|number| format!("{stem}{number}")));
    let words = words.filter(|word| grammar.find_token(word).is_none());
    words
        .map(|word| Atom::interned(head, names.get_or_intern(word)))
        .find(|name| !taken.contains(name))
}
