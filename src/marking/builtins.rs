//! Meets the side conditions and operations of a step's rule, whether or not they are written.

use super::faults::{Cause, Fault};
use super::marker::Marker;
use super::steps::{Attempt, claim_of};
use crate::core::builtin::{Condition, Operation, Test};
use crate::core::rules::{Action, Step};
use crate::core::term::Term;
use crate::engine::solver::Meeting;

impl<'a> Marker<'_, '_, 'a> {
    /// Meets a side condition or an operation, and says whether it gave its result.
    pub fn builtin(&mut self, attempt: Attempt<'a>, step: &'a Step) -> bool {
        let (frame, [first, second, _]) = (attempt.frame, self.solver.operands(attempt.frame));
        match step.action {
            // What these give is the writer's choice, so it waits for what is written.
            Action::Decide(Condition::Read) | Action::Apply(Operation::Infer(_)) => {
                return step.operands.is_empty() || !first.has_error();
            }
            Action::Apply(Operation::Pick) => return true,
            Action::Apply(Operation::Close | Operation::Size) if self.is_loose(&first) => {
                return false;
            }
            Action::Decide(Condition::Test(Test::InScope(_))) if self.is_loose(&second) => {
                return true;
            }
            _ => {}
        }
        let mark = self.solver.mark();
        let holds = self.solver.meet_or_put_off(frame);
        if holds {
            let result = step
                .result
                .as_ref()
                .filter(|_| matches!(step.action, Action::Apply(_)) && self.is_loose(&first));
            result
                .map(|result| self.solver.build(frame, result))
                .into_iter()
                .for_each(|result| self.loosen(&result));
            return true;
        }
        self.solver.undo(&mark);
        if self.rests_on_hole(attempt.line, claim_of(attempt.rule, step)) {
            return false;
        }
        let bound = || {
            self.solver
                .resolve(&first)
                .context()?
                .get(self.solver.resolve(&second).atom()?)
                .map(|binding| binding.value.clone())
        };
        let cause = match step.action {
            Action::Decide(Condition::Lookup) => bound().map_or(Cause::Unbound, Cause::Bound),
            Action::Apply(_) => Cause::Undefined,
            Action::Decide(_) | Action::Derive(_) => Cause::False,
        };
        self.blame(
            attempt.line,
            Fault::Condition(self.so_far(attempt), claim_of(attempt.rule, step), cause),
        );
        if step.action == Action::Decide(Condition::Lookup) && self.is_loose(&first) {
            self.causes.entry(attempt.line).and_modify(|causes| causes.is_carried_on = true);
        }
        false
    }

    /// Has the solver choose what nothing written says, and decide what has waited for that.
    pub fn settle(&mut self, attempt: Attempt<'a>) {
        let Attempt { line, rule, frame } = attempt;
        for (index, step) in rule.clause.steps.iter().enumerate() {
            let result = step
                .result
                .as_ref()
                .filter(|_| matches!(step.action, Action::Apply(Operation::Infer(_))));
            let result = result.map(|result| self.solver.build(frame, result));
            if result
                .is_some_and(|result| self.solver.variables().first_unknown(&result) != Ok(None))
                && !matches!(self.solver.meet(frame.at(index)), Meeting::Holds)
            {
                self.blame(
                    line,
                    Fault::Condition(self.so_far(attempt), claim_of(rule, step), Cause::False),
                );
            }
        }
        let Some(waiting) = self.solver.suspended.first().map(Term::head) else { return };
        if !self.solver.label(None, &mut |_| true) {
            let step = rule
                .clause
                .steps
                .iter()
                .find(|step| step.head == waiting && !matches!(step.action, Action::Derive(_)));
            let cause =
                if self.solver.cut_short.take().is_some() { Cause::Unchosen } else { Cause::False };
            self.blame(
                line,
                Fault::Condition(
                    self.so_far(attempt),
                    step.map_or(&rule.conclusion, |step| claim_of(rule, step)),
                    cause,
                ),
            );
        }
    }
}
