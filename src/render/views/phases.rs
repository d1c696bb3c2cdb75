//! Takes a text as far as a view needs. Each function gives the view, if the text got that far,
//! and the report of what went wrong on the way.

use super::{Symbols, Tokens, Tree};
use crate::render::fits_document;
use crate::syntax::parse::tokens;
use crate::text::wording;
use crate::{Diagnostic, Keep, Language, Report, Session, Source, limits};

/// The tokens of a text, whether or not it parses.
pub fn tokens<'s, 'a>(language: &Language, source: &'s Source) -> (Option<Tokens<'s>>, Report<'a>) {
    let most = limits::LISTED_TOKENS;
    if source.text().len() > most
        && let Some(&(_, span)) = language.tokens(source).get(most)
    {
        let message = format!("{} tokens can be listed at most", wording::number(most as u64));
        return (None, Report::refused(vec![Diagnostic::limit(source, span, message)]));
    }
    let view = Tokens::new(language, source);
    let report = match view.are_valid() {
        true => Report::accepted(None),
        false => Report::refused(language.parser().map_or_else(
            |missing| missing,
            |parser| {
                tokens::errors(parser, language.grammar(), language.rules().names.clone(), source)
            },
        )),
    };
    (Some(view), report)
}

/// The syntax tree of a program. If `typed`, the program is checked, and the tree has its types.
pub fn tree<'a>(
    session: &mut Session<'a>,
    source: &Source,
    typed: bool,
    ascii: bool,
) -> (Option<Tree>, Report<'a>) {
    let report = if typed { session.check(source, Keep::Derivation) } else { session.read(source) };
    let report = within_limit(report, source);
    let derivation = report.derivation.as_ref();
    (report.program.map(|program| Tree::new(session, (program, source), derivation, ascii)), report)
}

/// The symbol tables of a program, which need not be well typed.
pub fn symbols<'a>(
    session: &mut Session<'a>,
    source: &Source,
    ascii: bool,
) -> (Option<Symbols>, Report<'a>) {
    let report = within_limit(session.check(source, Keep::Derivation), source);
    let derivation = report.derivation.as_ref();
    (derivation.map(|derivation| Symbols::new(session, derivation, source, ascii)), report)
}

fn within_limit<'a>(report: Report<'a>, source: &Source) -> Report<'a> {
    fits_document(&report, source).map_or_else(|limit| Report::refused(vec![limit]), |()| report)
}
