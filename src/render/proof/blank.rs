//! Takes out of an exercise all that its solver is to work out.
//!
//! Invariant: a slot is shown only if the question and the rules that are shown fix it. What a
//! judgment gives is `?`, and so is all that is built from that.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Above, Proof};
use crate::core::builtin::Condition;
use crate::core::grammar::{Pattern, Variable};
use crate::core::rules::{Claim, RuleSet, Shown};
use crate::core::term::Term;
use crate::engine::Step;

impl<'a> Proof<'_, 'a> {
    pub(super) fn blank(&mut self) {
        let key = |step: Step<'_, 'a>| std::ptr::from_ref(step.node());
        let lines: FxHashMap<_, _> =
            self.lines().map(|line| (key(self.step(line)), line)).collect();
        let mut blanked = vec![Vec::new(); self.lines.len()];
        let mut pending = vec![(self.step(0), self.question())];
        while let Some((step, slots)) = pending.pop() {
            let line = lines.get(&key(step)).copied();
            if line.is_none_or(|line| self.lines[line].proof == Above::Premises) {
                pending.extend(step.premises().zip(premises(self.rules, step, &slots)));
            }
            line.into_iter().for_each(|line| blanked[line].clone_from(&slots));
        }
        self.blanked = blanked;
    }

    /// The slots of the root as they were asked for.
    fn question(&self) -> Vec<Term<'a>> {
        let root = self.step(0);
        let outputs = self.rules.judgment(root.form()).map_or(&[][..], |own| &own.outputs);
        let written = self.derivation.question.as_ref().filter(|_| self.options.at.is_none());
        let slot = |(slot, term): (usize, &Term<'a>)| match written.map(|goal| goal.child(slot)) {
            Some(asked) if term.context().is_none() || asked.has_error() => asked,
            None if outputs.contains(&slot) => Term::ERROR,
            _ => term.clone(),
        };
        root.slots().iter().enumerate().map(slot).collect()
    }
}

/// The slots of each premise of a step, given those of the step.
fn premises<'a>(rules: &RuleSet, step: Step<'_, 'a>, slots: &[Term<'a>]) -> Vec<Vec<Term<'a>>> {
    let Some(rule) = step.rule().map(|rule| rules.rule(rule)) else { return Vec::new() };
    let blank = |premise: Step<'_, 'a>, is_given: &dyn Fn(usize) -> bool| {
        let terms = premise.slots().iter().enumerate();
        terms.map(|(slot, term)| if is_given(slot) { term.clone() } else { Term::ERROR }).collect()
    };
    if rule.figure.is_some() {
        // Its premises are not those of its clause, so only the terms can tell.
        let each = step.premises().map(|premise| {
            let outputs = rules.judgment(premise.form()).map_or(&[][..], |own| &own.outputs);
            blank(premise, &|slot| {
                let term = &premise.slots()[slot];
                !outputs.contains(&slot) && slots.iter().any(|own| has_part(own, term))
            })
        });
        return each.collect();
    }
    let given = rule.conclusion.slots.iter().zip(slots).filter(|(_, term)| !term.has_error());
    let mut known: FxHashSet<Variable> = given.flat_map(|(slot, _)| slot.variables()).collect();
    let is_kept = |claim: &&Claim| rules.grammar.condition(claim.form) != Some(Condition::Fresh);
    let each = step.premises().zip(rule.premises.iter().filter(is_kept)).map(|(premise, claim)| {
        let judgment = rules.judgment(claim.form);
        let is_known = |slot: &Pattern| slot.variables().all(|variable| known.contains(&variable));
        // Nobody is asked to work out bookkeeping, unless it infers something.
        let is_chore = (claim.bookkeeping == Shown::Nothing || claim.inputs.is_empty())
            && claim.input_patterns().all(is_known);
        let is_plain = |term: &Term<'a>| !rules.infers() || slots.iter().any(|own| own.is(term));
        let is_given = |slot: usize| match judgment {
            Some(_) if claim.outputs.contains(&slot) => {
                is_chore && is_plain(&premise.slots()[slot])
            }
            _ => is_known(&claim.slots[slot]),
        };
        let given = Vec::from_iter((0..claim.slots.len()).filter(|&slot| is_given(slot)));
        known.extend(given.iter().flat_map(|&slot| claim.slots[slot].variables()));
        blank(premise, &|slot| given.contains(&slot))
    });
    each.collect()
}

fn has_part<'a>(whole: &Term<'a>, part: &Term<'a>) -> bool {
    whole.is(part) || whole.children().any(|child| crate::stack::deep(|| has_part(&child, part)))
}
