//! The state of checking one derivation, and the marks that come of it.

use rustc_hash::FxHashMap;

use super::agreement::Agreement;
use super::binders;
use super::faults::{Fault, Wording};
use super::inferences::{self, Inferences};
use super::phrases::Phrases;
use super::rule_names::RuleNames;
use super::written::Written;
use super::{Demands, Grade, Marks};
use crate::core::grammar::Variable;
use crate::core::rules::RuleSet;
use crate::core::term::{Context, bytes_in_use};
use crate::engine::solver::Solver;
use crate::limits;
use crate::session::Session;
use crate::text::{Diagnostic, Severity, wording};

pub(super) struct Marker<'m, 's, 'a> {
    pub written: &'m Written<'m>,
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
    /// For each line that is a step.
    pub marks: Vec<Option<Mark>>,
    /// How many steps wait for a premise.
    pub depth: usize,
    /// Whether the step at hand is bookkeeping or part of it, so that it need not be written in full.
    pub in_bookkeeping: bool,
    diagnostics: Vec<Diagnostic>,
    /// What [`bytes_in_use`] may reach.
    most_bytes: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mark {
    Right,
    Hole,
    Wrong,
}

pub(super) fn mark<'a>(
    written: &Written<'_>,
    session: &mut Session<'a>,
    demands: &Demands<'a>,
) -> Marks {
    let (language, rules) = (session.language(), session.language().rules());
    let mut engine = session.engine();
    let work = limits::VERIFY_WORK + limits::STEPS_PER_BYTE * written.source.text().len() as u64;
    let mut solver = Solver::new(rules, engine.primitives(true), None, work);
    let letters = demands.target.iter().flat_map(|target| target.letters.clone()).collect();
    let mut marker = Marker {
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
        marks: vec![None; written.lines.len()],
        depth: 0,
        in_bookkeeping: false,
        diagnostics: written.warnings.clone(),
        most_bytes: bytes_in_use() + limits::VALUE_BYTES,
    };
    marker.root(demands.target.as_ref());
    marker.finish()
}

impl<'a> Marker<'_, '_, 'a> {
    /// Gives a step a mark unless it has a worse one, and says whether that changed anything.
    pub fn mark(&mut self, line: usize, mark: Mark) -> bool {
        let is_news = self.marks[line] < Some(mark);
        self.marks[line] = self.marks[line].max(Some(mark));
        is_news
    }

    /// Reports a step's first fault.
    pub fn blame(&mut self, line: usize, fault: Fault<'_, 'a>) {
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
        self.diagnostics.len() > self.written.warnings.len() || !self.phrases.faults.is_empty()
    }

    /// Whether a limit has been passed. No answer then means anything.
    pub fn is_exhausted(&self) -> bool {
        self.solver.fuel == 0 || bytes_in_use() > self.most_bytes || self.has_too_many_faults()
    }

    fn has_too_many_faults(&self) -> bool {
        self.diagnostics.len() + self.phrases.faults.len() > limits::FAILURES
    }

    fn finish(mut self) -> Marks {
        let source = self.written.source;
        let earned = inferences::check_all(&mut self);
        if self.is_exhausted() {
            let message = match self.has_too_many_faults() {
                true => format!(
                    "this derivation has more than {} faults",
                    wording::number(limits::FAILURES as u64)
                ),
                false => "checking this derivation takes too much work".to_owned(),
            };
            return Marks::refused(Diagnostic::limit(
                source,
                self.written.lines[0].claim.span,
                message,
            ));
        }
        let lines = |mark| {
            let marked =
                self.written.lines.iter().zip(&self.marks).filter(|(_, own)| **own == Some(mark));
            marked.map(|(line, _)| source.line_number(line.claim.span.start)).collect::<Vec<_>>()
        };
        let (wrong, holes) = (lines(Mark::Wrong), lines(Mark::Hole));
        let right = self.marks.iter().filter(|mark| **mark == Some(Mark::Right)).count();
        let warnings = if wrong.is_empty() {
            std::mem::take(&mut self.inferences.assumed)
        } else {
            Vec::new()
        };
        let assumed = warnings.iter().map(|warning| source.line_number(warning.span().start));
        let mut assumed = Vec::from_iter(assumed);
        assumed.sort_unstable();
        self.diagnostics.extend(warnings);
        self.diagnostics.append(&mut self.phrases.faults);
        self.diagnostics.sort_by_key(Diagnostic::span);
        let grade = match self.diagnostics.iter().map(|diagnostic| diagnostic.severity).max() {
            Some(Severity::Limit) => {
                return Marks { diagnostics: self.diagnostics, ..Marks::none(Grade::Unchecked) };
            }
            Some(Severity::Error) => Grade::Wrong,
            _ if !wrong.is_empty() => Grade::Wrong,
            _ => earned,
        };
        Marks { grade, right, wrong, holes, assumed, diagnostics: self.diagnostics }
    }
}
