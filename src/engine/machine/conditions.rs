//! Decides the premises that need no call: side conditions, and relations that are used as tests.

use super::code::{Instruction, Routines, Site};
use super::operand::Operand;
use super::{Machine, Next};
use crate::core::builtin::Test;
use crate::core::grammar::SortId;
use crate::core::term::{Constructor, Term};
use crate::core::variables::Mismatch;
use crate::engine::derivation::Builder;
use crate::engine::solver::{Solver, Underived};
use crate::engine::{Limit, Mode, Primitives, Truth, Undefined};
use crate::text::Span;

/// One use of a premise, by the place of its rule's phrase.
pub(crate) type PremiseUse = (Site, Option<Span>);

/// Where the machine's one pass may not have given the solver's answer.
#[derive(Default)]
pub(crate) struct Uncertainty {
    /// The tests that were taken to hold while a type was unknown, and proved false in the end.
    pub refuted: Vec<PremiseUse>,
    /// Whether it chose a rule by solving a type, so that a rejection may be that choice's fault.
    pub may_have_missed: bool,
    /// Whether it has stopped at what only the solver can do.
    pub needs_solver: bool,
}

impl<'a> Machine<'_, 'a> {
    #[inline(always)]
    pub(super) fn equal(
        &mut self,
        left: &Operand,
        right: &Operand,
        instruction: &Instruction,
    ) -> Result<Truth, Undefined> {
        let (left, right) = (self.term(left)?, self.term(right)?);
        if left.atom().is_some_and(|atom| Some(atom) == right.atom()) && !left.is_error() {
            return Ok(Truth::Yes);
        }
        let mark = self.primitives.variables.mark();
        let unified = self.primitives.variables.unify(&left, &right);
        self.infinite = unified == Err(Mismatch::Infinite);
        self.uncertainty.may_have_missed |=
            instruction.chooses() && self.primitives.variables.has_changed_since(mark);
        match unified {
            Ok(unsure) => Ok(if unsure { Truth::Unsure } else { Truth::Yes }),
            Err(Mismatch::TooLarge) => Err(Undefined::TooLarge),
            Err(_) => Ok(Truth::No),
        }
    }

    #[inline(never)]
    pub(super) fn is_of(
        &mut self,
        operand: &Operand,
        sort: SortId,
        instruction: &Instruction,
    ) -> Result<Truth, Undefined> {
        let (term, mark) = (self.term(operand)?, self.primitives.variables.mark());
        let variables = &mut *self.primitives.variables;
        if !variables.admit(&term, sort.into()) {
            variables.undo(mark);
            return Ok(Truth::No);
        }
        self.uncertainty.may_have_missed |=
            instruction.chooses() && variables.has_changed_since(mark);
        Ok(if term.has_error() { Truth::Unsure } else { Truth::Yes })
    }

    #[inline(always)]
    pub(super) fn lookup(&mut self, context: &Operand, key: &Operand) -> Result<Truth, Undefined> {
        let key = self.term(key)?.atom().filter(|key| key.head != Constructor::ERROR);
        let find = |context: &Term<'a>| {
            Some(context.context()?.get(key?).map(|binding| binding.value.clone()))
        };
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

    /// A test on a type that is not yet known is taken to hold, and made again at the end.
    pub(super) fn decide(
        &mut self,
        test: Test,
        [left, right]: &[Operand; 2],
        instruction: &Instruction,
    ) -> Result<Truth, Undefined> {
        let (left, right) = (self.term(left)?, self.term(right)?);
        if let Some(truth) = self.primitives.decide(test, &left, &right)? {
            return Ok(truth);
        }
        let judgment = self.rules.rule(instruction.site.rule).judgment;
        let premise_use = (
            instruction.site,
            self.subject_among(judgment, &self.registers[self.base..]).and_then(Term::span),
        );
        self.uncertainty.may_have_missed |=
            instruction.chooses() || self.choices.iter().any(|choice| choice.is_between_rules);
        if self.refuted.contains(&premise_use) {
            // Two uses of a premise that cannot be told apart may differ.
            self.uncertainty.may_have_missed |= premise_use.1.is_none();
            return Ok(Truth::No);
        }
        self.postponed.push((premise_use, test, [left, right]));
        Ok(Truth::Yes)
    }

    /// Makes the postponed tests. A type variable that is still unsolved differs from all else.
    pub(super) fn decide_postponed(&mut self) {
        for (premise_use, test, [left, right]) in std::mem::take(&mut self.postponed) {
            match self.primitives.decide(test, &left, &right) {
                Ok(Some(Truth::No)) => self.uncertainty.refuted.push(premise_use),
                Ok(Some(_)) => {}
                Ok(None) | Err(_) => self.uncertainty.needs_solver |= test != Test::Unequal,
            }
        }
    }

    pub(super) fn read(&mut self, sort: SortId) -> bool {
        // A prompt must be seen before the program waits for its answer.
        self.flush();
        let value = self.primitives.read(self.streams, self.position, sort);
        self.position += 1;
        value.map(|value| self.registers.push(value)).is_some()
    }

    /// Writes the output that no rule can take back any more, and says whether anyone reads it.
    pub(super) fn flush(&mut self) -> bool {
        if self.output.is_empty() || !self.choices.is_empty() {
            return true;
        }
        let is_read = self.streams.write(&self.output);
        self.flushed += self.output.len();
        self.output.clear();
        is_read
    }

    /// Asks the solver whether a relation holds of known terms.
    pub(super) fn search(
        &mut self,
        routines: &Routines,
        goal: &Operand,
        instruction: &Instruction,
    ) -> Result<Next, Undefined> {
        let goal = self.term(goal)?;
        if goal.has_error() {
            self.recorder.iter_mut().for_each(|recorder| recorder.unsure(&goal));
            return Ok(Ok(instruction.unsure));
        }
        if self.primitives.variables.first_unknown(&goal)?.is_some() {
            self.uncertainty.needs_solver = true;
            return Ok(Err(self.stop(routines, Limit::Unknowns, instruction.site)));
        }
        let Primitives { evaluator, variables, .. } = &mut self.primitives;
        let primitives = Primitives::new(evaluator.grammar, evaluator.names, variables, false);
        let mut solver =
            Solver::new(self.rules, primitives, Some(self.streams), self.budget.search)
                .after_words(self.position)
                .counting(self.uses);
        let (mode, mut unrecorded) = (
            Mode { record: self.recorder.is_some(), ..self.mode },
            Builder::new(self.nodes, self.budget.nodes),
        );
        let builder =
            self.recorder.as_mut().map_or(&mut unrecorded, |recorder| &mut recorder.builder);
        let derived = solver.derive(&goal, mode, builder);
        (self.position, self.budget.search) =
            (solver.position(), solver.fuel.min(self.budget.search));
        Ok(match derived {
            Ok((node, output)) => {
                self.recorder
                    .as_mut()
                    .zip(node)
                    .into_iter()
                    .for_each(|(recorder, node)| recorder.derived(node));
                self.output += &output;
                Ok(instruction.next)
            }
            Err(Underived::Failed(failure, output)) => {
                self.output += &output;
                self.searched = Some(failure);
                Ok(instruction.otherwise)
            }
            Err(Underived::Stopped(limit)) => Err(self.stop(routines, limit, instruction.site)),
        })
    }
}
