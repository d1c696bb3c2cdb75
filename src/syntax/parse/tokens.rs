//! A program's tokens, for display.
//!
//! Invariant: they come from the parser's own lexer, which accepts any text.

use serde::Serialize;

use super::Parser;
use super::bnf::{END, FLOAT, INTEGER, INVALID, NAME, STRING};
use super::lexical;
use super::mistakes::ErrorSite;
use crate::core::grammar::Grammar;
use crate::core::term::Names;
use crate::limits;
use crate::text::{Diagnostic, Face, Source, Span};

/// What a token is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "&str")]
pub enum Kind {
    /// A word of the language.
    Keyword,
    /// An operator or punctuation.
    Symbol,
    /// A name.
    Name,
    /// A whole numeral, without its sign.
    Integer,
    /// A floating-point numeral.
    Float,
    /// A string, with its quotes.
    String,
    /// Text that is no token of the language.
    Invalid,
}

/// Every token of a text, in order. Comments and blanks are not tokens.
pub(crate) fn read(parser: &Parser, mut names: Names, source: &Source) -> Vec<(Kind, Span)> {
    let mut lexer = parser.scanner.lexer(&mut names, source.text());
    let next = || {
        let token = lexer.token();
        let kind = match token.terminal {
            END => return None,
            NAME => Kind::Name,
            INTEGER => Kind::Integer,
            FLOAT => Kind::Float,
            STRING => Kind::String,
            INVALID => Kind::Invalid,
            _ if Face::of_token(source.slice(token.span)) == Face::Keyword => Kind::Keyword,
            _ => Kind::Symbol,
        };
        Some((kind, token.span))
    };
    std::iter::from_fn(next).collect()
}

/// An error for each of the first pieces of a text that are no tokens.
pub(crate) fn errors(
    parser: &Parser,
    grammar: &Grammar,
    mut names: Names,
    source: &Source,
) -> Vec<Diagnostic> {
    let mut lexer = parser.scanner.lexer(&mut names, source.text());
    let tokens = std::iter::repeat_with(|| lexer.token()).take_while(|token| token.terminal != END);
    let invalid = tokens.filter(|token| token.terminal == INVALID).take(limits::SYNTAX_ERRORS);
    let error = |token| {
        let site = ErrorSite { parser, grammar, source, tokens: &[token], at: 0 };
        site.mistake().unwrap_or_else(|| lexical::invalid(source, token))
    };
    invalid.map(error).collect()
}

impl From<Kind> for &'static str {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Keyword => "keyword",
            Kind::Symbol => "symbol",
            Kind::Name => "name",
            Kind::Integer => "integer",
            Kind::Float => "float",
            Kind::String => "string",
            Kind::Invalid => "invalid",
        }
    }
}
