//! Follows a relation from a term to a term: along one path, or along all.

mod ends;
mod machines;
mod start;

pub use ends::End;
use ends::Results;

use super::{Keep, Report, Session, Verdict};
use crate::core::rules::{Reduction, RuleId};
use crate::core::term::Term;
use crate::engine::stepper::{self, Halt, Transition, Traversal};
use crate::engine::{Budget, Console, Ending, Limit, Mode, Outcome, Replayable, Silent, Streams};
use crate::language::Language;
use crate::limits;
use crate::text::wording::counted;
use crate::text::{Diagnostic, Source, symbols};

/// A relation from a term to a term, ready to be followed.
pub struct Relation<'a> {
    pub(crate) traversal: Traversal,
    results: Results<'a>,
}

/// The steps from one configuration, each by the first rule that applies.
pub struct Trace<'r, 'a> {
    pub(crate) reduction: &'r Reduction,
    pub(crate) steps: Vec<Transition<'a>>,
    /// The configuration that the steps lead to.
    pub(crate) last: Term<'a>,
    /// How it ends.
    pub end: End,
    /// The verdict, and why it is no result.
    pub report: Report<'a>,
}

/// Every configuration that steps can lead to from one.
pub struct Graph<'r, 'a> {
    pub(crate) reduction: &'r Reduction,
    pub(crate) graph: stepper::Graph<'a>,
    /// Each configuration that has no step, by its number, with how it ends.
    pub ends: Vec<(usize, End)>,
    /// The verdict, and why the first end that is no result is none.
    pub report: Report<'a>,
}

impl Language {
    /// The relation that has this arrow or a rule of this name, or else the one that takes single
    /// steps of whole programs. The error lists those that there are.
    pub fn relation(&self, name: Option<&str>) -> Result<Relation<'_>, Diagnostic> {
        self.reduction(name).map(|reduction| Relation::new(self, reduction))
    }
}

impl<'a> Relation<'a> {
    pub(crate) fn new(language: &'a Language, reduction: Reduction) -> Self {
        let traversal = Traversal::new(language.rules(), reduction);
        Self { results: Results::new(language.rules(), &traversal), traversal }
    }
}

impl<'a> Trace<'_, 'a> {
    /// Each step's whole judgment, with the rule that contracts its redex.
    pub fn steps(&self) -> impl ExactSizeIterator<Item = (Term<'a>, RuleId)> {
        self.steps.iter().map(|step| (step.whole(self.reduction), step.rule))
    }

    /// Cuts off the steps after the first that leads to an earlier configuration, if the last step
    /// is a repeated one. It gives the number of that configuration.
    fn cut_at_cycle(&mut self, language: &'a Language) -> Option<usize> {
        let (steps, last) = (&self.steps, self.steps.len().checked_sub(1)?);
        let repeats = |one: usize, two: usize| {
            steps[one].repeats(&steps[two], language.rules(), self.reduction)
        };
        let period = (1..=last).find(|period| repeats(last - period, last))?;
        let first = (0..).find(|&index| repeats(index, index + period))?;
        self.last = self.reduction.source(&steps[first + period].whole(self.reduction));
        self.steps.truncate(first + period);
        Some(first)
    }
}

impl<'a> Session<'a> {
    /// Follows a relation from a program or a written configuration, for `fuel` steps at most.
    /// Nothing is written to the console. The error is that of reading the start.
    pub fn trace<'r>(
        &mut self,
        relation: &'r Relation<'a>,
        source: &Source,
        fuel: u64,
        console: &mut dyn Console,
    ) -> Result<Trace<'r, 'a>, Vec<Diagnostic>> {
        let (reduction, mut steps) = (&relation.traversal.reduction, Vec::new());
        let start = self.read_start(reduction, source)?;
        let (last, halt, end) = self.follow(relation, start, fuel, console, Some(&mut steps));
        let report = Report::accepted(None);
        let mut trace = Trace { reduction, steps, last, end: End::Stopped, report };
        let first = (halt != Halt::NoStep).then(|| trace.cut_at_cycle(self.language)).flatten();
        let halt = if first.is_some() { Halt::Cycle } else { halt };
        let (end, outcome) = self.outcome(relation, (&trace.last, halt, end));
        (trace.end, trace.report) =
            (first.map_or(end, End::Cycle), self.word(end, outcome, source));
        if let Some((first, error)) = first.zip(trace.report.diagnostics.last_mut()) {
            let period = counted((trace.steps.len() - first) as u64, "step");
            error.notes.push(format!("it comes back to the same term after {period}"));
        }
        Ok(trace)
    }

    /// Takes every step from a program or a written configuration, and from what those lead to, for
    /// `fuel` configurations at most. The error is that of reading the start.
    pub fn explore<'r>(
        &mut self,
        relation: &'r Relation<'a>,
        source: &Source,
        fuel: u64,
    ) -> Result<Graph<'r, 'a>, Vec<Diagnostic>> {
        let Relation { traversal, results } = relation;
        let start = self.read_start(&traversal.reduction, source)?;
        let mut engine = self.engine();
        let mut stepper = engine.stepper(traversal, None, work(fuel));
        let graph = stepper.explore(start, fuel);
        stepper.descent.solver.fuel = limits::SEARCH_WORK;
        let last = (0..graph.edges.len()).filter(|&node| graph.edges[node].is_empty());
        let plain: Vec<_> = last
            .map(|node| (node, results.end(&mut stepper, traversal, &graph.nodes[node])))
            .collect();
        drop(stepper);
        let (mut ends, mut failed) = (Vec::new(), None);
        for (node, end) in plain {
            let (end, outcome) = self.outcome(relation, (&graph.nodes[node], Halt::NoStep, end));
            failed = failed.or((!end.is_result()).then_some((end, outcome)));
            ends.push((node, end));
        }
        let halt = graph.limit.map(Halt::Limit).or(ends.is_empty().then_some(Halt::Cycle));
        let halted = halt.map(|halt| self.outcome(relation, (&graph.nodes[0], halt, None)));
        let mut report = Report::accepted(None);
        for (end, outcome) in failed.into_iter().chain(halted) {
            let own = self.word(end, outcome, source);
            report.verdict = report.verdict.max(own.verdict);
            report.diagnostics.extend(own.diagnostics);
        }
        Ok(Graph { reduction: &traversal.reduction, graph, ends, report })
    }

    /// Derives one of a trace's steps anew, as any other goal is.
    pub fn derive_step(&mut self, judgment: &Term<'a>, source: &Source, keep: Keep) -> Report<'a> {
        let (mode, budget) = (
            Mode { record: keep == Keep::Derivation, ..Mode::default() },
            Budget::for_running(None),
        );
        let outcome = self.engine().derive(judgment, mode, budget, &mut Silent);
        self.report(outcome, None, source)
    }

    /// Runs a configuration by following a relation. Its outputs are what it has come to.
    pub(crate) fn evaluate(
        &mut self,
        relation: &Relation<'a>,
        start: Term<'a>,
        fuel: u64,
        console: &mut dyn Console,
    ) -> (End, Outcome<'a>) {
        let (last, halt, end) = self.follow(relation, start, fuel, console, None);
        let (end, mut outcome) = self.outcome(relation, (&last, halt, end));
        let reduction = &relation.traversal.reduction;
        let unwrap = |term: Term<'a>| match reduction.wrapper {
            Some((head, _)) if term.head() == head => term.children().collect(),
            _ => vec![term],
        };
        let outputs = &mut outcome.outputs;
        *outputs = match last.head() == reduction.form {
            true => reduction.written(&last).flat_map(unwrap).collect(),
            false => vec![last.clone()],
        };
        // What is left of a statement says nothing, where there is a store to show.
        let is_store = |term: &Term<'a>| term.context().is_some();
        if end == End::Final && !relation.results.are_declared() && outputs.iter().any(is_store) {
            outputs.retain(is_store);
        }
        (end, outcome)
    }

    /// Takes steps until there is none, and says if that is plainly a result. Steps that are kept
    /// write nothing.
    fn follow(
        &mut self,
        Relation { traversal, results }: &Relation<'a>,
        start: Term<'a>,
        fuel: u64,
        console: &mut dyn Console,
        mut kept: Option<&mut Vec<Transition<'a>>>,
    ) -> (Term<'a>, Halt, Option<End>) {
        let (writes, mut engine) = (self.language.rules().writes, self.engine());
        let streams: &mut dyn Streams = &mut Replayable::new(console);
        let mut stepper = engine.stepper(traversal, Some(streams), work(fuel));
        let (last, halt) = stepper.follow(start, fuel, &mut |stepper, step| match &mut kept {
            Some(kept) => {
                kept.push(step.clone());
                Ok(())
            }
            None if writes => stepper.write(step),
            None => Ok(()),
        });
        let end = (halt == Halt::NoStep).then(|| results.end(&mut stepper, traversal, &last));
        (last, halt, end.flatten())
    }

    fn outcome(
        &mut self,
        relation: &Relation<'a>,
        (last, halt, end): (&Term<'a>, Halt, Option<End>),
    ) -> (End, Outcome<'a>) {
        match (halt, end) {
            (_, Some(end)) => (end, Outcome::of(Ending::Derived)),
            (Halt::NoStep, None) => self.diagnose(relation, last),
            (Halt::Cycle, _) => (End::Cycle(0), Outcome::of(Ending::Underivable)),
            (Halt::Limit(limit), _) => (End::Stopped, Outcome::of(Ending::at(limit))),
        }
    }

    /// The report on how evaluation ended.
    pub(super) fn word(&mut self, end: End, outcome: Outcome<'a>, source: &Source) -> Report<'a> {
        let whole = source.span_of(symbols::trim(source.text()));
        let is_out_of_fuel = matches!(
            outcome.ending,
            Ending::Stopped { limit: Limit::Steps(_) | Limit::Terms(_), .. }
        );
        let mut report = self.report(outcome, None, source);
        let (code, unexplained, prefix) = match end {
            End::Value | End::Final | End::Normal => return report,
            End::Stopped => {
                let help = "the program may not end; if it does, raise `--fuel`".to_owned();
                let stop = report.diagnostics.last_mut().filter(|_| is_out_of_fuel);
                stop.into_iter().for_each(|stop| stop.helps.push(help.clone()));
                return report;
            }
            End::Cycle(_) => ("cycle", "evaluation never ends", ""),
            End::Stuck => ("no-rule", "no rule applies", "stuck: "),
            End::Fault => ("fault", "the arithmetic of the next step overflows", "fault: "),
        };
        let mut error = (report.diagnostics.pop())
            .unwrap_or_else(|| Diagnostic::error(code, source, whole, unexplained));
        error.message.insert_str(0, prefix);
        Report { verdict: Verdict::Rejected, diagnostics: vec![error], ..report }
    }
}

/// The work that so many steps may take.
fn work(fuel: u64) -> u64 {
    fuel.saturating_mul(limits::WORK_PER_TRACE_STEP)
        .saturating_add(limits::WORK_PER_TRACE_STEP * 1000)
}
