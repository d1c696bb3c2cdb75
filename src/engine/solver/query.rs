//! Asks the search for one answer to a goal, or for all.

use super::Solver;
use super::abstraction::Abstraction;
use super::search::{Pause, Search};
use super::tables::{AnswerId, Measure, TableId, Tables};
use crate::core::grammar::SortId;
use crate::core::rules::RuleId;
use crate::core::term::Term;
use crate::engine::Limit;

/// How a search for answers ended.
pub(crate) enum Found<T> {
    Answer(T),
    /// There is no answer, or no other.
    Exhausted,
    Stopped(Limit),
}

/// A search for the answers to one goal, which can be taken up again.
pub(crate) struct Query<'a> {
    pub(super) tables: Tables<'a>,
    pub(super) goal: Term<'a>,
    /// The one rule that may derive it, if not all may.
    pub(super) only: Option<RuleId>,
    pub(super) root: TableId,
    /// How many answers have been looked at.
    seen: usize,
}

/// A derivation that a search has found.
pub(crate) struct Witness<'a> {
    pub(super) tables: Tables<'a>,
    pub(super) answer: AnswerId,
}

impl<'s, 'a> Solver<'s, 'a> {
    pub fn query(&mut self, goal: &Term<'a>) -> Query<'a> {
        self.query_by(goal, None, Measure::Total, None)
    }

    pub(super) fn query_by(
        &mut self,
        goal: &Term<'a>,
        only: Option<RuleId>,
        measure: Measure,
        abstraction: Option<Abstraction>,
    ) -> Query<'a> {
        let mut tables = Tables::new(measure, abstraction);
        let root = Search::new(self, &mut tables).root(goal, only);
        Query { tables, goal: goal.clone(), only, root, seen: 0 }
    }

    /// Unifies the goal with each further answer, meets what that has put off, and calls `accept`.
    /// If that says yes, the solver stays as it is.
    pub fn find(
        &mut self,
        query: &mut Query<'a>,
        accept: &mut dyn FnMut(&mut Self) -> bool,
    ) -> Found<AnswerId> {
        self.find_within(query, 0, accept)
    }

    /// [`Solver::find`] until only `reserve` is left of the fuel.
    pub fn find_within(
        &mut self,
        query: &mut Query<'a>,
        reserve: u64,
        accept: &mut dyn FnMut(&mut Self) -> bool,
    ) -> Found<AnswerId> {
        let (goal, mark) = (&query.goal, self.mark());
        let mut search = Search::new(self, &mut query.tables);
        loop {
            match search.next_answer(query.root, query.seen, reserve) {
                Pause::Answer(answer) => {
                    query.seen += 1;
                    if search
                        .take(answer, |solver, slot, term| solver.unify(&goal.child(slot), term))
                        && search.solver.label(None, accept)
                    {
                        return Found::Answer(answer);
                    }
                    search.solver.undo(&mark);
                }
                Pause::Exhausted => {
                    return search.solver.doubt().map_or(Found::Exhausted, Found::Stopped);
                }
                Pause::Limit(limit) => return Found::Stopped(limit),
            }
        }
    }

    /// Why a search that has run out of things to try may yet have missed an answer.
    pub fn doubt(&self) -> Option<Limit> {
        self.cut_short.or(self.primitives.variables.may_have_missed.then_some(Limit::Unknowns))
    }

    /// Searches for a derivation with the fewest guesses, and gives the search that settled it. It
    /// leaves the goal's variables as they were.
    ///
    /// The work of finding the fewest grows with all the guesses of a proof, even where they are
    /// independent. So a search that takes long is followed by one that counts only a branch's,
    /// whose proof will do unless `is_minimal` is asked for and there is fuel to insist.
    pub fn prove(&mut self, goal: &Term<'a>, is_minimal: bool) -> (Found<AnswerId>, Query<'a>) {
        let (mark, fuel) = (self.mark(), self.fuel);
        let attempt = |solver: &mut Self, mut query: Query<'a>, reserve| {
            let found = solver.find_within(&mut query, reserve, &mut |_| true);
            solver.undo(&mark);
            (found, query)
        };
        let fewest = self.query(goal);
        let fewest = match attempt(self, fewest, fuel - fuel / 16) {
            (Found::Stopped(Limit::Search { .. }), query) => query,
            settled => return settled,
        };
        let quickest = self.query_by(goal, None, Measure::Branch, None);
        let quickest = attempt(self, quickest, fuel - fuel / 8);
        match quickest.0 {
            Found::Answer(_) if is_minimal => match attempt(self, fewest, fuel / 2) {
                found @ (Found::Answer(_), _) => found,
                _ => quickest,
            },
            Found::Answer(_) | Found::Exhausted => quickest,
            Found::Stopped(_) => {
                // A search that is merely large should not wait for a long try at refuting it.
                if let Some(refutation) = self.rule_out_others(goal, 0, fuel / 64) {
                    return (Found::Exhausted, refutation);
                }
                match attempt(self, quickest.1, fuel / 2) {
                    (Found::Stopped(_), _) => match self.rule_out_others(goal, 0, fuel / 3) {
                        Some(refutation) => (Found::Exhausted, refutation),
                        None => attempt(self, fewest, 0),
                    },
                    settled => settled,
                }
            }
        }
    }

    /// Unifies a goal with what its witness derives.
    pub fn accept(&mut self, witness: &mut Witness<'a>, goal: &Term<'a>) -> bool {
        let unify =
            |solver: &mut Self, slot: usize, term: &Term<'a>| solver.unify(&goal.child(slot), term);
        Search::new(self, &mut witness.tables).take(witness.answer, unify)
            && self.label(Some(goal), &mut |_| true)
    }

    /// What a function gives for some known arguments, if a search finds a value.
    pub fn call(
        &mut self,
        function: usize,
        arguments: impl Iterator<Item = Term<'a>>,
    ) -> Option<Term<'a>> {
        let result = self.variables().fresh(SortId::ANY);
        let goal =
            Term::build(self.rules.judgments[function].form, arguments.chain([result.clone()]));
        // A call that is written by itself has no implicit input.
        if goal.arity() < self.grammar().production(goal.head()).slots.len() {
            return None;
        }
        let mut query = self.query(&goal);
        matches!(self.find(&mut query, &mut |_| true), Found::Answer(_))
            .then(|| self.solved(&result))
    }

    /// Whether a rule derives a goal or ends in a fault, if a search can tell.
    pub(super) fn has_derivation_or_fault(
        &mut self,
        rule: RuleId,
        goal: &Term<'a>,
    ) -> Option<bool> {
        let earlier = self.cut_short.take();
        let mut query = self.query_by(goal, Some(rule), Measure::Branch, None);
        let answer = match self.find(&mut query, &mut |_| true) {
            Found::Answer(_) => Some(true),
            Found::Stopped(limit) => {
                self.cut_short = Some(limit);
                return None;
            }
            Found::Exhausted => Some(query.ends_in_fault(self)),
        };
        self.cut_short = earlier;
        answer
    }
}
