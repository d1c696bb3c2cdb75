//! Unification variables: the one store behind inference, search, generation and marking.
//!
//! A variable's *level* is the number of the earliest binding of a context that it occurs in. One
//! that occurs in none has a level above all of those, in order of creation.
//!
//! Invariant: no unsolved variable in a solution, or in a context, has a higher level than that
//! solution or context records. So the occurs check passes over old terms without reading them, and
//! `gen` seldom has to read a context.

mod domains;
mod instances;
mod narrow;
mod occurrences;
mod rewrite;
mod schemes;
mod unify;

pub(crate) use domains::{Domain, Domains};
pub(crate) use rewrite::{Rewriter, exported_variable};
use rustc_hash::FxHashSet;
pub(crate) use unify::Mismatch;

use crate::core::grammar::{Grammar, Membership, SortId};
use crate::core::term::{Atom, Constructor, Term};

/// Unification variables, and what is known of each.
#[derive(Debug)]
pub struct Variables<'a> {
    grammar: &'a Grammar,
    pub(crate) domains: Domains,
    pub(crate) membership: Membership<'a>,
    /// The terms that must be of a narrow sort, and may yet be either of two of its productions.
    undecided: Vec<(Term<'a>, SortId)>,
    variables: Vec<Variable<'a>>,
    /// Each changed variable with its state before, so that a failed attempt can be taken back.
    trail: Vec<(Id, State)>,
    /// The key and the value of the binding that each level stands for, from level 1.
    bindings: Vec<(Atom, Term<'a>)>,
    /// The lists of [`Solution::inner`].
    inner: Vec<Id>,
    occurrences: occurrences::Occurrences,
    /// The variables whose solutions the last failed unification contradicted.
    contradicted: Vec<Id>,
    /// The variables whose solutions some reported failure has contradicted.
    reported: FxHashSet<Id>,
    /// Whether a unification has failed on a variable that `gen` had quantified.
    pub(crate) has_met_generalised: bool,
    /// Whether one has failed on an unknown term under binders of different names, where it might
    /// have succeeded.
    pub(crate) may_have_missed: bool,
    /// Whether a name or a location was picked, where any other would have done.
    pub(crate) has_picked: bool,
}

pub(crate) type Id = u32;

type Level = u32;

/// The level of a variable that may occur in any context.
const ANYWHERE: Level = 0;

/// Added to a variable's number to give its level while it occurs in no context.
const NOWHERE: Level = 1 << 31;

#[derive(Debug)]
struct Variable<'a> {
    solution: Option<Solution<'a>>,
    state: State,
    /// How long a chain of other variables ends at this one.
    rank: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct State {
    level: Level,
    domain: Domain,
    /// Whether it equals only itself, as a quantified or a written type variable does.
    is_rigid: bool,
    /// Whether it is rigid only because `gen` has quantified it.
    is_generalised: bool,
}

#[derive(Debug)]
struct Solution<'a> {
    term: Term<'a>,
    /// No unsolved variable in it has a higher level.
    level: Level,
    /// The constructors that it had when it was found. It can only have grown.
    size: u32,
    /// The variables that it had then, if they were few. A walk goes straight to them.
    inner: Option<(u32, u8)>,
}

/// A state that [`Variables::undo`] can go back to.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mark {
    variables: u32,
    trail: u32,
    bindings: u32,
    inner: u32,
    undecided: u32,
}

/// A type has more than [`crate::limits::TYPE_SIZE`] constructors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooLarge;

#[inline]
fn id_of(term: &Term<'_>) -> Option<Id> {
    match term {
        Term::Packed(word) if term.head() == Constructor::VARIABLE => Some((word >> 16) as Id),
        _ => None,
    }
}

fn term_of<'a>(id: Id) -> Term<'a> {
    Atom { head: Constructor::VARIABLE, bits: id.into() }.into()
}

impl<'a> Variables<'a> {
    /// A store with no variable.
    pub fn new(grammar: &'a Grammar) -> Self {
        Self {
            grammar,
            domains: Domains::default(),
            membership: Membership::default(),
            undecided: Vec::new(),
            variables: Vec::new(),
            trail: Vec::new(),
            bindings: Vec::new(),
            inner: Vec::new(),
            occurrences: Default::default(),
            contradicted: Vec::new(),
            reported: FxHashSet::default(),
            has_met_generalised: false,
            may_have_missed: false,
            has_picked: false,
        }
    }

    /// Makes room for so many more variables.
    pub(crate) fn reserve(&mut self, count: usize) {
        self.variables.reserve(count);
        self.trail.reserve(count);
        self.inner.reserve(count);
    }

    /// A variable that may become any term of a domain.
    #[inline]
    pub(crate) fn fresh(&mut self, domain: impl Into<Domain>) -> Term<'a> {
        let level = NOWHERE + self.variables.len() as u32;
        self.add(State { level, domain: domain.into(), is_rigid: false, is_generalised: false })
    }

    /// A variable that a person wrote, in any context. If it is rigid, it equals only itself.
    pub(crate) fn written(&mut self, domain: impl Into<Domain>, is_rigid: bool) -> Term<'a> {
        self.add(State { level: ANYWHERE, domain: domain.into(), is_rigid, is_generalised: false })
    }

    #[inline]
    fn add(&mut self, state: State) -> Term<'a> {
        self.variables.push(Variable { solution: None, state, rank: 0 });
        term_of(self.variables.len() as Id - 1)
    }

    #[inline]
    fn state(&self, id: Id) -> State {
        self.variables[id as usize].state
    }

    #[inline]
    fn set_state(&mut self, id: Id, state: State) {
        let before = std::mem::replace(&mut self.variables[id as usize].state, state);
        if before != state {
            self.trail.push((id, before));
        }
    }

    /// The variable that a term is and its solution, if it is a solved one.
    #[inline]
    fn solution(&self, term: &Term<'a>) -> Option<(Id, &Solution<'a>)> {
        let id = id_of(term)?;
        Some((id, self.variables.get(id as usize)?.solution.as_ref()?))
    }

    /// The term, or its solution if it is a solved variable.
    #[inline]
    pub fn resolve<'t>(&'t self, mut term: &'t Term<'a>) -> &'t Term<'a> {
        while let Some((_, solution)) = self.solution(term) {
            term = &solution.term;
        }
        term
    }

    /// What a term may still become, if it is a variable that is neither solved nor rigid.
    #[inline]
    pub(crate) fn domain(&self, term: &Term<'a>) -> Option<Domain> {
        let state = self.state(id_of(self.resolve(term))?);
        (!state.is_rigid).then_some(state.domain)
    }

    /// Makes an unsolved variable equal only itself. `is_generalised` says that `gen` did so.
    #[inline]
    pub(crate) fn make_rigid(&mut self, term: &Term<'a>, is_generalised: bool) {
        if let Some(id) = id_of(self.resolve(term)) {
            self.set_state(id, State { is_rigid: true, is_generalised, ..self.state(id) });
        }
    }

    /// Whether the unification that has just failed contradicts a solution that an earlier failure
    /// did too. If `x` is taken for a `bool` and then added twice, that is one fault.
    pub(crate) fn repeats_a_clash(&mut self) -> bool {
        let repeats = self.contradicted.iter().any(|id| self.reported.contains(id));
        self.reported.extend(self.contradicted.drain(..));
        repeats
    }

    #[inline]
    pub(crate) fn mark(&self) -> Mark {
        Mark {
            variables: self.variables.len() as u32,
            trail: self.trail.len() as u32,
            bindings: self.bindings.len() as u32,
            inner: self.inner.len() as u32,
            undecided: self.undecided.len() as u32,
        }
    }

    /// Whether a variable that there was at `mark` has since been solved or narrowed.
    pub(crate) fn has_changed_since(&self, mark: Mark) -> bool {
        self.trail[mark.trail as usize..].iter().filter(|(id, _)| *id < mark.variables).any(
            |(id, before)| {
                let variable = &self.variables[*id as usize];
                variable.solution.is_some() || variable.state.domain != before.domain
            },
        )
    }

    /// Backtracks to `mark`: undoes the bindings, and drops the variables, that were made since.
    #[inline]
    pub(crate) fn undo(&mut self, mark: Mark) {
        while self.trail.len() > mark.trail as usize
            && let Some((id, state)) = self.trail.pop()
        {
            let variable = &mut self.variables[id as usize];
            (variable.solution, variable.state) = (None, state);
        }
        self.variables.truncate(mark.variables as usize);
        self.bindings.truncate(mark.bindings as usize);
        self.inner.truncate(mark.inner as usize);
        self.undecided.truncate(mark.undecided as usize);
    }

    /// Forgets every variable.
    pub(crate) fn clear(&mut self) {
        self.trail.clear();
        self.reported.clear();
        self.undo(Mark::default());
    }
}
