//! Finds every phrase that starts at each place of a lattice, from the last place to the first.
//!
//! Invariant: when a place is filled, all later ones are complete. So only a production's first
//! written part needs a work list, and left recursion needs nothing more.

mod item;
mod nearest;
mod readings;
mod sorts;

use std::ops::Range;

use self::item::{Body, Child, Class, Item};
use super::lattice::{Kind, Lattice};
use super::{AT_START, Corner, Misplaced, Misreading, NESTED, Notation, Reading};
use crate::core::builtin::{Connective, Operation};
use crate::core::grammar::{
    Derived, Edges, Grammar, Pattern, Role, SortId, SortKind, Surroundings, Symbol,
};
use crate::core::term::Constructor;
use crate::limits;
use crate::text::Span;

pub(super) struct Chart<'c> {
    notation: &'c Notation,
    grammar: &'c Grammar,
    lattice: &'c Lattice,
    /// See [`Reading::Lenient`].
    lenient: bool,
    /// Whether the text has a `⟦` at all.
    computes: bool,
    items: Vec<Item>,
    /// The items that start at each place.
    starts: Vec<Range<usize>>,
    children: Vec<Child>,
    /// The children of the production that is being matched.
    matched: Vec<Child>,
    place: usize,
    /// The [`super::token_bit`] of each token from that place on, and [`AT_START`] if it is the first.
    ahead: u128,
    work: usize,
}

/// A dotted production: one that is matched up to a part.
#[derive(Clone, Copy)]
struct Dotted {
    constructor: Constructor,
    part: usize,
    place: usize,
    span: Span,
    cost: u32,
    misplaced: Option<Misplaced>,
}

/// The cost of reading one word. The smaller penalties only break ties.
const WORD: u32 = 4;

impl<'c> Chart<'c> {
    pub fn fill(
        notation: &'c Notation,
        grammar: &'c Grammar,
        lattice: &'c Lattice,
        reading: Reading,
    ) -> Result<Self, Misreading> {
        let starts = vec![0..0; lattice.end() + 1];
        let (items, children, matched) =
            (Vec::with_capacity(32), Vec::with_capacity(32), Vec::new());
        let bracket = grammar.find_token("⟦");
        let computes =
            (0..lattice.end()).any(|place| lattice.token(place, bracket).next().is_some());
        let mut chart = Self {
            computes,
            notation,
            grammar,
            lattice,
            lenient: reading == Reading::Lenient,
            items,
            starts,
            children,
            matched,
            place: 0,
            ahead: if reading == Reading::Nested { AT_START | NESTED } else { 0 },
            work: 0,
        };
        for place in (0..lattice.end()).rev() {
            let first = chart.items.len();
            (chart.place, chart.starts[place]) = (place, first..first);
            chart.ahead |= if place == 0 { AT_START } else { 0 };
            lattice.at(place).iter().for_each(|word| chart.ahead |= word.token_bit());
            chart.scan();
            let mut next = first;
            while next < chart.items.len() {
                chart.project(next);
                if chart.work > limits::NOTATION_WORK
                    || chart.items[next].depth > limits::NOTATION_DEPTH
                {
                    return Err(Misreading::TooLong);
                }
                next += 1;
            }
            chart.starts[place].end = next;
        }
        Ok(chart)
    }

    /// Adds the items that start with a word.
    fn scan(&mut self) {
        let (grammar, notation) = (self.grammar, self.notation);
        for word in self.lattice.at(self.place) {
            let leaf = |class, cost, body| Item::new(class, word.end, word.span, cost, body);
            match word.kind {
                Kind::Variable(_, sort) => {
                    self.add(leaf(Class::Sort(sort), WORD, Body::Word(word.kind)))
                }
                Kind::Bound(atom, sort) => {
                    self.add(leaf(Class::Sort(sort), 2 * WORD, Body::Word(Kind::Atom(atom))))
                }
                Kind::Atom(atom) => {
                    // A token wins over a name or a numeral, and a unary minus over a sign.
                    let is_signed = atom.as_float().is_some_and(f64::is_sign_negative)
                        || atom.as_integer() == Some(0) && word.span.range().len() > 1;
                    let is_name = matches!(atom.head, Constructor::NAME | Constructor::TYPEVAR);
                    let is_token = self.lattice.at(self.place).iter().any(|other| {
                        other.span == word.span && matches!(other.kind, Kind::Token(_))
                    });
                    let penalty = match atom.head {
                        // A name wins over a type variable without its quote.
                        Constructor::VARIABLE if word.span.range().len() == 1 => 2,
                        _ => u32::from(is_name || is_token && atom.as_integer().is_some()),
                    };
                    let cost = if is_signed { 2 * WORD + 1 } else { WORD + penalty };
                    self.add(leaf(Class::Node(atom.head), cost, Body::Word(word.kind)));
                }
                Kind::Token(token) => {
                    // Outside rules, prefer to read `[[1]]` and `f(eps)` as the program's syntax.
                    let text = grammar.token(token).text.as_str();
                    let is_spelt =
                        matches!(text, "⟦" | "ε") && word.span.range().len() != text.len();
                    let cost = if is_spelt && !self.lattice.is_rule { 5 * WORD } else { WORD };
                    for &(head, part) in notation.by_token.get(&token).into_iter().flatten() {
                        if !self.is_possible(head) {
                            continue;
                        }
                        let begun = self.begin((head, part), word.span);
                        let (place, cost) = (word.end, begun.cost + cost);
                        self.advance(Dotted { part: part + 1, place, cost, ..begun });
                    }
                    match text {
                        "(" => self.parenthesize(word.span, word.end),
                        "ε" => {
                            for sort in grammar
                                .declared_sorts()
                                .filter(|&sort| !grammar.is_map(sort) && !grammar.is_set(sort))
                            {
                                if let Some(head) =
                                    notation.empty[sort.index()].as_ref().and_then(Pattern::head)
                                {
                                    self.add(leaf(Class::Node(head), cost, Body::Empty(sort)));
                                }
                            }
                        }
                        _ => {}
                    }
                }
            }
        }
    }

    /// Any phrase may be put in parentheses, where the grammar gives them no other meaning.
    fn parenthesize(&mut self, open: Span, inside: usize) {
        let close = self.grammar.find_token(")");
        for index in self.starts[inside].clone() {
            let inner = self.items[index];
            for word in self.lattice.token(inner.end, close).filter(|_| !inner.superseded) {
                let (span, cost) = (open.join(word.span), inner.cost + 3 * WORD);
                let item = Item::new(inner.class, word.end, span, cost, Body::Parentheses(index));
                let (depth, misplaced) = (inner.depth + 1, inner.misplaced);
                self.add(Item { bracketed: true, narrow: inner.narrow, depth, misplaced, ..item });
            }
        }
    }

    /// Adds the items that start with another item.
    fn project(&mut self, index: usize) {
        let (notation, item) = (self.notation, self.items[index].at_root());
        let fitting = |chart: &Self| {
            let slots = notation.by_slot.iter().enumerate();
            slots
                .filter(|(_, (sort, _))| chart.lenient || chart.accepts(*sort, &item))
                .map(|(slot, _)| slot)
                .collect::<Vec<_>>()
        };
        let uncached;
        let slots = match item.class {
            Class::Node(head) if !item.bracketed && !self.lenient => {
                notation.slots_for[head.index()].get_or_init(|| fitting(self))
            }
            Class::Sort(sort) if !self.lenient => notation.slots_for
                [self.grammar.productions.len() + sort.index()]
            .get_or_init(|| fitting(self)),
            _ => {
                uncached = fitting(self);
                &uncached
            }
        };
        for (sort, corners) in slots.iter().map(|&slot| &notation.by_slot[slot]) {
            if *sort == SortId::ARITHMETIC && !self.computes {
                continue;
            }
            for &(head, part) in corners {
                if !self.is_possible(head) {
                    continue;
                }
                // Most productions fail at once, on the token after the slot.
                let production = self.grammar.production(head);
                let next = production.parts.get(part + 1).and_then(|next| next.symbol.token());
                if next.is_none()
                    || self.lattice.token(item.end, next).next().is_some()
                    || production.is_chain()
                {
                    let dotted = self.begin((head, part), item.span);
                    self.fill_slot(dotted, *sort, index);
                }
            }
        }
    }

    /// Whether a production could start here: all its tokens are still to come.
    #[inline]
    fn is_possible(&self, constructor: Constructor) -> bool {
        self.notation.needs[constructor.index()] & !self.ahead == 0
    }

    fn begin(&mut self, (constructor, part): Corner, span: Span) -> Dotted {
        self.matched.clear();
        let omitted = &self.grammar.production(constructor).slots[..part];
        self.matched.extend(omitted.iter().copied().map(Child::Omitted));
        Dotted { constructor, part, place: self.place, span, cost: part as u32, misplaced: None }
    }

    fn advance(&mut self, dotted: Dotted) {
        self.work += 1;
        let production = self.grammar.production(dotted.constructor);
        let next = Dotted { part: dotted.part + 1, ..dotted };
        match production.parts.get(dotted.part).map(|part| part.symbol) {
            _ if self.work > limits::NOTATION_WORK => {}
            None => self.finish(dotted),
            Some(Symbol::Token(token)) => {
                for word in self.lattice.token(dotted.place, Some(token)) {
                    let (span, cost) = (next.span.join(word.span), next.cost + WORD);
                    self.advance(Dotted { place: word.end, span, cost, ..next });
                }
                if production.role == Role::Sequence && self.ends_in_brace(dotted) {
                    self.advance(Dotted { cost: next.cost + 2 * WORD, ..next });
                }
            }
            Some(Symbol::Slot(sort)) => {
                for index in self.starts[dotted.place].clone() {
                    if self.lenient || self.accepts(sort, &self.items[index]) {
                        self.fill_slot(dotted, sort, index);
                    }
                }
                let Dotted { constructor, part, .. } = dotted;
                if self.notation.omitted(self.grammar, constructor, part).is_some() {
                    self.matched.push(Child::Omitted(sort));
                    self.advance(Dotted { cost: next.cost + 1, ..next });
                    self.matched.pop();
                }
            }
        }
    }

    fn ends_in_brace(&self, dotted: Dotted) -> bool {
        let brace = self.grammar.find_token("}");
        dotted.place > 0
            && self.lattice.token(dotted.place - 1, brace).any(|word| word.end == dotted.place)
    }

    fn fill_slot(&mut self, dotted: Dotted, sort: SortId, index: usize) {
        let item = self.items[index];
        let wrong = (!self.accepts(sort, &item)).then(|| Misplaced {
            span: item.span,
            found: self.sort(&item),
            expected: sort,
        });
        let blamed = [dotted.misplaced, item.misplaced, wrong];
        let is_tolerated = |Misplaced { found, expected, .. }| {
            self.lenient
                && found.min(expected) > SortId::PREMISE
                && ![expected, self.grammar.production(dotted.constructor).sort]
                    .into_iter()
                    .any(|sort| self.is_unnamed_set(sort))
        };
        if item.superseded
            || wrong.is_some_and(|misplaced| !is_tolerated(misplaced))
            || blamed.iter().flatten().count() > 1
        {
            return;
        }
        self.matched.push(Child::Item(index));
        self.advance(Dotted {
            part: dotted.part + 1,
            place: item.end,
            span: dotted.span.join(item.span),
            cost: dotted.cost + item.cost + 2 * WORD * u32::from(self.is_other_kind(sort, &item)),
            misplaced: blamed.into_iter().flatten().next(),
            ..dotted
        });
        self.matched.pop();
    }

    fn finish(&mut self, dotted: Dotted) {
        let (grammar, constructor) = (self.grammar, dotted.constructor);
        let production = grammar.production(constructor);
        let child = |slot: usize| match self.matched.get(slot) {
            Some(&Child::Item(index)) => Some(&self.items[index]),
            _ => None,
        };
        let precedence = grammar.precedence(production, |slot| match child(slot)?.class {
            Class::Node(head) => Some(head),
            _ => None,
        });
        let slots = production.symbols().enumerate().filter(|(_, symbol)| symbol.slot().is_some());
        let mut depth = 0;
        for (part, item) in
            slots.enumerate().filter_map(|(slot, (part, _))| Some((part, child(slot)?)))
        {
            let inside = grammar.in_call(constructor, part).unwrap_or_else(|| {
                grammar.inside(constructor, precedence, part, Surroundings::alone(SortId::ANY))
            });
            let is_sequence = !item.bracketed
                && matches!(item.class, Class::Node(head) if *grammar.role(head) == Role::Sequence);
            if !grammar.fits(item.edges, inside) || is_sequence && !inside.takes_sequence {
                return;
            }
            depth = depth.max(item.depth + 1);
        }
        let edges = |slot: usize| child(slot).map_or(Edges::CLOSED, |item| item.edges);
        let (first, last) = (edges(0), edges(production.slots.len().saturating_sub(1)));
        let edges = grammar.edges(constructor, precedence, first, last);
        let inner = |slot| child(slot).map(|item| (item.class, item.bracketed));
        let own = Some((Class::Node(constructor), false));
        let compares = |item: &Item| matches!(item.body, Body::Production(head, _) if grammar.role(head).compares());
        let (kind, penalty) = match &production.role {
            Role::Group => (inner(0).map(|(class, _)| (class, true)), 0),
            Role::Spelling(meaning) => match meaning.variable() {
                Some(slot) => (inner(slot.index()), 1),
                None if grammar.is_map(production.sort) || grammar.is_set(production.sort) => {
                    (Some((Class::Sort(production.sort), false)), 1)
                }
                None => (meaning.head().map(|head| (Class::Node(head), false)), 1),
            },
            // Without `@true` and `@false`, let a comparison fit anywhere. The loader reports it.
            Role::Operation(Operation::Compute)
                if !grammar.has_truths()
                    && self.lattice.is_rule
                    && child(0).is_some_and(compares) =>
            {
                (Some((Class::Node(Constructor::ERROR), false)), 0)
            }
            Role::Operation(Operation::Compute) => (Some((Class::Computed, false)), 0),
            // A file's own function wins over a built-in that is written alike.
            Role::Derived(Derived::Call(_)) => (Some((Class::Sort(production.sort), false)), -1),
            Role::Derived(Derived::Plug(_)) => match child(0).map(|item| (item.class, item)) {
                Some((Class::Sort(sort), _)) if sort != production.slots[0] => return,
                // `v E[t]` is an application, so a context of several words needs brackets.
                Some((Class::Node(_), item)) if !item.bracketed && item.cost > WORD => return,
                // Two sorts of contexts may both have it, and then the first is meant.
                Some((Class::Node(_), _)) => {
                    (Some((Class::Sort(production.sort), false)), production.slots[0].0.into())
                }
                _ => (Some((Class::Sort(production.sort), false)), 0),
            },
            Role::Derived(Derived::Ellipsis(_)) if grammar.is_map(production.sort) => {
                (Some((Class::Sort(production.sort), false)), 0)
            }
            Role::Derived(Derived::Ellipsis(cons)) => (Some((Class::Node(*cons), false)), 0),
            // `FV(t)` is of the variables that `t` can be, unless its use says otherwise.
            Role::Operation(Operation::FreeNames) => {
                let is_other = matches!(grammar.sort(production.sort).kind, SortKind::Set { element, .. }
                    if child(0).is_some_and(|item| self.is_other_kind(element, item)));
                (Some((Class::Sort(production.sort), false)), WORD as i32 * i32::from(is_other))
            }
            Role::Operation(_) => (Some((Class::Sort(production.sort), false)), 0),
            Role::Condition(condition) if condition.comparison().is_some() => (
                own.filter(|_| {
                    child(0).zip(child(1)).is_some_and(|(left, right)| self.overlap(left, right))
                }),
                2,
            ),
            // The fewest connectives win, and `∀n ≥ 0.` has a bound even if `n ≥ 0` is a phrase.
            Role::Derived(Derived::Connective(connective)) => {
                let is_unbounded =
                    production.slots[0] == SortId::ANY && *connective != Connective::Extension;
                (own, WORD as i32 * (4 + i32::from(is_unbounded)))
            }
            // Any sort of names takes any name, so in `x ↦ v` the metavariable says which is meant.
            Role::Node if grammar.sort(production.sort).kind == SortKind::Notation => {
                let slot = grammar.replacement_slots(constructor)[0];
                let is_other = |item: &Item| matches!(item.class, Class::Sort(own) if own != production.slots[slot]);
                (own, child(slot).is_some_and(is_other).into())
            }
            _ => (own, if production.removed { WORD as i32 } else { 0 }),
        };
        let Some((class, bracketed)) = kind else { return };
        let body = Body::Production(constructor, self.children.len());
        self.children.extend_from_slice(&self.matched);
        let cost = dotted.cost.saturating_add_signed(penalty) + production.penalty;
        let item = Item::new(class, dotted.place, dotted.span, cost, body);
        let narrow = self.narrow_sorts(constructor);
        self.add(Item { bracketed, narrow, edges, depth, misplaced: dotted.misplaced, ..item });
    }

    /// Keeps the cheapest of the items that no parent could tell apart.
    fn add(&mut self, mut item: Item) {
        let first = self.starts[self.place].start;
        let key =
            |&Item { end, class, bracketed, narrow, edges, misplaced, superseded, .. }: &Item| {
                (end, class, bracketed, narrow, edges, misplaced.is_some(), superseded)
            };
        self.work += (self.items.len() - first) / 8;
        let new = self.items.len();
        if let Some(known) = self.items[first..]
            .iter_mut()
            .find(|other| other.end == item.end && key(other) == key(&item))
        {
            if known.cost < item.cost || known.cost == item.cost && known.rival.is_some() {
                return;
            }
            if known.cost == item.cost {
                (known.rival, item.superseded) = (Some(new), true);
            } else {
                known.superseded = true;
            }
        }
        self.items.push(item);
    }
}
