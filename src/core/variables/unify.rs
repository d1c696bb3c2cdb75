//! Unification.
//!
//! Invariant: no term contains itself, and whatever solves a variable is in the variable's domain.

use super::occurrences::within_limit;
use super::{ANYWHERE, Domain, Id, Solution, State, TooLarge, Variables, id_of, term_of};
use crate::core::equality::{Equality, Parts};
use crate::core::grammar::SortId;
use crate::core::term::{Constructor, Term};
use crate::stack::deep;

/// Why two terms do not unify.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mismatch {
    Clash,
    /// A variable would have to contain itself.
    Infinite,
    TooLarge,
}

struct Unifier<'u, 'a> {
    variables: &'u mut Variables<'a>,
    /// The variables whose solutions the two sides at hand are parts of.
    owners: [Option<Id>; 2],
    /// Whether a `?` has stood for a part of either side.
    is_unsure: bool,
    mismatch: Option<Mismatch>,
}

impl From<TooLarge> for Mismatch {
    fn from(_: TooLarge) -> Self {
        Mismatch::TooLarge
    }
}

impl<'a> Parts<'a> for Unifier<'_, 'a> {
    fn agree(&mut self, equality: &mut Equality<'a>, left: &Term<'a>, right: &Term<'a>) -> bool {
        let variables = &mut *self.variables;
        let [first, second] = [left, right].map(|side| variables.representative(side).clone());
        let outer = self.owners;
        self.owners = [id_of(&first).or(outer[0]), id_of(&second).or(outer[1])];
        let (left, right) = (variables.resolve(&first).clone(), variables.resolve(&second).clone());
        let flexible = |term| id_of(term).filter(|&id| !variables.state(id).is_rigid);
        let result = match (flexible(&left), flexible(&right)) {
            _ if left.is_error() || right.is_error() => Ok(true),
            (Some(one), Some(other)) if one == other && equality.renamed().next().is_none() => {
                Ok(false)
            }
            (Some(_), _) if !variables.avoids_renamed_binders(equality, &right) => {
                Err(Mismatch::Clash)
            }
            (_, Some(_)) if !variables.avoids_renamed_binders(equality, &left) => {
                Err(Mismatch::Clash)
            }
            (Some(one), Some(other)) => variables.join(one, other),
            (Some(id), _) => variables.solve(id, second),
            (_, Some(id)) => variables.solve(id, first),
            _ if equality.compare(&left, &right, self) => Ok(false),
            _ => {
                let is_set =
                    |side: &Term<'a>| self.variables.grammar.production(side.head()).is_set;
                if is_set(&left) && is_set(&right) {
                    let is_open = |side| self.variables.first_unknown(side) != Ok(None);
                    self.variables.may_have_missed |= [&left, &right].into_iter().any(is_open);
                }
                Err(Mismatch::Clash)
            }
        };
        match result {
            Ok(is_unsure) => self.is_unsure |= is_unsure,
            Err(mismatch) if self.mismatch.is_none() => {
                self.mismatch = Some(mismatch);
                self.variables.contradicted.extend(self.owners.into_iter().flatten());
                self.variables.note_clash(&left);
                self.variables.note_clash(&right);
            }
            Err(_) => {}
        }
        self.owners = outer;
        result.is_ok()
    }

    fn resolve(&self, term: Term<'a>) -> Term<'a> {
        self.variables.resolve(&term).clone()
    }
}

impl<'a> Variables<'a> {
    /// Makes two terms equal, and says whether a `?` had to stand for a part of either.
    /// A failure changes nothing.
    pub(crate) fn unify(&mut self, left: &Term<'a>, right: &Term<'a>) -> Result<bool, Mismatch> {
        self.unify_within(&mut Equality::new(self.grammar), left, right)
    }

    /// [`Variables::unify`] for two parts that a comparison has come to.
    pub(crate) fn unify_within(
        &mut self,
        equality: &mut Equality<'a>,
        left: &Term<'a>,
        right: &Term<'a>,
    ) -> Result<bool, Mismatch> {
        let mark = self.mark();
        self.contradicted.clear();
        let mut unifier =
            Unifier { variables: self, owners: [None; 2], is_unsure: false, mismatch: None };
        if unifier.agree(equality, left, right) {
            return Ok(unifier.is_unsure);
        }
        let mismatch = unifier.mismatch.unwrap_or(Mismatch::Clash);
        self.undo(mark);
        Err(mismatch)
    }

    /// Whether two terms are equal, unless that depends on how their variables will be solved.
    pub(crate) fn are_equal(
        &mut self,
        left: &Term<'a>,
        right: &Term<'a>,
    ) -> Result<Option<bool>, TooLarge> {
        // A clash here is an answer, and no failure.
        let (mark, has_met_generalised) = (self.mark(), self.has_met_generalised);
        let answer = match self.unify(left, right) {
            Ok(_) => (!self.has_changed_since(mark)).then_some(true),
            Err(Mismatch::TooLarge) => return Err(TooLarge),
            Err(Mismatch::Clash | Mismatch::Infinite) => Some(false),
        };
        self.undo(mark);
        self.has_met_generalised = has_met_generalised;
        Ok(answer)
    }

    /// The last variable on the way to a term's solution, or the term if it is no variable.
    #[inline]
    fn representative<'t>(&'t self, mut term: &'t Term<'a>) -> &'t Term<'a> {
        while let Some((_, next)) =
            self.solution(term).filter(|(_, next)| id_of(&next.term).is_some())
        {
            term = &next.term;
        }
        term
    }

    /// Notes that a term, which is resolved, has failed to match.
    #[inline]
    pub(crate) fn note_clash(&mut self, term: &Term<'a>) {
        self.has_met_generalised |= id_of(term).is_some_and(|id| self.state(id).is_generalised);
    }

    /// Whether a term cannot mention a binder that the two sides of a comparison name differently.
    #[inline]
    fn avoids_renamed_binders(&mut self, equality: &Equality<'a>, term: &Term<'a>) -> bool {
        let mut pending = Vec::from_iter(equality.renamed().next().map(|_| term.clone()));
        while let Some(part) = pending.pop().map(|part| self.resolve(&part).clone()) {
            let is_unknown = self.domain(&part).is_some();
            if equality
                .renamed()
                .any(|name| part.atom() == Some(name) || is_unknown && name.head.can_be_bound())
            {
                self.may_have_missed = true;
                return false;
            }
            pending.extend(part.children());
        }
        true
    }

    /// Makes two unsolved variables one. The lower rank points at the higher, so chains stay short.
    fn join(&mut self, one: Id, other: Id) -> Result<bool, Mismatch> {
        if one == other {
            return Ok(false);
        }
        let rank = |id: Id| self.variables[id as usize].rank;
        let (from, to) =
            if (rank(one), other) < (rank(other), one) { (one, other) } else { (other, one) };
        self.variables[to as usize].rank = rank(to).max(rank(from).saturating_add(1));
        self.solve(from, term_of(to))
    }

    /// Solves a variable that is neither solved nor rigid by a term that is not that variable.
    /// A failure may leave domains narrowed.
    #[inline]
    pub(crate) fn assign(&mut self, variable: &Term<'a>, term: Term<'a>) -> Result<bool, Mismatch> {
        self.solve(id_of(variable).ok_or(Mismatch::Clash)?, term)
    }

    /// [`Variables::assign`] for a constructor of the variable's domain, with new variables of these
    /// sorts under it. They need no occurs check.
    #[inline]
    pub(crate) fn expand(
        &mut self,
        variable: &Term<'a>,
        head: Constructor,
        sorts: impl ExactSizeIterator<Item = SortId>,
    ) -> Option<Term<'a>> {
        let (id, first, count) = (id_of(variable)?, self.variables.len() as Id, sorts.len() as u32);
        let state = self.state(id);
        for (slot, sort) in sorts.enumerate() {
            let domain =
                match self.domains.refined(state.domain, head).and_then(|slots| slots.get(slot)) {
                    Some(&refined) => self.domains.meet(self.grammar, sort.into(), refined)?,
                    None => sort.into(),
                };
            self.add(State { domain, ..state });
        }
        let (term, start) =
            (Term::build(head, (first..first + count).map(term_of)), self.inner.len() as u32);
        self.inner.extend(first..first + count);
        self.trail.push((id, state));
        self.variables[id as usize].solution = Some(Solution {
            term: term.clone(),
            level: state.level,
            size: 1 + count,
            inner: Some((start, count as u8)),
        });
        (self.grammar.narrow_sorts.is_empty()
            || self.admit_narrow(&term, state.domain) && self.undecided_may_fit())
        .then_some(term)
    }

    fn solve(&mut self, id: Id, mut term: Term<'a>) -> Result<bool, Mismatch> {
        let (state, is_unsure) = (self.state(id), term.has_error());
        if is_unsure {
            term = self.without_errors(&term, state.domain);
        }
        if !self.admit(&term, state.domain) {
            return Err(Mismatch::Clash);
        }
        let solution = if term.is_ground() {
            Solution { size: term.size(), term, level: ANYWHERE, inner: Some((0, 0)) }
        } else {
            self.scan(&term, state.level)?;
            if self.occurrences.found.contains(&id) {
                return Err(Mismatch::Infinite);
            }
            self.lower_found(state.level);
            self.scanned(term, state.level)
        };
        if state.domain != SortId::ANY.into()
            && self.domains.has(self.grammar, state.domain, Constructor::VARIABLE)
        {
            within_limit(solution.size as usize)?;
        }
        self.trail.push((id, self.state(id)));
        self.variables[id as usize].solution = Some(solution);
        if self.undecided_may_fit() { Ok(is_unsure) } else { Err(Mismatch::Clash) }
    }

    /// Lowers the variables that the last scan found to `level`.
    pub(super) fn lower_found(&mut self, level: u32) {
        for index in 0..self.occurrences.found.len() {
            let id = self.occurrences.found[index];
            self.set_state(id, State { level, ..self.state(id) });
        }
    }

    /// Narrows a term to a domain, and says whether it can be in it.
    #[inline]
    pub(crate) fn admit(&mut self, term: &Term<'a>, domain: Domain) -> bool {
        let (grammar, resolved) = (self.grammar, self.resolve(term));
        if let Some(id) = id_of(resolved).filter(|&id| !self.state(id).is_rigid) {
            let meet = self.domains.meet(grammar, self.state(id).domain, domain);
            return meet
                .map(|domain| self.set_state(id, State { domain, ..self.state(id) }))
                .is_some();
        }
        let head = resolved.head();
        if !self.domains.has(grammar, domain, head) {
            return head == Constructor::ERROR;
        }
        if !grammar.narrow_sorts.is_empty() && !self.admit_narrow(term, domain) {
            return false;
        }
        // Below the root, the sorts of slots already hold.
        if self.domains.refined(domain, head).is_none_or(<[Domain]>::is_empty) {
            return true;
        }
        let resolved = self.resolve(term).clone();
        let mut children = resolved.children().enumerate();
        deep(|| {
            children.all(|(slot, child)| {
                self.admit(&child, self.domains.inside(grammar, domain, head, slot))
            })
        })
    }

    /// A term with a new variable for each `?`. A `?` is what one phrase failed to give, and must
    /// not spread to the types of others.
    pub(crate) fn without_errors(&mut self, term: &Term<'a>, domain: Domain) -> Term<'a> {
        if term.is_error() {
            return self.fresh(domain);
        }
        if !term.has_error() {
            return term.clone();
        }
        let (grammar, head) = (self.grammar, term.head());
        if let Some(context) = term.context() {
            let values = grammar.values_of(head).into();
            return Term::Context(
                context.map(&mut |value| deep(|| self.without_errors(value, values))),
            );
        }
        let children = term.children().zip(&grammar.production(head).slots);
        Term::build(
            head,
            children.map(|(child, &sort)| deep(|| self.without_errors(&child, sort.into()))),
        )
    }
}
