//! What each kind of document knows of its own text. Offsets are bytes of its source.

use super::TokenKind;
use crate::core::grammar::Place;
use crate::text::Span;
use crate::{Diagnostic, Source};

/// A program, a rule file or a derivation.
pub(super) trait Contents: Send + Sync {
    fn diagnostics(&self) -> Vec<Diagnostic>;

    /// In source order. No two overlap.
    fn words(&self) -> Vec<Word>;

    /// What a word stands for, if it is a name that is declared.
    fn symbol(&self, word: Word) -> Option<Symbol>;

    /// The text that a word is part of, a summary of that, and any detail.
    fn describe(&self, word: Word) -> Option<(Span, String, Option<String>)>;

    /// Where to go from a word that is no name.
    fn origin(&self, word: Word) -> Option<Place>;

    /// The words that may be written at an offset, the likeliest first, each with its detail.
    fn vocabulary(&self, offset: u32) -> Vec<(String, TokenKind, String)>;

    /// Whether a spelling such as `\vdash` should become its sign.
    fn wants_sign(&self, _sign: &str, _spelling: &str) -> bool {
        true
    }

    /// A metavariable as it is typeset, if `word` is one.
    fn metavariable(&self, _word: &str) -> Option<String> {
        None
    }

    /// The rule or the equation around an offset, within which a metavariable stands for one term.
    fn rule_around(&self, _offset: u32) -> Option<Span> {
        None
    }

    /// The name on its `extends` line.
    fn extends(&self) -> Option<Span> {
        None
    }

    /// Why these replacements, which rename `symbol`, would change its meaning. `edited` gives any
    /// source with them made.
    fn check_renaming(
        &self,
        symbol: &Symbol,
        name: &str,
        edited: &dyn Fn(&Source) -> Source,
    ) -> Result<(), String>;
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Word {
    pub span: Span,
    pub kind: TokenKind,
}

/// Something that has a name.
#[derive(Clone, Debug)]
pub(super) struct Symbol {
    pub kind: TokenKind,
    /// Of a metavariable, its root.
    pub name: String,
    /// A built-in name has none.
    pub declaration: Option<Place>,
}

impl TokenKind {
    /// Whether such a word may be declared somewhere.
    pub(super) fn is_name(self) -> bool {
        matches!(self, Self::Name | Self::Metavariable | Self::Sort | Self::Rule | Self::Label)
    }
}
