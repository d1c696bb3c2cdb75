//! Numbers terms and tuples, so that a table compares and stores words in place of trees.

use std::hash::BuildHasher;
use std::rc::Rc;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::core::builtin::Operation;
use crate::core::grammar::SortId;
use crate::core::rules::{Action, RuleSet};
use crate::core::sets;
use crate::core::term::{Binding, Context, Term};
use crate::stack::deep;

/// Two terms have the same number if no rule can tell them apart, bound names aside.
pub(super) type TermId = u32;

/// Stands where there is no term.
pub(super) const NONE: TermId = SMALL - 1;

/// Marks a whole number that is its own number, in the other 31 bits.
const SMALL: u32 = 1 << 31;

/// A term that took no more steps than this is as quick to number again as to look up.
const QUICK: u64 = 16;

/// Distinct lists of words, numbered in the order of their coming.
#[derive(Default)]
pub(super) struct Tuples {
    words: Vec<u32>,
    /// Where each ends.
    ends: Vec<u32>,
    /// Each number with its tuple's hash, so that growing reads no tuple. A search keeps to terms of
    /// about one age at a time, so an index for each age keeps its lookups in the processor's cache.
    indexes: Vec<HashTable<(u32, u32)>>,
}

pub(super) struct Interner<'a> {
    rules: &'a RuleSet,
    /// Whether any rule asks for the size of a context, which hidden bindings count for.
    sizes_count: std::cell::OnceCell<bool>,
    nodes: Tuples,
    terms: Vec<Term<'a>>,
    by_address: FxHashMap<usize, TermId>,
    /// Terms that are in `by_address` and not in `terms`, so that no address is used again.
    kept: Vec<Term<'a>>,
    /// How many were left by the last [`Interner::release_copies`].
    kept_before: usize,
    scratch: Vec<u32>,
    /// How many nodes have been looked at.
    pub steps: u64,
}

impl Tuples {
    #[inline]
    pub fn get(&self, number: u32) -> &[u32] {
        slice(&self.words, &self.ends, number)
    }

    /// The tuple's number, and whether it is new.
    #[inline]
    pub fn add(&mut self, tuple: &[u32]) -> (u32, bool) {
        self.add_about(0, tuple)
    }

    /// [`Tuples::add`] for a tuple that is always filed under this term.
    #[inline]
    pub fn add_about(&mut self, term: TermId, tuple: &[u32]) -> (u32, bool) {
        let (hash, Self { words, ends, indexes }) = (FxBuildHasher.hash_one(tuple) as u32, self);
        let age = if term & SMALL == 0 { term as usize / 16 } else { 0 };
        if age >= indexes.len() {
            indexes.resize_with(age + 1, HashTable::new);
        }
        let is_it = |&(number, own): &(u32, u32)| {
            own == hash && slice(words, ends, number).iter().eq(tuple)
        };
        match indexes[age].entry(spread(hash), is_it, |&(_, hash)| spread(hash)) {
            Entry::Occupied(known) => (known.get().0, false),
            Entry::Vacant(place) => {
                place.insert((ends.len() as u32, hash));
                words.extend_from_slice(tuple);
                ends.push(words.len() as u32);
                (ends.len() as u32 - 1, true)
            }
        }
    }

    pub fn bytes(&self) -> usize {
        4 * self.words.len() + 20 * self.ends.len()
    }
}

#[inline]
fn slice<'w>(words: &'w [u32], ends: &[u32], number: u32) -> &'w [u32] {
    let start = number.checked_sub(1).map_or(0, |before| ends[before as usize]);
    &words[start as usize..ends[number as usize] as usize]
}

/// The table reads both the lowest and the highest bits of a hash.
#[inline]
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl<'a> Interner<'a> {
    pub fn new(rules: &'a RuleSet) -> Self {
        Self {
            rules,
            sizes_count: Default::default(),
            nodes: Tuples::default(),
            terms: Vec::new(),
            by_address: FxHashMap::default(),
            kept: Vec::new(),
            kept_before: 0,
            scratch: Vec::new(),
            steps: 0,
        }
    }

    #[inline]
    pub fn term(&self, id: TermId) -> Term<'a> {
        if id & SMALL == 0 {
            self.terms[id as usize].clone()
        } else {
            Term::Integer(((id << 1) as i32 >> 1).into())
        }
    }

    pub fn bytes(&self) -> usize {
        self.nodes.bytes() + 48 * self.terms.len()
    }

    #[inline]
    pub fn intern(&mut self, term: &Term<'a>) -> TermId {
        match term.atom() {
            Some(atom) => match atom.as_integer() {
                Some(small @ -0x4000_0000..0x4000_0000) => small as u32 | SMALL,
                _ => self
                    .add(&[atom.head.0.into(), atom.bits as u32, (atom.bits >> 32) as u32], |_| {
                        atom.into()
                    }),
            },
            None => {
                let address = term.address().unwrap_or_default();
                self.by_address
                    .get(&address)
                    .copied()
                    .unwrap_or_else(|| deep(|| self.intern_compound(term, address)))
            }
        }
    }

    #[inline]
    fn add(&mut self, node: &[u32], term: impl FnOnce(&Self) -> Term<'a>) -> TermId {
        let (id, is_new) = self.nodes.add(node);
        if is_new {
            let term = term(self);
            self.by_address.extend(term.address().map(|address| (address, id)));
            self.terms.push(term);
        }
        id
    }

    fn intern_compound(&mut self, term: &Term<'a>, address: usize) -> TermId {
        let grammar = &self.rules.grammar;
        if grammar.production(term.head()).is_set && term.is_ground() {
            return self.intern_set(term);
        }
        let (start, steps) = (self.scratch.len(), self.steps);
        self.scratch.push(term.head().0.into());
        match term.context() {
            // One of the loader's own only grows, so reading each in turn would take quadratic time.
            Some(_) if grammar.production(term.head()).sort == SortId::ANY => {
                self.scratch.extend([address as u32, (address as u64 >> 32) as u32])
            }
            Some(context) => self.push_context(context),
            None => term.children().for_each(|child| self.push(&child)),
        }
        let mut scratch = std::mem::take(&mut self.scratch);
        // The parts of a stored term are stored terms, so that they are found by their addresses.
        let id = self.add(&scratch[start..], |interner| match term {
            Term::Built(_) => {
                Term::build(term.head(), scratch[start + 1..].iter().map(|&id| interner.term(id)))
            }
            _ => term.clone(),
        });
        scratch.truncate(start);
        self.scratch = scratch;
        if (self.steps - steps > QUICK || term.span().is_some())
            && self.by_address.insert(address, id).is_none()
        {
            self.kept.push(term.clone());
        }
        id
    }

    /// The order of its members does not count.
    #[cold]
    fn intern_set(&mut self, set: &Term<'a>) -> TermId {
        let grammar = &self.rules.grammar;
        let (links, _) = sets::links(grammar, set, |term| term);
        let mut node = Vec::from_iter(links.iter().map(|link| self.intern(&link.child(1))));
        self.steps += node.len() as u64;
        node.sort_unstable();
        node.dedup();
        node.insert(0, set.head().0.into());
        self.add(&node, |interner| {
            let members = node[1..].iter().map(|&id| interner.term(id));
            sets::build(grammar, grammar.production(set.head()).sort, members)
                .unwrap_or(Term::ERROR)
        })
    }

    /// Lets go of the copies that nothing else holds, each time that there are twice as many.
    pub fn release_copies(&mut self) {
        if self.kept.len() > 1024 + 2 * self.kept_before {
            // A term comes after its parts, which it holds.
            for term in std::mem::take(&mut self.kept).into_iter().rev() {
                match &term {
                    Term::Built(built) if Rc::strong_count(built) == 1 => {
                        _ = self.by_address.remove(&term.address().unwrap_or_default())
                    }
                    _ => self.kept.push(term),
                }
            }
            self.kept.reverse();
            self.kept_before = self.kept.len();
        }
    }

    fn push(&mut self, term: &Term<'a>) {
        self.steps += 1;
        let id = self.intern(term);
        self.scratch.push(id);
    }

    /// All that a rule can find out about a context.
    fn push_context(&mut self, context: &Context<'a>) {
        let steps = || self.rules.rules.iter().flat_map(|rule| &rule.clause.steps);
        let sizes_count = *self
            .sizes_count
            .get_or_init(|| steps().any(|step| step.action == Action::Apply(Operation::Size)));
        let general = context.general().map_or(0, |name| name.into_inner().get());
        self.scratch.extend([
            general,
            context.level(),
            if sizes_count { context.size() } else { 0 },
        ]);
        let mut bindings: Vec<&Binding<'a>> = context.visible().collect();
        bindings.sort_unstable_by_key(|binding| {
            binding.declaration.key.atom().map(|key| (key.head, key.bits))
        });
        for visible in bindings {
            self.push(&visible.declaration.key);
            // Closing a scope uncovers the nearest binding of an outer one.
            let mut next = Some(visible);
            while let Some(binding) = next {
                let level = binding.declaration.level;
                self.scratch.push(level);
                self.push(&binding.value);
                let mut hidden =
                    std::iter::successors(Some(binding).filter(|_| level > 0), |binding| {
                        binding.declaration.hidden.as_ref()
                    });
                next = hidden.find(|hidden| hidden.declaration.level < level);
            }
            self.scratch.push(NONE);
        }
    }
}
