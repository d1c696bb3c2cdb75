//! Reads the declaration of a judgment's form.

use super::{CODE, parts};
use crate::core::grammar::{Grammar, Place, Production, Role, SortId, Symbol};
use crate::core::rules::Judgment;
use crate::core::term::Names;
use crate::load::fault;
use crate::load::words::{self, Word};
use crate::text::{Diagnostic, symbols};

/// The words of a form, each keyboard spelling replaced by its symbol.
pub(super) fn typeset(form: &str) -> Vec<Word<'_>> {
    let mut words = words::of_production(form);
    for word in words.iter_mut().filter(|word| {
        !word.quoted
            && word.text.len() > 1
            && word.text.starts_with(|first: char| first.is_ascii_punctuation())
    }) {
        word.text = symbols::typeset(symbols::NOTATION, word.text);
    }
    // `<e, σ>` has angle brackets, with no space inside; `τ < τ` has none.
    let mut open = None;
    for index in 0..words.len() {
        match words[index] {
            Word { text: "<", .. } if words.get(index + 1).is_some_and(|next| !next.spaced) => {
                open = Some(index)
            }
            Word { text: ">", spaced: false, .. } => {
                if let Some(open) = open.take() {
                    (words[open].text, words[index].text) = ("⟨", "⟩");
                }
            }
            _ => {}
        }
    }
    words
}

/// `Γ ⊢ e : τ   gives τ`. Declaring a form again, as an extension does, only starts its
/// section, or makes it a relation.
pub(super) fn declare(
    grammar: &mut Grammar,
    names: &mut Names,
    judgments: &mut Vec<Judgment>,
    place: &Place,
    is_relation: bool,
) -> Result<(), Diagnostic> {
    let halves = words::split(place.text(), "gives");
    let words = typeset(halves[0]);
    let role = Role::Judgment(judgments.len());
    let production = Production {
        place: Some(place.clone()),
        internal: true,
        ..Production::new(SortId::PREMISE, parts(grammar, &words, place)?, role)
    };
    if production.slots.is_empty() || production.parts.len() == 1 {
        return Err(fault(CODE, place, "a judgment needs a metavariable and a symbol or a word")
            .with_help("write it like `Γ ⊢ e : τ   gives τ`"));
    }
    let written: Vec<String> = words
        .iter()
        .filter(|word| !word.quoted)
        .filter_map(|word| Some(grammar.metavariable(word.text)?.1))
        .collect();
    let mut outputs = Vec::new();
    for given in
        halves[1..].iter().flat_map(|list| list.split([',', ' '])).filter(|word| !word.is_empty())
    {
        let name = grammar.metavariable(given).map(|(_, name)| name);
        let slots: Vec<usize> =
            (0..written.len()).filter(|&slot| Some(&written[slot]) == name.as_ref()).collect();
        if slots.len() != 1 {
            let message = format!(
                "`{given}` must stand exactly once in the form, but stands there {} times",
                slots.len()
            );
            return Err(fault(CODE, &Place::of(&place.source, given), message)
                .with_help("tell slots of one sort apart, as in `⟨S, σ⟩ ⇓ σ′   gives σ′`"));
        }
        outputs.extend(slots);
    }
    outputs.sort_unstable();
    outputs.dedup();

    let same = |known: &&mut Judgment| {
        !grammar.production(known.form).removed
            && grammar.production(known.form).symbols().eq(production.symbols())
    };
    if let Some(known) = judgments.iter_mut().find(same) {
        if halves.len() > 1 && known.outputs != outputs {
            return Err(fault(CODE, place, "this form is already declared, and gives other slots")
                .with_help("change one of its symbols, or `remove` the other judgment"));
        }
        known.is_relation |= is_relation;
        known.needs_search |= is_relation;
        return Ok(());
    }
    let inputs: Vec<usize> = (0..written.len()).filter(|slot| !outputs.contains(slot)).collect();
    let turnstile = grammar.find_token("⊢").map(Symbol::Token);
    let before = production
        .symbols()
        .take_while(|&symbol| Some(symbol) != turnstile)
        .filter_map(Symbol::slot)
        .count();
    let phrases = || inputs.iter().copied().filter(|&slot| !grammar.is_map(production.slots[slot]));
    let subject = phrases().find(|&slot| slot >= before).or(phrases().next());
    let slots = written.iter().map(|name| names.get_or_intern(name)).collect();
    judgments.push(Judgment {
        form: grammar.add(production),
        slots,
        inputs,
        outputs,
        subject,
        rules: Vec::new(),
        is_table: false,
        is_relation,
        needs_search: is_relation,
    });
    Ok(())
}
