//! Checks that an inference is an instance of its rule.
//!
//! Invariant: only this module builds a [`Theorem`]. It reads no text, chooses nothing and unifies
//! nothing, so a fault in a search or in a reader may lose a proof but cannot pass off a false one.
//! A unification variable here is a type variable, which equals only itself.

mod matching;
mod schemes;

use crate::core::builtin::{Condition, Evaluator, Inference, Operation};
use crate::core::equality::Equality;
use crate::core::grammar::{Membership, Pattern, Variable};
use crate::core::rules::{Action, RuleId, RuleSet, Step};
use crate::core::term::{Constructor, Names, Term};
use matching::same;
pub(crate) use schemes::Misuse;

/// A judgment that follows by the rules from what was assumed on the way to it.
#[derive(Debug)]
pub struct Theorem<'a> {
    judgment: Term<'a>,
    assumptions: usize,
    /// How many of those are obligations, which the kernel cannot check.
    obligations: usize,
}

/// Why an inference is no instance of its rule.
#[derive(Debug)]
pub(crate) enum Refusal<'a> {
    /// A value is not of its variable's sort, or a premise is missing or left over.
    Malformed,
    /// The step of the rule's clause with this index does not hold.
    Step(usize),
    /// That step is a `gen` or an `inst` that cannot give the value chosen.
    Scheme(usize, Misuse<'a>),
    /// The rule gives way to this one.
    GivesWay(RuleId),
}

/// Makes theorems of one language.
pub(crate) struct Kernel<'a> {
    rules: &'a RuleSet,
    /// For `=` and `≠`.
    equality: Equality<'a>,
    /// For what one rule hands to another, where the scopes of contexts count too.
    sameness: Equality<'a>,
    schemes: schemes::Schemes<'a>,
    membership: Membership<'a>,
}

/// One use of a rule.
pub(crate) struct Instance<'i, 'a> {
    pub rule: RuleId,
    /// A value for each variable of its clause.
    pub values: &'i [Term<'a>],
    /// The rules that have no derivation for its inputs. No proof could show that, so for `after`
    /// the caller is trusted.
    pub refuted: &'i [RuleId],
}

impl<'a> Theorem<'a> {
    /// A judgment that is taken on trust, as a hole in a proof is.
    pub(crate) fn assume(judgment: Term<'a>) -> Self {
        Self { judgment, assumptions: 1, obligations: 0 }
    }

    /// Whether it rests on the rules alone.
    pub fn is_proved(&self) -> bool {
        self.assumptions == 0
    }

    /// Whether all that it assumes are obligations.
    pub(crate) fn assumes_only_obligations(&self) -> bool {
        self.assumptions == self.obligations
    }
}

impl<'a> Kernel<'a> {
    pub fn new(rules: &'a RuleSet) -> Self {
        let (equality, sameness) = (Equality::new(&rules.grammar), Equality::new(&rules.grammar));
        let schemes = schemes::Schemes::new(&rules.grammar);
        Self { rules, equality, sameness, schemes, membership: Membership::default() }
    }

    /// The conclusion of an instance, given a theorem for each judgment among its premises.
    pub fn infer(
        &mut self,
        names: &mut Names,
        Instance { rule, values, refuted }: Instance<'_, 'a>,
        premises: &[Theorem<'a>],
    ) -> Result<Theorem<'a>, Refusal<'a>> {
        let (grammar, rule) = (&self.rules.grammar, self.rules.rule(rule));
        let clause = &rule.clause;
        let is_sorted = values.len() == clause.sorts.len()
            && values.iter().zip(&clause.sorts).all(|(value, &sort)| {
                !value.is_error() && self.membership.contains(grammar, sort, value)
            });
        let wanted = clause.steps.iter().filter(|step| matches!(step.action, Action::Derive(_)));
        if !is_sorted || wanted.count() != premises.len() {
            return Err(Refusal::Malformed);
        }
        let (mut evaluator, mut proved) =
            (Evaluator { grammar, names, record: true }, premises.iter());
        for (index, step) in clause.steps.iter().enumerate() {
            match self.holds(&mut evaluator, step, values, &mut proved) {
                Ok(true) => {}
                Ok(false) if step.only_warns => {}
                Ok(false) => return Err(Refusal::Step(index)),
                Err(misuse) => return Err(Refusal::Scheme(index, misuse)),
            }
        }
        let judgment = Term::build(
            rule.conclusion.form,
            clause.conclusion.iter().map(|slot| build(slot, values)),
        );
        let mut excluding =
            rule.unless.iter().filter(|&&rival| self.matches(&mut evaluator, rival, &judgment));
        if let Some(&rival) =
            excluding.next().or(rule.after.iter().find(|rival| !refuted.contains(rival)))
        {
            return Err(Refusal::GivesWay(rival));
        }
        // That a rival fails may rest on a test too.
        let is_tested = |step: &&Step| matches!(step.action, Action::Decide(Condition::Tested(_)));
        let own = clause.steps.iter().filter(is_tested).count()
            + usize::from(!rule.after.is_empty() && self.rules.judgments[rule.judgment].is_tested);
        Ok(Theorem {
            judgment,
            assumptions: own + premises.iter().map(|premise| premise.assumptions).sum::<usize>(),
            obligations: own + premises.iter().map(|premise| premise.obligations).sum::<usize>(),
        })
    }

    fn holds(
        &mut self,
        evaluator: &mut Evaluator<'_, 'a>,
        step: &Step,
        values: &[Term<'a>],
        proved: &mut std::slice::Iter<'_, Theorem<'a>>,
    ) -> Result<bool, Misuse<'a>> {
        let operands = || operands(step, values);
        let result = step.result.as_ref().map_or(Term::ERROR, |result| build(result, values));
        Ok(match step.action {
            Action::Derive(_) => proved.next().is_some_and(|Theorem { judgment, .. }| {
                let mut slots = step.operands.iter().zip(judgment.children());
                judgment.head() == step.head
                    && slots.all(|(own, slot)| same(&mut self.sameness, &build(own, values), &slot))
            }),
            Action::Decide(Condition::Lookup) => {
                let [context, key, _] = operands();
                let binding =
                    context.context().zip(key.atom()).and_then(|(context, key)| context.get(key));
                binding.is_some_and(|binding| self.equality.equal(&binding.value, &result))
            }
            Action::Decide(Condition::Equal) => self.equality.equal(&operands()[0], &result),
            Action::Decide(Condition::Fresh | Condition::Read | Condition::Write) => true,
            // The theorem counts it as an assumption.
            Action::Decide(Condition::Tested(_)) => true,
            Action::Decide(Condition::Test(test)) => {
                let [left, right, _] = operands();
                test.holds(&mut self.equality, &left, &right)
            }
            Action::Apply(Operation::Infer(inference)) => {
                let [first, second, _] = operands();
                match inference {
                    Inference::Instantiate => self.schemes.check_instance(&first, &result)?,
                    Inference::Generalize => {
                        self.schemes.check_generalisation(&first, &second, &result)?
                    }
                }
                true
            }
            // The next steps say what it must not be.
            Action::Apply(Operation::Pick) => true,
            Action::Apply(operation) => {
                let value = evaluator.apply(step.head, operation, operands());
                value.is_some_and(|value| same(&mut self.sameness, &value, &result))
            }
        })
    }
}

fn build<'a>(pattern: &Pattern, values: &[Term<'a>]) -> Term<'a> {
    pattern.quote(&|variable: Variable| values[variable.index()].clone())
}

fn operands<'a>(step: &Step, values: &[Term<'a>]) -> [Term<'a>; 3] {
    let unused = Term::constant(Constructor::ERROR);
    std::array::from_fn(|index| {
        step.operands.get(index).map_or(unused.clone(), |operand| build(operand, values))
    })
}
