//! Places each line of a proof in the source.
//!
//! Invariant: a line's span lies within that of the nearest line below it that has one, unless a run
//! goes on elsewhere, as in the body of a function.

use super::Proof;
use crate::core::rules::RuleSet;
use crate::core::term::{Constructor, Term};
use crate::text::Span;

impl Proof<'_, '_> {
    /// The phrase that a line speaks of. A side condition has none, nor has a judgment about a term
    /// that was written somewhere else, such as a type out of the context.
    pub(crate) fn span(&self, line: usize) -> Option<Span> {
        self.spans.get_or_init(|| self.find_spans())[line]
    }

    fn find_spans(&self) -> Vec<Option<Span>> {
        let running = running_forms(self.rules, self.step(0).form());
        // The lines below that have a span, each by its end.
        let mut below: Vec<(usize, Span)> = Vec::new();
        let place = |line: usize| {
            while below.pop_if(|(end, _)| *end <= line).is_some() {}
            let step = self.step(line);
            let span = step.subject(self.rules).and_then(Term::span)?;
            let is_inside = below.last().is_none_or(|(_, around)| around.contains(span));
            (is_inside || running.contains(&step.form())).then(|| {
                below.push((self.end(line), span));
                span
            })
        };
        self.lines().map(place).collect()
    }
}

/// The judgments that follow a run: those that checking never asks, but for tables.
fn running_forms(rules: &RuleSet, root: Constructor) -> Vec<Constructor> {
    let checking = rules.check.as_ref().map_or(Vec::new(), |entry| rules.reachable(entry.judgment));
    let judgments = rules.judgments.iter().enumerate();
    judgments
        .filter(|(index, own)| !checking.contains(index) && (!own.is_table || own.form == root))
        .map(|(_, judgment)| judgment.form)
        .collect()
}
