//! What an unfilled place may still become: a set of constructors.
//!
//! Invariant: a term that keeps to a *written* domain at every level is one that a program can
//! write.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use crate::grammar::{Edges, Grammar, Role, Sort, SortId, Surroundings, Symbol, TokenId};
use crate::term::Constructor;

/// A set's place in [`Domains`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Domain(u32);

/// The domains of a grammar, with their intersections as they are asked for.
pub(crate) struct Domains {
    sets: Vec<Set>,
    known: FxHashMap<(FixedBitSet, Option<Follower>), Domain>,
    sorts: Vec<Domain>,
    /// For each follower and production, what a program may write in each of its slots.
    slots: Vec<Vec<Vec<Domain>>>,
    /// The height of the lowest term with each constructor at its root.
    heights: Vec<u32>,
}

/// Which of the tokens that can dangle, such as `else`, comes after a phrase. 0 stands for none.
type Follower = usize;

struct Set {
    members: FixedBitSet,
    /// The members that have a finite term, the lowest first.
    listed: Vec<Constructor>,
    /// What comes after its terms, if they are written in a program.
    written: Option<Follower>,
    /// Its intersection with each other set, where that has been worked out.
    meets: Vec<Option<Domain>>,
}

impl Domains {
    pub fn new(grammar: &Grammar) -> Self {
        let mut domains = Self {
            sets: Vec::new(),
            known: FxHashMap::default(),
            sorts: Vec::new(),
            slots: Vec::new(),
            heights: heights(grammar),
        };
        for sort in &grammar.sorts {
            // Arithmetic lists operations, and what it gives is any atom.
            let all = &grammar.sort(SortId::ANY).members;
            let members = if sort.members.is_clear() { all } else { &sort.members };
            let kept = filtered(members, |head| exists(grammar, head));
            let domain = domains.intern(kept, None);
            domains.sorts.push(domain);
        }
        // Only a token that stands right after a slot can be taken for part of it.
        let pairs = grammar
            .productions
            .iter()
            .filter(|it| it.is_object())
            .flat_map(|it| it.parts.windows(2));
        let mut tokens: Vec<_> =
            pairs.filter_map(|it| it[0].symbol.slot().and(it[1].symbol.token())).collect();
        tokens.sort_unstable();
        tokens.dedup();
        let can_dangle =
            |&next: &Option<TokenId>| grammar.constructors().any(|it| dangles(grammar, it, next));
        let followers: Vec<_> =
            [None].into_iter().chain(tokens.into_iter().map(Some).filter(can_dangle)).collect();
        for &follower in &followers {
            let slots = grammar
                .constructors()
                .map(|it| domains.written_slots(grammar, it, follower, &followers));
            let slots = slots.collect();
            domains.slots.push(slots);
        }
        domains
    }

    /// What a program may write in each slot of a production that `follower` comes after.
    fn written_slots(
        &mut self,
        grammar: &Grammar,
        head: Constructor,
        follower: Option<TokenId>,
        followers: &[Option<TokenId>],
    ) -> Vec<Domain> {
        let production = grammar.production(head);
        let ends_in_slot = production.symbols().next_back().is_some_and(|it| it.slot().is_some());
        if follower.is_some() && !ends_in_slot {
            return self.slots[0][head.index()].clone();
        }
        let parts = production.symbols().enumerate().filter(|_| production.is_object());
        let slots = parts.filter_map(|(part, symbol)| {
            let next = production.symbols().nth(part + 1).map_or(follower, Symbol::token);
            let members = filtered(&grammar.sort(symbol.slot()?).members, |it| {
                may_stand(grammar, it, (head, part), next)
            });
            Some(self.intern(members, followers.iter().position(|&it| it == next).or(Some(0))))
        });
        slots.collect()
    }

    /// Every term of a sort.
    #[inline]
    pub fn of(&self, sort: SortId) -> Domain {
        self.sorts[sort.index()]
    }

    /// What may be written as a whole text of a sort.
    pub fn written(&mut self, grammar: &Grammar, sort: SortId) -> Domain {
        let fits = |head| is_writable(grammar, sort, head) && !is_forbidden_end(grammar, head);
        self.intern(filtered(&grammar.sort(sort).members, fits), Some(0))
    }

    /// What may stand in a slot of `head`, when `head` stands in `outer`.
    #[inline]
    pub fn inside(
        &self,
        grammar: &Grammar,
        outer: Domain,
        head: Constructor,
        slot: usize,
    ) -> Domain {
        let follower = self.sets[outer.0 as usize].written;
        let written = follower.and_then(|it| self.slots[it][head.index()].get(slot));
        written.copied().unwrap_or_else(|| self.of(grammar.production(head).slots[slot]))
    }

    #[inline]
    pub fn has(&self, domain: Domain, head: Constructor) -> bool {
        self.sets[domain.0 as usize].members.contains(head.index())
    }

    #[inline]
    pub fn is_written(&self, domain: Domain) -> bool {
        self.sets[domain.0 as usize].written.is_some()
    }

    /// The members that have a finite term, the lowest first.
    #[inline]
    pub fn members(&self, domain: Domain) -> &[Constructor] {
        &self.sets[domain.0 as usize].listed
    }

    /// The members with the lowest terms.
    pub fn lowest(&self, domain: Domain) -> &[Constructor] {
        let (members, height) = (self.members(domain), |it: &Constructor| self.heights[it.index()]);
        &members[..members.partition_point(|it| height(it) == height(&members[0]))]
    }

    /// What both allow, unless that is nothing.
    #[inline]
    pub fn meet(&mut self, one: Domain, other: Domain) -> Option<Domain> {
        let known = self.sets[one.0 as usize].meets.get(other.0 as usize).copied().flatten();
        let meet = known.unwrap_or_else(|| self.intersect(one, other));
        (!self.members(meet).is_empty()).then_some(meet)
    }

    #[cold]
    fn intersect(&mut self, one: Domain, other: Domain) -> Domain {
        let (left, right) = (&self.sets[one.0 as usize], &self.sets[other.0 as usize]);
        let meet = self.intern(&left.members & &right.members, left.written.max(right.written));
        let count = self.sets.len();
        let meets = &mut self.sets[one.0 as usize].meets;
        meets.resize(count, None);
        meets[other.0 as usize] = Some(meet);
        meet
    }

    fn intern(&mut self, mut members: FixedBitSet, written: Option<Follower>) -> Domain {
        members.grow(self.heights.len());
        *self.known.entry((members, written)).or_insert_with_key(|(members, _)| {
            let finite = members.ones().filter(|&index| self.heights[index] < u32::MAX);
            let mut listed: Vec<_> = finite.map(|index| Constructor(index as u16)).collect();
            listed.sort_by_key(|head| self.heights[head.index()]);
            self.sets.push(Set { members: members.clone(), listed, written, meets: Vec::new() });
            Domain(self.sets.len() as u32 - 1)
        })
    }
}

fn filtered(members: &FixedBitSet, keep: impl Fn(Constructor) -> bool) -> FixedBitSet {
    members.ones().filter(|&index| keep(Constructor(index as u16))).collect()
}

/// Whether `head` is the root of real terms, as against `?` and what only proofs print.
fn exists(grammar: &Grammar, head: Constructor) -> bool {
    match grammar.role(head) {
        Role::Leaf => (Constructor::NAME..=Constructor::TYPEVAR).contains(&head),
        _ => !grammar.production(head).removed,
    }
}

fn is_writable(grammar: &Grammar, sort: SortId, head: Constructor) -> bool {
    exists(grammar, head) && grammar.is_writable(sort, head)
}

/// Whether `head` ends a list that must have an item.
fn is_forbidden_end(grammar: &Grammar, head: Constructor) -> bool {
    let nonempty = Role::Cons { nil: head, may_be_empty: false };
    *grammar.role(head) == Role::Nil && grammar.productions.iter().any(|it| it.role == nonempty)
}

/// Whether the token `next` would be read as going on with a phrase of `head`.
fn dangles(grammar: &Grammar, head: Constructor, next: Option<TokenId>) -> bool {
    let edges = grammar.edges(head, None, Edges::CLOSED, Edges::CLOSED);
    !grammar.fits(edges, Surroundings { next, ..Surroundings::alone(SortId::ANY) })
}

/// Whether a program can write a phrase of `head` as a part of `parent`, with `next` after it.
fn may_stand(
    grammar: &Grammar,
    head: Constructor,
    (parent, part): (Constructor, usize),
    next: Option<TokenId>,
) -> bool {
    let production = grammar.production(parent);
    let is_rest = production.is_chain() && part > 0;
    let is_loose = *grammar.role(head) == Role::Sequence && !grammar.takes_sequence(parent, part);
    let sort = production.parts[part].symbol.slot().unwrap_or(SortId::ANY);
    let can_be_grouped = || grammar.group_for(sort, head).is_some();
    is_writable(grammar, sort, head)
        && (is_rest || !is_forbidden_end(grammar, head))
        && (!(is_loose || dangles(grammar, head, next)) || can_be_grouped())
}

fn heights(grammar: &Grammar) -> Vec<u32> {
    let mut heights = vec![u32::MAX; grammar.productions.len()];
    loop {
        let lowest = |sort: &Sort| sort.members.ones().map(|it| heights[it]).min();
        let sorts: Vec<u32> =
            grammar.sorts.iter().map(|sort| lowest(sort).unwrap_or(u32::MAX)).collect();
        let height = |head| {
            let slots = grammar.production(head).slots.iter().map(|it| sorts[it.index()]);
            let is_built = exists(grammar, head) && *grammar.role(head) != Role::Forall;
            if is_built { slots.max().map_or(0, |it| it.saturating_add(1)) } else { u32::MAX }
        };
        let next: Vec<u32> = grammar.constructors().map(height).collect();
        if next == heights {
            return heights;
        }
        heights = next;
    }
}
