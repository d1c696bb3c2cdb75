//! Says which written line is meant for which premise of a rule. They may be in any order.
//!
//! Nothing here is trusted: each pair is checked afterwards, and so is each line that is left over.

use std::sync::Arc;

use super::agreement::Agreement;
use super::marker::Marker;
use super::steps::{Attempt, claim_of};
use super::written::Spans;
use crate::core::builtin::{Condition, Operation};
use crate::core::grammar::{Pattern, Variable};
use crate::core::rules::{Action, Claim, Rule, RuleSet, Shown};
use crate::core::term::{Constructor, Term};
use crate::engine::solver::{Found, Frame, Meeting, Solver, Strategy};

/// A line whose text has been read.
pub(super) struct Premise<'a> {
    pub line: usize,
    pub content: Content<'a>,
}

pub(super) enum Content<'a> {
    /// Its readings, of which there is at least one.
    Judgment(Vec<Stated<'a>>),
    /// Its readings, whose operations are not applied.
    Condition(Arc<[Pattern]>),
    Unreadable,
}

/// One reading of a judgment.
#[derive(Clone)]
pub(super) struct Stated<'a> {
    pub line: usize,
    pub form: Constructor,
    pub slots: Vec<Term<'a>>,
    /// Where each slot is written.
    pub spans: Spans,
}

/// Values for metavariables that a relation's rule leaves open until some later line.
type Guesses<'a> = Vec<(Variable, Term<'a>)>;

/// Meets each judgment of a rule by any line that is still free, on written terms alone.
struct Trial<'t, 's, 'a> {
    solver: &'t mut Solver<'s, 'a>,
    agreement: &'t mut Agreement<'a>,
    rule: &'a Rule,
    lines: &'t [Premise<'a>],
    /// The line for each judgment so far.
    chosen: Vec<usize>,
    guesses: Guesses<'a>,
    /// How many more lines may be tried.
    tries: u32,
    /// Whether a phrase may be unknown. There is then no end to what a hidden premise could be.
    has_elisions: bool,
}

/// How well a line must fit a premise, from the most to the least.
#[derive(Clone, Copy)]
pub(super) enum Likeness {
    Phrase,
    Form,
    Any,
}

impl Likeness {
    const ALL: [Self; 3] = [Self::Phrase, Self::Form, Self::Any];
}

impl Claim {
    /// Whether a written derivation has a step for this premise.
    pub(super) fn needs_line(&self, rules: &RuleSet) -> bool {
        self.shown() == Shown::Whole && rules.judgment(self.form).is_some()
    }
}

impl<'a> Stated<'a> {
    pub fn judgment(&self) -> Term<'a> {
        Term::build(self.form, self.slots.iter().cloned())
    }
}

impl<'a> Premise<'a> {
    /// The reading as a judgment of this form.
    pub fn stated(&self, form: Constructor) -> Option<&Stated<'a>> {
        let Content::Judgment(readings) = &self.content else { return None };
        readings.iter().find(|reading| reading.form == form)
    }

    /// The same, or else the line as it was.
    pub fn into_stated(mut self, form: Constructor) -> Result<Stated<'a>, Self> {
        if let Content::Judgment(readings) = &mut self.content
            && let Some(index) = readings.iter().position(|reading| reading.form == form)
        {
            return Ok(readings.swap_remove(index));
        }
        Err(self)
    }
}

impl<'s, 'a: 's> Marker<'_, 's, 'a> {
    /// Takes out of `written` the line for each judgment among the rule's premises. Where the lines
    /// serve auxiliary rules too, each is left until its turn.
    pub fn pair(
        &mut self,
        attempt: Attempt<'a>,
        conclusion: Option<&Stated<'a>>,
        written: &mut Vec<Premise<'a>>,
    ) -> (Vec<Option<Premise<'a>>>, Guesses<'a>) {
        let (rules, claims) = (self.rules, &attempt.rule.premises);
        let judgments = || (0..claims.len()).filter(|&index| claims[index].needs_line(rules));
        let mut paired: Vec<Option<Premise>> = claims.iter().map(|_| None).collect();
        let is_shared =
            conclusion.is_none() || claims.iter().any(|claim| claim.shown() == Shown::Premises);
        let (chosen, guesses) = rules.judgments[attempt.rule.judgment]
            .needs_search
            .then(|| self.try_orders(attempt, conclusion, written))
            .flatten()
            .unwrap_or_default();
        let lines = Vec::from_iter(chosen.into_iter().map(|index| Some(written.get(index)?.line)));
        for (index, line) in judgments().zip(lines) {
            paired[index] = written
                .iter()
                .position(|premise| Some(premise.line) == line)
                .map(|index| written.remove(index));
        }
        for likeness in Likeness::ALL.into_iter().filter(|_| !is_shared) {
            for index in judgments() {
                paired[index] = paired[index]
                    .take()
                    .or_else(|| self.take_like(likeness, attempt.frame, &claims[index], written));
            }
        }
        (paired, guesses)
    }

    /// Takes out of `written` the line that is most like a premise.
    pub fn take_line(
        &mut self,
        frame: Frame<'_>,
        claim: &Claim,
        written: &mut Vec<Premise<'a>>,
    ) -> Option<Premise<'a>> {
        Likeness::ALL
            .into_iter()
            .find_map(|likeness| self.take_like(likeness, frame, claim, written))
    }

    fn take_like(
        &mut self,
        likeness: Likeness,
        frame: Frame<'_>,
        claim: &Claim,
        written: &mut Vec<Premise<'a>>,
    ) -> Option<Premise<'a>> {
        let found = written.iter().position(|line| self.is_like(likeness, frame, claim, line))?;
        Some(written.remove(found))
    }

    /// Where a rule guesses, only the lines together say which is which.
    pub fn try_orders(
        &mut self,
        Attempt { rule, frame, .. }: Attempt<'a>,
        conclusion: Option<&Stated<'a>>,
        lines: &[Premise<'a>],
    ) -> Option<(Vec<usize>, Guesses<'a>)> {
        // Without this, a missing line has every answer of the premises before it tried.
        let has_line = |claim: &Claim| {
            self.rules.rule_of_obligation(claim.form).is_some()
                || lines.iter().any(|line| line.stated(claim.form).is_some())
        };
        rule.premises
            .iter()
            .all(|claim| !claim.needs_line(self.rules) || has_line(claim))
            .then_some(())?;
        let mark = self.solver.mark();
        let mut trial = Trial {
            solver: &mut self.solver,
            agreement: &mut self.trial,
            rule,
            lines,
            chosen: Vec::new(),
            guesses: Vec::new(),
            tries: 1_000,
            has_elisions: self.is_sketch || self.is_vague,
        };
        let fits = conclusion.is_none_or(|conclusion| {
            rule.conclusion.outputs.iter().all(|&slot| {
                trial.agrees(frame, &rule.clause.conclusion[slot], &conclusion.slots[slot])
            })
        }) && trial.proceed(frame.at(rule.clause.guards), ());
        let found = fits.then_some((trial.chosen, trial.guesses));
        self.solver.undo(&mark);
        found
    }

    pub fn is_like(
        &mut self,
        likeness: Likeness,
        frame: Frame<'_>,
        claim: &Claim,
        line: &Premise<'a>,
    ) -> bool {
        match (likeness, line.stated(claim.form)) {
            (Likeness::Any, _) => !matches!(line.content, Content::Condition(_)),
            (_, None) => false,
            (Likeness::Form, Some(_)) => true,
            (Likeness::Phrase, Some(stated)) => claim.inputs.iter().all(|&slot| {
                let (grammar, pattern) = (&self.rules.grammar, &claim.slots[slot]);
                let is_known = |part: &Pattern| match part.variable() {
                    Some(variable) => self
                        .solver
                        .value(frame, variable)
                        .is_some_and(|value| value.is_ground() && value.context().is_none()),
                    None => part.head().is_none_or(|head| Action::of(grammar, head).is_none()),
                };
                !pattern.descendants().all(is_known) || {
                    let phrase = self.solver.build(frame, pattern);
                    self.agreement.holds(&mut self.solver, &stated.slots[slot], &phrase)
                }
            }),
        }
    }
}

impl<'a> Trial<'_, '_, 'a> {
    fn agrees(&mut self, frame: Frame<'_>, pattern: &Pattern, written: &Term<'a>) -> bool {
        let worked = self.solver.build(frame, pattern);
        self.agreement.holds(self.solver, written, &worked) && self.solver.wake()
    }
}

impl<'s, 'a: 's> Strategy<'s, 'a> for Trial<'_, 's, 'a> {
    type State = ();

    fn solver(&mut self) -> &mut Solver<'s, 'a> {
        self.solver
    }

    fn derive(&mut self, frame: Frame<'s>, judgment: usize, (): ()) -> bool {
        let (form, mark) = (self.solver.rules.judgments[judgment].form, self.solver.mark());
        match frame.current().map_or(Shown::Whole, |step| claim_of(self.rule, step).shown()) {
            Shown::Whole => {}
            Shown::Premises => return self.proceed(frame.next(), ()),
            Shown::Line | Shown::Nothing => {
                let goal = self.solver.goal(frame);
                let inputs = &self.solver.rules.judgments[judgment].inputs;
                if self.has_elisions && inputs.iter().any(|&slot| !goal.child(slot).is_ground()) {
                    return self.proceed(frame.next(), ());
                }
                let (mut query, mark) = (self.solver.query(&goal), self.solver.mark());
                while !goal.has_error()
                    && let Found::Answer(_) = self.solver.find(&mut query, &mut |_| true)
                {
                    // A deep term splits in many ways, and each may need a look at a line.
                    self.tries += 1;
                    if self.proceed(frame.next(), ()) {
                        return true;
                    }
                    self.solver.undo(&mark);
                }
                return false;
            }
        }
        self.lines.iter().enumerate().any(|(index, line)| {
            let Some(stated) =
                line.stated(form).filter(|_| !self.chosen.contains(&index) && self.tries > 0)
            else {
                return false;
            };
            self.tries -= 1;
            self.chosen.push(index);
            let fits = frame
                .operands()
                .iter()
                .zip(&stated.slots)
                .all(|(slot, written)| self.agrees(frame, slot, written))
                && self.proceed(frame.next(), ());
            self.chosen.pop_if(|_| !fits);
            fits || self.solver.undo(&mark)
        }) || self.solver.rules.rule_of_obligation(form).is_some() && {
            // It may be left out, as a side condition may.
            self.chosen.push(self.lines.len());
            let fits = self.proceed(frame.next(), ());
            self.chosen.pop_if(|_| !fits);
            fits
        }
    }

    fn builtin(&mut self, frame: Frame<'s>, (): ()) -> bool {
        // These are the writer's choice, or need the scopes that written contexts lack.
        let is_passed_over = frame.current().is_some_and(|step| {
            matches!(
                step.action,
                Action::Decide(Condition::Read)
                    | Action::Apply(Operation::Infer(_) | Operation::Close | Operation::Pick)
            )
        });
        if frame.current().is_some_and(|step| step.action.test_on_members().is_some()) {
            return match self.solver.meet(frame) {
                Meeting::AnyKey(members) => self.each_key(frame, members, ()),
                meeting => matches!(meeting, Meeting::Holds) && self.proceed(frame.next(), ()),
            };
        }
        (is_passed_over || self.solver.meet_or_put_off(frame)) && self.proceed(frame.next(), ())
    }

    fn conclude(&mut self, frame: Frame<'s>, (): ()) -> bool {
        for variable in (0..frame.clause.sorts.len() as u32).map(Variable) {
            let value = self
                .solver
                .value(frame, variable)
                .filter(|value| self.solver.resolve(value).context().is_none());
            let guess = value.map(|value| self.solver.solved(value)).filter(Term::is_ground);
            self.guesses.extend(guess.map(|guess| (variable, guess)));
        }
        true
    }
}
