//! Decides one case of a property, with the real engine.

use super::trial::Script;
use crate::engine::{Budget, Ending, Goal, Mode};
use crate::grammar::{Comparison, Condition, Pattern, Role, Shape, Variable};
use crate::rules::{Bindings, Claim, Property, Truth};
use crate::session::{Keep, Session};
use crate::term::{Constructor, Term, Unknowns};

/// A property, with values for the metavariables that it ranges over.
pub(super) struct Case<'c, 'a> {
    session: &'c mut Session<'a>,
    property: &'a Property,
    bindings: Bindings<'a>,
    fuel: u64,
}

impl<'c, 'a> Case<'c, 'a> {
    pub fn new(
        session: &'c mut Session<'a>,
        property: &'a Property,
        (free, values): (&[Variable], &[Term<'a>]),
        fuel: u64,
    ) -> Self {
        session.unknowns = Unknowns::default();
        let mut bindings = Bindings::new(&property.metavariables);
        free.iter().zip(values).for_each(|(&it, value)| bindings.set(it, Some(value.clone())));
        Self { session, property, bindings, fuel }
    }

    /// Whether the conclusion holds. There is no answer if a premise does not, or if a fault or the
    /// fuel ends a derivation.
    pub fn holds(&mut self) -> Option<bool> {
        self.all_hold(&self.property.premises)?.then_some(())?;
        let (given, mark) = (self.bindings.clone(), self.session.unknowns.mark());
        let mut answer = Some(false);
        for alternative in &self.property.alternatives {
            match self.all_hold(alternative) {
                Some(true) => return Some(true),
                Some(false) => {}
                None => answer = None,
            }
            self.bindings.clone_from(&given);
            self.session.unknowns.undo(mark);
        }
        answer
    }

    /// The premises, then each alternative of the conclusion, with the values filled in.
    pub fn texts(&self) -> (Vec<String>, Vec<String>) {
        let printer = self.session.printer();
        let text = |claim: &Claim| printer.text(&self.bindings.quote_claim(claim));
        let joined =
            |claims: &Vec<Claim>| claims.iter().map(text).collect::<Vec<_>>().join("  and  ");
        (
            self.property.premises.iter().map(text).collect(),
            self.property.alternatives.iter().map(joined).collect(),
        )
    }

    fn all_hold(&mut self, claims: &'a [Claim]) -> Option<bool> {
        for claim in claims {
            if !self.claim_holds(claim)? {
                return Some(false);
            }
        }
        Some(true)
    }

    fn claim_holds(&mut self, claim: &'a Claim) -> Option<bool> {
        let inputs: Option<Vec<_>> = claim.input_patterns().map(|it| self.value(it)).collect();
        let Some(inputs) = inputs else { return Some(false) };
        let grammar = self.session.language().grammar();
        let outputs = match *grammar.role(claim.form) {
            Role::Judgment(judgment) => {
                let (goal, budget) = (
                    Goal { judgment, inputs, expected: Vec::new() },
                    Budget::for_running(Some(self.fuel)),
                );
                let outcome =
                    self.session.solve(goal, Mode::default(), budget, &mut Script::new(grammar));
                match outcome.ending {
                    Ending::Derived => Some(outcome.outputs),
                    Ending::Underivable => None,
                    Ending::Fault | Ending::Stopped { .. } => return None,
                }
            }
            Role::Condition(Condition::Lookup) => {
                inputs[0].context()?.get(inputs[1].atom()?).map(|it| vec![it.value.clone()])
            }
            Role::Condition(Condition::Compare(Comparison::EQUAL) | Condition::Write) => {
                Some(inputs)
            }
            Role::Condition(Condition::Fresh) => Some(vec![self.session.unknowns.fresh()]),
            Role::Condition(condition) => {
                let [left, right] = &inputs[..] else { return None };
                let truth = self.session.primitives(Keep::Verdict).decide(condition, left, right);
                (truth == Truth::Yes).then(Vec::new)
            }
            _ => return None,
        };
        Some(outputs.is_some_and(|all| {
            claim.output_patterns().zip(&all).all(|(it, term)| self.matches(it, term))
        }))
    }

    fn value(&mut self, pattern: &Pattern) -> Option<Term<'a>> {
        match pattern.variable() {
            Some(variable) => self.bindings.get(variable).cloned(),
            None => {
                self.session.primitives(Keep::Verdict).evaluate(&self.bindings.quote(pattern)).ok()
            }
        }
    }

    fn matches(&mut self, pattern: &Pattern, term: &Term<'a>) -> bool {
        let (grammar, term) =
            (self.session.language().grammar(), self.session.unknowns.resolve(term).clone());
        match &pattern.shape {
            Shape::Variable(variable) if self.bindings.get(*variable).is_none() => {
                let fits =
                    grammar.has(self.property.metavariables[variable.index()].sort, term.head());
                self.bindings.set(*variable, fits.then_some(term));
                fits
            }
            Shape::Node(head, children) if *head == term.head() && term.context().is_none() => {
                children.iter().zip(term.children()).all(|(it, child)| self.matches(it, &child))
            }
            _ => {
                // A type that is still unknown takes the pattern's shape.
                for variable in pattern.variables().filter(|_| term.head() == Constructor::UNKNOWN)
                {
                    let value = self.bindings.get(variable).cloned();
                    self.bindings
                        .set(variable, value.or_else(|| Some(self.session.unknowns.fresh())));
                }
                self.value(pattern)
                    .is_some_and(|it| self.session.unknowns.unify(&it, &term).is_ok())
            }
        }
    }
}
