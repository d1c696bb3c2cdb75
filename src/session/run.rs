//! Runs a program by its language's evaluation rules.

use super::{Keep, Report, Session};
use crate::engine::{Budget, Console, Ending, Mode};
use crate::limits;
use crate::rules::Entry;
use crate::term::{Phrase, Term};
use crate::text::Source;

impl Budget {
    /// The bounds on a run: `fuel` steps, or else [`limits::RUN_STEPS`].
    pub fn for_running(fuel: Option<u64>) -> Self {
        Self { steps: fuel.unwrap_or(limits::RUN_STEPS), nodes: limits::RUN_NODES }
    }
}

impl<'a> Session<'a> {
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
        let goal = self.goal(entry, Term::Phrase(program), keep);
        let outcome = self.solve(
            goal,
            Mode { recover: false, record: keep == Keep::Derivation },
            budget,
            console,
        );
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
        let values = outputs.iter().filter(|output| output.context().is_none());
        let mut lines: Vec<String> = values.map(|value| printer.text(value)).collect();
        if lines.is_empty() {
            let bindings =
                outputs.iter().rev().filter_map(Term::context).flat_map(|store| store.bindings());
            lines.extend(bindings.map(|it| {
                format!("{} = {}", printer.text(&it.declaration.key), printer.text(&it.value))
            }));
            lines.reverse();
        }
        lines
    }
}
