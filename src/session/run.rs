//! Runs a program by its language's evaluation rules.

use super::{Keep, Report, Session};
use crate::engine::{Budget, Console, Ending, Mode};
use crate::limits;
use crate::rules::Entry;
use crate::stack::deep;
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
        let mut room = limits::RESULT_SIZE;
        let mut text = |value: &Term<'a>| {
            if fits(value, &mut room) { printer.text(value) } else { TOO_LARGE.to_owned() }
        };
        let values = outputs.iter().filter(|output| output.context().is_none());
        let mut lines: Vec<String> = values.map(&mut text).collect();
        if lines.is_empty() {
            let bindings =
                outputs.iter().rev().filter_map(Term::context).flat_map(|store| store.bindings());
            lines.extend(
                bindings.map(|it| {
                    format!("{} = {}", printer.text(&it.declaration.key), text(&it.value))
                }),
            );
            lines.reverse();
        }
        lines
    }
}

const TOO_LARGE: &str = "(too large to print)";

/// Whether a value has no more parts than there is room for, which they use up.
fn fits(value: &Term<'_>, room: &mut usize) -> bool {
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
