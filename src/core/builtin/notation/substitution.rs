//! The notation of substitution: a list of `x ↦ v` or `v/x` in brackets, before or after a phrase.
//!
//! A phrase may be of several sorts, so penalties make the first or the narrowest reading win.

use super::Dialect;
use crate::core::builtin::Operation;
use crate::core::grammar::Associativity::{Postfix, Prefix};
use crate::core::grammar::{Grammar, Production, Role, SortId};
use crate::core::term::Constructor;

impl Grammar {
    pub(super) fn add_substitution(&mut self, dialect: Dialect) {
        let sorts: Vec<SortId> =
            self.declared_sorts().filter(|&sort| self.is_named(sort)).collect();
        let names: Vec<SortId> = self.sorts_of_names().collect();
        if names.is_empty() {
            return;
        }
        let item = self.add_implicit_sort("replacement", "x ↦ v");
        for &name in &names {
            // A variable may be a pattern too, and is then meant as a variable.
            let is_narrower =
                |&own: &SortId| self.is_subsort(own, name) && !self.is_subsort(name, own);
            let detour = if names.iter().any(is_narrower) { sorts.len() } else { 0 };
            for (rank, value) in self.replacing(name, &sorts).into_iter().enumerate() {
                for (form, slots) in [("$ ↦ $", [name, value]), ("$/$", [value, name])] {
                    let head = self.add_builtin(item, form, &slots, Role::Node);
                    self.penalise(head, rank + detour);
                }
            }
        }
        let list = self.add_implicit_sort("substitution", "x ↦ v");
        let nil =
            self.add(Production { internal: true, ..Production::new(list, Vec::new(), Role::Nil) });
        self.add_builtin(list, "$, $", &[item, list], Role::Cons { nil, may_be_empty: false });

        let is_body = |&sort: &SortId| match self.is_map(sort) {
            true => dialect > Dialect::Basic,
            false => self.is_compound(sort),
        };
        let bodies: Vec<SortId> = sorts.iter().copied().filter(is_body).collect();
        for &body in &bodies {
            let is_narrower = |&&other: &&SortId| {
                !self.is_map(other)
                    && self.is_subsort(other, body)
                    && (other < body || !self.is_subsort(body, other))
            };
            // `σ[x ↦ v]` and `[x ↦ v]σ` extend a context, where they can.
            let rank = bodies.iter().filter(is_narrower).count() + 2;
            for (form, slots, fixity) in [
                ("[$]$", [list, body], (u16::MAX - 2, Prefix)),
                ("$[$]", [body, list], (u16::MAX - 1, Postfix)),
            ] {
                let head =
                    self.add_operation(body, form, &slots, Operation::Substitute, Some(fixity));
                self.penalise(head, rank);
            }
        }
    }

    /// The sorts of variables: those of bare names, and those that some binder has.
    pub(super) fn sorts_of_names(&self) -> impl Iterator<Item = SortId> {
        self.declared_sorts().filter(|&sort| {
            let (own, is_bare) = (self.sort(sort), !self.is_compound(sort));
            !own.namespace.is_empty()
                && self.is_named(sort)
                && (is_bare && own.includes.is_empty()
                    || self.is_bound(sort) && (is_bare || self.has(sort, Constructor::NAME)))
        })
    }

    /// Whether a sort has a production with a slot.
    fn is_compound(&self, sort: SortId) -> bool {
        self.members(sort).any(|head| !self.production(head).slots.is_empty())
    }

    /// The sorts of the phrases that can take the place of a name.
    fn replacing(&self, name: SortId, sorts: &[SortId]) -> Vec<SortId> {
        let kinds = self.sort(name).namespace;
        let holders = sorts
            .iter()
            .copied()
            .filter(|&sort| sort != name && self.members(name).any(|head| self.has(sort, head)));
        let (mut own, others): (Vec<_>, Vec<_>) =
            holders.partition(|&sort| self.sort(sort).namespace.meets(kinds));
        // Beside `x ::= NAME`, a sort may list `NAME` itself.
        if own.is_empty() {
            own.extend(others.into_iter().filter(|&sort| {
                self.is_compound(sort) && self.sort(sort).productions.contains(&Constructor::NAME)
            }));
        }
        own.push(name);
        own
    }

    /// The slots of the name and of the phrase in `x ↦ v` or `v/x`.
    pub(crate) fn replacement_slots(&self, item: Constructor) -> [usize; 2] {
        if self.production(item).parts[1].spaced { [0, 1] } else { [1, 0] }
    }
}
