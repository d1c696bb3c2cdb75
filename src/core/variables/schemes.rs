//! Infers what `gen` and `inst` give.

use rustc_hash::{FxHashMap, FxHashSet};

use super::occurrences::within_limit;
use super::{ANYWHERE, Id, State, TooLarge, Variables, id_of, term_of};
use crate::core::grammar::{Role, SortId};
use crate::core::term::{Atom, Constructor, Context, Term};
use crate::stack::deep;

/// A `let` whose type is larger than this keeps it behind a variable, which later walks pass over.
const MOST_INLINED: usize = 32;

impl<'a> Variables<'a> {
    /// Notes that `context` has just bound `key` to a value that holds variables.
    pub(crate) fn note_binding(
        &mut self,
        context: &mut Context<'a>,
        key: Atom,
        value: Term<'a>,
    ) -> Result<(), TooLarge> {
        let level = self.bindings.len() as u32 + 1;
        self.scan(&value, level)?;
        self.lower_found(level);
        self.bindings.push((key, value));
        context.raise_variable_level(level);
        Ok(())
    }

    /// Quantifies, with `forall`, the variables of `body` that are not free in `context`. They are
    /// rigid from then on, since the scheme would not survive their being solved.
    pub(crate) fn generalize(
        &mut self,
        forall: Constructor,
        context: &Context<'a>,
        body: &Term<'a>,
    ) -> Result<Term<'a>, TooLarge> {
        self.scan(body, ANYWHERE)?;
        let (size, mut seen) = (within_limit(self.occurrences.size)?, FxHashSet::default());
        let own: Vec<Id> =
            self.occurrences.found.iter().copied().filter(|&id| seen.insert(id)).collect();
        let quantified = self.not_free_in(context, own)?;
        let floor = quantified.iter().map(|&id| self.state(id).level).min();
        // Variables solved while inferring this type are replaced by their solutions, so that a
        // clash at one use of the scheme is not taken for a repeat of a clash at another.
        let expands = |id: Id, level| {
            self.state(id).level > context.variable_level()
                || floor.is_some_and(|floor| level >= floor)
        };
        let mut body = self.copy(body, &FxHashMap::default(), &expands, &mut 0)?;
        if quantified.is_empty() && size > MOST_INLINED && !body.has_error() && body.arity() > 0 {
            self.scan(&body, ANYWHERE)?;
            let solution = self.scanned(body, u32::MAX);
            body = self.written(SortId::ANY, false);
            let last = self.variables.len() - 1;
            self.variables[last].solution = Some(solution);
        }
        for &id in &quantified {
            let state = self.state(id);
            let is_generalised = state.is_generalised || !state.is_rigid;
            self.set_state(id, State { is_rigid: true, is_generalised, ..state });
        }
        Ok(quantified.into_iter().rfold(body, |body, id| Term::build(forall, [term_of(id), body])))
    }

    fn not_free_in(
        &mut self,
        context: &Context<'a>,
        mut variables: Vec<Id>,
    ) -> Result<Vec<Id>, TooLarge> {
        let is_visible = |(key, value): &(Atom, Term<'a>)| {
            context.get(*key).is_some_and(|binding| binding.value.is(value))
        };
        let earliest = |id: Id| self.bindings.get(self.state(id).level.checked_sub(1)? as usize);
        variables.retain(|&id| !earliest(id).is_some_and(is_visible));
        // The earliest binding of such a variable is hidden or another context's, but a later one
        // may be visible.
        if variables.iter().any(|&id| self.state(id).level <= context.variable_level()) {
            let mut free = FxHashSet::default();
            for binding in context.visible().filter(|binding| !binding.value.is_ground()) {
                self.scan(&binding.value, ANYWHERE)?;
                free.extend(self.occurrences.found.iter().copied());
            }
            variables.retain(|id| !free.contains(id));
        }
        Ok(variables)
    }

    /// The body of a scheme, with a fresh variable for each quantified one.
    pub(crate) fn instantiate(&mut self, scheme: &Term<'a>) -> Result<Term<'a>, TooLarge> {
        let (mut fresh, mut body) = (FxHashMap::default(), scheme.clone());
        while *self.grammar.role(self.resolve(&body).head()) == Role::Forall {
            body = self.resolve(&body).clone();
            if let Some(id) = id_of(&body.child(0)) {
                fresh.insert(id, self.fresh(self.state(id).domain));
            }
            body = body.child(1);
        }
        // A solved variable that `generalize` left in a scheme holds no quantified one.
        if fresh.is_empty() { Ok(body) } else { self.copy(&body, &fresh, &|_, _| false, &mut 0) }
    }

    /// A type with some variables replaced. A solved variable that `expands` picks, given the level
    /// of its solution, is replaced by a copy of that solution.
    fn copy(
        &self,
        term: &Term<'a>,
        replaced: &FxHashMap<Id, Term<'a>>,
        expands: &dyn Fn(Id, u32) -> bool,
        size: &mut usize,
    ) -> Result<Term<'a>, TooLarge> {
        if let Some((_, solution)) =
            self.solution(term).filter(|(id, solution)| expands(*id, solution.level))
        {
            return deep(|| self.copy(&solution.term, replaced, expands, size));
        }
        *size = within_limit(*size + if term.is_ground() { term.size() as usize } else { 1 })?;
        if term.is_ground() || term.arity() == 0 {
            return Ok(id_of(term).and_then(|id| replaced.get(&id)).unwrap_or(term).clone());
        }
        deep(|| {
            Term::try_build(
                term.head(),
                term.children().map(|child| self.copy(&child, replaced, expands, size)),
            )
        })
    }
}
