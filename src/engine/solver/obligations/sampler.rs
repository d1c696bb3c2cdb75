//! Draws the cases for an obligation, most of them near what it mentions. The seed is fixed, so an
//! obligation always gets the same ones.

use oorandom::Rand32;
use rustc_hash::FxHashSet;

use crate::core::grammar::{Grammar, SortId, SortKind};
use crate::core::term::{Atom, Change, Constructor, Context, Term};

/// How deep a random phrase may be.
const HEIGHT: usize = 3;

/// How many cases at most have one numeral throughout.
const PLAIN_CASES: usize = 60;

pub(super) struct Sampler<'a> {
    grammar: &'a Grammar,
    random: Rand32,
    /// The leaves that the obligation mentions.
    leaves: Vec<Atom>,
    /// The sort of each term of a case. A context has one for each key among the leaves.
    cells: Vec<SortId>,
}

impl<'a> Sampler<'a> {
    pub fn new(grammar: &'a Grammar, known: &Term<'a>, sorts: &[SortId], any_name: Atom) -> Self {
        let (mut leaves, mut pending, mut seen) =
            (Vec::new(), vec![known.clone()], FxHashSet::default());
        while let Some(term) = pending.pop() {
            let leaf = term.atom().filter(|leaf| leaf.head.index() < Constructor::LEAVES);
            leaves.extend(leaf.filter(|&leaf| seen.insert(leaf)));
            pending.extend(term.children().rev());
            for binding in term.context().into_iter().flat_map(Context::bindings) {
                pending.extend([binding.value.clone(), binding.declaration.key.clone()]);
            }
        }
        let has_name = leaves.iter().any(|leaf| leaf.head == Constructor::NAME);
        leaves.extend(
            (!has_name && !sorts.iter().all(|&sort| grammar.is_map(sort))).then_some(any_name),
        );
        let mut sampler = Self { grammar, random: Rand32::new(0), leaves, cells: Vec::new() };
        let cells = sorts.iter().flat_map(|&sort| match grammar.sort(sort).kind {
            SortKind::Map { key, value } => vec![value; sampler.keys(key).count()],
            _ => vec![sort],
        });
        sampler.cells = cells.collect();
        sampler
    }

    fn keys(&self, sort: SortId) -> impl Iterator<Item = Atom> {
        self.leaves.iter().copied().filter(move |leaf| self.grammar.has(sort, leaf.head))
    }

    /// The terms of a case, for metavariables of these sorts.
    pub fn values(&self, sorts: &[SortId], case: &[Term<'a>]) -> Vec<Term<'a>> {
        let mut cells = case.iter().cloned();
        let value = |&sort: &SortId| match (
            self.grammar.sort(sort).kind,
            self.grammar.members(sort).next(),
        ) {
            (SortKind::Map { key, .. }, Some(empty)) => {
                let mut context = Context::empty(empty);
                for (key, value) in self.keys(key).zip(&mut cells) {
                    context.change(Change::Extend(key.into(), value), false);
                }
                Term::Context(context)
            }
            _ => cells.next().unwrap_or(Term::ERROR),
        };
        sorts.iter().map(value).collect()
    }

    /// The first cases have one numeral throughout, and the others are random.
    pub fn case(&mut self, turn: usize) -> Option<Vec<Term<'a>>> {
        let mentioned =
            [0].into_iter().chain(self.leaves.iter().filter_map(|leaf| leaf.as_integer()));
        let near = mentioned.flat_map(|own| [0, 1, -1].map(|step| own.checked_add(step)));
        let plain = near.take(PLAIN_CASES).nth(turn).flatten().map(Term::Integer);
        let mut case = Vec::new();
        for sort in self.cells.clone() {
            let plain = plain.clone().filter(|own| self.grammar.has(sort, own.head()));
            case.push(plain.or_else(|| self.term(sort, turn % (HEIGHT + 1), &case))?);
        }
        Some(case)
    }

    /// A term of a sort, unless the choices lead to none that is low enough.
    fn term(&mut self, sort: SortId, height: usize, others: &[Term<'a>]) -> Option<Term<'a>> {
        let grammar = self.grammar;
        let heads = Vec::from_iter(grammar.members(sort).filter(|&head| grammar.is_concrete(head)));
        let is_leaf = |&head: &Constructor| grammar.production(head).slots.is_empty();
        let lowest = Vec::from_iter(heads.iter().copied().filter(is_leaf));
        let head = self.pick(if height == 0 && !lowest.is_empty() { &lowest } else { &heads })?;
        let slots = &grammar.production(head).slots;
        Some(match head {
            Constructor::INTEGER => Term::Integer(self.numeral(others)),
            Constructor::FLOAT if self.below(2) == 0 => {
                Atom::float(self.numeral(others) as f64 / 2.0).into()
            }
            _ if head.index() < Constructor::LEAVES => {
                let own =
                    Vec::from_iter(self.leaves.iter().copied().filter(|leaf| leaf.head == head));
                self.pick(&own)?.into()
            }
            _ if grammar.is_map(grammar.production(head).sort) => {
                Term::Context(Context::empty(head))
            }
            _ if height == 0 && !slots.is_empty() && self.below(4) == 0 => return None,
            _ => {
                let part =
                    |&slot: &SortId| self.term(slot, height.saturating_sub(1), others).ok_or(());
                Term::try_build(head, slots.iter().map(part)).ok()?
            }
        })
    }

    /// A numeral that is small or random, or comes of those that are mentioned or in the case.
    fn numeral(&mut self, others: &[Term<'a>]) -> i64 {
        let atoms = self.leaves.iter().copied().chain(others.iter().filter_map(Term::atom));
        let at_hand = Vec::from_iter(atoms.filter_map(Atom::as_integer));
        let [one, other] = [(); 2].map(|()| self.pick(&at_hand).unwrap_or(0));
        let numeral = match self.below(16) {
            0..=3 => Some(one),
            4 => one.checked_add(1),
            5 => one.checked_sub(1),
            6 => one.checked_add(other),
            7 => one.checked_sub(other),
            8 => one.checked_mul(other).filter(|product| product.unsigned_abs() < 1 << 30),
            9 => one.checked_div(other),
            10 => one.checked_neg(),
            11 | 12 => Some(self.below(7) as i64 - 2),
            13 | 14 => Some(self.below(41) as i64 - 20),
            _ => Some(self.below(20_001) as i64 - 10_000),
        };
        numeral.filter(|own| self.grammar.lexicon.integer_range().contains(own)).unwrap_or(0)
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.random.rand_range(0..bound.max(1) as u32) as usize
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.below(items.len())).copied()
    }
}
