//! The books' conventions on names: a binder is renamed before it is opened, if its name would be
//! taken for another, and a name that need only be new is picked.
//!
//! Hiding a name is harmless in most rules, as in `λx. λx. x`. Those rename nothing.

use super::contexts::replace;
use super::draft::{Draft, hidden, mentions};
use crate::core::builtin::{Condition, Operation, Test};
use crate::core::grammar::{Derived, Grammar, Pattern, Role, Shape, SortId, SortKind, Variable};
use crate::core::rules::{Claim, Position, Shown};
use crate::core::term::{Atom, Constructor};
use crate::text::symbols;

/// The metavariables that a phrase binds, and those in their scopes.
fn binders_and_scopes(grammar: &Grammar, phrase: &Pattern) -> [Vec<Variable>; 2] {
    let binders = phrase.head().map_or(&[][..], |head| &grammar.production(head).binders);
    let variables = |slot: usize| phrase.children()[slot].variables();
    let names = binders.iter().flat_map(|&(name, _)| variables(name));
    [names.collect(), binders.iter().flat_map(|&(_, scope)| variables(scope)).collect()]
}

/// Whether a pattern has one of `wanted` where nothing binds or replaces one of `names`.
fn has_free(grammar: &Grammar, pattern: &Pattern, wanted: &[Variable], names: &[Variable]) -> bool {
    let is_name = |own: Variable| names.contains(&own);
    let is_closed = match pattern.head().map(|head| grammar.role(head)) {
        Some(Role::Operation(Operation::Substitute)) => pattern.variables().any(is_name),
        _ => binders_and_scopes(grammar, pattern)[0].iter().copied().any(is_name),
    };
    pattern.variable().is_some_and(|own| wanted.contains(&own))
        || !is_closed && pattern.children().iter().any(|own| has_free(grammar, own, wanted, names))
}

impl Draft<'_, '_> {
    pub(super) fn rename_binders(&mut self) {
        // A phrase that a set has as a member is matched by a premise.
        let premises =
            self.rule().premises.iter().take_while(|own| own.origin.position == Position::Inputs);
        let members = premises.filter(|own| {
            self.grammar().condition(own.form) == Some(Condition::Test(Test::Member(true)))
        });
        let inputs: Vec<Pattern> =
            self.inputs().chain(members.map(|own| &own.slots[0])).cloned().collect();
        let (mut pending, mut groups) =
            (Vec::from_iter(inputs.iter().rev()), Vec::<Vec<&Pattern>>::new());
        while let Some(part) = pending.pop() {
            let names = |phrase| binders_and_scopes(self.grammar(), phrase).into_iter().next();
            match groups.iter_mut().find(|group| names(group[0]) == names(part)) {
                _ if names(part).is_none_or(|own| own.is_empty()) => {
                    pending.extend(part.children().iter().rev())
                }
                Some(group) => group.push(part),
                None => groups.push(vec![part]),
            }
        }
        groups.into_iter().for_each(|phrases| self.rename(&inputs, &phrases));
    }

    /// Renames the binders that some phrases of the `inputs` share, if a premise opens them.
    fn rename(&mut self, inputs: &[Pattern], phrases: &[&Pattern]) {
        let (grammar, rule) = (self.grammar(), self.rule());
        let [names, _] = binders_and_scopes(grammar, phrases[0]);
        let scopes = Vec::from_iter(
            phrases.iter().flat_map(|own| binders_and_scopes(grammar, own)[1].clone()),
        );
        let first =
            rule.premises.iter().take_while(|own| own.origin.position == Position::Inputs).count();
        let mut openings = self.inquiries(first);
        openings.retain(|inquiry| has_free(grammar, inquiry, &scopes, &names));
        // A name that the conclusion has outside its binder as well is not the rule's to change.
        if openings.is_empty()
            || phrases.iter().flat_map(|own| own.variables()).any(|own| self.is_indexed(own))
            || inputs.iter().any(|input| has_free(grammar, input, &names, &names))
        {
            return;
        }
        // `x ∉ dom(Γ)` only recalls the convention, unless a message or another rule awaits its failure.
        let rivals = self.definitions.rules.iter().filter(|other| {
            other.judgment == rule.judgment
                && other.as_written().2.slots.iter().any(|slot| slot.head() == phrases[0].head())
        });
        let is_alone = rivals.count() < 2;
        let has = |premise: &Claim, all: &[Variable]| all.iter().any(|&own| mentions(premise, own));
        let recalls = |premise: &Claim| {
            grammar.condition(premise.form) == Some(Condition::Test(Test::InDomain(false)))
                && has(premise, &names)
                && premise.message.is_none()
                && is_alone
        };
        let is_affected = |premise: &Claim| match grammar.condition(premise.form) {
            Some(test) if test.comparison().is_some() || test.context_and_key().is_some() => {
                recalls(premise) || has(premise, &scopes)
            }
            _ => has(premise, &names) || has(premise, &scopes),
        };
        let at = first + rule.premises[first..].iter().take_while(|own| !is_affected(own)).count();

        let kinds = grammar.sort(rule.metavariables[names[0].index()].sort).namespace;
        let kinds = names.iter().fold(kinds, |all, own| {
            all.union(grammar.sort(self.sort_of(&(*own).into())).namespace)
        });
        let holds = |own: &Pattern| grammar.kinds_within(self.sort_of(own)).meets(kinds);
        let mut others = self.known_before(first);
        others.retain(|own| {
            own.variables().all(|own| !names.contains(&own) && !scopes.contains(&own))
        });
        let contexts = || others.iter().filter(|own| grammar.is_map(self.sort_of(own)));
        let is_dependent = contexts().any(holds);
        let is_split = contexts().any(|own| grammar.sort(self.sort_of(own)).is_split);
        let keys = is_dependent || is_split || rule.premises.iter().any(recalls);
        let is_beside = |own: Variable| {
            rule.premises[at..].iter().any(|premise| is_affected(premise) && mentions(premise, own))
                || openings.iter().flat_map(Pattern::variables).any(|other| other == own)
        };
        others.retain(|own| match grammar.sort(self.sort_of(own)) {
            sort if grammar.is_map(self.sort_of(own)) => keys || sort.entries.len() > 1,
            _ => holds(own) && (is_dependent || own.variables().all(is_beside)),
        });
        if others.is_empty() {
            return;
        }

        let mut source = rule.conclusion.clone();
        if at < rule.premises.len() {
            source.origin.position = Position::Inputs;
        }
        let mut given = Vec::from_iter(phrases.iter().map(|&own| own.clone()));
        let slots = self.matched_slots(&source, true).to_vec();
        let mut renamed = [&names[..], &scopes].concat();
        renamed.sort_unstable();
        renamed.dedup();
        for old in renamed.into_iter().map(Pattern::from) {
            let (new, rule) = (self.stand_in(&old), self.rule_mut());
            let inputs = rule
                .conclusion
                .slots
                .iter_mut()
                .enumerate()
                .filter(|(slot, _)| slots.contains(slot));
            let earlier = rule.premises[..at]
                .iter_mut()
                .flat_map(|own| own.slots.iter_mut().chain(&mut own.origin.written));
            for pattern in inputs.map(|(_, own)| own).chain(earlier).chain(&mut given) {
                replace(pattern, &old, &new);
            }
        }
        let all = self.tuple([&others[..], &given[1..]].concat());
        let role = Role::Operation(Operation::RenameApart { keys });
        given[0] = self.node(self.sort_of(phrases[0]), role, vec![given[0].clone(), all]);
        let mut steps = Vec::new();
        for (given, &phrase) in given.into_iter().zip(phrases) {
            steps.push(self.equation([given, phrase.clone()]));
        }
        // A search may find parts of the goal only later. The part of a split never has the name.
        for name in
            names.into_iter().filter(|_| !is_split && self.is_relation()).collect::<Vec<_>>()
        {
            let operands = [self.tuple(vec![name.into()]), self.tuple(others.clone())];
            steps.push(self.test(Test::Apart { keys }, operands));
        }
        let steps = steps.into_iter().map(|step| hidden(step, phrases[0], &source));
        self.rule_mut().premises.splice(at..at, steps);
    }

    /// What a rule has other rules decide: its calls, and its premises from the `first` on that are no
    /// side conditions.
    fn inquiries(&self, first: usize) -> Vec<Pattern> {
        let (grammar, rule) = (self.grammar(), self.rule());
        let premises =
            rule.premises[first..].iter().filter(|own| grammar.condition(own.form).is_none());
        let calls =
            rule.patterns().filter(|own| matches!(grammar.derived(own), Some(Derived::Call(_))));
        premises.map(Claim::pattern).chain(calls.cloned()).collect()
    }

    /// Each metavariable of the conclusion's inputs and of the first `count` premises.
    fn known_before(&self, count: usize) -> Vec<Pattern> {
        let earlier = self.rule().premises[..count].iter().flat_map(|premise| &premise.slots);
        let mut known = Vec::from_iter(self.inputs().chain(earlier).flat_map(Pattern::variables));
        known.sort_unstable();
        known.dedup();
        known.retain(|&own| !self.is_indexed(own));
        known.into_iter().map(Pattern::from).collect()
    }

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
