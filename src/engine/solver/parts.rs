//! Runs built-ins backwards, to find the members of a set and the parts of a context.

use super::Solver;
use crate::core::builtin::{Needs, Operation, Test};
use crate::core::equality::Equality;
use crate::core::grammar::{Role, SortId};
use crate::core::sets::{self, Members};
use crate::core::term::{Atom, Context, Term};
use crate::engine::Limit;

/// Of a larger set or context, only some parts are tried.
const MOST_MEMBERS: usize = 12;

impl<'a> Solver<'_, 'a> {
    /// What the first operand of a test on sets can be, if the second is known well enough. Equal
    /// sets give theirs in the same order, so that a choice can be made again by its number.
    pub fn choices(&mut self, test: Test, operands: &[Term<'a>]) -> Option<Vec<Term<'a>>> {
        let (grammar, given) = (self.grammar(), self.solved(&operands[1]));
        let whole = if test == Test::Complement { given.child(1) } else { given.clone() };
        let sort = grammar.production(whole.head()).sort;
        if !grammar.is_set(sort) || self.primitives.unknown_in(&whole, Needs::Members) != Ok(None) {
            return None;
        }
        let equality = &mut Equality::new(grammar);
        let members = Members::of(equality, &whole).all;
        let mut order = Vec::from_iter(0..members.len());
        order.sort_by_cached_key(|&index| {
            members[index]
                .is_ground()
                .then(|| std::cmp::Reverse(self.terms.intern(&members[index])))
        });
        if test == Test::Member(true) {
            return Some(order.into_iter().map(|index| members[index].clone()).collect());
        }
        if test == Test::Complement {
            let taken = Members::of(equality, &given.child(0));
            order.retain(|&index| taken.has(equality, &members[index]));
        }
        let subset = |bits: u32| {
            let is_kept = |index: &usize| {
                order.iter().position(|own| own == index).is_none_or(|bit| is_chosen(bits, bit))
            };
            sets::build(
                grammar,
                sort,
                (0..members.len()).filter(is_kept).map(|own| members[own].clone()),
            )
        };
        subsets(&mut self.cut_short, order.len()).map(subset).collect()
    }

    /// The first parts that `Γ, Δ` can have, if it is a known context.
    pub(super) fn splits(&mut self, goal: &Term<'a>) -> Option<Vec<Term<'a>>> {
        let is_join = *self.grammar().role(goal.head()) == Role::Operation(Operation::Join);
        let whole = is_join.then(|| self.resolve(&goal.child(2)))?;
        let [first, second] = [0, 1].map(|slot| self.sure_keys(goal.child(slot)));
        self.parts(&whole, [&first, &second])
    }

    /// The parts of a known context that have the keys `kept` and none of those `left`. Equal contexts
    /// give theirs in the same order.
    pub(super) fn parts(
        &mut self,
        whole: &Term<'a>,
        [kept, left]: [&[Atom]; 2],
    ) -> Option<Vec<Term<'a>>> {
        let whole = whole.context()?;
        let mut keys = Vec::from_iter(whole.visible().filter_map(|own| own.declaration.key.atom()));
        keys.retain(|key| !kept.contains(key) && !left.contains(key));
        keys.sort_unstable_by_key(|key| std::cmp::Reverse((key.head, key.bits)));
        let part = |bits: u32| {
            let is_kept = |key: Atom| match keys.iter().position(|&own| own == key) {
                Some(bit) => is_chosen(bits, bit),
                None => kept.contains(&key),
            };
            self.primitives.evaluator.restricted(whole, |key| key.atom().is_some_and(is_kept))
        };
        subsets(&mut self.cut_short, keys.len()).map(part).collect()
    }

    /// A known context without a key, or without the keys of another.
    pub(super) fn without(&self, whole: &Term<'a>, taken: &Term<'a>) -> Option<Term<'a>> {
        self.primitives.evaluator.restricted(whole.context()?, |key| match taken.context() {
            Some(part) => key.atom().is_none_or(|key| part.get(key).is_none()),
            None => !taken.is(key),
        })
    }

    /// Solves the one unknown part of `Γ, Δ` or `Γ, x:T` if the whole is known, and says whether it
    /// did. The goal is yet to be checked. So a premise can say which part it uses, and no split is
    /// guessed.
    pub(super) fn solve_part(&mut self, goal: &Term<'a>) -> Option<bool> {
        let production = self.grammar().production(goal.head());
        if production.role == Role::Operation(Operation::Domain) {
            return self.solve_by_domain(goal, production.slots[0]);
        }
        if !self.grammar().sort(production.sort).is_split {
            return None;
        }
        let [first, second, whole] =
            [0, 1, goal.arity() - 1].map(|slot| self.resolve(&goal.child(slot)));
        let is_unknown = |term| self.primitives.variables.domain(term).is_some();
        let (unknown, known) = match (&production.role, is_unknown(&first), is_unknown(&second)) {
            (Role::Operation(Operation::Join | Operation::Extend), true, false) => {
                (&first, &second)
            }
            (Role::Operation(Operation::Join), false, true) => (&second, &first),
            _ => return None,
        };
        let rest = self.without(&whole, known)?;
        Some(self.unify(unknown, &rest))
    }

    /// The same for `dom(Γ)`: the context has those keys, with any values.
    fn solve_by_domain(&mut self, goal: &Term<'a>, map: SortId) -> Option<bool> {
        let (grammar, keys) =
            (self.grammar(), Some(self.solved(&goal.child(1))).filter(Term::is_ground)?);
        let find = |operation| grammar.find(map, &Role::Operation(operation));
        let (empty, extend) = (find(Operation::Empty)?, find(Operation::Extend)?);
        let mut context = Term::Context(Context::empty(empty));
        for key in Members::of(&mut Equality::new(grammar), &keys).all {
            let value = self.variables().fresh(grammar.values_of(empty));
            context =
                self.primitives.apply(extend, Operation::Extend, [context, key, value]).ok()?;
        }
        Some(self.unify(&goal.child(0), &context))
    }
}

/// A bit for each member. The search is cut short if they are too many.
fn subsets(cut_short: &mut Option<Limit>, members: usize) -> std::ops::Range<u32> {
    if members > MOST_MEMBERS {
        cut_short.get_or_insert(Limit::Unknowns);
    }
    0..1 << members.min(MOST_MEMBERS)
}

fn is_chosen(bits: u32, member: usize) -> bool {
    member < MOST_MEMBERS && bits >> member & 1 == 1
}
