//! Which slots an item of the chart can fill.

use super::{Chart, Class, Item};
use crate::core::grammar::SortId;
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

    /// Whether two items can be the same term, as the sides of a comparison must.
    pub(super) fn overlap(&self, left: &Item, right: &Item) -> bool {
        let members = |sort| &self.grammar.sort(sort).members;
        match (left.class, right.class) {
            (Class::Sort(left), Class::Sort(right)) => !members(left).is_disjoint(members(right)),
            (Class::Sort(sort), _) => self.accepts(sort, &Item { bracketed: true, ..*right }),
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
