//! Reads the premises that stand for many: `P₁ … Pₙ` and `for each i   P`.

use super::Reader;
use crate::core::grammar::{Derived, Grammar, OnSequences, Pattern, Place, Role, Shape, SortId};
use crate::core::term::{Atom, Constructor};
use crate::load::{fault, words};
use crate::text::{Diagnostic, symbols};

/// A column that is no premise by itself.
pub(super) enum Opening {
    Dots,
    ForEach,
}

pub(super) fn opening(grammar: &Grammar, column: &str) -> Option<Opening> {
    match for_each(column) {
        _ if !grammar.has_sequences => None,
        Some((_, "")) => Some(Opening::ForEach),
        _ => matches!(column, "…" | "...").then_some(Opening::Dots),
    }
}

/// The index after `for each`, and what follows it.
fn for_each(text: &str) -> Option<(&str, &str)> {
    let (index, rest) = symbols::first_word(symbols::trim(text.strip_prefix("for each")?));
    Some((index.trim_end_matches([',', '.', ':']), rest))
}

pub(super) fn unfinished(place: &Place) -> Diagnostic {
    fault("sequence", place, "a premise must follow this")
        .with_help("write it like `Γ ⊢ t₁ : T₁   …   Γ ⊢ tₙ : Tₙ` or `for each i   Γ ⊢ tᵢ : Tᵢ`")
}

impl Reader<'_> {
    /// The premise at `place`, if it has the shape of one of these.
    pub(super) fn range(&mut self, place: &Place) -> Option<Result<Pattern, Diagnostic>> {
        let grammar = self.grammar;
        let node = |premise, children| {
            let form =
                grammar.find(SortId::PREMISE, &Role::Derived(Derived::OnSequences(premise)))?;
            Some(Pattern { shape: Shape::Node(form, children), span: place.span })
        };
        let part = |text: &str| Place::of(&place.source, text.trim_matches([',', ' ']));
        if let Some((index, rest)) = for_each(place.text()).filter(|_| grammar.has_sequences) {
            let index = Shape::Atom(Atom::interned(
                Constructor::METAVARIABLE,
                self.names.get_or_intern(index),
            ));
            let premise = self.phrase(&part(rest), SortId::PREMISE);
            return premise
                .map(|premise| node(OnSequences::ForEach, vec![index.into(), premise]))
                .transpose();
        }
        // Each side may have sequences of its own, and has as many as the other.
        let text = place.text();
        let dots: Vec<_> = text.match_indices('…').chain(text.match_indices("...")).collect();
        let &(at, dots) = dots.get(dots.len() / 2).filter(|_| grammar.has_sequences)?;
        let is_column = words::columns(text).contains(&dots);
        let sides = [&text[..at], &text[at + dots.len()..]]
            .map(|side| self.phrase(&part(symbols::trim(side)), SortId::PREMISE));
        match sides {
            [Ok(first), Ok(last)] => node(OnSequences::Range, vec![first, last]).map(Ok),
            [Err(error), _] | [_, Err(error)] => is_column.then_some(Err(error)),
        }
    }
}
