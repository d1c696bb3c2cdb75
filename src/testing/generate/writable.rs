//! The domains of the terms that a program can write, and how low each constructor's terms can be.
//!
//! Invariant: a term that keeps to such a domain at every level has a text that parses back to it.

use fixedbitset::FixedBitSet;

use crate::core::grammar::{Edges, Grammar, Role, Sort, SortId, Surroundings, Symbol, TokenId};
use crate::core::term::Constructor;
use crate::core::variables::{Domain, Domains};

/// The height of the lowest term with each constructor at its root.
pub(crate) struct Heights(Vec<u32>);

/// Adds the domains of programs, and gives the one of a whole text of `sort`.
///
/// There is a refinement for each token that can dangle, such as `else`, for the phrases that it
/// comes after. The first is for those that none comes after.
pub(super) fn programs(grammar: &Grammar, domains: &mut Domains, sort: SortId) -> Domain {
    // Only a token that stands right after a slot can be taken for part of it.
    let pairs = grammar
        .productions
        .iter()
        .filter(|production| production.is_object())
        .flat_map(|production| production.parts.windows(2));
    let mut tokens: Vec<_> =
        pairs.filter_map(|pair| pair[0].symbol.slot().and(pair[1].symbol.token())).collect();
    tokens.sort_unstable();
    tokens.dedup();
    let can_dangle =
        |&next: &Option<TokenId>| grammar.constructors().any(|head| dangles(grammar, head, next));
    let followers: Vec<_> =
        [None].into_iter().chain(tokens.into_iter().map(Some).filter(can_dangle)).collect();
    for &follower in &followers {
        let slots = grammar
            .constructors()
            .map(|head| slots(grammar, domains, head, follower, &followers))
            .collect();
        domains.refinements.push(slots);
    }
    let fits = |head| is_writable(grammar, sort, head) && !is_forbidden_end(grammar, head);
    let sort = grammar.sort(sort);
    domains.add(grammar, filtered(&sort.members, fits), Some(0), sort.narrowing.own)
}

/// What a program may write in each slot of a production that `follower` comes after.
fn slots(
    grammar: &Grammar,
    domains: &mut Domains,
    head: Constructor,
    follower: Option<TokenId>,
    followers: &[Option<TokenId>],
) -> Vec<Domain> {
    let production = grammar.production(head);
    let ends_in_slot =
        production.symbols().next_back().is_some_and(|symbol| symbol.slot().is_some());
    if follower.is_some() && !ends_in_slot {
        return domains.refinements[0][head.index()].clone();
    }
    let parts = production.symbols().enumerate().filter(|_| production.is_object());
    let slots = parts.filter_map(|(part, symbol)| {
        let next = production.symbols().nth(part + 1).map_or(follower, Symbol::token);
        let sort = grammar.sort(symbol.slot()?);
        let members = filtered(&sort.members, |own| may_stand(grammar, own, (head, part), next));
        Some(domains.add(
            grammar,
            members,
            followers.iter().position(|&follower| follower == next).or(Some(0)),
            sort.narrowing.own,
        ))
    });
    slots.collect()
}

fn filtered(members: &FixedBitSet, keep: impl Fn(Constructor) -> bool) -> FixedBitSet {
    members.ones().filter(|&index| keep(Constructor(index as u16))).collect()
}

fn is_writable(grammar: &Grammar, sort: SortId, head: Constructor) -> bool {
    grammar.is_concrete(head) && grammar.is_writable(sort, head)
}

/// Whether `head` ends a list that must have an item.
fn is_forbidden_end(grammar: &Grammar, head: Constructor) -> bool {
    let nonempty = Role::Cons { nil: head, may_be_empty: false };
    *grammar.role(head) == Role::Nil
        && grammar.productions.iter().any(|production| production.role == nonempty)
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

impl Heights {
    pub fn new(grammar: &Grammar) -> Self {
        let mut heights = vec![u32::MAX; grammar.productions.len()];
        loop {
            let lowest = |sort: &Sort| sort.members.ones().map(|head| heights[head]).min();
            let sorts: Vec<u32> =
                grammar.sorts.iter().map(|sort| lowest(sort).unwrap_or(u32::MAX)).collect();
            let height = |head| {
                let slots = grammar.production(head).slots.iter().map(|sort| sorts[sort.index()]);
                let is_built = grammar.is_concrete(head) && *grammar.role(head) != Role::Forall;
                if is_built {
                    slots.max().map_or(0, |highest| highest.saturating_add(1))
                } else {
                    u32::MAX
                }
            };
            let next: Vec<u32> = grammar.constructors().map(height).collect();
            if next == heights {
                return Self(heights);
            }
            heights = next;
        }
    }

    /// The members of a domain that have a finite term, the lowest first.
    pub fn members(
        &self,
        grammar: &Grammar,
        domains: &Domains,
        domain: Domain,
    ) -> Vec<Constructor> {
        let mut members: Vec<_> = domains
            .members(grammar, domain)
            .filter(|head| self.0[head.index()] < u32::MAX)
            .collect();
        members.sort_by_key(|head| self.0[head.index()]);
        members
    }

    /// Those of such members that have the lowest terms.
    pub fn lowest<'m>(&self, members: &'m [Constructor]) -> &'m [Constructor] {
        &members
            [..members.partition_point(|head| self.0[head.index()] == self.0[members[0].index()])]
    }
}
