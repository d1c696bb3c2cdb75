//! The rules that could conclude a goal, with their weights.
//!
//! Invariant: what is cached depends on its [`Situation`] alone, so no attempt can tell of another.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::focus::Favour;
use super::size::Size;
use super::strategy::RandomSearch;
use super::targets::Wanted;
use crate::core::rules::RuleId;
use crate::core::term::Constructor;
use crate::core::variables::Domain;

/// The candidates in each situation that has come up.
#[derive(Default)]
pub(super) struct Candidates {
    known: FxHashMap<Situation, Box<[Candidate]>>,
    /// That of the goal at hand.
    situation: Situation,
}

/// A rule, with its weight at each [`Favour`].
type Candidate = (RuleId, [u64; 3]);

/// All that the weights of a goal's rules depend on, besides their favours.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Situation {
    judgment: usize,
    /// Those of the goal's slots.
    roots: Vec<Root>,
    pub size: Size,
    /// How many declarations the context has, up to three.
    pub declared: u8,
    pub wanted: Option<Wanted>,
    /// As [`super::focus::Focus::is_straight`].
    pub is_straight: bool,
}

/// The rules that could conclude a goal.
pub(super) struct Offer {
    /// The sum of their weights.
    pub total: u64,
    /// Whether the root of the goal's phrase is already written.
    pub is_written: bool,
    /// A hash of the goal's roots.
    pub roots: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Root {
    Head(Constructor),
    Unknown(Domain),
}

impl Situation {
    /// Whether the goal's last slot is unknown, so that a phrase of any type will do.
    pub fn is_type_open(&self) -> bool {
        matches!(self.roots.last(), Some(Root::Unknown(_)))
    }
}

impl<'s, 'a: 's> RandomSearch<'s, 'a> {
    /// Lists the rules that could conclude a goal among the options.
    pub fn offer(&mut self, judgment: usize, goal: usize, size: Size) -> Offer {
        let (rules, variables) = (self.solver.rules, &*self.solver.primitives.variables);
        let (own, slots) = (&rules.judgments[judgment], &self.slots[goal..]);
        let context = own.inputs.iter().find_map(|&slot| variables.resolve(&slots[slot]).context());
        self.declared = context.map_or(self.declared, |context| context.size());
        let wanted = self.wanted(context);
        let Candidates { known, situation } = &mut *self.candidates;
        (situation.judgment, situation.size) = (judgment, size.rounded());
        (situation.declared, situation.wanted) = (self.declared.min(3) as u8, wanted);
        situation.is_straight = self.focus.is_straight;
        situation.roots.clear();
        situation.roots.extend(slots[..own.inputs.len() + own.outputs.len()].iter().map(|slot| {
            let own = variables.resolve(slot);
            variables.domain(own).map_or(Root::Head(own.head()), Root::Unknown)
        }));
        let candidate = |&rule: &RuleId| {
            let (compiled, mut is_asked_for) = (&self.rules[rule.0 as usize], false);
            for &(slot, head) in &compiled.heads {
                match situation.roots[slot] {
                    Root::Unknown(domain)
                        if variables.domains.has(&rules.grammar, domain, head) => {}
                    Root::Head(own) if own == head => {
                        is_asked_for |= variables.resolve(&slots[slot]).arity() > 0
                    }
                    _ => return None,
                }
            }
            let weight =
                |favour| compiled.weight(situation, favour) << (2 * u32::from(is_asked_for));
            let weights = [Favour::Shunned, Favour::Plain, Favour::Favoured].map(weight);
            (weights[0] > 0).then_some((rule, weights))
        };
        let candidates = match known.get(situation) {
            Some(candidates) => candidates,
            None => known
                .entry(situation.clone())
                .or_insert(own.rules.iter().filter_map(candidate).collect()),
        };
        let mut total = 0;
        self.options.extend(candidates.iter().map(|&(rule, ref weights)| {
            let nesting = self.nesting[rule.0 as usize];
            let weight = (weights[self.focus.favour(rule) as usize] >> nesting) + 1;
            total += weight;
            (rule, weight)
        }));
        let is_written =
            own.subject.is_some_and(|slot| matches!(situation.roots[slot], Root::Head(_)));
        Offer { total, is_written, roots: FxBuildHasher.hash_one(&situation.roots) }
    }

    /// Takes one of the options from `start` on, whose weights come to `total`.
    pub fn take_option(&mut self, start: usize, total: u64) -> (RuleId, u64) {
        let mut index = start;
        if self.options.len() > start + 1 {
            self.forks += 1;
            let mut drawn = self.random.share_of(total);
            while let Some(rest) = drawn.checked_sub(self.options[index].1) {
                (drawn, index) = (rest, index + 1);
            }
        }
        self.options.swap_remove(index)
    }
}
