//! The marks `✗` and `FAILS`, by which an answer says where a judgment has no derivation.
//!
//! Invariant: a mark is borne out by one fault of the kind that rules cause, such as a false side
//! condition, at its line or in the step that has it as a premise. Any other fault is the writer's,
//! but that nothing need be proved after a failure.

use rustc_hash::{FxHashMap, FxHashSet};

use super::conditions::are_alike;
use super::faults::Fault;
use super::marker::{Mark, Marker};
use super::written::{Reason, Transcript};
use crate::core::rules::{Claim, Shown};
use crate::core::term::Term;

/// The marks of one derivation.
#[derive(Default)]
pub(super) struct Failures {
    /// The step that has each line as a premise. It is empty if there is no mark.
    parents: FxHashMap<usize, usize>,
    /// The marked lines and all that rest on them.
    paths: FxHashSet<usize>,
    /// Each mark that is borne out, with the step whose rule fails.
    pub confirmed: FxHashMap<usize, usize>,
    /// Those of them that only say that a judgment has no derivation. The engine must say no more.
    pub unshown: FxHashSet<usize>,
    /// The failed steps that give what their rules do not. The step below must need just that.
    pub demanded: FxHashSet<usize>,
    /// The steps whose rules may warn. A mark on one of their premises claims no failure.
    pub warning: FxHashSet<usize>,
}

impl Failures {
    pub fn new(written: &Transcript<'_>) -> Self {
        let mut failures = Self::default();
        if !written.lines.iter().any(|line| line.fails) {
            return failures;
        }
        for line in written.roots.iter().flat_map(|&root| written.above(root)) {
            failures
                .parents
                .extend(written.lines[line].premises.iter().map(|&premise| (premise, line)));
            let mut below = written.lines[line].fails.then_some(line);
            while let Some(line) = below.filter(|&line| failures.paths.insert(line)) {
                below = failures.parents.get(&line).copied();
            }
        }
        failures
    }

    pub fn parent(&self, line: usize) -> Option<usize> {
        self.parents.get(&line).copied()
    }

    /// Whether anything is marked.
    pub fn are_claimed(&self) -> bool {
        !self.paths.is_empty()
    }
}

impl<'a> Marker<'_, '_, 'a> {
    /// Whether a step's fault is what a mark says, or comes of it.
    pub fn is_foretold(&mut self, line: usize, fault: &Fault<'_, 'a>) -> bool {
        let own = &self.written.lines[line];
        match fault {
            _ if !self.failures.are_claimed() => return false,
            Fault::Hole(_) if !matches!(own.reason, Reason::Hole(_)) => {
                return self.is_left_unknown(line);
            }
            Fault::Missing(..)
                if own.fails && own.premises.is_empty() && self.is_unconfirmed(line) =>
            {
                self.failures.unshown.insert(line);
                self.failures.confirmed.insert(line, line);
            }
            _ if self.comes_of_failure(line, fault) => self
                .failures
                .demanded
                .extend(matches!(fault, Fault::Conclusion(..)).then_some(line)),
            _ => {
                let mut marks = self.places_of_mark(line, fault).into_iter();
                let Some(mark) = marks.find(|&mark| self.is_unconfirmed(mark)) else {
                    return false;
                };
                self.failures.confirmed.insert(mark, line);
            }
        }
        self.mark(line, Mark::Fails);
        true
    }

    /// Whether a line is marked, and no fault has borne that out yet.
    fn is_unconfirmed(&self, line: usize) -> bool {
        self.written.lines[line].fails && !self.failures.confirmed.contains_key(&line)
    }

    fn is_step(&self, line: usize) -> bool {
        self.marks[line].is_some()
    }

    /// Whether a premise of a line is marked, or rests on a mark.
    fn rests_on_mark(&self, line: usize) -> bool {
        self.written.lines[line].premises.iter().any(|own| self.failures.paths.contains(own))
    }

    /// Whether the walk has passed a failure by the time that it is at a step.
    fn is_past_failure(&self, line: usize) -> bool {
        let mut steps = self.written.lines[line].premises.iter().filter(|&&own| self.is_step(own));
        !self.failures.confirmed.is_empty() || steps.any(|own| self.failures.paths.contains(own))
    }

    /// Whether the `?` in a line may stand for what a failure leaves unknown.
    fn is_left_unknown(&self, line: usize) -> bool {
        let (lines, paths) = (&self.written.lines, &self.failures.paths);
        let siblings = self.failures.parent(line).map_or(&[][..], |below| &lines[below].premises);
        let mut earlier = siblings.iter().take_while(|&&own| own != line || lines[line].is_bare());
        self.is_past_failure(line)
            || paths.contains(&line)
            || earlier.any(|own| paths.contains(own))
    }

    /// Whether a fault is only to be expected once something has failed.
    fn comes_of_failure(&mut self, line: usize, fault: &Fault<'_, 'a>) -> bool {
        let is_stated =
            matches!(fault, Fault::Condition(_, claim, _) if self.is_stated(line, claim));
        let (lines, Failures { confirmed, unshown, demanded, .. }) =
            (&self.written.lines, &self.failures);
        let (own, has_failed) = (&lines[line], !confirmed.is_empty());
        // A step that has failed may give anything, unless it has been taken to give what is needed.
        let gives_anything = |step: usize| {
            has_failed
                && !demanded.contains(&step)
                && (unshown.contains(&step)
                    || self.rests_on_mark(step) && !self.is_unconfirmed(step))
        };
        match *fault {
            Fault::Hole(_) | Fault::Missing(..) => self.is_past_failure(line),
            // No rule is the right one for what a failure has left unknown.
            Fault::WrongRule(_, stated) => {
                self.is_past_failure(line)
                    && stated.slots.iter().any(Term::is_error)
                    && own.claim.words.contains('?')
            }
            Fault::Extra(_, other) => {
                !self.is_step(other) && lines[other].is_bare() && confirmed.contains_key(&other)
            }
            Fault::Other(_, claim, other) => lines[other].fails && !claim.needs_line(self.rules),
            Fault::Premise(_, claim, stated, slot, _) => {
                claim.outputs.contains(&slot) && gives_anything(stated.line) && !own.fails
            }
            // Whoever works from the root writes what the step below needs.
            Fault::Conclusion(..) => {
                unshown.contains(&line) || has_failed && self.has_failed_premise(line)
            }
            Fault::Condition(_, claim, _) => {
                // A list of premises after the failure may be left out, as a single one may.
                let is_rest = claim.shown() == Shown::Premises
                    && (confirmed.contains_key(&line)
                        || !own.fails && self.has_failed_premise(line));
                is_rest
                    || has_failed
                        && !(own.fails || is_stated)
                        && self.rests_on_mark(line)
                        && !own.premises.iter().any(|premise| demanded.contains(premise))
            }
            _ => false,
        }
    }

    /// Whether a step among a line's premises has failed.
    fn has_failed_premise(&self, line: usize) -> bool {
        let has_failed =
            |own| self.failures.confirmed.contains_key(&own) || self.rests_on_mark(own);
        self.written.lines[line].premises.iter().any(|&own| self.is_step(own) && has_failed(own))
    }

    /// Whether a step has a line for a side condition. Then it is that line that is marked or wrong.
    fn is_stated(&mut self, line: usize, claim: &Claim) -> bool {
        let (lines, grammar) = (&self.written.lines, &self.rules.grammar);
        lines[line].premises.iter().any(|&premise| {
            let mut form =
                || self.phrases.line(&mut self.solver, &lines[premise].claim)?.first()?.head();
            self.marks[premise].is_none()
                && (lines[premise].fails
                    || form().is_none_or(|form| are_alike(grammar, form, claim.written().0)))
        })
    }

    /// The lines at which a mark would speak of a fault, the nearest first.
    fn places_of_mark(&self, line: usize, fault: &Fault<'_, 'a>) -> Vec<usize> {
        let lines = &self.written.lines;
        let premises = || lines[line].premises.iter().copied();
        match *fault {
            Fault::Premise(_, claim, stated, slot, _) if claim.outputs.contains(&slot) => {
                let cited = (lines[stated.line].premises.first())
                    .filter(|_| matches!(lines[stated.line].reason, Reason::Subderivation(_)));
                [stated.line].into_iter().chain(cited.copied()).chain([line]).collect()
            }
            Fault::Condition(..) | Fault::Conclusion(..) | Fault::NoRule => {
                // A condition on what one premise gives may be marked at that premise.
                let has_one = matches!(fault, Fault::Condition(..))
                    && premises().filter(|&own| self.is_step(own)).count() == 1;
                premises().filter(|&own| has_one || !self.is_step(own)).chain([line]).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Blames each mark that nothing has borne out, unless it only repeats one above it.
    pub fn check_failures(&mut self) {
        let (lines, Failures { paths, confirmed, warning, parents, .. }) =
            (&self.written.lines, &self.failures);
        let is_empty = |line: &usize| {
            !confirmed.contains_key(line)
                && parents.get(line).is_none_or(|step| !warning.contains(step))
                && !lines[*line].premises.iter().any(|premise| paths.contains(premise))
        };
        let mut unfounded: Vec<usize> = paths.iter().copied().filter(is_empty).collect();
        unfounded.sort_unstable();
        for line in unfounded {
            let step =
                if self.marks[line].is_some() { Some(line) } else { self.failures.parent(line) };
            // A step may have several marks for one failure, as on its judgment and on its condition.
            if !step.is_some_and(|step| {
                step != line && self.failures.confirmed.values().any(|&own| own == step)
            }) {
                self.blame(step.unwrap_or(line), Fault::DoesNotFail(line));
            }
        }
    }
}
