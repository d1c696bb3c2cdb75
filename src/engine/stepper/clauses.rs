//! Tells from a clause what it does at one node of a term, and rewrites it to say so plainly.

use rustc_hash::FxHashSet;

use crate::core::builtin::Condition;
use crate::core::grammar::{Grammar, Pattern, SortId, Variable};
use crate::core::rules::{Action, Clause, Kind, Reduction, RuleId, RuleSet, Step};
use crate::text::Span;

/// Whether a conclusion asks only for constructors and sorts, and only of the subject.
pub(super) fn is_shallow(reduction: &Reduction, clause: &Clause) -> bool {
    let (mut seen, slots) = (FxHashSet::default(), &clause.conclusion);
    clause.guards == 0
        && reduction.given.iter().all(|&slot| {
            (slot == reduction.subject || slots[slot].variable().is_some())
                && slots[slot].variables().all(|variable| seen.insert(variable))
        })
}

/// The slot of the child that a clause steps, if it only puts the result in that child's place and
/// hands on all else. Its other premises come first, and speak only of the other children.
pub(super) fn congruence(
    grammar: &Grammar,
    reduction: &Reduction,
    clause: &Clause,
) -> Option<usize> {
    let ((step, guards), result) = (clause.steps.split_last()?, reduction.result()?);
    (step.head == reduction.form && is_shallow(reduction, clause)).then_some(())?;
    let (before, after) = (&clause.conclusion[reduction.subject], &clause.conclusion[result]);
    let hole = before.children().iter().position(|own| *own == step.operands[reduction.subject])?;
    let mut rebuilt = before.clone();
    rebuilt.children_mut()[hole] = step.operands[result].clone();

    let handed_on = |(slot, operand): (usize, &Pattern)| {
        slot == reduction.subject
            || (slot == result || *operand == clause.conclusion[slot])
                && !before.descendants().any(|own| own == operand)
    };
    let has_effect =
        |guard: &Step| matches!(guard.action, Action::Decide(Condition::Read | Condition::Write));
    let is_congruence = rebuilt == *after
        && asks_for_anything(grammar, clause, step, Some(reduction.subject))
        && step.operands.iter().enumerate().all(handed_on)
        && !guards.iter().any(|guard| has_effect(guard) || mentions(guard, &step.operands));
    is_congruence.then_some(hole)
}

/// For `E[a] ⟶ E[b]`, where nothing else speaks of `E`: its sort, and the clause for `a ⟶ b`.
pub(super) fn in_context(
    rules: &RuleSet,
    reduction: &Reduction,
    clause: &Clause,
) -> Option<(SortId, Clause)> {
    let (subject, result, mut inner) = (reduction.subject, reduction.result()?, clause.clone());
    let splits =
        |step: &Step| rules.splits(step.head) && step.operands[0] == clause.conclusion[subject];
    let split = inner.steps.remove(clause.steps.iter().position(splits)?);
    let context = split.operands[1].variable()?;
    let plugs = |step: &Step| {
        rules.judgment(step.head).is_some_and(|own| own.kind == Kind::Auxiliary)
            && matches!(&step.operands[..], [own, _, whole]
                if *own == split.operands[1] && *whole == clause.conclusion[result])
    };
    let plug = inner.steps.remove(inner.steps.iter().position(plugs)?);
    inner.conclusion[subject] = split.operands[2].clone();
    inner.conclusion[result] = plug.operands[1].clone();
    let gone = [split.operands[0].clone(), context.into(), plug.operands[2].clone()];
    let is_kept =
        inner.conclusion.iter().flat_map(Pattern::descendants).any(|own| gone.contains(own))
            || inner.steps.iter().any(|step| mentions(step, &gone));
    (!is_kept).then(|| (clause.sorts[context.index()], inner))
}

/// Whether a clause is `t ⟶ t′` over `t ⟶ t′`.
pub(super) fn is_identity(grammar: &Grammar, reduction: &Reduction, clause: &Clause) -> bool {
    matches!(&clause.steps[..], [step] if step.head == reduction.form
        && step.operands == clause.conclusion
        && asks_for_anything(grammar, clause, step, None))
}

/// For a clause that only hands its subject to another reduction, as `t ⟶ t′` may to `t ⇝ t′`:
/// the clause of each rule of that one, with this conclusion.
pub(super) fn unfolded(
    rules: &RuleSet,
    reduction: &Reduction,
    clause: &Clause,
) -> Option<Vec<(RuleId, Clause)>> {
    let [step] = &clause.steps[..] else { return None };
    let callee = Reduction::of(rules, rules.grammar.judgment(step.head)?)?;
    let is_given = |&slot: &usize| {
        reduction.given.iter().any(|&own| clause.conclusion[own] == step.operands[slot])
    };
    let hands_on = callee.form != reduction.form
        && step.operands[callee.subject] == clause.conclusion[reduction.subject]
        && callee.given.iter().all(is_given)
        && is_shallow(reduction, clause)
        && asks_for_anything(&rules.grammar, clause, step, None);
    let unfold = |&id: &RuleId| {
        let rule = rules.rule(id);
        let offset = rule.clause.sorts.len() as u32;
        let value = |variable: Variable| {
            let slot = step.operands.iter().position(|own| own.variable() == Some(variable));
            slot.map_or(Variable(offset + variable.0).into(), |at| {
                rule.clause.conclusion[at].clone()
            })
        };
        let slots = clause.conclusion.iter().map(|slot| slot.substitute(Span::default(), &value));
        let sorts = [&rule.clause.sorts[..], &clause.sorts].concat();
        (rule.unless.is_empty() && rule.after.is_empty())
            .then(|| (id, Clause { sorts, conclusion: slots.collect(), ..rule.clause.clone() }))
    };
    hands_on.then(|| rules.judgments[callee.judgment].rules.iter().map(unfold).collect())?
}

/// Whether each operand of a judgment is a variable of its own, that takes all which its slot may
/// hold. One slot may be let off the latter.
fn asks_for_anything(grammar: &Grammar, clause: &Clause, step: &Step, but: Option<usize>) -> bool {
    let (sorts, mut seen) = (&grammar.production(step.head).slots, FxHashSet::default());
    step.operands.iter().enumerate().all(|(slot, operand)| {
        operand.variable().is_some_and(|own| {
            seen.insert(own)
                && (but == Some(slot) || grammar.is_subsort(sorts[slot], clause.sorts[own.index()]))
        })
    })
}

fn mentions(step: &Step, variables: &[Pattern]) -> bool {
    let mut parts = step.operands.iter().chain(&step.result).flat_map(Pattern::descendants);
    parts.any(|part| variables.contains(part))
}
