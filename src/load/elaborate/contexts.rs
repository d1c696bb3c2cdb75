//! Matches a context or a set against a pattern such as `Γ, x:A` or `Γ, A ∧ B`.
//!
//! A split `Γ, Δ` stays an operation. The solver runs it backwards once a premise has said which
//! part it uses, where trying each split would take exponential time.

use super::draft::{Draft, hidden};
use super::{Definitions, Elaborator};
use crate::core::builtin::{Condition, Operation, Test};
use crate::core::grammar::{Grammar, Pattern, Role, Shape, SortId, SortKind};
use crate::core::rules::{Claim, Position, Rule};

/// What a pattern puts together.
#[derive(Default)]
struct Pieces {
    /// The members of a set, or the extensions of a context, the last first.
    entries: Vec<Pattern>,
    /// The smaller sets or contexts.
    rests: Vec<Pattern>,
}

fn operation(grammar: &Grammar, pattern: &Pattern) -> Option<Operation> {
    match *grammar.role(pattern.head()?) {
        Role::Operation(operation) => Some(operation),
        _ => None,
    }
}

fn is_assembled(grammar: &Grammar, pattern: &Pattern) -> bool {
    match operation(grammar, pattern) {
        Some(Operation::Extend | Operation::Join | Operation::Insert) => true,
        Some(Operation::Union) => {
            pattern.head().is_some_and(|head| grammar.is_set(grammar.production(head).sort))
        }
        _ => false,
    }
}

/// Whether a pattern is a metavariable that the rest of its rule says nothing of.
fn is_idle(rule: &Rule, pattern: &Pattern) -> bool {
    pattern.variable().is_some() && rule.patterns().filter(|&own| own == pattern).count() == 1
}

impl Pieces {
    fn add(&mut self, grammar: &Grammar, pattern: &Pattern) {
        match (operation(grammar, pattern), pattern.children()) {
            (Some(Operation::Insert | Operation::Extend), [rest, ..]) => {
                self.entries.push(pattern.clone());
                self.add(grammar, rest);
            }
            (_, [left, right]) if is_assembled(grammar, pattern) => {
                self.add(grammar, right);
                self.add(grammar, left);
            }
            (_, []) if pattern.variable().is_none() => {}
            _ => self.rests.push(pattern.clone()),
        }
    }
}

impl Definitions<'_> {
    pub(super) fn mark_splits(&mut self) {
        for rule in self.rules.iter() {
            let inputs = self.judgments[rule.judgment].inputs.iter();
            for part in inputs.flat_map(|&slot| rule.conclusion.slots[slot].descendants()) {
                if let (Some(Operation::Join), Some(head)) =
                    (operation(self.grammar, part), part.head())
                {
                    let mut pieces = Pieces::default();
                    pieces.add(self.grammar, part);
                    let sort = self.grammar.production(head).sort;
                    self.grammar.sorts[sort.index()].is_split |= pieces.rests.len() > 1
                        && !pieces.rests.iter().all(|rest| is_idle(rule, rest));
                }
            }
        }
        if self.grammar.sorts.iter().any(|sort| sort.is_split) {
            let bound = self.add_unwritten(SortId::ANY, vec![SortId::ANY; 2], Role::Node);
            self.grammar.bound = Some(bound);
        }
    }
}

impl Elaborator<'_, '_> {
    /// Whether the solver runs an operation backwards, so that its operands are matched too.
    pub(super) fn is_run_backwards(&self, pattern: &Pattern) -> bool {
        let grammar = self.grammar();
        self.is_relation
            && is_assembled(grammar, pattern)
            && grammar.sort(self.sort_of(pattern)).is_split
    }
}

impl Draft<'_, '_> {
    pub(super) fn match_contexts(&mut self) {
        // The conclusion is matched first.
        let mut done = 0;
        while done <= self.rule().premises.len() {
            let rule = self.rule();
            let claim = done.checked_sub(1).map_or(&rule.conclusion, |index| &rule.premises[index]);
            let slots = self.matched_slots(claim, done == 0);
            let parts = || slots.iter().flat_map(|&slot| claim.slots[slot].descendants());
            let Some(pattern) = parts().find(|part| self.is_taken_apart(part)).cloned() else {
                done += 1;
                continue;
            };
            let (mut source, slots) = (claim.clone(), slots.to_vec());
            let whole = self.stand_in(&pattern);
            let steps = self.steps(&pattern, &whole);
            let written = self.equation([whole.clone(), pattern.clone()]);
            slots.into_iter().for_each(|slot| replace(&mut source.slots[slot], &pattern, &whole));
            let rule = self.rule_mut();
            *done.checked_sub(1).map_or(&mut rule.conclusion, |index| &mut rule.premises[index]) =
                source.clone();
            if done == 0 {
                source.origin.position = Position::Inputs;
            }
            let steps = steps.into_iter().map(|step| hidden(step, &written, &source));
            rule.premises.splice(done..done, steps);
        }
    }

    /// Whether a pattern that is matched gives some metavariable its value. Any other is compared.
    fn is_taken_apart(&self, pattern: &Pattern) -> bool {
        let grammar = self.grammar();
        if !is_assembled(grammar, pattern) {
            return false;
        }
        let (rule, sort) = (self.rule(), self.sort_of(pattern));
        let premises = rule.premises.iter().flat_map(|premise: &Claim| {
            let is_equation = grammar.condition(premise.form) == Some(Condition::Equal);
            let slots = if is_equation { &[0, 1] } else { self.matched_slots(premise, false) };
            slots.iter().map(|&slot| &premise.slots[slot])
        });
        let (mut pending, mut given) = (Vec::from_iter(self.inputs().chain(premises)), Vec::new());
        while let Some(part) = pending.pop() {
            given.extend(part.variable());
            pending.extend(part.children().iter().filter(|_| operation(grammar, part).is_none()));
        }
        let mut pieces = Pieces::default();
        pieces.add(grammar, pattern);
        let is_idle = |rest| is_idle(rule, rest);
        let can_be = match self.is_relation() {
            true => !grammar.sort(sort).is_split,
            false => {
                grammar.is_map(sort) && (pieces.rests.len() < 2 || pieces.rests.iter().all(is_idle))
            }
        };
        let is_given = pattern.variables().all(|own| given.contains(&own) && grammar.is_map(sort));
        let has_form = |entry: &Pattern| match entry.children() {
            [_, key, value] => {
                key.variables().all(|own| !self.is_indexed(own)) && self.has_form(value)
            }
            _ => false,
        };
        can_be && (!is_given || pieces.entries.iter().any(has_form))
    }

    /// Whether a pattern holds a derived form, or a list with overbars.
    fn has_form(&self, pattern: &Pattern) -> bool {
        let grammar = self.grammar();
        pattern.descendants().any(|part| {
            let is_list =
                part.head().is_some_and(|head| matches!(grammar.role(head), Role::Cons { .. }));
            grammar.derived(part).is_some()
                || is_list && part.variables().any(|own| self.is_indexed(own))
        })
    }

    /// The side conditions that say that `whole` is what a pattern puts together.
    fn steps(&mut self, pattern: &Pattern, whole: &Pattern) -> Vec<Pattern> {
        let (mut pieces, sort) = (Pieces::default(), self.sort_of(pattern));
        pieces.add(self.grammar(), pattern);
        let is_open = pieces.rests.iter().any(|rest| is_idle(self.rule(), rest));
        pieces.rests.retain(|rest| !is_idle(self.rule(), rest));
        let apply = |draft: &mut Self, operation, operands| {
            draft.node(sort, Role::Operation(operation), operands)
        };
        let mut steps = Vec::new();
        let SortKind::Set { empty, .. } = self.grammar().sort(sort).kind else {
            let mut rest = whole.clone();
            for entry in &pieces.entries {
                let [key, value] = [1, 2].map(|slot| entry.children()[slot].clone());
                let lookup = self.grammar().lookup_in(sort);
                steps.push(Shape::Node(lookup, vec![rest.clone(), key.clone(), value]).into());
                rest = apply(self, Operation::Without, vec![rest, key]);
            }
            let empty = self.grammar().find(sort, &Role::Operation(Operation::Empty));
            let left =
                pieces.rests.pop().or(empty.map(|empty| Shape::Node(empty, Vec::new()).into()));
            steps.extend(left.filter(|_| !is_open).map(|left| self.equation([rest, left])));
            return steps;
        };
        let nothing = Pattern::from(Shape::Node(empty, Vec::new()));
        let mut taken = nothing.clone();
        for written in pieces.entries.iter().map(|entry| &entry.children()[1]) {
            // A test would build the form, and an equation matches it.
            let member =
                if self.has_form(written) { self.stand_in(written) } else { written.clone() };
            steps.push(self.test(Test::Member(true), [member.clone(), whole.clone()]));
            steps.extend(
                (member != *written).then(|| self.equation([member.clone(), written.clone()])),
            );
            taken = apply(self, Operation::Insert, vec![taken, member.clone()]);
        }
        let last = pieces.rests.pop_if(|_| !is_open).unwrap_or(nothing);
        for rest in pieces.rests {
            steps.push(self.test(Test::Subset, [rest.clone(), whole.clone()]));
            taken = apply(self, Operation::Union, vec![taken, rest]);
        }
        if !is_open {
            let bounds = self.tuple(vec![taken, whole.clone()]);
            steps.push(self.test(Test::Complement, [last, bounds]));
        }
        steps
    }
}

/// Puts `new` wherever a pattern has `old`.
pub(super) fn replace(pattern: &mut Pattern, old: &Pattern, new: &Pattern) {
    if pattern == old {
        pattern.shape = new.shape.clone();
    } else {
        pattern.children_mut().iter_mut().for_each(|child| replace(child, old, new));
    }
}
