//! The books' convention: a binder is renamed before it is opened, if its name would be taken for
//! another.
//!
//! Hiding a name is harmless in most rules, as in `λx. λx. x`. Those rename nothing.

use super::contexts::replace;
use super::draft::{Draft, hidden, mentions};
use crate::core::builtin::{Condition, Operation, Test};
use crate::core::grammar::{Derived, Grammar, Namespace, Pattern, Role, Variable};
use crate::core::rules::{Claim, Position};

/// Some phrases that a rule matches, and that bind the same metavariables.
struct Binder {
    phrases: Vec<Pattern>,
    names: Vec<Variable>,
    scopes: Vec<Variable>,
    /// How many premises it takes to match them, and the rest of the goal.
    matched: usize,
}

/// How a binder is to be renamed.
struct Renaming {
    /// Before which premise.
    at: usize,
    /// The metavariables whose names it must not have, and whether their keys count.
    others: Vec<Pattern>,
    keys: bool,
    /// Whether one of those is a context that rules split.
    is_split: bool,
}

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

fn mentions_any(claim: &Claim, variables: &[Variable]) -> bool {
    variables.iter().any(|&own| mentions(claim, own))
}

impl Draft<'_, '_> {
    pub(super) fn rename_binders(&mut self) {
        // From the last claim to the first, so that no step that is added is met again.
        for matched in (0..=self.rule().premises.len()).rev() {
            self.match_known_binders(matched);
            for binder in self.binders(matched) {
                if let Some(renaming) = self.renaming(&binder) {
                    self.rename(binder, renaming);
                }
            }
        }
    }

    /// Where the last of so many premises gives a binder whose name the rule has already, lets it give
    /// any name, and renames that. Unification could not rename a scope that it has yet to find.
    fn match_known_binders(&mut self, count: usize) {
        let Some(index) = count.checked_sub(1) else { return };
        let (premise, known) = (self.rule().premises[index].clone(), self.known_before(index));
        for slot in self.matched_slots(&premise, false).to_vec() {
            for phrase in premise.slots[slot].descendants() {
                let [names, scopes] = binders_and_scopes(self.grammar(), phrase);
                let is_known = |own: &Variable| known.contains(&(*own).into());
                if names.iter().any(is_known)
                    && !scopes.iter().all(is_known)
                    && !phrase.variables().any(|own| self.is_indexed(own))
                {
                    let mut given = phrase.clone();
                    for old in names.into_iter().chain(scopes).map(Pattern::from) {
                        replace(&mut given, &old, &self.stand_in(&old));
                    }
                    let step =
                        hidden(self.equation([given.clone(), phrase.clone()]), phrase, &premise);
                    let premises = &mut self.rule_mut().premises;
                    replace(&mut premises[index].slots[slot], phrase, &given);
                    premises.insert(count, step);
                    break;
                }
            }
        }
    }

    /// The binders whose names the last of so many premises gives, or with none, the conclusion.
    fn binders(&self, count: usize) -> Vec<Binder> {
        let (grammar, premises) = (self.grammar(), &self.rule().premises);
        let patterns: Vec<&Pattern> = match premises[..count].last() {
            None => self.inputs().collect(),
            Some(last) => match grammar.condition(last.form) {
                Some(Condition::Equal | Condition::Test(Test::Member(true))) => {
                    last.slots.iter().collect()
                }
                _ => {
                    self.matched_slots(last, false).iter().map(|&slot| &last.slots[slot]).collect()
                }
            },
        };
        let of_goal = premises.iter().take_while(|own| own.origin.position == Position::Inputs);
        let (matched, mut binders) = (count.max(of_goal.count()), Vec::<Binder>::new());
        let mut pending = Vec::from_iter(patterns.iter().copied().rev());
        while let Some(part) = pending.pop() {
            let [names, scopes] = binders_and_scopes(grammar, part);
            match binders.iter_mut().find(|binder| binder.names == names) {
                _ if names.is_empty() => pending.extend(part.children().iter().rev()),
                Some(binder) => {
                    binder.phrases.push(part.clone());
                    binder.scopes.extend(scopes);
                }
                None => {
                    binders.push(Binder { phrases: vec![part.clone()], names, scopes, matched })
                }
            }
        }
        // A name that the rule has from elsewhere too is not its own to change.
        binders.retain(|Binder { phrases, names, .. }| {
            let earlier = count.checked_sub(1).map(|before| self.known_before(before));
            !names.iter().any(|&name| earlier.iter().flatten().any(|own| *own == name.into()))
                && !patterns.iter().any(|pattern| has_free(grammar, pattern, names, names))
                && !phrases.iter().flat_map(Pattern::variables).any(|own| self.is_indexed(own))
        });
        binders
    }

    /// What a binder must be kept apart from, if the rule opens it beside anything that could have
    /// its name.
    fn renaming(&self, binder: &Binder) -> Option<Renaming> {
        let (grammar, rule, Binder { names, scopes, matched, .. }) =
            (self.grammar(), self.rule(), binder);
        let mut openings = self.inquiries(*matched);
        openings.retain(|inquiry| has_free(grammar, inquiry, scopes, names));
        if openings.is_empty() {
            return None;
        }
        let mut others = self.known_before(*matched);
        // A test that may choose between rules is made on the name as it was.
        let is_known = |own: Variable| others.contains(&own.into());
        let is_affected = |premise: &Claim| match grammar.condition(premise.form) {
            _ if mentions_any(premise, scopes) || self.recalls_convention(binder, premise) => true,
            Some(test) if test.context_and_key().is_some() => false,
            Some(test)
                if test.comparison().is_some()
                    && premise.slots.iter().flat_map(Pattern::variables).all(is_known) =>
            {
                false
            }
            _ => mentions_any(premise, names),
        };
        let at =
            matched + rule.premises[*matched..].iter().take_while(|own| !is_affected(own)).count();
        openings
            .extend(rule.premises[at..].iter().filter(|own| is_affected(own)).map(Claim::pattern));

        others.retain(|own| {
            own.variables().all(|own| !names.contains(&own) && !scopes.contains(&own))
        });
        let sort = |own: &Pattern| grammar.sort(self.sort_of(own));
        let kinds = names.iter().map(|&name| sort(&name.into()).namespace);
        let kinds = kinds.fold(Namespace::default(), Namespace::union);
        let has_names = |own: &Pattern| grammar.kinds_within(self.sort_of(own)).meets(kinds);
        let is_context = |own: &&Pattern| grammar.is_map(self.sort_of(own));
        // Where a context's values can have the name, so can whatever a premise gives.
        let is_dependent = others.iter().filter(is_context).any(has_names);
        let is_split = others.iter().any(|own| sort(own).is_split);
        let is_recalled = rule.premises.iter().any(|own| self.recalls_convention(binder, own));
        let keys = is_dependent || is_split || is_recalled;
        let is_beside =
            |own| openings.iter().flat_map(Pattern::descendants).any(|part| part == own);
        let others = Vec::from_iter(
            others
                .iter()
                .filter(|own| match is_context(own) {
                    true => keys || sort(own).entries.len() > 1,
                    false => has_names(own) && (is_dependent || is_beside(*own)),
                })
                .cloned(),
        );
        (!others.is_empty() || binder.phrases.len() > 1 && !self.has_rival(binder))
            .then_some(Renaming { at, others, keys, is_split })
    }

    /// Whether a premise is `x ∉ dom(Γ)`, and neither a message nor another rule awaits its failure.
    fn recalls_convention(&self, binder: &Binder, premise: &Claim) -> bool {
        self.grammar().condition(premise.form) == Some(Condition::Test(Test::InDomain(false)))
            && mentions_any(premise, &binder.names)
            && premise.message.is_none()
            && !self.has_rival(binder)
    }

    /// Whether another rule of a judgment is for the same construct, so that names may tell them apart.
    fn has_rival(&self, binder: &Binder) -> bool {
        let rules = self.definitions.rules.iter().filter(|other| {
            other.judgment == self.rule().judgment
                && other.conclusion.slots.iter().any(|slot| slot.head() == binder.phrases[0].head())
        });
        !self.is_relation() && rules.count() > 1
    }

    /// Matches the phrases by new metavariables, and gives the rule's own their renamed parts.
    fn rename(&mut self, binder: Binder, Renaming { at, others, keys, is_split }: Renaming) {
        let has_rival = self.has_rival(&binder);
        let (Binder { phrases, names, scopes, .. }, rule) = (binder, self.rule());
        let source = rule.premises.get(at).unwrap_or(&rule.conclusion).clone();
        let (slots, mut given) =
            (self.matched_slots(&rule.conclusion, true).to_vec(), phrases.clone());
        let mut renamed = [&names[..], &scopes].concat();
        renamed.sort_unstable();
        renamed.dedup();
        let mut change = |draft: &mut Self, old: &Pattern, new: &Pattern| {
            let rule = draft.rule_mut();
            slots.iter().for_each(|&slot| replace(&mut rule.conclusion.slots[slot], old, new));
            let earlier = rule.premises[..at].iter_mut();
            let earlier =
                earlier.flat_map(|own| own.slots.iter_mut().chain(&mut own.origin.written));
            earlier.chain(&mut given).for_each(|pattern| replace(pattern, old, new));
        };
        // The goal's binders need not have one name, nor any that would do for all.
        for phrase in phrases[1..].iter().filter(|&own| !has_rival && *own != phrases[0]) {
            let mut own = phrase.clone();
            for name in names.iter().map(|&name| Pattern::from(name)) {
                replace(&mut own, &name, &self.stand_in(&name));
            }
            change(self, phrase, &own);
        }
        for old in renamed.into_iter().map(Pattern::from) {
            let new = self.stand_in(&old);
            change(self, &old, &new);
        }
        let all = self.tuple([&others[..], &given[1..]].concat());
        let role = Role::Operation(Operation::RenameApart { keys });
        given[0] = self.node(self.sort_of(&phrases[0]), role, vec![given[0].clone(), all]);
        let sides = given.into_iter().zip(phrases.iter().cloned());
        let mut steps = Vec::from_iter(sides.map(|sides| self.equation(sides.into())));
        // A search may find parts of the goal only later, though not the parts of a split. And an
        // output that is written may suggest another name, which must be checked.
        let is_searched = self.is_relation() && !is_split;
        for name in names {
            if !is_searched && !mentions(&self.rule().conclusion, name) {
                continue;
            }
            let operands = [self.tuple(vec![name.into()]), self.tuple(others.clone())];
            steps.push(self.test(Test::Apart { keys }, operands));
        }
        let steps = steps.into_iter().map(|step| hidden(step, &phrases[0], &source));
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
}
