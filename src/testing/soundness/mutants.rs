//! Breaks typing rules, one at a time: drops a premise, or changes a type.
//!
//! Invariant: a mutant is the text of a rule, and goes through the loader like any other.

use super::tested_rules;
use crate::core::grammar::{Grammar, Pattern, Role, Shape, SortId};
use crate::core::rules::{Claim, Consequence, Kind, Rule, RuleId, RuleSet};
use crate::core::term::Constructor;
use crate::language::Language;
use crate::load::LoadError;
use crate::text::Source;

/// One typing rule with one change.
#[derive(Clone, Debug)]
pub struct Mutant {
    /// The rule's name.
    pub rule: String,
    /// The change, in words.
    pub change: String,
    /// The changed rule, as a rule file writes it.
    pub text: String,
}

impl Mutant {
    /// The language with this rule in place of its own, unless that is no rule set.
    pub fn load(&self, language: &Language) -> Result<Language, LoadError> {
        language.extended(Source::new("<mutant>", self.text.as_str()))
    }
}

/// Every mutant of the rules that `check` can lead to, in the rule file's order.
pub fn mutants(rules: &RuleSet) -> Vec<Mutant> {
    let [typing, _] = tested_rules(rules);
    let typing = typing.into_iter().map(|rule| rules.rule(rule));
    let has_bar = |rule: &&Rule| rules.judgments[rule.judgment].kind == Kind::Declared;
    typing.filter(has_bar).flat_map(|rule| of_rule(rules, rule)).collect()
}

fn of_rule(rules: &RuleSet, rule: &Rule) -> Vec<Mutant> {
    // A warning decides no verdict, and a message may show what a dropped premise gave. Both go.
    let (_, premises, conclusion) = rule.as_written();
    let premises = premises.iter().filter(|premise| premise.consequence() != Consequence::Warn);
    let claims: Vec<&Claim> = premises.chain([conclusion]).collect();
    let mutant = |index: usize, new: Option<&str>, change: String| {
        let text = |(at, claim): (usize, &&Claim)| {
            if at == index { new.map(str::to_owned) } else { Some(claim.place.text().to_owned()) }
        };
        let mut lines: Vec<String> = claims.iter().enumerate().filter_map(text).collect();
        lines.insert(lines.len() - 1, bar(rules, rule));
        Mutant { rule: rule.name.clone(), change, text: lines.join("\n") }
    };
    let mut mutants = Vec::new();
    for (index, claim) in claims.iter().enumerate() {
        let old = claim.place.text();
        if index + 1 < claims.len() {
            mutants.push(mutant(index, None, format!("without `{old}`")));
        }
        for new in with_other_types(rules, claim) {
            mutants.push(mutant(index, Some(&new), format!("with `{new}` for `{old}`")));
        }
    }
    mutants
}

fn bar(rules: &RuleSet, rule: &Rule) -> String {
    let option = |word: &str, others: &[RuleId]| {
        let names: Vec<&str> = others.iter().map(|&id| rules.rule(id).name.as_str()).collect();
        if names.is_empty() { String::new() } else { format!("   {word} {}", names.join(", ")) }
    };
    format!(
        "──────── {}{}{}{}",
        rule.name,
        option("unless", &rule.unless),
        option("after", &rule.after),
        option("refines", &rule.refines)
    )
}

/// The claim's text with each of its constant types in turn changed to the next of its sort.
fn with_other_types(rules: &RuleSet, claim: &Claim) -> Vec<String> {
    let (grammar, place) = (&rules.grammar, &claim.place);
    let subject = rules
        .judgment(claim.form)
        .filter(|judgment| !judgment.is_table)
        .and_then(|judgment| judgment.subject);
    let slots = claim.slots.iter().zip(grammar.production(claim.form).slots.iter().copied());
    let mut pending: Vec<(&Pattern, SortId)> = slots
        .enumerate()
        .filter(|&(slot, _)| Some(slot) != subject)
        .map(|(_, pattern)| pattern)
        .rev()
        .collect();
    let mut texts = Vec::new();
    while let Some((pattern, sort)) = pending.pop() {
        let Shape::Node(head, children) = &pattern.shape else { continue };
        pending.extend(children.iter().zip(grammar.production(*head).slots.iter().copied()).rev());
        if let Some(other) =
            next_type(grammar, *head, sort).filter(|_| place.span.contains(pattern.span))
        {
            let (text, old) = (place.source.text(), pattern.span.range());
            let (before, after) = (
                &text[place.span.range().start..old.start],
                &text[old.end..place.span.range().end],
            );
            texts.push(format!("{before}{}{after}", grammar.shape(other)));
        }
    }
    texts
}

/// A type here is a constant that is written as a word, as against an operator.
fn next_type(grammar: &Grammar, head: Constructor, sort: SortId) -> Option<Constructor> {
    let is_type = |&constant: &Constructor| {
        let production = grammar.production(constant);
        production.role == Role::Node
            && production.slots.is_empty()
            && !production.removed
            && grammar.shape(constant).starts_with(char::is_alphabetic)
    };
    let sort = if sort == SortId::ANY { grammar.production(head).sort } else { sort };
    let types: Vec<Constructor> = grammar.members(sort).filter(is_type).collect();
    let index = types.iter().position(|&constant| constant == head)?;
    Some(types[(index + 1) % types.len()]).filter(|&next| next != head)
}
