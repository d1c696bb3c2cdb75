//! The one equality of terms: up to bound names, for contexts by their visible bindings, and for
//! sets by their members.
//!
//! Unification and the reading of written derivations are this same walk, with their own [`Parts`].

use rustc_hash::FxHashMap;

use crate::core::grammar::{Grammar, Namespace};
use crate::core::sets::links;
use crate::core::term::{Atom, Constructor, Context, Term};
use crate::stack::deep;

/// Compares terms, and remembers the large pairs that it has found equal. So terms that share
/// their parts cost what they take in memory, and not what they would take in print.
pub(crate) struct Equality<'a> {
    /// Without a grammar, bound names must be spelt alike.
    grammar: Option<&'a Grammar>,
    /// The binders around the pair at hand, from the first whose two names differ.
    binders: Vec<(Namespace, [Atom; 2])>,
    /// The pairs found equal, by their addresses, with how many binders they name differently. The
    /// terms are kept, so that the addresses are not used again.
    known: FxHashMap<[usize; 2], (u64, [Term<'a>; 2])>,
    /// How many pairs of binders have had different names.
    pub renamings: u64,
    /// How many pairs have been looked at.
    pub steps: u64,
}

/// How the parts of two terms are compared.
pub(crate) trait Parts<'a> {
    fn agree(&mut self, equality: &mut Equality<'a>, left: &Term<'a>, right: &Term<'a>) -> bool;

    /// What a unification variable stands for.
    fn resolve(&self, term: Term<'a>) -> Term<'a> {
        term
    }
}

/// Every leaf equals only itself.
struct Exactly;

/// The same, seen through the variables that are solved.
struct Resolved<'r, 'a>(&'r dyn Fn(Term<'a>) -> Term<'a>);

/// A pair that took no more steps than this is as quick to compare again as to look up.
const MEMO_THRESHOLD: u64 = 16;

impl<'a> Parts<'a> for Exactly {
    fn agree(&mut self, equality: &mut Equality<'a>, left: &Term<'a>, right: &Term<'a>) -> bool {
        equality.compare(left, right, self)
    }
}

impl<'a> Parts<'a> for Resolved<'_, 'a> {
    fn agree(&mut self, equality: &mut Equality<'a>, left: &Term<'a>, right: &Term<'a>) -> bool {
        equality.compare(&self.resolve(left.clone()), &self.resolve(right.clone()), self)
    }

    fn resolve(&self, term: Term<'a>) -> Term<'a> {
        self.0(term)
    }
}

/// Terms are `==` when they are spelt alike, bound names included.
impl PartialEq for Term<'_> {
    fn eq(&self, other: &Self) -> bool {
        Equality::with(None).equal(self, other)
    }
}

impl<'a> Equality<'a> {
    pub fn new(grammar: &'a Grammar) -> Self {
        Self::with(Some(grammar))
    }

    fn with(grammar: Option<&'a Grammar>) -> Self {
        Self { grammar, binders: Vec::new(), known: FxHashMap::default(), renamings: 0, steps: 0 }
    }

    pub fn grammar(&self) -> Option<&'a Grammar> {
        self.grammar
    }

    pub fn equal(&mut self, left: &Term<'a>, right: &Term<'a>) -> bool {
        self.compare(left, right, &mut Exactly)
    }

    /// Compares the roots of two terms, and leaves their parts to `parts`.
    #[inline]
    pub fn compare(
        &mut self,
        left: &Term<'a>,
        right: &Term<'a>,
        parts: &mut impl Parts<'a>,
    ) -> bool {
        self.steps += 1;
        if let Some(atom) = left.atom() {
            return Some(atom) == right.atom();
        }
        left.head() == right.head()
            && left.arity() == right.arity()
            && self.compare_compounds(left, right, parts)
    }

    fn compare_compounds(
        &mut self,
        left: &Term<'a>,
        right: &Term<'a>,
        parts: &mut impl Parts<'a>,
    ) -> bool {
        let pair = [left, right].map(|term| term.address().unwrap_or_default());
        let is_outside_binders = self.binders.is_empty();
        if is_outside_binders && pair[0] == pair[1] {
            return true;
        }
        if is_outside_binders && let Some((renamings, _)) = self.known.get(&pair) {
            self.renamings += renamings.min(&1);
            return true;
        }
        let (start, renamings) = (self.steps, self.renamings);
        let agree = deep(|| match (left.context(), right.context()) {
            (Some(left), Some(right)) => self.compare_contexts(left, right, parts),
            (None, None)
                if let Some(grammar) = self.grammar
                    && grammar.production(left.head()).is_set =>
            {
                self.compare_sets(grammar, [left, right], parts)
            }
            (None, None) => {
                (0..left.arity()).all(|slot| self.compare_slot(left, right, slot, parts))
            }
            _ => false,
        });
        if agree && is_outside_binders && self.steps - start > MEMO_THRESHOLD {
            self.known.insert(pair, (self.renamings - renamings, [left.clone(), right.clone()]));
        }
        agree
    }

    fn compare_contexts(
        &mut self,
        left: &Context<'a>,
        right: &Context<'a>,
        parts: &mut impl Parts<'a>,
    ) -> bool {
        let (own, others) = (left.keys_that_may_differ(right), right.keys_that_may_differ(left));
        self.steps += (own.len() + others.len()) as u64;
        others.iter().all(|&key| left.get(key).is_some())
            && own.iter().all(|&key| {
                let both = left.get(key).zip(right.get(key));
                both.is_some_and(|(left, right)| parts.agree(self, &left.value, &right.value))
            })
    }

    /// Sets aside the members that both sides have. Any others are paired in order, which can solve
    /// their variables, though another pairing might have done where this one fails.
    #[cold]
    fn compare_sets(
        &mut self,
        grammar: &Grammar,
        sets: [&Term<'a>; 2],
        parts: &mut impl Parts<'a>,
    ) -> bool {
        let resolve = |term| parts.resolve(term);
        let [(left, own), (right, other)] = sets.map(|set| links(grammar, set, resolve));
        let mut are_equal = |one: usize, other: usize| {
            self.compare_slot(&left[one], &right[other], 1, &mut Resolved(&resolve))
        };
        let mut is_shared = [vec![false; left.len()], vec![false; right.len()]];
        for one in 0..left.len() {
            let mut others = (0..right.len()).map(|step| (one + step) % right.len());
            if let Some(other) = others.find(|&other| are_equal(one, other)) {
                (is_shared[0][one], is_shared[1][other]) = (true, true);
            }
        }
        let lefts = Vec::from_iter((0..left.len()).filter(|&one| !is_shared[0][one]));
        let is_own = |&other: &usize| {
            !is_shared[1][other] && !(0..left.len()).any(|one| are_equal(one, other))
        };
        let rights = Vec::from_iter((0..right.len()).filter(is_own));
        lefts.len() == rights.len()
            && parts.agree(self, &own, &other)
            && (lefts.into_iter().zip(rights))
                .all(|(one, other)| self.compare_slot(&left[one], &right[other], 1, parts))
    }

    #[inline]
    fn compare_slot(
        &mut self,
        left: &Term<'a>,
        right: &Term<'a>,
        slot: usize,
        parts: &mut impl Parts<'a>,
    ) -> bool {
        let head = left.head();
        match self.grammar {
            Some(grammar) if !(self.binders.is_empty() && grammar.binders(head).is_empty()) => {
                self.compare_under_binders(grammar, [left, right], slot, parts)
            }
            _ => parts.agree(self, &left.child(slot), &right.child(slot)),
        }
    }

    fn compare_under_binders(
        &mut self,
        grammar: &Grammar,
        parents: [&Term<'a>; 2],
        slot: usize,
        parts: &mut impl Parts<'a>,
    ) -> bool {
        let (head, outer) = (parents[0].head(), self.binders.len());
        let names = |slot: usize| {
            let [left, right] = parents.map(|parent| parts.resolve(parent.child(slot)).atom());
            let bindable = [Constructor::NAME, Constructor::TYPEVAR, Constructor::VARIABLE];
            left.zip(right)
                .filter(|(left, right)| left.head == right.head && bindable.contains(&left.head))
        };
        let is_quantifier = grammar.production(head).binders.is_empty();
        let bound = |slot: usize| {
            names(slot).filter(|(left, _)| (left.head == Constructor::VARIABLE) == is_quantifier)
        };
        if grammar.is_binder(head, slot)
            && let Some((left, right)) = bound(slot)
        {
            self.renamings += u64::from(left != right);
            return true;
        }
        // A pattern is in the scope of its own names.
        for &(name, _) in grammar.binders(head).iter().filter(|own| own.0 == slot || own.1 == slot)
        {
            if parts.resolve(parents[0].child(name)).arity() > 0 {
                self.enter_patterns(grammar, parents, name, parts);
            }
            let pair =
                bound(name).filter(|(left, right)| left != right || !self.binders.is_empty());
            self.binders
                .extend(pair.map(|(left, right)| (grammar.namespace(head, name), [left, right])));
        }
        let binders = names(slot).map(|(left, right)| {
            let namespace = if left.head == Constructor::VARIABLE {
                Namespace::ALL
            } else {
                grammar.namespace(head, slot)
            };
            [(0, left), (1, right)].map(|(side, name)| {
                self.binders
                    .iter()
                    .rposition(|(own, names)| names[side] == name && own.meets(namespace))
            })
        });
        let agree = match binders {
            Some([left, right]) if left.or(right).is_some() => left == right,
            _ => parts.agree(self, &parents[0].child(slot), &parents[1].child(slot)),
        };
        self.binders.truncate(outer);
        agree
    }

    /// Pairs the names of two binders that are patterns or lists of parameters.
    fn enter_patterns(
        &mut self,
        grammar: &Grammar,
        parents: [&Term<'a>; 2],
        slot: usize,
        parts: &impl Parts<'a>,
    ) {
        let [left, right] = parents.map(|parent| {
            Vec::from_iter(grammar.bound_names((parent, slot), |part| parts.resolve(part)))
        });
        if left.len() == right.len() && (left != right || !self.binders.is_empty()) {
            self.renamings += u64::from(left != right);
            let kinds = grammar.namespace(parents[0].head(), slot);
            self.binders.extend(left.into_iter().zip(right).map(|pair| (kinds, pair.into())));
        }
    }

    /// The bound names that differ between the two sides of the pair at hand.
    pub fn renamed(&self) -> impl Iterator<Item = Atom> {
        self.binders.iter().flat_map(|(_, names)| *names)
    }
}
