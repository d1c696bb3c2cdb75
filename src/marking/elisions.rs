//! What `…` stands for in a phrase that a tree has shortened.
//!
//! It is read as a unification variable, which the lines around it solve. But the text does not
//! always say how much it covers: in `{ int x; … }` that may be more declarations, or statements.

use crate::core::grammar::{Grammar, Pattern, Role, Shape, Symbol};
use crate::stack::deep;
use crate::syntax::parse::notation::ELISION;

pub(super) fn is_shortened(text: &str) -> bool {
    text.contains('…') || text.contains("...")
}

/// A phrase with `…` for all else that its own may cover, if it has any.
pub(super) fn widened(grammar: &Grammar, phrase: &Pattern) -> Option<Pattern> {
    phrase.descendants().find(|part| is_elided(part))?;
    let (mut phrase, mut leaves) = (phrase.clone(), Vec::new());
    gather(grammar, &mut phrase, &mut leaves);
    for run in leaves.split_mut(Option::is_none) {
        if run.iter().flatten().any(|leaf| is_elided(leaf)) {
            run.iter_mut().flatten().for_each(|leaf| leaf.shape = Shape::Atom(ELISION));
        }
    }
    Some(phrase)
}

pub(super) fn is_elided(part: &Pattern) -> bool {
    matches!(part.shape, Shape::Atom(ELISION))
}

/// Lists, from left to right, each `…` and each end of a list, with `None` for what is written between.
fn gather<'p>(grammar: &Grammar, part: &'p mut Pattern, leaves: &mut Vec<Option<&'p mut Pattern>>) {
    let own = part
        .head()
        .filter(|_| matches!(part.shape, Shape::Node(..)))
        .map(|head| grammar.production(head));
    let Some(own) = own.filter(|own| own.role != Role::Nil) else {
        return leaves.push((own.is_some() || is_elided(part)).then_some(part));
    };
    // `…;;` may be a definition or an expression.
    let has_twin = || {
        let others = grammar.members(own.sort).map(|head| grammar.production(head));
        let tokens = || own.symbols().map(Symbol::token);
        others
            .filter(|other| other.is_object() && other.symbols().map(Symbol::token).eq(tokens()))
            .count()
            > 1
    };
    if !part.children().is_empty() && part.children().iter().all(is_elided) && has_twin() {
        part.shape = Shape::Atom(ELISION);
        return leaves.extend([None, Some(part), None]);
    }
    let mut children = part.children_mut().iter_mut();
    for symbol in own.symbols() {
        match symbol.slot().and_then(|_| children.next()) {
            Some(child) => deep(|| gather(grammar, child, leaves)),
            None => leaves.push(None),
        }
    }
}

/// Whether a text is `shortened` with something in the place of each `?`. Spaces do not count.
pub(super) fn shortens(shortened: &str, text: &str) -> bool {
    let [shortened, text] = [shortened, text].map(|text| text.replace(' ', ""));
    let mut parts = shortened.split('?');
    let rest = parts.next().and_then(|first| text.strip_prefix(first));
    let rest = rest.and_then(|rest| rest.strip_suffix(parts.next_back()?));
    rest.and_then(|rest| parts.try_fold(rest, |rest, part| Some(rest.split_once(part)?.1)))
        .is_some()
}
