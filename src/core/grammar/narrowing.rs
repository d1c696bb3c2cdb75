//! Narrow sorts, such as `nv ::= 0 | succ nv` beside `t ::= succ t`, whose terms the root alone
//! does not tell.
//!
//! Invariant: no term has a narrowed production at its root. It has the wider one's constructor,
//! and is in the narrow sort if its children are in the narrower slots.

use std::marker::PhantomData;

use fixedbitset::FixedBitSet;

use super::{Grammar, SortId};
use crate::core::term::{ByAddress, Constructor, Term};
use crate::stack::deep;

/// A set of narrow sorts, with a bit for each.
pub(crate) type NarrowSorts = u32;

/// What a sort asks of its terms below the root.
#[derive(Debug, Default)]
pub(crate) struct Narrowing {
    /// Its narrowed productions, but for those whose wider production it has too.
    pub productions: Vec<Constructor>,
    /// Its own bit, if it has any of those.
    pub own: NarrowSorts,
    /// The narrow sorts that hold all its terms.
    pub within: NarrowSorts,
}

/// Which sorts are subsorts of which.
pub(crate) struct Subsorts(Vec<FixedBitSet>);

/// Tests the sorts of known terms, and tests no term twice for one sort.
#[derive(Debug, Default)]
pub(crate) struct Membership<'a> {
    /// As [`crate::core::term::Built::sorts`]. A phrase has no room for it.
    phrases: ByAddress<u64>,
    /// The phrases outlive this, so no address is used again.
    lifetime: PhantomData<Term<'a>>,
}

impl Grammar {
    /// The constructor of a production's terms: its own, or that of the one which it narrows.
    #[inline]
    pub(crate) fn widened(&self, production: Constructor) -> Constructor {
        self.production(production).narrows.unwrap_or(production)
    }

    /// The productions by which a sort has only some of the terms with `head` at the root.
    #[inline]
    pub(crate) fn narrowed(
        &self,
        sort: SortId,
        head: Constructor,
    ) -> impl Iterator<Item = Constructor> {
        let productions = self.sort(sort).narrowing.productions.iter().copied();
        productions.filter(move |&own| self.widened(own) == head)
    }

    /// Whether every term with `head` at the root is of `sort`.
    #[inline]
    pub(crate) fn has_all(&self, sort: SortId, head: Constructor) -> bool {
        self.has(sort, head) && self.narrowed(sort, head).next().is_none()
    }

    /// Whether a phrase of `head` is of `sort`, given whether the child in a slot is of a sort.
    pub(crate) fn admits(
        &self,
        sort: SortId,
        head: Constructor,
        mut is_of: impl FnMut(usize, SortId) -> bool,
    ) -> bool {
        self.has_all(sort, head)
            || self.narrowed(sort, head).any(|production| {
                self.narrower_slots(production).all(|(slot, inner)| is_of(slot, inner))
            })
    }

    /// The slots in which a production differs from the one that it narrows, with their sorts.
    pub(crate) fn narrower_slots(
        &self,
        production: Constructor,
    ) -> impl Iterator<Item = (usize, SortId)> {
        let wider = &self.production(self.widened(production)).slots;
        let slots = self.production(production).slots.iter().copied().enumerate();
        slots.filter(move |&(slot, sort)| sort != wider[slot])
    }

    /// The productions that make a sort's terms, the narrowed ones in place of the wider.
    pub(crate) fn forms(&self, sort: SortId) -> impl Iterator<Item = Constructor> {
        let whole = self.members(sort).filter(move |&head| self.has_all(sort, head));
        whole.chain(self.sort(sort).narrowing.productions.iter().copied())
    }

    /// The greatest relation in which each production of a subsort is one of its supersort, or is
    /// like one and has subsorts in its slots.
    pub(crate) fn subsorts(&self, is_like: impl Fn(Constructor, Constructor) -> bool) -> Subsorts {
        let mut all = FixedBitSet::with_capacity(self.sorts.len());
        all.extend(self.declared_sorts().map(SortId::index));
        let mut subsorts = Subsorts(vec![all; self.sorts.len()]);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for inner in self.declared_sorts() {
                for outer in self.declared_sorts() {
                    let fits = |own: Constructor| {
                        self.has_all(outer, own)
                            || self.production(own).removed
                            || self.forms(outer).any(|other| {
                                is_like(own, other) && subsorts.has_slots(self, own, other)
                            })
                    };
                    if inner != outer && subsorts.has(inner, outer) && !self.forms(inner).all(fits)
                    {
                        subsorts.0[inner.index()].remove(outer.index());
                        changed = true;
                    }
                }
            }
        }
        subsorts
    }

    /// The same among the productions that share their constructors.
    pub(crate) fn shared_subsorts(&self) -> Subsorts {
        self.subsorts(|own, other| self.widened(own) == self.widened(other))
    }

    /// Replaces the narrowed productions among each sort's members by their constructors.
    pub(super) fn find_narrow_sorts(&mut self) {
        let narrowed =
            self.constructors().filter_map(|own| Some((own, self.production(own).narrows?)));
        let narrowed: Vec<_> = narrowed.collect();
        self.narrow_sorts.clear();
        for sort in self.declared_sorts() {
            let is_narrower = |&&(own, head): &&(Constructor, Constructor)| {
                self.has(sort, own)
                    && !self.has(sort, head)
                    && !self.production(own).slots.is_empty()
            };
            let productions: Vec<_> =
                narrowed.iter().filter(is_narrower).map(|pair| pair.0).collect();
            let mut own = 0;
            if !productions.is_empty() {
                // The loader refuses a grammar with more such sorts than there are bits.
                own = NarrowSorts::wrapping_shl(1, self.narrow_sorts.len() as u32);
                self.narrow_sorts.push(sort);
            }
            let sort = &mut self.sorts[sort.index()];
            sort.narrowing = Narrowing { productions, own, within: 0 };
            for (own, head) in narrowed.iter().map(|(own, head)| (own.index(), head.index())) {
                for bare in [&mut sort.bare, &mut sort.written.bare] {
                    bare.set(head, bare[head] || bare[own]);
                }
                for members in [&mut sort.members, &mut sort.written.members] {
                    members.set(head, members[head] || members[own]);
                    members.remove(own);
                }
            }
        }
        if !self.narrow_sorts.is_empty() {
            let subsorts = self.shared_subsorts();
            for sort in self.declared_sorts() {
                self.sorts[sort.index()].narrowing.within =
                    self.narrow_sorts_where(|outer| subsorts.has(sort, outer));
            }
        }
    }

    /// The narrow sorts that pass a test.
    #[inline]
    pub(crate) fn narrow_sorts_where(&self, test: impl Fn(SortId) -> bool) -> NarrowSorts {
        let sorts = self.narrow_sorts.iter().filter(|&&sort| test(sort));
        sorts.fold(0, |set, &sort| set | self.sort(sort).narrowing.own)
    }

    /// The sorts in a set.
    pub(crate) fn narrow_sorts_in(&self, set: NarrowSorts) -> impl Iterator<Item = SortId> {
        self.narrow_sorts
            .iter()
            .copied()
            .filter(move |&sort| self.sort(sort).narrowing.own & set != 0)
    }
}

impl Subsorts {
    pub fn has(&self, inner: SortId, outer: SortId) -> bool {
        self.0[inner.index()][outer.index()]
    }

    /// Whether each slot of a production is a subsort of that slot of a wider one.
    pub fn has_slots(&self, grammar: &Grammar, own: Constructor, wider: Constructor) -> bool {
        let mut slots = grammar.production(own).slots.iter().zip(&grammar.production(wider).slots);
        slots.all(|(&inner, &outer)| self.has(inner, outer))
    }
}

impl<'a> Membership<'a> {
    /// Whether a term is of a sort, where no unification variable in it stands for another term.
    /// A `?` is of every sort.
    #[inline]
    pub fn contains(&mut self, grammar: &Grammar, sort: SortId, term: &Term<'a>) -> bool {
        match grammar.has(sort, term.head()) {
            true => grammar.has_all(sort, term.head()) || self.children_fit(grammar, sort, term),
            false => term.is_error(),
        }
    }

    fn children_fit(&mut self, grammar: &Grammar, sort: SortId, term: &Term<'a>) -> bool {
        let holds = u64::from(grammar.sort(sort).narrowing.own);
        let (fails, address) = (holds << NarrowSorts::BITS, term.address().unwrap_or_default());
        let mut known = match term {
            Term::Built(built) => built.sorts.get(),
            _ => self.phrases.get(address).copied().unwrap_or(0),
        };
        if known & (holds | fails) == 0 {
            let is_of = |slot, inner| self.contains(grammar, inner, &term.child(slot));
            known |= if deep(|| grammar.admits(sort, term.head(), is_of)) { holds } else { fails };
            match term {
                Term::Built(built) => built.sorts.set(known),
                _ => _ = self.phrases.insert(address, known),
            }
        }
        known & holds != 0
    }
}
