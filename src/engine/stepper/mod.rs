//! Takes the steps of a reduction, without starting at the root of the term for each.
//!
//! A congruence rule or a frame of an evaluation context is a move into a child. The moves that led to a redex are
//! kept as frames, and the next redex is looked for from there, which is known as refocusing.
//!
//! Invariant: the next step is the one that trying the moves in order from the root would take. A
//! frame is kept only if no earlier rule at its node, or further out, can have come to apply.

mod clauses;
mod frames;
mod graph;
mod moves;

pub(crate) use frames::Frames;
pub(crate) use graph::Graph;
use moves::{Move, Moves, Test};
use rustc_hash::FxHashMap;

use super::console::Streams;
use super::solver::{Applied, Descent, Solver, Wanted};
use super::{Engine, Limit, Primitives};
use crate::core::equality::Equality;
use crate::core::rules::{Reduction, RuleId, RuleSet};
use crate::core::term::{Constructor, Term, bytes_in_use};
use crate::limits;

/// A reduction, and what its rules say about finding a redex.
pub(crate) struct Traversal {
    pub reduction: Reduction,
    reductions: Vec<Option<Reduction>>,
    moves: Moves,
}

pub(crate) struct Stepper<'s, 'a> {
    pub descent: Descent<'s, 'a>,
    traversal: &'s Traversal,
    /// The terms in which a list of moves finds no step, whatever the store, by their addresses.
    /// They are kept, so that the addresses are not used again.
    inert: FxHashMap<(usize, usize), Term<'a>>,
    /// The fuel that was left when all was last forgotten.
    remembers_since: u64,
    most_bytes: usize,
}

/// One step.
#[derive(Clone)]
pub(crate) struct Transition<'a> {
    /// What stands around the part that the rules were applied to.
    pub frames: Frames<'a>,
    /// The judgment that was derived of that part.
    pub judgment: Term<'a>,
    /// The rule that contracts the redex.
    pub rule: RuleId,
    /// The way on from that part's phrase to the redex.
    pub path: Vec<usize>,
    /// How many words of input have been read, before it and after it.
    pub positions: [usize; 2],
    list: usize,
}

/// Why no further step is taken.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Halt {
    NoStep,
    /// A step is the same as an earlier one.
    Cycle,
    Limit(Limit),
}

/// A place in the search for a redex.
struct Cursor<'a> {
    frames: Frames<'a>,
    /// The configuration, with the part at hand for its subject.
    goal: Term<'a>,
    /// The list of moves that holds there, and the next to try.
    choice: (usize, usize),
    /// Whether a move has failed there for more than the shape of the part.
    is_blocked: bool,
}

/// The work after which all that is remembered is freed.
const REMEMBERED_WORK: u64 = 500_000;

impl Traversal {
    pub fn new(rules: &RuleSet, reduction: Reduction) -> Self {
        let (mut reductions, moves) = (Reduction::one_step(rules), Moves::new(rules, &reduction));
        reductions[reduction.judgment] = Some(reduction.clone());
        Self { reduction, reductions, moves }
    }

    /// Whether a judgment takes one step.
    pub fn is_step(&self, judgment: usize) -> bool {
        self.reductions[judgment].is_some()
    }

    /// Whether some rule is for the phrases with this root, and not for all.
    pub fn has_rule_for(&self, rules: &RuleSet, head: Constructor) -> bool {
        let grammar = &rules.grammar;
        let is_for = |reduction: &Reduction| {
            rules.rules_of(reduction.judgment).any(|rule| {
                let phrase = reduction.phrase_pattern(&rule.clause.conclusion);
                phrase.variable().map_or(phrase.head() == Some(head), |variable| {
                    let sort = rule.clause.sorts[variable.index()];
                    grammar.has(sort, head) && !grammar.is_subsort(reduction.sort(grammar), sort)
                })
            })
        };
        let used = rules.reachable(self.reduction.judgment);
        used.iter().filter_map(|&judgment| self.reductions[judgment].as_ref()).any(is_for)
            || self.moves.lists.iter().flatten().any(|own| own.head == Some(head))
    }
}

impl<'a> Engine<'_, 'a> {
    /// A stepper that may do so much work.
    pub fn stepper<'s>(
        &'s mut self,
        traversal: &'s Traversal,
        streams: Option<&'s mut dyn Streams>,
        work: u64,
    ) -> Stepper<'s, 'a> {
        let primitives = Primitives::new(&self.rules.grammar, self.names, self.variables, false);
        let solver = Solver::new(self.rules, primitives, streams, work).counting(self.uses);
        Stepper {
            descent: Descent::new(solver, &traversal.reductions),
            traversal,
            inert: FxHashMap::default(),
            remembers_since: work,
            most_bytes: bytes_in_use() + limits::VALUE_BYTES,
        }
    }
}

impl<'a> Transition<'a> {
    /// The judgment about the whole term.
    pub fn whole(&self, reduction: &Reduction) -> Term<'a> {
        let slots = self.judgment.children().enumerate().map(|(slot, term)| {
            let is_part = slot == reduction.subject || Some(slot) == reduction.result();
            if is_part { self.frames.plug(term) } else { term }
        });
        Term::build(reduction.form, slots)
    }

    /// Whether two steps start from equal configurations.
    pub fn repeats(&self, other: &Self, rules: &'a RuleSet, reduction: &Reduction) -> bool {
        let mut equality = Equality::new(&rules.grammar);
        let key = |own: &Self| (own.rule, own.frames.depth(), own.positions[0]);
        let slots = |slot: usize| [self, other].map(|own| own.judgment.child(slot));
        let mut are_equal = |[left, right]: [Term<'a>; 2]| equality.equal(&left, &right);
        // A store is the likeliest to differ, and the quickest to compare.
        key(self) == key(other)
            && reduction.given.iter().rev().all(|&slot| are_equal(slots(slot)))
            && are_equal(Frames::plug_unshared(
                [&self.frames, &other.frames],
                slots(reduction.subject),
            ))
    }
}

impl<'s, 'a> Stepper<'s, 'a> {
    /// Takes the first step again and again, up to `fuel` times, and gives where that leads.
    /// `visit` is shown each step, and may stop them. A cycle is noticed within three rounds.
    pub fn follow(
        &mut self,
        start: Term<'a>,
        fuel: u64,
        visit: &mut dyn FnMut(&mut Self, &Transition<'a>) -> Result<(), Limit>,
    ) -> (Term<'a>, Halt) {
        let (rules, reduction) = (self.descent.solver.rules, &self.traversal.reduction);
        let (mut cursor, mut landmark) = (Cursor::at(start), None);
        for count in 0_u64.. {
            let step = match self.search(&mut cursor) {
                Ok(Some(step)) => step,
                Ok(None) => return (cursor.goal, Halt::NoStep),
                Err(limit) => return self.stop(cursor, limit.unwrap_or(Limit::Steps(count))),
            };
            if count == fuel {
                break;
            }
            if let Err(limit) = visit(self, &step) {
                return self.stop(cursor, limit);
            }
            self.descent.seek(step.positions[1]);
            cursor = self.resume(&step);
            if landmark.as_ref().is_some_and(|own| step.repeats(own, rules, reduction)) {
                return (self.whole(cursor), Halt::Cycle);
            }
            if count == 0 || count.is_power_of_two() {
                landmark = Some(step);
            }
        }
        self.stop(cursor, Limit::Steps(fuel))
    }

    fn stop(&self, cursor: Cursor<'a>, limit: Limit) -> (Term<'a>, Halt) {
        (self.whole(cursor), Halt::Limit(limit))
    }

    fn whole(&self, Cursor { frames, goal, .. }: Cursor<'a>) -> Term<'a> {
        let subject = self.traversal.reduction.subject;
        goal.with_child(subject, frames.plug(goal.child(subject)))
    }

    /// Writes what the derivation of a step does.
    pub fn write(&mut self, step: &Transition<'a>) -> Result<(), Limit> {
        self.descent.seek(step.positions[0]);
        self.descent.solver.write(&step.whole(&self.traversal.reduction))
    }

    /// The first step from a cursor. If there is none, the cursor ends at the root. The error has no
    /// limit if the work has run out.
    fn search(&mut self, cursor: &mut Cursor<'a>) -> Result<Option<Transition<'a>>, Option<Limit>> {
        let Traversal { reduction, moves, .. } = self.traversal;
        self.free_memory()?;
        while cursor.goal.head() == reduction.form {
            let ((list, first), part) = (cursor.choice, cursor.goal.child(reduction.subject));
            let mut untried = moves.lists[list].iter().enumerate().skip(first);
            let Some((index, next)) = untried.find(|(_, own)| own.is_for(&part)) else {
                if self.leave(cursor, part) {
                    continue;
                }
                break;
            };
            cursor.choice.1 = index + 1;
            match self.attempt(next, &cursor.goal, Wanted::First)? {
                Applied::Mismatch => cursor.is_blocked |= !next.is_shallow,
                Applied::Passes => self.enter(cursor, part, (index, next)),
                Applied::Answers(mut answers) => {
                    let Some(answer) = answers.pop() else {
                        cursor.is_blocked = true;
                        continue;
                    };
                    next.serves.into_iter().for_each(|rule| self.descent.solver.count(rule));
                    return Ok(Some(Transition {
                        frames: cursor.frames.clone(),
                        judgment: answer.judgment,
                        rule: answer.redex.rule,
                        path: self.descent.path(answer.redex),
                        positions: [self.descent.solver.position(), answer.position],
                        list,
                    }));
                }
            }
        }
        Ok(None)
    }

    /// Forgets from time to time, so that a long run needs no more memory than its terms do.
    fn free_memory(&mut self) -> Result<(), Option<Limit>> {
        if self.remembers_since - self.descent.solver.fuel > REMEMBERED_WORK {
            self.descent.forget();
            (self.inert, self.remembers_since) = (FxHashMap::default(), self.descent.solver.fuel);
        }
        if bytes_in_use() > self.most_bytes { Err(Some(Limit::Values)) } else { Ok(()) }
    }

    fn attempt(
        &mut self,
        next: &'s Move,
        goal: &Term<'a>,
        wanted: Wanted,
    ) -> Result<Applied<'a>, Option<Limit>> {
        let applied = match &next.test {
            Test::Rule(rule, clause) => {
                let wanted = if next.inwards.is_some() { Wanted::Guards } else { wanted };
                self.descent.apply((*rule, clause), goal, wanted)
            }
            Test::Sorts(sorts) => {
                let (solver, part) =
                    (&mut self.descent.solver, goal.child(self.traversal.reduction.subject));
                let passes = solver.spend(1)
                    && sorts.iter().all(|&(slot, sort)| {
                        solver.variables().admit(&part.child(slot), sort.into())
                    });
                if passes { Applied::Passes } else { Applied::Mismatch }
            }
        };
        match self.descent.solver.doubt() {
            _ if self.descent.solver.fuel == 0 => Err(None),
            None => Ok(applied),
            limit => Err(limit),
        }
    }

    /// The innermost part of a configuration with no step in which one was looked for, and that is
    /// no result. It is given as a configuration.
    pub fn culprit(
        &mut self,
        mut goal: Term<'a>,
        is_result: &mut dyn FnMut(&mut Self, &Term<'a>) -> bool,
    ) -> Term<'a> {
        let Traversal { reduction, moves, .. } = self.traversal;
        let (grammar, mut list, mut culprit) = (self.descent.solver.grammar(), 0, goal.clone());
        loop {
            let part = goal.child(reduction.subject);
            let mut entries = moves.lists[list].iter().filter(|own| own.head == Some(part.head()));
            let inner = entries.find_map(|next| {
                let (slot, list) = next.inwards?;
                let inner = goal.with_child(reduction.subject, part.child(slot));
                let is_phrase = grammar.has(reduction.sort(grammar), part.child(slot).head());
                (matches!(self.attempt(next, &goal, Wanted::Guards), Ok(Applied::Passes))
                    && !(is_phrase && is_result(self, &inner)))
                .then_some((inner, list, is_phrase))
            });
            let Some((inner, next, is_phrase)) = inner else { break };
            (goal, list) = (inner, next);
            if is_phrase {
                culprit = goal.clone();
            }
        }
        // Other rules ask for the steps of parts too.
        self.descent.answers(&culprit);
        let mut asked = std::mem::take(&mut self.descent.stepless).into_iter();
        asked.find(|own| own.head() == reduction.form && !is_result(self, own)).unwrap_or(culprit)
    }

    /// Goes into a child, unless that is known to have no step.
    fn enter(&mut self, cursor: &mut Cursor<'a>, part: Term<'a>, (index, next): (usize, &Move)) {
        let Some((slot, list)) = next.inwards else { return };
        let child = part.child(slot);
        if child.address().is_some_and(|address| self.inert.contains_key(&(address, list))) {
            return;
        }
        let goal = cursor.goal.with_child(self.traversal.reduction.subject, child);
        let mut frames = std::mem::take(&mut cursor.frames);
        frames.push((part, slot), (cursor.choice.0, index), cursor.is_blocked || next.is_contested);
        *cursor = Cursor { frames, choice: (list, 0), ..Cursor::at(goal) };
    }

    /// Goes out of a part that has no further step, unless it is the whole.
    fn leave(&mut self, cursor: &mut Cursor<'a>, part: Term<'a>) -> bool {
        let reduction = &self.traversal.reduction;
        let Some(frame) = cursor.frames.pop() else { return false };
        let may_wake = cursor.is_blocked && reduction.given.len() > 1;
        if !may_wake && part.arity() > 0 {
            self.inert.extend(part.address().map(|own| ((own, cursor.choice.0), part.clone())));
        }
        cursor.goal = cursor.goal.with_child(reduction.subject, frame.plug(part));
        cursor.choice = (frame.choice.0, frame.choice.1 + 1);
        cursor.is_blocked = frame.is_blocked || may_wake;
        true
    }

    /// Where to look for the step after this one: outside every node whose earlier moves may now
    /// match. Those see new constructors within their reach, or new sorts.
    fn resume(&mut self, step: &Transition<'a>) -> Cursor<'a> {
        let Traversal { reduction, moves, .. } = self.traversal;
        let (goal, mut frames) = (reduction.target(&step.judgment), step.frames.clone());
        let mut new = goal.child(reduction.subject);
        let (mut list, mut reach, mut sorts_differ) = (step.list, moves.reach, true);
        let solver = &mut self.descent.solver;
        while let Some(is_unstable) = frames.innermost().map(|frame| frame.is_unstable) {
            let Some(frame) = (reach > 0 || is_unstable).then(|| frames.pop()).flatten() else {
                break;
            };
            (new, list) = (frame.plug(new), frame.choice.0);
            if let Some(rule) = moves.lists[list][frame.choice.1].serves {
                solver.count(rule);
            }
            sorts_differ = sorts_differ
                && solver.grammar().narrow_sorts.iter().any(|&sort| {
                    let mut admits = |term| solver.variables().admit(term, sort.into());
                    admits(&frame.parent) != admits(&new)
                });
            reach = if sorts_differ { moves.reach } else { reach.saturating_sub(1) };
        }
        Cursor { frames, choice: (list, 0), ..Cursor::at(goal.with_child(reduction.subject, new)) }
    }
}

impl<'a> Cursor<'a> {
    fn at(goal: Term<'a>) -> Self {
        Self { frames: Frames::default(), goal, choice: (0, 0), is_blocked: false }
    }
}
