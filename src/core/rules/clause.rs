//! A rule in the one form that the solver runs and the kernel checks: a Horn clause.
//!
//! Invariant: no pattern here holds an operation. Each operation is a step of its own, which gives
//! its value to a variable of its own.

use super::{Claim, Consequence, Metavariable};
use crate::core::builtin::{Condition, Operation, Test};
use crate::core::grammar::{Grammar, Pattern, Role, Shape, SortId, Variable};
use crate::core::term::Constructor;

/// Whenever the steps hold, so does the conclusion.
#[derive(Clone, Debug, Default)]
pub(crate) struct Clause {
    /// The sort of each variable: the rule's metavariables, then the values of operations.
    pub sorts: Vec<SortId>,
    pub conclusion: Vec<Pattern>,
    pub steps: Vec<Step>,
    /// How many of the first steps belong to matching the conclusion's inputs.
    pub guards: usize,
}

/// A judgment, a side condition or an operation.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub action: Action,
    /// Its production.
    pub head: Constructor,
    /// All the slots of a judgment, or what a built-in takes.
    pub operands: Vec<Pattern>,
    /// What is matched against the value of a built-in. An operation's has that operation's place.
    pub result: Option<Pattern>,
    /// The premise that it comes from. The index past the last stands for the conclusion.
    pub premise: usize,
    /// Whether it is a built-in of a premise marked `else warn`, whose rule goes on if it fails.
    pub only_warns: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Derive(usize),
    Decide(Condition),
    Apply(Operation),
}

struct Elaborator<'e> {
    grammar: &'e Grammar,
    clause: Clause,
    /// Which metavariables have been met.
    seen: Vec<bool>,
    premise: usize,
}

impl Action {
    /// Whether a suspended step has a result after its operands.
    pub fn has_result(self) -> bool {
        matches!(self, Action::Apply(_) | Action::Decide(Condition::Lookup | Condition::Equal))
    }

    /// The test, if it is one whose first operand can be chosen from a set.
    pub fn test_on_members(self) -> Option<Test> {
        match self {
            Action::Decide(Condition::Test(test)) if test.picks_members() => Some(test),
            _ => None,
        }
    }

    /// What a step with this production does.
    #[inline]
    pub fn of(grammar: &Grammar, head: Constructor) -> Option<Self> {
        match *grammar.role(head) {
            Role::Judgment(judgment) => Some(Action::Derive(judgment)),
            Role::Condition(condition) => Some(Action::Decide(condition)),
            Role::Operation(operation) => Some(Action::Apply(operation)),
            _ => None,
        }
    }
}

impl Clause {
    /// The clause of a rule, or with no conclusion, the goal that some claims all hold.
    pub fn new<'c>(
        grammar: &Grammar,
        metavariables: &[Metavariable],
        premises: impl ExactSizeIterator<Item = &'c Claim>,
        conclusion: Option<&Claim>,
    ) -> Self {
        let (sorts, count) =
            (metavariables.iter().map(|metavariable| metavariable.sort).collect(), premises.len());
        let (clause, seen) =
            (Clause { sorts, ..Clause::default() }, vec![false; metavariables.len()]);
        let mut elaborator = Elaborator { grammar, clause, seen, premise: count };
        let mut slots = conclusion.map(|claim| claim.slots.clone()).unwrap_or_default();
        let (inputs, outputs) =
            conclusion.map(|claim| (&claim.inputs[..], &claim.outputs[..])).unwrap_or_default();
        let comparisons = elaborator.matched(&mut slots, inputs);
        elaborator.compare(comparisons);
        elaborator.clause.guards = elaborator.clause.steps.len();
        for (index, premise) in premises.enumerate() {
            let first = elaborator.clause.steps.len();
            elaborator.premise = index;
            elaborator.claim(premise);
            if premise.consequence() == Consequence::Warn
                && grammar.condition(premise.form).is_some()
            {
                elaborator.clause.steps[first..].iter_mut().for_each(|step| step.only_warns = true);
            }
        }
        elaborator.premise = count;
        outputs.iter().for_each(|&slot| elaborator.built(&mut slots[slot]));
        Clause { conclusion: slots, ..elaborator.clause }
    }
}

impl Elaborator<'_> {
    fn claim(&mut self, claim: &Claim) {
        let Some(action) = Action::of(self.grammar, claim.form) else { return };
        let mut slots = claim.slots.clone();
        claim.inputs.iter().for_each(|&slot| self.built(&mut slots[slot]));
        let comparisons = self.matched(&mut slots, &claim.outputs);
        let result = match action {
            Action::Derive(_) => None,
            _ => claim.outputs.first().map(|&slot| slots.remove(slot)),
        };
        self.clause.steps.push(Step {
            action,
            head: claim.form,
            operands: slots,
            result,
            premise: self.premise,
            only_warns: false,
        });
        self.compare(comparisons);
    }

    fn temporary(&mut self) -> Pattern {
        self.clause.sorts.push(SortId::ANY);
        Shape::Variable(Variable(self.clause.sorts.len() as u32 - 1)).into()
    }

    /// Makes a step of each operation in a pattern whose value is wanted, innermost first.
    fn built(&mut self, pattern: &mut Pattern) {
        let (head, children) = match &mut pattern.shape {
            Shape::Variable(variable) => return self.seen[variable.index()] = true,
            Shape::Atom(_) => return,
            Shape::Node(head, children) => (*head, children),
        };
        children.iter_mut().for_each(|child| self.built(child));
        *pattern = match Action::of(self.grammar, head) {
            Some(Action::Apply(Operation::Compute)) => children.remove(0),
            Some(action) => {
                let (action, head) = match action {
                    Action::Apply(Operation::Lookup) => (
                        Action::Decide(Condition::Lookup),
                        self.grammar.lookup_in(self.grammar.production(head).slots[0]),
                    ),
                    _ => (action, head),
                };
                let (operands, result) =
                    (std::mem::take(children), Pattern { span: pattern.span, ..self.temporary() });
                self.clause.steps.push(Step {
                    action,
                    head,
                    operands,
                    result: Some(result.clone()),
                    premise: self.premise,
                    only_warns: false,
                });
                result
            }
            None => return,
        };
    }

    /// Takes out of some slots the parts that can only be compared with what they are matched
    /// against, and gives each with the variable that now stands for it. Those are operations, and
    /// contexts that are known already, since an equal context may have other scopes.
    fn matched(&mut self, slots: &mut [Pattern], which: &[usize]) -> Vec<[Pattern; 2]> {
        let chosen = slots.iter_mut().enumerate().filter(|(slot, _)| which.contains(slot));
        let (mut pending, mut comparisons) =
            (Vec::from_iter(chosen.map(|(_, pattern)| pattern).rev()), Vec::new());
        while let Some(pattern) = pending.pop() {
            let is_compared = match pattern.shape {
                Shape::Variable(variable) => {
                    std::mem::replace(&mut self.seen[variable.index()], true)
                        && self.grammar.is_map(self.clause.sorts[variable.index()])
                }
                Shape::Node(head, _) => Action::of(self.grammar, head).is_some(),
                Shape::Atom(_) => false,
            };
            if is_compared {
                let variable = self.temporary();
                comparisons.push([std::mem::replace(pattern, variable.clone()), variable]);
            } else if let Shape::Node(_, children) = &mut pattern.shape {
                pending.extend(children.iter_mut().rev());
            }
        }
        comparisons
    }

    fn compare(&mut self, comparisons: Vec<[Pattern; 2]>) {
        for [mut value, variable] in comparisons {
            self.built(&mut value);
            let (action, head) = (Action::Decide(Condition::Equal), self.grammar.equation());
            self.clause.steps.push(Step {
                action,
                head,
                operands: vec![value],
                result: Some(variable),
                premise: self.premise,
                only_warns: false,
            });
        }
    }
}
