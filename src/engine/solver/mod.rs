//! The one search: runs clauses by unification, with backtracking.
//!
//! [`Solver`] knows what each step of a clause means. What it leaves open is how to meet a premise
//! that is a judgment, which is up to a [`Strategy`]: `search` tries every rule, cheapest first, the
//! generator picks rules at random, and marking takes the line that somebody wrote.
//!
//! Invariant: a built-in whose operands are not yet known is put off, never guessed or dropped.

mod abstraction;
mod bounds;
mod builtins;
mod descent;
mod interner;
mod labelling;
mod lemmas;
mod near_miss;
mod obligations;
mod parts;
mod query;
mod replay;
mod rivals;
mod search;
mod strategy;
mod tables;

pub(crate) use builtins::Meeting;
pub(crate) use descent::{Applied, Descent, Wanted};
pub(crate) use near_miss::{Explanation, is_for_any_phrase};
pub(crate) use query::Found;
pub(crate) use replay::{RuleUse, Underived};
pub(crate) use rivals::Rivalry;
pub(crate) use strategy::Strategy;

use super::console::Streams;
use super::{Limit, Primitives};
use crate::core::grammar::{Grammar, Pattern, Shape, SortId, Variable};
use crate::core::rules::{Bindings, Clause, Metavariable, RuleId, RuleSet, Step};
use crate::core::substitution::rename_binder;
use crate::core::term::{Constructor, Term, bytes_in_use};
use crate::core::variables::{self, Mismatch, Rewriter, Variables};

/// The state of the clauses that are being run.
pub(crate) struct Solver<'s, 'a> {
    pub rules: &'a RuleSet,
    pub primitives: Primitives<'s, 'a>,
    /// Without any, nothing says what `read` gives.
    streams: Option<&'s mut dyn Streams>,
    /// The value of each variable of each clause, once it has one.
    registers: Vec<Option<Term<'a>>>,
    /// The registers that have been given a value, in order.
    assigned: Vec<usize>,
    /// The built-ins that wait for a variable, each with its operands and then its result. A rule
    /// that another gives way to waits here too: see `rivals`.
    pub suspended: Vec<Term<'a>>,
    /// How many words of input have been read.
    position: usize,
    /// How often each rule has concluded a goal, or nothing if that is not counted.
    pub uses: &'s mut [u64],
    /// For each rule, the most of its steps that have been done. Empty unless that is asked for.
    pub furthest: Vec<Option<usize>>,
    /// Work that may still be done.
    pub fuel: u64,
    /// What has kept some branch from being followed to its end. Failure then proves nothing.
    pub cut_short: Option<Limit>,
    /// Whether `gen` waits until nothing else can solve its type's variables.
    generalises_last: bool,
    /// Whether a new name or location is picked at once, or left for the goal to decide.
    picks: bool,
    /// What terms held when it started, which does not count against its limit.
    bytes_at_start: usize,
    terms: interner::Interner<'a>,
    rivals: rivals::Known,
    pub obligations: obligations::Obligations<'a>,
}

/// A clause that is being run.
#[derive(Clone, Copy)]
pub(crate) struct Frame<'c> {
    pub clause: &'c Clause,
    /// Where its registers start.
    base: usize,
    /// How many of its steps are done.
    pub step: usize,
}

/// A state that [`Solver::undo`] can go back to.
pub(crate) struct Mark<'a> {
    variables: variables::Mark,
    registers: usize,
    assigned: usize,
    suspended: Vec<Term<'a>>,
    position: usize,
}

impl<'c> Frame<'c> {
    #[inline]
    pub fn current(self) -> Option<&'c Step> {
        self.clause.steps.get(self.step)
    }

    /// The operands of its step.
    #[inline]
    pub fn operands(self) -> &'c [Pattern] {
        self.current().map_or(&[], |step| &step.operands)
    }

    #[inline]
    pub fn next(self) -> Self {
        Self { step: self.step + 1, ..self }
    }

    #[inline]
    pub fn at(self, step: usize) -> Self {
        Self { step, ..self }
    }
}

impl<'s, 'a> Solver<'s, 'a> {
    pub fn new(
        rules: &'a RuleSet,
        primitives: Primitives<'s, 'a>,
        streams: Option<&'s mut dyn Streams>,
        fuel: u64,
    ) -> Self {
        Self {
            rules,
            primitives,
            streams,
            registers: Vec::with_capacity(256),
            assigned: Vec::with_capacity(256),
            suspended: Vec::new(),
            position: 0,
            uses: &mut [],
            furthest: Vec::new(),
            fuel,
            cut_short: None,
            generalises_last: false,
            picks: true,
            bytes_at_start: bytes_in_use(),
            terms: interner::Interner::new(rules),
            rivals: rivals::Known::default(),
            obligations: obligations::Obligations::default(),
        }
    }

    pub fn counting(self, uses: &'s mut [u64]) -> Self {
        Self { uses, ..self }
    }

    #[inline]
    pub fn count(&mut self, rule: RuleId) {
        self.obligations.trace.steps += 1;
        self.uses.get_mut(rule.0 as usize).into_iter().for_each(|uses| *uses += 1);
    }

    /// Goes on after so many words of input.
    pub fn after_words(self, position: usize) -> Self {
        Self { position, ..self }
    }

    /// How many words of input have been read.
    pub fn position(&self) -> usize {
        self.position
    }

    #[inline]
    pub fn grammar(&self) -> &'a Grammar {
        &self.rules.grammar
    }

    #[inline]
    pub fn variables(&mut self) -> &mut Variables<'a> {
        self.primitives.variables
    }

    /// The term, or its solution if it is a solved variable.
    #[inline]
    pub fn resolve(&self, term: &Term<'a>) -> Term<'a> {
        self.primitives.variables.resolve(term).clone()
    }

    /// The term with every solved variable filled in.
    pub fn solved(&self, term: &Term<'a>) -> Term<'a> {
        Rewriter::default().solved(self.primitives.variables, term)
    }

    /// Counts work, and says whether there was fuel for it.
    #[inline]
    pub fn spend(&mut self, work: u64) -> bool {
        const INTERVAL: u64 = 1 << 16;
        if let (true, Some(streams)) = (self.fuel % INTERVAL < work, &mut self.streams) {
            streams.progress(INTERVAL.max(work) / crate::limits::WORK_PER_STEP);
        }
        self.fuel = self.fuel.saturating_sub(work);
        self.fuel > 0
    }

    /// Starts on a clause, none of whose variables has a value.
    #[inline]
    pub fn enter<'c>(&mut self, clause: &'c Clause) -> Frame<'c> {
        let base = self.registers.len();
        self.registers.resize(base + clause.sorts.len(), None);
        Frame { clause, base, step: 0 }
    }

    /// Frees the registers of the newest frame, and keeps what it has solved.
    #[inline]
    pub fn leave(&mut self, frame: Frame<'_>) {
        self.registers.truncate(frame.base);
        while self.assigned.pop_if(|register| *register >= frame.base).is_some() {}
    }

    #[inline]
    pub fn value(&self, frame: Frame<'_>, variable: Variable) -> Option<&Term<'a>> {
        self.registers[frame.base + variable.index()].as_ref()
    }

    #[inline]
    pub fn set(&mut self, frame: Frame<'_>, variable: Variable, value: Term<'a>) {
        self.assigned.push(frame.base + variable.index());
        self.registers[frame.base + variable.index()] = Some(value);
    }

    /// What is known of a rule's metavariables, for a message.
    pub fn bindings(&self, frame: Frame<'_>, metavariables: &'a [Metavariable]) -> Bindings<'a> {
        let mut bindings = Bindings::new(metavariables);
        for variable in (0..metavariables.len() as u32).map(Variable) {
            let known = self
                .value(frame, variable)
                .filter(|value| self.primitives.variables.domain(value).is_none());
            bindings.set(variable, known.cloned());
        }
        bindings
    }

    #[inline]
    pub fn mark(&self) -> Mark<'a> {
        Mark {
            variables: self.primitives.variables.mark(),
            registers: self.registers.len(),
            assigned: self.assigned.len(),
            suspended: if self.suspended.is_empty() { Vec::new() } else { self.suspended.clone() },
            position: self.position,
        }
    }

    /// Goes back to a mark. It gives `false`, which is what a branch that is given up answers.
    #[inline]
    pub fn undo(&mut self, mark: &Mark<'a>) -> bool {
        while self.assigned.len() > mark.assigned
            && let Some(register) = self.assigned.pop()
        {
            self.registers.get_mut(register).map(Option::take);
        }
        self.registers.truncate(mark.registers);
        self.primitives.variables.undo(mark.variables);
        if !(self.suspended.is_empty() && mark.suspended.is_empty()) {
            self.suspended.clone_from(&mark.suspended);
        }
        self.position = mark.position;
        false
    }

    /// The term of a pattern, with a new unification variable for each variable that has no value.
    #[inline(always)]
    pub fn build(&mut self, frame: Frame<'_>, pattern: &Pattern) -> Term<'a> {
        match &pattern.shape {
            Shape::Variable(variable) => {
                self.value(frame, *variable).cloned().unwrap_or_else(|| {
                    let fresh = self.variables().fresh(frame.clause.sorts[variable.index()]);
                    self.set(frame, *variable, fresh.clone());
                    fresh
                })
            }
            Shape::Atom(atom) => (*atom).into(),
            Shape::Node(head, children) => self.build_node(frame, *head, children),
        }
    }

    #[inline(never)]
    pub fn build_node(
        &mut self,
        frame: Frame<'_>,
        head: Constructor,
        children: &[Pattern],
    ) -> Term<'a> {
        Term::build(head, children.iter().map(|child| self.build(frame, child)))
    }

    #[inline]
    pub fn unify(&mut self, left: &Term<'a>, right: &Term<'a>) -> bool {
        let variables = &*self.primitives.variables;
        let (one, other) = (variables.resolve(left), variables.resolve(right));
        one.is(other) || self.solve_by_leaf(one.clone(), other.clone()) || {
            let unified = self.variables().unify(left, right);
            if unified.is_err() {
                self.note_comparison(left, right);
            }
            self.holds(unified)
        }
    }

    /// Solves a variable by a leaf, which is most of a search's unifying, unless that fails.
    #[inline]
    fn solve_by_leaf(&mut self, one: Term<'a>, other: Term<'a>) -> bool {
        let (variable, leaf) = if one.is_ground() { (other, one) } else { (one, other) };
        let is_leaf = matches!(leaf, Term::Packed(_)) && leaf.is_ground() && !leaf.is_error();
        is_leaf && self.variables().domain(&variable).is_some() && {
            let mark = self.variables().mark();
            let is_solved = self.variables().assign(&variable, leaf).is_ok();
            if !is_solved {
                self.variables().undo(mark);
            }
            is_solved
        }
    }

    #[inline]
    fn holds<T>(&mut self, unified: Result<T, Mismatch>) -> bool {
        if matches!(unified, Err(Mismatch::TooLarge)) {
            self.cut_short = Some(Limit::TypeSize);
        }
        unified.is_ok()
    }

    /// Unifies a pattern with a term, and builds only what solves a variable. A `?` matches anything.
    #[inline(always)]
    pub fn matches(&mut self, frame: Frame<'_>, pattern: &Pattern, term: &Term<'a>) -> bool {
        let Shape::Variable(variable) = pattern.shape else {
            return self.matches_root(frame, pattern, term);
        };
        if let Some(known) = self.value(frame, variable) {
            return known.is(term) || self.unify(&known.clone(), term);
        }
        let sort = frame.clause.sorts[variable.index()];
        let fits = sort == SortId::ANY
            || self.grammar().has_all(sort, term.head()) && term.head() != Constructor::VARIABLE
            || self.variables().admit(term, sort.into());
        if fits {
            self.set(frame, variable, self.resolve(term));
        }
        fits
    }

    #[inline(never)]
    fn matches_root(&mut self, frame: Frame<'_>, pattern: &Pattern, term: &Term<'a>) -> bool {
        let (grammar, mut term) = (self.grammar(), self.resolve(term));
        if let Some((domain, head)) = self.variables().domain(&term).zip(pattern.head()) {
            return self.variables().domains.has(grammar, domain, head)
                && self.assign(frame, pattern, &term);
        }
        let (head, children) = match &pattern.shape {
            Shape::Node(head, children) if *head == term.head() || term.is_error() => {
                (*head, children)
            }
            Shape::Atom(atom) if term.is_error() || term.atom() == Some(*atom) => return true,
            Shape::Atom(_) | Shape::Node(..) | Shape::Variable(_) => {
                self.variables().note_clash(&term);
                return false;
            }
        };
        for &(slot, _) in &grammar.production(head).binders {
            term = self.with_bound_name(frame, &children[slot], (term, slot));
        }
        children
            .iter()
            .enumerate()
            .all(|(slot, child)| self.matches(frame, child, &term.child(slot)))
    }

    /// Solves a variable by a pattern whose root is in its domain.
    #[inline]
    fn assign(&mut self, frame: Frame<'_>, pattern: &Pattern, variable: &Term<'a>) -> bool {
        if let Shape::Node(head, children) = &pattern.shape
            && self.grammar().binders(*head).is_empty()
            && children.iter().enumerate().all(|(slot, child)| {
                child.variable().is_some_and(|own| {
                    self.value(frame, own).is_none()
                        && children[..slot].iter().all(|other| other.variable() != Some(own))
                })
            })
        {
            let own = |child: &Pattern| child.variable().unwrap_or(Variable(0));
            let sorts = children.iter().map(|child| frame.clause.sorts[own(child).index()]);
            let Some(term) = self.variables().expand(variable, *head, sorts) else { return false };
            children
                .iter()
                .zip(term.children())
                .for_each(|(child, value)| self.set(frame, own(child), value));
            return true;
        }
        let built = self.build(frame, pattern);
        let assigned = self.variables().assign(variable, built);
        self.holds(assigned)
    }

    /// An equal term whose binder in `slot` has the name that a pattern has there, if it has one.
    fn with_bound_name(
        &mut self,
        frame: Frame<'_>,
        name: &Pattern,
        (term, slot): (Term<'a>, usize),
    ) -> Term<'a> {
        let known = name.variable().map_or(Some(name.quote(&|_| Term::ERROR)), |variable| {
            self.value(frame, variable).cloned()
        });
        let (own, other) =
            (self.resolve(&known.unwrap_or(Term::ERROR)), self.resolve(&term.child(slot)));
        if !own.head().can_be_bound() || other.head() != own.head() || own.is(&other) {
            return term;
        }
        let solved = self.solved(&term);
        if self.variables().first_unknown(&solved) != Ok(None) {
            self.variables().may_have_missed = true;
            return term;
        }
        rename_binder(self.grammar(), self.primitives.evaluator.names, (&solved, slot), &own)
            .unwrap_or(term)
    }

    /// The judgment at the frame's step.
    pub fn goal(&mut self, frame: Frame<'_>) -> Term<'a> {
        let head = frame.current().map_or(Constructor::ERROR, |step| step.head);
        self.build_node(frame, head, frame.operands())
    }
}
