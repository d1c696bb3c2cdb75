//! Decides side conditions.

use super::Machine;
use crate::engine::operand::Operand;
use crate::grammar::Condition;
use crate::rules::{Truth, Undefined};
use crate::term::{Constructor, Mismatch, Term};

impl<'a> Machine<'_, 'a> {
    #[inline(always)]
    pub(super) fn equal(&mut self, left: &Operand, right: &Operand) -> Result<Truth, Undefined> {
        let (left, right) = (self.term(left)?, self.term(right)?);
        if left.atom().is_some_and(|atom| Some(atom) == right.atom()) && !left.is_error() {
            return Ok(Truth::Yes);
        }
        let unified = self.primitives.unknowns.unify(&left, &right);
        self.infinite = unified == Err(Mismatch::Infinite);
        match unified {
            Ok(unsure) => Ok(if unsure { Truth::Unsure } else { Truth::Yes }),
            Err(Mismatch::TooLarge) => Err(Undefined::TooLarge),
            Err(_) => Ok(Truth::No),
        }
    }

    #[inline(always)]
    pub(super) fn lookup(&mut self, context: &Operand, key: &Operand) -> Result<Truth, Undefined> {
        let key = self.term(key)?.atom().filter(|key| key.head != Constructor::ERROR);
        let find =
            |context: &Term<'a>| Some(context.context()?.get(key?).map(|it| it.value.clone()));
        let found = match context.borrow(&self.registers[self.base..]) {
            Some(context) => find(context),
            None => find(&self.term(context)?),
        };
        let (truth, value) = match found {
            Some(Some(value)) => (Truth::Yes, value),
            Some(None) => return Ok(Truth::No),
            None => (Truth::Unsure, Term::ERROR),
        };
        self.registers.push(value);
        Ok(truth)
    }

    pub(super) fn decide(
        &mut self,
        condition: Condition,
        left: &Operand,
        right: &Operand,
    ) -> Result<Truth, Undefined> {
        let (left, right) = (self.term(left)?, self.term(right)?);
        Ok(self.primitives.decide(condition, &left, &right))
    }
}
