//! A derivation as somebody wrote it: lines of text in trees, whose phrases are not yet read.
//!
//! Invariant: a root is no line's premise, and every other line that a root leads to is the premise
//! of one such line. So a walk from the roots ends, and meets no line twice.

use smallvec::SmallVec;

use super::Citation;
use crate::core::rules::RuleId;
use crate::limits;
use crate::text::{Diagnostic, Severity, Source, Span, symbols, wording};

/// The steps of a derivation, whatever form they were written in.
#[derive(Debug)]
pub(super) struct Transcript<'s> {
    pub source: &'s Source,
    pub lines: Vec<Line<'s>>,
    /// The lines on which no other rests, the one with the most above it first. There is at least one.
    pub roots: Vec<usize>,
    /// The lines that prose asserts. They are in no tree.
    pub assertions: Vec<usize>,
    /// What prose gives as the result that the question asks for.
    pub results: Vec<Text<'s>>,
    pub definitions: Vec<Definition<'s>>,
    /// What is wrong with its layout, short of leaving it unreadable.
    pub faults: Vec<Diagnostic>,
    /// Whether messages call a line by its number in `lines`, as JSON does.
    pub has_nodes: bool,
    /// Whether its indentation or its alignment can be read in another way.
    pub is_uneven: bool,
}

/// A judgment or a side condition.
#[derive(Clone, Debug)]
pub(super) struct Line<'s> {
    pub claim: Text<'s>,
    pub reason: Reason<'s>,
    pub premises: SmallVec<[usize; 2]>,
    /// Whether it is marked `✗`.
    pub fails: bool,
}

/// What follows `by`, or stands beside a bar.
#[derive(Clone, Copy, Debug)]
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

/// Some words, and where they stand.
#[derive(Clone, Copy, Debug)]
pub(super) struct Text<'s> {
    pub words: &'s str,
    pub span: Span,
    /// Whether they are the source's own, and not joined from rows or translated from LaTeX.
    pub is_verbatim: bool,
}

/// Where each slot of a judgment stands.
pub(super) type Spans = SmallVec<[Span; 4]>;

impl<'s> Transcript<'s> {
    pub fn new(source: &'s Source) -> Self {
        let (lines, roots, assertions, results, definitions, faults, has_nodes, is_uneven) =
            Default::default();
        Self {
            source,
            lines,
            roots,
            assertions,
            results,
            definitions,
            faults,
            has_nodes,
            is_uneven,
        }
    }

    /// Adds a line, and gives its number.
    pub fn add(&mut self, line: Line<'s>) -> Result<usize, Diagnostic> {
        self.within_limit(self.lines.len() + 1, line.claim.span)?;
        self.lines.push(line);
        Ok(self.lines.len() - 1)
    }

    pub fn malformed(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error("layout", self.source, span, message)
    }

    pub fn too_new(&self, span: Span, version: &str, known: u32) -> Diagnostic {
        let message = format!("this is version {version} of the format, but only {known} is known");
        self.malformed(span, message).with_severity(Severity::Limit).with_help("update twhile")
    }

    /// Refuses a derivation that has so many lines by `span`, if with its definitions they are too many.
    pub fn within_limit(&self, count: usize, span: Span) -> Result<(), Diagnostic> {
        if count + self.definitions.len() <= limits::WRITTEN_LINES {
            return Ok(());
        }
        let most = wording::number(limits::WRITTEN_LINES as u64);
        let message = format!("a derivation may have {most} steps and definitions at most");
        Err(Diagnostic::limit(self.source, span, message))
    }

    /// A line and all above it, each before its premises.
    pub fn above(&self, line: usize) -> impl Iterator<Item = usize> {
        let mut pending = vec![line];
        std::iter::from_fn(move || {
            let line = pending.pop()?;
            pending.extend(self.lines[line].premises.iter().rev());
            Some(line)
        })
    }
}

impl Definition<'_> {
    /// The context and the key, if it is an assumption such as `Γ(x) = int`.
    pub fn assumption(&self) -> Option<(&str, &str)> {
        self.name.words.strip_suffix(')')?.split_once('(')
    }
}

impl<'s> Line<'s> {
    /// A claim with nothing else.
    pub fn bare(claim: Text<'s>) -> Self {
        Self { claim, reason: Reason::None, premises: SmallVec::new(), fails: false }
    }

    /// Whether it has neither a reason nor premises.
    pub fn is_bare(&self) -> bool {
        matches!(self.reason, Reason::None) && self.premises.is_empty()
    }

    /// What an editor is told of it, once it is checked by `rule`.
    pub fn cite(&self, rule: RuleId) -> Citation {
        let name = match self.reason {
            Reason::Rule(name) if name.is_verbatim => Some(name.span),
            _ => None,
        };
        Citation { claim: self.claim.span, name, rule }
    }

    /// Where its reason stands, or else its claim.
    pub fn reason_span(&self) -> Span {
        match self.reason {
            Reason::None => self.claim.span,
            Reason::Rule(name) => name.span,
            Reason::Hole(span) | Reason::Subderivation(span) => span,
        }
    }
}

impl<'s> Text<'s> {
    /// A slice of `source`.
    pub fn of(source: &Source, words: &'s str) -> Self {
        Self { words, span: source.span_of(words), is_verbatim: true }
    }

    /// Words that were made from those at `span`.
    pub fn made(words: &'s str, span: Span) -> Self {
        Self { words, span, is_verbatim: false }
    }

    /// A slice of these words, without the blanks around it.
    pub fn part(self, words: &'s str) -> Self {
        let words = symbols::trim(words);
        let start = words.as_ptr() as usize - self.words.as_ptr() as usize;
        Self { words, span: self.place(Span::new(start, start + words.len())), ..self }
    }

    /// Where a part of the words stands in the source, as nearly as is known.
    pub fn place(&self, part: Span) -> Span {
        if !self.is_verbatim {
            return self.span;
        }
        Span { start: self.span.start + part.start, end: self.span.start + part.end }
    }
}
