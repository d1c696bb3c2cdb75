//! The notation of sets: those that a file declares, and those of its names and keys.

use super::{COMMA, slot};
use crate::core::builtin::{Condition, Operation, Test};
use crate::core::grammar::{Associativity, Grammar, Pattern, Role, Shape, SortId, SortKind};

impl Grammar {
    pub(super) fn add_sets(&mut self) {
        let keys = self.declared_sorts().filter_map(|sort| match self.sort(sort).kind {
            SortKind::Map { key, .. } => Some((sort, key)),
            _ => None,
        });
        let keys: Vec<(SortId, SortId)> = keys.collect();
        let elements = self.sorts_of_names().chain(keys.iter().map(|&(_, key)| key));
        for element in elements.collect::<Vec<_>>() {
            if self.sets_of(element).next().is_none() {
                let set = self.add_implicit_sort("set", "{…}");
                let empty = self.add_builtin(set, "∅", &[], Role::Node);
                let more = self.add_builtin(set, "$, $", &[set, element], Role::Node);
                self.sorts[set.index()].kind = SortKind::Set { element, empty, more };
            }
        }
        let sets: Vec<SortId> = self.declared_sorts().filter(|&sort| self.is_set(sort)).collect();
        for (rank, set) in sets.into_iter().enumerate() {
            self.add_set(set, rank);
        }
        for (map, key) in keys {
            for (rank, set) in self.sets_of(key).collect::<Vec<_>>().into_iter().enumerate() {
                let domain = self.add_operation(set, "dom($)", &[map], Operation::Domain, None);
                self.penalise(domain, rank);
            }
        }
    }

    fn sets_of(&self, sort: SortId) -> impl Iterator<Item = SortId> {
        self.declared_sorts().filter(move |&set| {
            matches!(self.sort(set).kind, SortKind::Set { element, .. } if element == sort)
        })
    }

    /// Where sets of several sorts would do, the one of the lowest `rank` is read.
    fn add_set(&mut self, set: SortId, rank: usize) {
        let SortKind::Set { element, empty, more } = self.sort(set).kind else { return };
        self.productions[more.index()].is_set = true;
        self.rank(more, COMMA);
        self.penalise(more, 8);
        self.penalise(empty, if self.is_named(set) { 0 } else { 1 + rank });
        let insert = self.add_operation(set, "$, $", &[set, element], Operation::Insert, COMMA);
        let union = self.add_operation(set, "$, $", &[set, set], Operation::Union, COMMA);
        for (form, operation) in [
            ("$ ∪ $", Operation::Union),
            ("$ ∩ $", Operation::Intersect),
            ("$ ∖ $", Operation::Difference),
        ] {
            let head = self.add_operation(
                set,
                form,
                &[set, set],
                operation,
                Some((2, Associativity::Left)),
            );
            self.penalise(head, 1);
        }
        let nothing = || Pattern::from(Shape::Node(empty, Vec::new()));
        let alone = self.add_variant(insert, "$", &[element], vec![nothing(), slot(0)]);
        self.penalise(alone, 1 + rank);
        self.add_variant(union, "{$}", &[set], vec![nothing(), slot(0)]);
        let braces = self.add_builtin(set, "{}", &[], Role::Spelling(nothing()));
        self.penalise(braces, 1 + rank);
        if !self.sort(element).namespace.is_empty()
            && self.members(element).all(|head| self.production(head).slots.is_empty())
        {
            let free = self.add_operation(set, "FV($)", &[SortId::ANY], Operation::FreeNames, None);
            self.penalise(free, rank);
        }
        for (form, wanted) in [("$ ∈ $", true), ("$ ∉ $", false)] {
            let role = Role::Condition(Condition::Test(Test::Member(wanted)));
            let head = self.add_builtin(SortId::PREMISE, form, &[element, set], role);
            self.penalise(head, 2);
        }
        self.add_subset(set);
    }

    pub(super) fn add_subset(&mut self, sort: SortId) {
        let role = Role::Condition(Condition::Test(Test::Subset));
        let subset = self.add_builtin(SortId::PREMISE, "$ ⊆ $", &[sort, sort], role);
        let superset = self.add_variant(subset, "$ ⊇ $", &[sort, sort], vec![slot(1), slot(0)]);
        self.penalise(superset, 1);
        self.penalise(subset, 1);
    }
}
