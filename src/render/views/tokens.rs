//! The lexer's view: each token's place, kind and text.

use std::io::{self, Write};

use serde::Serialize;

use super::{View, columns, start};
use crate::render::json::Region;
use crate::syntax::parse::tokens::Kind;
use crate::text::escape;
use crate::{Language, Source};

/// The tokens of a text, whether or not it parses.
#[derive(Debug, Serialize)]
pub struct Tokens<'s> {
    /// In source order.
    pub tokens: Vec<Token<'s>>,
}

/// One token.
#[derive(Debug, Serialize)]
pub struct Token<'s> {
    /// What it is.
    pub kind: Kind,
    /// How it is written.
    pub text: &'s str,
    /// Where it is written.
    pub span: Region,
}

impl<'s> Tokens<'s> {
    /// Cuts a text into the tokens of a language.
    pub fn new(language: &Language, source: &'s Source) -> Self {
        let token = |(kind, span)| Token {
            kind,
            text: source.slice(span),
            span: Region::new(source, span),
        };
        Self { tokens: language.tokens(source).into_iter().map(token).collect() }
    }

    /// Whether every piece of the text is a token of the language.
    pub(crate) fn are_valid(&self) -> bool {
        self.tokens.iter().all(|token| token.kind != Kind::Invalid)
    }
}

impl View for Tokens<'_> {
    const KIND: &'static str = "tokens";

    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let row = |token: &Token<'_>| {
            [
                start(token.span),
                <&str>::from(token.kind).into(),
                escape::line(token.text).as_ref().into(),
            ]
        };
        columns::write(self.tokens.iter().map(row), "", out)
    }
}
