//! Checks that at most one rule of a judgment applies to any goal.
//!
//! Two rules must be told apart by their conclusions, or after identical premises. The machine
//! commits to a rule on that ground alone, so without this check it could miss a derivation.

use super::dead::{always_applies, subsumes};
use super::fault;
use crate::core::builtin::Condition;
use crate::core::grammar::{Grammar, SortId};
use crate::core::rules::plan::{Expression, Heads, Path, Stage, Test};
use crate::core::rules::{Rule, RuleId, RuleSet};
use crate::core::term::Atom;
use crate::text::Diagnostic;

/// Sorts that agree so far down are taken to overlap.
const INTERSECTION_DEPTH: usize = 4;

pub(super) fn find(rules: &RuleSet) -> Vec<Diagnostic> {
    let mut faults: Vec<Diagnostic> =
        (0..rules.rules.len() as u32).filter_map(|id| misordered(rules, RuleId(id))).collect();
    for judgment in rules.judgments.iter().filter(|judgment| !judgment.is_relation) {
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
    while let Some(rule) = pending.pop().map(|id| rules.rule(id)) {
        for other in rule.tried_after() {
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
    let foreign = rule
        .tried_after()
        .map(|other| rules.rule(other))
        .find(|other| other.judgment != rule.judgment);
    let message = match foreign {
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
    let gives_way = |rule: &Rule, other| rule.tried_after().any(|rival| rival == other);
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
        let help = format!(
            "choose by the phrase, and equate the types in a premise,\nor {}",
            super::AS_RELATION
        );
        return Some(error.with_note(note).with_help(help));
    }
    let note = match [earlier, later]
        .map(|rule| rule.premises.get(shared).map(|premise| premise.place.text()))
    {
        [Some(one), Some(other)] => {
            format!("they part at `{one}` and `{other}`, which can both hold")
        }
        _ => "their conclusions can match the same inputs, and no premise tells them apart".into(),
    };
    // A rule that gives way to a more general one would never apply.
    let (general, special) = if always_applies(grammar, earlier, later)
        || subsumes(grammar, earlier, later) && !subsumes(grammar, later, earlier)
    {
        (earlier, later)
    } else {
        (later, earlier)
    };
    let (name, mut ways) = (&special.name, Vec::new());
    ways.extend(
        (!subsumes(grammar, special, general))
            .then(|| format!("`unless {name}` (not where its conclusion matches)")),
    );
    ways.extend(
        (!always_applies(grammar, special, general))
            .then(|| format!("`after {name}` (only where it fails)")),
    );
    let mut help = "to keep to one rule, give them the same premises up to one that tests a value against different patterns".to_owned();
    if !ways.is_empty() {
        help += &format!(",\nor write {} on the bar of {}", ways.join(" or "), general.name);
    }
    Some(
        error
            .with_note(note)
            .with_help(format!("if both are meant to apply, {}", super::AS_RELATION))
            .with_help(help),
    )
}

fn unifications(tests: &[Test]) -> impl Iterator<Item = &Test> {
    tests.iter().filter(|test| matches!(test, Test::Unify(..)))
}

/// What some tests ask of the root at a path.
fn heads(tests: &[Test], at: &Path) -> Option<Heads> {
    tests.iter().find_map(|test| match test {
        Test::Head(path, heads) if path == at => Some(*heads),
        _ => None,
    })
}

/// Whether the term at `path` can pass some tests and be of a sort.
fn may_be_of(grammar: &Grammar, tests: &[Test], path: &Path, sort: SortId) -> bool {
    match heads(tests, path) {
        None => true,
        Some(Heads::Sort(other)) => intersect(grammar, [sort, other], &mut Vec::new()),
        Some(Heads::One(head)) => grammar.admits(sort, head, |slot, inner| {
            let steps = [&path.steps[..], &[slot]].concat();
            may_be_of(grammar, tests, &Path { steps, ..*path }, inner)
        }),
    }
}

/// Whether two sorts have a term in common. The least such term needs no pair of `open` inside it.
fn intersect(grammar: &Grammar, pair: [SortId; 2], open: &mut Vec<[SortId; 2]>) -> bool {
    if open.contains(&pair) {
        return false;
    }
    open.push(pair);
    let intersects = open.len() > INTERSECTION_DEPTH
        || grammar.forms(pair[0]).any(|own| {
            let slots = &grammar.production(own).slots;
            let head = grammar.widened(own);
            grammar
                .admits(pair[1], head, |slot, inner| intersect(grammar, [slots[slot], inner], open))
        });
    open.pop();
    intersects
}

/// Whether no terms pass both lists of tests.
fn disjoint(grammar: &Grammar, left: &[Test], right: &[Test]) -> bool {
    let exclude = |one: Option<Heads>, other: Option<Heads>| {
        one.zip(other).is_some_and(|(one, other)| one.excludes(other, grammar))
    };
    let contradicts = |test: &Test, others: &[Test]| {
        match test {
            Test::Head(path, own) => exclude(Some(*own), heads(others, path)),
            Test::Narrow(path, sort) => !may_be_of(grammar, others, path, *sort),
            // `τ ≤ τ` against `int ≤ float`.
            Test::Equal(path, Expression::Path(other_path)) => {
                exclude(heads(others, path), heads(others, other_path))
            }
            Test::Equal(path, Expression::Atom(atom)) => others.iter().any(|test| match test {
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
        (with_operands(grammar, one), with_operands(grammar, other))
    else {
        return false;
    };
    let Some((own, other)) = this.comparison().zip(that.comparison()) else {
        return these == those && this.excludes(that);
    };
    these == those && own.excludes(other)
        || these.iter().eq(those.iter().rev()) && own.flipped().excludes(other)
}

/// A side condition with its two known terms: a key and a context, or two that it compares.
fn with_operands(grammar: &Grammar, stage: &Stage) -> Option<(Condition, [Expression; 2])> {
    let condition = grammar.condition(stage.form)?;
    Some(match (condition, &stage.inputs[..]) {
        (Condition::Lookup, [context, key]) => (condition, [key.clone(), context.clone()]),
        (Condition::Equal, [value]) => {
            let other = match &stage.tests[..] {
                [.., Test::Equal(path, other)] if path.steps.is_empty() => other.clone(),
                [Test::Head(_, Heads::One(head))] if grammar.production(*head).slots.is_empty() => {
                    Expression::Atom(Atom::constant(*head))
                }
                _ => return None,
            };
            (condition, [value.clone(), other])
        }
        (_, [left, right]) => (condition, [left.clone(), right.clone()]),
        _ => return None,
    })
}
