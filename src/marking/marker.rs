//! The state of checking one derivation, and the marks that come of it.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::agreement::Agreement;
use super::failures::Failures;
use super::faults::{Fault, Wording};
use super::inferences::Inferences;
use super::phrases::Phrases;
use super::root::Root;
use super::rule_names::RuleNames;
use super::score::{self, Findings};
use super::slips::Causes;
use super::written::Transcript;
use super::{Citation, Demands, Grade, Marks};
use super::{binders, elisions, lines};
use crate::core::grammar::Variable;
use crate::core::rules::RuleSet;
use crate::core::term::{Context, Term, bytes_in_use};
use crate::engine::Engine;
use crate::engine::solver::Solver;
use crate::language::Language;
use crate::limits;
use crate::session::{Session, Verdict};
use crate::text::{Diagnostic, Severity, wording};

pub(super) struct Marker<'m, 's, 'a> {
    pub written: &'m Transcript<'m>,
    pub rules: &'a RuleSet,
    pub rule_names: RuleNames<'a>,
    pub strict: bool,
    pub solver: Solver<'s, 'a>,
    pub phrases: Phrases<'m, 'a>,
    pub agreement: Agreement<'a>,
    /// For trying which line is which premise. What agrees there may be taken back.
    pub trial: Agreement<'a>,
    /// For each rule, the metavariables that the inputs of its conclusion bind.
    pub binders: Vec<Vec<Variable>>,
    pub inferences: Inferences<'a>,
    /// The contexts of wrong steps and holes, whose bindings are known but whose scopes are not.
    pub loose: FxHashMap<usize, Context<'a>>,
    /// What each line with `…` has been found to say.
    pub unshortened: FxHashMap<usize, Term<'a>>,
    /// For each line that is a step.
    pub marks: Vec<Option<Mark>>,
    /// How many steps wait for a premise.
    pub depth: usize,
    /// Whether the step at hand is bookkeeping or part of it, so that it need not be written in full.
    pub in_bookkeeping: bool,
    /// Whether the walk only finds what the root's `…` stands for, and its marks do not count.
    pub is_sketch: bool,
    /// Whether that walk has left a part of the root unknown. A fault may then come of a bad guess
    /// at that part.
    pub is_vague: bool,
    pub failures: Failures,
    /// The kinds of fault that each faulty step has.
    pub causes: FxHashMap<usize, Causes>,
    /// The roots that do not answer the question.
    pub strays: Vec<usize>,
    pub diagnostics: Vec<Diagnostic>,
    pub citations: Vec<Citation>,
    /// The blocks of lines that the walk has come to.
    pub is_fetched: FixedBitSet,
    /// What [`bytes_in_use`] may reach.
    most_bytes: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mark {
    Right,
    /// Its rule fails where a mark says, or it is left unfinished after that.
    Fails,
    Hole,
    Wrong,
}

pub(super) fn mark<'a>(
    written: &Transcript<'_>,
    session: &mut Session<'a>,
    demands: &Demands<'a>,
) -> Marks {
    let (language, mut engine) = (session.language(), session.engine());
    // What the rules work out of a phrase cannot wait for its `…`, so a first walk finds it whole.
    let is_shortened = elisions::is_shortened(written.lines[written.roots[0]].claim.words);
    let (mut whole, mut is_vague) = (None, false);
    if is_shortened && demands.target.is_none() {
        let mut sketch = Marker::new(written, language, &mut engine, demands);
        sketch.is_sketch = true;
        whole = sketch.roots(None, None).ok().and_then(|root| root.question);
        is_vague = sketch.is_vague;
    }
    let mut marker = Marker { is_vague, ..Marker::new(written, language, &mut engine, demands) };
    let root = match marker.roots(demands.target.as_ref(), whole) {
        Ok(root) => root,
        Err(reason) => return Marks::refused(reason),
    };
    marker.check_failures();
    marker.check_assertions(root.question.as_ref());
    let mut marks = marker.marks(&root);
    if matches!(marks.grade, Grade::Refuted | Grade::Incomplete | Grade::Wrong) {
        let findings = marker.findings(root, demands.target.is_some());
        score::score(session, written, findings, &mut marks);
    }
    marks
}

/// A diagnostic as the reason for a score.
pub(super) fn cite(fault: &Diagnostic) -> String {
    format!("line {}: {}", fault.source.line_number(fault.span().start), fault.message)
}

impl<'m, 's, 'a> Marker<'m, 's, 'a> {
    fn new(
        written: &'m Transcript<'m>,
        language: &'a Language,
        engine: &'s mut Engine<'_, 'a>,
        demands: &Demands<'a>,
    ) -> Self {
        let rules = language.rules();
        let work =
            limits::VERIFY_WORK + limits::STEPS_PER_BYTE * written.source.text().len() as u64;
        let mut solver = Solver::new(rules, engine.primitives(true), None, work);
        let letters = demands.target.iter().flat_map(|target| target.letters.clone()).collect();
        Self {
            written,
            rules,
            rule_names: RuleNames::new(rules),
            strict: demands.strict,
            phrases: Phrases::new(
                language,
                &mut solver,
                (written.source, &written.definitions),
                letters,
            ),
            solver,
            agreement: Agreement::new(&rules.grammar),
            trial: Agreement::new(&rules.grammar),
            binders: rules.rules.iter().map(|rule| binders::of(&rules.grammar, rule)).collect(),
            inferences: Inferences::new(rules),
            loose: FxHashMap::default(),
            unshortened: FxHashMap::default(),
            marks: vec![None; written.lines.len()],
            depth: 0,
            in_bookkeeping: false,
            is_sketch: false,
            is_vague: false,
            failures: Failures::new(written),
            causes: FxHashMap::default(),
            strays: Vec::new(),
            diagnostics: Vec::new(),
            citations: Vec::with_capacity(written.lines.len()),
            is_fetched: FixedBitSet::with_capacity(written.lines.len().div_ceil(lines::BLOCK)),
            most_bytes: bytes_in_use() + limits::VALUE_BYTES,
        }
    }

    /// Gives a step a mark unless it has a worse one, and says whether that changed anything.
    pub fn mark(&mut self, line: usize, mark: Mark) -> bool {
        let is_news = self.marks[line] < Some(mark);
        self.marks[line] = self.marks[line].max(Some(mark));
        is_news
    }

    /// Reports a step's first fault.
    pub fn blame(&mut self, line: usize, fault: Fault<'_, 'a>) {
        if self.is_foretold(line, &fault) {
            return;
        }
        self.causes.entry(line).or_default().note(&fault, self.rules);
        if self.mark(line, if matches!(fault, Fault::Hole(_)) { Mark::Hole } else { Mark::Wrong })
            && !self.is_exhausted()
        {
            let Self { written, solver, phrases, agreement, .. } = self;
            self.diagnostics
                .push(Wording { written, solver, phrases, agreement, line }.word(fault));
        }
    }

    /// Whether anything has been found wrong or missing.
    pub fn has_faults(&self) -> bool {
        !(self.causes.is_empty()
            && self.failures.confirmed.is_empty()
            && self.phrases.faults.is_empty())
    }

    /// Whether a limit has been passed. No answer then means anything.
    pub fn is_exhausted(&self) -> bool {
        self.solver.fuel == 0 || bytes_in_use() > self.most_bytes || self.has_too_many_faults()
    }

    fn has_too_many_faults(&self) -> bool {
        self.diagnostics.len() + self.phrases.faults.len() > limits::FAILURES
    }

    fn marks(&mut self, root: &Root<'a>) -> Marks {
        let source = self.written.source;
        if self.is_exhausted() || self.is_vague && !self.causes.is_empty() {
            let message = match self.has_too_many_faults() {
                true => format!(
                    "this derivation has more than {} faults",
                    wording::number(limits::FAILURES as u64)
                ),
                false if self.is_vague => {
                    "no line says what `…` stands for, so give the program with `--against`".into()
                }
                false => "checking this derivation takes too much work".to_owned(),
            };
            return Marks::refused(Diagnostic::limit(
                source,
                self.written.lines[root.line].claim.span,
                message,
            ));
        }
        let numbers = |lines: &mut dyn Iterator<Item = usize>| {
            let start = |line: usize| self.written.lines[line].claim.span.start;
            let mut numbers: Vec<usize> =
                lines.map(|line| source.line_number(start(line))).collect();
            numbers.sort_unstable();
            numbers
        };
        let marked = |mark| {
            (0..).zip(&self.marks).filter(move |(_, own)| **own == Some(mark)).map(|(line, _)| line)
        };
        let [wrong, holes] = [Mark::Wrong, Mark::Hole].map(|mark| numbers(&mut marked(mark)));
        let fails = numbers(&mut self.failures.confirmed.keys().copied());
        let right = marked(Mark::Right).chain(marked(Mark::Fails)).count();
        let mut diagnostics = std::mem::take(&mut self.inferences.assumed);
        diagnostics.retain(|_| wrong.is_empty());
        let mut assumed =
            Vec::from_iter(diagnostics.iter().map(|own| source.line_number(own.span().start)));
        assumed.sort_unstable();
        diagnostics.append(&mut self.diagnostics);
        diagnostics.append(&mut self.phrases.faults);
        diagnostics.extend(self.written.faults.iter().cloned());
        diagnostics.sort_by_key(Diagnostic::span);
        // A step that is cited twice is checked twice.
        diagnostics
            .dedup_by(|one, other| one.span() == other.span() && one.message == other.message);
        let worst = diagnostics.iter().rev().max_by_key(|diagnostic| {
            let is_about = |codes: &[&str]| codes.contains(&&*diagnostic.code);
            // A line that cannot be read may be why the root stands apart from the rest.
            let is_first = is_about(&["root", "hole"]) && self.strays.is_empty();
            (diagnostic.severity, is_first, is_about(&["syntax"]), is_about(&["root", "hole"]))
        });
        let is_whole = holes.is_empty() && fails.is_empty();
        let (grade, reason) = match worst.map(|worst| (worst.severity, cite(worst))) {
            Some((Severity::Limit, reason)) => {
                return Marks { diagnostics, reason, ..Marks::none(Grade::Unchecked) };
            }
            Some((severity, reason)) if severity == Severity::Error || !wrong.is_empty() => {
                (Grade::Wrong, reason)
            }
            _ if is_whole && root.earned == Grade::Correct => {
                (Grade::Correct, "every step is right".to_owned())
            }
            _ if is_whole && root.earned == Grade::Tested => (
                Grade::Tested,
                "every step is right, and what it assumes has passed its tests".to_owned(),
            ),
            _ if holes.is_empty() && !fails.is_empty() => (
                Grade::Refuted,
                format!("every step is right up to line {}, where it fails", fails[0]),
            ),
            worst => (Grade::Incomplete, worst.map(|(_, reason)| reason).unwrap_or_default()),
        };
        let score = if grade.verdict() == Verdict::Accepted { 100 } else { 0 };
        let citations = std::mem::take(&mut self.citations);
        Marks { grade, score, reason, right, wrong, holes, assumed, fails, diagnostics, citations }
    }

    fn findings(mut self, root: Root<'a>, is_set: bool) -> Findings<'a> {
        let checked = self.checked(&[&[root.line], &self.strays[..]].concat());
        let steps = self.failures.confirmed.values();
        let mut failures: Vec<_> = steps.map(|&line| (line, self.failures.parent(line))).collect();
        // A line that its own step does not need shows nothing by failing.
        failures.retain(|(line, below)| {
            below
                .and_then(|below| self.causes.get(&below))
                .is_none_or(|below| !below.disputed.contains(line))
        });
        failures.sort_unstable();
        Findings {
            root: root.line,
            strays: self.strays,
            question: root.question,
            is_set,
            checked,
            failures,
        }
    }
}
