//! Unification variables, and the three operations of inference: unify, generalise, instantiate.
//!
//! Invariant: no unsolved variable in a solution is younger than the variable that it solves. So a
//! variable younger than a context is not free in it, and generalising never reads the context.
//! For the same reason, a search for young variables passes over an old solution without reading it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Atom, Constructor, Context, Term};
use crate::limits;
use crate::stack::deep;

/// The unification variables of a session, and what is known of each.
#[derive(Debug, Default)]
pub struct Unknowns<'a> {
    variables: Vec<Variable<'a>>,
    /// Each changed variable with its age before, so that a failed attempt can be taken back.
    trail: Vec<(Id, Age)>,
    /// The variables whose solutions the last failed unification contradicted.
    contradicted: Vec<Id>,
    /// Those that some reported failure has contradicted.
    disputed: FxHashSet<Id>,
}

type Id = u32;

/// How many variables there were once this one was made. A type with no variable has age 0.
type Age = u32;

#[derive(Debug, Default)]
struct Variable<'a> {
    solution: Option<Term<'a>>,
    age: Age,
    /// The constructors that the solution had when it was found. It can only have grown.
    size: u32,
    /// The variables that it had then, if they were few. A walk goes straight to them.
    inner: Option<Box<[Id]>>,
    /// How long a chain of other variables ends at this one.
    rank: u8,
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

/// What a walk over a type finds.
#[derive(Default)]
struct Survey {
    /// The unsolved variables that are young enough, left to right, with repeats.
    young: Vec<Id>,
    /// No unsolved variable in the type is younger.
    age: Age,
    size: usize,
    /// The variables at which the walk stopped, each once, up to one more than [`FEW`].
    inner: Vec<Id>,
    /// How many of its leaves are `?`.
    errors: usize,
}

/// A `let` whose type is larger than this keeps it behind a variable, which later walks pass over.
const SMALL: usize = 32;

/// The most variables that a solution keeps a list of.
const FEW: usize = 8;

impl Survey {
    /// A variable that is solved by the type that was surveyed.
    fn solving<'a>(self, solution: Term<'a>, age: Age) -> Variable<'a> {
        Variable {
            solution: Some(solution),
            age: age.min(self.age),
            size: self.size as u32,
            inner: (self.inner.len() <= FEW).then(|| self.inner.into()),
            rank: 0,
        }
    }
}

impl From<TooLarge> for Mismatch {
    fn from(_: TooLarge) -> Self {
        Mismatch::TooLarge
    }
}

fn within_limit(size: usize) -> Result<usize, TooLarge> {
    if size <= limits::TYPE_SIZE { Ok(size) } else { Err(TooLarge) }
}

fn variable(term: &Term<'_>) -> Option<Id> {
    match term {
        Term::Packed(word) if term.head() == Constructor::UNKNOWN => Some((word >> 16) as Id),
        _ => None,
    }
}

fn term_of<'a>(id: Id) -> Term<'a> {
    Atom { head: Constructor::UNKNOWN, bits: u64::from(id) }.into()
}

impl<'a> Unknowns<'a> {
    /// A variable that nothing is known of.
    pub fn fresh(&mut self) -> Term<'a> {
        self.add(Variable { age: self.count() + 1, ..Variable::default() })
    }

    fn add(&mut self, variable: Variable<'a>) -> Term<'a> {
        self.variables.push(variable);
        term_of(self.count() - 1)
    }

    /// How many variables have been made.
    pub fn count(&self) -> u32 {
        self.variables.len() as u32
    }

    /// The variable that a term is and its solution, if it is a solved one.
    #[inline]
    fn solution(&self, term: &Term<'a>) -> Option<(Id, &Term<'a>)> {
        let id = variable(term)?;
        Some((id, self.variables.get(id as usize)?.solution.as_ref()?))
    }

    fn age(&self, id: Id) -> Age {
        self.variables[id as usize].age
    }

    /// The term, or its solution if it is a solved variable.
    #[inline]
    pub fn resolve<'t>(&'t self, mut term: &'t Term<'a>) -> &'t Term<'a> {
        while let Some((_, solution)) = self.solution(term) {
            term = solution;
        }
        term
    }

    /// The last variable on the way to a term's solution, or the term if it is no variable.
    fn representative<'t>(&'t self, mut term: &'t Term<'a>) -> &'t Term<'a> {
        while let Some((_, next)) = self.solution(term).filter(|it| variable(it.1).is_some()) {
            term = next;
        }
        term
    }

    /// Makes two terms equal, and says whether a `?` had to stand for a part of either.
    /// A failure changes nothing.
    pub(crate) fn unify(&mut self, left: &Term<'a>, right: &Term<'a>) -> Result<bool, Mismatch> {
        let mark = self.mark();
        // Where nothing is inferred, the terms are phrases and values, which may be of any size.
        let mut budget = if self.variables.is_empty() { usize::MAX } else { limits::TYPE_SIZE };
        self.contradicted.clear();
        self.unify_parts([left, right], [None; 2], &mut budget).inspect_err(|_| self.undo(mark))
    }

    /// `owners` are the variables whose solutions the two sides are parts of.
    fn unify_parts(
        &mut self,
        sides: [&Term<'a>; 2],
        owners: [Option<Id>; 2],
        budget: &mut usize,
    ) -> Result<bool, Mismatch> {
        *budget = budget.checked_sub(1).ok_or(TooLarge)?;
        let [first, second] = sides.map(|side| self.representative(side).clone());
        let owners = [variable(&first).or(owners[0]), variable(&second).or(owners[1])];
        let (left, right) = (self.resolve(&first).clone(), self.resolve(&second).clone());
        let result = match (variable(&left), variable(&right)) {
            _ if left.is_error() || right.is_error() => Ok(true),
            (Some(a), Some(b)) if a == b => Ok(false),
            (Some(a), Some(b)) => self.join(a, b),
            (Some(id), _) => self.solve(id, second),
            (_, Some(id)) => self.solve(id, first),
            _ if left.head() != right.head() => Err(Mismatch::Clash),
            _ if left.arity() == 0 => (left == right).then_some(false).ok_or(Mismatch::Clash),
            _ if left.address() == right.address() => Ok(false),
            _ => {
                return left.children().zip(right.children()).try_fold(false, |unsure, parts| {
                    Ok(unsure | deep(|| self.unify_parts([&parts.0, &parts.1], owners, budget))?)
                });
            }
        };
        result.inspect_err(|_| self.contradicted.extend(owners.into_iter().flatten()))
    }

    /// Makes two unsolved variables one. The lower rank points at the higher, so chains stay short.
    fn join(&mut self, a: Id, b: Id) -> Result<bool, Mismatch> {
        let rank = |id: Id| self.variables[id as usize].rank;
        let (from, to) = if (rank(a), b) < (rank(b), a) { (a, b) } else { (b, a) };
        self.variables[to as usize].rank = rank(to).max(rank(from).saturating_add(1));
        self.solve(from, term_of(to))
    }

    fn solve(&mut self, id: Id, mut term: Term<'a>) -> Result<bool, Mismatch> {
        let age = self.age(id);
        let mut survey = self.survey(&term, age)?;
        let unsure = survey.errors > 0;
        if unsure {
            // A `?` is what one phrase failed to give. It must not spread to the types of others.
            let mut fresh: Vec<_> = (0..survey.errors).map(|_| self.fresh()).collect();
            let replace = &mut |leaf: &Term<'a>| fresh.pop_if(|_| leaf.is_error());
            term = self.copy(&term, replace, &|_| false, &mut 0)?;
            survey = self.survey(&term, age)?;
        }
        if survey.young.contains(&id) {
            return Err(Mismatch::Infinite);
        }
        for &inner in &survey.young {
            self.set_age(inner, age);
        }
        self.trail.push((id, age));
        self.variables[id as usize] = survey.solving(term, age);
        Ok(unsure)
    }

    fn set_age(&mut self, id: Id, age: Age) {
        let before = std::mem::replace(&mut self.variables[id as usize].age, age);
        if before != age {
            self.trail.push((id, before));
        }
    }

    /// Walks a type in search of the unsolved variables of `age` or younger.
    fn survey(&self, term: &Term<'a>, age: Age) -> Result<Survey, TooLarge> {
        let (mut survey, mut pending) = (Survey::default(), vec![term.clone()]);
        while let Some(term) = pending.pop() {
            let size = match variable(&term) {
                Some(id) => self.visit(id, age, &mut survey, &mut pending),
                None => 1,
            };
            survey.size = within_limit(survey.size + size)?;
            survey.errors += usize::from(term.is_error());
            pending.extend(term.children().rev());
        }
        Ok(survey)
    }

    /// Goes into a variable or stops at it, and says how many constructors that passes over.
    fn visit(&self, id: Id, age: Age, survey: &mut Survey, pending: &mut Vec<Term<'a>>) -> usize {
        let found = &self.variables[id as usize];
        match (&found.solution, &found.inner) {
            (Some(_), Some(inner)) if found.age >= age => {
                pending.extend(inner.iter().rev().copied().map(term_of));
                let size = |&it: &Id| self.variables[it as usize].size.max(1) as usize;
                return (found.size as usize).saturating_sub(inner.iter().map(size).sum());
            }
            (Some(solution), None) if found.age >= age => {
                pending.push(solution.clone());
                return 0;
            }
            (None, _) if found.age >= age => survey.young.push(id),
            _ => {}
        }
        if found.age > 0 && survey.inner.len() <= FEW && !survey.inner.contains(&id) {
            survey.inner.push(id);
        }
        survey.age = survey.age.max(found.age);
        found.size.max(1) as usize
    }

    /// Whether the unification that has just failed contradicts a solution that an earlier failure
    /// did too. If `x` is taken for a `bool` and then added twice, that is one fault.
    pub(crate) fn repeats_a_clash(&mut self) -> bool {
        let repeats = self.contradicted.iter().any(|id| self.disputed.contains(id));
        self.disputed.extend(self.contradicted.drain(..));
        repeats
    }

    /// Quantifies, with `forall`, the variables of `body` that are not free in `context`.
    pub(crate) fn generalize(
        &mut self,
        forall: Constructor,
        context: &Context<'a>,
        body: Term<'a>,
    ) -> Result<Term<'a>, TooLarge> {
        let mut survey = self.survey(&body, context.age() + 1)?;
        let mut young = std::mem::take(&mut survey.young);
        // What was solved on the way to this type is settled, so each use answers for itself.
        let mut body = self.copy(&body, &mut |_| None, &|id| id >= context.age(), &mut 0)?;
        if young.is_empty() && survey.size > SMALL && survey.errors == 0 && body.arity() > 0 {
            body = self.add(survey.solving(body, Age::MAX));
        }
        let mut seen = FxHashSet::default();
        young.retain(|&id| seen.insert(id));
        Ok(young.into_iter().rfold(body, |body, id| Term::build(forall, [term_of(id), body])))
    }

    /// The body of a scheme, with a fresh variable for each quantified one.
    pub(crate) fn instantiate(
        &mut self,
        forall: Constructor,
        mut scheme: Term<'a>,
    ) -> Result<Term<'a>, TooLarge> {
        let (mut fresh, mut oldest) = (FxHashMap::default(), Age::MAX);
        while scheme.head() == forall {
            if let Some(id) = variable(&scheme.child(0)) {
                oldest = oldest.min(self.age(id));
                fresh.insert(id, self.fresh());
            }
            scheme = scheme.child(1);
        }
        if fresh.is_empty() {
            return Ok(scheme);
        }
        let replace = &mut |leaf: &Term<'a>| fresh.get(&variable(leaf)?).cloned();
        self.copy(&scheme, replace, &|id| self.age(id) >= oldest, &mut 0)
    }

    /// A copy of a type in which `replace` may stand in for each leaf. A solved variable that
    /// `opens` picks gives way to a copy of its solution.
    fn copy(
        &self,
        term: &Term<'a>,
        replace: &mut dyn FnMut(&Term<'a>) -> Option<Term<'a>>,
        opens: &dyn Fn(Id) -> bool,
        size: &mut usize,
    ) -> Result<Term<'a>, TooLarge> {
        if let Some((_, solution)) = self.solution(term).filter(|it| opens(it.0)) {
            return deep(|| self.copy(solution, replace, opens, size));
        }
        *size = within_limit(*size + 1)?;
        if term.arity() == 0 {
            return Ok(replace(term).unwrap_or_else(|| term.clone()));
        }
        let children = term.children().map(|it| deep(|| self.copy(&it, replace, opens, size)));
        Ok(Term::build(term.head(), children.collect::<Result<Vec<_>, _>>()?))
    }

    /// The term with every solved variable replaced by its solution, outside contexts.
    pub fn solved(&self, term: &Term<'a>) -> Result<Term<'a>, TooLarge> {
        if self.variables.is_empty() || term.span().is_some() {
            return Ok(term.clone());
        }
        self.copy(term, &mut |_| None, &|_| true, &mut 0)
    }

    /// Measures the outputs of a derivation, and all that it solved after `mark`. Solutions that
    /// mention each other can add up to a type that no one operation ever saw whole.
    pub(crate) fn check_sizes(&self, mark: usize, outputs: &[Term<'a>]) -> Result<(), TooLarge> {
        if self.trail.len() <= mark {
            return Ok(());
        }
        let mut sizes = FxHashMap::default();
        let solved = self.trail[mark..].iter().map(|&(id, _)| term_of(id));
        solved
            .chain(outputs.iter().cloned())
            .try_for_each(|it| self.size(&it, &mut sizes).map(drop))
    }

    fn size(&self, term: &Term<'a>, sizes: &mut FxHashMap<Id, usize>) -> Result<usize, TooLarge> {
        let Some((id, solution)) = self.solution(term) else {
            return term.children().try_fold(1, |size, child| {
                within_limit(size + deep(|| self.size(&child, sizes))?)
            });
        };
        if let Some(&size) = sizes.get(&id) {
            return Ok(size);
        }
        let size = deep(|| self.size(solution, sizes))?;
        sizes.insert(id, size);
        Ok(size)
    }

    /// A point that [`Unknowns::undo`] can go back to.
    pub(crate) fn mark(&self) -> usize {
        self.trail.len()
    }

    /// Forgets what was learnt since `mark`.
    pub(crate) fn undo(&mut self, mark: usize) {
        for (id, age) in self.trail.drain(mark..).rev() {
            self.variables[id as usize] = Variable { age, ..Variable::default() };
        }
    }
}
