//! The solver with a random order of rules and a size: derives a judgment whose phrase is unknown.
//!
//! Invariant: the search always ends. A goal gives one answer and is never resumed; only what was
//! cheap is tried again, and every rule that is tried uses up fuel.

use rustc_hash::FxHashMap;

use super::compile::{Compiled, SizeBudget};
use super::focus::Focus;
use super::random::Random;
use super::vocabulary::Vocabulary;
use super::weights::SEQUENCE_OVERRUN;
use super::writable::Heights;
use crate::core::grammar::Role;
use crate::core::rules::{Rule, RuleId};
use crate::core::term::{Atom, Constructor, Context, Term};
use crate::core::variables::Domain;
use crate::engine::solver::{Frame, Solver, Strategy};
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
}

/// The rules that could conclude a goal, by the roots of the goal and its slots.
#[derive(Default)]
pub(super) struct Candidates {
    /// Each rule comes with whether the goal has a compound that it asks for.
    known: FxHashMap<Vec<Root>, Vec<(RuleId, bool)>>,
    /// Those of the goal at hand.
    roots: Vec<Root>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Root {
    Head(Constructor),
    Unknown(Domain),
}

/// How large a derivation should be.
#[derive(Clone, Copy, Default)]
pub(super) struct Size {
    /// Constructs to write, besides leaves.
    pub left: u32,
    /// Constructs above this goal that were written with no size left, since no leaf would do.
    pub debt: u8,
    /// Rules above this goal that led further down with no size left.
    pub overrun: u8,
    /// Items that come before this goal in a sequence.
    pub walked: u8,
    /// Whether this goal is to be the newest variable.
    pub is_operand: bool,
    /// Whether this goal is within the program's last function.
    pub is_last: bool,
}

/// A clause that is being run.
#[derive(Clone, Copy)]
pub(super) struct State<'s> {
    pub compiled: &'s Compiled,
    /// Its rule, and where the slots of its goal start.
    pub concludes: Option<(RuleId, usize)>,
    pub size: Size,
}

const MOST_DEBT: u8 = 3;

/// Where no leaf can end a goal, its rules would recur until the whole attempt's fuel is gone.
const MOST_OVERRUN: u8 = 64;

/// Where no item can end a sequence, it would grow without end.
const MOST_ITEMS: u8 = 5;

/// The work of trying to prove what a `not` denies. Over unknown phrases that search has no end.
const REFUTATION: u64 = 8;

/// A failure that took less work than this is worth another try.
const CHEAP: u64 = 24;

/// Work after which a goal tries no further rule that grows, for each unit of its size and one more.
const PATIENCE: u64 = 60;

impl<'s, 'a: 's> RandomSearch<'s, 'a> {
    /// Derives a judgment whose slots start at `goal`.
    fn derive_once(&mut self, judgment: usize, goal: usize, mut size: Size) -> bool {
        let (start, fuel) = (self.options.len(), self.fuel);
        let patience = PATIENCE * (u64::from(size.left) + 1);
        let mut total = self.offer(judgment, goal, size);
        let (mut derived, mut has_failed) = (false, false);
        while !derived && total > 0 {
            let (rule, weight) = self.take_option(start, total);
            total -= weight;
            let weights = self.rules[rule.0 as usize].weights;
            if weights.grows && fuel - self.fuel >= patience {
                if !weights.may_end {
                    continue;
                }
                (size.left, size.overrun) = (0, size.overrun.max(SEQUENCE_OVERRUN));
            }
            let borrows = has_failed && size.left == 0 && weights.grows && weights.takes_size;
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
            let (mark, before) = (self.solver.mark(), self.fuel);
            let left = size.left.saturating_sub(weights.takes_size.into());
            derived = self.apply(rule, goal, Size { left, debt, overrun, walked, ..size });
            if !derived {
                self.solver.undo(&mark);
                has_failed = true;
                // Work that was wasted counts against the size, so that the next try is easier.
                let wasted = (before - self.fuel).saturating_sub(CHEAP);
                size.left -= wasted.min(u64::from(size.left.div_ceil(2))) as u32;
            }
        }
        self.options.truncate(start);
        derived
    }

    /// Derives a [`SizeBudget::Part`]. A relation's failures often leave only a leaf, which will
    /// not do if there `is_another` chance.
    fn derive_part(
        &mut self,
        (judgment, goal): (usize, usize),
        mut size: Size,
        is_another: bool,
    ) -> bool {
        let (own, mark) = (&self.solver.rules.judgments[judgment], self.solver.mark());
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
        deep(|| self.derive_once(judgment, goal, size))
            && (phrase.is_none_or(|slot| {
                self.solver.solved(&self.slots[goal + slot]).size() >= (2 * size.left).min(7)
            }) || self.solver.undo(&mark))
    }

    /// Lists the rules that could conclude a goal, and gives their total weight.
    fn offer(&mut self, judgment: usize, goal: usize, size: Size) -> u64 {
        let (rules, variables) = (self.solver.rules, &*self.solver.primitives.variables);
        let (judgment, slots) = (&rules.judgments[judgment], &self.slots[goal..]);
        let context =
            judgment.inputs.iter().find_map(|&slot| variables.resolve(&slots[slot]).context());
        self.declared = context.map_or(self.declared, |context| context.size());
        let newest = self.newest_type(context);
        let Candidates { known, roots } = &mut *self.candidates;
        roots.clear();
        roots.push(Root::Head(judgment.form));
        roots.extend(slots.iter().take(rules.grammar.production(judgment.form).slots.len()).map(
            |slot| {
                let own = variables.resolve(slot);
                variables.domain(own).map_or(Root::Head(own.head()), Root::Unknown)
            },
        ));
        let candidate = |&rule: &RuleId| {
            let mut is_asked_for = false;
            for &(slot, head) in &self.rules[rule.0 as usize].heads {
                match roots[1 + slot] {
                    Root::Unknown(domain)
                        if variables.domains.has(&rules.grammar, domain, head) => {}
                    Root::Head(own) if own == head => {
                        is_asked_for |= variables.resolve(&slots[slot]).arity() > 0
                    }
                    _ => return None,
                }
            }
            Some((rule, is_asked_for))
        };
        let candidates = match known.get(&roots[..]) {
            Some(candidates) => candidates,
            None => known
                .entry(roots.clone())
                .or_insert(judgment.rules.iter().filter_map(candidate).collect()),
        };
        let mut total = 0;
        self.options.extend(candidates.iter().map(|&(rule, is_asked_for)| {
            let Compiled { weights, operand, .. } = &self.rules[rule.0 as usize];
            let consumes = operand.is_some_and(|(_, head)| Some(head) == newest);
            let weight = weights.at(size, self.declared, (self.focus.favour(rule), consumes))
                << (2 * u32::from(is_asked_for));
            total += weight;
            (rule, weight)
        }));
        total
    }

    /// The root of the newest variable's type, if that variable is to be taken apart.
    #[inline]
    fn newest_type(&self, context: Option<&Context<'a>>) -> Option<Constructor> {
        let binding = context.filter(|_| self.focus.consumes)?.newest()?;
        let mut own = self.solver.resolve(&binding.value);
        while *self.solver.grammar().role(own.head()) == Role::Forall {
            own = self.solver.resolve(&own.child(1));
        }
        Some(own.head())
    }

    fn take_option(&mut self, start: usize, total: u64) -> (RuleId, u64) {
        let mut index = start;
        if self.options.len() > start + 1 {
            self.forks += 1;
            let mut drawn = self.random.share_of(total);
            while let Some(rest) = drawn.checked_sub(self.options[index].1) {
                (drawn, index) = (rest, index + 1);
            }
        }
        self.options.swap_remove(index)
    }

    fn apply(&mut self, rule: RuleId, goal: usize, size: Size) -> bool {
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
        }
        holds
    }

    /// Whether the goal has become one that the rule leaves to another, by `unless`.
    #[inline(always)]
    fn gives_way(&mut self, state: State<'_>) -> bool {
        let Some((rule, goal)) =
            state.concludes.map(|(rule, goal)| (self.solver.rules.rule(rule), goal))
        else {
            return false;
        };
        !rule.unless.is_empty() && self.is_left_to_a_rival(rule, goal)
    }

    #[inline(never)]
    fn is_left_to_a_rival(&mut self, rule: &Rule, goal: usize) -> bool {
        rule.unless.iter().any(|&rival| {
            let slots = self.slots[goal..].iter().take(rule.conclusion.slots.len()).cloned();
            self.solver.conclusion_matches(
                self.solver.rules.rule(rival),
                &Term::build(rule.conclusion.form, slots),
            ) == Some(true)
        })
    }

    /// Whether a few tries prove what a `not` denies, of the goal as it stands.
    #[inline(never)]
    fn is_refuted(&mut self, rule: RuleId, goal: usize) -> bool {
        let (rule, own) = (self.solver.rules.rule(rule), self.slots.len());
        let (mark, variables) = (self.solver.mark(), self.solver.variables().mark());
        self.slots.extend_from_within(goal..goal + rule.conclusion.slots.len());
        rule.conclusion.outputs.iter().for_each(|slot| self.slots[own + slot] = Term::ERROR);
        let spare = self.fuel.saturating_sub(REFUTATION);
        self.fuel -= spare;
        let is_refuted = (0..3).any(|left| {
            let size = Size { left, ..Size::default() };
            let holds = self.apply(rule.after[0], own, size)
                && !self.solver.variables().has_changed_since(variables);
            self.solver.undo(&mark);
            holds
        });
        self.slots.truncate(own);
        self.fuel += spare;
        is_refuted
    }

    /// Repeats a random attempt while it fails cheaply. It gives `None` if trying again is no use.
    pub fn retry(
        &mut self,
        tries: u32,
        mut attempt: impl FnMut(&mut Self) -> Option<bool>,
    ) -> bool {
        let (mark, fuel) = (self.solver.mark(), self.fuel);
        for _ in 0..tries {
            match attempt(self) {
                Some(true) => return true,
                Some(false) if self.is_cheap_since(fuel) => _ = self.solver.undo(&mark),
                _ => break,
            }
        }
        false
    }

    /// Counts a failure as work, and says whether there has been little since there was so much `fuel`.
    pub fn is_cheap_since(&mut self, fuel: u64) -> bool {
        self.spend() && fuel - self.fuel < CHEAP
    }

    /// The size for one premise, and what is left for the others.
    fn divide(&mut self, budget: SizeBudget, size: Size) -> (Size, Size) {
        let taken = match budget {
            SizeBudget::Share(0) | SizeBudget::Part(0) => size.left,
            SizeBudget::Share(later) | SizeBudget::Part(later) => {
                self.random.below(2 * size.left / (later + 1) + 1).min(size.left)
            }
            SizeBudget::Statement if self.random.percent(ITEMS_THAT_NEST) => {
                self.random.low(size.left + 1).max(size.left.min(2))
            }
            SizeBudget::Definition => match self.random.below(8) {
                _ if size.left < 8 => size.left,
                0 | 1 if size.left < 16 => size.left,
                0..=5 => 1 + self.random.below(size.left.min(60) / 3),
                _ => 0,
            },
            SizeBudget::Statement
            | SizeBudget::Bounded
            | SizeBudget::Table
            | SizeBudget::Expression => 0,
        };
        let extra = match budget {
            SizeBudget::Expression => self.random.low(4),
            SizeBudget::Table if size.debt == 0 && size.overrun < 2 * SEQUENCE_OVERRUN => {
                self.random.below(5) / 2
            }
            _ => 0,
        };
        let is_last = size.is_last || budget == SizeBudget::Definition && taken == size.left;
        (
            Size { left: taken + extra + u32::from(is_last && !size.is_last), is_last, ..size },
            Size { left: size.left - taken, ..size },
        )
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
        let is_operand = state.compiled.operand.is_some_and(|(step, head)| {
            let variables = &*self.solver.primitives.variables;
            let context =
                self.slots[goal..].iter().find_map(|own| variables.resolve(own).context());
            step == frame.step && self.newest_type(context) == Some(head)
        });
        let tries = if matches!(budget, SizeBudget::Bounded | SizeBudget::Table) { 6 } else { 3 };
        let holds = self.retry(tries, |search| {
            // A statement or a part that fails would take all the others along, so it gets more chances.
            let chances = match budget {
                SizeBudget::Statement | SizeBudget::Definition => 4,
                SizeBudget::Part(_) => 3,
                _ => 1,
            };
            let forks = search.forks;
            let size = (0..chances).rev().find_map(|later| {
                let (own, left) = match is_operand && search.random.percent(80) {
                    true => (Size { left: 0, is_operand, ..state.size }, state.size),
                    false => search.divide(budget, Size { is_operand: false, ..state.size }),
                };
                match budget {
                    SizeBudget::Part(_) => search.derive_part((judgment, goal), own, later > 0),
                    _ => deep(|| search.derive_once(judgment, goal, own)),
                }
                .then_some(left)
            })?;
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

/// Of a hundred statements in a sequence, how many get a share of its size.
const ITEMS_THAT_NEST: u32 = 35;
