//! Checking programs and deriving goals: the library's front door.

mod entries;
mod halves;
mod hints;
mod lint;
mod run;
mod written;

pub use lint::Lints;
pub use run::{Run, RunOptions};

use crate::engine::{
    Budget, Console, Derivation, Ending, Goal, Machine, Mode, Node, Outcome, Silent,
};
use crate::explain::Explainer;
use crate::language::Language;
use crate::limits;
use crate::print::Printer;
use crate::rules::{Bindings, Entry, Primitives};
use crate::term::{Names, Phrase, Phrases, Term, Unknowns};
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
    pub names: Names,
    /// Its unification variables.
    pub unknowns: Unknowns<'a>,
    /// How often each rule has been applied. It starts empty; give it a zero for each rule to count.
    pub uses: Vec<u64>,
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
        Self {
            language,
            arena,
            names: language.rules().names.clone(),
            unknowns: Unknowns::default(),
            uses: Vec::new(),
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
        Printer::new(self.language.grammar(), &self.names, &self.unknowns)
    }

    /// Applies the built-in operations to this session's terms.
    pub fn primitives(&mut self, keep: Keep) -> Primitives<'_, 'a> {
        let (grammar, record) = (self.language.grammar(), keep == Keep::Derivation);
        Primitives { grammar, names: &mut self.names, unknowns: &mut self.unknowns, record }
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
        self.language.parser.parse(
            self.language.grammar(),
            &mut self.names,
            &self.arena.phrases,
            source,
        )
    }

    /// Parses a program and derives its language's `check` judgment, finding every independent error.
    pub fn check(&mut self, source: &Source, keep: Keep) -> Report<'a> {
        let program = match self.parse(source) {
            Ok(program) => program,
            Err(diagnostics) => return Report::refused(diagnostics),
        };
        // Lints are not split: they carry facts from first to last, so each half would do it all.
        let (entry, budget) =
            (&self.language.rules().check, Budget::for_checking(source.text().len()));
        match (keep == Keep::Verdict).then(|| self.in_halves(entry, program, budget)).flatten() {
            Some(outcome) => self.report(outcome, Some(program), source),
            None => self.analyze(entry, program, source, keep),
        }
    }

    /// Derives `check` or a `lint` for a program that is already parsed.
    pub fn analyze(
        &mut self,
        entry: &'a Entry,
        program: &'a Phrase<'a>,
        source: &Source,
        keep: Keep,
    ) -> Report<'a> {
        let goal = self.goal(entry, Term::Phrase(program), keep);
        self.decide(goal, Some(program), source, keep)
    }

    /// Derives one judgment as a person writes it, such as `x:int ⊢ x + 1 : ?`.
    pub fn derive(&mut self, source: &Source, keep: Keep) -> Report<'a> {
        match written::goal(self, source, keep) {
            Ok(goal) => self.decide(goal, None, source, keep),
            Err(diagnostic) => Report::refused(vec![diagnostic]),
        }
    }

    fn decide(
        &mut self,
        goal: Goal<'a>,
        program: Option<&'a Phrase<'a>>,
        source: &Source,
        keep: Keep,
    ) -> Report<'a> {
        let mode = Mode { recover: true, record: keep == Keep::Derivation };
        let outcome =
            self.solve(goal, mode, Budget::for_checking(source.text().len()), &mut Silent);
        self.report(outcome, program, source)
    }

    /// The goal of an entry point for one program.
    pub fn goal(&mut self, entry: &'a Entry, program: Term<'a>, keep: Keep) -> Goal<'a> {
        let mut bindings = Bindings::new(&entry.metavariables);
        bindings.set(entry.program, Some(program.clone()));
        let mut primitives = self.primitives(keep);
        let mut value = |pattern: &crate::grammar::Pattern| match pattern.variable() {
            Some(variable) => bindings.get(variable).cloned(),
            None => primitives.evaluate(&bindings.quote(pattern)).ok(),
        };
        let inputs =
            entry.claim.input_patterns().map(|it| value(it).unwrap_or(Term::ERROR)).collect();
        Goal {
            judgment: entry.judgment,
            inputs,
            expected: entry.claim.output_patterns().map(value).collect(),
        }
    }

    /// Runs the engine on any goal. Nothing is worded: see [`Session::report`].
    pub fn solve(
        &mut self,
        goal: Goal<'a>,
        mode: Mode,
        budget: Budget,
        console: &mut dyn Console,
    ) -> Outcome<'a> {
        let code = &self.language.code;
        self.machine(mode, budget, console).derive(code, goal)
    }

    fn machine<'m>(
        &'m mut self,
        mode: Mode,
        budget: Budget,
        console: &'m mut dyn Console,
    ) -> Machine<'m, 'a> {
        let terms = (&mut self.names, &mut self.unknowns, &mut self.uses[..]);
        Machine::new(self.language.rules(), terms, &self.arena.nodes, console, mode, budget)
    }

    /// Words an outcome whose phrases were read from `source`.
    pub fn report(
        &self,
        outcome: Outcome<'a>,
        program: Option<&'a Phrase<'a>>,
        source: &Source,
    ) -> Report<'a> {
        let diagnostics = Explainer::new(self, source, program).explain(&outcome);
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
        }
    }
}

impl Budget {
    /// The bounds on checking a program of so many bytes.
    pub fn for_checking(bytes: usize) -> Self {
        Self {
            steps: limits::CHECK_STEPS + limits::STEPS_PER_BYTE * bytes as u64,
            nodes: limits::CHECK_NODES,
        }
    }
}

impl Report<'_> {
    /// The report on an input that could not be read.
    pub fn refused(diagnostics: Vec<Diagnostic>) -> Self {
        let at_limit = diagnostics.iter().any(|it| it.severity == Severity::Limit);
        let verdict = if at_limit { Verdict::Unknown } else { Verdict::Rejected };
        Self { verdict, diagnostics, program: None, outputs: Vec::new(), derivation: None }
    }
}
