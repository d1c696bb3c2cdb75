//! A derivation as somebody wrote it: lines of text in a tree, whose phrases are not yet read.
//!
//! Invariant: line 0 is the root and is no line's premise, and every other line is the premise of
//! one line at most. So a walk from the root ends, and meets no line twice.

use std::borrow::Cow;

use super::{json, outline};
use crate::limits;
use crate::text::{Diagnostic, Severity, Source, Span, symbols, wording};

/// A derivation whose layout is sound, and whose steps are yet to be checked.
#[derive(Debug)]
pub struct Written<'s> {
    pub(super) source: &'s Source,
    pub(super) language: Option<Cow<'s, str>>,
    pub(super) lines: Vec<Line<'s>>,
    pub(super) definitions: Vec<Definition<'s>>,
    pub(super) warnings: Vec<Diagnostic>,
}

/// A judgment or a side condition.
#[derive(Debug)]
pub(super) struct Line<'s> {
    pub claim: Text<'s>,
    pub reason: Reason<'s>,
    pub premises: Vec<usize>,
}

/// What follows `by`.
#[derive(Debug)]
pub(super) enum Reason<'s> {
    None,
    Rule(Text<'s>),
    Hole(Span),
    /// The name of a subderivation, whose root is the line's only premise.
    Subderivation(Span),
}

#[derive(Debug)]
pub(super) struct Definition<'s> {
    pub name: Text<'s>,
    pub meaning: Text<'s>,
}

/// Some words, and where they stand. They differ from the source only where JSON has escapes.
#[derive(Debug)]
pub(super) struct Text<'s> {
    pub words: Cow<'s, str>,
    pub span: Span,
}

impl<'s> Written<'s> {
    /// Reads the layout of an outline or of a JSON document.
    pub fn read(source: &'s Source) -> Result<Self, Diagnostic> {
        let mut written = Self {
            source,
            language: None,
            lines: Vec::new(),
            definitions: Vec::new(),
            warnings: Vec::new(),
        };
        // An outline may start with a context, such as `{x ↦ int}`, but never with `{"key":`.
        let inside = source.text().trim_start_matches(symbols::is_blank).strip_prefix('{');
        let key = inside.and_then(|it| it.trim_start().strip_prefix('"')?.split_once('"'));
        if key.is_some_and(|(_, rest)| rest.trim_start().starts_with(':')) {
            json::read(&mut written)?;
        } else {
            outline::read(&mut written)?;
        }
        Ok(written)
    }

    /// The name of the language that it says it is in.
    pub fn language(&self) -> Option<&str> {
        self.language.as_deref()
    }

    pub(super) fn malformed(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error("layout", self.source, span, message)
    }

    pub(super) fn too_new(&self, span: Span, version: &str, known: u32) -> Diagnostic {
        let message = format!("this is version {version} of the format, but only {known} is known");
        self.malformed(span, message).with_severity(Severity::Limit).with_help("update twhile")
    }

    /// Refuses a derivation that has so many steps and definitions by `span`, if they are too many.
    pub(super) fn within_limit(&self, count: usize, span: Span) -> Result<(), Diagnostic> {
        if count <= limits::WRITTEN_LINES {
            return Ok(());
        }
        let most = wording::number(limits::WRITTEN_LINES as u64);
        let message = format!("a derivation may have {most} steps and definitions at most");
        Err(Diagnostic::limit(self.source, span, message))
    }

    pub(super) fn warn_unused(&mut self, span: Span) {
        if self.warnings.len() > limits::FAILURES {
            return;
        }
        let warning = self.malformed(span, "no step rests on this, so it is not checked");
        self.warnings.push(warning.with_severity(Severity::Warning));
    }
}

impl Definition<'_> {
    /// The context and the key, if it is an assumption such as `Γ(x) = int`.
    pub fn assumption(&self) -> Option<(&str, &str)> {
        self.name.words.strip_suffix(')')?.split_once('(')
    }
}

impl Line<'_> {
    /// Where its reason stands, or else its claim.
    pub fn reason_span(&self) -> Span {
        match &self.reason {
            Reason::None => self.claim.span,
            Reason::Rule(name) => name.span,
            Reason::Hole(span) | Reason::Subderivation(span) => *span,
        }
    }
}

impl<'s> Text<'s> {
    /// A slice of `source`.
    pub fn of(source: &Source, words: &'s str) -> Self {
        Self { words: words.into(), span: source.span_of(words) }
    }

    /// Where a part of the words stands in the source, as nearly as is known.
    pub fn place(&self, part: Span) -> Span {
        match self.words {
            Cow::Borrowed(_) => {
                Span { start: self.span.start + part.start, end: self.span.start + part.end }
            }
            Cow::Owned(_) => self.span,
        }
    }
}
