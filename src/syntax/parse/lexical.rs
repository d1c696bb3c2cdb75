//! The errors of single tokens, whatever stands around them.

use super::lexer::{LexError, Token};
use crate::core::grammar::{Grammar, Lexicon};
use crate::text::wording::{self, quoted};
use crate::text::{Diagnostic, Source, Span, symbols};

pub(super) const CODE: &str = "syntax";

pub(crate) fn out_of_range(grammar: &Grammar, source: &Source, span: Span) -> Diagnostic {
    let (bits, range) = (grammar.lexicon.integer_bits, grammar.lexicon.integer_range());
    let (least, greatest) = (range.start(), range.end());
    let error =
        Diagnostic::error(CODE, source, span, format!("this numeral does not fit in {bits} bits"));
    let is_negated = source.text()[..span.range().start].trim_end().ends_with('-');
    if is_negated && source.slice(span).parse() == Ok(least.unsigned_abs()) {
        let help =
            format!("the `-` is an operator here, so write the least number as `-{greatest} - 1`");
        return error.with_help(help);
    }
    error.with_note(format!("whole numbers go from {least} to {greatest}"))
}

/// The error for undecodable bytes or a malformed token. A token that the language merely lacks
/// has none.
pub(super) fn error(source: &Source, token: Token) -> Option<Diagnostic> {
    let (start, written) = (token.span.range().start, source.slice(token.span));
    let character = written.chars().next()?;
    let first = Span::new(start, start + character.len_utf8());
    let error = |span, message: &str| Diagnostic::error(CODE, source, span, message);
    let lex_error = token.lex_error();
    // In UTF-16 without a byte order mark, a zero follows each letter.
    if lex_error == Some(LexError::Stray) && wording::is_binary(written)
        || source.text()[token.span.range().end..].starts_with('\0')
    {
        return Some(Diagnostic::not_text(CODE, source, token.span));
    }
    Some(match lex_error? {
        LexError::OpenComment => error(first, "this comment is never closed"),
        LexError::OpenStringInComment => error(first, "a string in this comment is never closed")
            .with_note("the marks of a comment do not count between double quotes"),
        LexError::Reserved => return None,
        LexError::OpenString => {
            let mut error = error(first, "this string is not closed on its line");
            error.helps.extend(written.matches(['“', '”']).find_map(wording::lookalike));
            error
        }
        LexError::HugeFloat => {
            error(token.span, "this numeral is too large for a floating-point number")
        }
        LexError::Escape => {
            let start = start + Lexicon::string(written).err().flatten()?;
            error(Span::new(start, start + 1), "unknown escape in a string")
                .with_note("the only escape is `\\n`")
        }
        LexError::Stray if character.is_control() => {
            error(token.span, &format!("stray control character U+{:04X}", character as u32))
        }
        LexError::Stray => {
            let plain = symbols::plain_character(character)?;
            let message = format!("`{character}` (U+{:04X}) is not `{plain}`", character as u32);
            error(token.span, &message)
                .with_help("text pasted from slides often has such characters; type it again")
        }
    })
}

/// The error for any `INVALID` token.
pub(super) fn invalid(source: &Source, token: Token) -> Diagnostic {
    error(source, token).unwrap_or_else(|| {
        let message = format!("{} is no token of the language", quoted(source.slice(token.span)));
        Diagnostic::error(CODE, source, token.span, message)
    })
}
