//! Gives each tested program a few related rules to dwell on, and others to do without.
//!
//! A fault shows where a value that one rule builds reaches a rule that takes it apart. With all
//! rules equally likely they seldom meet. This is swarm testing, with groups that the rules suggest.
//!
//! Invariant: a focus changes how likely each program is, and rules out none.

use super::compile::Compiled;
use super::random::Random;
use super::weights::Weights;
use crate::core::builtin::Condition;
use crate::core::grammar::{Pattern, Role};
use crate::core::rules::{Claim, Rule, RuleId, RuleSet};
use crate::core::term::Constructor;

/// How much a program is to use a rule.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Favour {
    Shunned,
    Plain,
    Favoured,
}

/// The leanings of one program.
pub(super) struct Focus {
    /// Indexed by [`RuleId`]. Without any, all are plain.
    favours: Vec<Favour>,
    /// Of a hundred declarations, how many try to hide a name.
    pub hiding: u32,
    /// Of a hundred numerals, how many lie at a bound.
    pub at_edge: u32,
    /// Whether the other numerals are to be less than every length.
    pub keeps_in_range: bool,
    /// Whether simple statements are to have operators and calls in them.
    pub computes: bool,
    /// Whether lookups prefer the newest bindings.
    pub is_nearsighted: bool,
    /// Whether the newest variable is to be taken apart: called, if it is a function.
    pub consumes: bool,
    /// Of a hundred small phrases, how many get a name to use.
    pub targeting: u32,
    /// Whether a phrase whose type is free is to have a constant one, and so call its functions.
    pub is_first_order: bool,
    /// Of a hundred lookups, how many avoid the name just used and the one being defined.
    pub avoiding: u32,
    /// Whether all of its statements are to run, and many to declare.
    pub is_straight: bool,
    /// How many plain names a declaration may pass over.
    pub spread: u32,
    /// How many names there are for phrases that no rule names, besides those for declarations.
    pub names: u32,
}

/// Groups of rules that go together.
pub(super) struct Themes {
    /// One for each rule that programs can use, and for each type that many of them mention.
    themes: Vec<Vec<RuleId>>,
    /// The rules that use a name, and so a value that was made elsewhere.
    uses: Vec<RuleId>,
    /// As [`Weights::is_reflexive`].
    reflexive: Vec<RuleId>,
    /// As [`Weights::is_idle`].
    idle: Vec<RuleId>,
    /// As [`Weights::is_block`].
    blocks: Vec<RuleId>,
    has_statements: bool,
    rules: usize,
}

/// A constructor in more rules, or a premise that more can derive, does not tell them from the others.
pub(super) const FEW: usize = 6;

impl Default for Focus {
    fn default() -> Self {
        Self {
            favours: Vec::new(),
            hiding: 30,
            at_edge: 3,
            keeps_in_range: false,
            computes: false,
            is_nearsighted: false,
            consumes: false,
            targeting: 0,
            is_first_order: false,
            avoiding: 0,
            is_straight: false,
            spread: 0,
            names: 4,
        }
    }
}

impl Focus {
    #[inline]
    pub fn favour(&self, rule: RuleId) -> Favour {
        self.favours.get(rule.0 as usize).copied().unwrap_or(Favour::Plain)
    }
}

impl Themes {
    /// A rule goes with those that mention one of its rarer types, and with those that lead to them.
    pub fn new(rules: &RuleSet, judgments: &[usize], compiled: &[Compiled]) -> Self {
        let ids = Vec::from_iter(judgments.iter().flat_map(|&own| &rules.judgments[own].rules));
        let types = Vec::from_iter(ids.iter().map(|&&id| mentioned(rules, rules.rule(id))));
        let is_rare =
            |head| types.iter().filter(|own| own.contains(head)).count() <= FEW.max(ids.len() / 8);
        let rare: Vec<Vec<&Constructor>> =
            types.iter().map(|own| own.iter().filter(|&head| is_rare(head)).collect()).collect();
        let shares = |one: usize, other: usize| {
            one == other || rare[one].iter().any(|head| rare[other].contains(head))
        };
        let asked = Vec::from_iter(ids.iter().map(|&&id| asked_for(rules, rules.rule(id), FEW)));
        let calls = |caller: usize, callee: usize| asked[caller].contains(ids[callee]);
        let widened = |theme: Vec<usize>, joins: &dyn Fn(usize, usize) -> bool| {
            Vec::from_iter((0..ids.len()).filter(|new| {
                theme.contains(new) || theme.iter().any(|&member| joins(*new, member))
            }))
        };
        let with_callers = |theme: Vec<usize>| {
            let theme = (0..3).fold(theme, |theme, _| widened(theme, &calls));
            Vec::from_iter(theme.into_iter().map(|member| *ids[member]))
        };
        let such_that =
            |test: &dyn Fn(usize) -> bool| (0..ids.len()).filter(|&own| test(own)).collect();
        let mut common = Vec::from_iter(types.iter().flatten().filter(|&head| !is_rare(head)));
        common.sort_unstable();
        common.dedup();
        let of_rules = (0..ids.len()).map(|seed| widened(widened(vec![seed], &shares), &shares));
        // A common type stands for many rules, so it is drawn as often as four.
        let of_types =
            common.repeat(4).into_iter().map(|head| such_that(&|own| types[own].contains(head)));
        let is_lookup =
            |premise: &Claim| rules.grammar.condition(premise.form) == Some(Condition::Lookup);
        let marked = |test: fn(&Weights) -> bool| {
            let ids = ids.iter().map(|&&id| id);
            Vec::from_iter(ids.filter(|id| test(&compiled[id.0 as usize].weights)))
        };
        Self {
            reflexive: marked(|weights| weights.is_reflexive),
            themes: of_rules.chain(of_types).map(with_callers).collect(),
            uses: with_callers(such_that(&|own| {
                rules.rule(*ids[own]).premises.iter().any(is_lookup)
            })),
            idle: marked(|weights| weights.is_idle),
            blocks: marked(|weights| weights.is_block),
            has_statements: !marked(|weights| weights.is_chain).is_empty(),
            rules: rules.rules.len(),
        }
    }

    pub fn focus(&self, random: &mut Random) -> Focus {
        let mut draw = |values: &[u32]| random.pick(values).copied().unwrap_or_default();
        let (shunned, themes) = (draw(&[0, 30, 50, 70]), draw(&[0, 1, 2, 2, 3, 4]));
        let mut focus = Focus {
            favours: vec![Favour::Plain; self.rules],
            hiding: draw(&[10, 30, 30, 80]),
            at_edge: draw(&[0, 0, 0, 3, 3, 3, 50, 50]),
            keeps_in_range: draw(&[0, 1, 1]) == 1,
            computes: self.has_statements && draw(&[0, 0, 0, 1]) == 1,
            is_nearsighted: draw(&[0, 1]) == 1,
            consumes: draw(&[0, 1, 1, 1]) == 1,
            // In an expression, a name that is merely used takes the place of one that is taken apart.
            targeting: if self.has_statements { draw(&[0, 50, 90]) } else { 0 },
            is_first_order: draw(&[0, 1, 1]) == 1,
            avoiding: 80,
            is_straight: draw(&[0, 1]) == 1,
            spread: draw(&[0, 0, 3]),
            names: draw(&[2, 4, 12]),
        };
        for favour in focus.favours.iter_mut().filter(|_| random.percent(shunned)) {
            *favour = Favour::Shunned;
        }
        let uses = if random.percent(50) { Favour::Favoured } else { Favour::Plain };
        self.uses.iter().for_each(|rule| focus.favours[rule.0 as usize] = uses);
        for rule in (0..themes).filter_map(|_| random.pick(&self.themes)).flatten() {
            focus.favours[rule.0 as usize] = Favour::Favoured;
        }
        if focus.is_straight {
            self.idle.iter().for_each(|rule| focus.favours[rule.0 as usize] = Favour::Shunned);
            let kept = random.pick(&self.idle).filter(|_| random.percent(50));
            self.blocks
                .iter()
                .chain(kept)
                .for_each(|rule| focus.favours[rule.0 as usize] = Favour::Favoured);
        }
        if random.percent(60) {
            self.reflexive.iter().for_each(|rule| focus.favours[rule.0 as usize] = Favour::Shunned);
        }
        focus
    }
}

/// The rules that can derive a rule's premises, for those premises that `most` can at most.
pub(super) fn asked_for(rules: &RuleSet, rule: &Rule, most: usize) -> Vec<RuleId> {
    let candidates = |premise: &Claim| {
        let judgment = rules.judgment(premise.form)?;
        let subject =
            judgment.subject.and_then(|slot| Some((slot, premise.slots[slot].variable()?)));
        let fits = |&id: &RuleId| {
            subject.is_none_or(|(slot, own)| {
                let head = rules.rule(id).conclusion.slots[slot].head();
                let other = rules.rule(id).conclusion.slots[slot].variable();
                let sort = rule.metavariables[own.index()].sort;
                head.is_some_and(|head| rules.grammar.has(sort, head))
                    || other.is_some_and(|other| {
                        let other = rules.rule(id).metavariables[other.index()].sort;
                        rules.grammar.members(other).any(|head| rules.grammar.has(sort, head))
                    })
            })
        };
        let candidates = Vec::from_iter(judgment.rules.iter().copied().filter(fits));
        (candidates.len() <= most).then_some(candidates)
    };
    rule.premises.iter().filter_map(candidates).flatten().collect()
}

/// The constructors that a rule writes, outside the phrase that it is about.
fn mentioned(rules: &RuleSet, rule: &Rule) -> Vec<Constructor> {
    let heads = |claim: &Claim| {
        let judgment = rules.judgment(claim.form).filter(|judgment| !judgment.is_table);
        let subject = judgment.and_then(|judgment| judgment.subject);
        let slots = claim.slots.iter().enumerate().filter(|&(slot, _)| Some(slot) != subject);
        Vec::from_iter(slots.flat_map(|(_, slot)| slot.descendants()).filter_map(Pattern::head))
    };
    let heads = rule.premises.iter().chain([&rule.conclusion]).flat_map(heads);
    heads.filter(|&head| *rules.grammar.role(head) == Role::Node).collect()
}
