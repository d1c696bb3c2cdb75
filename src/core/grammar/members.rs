//! Works out what each sort holds: all its phrases, and those that programs may write.

use fixedbitset::FixedBitSet;

use super::{Grammar, Production, Role, SortId};
use crate::core::term::Constructor;

/// The productions and the sorts that a sort lists.
type Alternatives<'g> = (&'g [Constructor], &'g [SortId]);

impl Grammar {
    /// The constructors that terms of a sort can have at the root.
    pub(crate) fn members(&self, sort: SortId) -> impl Iterator<Item = Constructor> {
        self.sort(sort).members.ones().map(|index| Constructor(index as u16))
    }

    /// Whether terms of `sort` can have `constructor` at the root. A narrow sort may ask more of
    /// them: see [`super::Membership`].
    #[inline]
    pub(crate) fn has(&self, sort: SortId, constructor: Constructor) -> bool {
        self.sort(sort).members.contains(constructor.index())
    }

    /// Whether a program can write a phrase of `constructor` where `sort` is wanted.
    pub(crate) fn is_writable(&self, sort: SortId, constructor: Constructor) -> bool {
        self.sort(sort).written.members.contains(constructor.index())
    }

    /// Whether every term of `inner` is one of `outer`.
    pub(crate) fn is_subsort(&self, inner: SortId, outer: SortId) -> bool {
        let (own, other) = (self.sort(inner), self.sort(outer));
        inner == outer
            || own.members.is_subset(&other.members)
                && other.narrowing.own & !own.narrowing.within == 0
    }

    pub(super) fn find_members(&mut self) {
        let all = self.sorts.iter().map(|sort| (&sort.productions[..], &sort.includes[..]));
        let (bare, members) = self.closure(all.collect(), |_| true);
        let written = self.sorts.iter().map(|sort| &sort.written);
        let (written_bare, written_members) = self.closure(
            written.map(|written| (&written.productions[..], &written.includes[..])).collect(),
            |index| !self.productions[index].internal && !self.productions[index].removed,
        );
        let sets = bare.into_iter().zip(members).zip(written_bare.into_iter().zip(written_members));
        for (sort, (all, written)) in self.sorts.iter_mut().zip(sets) {
            (sort.bare, sort.members) = all;
            (sort.written.bare, sort.written.members) = written;
        }
        self.find_narrow_sorts();
    }

    /// For each sort, the kept productions that can stand bare in its place; and for each, the
    /// roots of its terms, which may be inside a group.
    fn closure(
        &self,
        listed: Vec<Alternatives<'_>>,
        is_kept: impl Fn(usize) -> bool,
    ) -> (Vec<FixedBitSet>, Vec<FixedBitSet>) {
        let count = self.productions.len();
        let set = |indices: &mut dyn Iterator<Item = usize>| {
            let mut set = FixedBitSet::with_capacity(count);
            set.extend(indices.filter(|&index| is_kept(index)));
            set
        };
        let terms = set(&mut (0..count).filter(|&index| self.productions[index].builds_terms()));
        let mut bare: Vec<_> =
            listed.iter().map(|(own, _)| set(&mut own.iter().map(|head| head.index()))).collect();
        let productions =
            || self.productions.iter().enumerate().filter(|&(index, _)| is_kept(index));
        let spellings: Vec<_> = productions()
            .filter_map(|(index, spelling)| Some((index, spelling.spells()?)))
            .collect();
        for bare in &mut bare {
            for &(spelling, head) in &spellings {
                bare.set(spelling, bare[spelling] || bare[head.index()]);
            }
        }
        let inclusions = listed.iter().enumerate().flat_map(|(outer, (_, includes))| {
            includes.iter().map(move |inner| (outer, inner.index()))
        });
        propagate(&mut bare, &inclusions.collect::<Vec<_>>());

        let mut groups = Vec::new();
        for (index, group) in productions().filter(|(_, group)| group.role == Role::Group) {
            let outer = (0..bare.len()).filter(|&sort| bare[sort][index]);
            groups.extend(outer.map(|sort| (sort, group.slots[0].index())));
        }
        let is_narrowed = |own: &Production| own.narrows.is_some() && !own.removed;
        let forms = &terms | &set(&mut (0..count).filter(|&at| is_narrowed(&self.productions[at])));
        let mut members: Vec<_> = bare.iter().map(|bare| bare & &forms).collect();
        propagate(&mut members, &groups);
        bare[SortId::ANY.index()] = terms.clone();
        members[SortId::ANY.index()] = terms;
        (bare, members)
    }
}

/// For each pair of indices, adds the second set to the first, until nothing changes.
pub(crate) fn propagate(sets: &mut [FixedBitSet], pairs: &[(usize, usize)]) {
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &(outer, inner) in pairs {
            if let Ok([outer, inner]) = sets.get_disjoint_mut([outer, inner])
                && !inner.is_subset(outer)
            {
                outer.union_with(inner);
                changed = true;
            }
        }
    }
}
