//! Tries every rule, with tables, in order of guesses.
//!
//! A step is free if its recursive premises only take known parts of its goal apart. Any other is a
//! guess. So syntax-directed rules run straight through, and the effort goes where the rules are
//! really open. A bound on height would make a tall, obvious proof wait behind every short, hopeless
//! one.
//!
//! Tables alone would not do, since transitivity makes ever new goals. They keep each level of
//! guesses from redoing the last, and let a finite search end with "not derivable".

use super::interner::{NONE, TermId};
use super::tables::{
    AnswerId, Consumer, ConsumerId, Progress, SLOTS, START, Status, Table, TableId, Tables, Task,
    first_term,
};
use super::{Frame, Solver, Strategy};
use crate::core::grammar::{Pattern, Variable};
use crate::core::rules::{Judgment, Rule, RuleId};
use crate::core::term::{Term, bytes_in_use};
use crate::core::variables::Rewriter;
use crate::engine::Limit;
use crate::limits;

pub(super) struct Search<'x, 's, 'a> {
    pub solver: &'x mut Solver<'s, 'a>,
    pub tables: &'x mut Tables<'a>,
    rewriter: Rewriter<'a>,
    /// The tuple that is being put together.
    pub tuple: Vec<u32>,
    /// Room for the answers of one task.
    due: Vec<(TermId, AnswerId)>,
}

/// Why a search has paused.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pause {
    Answer(AnswerId),
    /// There are no more answers.
    Exhausted,
    Limit(Limit),
}

impl<'x, 's, 'a> Search<'x, 's, 'a> {
    pub fn new(solver: &'x mut Solver<'s, 'a>, tables: &'x mut Tables<'a>) -> Self {
        Self { solver, tables, rewriter: Rewriter::default(), tuple: Vec::new(), due: Vec::new() }
    }

    /// The table of a goal that is asked from outside, by all its rules or only one.
    pub fn root(&mut self, goal: &Term<'a>, only: Option<RuleId>) -> TableId {
        let judgment = self.solver.grammar().judgment(goal.head()).unwrap_or_default();
        let table = self.table_for(judgment, only, goal.children().collect(), None);
        self.tables.roots.push(table);
        table
    }

    /// Works until a table has more than `known` answers, or until only `reserve` is left of the fuel.
    pub fn next_answer(&mut self, table: TableId, known: usize, reserve: u64) -> Pause {
        let outer = self.solver.mark();
        self.solver.suspended.clear();
        let (mark, most_bytes) =
            (self.solver.mark(), self.solver.bytes_at_start + limits::SEARCH_BYTES);
        let pause = loop {
            if let Some(&answer) = self.tables.table(table).answers.get(known) {
                break Pause::Answer(answer);
            }
            let steps = self.rewriter.steps() + self.solver.terms.steps;
            if self.tables.table(table).status == Status::Complete
                || self.tables.frontier().is_none() && self.solver.fuel > 0
            {
                break Pause::Exhausted;
            }
            if self.solver.fuel <= reserve
                || bytes_in_use() + self.tables.bytes() + self.solver.terms.bytes() > most_bytes
            {
                break Pause::Limit(Limit::Search {
                    guesses: self.tables.frontier().unwrap_or(0),
                    goals: self.tables.tables.len(),
                });
            }
            match self.tables.next_task() {
                Some((_, Task::Apply(table, rule))) => self.apply(table, rule),
                Some((priority, Task::Serve(consumer))) => self.serve(consumer, priority),
                None => {}
            }
            self.solver.undo(&mark);
            self.solver.terms.release_copies();
            self.solver.spend(TASK + self.rewriter.steps() + self.solver.terms.steps - steps);
        };
        self.solver.undo(&outer);
        pause
    }

    #[inline]
    pub fn push(&mut self, term: &Term<'a>) -> bool {
        let exported = if term.is_ground() {
            term
        } else {
            &self.rewriter.export(self.solver.primitives.variables, term)
        };
        self.tuple.push(self.solver.terms.intern(exported));
        exported.is_ground()
    }

    #[inline]
    fn push_suspended(&mut self) {
        for index in 0..self.solver.suspended.len() {
            self.push(&self.solver.suspended[index].clone());
        }
        for equation in self.solver.variables().undecided_equations() {
            self.push(&equation);
        }
    }

    #[inline]
    pub fn start_tuple(&mut self, first: u32) {
        self.rewriter.restart();
        self.tuple.clear();
        self.tuple.extend([first, self.solver.position as u32]);
    }

    #[inline]
    fn import(&mut self, id: TermId) -> Term<'a> {
        let term = self.solver.terms.term(id);
        if term.is_ground() {
            term
        } else {
            self.rewriter.import(self.solver.primitives.variables, &term)
        }
    }

    /// The table of a goal. A new one has a task for each rule whose conclusion may fit.
    fn table_for(
        &mut self,
        index: usize,
        only: Option<RuleId>,
        mut slots: Vec<Term<'a>>,
        asker: Option<Progress>,
    ) -> TableId {
        let reach = asker.map_or(0, |progress| self.tables.reach(progress));
        let depth =
            asker.map_or(0, |progress| self.tables.table(progress.table).depth + progress.guess);
        let (rules, judgment) = (self.solver.rules, &self.solver.rules.judgments[index]);
        self.solver.open_outputs_if_determined(judgment, &mut slots);
        if let Some(abstraction) = &self.tables.abstraction {
            slots.iter_mut().for_each(|slot| *slot = self.solver.cut(abstraction, slot));
        }
        // The table of a single rule must not answer for its whole judgment.
        self.start_tuple(only.map_or(index as u32, |rule| !rule.0));
        let open =
            slots.iter().enumerate().map(|(slot, term)| u64::from(!self.push(term)) << slot).sum();
        if open != 0 && self.tables.abstraction.is_none() {
            self.solver.bounds_of(slots.iter().cloned()).iter().for_each(|own| _ = self.push(own));
        }
        let (table, is_new) = self.tables.goals.add(&self.tuple);
        if !is_new {
            self.tables.need(table, reach);
            return table;
        }
        self.tables.tables.push(Table::new(open, reach, depth));
        for &id in only.as_ref().map_or(&judgment.rules[..], std::slice::from_ref) {
            if self.solver.may_fit(rules.rule(id), &slots) {
                self.tables.schedule(reach + guess(rules.rule(id), open), Task::Apply(table, id));
            }
        }
        table
    }

    fn apply(&mut self, table: TableId, id: RuleId) {
        let rule = self.solver.rules.rule(id);
        self.rewriter.restart();
        self.solver.position = self.tables.goals.get(table)[1] as usize;
        let slots = (0..rule.clause.conclusion.len())
            .map(|slot| self.import(self.tables.goals.get(table)[SLOTS + slot]));
        let goal = Term::build(rule.conclusion.form, slots);
        for place in SLOTS + rule.clause.conclusion.len()..self.tables.goals.get(table).len() {
            let bound = self.import(self.tables.goals.get(table)[place]);
            self.solver.suspended.push(bound);
        }
        let frame = self.solver.enter(&rule.clause);
        if self.solver.concludes(frame, rule, &goal).is_ok()
            && self.solver.gives_way(rule, &goal).is_none()
        {
            let guess = guess(rule, self.tables.table(table).open);
            let progress =
                self.tables.choose(Progress { table, rule: id, guess, cost: 0, link: START }, id.0);
            self.proceed(frame, progress);
            self.tables.abandon(progress);
        }
    }

    /// Gives a consumer the answers that are due at this priority.
    fn serve(&mut self, id: ConsumerId, priority: u32) {
        let consumer = self.tables.consumers[id as usize];
        let frame = self.restore(consumer);
        let mark = self.solver.mark();
        let mut due = std::mem::take(&mut self.due);
        self.tables.take_due(id, priority, &mut due);
        for (_, answer) in due.drain(..) {
            let progress = self.tables.with_answer(consumer.progress, answer);
            if self.tables.table(progress.table).status == Status::Complete || self.solver.fuel == 0
            {
                break;
            }
            if self.take(answer, |solver, slot, term| {
                solver.matches(frame, &frame.operands()[slot], term)
            }) {
                let progress = self.tables.choose(progress, answer);
                self.proceed(frame.next(), progress);
                self.tables.abandon(progress);
            }
            self.solver.undo(&mark);
            self.solver.spend(1);
        }
        self.due = due;
        self.tables.enlist(id);
    }

    fn restore(&mut self, consumer: Consumer) -> Frame<'s> {
        let clause = &self.solver.rules.rule(consumer.progress.rule).clause;
        let frame = Frame { step: consumer.step as usize, ..self.solver.enter(clause) };
        self.rewriter.restart();
        for (index, place) in (consumer.state.0..consumer.state.1).enumerate() {
            match self.tables.states[place as usize] {
                NONE => {}
                id => {
                    let term = self.import(id);
                    if index < clause.sorts.len() {
                        self.solver.set(frame, Variable(index as u32), term);
                    } else {
                        self.solver.suspended.push(term);
                    }
                }
            }
        }
        frame
    }

    /// Hands each open slot of an answer to `unify`, and takes on what the answer has put off.
    #[inline]
    pub fn take(
        &mut self,
        answer: AnswerId,
        mut unify: impl FnMut(&mut Solver<'s, 'a>, usize, &Term<'a>) -> bool,
    ) -> bool {
        let tuple = self.tables.answers.get(answer);
        let (mut slots, length) = (self.tables.table(tuple[0]).open_slots(), tuple.len());
        self.solver.position = tuple[1] as usize;
        self.rewriter.restart();
        self.rewriter.defer_rigidity();
        let fits = (SLOTS..length).all(|index| {
            let term = self.import(self.tables.answers.get(answer)[index]);
            slots.next().map(|slot| unify(self.solver, slot, &term)).unwrap_or_else(|| {
                self.solver.suspended.push(term);
                true
            })
        });
        self.rewriter.settle(self.solver.primitives.variables);
        fits && self.solver.wake()
    }

    /// Adds the tuple as an answer, unless it is known.
    #[inline]
    pub fn add_answer(&mut self, progress: Progress, is_most_general: bool) {
        if let (answer, true) = self.tables.answers.add_about(first_term(&self.tuple), &self.tuple)
        {
            self.tables.record(progress);
            if self.tables.abstraction.is_none() {
                self.solver.count(progress.rule);
            }
            if self.tables.abstraction.is_none() || !self.is_subsumed(progress.table, answer) {
                self.tables.announce(progress.table, answer, is_most_general);
            }
        }
        self.solver.spend(1);
    }

    /// The terms of an answer as they are stored: its open slots, then what it has put off.
    pub fn stored(&self, answer: AnswerId) -> impl Iterator<Item = Term<'a>> {
        self.tables.answers.get(answer)[SLOTS..].iter().map(|&id| self.solver.terms.term(id))
    }
}

/// The work that a task counts for, besides the terms that it copies.
const TASK: u64 = 4;

/// 1 if applying a rule to a goal with these open slots is a guess.
fn guess(rule: &Rule, open: u64) -> u32 {
    rule.descent.is_none_or(|slots| slots & open != 0).into()
}

impl<'s, 'a: 's> Strategy<'s, 'a> for Search<'_, 's, 'a> {
    type State = Progress;

    #[inline]
    fn solver(&mut self) -> &mut Solver<'s, 'a> {
        self.solver
    }

    fn rule(progress: Progress) -> Option<RuleId> {
        Some(progress.rule)
    }

    fn derive(&mut self, frame: Frame<'s>, judgment: usize, progress: Progress) -> bool {
        if self.use_lemmas(frame, judgment, progress) {
            return false;
        }
        let slots = frame.operands().iter().map(|slot| self.solver.build(frame, slot)).collect();
        let callee = self.table_for(judgment, None, slots, Some(progress));
        self.rewriter.restart();
        self.tuple.clear();
        for variable in (0..frame.clause.sorts.len() as u32).map(Variable) {
            match self.solver.value(frame, variable).cloned() {
                Some(value) => _ = self.push(&value),
                None => self.tuple.push(NONE),
            }
        }
        self.push_suspended();
        // A register with no value takes an answer as it is, where a variable would have to be solved.
        for (id, &sort) in self.tuple.iter_mut().zip(&frame.clause.sorts) {
            if *id != NONE && self.rewriter.is_singleton(&self.solver.terms.term(*id), sort) {
                *id = NONE;
            }
        }
        let tables = &mut *self.tables;
        let state = (tables.states.len() as u32, (tables.states.len() + self.tuple.len()) as u32);
        tables.states.extend(&self.tuple);
        tables.consumers.push(Consumer {
            progress,
            step: frame.step as u32,
            callee,
            served: 0,
            state,
        });
        tables.links_in_use = tables.links.len();
        tables.table_mut(progress.table).callees.push(callee);
        tables.enlist(tables.consumers.len() as ConsumerId - 1);
        false
    }

    #[inline]
    fn conclude(&mut self, frame: Frame<'s>, progress: Progress) -> bool {
        self.start_tuple(progress.table);
        if let Some(bound) = self.solver.grammar().bound {
            self.solver.suspended.retain(|goal| goal.head() != bound);
        }
        let mut is_most_general = self.solver.suspended.is_empty()
            && self.tuple[1] == self.tables.goals.get(progress.table)[1];
        for slot in self.tables.table(progress.table).open_slots() {
            let mut term = self.solver.build(frame, &frame.clause.conclusion[slot]);
            if let Some(abstraction) = &self.tables.abstraction {
                term = self.solver.cut(abstraction, &term);
            }
            is_most_general &= !self.push(&term)
                && self.tuple.last() == self.tables.goals.get(progress.table).get(SLOTS + slot);
        }
        if self.tables.abstraction.is_none() {
            let slots = self.tuple.len();
            self.push_suspended();
            is_most_general &= self.tuple.len() == slots;
        }
        self.add_answer(progress, is_most_general);
        false
    }

    fn each_key(&mut self, frame: Frame<'s>, keys: Vec<Term<'a>>, progress: Progress) -> bool {
        if self.tables.lemmas.is_source {
            self.solver.put_off(frame);
            return self.proceed(frame.next(), progress);
        }
        let mark = self.solver.mark();
        for key in keys.iter().enumerate() {
            if self.solver.choose_key(frame, key.1) {
                let progress = self.tables.choose(progress, self.solver.number_of(frame, key));
                self.builtin(frame, progress);
                self.tables.abandon(progress);
            }
            self.solver.undo(&mark);
        }
        false
    }
}

impl<'a> Solver<'_, 'a> {
    /// Whether the roots of a rule's conclusion agree with those of some slots.
    pub fn may_fit(&self, rule: &Rule, slots: &[Term<'a>]) -> bool {
        rule.clause
            .conclusion
            .iter()
            .zip(slots)
            .all(|(pattern, term)| self.root_fits(rule, pattern, term))
    }

    pub(super) fn root_fits(&self, rule: &Rule, pattern: &Pattern, term: &Term<'a>) -> bool {
        let (grammar, variables) = (self.grammar(), &*self.primitives.variables);
        let head = variables.resolve(term).head();
        match (variables.domain(term), pattern.variable()) {
            (Some(domain), _) => {
                pattern.head().is_none_or(|own| variables.domains.has(grammar, domain, own))
            }
            (None, Some(variable)) => grammar.has(rule.clause.sorts[variable.index()], head),
            (None, None) => pattern.head() == Some(head),
        }
    }

    /// Unifies a rule's conclusion with a goal, its inputs first, or says which slot does not fit.
    pub fn concludes(
        &mut self,
        frame: Frame<'_>,
        rule: &Rule,
        goal: &Term<'a>,
    ) -> Result<(), usize> {
        let mut slots = rule.conclusion.inputs.iter().chain(&rule.conclusion.outputs);
        slots
            .find(|&&slot| !self.matches(frame, &frame.clause.conclusion[slot], &goal.child(slot)))
            .map_or(Ok(()), |&slot| Err(slot))
    }

    /// Puts a new variable in each output of a goal.
    pub fn open_outputs(&mut self, judgment: &Judgment, slots: &mut [Term<'a>]) {
        let sorts = &self.grammar().production(judgment.form).slots;
        judgment.outputs.iter().for_each(|&slot| slots[slot] = self.variables().fresh(sorts[slot]));
    }

    /// A judgment with known inputs has one answer at most, so all who ask can share it, and its
    /// messages mean what they do in the machine. Inference needs to know the outputs, though.
    pub(super) fn open_outputs_if_determined(
        &mut self,
        judgment: &Judgment,
        slots: &mut [Term<'a>],
    ) {
        let is_determined = !judgment.is_relation
            && !self.rules.infers()
            && judgment
                .inputs
                .iter()
                .all(|&slot| self.variables().first_unknown(&slots[slot]) == Ok(None));
        if is_determined {
            self.open_outputs(judgment, slots);
        }
    }
}
