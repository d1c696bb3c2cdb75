//! Gives a sort to each phrase that a value grammar writes in a slot, as the `★` of `V : A ⇒ ★`.
//!
//! Such a production then has the shape of the one that it narrows, with a narrower slot.

use super::{add_production, sequences};
use crate::core::grammar::{Grammar, Part, Place, Production, Role, SortId, Symbol};
use crate::core::term::Constructor;
use crate::text::Diagnostic;

/// Some parts of a production, read as a phrase of a sort.
enum Nested {
    Part(Part),
    /// With a child for each part of the production that they are read by.
    Phrase(Vec<Nested>),
}

/// Every way to cut a production is tried, so a long one is left as it is.
const MOST_PARTS: usize = 14;

pub(super) fn name_phrases(grammar: &mut Grammar) -> Result<(), Diagnostic> {
    grammar.close();
    for sort in grammar.declared_sorts() {
        let own = grammar.sort(sort).productions.clone();
        let read_in = |wider| {
            let is_left = |&&head: &&Constructor| !grammar.has(wider, head);
            let nodes =
                own.iter().filter(is_left).filter(|&&head| *grammar.role(head) != Role::Group);
            let read = |&head| {
                Some((head, phrase(grammar, &grammar.production(head).parts, (wider, sort))?))
            };
            nodes.map(read).collect::<Option<Vec<_>>>()
        };
        let wider = grammar.declared_sorts().filter(|&wider| !grammar.is_subsort(sort, wider));
        for (head, children) in wider.filter_map(read_in).next().unwrap_or_default() {
            let Production { place: Some(place), binders, .. } = grammar.production(head).clone()
            else {
                continue;
            };
            if binders.is_empty() {
                let own = production(grammar, sort, children, &place)?;
                let old = &mut grammar.productions[head.index()];
                (old.parts, old.slots) = (own.parts, own.slots);
            }
        }
    }
    Ok(())
}

/// Reads some parts by a production of `sort`, but by none that is `narrow`'s own.
fn phrase(
    grammar: &Grammar,
    parts: &[Part],
    (sort, narrow): (SortId, SortId),
) -> Option<Vec<Nested>> {
    let forms = grammar.members(sort).map(|head| grammar.production(head));
    let is_form = |form: &&Production| {
        // A lone slot would read the same parts again.
        let is_lone = form.parts.len() == form.slots.len() && form.slots.len() == 1;
        form.role == Role::Node && form.sort != narrow && !is_lone && parts.len() <= MOST_PARTS
    };
    let mut forms: Vec<&Production> = forms.filter(is_form).collect();
    // A production that has the same shape needs no nesting.
    forms.sort_by_key(|form| form.parts.len() != parts.len());
    forms.into_iter().find_map(|form| cut(grammar, parts, &form.parts, narrow))
}

fn cut(grammar: &Grammar, parts: &[Part], form: &[Part], narrow: SortId) -> Option<Vec<Nested>> {
    let Some((first, rest)) = form.split_first() else { return parts.is_empty().then(Vec::new) };
    (1..=parts.len().checked_sub(rest.len())?).find_map(|length| {
        let mut others = cut(grammar, &parts[length..], rest, narrow)?;
        let is = |part: &Part, text| part.symbol.token() == grammar.find_token(text);
        let nested = match (first.symbol, &parts[..length]) {
            (token @ Symbol::Token(_), [own]) if own.symbol == token => Nested::Part(*own),
            (Symbol::Token(_), _) => return None,
            (_, [own]) if own.symbol.slot().is_some() => Nested::Part(*own),
            (Symbol::Slot(sort), [open, inner @ .., close]) if is(open, "(") && is(close, ")") => {
                let mut inner = inner.to_vec();
                inner.first_mut()?.spaced = open.spaced;
                Nested::Phrase(phrase(grammar, &inner, (sort, narrow))?)
            }
            (Symbol::Slot(sort), inner) => Nested::Phrase(phrase(grammar, inner, (sort, narrow))?),
        };
        others.insert(0, nested);
        Some(others)
    })
}

fn production(
    grammar: &mut Grammar,
    sort: SortId,
    children: Vec<Nested>,
    place: &Place,
) -> Result<Production, Diagnostic> {
    let part = |child| match child {
        Nested::Part(part) => Ok(part),
        Nested::Phrase(children) => {
            let sort = sequences::anonymous(grammar, "phrase", place);
            let mut inner = production(grammar, sort, children, place)?;
            let spaced = std::mem::take(&mut inner.parts[0].spaced);
            let is_word = inner.parts.len() == 1;
            let head = add_production(grammar, inner, place)?;
            let shape = grammar.shape(head);
            grammar.sorts[sort.index()].written_as =
                Some(if is_word { shape } else { format!("({shape})") });
            Ok(Part { symbol: Symbol::Slot(sort), spaced })
        }
    };
    let parts = children.into_iter().map(part).collect::<Result<_, Diagnostic>>()?;
    Ok(Production { place: Some(place.clone()), ..Production::new(sort, parts, Role::Node) })
}
