//! A written derivation in an editor, or a goal, which is written as one of its lines is.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::TokenKind;
use super::check::budget;
use super::contents::{Contents, Symbol, Word};
use super::rule_file::{Rules, Scanner};
use crate::core::grammar::Place;
use crate::core::rules::Rule;
use crate::load::file::is_bar;
use crate::marking::{Citation, Demands, Grade, Marks, Written, without_comment};
use crate::text::{Span, symbols};
use crate::{Arena, Diagnostic, Keep, Session, Source};

pub(super) struct Derivation {
    rules: Arc<Rules>,
    source: Source,
    is_goal: bool,
    /// With its citations in source order.
    marks: OnceLock<Marks>,
    /// The rule that each name was taken for, however it is shortened.
    cited: OnceLock<FxHashMap<Span, String>>,
}

const DIRECTIVES: [&str; 4] = ["by", "where", "FAILS", "language"];

impl Derivation {
    pub fn new(rules: Arc<Rules>, source: Source, is_goal: bool) -> Self {
        Self { rules, source, is_goal, marks: OnceLock::new(), cited: OnceLock::new() }
    }

    fn marks(&self) -> &Marks {
        self.marks.get_or_init(|| {
            let Some(language) = &self.rules.language else { return Marks::none(Grade::Unchecked) };
            let arena = Arena::new();
            let session = &mut Session::new(language, &arena);
            if self.is_goal {
                let report =
                    session.derive_within(&self.source, Keep::Verdict, budget(&self.source));
                return Marks { diagnostics: report.diagnostics, ..Marks::none(Grade::Unchecked) };
            }
            let mut marks = Written::read(&self.source).map_or_else(Marks::refused, |written| {
                written.verify(session, &Demands::default())
            });
            marks.citations.sort_by_key(|citation| citation.claim);
            marks
        })
    }

    fn rule(&self, citation: &Citation) -> Option<&Rule> {
        Some(self.rules.language.as_ref()?.rules().rule(citation.rule))
    }

    fn cited(&self) -> &FxHashMap<Span, String> {
        self.cited.get_or_init(|| {
            let named = |own: &Citation| Some((own.name?, self.rule(own)?.name.clone()));
            self.marks().citations.iter().filter_map(named).collect()
        })
    }

    /// The step whose judgment has this word, or whose rule it names.
    fn step(&self, word: Word) -> Option<&Citation> {
        let citations = &self.marks().citations;
        let around = citations.iter().filter(|citation| citation.claim.contains(word.span));
        let named = citations.iter().find(|citation| citation.name == Some(word.span));
        named.or(around.min_by_key(|citation| citation.claim.range().len()))
    }

    /// The names of rules, in order. A step that cannot be read still has its rule's whole name.
    fn rule_names(&self) -> Vec<Span> {
        let mut spans = Vec::from_iter(self.cited().keys().copied());
        for row in self.source.text().lines().map(without_comment) {
            let parts = row.split(|next| symbols::is_blank(next) || "()[]{},;$\"".contains(next));
            let mut previous = "";
            for part in parts.filter(|part| !part.is_empty()) {
                let is_cited = part.contains('-') || previous == "by" || is_bar(previous);
                if is_cited && self.rules.declaration(TokenKind::Rule, part).is_some() {
                    spans.push(self.source.span_of(part));
                }
                previous = part;
            }
        }
        spans.sort();
        spans.dedup_by(|next, kept| next.start < kept.end);
        spans
    }

    fn kind(&self, word: &str) -> TokenKind {
        let Some(grammar) = self.rules.language.as_ref().map(|language| language.grammar()) else {
            return TokenKind::Name;
        };
        match grammar.sort_of(word) {
            _ if DIRECTIVES.contains(&word) => TokenKind::Directive,
            _ if grammar.find_token(word).is_some() => TokenKind::Keyword,
            Some(sort) if grammar.is_map(sort) || grammar.is_set(sort) => TokenKind::Metavariable,
            _ => TokenKind::Name,
        }
    }
}

impl Contents for Derivation {
    fn diagnostics(&self) -> Vec<Diagnostic> {
        self.marks().diagnostics.clone()
    }

    fn words(&self) -> Vec<Word> {
        let (mut scanner, kind) = (Scanner::new(&self.source), |word: &str| self.kind(word));
        let mut names = self.rule_names().into_iter().peekable();
        for row in self.source.text().lines() {
            let code = without_comment(row);
            let mut rest = self.source.span_of(code);
            while let Some(name) = names.next_if(|name| name.start < rest.end) {
                if rest.contains(name) {
                    scanner.phrase(self.source.slice(Span { end: name.start, ..rest }), &kind);
                    scanner.push(self.source.slice(name), TokenKind::Rule);
                    rest.start = name.end;
                }
            }
            scanner.phrase(self.source.slice(rest), &kind);
            scanner.comment(row, code);
        }
        scanner.words
    }

    fn symbol(&self, word: Word) -> Option<Symbol> {
        let cited = self.cited().get(&word.span).map(String::as_str);
        self.rules.symbol(word.kind, cited.unwrap_or(self.source.slice(word.span)))
    }

    fn describe(&self, word: Word) -> Option<(Span, String, Option<String>)> {
        let Some(step) = self.step(word) else {
            let (summary, detail) =
                self.rules.describe(&self.symbol(word)?, self.source.slice(word.span))?;
            return Some((word.span, summary, detail));
        };
        let span = if word.kind == TokenKind::Rule { word.span } else { step.claim };
        let judgment = Vec::from_iter(self.source.slice(step.claim).split_whitespace()).join(" ");
        Some((span, judgment, self.rules.figure(&self.rule(step)?.name)))
    }

    fn origin(&self, word: Word) -> Option<Place> {
        Some(self.rule(self.step(word)?)?.place.clone())
    }

    fn vocabulary(&self, _: u32) -> Vec<(String, TokenKind, String)> {
        let words = self.words().into_iter().filter(|word| word.kind == TokenKind::Name);
        let names = words.map(|word| (self.source.slice(word.span), word.kind));
        let own = names.chain(DIRECTIVES.map(|word| (word, TokenKind::Directive)));
        let mut vocabulary = self.rules.vocabulary(&[TokenKind::Rule]);
        vocabulary.extend(own.map(|(word, kind)| (word.to_owned(), kind, String::new())));
        vocabulary
    }

    fn metavariable(&self, word: &str) -> Option<String> {
        self.rules.metavariable(word).filter(|_| self.kind(word) == TokenKind::Metavariable)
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
