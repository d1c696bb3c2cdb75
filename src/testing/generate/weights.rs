//! How likely each rule is to be chosen.

use super::choices::Situation;
use super::compile::Compiled;
use super::focus::Favour;
use super::graph::{Nesting, RuleGraph, is_block};
use super::size::{SEQUENCE_OVERRUN, Size};
use crate::core::builtin::{Condition, Test};
use crate::core::rules::{Claim, Rule, RuleSet};

/// What decides how often a rule is chosen.
#[derive(Clone, Copy, Default)]
pub(super) struct Weights {
    pub base: u32,
    /// It uses up one unit of size: it guesses, or writes a construct other than a block.
    pub takes_size: bool,
    /// Its phrase is a construct, which takes no size if an earlier rule has written it.
    pub writes: bool,
    /// It passes its size on to premises that can take up as much as it can.
    pub grows: bool,
    /// It is to be avoided once the size is used up.
    pub is_costly: bool,
    /// No rule of its judgment has a lower derivation.
    pub is_lowest: bool,
    pub is_chain: bool,
    pub is_loop: bool,
    /// As [`RuleGraph::is_exit`].
    pub is_exit: bool,
    /// Its statements may not run, or it declares what nothing can see.
    pub is_idle: bool,
    /// It is an axiom such as `T <: T`, which lets a program get by with no conversion.
    pub is_reflexive: bool,
    /// It only brackets statements.
    pub is_block: bool,
    /// It takes what the other rules leave, as a cast that may fail does, and so ends most runs.
    pub is_remainder: bool,
    pub declares: bool,
    pub looks_up: bool,
    /// It is for a name that every program must declare, which is best done last.
    pub is_demanded: bool,
    /// It is a leaf if its sequences are empty.
    pub may_end: bool,
    /// The loader made it, and it does not join statements.
    pub is_auxiliary: bool,
    /// It is such a rule, and goes on to the next item of a sequence.
    pub walks: bool,
    /// Its sequence is one that a program has once, as it has one table of classes.
    pub is_outermost: bool,
    /// It goes on only to pick a later item.
    pub picks: bool,
    /// It is such a rule, and holds where another does not.
    pub negates: bool,
}

impl Compiled {
    /// How likely this rule is.
    pub fn weight(&self, situation: &Situation, favour: Favour) -> u64 {
        let uses = situation.wanted.map(|wanted| {
            let consumes = self.operand.is_some_and(|(_, head)| head == wanted.head);
            (consumes, wanted.is_target && self.lookups.contains(wanted.head.index()))
        });
        // A wrong value shows only where it is taken apart.
        let factor = if self.operand.is_some() { 2 } else { 1 };
        factor * self.weights.at(situation, favour, uses.unwrap_or_default())
    }
}

impl Weights {
    pub fn new(rules: &RuleSet, graph: &RuleGraph<'_>, rule: &Rule, grows: bool) -> Self {
        let is_lookup =
            |premise: &&Claim| rules.grammar.condition(premise.form) == Some(Condition::Lookup);
        // A rule with more to check has more ways to be wrong, and one with a lookup uses a variable.
        let interest = rule.premises.len() + rule.premises.iter().filter(is_lookup).count();
        let holds_statements = graph.nesting[rule.judgment] == Nesting::Statements;
        let construct = graph.construct(&rule.conclusion);
        let guesses = rules.judgments[rule.judgment].is_relation
            && rule.descent.is_none()
            && construct.is_none();
        let may_end = graph.recurs_only_in_sequences(rule);
        let denies = |premise: &Claim| match rules.grammar.judgment(premise.form) {
            Some(callee) => rules.rules_of(callee).any(|rule| rules.is_negation(rule)),
            None => rules.grammar.condition(premise.form) == Some(Condition::Test(Test::Unequal)),
        };
        let is_remainder = rules.judgments[rule.judgment].is_relation
            && rule.premises.iter().any(denies)
            && graph.calls_itself(rule);
        let is_exit = holds_statements && graph.is_exit(rule);
        let base = match graph.height(rule) {
            u32::MAX => 0,
            _ if graph.is_loop(rule) => 1,
            _ if guesses || is_remainder => 2,
            _ if may_end => 4,
            _ if grows && graph.is_transparent(rule) => 2,
            _ if grows && rule.premises.len() > 3 => 12,
            _ if grows => 6,
            // It seldom applies, and ends a loop that might not end.
            _ if graph.is_jump(rule) => 12,
            _ if is_exit => 4,
            _ => 2 - u32::from(holds_statements) + 2 * interest.min(4) as u32,
        };
        let is_chain = holds_statements && graph.is_chain(rule);
        let is_auxiliary = rules.is_auxiliary(rule) && !holds_statements;
        let is_bracket = |head| holds_statements && is_block(&rules.grammar, head);
        let takes_size =
            !is_auxiliary && (guesses || construct.is_some_and(|head| !is_bracket(head)));
        let is_lowest = graph.height(rule) == graph.heights[rule.judgment];
        let holds_others = holds_statements && !is_chain && grows && graph.leads_back(rule);
        let declares = holds_statements && graph.declares(rule);
        let is_unseen = declares && !grows && rules.judgments[rule.judgment].outputs.is_empty();
        Self {
            base,
            takes_size,
            writes: construct.is_some(),
            grows,
            is_costly: grows && (takes_size || holds_statements) && !is_lowest && !may_end,
            is_lowest,
            looks_up: rule.premises.iter().any(|premise| is_lookup(&premise)),
            is_chain,
            is_block: holds_others && !takes_size,
            is_idle: holds_others && takes_size || is_unseen,
            is_exit,
            is_remainder,
            is_reflexive: rule.premises.is_empty()
                && matches!(&rule.conclusion.slots[..], [one, other, ..] if one == other),
            is_loop: graph.is_loop(rule),
            may_end,
            is_auxiliary,
            walks: is_auxiliary && graph.calls_itself(rule),
            picks: graph.picks(rule),
            is_outermost: graph.is_outermost(rule.judgment),
            negates: rules.is_negation(rule),
            declares,
            is_demanded: graph.is_demanded(rule),
        }
    }

    /// It `consumes` if it can take the wanted variable apart, and `reaches` if it leads to a lookup
    /// of the target.
    fn at(self, situation: &Situation, favour: Favour, (consumes, reaches): (bool, bool)) -> u64 {
        let &Situation { size, declared, .. } = situation;
        if self.is_auxiliary {
            return self.in_sequence(size, favour);
        }
        let (fit, most) = match size.left {
            _ if self.is_demanded && size.is_last => (4_096 * 256, None),
            _ if self.is_demanded => (1, None),
            0 if size.is_operand && self.looks_up => (64 * 1024, None),
            0 if reaches && size.overrun < 2 => (64 * 64, None),
            1.. if reaches && self.grows => (64 * 256, None),
            0 if consumes && size.overrun == 0 => (64 * 64, None),
            1.. if consumes => (64 * 256, None),
            // A variable carries its type to where a literal would only choose one.
            0 if self.looks_up && situation.is_type_open() && situation.wanted.is_some() => {
                (64 * 4, Some(Favour::Favoured))
            }
            0 if self.is_costly => (4, None),
            0 if self.may_end => (8, Some(Favour::Plain)),
            0 if self.is_lowest && size.overrun >= 2 * SEQUENCE_OVERRUN => (64 * 16 * 16, None),
            0 => (64, Some(Favour::Favoured)),
            left if self.is_chain => {
                (256 * 16 * u64::from(left).pow(if left > 32 { 2 } else { 1 }), None)
            }
            left if self.grows => (64 * u64::from(1 + left / 16), Some(Favour::Favoured)),
            1..8 if self.declares && !size.is_last && favour == Favour::Favoured => {
                (32 * 128, None)
            }
            // A leaf would throw the whole size away.
            _ => (2, Some(Favour::Plain)),
        };
        // A guess that is followed by reflexivity has changed nothing.
        let favour = if self.is_reflexive && size.is_guessed { Favour::Shunned } else { favour };
        let favour = most.map_or(1, |most| [1, 16, 128][favour.min(most) as usize]);
        // Declarations come first, and then statements use them.
        let need = match declared {
            _ if !self.declares => 8,
            0 => 64,
            1 => 12,
            _ if situation.is_straight => 8,
            2 => 4,
            _ => 2,
        };
        let weight = u64::from(self.base) * fit * need * favour;
        // Nothing runs after an exit, and a function that lacks one may give no value.
        match (self.is_exit, size.is_followed) {
            (true, true) => weight.div_ceil(8),
            (true, false) => weight * 4,
            (false, _) => weight,
        }
    }

    /// What it adds to [`Size::overrun`] if there is no size left.
    #[inline]
    pub fn overrun(self) -> u8 {
        if self.may_end { SEQUENCE_OVERRUN } else { u8::from(self.grows && !self.is_auxiliary) }
    }

    /// A sequence goes on with odds that fall as it grows.
    fn in_sequence(self, size: Size, favour: Favour) -> u64 {
        if !self.walks || self.picks {
            return 8 * u64::from(self.base.min(1));
        }
        let is_starved = self.grows && size.left == 0;
        let start = if self.is_outermost { 0 } else { [4, 2, 1][favour as usize] };
        let place = start + usize::from(size.walked) + usize::from(is_starved);
        [256, 64, 32, 14, 6, 3].get(place).copied().unwrap_or(2) * u64::from(self.base.min(1))
    }
}
