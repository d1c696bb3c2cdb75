//! The machine's state at one point of a trace, in terms of the slots.
//!
//! Invariant: a slot that is free or deferred holds no pointer, so it keeps no context from being
//! changed in place.

use std::rc::Rc;

use super::Goal;
use super::step::{Value, change, vacant};
use crate::core::builtin::Operation;
use crate::core::rules::RuleId;
use crate::core::term::{Constructor, Term};
use crate::engine::machine::code::{Address, Routines, Site};
use crate::engine::machine::{Frame, Machine};
use crate::stack::deep;

#[derive(Clone, Default)]
pub(super) struct State<'a> {
    /// The frames that the machine would have made, the newest last.
    pub activations: Vec<Activation<'a>>,
    /// What is known of each slot that is not free.
    pub slots: Vec<Option<Rc<Slot<'a>>>>,
    pub tally: Tally,
    /// How many other traces have been tried at this instruction.
    pub misses: u32,
}

#[derive(Clone)]
pub(super) struct Activation<'a> {
    /// The instruction to run next, or the call that it waits for.
    pub address: Address,
    pub registers: Vec<Value<'a>>,
    /// Where to go if a failure ends the attempt that it has begun.
    pub attempt: Option<Address>,
    /// The goals that it has stood for, through tail calls.
    pub goals: Vec<Goal>,
}

/// What the machine would have noted since it was last told.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub steps: u64,
    pub last_call: Option<Site>,
    pub last_rule: Option<RuleId>,
}

#[derive(Clone, Default)]
pub(super) struct Slot<'a> {
    pub head: Option<Constructor>,
    /// Whether it is known to hold the very phrase that it holds now.
    pub is_fixed: bool,
    /// How to make its term, if that has been put off. Most are taken apart and never made.
    pub deferred: Option<Deferred<'a>>,
    /// Its children by their numbers, or what it binds some keys to.
    pub parts: Vec<(Value<'a>, Option<Value<'a>>)>,
}

#[derive(Clone)]
pub(super) enum Deferred<'a> {
    Build(Constructor, Vec<Value<'a>>),
    /// Has a context, a key and a value.
    Change(Operation, [Value<'a>; 3]),
}

impl<'a> Deferred<'a> {
    pub fn operands(&self) -> &[Value<'a>] {
        match self {
            Self::Build(_, operands) => operands,
            Self::Change(_, operands) => operands,
        }
    }
}

impl Tally {
    #[inline]
    pub fn charge(self, machine: &mut Machine<'_, '_>) {
        machine.fuel -= self.steps;
        machine.last_call = self.last_call.or(machine.last_call);
        machine.last_rule = self.last_rule.or(machine.last_rule);
    }
}

impl<'a> State<'a> {
    /// On entering a judgment, whose inputs are in the first slots.
    pub fn entering(goal: Goal, address: Address, inputs: usize) -> Self {
        let registers = Vec::new();
        let activation = Activation { address, registers, attempt: None, goals: vec![goal] };
        let mut state = Self { activations: vec![activation], ..Self::default() };
        state.receive(inputs);
        state
    }

    /// Pushes registers for terms that arrive in the slots after those in use.
    pub fn receive(&mut self, count: usize) {
        let first = self.slots.len();
        self.slots.resize(first + count, Some(Rc::default()));
        self.top().registers.extend((first..first + count).map(Value::Slot));
    }

    pub fn top(&mut self) -> &mut Activation<'a> {
        self.activations.last_mut().expect("a trace ends when its last frame does")
    }

    pub fn slot(&self, value: &Value<'a>) -> Option<&Slot<'a>> {
        self.slots[value.slot()?].as_deref()
    }

    pub fn slot_mut(&mut self, slot: usize) -> &mut Slot<'a> {
        Rc::make_mut(self.slots[slot].get_or_insert_default())
    }

    pub fn deferred(&self, value: &Value<'a>) -> Option<&Deferred<'a>> {
        self.slot(value)?.deferred.as_ref()
    }

    /// Which slots can be reached from the registers or from `held`.
    pub fn live(&self, held: &[Value<'a>]) -> Vec<bool> {
        let registers = self.activations.iter().flat_map(|activation| &activation.registers);
        let mut pending: Vec<usize> = registers.chain(held).filter_map(Value::slot).collect();
        let mut live = vec![false; self.slots.len()];
        while let Some(index) = pending.pop() {
            if let (false, Some(slot)) =
                (std::mem::replace(&mut live[index], true), &self.slots[index])
            {
                let parts = slot.parts.iter().flat_map(|(key, part)| part.iter().chain([key]));
                let operands = slot.deferred.iter().flat_map(Deferred::operands);
                pending.extend(parts.chain(operands).filter_map(Value::slot));
            }
        }
        live
    }

    /// Gives the machine the frames that it would have made, and empties the slots. If the
    /// newest frame `waits` too, a new one is begun.
    pub fn restore(
        &self,
        machine: &mut Machine<'_, 'a>,
        routines: &Routines,
        slots: &mut [Term<'a>],
        waits: bool,
    ) {
        for (index, activation) in self.activations.iter().enumerate() {
            for register in &activation.registers {
                machine.registers.push(self.term(register, slots));
            }
            if let Some(alternative) = activation.attempt {
                machine.attempt(alternative, false);
            }
            if waits || index + 1 < self.activations.len() {
                let (call, base) = (activation.address, machine.base);
                let next = routines.instructions[call as usize].next;
                machine.frames.push(Frame::new(call, next, base, false));
                machine.base = machine.registers.len();
            }
        }
        slots[..self.slots.len()].fill(vacant());
    }

    /// A deferred term is made once, and kept in its slot.
    fn term(&self, value: &Value<'a>, slots: &mut [Term<'a>]) -> Term<'a> {
        if let Some((slot, deferred)) = value.slot().zip(self.deferred(value))
            && !matches!(slots[slot], Term::Built(_) | Term::Context(_))
        {
            let mut term = |operand| deep(|| self.term(operand, slots));
            slots[slot] = match deferred {
                Deferred::Build(head, children) => Term::build(*head, children.iter().map(term)),
                Deferred::Change(operation, [context, key, value]) => {
                    change(*operation, term(context), term(key), term(value))
                }
            };
        }
        value.get(slots).clone()
    }
}
