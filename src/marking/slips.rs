//! Says which steps to charge for. A slip in one line can make two steps wrong, and is charged once.

use rustc_hash::FxHashMap;

use super::faults::Fault;
use super::marker::{Mark, Marker};
use super::pairing::Content;
use crate::core::rules::RuleSet;
use crate::core::term::Term;

/// The kinds of fault that one step has.
#[derive(Default)]
pub(super) struct Causes {
    /// One that no premise's slip could cause.
    is_own: bool,
    /// Whether its line does not fit its own rule or premises.
    is_inconsistent: bool,
    /// Whether it gives what its rule does not.
    has_wrong_output: bool,
    /// Whether that, or a false condition, may come of what a premise gives.
    may_be_misled: bool,
    /// Whether a lookup fails in a context that is wrong already.
    pub is_carried_on: bool,
    lacks_premise: bool,
    /// Whether it has a fault besides not being what was asked for.
    is_faulty: bool,
    /// The premises whose lines are not what its rule needs.
    pub disputed: Vec<usize>,
}

/// A step that is faulty or rests on one that is, or a premise of such a step.
#[derive(Default)]
pub(super) struct Checked<'a> {
    /// The ways to read it. There is none if it cannot be read.
    pub readings: Vec<Term<'a>>,
    /// Whether it and all above it are right.
    pub is_sound: bool,
    /// Whether it is an instance of its rule, with a line for each premise.
    pub is_right: bool,
    pub is_charged: bool,
    /// Whether it is marked to fail, and has no premises to show why.
    pub is_unshown: bool,
    /// Whether it has failed, and gives what the step below needs and its own rule does not.
    pub is_demanded: bool,
    /// Whether its only fault is that some premise is missing or wrong.
    pub wants_premise: bool,
    pub is_inconsistent: bool,
    /// Whether it is a right step, though not the one that was asked for.
    pub is_only_off_target: bool,
}

impl Causes {
    pub fn note(&mut self, fault: &Fault<'_, '_>, rules: &RuleSet) {
        match *fault {
            Fault::Premise(_, _, stated, ..) => self.disputed.push(stated.line),
            Fault::OtherSubderivation(line) => self.disputed.push(line),
            Fault::Missing(_, claim) | Fault::Other(_, claim, _) if claim.needs_line(rules) => {
                self.lacks_premise = true
            }
            Fault::Condition(..) => self.may_be_misled = true,
            Fault::Conclusion(..) => (self.may_be_misled, self.has_wrong_output) = (true, true),
            _ => self.is_own = true,
        }
        self.is_faulty |= !matches!(fault, Fault::OffTarget(_));
        self.is_inconsistent |= matches!(
            fault,
            Fault::Premise(..) | Fault::Condition(..) | Fault::WrongRule(..) | Fault::NoRule
        );
    }
}

impl<'a> Marker<'_, '_, 'a> {
    /// What the score needs to know of the steps above some roots, by their lines.
    pub fn checked(&mut self, roots: &[usize]) -> FxHashMap<usize, Checked<'a>> {
        let (lines, mut checked) = (&self.written.lines, FxHashMap::<usize, Checked>::default());
        let order: Vec<usize> = roots.iter().flat_map(|&root| self.written.above(root)).collect();
        for &line in order.iter().rev() {
            let (mark, premises) = (self.marks[line], &lines[line].premises);
            if mark <= Some(Mark::Right)
                && !premises.iter().any(|premise| checked.contains_key(premise))
            {
                continue;
            }
            let is_charged =
                |premise: &usize| checked.get(premise).is_some_and(|own| own.is_charged);
            let misleads =
                |premise: &usize| self.causes.get(premise).is_some_and(|own| own.has_wrong_output);
            let causes = self.causes.get(&line);
            let is_excused = causes.is_some_and(|causes| {
                !(causes.is_own || causes.lacks_premise)
                    && (premises.iter().any(misleads)
                        || (!causes.may_be_misled
                            || causes.is_carried_on && !causes.has_wrong_output)
                            && causes.disputed.iter().all(is_charged))
            });
            let is_unshown = self.failures.unshown.contains(&line);
            let own = Checked {
                is_right: mark == Some(Mark::Right),
                is_charged: mark >= Some(Mark::Hole) && !is_excused || is_unshown,
                is_unshown,
                is_demanded: self.failures.demanded.contains(&line),
                is_only_off_target: causes.is_some_and(|causes| !causes.is_faulty),
                wants_premise: causes.is_some_and(|causes| {
                    !(causes.is_own
                        || causes.may_be_misled
                        || causes.disputed.iter().any(|&premise| lines[premise].fails))
                }),
                is_inconsistent: causes
                    .map_or(mark == Some(Mark::Wrong), |causes| causes.is_inconsistent),
                ..Checked::default()
            };
            checked.insert(line, own);
        }
        let wanted: Vec<usize> =
            checked.keys().flat_map(|&line| &lines[line].premises).chain(roots).copied().collect();
        for line in wanted
            .into_iter()
            .filter(|&line| !lines[line].is_bare() || self.marks[line].is_some())
            .collect::<Vec<_>>()
        {
            let readings = match self.content(line) {
                Some(Content::Condition(_)) => continue,
                Some(Content::Judgment(readings)) => readings,
                Some(Content::Unreadable) | None => Vec::new(),
            };
            let own =
                checked.entry(line).or_insert(Checked { is_sound: true, ..Checked::default() });
            for stated in readings {
                let inside = |slot: &Term<'a>| {
                    if self.agreement.may_be_grouped(slot) { slot.child(0) } else { slot.clone() }
                };
                own.readings.extend([
                    stated.judgment(),
                    Term::build(stated.form, stated.slots.iter().map(inside)),
                ]);
            }
            own.readings.extend(self.unshortened.remove(&line));
        }
        checked
    }
}
