//! Checking programs and deriving goals: the library's entry points.

mod derive;
mod goal;
mod halves;
mod hints;
mod lint;
mod run;
mod trace;

pub use derive::Answer;
pub(crate) use goal::{WrittenGoal, evaluate};
pub use lint::Lints;
pub(crate) use run::fits;
pub use run::{Run, RunOptions};
pub use trace::{End, Graph, Relation, Trace};

use crate::core::rules::{Entry, Metavariable};
use crate::core::term::{Names, Phrase, Phrases, Term};
use crate::core::variables::Variables;
use crate::engine::{
    Budget, Console, Derivation, Ending, Engine, Mode, Node, Outcome, Silent, Specialising,
};
use crate::explain::Explainer;
use crate::language::{Language, MISSING};
use crate::limits;
use crate::syntax::print::Printer;
use crate::text::{Diagnostic, Severity, Source, Span, wording};

/// The memory that syntax trees and derivations live in. Dropping it frees them all at once.
#[derive(Default)]
pub struct Arena<'a> {
    phrases: Phrases<'a>,
    nodes: typed_arena::Arena<Node<'a>>,
}

/// Work in one language. Its terms mean something only to it, since it holds their names.
pub struct Session<'a> {
    language: &'a Language,
    arena: &'a Arena<'a>,
    /// The names that its terms mention.
    pub(crate) names: Names,
    pub(crate) variables: Variables<'a>,
    /// How often each rule has been applied. It starts empty; give it a zero for each rule to
    /// count.
    pub(crate) uses: Vec<u64>,
    /// When its runs and goals specialise the rules.
    pub specialising: Specialising,
}

/// Whether to keep the derivation, which takes several times the memory of the verdict alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    /// Only the verdict, the diagnostics and the outputs.
    Verdict,
    /// The derivation as well.
    Derivation,
}

/// The answer for one input, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// It has a derivation.
    Accepted,
    /// It does not parse, or has no derivation.
    Rejected,
    /// There is no answer, as when a limit is passed.
    Unknown,
}

/// All that is known of one input.
#[derive(Debug)]
pub struct Report<'a> {
    /// The answer.
    pub verdict: Verdict,
    /// The errors and warnings, in source order.
    pub diagnostics: Vec<Diagnostic>,
    /// The syntax tree, if the input is a program that parses.
    pub program: Option<&'a Phrase<'a>>,
    /// What the root judgment gives.
    pub outputs: Vec<Term<'a>>,
    /// The proof, whole or partial, if it was kept.
    pub derivation: Option<Derivation<'a>>,
    /// Whether two threads shared the check.
    pub is_split: bool,
    /// How many steps were taken by [specialised](Specialising) rules.
    pub specialised_steps: u64,
}

impl Arena<'_> {
    /// An empty arena.
    pub fn new() -> Self {
        Self::default()
    }
}

impl<'a> Session<'a> {
    /// Starts work in a language.
    pub fn new(language: &'a Language, arena: &'a Arena<'a>) -> Self {
        Self::with_names(language, arena, language.rules().names.clone())
    }

    /// The same with a copy of the rules' names, which may have more after them.
    pub(crate) fn with_names(language: &'a Language, arena: &'a Arena<'a>, names: Names) -> Self {
        Self {
            language,
            arena,
            names,
            variables: Variables::new(language.grammar()),
            uses: Vec::new(),
            specialising: Specialising::default(),
        }
    }

    /// The language.
    pub fn language(&self) -> &'a Language {
        self.language
    }

    /// Where its syntax trees live.
    pub(crate) fn phrases(&self) -> &'a Phrases<'a> {
        &self.arena.phrases
    }

    /// A printer for this session's terms.
    pub fn printer(&self) -> Printer<'_, 'a> {
        Printer::new(self.language.grammar(), &self.names, &self.variables)
    }

    pub(crate) fn engine(&mut self) -> Engine<'_, 'a> {
        let Self { language, arena, names, variables, uses, .. } = self;
        Engine {
            rules: language.rules(),
            code: &language.code,
            names,
            variables,
            nodes: &arena.nodes,
            uses,
        }
    }

    /// The syntax tree of a program, or its syntax errors.
    pub fn parse(&mut self, source: &Source) -> Result<&'a Phrase<'a>, Vec<Diagnostic>> {
        if source.text().len() > limits::SOURCE_BYTES {
            let message = format!(
                "a program may have {} bytes at most",
                wording::number(limits::SOURCE_BYTES as u64)
            );
            return Err(vec![Diagnostic::limit(source, Span::default(), message)]);
        }
        self.language.parser()?.parse(
            self.language.grammar(),
            &mut self.names,
            &self.arena.phrases,
            source,
        )
    }

    /// Parses a program and derives its language's `check` judgment, finding every independent
    /// error.
    pub fn check(&mut self, source: &Source, keep: Keep) -> Report<'a> {
        self.check_by(source, keep, Budget::for_checking(source.text().len()), Self::report)
    }

    /// [`Session::check`] with other bounds. If a search stops, its error says to raise them.
    pub fn check_within(&mut self, source: &Source, keep: Keep, budget: Budget) -> Report<'a> {
        self.check_by(source, keep, budget, Self::report_with_advice)
    }

    fn check_by(
        &mut self,
        source: &Source,
        keep: Keep,
        budget: Budget,
        report: fn(&mut Self, Outcome<'a>, Option<&'a Phrase<'a>>, &Source) -> Report<'a>,
    ) -> Report<'a> {
        let entry = self.language.check_entry().map_err(|missing| vec![missing]);
        let (entry, program) = match entry.and_then(|entry| Ok((entry, self.parse(source)?))) {
            Ok(parsed) => parsed,
            Err(diagnostics) => return Report::refused(diagnostics),
        };
        // Lints are not split: they carry facts from first to last, so each half would do it all.
        let halves = (keep == Keep::Verdict).then(|| self.in_halves(entry, program, budget));
        let (outcome, is_split) =
            halves.flatten().unwrap_or_else(|| (self.whole(entry, program, keep, budget), false));
        Report { is_split, ..report(self, outcome, Some(program), source) }
    }

    /// Derives `check` or a `lint` for a program that is already parsed.
    pub fn analyze(
        &mut self,
        entry: &'a Entry,
        program: &'a Phrase<'a>,
        source: &Source,
        keep: Keep,
    ) -> Report<'a> {
        self.analyze_within(entry, program, source, keep, Budget::for_checking(source.text().len()))
    }

    /// The same with other bounds.
    pub(crate) fn analyze_within(
        &mut self,
        entry: &'a Entry,
        program: &'a Phrase<'a>,
        source: &Source,
        keep: Keep,
        budget: Budget,
    ) -> Report<'a> {
        let outcome = self.whole(entry, program, keep, budget);
        self.report(outcome, Some(program), source)
    }

    /// Derives an entry point on one thread, and goes on after a failure.
    fn whole(
        &mut self,
        entry: &Entry,
        program: &'a Phrase<'a>,
        keep: Keep,
        budget: Budget,
    ) -> Outcome<'a> {
        let mode = Mode { recover: true, record: keep == Keep::Derivation, ..Mode::default() };
        self.solve(entry, Term::Phrase(program), mode, budget, &mut Silent)
    }

    /// The goal of an entry point for one program, with `?` or a variable for each output.
    pub(crate) fn goal(&mut self, entry: &Entry, program: Term<'a>, record: bool) -> Term<'a> {
        let is_relation = self.language.rules().judgments[entry.judgment].is_relation;
        let value =
            |(index, metavariable): (usize, &Metavariable)| match index == entry.program.index() {
                true => program.clone(),
                // A relation may have many outputs, of which the sort says which are wanted.
                false if is_relation => self.variables.fresh(metavariable.sort),
                false => Term::ERROR,
            };
        let values: Vec<Term<'a>> = entry.metavariables.iter().enumerate().map(value).collect();
        let slots = entry.claim.slots.iter().map(|slot| match slot.variable() {
            Some(variable) => values[variable.index()].clone(),
            None => {
                let quoted = slot.quote(&|variable| values[variable.index()].clone());
                self.engine().primitives(record).evaluate(&quoted).unwrap_or(Term::ERROR)
            }
        });
        Term::build(entry.claim.form, slots)
    }

    /// Derives an entry point for one program. Nothing is worded: see [`Session::report`].
    pub(crate) fn solve(
        &mut self,
        entry: &Entry,
        program: Term<'a>,
        mode: Mode,
        budget: Budget,
        console: &mut dyn Console,
    ) -> Outcome<'a> {
        let goal = self.goal(entry, program, mode.record);
        self.engine().derive(&goal, mode, budget, console)
    }

    /// Words an outcome whose phrases were read from `source`.
    pub(crate) fn report(
        &mut self,
        mut outcome: Outcome<'a>,
        program: Option<&'a Phrase<'a>>,
        source: &Source,
    ) -> Report<'a> {
        self.engine().add_near_misses(&mut outcome.failures);
        let diagnostics =
            Explainer::new(self.language, (&self.names, &self.variables), source, program)
                .explain(&outcome);
        let verdict = match outcome.ending {
            Ending::Derived => Verdict::Accepted,
            Ending::Underivable | Ending::Fault => Verdict::Rejected,
            Ending::Stopped { .. } => Verdict::Unknown,
        };
        Report {
            verdict,
            diagnostics,
            program,
            outputs: outcome.outputs,
            derivation: outcome.derivation,
            is_split: false,
            specialised_steps: outcome.specialised_steps,
        }
    }
}

impl Report<'_> {
    /// The report on an input that could not be read.
    pub fn refused(diagnostics: Vec<Diagnostic>) -> Self {
        let at_limit = diagnostics
            .iter()
            .any(|diagnostic| diagnostic.severity == Severity::Limit || diagnostic.code == MISSING);
        let verdict = if at_limit { Verdict::Unknown } else { Verdict::Rejected };
        Self {
            verdict,
            diagnostics,
            program: None,
            outputs: Vec::new(),
            derivation: None,
            is_split: false,
            specialised_steps: 0,
        }
    }
}
