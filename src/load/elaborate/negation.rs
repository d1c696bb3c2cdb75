//! What `not` means for the written rules as a whole: it must not go round in a circle, and it
//! tells two rules apart.

use std::cmp::Ordering;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::Definitions;
use crate::core::builtin::{Condition, Connective, Test};
use crate::core::grammar::{Derived, Pattern, Role, Shape};
use crate::core::rules::{Bindings, Claim, Rule, RuleId};
use crate::core::term::Term;
use crate::load::recursion::compare;
use crate::text::Diagnostic;
use crate::text::wording::{self, quoted};

/// A rule asks a judgment about a phrase that need not be smaller.
struct Dependency<'r> {
    rule: &'r Rule,
    callee: usize,
    /// The premise, if it stands under a `not`.
    negated: Option<&'r Pattern>,
}

impl Definitions<'_> {
    /// An error for each `not` that makes a judgment depend on its own negation.
    pub(super) fn circles(&self) -> Vec<Diagnostic> {
        let premises = || self.rules.iter().flat_map(|rule| &rule.premises);
        if premises().all(|premise| self.grammar.connective_of(premise.form).is_none()) {
            return Vec::new();
        }
        let claims = |rule: &Rule| -> Vec<Pattern> {
            let outputs = rule.conclusion.slots.iter().cloned();
            rule.premises.iter().map(Claim::pattern).chain(outputs).collect()
        };
        let claims = Vec::from_iter(self.rules.iter().map(claims));
        let mut all = Vec::new();
        for (rule, claims) in self.rules.iter().zip(&claims) {
            claims.iter().for_each(|claim| self.dependencies(rule, claim, false, &mut all));
        }
        all.iter().filter_map(|dependency| self.circle(dependency, &all)).collect()
    }

    fn dependencies<'r>(
        &self,
        rule: &'r Rule,
        pattern: &'r Pattern,
        is_negated: bool,
        found: &mut Vec<Dependency<'r>>,
    ) {
        let callee = match self.grammar.derived(pattern) {
            Some(Derived::Call(function)) => Some(function),
            _ => pattern.head().and_then(|form| self.grammar.judgment(form)),
        };
        let is_smaller = |callee: usize| {
            self.judgments[callee].inputs.iter().any(|&part| {
                self.judgments[rule.judgment].inputs.iter().any(|&whole| {
                    let (part, whole) = (&pattern.children()[part], &rule.conclusion.slots[whole]);
                    part.variables().next().is_some()
                        && compare(self.grammar, part, whole) == Some(Ordering::Less)
                })
            })
        };
        if let Some(callee) = callee.filter(|&callee| !is_smaller(callee)) {
            found.push(Dependency { rule, callee, negated: is_negated.then_some(pattern) });
        }
        for (slot, child) in pattern.children().iter().enumerate() {
            let negates = match self.grammar.connective(pattern) {
                Some(Connective::Implies | Connective::All) => slot + 1 < pattern.children().len(),
                connective => connective == Some(Connective::Not),
            };
            self.dependencies(rule, child, is_negated || negates, found);
        }
    }

    fn circle(&self, start: &Dependency<'_>, all: &[Dependency<'_>]) -> Option<Diagnostic> {
        let (negated, own) = (start.negated?, start.rule.judgment);
        let (mut reached_by, mut pending) = (FxHashMap::default(), vec![start]);
        while let Some(dependency) = pending.pop().filter(|_| !reached_by.contains_key(&own)) {
            if let Entry::Vacant(entry) = reached_by.entry(dependency.callee) {
                entry.insert(dependency);
                pending.extend(all.iter().filter(|next| next.rule.judgment == dependency.callee));
            }
        }
        let mut circle = vec![*reached_by.get(&own)?];
        while !std::ptr::eq(circle[0], start) {
            circle.insert(0, reached_by[&circle[0].rule.judgment]);
        }
        let shape = |judgment: usize| quoted(&self.grammar.shape(self.judgments[judgment].form));
        let step = |own: &&Dependency<'_>| {
            let verb = if own.negated.is_some() { "negates" } else { "needs" };
            format!("{} {verb} {}", own.rule.name, shape(own.callee))
        };
        let message = format!("{} depends on its own negation", shape(own));
        let error = Diagnostic::error("negation", &start.rule.place.source, negated.span, message);
        Some(error.with_note(wording::list(circle.iter().map(step), "and")).with_help(
            "negate it only of a part of the conclusion, or define the negation by rules of its own",
        ))
    }

    /// Two rules that are written alike up to `P` and `not P` cannot both apply, so the machine may
    /// try them in turn.
    pub(super) fn order_complements(&mut self) {
        for later in 0..self.rules.len() {
            let (rule, mut earlier) = (&self.rules[later], Vec::new());
            let premises =
                rule.premises.iter().filter(|_| !self.judgments[rule.judgment].is_relation);
            for (index, negated) in premises.enumerate() {
                let Some(negated) = self.negated(negated) else { continue };
                let own = self.beginning(rule, index, negated);
                let affirms = |other| {
                    let other: &Rule = other;
                    let premise =
                        other.premises.get(index).filter(|_| other.judgment == rule.judgment);
                    premise.is_some_and(|premise| {
                        own == self.beginning(other, index, premise.pattern())
                    })
                };
                let others = (0..).map(RuleId).zip(self.rules.iter());
                earlier.extend(others.filter(|&(_, other)| affirms(other)).map(|(id, _)| id));
            }
            self.rules[later].refined_by = earlier;
        }
    }

    /// The `P` of `not P`, or the `f(a) = b` of `f(a) ≠ b`. Plain tests are told apart without this.
    fn negated(&self, premise: &Claim) -> Option<Pattern> {
        match (self.grammar.role(premise.form), &premise.slots[..]) {
            (Role::Derived(Derived::Connective(Connective::Not)), [negated]) => {
                Some(negated.clone())
            }
            (Role::Condition(Condition::Test(Test::Unequal)), [call, value]) => {
                let Some(Derived::Call(function)) = self.grammar.derived(call) else { return None };
                let slots = call.children().iter().chain([value]).cloned().collect();
                Some(Shape::Node(self.judgments[function].form, slots).into())
            }
            _ => None,
        }
    }

    /// A rule's inputs, so many of its premises, and `last`, with its metavariables' names.
    fn beginning<'r>(&self, rule: &'r Rule, count: usize, last: Pattern) -> Vec<Term<'r>> {
        let inputs = self.judgments[rule.judgment].inputs.iter();
        let inputs = inputs.map(|&slot| rule.conclusion.slots[slot].clone());
        let all = inputs.chain(rule.premises[..count].iter().map(Claim::pattern)).chain([last]);
        all.map(|own| Bindings::new(&rule.metavariables).quote(&own)).collect()
    }
}
