//! Bounds the answers of a goal whose search would never end.
//!
//! Transitivity has endless answers to `? <: ?`, and yet none of them shows `Top → Top <: Bool`. So the
//! goal is searched again with each term of a table cut off at some depth, and a variable in place
//! of what is cut. There are only so many such terms, so that search ends.
//!
//! Invariant: each true answer is an instance of one that this search finds. What it does not find
//! has no derivation, and what it finds proves nothing.

use rustc_hash::FxHashSet;

use super::Solver;
use super::interner::TermId;
use super::query::Query;
use super::search::{Pause, Search};
use super::tables::{AnswerId, Measure, TableId};
use crate::core::grammar::SortId;
use crate::core::term::Term;
use crate::stack::deep;

/// How a search cuts its terms.
pub(super) struct Abstraction {
    depth: u32,
    /// The parts of the goal that was asked, which stay whole.
    parts: FxHashSet<TermId>,
}

/// The most work that bounding one goal may take.
const WORK: u64 = 12_000_000;

impl<'a> Solver<'_, 'a> {
    /// An exhausted search that shows a goal to have no more than `known` answers, if so much `work` finds one.
    pub fn rule_out_others(
        &mut self,
        goal: &Term<'a>,
        known: usize,
        work: u64,
    ) -> Option<Query<'a>> {
        // `gen` would quantify the variables that stand for what is cut.
        if self.rules.infers() {
            return None;
        }
        let (reserve, cut_short) = (self.fuel - work.min(WORK).min(self.fuel), self.cut_short);
        let mut parts = FxHashSet::default();
        self.collect_parts(&self.solved(goal), &mut parts);
        let mut depths =
            std::iter::successors(Some(1u32), |depth| depth.checked_add(depth.div_ceil(2)));
        let found = depths.find_map(|depth| {
            let abstraction = Abstraction { depth, parts: parts.clone() };
            let mut query = self.query_by(goal, None, Measure::Branch, Some(abstraction));
            let mut search = Search::new(self, &mut query.tables);
            let pause = search.next_answer(query.root, known, reserve);
            let answers = &search.tables.table(query.root).answers;
            let are_ground =
                answers.iter().all(|&answer| search.stored(answer).all(|term| term.is_ground()));
            match pause {
                Pause::Exhausted if are_ground => Some(self.doubt().is_none().then_some(query)),
                _ if !self.spend(parts.len() as u64) || self.fuel <= reserve => Some(None),
                Pause::Exhausted | Pause::Answer(_) => None,
                Pause::Limit(_) => Some(None),
            }
        });
        self.cut_short = cut_short;
        found.flatten()
    }

    fn collect_parts(&mut self, term: &Term<'a>, parts: &mut FxHashSet<TermId>) {
        if !term.is_ground() || parts.insert(self.terms.intern(term)) {
            term.children().for_each(|child| deep(|| self.collect_parts(&child, parts)));
        }
    }

    /// A term with a new variable for each compound that lies too deep in it.
    pub(super) fn cut(&mut self, abstraction: &Abstraction, term: &Term<'a>) -> Term<'a> {
        self.cut_below(abstraction, &self.solved(term), SortId::ANY, 0)
    }

    fn cut_below(
        &mut self,
        abstraction: &Abstraction,
        term: &Term<'a>,
        sort: SortId,
        depth: u32,
    ) -> Term<'a> {
        if term.arity() == 0
            || term.is_ground() && abstraction.parts.contains(&self.terms.intern(term))
        {
            return term.clone();
        }
        if depth >= abstraction.depth || !self.spend(1) {
            return self.variables().fresh(sort);
        }
        let parts = term.children().zip(&self.grammar().production(term.head()).slots);
        Term::build(
            term.head(),
            parts.map(|(part, &sort)| deep(|| self.cut_below(abstraction, &part, sort, depth + 1))),
        )
    }
}

impl Search<'_, '_, '_> {
    /// Whether a new answer is an instance of one that its table has. Most are, once terms are cut.
    pub fn is_subsumed(&mut self, table: TableId, answer: AnswerId) -> bool {
        let earlier = &self.tables.table(table).answers;
        let variables = &*self.solver.primitives.variables;
        let position = |answer| self.tables.answers.get(answer)[1];
        let is_subsumed = earlier.iter().any(|&general| {
            let mut values = Vec::new();
            position(general) == position(answer)
                && self.stored(general).zip(self.stored(answer)).all(|(general, own)| {
                    variables.subsumes((&general, &own), &mut values, &mut Term::is)
                })
        });
        self.solver.spend(earlier.len() as u64 / 8);
        is_subsumed
    }
}
