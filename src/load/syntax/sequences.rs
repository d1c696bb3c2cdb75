//! Gives each sequence in a production, such as `l₁=t₁, …, lₙ=tₙ` or `t̄`, a sort of lists.

mod grouping;

pub(in crate::load) use grouping::{Piece, grouped};

use self::grouping::Sequence;
use super::{CODE, add_production, parts, slot};
use crate::core::grammar::{
    Derived, Grammar, OnSequences, Part, Place, Production, Role, SortId, SortKind, Symbol,
};
use crate::load::fault;
use crate::load::words::{self, Word};
use crate::text::indices::Indexed;
use crate::text::{Diagnostic, Span};

/// The words of a production or, if `is_form`, of a judgment's form, with each sequence as one.
pub(super) fn declare<'s>(
    grammar: &mut Grammar,
    words: &[Word<'s>],
    place: &'s Place,
    is_form: bool,
) -> Result<Vec<Word<'s>>, Diagnostic> {
    let pieces = grouped(grammar, words);
    let count = pieces.len();
    let word = |(index, piece)| match piece {
        Piece::Word::<'s>(word) if word.quoted || grammar.indexed(word.text).is_none() => Ok(word),
        Piece::Word(word) => {
            let message = format!("`{}` has an index, but is in no sequence", word.text);
            Err(fault(CODE, &Place::of(&place.source, word.text), message)
                .with_help("write the first item and the last alike, as in `{l₁=t₁, …, lₙ=tₙ}`"))
        }
        Piece::Sequence(sequence) => {
            // At the end of a longer production, an empty sequence would be a phrase left unfinished.
            let may_be_empty = (!is_form).then_some(index + 1 < count || count == 1);
            let sort = sort_of(grammar, &sequence, place, may_be_empty)?;
            let text = place.source.slice(span(place, &sequence.words));
            Ok(Word { text, sequence: Some(sort), quoted: false, ..sequence.words[0] })
        }
    };
    pieces.into_iter().enumerate().map(word).collect()
}

fn span(place: &Place, words: &[Word<'_>]) -> Span {
    // A symbol that is typed in ASCII has been replaced, and so has no place.
    let written = words
        .iter()
        .filter(|word| place.text().as_bytes().as_ptr_range().contains(&word.text.as_ptr()));
    written.map(|word| place.source.span_of(word.text)).reduce(Span::join).unwrap_or(place.span)
}

fn sort_of(
    grammar: &mut Grammar,
    sequence: &Sequence<'_>,
    place: &Place,
    may_be_empty: Option<bool>,
) -> Result<SortId, Diagnostic> {
    let separator = parts(grammar, sequence.separator.as_slice(), place)?;
    let items = sequence.items.iter().map(|item| item_sort(grammar, item, place));
    let items = items.collect::<Result<Vec<_>, _>>()?;
    let place = Place { span: span(place, &sequence.words), ..place.clone() };
    let cell = |sort, item, rest, role| {
        let slot = |sort, spaced| Part { symbol: Symbol::Slot(sort), spaced };
        let parts = [&[slot(item, false)], &separator[..], &[slot(rest, true)]].concat();
        Production { place: Some(place.clone()), ..Production::new(sort, parts, role) }
    };
    let list = |grammar: &mut Grammar, item, may_be_empty: Option<bool>| {
        let is_alike = |known: &&Production| {
            matches!(known.role, Role::Cons { may_be_empty: own, .. } if may_be_empty.is_none_or(|wanted| wanted == own))
                && known.symbols().eq(cell(known.sort, item, known.sort, Role::Node).symbols())
        };
        grammar.productions.iter().find(is_alike).map(|known| known.sort).unwrap_or_else(|| {
            let sort = anonymous(grammar, "sequence", &place);
            let nil = grammar.add(Production {
                place: Some(place.clone()),
                ..Production::new(sort, Vec::new(), Role::Nil)
            });
            grammar.add(cell(
                sort,
                item,
                sort,
                Role::Cons { nil, may_be_empty: may_be_empty.unwrap_or(true) },
            ));
            sort
        })
    };
    let [before, middle, after] = items[..] else {
        return Ok(list(grammar, items[0], may_be_empty));
    };
    let (sort, rest) = (anonymous(grammar, "sequence", &place), list(grammar, after, None));
    grammar.add(cell(sort, middle, rest, Role::Node));
    grammar.add(cell(sort, before, sort, Role::Node));
    Ok(sort)
}

fn item_sort(
    grammar: &mut Grammar,
    item: &[Word<'_>],
    place: &Place,
) -> Result<SortId, Diagnostic> {
    let mut parts = parts(grammar, item, place)?;
    if let [Part { symbol: Symbol::Slot(sort), .. }] = parts[..] {
        return Ok(sort);
    }
    parts[0].spaced = false;
    let is_alike = |known: &&Production| {
        grammar.sort(known.sort).written_as.is_some()
            && known.symbols().eq(parts.iter().map(|part| part.symbol))
    };
    if let Some(known) = grammar.productions.iter().find(is_alike) {
        return Ok(known.sort);
    }
    let place = Place { span: span(place, item), ..place.clone() };
    let sort = anonymous(grammar, "item", &place);
    let production =
        Production { place: Some(place.clone()), ..Production::new(sort, parts, Role::Node) };
    add_production(grammar, production, &place).map(|_| sort)
}

pub(super) fn anonymous(grammar: &mut Grammar, name: &str, place: &Place) -> SortId {
    let sort = grammar.add_sort(name, vec!["…".to_owned()], SortKind::Phrases);
    grammar.sorts[sort.index()].written_as =
        Some(place.text().replace('"', "").replace("...", "…"));
    sort
}

/// Which slot of a sequence's item a metavariable such as `xᵢ` or `x̄` means.
pub(super) fn slot_in_item(grammar: &Grammar, sequence: &str, name: &str) -> Option<usize> {
    let stem = grammar.indexed(name)?.stem();
    let mut slots = words::each(sequence).filter(|word| slot(grammar, word).is_some());
    slots.position(|word| {
        Indexed::parts(word.text)
            .is_some_and(|own| own.stem() == stem || own.index_in(&stem).is_some())
    })
}

/// Adds a binder to the production of a list's items.
pub(super) fn bind_in_item(grammar: &mut Grammar, list: SortId, binder: (usize, usize)) {
    let cells = grammar.sort(list).productions.iter();
    let items: Vec<SortId> =
        cells.filter_map(|&cell| grammar.production(cell).slots.first().copied()).collect();
    for item in items.into_iter().map(|item| grammar.sort(item).productions[0]).collect::<Vec<_>>()
    {
        grammar.productions[item.index()].binders.push(binder);
    }
}

/// Adds what rules may write about sequences, once every list and context is known.
pub(super) fn add_notation(grammar: &mut Grammar) {
    name_anonymous_sorts(grammar);
    if !grammar.has_sequences {
        return;
    }
    let dots = Part { symbol: Symbol::Token(grammar.add_token("…")), spaced: true };
    let on = |premise| Role::Derived(Derived::OnSequences(premise));
    for head in grammar.constructors() {
        if grammar.widened(head) != head {
            continue;
        }
        let Production { sort, role, parts, slots, .. } = grammar.production(head).clone();
        let is_list = matches!(role, Role::Cons { .. });
        let is_comma = |part: &Part| part.symbol.token() == grammar.find_token(",");
        if is_list
            || grammar.is_map(sort)
                && slots.first() == Some(&sort)
                && parts.get(1).is_some_and(is_comma)
        {
            let separator = &parts[1..if is_list { parts.len() - 1 } else { 2 }];
            let parts = [&parts[..1], separator, &[dots], &parts[1..]].concat();
            let role = Role::Derived(Derived::Ellipsis(head));
            grammar.add(Production { internal: true, ..Production::new(sort, parts, role) });
        }
        if is_list {
            grammar.add_builtin(SortId::PREMISE, "$ ∈ $", &slots, on(OnSequences::Member));
        }
    }
    for (form, premise) in [
        ("$ … $", OnSequences::Range),
        ("for each $, $", OnSequences::ForEach),
        ("distinct $", OnSequences::Distinct),
        ("distinct $, …, $", OnSequences::Distinct),
        ("$ is a permutation of $", OnSequences::Permutation),
        ("|$| = |$|", OnSequences::SameLength),
    ] {
        grammar.add_builtin(SortId::PREMISE, form, &[SortId::ANY; 2], on(premise));
    }
}

/// A proof names a long phrase by the root of its sort, so each needs one that is no other word.
fn name_anonymous_sorts(grammar: &mut Grammar) {
    for sort in grammar.declared_sorts() {
        let own = grammar.sort(sort);
        let mut slots = own.productions.iter().map(|&head| &grammar.production(head).slots);
        let Some(slots) =
            slots.find(|slots| !slots.is_empty()).filter(|_| own.written_as.is_some())
        else {
            continue;
        };
        let inner = slots.iter().filter(|&&slot| slot != sort);
        let roots = inner.flat_map(|&slot| grammar.sort(slot).roots[0].chars());
        let mut root: String = roots.filter(|own| own.is_alphabetic()).collect();
        while root.is_empty()
            || grammar.sort_of(&root).is_some()
            || grammar.find_token(&root).is_some()
        {
            root.push('s');
        }
        grammar.sorts[sort.index()].roots.clear();
        grammar.add_root(sort, &root);
    }
}
