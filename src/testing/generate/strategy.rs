//! The solver with a random order of rules and a size: derives a judgment whose phrase is unknown.
//!
//! Invariant: the search always ends. A goal gives one answer and is never resumed; only what was
//! cheap is tried again, and every rule that is tried uses up fuel.

use rustc_hash::FxHashMap;

use super::choices::{Candidates, Offer};
use super::compile::{Compiled, SizeBudget};
use super::focus::Focus;
use super::random::Random;
use super::size::{MOST_DEBT, SEQUENCE_OVERRUN, Size};
use super::targets::{Mention, Target};
use super::vocabulary::Vocabulary;
use super::writable::Heights;
use crate::core::rules::RuleId;
use crate::core::term::{Atom, Constructor, Context, Term};
use crate::core::variables::Domain;
use crate::engine::solver::{Frame, Mark, Solver, Strategy};
use crate::stack::deep;

/// One attempt to make some claims true.
pub(super) struct RandomSearch<'s, 'a> {
    pub solver: Solver<'s, 'a>,
    /// Indexed by [`RuleId`].
    pub rules: &'s [Compiled],
    pub vocabulary: &'s Vocabulary,
    pub heights: &'s Heights,
    /// What [`Heights::members`] gives for each domain.
    pub members: &'s mut FxHashMap<Domain, Vec<Constructor>>,
    pub candidates: &'s mut Candidates,
    pub random: &'s mut Random,
    /// How many more rules may be tried.
    pub fuel: u64,
    /// The slots of the goals that are being derived.
    pub slots: Vec<Term<'a>>,
    /// The rules that those goals have yet to try, each with its weight.
    pub options: Vec<(RuleId, u64)>,
    /// Names that are to be written as ones that rules ask for, such as `main`.
    pub renamed: Vec<(Atom, Atom)>,
    /// How many random choices have been made. Where there was none, trying again changes nothing.
    pub forks: u64,
    /// How many declarations the last goal's context had.
    pub declared: u32,
    pub focus: &'s Focus,
    /// The declarations and lookups so far, in order.
    pub mentions: Vec<Mention>,
    /// The rules that have concluded a goal, once there is a [`SizeBudget::Main`] to choose by them.
    pub used: Option<Vec<RuleId>>,
    pub target: Option<Target>,
    /// How many mentions came before the function or the variables that are being defined.
    pub definition: Option<usize>,
    /// For each rule, how many of its phrases are around the goal. Loops count even once ended.
    pub nesting: Vec<u8>,
    /// The rules that have failed since the last declaration, each with its [`Offer::roots`].
    pub failures: Vec<(RuleId, u64)>,
}

/// A clause that is being run.
#[derive(Clone, Copy)]
pub(super) struct State<'s> {
    pub compiled: &'s Compiled,
    /// Its rule, and where the slots of its goal start.
    pub concludes: Option<(RuleId, usize)>,
    pub size: Size,
}

/// Where no leaf can end a goal, its rules would recur until the whole attempt's fuel is gone.
const MOST_OVERRUN: u8 = 64;

/// Where no item can end a sequence, it would grow without end.
const MOST_ITEMS: u8 = 5;

/// Each phrase of a rule around a goal halves that rule's weight, so many times at most.
const MOST_NESTING: u8 = 4;

/// A projection fails at every depth while there is no record. So a rule that has failed so often
/// on like goals is not tried on another until something is declared.
const MOST_FAILURES: usize = 2;

/// A failure that took less work than this is worth another try.
const CHEAP: u64 = 24;

/// Work after which a goal tries no further rule that grows, for each unit of its size and one more.
const PATIENCE: u64 = 60;

impl<'s, 'a: 's> RandomSearch<'s, 'a> {
    /// Derives a judgment whose slots start at `goal`.
    pub fn derive_once(&mut self, judgment: usize, goal: usize, mut size: Size) -> bool {
        let (start, fuel) = (self.options.len(), self.fuel);
        let patience = PATIENCE * (u64::from(size.left) + 1);
        let Offer { mut total, is_written, roots } = self.offer(judgment, goal, size);
        let (mut derived, mut has_failed) = (false, false);
        while !derived && total > 0 {
            let (rule, weight) = self.take_option(start, total);
            total -= weight;
            let weights = &self.rules[rule.0 as usize].weights;
            let failures = self.failures.iter().filter(|&&failure| failure == (rule, roots));
            if failures.count() >= MOST_FAILURES {
                continue;
            }
            let takes_size = weights.takes_size && !(is_written && weights.writes);
            if weights.grows && fuel - self.fuel >= patience {
                if !weights.may_end {
                    continue;
                }
                (size.left, size.overrun) = (0, size.overrun.max(SEQUENCE_OVERRUN));
            }
            let borrows = has_failed && size.left == 0 && weights.grows && takes_size;
            let debt = size.debt + u8::from(borrows);
            let overrun = size.overrun + if size.left == 0 { weights.overrun() } else { 0 };
            let walked = if weights.walks { size.walked.saturating_add(1) } else { 0 };
            // The loader's own rules are many and do little, so only one in eight is counted.
            let is_free = weights.is_auxiliary && self.solver.spend(1) && self.solver.fuel & 7 > 0;
            if debt > MOST_DEBT
                || overrun > MOST_OVERRUN
                || walked > MOST_ITEMS
                || !(is_free || self.spend())
            {
                continue;
            }
            let (mark, before) = (self.mark(), self.fuel);
            let left = size.left.saturating_sub(takes_size.into());
            let nesting = self.nesting[rule.0 as usize];
            let nests = takes_size && weights.grows && !weights.is_chain;
            self.nesting[rule.0 as usize] = (nesting + u8::from(nests)).min(MOST_NESTING);
            let is_guessed = weights.takes_size && !weights.writes;
            derived =
                self.apply(rule, goal, Size { left, debt, overrun, walked, is_guessed, ..size });
            if !(derived && weights.is_loop) {
                self.nesting[rule.0 as usize] = nesting;
            }
            if !derived {
                self.undo(&mark);
                has_failed = true;
                if weights.grows && takes_size && self.fuel < before {
                    self.failures.push((rule, roots));
                }
                // Work that was wasted counts against the size, so that the next try is easier.
                let wasted = (before - self.fuel).saturating_sub(CHEAP);
                size.left -= wasted.min(u64::from(size.left.div_ceil(2))) as u32;
            }
        }
        self.options.truncate(start);
        derived
    }

    /// Derives the premise at a step, and gives the size that is left for the others.
    #[inline]
    fn derive_premise(
        &mut self,
        (judgment, goal): (usize, usize),
        step: usize,
        state: State<'s>,
    ) -> Option<Size> {
        let State { compiled, mut size, .. } = state;
        let is_operand = compiled.operand.is_some_and(|(operand, head)| {
            operand == step
                && self.wanted(self.context_of(goal)).is_some_and(|own| own.head == head)
        });
        let budget = compiled.budgets[step];
        let is_part = matches!(budget, SizeBudget::Part(_));
        let open = compiled.open_types.iter().find(|open| open.step == step).filter(|open| {
            if open.is_examined { self.random.percent(60) } else { self.focus.is_first_order }
        });
        // A function's body is followed by nothing, wherever the function stands.
        size.is_followed &= !(is_part && compiled.weights.writes);
        // A statement or a part that fails would take all the others along, so it gets more chances.
        let chances = match budget {
            SizeBudget::Statement | SizeBudget::Definition => 4,
            SizeBudget::Part(_) => 3,
            _ => 1,
        };
        if budget == SizeBudget::Definition {
            self.definition = Some(self.mentions.len());
        }
        (0..chances).rev().find_map(|later| {
            let (mut own, left) = match is_operand && self.random.percent(80) {
                true => (Size { left: 0, is_operand, ..size }, size),
                false => self.divide(budget, Size { is_operand: false, ..size }),
            };
            // A simple statement has mostly no size to give to its expressions.
            if is_part && !compiled.weights.grows && self.focus.computes {
                own.left += self.random.low(5);
            }
            let derive = |search: &mut Self| match budget {
                SizeBudget::Main => search.derive_most_varied(judgment, goal, own),
                SizeBudget::Part(_) => search.derive_part((judgment, goal), own, later > 0),
                _ if budget.is_table() => search.derive_once(judgment, goal, own),
                _ => search.derive_with_target(judgment, goal, own),
            };
            let has_chosen_type = open.is_some_and(|open| {
                let (mark, output) = (self.mark(), self.slots[goal + open.slot].clone());
                self.choose_type(&output, open.is_examined).is_some()
                    && (derive(self) || self.undo(&mark))
            });
            (has_chosen_type || derive(self)).then_some(left)
        })
    }

    /// The context among the slots that start at `goal`.
    #[inline]
    pub fn context_of(&self, goal: usize) -> Option<&Context<'a>> {
        self.slots[goal..]
            .iter()
            .find_map(|own| self.solver.primitives.variables.resolve(own).context())
    }

    /// Derives a [`SizeBudget::Part`]. A relation's failures often leave only a leaf, which will
    /// not do if there `is_another` chance.
    fn derive_part(
        &mut self,
        (judgment, goal): (usize, usize),
        mut size: Size,
        is_another: bool,
    ) -> bool {
        let (own, mark) = (&self.solver.rules.judgments[judgment], self.mark());
        // Small items leave a table's types open, for the rest of the program to choose.
        let is_table = |rule: &RuleId| {
            let weights = self.rules[rule.0 as usize].weights;
            weights.walks && weights.is_outermost
        };
        if own.rules.iter().any(is_table) && self.random.percent(70) {
            size.left = size.left.min(2);
        }
        let phrase =
            own.subject.filter(|_| is_another && own.is_relation && own.outputs.len() == 1);
        self.derive_with_target(judgment, goal, size)
            && (phrase.is_none_or(|slot| {
                self.solver.solved(&self.slots[goal + slot]).size() >= (2 * size.left).min(7)
            }) || self.undo(&mark))
    }

    #[inline]
    pub fn mark(&self) -> (Mark<'a>, usize, usize) {
        (self.solver.mark(), self.mentions.len(), self.used.as_ref().map_or(0, Vec::len))
    }

    /// [`Solver::undo`], which also forgets the mentions and the rules used since.
    #[inline]
    pub fn undo(&mut self, (mark, mentions, used): &(Mark<'a>, usize, usize)) -> bool {
        self.used.iter_mut().for_each(|rules| rules.truncate(*used));
        self.mentions.truncate(*mentions);
        self.solver.undo(mark)
    }

    pub fn apply(&mut self, rule: RuleId, goal: usize, size: Size) -> bool {
        let compiled = &self.rules[rule.0 as usize];
        let (frame, state) = (
            self.solver.enter(&compiled.clause),
            State { compiled, concludes: Some((rule, goal)), size },
        );
        let mut slots = compiled.clause.conclusion.iter().zip(&self.slots[goal..]);
        let holds = slots.all(|(pattern, slot)| self.solver.matches(frame, pattern, slot))
            && !self.gives_way(state)
            && !(compiled.weights.negates && self.is_refuted(rule, goal))
            && self.proceed(frame, state);
        if holds {
            self.solver.leave(frame);
            self.used.iter_mut().for_each(|rules| rules.push(rule));
        }
        holds
    }

    /// Repeats a random attempt while it fails cheaply. It gives `None` if trying again is no use.
    pub fn retry(
        &mut self,
        tries: u32,
        mut attempt: impl FnMut(&mut Self) -> Option<bool>,
    ) -> bool {
        let (mark, fuel) = (self.mark(), self.fuel);
        for _ in 0..tries {
            match attempt(self) {
                Some(true) => return true,
                Some(false) if self.is_cheap_since(fuel) => _ = self.undo(&mark),
                _ => break,
            }
        }
        false
    }

    /// Counts a failure as work, and says whether there has been little since there was so much `fuel`.
    pub fn is_cheap_since(&mut self, fuel: u64) -> bool {
        self.spend() && fuel - self.fuel < CHEAP
    }

    fn spend(&mut self) -> bool {
        self.fuel = self.fuel.saturating_sub(1);
        self.fuel > 0
    }
}

impl<'s, 'a: 's> Strategy<'s, 'a> for RandomSearch<'s, 'a> {
    type State = State<'s>;

    #[inline]
    fn solver(&mut self) -> &mut Solver<'s, 'a> {
        &mut self.solver
    }

    fn rule(state: State<'s>) -> Option<RuleId> {
        state.concludes.map(|(rule, _)| rule)
    }

    fn derive(&mut self, frame: Frame<'s>, judgment: usize, state: State<'s>) -> bool {
        let (goal, budget) = (self.slots.len(), state.compiled.budgets[frame.step]);
        self.slots.extend(frame.operands().iter().map(|slot| self.solver.build(frame, slot)));
        let tries = if budget.is_table() { 6 } else { 3 };
        let holds = self.retry(tries, |search| {
            let forks = search.forks;
            let size = deep(|| search.derive_premise((judgment, goal), frame.step, state))?;
            let had_choice = search.forks != forks;
            let holds =
                !search.gives_way(state) && search.proceed(frame.next(), State { size, ..state });
            (holds || had_choice).then_some(holds)
        });
        self.slots.truncate(goal);
        holds
    }

    fn builtin(&mut self, frame: Frame<'s>, state: State<'s>) -> bool {
        frame.current().is_some_and(|step| self.guess(frame, step.action, state))
    }

    #[inline]
    fn conclude(&mut self, _: Frame<'s>, _: State<'s>) -> bool {
        true
    }
}
