//! Checks that at most one rule applies to any goal.
//!
//! Two rules must part at their conclusions, or after identical premises. The engine commits to a
//! rule on that ground alone, so without this check it could miss a derivation.

use super::fault;
use crate::grammar::{Comparison, Condition, Grammar};
use crate::rules::plan::{Expression, Heads, Path, Stage, Test};
use crate::rules::{Rule, RuleId, RuleSet};
use crate::text::Diagnostic;

pub(super) fn find(rules: &RuleSet) -> Vec<Diagnostic> {
    let mut faults: Vec<Diagnostic> =
        (0..rules.rules.len() as u32).filter_map(|id| misordered(rules, RuleId(id))).collect();
    for judgment in &rules.judgments {
        for (index, &later) in judgment.rules.iter().enumerate() {
            faults.extend(
                judgment.rules[..index].iter().find_map(|&earlier| overlap(rules, earlier, later)),
            );
        }
    }
    faults
}

/// The rules that `rule` gives way to, directly or through others.
fn preferred(rules: &RuleSet, rule: RuleId) -> Vec<RuleId> {
    let (mut found, mut pending) = (Vec::new(), vec![rule]);
    while let Some(rule) = pending.pop().map(|it| rules.rule(it)) {
        for &other in rule.unless.iter().chain(&rule.after) {
            if !found.contains(&other) {
                found.push(other);
                pending.push(other);
            }
        }
    }
    found
}

fn misordered(rules: &RuleSet, id: RuleId) -> Option<Diagnostic> {
    let (rule, preferred) = (rules.rule(id), preferred(rules, id));
    let stranger = rule
        .unless
        .iter()
        .chain(&rule.after)
        .map(|&it| rules.rule(it))
        .find(|it| it.judgment != rule.judgment);
    let message = match stranger {
        Some(other) => {
            format!("{} gives way to {}, which concludes another judgment", rule.name, other.name)
        }
        None if preferred.contains(&id) => {
            format!("{} gives way to itself, through `unless` and `after`", rule.name)
        }
        None => return None,
    };
    Some(fault("overlap", &rule.place, message).with_help("remove that name from its bar"))
}

fn overlap(rules: &RuleSet, first: RuleId, second: RuleId) -> Option<Diagnostic> {
    let (grammar, earlier, later) = (&rules.grammar, rules.rule(first), rules.rule(second));
    let gives_way =
        |rule: &Rule, other| rule.unless.contains(&other) || rule.after.contains(&other);
    if disjoint(grammar, &earlier.plan.tests, &later.plan.tests) {
        return None;
    }
    let mut inspects = unifications(&earlier.plan.tests).ne(unifications(&later.plan.tests));
    if !inspects && (gives_way(later, first) || gives_way(earlier, second)) {
        return None;
    }
    let mut shared = 0;
    for (one, other) in earlier.plan.stages.iter().zip(&later.plan.stages) {
        inspects |=
            one.inputs == other.inputs && unifications(&one.tests).ne(unifications(&other.tests));
        if !inspects
            && (complementary(grammar, one, other)
                || one.same_goal(other) && disjoint(grammar, &one.tests, &other.tests))
        {
            return None;
        }
        if inspects || !one.same_goal(other) {
            break;
        }
        shared += 1;
    }

    let mut error = fault(
        "overlap",
        &later.place,
        format!("{} and {} can apply to the same goal", earlier.name, later.name),
    );
    if earlier.place.source.is(&later.place.source) {
        error = error.with_related(earlier.place.span, "the other rule");
    } else {
        error = error.with_note(format!(
            "{} is at {}; a rule with that name would replace it",
            earlier.name, earlier.place
        ));
    }
    if inspects {
        let note = "they differ in an inferred type, which may not be known when a rule is chosen";
        let help = "choose by the phrase, and equate the types in a premise";
        return Some(error.with_note(note).with_help(help));
    }
    let note = match [earlier, later].map(|it| it.premises.get(shared).map(|it| it.place.text())) {
        [Some(one), Some(other)] => {
            format!("they part at `{one}` and `{other}`, which can both hold")
        }
        _ => "their conclusions can match the same inputs, and no premise tells them apart".into(),
    };
    Some(error.with_note(note).with_help(format!(
        "give them the same premises up to one that tests a value against different patterns,\nor \
         write `unless {0}` (not where its conclusion matches) or `after {0}` (only where it \
         fails) on the bar of {1}",
        earlier.name, later.name
    )))
}

fn unifications(tests: &[Test]) -> impl Iterator<Item = &Test> {
    tests.iter().filter(|test| matches!(test, Test::Unify(..)))
}

/// Whether no terms pass both lists of tests.
fn disjoint(grammar: &Grammar, left: &[Test], right: &[Test]) -> bool {
    let heads = |tests: &[Test], at: &Path| {
        tests.iter().find_map(|test| match test {
            Test::Head(path, heads) if path == at => Some(*heads),
            _ => None,
        })
    };
    let exclude = |one: Option<Heads>, other: Option<Heads>| {
        one.zip(other).is_some_and(|(one, other)| one.excludes(other, grammar))
    };
    let contradicts = |test: &Test, others: &[Test]| {
        match test {
            Test::Head(path, own) => exclude(Some(*own), heads(others, path)),
            // `τ ≤ τ` against `int ≤ float`.
            Test::Equal(path, Expression::Path(twin)) => {
                exclude(heads(others, path), heads(others, twin))
            }
            Test::Equal(path, Expression::Atom(atom)) => others.iter().any(|it| match it {
                Test::Equal(at, Expression::Atom(other)) => at == path && other != atom,
                _ => false,
            }),
            _ => false,
        }
    };
    left.iter().any(|test| contradicts(test, right))
        || right.iter().any(|test| contradicts(test, left))
}

/// Whether two side conditions cannot both hold.
fn complementary(grammar: &Grammar, one: &Stage, other: &Stage) -> bool {
    let (Some((this, these)), Some((that, those))) =
        (relation(grammar, one), relation(grammar, other))
    else {
        return false;
    };
    match (this, that) {
        (Condition::InDomain(this), Condition::InDomain(that))
        | (Condition::InScope(this), Condition::InScope(that)) => this != that && these == those,
        (Condition::InScope(true), Condition::InDomain(false))
        | (Condition::InDomain(false), Condition::InScope(true)) => these == those,
        (Condition::Compare(this), Condition::Compare(that)) => {
            these == those && this.excludes(that)
                || these.iter().eq(those.iter().rev()) && this.flipped().excludes(that)
        }
        _ => false,
    }
}

/// A side condition as a relation between two known terms.
fn relation(grammar: &Grammar, stage: &Stage) -> Option<(Condition, [Expression; 2])> {
    let condition = grammar.condition(stage.form)?;
    Some(match (condition, &stage.inputs[..]) {
        (Condition::Lookup, [context, key]) => {
            (Condition::InDomain(true), [key.clone(), context.clone()])
        }
        (Condition::Compare(Comparison::EQUAL), [value]) => {
            let other = match &stage.tests[..] {
                [.., Test::Equal(path, other)] if path.steps.is_empty() => other.clone(),
                [Test::Head(_, Heads::One(head))] if grammar.production(*head).slots.is_empty() => {
                    Expression::Atom(crate::term::Atom::constant(*head))
                }
                _ => return None,
            };
            (condition, [value.clone(), other])
        }
        (_, [left, right]) => (condition, [left.clone(), right.clone()]),
        _ => return None,
    })
}
