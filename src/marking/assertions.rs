//! Tests the judgments that an answer's prose asserts. They need no proof, but must be true.

use super::marker::Marker;
use super::pairing::Content;
use super::refutation::names;
use crate::text::Diagnostic;

impl Marker<'_, '_, '_> {
    pub fn check_assertions(&mut self) {
        // An answer that shows a failure speaks of what does not hold.
        if self.failures.are_claimed() {
            return;
        }
        for &line in &self.written.assertions {
            let (faults, claim) = (self.phrases.faults.len(), self.written.lines[line].claim);
            if self.is_false(line) {
                let message = "this sentence asserts a judgment that has no derivation";
                let fault = Diagnostic::error("rule", self.written.source, claim.span, message);
                self.diagnostics.push(fault);
            }
            self.phrases.faults.truncate(faults);
        }
    }

    fn is_false(&mut self, line: usize) -> bool {
        let Some(Content::Judgment(readings)) = self.content(line) else { return false };
        readings.iter().all(|stated| {
            let (goal, mark, fuel) = (stated.judgment(), self.solver.mark(), self.solver.fuel);
            // In prose, a bare `Γ` often means whichever context has the names.
            let is_vague = !names(&goal).is_empty()
                && goal.children().any(|slot| slot.context().is_some_and(|own| own.size() == 0));
            self.solver.fuel = fuel.min(crate::limits::OBLIGATION_WORK);
            let is_false = !is_vague
                && goal.is_ground()
                && !goal.has_error()
                && matches!(self.solver.rule_uses(&goal), Ok(None));
            self.solver.undo(&mark);
            (self.solver.fuel, self.solver.cut_short) = (fuel, None);
            is_false
        })
    }
}
