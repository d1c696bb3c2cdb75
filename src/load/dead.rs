//! Finds the rules that always give way to others, and so can never apply.

use super::fault;
use crate::core::grammar::{Grammar, Pattern, Shape, SortId, Variable};
use crate::core::rules::{Claim, Rule, RuleSet};
use crate::core::term::{Atom, Constructor};
use crate::text::{Diagnostic, Severity, wording};

/// A warning for each.
pub(crate) fn dead_rules(rules: &RuleSet) -> Vec<Diagnostic> {
    let grammar = &rules.grammar;
    let dead = |rule: &Rule| {
        let is_sure = |rival: &&Rule| always_applies(grammar, rival, rule);
        let after = rule.after.iter().map(|&rival| rules.rule(rival)).filter(is_sure);
        let rivals: Vec<&Rule> =
            rule.unless.iter().map(|&rival| rules.rule(rival)).chain(after).collect();
        let warning = |note: String| {
            let warning = fault("dead-rule", &rule.place, format!("{} can never apply", rule.name));
            warning.with_severity(Severity::Warning).with_note(format!("it gives way to {note}"))
        };
        let Some(rival) = rivals.iter().find(|rival| subsumes(grammar, rival, rule)) else {
            let names = || wording::list(rivals.iter().map(|rival| &rival.name), "and");
            return (!rivals.is_empty() && match_every_case(grammar, &rivals, rule))
                .then(|| warning(format!("{}, which leave it no case", names())));
        };
        let note = format!("{}, whose conclusion matches whenever its own does", rival.name);
        Some(warning(note).with_help(format!(
            "write `unless {}` on the bar of {} instead,\nor drop the `unless` and {}",
            rule.name,
            rival.name,
            super::AS_RELATION
        )))
    };
    rules.written_rules().map(|(_, rule)| rule).filter_map(dead).collect()
}

/// Whether some rival matches for each root that one metavariable of a rule's inputs can have.
fn match_every_case(grammar: &Grammar, rivals: &[&Rule], rule: &Rule) -> bool {
    rule.conclusion.input_patterns().flat_map(Pattern::variables).any(|variable| {
        grammar.members(rule.metavariables[variable.index()].sort).all(|root| {
            rivals.iter().any(|rival| matches_case(grammar, rival, rule, Some((variable, root))))
        })
    })
}

/// Whether `general` has a derivation wherever `special` has one, as far as their text shows.
pub(super) fn always_applies(grammar: &Grammar, general: &Rule, special: &Rule) -> bool {
    let is_shared = |premise: &Claim| {
        special.premises.iter().any(|own| own.place.text() == premise.place.text())
    };
    let has_no_more_premises = general.conclusion.place.text() == special.conclusion.place.text()
        && general.premises.iter().all(is_shared);
    subsumes(grammar, general, special)
        && general.unless.is_empty()
        && general.after.is_empty()
        && (general.clause.steps.is_empty() || has_no_more_premises)
}

/// Whether the conclusion of `general` matches all inputs that the conclusion of `special` does.
pub(super) fn subsumes(grammar: &Grammar, general: &Rule, special: &Rule) -> bool {
    matches_case(grammar, general, special, None)
}

/// The same, but only where a metavariable of `special` has one root, if `case` gives them.
fn matches_case(
    grammar: &Grammar,
    general: &Rule,
    special: &Rule,
    case: Option<(Variable, Constructor)>,
) -> bool {
    let mut values: Vec<Option<&Pattern>> = vec![None; general.metavariables.len()];
    let mut pending: Vec<(&Pattern, &Pattern)> =
        general.conclusion.input_patterns().zip(special.conclusion.input_patterns()).collect();
    while let Some((wide, narrow)) = pending.pop() {
        let root = case.filter(|&(own, _)| narrow.variable() == Some(own)).map(|(_, root)| root);
        let covers = match (&wide.shape, &narrow.shape) {
            (Shape::Variable(variable), _) => {
                let sort = general.metavariables[variable.index()].sort;
                let fits = match (narrow.variable(), narrow.head()) {
                    (Some(own), _) => {
                        root.is_some_and(|root| grammar.has_all(sort, root))
                            || grammar.is_subsort(special.metavariables[own.index()].sort, sort)
                    }
                    (None, head) => head.is_some_and(|head| {
                        grammar.has_all(sort, head) || grammar.production(head).sort == sort
                    }),
                };
                fits && *values[variable.index()].get_or_insert(narrow) == narrow
            }
            (Shape::Node(head, children), Shape::Node(own, parts)) => {
                pending.extend(children.iter().zip(parts));
                head == own
            }
            (Shape::Node(head, children), _) if root == Some(*head) => {
                let is_any = |(child, &slot): (&Pattern, &SortId)| {
                    child.variable().is_some_and(|own| {
                        values[own.index()].replace(narrow).is_none()
                            && grammar.is_subsort(slot, general.metavariables[own.index()].sort)
                    })
                };
                children.iter().zip(&grammar.production(*head).slots).all(is_any)
            }
            (Shape::Atom(atom), Shape::Variable(_)) => root.is_some_and(|root| {
                *atom == Atom::constant(root) && root.index() >= Constructor::LEAVES
            }),
            _ => wide == narrow,
        };
        if !covers {
            return false;
        }
    }
    true
}
