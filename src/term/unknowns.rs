//! Unification variables, and the three operations of inference: unify, generalise, instantiate.
//!
//! Invariant: a variable's age is no later than that of any solved variable that mentions it. So a
//! variable younger than a context does not occur in it, and generalising never reads the context.

use rustc_hash::FxHashMap;

use super::{Atom, Constructor, Context, Term};
use crate::limits;
use crate::stack::deep;

/// The unification variables of a session, and what is known of each.
#[derive(Debug, Default)]
pub struct Unknowns<'a> {
    solutions: Vec<Option<Term<'a>>>,
    ages: Vec<u32>,
    /// Each change with the age before it, so that a failed attempt can be taken back.
    trail: Vec<(u32, u32)>,
}

/// A type has more than [`limits::TYPE_SIZE`] constructors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooLarge;

/// Why two terms do not unify.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mismatch {
    Clash,
    /// A variable would have to contain itself.
    Infinite,
    TooLarge,
}

/// Counts the constructors that one operation visits.
struct Budget(usize);

impl Budget {
    fn new() -> Self {
        Self(limits::TYPE_SIZE)
    }

    fn spend(&mut self) -> Result<(), TooLarge> {
        self.0 = self.0.checked_sub(1).ok_or(TooLarge)?;
        Ok(())
    }
}

impl From<TooLarge> for Mismatch {
    fn from(_: TooLarge) -> Self {
        Mismatch::TooLarge
    }
}

fn variable(term: &Term<'_>) -> Option<u32> {
    match term {
        Term::Packed(word) if term.head() == Constructor::UNKNOWN => Some((word >> 16) as u32),
        _ => None,
    }
}

impl<'a> Unknowns<'a> {
    /// A variable that nothing is known of.
    pub fn fresh(&mut self) -> Term<'a> {
        let id = self.count();
        self.solutions.push(None);
        self.ages.push(id);
        Atom { head: Constructor::UNKNOWN, bits: u64::from(id) }.into()
    }

    /// How many variables have been made.
    pub fn count(&self) -> u32 {
        self.solutions.len() as u32
    }

    /// The term, or its solution if it is a solved variable.
    #[inline]
    pub fn resolve<'t>(&'t self, mut term: &'t Term<'a>) -> &'t Term<'a> {
        while let Some(solution) =
            variable(term).and_then(|id| self.solutions.get(id as usize)?.as_ref())
        {
            term = solution;
        }
        term
    }

    /// Makes two terms equal, and says whether a `?` had to stand for a part of either.
    /// A failure changes nothing.
    pub(crate) fn unify(&mut self, left: &Term<'a>, right: &Term<'a>) -> Result<bool, Mismatch> {
        let mark = self.mark();
        let mut budget = if self.solutions.is_empty() { Budget(usize::MAX) } else { Budget::new() };
        self.unify_within(left, right, &mut budget).inspect_err(|_| self.undo(mark))
    }

    fn unify_within(
        &mut self,
        left: &Term<'a>,
        right: &Term<'a>,
        budget: &mut Budget,
    ) -> Result<bool, Mismatch> {
        budget.spend()?;
        let (left, right) = (self.resolve(left).clone(), self.resolve(right).clone());
        match (variable(&left), variable(&right)) {
            (Some(a), Some(b)) if a == b => Ok(false),
            // The younger points at the older, which keeps chains short.
            (Some(a), Some(b)) if a < b => self.solve(b, left, budget),
            (Some(id), _) => self.solve(id, right, budget),
            (_, Some(id)) => self.solve(id, left, budget),
            _ if left.is_error() || right.is_error() => Ok(true),
            _ if left.head() != right.head() => Err(Mismatch::Clash),
            _ if left.arity() == 0 => (left == right).then_some(false).ok_or(Mismatch::Clash),
            _ if left.address() == right.address() => Ok(false),
            _ => left.children().zip(right.children()).try_fold(false, |unsure, (left, right)| {
                Ok(unsure | deep(|| self.unify_within(&left, &right, budget))?)
            }),
        }
    }

    fn solve(&mut self, id: u32, term: Term<'a>, budget: &mut Budget) -> Result<bool, Mismatch> {
        let age = self.ages[id as usize];
        for inner in self.free(&term, budget)? {
            if inner == id {
                return Err(Mismatch::Infinite);
            }
            if self.ages[inner as usize] > age {
                self.trail.push((inner, std::mem::replace(&mut self.ages[inner as usize], age)));
            }
        }
        self.trail.push((id, age));
        self.solutions[id as usize] = Some(term);
        Ok(false)
    }

    /// The unsolved variables of a term, left to right, with repeats.
    fn free(&self, term: &Term<'a>, budget: &mut Budget) -> Result<Vec<u32>, TooLarge> {
        let (mut found, mut pending) = (Vec::new(), vec![term.clone()]);
        while let Some(term) = pending.pop() {
            budget.spend()?;
            let term = self.resolve(&term);
            found.extend(variable(term));
            pending.extend(term.children().rev());
        }
        Ok(found)
    }

    /// Quantifies, with `forall`, the variables of `body` that are not free in `context`.
    pub(crate) fn generalize(
        &self,
        forall: Constructor,
        context: &Context<'a>,
        body: Term<'a>,
    ) -> Result<Term<'a>, TooLarge> {
        let mut seen = rustc_hash::FxHashSet::default();
        let mut free = self.free(&body, &mut Budget::new())?;
        free.retain(|&id| self.ages[id as usize] >= context.age() && seen.insert(id));
        Ok(free.into_iter().rev().fold(body, |body, id| {
            Term::build(
                forall,
                [Atom { head: Constructor::UNKNOWN, bits: u64::from(id) }.into(), body],
            )
        }))
    }

    /// The body of a scheme, with a fresh variable for each quantified one.
    pub(crate) fn instantiate(
        &mut self,
        forall: Constructor,
        mut scheme: Term<'a>,
    ) -> Result<Term<'a>, TooLarge> {
        let mut fresh = FxHashMap::default();
        while scheme.head() == forall {
            fresh.extend(variable(&scheme.child(0)).map(|id| (id, self.fresh())));
            scheme = scheme.child(1);
        }
        if fresh.is_empty() { Ok(scheme) } else { self.copy(&scheme, &fresh, &mut Budget::new()) }
    }

    fn copy(
        &self,
        term: &Term<'a>,
        fresh: &FxHashMap<u32, Term<'a>>,
        budget: &mut Budget,
    ) -> Result<Term<'a>, TooLarge> {
        budget.spend()?;
        if let Some(id) = variable(term) {
            return match (fresh.get(&id), &self.solutions[id as usize]) {
                (Some(replacement), _) => Ok(replacement.clone()),
                (None, Some(solution)) => deep(|| self.copy(solution, fresh, budget)),
                (None, None) => Ok(term.clone()),
            };
        }
        if term.arity() == 0 {
            return Ok(term.clone());
        }
        let children = term.children().map(|child| deep(|| self.copy(&child, fresh, budget)));
        Ok(Term::build(term.head(), children.collect::<Result<Vec<_>, _>>()?))
    }

    /// The term with every solved variable replaced by its solution, outside contexts.
    pub fn solved(&self, term: &Term<'a>) -> Result<Term<'a>, TooLarge> {
        if self.solutions.is_empty() || term.span().is_some() {
            return Ok(term.clone());
        }
        self.copy(term, &FxHashMap::default(), &mut Budget::new())
    }

    /// A point that [`Unknowns::undo`] can go back to.
    pub(crate) fn mark(&self) -> usize {
        self.trail.len()
    }

    /// Forgets what was learnt since `mark`.
    pub(crate) fn undo(&mut self, mark: usize) {
        for (id, age) in self.trail.drain(mark..).rev() {
            self.solutions[id as usize] = None;
            self.ages[id as usize] = age;
        }
    }
}
