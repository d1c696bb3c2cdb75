//! Walks a derivation from its root, and completes each step to an instance of its rule.
//!
//! The solver runs the rule's clause, and a premise that is a judgment is met by the line written
//! for it. So inputs go up and outputs come down as the rules work them out. What is written is only
//! compared with them, and gives a value only where the rule leaves a choice.
//!
//! Invariant: a written term is taken on trust only at the root, at a hole, or after a fault. The
//! walk then goes on from it, so a slip is reported at its step and its parent alone.

use super::faults::{Fault, Use};
use super::marker::{Mark, Marker};
use super::pairing::{Content, Premise, Stated};
use super::written::Reason;
use super::{elisions, inferences};
use crate::core::equality::Equality;
use crate::core::grammar::{Pattern, Variable};
use crate::core::rules::{Action, Claim, Consequence, Rule, RuleId, Shown, Step};
use crate::core::term::Term;
use crate::core::variables::Rewriter;
use crate::engine::solver::Frame;
use crate::limits;
use crate::stack::deep;

/// A written step, and the rule that it names.
#[derive(Clone, Copy)]
pub(super) struct Attempt<'a> {
    pub line: usize,
    pub rule: &'a Rule,
    pub frame: Frame<'a>,
}

impl<'a> Marker<'_, '_, 'a> {
    /// Whether a line says what is already known. If so, it goes on with the known terms.
    pub fn restates(&mut self, stated: &mut Stated<'a>, known: &Term<'a>) -> bool {
        let mut pairs = stated.slots.iter().zip(known.children());
        if stated.form != known.head()
            || !pairs
                .all(|(written, known)| self.agreement.holds(&mut self.solver, written, &known))
        {
            return false;
        }
        let sure =
            stated.slots.iter_mut().zip(known.children()).filter(|(_, known)| !known.has_error());
        sure.for_each(|(written, known)| *written = known);
        true
    }

    /// Checks a step and all above it. Its outputs become those that were worked out.
    pub fn step(&mut self, stated: &mut Stated<'a>) {
        let line = &self.written.lines[stated.line];
        if self.depth >= limits::WRITTEN_DEPTH {
            self.solver.fuel = 0;
        }
        if self.is_exhausted() {
            return;
        }
        if self.agreement.has_shortenings() && elisions::is_shortened(line.claim.words) {
            self.unshortened.insert(stated.line, stated.judgment());
        }
        let (first, outer) = (self.inferences.open(), std::mem::take(&mut self.solver.suspended));
        let mut premises: Vec<Premise> =
            line.premises.iter().map(|&premise| self.read(premise)).collect();
        self.depth += 1;
        let mut instance = None;
        match &line.reason {
            Reason::Hole(span) => self.blame(stated.line, Fault::Hole(*span)),
            Reason::Subderivation(_) => {
                if let Some(mut first) = self.continuation(stated, &premises[0]) {
                    deep(|| self.step(&mut first));
                    stated.slots = first.slots;
                    (self.solver.suspended, self.depth) = (outer, self.depth - 1);
                    return;
                }
            }
            Reason::None | Reason::Rule(_) => {
                let rule = self.rule_for(stated, &premises);
                self.citations.extend(rule.map(|rule| self.written.lines[stated.line].cite(rule)));
                instance = rule.and_then(|rule| deep(|| self.apply(rule, stated, &mut premises)));
            }
        }
        for premise in premises {
            deep(|| self.alone(premise));
        }
        if instance.is_none() {
            stated.slots.iter().for_each(|slot| self.loosen(slot));
        }
        let instance = instance.filter(|_| self.marks[stated.line] == Some(Mark::Right));
        self.inferences.close(first, stated.line, instance.ok_or_else(|| stated.judgment()));
        inferences::check_if_ready(self);
        (self.solver.suspended, self.depth) = (outer, self.depth - 1);
    }

    /// The root of the subderivation that a line cites, if it says what that line says.
    fn continuation(&mut self, citing: &Stated<'a>, root: &Premise<'a>) -> Option<Stated<'a>> {
        if let Some(mut first) = root.stated(citing.form).cloned()
            && self.restates(&mut first, &citing.judgment())
        {
            return Some(first);
        }
        if !matches!(root.content, Content::Unreadable) {
            self.blame(citing.line, Fault::OtherSubderivation(root.line));
        }
        None
    }

    /// Checks a line that no rule has asked for, as far as it can be checked by itself.
    pub fn alone(&mut self, premise: Premise<'a>) {
        match premise.content {
            Content::Judgment(mut readings) => {
                readings[0].slots.iter().for_each(|slot| self.loosen(slot));
                let judgment = self.rules.judgment(readings[0].form);
                let is_aside = judgment
                    .is_some_and(|own| matches!(own.bookkeeping, Shown::Line | Shown::Nothing));
                let outer = self.in_bookkeeping;
                self.in_bookkeeping |= is_aside;
                self.step(&mut readings[0]);
                self.in_bookkeeping = outer;
            }
            Content::Condition(_) => {}
            Content::Unreadable => {
                for &line in &self.written.lines[premise.line].premises {
                    let premise = self.read(line);
                    deep(|| self.alone(premise));
                }
            }
        }
    }

    /// Gives a value to each variable of a rule's clause, if its conclusion fits the step at all.
    /// The lines that the rule has no use for stay in `written`.
    fn apply(
        &mut self,
        id: RuleId,
        stated: &mut Stated<'a>,
        written: &mut Vec<Premise<'a>>,
    ) -> Option<(RuleId, Vec<Term<'a>>)> {
        let (rule, judgment, mark) = (self.rules.rule(id), stated.judgment(), self.solver.mark());
        let frame = self.solver.enter(&rule.clause);
        let attempt = Attempt { line: stated.line, rule, frame };
        if rule.conclusion.form == stated.form {
            self.name_binders(attempt, id, (&judgment, Some(stated)), written);
        }
        if rule.conclusion.form != stated.form
            || !self.solver.matches_inputs(frame, rule, &judgment)
        {
            self.solver.undo(&mark);
            self.blame(stated.line, Fault::WrongRule(rule, stated));
            return None;
        }
        self.mark(stated.line, Mark::Right);
        if rule.premises.iter().any(|claim| claim.consequence() == Consequence::Warn) {
            self.failures.warning.extend(self.failures.are_claimed().then_some(stated.line));
        }
        self.check_rivals(attempt, &judgment);
        self.meet_premises(attempt, Some(stated), written);
        for &slot in &rule.conclusion.outputs {
            // What a failed step gives may be left unknown.
            if self.marks[stated.line] == Some(Mark::Fails) && stated.slots[slot].is_error() {
                continue;
            }
            if let Err(worked) =
                self.expect(frame, &rule.clause.conclusion[slot], &mut stated.slots[slot])
            {
                self.blame(stated.line, Fault::Conclusion(rule, stated, slot, worked));
            }
        }
        self.check_leftovers(attempt, written);
        self.settle(attempt);
        let values = self.solver.values(frame);
        self.solver.leave(frame);
        Some((id, values))
    }

    /// Does the steps of a rule whose inputs are matched. An auxiliary rule has no `stated` line.
    pub fn meet_premises(
        &mut self,
        attempt: Attempt<'a>,
        stated: Option<&Stated<'a>>,
        written: &mut Vec<Premise<'a>>,
    ) {
        let Attempt { rule, frame, .. } = attempt;
        let (mut paired, guesses) = self.pair(attempt, stated, written);
        for (index, step) in rule.clause.steps.iter().enumerate().skip(rule.clause.guards) {
            let attempt = Attempt { frame: frame.at(index), ..attempt };
            for (variable, guess) in &guesses {
                if self.solver.value(frame, *variable).is_none() && needs(rule, step, *variable) {
                    self.solver.set(frame, *variable, guess.clone());
                }
            }
            let claim = claim_of(rule, step);
            let has_outputs = match (step.action, claim.origin.shown) {
                (Action::Derive(judgment), Shown::Whole) if claim.bookkeeping != Shown::Whole => {
                    self.bookkeeping(attempt, (step, judgment), stated.is_some(), written)
                }
                (Action::Derive(judgment), Shown::Whole) => {
                    let line = paired[step.premise]
                        .take()
                        .or_else(|| self.take_line(frame, claim, written));
                    match line {
                        None if self.in_bookkeeping => self.work_out(attempt, judgment),
                        line => self.premise(attempt, step, line),
                    }
                }
                (Action::Derive(judgment), Shown::Premises) => {
                    deep(|| self.splice(attempt, judgment, written))
                }
                (Action::Derive(_), Shown::Line | Shown::Nothing) => self.fill_in(attempt),
                (Action::Decide(_) | Action::Apply(_), _) => self.builtin(attempt, step),
            };
            // What a failed premise would have given is `?`, so that it causes no second fault.
            for pattern in step.operands.iter().chain(&step.result).filter(|_| !has_outputs) {
                self.solver.matches(frame, pattern, &Term::ERROR);
            }
        }
    }

    /// A rule applies only where those that it names with `unless` and `after` do not.
    fn check_rivals(&mut self, Attempt { line, rule, .. }: Attempt<'a>, judgment: &Term<'a>) {
        if rule.conclusion.inputs.iter().any(|&slot| judgment.child(slot).has_error()) {
            return;
        }
        let most =
            limits::RIVAL_WORK + limits::STEPS_PER_BYTE * self.written.source.text().len() as u64;
        let spare = self.solver.fuel.saturating_sub(most);
        self.solver.fuel -= spare;
        if let Some((rival, rivalry)) = self.solver.gives_way(rule, judgment) {
            let limit = self.solver.cut_short.take();
            self.blame(line, Fault::GivesWay(rule, self.rules.rule(rival), rivalry, limit));
        }
        // A rival that does not end leaves no fuel, so that no later one is tried.
        self.solver.fuel += if self.solver.fuel > 0 { spare } else { 0 };
    }

    /// Puts what a pattern stands for in the place of what is written, if that is a way to write it.
    fn expect(
        &mut self,
        frame: Frame<'_>,
        pattern: &Pattern,
        written: &mut Term<'a>,
    ) -> Result<(), Term<'a>> {
        let (worked, mark) = (self.solver.build(frame, pattern), self.solver.mark());
        let renamings = self.agreement.renamings();
        let agrees = self.agreement.holds(&mut self.solver, written, &worked);
        let holds = agrees && self.solver.wake();
        let worked = self.solver.resolve(&worked);
        if holds && !worked.has_error() && (worked.is_ground() || !written.has_error()) {
            // The lines above speak of the bound names that this one has chosen.
            let is_variant = self.agreement.renamings() > renamings
                && written.context().is_none()
                && written.is_ground()
                && Equality::new(&self.rules.grammar).equal(written, &worked);
            if !is_variant {
                *written = worked;
            }
            return Ok(());
        }
        self.loosen(written);
        if holds {
            return Ok(());
        }
        self.solver.undo(&mark);
        Err(if agrees { self.value_put_off(frame, pattern) } else { worked })
    }

    /// What a pattern would be if the operations that it waits for gave `?`.
    fn value_put_off(&mut self, frame: Frame<'_>, pattern: &Pattern) -> Term<'a> {
        let worked = self.solver.build(frame, pattern);
        self.solver.suspended.clear();
        Rewriter::default().shown(self.solver.primitives.variables, &worked)
    }

    /// Meets a judgment among the premises by its line, and says whether that gave its outputs.
    pub fn premise(
        &mut self,
        attempt: Attempt<'a>,
        step: &'a Step,
        written: Option<Premise<'a>>,
    ) -> bool {
        let (Attempt { line, frame, .. }, claim) = (attempt, &attempt.rule.premises[step.premise]);
        let Some(written) = written else {
            if !self.strict && self.rules.rule_of_obligation(claim.form).is_some() {
                return self.fill_in(attempt);
            }
            self.blame(line, Fault::Missing(self.so_far(attempt), claim));
            return false;
        };
        let mut stated = match written.into_stated(claim.form) {
            Ok(stated) => stated,
            Err(other) => {
                if !matches!(other.content, Content::Unreadable) {
                    self.blame(line, Fault::Other(self.so_far(attempt), claim, other.line));
                }
                self.alone(other);
                return false;
            }
        };
        for &slot in &claim.inputs {
            if let Err(worked) = self.expect(frame, &step.operands[slot], &mut stated.slots[slot]) {
                self.blame(
                    line,
                    Fault::Premise(self.so_far(attempt), claim, &stated, slot, worked),
                );
            }
        }
        self.step(&mut stated);
        let mark = self.solver.mark();
        let mut outputs = claim.outputs.iter();
        let Some(&slot) = outputs.find(|&&slot| {
            !(self.solver.matches(frame, &step.operands[slot], &stated.slots[slot])
                && self.solver.wake())
        }) else {
            return true;
        };
        self.solver.undo(&mark);
        if claim.consequence() != Consequence::Warn {
            let so_far = self.so_far(attempt);
            let needed = so_far.bindings.quote(&claim.slots[slot]);
            self.blame(line, Fault::Premise(so_far, claim, &stated, slot, needed));
        }
        false
    }

    /// A rule with what is known of its metavariables, for a message.
    pub fn so_far(&self, Attempt { rule, frame, .. }: Attempt<'a>) -> Use<'a> {
        Use { rule, bindings: self.solver.bindings(frame, &rule.metavariables) }
    }

    /// Takes a term on trust from a hole or a wrong step. Nothing will be asked of its scopes.
    pub fn loosen(&mut self, term: &Term<'a>) {
        if let Term::Context(context) = self.solver.resolve(term) {
            self.loose.insert(context.address(), context);
        }
    }

    pub fn is_loose(&self, term: &Term<'a>) -> bool {
        !self.loose.is_empty()
            && self
                .solver
                .resolve(term)
                .context()
                .is_some_and(|context| self.loose.contains_key(&context.address()))
    }
}

/// The premise or the conclusion that a step comes from.
pub(super) fn claim_of<'r>(rule: &'r Rule, step: &Step) -> &'r Claim {
    rule.premises.get(step.premise).unwrap_or(&rule.conclusion)
}

/// Whether a step takes a variable as an input.
fn needs(rule: &Rule, step: &Step, variable: Variable) -> bool {
    let is_input = |slot: &usize| {
        let claim = claim_of(rule, step);
        !matches!(step.action, Action::Derive(_))
            || claim.inputs.contains(slot)
            || matches!(claim.shown(), Shown::Line | Shown::Nothing)
    };
    (0..step.operands.len())
        .filter(is_input)
        .any(|slot| step.operands[slot].variables().any(|own| own == variable))
}
