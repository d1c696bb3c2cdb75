//! Finds the last use of each context, where it is moved so that it can be changed in place.

use super::{Compiler, Progress};
use crate::core::builtin::Condition;
use crate::core::rules::RuleId;
use crate::core::rules::plan::{Expression, Plan};
use crate::engine::machine::operand::Operand;

impl Compiler<'_> {
    /// The operands of the next premise or of the conclusion, with contexts moved at their last
    /// use.
    pub(super) fn operands(
        &self,
        expressions: &[Expression],
        rules: &[RuleId],
        progress: Progress,
    ) -> Box<[Operand]> {
        let mut operands: Box<[Operand]> =
            expressions.iter().map(|value| self.operand(value)).collect();
        if self.mode.record || progress.attempting || self.mode.recover && rules.len() > 1 {
            return operands;
        }
        let first = self.plan(rules[0]);
        for (register, &sort) in first.registers.iter().enumerate() {
            if self.rules.grammar.is_map(sort)
                && !rules.iter().any(|&rule| self.needs(rule, first, progress.done, register))
            {
                Operand::take_last(&mut operands, register as u32);
            }
        }
        operands
    }

    /// Whether `rule` reads a register after the next goal of `asked`.
    fn needs(&self, rule: RuleId, asked: &Plan, done: usize, register: usize) -> bool {
        let plan = self.plan(rule);
        let Some((stage, later)) = plan.stages[done..].split_first() else { return false };
        let is_lookup = |form| self.rules.grammar.condition(form) == Some(Condition::Lookup);
        // A report of a later failure says where the names that were looked up are declared.
        let explains = self.mode.recover
            && (!later.is_empty() || !stage.tests.is_empty())
            && plan.stages[..done]
                .iter()
                .any(|earlier| is_lookup(earlier.form) && earlier.inputs[0].reads(register));
        explains
            || !stage.same_goal(&asked.stages[done])
            || plan.stages[done..]
                .iter()
                .flat_map(|stage| &stage.tests)
                .any(|test| test.reads(register))
            || later
                .iter()
                .flat_map(|stage| &stage.inputs)
                .chain(&plan.outputs)
                .any(|value| value.reads(register))
    }
}
