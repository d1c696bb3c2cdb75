//! One owned analysis of a document, which an editor can keep and ask about a position.
//!
//! Invariant: it borrows nothing. Each phrase keeps one judgment of bounded length, so the whole is
//! linear in the program, and a question is one binary search.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::TYPE_WIDTH;
use super::scopes::{Event, Scopes};
use super::types::{kind_and_type, type_slot};
use crate::core::rules::{Judgment, Metavariable, RuleSet};
use crate::core::term::Term;
use crate::engine::{Derivation, Step};
use crate::syntax::print::Printer;
use crate::text::{Position, Severity, Span};
use crate::{Arena, Diagnostic, Keep, Language, Session, Source, Verdict};

/// All that an editor shows of one document. Offsets are bytes of [`Analysis::source`].
///
/// ```
/// use twhile::{Analysis, Language, Source};
///
/// let language = Language::shipped("twhile")?;
/// let analysis = Analysis::new(&language, Source::new("a.tw", "int x; x := x + 1"));
/// assert_eq!(analysis.phrase_at(14).unwrap().judgment, "Γ ⊢ x + 1 : int");
/// assert_eq!(analysis.name_at(12).unwrap().uses.len(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Analysis {
    source: Source,
    verdict: Verdict,
    diagnostics: Vec<Diagnostic>,
    phrases: Vec<JudgedPhrase>,
    /// From each offset up to the next, the innermost of `phrases`.
    innermost: Vec<(u32, Option<usize>)>,
    names: Vec<DeclaredName>,
    /// Each declaration and use in source order, with its place in `names`.
    occurrences: Vec<(Span, usize)>,
}

/// A phrase, and what the check derived for it.
#[derive(Clone, Debug)]
pub struct JudgedPhrase {
    /// Where it is written.
    pub span: Span,
    /// Its judgment, shortened, with a metavariable for each context: `Γ ⊢ x + 1 : int`.
    pub judgment: String,
    /// The rule that concludes the judgment, unless none fits.
    pub rule: Option<Arc<CitedRule>>,
    /// Whether the judgment, or anything above it, failed.
    pub has_failure: bool,
}

/// A rule's name, and where that stands.
#[derive(Clone, Debug)]
pub struct CitedRule {
    /// The name on its bar.
    pub name: String,
    /// Its rule file.
    pub source: Source,
    /// The place of the name in that file.
    pub span: Span,
}

/// One declaration of a name, and all that refers to it.
#[derive(Clone, Debug)]
pub struct DeclaredName {
    /// The name.
    pub name: String,
    /// What it is bound to, shortened.
    pub r#type: String,
    /// Where the program declares it, unless it is built in.
    pub declaration: Option<Span>,
    /// Where it is used, in source order.
    pub uses: Vec<Span>,
}

/// About how many columns a judgment may take.
const JUDGMENT_WIDTH: usize = 100;

impl Analysis {
    /// Checks a document, and lints it if it is accepted. One that does not parse has only
    /// diagnostics.
    pub fn new(language: &Language, source: Source) -> Self {
        let arena = Arena::new();
        let mut session = Session::new(language, &arena);
        let report = session.check(&source, Keep::Derivation);
        let (phrases, names) = match &report.derivation {
            Some(derivation) => (phrases(&session, derivation), names(&session, derivation)),
            None => Default::default(),
        };
        let (program, mut diagnostics) = (report.accepted_program(), report.diagnostics);
        if let (Some(program), Ok(entries)) = (program, language.lint_entries()) {
            let lints = session.lint_checked(entries, program, &source, Keep::Verdict);
            // Even a gap in the lint rules leaves the program well typed.
            let lints = lints.into_diagnostics().into_iter();
            diagnostics.extend(lints.map(|lint| lint.with_severity(Severity::Warning)));
            diagnostics.sort_by_key(|diagnostic| diagnostic.span().start);
        }
        let mut occurrences = Vec::new();
        for (index, name) in names.iter().enumerate() {
            occurrences
                .extend(name.declaration.iter().chain(&name.uses).map(|&span| (span, index)));
        }
        occurrences.sort();
        let (verdict, innermost) = (report.verdict, innermost(&phrases));
        Self { source, verdict, diagnostics, phrases, innermost, names, occurrences }
    }

    /// The document, with `\n` for its line breaks and its names composed.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The check's verdict, which no lint changes.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// The errors, warnings and lints, in source order.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The innermost phrase around a byte that a judgment speaks of.
    pub fn phrase_at(&self, offset: u32) -> Option<&JudgedPhrase> {
        let after = self.innermost.partition_point(|&(start, _)| start <= offset);
        Some(&self.phrases[self.innermost[..after].last()?.1?])
    }

    /// The name that is declared or used at a byte. An undeclared name has none.
    pub fn name_at(&self, offset: u32) -> Option<&DeclaredName> {
        let after = self.occurrences.partition_point(|(span, _)| span.start <= offset);
        let &(span, index) = self.occurrences[..after].last()?;
        (offset < span.end).then(|| &self.names[index])
    }

    /// The offset of the character at a line and column, if there is one.
    pub fn offset(&self, position: Position) -> Option<u32> {
        self.source.offset(position)
    }

    /// The line and column of an offset, if a character starts there or the document ends there.
    pub fn position(&self, offset: u32) -> Option<Position> {
        self.source.text().is_char_boundary(offset as usize).then(|| self.source.position(offset))
    }
}

/// Each phrase that a judgment speaks of, in source order and before the phrases inside it.
fn phrases<'a>(session: &Session<'a>, derivation: &Derivation<'a>) -> Vec<JudgedPhrase> {
    let (rules, printer) = (session.language().rules(), session.printer());
    let cited: Vec<_> = (rules.rules.iter())
        .map(|rule| {
            let (source, span) = (rule.place.source.clone(), rule.place.span);
            Arc::new(CitedRule { name: rule.name.clone(), source, span })
        })
        .collect();
    let mut steps = steps_about_phrases(rules, derivation.root());
    steps.sort_by_key(|(span, ..)| (span.start, Reverse(span.end)));
    // Of several judgments on one phrase, the last typing gives the type that it has, not one it needs.
    let chosen = steps.chunk_by(|(one, ..), (other, ..)| one == other).filter_map(|steps| {
        steps.iter().max_by_key(|(_, judgment, _)| type_slot(rules, judgment).is_some())
    });
    chosen
        .map(|&(span, judgment, step)| JudgedPhrase {
            span,
            judgment: judgment_text(rules, &printer, judgment, step),
            rule: step.rule().map(|rule| cited[rule.0 as usize].clone()),
            has_failure: step.has_failure(),
        })
        .collect()
}

fn steps_about_phrases<'d, 'a>(
    rules: &'a RuleSet,
    root: Step<'d, 'a>,
) -> Vec<(Span, &'a Judgment, Step<'d, 'a>)> {
    // A table's row says nothing of the program, unless the language has nothing but tables.
    let has_only_tables = rules.judgment(root.form()).is_some_and(|judgment| judgment.is_table);
    let (mut found, mut pending) = (Vec::new(), vec![(root, Span { start: 0, end: u32::MAX })]);
    while let Some((step, mut around)) = pending.pop() {
        // A subject from elsewhere, such as a type out of the context, is judged for another's sake.
        if let Some(judgment) = rules.judgment(step.form())
            && (has_only_tables || !judgment.is_table)
            && let Some(span) = step.subject(rules).and_then(Term::span)
            && around.contains(span)
        {
            found.push((span, judgment, step));
            around = span;
        }
        pending.extend(step.premises().rev().map(|premise| (premise, around)));
    }
    found
}

fn judgment_text<'a>(
    rules: &RuleSet,
    printer: &Printer<'_, 'a>,
    judgment: &Judgment,
    step: Step<'_, 'a>,
) -> String {
    let sorts = &rules.grammar.production(judgment.form).slots;
    let slots = step.slots().iter().enumerate().map(|(slot, term)| match term.context() {
        Some(_) => Metavariable { name: judgment.slots[slot], sort: sorts[slot] }.term(),
        None => term.clone(),
    });
    printer.brief(&Term::build(judgment.form, slots), JUDGMENT_WIDTH)
}

/// Cuts the text at the start and the end of each phrase. Of equal offsets, the last counts.
fn innermost(phrases: &[JudgedPhrase]) -> Vec<(u32, Option<usize>)> {
    let (mut cuts, mut open) = (Vec::new(), Vec::<usize>::new());
    for next in 0..=phrases.len() {
        let start = phrases.get(next).map(|phrase| phrase.span.start);
        let has_ended = |index: usize| start.is_none_or(|start| phrases[index].span.end <= start);
        while let Some(ended) = open.pop_if(|index| has_ended(*index)) {
            cuts.push((phrases[ended].span.end, open.last().copied()));
        }
        cuts.extend(start.map(|start| (start, Some(next))));
        open.push(next);
    }
    cuts
}

fn names<'a>(session: &Session<'a>, derivation: &Derivation<'a>) -> Vec<DeclaredName> {
    let (scopes, printer) = (Scopes::new(session, derivation), session.printer());
    let (mut names, mut by_declaration) = (Vec::new(), FxHashMap::default());
    let mut name_of_entry = Vec::new();
    for entry in &scopes.entries {
        let declaration = entry.name.span();
        // Rules may enter one declaration in two scopes: its own body's, and that of what follows.
        let index = declaration
            .map_or(names.len(), |span| *by_declaration.entry(span).or_insert(names.len()));
        let (_, meaning) =
            kind_and_type(session.language().grammar(), printer.resolve(&entry.meaning));
        let (name, r#type) = (printer.text(&entry.name), printer.brief(&meaning, TYPE_WIDTH));
        let name = DeclaredName { name, r#type, declaration, uses: Vec::new() };
        match names.get_mut(index) {
            Some(earlier) => *earlier = name,
            None => names.push(name),
        }
        name_of_entry.push(index);
    }
    for event in &scopes.events {
        // A declaration that asks whether its name is taken does not use it.
        if let Event::LookUp { name, found: Some(entry), .. } = event
            && let Some(span) = name.span().filter(|span| !by_declaration.contains_key(span))
        {
            names[name_of_entry[*entry]].uses.push(span);
        }
    }
    names.iter_mut().for_each(|name| name.uses.sort());
    names
}
