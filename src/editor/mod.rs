//! All that an editor shows of a program, a rule file or a written derivation, in no protocol's terms.
//!
//! Invariant: a [`Document`] never changes, and works out each answer when it is first asked. So an
//! edit makes a new one, and costs only its diagnostics.
//!
//! ```
//! use twhile::editor::{Document, Position};
//! use twhile::{Shipped, Source};
//!
//! let rules = Document::rule_file(Shipped::default().source(), &mut |_, _| Err(String::new()));
//! let program = Document::program(&rules, Source::new("a.tw", "int x;\nx := 1 + true"));
//! assert_eq!(program.diagnostics()[0].range.start, Position { line: 1, character: 9 });
//! assert_eq!(program.references(Position { line: 1, character: 0 }, &[]).len(), 2);
//! ```

pub(crate) mod analysis;
mod binders;
mod check;
mod completion;
mod contents;
mod derivation;
mod names;
mod navigation;
mod positions;
mod program;
mod results;
mod rule_file;

use std::sync::{Arc, OnceLock};

pub use analysis::{CitedRule, JudgedPhrase};
pub use names::DeclaredName;
pub use positions::{Position, Positions, Range};
pub use results::{Completion, Edit, Hover, Location, Problem, Related, Token, TokenKind};

use self::contents::{Contents, Word};
use self::rule_file::Rules;
use crate::text::{Label, Severity, Span};
use crate::{Diagnostic, Language, Resolver, Source, limits};

/// One version of a text in an editor. It can be shared between threads.
pub struct Document {
    source: Source,
    /// There are none if it is not read.
    contents: Option<Box<dyn Contents>>,
    rules: Arc<Rules>,
    /// Why it cannot be checked, if it cannot.
    obstacle: Option<Diagnostic>,
    positions: OnceLock<Positions>,
    words: OnceLock<Vec<Word>>,
}

impl Document {
    /// A rule file, which is loaded at once. `resolve` finds each file that is extended and is not
    /// shipped.
    pub fn rule_file(source: Source, resolve: &mut Resolver<'_>) -> Self {
        let rules = Arc::new(Rules::load(source.clone(), resolve));
        let contents = rule_file::RuleFileContents::new(rules.clone());
        Self::new(source, Some(Box::new(contents)), rules, None)
    }

    /// A program in the language of a rule file. While that has errors, the program is still
    /// coloured and navigated by the rest of it, and is not checked.
    pub fn program(rule_file: &Document, source: Source) -> Self {
        let contents = program::Program::new(rule_file.rules.clone(), source.clone());
        Self::served_by(rule_file, source, contents.map(|own| Box::new(own) as _))
    }

    /// A written derivation, in any form that `verify` reads.
    pub fn derivation(rule_file: &Document, source: Source) -> Self {
        let contents = derivation::Derivation::new(rule_file.rules.clone(), source.clone(), false);
        Self::served_by(rule_file, source, Some(Box::new(contents)))
    }

    /// One judgment, as `derive` takes it.
    pub fn goal(rule_file: &Document, source: Source) -> Self {
        let contents = derivation::Derivation::new(rule_file.rules.clone(), source.clone(), true);
        Self::served_by(rule_file, source, Some(Box::new(contents)))
    }

    /// A text that is not read at all, as when its rule file cannot be found. It has only this
    /// diagnostic, which may be about another file.
    pub fn unread(source: Source, fault: Option<Diagnostic>) -> Self {
        Self::new(source, None, Arc::default(), fault)
    }

    fn served_by(
        rule_file: &Document,
        source: Source,
        contents: Option<Box<dyn Contents>>,
    ) -> Self {
        let rules = rule_file.rules.clone();
        let fault = rule_file.obstacle.iter().chain(&rules.faults).next().cloned();
        let obstacle = fault.or_else(|| check::too_large(&source));
        Self::new(source, contents, rules, obstacle)
    }

    fn new(
        source: Source,
        contents: Option<Box<dyn Contents>>,
        rules: Arc<Rules>,
        obstacle: Option<Diagnostic>,
    ) -> Self {
        Self {
            source,
            contents,
            rules,
            obstacle,
            positions: OnceLock::new(),
            words: OnceLock::new(),
        }
    }

    /// Its text.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The language that it defines or is written in, unless the rule file has errors.
    pub fn language(&self) -> Option<&Arc<Language>> {
        self.rules.language.as_ref().filter(|_| self.rules.faults.is_empty())
    }

    /// The rule file that it is or is read by, after those that that one extends.
    pub fn rule_files(&self) -> &[Source] {
        &self.rules.chain
    }

    /// Its errors and warnings, in source order.
    pub fn diagnostics(&self) -> Vec<Problem> {
        let diagnostics = match (&self.obstacle, &self.contents) {
            (None, Some(contents)) => contents.diagnostics(),
            (obstacle, _) => Vec::from_iter(obstacle.clone()),
        };
        // A warning about another file is that file's own.
        let is_shown = |diagnostic: &&Diagnostic| {
            self.is(&diagnostic.source) || diagnostic.severity != Severity::Warning
        };
        let shown = diagnostics.iter().filter(is_shown).take(limits::EDITOR_DIAGNOSTICS);
        let mut problems: Vec<Problem> = shown.map(|diagnostic| self.problem(diagnostic)).collect();
        problems.sort_by_key(|problem| problem.range.start);
        problems
    }

    /// Its words in source order, whatever errors it has.
    pub fn tokens(&self) -> Vec<Token> {
        let lines = |word: &Word| {
            let (lines, kind) = (self.source.slice(word.span).split('\n'), word.kind);
            let spans = lines.filter(|line| !line.is_empty()).map(|line| self.source.span_of(line));
            spans.map(move |span| Token { range: self.positions().range(span), kind })
        };
        self.words().iter().flat_map(lines).collect()
    }

    /// The judgment, the rule or the declaration at a position.
    pub fn hover(&self, position: Position) -> Option<Hover> {
        let word = self.word_at(position).filter(|word| word.kind != TokenKind::Comment)?;
        let (span, summary, detail) = self.contents.as_ref()?.describe(word)?;
        Some(Hover { range: self.positions().range(span), summary, detail })
    }

    /// What may be meant at a position: the signs that are being spelt, then the words that start as
    /// what is typed does.
    pub fn completions(&self, position: Position) -> Vec<Completion> {
        let Some(contents) = self.indexed() else { return Vec::new() };
        let offset = self.positions().offset(position);
        let is_prose = |word: &Word| {
            word.span.start < offset
                && (word.kind == TokenKind::Comment && offset <= word.span.end
                    || word.kind == TokenKind::String && offset < word.span.end)
        };
        let in_prose = self.words().iter().any(is_prose);
        completion::complete(contents, (&self.source, self.positions()), offset, in_prose)
    }

    fn is(&self, source: &Source) -> bool {
        source.name() == self.source.name()
    }

    fn positions(&self) -> &Positions {
        self.positions.get_or_init(|| Positions::new(&self.source))
    }

    /// Its contents, unless they are too large to do more than check.
    fn indexed(&self) -> Option<&dyn Contents> {
        self.contents.as_deref().filter(|_| self.source.text().len() <= limits::INDEXED_BYTES)
    }

    fn words(&self) -> &[Word] {
        self.words.get_or_init(|| self.indexed().map(Contents::words).unwrap_or_default())
    }

    /// The word at a cursor. Between a name and a sign, that is the name.
    fn word_at(&self, position: Position) -> Option<Word> {
        let (words, offset) = (self.words(), self.positions().offset(position));
        let before = &words[..words.partition_point(|word| word.span.start <= offset)];
        let touching = before.iter().rev().take_while(|word| offset <= word.span.end);
        touching.min_by_key(|word| !word.kind.is_name()).copied()
    }

    fn location(&self, source: &Source, span: Span) -> Location {
        let range = match self.is(source) {
            true => self.positions().range(span),
            false => Positions::new(source).range(span),
        };
        Location { file: source.name().to_owned(), range }
    }

    fn problem(&self, diagnostic: &Diagnostic) -> Problem {
        let Diagnostic { severity, code, message, source, labels, notes, helps, .. } = diagnostic;
        let related = |label: &Label, message: &String| Related {
            location: self.location(source, label.span),
            message: message.clone(),
        };
        let mut lines = vec![message.clone()];
        lines.extend((!labels[0].text.is_empty()).then(|| labels[0].text.clone()));
        lines.extend(notes.iter().map(|note| format!("note: {note}")));
        lines.extend(helps.iter().map(|help| format!("help: {help}")));
        let mut others: Vec<_> =
            labels[1..].iter().map(|label| related(label, &label.text)).collect();
        let mut span = diagnostic.span();
        if !self.is(source) {
            let place = format!("{}:{}", source.name(), source.line_number(span.start));
            lines[0] = format!("this file cannot be checked: {place}: {message}");
            others.insert(0, related(&labels[0], message));
            let extends = self.contents.as_ref().and_then(|contents| contents.extends());
            span = extends.or(self.source.line(1)).unwrap_or_default();
        }
        let (range, message) = (self.positions().range(span), lines.join("\n"));
        Problem { range, severity: *severity, code: code.clone(), message, related: others }
    }
}
