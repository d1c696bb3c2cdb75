//! Makes side conditions true and applies operations, on terms with holes.
//!
//! Each takes the `rest` of its rule, and makes another choice if that fails.

use super::heap::{Cell, Id, handle, handled};
use super::search::Search;
use crate::grammar::{Arithmetic, Condition, Operation, Role};
use crate::rules::Truth;
use crate::session::Keep;
use crate::stack::deep;
use crate::term::{Atom, Binding, Change, Constructor, Context, Term};

/// The remaining steps of a rule.
pub(super) type Rest<'r, S> = &'r mut dyn FnMut(&mut S) -> bool;

/// A name is chosen among so many of the newest bindings.
pub(super) const NEAREST: usize = 24;

/// Guesses at the holes of a condition or an operation that can only be run forwards.
const GUESSES: u32 = 6;

impl Search<'_, '_> {
    /// `Γ(x) = τ`, or with no value, `x ∈ dom(Γ)`.
    pub fn lookup(&mut self, map: Id, key: Id, value: Option<Id>, rest: Rest<'_, Self>) -> bool {
        let Some(context) = self.context(map) else { return false };
        let fits = |search: &mut Self, bound: &Term<'_>| {
            value.is_none_or(|value| search.heap.unify(search.grammar, value, handled(bound)))
        };
        let wanted = self.heap.atom(key);
        if let Some(binding) = wanted.and_then(|key| context.get(self.before_renaming(key))) {
            return fits(self, &binding.value) && rest(self);
        }
        // A name that a rule asks for is given to the newest binding that will do.
        if wanted.is_some_and(|name| !self.may_rename(name)) {
            return false;
        }
        let mut candidates: Vec<&Binding<'_>> = context.bindings().take(NEAREST).collect();
        let mut preferred = if wanted.is_some() { 0 } else { self.prefer(&mut candidates) };
        let (mark, fuel) = (self.heap.mark(), self.fuel);
        while !candidates.is_empty() {
            let among = if preferred > 0 { preferred } else { candidates.len() };
            let binding = candidates.remove(if wanted.is_some() {
                0
            } else {
                self.random.below(among as u32) as usize
            });
            preferred = preferred.saturating_sub(1);
            let Some(name) = binding.declaration.key.atom() else { continue };
            if fits(self, &binding.value) && self.is_usable(name, wanted.is_some()) {
                self.renamed.extend(wanted.map(|wanted| (name, wanted)));
                if (wanted.is_some() || self.settle(key, Cell::leaf(name))) && rest(self) {
                    return true;
                }
                self.renamed.retain(|it| Some(it.1) != wanted);
                if !self.is_cheap_since(fuel) {
                    return false;
                }
            }
            self.heap.undo(mark);
        }
        false
    }

    /// Mostly puts the program's own names before the built-in ones, and says how many those are.
    fn prefer(&mut self, candidates: &mut [&Binding<'_>]) -> usize {
        self.forks += 1;
        let mentioned = &self.vocabulary.mentioned;
        if mentioned.is_empty() || self.random.percent(30) {
            return 0;
        }
        let is_own = |it: &&Binding<'_>| {
            it.declaration.key.atom().is_some_and(|it| !mentioned.contains(&it))
        };
        candidates.sort_by_key(|it| !is_own(it));
        candidates.partition_point(is_own)
    }

    fn before_renaming(&self, name: Atom) -> Atom {
        self.renamed.iter().find(|it| it.1 == name).map_or(name, |it| it.0)
    }

    fn may_rename(&self, name: Atom) -> bool {
        self.vocabulary.mentioned.contains(&name) && self.renamed.iter().all(|it| it.1 != name)
    }

    /// Whether a program can write a key, and if it is to be renamed, whether no rule minds.
    fn is_usable(&self, key: Atom, is_renamed: bool) -> bool {
        let is_taken = || {
            self.vocabulary.mentioned.contains(&key) || self.renamed.iter().any(|it| it.0 == key)
        };
        !(self.vocabulary.reserved.contains(&key) || is_renamed && is_taken())
    }

    /// A membership or a comparison.
    pub fn test(
        &mut self,
        condition: Condition,
        [left, right]: [Id; 2],
        rest: Rest<'_, Self>,
    ) -> bool {
        let wanted = match condition {
            Condition::InDomain(true) => return self.lookup(right, left, None, rest),
            Condition::InScope(true) => {
                return self.lookup(right, left, None, &mut |search| {
                    search.is_member(condition, left, right) == Some(true) && rest(search)
                });
            }
            Condition::InDomain(wanted) | Condition::InScope(wanted) => Some(wanted),
            _ => None,
        };
        let is_open = !self.is_ground(left) || wanted.is_none() && !self.is_ground(right);
        let mut is_first = true;
        self.retry(if is_open { GUESSES } else { 1 }, |search| {
            let is_first = std::mem::take(&mut is_first);
            let holds = if wanted.is_some() {
                let context = search.context(right)?;
                search.name_for(left, &context, condition == Condition::InScope(false));
                search.is_member(condition, left, right) == wanted
            } else {
                if search.random.percent(if is_first { 5 } else { 50 }) {
                    search.beside(left, right).or_else(|| search.beside(right, left));
                }
                let (left, right) = (search.filled(left)?, search.filled(right)?);
                search.session.primitives(Keep::Verdict).decide(condition, &left, &right)
                    == Truth::Yes
            };
            Some(holds && rest(search))
        })
    }

    /// Fills a hole with a numeral next to the one that it is compared with, where mistakes are.
    fn beside(&mut self, hole: Id, bound: Id) -> Option<()> {
        let Cell::Hole(_) = self.heap.cell(hole) else { return None };
        let value = self
            .heap
            .atom(bound)?
            .as_integer()?
            .checked_add(i64::from(self.random.below(3)) - 1)?;
        let is_numeral = value >= 0 && self.grammar.lexicon.integer_range().contains(&value);
        self.forks += 1;
        (is_numeral && self.settle(hole, Cell::leaf(Atom::integer(value)))).then_some(())
    }

    fn is_member(&self, condition: Condition, key: Id, map: Id) -> Option<bool> {
        let (key, context) = (self.before_renaming(self.heap.atom(key)?), self.heap.context(map)?);
        let is_scope = matches!(condition, Condition::InScope(_));
        Some(if is_scope { context.in_scope(key) } else { context.get(key).is_some() })
    }

    /// Applies an operation to the arguments from `first` on, and unifies what it gives with `result`.
    pub fn operate(
        &mut self,
        (head, operation): (Constructor, Operation),
        first: Id,
        result: Id,
        rest: Rest<'_, Self>,
    ) -> bool {
        let arguments = first..first + self.grammar.production(head).slots.len() as Id;
        let guesses = matches!(operation, Operation::Arithmetic(_) | Operation::Substitute)
            && !arguments.clone().all(|it| self.is_ground(it));
        self.retry(if guesses { GUESSES } else { 1 }, |search| {
            let value = match operation {
                Operation::Empty => Some(search.heap.map(Context::empty(head))),
                // The phrase is yet to be made, and will mention only those that are bound.
                Operation::TypeVariables => {
                    Some(search.heap.hole(search.grammar.production(head).sort))
                }
                Operation::Generalize => search.generalize(head, first, first + 1),
                Operation::Instantiate => search.instantiate(head, first),
                Operation::Arithmetic(_) | Operation::Substitute | Operation::Compute => {
                    search.compute(head, operation, arguments.clone())
                }
                _ => search.change(operation, first),
            };
            let fits = value.is_some_and(|it| search.heap.unify(search.grammar, result, it));
            Some(fits && rest(search))
        })
    }

    fn change(&mut self, operation: Operation, first: Id) -> Option<Id> {
        let mut context = self.context(first)?;
        let change = match operation {
            Operation::Open => Change::Open,
            Operation::Close => Change::Close,
            Operation::Intersect => return self.intersect(context, first + 1),
            _ => {
                self.name_for(first + 1, &context, true);
                let (key, value) = (self.heap.atom(first + 1)?.into(), handle(first + 2));
                let is_new = operation == Operation::Extend;
                if is_new { Change::Extend(key, value) } else { Change::Update(key, value) }
            }
        };
        context.change(change, false).then(|| self.heap.map(context))
    }

    /// Values are handles, which differ where their cells may not. So the agreeing are made alike.
    fn intersect(&mut self, mut context: Context<'static>, other: Id) -> Option<Id> {
        let other = self.context(other)?;
        let mut alike = other.clone();
        for binding in context.bindings() {
            let (key, own) = (&binding.declaration.key, self.heap.cell(handled(&binding.value)));
            let theirs = other.get(key.atom()?).map(|it| self.heap.cell(handled(&it.value)));
            if theirs == Some(own) {
                alike.change(Change::Update(key.clone(), binding.value.clone()), false);
            }
        }
        context.change(Change::Intersect(alike), false).then(|| self.heap.map(context))
    }

    /// Hands an operation to the engine's own primitives.
    fn compute(
        &mut self,
        head: Constructor,
        operation: Operation,
        ids: std::ops::Range<Id>,
    ) -> Option<Id> {
        if operation == Operation::Arithmetic(Arithmetic::Size) {
            let size = self.context(ids.start)?.size();
            return Some(self.heap.push(Cell::leaf(Atom::integer(size.into()))));
        }
        let mut arguments = [Term::ERROR; 3];
        for (argument, id) in arguments.iter_mut().zip(ids) {
            *argument = self.filled(id)?;
        }
        let result =
            self.session.primitives(Keep::Verdict).apply(head, operation, arguments).ok()?;
        Some(self.import(&result))
    }

    fn import(&mut self, term: &Term<'_>) -> Id {
        if let Some(atom) = term.atom() {
            return self.heap.push(Cell::leaf(atom));
        }
        let children: Vec<Id> = term.children().map(|child| deep(|| self.import(&child))).collect();
        self.heap.node(term.head(), &children)
    }

    /// A scheme here is one quantifier over a list of holes, each of which `inst` replaces.
    fn generalize(&mut self, head: Constructor, map: Id, body: Id) -> Option<Id> {
        let forall = self.grammar.find(self.grammar.production(head).sort, &Role::Forall)?;
        let (mut own, mut shared) = (Vec::new(), Vec::new());
        self.holes(body, &mut own)?;
        if !own.is_empty() {
            for binding in self.context(map)?.bindings() {
                self.holes(handled(&binding.value), &mut shared)?;
            }
        }
        own.retain(|hole| !shared.contains(hole));
        own.sort_unstable();
        own.dedup();
        if own.is_empty() {
            return Some(body);
        }
        // The scheme keeps a copy, since the holes themselves may yet be filled.
        let markers: Vec<(Id, Id)> = (own.iter())
            .map(|&hole| (hole, self.heap.push(Cell::Leaf(Constructor::UNKNOWN, hole.into()))))
            .collect();
        let body = self.copy(body, &markers)?;
        let markers: Vec<Id> = markers.iter().map(|it| it.1).collect();
        let list = self.heap.node(forall, &markers);
        Some(self.heap.node(forall, &[list, body]))
    }

    fn instantiate(&mut self, head: Constructor, scheme: Id) -> Option<Id> {
        let cell = self.heap.cell(scheme);
        let Cell::Node(own, _, first) = cell else { return Some(scheme) };
        if *self.grammar.role(own) != Role::Forall {
            return Some(scheme);
        }
        let (markers, sort) =
            (self.heap.cell(first).children(), self.grammar.production(head).sort);
        let fresh: Vec<_> =
            markers.map(|it| (self.heap.find(it).0, self.heap.hole(sort))).collect();
        self.copy(first + 1, &fresh)
    }

    fn holes(&mut self, id: Id, found: &mut Vec<Id>) -> Option<()> {
        let (id, cell) = self.heap.find(id);
        found.extend(matches!(cell, Cell::Hole(_)).then_some(id));
        self.heap.walk()?;
        cell.children().try_for_each(|child| deep(|| self.holes(child, found)))
    }

    /// A term with the second of each pair in place of the first.
    fn copy(&mut self, id: Id, replacements: &[(Id, Id)]) -> Option<Id> {
        let (id, cell) = self.heap.find(id);
        let Cell::Node(head, ..) = cell else {
            return Some(replacements.iter().find(|it| it.0 == id).map_or(id, |it| it.1));
        };
        self.heap.walk()?;
        let children = cell.children().map(|child| deep(|| self.copy(child, replacements)));
        let children = children.collect::<Option<Vec<Id>>>()?;
        Some(self.heap.node(head, &children))
    }
}
