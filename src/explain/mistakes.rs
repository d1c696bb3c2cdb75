//! Adds what the rule file says of a mistake that parses, and so shows only when it is checked.

use super::Explainer;
use crate::core::grammar::mistakes::Symptom;
use crate::core::grammar::{Pattern, Shape, Variable};
use crate::core::term::Phrase;
use crate::text::{Diagnostic, Span};

/// Phrases looked at for all of one program's errors, which keeps many errors linear.
pub(super) const VISITS: usize = 1_000_000;

impl<'a> Explainer<'_, 'a> {
    /// `is_unbound` says whether the error is that the name at its place is not bound.
    pub(super) fn with_mistake(&self, mut diagnostic: Diagnostic, is_unbound: bool) -> Diagnostic {
        let (mistakes, span) = (&self.rules.grammar.mistakes.phrases, diagnostic.span());
        if mistakes.is_empty() {
            return diagnostic;
        }
        let inner = |phrase: &&'a Phrase<'a>| {
            phrase.children().iter().find(|child| child.span().contains(span))
        };
        let around: Vec<&Phrase> =
            std::iter::successors(self.program, inner).take(self.visits.get()).collect();
        self.visits.set(self.visits.get() - around.len());
        let shows = |pattern, symptom, phrase: &'a Phrase<'a>| {
            let mut parts = Vec::new();
            matches(pattern, phrase, &mut parts)
                && (is_unbound || matches!(symptom, Symptom::Unindented(_)))
                && self.has_symptom(symptom, &parts, span)
        };
        let found = mistakes.iter().find(|(pattern, symptom, _)| {
            around.iter().any(|phrase| shows(pattern, *symptom, phrase))
        });
        if let Some((_, _, explanation)) = found {
            let (says, help) = explanation.fill(self.source.slice(span));
            diagnostic.message = format!("{}: {says}", diagnostic.message);
            diagnostic.helps = Vec::from_iter(help);
        }
        diagnostic
    }

    fn has_symptom(&self, symptom: Symptom, parts: &[(Variable, Span)], error: Span) -> bool {
        let source = self.source;
        let index = |variable| parts.iter().position(|part| part.0 == variable).unwrap_or(0);
        let span = |variable| parts[index(variable)].1;
        match symptom {
            Symptom::Unbound => true,
            Symptom::Uses { user, used } => {
                span(user).contains(error) && source.slice(span(used)) == source.slice(error)
            }
            Symptom::Unindented(part) => index(part).checked_sub(1).is_some_and(|before| {
                let (before, start) = (parts[before].1, span(part).start);
                let margin = self.program.map_or(0, |whole| source.indentation(whole.span().start));
                error.end >= before.end
                    && source.line_number(start) > source.line_number(before.end)
                    && source.indentation(start) <= margin
            }),
        }
    }
}

/// Whether a phrase has a pattern's shape. `parts` gets the place of each metavariable, in order.
fn matches(pattern: &Pattern, phrase: &Phrase<'_>, parts: &mut Vec<(Variable, Span)>) -> bool {
    match &pattern.shape {
        Shape::Variable(variable) => {
            parts.push((*variable, phrase.span()));
            true
        }
        Shape::Atom(atom) => phrase.atom() == Some(*atom),
        Shape::Node(head, patterns) => {
            let mut children = patterns.iter().zip(phrase.children());
            *head == phrase.head()
                && children.all(|(pattern, child)| matches(pattern, child, parts))
        }
    }
}
