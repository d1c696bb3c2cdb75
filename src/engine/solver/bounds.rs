//! Keeps what is known of a part of a split while it is unknown: its *bound*, the context that all
//! its bindings come from. So a premise that takes `x:T` from its part learns `T` at once.
//!
//! A bound waits among the suspended goals, and is handed on with each goal that has the part.
//! Invariant: it follows from the splits that wait, so an answer need not keep it.

use super::Solver;
use crate::core::builtin::Operation;
use crate::core::grammar::Role;
use crate::core::term::{Atom, Change, Term};

impl<'a> Solver<'_, 'a> {
    pub fn is_bound(&self, goal: &Term<'a>) -> bool {
        self.grammar().bound == Some(goal.head())
    }

    /// The goal that keeps the bound of each unknown context among some slots.
    pub(super) fn bounds_of(&self, slots: impl Iterator<Item = Term<'a>>) -> Vec<Term<'a>> {
        let Some(head) = self.grammar().bound else { return Vec::new() };
        let kept = |part: Term<'a>| Some(Term::build(head, [part.clone(), self.bound(&part)?]));
        slots.filter_map(kept).collect()
    }

    /// The bound of an unknown context, without what the other part of its split has taken.
    pub(super) fn bound(&self, part: &Term<'a>) -> Option<Term<'a>> {
        self.grammar().bound.and(self.primitives.variables.domain(part))?;
        let bound = self.bound_among(&self.suspended, part)?;
        let mut joins =
            self.suspended.iter().filter(|goal| self.assembly(goal) == Some(Operation::Join));
        let other = joins.find_map(|goal| {
            (0..2).find(|&slot| self.is_at(goal, slot, part)).map(|slot| goal.child(1 - slot))
        });
        match other.map(|other| self.resolve(&other)).filter(|other| other.context().is_some()) {
            Some(taken) => self.without(&bound, &taken),
            None => Some(bound),
        }
    }

    /// A known context is its own bound. Of the goals that give one the first counts, since a search
    /// and its replay both have that.
    fn bound_among(&self, goals: &[Term<'a>], part: &Term<'a>) -> Option<Term<'a>> {
        let part = self.resolve(part);
        if let Some(context) = part.context() {
            return context.general().is_none().then(|| part.clone());
        }
        let index = goals.iter().position(|goal| {
            self.is_bound(goal) && self.is_at(goal, 0, &part) || self.assembles(goal, &part)
        })?;
        let (goal, evaluator) = (&goals[index], &self.primitives.evaluator);
        let operand = |slot| self.bound_among(&goals[..index], &goal.child(slot));
        match self.assembly(goal) {
            Some(Operation::Join) => {
                let (left, right) = (operand(0)?, operand(1)?);
                let mut added = right.context()?.bindings();
                added.try_fold(left.clone(), |all, own| {
                    let key = own.declaration.key.clone();
                    match left.context()?.get(key.atom()?) {
                        Some(shared) => (shared.value == own.value).then_some(all),
                        None => evaluator.change(all, Change::Extend(key, own.value.clone())),
                    }
                })
            }
            Some(_) => {
                let key = self.known_key(goal)?;
                let rest = self.without(&operand(0)?, &key)?;
                evaluator.change(rest, Change::Extend(key, goal.child(2)))
            }
            None => Some(goal.child(1)),
        }
    }

    /// Gives bounds to the parts of a context that waits to be put together and is to equal `whole`.
    /// It says whether it still can.
    pub(super) fn bound_parts(&mut self, assembled: &Term<'a>, whole: &Term<'a>) -> bool {
        let waits = self.suspended.iter().any(|goal| self.assembles(goal, assembled));
        let bound = || self.bound(whole).or_else(|| self.bound_among(&[], whole));
        waits
            .then(bound)
            .flatten()
            .is_none_or(|bound| self.confine(assembled, &bound, self.suspended.len()))
    }

    /// Only the first `count` suspended goals can have put the part together.
    fn confine(&mut self, part: &Term<'a>, bound: &Term<'a>, count: usize) -> bool {
        let found = self.suspended[..count].iter().position(|goal| self.assembles(goal, part));
        let Some(index) = found else {
            let kept = |head| Term::build(head, [part.clone(), bound.clone()]);
            self.suspended.extend(self.grammar().bound.map(kept));
            return true;
        };
        let goal = self.suspended[index].clone();
        let rest = match (self.assembly(&goal), self.known_key(&goal)) {
            (Some(Operation::Join), _) => {
                self.confine(&goal.child(1), bound, index).then(|| bound.clone())
            }
            (_, Some(key)) => {
                self.binds(bound, &key, &goal.child(2)).then(|| self.without(bound, &key)).flatten()
            }
            (_, None) => Some(bound.clone()),
        };
        rest.is_some_and(|rest| self.confine(&goal.child(0), &rest, index))
    }

    /// Keys that an unknown part must have, by the goals that wait.
    pub(super) fn sure_keys(&self, part: Term<'a>) -> Vec<Atom> {
        let mut goals = self.suspended.clone();
        goals.retain(|goal| self.assembly(goal).is_some());
        // Each context has only keys of the part, but for those that were added on the way to it.
        let (mut keys, mut pending) = (Vec::new(), vec![(part, Vec::new())]);
        while let Some((context, added)) = pending.pop() {
            let context = self.resolve(&context);
            if let Some(known) = context.context() {
                let own = known.visible().filter_map(|own| own.declaration.key.atom());
                keys.extend(own.filter(|key| !added.contains(key)));
                continue;
            }
            goals.retain(|goal| {
                let is_join = self.assembly(goal) == Some(Operation::Join);
                let key = self.known_key(goal).and_then(|key| key.atom()).filter(|_| !is_join);
                if self.assembles(goal, &context) {
                    keys.extend(key.filter(|key| !added.contains(key)));
                    let parts = goal.children().take(if is_join { 2 } else { 1 });
                    pending.extend(parts.map(|part| (part, added.clone())));
                } else if let Some(key) = key.filter(|_| self.is_at(goal, 0, &context)) {
                    pending.push((goal.child(3), [&added[..], &[key]].concat()));
                } else {
                    return true;
                }
                false
            });
        }
        keys
    }

    /// Whether each binding of a part that has become known is in its bound.
    pub(super) fn is_within(&mut self, part: &Term<'a>, bound: &Term<'a>) -> bool {
        let part = self.resolve(part);
        part.context().is_none_or(|part| {
            part.visible().all(|own| self.binds(bound, &own.declaration.key, &own.value))
        })
    }

    /// Whether `Γ(x) = T` can hold of an unknown context. Its bound gives `T`.
    pub(super) fn may_bind(&mut self, lookup: &Term<'a>) -> bool {
        let known = self.bound(&lookup.child(0)).zip(self.known_key(lookup));
        known.is_none_or(|(bound, key)| self.binds(&bound, &key, &lookup.child(2)))
    }

    fn binds(&mut self, bound: &Term<'a>, key: &Term<'a>, value: &Term<'a>) -> bool {
        let binding = bound.context().zip(key.atom()).and_then(|(bound, key)| bound.get(key));
        binding.is_some_and(|binding| self.unify(&binding.value, value))
    }

    fn known_key(&self, goal: &Term<'a>) -> Option<Term<'a>> {
        Some(self.resolve(&goal.child(1))).filter(|key| key.is_ground() && !key.is_error())
    }

    /// The operation of a goal that puts together a context that can be split.
    fn assembly(&self, goal: &Term<'a>) -> Option<Operation> {
        let production = self.grammar().production(goal.head());
        let Role::Operation(own @ (Operation::Join | Operation::Extend)) = production.role else {
            return None;
        };
        self.grammar().sort(production.sort).is_split.then_some(own)
    }

    fn assembles(&self, goal: &Term<'a>, whole: &Term<'a>) -> bool {
        self.assembly(goal).is_some() && self.is_at(goal, goal.arity() - 1, whole)
    }

    fn is_at(&self, goal: &Term<'a>, slot: usize, term: &Term<'a>) -> bool {
        let variables = &*self.primitives.variables;
        variables.resolve(&goal.child(slot)).is(variables.resolve(term))
    }
}
