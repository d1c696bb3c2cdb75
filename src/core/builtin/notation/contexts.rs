//! The notation of a sort of contexts.

use super::entries::Declared;
use super::{COMMA, Dialect, slot};
use crate::core::builtin::conditions::CONDITIONS;
use crate::core::builtin::operations::ON_CONTEXTS;
use crate::core::builtin::{Condition, Operand, Operation};
use crate::core::grammar::{Associativity, Grammar, Pattern, Role, Shape, SortId};
use crate::core::term::Constructor;

impl Grammar {
    pub(super) fn add_map(
        &mut self,
        (map, key, value): (SortId, SortId, SortId),
        entries: Vec<&Declared>,
        dialect: Dialect,
    ) {
        // The file's own way to write an entry wins.
        let penalty = usize::from(!entries.is_empty());
        let sorts = |operands: &[Operand]| -> Vec<SortId> {
            let sort = |operand: &Operand| match operand {
                Operand::Any => SortId::ANY,
                Operand::Map => map,
                Operand::Key => key,
                Operand::Value => value,
            };
            operands.iter().map(sort).collect()
        };
        let added: Vec<Constructor> = (ON_CONTEXTS.iter())
            .map(|&(form, operands, operation, rank)| {
                self.add_operation(map, form, &sorts(operands), operation, rank)
            })
            .collect();
        let (empty, extend) = (added[0], added[1]);
        let context_last = || vec![slot(2), slot(0), slot(1)];
        for &(form, operands, condition) in
            CONDITIONS.iter().filter(|row| row.1.contains(&Operand::Map))
        {
            let role = Role::Condition(condition);
            let head = self.add_builtin(SortId::PREMISE, form, &sorts(operands), role);
            if condition == Condition::Lookup {
                let reversed =
                    self.add_variant(head, "$:$ ∈ $", &[key, value, map], context_last());
                self.penalise(reversed, penalty);
                entries.iter().for_each(|entry| self.add_entry(entry, [empty, extend, head]));
            }
        }

        // Contexts as people write them out: `x:int, y:bool`, `{x ↦ 1}`, `Γ, x:τ`.
        let nothing = Pattern::from(Shape::Node(empty, Vec::new()));
        let first = || vec![nothing.clone(), slot(0), slot(1)];
        for (alone, after) in [("$:$", "$, $:$"), ("$ ↦ $", "$, $ ↦ $")] {
            if dialect == Dialect::Basic {
                let meaning = Role::Spelling(Shape::Node(extend, first()).into());
                self.add_builtin(map, alone, &[key, value], meaning);
            } else {
                let alone = self.add_variant(extend, alone, &[key, value], first());
                self.penalise(alone, penalty);
            }
            let rank = COMMA.filter(|_| dialect > Dialect::Basic);
            let after = self.add_operation(map, after, &[map, key, value], Operation::Extend, rank);
            self.penalise(after, 1 + penalty);
        }
        for brackets in ["{$}", "[$]"] {
            self.add_builtin(map, brackets, &[map], Role::Group);
        }
        self.add_builtin(map, "{}", &[], Role::Spelling(nothing));
        if dialect == Dialect::Basic {
            return;
        }
        let slots = [map, key, value];
        let enclosed = self.add_operation(map, "($, $ ↦ $)", &slots, Operation::Extend, None);
        self.penalise(enclosed, 1);
        let update = self.add_variant(extend, "[$ ↦ $]$", &[key, value, map], context_last());
        self.rank(update, Some((2, Associativity::Prefix)));
        for (form, operand, operation, rank) in [
            ("$, $", map, Operation::Join, COMMA),
            ("$ ∪ $", map, Operation::Union, COMMA),
            ("$ ∖ $", key, Operation::Without, Some((2, Associativity::Left))),
        ] {
            let head = self.add_operation(map, form, &[map, operand], operation, rank);
            self.penalise(head, 2);
        }
        self.add_subset(map);
        self.add_operation(value, "$($)", &[map, key], Operation::Lookup, None);
    }

    /// The side condition `Γ(x) = τ` for a sort of contexts.
    pub(crate) fn lookup_in(&self, map: SortId) -> Constructor {
        let mut conditions = self.sort(SortId::PREMISE).productions.iter().copied();
        let is_it = |&head: &Constructor| {
            *self.role(head) == Role::Condition(Condition::Lookup)
                && self.production(head).slots[0] == map
        };
        conditions.find(is_it).unwrap_or(Constructor::ERROR)
    }
}
