//! Tests the judgments and results that an answer's prose asserts. They need no proof, but must be true.

use super::marker::Marker;
use super::pairing::Content;
use super::refutation::names;
use super::written::Text;
use crate::core::term::Term;
use crate::text::Diagnostic;

impl<'a> Marker<'_, '_, 'a> {
    pub fn check_assertions(&mut self, question: Option<&Term<'a>>) {
        let (written, faults) = (self.written, self.phrases.faults.len());
        let fault =
            |text: &Text, message| Diagnostic::error("rule", written.source, text.span, message);
        let is_refutation = self.failures.are_claimed();
        // Faulty steps show nothing.
        let verdicts = written.results.iter().filter(|_| self.causes.is_empty());
        for result in verdicts.filter(|own| denies(own.words) == Some(!is_refutation)) {
            self.diagnostics.push(fault(result, "the steps show the opposite of this"));
        }
        // An answer that shows a failure speaks of what does not hold.
        if is_refutation {
            return;
        }
        for &line in &written.assertions {
            if self.is_false(line) {
                let message = "this sentence asserts a judgment that has no derivation";
                self.diagnostics.push(fault(&written.lines[line].claim, message));
            }
        }
        for result in &written.results {
            let answered = question.and_then(|question| self.answered(question, result));
            if answered.is_some_and(|goal| self.is_underivable(&goal)) {
                self.diagnostics.push(fault(result, "the question does not have this result"));
            }
        }
        self.phrases.faults.truncate(faults);
    }

    fn is_false(&mut self, line: usize) -> bool {
        let Some(Content::Judgment(readings)) = self.content(line) else { return false };
        readings.iter().all(|stated| {
            let goal = stated.judgment();
            // In prose, a bare `Γ` often means whichever context has the names.
            let is_vague = !names(&goal).is_empty()
                && goal.children().any(|slot| slot.context().is_some_and(|own| own.size() == 0));
            !is_vague && goal.is_ground() && self.is_underivable(&goal)
        })
    }

    /// A question with `result` for its one output.
    fn answered(&mut self, question: &Term<'a>, result: &Text<'_>) -> Option<Term<'a>> {
        let form = question.head();
        let &[output] = &self.rules.judgment(form)?.outputs[..] else { return None };
        let sort = self.rules.grammar.production(form).slots[output];
        let mut slots = Vec::from_iter(question.children());
        slots[output] = self.phrases.value(&mut self.solver, result, sort)?;
        Some(Term::build(form, slots))
    }

    fn is_underivable(&mut self, goal: &Term<'a>) -> bool {
        let (mark, fuel) = (self.solver.mark(), self.solver.fuel);
        self.solver.fuel = fuel.min(crate::limits::OBLIGATION_WORK);
        let is_underivable = !goal.has_error() && matches!(self.solver.rule_uses(goal), Ok(None));
        self.solver.undo(&mark);
        (self.solver.fuel, self.solver.cut_short) = (fuel, None);
        is_underivable
    }
}

/// Whether a verdict in words says that there is no derivation.
fn denies(verdict: &str) -> Option<bool> {
    let verdict = verdict.to_lowercase().replace('-', " ");
    let verdict = verdict.trim_start_matches("it is ").trim_start_matches("the program is ");
    let plain = verdict.trim_start_matches("not ");
    // `well typed only if …` is no verdict.
    let is_end = |rest: &str| {
        rest.is_empty()
            || [",", ".", ":", ";", " (", " because", " since"]
                .iter()
                .any(|end| rest.starts_with(end))
    };
    let starts =
        |words: &[&str]| words.iter().any(|word| plain.strip_prefix(word).is_some_and(is_end));
    let is_denial = starts(&["ill typed", "untypable", "untypeable"]);
    (is_denial || starts(&["well typed", "typable", "typeable"]))
        .then_some(is_denial == (plain == verdict))
}
