//! Makes a counterexample small, by edits that keep it one.
//!
//! Invariant: each edit that is kept lowers the [`Cost`], so shrinking ends.

use rustc_hash::FxHashMap;

use super::Generator;
use super::edit::{self, Spot};
use super::trial::StatementCounter;
use crate::core::term::{Atom, Constructor, Term};
use crate::core::variables::Domain;
use crate::session::Session;
use crate::stack::deep;

/// Statements, then phrases, then uses of names, then the sizes of numerals.
pub(crate) type Cost = [u64; 4];

/// Whether some terms are still a counterexample.
pub(crate) type Fails<'f, 'a> = dyn FnMut(&mut Session<'a>, &[Term<'a>]) -> bool + 'f;

pub(crate) struct Shrinker<'s, 'a> {
    pub(super) session: &'s mut Session<'a>,
    pub(super) generator: &'s Generator,
    /// What is left of [`WORK`].
    work: u64,
    counter: &'s StatementCounter,
    /// The names that new phrases use, and those phrases by domain. A pass finds them anew.
    names: Vec<Atom>,
    small: FxHashMap<Domain, Vec<Term<'a>>>,
}

/// Phrases that the candidates for one counterexample may have in all.
const WORK: u64 = 30_000_000;

/// How many of a phrase's own parts, and how many new small phrases, are tried in its place.
const CANDIDATES: usize = 60;

/// How many of its parts are tried inside another production.
const WRAPPED: usize = 12;

impl<'s, 'a> Shrinker<'s, 'a> {
    pub fn new(
        session: &'s mut Session<'a>,
        generator: &'s Generator,
        counter: &'s StatementCounter,
    ) -> Self {
        let (names, small) = Default::default();
        Self { session, generator, work: WORK, counter, names, small }
    }

    pub fn cost(&self, term: &Term<'a>) -> Cost {
        let is_name = term.head() == Constructor::NAME;
        let magnitude =
            term.atom().and_then(Atom::as_float).map_or(0, |value| value.abs().ceil() as u64);
        let own = [self.counter.statements(term.head()), 1, is_name.into(), magnitude];
        term.children().fold(own, |sum, child| {
            let child = deep(|| self.cost(&child));
            std::array::from_fn(|part| sum[part].saturating_add(child[part]))
        })
    }

    pub(super) fn total_cost(&self, terms: &[Term<'a>]) -> Cost {
        let costs = Vec::from_iter(terms.iter().map(|term| self.cost(term)));
        std::array::from_fn(|part| costs.iter().fold(0, |sum, own| own[part].saturating_add(sum)))
    }

    /// The least terms that edits of some lead to, each in its own domain.
    pub fn shrink(
        &mut self,
        mut terms: Vec<Term<'a>>,
        domains: &[Domain],
        fails: &mut Fails<'_, 'a>,
    ) -> Vec<Term<'a>> {
        // Cutting is cheap and gains most, so other edits are tried only once it has stopped.
        while self.pass(&mut terms, (domains, false), fails)
            || self.pass(&mut terms, (domains, true), fails)
            || self.edit_jointly(&mut terms, domains, fails)
        {}
        terms
    }

    pub(super) fn spots(&self, term: &Term<'a>, domain: Domain) -> Vec<Spot<'a>> {
        edit::spots(self.session.language().grammar(), &self.generator.domains, term, domain)
    }

    /// Counts a candidate of so many phrases, and says whether it may still be tried.
    pub(super) fn spend(&mut self, phrases: u64) -> bool {
        self.work = self.work.saturating_sub(phrases);
        self.work > 0
    }

    /// Tries each spot in turn, and says whether any term got smaller.
    pub(super) fn pass(
        &mut self,
        terms: &mut [Term<'a>],
        (domains, invents): (&[Domain], bool),
        fails: &mut Fails<'_, 'a>,
    ) -> bool {
        let (grammar, mut has_shrunk) = (self.session.language().grammar(), false);
        for (slot, &domain) in domains.iter().enumerate() {
            let (mut spots, mut index) = (self.spots(&terms[slot], domain), 0);
            self.names.clear();
            self.small.clear();
            while index < spots.len() && self.work > 0 {
                let is_smaller = self.candidates(&spots, index, invents).into_iter().any(|new| {
                    let all = &self.generator.domains;
                    edit::replace(grammar, all, &spots, index, new).is_some_and(|edited| {
                        terms[slot] = edited;
                        self.spend(spots.len() as u64) && fails(self.session, terms)
                    })
                });
                if is_smaller {
                    (spots, has_shrunk) = (self.spots(&terms[slot], domain), true);
                } else {
                    (terms[slot], index) = (spots[0].term.clone(), index + 1);
                }
            }
        }
        has_shrunk
    }

    /// What costs less than a spot: its own parts, or else new phrases.
    pub fn candidates(&mut self, spots: &[Spot<'a>], index: usize, invents: bool) -> Vec<Term<'a>> {
        if !invents {
            return parts(spots, index);
        }
        if self.names.is_empty() {
            self.names = names(spots);
        }
        if self.names.is_empty() {
            self.names.push(self.generator.name(&mut self.session.names, 0));
        }
        let (spot, cost) = (&spots[index], self.cost(&spots[index].term));
        if !self.small.contains_key(&spot.domain) {
            self.small.insert(spot.domain, self.small(spot.domain));
        }
        let mut candidates = self.small[&spot.domain].clone();
        candidates.extend(spot.term.atom().into_iter().flat_map(lesser_numerals));
        candidates.extend(self.rewrapped(spot, &candidates, cost));
        candidates.extend(self.rebuilt(spots, index));
        candidates.retain(|candidate| self.cost(candidate) < cost);
        candidates
    }

    /// A statement that holds others, as a `small` one around one of its parts: an `if` as a `while`.
    fn rewrapped(&self, spot: &Spot<'a>, small: &[Term<'a>], cost: Cost) -> Vec<Term<'a>> {
        let (grammar, domains) = (self.session.language().grammar(), &self.generator.domains);
        let (mut heads, mut terms) = (Vec::new(), Vec::new());
        for wrapper in
            small.iter().filter(|_| cost[0] > 1 && self.counter.statements(spot.term.head()) > 0)
        {
            if heads.contains(&wrapper.head()) {
                continue;
            }
            heads.push(wrapper.head());
            for slot in 0..wrapper.arity() {
                let domain = domains.inside(grammar, spot.domain, wrapper.head(), slot);
                for part in
                    spot.term.children().filter(|child| domains.has(grammar, domain, child.head()))
                {
                    let mut children: Vec<_> = wrapper.children().collect();
                    children[slot] = part;
                    terms.push(Term::build(wrapper.head(), children));
                }
            }
        }
        terms
    }

    /// Another production over all but one of a spot's children, or over one of its parts, which
    /// may follow a name that the spot binds.
    fn rebuilt(&self, spots: &[Spot<'a>], index: usize) -> Vec<Term<'a>> {
        let (grammar, domains) = (self.session.language().grammar(), &self.generator.domains);
        let Spot { term, domain, .. } = &spots[index];
        let without = |left_out| {
            let kept = term.children().enumerate().filter(|&(slot, _)| slot != left_out);
            Vec::from_iter(kept.map(|(_, child)| child))
        };
        let names = term.children().filter(|child| child.head() == Constructor::NAME);
        let starts = Vec::from_iter(names.map(Some).chain([None]));
        let wrapped = parts(spots, index).into_iter().take(WRAPPED).flat_map(|part| {
            starts.iter().map(move |name| Vec::from_iter(name.iter().chain([&part]).cloned()))
        });
        let (heads, mut terms) = (self.generator.members(grammar, *domain), Vec::new());
        for row in (0..term.arity()).filter(|_| term.arity() > 2).map(without).chain(wrapped) {
            let fits = |&&head: &&Constructor| {
                grammar.production(head).slots.len() == row.len()
                    && row.iter().enumerate().all(|(slot, child)| {
                        let inside = domains.inside(grammar, *domain, head, slot);
                        domains.has(grammar, inside, child.head())
                    })
            };
            terms.extend(heads.iter().filter(fits).map(|&head| Term::build(head, row.clone())));
        }
        terms
    }

    /// The leaves of a domain, then its productions over leaves.
    fn small(&self, domain: Domain) -> Vec<Term<'a>> {
        let (grammar, domains) = (self.session.language().grammar(), &self.generator.domains);
        let mut terms = self.leaves(domain);
        for head in self.generator.members(grammar, domain) {
            let mut rows = vec![Vec::new()];
            for slot in 0..grammar.production(head).slots.len() {
                let leaves = self.leaves(domains.inside(grammar, domain, head, slot));
                let longer = |row: &Vec<Term<'a>>| {
                    leaves
                        .iter()
                        .map(|leaf| [&row[..], std::slice::from_ref(leaf)].concat())
                        .collect::<Vec<_>>()
                };
                rows = rows.iter().flat_map(longer).take(CANDIDATES).collect();
            }
            terms.extend(
                rows.into_iter().filter(|row| !row.is_empty()).map(|row| Term::build(head, row)),
            );
        }
        terms.sort_by_cached_key(|term| self.cost(term));
        terms.truncate(CANDIDATES);
        terms
    }

    fn leaves(&self, domain: Domain) -> Vec<Term<'a>> {
        let grammar = self.session.language().grammar();
        let atoms =
            self.generator.members(grammar, domain).into_iter().flat_map(|head| match head {
                Constructor::NAME => self.names.clone(),
                Constructor::STRING | Constructor::TYPEVAR => Vec::new(),
                // No bits are also 0 and 0.0.
                _ if grammar.production(head).slots.is_empty()
                    && !grammar.is_map(grammar.production(head).sort) =>
                {
                    vec![Atom::constant(head)]
                }
                _ => Vec::new(),
            });
        atoms.map(Term::from).collect()
    }

    /// The term with its names as `x`, `y` and so on, in the order in which they appear.
    pub fn with_plain_names(&mut self, term: &Term<'a>, seen: &mut Vec<Atom>) -> Term<'a> {
        match term.atom() {
            Some(name) if name.head == Constructor::NAME && !self.generator.is_mentioned(name) => {
                let number = seen.iter().position(|&earlier| earlier == name).unwrap_or(seen.len());
                seen.extend((number == seen.len()).then_some(name));
                self.generator.name(&mut self.session.names, number).into()
            }
            _ if term.arity() == 0 => term.clone(),
            _ => {
                let children =
                    term.children().map(|child| deep(|| self.with_plain_names(&child, seen)));
                Term::build(term.head(), children.collect::<Vec<_>>())
            }
        }
    }
}

/// The first few distinct names.
fn names(spots: &[Spot<'_>]) -> Vec<Atom> {
    let mut names = Vec::new();
    for name in spots
        .iter()
        .filter_map(|spot| spot.term.atom())
        .filter(|atom| atom.head == Constructor::NAME)
    {
        if names.len() < 4 && !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

/// What lies inside a spot: its children, then the first of the rest.
pub(super) fn parts<'a>(spots: &[Spot<'a>], index: usize) -> Vec<Term<'a>> {
    let inside = &spots[index + 1..index + spots[index].extent];
    let deeper =
        inside.iter().filter(|spot| spot.parent.is_some_and(|(parent, _)| parent != index));
    spots[index]
        .term
        .children()
        .chain(deeper.take(CANDIDATES).map(|spot| spot.term.clone()))
        .collect()
}

fn lesser_numerals<'a>(atom: Atom) -> impl Iterator<Item = Term<'a>> {
    let steps = |value: i64| {
        (1..64).map(move |shift| value - (value >> shift)).filter(move |&lesser| lesser != value)
    };
    atom.as_integer().into_iter().flat_map(steps).map(|lesser| Atom::integer(lesser).into())
}
