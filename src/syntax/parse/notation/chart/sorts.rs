//! Which slots an item of the chart can fill.

use super::{Chart, Child, Class, Item};
use crate::core::grammar::{Derived, NarrowSorts, Pattern, Role, Shape, SortId};
use crate::core::term::Constructor;

impl Chart<'_> {
    pub(super) fn sort(&self, item: &Item) -> SortId {
        match item.class {
            Class::Sort(sort) => sort,
            Class::Node(head) => self.grammar.production(head).sort,
            Class::Computed => SortId::ANY,
        }
    }

    pub(super) fn accepts(&self, slot: SortId, item: &Item) -> bool {
        let grammar = self.grammar;
        match item.class {
            Class::Sort(SortId::ARITHMETIC) => slot == SortId::ARITHMETIC,
            Class::Node(head) if grammar.production(head).sort == SortId::PREMISE => {
                slot == SortId::PREMISE
            }
            _ if slot == SortId::PREMISE => false,
            Class::Node(Constructor::ERROR) => true,
            Class::Node(head) if slot == SortId::ARITHMETIC => {
                grammar.production(head).slots.is_empty()
            }
            Class::Node(_) if grammar.sort(slot).narrowing.own & !item.narrow != 0 => false,
            Class::Node(head) if item.bracketed => grammar.has(slot, head),
            Class::Node(head) => grammar.sort(slot).bare.contains(head.index()),
            Class::Sort(sort) => {
                slot == SortId::ARITHMETIC || self.notation.is_subsort(grammar, sort, slot)
            }
            Class::Computed => {
                let results =
                    [Some(Constructor::INTEGER), Some(Constructor::FLOAT), grammar.truth(true)];
                results.into_iter().flatten().any(|head| grammar.has(slot, head))
            }
        }
    }

    /// The narrow sorts of a phrase of `form` with the children that have been matched.
    pub(super) fn narrow_sorts(&self, form: Constructor) -> NarrowSorts {
        let grammar = self.grammar;
        let form = match grammar.role(form) {
            Role::Derived(Derived::Ellipsis(cons)) => *cons,
            _ => form,
        };
        grammar.narrow_sorts_where(|sort| match grammar.role(form) {
            Role::Spelling(meaning) => self.means_one_of(meaning, sort),
            Role::Group => self.child_is_of(0, sort),
            _ => grammar.admits(sort, form, |slot, inner| self.child_is_of(slot, inner)),
        })
    }

    fn child_is_of(&self, slot: usize, sort: SortId) -> bool {
        match self.matched[slot] {
            Child::Item(index) => {
                self.accepts(sort, &Item { bracketed: true, ..self.items[index] })
            }
            Child::Omitted(_) => self.notation.empty[sort.index()].is_some(),
        }
    }

    fn means_one_of(&self, meaning: &Pattern, sort: SortId) -> bool {
        let is_of = |slot: usize, inner| self.means_one_of(&meaning.children()[slot], inner);
        match meaning.shape {
            Shape::Variable(slot) => self.child_is_of(slot.index(), sort),
            _ => meaning.head().is_some_and(|head| self.grammar.admits(sort, head, is_of)),
        }
    }

    /// Whether an item fits a slot only since all names look alike, as a type variable does a term's.
    #[inline]
    pub(super) fn is_other_kind(&self, slot: SortId, item: &Item) -> bool {
        let kinds = |sort| self.grammar.sort(sort).namespace;
        matches!(item.class, Class::Sort(own)
            if !(kinds(own).is_empty() || kinds(slot).is_empty() || kinds(own).meets(kinds(slot))))
    }

    /// A message cannot say what to write for a set that has no metavariables.
    pub(super) fn is_unnamed_set(&self, sort: SortId) -> bool {
        self.grammar.is_set(sort) && !self.grammar.is_named(sort)
    }

    /// Whether two items can be the same term, as the sides of a comparison must.
    pub(super) fn overlap(&self, left: &Item, right: &Item) -> bool {
        let members = |sort| &self.grammar.sort(sort).members;
        match (left.class, right.class) {
            (Class::Sort(left), Class::Sort(right)) => !members(left).is_disjoint(members(right)),
            (Class::Sort(sort), _) => {
                self.accepts(sort, &Item { bracketed: true, ..right.at_root() })
            }
            (_, Class::Sort(_)) => self.overlap(right, left),
            (Class::Node(left), Class::Node(right)) if left.min(right) != Constructor::ERROR => {
                self.grammar
                    .declared_sorts()
                    .any(|sort| self.grammar.has(sort, left) && self.grammar.has(sort, right))
            }
            _ => true,
        }
    }
}
