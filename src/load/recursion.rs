//! How the rules call each other: which recursive premises lead to smaller goals, and which
//! judgments only the solver can derive.

use std::cmp::Ordering;

use fixedbitset::FixedBitSet;

use crate::core::builtin::Condition;
use crate::core::grammar::{Grammar, Pattern, Variable};
use crate::core::rules::{Claim, Rule, RuleSet};
use crate::core::term::Constructor;

pub(super) fn analyse(set: &mut RuleSet) {
    let reachable: Vec<FixedBitSet> =
        (0..set.judgments.len()).map(|root| set.reachable(root).into_iter().collect()).collect();
    for index in 0..set.rules.len() {
        let rule = &set.rules[index];
        let is_recursive = |premise: &Claim| {
            set.grammar
                .judgment(premise.form)
                .is_some_and(|callee| reachable[callee].contains(rule.judgment))
        };
        let descent = |premise: &Claim| {
            if is_recursive(premise) {
                decreasing_slot(set, rule, premise).map(|slot| 1 << slot)
            } else {
                Some(0)
            }
        };
        let descents: Vec<Option<u64>> = rule.premises.iter().map(descent).collect();
        let needs_search = needs_solver(&set.grammar, rule);

        let rule = &mut set.rules[index];
        rule.descent = descents.iter().try_fold(0, |all, slots| Some(all | (*slots)?));
        rule.premises
            .iter_mut()
            .zip(descents)
            .for_each(|(premise, slots)| premise.may_loop = slots.is_none());
        set.judgments[rule.judgment].needs_search |= needs_search;
    }
    let is_obligation = |premise: &Claim| set.is_assumed(premise);
    let testing = set.rules.iter().filter(|rule| rule.premises.iter().any(is_obligation));
    let testing = FixedBitSet::from_iter(testing.map(|rule| rule.judgment));
    for (judgment, reachable) in set.judgments.iter_mut().zip(&reachable) {
        judgment.is_tested = !reachable.is_disjoint(&testing);
        judgment.needs_search |= judgment.is_tested;
    }
    // The machine asks the solver about a relation, but calls a judgment itself.
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for rule in &set.rules {
            let mut callees = rule.premises.iter().filter_map(|premise| set.judgment(premise.form));
            if !set.judgments[rule.judgment].needs_search
                && callees.any(|callee| callee.needs_search && !callee.is_relation)
            {
                (set.judgments[rule.judgment].needs_search, changed) = (true, true);
            }
        }
    }
}

/// A slot of the conclusion that holds more than some input of the premise does. Handing the same
/// subject on to another judgment counts too.
fn decreasing_slot(set: &RuleSet, rule: &Rule, premise: &Claim) -> Option<usize> {
    let (own, callee) = (&set.judgments[rule.judgment], set.judgment(premise.form)?);
    own.subject.into_iter().chain(own.inputs.iter().copied()).find(|&whole| {
        callee.inputs.iter().any(|&part| {
            match compare(&set.grammar, &premise.slots[part], &rule.conclusion.slots[whole]) {
                Some(Ordering::Less) => true,
                Some(Ordering::Equal) => {
                    callee.form != own.form
                        && (own.subject, callee.subject) == (Some(whole), Some(part))
                }
                _ => false,
            }
        })
    })
}

/// How the size of `part` compares with that of `whole`, if it is made of the same metavariables.
pub(super) fn compare(grammar: &Grammar, part: &Pattern, whole: &Pattern) -> Option<Ordering> {
    let mut available: Vec<Variable> = whole.variables().collect();
    for variable in part.variables() {
        available.swap_remove(available.iter().position(|&own| own == variable)?);
    }

    let has_operation = part
        .descendants()
        .chain(whole.descendants())
        .filter_map(Pattern::head)
        .any(|head| grammar.is_operation(head));
    (!has_operation).then(|| part.descendants().count().cmp(&whole.descendants().count()))
}

/// Whether a rule of a judgment needs what the machine cannot do: to rename a binder in order to
/// match, to choose a name or a number, or to find a term for which a relation holds.
fn needs_solver(grammar: &Grammar, rule: &Rule) -> bool {
    let (mut known, mut renames_binder) = (vec![false; rule.metavariables.len()], false);
    let matched = rule.premises.iter().flat_map(Claim::output_patterns);
    for pattern in rule.conclusion.input_patterns().chain(matched).flat_map(Pattern::descendants) {
        let binders = pattern.head().into_iter().flat_map(|head| &grammar.production(head).binders);
        let mut names = binders.map(|&(slot, _)| &pattern.children()[slot]);
        renames_binder |= names.any(|name| {
            name.variable()
                .map_or(name.head() == Some(Constructor::NAME), |name| known[name.index()])
        });
        pattern.variable().into_iter().for_each(|variable| known[variable.index()] = true);
    }
    let is_leaf_sort = |variable: Variable| {
        grammar
            .members(rule.metavariables[variable.index()].sort)
            .all(|head| head.index() < Constructor::LEAVES)
    };
    let chooses = |premise: &Claim| {
        grammar.condition(premise.form) == Some(Condition::Fresh)
            && premise.slots[0].variables().all(is_leaf_sort)
    };
    renames_binder || known.contains(&false) || rule.premises.iter().any(chooses)
}
