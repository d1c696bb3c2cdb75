//! The reference for infinite sorts: tries every rule on a goal, and keeps every way that succeeds.
//!
//! It ends only if premises take their goal apart. A rule with a rival needs ground inputs wherever
//! the rival looks.

use std::cell::Cell;
use std::collections::BTreeMap;

use crate::compare::Reference;
use crate::file::File;
use crate::term::{
    BINDER, DIFFERS, EQUALS, EXTEND, FRESH, LOOKUP, SUBSTITUTE, Term, constant, node, variable,
};

pub struct Enumerator<'f> {
    file: &'f File,
    /// Makes variables and bound names distinct.
    counter: Cell<usize>,
}

/// One way to satisfy the premises so far.
#[derive(Clone, Default)]
pub struct Solution {
    values: BTreeMap<Term, Term>,
    /// Sorts are infinite, so these can all be met unless the two sides of one are the same.
    differences: Vec<[Term; 2]>,
}

impl Solution {
    fn resolve(&self, term: &Term) -> Term {
        term.fill(&|variable| {
            self.values.get(variable).map_or(variable.clone(), |value| self.resolve(value))
        })
    }

    pub fn unify(mut self, left: &Term, right: &Term) -> Option<Self> {
        let (left, right) = (self.resolve(left), self.resolve(right));
        match (&left, &right) {
            _ if left == right => Some(self),
            (variable @ Term::Variable(name), value) | (value, variable @ Term::Variable(name)) => {
                let is_name = value.head().starts_with(['u', 'v', 'w']);
                if value.variables().contains(variable) || name.starts_with('x') && !is_name {
                    return None;
                }
                self.values.insert(variable.clone(), value.clone());
                Some(self)
            }
            _ if left.head() != right.head() => None,
            _ if left.head() == BINDER && node("", [&left, &right]).variables().is_empty() => {
                (left.canonical() == right.canonical()).then_some(self)
            }
            _ => self.unify_all(left.children(), right.children()),
        }
    }

    fn unify_all(self, left: &[Term], right: &[Term]) -> Option<Self> {
        left.iter().zip(right).try_fold(self, |solution, (left, right)| solution.unify(left, right))
    }

    fn is_consistent(&self) -> bool {
        let canonical = |side| self.resolve(side).canonical();
        self.differences.iter().all(|[left, right]| canonical(left) != canonical(right))
    }
}

/// A context's bindings that no later one hides.
fn visible(context: &Term) -> BTreeMap<Term, Term> {
    let [outer, name, value] = context.children() else { return BTreeMap::new() };
    let mut bindings = visible(outer);
    bindings.insert(name.clone(), value.clone());
    bindings
}

impl<'f> Enumerator<'f> {
    pub fn new(file: &'f File) -> Self {
        Self { file, counter: Cell::new(0) }
    }

    fn next(&self) -> usize {
        self.counter.replace(self.counter.get() + 1)
    }

    /// Carries out the operations in a term. A scheme is a type with constants `∀…` in it.
    fn evaluate(&self, term: &Term, solution: &Solution) -> Term {
        let term = solution.resolve(term).map(|child| self.evaluate(child, solution));
        match (term.head(), term.children()) {
            (SUBSTITUTE, [name, value, body]) => {
                body.rebind(0, &|_| constant(&format!("v{}n", self.next()))).replace(name, value)
            }
            ("gen", [context, body]) => {
                let free: Vec<Term> = visible(context).values().flat_map(Term::variables).collect();
                body.fill(&|own| {
                    if free.contains(own) { own.clone() } else { constant(&format!("∀{own}")) }
                })
            }
            ("inst", [scheme]) => instantiate(scheme, self.next()),
            _ => term,
        }
    }

    fn satisfy(&self, premise: &Term, mut solution: Solution) -> Vec<Solution> {
        let premise = self.evaluate(premise, &solution);
        let solution = match (premise.head(), premise.children()) {
            (FRESH, _) => Some(solution),
            (EQUALS, [left, right]) => solution.unify(left, right),
            (DIFFERS, [left, right]) => {
                solution.differences.push([left.clone(), right.clone()]);
                Some(solution)
            }
            (LOOKUP, [context, name, value]) => {
                debug_assert!([EXTEND, "∅"].contains(&context.head()));
                visible(context).get(name).and_then(|bound| solution.unify(bound, value))
            }
            _ => {
                let rules = 0..self.file.rules.len();
                let outputs = rules.flat_map(|rule| self.apply(rule, &premise, &solution));
                let fitting =
                    outputs.filter_map(|(output, way)| way.unify(&output, premise.output()));
                return fitting.filter(Solution::is_consistent).collect();
            }
        };
        solution.into_iter().filter(Solution::is_consistent).collect()
    }

    /// Matches a rule's conclusion to the inputs of a goal, with its metavariables renamed by `copy`.
    fn enter(
        &self,
        rule: usize,
        copy: usize,
        goal: &Term,
        solution: &Solution,
    ) -> Option<Solution> {
        let conclusion = &self.file.rules[rule].conclusion;
        (conclusion.head() == goal.head()).then_some(())?;
        solution.clone().unify_all(renamed(conclusion, copy).inputs(), goal.inputs())
    }

    /// Each output that a rule gives for the inputs of a goal.
    fn apply(&self, index: usize, goal: &Term, solution: &Solution) -> Vec<(Term, Solution)> {
        let (rule, copy) = (&self.file.rules[index], self.next());
        let Some(entered) = self.enter(index, copy, goal, solution) else { return Vec::new() };
        if rule.unless.iter().any(|&rival| self.enter(rival, self.next(), goal, solution).is_some())
            || rule.after.iter().any(|&rival| !self.apply(rival, goal, solution).is_empty())
        {
            return Vec::new();
        }
        let ways = rule.premises.iter().fold(vec![entered], |ways, premise| {
            ways.into_iter().flat_map(|way| self.satisfy(&renamed(premise, copy), way)).collect()
        });
        let output = renamed(rule.conclusion.output(), copy);
        ways.into_iter().map(|way| (self.evaluate(&output, &way), way)).collect()
    }
}

fn renamed(term: &Term, copy: usize) -> Term {
    term.fill(&|metavariable| variable(&format!("{metavariable}.{copy}")))
}

fn instantiate(scheme: &Term, copy: usize) -> Term {
    match scheme.head().strip_prefix('∀') {
        Some(name) => renamed(&variable(name), copy),
        None => scheme.map(|child| instantiate(child, copy)),
    }
}

impl Reference for Enumerator<'_> {
    fn answers(&self, goal: &Term) -> Vec<Term> {
        let ways = self.satisfy(goal, Solution::default());
        ways.iter().map(|way| way.resolve(goal).frozen()).collect()
    }

    fn instances(&self, answer: &Term) -> Vec<Term> {
        vec![answer.frozen()]
    }
}
