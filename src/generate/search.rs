//! Derives a judgment whose phrase is still a hole, by choosing rules at random.
//!
//! Invariant: the search always ends. A goal gives one answer and is never resumed; only what was
//! cheap is tried again, and every rule that is tried uses up fuel.

use super::heap::{Cell, Heap, Id};
use super::random::Random;
use super::recipe::{Action, Recipe, Share, Temper};
use super::vocabulary::Vocabulary;
use crate::grammar::Grammar;
use crate::rules::RuleId;
use crate::session::Session;
use crate::stack::deep;
use crate::term::Atom;

/// The recipes of a language's rules.
pub(super) struct Cookbook {
    /// Indexed by [`RuleId`].
    pub recipes: Vec<Recipe>,
    /// For each judgment, the slot of its first context.
    pub contexts: Vec<Option<u32>>,
}

/// One attempt to make some claims true.
pub(super) struct Search<'s, 'a> {
    pub session: &'s mut Session<'a>,
    pub grammar: &'a Grammar,
    pub cookbook: &'s Cookbook,
    pub vocabulary: &'s Vocabulary,
    pub heap: &'s mut Heap,
    pub random: Random<'s>,
    /// How many more rules may be tried.
    pub fuel: u64,
    /// The rules that open goals have yet to try, each with its weight.
    pub options: Vec<(RuleId, u64)>,
    /// Names that are to be written as ones that rules ask for, such as `main`.
    pub renamed: Vec<(Atom, Atom)>,
    /// How many random choices have been made. Where there was none, trying again changes nothing.
    pub forks: u64,
    /// How many declarations the last goal's context had.
    pub declared: u32,
    /// For each rule, how many of its steps have ever been done. Empty unless a failure is to be
    /// explained.
    pub progress: Vec<Option<usize>>,
}

/// How large a derivation should be.
#[derive(Clone, Copy)]
pub(super) struct Size {
    /// Constructs to write, besides leaves.
    pub left: u32,
    /// Constructs above this goal that were written with no size left, since no leaf would do.
    pub debt: u8,
    /// Whether this goal is within the program's last function.
    pub is_last: bool,
}

/// A recipe that is being followed.
#[derive(Clone, Copy)]
pub(super) struct Frame<'s> {
    pub recipe: &'s Recipe,
    pub rule: Option<RuleId>,
    /// The first of its variables.
    pub variables: Id,
    /// The first slot of the goal that it concludes.
    pub goal: Id,
}

const MOST_DEBT: u8 = 3;

/// A failure that took less work than this is worth another try.
const CHEAP: u64 = 24;

/// Work after which a goal tries no further rule, for each unit of its size and one more.
const PATIENCE: u64 = 60;

impl<'s> Search<'s, '_> {
    /// Derives a judgment whose slots start at `goal`.
    fn derive(&mut self, judgment: usize, goal: Id, mut size: Size) -> bool {
        let (start, fuel) = (self.options.len(), self.fuel);
        let patience = PATIENCE * (u64::from(size.left) + 1);
        let mut total = self.offer(judgment, goal, size);
        let (mut derived, mut has_failed) = (false, false);
        while !derived && total > 0 && fuel - self.fuel < patience {
            let (rule, weight) = self.take_option(start, total);
            total -= weight;
            let temper = self.cookbook.recipes[rule.0 as usize].temper;
            let borrows = has_failed && size.left == 0 && temper.grows && temper.writes;
            let debt = size.debt + u8::from(borrows);
            if debt > MOST_DEBT || !self.spend() {
                continue;
            }
            let (mark, before) = (self.heap.mark(), self.fuel);
            let left = size.left.saturating_sub(temper.writes.into());
            derived = self.apply(rule, goal, Size { left, debt, ..size });
            if !derived {
                self.heap.undo(mark);
                has_failed = true;
                // Work that was wasted counts against the size, so that the next try is easier.
                let wasted = (before - self.fuel).saturating_sub(CHEAP);
                size.left -= wasted.min(u64::from(size.left.div_ceil(2))) as u32;
            }
        }
        self.options.truncate(start);
        derived
    }

    /// Lists the rules that could conclude a goal, and gives their total weight.
    fn offer(&mut self, judgment: usize, goal: Id, size: Size) -> u64 {
        let context = self.cookbook.contexts[judgment].and_then(|it| self.heap.context(goal + it));
        self.declared = context.map_or(self.declared, |context| context.size());
        let mut total = 0;
        'rules: for &rule in &self.session.language().rules().judgments[judgment].rules {
            let recipe = &self.cookbook.recipes[rule.0 as usize];
            let mut is_asked_for = false;
            for &(slot, head) in &recipe.heads {
                match self.heap.cell(goal + slot) {
                    Cell::Hole(domain) if self.heap.domains.has(domain, head) => {}
                    Cell::Node(own, ..) if own == head => is_asked_for = true,
                    Cell::Leaf(own, _) if own == head => {}
                    _ => continue 'rules,
                }
            }
            let weight =
                weight(recipe.temper, size, self.declared) << (2 * u32::from(is_asked_for));
            self.options.push((rule, weight));
            total += weight;
        }
        total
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

    fn apply(&mut self, rule: RuleId, goal: Id, size: Size) -> bool {
        let recipe = &self.cookbook.recipes[rule.0 as usize];
        let variables = self.heap.extend(recipe.variables.iter().map(|&it| Cell::Hole(it)));
        let mut slots = recipe.conclusion.iter().zip(goal..);
        let frame = Frame { recipe, rule: Some(rule), variables, goal };
        slots.all(|(template, slot)| self.heap.fit(self.grammar, template, variables, slot))
            && !self.gives_way(frame)
            && self.follow(frame, 0, size)
    }

    /// Whether the goal has become one that the rule leaves to another, by `unless`.
    fn gives_way(&self, frame: Frame<'_>) -> bool {
        frame.recipe.unless.iter().any(|&rule| {
            let other = &self.cookbook.recipes[rule.0 as usize];
            let inputs = &self.session.language().rules().rule(rule).conclusion.inputs;
            inputs.iter().all(|&slot| {
                let id = frame.goal + slot as Id;
                self.heap.has_shape(&other.conclusion[slot], &other.variables, id)
            })
        })
    }

    /// Does a recipe's steps from `index` on. A failure may leave holes filled.
    pub fn follow(&mut self, frame: Frame<'s>, index: usize, size: Size) -> bool {
        if let Some(done) = frame.rule.and_then(|it| self.progress.get_mut(it.0 as usize)) {
            *done = Some(index).max(*done);
        }
        let Some(step) = frame.recipe.steps.get(index) else { return true };
        let rest = &mut |search: &mut Self| search.follow(frame, index + 1, size);
        let variables = frame.variables;
        match &step.action {
            Action::Unify(left, right) => {
                let left = self.heap.build(left, variables);
                self.heap.fit(self.grammar, right, variables, left) && rest(self)
            }
            Action::Derive(judgment, slots, share) => {
                let goal = self.heap.build_all(slots, variables);
                let tries = if matches!(share, Share::Bounded | Share::Table) { 6 } else { 3 };
                self.retry(tries, |search| {
                    // A statement that fails would take all those after it along, so it gets more chances.
                    let chances = if matches!(share, Share::Item | Share::Unit) { 4 } else { 1 };
                    let forks = search.forks;
                    let left = (0..chances).find_map(|_| {
                        let (own, left) = search.divide(*share, size);
                        deep(|| search.derive(*judgment, goal, own)).then_some(left)
                    })?;
                    let had_choice = search.forks != forks;
                    let holds = !search.gives_way(frame) && search.follow(frame, index + 1, left);
                    (holds || had_choice).then_some(holds)
                })
            }
            Action::Lookup(slots) => {
                let [context, key, value] =
                    slots.each_ref().map(|it| self.heap.build(it, variables));
                self.lookup(context, key, Some(value), rest)
            }
            Action::Test(condition, slots) => {
                let sides = slots.each_ref().map(|it| self.heap.build(it, variables));
                self.test(*condition, sides, rest)
            }
            Action::Apply(head, operation, arguments, result) => {
                let first = self.heap.build_all(arguments, variables);
                self.operate((*head, *operation), first, variables + result, rest)
            }
        }
    }

    /// Repeats a random attempt while it fails cheaply. It gives `None` if trying again is no use.
    pub fn retry(
        &mut self,
        tries: u32,
        mut attempt: impl FnMut(&mut Self) -> Option<bool>,
    ) -> bool {
        let (mark, fuel) = (self.heap.mark(), self.fuel);
        for _ in 0..tries {
            match attempt(self) {
                Some(true) => return true,
                Some(false) if self.is_cheap_since(fuel) => self.heap.undo(mark),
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
    fn divide(&mut self, share: Share, size: Size) -> (Size, Size) {
        let taken = match share {
            Share::Part(0) => size.left,
            Share::Part(later) => self.random.below(2 * size.left / (later + 1) + 1).min(size.left),
            Share::Item if self.random.percent(ITEMS_THAT_NEST) => {
                self.random.low(size.left + 1).max(size.left.min(2))
            }
            Share::Unit => match self.random.below(8) {
                _ if size.left < 8 => size.left,
                0 | 1 if size.left < 16 => size.left,
                0..=5 => 1 + self.random.below(size.left.min(60) / 3),
                _ => 0,
            },
            Share::Item | Share::Bounded | Share::Table | Share::Aside => 0,
        };
        let extra = match share {
            Share::Aside => self.random.low(4),
            Share::Table if size.debt == 0 => self.random.below(5) / 2,
            _ => 0,
        };
        let is_last = size.is_last || share == Share::Unit && taken == size.left;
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

/// Of a hundred statements in a sequence, how many get a share of its size.
const ITEMS_THAT_NEST: u32 = 35;

/// How likely a rule is, for a goal of this size in a context with so many declarations.
fn weight(temper: Temper, size: Size, declared: u32) -> u64 {
    let fit = match size.left {
        _ if temper.is_demanded && size.is_last => 4_096,
        _ if temper.is_demanded => 1,
        0 if temper.is_costly => 1,
        0 => 64,
        _ if temper.is_chain => 256 * u64::from(size.left).pow(if size.left > 32 { 2 } else { 1 }),
        // A leaf would throw the whole size away.
        _ if temper.grows => 64 * u64::from(1 + size.left / 16),
        _ => 2,
    };
    // Declarations come first, and then statements use them.
    let need = match declared {
        _ if !temper.declares => 8,
        0 => 64,
        1 => 12,
        2 => 4,
        _ => 2,
    };
    u64::from(temper.weight) * fit * need
}
