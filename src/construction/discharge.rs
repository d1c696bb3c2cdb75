//! Meets the premises that need no move: side conditions, bookkeeping and auxiliary judgments.

use super::search;
use super::tree::{Cause, Clash, State, Tree};
use crate::core::builtin::{Condition, Inference, Operation};
use crate::core::rules::{Action, RuleId, Shown};
use crate::core::term::Term;
use crate::engine::solver::{Found, Frame, Meeting, Solver};

/// The work of finding out whether a premise has one answer only.
const UNIQUENESS_WORK: u64 = 50_000;

impl<'s, 'a: 's> Tree<'s, 'a> {
    /// Meets a premise, or leaves it waiting. If `must_choose`, one that shows its premises does not wait.
    pub fn discharge(&mut self, node: usize, must_choose: bool) -> Result<(), Clash<'a>> {
        let Some(site) = self.site(node) else { return Ok(()) };
        let is_flat = self.claim(node).is_some_and(|claim| claim.shown() == Shown::Premises);
        let (mark, goal) = (self.solver.mark(), self.nodes[node].goal.clone());
        let state = match self.is_judgment(node) {
            true if is_flat => match self.only_rule(&goal, must_choose) {
                Ok(rule) => return self.apply(node, rule),
                Err(state) => state,
            },
            true => self.alone(|tree| tree.only_answer(&goal)),
            false => self.builtin(node, site.frame),
        };
        self.nodes[node].state = state;
        if state == State::False {
            self.solver.undo(&mark);
            return self.refute(node);
        }
        self.wake(node)
    }

    /// A false premise is a clash, unless its step is marked or the derivation has failed already.
    fn refute(&mut self, node: usize) -> Result<(), Clash<'a>> {
        if self.is_after_failure(&self.nodes[node].path) {
            self.nodes[node].state = State::Unneeded;
            return Ok(());
        }
        self.nodes[node].state = State::False;
        if !self.step_below(node).is_some_and(|step| self.nodes[step].is_marked) {
            return Err(Clash { node, cause: Cause::False });
        }
        if !self.is_judgment(node)
            || self.claim(node).is_none_or(|own| own.origin.shown != Shown::Whole)
        {
            self.failures.push(self.nodes[node].path.clone());
            return Ok(());
        }
        // As in proofs, bookkeeping that fails is shown, up to its cause.
        self.mark(node);
        let rule = self.likeliest_rule(&self.nodes[node].derived.clone());
        rule.map_or(Ok(()), |rule| self.apply(node, rule))
    }

    /// The rule that derives a goal, or else the one that gets furthest.
    fn likeliest_rule(&mut self, goal: &Term<'a>) -> Option<RuleId> {
        let mark = self.solver.mark();
        let derived = self.alone(|tree| search::derive(&mut tree.solver, goal));
        self.solver.undo(&mark);
        let rule = derived.ok().flatten().map(|root| root.rule);
        rule.or_else(|| search::near_misses(&mut self.solver, goal).first().copied())
    }

    /// Decides what the solver has suspended, as far as it can after the work at a node.
    pub fn wake(&mut self, node: usize) -> Result<(), Clash<'a>> {
        let (mark, waiting) = (self.solver.mark(), self.solver.suspended.clone());
        if self.solver.wake() {
            return Ok(());
        }
        // The solver does not say which is false, so they are taken in one by one.
        self.solver.undo(&mark);
        self.solver.suspended.clear();
        for goal in waiting {
            let mark = self.solver.mark();
            self.solver.suspended.push(goal.clone());
            if !self.solver.wake() {
                self.solver.undo(&mark);
                match self.nodes.iter().position(|own| own.goal.is(&goal)) {
                    Some(culprit) => self.refute(culprit)?,
                    None => return Err(Clash { node, cause: Cause::False }),
                }
            }
        }
        Ok(())
    }

    /// Does some work with what is suspended set aside, so that a failure is the work's own.
    pub fn alone<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = search::set_aside(&mut self.solver);
        let result = work(self);
        self.solver.suspended.splice(..0, outer);
        result
    }

    fn builtin(&mut self, node: usize, frame: Frame<'a>) -> State {
        match frame.current().map(|step| step.action) {
            Some(Action::Decide(Condition::Read)) => return State::Done,
            // It would quantify a variable that an earlier premise has yet to solve.
            Some(Action::Apply(Operation::Infer(Inference::Generalize))) => {
                if self.is_after_failure(&self.nodes[node].path) {
                    return State::Unneeded;
                }
                let first = self.in_state(&[State::Open, State::Deferred]).first().copied();
                if first.is_some_and(|first| first != node) {
                    return State::Deferred;
                }
            }
            _ => {}
        }
        self.alone(|tree| {
            if !meet(&mut tree.solver, frame) {
                return State::False;
            }
            let head = frame.current().map(|step| step.head);
            let own = tree.solver.suspended.iter().rfind(|goal| Some(goal.head()) == head);
            own.map_or(State::Done, |goal| {
                tree.nodes[node].goal = goal.clone();
                State::Suspended
            })
        })
    }

    /// Whether enough of a goal is known for its rules to go by. An inferred type need not be.
    fn has_inputs(&mut self, goal: &Term<'a>) -> bool {
        let (rules, variables) = (self.solver.rules, self.solver.variables());
        let inputs = rules.judgment(goal.head()).map_or(&[][..], |judgment| &judgment.inputs);
        inputs.iter().map(|&slot| goal.child(slot)).all(|input| match rules.infers() {
            true => variables.domain(&input).is_none(),
            false => variables.first_unknown(&input) == Ok(None),
        })
    }

    /// Derives a goal, unless it may have several answers.
    fn only_answer(&mut self, goal: &Term<'a>) -> State {
        let needs_search =
            self.solver.rules.judgment(goal.head()).is_some_and(|own| own.needs_search);
        if !needs_search && !self.has_inputs(goal) {
            return State::Deferred;
        }
        if needs_search && self.solver.variables().first_unknown(goal) != Ok(None) {
            let (mark, mut answers) = (self.solver.mark(), 0);
            let found = search::within(&mut self.solver, UNIQUENESS_WORK, |solver| {
                let mut query = solver.query(goal);
                solver.find(&mut query, &mut |_| {
                    answers += 1;
                    answers > 1
                })
            });
            self.solver.undo(&mark);
            if !matches!(found, Found::Exhausted) {
                return State::Deferred;
            }
        }
        match search::derive(&mut self.solver, goal) {
            Ok(Some(_)) => State::Done,
            Ok(None) => State::False,
            Err(_) => State::Deferred,
        }
    }

    /// The rule for a goal that a proof shows only by its premises.
    fn only_rule(&mut self, goal: &Term<'a>, must_choose: bool) -> Result<RuleId, State> {
        let (rules, mark) = (self.solver.rules, self.solver.mark());
        let mut fitting = rules.judgment(goal.head()).map_or(Vec::new(), |own| own.rules.clone());
        fitting.retain(|&id| {
            let (rule, solver) = (rules.rule(id), &mut self.solver);
            let frame = solver.enter(&rule.clause);
            let fits = solver.concludes(frame, rule, goal).is_ok()
                && solver.gives_way(rule, goal).is_none();
            solver.undo(&mark);
            fits
        });
        match fitting[..] {
            [] => Err(State::False),
            [only] => Ok(only),
            _ if !must_choose && !self.has_inputs(goal) => Err(State::Deferred),
            [first, ..] => {
                Ok(self.likeliest_rule(goal).filter(|rule| fitting.contains(rule)).unwrap_or(first))
            }
        }
    }

    /// Tries again what was deferred. Once no judgment is open, the solver chooses the rest.
    pub fn settle(&mut self) -> Result<(), Clash<'a>> {
        let mut must_choose = false;
        loop {
            let mut has_changed = false;
            for node in self.in_state(&[State::Deferred]) {
                self.discharge(node, must_choose && !has_changed)?;
                has_changed |= self.nodes[node].state != State::Deferred;
            }
            if !has_changed && (must_choose || !self.in_state(&[State::Open]).is_empty()) {
                break;
            }
            must_choose = !has_changed;
        }
        for node in 0..self.nodes.len() {
            let (own, suspended) = (&mut self.nodes[node], &self.solver.suspended);
            if own.state == State::Suspended && !suspended.iter().any(|goal| goal.is(&own.goal)) {
                own.state = State::Done;
            }
        }
        if !self.failures.is_empty() || !self.in_state(&[State::Open]).is_empty() {
            return Ok(());
        }
        let waiting = self.in_state(&[State::Deferred, State::Suspended]);
        if !self.complete(&self.in_state(&[State::Deferred])) {
            return Err(Clash {
                node: waiting.first().map_or(0, |&node| node),
                cause: Cause::False,
            });
        }
        waiting.into_iter().for_each(|node| self.nodes[node].state = State::Done);
        Ok(())
    }
}

/// Meets a built-in. If it asks for some key or member and several will do, it is put off.
fn meet<'a>(solver: &mut Solver<'_, 'a>, frame: Frame<'_>) -> bool {
    let mut keys = match solver.meet(frame) {
        Meeting::AnyKey(keys) => keys,
        meeting => return matches!(meeting, Meeting::Holds),
    };
    let mark = solver.mark();
    let takes = |solver: &mut Solver<'_, 'a>, key: &Term<'a>| {
        solver.choose_key(frame, key) && solver.meet_or_put_off(frame)
    };
    keys.retain(|key| {
        let holds = takes(solver, key);
        solver.undo(&mark);
        holds
    });
    match &keys[..] {
        [] => false,
        [only] => takes(solver, only),
        _ => solver.put_off(frame),
    }
}
