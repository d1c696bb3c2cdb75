//! Finds the constructs that no rule covers.

use super::fault;
use crate::core::builtin::Operation;
use crate::core::grammar::{Pattern, Role, Symbol};
use crate::core::rules::plan::{Heads, Test};
use crate::core::rules::{Entry, RuleSet};
use crate::core::term::Constructor;
use crate::text::{Diagnostic, Severity};

/// A warning for each construct of programs that no rule below `entry` mentions as an input.
pub(crate) fn gaps(rules: &RuleSet, entry: &Entry, consequence: &str) -> Vec<Diagnostic> {
    let grammar = &rules.grammar;
    let reachable = rules.reachable(entry.judgment);
    let mut covered = vec![false; grammar.productions.len()];
    for rule in reachable.iter().flat_map(|&judgment| rules.rules_of(judgment)) {
        // What substitution replaces never has to be evaluated.
        covered[Constructor::NAME.index()] |= rule.patterns().any(|pattern| {
            pattern
                .head()
                .is_some_and(|head| *grammar.role(head) == Role::Operation(Operation::Substitute))
        });
        if rules.judgments[rule.judgment].is_relation {
            rule.conclusion
                .input_patterns()
                .flat_map(Pattern::descendants)
                .filter_map(Pattern::head)
                .for_each(|head| covered[head.index()] = true);
        }
        for test in
            rule.plan.tests.iter().chain(rule.plan.stages.iter().flat_map(|stage| &stage.tests))
        {
            if let Test::Head(_, heads) = test {
                Heads::list(*heads, grammar)
                    .into_iter()
                    .for_each(|head| covered[head.index()] = true);
            }
        }
    }
    let written = constructs(rules);
    let mut warnings = Vec::new();
    for judgment in reachable
        .iter()
        .map(|&index| &rules.judgments[index])
        .filter(|judgment| !judgment.is_table && !judgment.is_relation)
    {
        let Some(subject) = judgment.subject else { continue };
        let takes_any = judgment.rules.iter().map(|&id| rules.rule(id)).any(|rule| {
            let sort = rule.conclusion.slots[subject]
                .variable()
                .map(|variable| rule.metavariables[variable.index()].sort);
            sort.is_some_and(|sort| {
                grammar.is_subsort(grammar.production(judgment.form).slots[subject], sort)
            })
        });
        for head in
            grammar.members(grammar.production(judgment.form).slots[subject]).filter(|_| !takes_any)
        {
            let production = grammar.production(head);
            if written[head.index()] && !std::mem::replace(&mut covered[head.index()], true) {
                let place =
                    production.place.as_ref().or(grammar.production(judgment.form).place.as_ref());
                let message = format!(
                    "no rule of `{}` covers `{}`",
                    grammar.shape(judgment.form),
                    grammar.shape(head)
                );
                let warning = fault("uncovered", place.unwrap_or(&entry.claim.place), message)
                    .with_severity(Severity::Warning);
                warnings.push(
                    warning
                        .with_note(format!("a program that uses it {consequence}"))
                        .with_help("add a rule for it, or remove the production"),
                );
            }
        }
    }
    warnings
}

/// For each constructor, whether a program can contain it.
fn constructs(rules: &RuleSet) -> Vec<bool> {
    let grammar = &rules.grammar;
    let (mut written, mut pending) =
        (vec![false; grammar.productions.len()], Vec::from_iter(rules.program_sort()));
    while let Some(sort) = pending.pop() {
        for head in grammar.members(sort) {
            let production = grammar.production(head);
            let is_written = grammar.is_writable(sort, head)
                && head != Constructor::VARIABLE
                && production.role != Role::Nil;
            if is_written && !std::mem::replace(&mut written[head.index()], true) {
                pending.extend(production.symbols().filter_map(Symbol::slot));
            }
        }
    }
    written
}
