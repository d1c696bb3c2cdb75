//! Reads the declaration of a judgment's form, or of a function's.

use super::{CODE, known_symbols, parts, sequences};
use crate::core::grammar::{Derived, Grammar, Place, Production, Role, SortId, Symbol};
use crate::core::rules::{Judgment, Kind};
use crate::core::term::{Constructor, Names};
use crate::load::words::{self, Word};
use crate::load::{bookkeeping, fault};
use crate::text::{Diagnostic, symbols};

/// The words of a form, each keyboard spelling replaced by its symbol.
pub(super) fn typeset(form: &str) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    for word in words::each(form) {
        // `->*` is an arrow and a star.
        let is_arrow = |text: &&str| symbols::typeset(symbols::NOTATION, text) != *text;
        match word.text.strip_suffix('*').filter(is_arrow).filter(|_| !word.quoted) {
            Some(text) => {
                words.extend([Word { text, ..word }, Word { text: "*", spaced: false, ..word }])
            }
            None => words.push(word),
        }
    }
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

/// The words of a function's form, in which `[[` and `]]` are `⟦` and `⟧`.
fn function_words(form: &str) -> Vec<Word<'_>> {
    let mut words = typeset(form);
    words.dedup_by(|second, first| {
        let pair = [first.text, second.text];
        let Some(symbol) = symbols::NOTATION.iter().find(|(_, own)| pair.concat() == *own) else {
            return false;
        };
        first.text = if second.spaced { first.text } else { symbol.0 };
        !second.spaced
    });
    words
}

/// The production that a `function` line has declared.
pub(in crate::load) fn function_form(grammar: &mut Grammar, line: &Place) -> Option<Constructor> {
    let words = sequences::declare(grammar, &function_words(line.text()), line, true).ok()?;
    let symbols = known_symbols(grammar, &words)?;
    let forms = grammar.sort(SortId::PREMISE).productions.iter().copied();
    let mut declared = forms.filter(|&form| grammar.judgment(form).is_some());
    declared.rfind(|&form| grammar.production(form).symbols().eq(symbols.iter().copied()))
}

/// The slots that a function gives. If that is all its result, a call may stand for it in a phrase.
fn declare_call(
    grammar: &mut Grammar,
    (form, judgment): (&mut Production, usize),
    place: &Place,
) -> Result<Vec<usize>, Diagnostic> {
    let equals = grammar.find_token("=").map(Symbol::Token);
    let at = form.parts.iter().rposition(|part| Some(part.symbol) == equals).unwrap_or(0);
    let call = Production {
        internal: true,
        ..Production::new(
            SortId::ANY,
            form.parts[..at].to_vec(),
            Role::Derived(Derived::Call(judgment)),
        )
    };
    let outputs = Vec::from_iter(call.slots.len()..form.slots.len());
    if outputs.is_empty() || call.symbols().all(|symbol| symbol.slot().is_some()) {
        let message =
            "a function needs a name or a symbol before the `=`, and a metavariable after it";
        return Err(fault(CODE, place, message).with_help("write it like `function size(t) = n`"));
    }
    if let [result] = form.parts[at + 1..] {
        let sort = result.symbol.slot().unwrap_or(SortId::ANY);
        form.call = Some(grammar.add(Production { sort, ..call }));
    }
    Ok(outputs)
}

/// `Γ ⊢ e : τ   gives τ` after `directive`. Declaring a form again, as an extension does, only starts its
/// section, or makes it a relation.
pub(super) fn declare(
    grammar: &mut Grammar,
    names: &mut Names,
    judgments: &mut Vec<Judgment>,
    directive: &str,
    place: &Place,
) -> Result<(), Diagnostic> {
    let (is_relation, is_function) = (directive == "relation", directive == "function");
    let (text, mark) =
        if is_function { (place.text(), None) } else { bookkeeping::split(place.text()) };
    let halves = words::split(text, "gives");
    let words = if is_function { function_words(place.text()) } else { typeset(halves[0]) };
    let words = sequences::declare(grammar, &words, place, true)?;
    let role = Role::Judgment(judgments.len());
    let mut production = Production {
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
        .filter_map(|word| match word.sequence {
            Some(_) => Some(word.text.to_owned()),
            None => Some(grammar.metavariable(word.text)?.1),
        })
        .collect();
    let mut outputs = Vec::new();
    for given in
        halves[1..].iter().flat_map(|list| list.split([',', ' '])).filter(|word| !word.is_empty())
    {
        let name = |word: &str| grammar.metavariable(word).map(|(_, name)| name);
        let is_given = |slot: &usize| {
            words::each(&written[*slot])
                .any(|own| name(own.text).is_some_and(|own| Some(own) == name(given)))
        };
        let slots: Vec<usize> = (0..written.len()).filter(is_given).collect();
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
        known.bookkeeping = mark.unwrap_or(known.bookkeeping);
        return Ok(());
    }
    if is_function {
        outputs = declare_call(grammar, (&mut production, judgments.len()), place)?;
    }
    let inputs: Vec<usize> = (0..written.len()).filter(|slot| !outputs.contains(slot)).collect();
    let turnstile = grammar.find_token("⊢").map(Symbol::Token);
    let before = production
        .symbols()
        .take_while(|&symbol| Some(symbol) != turnstile)
        .filter_map(Symbol::slot)
        .count();
    let phrases = || inputs.iter().copied().filter(|&slot| !grammar.is_map(production.slots[slot]));
    // `{P} S {Q}` is about `S`.
    let (symbols, brace) = (Vec::from_iter(production.symbols()), grammar.find_token("{"));
    let parts = Vec::from_iter((0..symbols.len()).filter(|&part| symbols[part].slot().is_some()));
    let is_braced =
        |slot: usize| symbols[..parts[slot]].last().copied() == brace.map(Symbol::Token);
    let subject = phrases().min_by_key(|&slot| (slot < before, brace.is_some() && is_braced(slot)));
    let slots = written.iter().map(|name| names.get_or_intern(name)).collect();
    judgments.push(Judgment {
        form: grammar.add(production),
        kind: if is_function { Kind::Function } else { Kind::Declared },
        slots,
        inputs,
        outputs,
        subject,
        rules: Vec::new(),
        is_table: false,
        is_relation,
        needs_search: is_relation,
        is_tested: false,
        bookkeeping: mark.unwrap_or_default(),
    });
    Ok(())
}
