//! The marks `✗` and `FAILS`, by which an answer says where a judgment has no derivation.
//!
//! Invariant: a mark is borne out by one fault of the kind that rules cause, such as a false side
//! condition, at its line or in the step that has it as a premise. Any other fault is the writer's,
//! but that nothing need be proved after a failure.

use rustc_hash::{FxHashMap, FxHashSet};

use super::faults::Fault;
use super::marker::{Mark, Marker};
use super::written::{Reason, Transcript};
use crate::core::rules::Shown;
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
        if !self.failures.are_claimed() {
            return false;
        }
        let (lines, paths, confirmed) =
            (&self.written.lines, &self.failures.paths, &self.failures.confirmed);
        let premises = || lines[line].premises.iter().copied();
        let is_step = |premise: &usize| self.marks[*premise].is_some();
        let is_past = !confirmed.is_empty()
            || premises().filter(is_step).any(|premise| paths.contains(&premise));
        let has_failed = |premise: usize| {
            confirmed.contains_key(&premise)
                || lines[premise].premises.iter().any(|above| paths.contains(above))
        };
        let candidates: Vec<usize> = match *fault {
            Fault::Hole(_) if !matches!(lines[line].reason, Reason::Hole(_)) => {
                // What a failure leaves unknown is written `?`.
                let siblings =
                    self.failures.parent(line).map_or(&[][..], |parent| &lines[parent].premises);
                let mut earlier =
                    siblings.iter().take_while(|&&other| other != line || lines[line].is_bare());
                return is_past
                    || paths.contains(&line)
                    || earlier.any(|other| paths.contains(other));
            }
            Fault::Missing(..)
                if lines[line].fails && lines[line].is_bare() && !confirmed.contains_key(&line) =>
            {
                self.failures.unshown.insert(line);
                vec![line]
            }
            Fault::Hole(_) | Fault::Missing(..) if is_past => Vec::new(),
            // No rule is the right one for what a failure has left unknown.
            Fault::WrongRule(_, stated)
                if is_past
                    && stated.slots.iter().any(Term::is_error)
                    && lines[line].claim.words.contains('?') =>
            {
                Vec::new()
            }
            Fault::Extra(_, other)
                if lines[other].fails
                    && !is_step(&other)
                    && lines[other].is_bare()
                    && confirmed.contains_key(&other) =>
            {
                Vec::new()
            }
            Fault::Other(_, claim, other)
                if lines[other].fails && !claim.needs_line(self.rules) =>
            {
                Vec::new()
            }
            // A premise that rests on a failure may give anything.
            Fault::Premise(_, claim, stated, slot, _)
                if claim.outputs.contains(&slot)
                    && !confirmed.is_empty()
                    && lines[stated.line].premises.iter().any(|above| paths.contains(above))
                    && (!lines[stated.line].fails || confirmed.contains_key(&stated.line))
                    && !lines[line].fails =>
            {
                Vec::new()
            }
            // So a condition on what it gives may be false.
            Fault::Condition(..)
                if !confirmed.is_empty()
                    && !lines[line].fails
                    && premises().any(|premise| paths.contains(&premise))
                    && premises().all(|premise| is_step(&premise)) =>
            {
                Vec::new()
            }
            Fault::Premise(_, claim, stated, slot, _) if claim.outputs.contains(&slot) => {
                let cited = lines[stated.line]
                    .premises
                    .first()
                    .filter(|_| matches!(lines[stated.line].reason, Reason::Subderivation(_)));
                [stated.line].into_iter().chain(cited.copied()).chain([line]).collect()
            }
            // A list of premises after the failure may be left out, as a single one may.
            Fault::Condition(_, claim, _)
                if claim.shown() == Shown::Premises
                    && (confirmed.contains_key(&line)
                        || !lines[line].fails && premises().filter(is_step).any(has_failed)) =>
            {
                Vec::new()
            }
            Fault::Condition(..) | Fault::Conclusion(..) | Fault::NoRule => {
                // A condition on what one premise gives may be marked at that premise.
                let has_one = matches!(fault, Fault::Condition(..))
                    && premises().filter(is_step).count() == 1;
                premises().filter(|premise| has_one || !is_step(premise)).chain([line]).collect()
            }
            _ => return false,
        };
        let mark =
            candidates.iter().find(|mark| lines[**mark].fails && !confirmed.contains_key(mark));
        if mark.is_none() && !candidates.is_empty() {
            return false;
        }
        self.failures.confirmed.extend(mark.map(|&mark| (mark, line)));
        self.mark(line, Mark::Fails);
        true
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
