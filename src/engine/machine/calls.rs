//! Enters and leaves judgments, and moves their inputs and outputs among the registers.

use super::code::{Address, Call, Routines, Site};
use super::dispatch::{Leaf, LeafOutput};
use super::operand::Operand;
use super::{DONE, Machine, Next, TRACED_CALLS};
use crate::core::term::{Constructor, Term};
use crate::engine::Undefined;

impl<'a> Machine<'_, 'a> {
    /// Pushes all the operands or none, and says where they start.
    #[inline(always)]
    pub(super) fn push_all(&mut self, operands: &[Operand]) -> Result<usize, Undefined> {
        let first = self.registers.len();
        for operand in operands {
            let term = self.term(operand).inspect_err(|_| self.registers.truncate(first))?;
            self.registers.push(term);
        }
        Ok(first)
    }

    /// Makes the operands the current frame's only registers.
    #[inline(always)]
    pub(super) fn replace_frame(&mut self, operands: &[Operand]) -> Result<(), Undefined> {
        // Moving terms through memory stalls the processor, so the usual counts avoid it.
        match operands {
            [only] => {
                let only = self.term(only)?;
                self.registers.truncate(self.base);
                self.registers.push(only);
            }
            [first, second] => {
                let (first, second) = (self.term(first)?, self.term(second)?);
                self.registers.truncate(self.base);
                self.registers.push(first);
                self.registers.push(second);
            }
            _ => {
                let first = self.push_all(operands)?;
                self.keep_from(first);
            }
        }
        Ok(())
    }

    /// Gives a leaf's outputs, unless its lookup fails or the fuel is nearly gone.
    #[inline(always)]
    pub(super) fn run_leaf(
        &mut self,
        leaf: &Leaf,
        inputs: &[Operand],
        subject: Term<'a>,
    ) -> Result<bool, Undefined> {
        if self.fuel <= TRACED_CALLS {
            return Ok(false);
        }
        if let Some(context) = leaf.lookup {
            let context =
                inputs[context].borrow(&self.registers[self.base..]).and_then(Term::context);
            let key = subject.atom().filter(|key| key.head != Constructor::ERROR);
            let Some(found) = context.zip(key).and_then(|(context, key)| context.get(key)) else {
                return Ok(false);
            };
            self.registers.push(found.value.clone());
        }
        for output in &leaf.outputs {
            let output = match *output {
                LeafOutput::Atom(atom) => atom.into(),
                LeafOutput::Subject => subject.clone(),
                LeafOutput::Input(input) => self.term(&inputs[input])?,
            };
            self.registers.push(output);
        }
        (self.fuel, self.last_rule) = (self.fuel - 1, Some(leaf.rule));
        self.count(leaf.rule);
        Ok(true)
    }

    /// Drops the current frame's registers below `first`.
    #[inline(always)]
    pub(super) fn keep_from(&mut self, first: usize) {
        let count = self.registers.len() - first;
        for index in 0..count {
            self.registers.swap(self.base + index, first + index);
        }
        self.registers.truncate(self.base + count);
    }

    #[inline(always)]
    pub(super) fn enter(
        &mut self,
        routines: &Routines,
        call: &Call,
        site: Site,
        start: Address,
    ) -> Next {
        self.last_call = Some(site);
        if self.fuel <= self.next_limit_check {
            return self.pause(routines, call.judgment, site, start);
        }
        self.fuel -= 1;
        Ok(start)
    }

    #[inline(always)]
    pub(super) fn leave(&mut self) -> Address {
        let Some(frame) = self.frames.pop() else { return DONE };
        (self.base, self.failed) = (frame.base as usize, frame.failed);
        frame.next
    }
}
