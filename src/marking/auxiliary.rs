//! Meets the premises that the loader has made, for which no line is written.
//!
//! Their steps go to the kernel like any others, as part of the written step that needs them.

use super::faults::{Cause, Fault};
use super::inferences;
use super::marker::{Mark, Marker};
use super::pairing::{Content, Premise};
use super::steps::{Attempt, claim_of};
use crate::core::rules::{Rule, RuleId, RuleSet, Shown};
use crate::core::term::Term;
use crate::engine::solver::RuleUse;

impl<'a> Marker<'_, '_, 'a> {
    /// Has the solver derive the judgment at hand, and says whether that gave its outputs.
    pub fn fill_in(&mut self, attempt: Attempt<'a>) -> bool {
        let goal = self.solver.goal(attempt.frame);
        if goal.has_error() || self.is_sketch && !goal.is_ground() {
            return self.take_on_trust(attempt, goal, None);
        }
        let uses = match self.solver.rule_uses(&goal) {
            Ok(Some(uses)) => uses,
            Ok(None) => return self.take_on_trust(attempt, goal, Some(Cause::False)),
            Err(_) => return self.take_on_trust(attempt, goal, Some(Cause::Unchosen)),
        };
        for RuleUse { rule, values, premises } in uses {
            self.inferences.close(
                self.inferences.open() - premises,
                attempt.line,
                Ok((rule, values)),
            );
            inferences::check_if_ready(self);
        }
        true
    }

    /// Applies a rule of an auxiliary judgment whose premises are among the `written` lines, and says
    /// whether that gave its outputs.
    pub fn splice(
        &mut self,
        outer: Attempt<'a>,
        judgment: usize,
        written: &mut Vec<Premise<'a>>,
    ) -> bool {
        let goal = self.solver.goal(outer.frame);
        let Some(id) = self.auxiliary_rule(outer, (judgment, &goal), written) else {
            let cause = (!goal.has_error()).then_some(Cause::False);
            return self.take_on_trust(outer, goal, cause);
        };
        let (rule, first) = (self.rules.rule(id), self.inferences.open());
        let attempt = Attempt { rule, frame: self.solver.enter(&rule.clause), ..outer };
        self.name_binders(attempt, id, (&goal, None), written);
        self.solver.matches_inputs(attempt.frame, rule, &goal);
        self.solver.gives_way(rule, &goal);
        self.meet_premises(attempt, None, written);
        self.take_conditions(attempt, written);
        let gives = rule.conclusion.outputs.iter().all(|&slot| {
            let output = self.solver.build(attempt.frame, &rule.clause.conclusion[slot]);
            self.solver.unify(&output, &goal.child(slot))
        }) && self.solver.wake();
        if !self.rules.is_auxiliary(rule) {
            self.settle(attempt);
        }
        let values = self.solver.values(attempt.frame);
        self.solver.leave(attempt.frame);
        if !gives {
            self.blame_auxiliary(outer, Cause::False);
        }
        let is_right = self.marks[outer.line] == Some(Mark::Right);
        self.inferences.close(
            first,
            outer.line,
            if is_right { Ok((id, values)) } else { Err(goal) },
        );
        inferences::check_if_ready(self);
        gives
    }

    /// The rule to apply: of several that the lines bear out, the first that uses most of them.
    fn auxiliary_rule(
        &mut self,
        outer: Attempt<'a>,
        (judgment, goal): (usize, &Term<'a>),
        written: &[Premise<'a>],
    ) -> Option<RuleId> {
        let (rules, mark) = (self.rules, self.solver.mark());
        let mut lines_used = |id: RuleId, must_fit_lines: bool| {
            let rule = rules.rule(id);
            let attempt = Attempt { rule, frame: self.solver.enter(&rule.clause), ..outer };
            let applies = self.solver.matches_inputs(attempt.frame, rule, goal)
                && self.solver.gives_way(rule, goal).is_none();
            let used = applies.then(|| match must_fit_lines {
                true => self.try_orders(attempt, None, written).map(|(lines, _)| lines.len()),
                false => Some(0),
            });
            self.solver.undo(&mark);
            used.flatten()
        };
        let mut candidates = rules.judgments[judgment].rules.clone();
        candidates.retain(|&id| lines_used(id, false).is_some());
        // A rule that starts with the rest of an unknown list would take itself for ever.
        if candidates.len() > 1 && outer.rule.judgment == judgment {
            candidates
                .retain(|&id| !starts_with_rest(rules.rule(id)) || !starts_with_rest(outer.rule));
        }
        let has_rivals = candidates.len() > 1;
        // Where `…` hides a list, only the next line says whether it goes on.
        let next = written.iter().find(|line| matches!(line.content, Content::Judgment(_)));
        let used = |&id: &RuleId| {
            let goes_on = || next.is_some_and(|next| starts_with(rules, id, next));
            has_rivals.then(|| (lines_used(id, true), !goal.is_ground() && goes_on()))
        };
        candidates.into_iter().rev().max_by_key(used)
    }

    /// Goes on without a proof of `goal`, whose outputs are then unknown.
    fn take_on_trust(
        &mut self,
        attempt: Attempt<'a>,
        goal: Term<'a>,
        cause: Option<Cause<'a>>,
    ) -> bool {
        cause.into_iter().for_each(|cause| self.blame_auxiliary(attempt, cause));
        self.inferences.close(self.inferences.open(), attempt.line, Err(goal));
        false
    }

    fn blame_auxiliary(&mut self, attempt: Attempt<'a>, cause: Cause<'a>) {
        let Some(step) = attempt.frame.current() else { return };
        let claim = claim_of(attempt.rule, step);
        self.blame(attempt.line, Fault::Condition(self.so_far(attempt), claim, cause));
    }
}

fn starts_with_rest(rule: &Rule) -> bool {
    rule.premises.first().is_some_and(|first| first.form == rule.conclusion.form)
}

/// Whether a rule's first premise is a flat list whose items have the form of a line.
fn starts_with(rules: &RuleSet, id: RuleId, line: &Premise<'_>) -> bool {
    let rule = rules.rule(id);
    let list = rule.premises.first().filter(|first| first.shown() == Shown::Premises);
    let list = list.filter(|_| !starts_with_rest(rule));
    let own = list.and_then(|list| rules.judgment(list.form)).map_or(&[][..], |list| &list.rules);
    let mut items = own.iter().filter_map(|&own| rules.rule(own).premises.first());
    items.any(|item| item.needs_line(rules) && line.stated(item.form).is_some())
}
