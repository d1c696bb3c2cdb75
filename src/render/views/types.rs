//! What a derivation says of each phrase: its type, and the nodes that rules put around it.

use rustc_hash::FxHashMap;

use crate::core::grammar::Grammar;
use crate::core::rules::{Claim, Judgment, RuleSet};
use crate::core::term::{ByAddress, Term};
use crate::engine::{Derivation, Step};

/// Phrases are known by their addresses.
#[derive(Default)]
pub(super) struct Types<'a> {
    pub types: ByAddress<Term<'a>>,
    /// What each `inserts` names and the type that it converts to, the outermost first.
    pub inserted: FxHashMap<usize, Vec<(&'a str, Option<Term<'a>>)>>,
}

impl<'a> Types<'a> {
    pub fn new(rules: &'a RuleSet, derivation: &Derivation<'a>) -> Self {
        let slots: Vec<_> =
            rules.judgments.iter().map(|judgment| type_slot(rules, judgment)).collect();
        let mut found = Self::default();
        for step in derivation.root().descendants() {
            for index in 0..step.premises().len() {
                found.insert_at(rules, step, index);
            }
            let Some(address) = subject_address(rules, step) else { continue };
            let slot = rules.grammar.judgment(step.form()).and_then(|index| slots[index]);
            let given = slot.map(|slot| step.slots()[slot].clone());
            let rule =
                step.rule().map(|id| rules.rule(id)).filter(|rule| rule.inserts_at.is_none());
            match rule.and_then(|rule| rule.inserts.as_deref()) {
                // A conversion that is refused is not made.
                Some(_) if step.premises().any(|premise| premise.failed()) => {}
                Some(node) => found.inserted.entry(address).or_default().push((node, given)),
                // The innermost judgment comes last and wins: it gives the phrase's own type.
                None => found.types.extend(given.map(|given| (address, given))),
            }
        }
        found
    }

    /// If a premise's rule says `inserts … at τ`, wraps the phrase that an earlier premise gave τ.
    fn insert_at(&mut self, rules: &'a RuleSet, step: Step<'_, 'a>, index: usize) -> Option<()> {
        let table = step.premises().nth(index)?;
        let (rule, row) = (rules.rule(step.rule()?), rules.rule(table.rule()?));
        let (node, slot) = row.inserts.as_deref().zip(row.inserts_at)?;
        let converted = &rule.premises[index].slots[slot];
        let gives = |premise: &Claim| premise.output_patterns().any(|output| output == converted);
        let source = step.premises().nth(rule.premises[..index].iter().position(gives)?)?;

        let sorts = &rules.grammar.production(table.form()).slots;
        let other = (0..sorts.len()).find(|&other| other != slot && sorts[other] == sorts[slot]);
        let target = other.map(|other| table.slots()[other].clone());
        self.inserted.entry(subject_address(rules, source)?).or_default().push((node, target));
        Some(())
    }
}

fn subject_address(rules: &RuleSet, step: Step<'_, '_>) -> Option<usize> {
    step.subject(rules).filter(|subject| subject.span().is_some())?.address()
}

/// What kind of name is bound to `meaning`, and its type. The kind is the label at the root, or
/// on the first of two parts, as in `param τ`.
pub(crate) fn kind_and_type<'a>(
    grammar: &'a Grammar,
    meaning: &Term<'a>,
) -> (Option<&'a str>, Term<'a>) {
    let label = |term: &Term<'a>| grammar.production(term.head()).label.as_deref();
    let (first, parts) = (meaning.child(0), &grammar.production(meaning.head()).parts);
    match (label(meaning), label(&first)) {
        (None, Some(kind)) if meaning.arity() == 2 && parts.len() == 2 && first.arity() == 0 => {
            (Some(kind), meaning.child(1))
        }
        (kind, _) => (kind, meaning.clone()),
    }
}

/// The slot after `:`, `⇒` or `⇐` that follows the subject, as in `Γ ⊢ e : τ`.
pub(crate) fn type_slot(rules: &RuleSet, judgment: &Judgment) -> Option<usize> {
    let (grammar, subject) = (&rules.grammar, judgment.subject?);
    let production = grammar.production(judgment.form);
    let mut slots = production.symbols().enumerate().filter(|(_, symbol)| symbol.slot().is_some());
    let (place, _) = slots.nth(subject)?;
    let (next, _) = slots.next()?;
    let token = &grammar.token(production.parts[place + 1].symbol.token()?).text;
    let is_typing = [":", "⇒", "⇐"].contains(&token.as_str()) && next == place + 2;
    let is_last_type = production.slots[subject + 2..].iter().all(|&sort| grammar.is_map(sort));
    // A table's subject is a type or a value, unless its rules take whole phrases apart.
    let has_context = production.slots.iter().any(|&sort| grammar.is_map(sort));
    let speaks_of_phrases = has_context || token == ":" || !judgment.is_table;
    (is_typing && is_last_type && speaks_of_phrases).then_some(subject + 1)
}
