//! What a unification variable may still become: a set of constructors.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use crate::core::grammar::{Grammar, NarrowSorts, SortId};
use crate::core::term::Constructor;

/// A sort, or a set in [`Domains`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Domain(pub(super) u32);

/// The domains that are no sorts, and the intersections that have been asked for.
#[derive(Debug, Default)]
pub(crate) struct Domains {
    sets: Vec<Set>,
    known: FxHashMap<Set, Domain>,
    meets: FxHashMap<[Domain; 2], Option<Domain>>,
    /// For each refinement and constructor, the domain of each slot.
    pub refinements: Vec<Vec<Vec<Domain>>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Set {
    members: FixedBitSet,
    /// Which refinement narrows the slots of its terms, if their sorts do not say all.
    refinement: Option<usize>,
    /// The narrow sorts that its terms must be in.
    narrow: NarrowSorts,
}

/// The number of the first domain that is no sort.
const FIRST_SET: u32 = 1 << 16;

impl From<SortId> for Domain {
    #[inline]
    fn from(sort: SortId) -> Self {
        // Arithmetic lists operations, and what it gives is any leaf.
        Self(if sort == SortId::ARITHMETIC { SortId::ANY } else { sort }.0.into())
    }
}

impl Domains {
    #[inline]
    fn set(&self, domain: Domain) -> Option<&Set> {
        self.sets.get(domain.0.checked_sub(FIRST_SET)? as usize)
    }

    #[inline]
    fn bits<'d>(&'d self, grammar: &'d Grammar, domain: Domain) -> &'d FixedBitSet {
        self.set(domain)
            .map_or_else(|| &grammar.sort(SortId(domain.0 as u16)).members, |set| &set.members)
    }

    #[inline]
    pub fn has(&self, grammar: &Grammar, domain: Domain, head: Constructor) -> bool {
        self.bits(grammar, domain).contains(head.index())
    }

    /// The narrow sorts that a domain's terms are tested for.
    #[inline]
    pub fn narrow_sorts(&self, grammar: &Grammar, domain: Domain) -> NarrowSorts {
        let own = || grammar.sort(SortId(domain.0 as u16)).narrowing.own;
        self.set(domain).map_or_else(own, |set| set.narrow)
    }

    /// Whether `outer` has every constructor of `inner`.
    pub fn includes(&self, grammar: &Grammar, outer: Domain, inner: Domain) -> bool {
        outer == inner || self.bits(grammar, inner).is_subset(self.bits(grammar, outer))
    }

    /// The constructors in a domain, without `?` and what only proofs print.
    pub fn members<'d>(
        &'d self,
        grammar: &'d Grammar,
        domain: Domain,
    ) -> impl Iterator<Item = Constructor> + use<'d> {
        let all = self.bits(grammar, domain).ones().map(|index| Constructor(index as u16));
        all.filter(|&head| grammar.is_concrete(head))
    }

    /// The domains of the slots of `head` where it stands in `outer`, if they are narrower than
    /// their sorts.
    #[inline]
    pub fn refined(&self, outer: Domain, head: Constructor) -> Option<&[Domain]> {
        Some(&self.refinements[self.set(outer)?.refinement?][head.index()])
    }

    /// What may stand in a slot of `head`, where `head` stands in `outer`.
    pub fn inside(
        &self,
        grammar: &Grammar,
        outer: Domain,
        head: Constructor,
        slot: usize,
    ) -> Domain {
        let refined = self.refined(outer, head).and_then(|slots| slots.get(slot));
        refined.copied().unwrap_or_else(|| grammar.production(head).slots[slot].into())
    }

    /// What both allow, unless that is nothing.
    #[inline]
    pub fn meet(&mut self, grammar: &Grammar, one: Domain, other: Domain) -> Option<Domain> {
        if one == other {
            return Some(one);
        }
        self.meets
            .get(&[one, other])
            .copied()
            .unwrap_or_else(|| self.intersect(grammar, [one, other]))
    }

    #[cold]
    fn intersect(&mut self, grammar: &Grammar, pair: [Domain; 2]) -> Option<Domain> {
        let members = self.bits(grammar, pair[0]) & self.bits(grammar, pair[1]);
        let refinement = |domain: Domain| self.set(domain)?.refinement;
        let narrowest = refinement(pair[0]).max(refinement(pair[1]));
        let narrow = self.narrow_sorts(grammar, pair[0]) | self.narrow_sorts(grammar, pair[1]);
        let is_meet = |&domain: &Domain| {
            let within = || grammar.sort(SortId(domain.0 as u16)).narrowing.within;
            refinement(domain) == narrowest
                && self.bits(grammar, domain).is_subset(&members)
                && narrow & !self.set(domain).map_or_else(within, |set| set.narrow) == 0
        };
        let meet = pair.into_iter().find(is_meet).or_else(|| {
            (!members.is_clear()).then(|| self.add(grammar, members, narrowest, narrow))
        });
        self.meets.insert(pair, meet);
        meet
    }

    pub fn add(
        &mut self,
        grammar: &Grammar,
        mut members: FixedBitSet,
        refinement: Option<usize>,
        narrow: NarrowSorts,
    ) -> Domain {
        members.grow(grammar.productions.len());
        *self.known.entry(Set { members, refinement, narrow }).or_insert_with_key(|set| {
            self.sets.push(set.clone());
            Domain(FIRST_SET + self.sets.len() as u32 - 1)
        })
    }
}
