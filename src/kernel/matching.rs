//! Whether two terms are the same down to their scopes, and whether a conclusion matches a judgment.

use super::{Kernel, build, operands};
use crate::core::builtin::{Condition, Evaluator, Operation};
use crate::core::equality::{Equality, Parts};
use crate::core::grammar::{Pattern, Shape};
use crate::core::rules::{Action, RuleId};
use crate::core::substitution::rename_binder;
use crate::core::term::{Change, Context, Term};
use crate::stack::deep;

/// Contexts with an open scope agree only if the same changes made them.
struct WithScopes;

/// Whether one term can stand for the other in any rule. Equal contexts may differ in their scopes.
pub(super) fn same<'a>(equality: &mut Equality<'a>, left: &Term<'a>, right: &Term<'a>) -> bool {
    WithScopes.agree(equality, left, right)
}

impl<'a> Parts<'a> for WithScopes {
    fn agree(&mut self, equality: &mut Equality<'a>, one: &Term<'a>, other: &Term<'a>) -> bool {
        match (one, other) {
            (Term::Context(left), Term::Context(right)) => {
                let is_flat = |own: &Context<'a>| own.level() == 0 && own.size() == left.size();
                deep(|| same_context(equality, left, right))
                    || is_flat(left)
                        && is_flat(right)
                        && left.general() == right.general()
                        && equality.compare(one, other, self)
            }
            _ => equality.compare(one, other, self),
        }
    }
}

fn same_context<'a>(equality: &mut Equality<'a>, left: &Context<'a>, right: &Context<'a>) -> bool {
    let is_empty = |context: &Context<'a>| context.size() == 0 && context.level() == 0;
    if left.address() == right.address() || is_empty(left) && is_empty(right) {
        return true;
    }
    let Some(((left, one), (right, other))) = left.history().zip(right.history()) else {
        return false;
    };
    let same_change = match (one, other) {
        (Change::Extend(key, value), Change::Extend(other_key, other))
        | (Change::Update(key, value), Change::Update(other_key, other)) => {
            key.is(other_key) && same(equality, value, other)
        }
        (Change::Open, Change::Open) | (Change::Close, Change::Close) => true,
        (Change::Intersect(_, dropped), Change::Intersect(_, other)) => dropped == other,
        _ => false,
    };
    same_change && deep(|| same_context(equality, left, right))
}

impl<'a> Kernel<'a> {
    /// Whether the conclusion of a rule matches the inputs of a judgment.
    pub(super) fn matches(
        &mut self,
        evaluator: &mut Evaluator<'_, 'a>,
        rule: RuleId,
        judgment: &Term<'a>,
    ) -> bool {
        let rule = self.rules.rule(rule);
        let (clause, unmatched) = (&rule.clause, Term::ERROR);
        let mut values = vec![unmatched; clause.sorts.len()];
        let mut inputs = rule.conclusion.inputs.iter();
        inputs.all(|&slot| {
            self.bind(evaluator, &clause.conclusion[slot], judgment.child(slot), &mut values)
        }) && values
            .iter()
            .zip(&clause.sorts)
            .all(|(value, &sort)| self.membership.contains(evaluator.grammar, sort, value))
            && clause.steps[..clause.guards].iter().all(|step| {
                let value = match step.action {
                    Action::Apply(operation) => {
                        evaluator.apply(step.head, operation, operands(step, &values))
                    }
                    Action::Decide(Condition::Lookup) => {
                        evaluator.apply(step.head, Operation::Lookup, operands(step, &values))
                    }
                    Action::Decide(_) | Action::Derive(_) => {
                        Some(build(&step.operands[0], &values))
                    }
                };
                value
                    .zip(step.result.as_ref())
                    .is_some_and(|(value, result)| self.bind(evaluator, result, value, &mut values))
            })
    }

    fn bind(
        &mut self,
        evaluator: &mut Evaluator<'_, 'a>,
        pattern: &Pattern,
        mut term: Term<'a>,
        values: &mut [Term<'a>],
    ) -> bool {
        let (head, children) = match &pattern.shape {
            Shape::Variable(variable) if values[variable.index()].is_error() => {
                values[variable.index()] = term;
                return true;
            }
            Shape::Node(head, children) if *head == term.head() => (*head, children),
            _ => return self.equality.equal(&build(pattern, values), &term),
        };
        for &(slot, _) in &evaluator.grammar.production(head).binders {
            let name = build(&children[slot], values);
            if name.head() == term.child(slot).head() && !name.is(&term.child(slot)) {
                term = rename_binder(evaluator.grammar, evaluator.names, (&term, slot), &name)
                    .unwrap_or(term);
            }
        }
        children
            .iter()
            .zip(term.children())
            .all(|(pattern, child)| self.bind(evaluator, pattern, child, values))
    }
}
