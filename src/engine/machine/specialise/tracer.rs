//! Runs the machine's instructions on what is known, and keeps a step for each thing that is not.
//!
//! Invariant: a step is run as it is kept, so the slots hold real terms and every choice has an
//! answer. An instruction changes no register until its last step, so a step that fails can have
//! the whole instruction done again.

use super::state::State;
use super::step::{Action, Label, Question, Step, Value, vacant};
use super::{End, Specialiser, Trace, Transfer};
use crate::core::builtin::Test;
use crate::core::term::Term;
use crate::engine::Primitives;
use crate::engine::machine::code::{self, Address, Instruction, Routines};
use crate::engine::machine::operand::Operand;

/// The most steps of fuel in a trace, which are charged at its end.
pub(super) const TRACE_FUEL: u64 = 128;

/// Where more traces than this have been tried in a row, the machine's own dispatch is quicker.
const MISSES: u32 = 8;

pub(super) struct Tracer<'t, 'p, 'a> {
    pub specialiser: &'t mut Specialiser<'a>,
    pub routines: &'t Routines,
    pub primitives: &'t mut Primitives<'p, 'a>,
    pub output: &'t mut String,
    /// Where this routine's slots start.
    pub base: usize,
    /// The first point of this routine.
    pub routine: Label,
    pub state: State<'a>,
    pub steps: Vec<Step<'a>>,
    /// What the instruction at hand has fetched or made, and may still use.
    pub held: Vec<Value<'a>>,
}

/// The instruction is left to the machine.
pub(super) struct Untraceable;

impl<'a> Tracer<'_, '_, 'a> {
    pub fn trace(mut self) -> Trace<'a> {
        let transfer = loop {
            self.specialiser.points[self.routine].instructions += 1;
            let instruction = &self.routines.instructions[self.state.top().address as usize];
            match self.instruction(instruction) {
                Ok(None) => (self.state.misses, self.held) = (0, Vec::new()),
                Ok(Some(transfer)) => break transfer,
                Err(Untraceable) => {
                    let tally = std::mem::take(&mut self.state.tally);
                    let transfer = Transfer::Leave(self.point(self.state.clone()));
                    return Trace { steps: self.steps, end: End { tally, transfer } };
                }
            }
        };
        Trace { steps: self.steps, end: End { tally: self.state.tally, transfer } }
    }

    fn instruction(&mut self, instruction: &Instruction) -> Result<Option<Transfer>, Untraceable> {
        if self.state.misses > MISSES || self.state.tally.steps >= TRACE_FUEL {
            return Err(Untraceable);
        }
        let branch = |holds| if holds { instruction.next } else { instruction.otherwise };
        self.state.top().address = match &instruction.action {
            code::Action::Switch(operand, table) => {
                let value = self.operand(operand)?;
                table[self.head(value).index()]
            }
            code::Action::Is(operand, wanted) => {
                let value = self.operand(operand)?;
                branch(self.head(value) == *wanted)
            }
            code::Action::Narrow(operand, sort) => {
                let operands = [self.operand(operand)?, Value::Known(vacant())];
                branch(self.ask(Question::IsOf(*sort), operands))
            }
            code::Action::Equal(left, right) => {
                let operands = [self.operand(left)?, self.operand(right)?];
                branch(!self.ask(Question::Holds(Test::Unequal), operands))
            }
            code::Action::Decide(test, [left, right]) => {
                let [left, right] = [self.operand(left)?, self.operand(right)?];
                branch(match *test {
                    Test::InDomain(wanted) => self.lookup(&right, &left).is_some() == wanted,
                    test => self.ask(Question::Holds(test), [left, right]),
                })
            }
            code::Action::Lookup(context, key) => {
                let [context, key] = [self.operand(context)?, self.operand(key)?];
                let found = self.lookup(&context, &key);
                branch(found.map(|found| self.state.top().registers.push(found)).is_some())
            }
            code::Action::Push(operand) => {
                let values = self.operands(std::slice::from_ref(operand))?;
                self.state.top().registers.extend(values);
                instruction.next
            }
            code::Action::Pop => {
                self.state.top().registers.pop();
                instruction.next
            }
            code::Action::Write(operand) if !self.is_attempting() => {
                let value = self.operand(operand)?;
                self.force(&value);
                self.emit(Action::Write(value), 0);
                instruction.next
            }
            code::Action::Attempt { is_between_rules: false } => {
                self.state.top().attempt = Some(instruction.otherwise);
                instruction.next
            }
            code::Action::Commit => {
                self.state.top().attempt = None;
                instruction.next
            }
            code::Action::UnlessFailed => instruction.next,
            code::Action::Call(call) if self.leaf(call)? => instruction.next,
            code::Action::Call(call) => return self.call(call, instruction, false),
            code::Action::TailCall(call) => return self.call(call, instruction, true),
            code::Action::Return(outputs) => {
                let outputs = self.operands(outputs)?;
                self.state.tally.last_rule = Some(instruction.site.rule);
                self.state.activations.pop();
                if self.state.activations.is_empty() {
                    self.pass(outputs);
                    return Ok(Some(Transfer::Return));
                }
                self.state.top().registers.extend(outputs);
                self.after_call()
            }
            _ => return Err(Untraceable),
        };
        Ok(None)
    }

    /// Where the newest frame goes on once its call has returned.
    pub fn after_call(&mut self) -> Address {
        self.routines.instructions[self.state.top().address as usize].next
    }

    pub fn is_attempting(&self) -> bool {
        self.state.activations.iter().any(|activation| activation.attempt.is_some())
    }

    /// Evaluates an instruction's last operands, and empties the registers that they move.
    pub fn operands(&mut self, operands: &[Operand]) -> Result<Vec<Value<'a>>, Untraceable> {
        let values =
            operands.iter().map(|operand| self.operand(operand)).collect::<Result<_, _>>()?;
        let mut pending = Vec::from_iter(operands);
        while let Some(operand) = pending.pop() {
            if let Operand::Take(register) = operand {
                self.state.top().registers[*register as usize] = Value::Known(Term::ERROR);
            }
            pending.extend(operand.operands());
        }
        Ok(values)
    }

    /// Makes some moves, and then frees the slots that are not live.
    pub fn free(&mut self, live: &[bool], mut moves: Vec<(usize, Value<'a>)>) {
        for index in (0..live.len()).filter(|&index| !live[index]) {
            let Some(slot) = self.state.slots[index].take() else { continue };
            // Terms with one head are all leaves or all not.
            let is_leaf = slot.head.is_some() && self.slots()[index].atom().is_some();
            if !(is_leaf || slot.is_fixed || slot.deferred.is_some()) {
                moves.push((index, Value::Known(vacant())));
            }
        }
        if !moves.is_empty() {
            self.emit(Action::Move(moves), 0);
        }
    }

    pub fn slots(&self) -> &[Term<'a>] {
        &self.specialiser.slots[self.base..]
    }

    /// Runs a step, and keeps it if it does not fail.
    pub fn emit(&mut self, action: Action<'a>, target: usize) -> bool {
        let mut step = Step { action, target, otherwise: 0, expected: None };
        let slots = &mut self.specialiser.slots[self.base..];
        if step.run(slots, self.primitives, self.output).is_err() {
            return false;
        }
        if step.action.may_fail() {
            step.otherwise = self.side_exit();
        }
        self.steps.push(step);
        true
    }

    /// The point at which the instruction at hand is done again.
    pub fn side_exit(&mut self) -> Label {
        self.point(State { misses: self.state.misses + 1, ..self.state.clone() })
    }

    pub fn point(&mut self, state: State<'a>) -> Label {
        self.specialiser.point(self.base, state, self.routine)
    }
}
