//! A hash that equal terms share, whatever their bound names.

use std::convert::identity;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::core::equality::Equality;
use crate::core::grammar::{Grammar, Namespace};
use crate::core::term::{Atom, Constructor, Term};
use crate::stack::deep;

/// Numbers terms as they come, and gives equal terms one number.
pub(crate) struct Distinct<'a> {
    grammar: &'a Grammar,
    pub terms: Vec<Term<'a>>,
    by_hash: FxHashMap<u64, Vec<usize>>,
    /// The hashes of those, and of large parts that no binder stands around, by their addresses. The parts are
    /// kept, so that the addresses are not used again.
    known: FxHashMap<usize, (u64, Term<'a>)>,
    binders: Vec<(Atom, Namespace)>,
    /// How many constructors have been hashed.
    pub steps: u64,
    /// The count of steps at which the rest of the outermost binder's scope is left out.
    cutoff: u64,
}

/// How many constructors under one binder count. Parts are shared, so there may be vastly many.
const SCOPE_SIZE: u64 = 100_000;

/// A part that took no more steps than this is as quick to hash again as to look up.
const MEMO_THRESHOLD: u64 = 8;

impl<'a> Distinct<'a> {
    pub fn new(grammar: &'a Grammar) -> Self {
        let (terms, by_hash, known, binders) = Default::default();
        Self { grammar, terms, by_hash, known, binders, steps: 0, cutoff: 0 }
    }

    /// The number of a term, and whether it is new.
    pub fn add(&mut self, term: Term<'a>) -> (usize, bool) {
        let hash = self.hash(&term, Namespace::default());
        let (alike, mut equality) =
            (self.by_hash.entry(hash).or_default(), Equality::new(self.grammar));
        if let Some(&number) = alike.iter().find(|&&own| equality.equal(&self.terms[own], &term)) {
            return (number, false);
        }
        alike.push(self.terms.len());
        self.known.extend(term.address().map(|address| (address, (hash, term.clone()))));
        self.terms.push(term);
        (self.terms.len() - 1, true)
    }

    fn hash(&mut self, term: &Term<'a>, kinds: Namespace) -> u64 {
        self.steps += 1;
        if let Some(atom) = term.atom() {
            let binds = |&(name, own): &(Atom, Namespace)| name == atom && own.meets(kinds);
            return match self.binders.iter().rposition(binds) {
                _ if atom.head == Constructor::VARIABLE => 0,
                Some(index) => FxBuildHasher.hash_one(index),
                None => FxBuildHasher.hash_one(atom),
            };
        }
        let (address, start) = (term.address().unwrap_or_default(), self.steps);
        let is_outside_binders = self.binders.is_empty();
        match self.known.get(&address) {
            Some(&(hash, _)) if is_outside_binders => return hash,
            _ if !is_outside_binders && (start > self.cutoff || term.context().is_some()) => {
                return 0;
            }
            _ => {}
        }
        let hash = deep(|| self.hash_parts(term));
        if is_outside_binders && self.steps - start > MEMO_THRESHOLD {
            self.known.insert(address, (hash, term.clone()));
        }
        hash
    }

    fn hash_parts(&mut self, term: &Term<'a>) -> u64 {
        let (grammar, head, outer) = (self.grammar, term.head(), self.binders.len());
        if grammar.production(head).is_set {
            // The greatest is the same in any order, and with any repetition.
            let part = |(slot, child)| self.hash(&child, grammar.namespace(head, slot));
            return term.children().enumerate().map(part).max().unwrap_or(0);
        }
        let bindings = term.context().into_iter().flat_map(|context| context.visible());
        let mut hash = bindings.fold(u64::from(head.0), |sum, binding| {
            let value = self.hash(&binding.value, Namespace::default());
            sum.wrapping_add(FxBuildHasher.hash_one((binding.declaration.key.atom(), value)))
        });
        for (slot, child) in term.children().enumerate() {
            let binders = grammar.production(head).binders.iter();
            for &(name, _) in binders.filter(|own| own.0 == slot || own.1 == slot) {
                let names = grammar.bound_names((term, name), identity);
                self.binders.extend(names.map(|own| (own, grammar.namespace(head, name))));
            }
            if outer == 0 {
                self.cutoff = self.steps + SCOPE_SIZE;
            }
            hash = FxBuildHasher.hash_one((hash, self.hash(&child, grammar.namespace(head, slot))));
            self.binders.truncate(outer);
        }
        hash
    }
}
