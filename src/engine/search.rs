//! Puts a goal to the solver, and gives what it finds in the form that the machine does.

use super::console::{Replayable, Streams};
use super::derivation::Builder;
use super::solver::{Found, Solver, Underived};
use super::{
    Budget, Cause, Ending, Engine, Failure, Limit, Mode, Obstacle, Outcome, Primitives, Silent,
};
use crate::core::grammar::SortId;
use crate::core::hashing::Distinct;
use crate::core::rules::{Consequence, RuleId};
use crate::core::term::Term;
use crate::core::variables::Rewriter;

/// How many of a derivation's failures get near misses.
const MOST_EXPLAINED: usize = 20;

/// The work that finding the near misses of one may take.
const EXPLANATION_WORK: u64 = 20_000;

impl<'a> Engine<'_, 'a> {
    /// Derives a goal by the solver alone.
    pub fn search(
        &mut self,
        goal: &Term<'a>,
        mode: Mode,
        budget: Budget,
        streams: &mut dyn Streams,
    ) -> Outcome<'a> {
        let (rules, goal) = (self.rules, self.variables.without_errors(goal, SortId::ANY.into()));
        let primitives = Primitives::new(&rules.grammar, self.names, self.variables, false);
        let mut solver =
            Solver::new(rules, primitives, Some(streams), budget.search).counting(self.uses);
        let mut builder = Builder::new(self.nodes, budget.nodes);
        let derived = solver.derive(&goal, mode, &mut builder);
        let (goal, mut outcome) = (solver.solved(&goal), Outcome::of(Ending::Derived));
        for obligation in builder.obligations.iter().map(|own| solver.solved(own)) {
            let is_new = derived.is_ok() && !outcome.obligations.contains(&obligation);
            outcome.obligations.extend(is_new.then_some(obligation));
        }
        outcome.has_overflowed = solver.primitives.has_overflowed;
        match derived {
            Ok((_, output)) | Err(Underived::Failed(_, output))
                if !output.is_empty() && !streams.write(&output) =>
            {
                outcome.ending = Ending::at(Limit::OutputClosed)
            }
            Ok((root, _)) => {
                outcome.outputs = rules
                    .judgment(goal.head())
                    .iter()
                    .flat_map(|judgment| &judgment.outputs)
                    .map(|&slot| goal.child(slot))
                    .collect();
                outcome.derivation = root.filter(|_| mode.record).map(|root| builder.finish(root));
            }
            Err(Underived::Stopped(limit)) => outcome.ending = Ending::at(limit),
            Err(Underived::Failed(failure, _)) => {
                outcome.ending = if failure.consequence == Consequence::Fault {
                    Ending::Fault
                } else {
                    Ending::Underivable
                };
                outcome.failures.push(*failure);
            }
        }
        outcome
    }

    /// Calls `visit` with each distinct instance of a goal that has a derivation, the fewest
    /// guesses first, and with what it assumes of general contexts. That goes on while `visit` says
    /// yes.
    pub fn each_answer(
        &mut self,
        goal: &Term<'a>,
        budget: Budget,
        visit: &mut dyn FnMut(&mut Solver<'_, 'a>, &Term<'a>) -> bool,
    ) -> Outcome<'a> {
        let (rules, goal) = (self.rules, self.variables.without_errors(goal, SortId::ANY.into()));
        let mut silent = Silent;
        let mut streams = Replayable::new(&mut silent);
        let mut solver = Solver::new(
            rules,
            Primitives::new(&rules.grammar, self.names, self.variables, false),
            Some(&mut streams),
            budget.search,
        );
        let mut seen = Distinct::new(&rules.grammar);
        let search = |solver: &mut Solver<'_, 'a>| {
            // A search that goes on for long is asked whether it can still find anything: briefly
            // at first, since it may be merely large.
            let (mut query, fuel) = (solver.query(&goal), solver.fuel);
            let mut pauses = [(fuel - fuel / 16, fuel / 256), (fuel / 2, fuel / 8)].into_iter();
            loop {
                let (reserve, work) = pauses.next().unwrap_or_default();
                let found = solver.find_within(&mut query, reserve, &mut |solver| {
                    let answer = Rewriter::default().export(solver.variables(), &goal);
                    seen.add(answer).1 && !visit(solver, &goal)
                });
                if reserve == 0 || !matches!(found, Found::Stopped(Limit::Search { .. })) {
                    break (found, query);
                }
                if let Some(exhausted) = solver.rule_out_others(&goal, seen.terms.len(), work) {
                    break (Found::Exhausted, exhausted);
                }
            }
        };
        let (found, mut query) = match solver
            .generalising_last_if_need_be(search, |(found, _)| matches!(found, Found::Exhausted))
        {
            Ok(searched) => searched,
            Err(limit) => return Outcome::of(Ending::at(limit)),
        };
        match found {
            Found::Stopped(limit) => Outcome::of(Ending::at(limit)),
            Found::Exhausted if seen.terms.is_empty() => Outcome {
                failures: vec![query.explain(&mut solver).failure(rules)],
                ..Outcome::of(Ending::Underivable)
            },
            Found::Exhausted | Found::Answer(_) => Outcome::of(Ending::Derived),
        }
    }

    /// Records why the other rules do not apply, for each failure that has no `else` message.
    pub fn add_near_misses(&mut self, failures: &mut [Failure<'a>]) {
        for failure in failures
            .iter_mut()
            .filter(|failure| failure.near_misses.is_empty())
            .take(MOST_EXPLAINED)
        {
            let Some((goal, own)) = self.goal_at_fault(failure) else { continue };
            let (rules, open) =
                (self.rules, self.variables.without_errors(&goal, SortId::ANY.into()));
            let mut solver = Solver::new(rules, self.primitives(false), None, EXPLANATION_WORK);
            let mut query = solver.query(&open);
            if let Found::Exhausted = solver.find(&mut query, &mut |_| true) {
                let mut misses = query.explain(&mut solver).near_misses();
                misses.retain(|miss| {
                    own.is_none_or(|own| {
                        miss.rule != own && matches!(miss.obstacle, Obstacle::Premise(_))
                    })
                });
                failure.near_misses.push((goal, misses));
            }
        }
    }

    /// The goal that a failure leaves without a derivation, and the rule that it reports for it.
    fn goal_at_fault(&mut self, failure: &Failure<'a>) -> Option<(Term<'a>, Option<RuleId>)> {
        let rules = self.rules;
        let rule = failure.premise.map(|(rule, index)| (rule, rules.rule(rule), index));
        let premise = rule.and_then(|(_, rule, index)| rule.premises.get(index));
        let (claim, own) = match (&failure.cause, premise) {
            (_, Some(premise)) if premise.message.is_some() || premise.origin.written.is_some() => {
                return None;
            }
            (Cause::NoRule(goal), _) => return Some((goal.clone(), None)),
            (Cause::False, Some(premise)) if rules.judgment(premise.form).is_some() => {
                (premise, None)
            }
            _ => {
                // A rule that shares the premise fails with it, as the message says.
                let (id, rule, index) = rule?;
                let mut others = rules.judgments[rule.judgment]
                    .rules
                    .iter()
                    .filter(|&&other| other != id)
                    .map(|&other| rules.rule(other));
                others.find(|other| {
                    !other.plan.shares(&rule.plan, index)
                        && (!rule.after.is_empty() || other.plan.tests == rule.plan.tests)
                })?;
                (&rule.conclusion, Some(id))
            }
        };
        let slots = claim.slots.iter().enumerate().map(|(slot, pattern)| {
            match claim.inputs.contains(&slot) {
                true => self
                    .primitives(false)
                    .evaluate(&failure.bindings.quote(pattern))
                    .ok()
                    .filter(|input| !input.has_error())
                    .ok_or(()),
                false => Ok(Term::ERROR),
            }
        });
        Some((Term::try_build(claim.form, slots).ok()?, own))
    }
}
