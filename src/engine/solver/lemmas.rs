//! Solves a phrase once for all stores.
//!
//! A search through the states of a program asks one small step of the same few phrases in very
//! many stores, and a table for each would be most of its work. So once that shows, a phrase's goal
//! is solved with its other slots unknown. Each answer, with the built-ins that it had to put off,
//! is then a clause with no judgment in it: a lemma.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::interner::TermId;
use super::search::{Pause, Search};
use super::tables::{AnswerId, Progress, Tables};
use super::{Frame, Meeting, Solver, Strategy};
use crate::core::builtin::{Condition, Operation};
use crate::core::grammar::{Grammar, Pattern, Shape, SortId, Variable};
use crate::core::rules::{Action, Clause, RuleSet, Step};
use crate::core::term::Term;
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
    /// Its conclusion has `?` for the subject.
    clause: Clause,
    /// The values of its last variables.
    constants: Vec<Term<'a>>,
    answer: AnswerId,
}

impl<'s, 'a: 's> Search<'_, 's, 'a> {
    /// Proceeds with each answer to the frame's judgment, if lemmas give them all.
    #[inline]
    pub fn use_lemmas(&mut self, frame: Frame<'s>, judgment: usize, progress: Progress) -> bool {
        let Some(lemmas) = self.lemmas(frame, judgment) else { return false };
        let (form, operands) = (&self.solver.rules.judgments[judgment], frame.operands());
        let inputs: Vec<(usize, Term<'a>)> =
            (form.inputs.iter().filter(|&&slot| Some(slot) != form.subject))
                .map(|&slot| (slot, self.solver.build(frame, &operands[slot])))
                .collect();
        let mark = self.solver.mark();
        for lemma in lemmas.iter() {
            let own = self.solver.enter(&lemma.clause);
            let first = lemma.clause.sorts.len() - lemma.constants.len();
            for (variable, constant) in (first as u32..).zip(&lemma.constants) {
                self.solver.set(own, Variable(variable), constant.clone());
            }
            let holds = inputs.iter().all(|(slot, term)| {
                self.solver.matches(own, &lemma.clause.conclusion[*slot], term)
            }) && (0..lemma.clause.steps.len())
                .all(|step| self.solver.meet_or_put_off(Frame { step, ..own }))
                && form.outputs.iter().all(|&slot| {
                    let output = self.solver.build(own, &lemma.clause.conclusion[slot]);
                    self.solver.matches(frame, &operands[slot], &output)
                })
                && self.solver.wake();
            if holds {
                let progress = self.tables.choose(progress, lemma.answer | LEMMA);
                self.proceed(frame.next(), progress);
                self.tables.abandon(progress);
            }
            self.solver.undo(&mark);
        }
        true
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
        let tables = self.tables.lemmas.source.get_or_insert_default();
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
            match Lemma::new(grammar, terms.split_at(goal.arity()), answer).filter(|_| is_free) {
                Some(lemma) => lemmas.push(lemma),
                None => break false,
            }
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
                    Action::Decide(Condition::Read) | Action::Apply(Operation::Infer(_))
                )
        };
        judgment.rules.iter().map(|&id| rules.rule(id)).all(|rule| {
            rule.descent.is_some_and(|slots| slots & !subject == 0)
                && rule.clause.steps.iter().all(can_wait)
        })
    })
}

impl<'a> Lemma<'a> {
    /// The clause for the stored slots of an answer and what it has put off, if patterns can say it.
    fn new(
        grammar: &Grammar,
        (slots, suspended): (&[Term<'a>], &[Term<'a>]),
        answer: AnswerId,
    ) -> Option<Self> {
        let mut lemma = Self { clause: Clause::default(), constants: Vec::new(), answer };
        slots.iter().chain(suspended).try_for_each(|term| lemma.declare(term))?;
        lemma.clause.conclusion = slots.iter().map(|slot| lemma.pattern(slot)).collect();
        for goal in suspended {
            let action = Action::of(grammar, goal.head())
                .filter(|action| !matches!(action, Action::Derive(_)))?;
            let mut operands: Vec<Pattern> =
                goal.children().map(|operand| lemma.pattern(&operand)).collect();
            let result = operands.pop_if(|_| action.has_result());
            lemma.clause.steps.push(Step {
                action,
                head: goal.head(),
                operands,
                result,
                premise: 0,
                only_warns: false,
            });
        }
        Some(lemma)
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

impl Solver<'_, '_> {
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
