//! Puts back the parentheses that a rule is written with, which its patterns do not hold.

use crate::core::grammar::{Grammar, Pattern, Shape, Symbol};
use crate::core::rules::Metavariable;
use crate::core::term::{Constructor, Term};
use crate::text::{Source, symbols};

/// The term that prints as a pattern of `source` is written.
pub(super) fn as_written<'a>(
    grammar: &Grammar,
    (source, metavariables): (&Source, &[Metavariable]),
    pattern: &Pattern,
) -> Term<'a> {
    let Shape::Node(head, children) = &pattern.shape else {
        return pattern.quote(&|variable| metavariables[variable.index()].term());
    };
    let parts = &grammar.production(*head).parts;
    let token = |index: usize| Some(grammar.token(parts.get(index)?.symbol.token()?).text.as_str());
    let mut slots =
        (0..parts.len()).filter(|&index| matches!(parts[index].symbol, Symbol::Slot(_)));
    let children = children.iter().map(|child| {
        let term = as_written(grammar, (source, metavariables), child);
        // The parentheses of `dom(Γ)` are the production's own.
        let around = slots.next().map(|index| [index.wrapping_sub(1), index + 1].map(token));
        let own = usize::from(around == Some([Some("("), Some(")")]));
        match pairs_around(source.text(), pattern, child) > own {
            true => Term::build(Constructor::PARENTHESES, [term]),
            false => term,
        }
    });
    Term::build(*head, children)
}

/// How many pairs of parentheses stand right around a part, inside the text of its whole.
fn pairs_around(text: &str, whole: &Pattern, part: &Pattern) -> usize {
    let (whole, part) = (whole.span.range(), part.span.range());
    let is_visible = |character: &char| !symbols::is_blank(*character);
    let before = text.get(whole.start..part.start).unwrap_or_default().chars().rev();
    let after = text.get(part.end..whole.end).unwrap_or_default().chars();
    let pairs = before.filter(is_visible).zip(after.filter(is_visible));
    pairs.take_while(|&pair| pair == ('(', ')')).count()
}
