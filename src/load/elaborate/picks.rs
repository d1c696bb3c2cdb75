//! A name or a location that need only be new is picked. The kernel accepts any other.

use super::draft::{Draft, hidden, mentions};
use crate::core::builtin::{Condition, Operation, Test};
use crate::core::grammar::{Grammar, Pattern, Role, Shape, SortId, SortKind};
use crate::core::rules::{Claim, Shown};
use crate::core::term::{Atom, Constructor};
use crate::text::symbols;

impl Draft<'_, '_> {
    /// Gives a value to the name of `fresh x`, and to that of `l ∉ dom(μ)` if nothing else does.
    pub(super) fn pick_names(&mut self) {
        for index in (0..self.rule().premises.len()).rev() {
            let (grammar, premises) = (self.grammar(), &self.rule().premises);
            let (premise, condition) = (&premises[index], grammar.condition(premises[index].form));
            let is_fresh = match condition {
                Some(Condition::Fresh) => true,
                Some(Condition::Test(Test::InDomain(false) | Test::Member(false))) => false,
                _ => continue,
            };
            let Some(variable) = premise.slots[0].variable() else { continue };
            let gives = |other: &Claim| match grammar.condition(other.form) {
                Some(Condition::Equal) => {
                    other.slots.iter().any(|own| own.variable() == Some(variable))
                }
                _ => self
                    .matched_slots(other, false)
                    .iter()
                    .any(|&slot| other.slots[slot].variable() == Some(variable)),
            };
            let (name, sort) = (premise.slots[0].clone(), self.sort_of(&premise.slots[0]));
            if self.inputs().flat_map(Pattern::variables).any(|own| own == variable)
                || premises[..index].iter().any(|earlier| mentions(earlier, variable))
                || !is_fresh && premises[index..].iter().any(gives)
                || self.is_indexed(variable)
                || !can_be_picked(grammar, sort, is_fresh)
            {
                continue;
            }
            let (source, mut others) = (premise.clone(), self.known_before(index));
            let seed = if grammar.has(sort, Constructor::NAME) {
                let written = self
                    .definitions
                    .names
                    .resolve(&self.rule().metavariables[variable.index()].name);
                let root = written.trim_end_matches(symbols::is_suffix);
                let is_name = grammar.lexicon.name_length(root) == root.len();
                let stem = if is_name { root } else { "x" }.to_owned();
                Atom::interned(Constructor::NAME, self.definitions.names.get_or_intern(stem))
            } else {
                others.retain(|own| grammar.is_map(self.sort_of(own)));
                Atom::integer(0)
            };
            let others = self.tuple(others);
            let role = Role::Operation(Operation::Pick);
            let picked = self.node(sort, role, vec![Shape::Atom(seed).into(), others.clone()]);
            let choice = hidden(self.equation([picked, name.clone()]), &source.pattern(), &source);
            if is_fresh {
                let name = self.tuple(vec![name]);
                let test = self.test(Test::Apart { keys: true }, [name, others]);
                let mut test = hidden(test, &source.pattern(), &source);
                test.origin.shown = Shown::Line;
                self.rule_mut().premises[index] = test;
            }
            self.rule_mut().premises.insert(index, choice);
        }
    }
}

/// Whether a sort is one of names or of locations. `fresh` leaves any other to unification.
pub(in crate::load) fn can_be_picked(grammar: &Grammar, sort: SortId, is_fresh: bool) -> bool {
    let is_location = || {
        let is_its_key = |map: SortId| matches!(grammar.sort(map).kind, SortKind::Map { key, .. } if key == sort);
        !is_fresh || grammar.declared_sorts().any(is_its_key)
    };
    grammar.is_key(sort)
        && (grammar.has(sort, Constructor::NAME)
            || grammar.has(sort, Constructor::INTEGER) && is_location())
}
