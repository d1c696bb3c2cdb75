//! The error for a text that cannot be read as a phrase of the notation.

use super::suggest;
use crate::core::grammar::{Grammar, Pattern, Place, SortId, Symbol, Variable};
use crate::core::term::{Constructor, Names, Term};
use crate::core::variables::Variables;
use crate::syntax::parse::notation::{Difference, Misreading, Nearest};
use crate::syntax::print::Printer;
use crate::text::wording::{self, quoted};
use crate::text::{Diagnostic, symbols};

/// Says why the text at `place` is no phrase of `sort`. `variable` gives each metavariable's term.
pub(crate) fn misreading<'a>(
    grammar: &'a Grammar,
    names: &Names,
    place: &Place,
    sort: SortId,
    misreading: Misreading,
    variable: &dyn Fn(Variable) -> Term<'a>,
) -> Diagnostic {
    let error = |span, message: String| Diagnostic::error("phrase", &place.source, span, message);
    let noun = |sort| wording::a(&grammar.sort(sort).name);
    let is_unread = !matches!(misreading, Misreading::Ambiguous(_) | Misreading::TooLong);
    let no_premise = || {
        error(place.span, "this is neither a judgment nor a side condition".to_owned()).with_help(
            "check each phrase against the grammar; in a rule file, two spaces or more end a premise",
        )
    };
    let mut diagnostic = match misreading {
        Misreading::Unknown(span) => {
            let word = place.source.slice(span);
            let message =
                format!("{} is neither a token of the language nor a metavariable", quoted(word));
            let spelt =
                roots(grammar).filter_map(symbols::spelling).map(|spelling| spelling as &str);
            let known = roots(grammar)
                .chain(spelt)
                .chain(grammar.tokens.iter().map(|token| token.text.as_str()));
            suggest(error(span, message), word.trim_end_matches(symbols::is_suffix), known)
        }
        Misreading::Malformed(Some(misplaced)) => {
            let (found, expected) = (noun(misplaced.found), noun(misplaced.expected));
            let root = &grammar.sort(misplaced.expected).roots[0];
            let phrase = quoted(place.source.slice(misplaced.span));
            error(misplaced.span, format!("expected {expected}, but {phrase} is {found}"))
                .with_help(format!("write {expected} here, such as `{root}`"))
        }
        Misreading::Near(nearest) => no_premise().with_note(differences(grammar, place, &nearest)),
        Misreading::Malformed(None) if sort == SortId::PREMISE => no_premise(),
        Misreading::Malformed(None) => {
            error(place.span, "this is no phrase of the language".to_owned())
                .with_help("check it against the productions under `syntax`")
        }
        Misreading::Ambiguous(readings) => {
            let variables = Variables::new(grammar);
            let printer = Printer::new(grammar, names, &variables);
            let [first, second] = readings.map(|reading| {
                let print = |child: &Pattern| quoted(&printer.text(&child.quote(variable)));
                let parts = reading.children().iter().map(print);
                let head = reading.head().unwrap_or(Constructor::ERROR);
                let kind = noun(grammar.production(head).sort);
                let whole = format!("{kind} {}", quoted(&grammar.shape(head)));
                if reading.children().is_empty() {
                    whole
                } else {
                    format!("{whole} of {}", wording::list(parts, "and"))
                }
            });
            error(place.span, "this phrase has two readings".to_owned())
                .with_note(format!("it can be {first},\nor {second}"))
                .with_help(
                    "add parentheses, a line under `precedence`, or a token that tells the two \
                     apart",
                )
        }
        Misreading::TooLong => Diagnostic::limit(
            &place.source,
            place.span,
            "this phrase is too long or too deeply nested to be read as notation",
        ),
    };
    let mut unquoted = place.text().split('"').step_by(2).filter(|_| is_unread);
    if let Some(help) = unquoted.find_map(wording::lookalike) {
        diagnostic.helps = vec![help];
    }
    diagnostic
}

/// The nearest form, and how the text at `place` differs from it.
fn differences(grammar: &Grammar, place: &Place, nearest: &Nearest) -> String {
    let text = |span| quoted(place.source.slice(span));
    let part = |symbol| match symbol {
        Symbol::Token(token) => quoted(&grammar.token(token).text),
        Symbol::Slot(sort) => wording::a(&grammar.sort(sort).name),
    };
    let say = |run: &[Difference]| match (run[0].wanted, run[0].found) {
        (None, Some(found)) => format!("{} has no place in it", text(found)),
        (Some(slot @ Symbol::Slot(_)), Some(found)) => {
            format!("{} is not {}", text(found), part(slot))
        }
        (Some(token), Some(found)) => {
            format!("{} stands where {} belongs", text(found), part(token))
        }
        (_, None) => {
            let parts = wording::list(run.iter().filter_map(|gap| gap.wanted).map(part), "and");
            let verb = if run.len() > 1 { "are" } else { "is" };
            match run[0].before {
                Some(next) => format!("{parts} {verb} missing before {}", text(next)),
                None => format!("{parts} {verb} missing at the end"),
            }
        }
    };
    let reason = match &nearest.differences[..] {
        [] => "these phrases cannot stand in it together".to_owned(),
        all => wording::list(all.chunk_by(Difference::is_one_gap_with).map(say), "and"),
    };
    format!("the nearest form is {}, but {reason}", quoted(&grammar.shape(nearest.form)))
}

/// The root of every sort's metavariables.
pub(super) fn roots(grammar: &Grammar) -> impl Iterator<Item = &str> {
    let named = grammar.declared_sorts().filter(|&sort| grammar.is_named(sort));
    named.flat_map(|sort| &grammar.sort(sort).roots).map(String::as_str)
}
