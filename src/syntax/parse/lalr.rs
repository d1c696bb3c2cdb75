//! Builds an LALR(1) table.
//!
//! Invariant: a conflict is resolved only by a declared precedence, or by joining a token such as
//! `else` to the nearest open phrase. Any other is an error.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::ambiguity::Conflict;
use super::bnf::{Bnf, Build, END, Element, Rule, Terminal};
use crate::core::grammar::propagate;

/// A row's offset in the table.
pub(super) type State = u32;

#[derive(Debug)]
pub(super) struct Table {
    /// A row for each state: a column for each terminal, then one for each nonterminal.
    cells: Vec<i32>,
    terminals: usize,
    /// The terminals that each nonterminal can start with.
    pub first: Vec<FixedBitSet>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    Shift(State),
    Reduce(usize),
    Error,
}

/// A rule, and how much of it has been read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Item {
    pub rule: u32,
    pub dot: u32,
}

/// A state of the LR(0) automaton.
struct ItemSet {
    kernel: Vec<Item>,
    /// The lookahead set of the first kernel item; the others follow it.
    first_set: usize,
    transitions: Vec<(Element, usize)>,
    /// Each finished rule, with its lookahead set.
    reductions: Vec<(u32, usize)>,
    /// The state and the symbol that first led here.
    parent: Option<(usize, Element)>,
}

struct Builder<'p> {
    bnf: &'p Bnf,
    rules_of: Vec<Vec<u32>>,
    first: Vec<FixedBitSet>,
    nullable: Vec<bool>,
    states: Vec<ItemSet>,
    by_kernel: FxHashMap<Vec<Item>, usize>,
    lookaheads: Vec<FixedBitSet>,
    /// Pairs of lookahead sets, of which the first includes the second.
    inclusions: Vec<(usize, usize)>,
}

impl Table {
    pub fn new(bnf: &Bnf) -> Result<Self, Conflict> {
        let mut builder = Builder::new(bnf);
        builder.intern(&[Item { rule: 0, dot: 0 }], None);
        builder.lookaheads[0].insert(usize::from(END));
        let mut next = 0;
        while next < builder.states.len() {
            builder.expand(next);
            next += 1;
        }
        propagate(&mut builder.lookaheads, &builder.inclusions);
        builder.table()
    }

    #[inline]
    pub fn action(&self, state: State, terminal: Terminal) -> Action {
        match self.cells[state as usize + usize::from(terminal)] {
            0 => Action::Error,
            shift @ 1.. => Action::Shift(shift as State),
            reduce => Action::Reduce(!reduce as usize),
        }
    }

    #[inline]
    pub fn goto(&self, state: State, nonterminal: u16) -> State {
        self.cells[state as usize + self.terminals + usize::from(nonterminal)] as State
    }
}

impl<'p> Builder<'p> {
    fn new(bnf: &'p Bnf) -> Self {
        let count = bnf.nonterminals.len();
        let mut builder = Self {
            bnf,
            rules_of: vec![Vec::new(); count],
            first: vec![FixedBitSet::with_capacity(bnf.terminals()); count],
            nullable: vec![false; count],
            states: Vec::new(),
            by_kernel: FxHashMap::default(),
            lookaheads: Vec::new(),
            inclusions: Vec::new(),
        };
        for (index, rule) in bnf.rules.iter().enumerate() {
            builder.rules_of[usize::from(rule.left)].push(index as u32);
        }
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for rule in bnf.rules.iter().rev() {
                let left = usize::from(rule.left);
                let mut first = builder.first[left].clone();
                let nullable = builder.add_first(&rule.right, &mut first) || builder.nullable[left];
                changed |= nullable != builder.nullable[left] || first != builder.first[left];
                builder.nullable[left] = nullable;
                builder.first[left] = first;
            }
        }
        builder
    }

    fn empty_set(&self) -> FixedBitSet {
        FixedBitSet::with_capacity(self.bnf.terminals())
    }

    fn rule(&self, item: Item) -> &'p Rule {
        &self.bnf.rules[item.rule as usize]
    }

    /// Adds the terminals that can start `elements`, and says whether they can all be empty.
    fn add_first(&self, elements: &[Element], set: &mut FixedBitSet) -> bool {
        elements.iter().all(|element| match *element {
            Element::Terminal(terminal) => {
                set.insert(usize::from(terminal));
                false
            }
            Element::Nonterminal(nonterminal) => {
                set.union_with(&self.first[usize::from(nonterminal)]);
                self.nullable[usize::from(nonterminal)]
            }
        })
    }

    fn intern(&mut self, kernel: &[Item], parent: Option<(usize, Element)>) -> usize {
        if let Some(&known) = self.by_kernel.get(kernel) {
            return known;
        }
        let first_set = self.lookaheads.len();
        self.lookaheads.resize(first_set + kernel.len(), self.empty_set());
        self.by_kernel.insert(kernel.to_vec(), self.states.len());
        let (kernel, transitions, reductions) = (kernel.to_vec(), Vec::new(), Vec::new());
        self.states.push(ItemSet { kernel, first_set, transitions, reductions, parent });
        self.states.len() - 1
    }

    /// Finds a state's closure and transitions. The items of a nonterminal share a lookahead set.
    fn expand(&mut self, state: usize) {
        let item_set = &self.states[state];
        let mut items: Vec<_> = item_set.kernel.iter().copied().zip(item_set.first_set..).collect();
        let mut set_of = vec![None; self.rules_of.len()];
        let mut advanced = Vec::new();
        let mut next = 0;
        while let Some(&(item, set)) = items.get(next) {
            next += 1;
            let Some((&element, rest)) = self.rule(item).right[item.dot as usize..].split_first()
            else {
                self.states[state].reductions.push((item.rule, set));
                continue;
            };
            advanced.push((element, Item { dot: item.dot + 1, ..item }, set));
            let Element::Nonterminal(nonterminal) = element else { continue };
            let inner = *set_of[usize::from(nonterminal)].get_or_insert_with(|| {
                let (inner, rules) =
                    (self.lookaheads.len(), &self.rules_of[usize::from(nonterminal)]);
                items.extend(rules.iter().map(|&rule| (Item { rule, dot: 0 }, inner)));
                self.lookaheads.push(self.empty_set());
                inner
            });
            let mut lookahead = std::mem::take(&mut self.lookaheads[inner]);
            if self.add_first(rest, &mut lookahead) {
                self.inclusions.push((inner, set));
            }
            self.lookaheads[inner] = lookahead;
        }
        advanced.sort_unstable();
        for group in advanced.chunk_by(|(left, _, _), (right, _, _)| left == right) {
            let (element, _, _) = group[0];
            let kernel: Vec<Item> = group.iter().map(|&(_, item, _)| item).collect();
            let target = self.intern(&kernel, Some((state, element)));
            let sets = group.iter().map(|&(_, _, set)| set);
            self.inclusions.extend((self.states[target].first_set..).zip(sets));
            self.states[state].transitions.push((element, target));
        }
    }

    fn table(self) -> Result<Table, Conflict> {
        let terminals = self.bnf.terminals();
        let width = terminals + self.rules_of.len();
        let mut cells = vec![0; width * self.states.len()];
        for (state, (item_set, row)) in self.states.iter().zip(cells.chunks_mut(width)).enumerate()
        {
            for &(element, target) in &item_set.transitions {
                let column = match element {
                    Element::Terminal(terminal) => usize::from(terminal),
                    Element::Nonterminal(nonterminal) => terminals + usize::from(nonterminal),
                };
                row[column] = (self.past_unit_rules(item_set, target) * width) as i32;
            }
            for &(rule, set) in &item_set.reductions {
                let finished = &self.bnf.rules[rule as usize];
                let lookaheads = self.lookaheads[set].ones();
                for terminal in lookaheads.filter(|&terminal| {
                    !self.bnf.needs_brackets_before(finished, terminal as Terminal)
                }) {
                    let reduce = !(rule as i32);
                    row[terminal] = match row[terminal] {
                        0 => reduce,
                        shift @ 1.. => match self.resolve(state, rule, terminal)? {
                            Action::Shift(_) => shift,
                            Action::Reduce(_) => reduce,
                            Action::Error => 0,
                        },
                        other => {
                            let dot = self.bnf.rules[!other as usize].right.len() as u32;
                            let rival = Item { rule: !other as u32, dot };
                            return Err(self.conflict(state, rule, rival, terminal));
                        }
                    };
                }
            }
        }
        Ok(Table { cells, terminals, first: self.first })
    }

    /// Where a transition from `from` leads once the rules that build nothing, such as `e ::= x`,
    /// are reduced. If nothing else can happen on the way, the parser need not take those steps.
    fn past_unit_rules(&self, from: &ItemSet, mut target: usize) -> usize {
        while let [item] = self.states[target].kernel[..]
            && let rule @ Rule { build: Build::Same, .. } = self.rule(item)
            && rule.right.len() == 1
            && let left = Element::Nonterminal(rule.left)
            && let Some(&(_, next)) = from.transitions.iter().find(|(read, _)| *read == left)
        {
            target = next;
        }
        target
    }

    /// Chooses between finishing a rule and reading `terminal`.
    fn resolve(&self, state: usize, finished: u32, terminal: usize) -> Result<Action, Conflict> {
        let done = &self.bnf.rules[finished as usize];
        let mut choice = None;
        for &item in &self.states[state].kernel {
            let open = self.rule(item);
            let (read, unread) = open.right.split_at(item.dot as usize);
            let shifts = match unread.first() {
                Some(&Element::Terminal(next)) => usize::from(next) == terminal,
                _ => {
                    let mut first = self.empty_set();
                    self.add_first(unread, &mut first);
                    first.contains(terminal)
                }
            };
            if !shifts {
                continue;
            }
            let dangles = read == done.right
                && matches!(
                    (read.last(), unread[0]),
                    (Some(Element::Nonterminal(_)), Element::Terminal(_))
                );
            let action = match (done.precedence, open.precedence) {
                _ if dangles && open.left == done.left => Some(Action::Shift(0)),
                (Some(before), Some(after)) if item.dot == 1 => Some(match () {
                    _ if before.level >= after.left_bound() => Action::Reduce(0),
                    _ if after.level >= before.right_bound() => Action::Shift(0),
                    _ => Action::Error,
                }),
                _ => None,
            };
            if action.is_none() || choice.is_some_and(|earlier| Some(earlier) != action) {
                return Err(self.conflict(state, finished, item, terminal));
            }
            choice = action;
        }
        Ok(choice.unwrap_or(Action::Shift(0)))
    }

    fn conflict(&self, state: usize, finished: u32, rival: Item, terminal: usize) -> Conflict {
        let path =
            std::iter::successors(self.states[state].parent, |&(from, _)| self.states[from].parent);
        let mut read: Vec<Element> = path.map(|(_, element)| element).collect();
        read.reverse();
        Conflict { read, next: terminal as Terminal, finished: finished as usize, rival }
    }
}
