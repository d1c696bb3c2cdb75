//! The notation of a sort of contexts.

use super::{Dialect, slot};
use crate::core::builtin::conditions::CONDITIONS;
use crate::core::builtin::operations::ON_CONTEXTS;
use crate::core::builtin::{Condition, Operand, Operation};
use crate::core::grammar::{Associativity, Grammar, Pattern, Precedence, Role, Shape, SortId};
use crate::core::term::Constructor;

impl Grammar {
    pub(super) fn add_map(&mut self, map: SortId, key: SortId, value: SortId, dialect: Dialect) {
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
                self.add_variant(head, "$:$ ∈ $", &[key, value, map], context_last());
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
                self.add_variant(extend, alone, &[key, value], first());
            }
            let after = self.add_operation(map, after, &[map, key, value], Operation::Extend, None);
            self.penalise(after, 1);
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
        self.productions[update.index()].precedence =
            Some(Precedence { level: 2, associativity: Associativity::Prefix });
        self.add_operation(value, "$($)", &[map, key], Operation::Lookup, None);
    }

    /// The side condition `Γ(x) = τ` that gives the value of the operation `Γ(x)`.
    pub(crate) fn lookup_for(&self, operation: Constructor) -> Constructor {
        let map = self.production(operation).slots[0];
        let mut conditions = self.sort(SortId::PREMISE).productions.iter().copied();
        let is_it = |&head: &Constructor| {
            *self.role(head) == Role::Condition(Condition::Lookup)
                && self.production(head).slots[0] == map
        };
        conditions.find(is_it).unwrap_or(operation)
    }
}
