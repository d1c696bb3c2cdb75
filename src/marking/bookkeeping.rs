//! Meets the premises that a rule file marks as bookkeeping, which an answer may write or leave out.
//!
//! Nothing here is trusted: a step that is filled in goes to the kernel like a written one.

use super::marker::{Mark, Marker};
use super::pairing::{Content, Premise, Stated};
use super::steps::{Attempt, claim_of};
use crate::core::rules::{Claim, Rule, RuleId, Shown, Step};
use crate::core::term::Term;
use crate::stack::deep;

/// The parts, or the bytes, of a list that nobody writes out by hand.
const LONG: usize = 1_000;

impl<'a> Marker<'_, '_, 'a> {
    /// Meets a judgment by its line if there is one, and says whether that gave its outputs.
    pub fn bookkeeping(
        &mut self,
        attempt: Attempt<'a>,
        (step, judgment): (&'a Step, usize),
        is_own_step: bool,
        written: &mut Vec<Premise<'a>>,
    ) -> bool {
        let claim = claim_of(attempt.rule, step);
        let is_flat = claim.bookkeeping == Shown::Premises;
        match self.line_for(attempt, claim, is_own_step, written) {
            None if is_flat => deep(|| self.splice(attempt, judgment, written)),
            None => self.work_out(attempt, judgment),
            Some(index) => {
                let outer = self.in_bookkeeping;
                self.in_bookkeeping |= !is_flat;
                let has_outputs = self.premise(attempt, step, Some(written.remove(index)));
                self.in_bookkeeping = outer;
                has_outputs
            }
        }
    }

    /// Derives the judgment at hand with no lines. A search would copy its contexts into tables, each
    /// time in full, so where side conditions settle the rule, that is applied at once.
    pub fn work_out(&mut self, attempt: Attempt<'a>, judgment: usize) -> bool {
        let (rules, goal) = (self.rules, self.solver.goal(attempt.frame));
        let has_context =
            goal.children().any(|slot| self.solver.resolve(&slot).context().is_some());
        let fitting: Vec<&Rule> = (rules.rules_of(judgment))
            .filter(|rule| self.solver.conclusion_matches(rule, &goal) != Some(false))
            .collect();
        let is_plain =
            |rule: &&Rule| rule.premises.iter().all(|own| rules.judgment(own.form).is_none());
        let is_settled = fitting.len() == 1 || fitting.iter().all(is_plain);
        if !has_context
            || !is_settled
            || rules.judgments[judgment].needs_search
            || self.is_exhausted()
        {
            return self.fill_in(attempt);
        }
        let outer = std::mem::replace(&mut self.in_bookkeeping, true);
        let has_outputs = deep(|| self.splice(attempt, judgment, &mut Vec::new()));
        self.in_bookkeeping = outer;
        has_outputs
    }

    /// The line that states the judgment at hand. Where lines of its form may be meant for other
    /// premises, as for the rest of a list, every input must agree.
    fn line_for(
        &mut self,
        Attempt { rule, frame, .. }: Attempt<'a>,
        claim: &Claim,
        is_own_step: bool,
        written: &[Premise<'a>],
    ) -> Option<usize> {
        let lines = written.iter().enumerate();
        let alike: Vec<(usize, &Stated<'a>)> =
            lines.filter_map(|(index, line)| Some((index, line.stated(claim.form)?))).collect();
        let (first, goal) = (alike.first()?.0, self.solver.goal(frame));
        // Every rest of a long list would be compared with the line, so that must come in its turn.
        let is_long = |term: Term<'a>| {
            let term = self.solver.resolve(&term);
            let length = term.span().map_or(term.size() as usize, |span| span.range().len());
            term.context().is_none() && length > LONG
        };
        let is_step = |line: &Premise<'a>| matches!(line.content, Content::Judgment(_));
        let is_flat = claim.bookkeeping == Shown::Premises;
        if is_flat && written[..first].iter().any(is_step) && goal.children().any(is_long) {
            return None;
        }
        let mut agreeing = |counts: &dyn Fn(&Term<'a>) -> bool| {
            let found = alike.iter().find(|(_, stated)| {
                let mark = self.solver.mark();
                let agrees = claim.inputs.iter().all(|&slot| {
                    let asked = self.solver.resolve(&goal.child(slot));
                    !counts(&asked)
                        || self.trial.holds(&mut self.solver, &stated.slots[slot], &asked)
                });
                self.solver.undo(&mark);
                agrees
            });
            found.map(|&(index, _)| index)
        };
        let exact = agreeing(&|_| true);
        if exact.is_some() || !is_own_step {
            return exact;
        }
        // A line with a slip is still this premise's, if it can be no other's.
        let others = || rule.premises.iter().filter(|other| !std::ptr::eq(*other, claim));
        let has_rival = others().any(|other| other.form == claim.form);
        let has_items = is_flat && written.iter().filter(|line| is_step(line)).count() > 1;
        let is_sole = !has_rival && !has_items && alike.len() == 1;
        agreeing(&|asked| asked.context().is_none()).or(is_sole.then_some(first))
    }

    /// Leaves a step to be done, if a hole above it may be why its hidden condition fails.
    pub fn rests_on_hole(&mut self, line: usize, claim: &Claim) -> bool {
        let is_hole = |above: usize| self.marks[above] == Some(Mark::Hole);
        let rests = claim.bookkeeping == Shown::Nothing && self.written.above(line).any(is_hole);
        if rests {
            self.mark(line, Mark::Hole);
        }
        rests
    }

    /// The rule that derives a line of bookkeeping that has no premises to tell it by.
    pub fn derived_by(&mut self, stated: &Stated<'a>) -> Option<RuleId> {
        let (goal, mark) = (stated.judgment(), self.solver.mark());
        let uses = (!goal.has_error()).then(|| self.solver.rule_uses(&goal).ok()?);
        self.solver.undo(&mark);
        Some(uses??.last()?.rule)
    }

    /// Lets lines call each initial context by the index 0, as proofs do.
    pub fn name_initial_contexts(&mut self) {
        for judgment in &self.rules.judgments {
            let Some(sort) = judgment.initial_context(&self.rules.grammar) else { continue };
            let context = self.solver.variables().fresh(sort);
            if let Ok(Some(_)) =
                self.solver.rule_uses(&Term::build(judgment.form, [context.clone()]))
            {
                self.phrases.name_initial(sort, self.solver.resolve(&context));
            }
        }
    }
}
