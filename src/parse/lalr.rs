//! Builds an LALR(1) table.
//!
//! Invariant: a conflict is settled only by a declared precedence, or by joining a token such as
//! `else` to the nearest open phrase. Any other is an error.

use fixedbitset::FixedBitSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::ambiguity::Conflict;
use super::plain::{Build, END, Element, PlainGrammar, Rule, Terminal};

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

struct Node {
    kernel: Vec<Item>,
    /// The lookahead set of the first kernel item; the others follow it.
    first_set: usize,
    moves: Vec<(Element, usize)>,
    /// Each finished rule, with its lookahead set.
    reductions: Vec<(u32, usize)>,
    /// The state and the move that first led here.
    parent: Option<(usize, Element)>,
}

struct Builder<'p> {
    plain: &'p PlainGrammar,
    rules_of: Vec<Vec<u32>>,
    first: Vec<FixedBitSet>,
    nullable: Vec<bool>,
    nodes: Vec<Node>,
    by_kernel: FxHashMap<Vec<Item>, usize>,
    lookaheads: Vec<FixedBitSet>,
    /// Pairs of lookahead sets, of which the second includes the first.
    flows: Vec<(usize, usize)>,
}

impl Table {
    pub fn new(plain: &PlainGrammar) -> Result<Self, Conflict> {
        let mut builder = Builder::new(plain);
        builder.node(&[Item { rule: 0, dot: 0 }], None);
        builder.lookaheads[0].insert(usize::from(END));
        let mut next = 0;
        while next < builder.nodes.len() {
            builder.expand(next);
            next += 1;
        }
        builder.propagate();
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
    fn new(plain: &'p PlainGrammar) -> Self {
        let count = plain.nonterminals.len();
        // A grammar has about twice as many states as rules.
        let states = 2 * plain.rules.len();
        let mut builder = Self {
            plain,
            rules_of: vec![Vec::new(); count],
            first: vec![FixedBitSet::with_capacity(plain.terminals()); count],
            nullable: vec![false; count],
            nodes: Vec::with_capacity(states),
            by_kernel: FxHashMap::with_capacity_and_hasher(states, FxBuildHasher),
            lookaheads: Vec::new(),
            flows: Vec::new(),
        };
        for (index, rule) in plain.rules.iter().enumerate() {
            builder.rules_of[usize::from(rule.left)].push(index as u32);
        }
        let (mut changed, mut first) = (true, builder.empty_set());
        while std::mem::take(&mut changed) {
            for rule in plain.rules.iter().rev() {
                let left = usize::from(rule.left);
                first.clone_from(&builder.first[left]);
                let nullable = builder.add_first(&rule.right, &mut first) || builder.nullable[left];
                changed |= nullable != builder.nullable[left] || first != builder.first[left];
                builder.nullable[left] = nullable;
                std::mem::swap(&mut builder.first[left], &mut first);
            }
        }
        builder
    }

    fn empty_set(&self) -> FixedBitSet {
        FixedBitSet::with_capacity(self.plain.terminals())
    }

    fn rule(&self, item: Item) -> &'p Rule {
        &self.plain.rules[item.rule as usize]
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

    fn node(&mut self, kernel: &[Item], parent: Option<(usize, Element)>) -> usize {
        if let Some(&known) = self.by_kernel.get(kernel) {
            return known;
        }
        let first_set = self.lookaheads.len();
        self.lookaheads.resize(first_set + kernel.len(), self.empty_set());
        self.by_kernel.insert(kernel.to_vec(), self.nodes.len());
        let (moves, reductions) = (Vec::new(), Vec::new());
        self.nodes.push(Node { kernel: kernel.to_vec(), first_set, moves, reductions, parent });
        self.nodes.len() - 1
    }

    /// Finds a state's closure and its moves. The items of one nonterminal share a lookahead set.
    fn expand(&mut self, state: usize) {
        let node = &self.nodes[state];
        let mut items = Vec::with_capacity(self.plain.rules.len().min(64));
        items.extend(node.kernel.iter().copied().zip(node.first_set..));
        let mut set_of = vec![None; self.rules_of.len()];
        let mut advanced = Vec::with_capacity(items.capacity());
        let mut next = 0;
        while let Some(&(item, set)) = items.get(next) {
            next += 1;
            let Some((&element, rest)) = self.rule(item).right[item.dot as usize..].split_first()
            else {
                self.nodes[state].reductions.push((item.rule, set));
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
                self.flows.push((set, inner));
            }
            self.lookaheads[inner] = lookahead;
        }
        advanced.sort_unstable();
        let mut kernel = Vec::with_capacity(advanced.len());
        self.nodes[state].moves.reserve(advanced.len());
        for group in advanced.chunk_by(|a, b| a.0 == b.0) {
            kernel.clear();
            kernel.extend(group.iter().map(|it| it.1));
            let target = self.node(&kernel, Some((state, group[0].0)));
            self.flows.extend(group.iter().map(|it| it.2).zip(self.nodes[target].first_set..));
            self.nodes[state].moves.push((group[0].0, target));
        }
    }

    fn propagate(&mut self) {
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &(from, to) in &self.flows {
                if let Ok([from, to]) = self.lookaheads.get_disjoint_mut([from, to])
                    && !from.is_subset(to)
                {
                    to.union_with(from);
                    changed = true;
                }
            }
        }
    }

    fn table(self) -> Result<Table, Conflict> {
        let terminals = self.plain.terminals();
        let width = terminals + self.rules_of.len();
        let mut cells = vec![0; width * self.nodes.len()];
        for (state, (node, row)) in self.nodes.iter().zip(cells.chunks_mut(width)).enumerate() {
            for &(element, target) in &node.moves {
                let column = match element {
                    Element::Terminal(terminal) => usize::from(terminal),
                    Element::Nonterminal(nonterminal) => terminals + usize::from(nonterminal),
                };
                row[column] = (self.past_unit_rules(node, target) * width) as i32;
            }
            for &(rule, set) in &node.reductions {
                let finished = &self.plain.rules[rule as usize];
                let lookaheads = self.lookaheads[set].ones();
                for terminal in lookaheads.filter(|&it| !self.plain.bars(finished, it as Terminal))
                {
                    let reduce = !(rule as i32);
                    row[terminal] = match row[terminal] {
                        0 => reduce,
                        shift @ 1.. => match self.settle(state, rule, terminal)? {
                            Action::Shift(_) => shift,
                            Action::Reduce(_) => reduce,
                            Action::Error => 0,
                        },
                        other => {
                            let dot = self.plain.rules[!other as usize].right.len() as u32;
                            return Err(self.conflict(
                                state,
                                rule,
                                Item { rule: !other as u32, dot },
                                terminal,
                            ));
                        }
                    };
                }
            }
        }
        Ok(Table { cells, terminals, first: self.first })
    }

    /// Where a move from `from` leads once the rules that build nothing, such as `e ::= x`, are
    /// reduced. If nothing else can happen on the way, the parser need not take those steps.
    fn past_unit_rules(&self, from: &Node, mut target: usize) -> usize {
        while let [item] = self.nodes[target].kernel[..]
            && let rule @ Rule { build: Build::Same, .. } = self.rule(item)
            && rule.right.len() == 1
            && let Some(next) = from.moves.iter().find(|it| it.0 == Element::Nonterminal(rule.left))
        {
            target = next.1;
        }
        target
    }

    /// Chooses between finishing a rule and reading `terminal`.
    fn settle(&self, state: usize, finished: u32, terminal: usize) -> Result<Action, Conflict> {
        let done = &self.plain.rules[finished as usize];
        let mut choice = None;
        for &item in &self.nodes[state].kernel {
            let open = self.rule(item);
            let (read, unread) = open.right.split_at(item.dot as usize);
            let reads_it = match unread.first() {
                Some(&Element::Terminal(next)) => usize::from(next) == terminal,
                _ => {
                    let mut first = self.empty_set();
                    self.add_first(unread, &mut first);
                    first.contains(terminal)
                }
            };
            if !reads_it {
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
            std::iter::successors(self.nodes[state].parent, |step| self.nodes[step.0].parent);
        let mut read: Vec<Element> = path.map(|step| step.1).collect();
        read.reverse();
        Conflict { read, next: terminal as Terminal, finished: finished as usize, rival }
    }
}
