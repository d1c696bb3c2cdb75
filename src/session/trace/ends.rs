//! Tells a result from a stuck term, by what the rule file says of values.

use super::{Relation, machines};
use crate::core::grammar::{Grammar, Pattern, SortId};
use crate::core::rules::{Claim, Kind, Property, Reduction, RuleSet};
use crate::core::term::{Constructor, Term};
use crate::engine::stepper::{Stepper, Traversal};
use crate::engine::{Budget, Cause, Ending, Failure, Mode, Outcome, Replayable, Silent};
use crate::session::Session;

/// How a trace ends, or one path of a reduction graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// In a term of a sort of values, or one that a judgment such as `t value` holds of.
    Value,
    /// In another result, such as a state or `skip`.
    Final,
    /// In a term with no step, in a language that says nothing of values.
    Normal,
    /// In any other term with no step.
    Stuck,
    /// At a premise marked `else fault`.
    Fault,
    /// In the same configuration as after this many steps.
    Cycle(usize),
    /// At a limit.
    Stopped,
}

/// What a rule file says of the results of a reduction.
pub(crate) struct Results<'a> {
    /// The proper subsorts of its phrases that no rule steps, but for names.
    sorts: Vec<SortId>,
    /// The sorts of whole configurations that are results. If there is one, nothing else is.
    finals: Vec<SortId>,
    /// The forms of the judgments on one phrase that its rules or the `run` line use.
    predicates: Vec<Constructor>,
    /// Each property with an alternative that is just a step, and that alternative's place.
    progress: Vec<(&'a Property, usize)>,
}

/// The words by which a sort's name says that its terms are results.
const RESULTS: [&str; 7] = ["value", "val", "result", "answer", "outcome", "normal", "final"];

impl End {
    /// Whether evaluation has come to a result.
    pub fn is_result(self) -> bool {
        matches!(self, Self::Value | Self::Final | Self::Normal)
    }
}

impl<'a> Results<'a> {
    pub fn new(rules: &'a RuleSet, traversal: &Traversal) -> Self {
        let (grammar, reduction) = (&rules.grammar, &traversal.reduction);
        let phrases = reduction.sort(grammar);
        let is_called = |sort: SortId, words: &[&str]| {
            let name = grammar.sort(sort).name.to_lowercase();
            name.split([' ', '_']).any(|word| words.contains(&word.trim_end_matches('s')))
        };
        let redexes = redexes(rules, traversal);
        let may_step = |sort: SortId| {
            let is_open = |form: Constructor| {
                traversal.has_rule_for(rules, grammar.widened(form))
                    && grammar.production(form).slots.contains(&phrases)
            };
            grammar.forms(sort).any(is_open)
                || redexes.iter().any(|&(redex, sorts)| may_be_of(grammar, (redex, sorts), sort))
        };
        let is_values = |&sort: &SortId| {
            let is_called = is_called(sort, &RESULTS);
            grammar.is_subsort(sort, phrases)
                && !grammar.is_subsort(phrases, sort)
                && grammar.members(sort).any(|head| head != Constructor::NAME)
                && (is_called || rules.program_sort() != Some(sort))
                && (grammar.narrow_sorts.contains(&sort) && (is_called || !may_step(sort))
                    || grammar.members(sort).all(|head| !traversal.has_rule_for(rules, head)))
        };
        let whole = grammar.production(reduction.form).slots[reduction.subject];
        let is_finals = |&sort: &SortId| {
            !grammar.is_subsort(sort, phrases)
                && (is_called(sort, &["final"])
                    || is_called(sort, &RESULTS) && grammar.is_subsort(sort, whole))
        };
        let roots = rules.run.iter().map(|run| run.judgment).chain([reduction.judgment]);
        let used = roots.flat_map(|root| rules.reachable(root)).map(|own| &rules.judgments[own]);
        let predicates = used.filter(|own| {
            own.kind == Kind::Declared && grammar.production(own.form).slots == [phrases]
        });
        let is_step = |claims: &Vec<Claim>| {
            matches!(&claims[..], [claim] if claim.form == reduction.form
                && reduction.given.iter().all(|&slot| claim.slots[slot].variable().is_some()))
        };
        let progress = rules.properties.iter().filter_map(|property| {
            let step = property.alternatives.iter().position(is_step)?;
            (property.alternatives.len() > 1).then_some((property, step))
        });
        Self {
            sorts: grammar.declared_sorts().filter(is_values).collect(),
            finals: grammar.declared_sorts().filter(is_finals).collect(),
            predicates: predicates.map(|judgment| judgment.form).collect(),
            progress: progress.collect(),
        }
    }

    /// Whether the file says anything of them.
    pub fn are_declared(&self) -> bool {
        !(self.sorts.is_empty() && self.predicates.is_empty() && self.progress.is_empty())
    }

    /// How a configuration with no step ends, if it is plainly a result.
    pub fn end<'s>(
        &self,
        stepper: &mut Stepper<'s, 'a>,
        traversal: &Traversal,
        last: &Term<'a>,
    ) -> Option<End>
    where
        'a: 's,
    {
        let (descent, reduction) = (&mut stepper.descent, &traversal.reduction);
        let (rules, phrase) = (descent.solver.rules, reduction.phrase(last));
        let (grammar, head) = (&rules.grammar, phrase.head());
        if !self.finals.is_empty() {
            let mut is_of =
                |term: &Term<'a>, sort: SortId| descent.solver.variables().admit(term, sort.into());
            let is_whole = last.head() != reduction.form;
            let subject = if is_whole { last.clone() } else { last.child(reduction.subject) };
            let is_final = |&sort: &SortId| {
                is_of(&subject, sort)
                    || grammar.forms(sort).filter(|&form| !is_leaf(form)).any(|form| {
                        machines::is_written_as((grammar, reduction), last, form, &mut is_of)
                    })
            };
            return self.finals.iter().any(is_final).then_some(End::Final);
        }
        if machines::has_work_left(rules, traversal, last) {
            return None;
        }
        if last.head() != reduction.form || !grammar.has(reduction.sort(grammar), head) {
            return Some(End::Final);
        }
        let mut holds = |&form: &Constructor| {
            descent.answers(&Term::build(form, [phrase.clone()])).is_some_and(|own| !own.is_empty())
        };
        if self.predicates.iter().any(&mut holds) {
            return Some(End::Value);
        }
        // Where a sort is called values, the other sorts of results are not.
        let is_values = |sort: &SortId| grammar.sort(*sort).name.contains("value");
        let mut sorts = self.sorts.clone();
        sorts.retain(|&sort| descent.solver.variables().admit(&phrase, sort.into()));
        if !sorts.is_empty() {
            let is_value = sorts.iter().any(is_values) || !self.sorts.iter().any(is_values);
            return Some(if is_value { End::Value } else { End::Final });
        }
        let is_allowed = |&(property, step): &(&'a Property, usize)| {
            let slots = &property.alternatives[step][0].slots;
            let given = || {
                let own = reduction.given.iter();
                own.filter_map(|&slot| Some((slots[slot].variable()?, last.child(slot))))
            };
            let mut others = property.conclusions.iter().enumerate().filter(|own| own.0 != step);
            others.any(|(_, clause)| descent.holds(clause, given()))
        };
        // Numerals alone do not say what else is a value.
        let has_only_leaves = self.predicates.is_empty()
            && self.progress.is_empty()
            && self.sorts.iter().flat_map(|&sort| grammar.members(sort)).all(is_leaf);
        let is_idle = !reduction.is_packed()
            && head != Constructor::NAME
            && (phrase.arity() == 0 || has_only_leaves && self.are_declared())
            && !traversal.has_rule_for(rules, head);
        (is_idle || self.progress.iter().any(is_allowed)).then_some(End::Final)
    }
}

/// What the rules that ask for no other step contract, each with the sorts of its metavariables.
fn redexes<'r>(rules: &'r RuleSet, traversal: &Traversal) -> Vec<(&'r Pattern, &'r [SortId])> {
    let used = rules.reachable(traversal.reduction.judgment).into_iter();
    let steps = used.filter(|&own| traversal.is_step(own));
    let mut redexes = Vec::new();
    for reduction in steps.filter_map(|own| Reduction::of(rules, own)) {
        for rule in rules.rules_of(reduction.judgment) {
            let (splits, others): (Vec<_>, Vec<_>) =
                rule.premises.iter().partition(|premise| rules.splits(premise.form));
            if !others.iter().any(|premise| is_step(rules, traversal, premise)) {
                let whole = reduction.phrase_pattern(&rule.conclusion.slots);
                let redex = splits.last().map_or(whole, |split| &split.slots[2]);
                redexes.extend(redex.head().map(|_| (redex, &rule.clause.sorts[..])));
            }
        }
    }
    redexes
}

/// Whether a term of a sort may match a pattern.
fn may_be_of(grammar: &Grammar, (pattern, sorts): (&Pattern, &[SortId]), sort: SortId) -> bool {
    match (pattern.variable(), pattern.head()) {
        (Some(own), _) => grammar.members(sorts[own.index()]).any(|head| grammar.has(sort, head)),
        (_, head) => head.is_some_and(|head| {
            grammar.admits(sort, grammar.widened(head), |slot, inner| {
                may_be_of(grammar, (&pattern.children()[slot], sorts), inner)
            })
        }),
    }
}

pub(super) fn is_leaf(head: Constructor) -> bool {
    head.index() < Constructor::LEAVES
}

impl<'a> Session<'a> {
    /// How a configuration ends that has no step and is not plainly a result, and why it has none.
    pub(super) fn diagnose(
        &mut self,
        Relation { traversal, results }: &Relation<'a>,
        last: &Term<'a>,
    ) -> (End, Outcome<'a>) {
        let (rules, budget) = (self.language.rules(), Budget::for_running(None));
        let (reduction, mut engine) = (&traversal.reduction, self.engine());
        let mut is_result = |stepper: &mut Stepper<'_, 'a>, goal: &Term<'a>| {
            !results.are_declared() || results.end(stepper, traversal, goal).is_some()
        };
        let culprit =
            engine.stepper(traversal, None, budget.search).culprit(last.clone(), &mut is_result);
        let mut outcome =
            engine.search(&culprit, Mode::default(), budget, &mut Replayable::new(&mut Silent));
        let is_refused = |failure: &Failure<'a>| {
            let misses = failure.near_misses.iter().take(1).flat_map(|(_, misses)| misses);
            let mut failed = misses.filter_map(|miss| miss.premise()).chain(failure.premise);
            failed.any(|(rule, index)| {
                let premise = rules.rule(rule).premises.get(index);
                premise.is_none_or(|premise| !is_step(rules, traversal, premise))
            })
        };
        if outcome.ending == Ending::Fault {
            return (End::Fault, outcome);
        }
        if outcome.has_overflowed {
            return (End::Fault, Outcome::of(Ending::Fault));
        }
        if !(results.are_declared()
            || reduction.is_packed()
            || !results.finals.is_empty()
            || machines::has_work_left(rules, traversal, last)
            || outcome.failures.iter().any(is_refused))
        {
            return (End::Normal, Outcome::of(Ending::Derived));
        }
        let mut stepper = engine.stepper(traversal, None, budget.search);
        for failure in outcome.failures.iter_mut().filter(|own| !own.near_misses.is_empty()) {
            // A result has no step either, but the fault lies with what stands around it.
            let (innermost, _) = &failure.near_misses[0];
            if innermost.head() == reduction.form
                && results.end(&mut stepper, traversal, innermost).is_some()
            {
                failure.near_misses.reverse();
            }
            failure.near_misses.truncate(1);
            let (goal, misses) = &mut failure.near_misses[0];
            if goal.head() == reduction.form {
                let phrase = reduction.phrase(goal);
                misses.retain(|miss| {
                    let rule = rules.rule(miss.rule);
                    let premise = miss.premise().and_then(|(_, index)| rule.premises.get(index));
                    let head = reduction.phrase_pattern(&rule.clause.conclusion).head();
                    head.is_none_or(|head| head == phrase.head())
                        && premise.is_none_or(|premise| premise.form != reduction.form)
                });
                (failure.premise, failure.span) = (None, phrase.span());
                failure.cause = Cause::Stuck(phrase);
            }
        }
        // A search that is too large to say why does not make the term less stuck.
        (End::Stuck, Outcome { ending: Ending::Underivable, ..outcome })
    }
}

/// Whether a premise only looks for a step, so that its failure refuses nothing.
fn is_step(rules: &RuleSet, traversal: &Traversal, premise: &Claim) -> bool {
    rules.splits(premise.form)
        || rules.grammar.judgment(premise.form).is_some_and(|judgment| traversal.is_step(judgment))
}
