//! One owned analysis of a program, which an editor can keep and ask about a position.
//!
//! Invariant: it borrows nothing. Each phrase keeps one judgment of bounded length, so the whole is
//! linear in the program, and a question is one binary search.

use std::cmp::Reverse;
use std::sync::Arc;

use super::check::check;
use super::names::{DeclaredName, Resolution};
use crate::core::rules::{Judgment, Metavariable, RuleSet};
use crate::core::term::Term;
use crate::engine::{Derivation, Step};
use crate::render::views::types::type_slot;
use crate::syntax::print::Printer;
use crate::text::{Position, Span};
use crate::{Arena, Diagnostic, Keep, Language, Session, Source, Verdict};

/// What the check finds of one program. Offsets are bytes of [`Analysis::source`].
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
    pub(super) resolution: Resolution,
    /// The text around each syntax error.
    pub(super) damage: Vec<Span>,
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

/// About how many columns a judgment may take.
const JUDGMENT_WIDTH: usize = 100;

impl Analysis {
    /// Checks a program past any syntax errors, and lints it if it is accepted.
    pub fn new(language: &Language, source: Source) -> Self {
        let arena = Arena::new();
        let mut session = Session::new(language, &arena);
        let (report, damage) = check(&mut session, &source, Keep::Derivation);
        let phrases = report.derivation.as_ref().map_or(Vec::new(), |own| phrases(&session, own));
        let resolution = Resolution::new(&session, &report);
        let (verdict, diagnostics, innermost) =
            (report.verdict, report.diagnostics, innermost(&phrases));
        Self { source, verdict, diagnostics, phrases, innermost, resolution, damage }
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
        self.resolution.name_at(offset)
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
