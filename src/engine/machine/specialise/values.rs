//! Evaluates operands as far as they are known, and puts off building terms and changing contexts.
//!
//! Invariant: whatever is put off is defined, so it can be done at any later time or never.

use super::state::{Deferred, Slot};
use super::step::{Action, Question, Value, vacant};
use super::tracer::{Tracer, Untraceable};
use crate::core::builtin::{Operation, Test};
use crate::core::term::{Constructor, Term};
use crate::engine::machine::operand::Operand;
use crate::stack::deep;

impl<'a> Tracer<'_, '_, 'a> {
    pub fn operand(&mut self, operand: &Operand) -> Result<Value<'a>, Untraceable> {
        let operands = operand.operands().iter().map(|inner| self.operand(inner));
        let operands: Vec<Value<'a>> = operands.collect::<Result<_, _>>()?;
        let value = match *operand {
            Operand::Register(register) | Operand::Take(register) => self.path(register, &[]),
            Operand::Child(register, child) => self.path(register, &[child as usize]),
            Operand::Descendant(register, ref steps) => self.path(register, steps),
            Operand::Atom(atom) => Value::Known(atom.into()),
            Operand::Build(head, _) if operands.is_empty() => Value::Known(Term::constant(head)),
            Operand::Build(head, _) => self.defer(Deferred::Build(head, operands)),
            Operand::Compute(step, _) => {
                let pair = [operands[0].clone(), operands[operands.len() - 1].clone()];
                self.result(Action::Compute(step, pair), &operands).ok_or(Untraceable)?
            }
            Operand::Apply(head, operation, _) => {
                self.apply(head, operation, operands).ok_or(Untraceable)?
            }
        };
        self.held.push(value.clone());
        Ok(value)
    }

    fn path(&mut self, register: u32, steps: &[usize]) -> Value<'a> {
        let root = self.state.top().registers[register as usize].clone();
        steps.iter().fold(self.fix(root), |parent, &index| {
            let child = self.child(&parent, index);
            self.fix(child)
        })
    }

    /// Makes a phrase known by checking that it is the one that is there now. That is how the body
    /// of a function comes to be traced. Leaves other than names are mostly data, which varies.
    fn fix(&mut self, value: Value<'a>) -> Value<'a> {
        let Some(slot) = value.slot().filter(|_| self.state.deferred(&value).is_none()) else {
            return value;
        };
        match self.slots()[slot] {
            Term::Phrase(phrase)
                if phrase.atom().is_none_or(|leaf| leaf.head == Constructor::NAME) =>
            {
                if !self.state.slot_mut(slot).is_fixed {
                    self.emit(Action::IsPhrase(slot, phrase), 0);
                    self.state.slot_mut(slot).is_fixed = true;
                }
                Value::Known(Term::Phrase(phrase))
            }
            _ => value,
        }
    }

    /// What a value is now, to the depth of its children.
    pub fn peek(&self, value: &Value<'a>) -> Term<'a> {
        let now = |value: &Value<'a>| value.get(self.slots()).clone();
        match self.state.deferred(value) {
            Some(Deferred::Build(head, children)) => {
                let made = children.iter().filter(|child| self.state.deferred(child).is_none());
                Term::build(*head, made.map(now))
            }
            Some(Deferred::Change(..)) => vacant(),
            None => now(value),
        }
    }

    pub fn head(&mut self, mut value: Value<'a>) -> Constructor {
        while let Some(Deferred::Change(_, [context, ..])) = self.state.deferred(&value) {
            value = context.clone();
        }
        if let Some(head) = self.state.slot(&value).and_then(|slot| slot.head) {
            return head;
        }
        let head = value.get(self.slots()).head();
        let Some(slot) = value.slot() else { return head };
        // A step that has just given the term checks its head too, which saves a dispatch.
        let is_newest = self.steps.last().is_some_and(|last| {
            let gives =
                matches!(last.action, Action::Child(..) | Action::Lookup(_) | Action::Compute(..));
            gives && last.target == slot
        });
        if is_newest {
            let expected = Some((head, self.side_exit()));
            self.steps.last_mut().into_iter().for_each(|last| last.expected = expected);
        } else {
            self.emit(Action::HasHead(slot, head), 0);
        }
        self.state.slot_mut(slot).head = Some(head);
        head
    }

    fn child(&mut self, parent: &Value<'a>, index: usize) -> Value<'a> {
        let Some(slot) = parent.slot() else {
            return Value::Known(parent.get(&[]).child(index));
        };
        if let Some(deferred) = self.state.deferred(parent) {
            return deferred.operands()[index].clone();
        }
        let key = Value::Known(Term::Integer(index as i64));
        let child = self.part(parent, &key, |tracer| {
            tracer.result(Action::Child(slot, index), std::slice::from_ref(parent))
        });
        child.expect("fetching a child cannot fail")
    }

    /// What a context binds a key to. A change that has been put off may say so, or not matter.
    pub fn lookup(&mut self, context: &Value<'a>, key: &Value<'a>) -> Option<Value<'a>> {
        let mut below = context.clone();
        while let Some(Deferred::Change(operation, [inner, changed, value])) =
            self.state.deferred(&below)
        {
            match (operation, changed.is(key)) {
                (Operation::Extend | Operation::Update, Some(true)) => return Some(value.clone()),
                (Operation::Extend | Operation::Update, Some(false)) | (Operation::Open, _) => {
                    below = inner.clone();
                }
                _ => {
                    self.force(context);
                    below = context.clone();
                }
            }
        }
        let operands = [below.clone(), key.clone()];
        self.part(&below, key, |tracer| {
            let found = tracer.result(Action::Lookup(operands.clone()), &operands);
            if found.is_none() {
                tracer.ask(Question::Holds(Test::InDomain(false)), [key.clone(), below.clone()]);
            }
            found
        })
    }

    /// Fetches a part of a term, unless that has been done before.
    fn part(
        &mut self,
        whole: &Value<'a>,
        key: &Value<'a>,
        fetch: impl FnOnce(&mut Self) -> Option<Value<'a>>,
    ) -> Option<Value<'a>> {
        let mut parts = self.state.slot(whole).into_iter().flat_map(|slot| &slot.parts);
        if let Some((_, part)) = parts.find(|(own, _)| own.is(key) == Some(true)) {
            return part.clone();
        }
        let part = fetch(self);
        if let Some(slot) = whole.slot() {
            self.state.slot_mut(slot).parts.push((key.clone(), part.clone()));
        }
        part
    }

    pub fn ask(&mut self, question: Question, operands: [Value<'a>; 2]) -> bool {
        operands.iter().for_each(|operand| self.force(operand));
        let [left, right] = operands.each_ref().map(|operand| operand.get(self.slots()).clone());
        let answer = question.ask(&left, &right, self.primitives);
        if operands.iter().any(|operand| operand.slot().is_some()) {
            self.emit(Action::Ask(question, operands, answer), 0);
        }
        answer
    }

    fn apply(
        &mut self,
        head: Constructor,
        operation: Operation,
        operands: Vec<Value<'a>>,
    ) -> Option<Value<'a>> {
        let operand = |index: usize| operands.get(index).cloned().unwrap_or(Value::Known(vacant()));
        let [context, key, value] = std::array::from_fn(operand);
        match operation {
            Operation::Extend | Operation::Open => {}
            Operation::Update => drop(self.lookup(&context, &key)?),
            Operation::Close => {
                if let Some(closed) = self.cancel_scope(&context) {
                    return Some(closed);
                }
                self.ask(Question::HasOpenScope, [context.clone(), key.clone()]).then_some(())?;
            }
            Operation::Lookup => return self.lookup(&context, &key),
            Operation::Size => {
                let mut counted = context;
                while let Some(Deferred::Change(Operation::Open | Operation::Update, [inner, ..])) =
                    self.state.deferred(&counted)
                {
                    counted = inner.clone();
                }
                return self
                    .result(Action::Apply(head, operation, vec![counted.clone()]), &[counted]);
            }
            Operation::Infer(_) => return None,
            _ => return self.result(Action::Apply(head, operation, operands.clone()), &operands),
        }
        Some(self.defer(Deferred::Change(operation, [context, key, value])))
    }

    /// Closes a scope that has not really been opened yet. Only the updates of outer keys are left.
    fn cancel_scope(&mut self, context: &Value<'a>) -> Option<Value<'a>> {
        let (mut below, mut updates) = (context.clone(), Vec::<[Value<'a>; 2]>::new());
        loop {
            let Deferred::Change(operation, [inner, key, value]) = self.state.deferred(&below)?
            else {
                return None;
            };
            below = inner.clone();
            match operation {
                Operation::Open => break,
                Operation::Update => updates.push([key.clone(), value.clone()]),
                Operation::Extend if updates.iter().all(|[own, _]| own.is(key).is_some()) => {
                    updates.retain(|[own, _]| own.is(key) == Some(false));
                }
                _ => return None,
            }
        }
        Some(updates.into_iter().rfold(below, |context, [key, value]| {
            self.defer(Deferred::Change(Operation::Update, [context, key, value]))
        }))
    }

    fn free_slot(&mut self) -> usize {
        let slots = &mut self.state.slots;
        let index = slots.iter().position(Option::is_none).unwrap_or(slots.len());
        slots.resize(slots.len().max(index + 1), None);
        self.specialiser.widen(self.base, index + 1);
        index
    }

    fn defer(&mut self, deferred: Deferred<'a>) -> Value<'a> {
        let head = if let Deferred::Build(head, _) = deferred { Some(head) } else { None };
        let index = self.free_slot();
        *self.state.slot_mut(index) = Slot { head, deferred: Some(deferred), ..Slot::default() };
        Value::Slot(index)
    }

    /// What a step gives, if it is defined. It is not kept if all its operands are known.
    fn result(&mut self, action: Action<'a>, operands: &[Value<'a>]) -> Option<Value<'a>> {
        operands.iter().for_each(|operand| self.force(operand));
        let target = self.free_slot();
        self.emit(action, target).then_some(())?;
        if operands.iter().all(|operand| operand.slot().is_none()) {
            self.steps.pop();
            let slot = &mut self.specialiser.slots[self.base + target];
            return Some(Value::Known(std::mem::replace(slot, vacant())));
        }
        self.state.slot_mut(target);
        Some(Value::Slot(target))
    }

    /// Makes a term that has been put off.
    pub fn force(&mut self, value: &Value<'a>) {
        let Some(target) = value.slot() else { return };
        self.release_old_value(value, target);
        let Some(deferred) = self.state.deferred(value).cloned() else { return };
        deferred.operands().iter().for_each(|operand| deep(|| self.force(operand)));
        let (action, parts) = match deferred {
            Deferred::Build(head, children) => {
                let numbers = (0..).map(|index| Value::Known(Term::Integer(index)));
                let parts = numbers.zip(children.iter().cloned().map(Some)).collect();
                (Action::Build(head, children), parts)
            }
            Deferred::Change(operation, [context, key, bound]) => {
                // Whatever else points at the context would have it copied.
                self.free(&self.state.live(&self.held), Vec::new());
                let binds = matches!(operation, Operation::Extend | Operation::Update);
                let parts = Vec::from_iter(binds.then(|| (key.clone(), Some(bound.clone()))));
                *self.state.slot_mut(target) = Slot { parts: parts.clone(), ..Slot::default() };
                let dead = context.slot().filter(|&slot| !self.state.live(&self.held)[slot]);
                dead.into_iter().for_each(|slot| self.state.slots[slot] = None);
                (Action::Change(operation, [dead.map_or(context, Value::Take), key, bound]), parts)
            }
        };
        self.emit(action, target);
        let slot = self.state.slot_mut(target);
        (slot.deferred, slot.parts) = (None, parts);
    }

    /// The new value of an update may be a change of the old one, as when an array is kept in a
    /// store. If the store lets go of it first, that change can be made in place.
    fn release_old_value(&mut self, value: &Value<'a>, target: usize) {
        let Some(Deferred::Change(Operation::Update, [context, key, new])) =
            self.state.deferred(value).cloned()
        else {
            return;
        };
        let parts = self.state.deferred(&new).into_iter().flat_map(Deferred::operands);
        let is_change = |part| matches!(self.state.deferred(part), Some(Deferred::Change(..)));
        if parts.chain([&new]).any(is_change) {
            let vacate = [context, key.clone(), Value::Known(vacant())];
            let vacated = self.defer(Deferred::Change(Operation::Update, vacate));
            self.state.slot_mut(target).deferred =
                Some(Deferred::Change(Operation::Update, [vacated, key, new]));
        }
    }
}
