//! Which names a binder binds.
//!
//! Each sort that lists `NAME` is a kind of name, and a binder binds only its own kind. So with
//! sorts for variables and for type variables, `λa:a. a` binds the last `a` and not the type.

use super::{Grammar, Production, Role, SortId};
use crate::core::term::{Atom, Constructor, Term};

/// A set of kinds of name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Namespace(u64);

impl Namespace {
    pub const ALL: Self = Self(u64::MAX);

    #[inline]
    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Grammar {
    /// The kinds of name that a slot can hold. A label is of no kind.
    #[inline]
    pub(crate) fn namespace(&self, head: Constructor, slot: usize) -> Namespace {
        let production = self.production(head);
        match production.slots.get(slot) {
            _ if production.role == Role::Forall => Namespace::ALL,
            Some(&sort) if production.labels >> slot & 1 == 0 => self.sort(sort).namespace,
            _ => Namespace::default(),
        }
    }

    /// The slot of each name that a production binds, with a slot that is in its scope.
    #[inline]
    pub(crate) fn binders(&self, head: Constructor) -> &[(usize, usize)] {
        let production = self.production(head);
        if production.role == Role::Forall { &[(0, 1)] } else { &production.binders }
    }

    /// Whether any production has a `binds` mark.
    pub(crate) fn has_binders(&self) -> bool {
        self.productions.iter().any(|production| !production.binders.is_empty())
    }

    /// Whether each sort's [`Namespace`] has been worked out. Most languages need none.
    #[inline]
    pub(crate) fn has_namespaces(&self) -> bool {
        self.sort(SortId::ANY).namespace == Namespace::ALL
    }

    /// Whether some binder is of this sort.
    pub(crate) fn is_bound(&self, sort: SortId) -> bool {
        let binds = |own: &Production| own.binders.iter().any(|&(name, _)| own.slots[name] == sort);
        self.productions.iter().any(binds)
    }

    /// Whether a few tokens serve as the variables of a sort, as in `X ::= A | B`.
    pub(crate) fn is_bound_token(&self, sort: SortId) -> bool {
        let own = self.sort(sort);
        own.includes.is_empty()
            && own.productions.iter().all(|&head| self.production(head).slots.is_empty())
            && self.is_bound(sort)
    }

    /// The kinds of name that can be free in a term of a sort, or in the values of a context. A
    /// phrase that holds a context is a closure, and has none.
    pub(crate) fn kinds_within(&self, sort: SortId) -> Namespace {
        let (mut kinds, mut seen, mut next) = (Namespace::default(), vec![sort], 0);
        while let Some(&sort) = seen.get(next) {
            kinds = kinds.union(self.sort(sort).namespace);
            for head in self.members(sort) {
                let (production, values) = (self.production(head), self.values_of(head));
                if production.slots.iter().any(|&slot| self.is_map(slot)) {
                    continue;
                }
                let slots = production.slots.iter().enumerate();
                let slots = slots.filter(|(slot, _)| production.labels >> slot & 1 == 0);
                for inner in slots.map(|(_, &inner)| inner).chain([values]) {
                    seen.extend((inner != SortId::ANY && !seen.contains(&inner)).then_some(inner));
                }
            }
            next += 1;
        }
        kinds
    }

    /// Whether a slot holds a name that its production binds.
    pub(crate) fn is_binder(&self, head: Constructor, slot: usize) -> bool {
        self.binders(head).iter().any(|&(name, _)| name == slot)
    }

    /// The names that the binder in a slot binds, from left to right: itself, or those of its kinds
    /// in a pattern or a list of parameters. `resolve` looks through unification variables.
    pub(crate) fn bound_names<'a>(
        &self,
        (term, slot): (&Term<'a>, usize),
        resolve: impl Fn(Term<'a>) -> Term<'a>,
    ) -> impl Iterator<Item = Atom> {
        let (binder, kinds) = (resolve(term.child(slot)), self.namespace(term.head(), slot));
        let (own, mut inside) = (binder.atom(), Vec::new());
        let mut pending = Vec::from_iter(own.is_none().then_some((binder, kinds)));
        while let Some((part, namespace)) = pending.pop() {
            let is_bound = part.head().can_be_bound() && namespace.meets(kinds);
            inside.extend(part.atom().filter(|_| is_bound));
            let child = |slot| (resolve(part.child(slot)), self.namespace(part.head(), slot));
            pending.extend((0..part.arity()).rev().map(child));
        }
        own.into_iter().chain(inside)
    }

    /// Works out each sort's [`Namespace`], once all productions are known.
    pub(crate) fn find_namespaces(&mut self) {
        let named = self.declared_sorts().filter(|&sort| {
            self.sort(sort).productions.contains(&Constructor::NAME) || self.is_bound_token(sort)
        });
        for (kind, sort) in named.collect::<Vec<_>>().into_iter().enumerate() {
            self.sorts[sort.index()].namespace = Namespace(1 << (kind % 64));
        }
        self.spread_namespaces();
        // A binder whose kind no phrase has, as beside `e ::= NAME`, binds the names of its scope.
        for head in self.constructors() {
            for (name, scope) in self.production(head).binders.clone() {
                let own = self.namespace(head, name);
                let is_used = self
                    .constructors()
                    .filter(|&other| self.production(other).is_object())
                    .any(|other| {
                        let mut slots = 0..self.production(other).slots.len();
                        self.production(other).builds_terms()
                            && slots.any(|slot| {
                                !self.is_binder(other, slot)
                                    && self.namespace(other, slot).meets(own)
                            })
                    });
                if !is_used {
                    let sort = self.production(head).slots[name];
                    self.sorts[sort.index()].namespace = own.union(self.namespace(head, scope));
                }
            }
        }
        self.sorts[SortId::ANY.index()].namespace = Namespace::ALL;
    }

    /// Gives each sort the kinds of the sorts that it includes, bare, in brackets or as a list's items.
    fn spread_namespaces(&mut self) {
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for outer in self.declared_sorts() {
                let sort = self.sort(outer);
                let groups = sort.productions.iter().map(|&head| self.production(head));
                let grouped = groups
                    .filter(|group| matches!(group.role, Role::Group | Role::Cons { .. }))
                    .map(|group| &group.slots[0]);
                let inner =
                    sort.includes.iter().chain(grouped).map(|&inner| self.sort(inner).namespace);
                let namespace = inner.fold(sort.namespace, Namespace::union);
                changed |= namespace != sort.namespace;
                self.sorts[outer.index()].namespace = namespace;
            }
        }
    }
}
