//! Makes a program use the names that it declares, and come back to those that it has just used.
//!
//! A fault in a declaration shows only where its name is used, often through another name. So a
//! small phrase may be given a target: a name that it is to look up.
//!
//! Invariant: a phrase that misses its target is kept after a few tries.

use super::size::Size;
use super::strategy::RandomSearch;
use crate::core::grammar::Role;
use crate::core::rules::RuleId;
use crate::core::term::{Atom, Constructor, Context};

/// A declaration or a lookup of a name.
#[derive(Clone, Copy)]
pub(super) struct Mention {
    pub name: Atom,
    /// The rule that declares it, unless this is a lookup.
    pub declarer: Option<RuleId>,
}

/// A name to look up, and how many mentions came before it was chosen.
#[derive(Clone, Copy)]
pub(super) struct Target {
    name: Atom,
    since: usize,
}

/// The binding that a goal is to make use of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Wanted {
    /// The root of its type.
    pub head: Constructor,
    /// Whether it is the target. If not, it is the newest, which is only to be taken apart.
    pub is_target: bool,
}

/// A phrase of a greater size would cost too much to make again. Its parts get targets.
const SMALL: u32 = 3;

/// How often a phrase is made, while it misses its target.
const TRIES: u32 = 3;

/// How many of the last mentions are searched for a declaration.
const RECENT: usize = 32;

impl<'s, 'a: 's> RandomSearch<'s, 'a> {
    /// Derives a goal, for which it may choose a target.
    #[inline]
    pub fn derive_with_target(&mut self, judgment: usize, goal: usize, size: Size) -> bool {
        let is_free = self.focus.targeting > 0 && size.left <= SMALL && self.target().is_none();
        let name = if is_free { self.choose_target(goal) } else { None };
        let Some(name) = name.filter(|&name| !self.avoided().contains(&Some(name))) else {
            return self.derive_once(judgment, goal, size);
        };
        let outer = self.target.replace(Target { name, since: self.mentions.len() });
        let mut tries = TRIES;
        let (mark, fuel) = (self.mark(), self.fuel);
        let holds = loop {
            let holds = self.derive_once(judgment, goal, size);
            tries -= 1;
            if !holds || tries == 0 || self.target().is_none() || !self.is_cheap_since(fuel) {
                break holds;
            }
            self.undo(&mark);
        };
        self.target = outer;
        holds
    }

    /// The target, unless it has been looked up.
    #[inline]
    pub fn target(&self) -> Option<Atom> {
        let Target { name, since } = self.target?;
        (!is_looked_up(name, &self.mentions[since..])).then_some(name)
    }

    /// A visible name: one that was declared twice, one that is unused, a recent one, or any.
    fn choose_target(&mut self, goal: usize) -> Option<Atom> {
        self.random.percent(self.focus.targeting).then_some(())?;
        let variables = &*self.solver.primitives.variables;
        let context =
            self.slots[goal..].iter().find_map(|slot| variables.resolve(slot).context())?;
        let is_visible = |name: &Atom| context.get(*name).is_some();
        let recent = self.mentions.iter().rev().take(RECENT);
        let name = match self.random.below(100) {
            85.. => Some(self.random.pick(&self.mentions)?.name),
            60.. => None,
            kind => {
                // A bit for each name. A clash only changes which one is chosen.
                let (mut declared, mut used) = (0_u64, 0_u64);
                let is_due = |&&Mention { name, declarer }: &&Mention| {
                    let bit = 1 << (name.bits % 64);
                    let is_due = if kind < 20 { declared & bit != 0 } else { used & bit == 0 };
                    *(if declarer.is_some() { &mut declared } else { &mut used }) |= bit;
                    declarer.is_some() && is_due && is_visible(&name) && self.random.percent(60)
                };
                recent.clone().find(is_due).map(|mention| mention.name)
            }
        };
        name.or_else(|| Some(recent.take(1 + self.random.low(8) as usize).next_back()?.name))
            .filter(is_visible)
    }

    /// Mostly, the names to use last: the one just used, since `x := x` shows nothing, and the one
    /// being defined, since few random recursions end.
    pub fn avoided(&mut self) -> [Option<Atom>; 2] {
        if !self.random.percent(self.focus.avoiding) {
            return [None; 2];
        }
        let used = self.mentions.last().filter(|mention| mention.declarer.is_none());
        let defined = self.definition.and_then(|start| self.mentions.get(start));
        [used, defined].map(|mention| Some(mention?.name))
    }

    /// Notes a declaration, after which rules that have failed may hold.
    pub fn declare(&mut self, mention: Mention) {
        self.mentions.push(mention);
        if mention.declarer.is_some() {
            self.failures.clear();
        }
    }

    /// A recent name that the same rule declared, so that hiding it changes what a use means.
    pub fn namesake(&mut self, rule: Option<RuleId>) -> Option<Atom> {
        let recent = self.mentions.iter().rev().take(RECENT);
        let alike = recent.filter(|mention| mention.declarer == rule);
        Some(alike.take(1 + self.random.low(4) as usize).last()?.name)
    }

    /// The binding that a goal in this context is to use, if any.
    #[inline]
    pub fn wanted(&self, context: Option<&Context<'a>>) -> Option<Wanted> {
        let (binding, is_target) = match self.target() {
            Some(name) => (context?.get(name)?, true),
            None => (context.filter(|_| self.focus.consumes)?.newest()?, false),
        };
        let mut own = self.solver.resolve(&binding.value);
        while matches!(self.solver.grammar().role(own.head()), Role::Forall) {
            own = self.solver.resolve(&own.child(1));
        }
        Some(Wanted { head: own.head(), is_target })
    }
}

fn is_looked_up(name: Atom, mentions: &[Mention]) -> bool {
    mentions.iter().any(|mention| mention.name == name && mention.declarer.is_none())
}
