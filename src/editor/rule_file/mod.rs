//! A rule file in an editor.
//!
//! Invariant: its words and declarations are found without loading it, so they outlast any fault.

mod declarations;
mod recovery;
mod scanner;

use std::sync::{Arc, OnceLock};

pub(super) use self::declarations::Rules;
pub(super) use self::scanner::Scanner;
use super::TokenKind;
use super::contents::{Contents, Symbol, Word};
use crate::core::grammar::Place;
use crate::load::file::{self, DIRECTIVES, RuleFile};
use crate::text::Span;
use crate::{Diagnostic, Source};

pub(super) struct RuleFileContents {
    rules: Arc<Rules>,
    /// The text of each rule and equation.
    extents: OnceLock<Vec<Span>>,
}

impl RuleFileContents {
    pub fn new(rules: Arc<Rules>) -> Self {
        Self { rules, extents: OnceLock::new() }
    }

    fn source(&self) -> &Source {
        &self.rules.chain[self.rules.chain.len() - 1]
    }
}

impl Contents for RuleFileContents {
    fn diagnostics(&self) -> Vec<Diagnostic> {
        match &self.rules.language {
            Some(language) if self.rules.faults.is_empty() => {
                [language.unchecked_constructs(), language.unevaluated_constructs()].concat()
            }
            _ => self.rules.faults.clone(),
        }
    }

    fn words(&self) -> Vec<Word> {
        scanner::scan(&RuleFile::read_past_faults(self.source()), &self.rules)
    }

    fn symbol(&self, word: Word) -> Option<Symbol> {
        self.rules.symbol(word.kind, self.source().slice(word.span))
    }

    fn describe(&self, word: Word) -> Option<(Span, String, Option<String>)> {
        let (summary, detail) =
            self.rules.describe(&self.symbol(word)?, self.source().slice(word.span))?;
        Some((word.span, summary, detail))
    }

    fn origin(&self, word: Word) -> Option<Place> {
        let parent = self.rules.chain.iter().nth_back(1)?.clone();
        self.extends()?
            .touches(word.span)
            .then_some(Place { source: parent, span: Span::default() })
    }

    fn vocabulary(&self, _: u32) -> Vec<(String, TokenKind, String)> {
        let kinds = [TokenKind::Metavariable, TokenKind::Rule, TokenKind::Sort, TokenKind::Label];
        let mut vocabulary = self.rules.vocabulary(&kinds);
        let directives = DIRECTIVES.iter().chain(&scanner::PROVISOS).chain(&scanner::CLAUSES);
        vocabulary
            .extend(directives.map(|&word| (word.to_owned(), TokenKind::Directive, String::new())));
        vocabulary
    }

    fn metavariable(&self, word: &str) -> Option<String> {
        self.rules.metavariable(word)
    }

    fn rule_around(&self, offset: u32) -> Option<Span> {
        let extents = self.extents.get_or_init(|| {
            let file = RuleFile::read_past_faults(self.source());
            let mut extents = Vec::from_iter(file.rules.iter().map(|rule| rule.span));
            for lines in file.functions.iter().flat_map(|function| function.equations()) {
                extents
                    .extend(lines.iter().map(|line| file.source.span_of(line)).reduce(Span::join));
            }
            extents
        });
        extents.iter().copied().find(|extent| extent.range().contains(&(offset as usize)))
    }

    fn extends(&self) -> Option<Span> {
        file::parent(self.source()).map(|name| self.source().span_of(name))
    }

    fn check_renaming(
        &self,
        symbol: &Symbol,
        name: &str,
        edited: &dyn Fn(&Source) -> Source,
    ) -> Result<(), String> {
        self.rules.check_renaming(symbol, name, edited)
    }
}
