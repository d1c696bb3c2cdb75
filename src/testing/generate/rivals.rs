//! Obeys `unless` and `not`, as far as the phrases that have been made so far show.

use super::size::Size;
use super::strategy::{RandomSearch, State};
use crate::core::grammar::{Pattern, Shape};
use crate::core::rules::{Rule, RuleId};
use crate::core::term::Term;

/// The work of trying to prove what a `not` denies. Over unknown phrases that search has no end.
const REFUTATION: u64 = 8;

impl<'s, 'a: 's> RandomSearch<'s, 'a> {
    /// Whether the goal has become one that the rule leaves to another, by `unless`.
    #[inline(always)]
    pub fn gives_way(&mut self, state: State<'_>) -> bool {
        let Some((rule, goal)) =
            state.concludes.map(|(rule, goal)| (self.solver.rules.rule(rule), goal))
        else {
            return false;
        };
        !rule.unless.is_empty() && self.is_left_to_a_rival(rule, goal)
    }

    #[inline(never)]
    fn is_left_to_a_rival(&mut self, rule: &Rule, goal: usize) -> bool {
        rule.unless.iter().any(|&rival| {
            let rival = self.solver.rules.rule(rival);
            let slots = &self.slots[goal..goal + rule.conclusion.slots.len()];
            let may_match = |slot| self.may_match(&rival.clause.conclusion[slot], &slots[slot]);
            rival.conclusion.inputs.iter().copied().all(may_match) && {
                let goal = Term::build(rule.conclusion.form, slots.iter().cloned());
                self.solver.conclusion_matches(rival, &goal) == Some(true)
            }
        })
    }

    /// Whether a term already has every constructor of a pattern. It is quicker than unifying.
    fn may_match(&self, pattern: &Pattern, term: &Term<'a>) -> bool {
        let Shape::Node(head, children) = &pattern.shape else { return true };
        let term = self.solver.primitives.variables.resolve(term);
        let mut children = children.iter().enumerate();
        term.head() == *head && children.all(|(slot, own)| self.may_match(own, &term.child(slot)))
    }

    /// Whether a few tries prove what a `not` denies, of the goal as it stands.
    #[inline(never)]
    pub fn is_refuted(&mut self, rule: RuleId, goal: usize) -> bool {
        let (rule, own) = (self.solver.rules.rule(rule), self.slots.len());
        let (mark, variables) = (self.mark(), self.solver.variables().mark());
        self.slots.extend_from_within(goal..goal + rule.conclusion.slots.len());
        rule.conclusion.outputs.iter().for_each(|slot| self.slots[own + slot] = Term::ERROR);
        let spare = self.fuel.saturating_sub(REFUTATION);
        self.fuel -= spare;
        let is_refuted = (0..3).any(|left| {
            let size = Size { left, ..Size::default() };
            let holds = self.apply(rule.after[0], own, size)
                && !self.solver.variables().has_changed_since(variables);
            self.undo(&mark);
            holds
        });
        self.slots.truncate(own);
        self.fuel += spare;
        is_refuted
    }
}
