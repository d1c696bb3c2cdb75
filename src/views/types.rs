//! What a derivation says of each phrase: its type, and the nodes that rules put around it.

use rustc_hash::FxHashMap;

use crate::engine::Derivation;
use crate::rules::{Judgment, RuleSet};
use crate::term::Term;

/// Phrases are known by their addresses.
#[derive(Default)]
pub(super) struct Types<'a> {
    pub types: FxHashMap<usize, Term<'a>>,
    /// What each `inserts` names and the type that it converts to, the outermost first.
    pub inserted: FxHashMap<usize, Vec<(&'a str, Option<Term<'a>>)>>,
}

impl<'a> Types<'a> {
    pub fn new(rules: &'a RuleSet, derivation: &Derivation<'a>) -> Self {
        let slots: Vec<_> = rules.judgments.iter().map(|it| type_slot(rules, it)).collect();
        let mut found = Self::default();
        for step in derivation.root().descendants() {
            let Some(phrase @ Term::Phrase(_)) = step.subject(rules) else { continue };
            let address = phrase.address().unwrap_or_default();
            let slot = rules.grammar.judgment(step.form()).and_then(|index| slots[index]);
            let given = slot.map(|slot| step.slots()[slot].clone());
            match step.rule().and_then(|id| rules.rule(id).inserts.as_deref()) {
                // A conversion that is refused is not made.
                Some(_) if step.premises().any(|premise| premise.failed()) => {}
                Some(node) => found.inserted.entry(address).or_default().push((node, given)),
                // The last word is the innermost judgment's: the type that it has, not one it needs.
                None => found.types.extend(given.map(|it| (address, it))),
            }
        }
        found
    }
}

/// The slot after `:`, `⇒` or `⇐` that follows the subject, as in `Γ ⊢ e : τ`.
fn type_slot(rules: &RuleSet, judgment: &Judgment) -> Option<usize> {
    let (grammar, subject) = (&rules.grammar, judgment.subject?);
    let production = grammar.production(judgment.form);
    let mut slots = production.symbols().enumerate().filter(|(_, it)| it.slot().is_some());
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
