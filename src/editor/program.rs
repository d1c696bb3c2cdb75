//! A program in an editor.

use std::sync::{Arc, OnceLock};

use super::TokenKind;
use super::analysis::Analysis;
use super::check::check;
use super::contents::{Contents, Symbol, Word};
use super::rule_file::Rules;
use crate::core::grammar::Place;
use crate::syntax::parse::tokens::Kind;
use crate::text::wording::quoted;
use crate::text::{Severity, Span, symbols};
use crate::{Arena, Diagnostic, Keep, Language, Session, Source};

pub(super) struct Program {
    rules: Arc<Rules>,
    language: Arc<Language>,
    source: Source,
    analysis: OnceLock<Analysis>,
}

impl Program {
    /// There is none if no part of the rule file could be loaded.
    pub fn new(rules: Arc<Rules>, source: Source) -> Option<Self> {
        Some(Self { language: rules.language.clone()?, rules, source, analysis: OnceLock::new() })
    }

    fn analysis(&self) -> &Analysis {
        self.analysis.get_or_init(|| Analysis::new(&self.language, self.source.clone()))
    }

    /// Each name in a version of the program, with the number of the one that declares it.
    fn bindings(&self, analysis: &Analysis) -> Vec<(Span, Option<Option<usize>>)> {
        let tokens = self.language.tokens(analysis.source()).into_iter();
        let names: Vec<Span> =
            tokens.filter(|&(kind, _)| kind == Kind::Name).map(|(_, span)| span).collect();
        let binder = |span: Span| {
            Some(
                analysis
                    .name_at(span.start)?
                    .declaration
                    .and_then(|own| names.binary_search(&own).ok()),
            )
        };
        names.iter().map(|&span| (span, binder(span))).collect()
    }
}

impl Contents for Program {
    fn diagnostics(&self) -> Vec<Diagnostic> {
        let arena = Arena::new();
        check(&mut Session::new(&self.language, &arena), &self.source, Keep::Verdict).0.diagnostics
    }

    fn words(&self) -> Vec<Word> {
        let (text, mut words, mut end) = (self.source.text(), Vec::new(), 0);
        let last = (Kind::Invalid, Span::new(text.len(), text.len()));
        let tokens = self.language.parser.as_ref().map(|_| self.language.tokens(&self.source));
        for (kind, span) in tokens.into_iter().flat_map(|tokens| tokens.into_iter().chain([last])) {
            // The lexer passes over nothing but blanks and comments.
            let gap = symbols::trim(&text[end..span.range().start]);
            if !gap.is_empty() {
                words.push(Word { span: self.source.span_of(gap), kind: TokenKind::Comment });
            }
            end = span.range().end;
            let kind = match kind {
                Kind::Keyword => TokenKind::Keyword,
                Kind::Symbol => TokenKind::Operator,
                Kind::Name => TokenKind::Name,
                Kind::Integer | Kind::Float => TokenKind::Number,
                Kind::String => TokenKind::String,
                Kind::Invalid => continue,
            };
            words.push(Word { span, kind });
        }
        words
    }

    fn symbol(&self, word: Word) -> Option<Symbol> {
        let name =
            self.analysis().name_at(word.span.start).filter(|_| word.kind == TokenKind::Name)?;
        let declaration = name.declaration.map(|span| Place { source: self.source.clone(), span });
        Some(Symbol { kind: word.kind, name: name.name.clone(), declaration })
    }

    fn describe(&self, word: Word) -> Option<(Span, String, Option<String>)> {
        let (analysis, offset) = (self.analysis(), word.span.start);
        let phrase = analysis.phrase_at(offset);
        // The judgment of a name that is a whole phrase gives its type already.
        let name =
            analysis.name_at(offset).filter(|_| phrase.is_none_or(|own| own.span != word.span));
        let span = name.map(|_| word.span).or(phrase.map(|phrase| phrase.span))?;
        let binding = name.map(|name| format!("{} : {}", name.name, name.r#type));
        let judgment =
            phrase.map(|own| own.judgment.clone() + if own.has_failure { "   ✗" } else { "" });
        let rule = phrase.and_then(|phrase| self.rules.figure(&phrase.rule.as_ref()?.name));
        Some((span, Vec::from_iter(binding.into_iter().chain(judgment)).join("\n"), rule))
    }

    fn origin(&self, word: Word) -> Option<Place> {
        // An undeclared name leads nowhere.
        let phrase = self.analysis().phrase_at(word.span.start)?;
        let rule = phrase.rule.as_ref().filter(|_| word.kind != TokenKind::Name)?;
        Some(Place { source: rule.source.clone(), span: rule.span })
    }

    fn vocabulary(&self, offset: u32) -> Vec<(String, TokenKind, String)> {
        let cursor = Span { start: offset, end: offset };
        let names = self.analysis().resolution.names.iter().rev();
        let visible =
            names.filter(|name| name.scope.contains(cursor) && name.scope.start != offset.max(1));
        let names = visible.map(|name| (name.name.clone(), TokenKind::Name, name.r#type.clone()));
        let tokens = self.language.grammar().tokens.iter();
        let words = tokens.flat_map(|token| token.aliases.iter().chain([&token.text]));
        let keywords = words.filter(|word| self.language.is_keyword(word));
        names
            .chain(keywords.map(|word| (word.clone(), TokenKind::Keyword, String::new())))
            .collect()
    }

    fn wants_sign(&self, sign: &str, spelling: &str) -> bool {
        let kinds = |text| {
            Vec::from_iter(
                self.language.tokens(&Source::new("", text)).into_iter().map(|(kind, _)| kind),
            )
        };
        let is_token = |text| matches!(kinds(text)[..], [Kind::Symbol | Kind::Keyword]);
        is_token(sign) && !is_token(spelling)
    }

    fn check_renaming(
        &self,
        symbol: &Symbol,
        name: &str,
        edited: &dyn Fn(&Source) -> Source,
    ) -> Result<(), String> {
        let (new, language) = (quoted(name), self.language.name());
        match self.language.tokens(&Source::new("", name))[..] {
            _ if self.language.is_keyword(name) => {
                return Err(format!("{new} is a keyword of {language}"));
            }
            [(Kind::Name, span)] if span.range() == (0..name.len()) => {}
            _ => return Err(format!("{new} cannot be a name in {language}")),
        }
        let (before, after) =
            (self.analysis(), &Analysis::new(&self.language, edited(&self.source)));
        let line = |span: Span| self.source.line_number(span.start);
        for ((span, old), (_, renamed)) in
            self.bindings(before).into_iter().zip(self.bindings(after))
        {
            if old != renamed {
                let (word, line) = (quoted(self.source.slice(span)), line(span));
                return Err(format!(
                    "{new} is taken: the {word} on line {line} would change its meaning"
                ));
            }
            let is_damaged = || before.damage.iter().any(|own| own.contains(span));
            if old.is_none() && self.source.slice(span) == symbol.name && is_damaged() {
                return Err(format!(
                    "mend the syntax error on line {} first, which has this name",
                    line(span)
                ));
            }
        }
        let errors = |analysis: &'_ Analysis| {
            let errors =
                analysis.diagnostics().iter().filter(|own| own.severity == Severity::Error);
            errors.map(|error| error.message.clone()).collect::<Vec<_>>()
        };
        let (known, errors) = (errors(before), errors(after));
        match errors.iter().find(|error| errors.len() > known.len() && !known.contains(error)) {
            Some(error) => Err(format!("{new} would give an error: {error}")),
            None => Ok(()),
        }
    }
}
