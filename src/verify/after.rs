//! Decides whether a rule fails on some inputs, for the rules that apply only `after` it.
//!
//! A derivation cannot show that another does not exist, so this tries the rules in the plainest
//! way. Invariant: what it finds can refuse a step, and never stands in for one.

use rustc_hash::FxHashMap;

use super::instance::{Instance, leaves_choice};
use super::terms::Terms;
use crate::rules::{Claim, Consequence, RuleId, RuleSet};
use crate::stack::deep;
use crate::term::Term;

/// The work that one attempt counts for, which also bounds how deep attempts nest.
const ATTEMPT: u64 = 50;

/// Why there is no derivation, from the plainest reason to the gravest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Failure {
    /// Only this lets a later rule apply.
    Underivable,
    /// Evaluation stops in a defined way.
    Fault,
    /// The answer depends on a choice, such as a word of input.
    Undecided,
}

/// Every slot of the judgment that was derived.
type Answer<'a> = Result<Vec<Term<'a>>, Failure>;

pub(super) struct Attempts<'a> {
    rules: &'a RuleSet,
    /// By the rule and its inputs: a context's address, since its scopes count, or else a digest.
    known: FxHashMap<(RuleId, Vec<u64>), Answer<'a>>,
}

impl<'a> Attempts<'a> {
    pub fn new(rules: &'a RuleSet) -> Self {
        Self { rules, known: FxHashMap::default() }
    }

    /// Tries one rule on the inputs among `slots`.
    pub fn rule(
        &mut self,
        terms: &mut Terms<'_, 'a>,
        id: RuleId,
        slots: &[Term<'a>],
    ) -> Answer<'a> {
        let rule = self.rules.rule(id);
        let instance = Instance::concluding(terms, rule, rule.conclusion.form, slots)
            .filter(|it| it.excluded_by(terms, self.rules, slots).is_none())
            .ok_or(Failure::Underivable)?;
        let inputs = rule.conclusion.inputs.iter().map(|&slot| {
            let digest = terms.summary(&slots[slot]).digest;
            slots[slot].context().map_or(digest, |it| it.address() as u64)
        });
        let key = (id, inputs.collect());
        if let Some(known) = self.known.get(&key) {
            return known.clone();
        }
        if !terms.spend(ATTEMPT) {
            return Err(Failure::Undecided);
        }
        let answer = deep(|| self.derive(terms, instance, slots));
        self.known.insert(key, answer.clone());
        answer
    }

    fn derive(
        &mut self,
        terms: &mut Terms<'_, 'a>,
        mut instance: Instance<'a>,
        slots: &[Term<'a>],
    ) -> Answer<'a> {
        let rule = instance.rule;
        for premise in &rule.premises {
            match (self.premise(terms, &mut instance, premise), premise.consequence()) {
                (Err(Failure::Underivable), Consequence::Warn) => instance.give_up(premise),
                (Err(Failure::Underivable), Consequence::Fault) => return Err(Failure::Fault),
                (outcome, _) => outcome?,
            }
        }
        self.fill(terms, &mut instance, &rule.conclusion, &rule.conclusion.outputs, slots.to_vec())
    }

    fn premise(
        &mut self,
        terms: &mut Terms<'_, 'a>,
        instance: &mut Instance<'a>,
        premise: &'a Claim,
    ) -> Result<(), Failure> {
        let slots = vec![Term::ERROR; premise.slots.len()];
        let Some(condition) = self.rules.grammar.condition(premise.form) else {
            let goal = self.fill(terms, instance, premise, &premise.inputs, slots)?;
            let derived = self.judgment(terms, premise, &goal)?;
            let received = instance.receive(terms, premise, &premise.outputs, &derived);
            return received.map_err(|_| Failure::Underivable);
        };
        if leaves_choice(self.rules, premise) {
            return Err(Failure::Undecided);
        }
        instance.decide(terms, premise, condition).map_err(|_| Failure::Underivable)
    }

    /// Works out some of a claim's slots.
    fn fill(
        &self,
        terms: &mut Terms<'_, 'a>,
        instance: &mut Instance<'a>,
        claim: &Claim,
        wanted: &[usize],
        mut slots: Vec<Term<'a>>,
    ) -> Answer<'a> {
        if leaves_choice(self.rules, claim) {
            return Err(Failure::Undecided);
        }
        for &slot in wanted {
            let value = instance.build(terms, &claim.slots[slot], None);
            slots[slot] = value.map_err(|_| Failure::Underivable)?;
        }
        Ok(slots)
    }

    /// Tries each rule of a claim's judgment, but none before those that it comes after.
    fn judgment(
        &mut self,
        terms: &mut Terms<'_, 'a>,
        claim: &Claim,
        goal: &[Term<'a>],
    ) -> Answer<'a> {
        let (rules, mut gravest) = (self.rules, Failure::Underivable);
        for &id in rules.judgment(claim.form).into_iter().flat_map(|it| &it.rules) {
            let mut earlier = rules.rule(id).after.iter();
            if earlier.all(|&it| self.rule(terms, it, goal) == Err(Failure::Underivable)) {
                match self.rule(terms, id, goal) {
                    Err(failure) => gravest = gravest.max(failure),
                    derived => return derived,
                }
            }
        }
        Err(gravest)
    }
}
