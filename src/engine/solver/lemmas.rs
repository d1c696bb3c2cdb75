//! Solves a phrase once for all stores.
//!
//! A search through the states of a program asks one small step of the same few phrases in very
//! many stores, and a table for each would be most of its work. So once that shows, a phrase's goal
//! is solved with its other slots unknown. Each answer, with the built-ins that it had to put off,
//! is then a clause with no judgment in it: a lemma.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::interner::{TermId, Tuples};
use super::search::{Pause, Search};
use super::tables::{AnswerId, Progress, SLOTS, Tables};
use super::{Frame, Meeting, Solver, Strategy};
use crate::core::builtin::{Condition, Operation};
use crate::core::grammar::{Grammar, Pattern, Shape, SortId, Variable};
use crate::core::rules::{Action, Clause, Judgment, RuleSet, Step};
use crate::core::term::{Constructor, Term};
use crate::core::variables::exported_variable;
use crate::stack::deep;

/// Marks the choice of an answer that is in [`Lemmas::source`].
pub(super) const LEMMA: AnswerId = 1 << 31;

/// How many goals of a judgment are tabled before lemmas are considered.
const PATIENCE: usize = 1_000;

/// The work that finding the lemmas of one phrase may take.
const WORK: u64 = 50_000;

#[derive(Default)]
pub(super) struct Lemmas<'a> {
    /// The search that proves them.
    pub source: Option<Box<Tables<'a>>>,
    /// Whether these are the tables of such a search.
    pub is_source: bool,
    /// Whether that search was cut short, so that its tables are not complete.
    has_failed: bool,
    judgments: Vec<Demand<'a>>,
    /// By the terms that they were made from. Many lemmas share each.
    schemas: FxHashMap<Vec<TermId>, Rc<Schema<'a>>>,
    /// Stores, and answers without their first words.
    pub tuples: Tuples,
    /// The answer that a schema has given in a store. Another of its lemmas gives the same there, but
    /// for the known output.
    results: FxHashMap<[u32; 2], u32>,
}

/// What has been asked of one judgment.
#[derive(Default)]
struct Demand<'a> {
    is_suitable: bool,
    goals: usize,
    /// Each subject, with its lemmas if they have been found.
    subjects: FxHashMap<TermId, Option<Rc<[Lemma<'a>]>>>,
}

struct Lemma<'a> {
    answer: AnswerId,
    known: Option<Known>,
    schema: Rc<Schema<'a>>,
}

/// A lemma's first output that has no variable: as a rule, the phrase after the step.
#[derive(Clone, Copy)]
struct Known {
    /// Its place among the outputs.
    output: u8,
    head: Constructor,
    term: TermId,
}

/// The rest of a lemma.
#[derive(Default)]
struct Schema<'a> {
    number: u32,
    /// Its conclusion has `?` for the subject and for the known output.
    clause: Clause,
    /// The values of its last variables.
    constants: Vec<Term<'a>>,
}

impl<'s, 'a: 's> Search<'_, 's, 'a> {
    /// Proceeds with each answer to the frame's judgment, if lemmas give them all.
    #[inline]
    pub fn use_lemmas(&mut self, frame: Frame<'s>, judgment: usize, progress: Progress) -> bool {
        let Some(lemmas) = self.lemmas(frame, judgment) else { return false };
        let form = &self.solver.rules.judgments[judgment];
        let (store, mark) = (self.store_of_tail_call(frame, form, progress), self.solver.mark());
        for lemma in lemmas.iter() {
            if lemma.known.is_some_and(|known| self.solver.clashes(frame, form, known)) {
                continue;
            }
            let progress = self.tables.choose(progress, lemma.answer | LEMMA);
            let (key, Lemmas { results, tuples, .. }) =
                (store.map(|store| [lemma.schema.number, store]), &self.tables.lemmas);
            if let Some(&result) = key.and_then(|key| results.get(&key)) {
                self.tuple.truncate(SLOTS);
                self.tuple.extend(tuples.get(result));
                lemma
                    .known
                    .into_iter()
                    .for_each(|known| self.tuple[SLOTS + usize::from(known.output)] = known.term);
                self.add_answer(progress, false);
            } else {
                if self.solver.meets_lemma(frame, form, lemma) {
                    self.proceed(frame.next(), progress);
                    let Lemmas { results, tuples, .. } = &mut self.tables.lemmas;
                    results.extend(key.map(|key| (key, tuples.add(&self.tuple[SLOTS..]).0)));
                }
                self.solver.undo(&mark);
            }
            self.tables.abandon(progress);
        }
        true
    }

    /// The number of the judgment's inputs besides its subject, if they are known and its outputs
    /// become the answer as they are. It starts the tuple of that answer.
    #[inline]
    fn store_of_tail_call(
        &mut self,
        frame: Frame<'s>,
        form: &Judgment,
        progress: Progress,
    ) -> Option<u32> {
        let (operands, clause) = (frame.operands(), frame.clause);
        let sorts = &self.solver.grammar().production(form.form).slots;
        let (mut open, mut seen) = (self.tables.table(progress.table).open_slots(), 0u64);
        let is_passed_on = |&slot: &usize| {
            operands[slot].variable().is_some_and(|variable| {
                let bit = 1 << (variable.index() % 64);
                seen ^= bit;
                seen & bit != 0
                    && self.solver.value(frame, variable).is_none()
                    && clause.sorts[variable.index()] == sorts[slot]
                    && open
                        .next()
                        .is_some_and(|own| clause.conclusion[own].variable() == Some(variable))
            })
        };
        let is_last = frame.next().current().is_none() && self.solver.suspended.is_empty();
        (is_last && form.outputs.iter().all(is_passed_on) && open.next().is_none()).then_some(())?;
        self.start_tuple(progress.table);
        for &slot in form.inputs.iter().filter(|&&slot| Some(slot) != form.subject) {
            let input = self.solver.build(frame, &operands[slot]);
            self.push(&input).then_some(())?;
        }
        Some(self.tables.lemmas.tuples.add(&self.tuple[SLOTS..]).0)
    }

    #[inline]
    fn lemmas(&mut self, frame: Frame<'s>, judgment: usize) -> Option<Rc<[Lemma<'a>]>> {
        let (rules, lemmas) = (self.solver.rules, &mut self.tables.lemmas);
        if lemmas.judgments.is_empty() && !lemmas.is_source && self.tables.tables.len() > PATIENCE {
            let demand = |judgment| Demand {
                is_suitable: is_suitable(rules, judgment),
                ..Demand::default()
            };
            lemmas.judgments = (0..rules.judgments.len()).map(demand).collect();
        }
        let demand = lemmas.judgments.get_mut(judgment).filter(|demand| demand.is_suitable)?;
        let subject =
            self.solver.build(frame, &frame.operands()[rules.judgments[judgment].subject?]);
        let subject =
            Some(if subject.is_ground() { subject } else { self.solver.solved(&subject) })
                .filter(Term::is_ground)?;
        let id = self.solver.terms.intern(&subject);
        demand.goals += 1;
        if let Some(known) = demand.subjects.entry(id).or_default() {
            return Some(known.clone());
        }
        if lemmas.has_failed || demand.goals < PATIENCE + 2 * demand.subjects.len() {
            return None;
        }
        let found = self.find_lemmas(judgment, &subject);
        self.tables.lemmas.has_failed = found.is_none();
        self.tables.lemmas.judgments[judgment].subjects.insert(id, found.clone());
        found
    }

    fn find_lemmas(&mut self, judgment: usize, subject: &Term<'a>) -> Option<Rc<[Lemma<'a>]>> {
        let (grammar, form) = (self.solver.grammar(), &self.solver.rules.judgments[judgment]);
        let Lemmas { source, schemas, .. } = &mut self.tables.lemmas;
        let tables = source.get_or_insert_default();
        tables.lemmas.is_source = true;
        let mark = self.solver.mark();
        let sorts = grammar.production(form.form).slots.iter().enumerate();
        let slots = sorts.map(|(slot, &sort)| {
            if Some(slot) == form.subject {
                subject.clone()
            } else {
                self.solver.variables().fresh(sort)
            }
        });
        let (goal, reserve) =
            (Term::build(form.form, slots), self.solver.fuel.saturating_sub(WORK));
        let mut search = Search::new(self.solver, tables);
        search.tables.roots.clear();
        let (table, mut lemmas) = (search.root(&goal, None), Vec::new());
        let is_complete = loop {
            let Pause::Answer(answer) = search.next_answer(table, lemmas.len(), reserve) else {
                break search.next_answer(table, lemmas.len(), reserve) == Pause::Exhausted;
            };
            let mut terms: Vec<Term<'a>> = search.stored(answer).collect();
            terms.insert(form.subject?, Term::ERROR);
            let is_free = search.tables.proofs[answer as usize].cost == 0;
            let known =
                form.outputs.iter().position(|&slot| terms[slot].is_ground()).map(|output| {
                    let term = std::mem::replace(&mut terms[form.outputs[output]], Term::ERROR);
                    Known {
                        output: output as u8,
                        head: term.head(),
                        term: search.solver.terms.intern(&term),
                    }
                });
            let number = schemas.len() as u32;
            let key = terms.iter().map(|term| search.solver.terms.intern(term)).collect();
            let schema = match schemas.entry(key) {
                _ if !is_free => break false,
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => match Schema::new(grammar, terms.split_at(goal.arity())) {
                    Some(schema) => entry.insert(Rc::new(Schema { number, ..schema })),
                    None => break false,
                },
            };
            lemmas.push(Lemma { answer, known, schema: schema.clone() });
        };
        self.solver.undo(&mark);
        is_complete.then(|| lemmas.into())
    }
}

/// Whether a judgment's subject alone bounds its derivations, and what they put off can wait.
fn is_suitable(rules: &RuleSet, judgment: usize) -> bool {
    rules.reachable(judgment).into_iter().map(|index| &rules.judgments[index]).all(|judgment| {
        let subject = judgment.subject.map_or(0, |slot| 1 << slot);
        let can_wait = |step: &Step| {
            !step.only_warns
                && !matches!(
                    step.action,
                    Action::Decide(Condition::Read)
                        | Action::Apply(
                            Operation::Infer(_) | Operation::Pick | Operation::RenameApart { .. }
                        )
                )
        };
        judgment.rules.iter().map(|&id| rules.rule(id)).all(|rule| {
            rule.descent.is_some_and(|slots| slots & !subject == 0)
                && rule.clause.steps.iter().all(can_wait)
        })
    })
}

impl<'a> Schema<'a> {
    /// The clause for the stored slots of an answer and what it has put off, if patterns can say it.
    fn new(grammar: &Grammar, (slots, suspended): (&[Term<'a>], &[Term<'a>])) -> Option<Self> {
        let mut schema = Self::default();
        slots.iter().chain(suspended).try_for_each(|term| schema.declare(term))?;
        schema.clause.conclusion = slots.iter().map(|slot| schema.pattern(slot)).collect();
        for goal in suspended {
            let action = Action::of(grammar, goal.head())
                .filter(|action| !matches!(action, Action::Derive(_)))?;
            let mut operands: Vec<Pattern> =
                goal.children().map(|operand| schema.pattern(&operand)).collect();
            let result = operands.pop_if(|_| action.has_result());
            schema.clause.steps.push(Step {
                action,
                head: goal.head(),
                operands,
                result,
                premise: 0,
                only_warns: false,
            });
        }
        Some(schema)
    }

    /// Adds the variables of a term to the clause. They are numbered as they occur.
    fn declare(&mut self, term: &Term<'a>) -> Option<()> {
        match exported_variable(term) {
            _ if term.is_ground() => {}
            Some((number, sort)) => {
                self.clause.sorts.extend((number == self.clause.sorts.len()).then_some(sort?))
            }
            None if term.context().is_some() => return None,
            None => term.children().try_for_each(|child| deep(|| self.declare(&child)))?,
        }
        Some(())
    }

    fn pattern(&mut self, term: &Term<'a>) -> Pattern {
        let shape = match (exported_variable(term), term.atom()) {
            (Some((number, _)), _) => Shape::Variable(Variable(number as u32)),
            (None, Some(atom)) => Shape::Atom(atom),
            _ if term.is_ground() => {
                self.constants.push(term.clone());
                self.clause.sorts.push(SortId::ANY);
                Shape::Variable(Variable(self.clause.sorts.len() as u32 - 1))
            }
            _ => Shape::Node(
                term.head(),
                term.children().map(|child| deep(|| self.pattern(&child))).collect(),
            ),
        };
        shape.into()
    }
}

impl<'a> Solver<'_, 'a> {
    /// Whether the judgment at the frame's step wants another root for that output.
    #[inline]
    fn clashes(&self, frame: Frame<'_>, form: &Judgment, known: Known) -> bool {
        let operand = &frame.operands()[form.outputs[usize::from(known.output)]];
        let wanted = operand
            .variable()
            .map_or(operand.head(), |variable| self.value(frame, variable).map(Term::head));
        wanted.is_some_and(|head| {
            ![known.head, Constructor::VARIABLE, Constructor::ERROR].contains(&head)
        })
    }

    /// Meets the judgment at the frame's step by a lemma for its subject.
    #[inline]
    fn meets_lemma(&mut self, frame: Frame<'_>, form: &Judgment, lemma: &Lemma<'a>) -> bool {
        let (operands, Schema { clause, constants, .. }) = (frame.operands(), &*lemma.schema);
        let known = lemma.known.map(|known| (form.outputs[usize::from(known.output)], known.term));
        if known.is_some_and(|(slot, term)| {
            !self.matches(frame, &operands[slot], &self.terms.term(term))
        }) {
            return false;
        }
        let own = self.enter(clause);
        for (variable, constant) in ((clause.sorts.len() - constants.len()) as u32..).zip(constants)
        {
            self.set(own, Variable(variable), constant.clone());
        }
        let mut inputs = form.inputs.iter().filter(|&&slot| Some(slot) != form.subject);
        let mut outputs =
            form.outputs.iter().filter(|&&slot| known.is_none_or(|(own, _)| own != slot));
        inputs.all(|&slot| self.pass((frame, &operands[slot]), (own, &clause.conclusion[slot])))
            && (0..clause.steps.len()).all(|step| self.meet_or_put_off(own.at(step)))
            && outputs
                .all(|&slot| self.pass((own, &clause.conclusion[slot]), (frame, &operands[slot])))
            && self.wake()
    }

    /// Unifies a pattern of one frame with a pattern of another.
    #[inline(always)]
    fn pass(&mut self, from: (Frame<'_>, &Pattern), to: (Frame<'_>, &Pattern)) -> bool {
        let term = self.build(from.0, from.1);
        self.matches(to.0, to.1, &term)
    }

    /// [`Solver::meet`] where no key is to be chosen.
    #[inline]
    pub fn meet_or_put_off(&mut self, frame: Frame<'_>) -> bool {
        match self.meet(frame) {
            Meeting::Holds => true,
            Meeting::Fails => false,
            Meeting::AnyKey(_) => self.put_off(frame),
        }
    }
}
