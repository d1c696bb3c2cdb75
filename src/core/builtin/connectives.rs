//! How premises are made of premises. What they mean is up to `load/elaborate`.

use rustc_hash::FxHashSet;

use super::Connective::{self, All, And, Exists, Extension, Fault, Implies, Not, Or};
use super::Listing;
use crate::core::equality::Equality;
use crate::core::grammar::Associativity::{self, Left, Prefix, Right};
use crate::core::grammar::{Derived, Grammar, Pattern, Precedence, Role, SortId, SortKind};
use crate::core::sets::Members;
use crate::core::term::{Constructor, Term};

const TERM: SortId = SortId::ANY;
const PREMISE: SortId = SortId::PREMISE;

/// How each is written, and how tightly it binds.
const CONNECTIVES: &[(&str, &[SortId], Connective, u16, Associativity)] = &[
    ("∀$. $", &[PREMISE, PREMISE], All, 1, Prefix),
    ("∀$. $", &[TERM, PREMISE], All, 1, Prefix),
    ("∀$, $. $", &[TERM, TERM, PREMISE], All, 1, Prefix),
    ("∃$. $", &[PREMISE, PREMISE], Exists, 1, Prefix),
    ("∃$. $", &[TERM, PREMISE], Exists, 1, Prefix),
    ("∃$, $. $", &[TERM, TERM, PREMISE], Exists, 1, Prefix),
    ("∃$ ⊇ $. $", &[TERM, TERM, PREMISE], Extension, 1, Prefix),
    ("$ implies $", &[PREMISE, PREMISE], Implies, 2, Right),
    ("$ or $", &[PREMISE, PREMISE], Or, 3, Left),
    ("$ and $", &[PREMISE, PREMISE], And, 4, Left),
    ("not $", &[PREMISE], Not, 5, Prefix),
    ("fault $", &[TERM], Fault, 6, Prefix),
];

impl Grammar {
    pub(super) fn add_connectives(&mut self) {
        for &(form, slots, connective, level, associativity) in CONNECTIVES {
            let role = Role::Derived(Derived::Connective(connective));
            let head = self.add_builtin(PREMISE, form, slots, role);
            self.productions[head.index()].precedence = Some(Precedence { level, associativity });
        }
    }

    /// The connective whose production is `form`, if it is one's.
    #[inline]
    pub(crate) fn connective_of(&self, form: Constructor) -> Option<Connective> {
        match self.role(form) {
            Role::Derived(Derived::Connective(connective)) => Some(*connective),
            _ => None,
        }
    }

    /// The connective at the root of a pattern, if it has one.
    pub(crate) fn connective(&self, pattern: &Pattern) -> Option<Connective> {
        self.connective_of(pattern.head()?)
    }

    /// The first production of a connective.
    pub(crate) fn form_of(&self, connective: Connective) -> Constructor {
        let role = Role::Derived(Derived::Connective(connective));
        self.find(PREMISE, &role).unwrap_or(Constructor::ERROR)
    }

    /// Whether `head` is the production of a judgment, a side condition or a connective.
    pub(crate) fn is_premise(&self, head: Constructor) -> bool {
        self.production(head).sort == PREMISE
    }

    /// Whether the language's phrases have a connective's word too, as in `not b` or `S or S`.
    pub(crate) fn shares_word_with(&self, connective: Constructor) -> bool {
        let word = self.production(connective).symbols().find_map(|symbol| symbol.token());
        word.is_some_and(|word| self.is_token_of_a_phrase(&self.token(word).text))
    }
}

impl Listing {
    /// The list of a term's items, each once.
    #[cold]
    pub(super) fn of<'a>(
        self,
        grammar: &'a Grammar,
        source: &Term<'a>,
        cons: Constructor,
    ) -> Term<'a> {
        let newest_first = match (self, source.context()) {
            (Listing::Members, Some(context)) => {
                context.bindings().map(|own| own.declaration.key.clone()).collect()
            }
            (Listing::Members, None) => {
                Members::of(&mut Equality::new(grammar), source).all.into_iter().rev().collect()
            }
            (Listing::Leaves, _) => leaves(grammar, source, grammar.production(cons).slots[0]),
        };
        newest_first
            .into_iter()
            .fold(Term::Integer(0), |rest, item| Term::build(cons, [item, rest]))
    }
}

/// The leaves that stand where `wanted` is listed. So a numeral is not taken for a location.
fn leaves<'a>(grammar: &Grammar, source: &Term<'a>, wanted: SortId) -> Vec<Term<'a>> {
    let mut holders = vec![wanted];
    while let Some(outer) = grammar.declared_sorts().find(|sort| {
        !holders.contains(sort)
            && grammar.sort(*sort).includes.iter().any(|own| holders.contains(own))
    }) {
        holders.push(outer);
    }
    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    let mut pending = vec![(source.clone(), SortId::ANY)];
    while let Some((term, sort)) = pending.pop() {
        let production = grammar.production(term.head());
        pending.extend(term.children().zip(production.slots.iter().copied()));
        if let (Some(context), SortKind::Map { key, value }) =
            (term.context(), grammar.sort(production.sort).kind)
        {
            for binding in context.bindings() {
                pending.extend([
                    (binding.declaration.key.clone(), key),
                    (binding.value.clone(), value),
                ]);
            }
        }
        let is_item = holders.contains(&sort) && grammar.has(wanted, term.head());
        found.extend((is_item && seen.insert(term.atom())).then_some(term));
    }
    found
}
