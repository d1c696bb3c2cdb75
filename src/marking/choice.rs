//! Says which rule a step is meant by, where its name is shortened or missing.
//!
//! Nothing here is trusted: the step is then checked as if it had named that rule.

use std::cmp::Reverse;

use super::faults::Fault;
use super::marker::Marker;
use super::pairing::{Content, Likeness, Premise, Stated};
use super::steps::Attempt;
use super::written::Reason;
use crate::core::rules::{RuleId, Shown};
use crate::engine::solver::{Solver, is_for_any_phrase};

/// How well a rule fits a step. The fields are in order of weight.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    /// Whether the rule holds of what is written, and needs every line.
    is_borne_out: bool,
    /// How many premises have no line, and how many lines no premise.
    unpaired: Reverse<usize>,
    gives_outputs: bool,
    /// A rule that comes `after` another applies only if that one does not.
    rivals: Reverse<usize>,
}

impl<'s, 'a: 's> Marker<'_, 's, 'a> {
    /// The rule to check a step by. If there is none, the step is blamed.
    pub fn rule_for(&mut self, stated: &mut Stated<'a>, lines: &[Premise<'a>]) -> Option<RuleId> {
        let own = &self.rules.judgment(stated.form)?.rules;
        let Reason::Rule(name) = &self.written.lines[stated.line].reason else {
            self.ungroup(stated, &[]);
            let rule =
                self.likeliest(own, stated, lines).filter(|_| !self.is_dead_end(own, stated));
            if rule.is_none() {
                self.blame(stated.line, Fault::NoRule);
            }
            return rule;
        };
        // `leq` is T-Le before it is another judgment's L-Eq.
        let is_likely = |rule: &RuleId| {
            own.contains(rule)
                || name.words.contains('-')
                || self.rule_names.shortened(name.words, own).is_empty()
        };
        if let Some(rule) = self.rule_names.whole(name.words).filter(is_likely) {
            self.ungroup(stated, &[rule]);
            return Some(rule);
        }
        let meant = self.rule_names.shortened(name.words, own);
        self.ungroup(stated, &meant);
        if meant.is_empty() {
            self.blame(stated.line, Fault::UnknownRule(name.words, stated));
        }
        self.likeliest(&meant, stated, lines).or(meant.first().copied())
    }

    /// Whether a marked leaf has no derivation, and no rules but such as transitivity. Those only
    /// ask for it again, so no path goes on to a plainer failure.
    fn is_dead_end(&mut self, own: &[RuleId], stated: &Stated<'a>) -> bool {
        let (rules, line, goal) = (self.rules, &self.written.lines[stated.line], stated.judgment());
        let is_general = |rule: RuleId| is_for_any_phrase(rules, rules.rule(rule));
        let mark = self.solver.mark();
        let is_dead_end = (line.fails && line.is_bare() && !goal.has_error())
            && concluding(&mut self.solver, own, stated).into_iter().all(is_general)
            && matches!(self.solver.rule_uses(&goal), Ok(None));
        self.solver.undo(&mark);
        is_dead_end
    }

    /// Takes off the brackets around a slot, unless a rule that the step names is about them.
    fn ungroup(&self, stated: &mut Stated<'a>, named: &[RuleId]) {
        for (index, slot) in stated.slots.iter_mut().enumerate() {
            let is_meant = |&rule: &RuleId| {
                let own = self.rules.rule(rule).conclusion.slots.get(index);
                own.is_some_and(|own| own.head() == Some(slot.head()))
            };
            if self.agreement.may_be_grouped(slot) && !named.iter().any(is_meant) {
                *slot = slot.child(0);
            }
        }
    }

    fn likeliest(
        &mut self,
        among: &[RuleId],
        stated: &Stated<'a>,
        lines: &[Premise<'a>],
    ) -> Option<RuleId> {
        match concluding(&mut self.solver, among, stated)[..] {
            [only] => Some(only),
            ref rules if self.in_bookkeeping && !rules.is_empty() => {
                self.derived_by(stated).filter(|rule| rules.contains(rule)).or(Some(rules[0]))
            }
            ref rules => {
                rules.iter().copied().min_by_key(|&id| Reverse(self.fit(id, stated, lines)))
            }
        }
    }

    fn fit(&mut self, id: RuleId, stated: &Stated<'a>, lines: &[Premise<'a>]) -> Fit {
        let (rules, rule, mark) = (self.rules, self.rules.rule(id), self.solver.mark());
        let frame = self.solver.enter(&rule.clause);
        self.solver.matches_inputs(frame, rule, &stated.judgment());
        let tried =
            self.try_orders(Attempt { line: stated.line, rule, frame }, Some(stated), lines);
        let mut free: Vec<&Premise> =
            lines.iter().filter(|line| matches!(line.content, Content::Judgment(_))).collect();
        for claim in rule.premises.iter().filter(|claim| claim.bookkeeping != Shown::Whole) {
            let line = free.iter().position(|line| line.stated(claim.form).is_some());
            line.map(|index| free.remove(index));
        }
        let takes_any = rule.premises.iter().any(|claim| claim.shown() == Shown::Premises);
        let is_borne_out = tried.is_some_and(|(chosen, _)| takes_any || chosen.len() == free.len());
        let mut missing = 0;
        for claim in rule.premises.iter().filter(|claim| claim.needs_line(rules)) {
            match free.iter().position(|line| self.is_like(Likeness::Phrase, frame, claim, line)) {
                Some(index) => drop(free.remove(index)),
                None => missing += 1,
            }
        }
        let gives_outputs = rule.conclusion.outputs.iter().all(|&slot| {
            let output = self.solver.build(frame, &rule.clause.conclusion[slot]);
            self.trial.holds(&mut self.solver, &stated.slots[slot], &output)
        });
        self.solver.undo(&mark);
        let unpaired = Reverse(missing + if takes_any { 0 } else { free.len() });
        Fit { is_borne_out, unpaired, gives_outputs, rivals: Reverse(rule.after.len()) }
    }
}

/// The rules whose conclusions fit the inputs of a line.
pub(super) fn concluding<'a>(
    solver: &mut Solver<'_, 'a>,
    among: &[RuleId],
    stated: &Stated<'a>,
) -> Vec<RuleId> {
    let (rules, judgment) = (solver.rules, stated.judgment());
    let mut matches = |rule: RuleId| solver.conclusion_matches(rules.rule(rule), &judgment);
    let applies = |&rule: &RuleId| {
        matches(rule) != Some(false)
            && !rules.rule(rule).unless.iter().any(|&rival| matches(rival) == Some(true))
    };
    among.iter().copied().filter(applies).collect()
}
