//! Traces a premise that is a judgment: in line, or as a call of its own routine.

use super::state::{Activation, Deferred};
use super::step::Value;
use super::tracer::{TRACE_FUEL, Tracer, Untraceable};
use super::{Goal, Transfer};
use crate::core::term::Term;
use crate::engine::machine::code::{Call, Instruction};
use crate::engine::machine::dispatch::LeafOutput;
use crate::engine::machine::operand::Operand;

/// Instructions that one routine may trace before it stops taking in its premises' rules. Paths
/// never join, so a row of `if`s would double them at each.
const ROUTINE_INSTRUCTIONS: usize = 2_000;

impl<'a> Tracer<'_, '_, 'a> {
    /// Answers a call if the machine would do so without a frame, and says whether it has. Only the
    /// inputs that a leaf gives back are moved, and a later failure's message shows the others.
    pub fn leaf(&mut self, call: &Call) -> Result<bool, Untraceable> {
        let dispatch = &self.routines.dispatches[call.judgment];
        if !call.is_plain || dispatch.routes.iter().all(|route| route.leaf.is_none()) {
            return Ok(false);
        }
        let subject = self.operand(&call.inputs[dispatch.input])?;
        let Some(leaf) = &dispatch.routes[self.head(subject.clone()).index()].leaf else {
            return Ok(false);
        };
        let mut outputs = Vec::new();
        if let Some(context) = leaf.lookup {
            let context = self.operand(&call.inputs[context])?;
            let Some(found) = self.lookup(&context, &subject) else { return Ok(false) };
            outputs.push(found);
        }
        let operands = leaf.outputs.iter().map(|output| match *output {
            LeafOutput::Atom(atom) => Operand::Atom(atom),
            LeafOutput::Subject => call.inputs[dispatch.input].clone(),
            LeafOutput::Input(input) => call.inputs[input].clone(),
        });
        outputs.extend(self.operands(&Vec::from_iter(operands))?);
        self.state.top().registers.extend(outputs);
        self.state.tally.steps += 1;
        self.state.tally.last_rule = Some(leaf.rule);
        Ok(true)
    }

    /// The transfer, if the call ends the trace.
    pub fn call(
        &mut self,
        call: &Call,
        instruction: &Instruction,
        is_tail: bool,
    ) -> Result<Option<Transfer>, Untraceable> {
        let inputs = self.operands(&call.inputs)?;
        let terms: Vec<Term<'a>> = inputs.iter().map(|input| self.peek(input)).collect();
        let goal = Goal::new(call.judgment, &terms);
        drop(terms);
        let is_inlined = self.should_inline(goal, &inputs, is_tail);
        self.state.tally.steps += 1;
        self.state.tally.last_call = Some(instruction.site);
        let replaced = is_tail.then(|| self.state.activations.pop()).flatten();
        let mut goals = replaced.map_or(Vec::new(), |activation| activation.goals);
        if is_inlined || self.is_attempting() {
            goals.push(goal);
            let address = self.routines.dispatches[call.judgment].address;
            let activation = Activation { address, registers: inputs, attempt: None, goals };
            self.state.activations.push(activation);
            return if is_inlined { Ok(None) } else { Err(Untraceable) };
        }
        let callee = self.specialiser.routine(self.routines, goal, inputs.len());
        self.pass(inputs);
        if self.state.activations.is_empty() {
            return Ok(Some(Transfer::Jump(callee)));
        }
        let tally = std::mem::take(&mut self.state.tally);
        let (width, waiting) = (self.state.slots.len(), self.point(self.state.clone()));
        self.state.misses = 0;
        self.state.top().address = self.after_call();
        self.state.receive(self.specialiser.rules.judgments[call.judgment].outputs.len());
        let next = self.point(self.state.clone());
        self.state.tally = tally;
        Ok(Some(Transfer::Call { callee, width, waiting, next }))
    }

    /// Whether to trace a premise's rules here, instead of calling a routine for it.
    fn should_inline(&mut self, goal: Goal, inputs: &[Value<'a>], is_tail: bool) -> bool {
        let traced = self.specialiser.points[self.routine].instructions;
        if self.state.tally.steps >= TRACE_FUEL / 2 || traced > 2 * ROUTINE_INSTRUCTIONS {
            return false;
        }
        if !self.specialiser.is_recursive[goal.judgment] {
            return true;
        }
        let goals = self.state.activations.iter().flat_map(|activation| &activation.goals);
        let goals: Vec<Goal> = goals.copied().collect();
        // Where the routine's own goal was last taken in.
        let turn = goals.iter().rposition(|&earlier| earlier == goals[0]).unwrap_or(0);
        if self.specialiser.loops.contains(&goal) {
            // A routine that waits for itself is unrolled once, so half its calls make no contexts.
            let waits = self.state.activations.len() > usize::from(is_tail);
            return waits && goal == goals[0] && turn == 0 && traced <= ROUTINE_INSTRUCTIONS / 2;
        }
        let cycle = Vec::from_iter(goals.into_iter().skip(turn).skip_while(|&own| own != goal));
        if !cycle.is_empty() {
            // A cycle is best cut where a closure is applied, since no environment is made yet.
            let cut = cycle.into_iter().find(|goal| goal.is_closure).unwrap_or(goal);
            self.specialiser.loops.extend(cut.has_phrases().then_some(cut));
            return cut != goal;
        }
        let is_known = |input: &Value<'a>| {
            matches!(input, Value::Known(Term::Phrase(_)))
                || matches!(self.state.deferred(input), Some(Deferred::Build(..)))
        };
        if goal.has_phrases() {
            traced <= ROUTINE_INSTRUCTIONS
        } else {
            inputs.iter().any(is_known)
        }
    }

    /// Puts values in the slots after those that are still needed, and frees all others.
    pub fn pass(&mut self, mut values: Vec<Value<'a>>) {
        self.held.clone_from(&values);
        values.iter().for_each(|value| self.force(value));
        let live = self.state.live(&[]);
        let first = live.iter().rposition(|&is_live| is_live).map_or(0, |last| last + 1);
        let (end, mut moves) = (first + values.len(), Vec::new());
        let mut spare = end.max(live.len());
        for target in first..end {
            let (own, later) = values[target - first..].split_at_mut(1);
            if own[0].slot() == Some(target) {
                continue;
            }
            if later.iter().any(|value| value.slot() == Some(target)) {
                moves.push((spare, Value::Take(target)));
                let displaced = later.iter_mut().filter(|value| value.slot() == Some(target));
                displaced.for_each(|value| *value = Value::Slot(spare));
                spare += 1;
            }
            let is_last_use = |slot: &usize| {
                live.get(*slot) != Some(&true)
                    && !(first..target).contains(slot)
                    && later.iter().all(|value| value.slot() != Some(*slot))
            };
            moves.push((
                target,
                own[0].slot().filter(is_last_use).map_or(own[0].clone(), Value::Take),
            ));
        }
        let taken = moves.iter().filter(|(_, value)| matches!(value, Value::Take(_)));
        for slot in taken.filter_map(|(_, value)| value.slot()).chain(first..end) {
            self.state.slots.get_mut(slot).map(Option::take);
        }
        self.specialiser.widen(self.base, spare);
        self.free(&live, moves);
        self.state.slots.truncate(first);
    }
}
