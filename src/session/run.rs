//! Runs a program by its language's evaluation rules.

use super::{Keep, Relation, Report, Session, Verdict};
use crate::core::rules::Entry;
use crate::core::term::{Phrase, Term};
use crate::engine::{Budget, Console, Ending, Limit, Mode};
use crate::limits;
use crate::stack::deep;
use crate::text::{Diagnostic, Source};

/// How to run a program.
#[derive(Clone, Copy, Debug, Default)]
pub struct RunOptions {
    /// The judgments that it may derive, if not [`limits::RUN_STEPS`].
    pub fuel: Option<u64>,
    /// Keep the evaluation's derivation.
    pub derivation: bool,
    /// Skip the check, so that an ill-typed program can get stuck.
    pub unchecked: bool,
}

/// What came of checking a program and then running it.
#[derive(Debug)]
pub struct Run<'a> {
    /// The evaluation's report, or the check's if that did not accept the program.
    pub report: Report<'a>,
    /// How the evaluation ended, if it started.
    pub ending: Option<Ending>,
}

impl<'a> Report<'a> {
    /// The report of a phase before the check, which found nothing wrong.
    pub(crate) fn accepted(program: Option<&'a Phrase<'a>>) -> Self {
        Self { verdict: Verdict::Accepted, program, ..Self::refused(Vec::new()) }
    }

    /// Every step of its derivation, if it has one.
    pub(crate) fn steps(&self) -> impl Iterator<Item = crate::engine::Step<'_, 'a>> {
        self.derivation.iter().flat_map(|own| own.root().descendants())
    }

    /// The syntax tree, if the program is accepted.
    pub(crate) fn accepted_program(&self) -> Option<&'a Phrase<'a>> {
        self.program.filter(|_| self.verdict == Verdict::Accepted)
    }
}

impl<'a> Session<'a> {
    /// Checks a program and, if it is accepted, runs it. `before_start` is called between the two,
    /// with the check's warnings. Without a `run` line it follows the one-step relation, and the
    /// error is that there is neither.
    pub fn check_and_run(
        &mut self,
        source: &Source,
        options: RunOptions,
        console: &mut dyn Console,
        before_start: impl FnOnce(&[Diagnostic]),
    ) -> Result<Run<'a>, Diagnostic> {
        let followed = self.language.rules().followed().filter(|_| !options.derivation);
        if let Some(reduction) = followed {
            let relation = Relation::new(self.language, reduction);
            return Ok(self.check_and_follow(&relation, source, options, console, before_start));
        }
        let entry = self.language.run_entry().map_err(|missing| {
            match self.language.rules().followed() {
                Some(_) => missing.with_help("`twhile trace --derivation` proves each step"),
                None => missing,
            }
        })?;
        let checked = if options.unchecked || self.language.rules().check.is_none() {
            self.read(source)
        } else {
            self.check(source, Keep::Verdict)
        };
        let Some(program) = checked.accepted_program() else {
            return Ok(Run { report: checked, ending: None });
        };
        before_start(&checked.diagnostics);
        let keep = if options.derivation { Keep::Derivation } else { Keep::Verdict };
        let budget = Budget::for_running(options.fuel);
        let (ending, mut report) = self.run(entry, (program, source), budget, keep, console);
        if let (Ending::Stopped { limit, .. }, Some(stop)) =
            (&ending, report.diagnostics.last_mut())
        {
            stop.helps.extend(advice(limit).map(str::to_owned));
        }
        Ok(Run { report, ending: Some(ending) })
    }

    fn check_and_follow(
        &mut self,
        relation: &Relation<'a>,
        source: &Source,
        options: RunOptions,
        console: &mut dyn Console,
        before_start: impl FnOnce(&[Diagnostic]),
    ) -> Run<'a> {
        let checked = if options.unchecked || self.language.rules().check.is_none() {
            Report::accepted(None)
        } else {
            self.check(source, Keep::Verdict)
        };
        if checked.verdict != Verdict::Accepted {
            return Run { report: checked, ending: None };
        }
        let start = match self.read_start(&relation.traversal.reduction, source) {
            Ok(start) => start,
            Err(errors) => return Run { report: Report::refused(errors), ending: None },
        };
        before_start(&checked.diagnostics);
        let fuel = options.fuel.unwrap_or(limits::RUN_STEPS);
        let (end, outcome) = self.evaluate(relation, start, fuel, console);
        Run { ending: Some(outcome.ending.clone()), report: self.word(end, outcome, source) }
    }

    /// The report of parsing alone.
    pub(crate) fn read(&mut self, source: &Source) -> Report<'a> {
        self.parse(source).map(Some).map_or_else(Report::refused, Report::accepted)
    }

    /// Derives the language's `run` judgment, `entry`, for a program that need not be well typed.
    /// The ending tells finished, a fault, stuck and out of fuel apart.
    pub fn run(
        &mut self,
        entry: &'a Entry,
        (program, source): (&'a Phrase<'a>, &Source),
        budget: Budget,
        keep: Keep,
        console: &mut dyn Console,
    ) -> (Ending, Report<'a>) {
        let mode = Mode {
            record: keep == Keep::Derivation,
            is_run: true,
            specialising: self.specialising,
            ..Mode::default()
        };
        let outcome = self.solve(entry, Term::Phrase(program), mode, budget, console);
        let ending = outcome.ending.clone();
        let mut report = self.report(outcome, Some(program), source);
        if let Some(last) = report.diagnostics.last_mut() {
            match ending {
                Ending::Underivable => last.message = format!("stuck: {}", last.message),
                Ending::Fault => last.message = format!("fault: {}", last.message),
                Ending::Derived | Ending::Stopped { .. } => {}
            }
        }
        (ending, report)
    }

    /// What a finished run shows, a line each: its values, or if it gives none, its stores'
    /// variables as `x = 10` in order of declaration.
    pub fn results(&self, outputs: &[Term<'a>]) -> Vec<String> {
        let printer = self.printer();
        let mut room = limits::RESULT_SIZE;
        let mut text = |value: &Term<'a>| {
            if fits(value, &mut room) { printer.text(value) } else { TOO_LARGE.to_owned() }
        };
        let values = outputs.iter().filter(|output| output.context().is_none());
        let mut lines: Vec<String> = values.map(&mut text).collect();
        if lines.is_empty() {
            let bindings =
                outputs.iter().rev().filter_map(Term::context).flat_map(|store| store.bindings());
            lines.extend(bindings.map(|binding| {
                format!("{} = {}", printer.text(&binding.declaration.key), text(&binding.value))
            }));
            lines.reverse();
        }
        lines
    }
}

fn advice(limit: &Limit) -> Option<&'static str> {
    match limit {
        Limit::Steps(_) => Some("the program may not end; if it does, raise `--fuel`"),
        Limit::Nodes(_) | Limit::ProofSize => {
            Some("the program may not end; run it without `--derivation` to see")
        }
        Limit::Values => Some("the program may be building a value without end"),
        _ => None,
    }
}

const TOO_LARGE: &str = "(too large to print)";

/// Whether a value has no more parts than there is room for, which they use up.
pub(crate) fn fits(value: &Term<'_>, room: &mut usize) -> bool {
    let mut part = |part: &Term<'_>| {
        room.checked_sub(1).is_some_and(|left| {
            *room = left;
            deep(|| fits(part, room))
        })
    };
    match value.context() {
        Some(context) => context.bindings().all(|binding| part(&binding.value)),
        None => value.children().all(|child| part(&child)),
    }
}
