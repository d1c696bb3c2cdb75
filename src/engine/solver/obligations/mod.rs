//! Tests a claim about all values of an infinite sort, such as an entailment over all states.
//!
//! Invariant: a counterexample is one that the rules derive, so a refusal is certain. To find none
//! proves nothing, and whoever goes on from it must say that it is assumed.

mod sampler;

use std::ops::ControlFlow::{self, Break, Continue};

use rustc_hash::FxHashMap;
use sampler::Sampler;

use super::builtins::Value;
use super::interner::TermId;
use super::{Found, Solver};
use crate::core::grammar::SortId;
use crate::core::term::{Atom, Constructor, Term};
use crate::core::variables::TooLarge;
use crate::engine::{Limit, Primitives};
use crate::limits;
use crate::stack::deep;

/// Equations that give each quantified metavariable its value.
type Counterexample<'a> = Vec<Term<'a>>;

/// What a solver knows of obligations.
#[derive(Default)]
pub(crate) struct Obligations<'a> {
    /// What came of each that has been tested.
    pub(super) tested: FxHashMap<TermId, Result<Option<Counterexample<'a>>, Limit>>,
    /// The values that refute the last one to have been refuted.
    pub counterexample: Option<Counterexample<'a>>,
    /// How many it is testing, one inside the other.
    nesting: u32,
    pub(super) trace: Trace,
}

/// What it counts for to find that an obligation or a case has been tested already.
const LOOKUP_WORK: u64 = 10;

/// What a search has met, which says where to look for a counterexample.
#[derive(Clone, Copy, Default)]
pub(super) struct Trace {
    /// How many rules have concluded a goal. With more, more of what is assumed has held.
    pub steps: u64,
    /// The difference of the numerals that were last compared.
    gap: Option<i64>,
}

struct Tester<'t, 's, 'a> {
    solver: &'t mut Solver<'s, 'a>,
    sampler: Sampler<'a>,
    /// The relation that holds of counterexamples, its known slots, and the sorts of the others.
    refuted: Constructor,
    known: &'t Term<'a>,
    sorts: &'a [SortId],
    tried: FxHashMap<TermId, Trace>,
    /// Whether the obligation has held in some case.
    has_held: bool,
}

/// Testing stops with the values of a counterexample, or with none at a limit.
type Testing<'a, T> = ControlFlow<Option<Vec<Term<'a>>>, T>;

impl<'a> Solver<'_, 'a> {
    /// Looks for values of which the relation `refuted` holds, after the `known` ones.
    pub(super) fn test_obligation(
        &mut self,
        refuted: Constructor,
        known: &Term<'a>,
    ) -> Result<Value<'a>, TooLarge> {
        self.spend(LOOKUP_WORK);
        if let Some(unknown) = self.variables().first_unknown(known)? {
            return Ok(Value::Waits(unknown));
        }
        let known = self.solved(known);
        if known.has_error() {
            return Ok(Value::Is(Term::ERROR));
        }
        let key = self.terms.intern(&known);
        if !self.obligations.tested.contains_key(&key) {
            // Each is tested in full however little fuel is left, unless it is inside another.
            let (nesting, Primitives { evaluator, variables, .. }) =
                (self.obligations.nesting + 1, &mut self.primitives);
            let fuel = if nesting == 1 { limits::OBLIGATION_WORK } else { self.fuel / 32 };
            let primitives = Primitives::new(evaluator.grammar, evaluator.names, variables, false);
            let mut solver = Solver::new(self.rules, primitives, None, fuel).counting(self.uses);
            solver.obligations.nesting = nesting;
            let found = deep(|| Tester::new(&mut solver, refuted, &known).counterexample());
            // A search should be able to afford many that hold.
            let work = fuel - solver.fuel;
            self.spend(if nesting == 1 && matches!(found, Ok(None)) { work / 16 } else { work });
            self.obligations.tested.insert(key, found);
        }
        let found = self.obligations.tested[&key].clone();
        self.cut_short = self.cut_short.or(found.as_ref().err().copied());
        let holds = matches!(found, Ok(None));
        self.obligations.counterexample =
            found.ok().flatten().or(self.obligations.counterexample.take());
        Ok(if holds { Value::Is(Term::ERROR) } else { Value::Fails })
    }

    /// Notes how far apart two terms are, if they are numerals.
    pub(super) fn note_comparison(&mut self, left: &Term<'a>, right: &Term<'a>) {
        let numeral = |term| self.primitives.variables.resolve(term).atom()?.as_integer();
        if let Some((left, right)) = numeral(left).zip(numeral(right)) {
            self.obligations.trace.gap = left.checked_sub(right);
        }
    }
}

impl<'t, 's, 'a> Tester<'t, 's, 'a> {
    fn new(solver: &'t mut Solver<'s, 'a>, refuted: Constructor, known: &'t Term<'a>) -> Self {
        let (grammar, names) = (solver.grammar(), &mut *solver.primitives.evaluator.names);
        let sorts = &grammar.production(refuted).slots[known.arity()..];
        let any_name = Atom::interned(Constructor::NAME, names.get_or_intern("x"));
        let sampler = Sampler::new(grammar, known, sorts, any_name);
        Self {
            solver,
            sampler,
            refuted,
            known,
            sorts,
            tried: FxHashMap::default(),
            has_held: false,
        }
    }

    fn counterexample(mut self) -> Result<Option<Counterexample<'a>>, Limit> {
        let ending = (0..limits::OBLIGATION_CASES).try_for_each(|turn| {
            let Some(case) = self.sampler.case(turn) else { return Continue(()) };
            self.run(&case)?;
            // The search among numerals gets three cases in four.
            if self.tried.len() <= 4 * turn + 100 { self.approach(case) } else { Continue(()) }
        });
        let Break(Some(values)) = ending else {
            return if self.has_held { Ok(None) } else { Err(Limit::Untested) };
        };
        let names = self.solver.rules.judgment(self.refuted).into_iter().flat_map(|own| &own.slots);
        let equation = |(&name, value)| {
            let name = Atom::interned(Constructor::METAVARIABLE, name);
            Term::build(self.solver.grammar().equation(), [name.into(), value])
        };
        Ok(Some(names.skip(self.known.arity()).zip(values).map(equation).collect()))
    }

    /// Changes one numeral after another, each time to turn the comparison that decided the case.
    /// Random values would hardly ever meet an assumption such as `y = x + 100 ∧ z = 3 * y`.
    fn approach(&mut self, mut case: Vec<Term<'a>>) -> Testing<'a, ()> {
        let cells = Vec::from_iter(
            (0..case.len()).filter(|&cell| case[cell].head() == Constructor::INTEGER),
        );
        for _ in 0..2 * cells.len() {
            let Trace { steps, gap: Some(gap), .. } = self.run(&case)? else { break };
            let first = self.sampler.below(cells.len());
            let mut change = (cells[first], gap.saturating_mul([1, -1][self.sampler.below(2)]));
            for &cell in cells.iter().cycle().skip(first).take(cells.len()) {
                let next = self.run(&self.moved(&case, (cell, 1)))?;
                let slope = next.gap.and_then(|next| next.checked_sub(gap)).unwrap_or(0);
                if next.steps > steps || next.steps == steps && slope != 0 {
                    let distance = gap.checked_div(slope).map_or(0, i64::saturating_neg);
                    let distance = if distance == 0 { -1 } else { distance };
                    change = (cell, if next.steps > steps { 1 } else { distance });
                    break;
                }
            }
            case = self.moved(&case, change);
        }
        self.run(&case).map_continue(drop)
    }

    fn moved(&self, case: &[Term<'a>], (cell, distance): (usize, i64)) -> Vec<Term<'a>> {
        let (mut case, range) = (case.to_vec(), self.solver.grammar().lexicon.integer_range());
        let moved = case[cell].atom().and_then(|own| own.as_integer()?.checked_add(distance));
        moved
            .filter(|own| range.contains(own))
            .into_iter()
            .for_each(|own| case[cell] = Term::Integer(own));
        case
    }

    fn run(&mut self, case: &[Term<'a>]) -> Testing<'a, Trace> {
        let (solver, values) = (&mut *self.solver, self.sampler.values(self.sorts, case));
        let goal = Term::build(self.refuted, self.known.children().chain(values.iter().cloned()));
        let key = solver.terms.intern(&goal);
        if let Some(&trace) = self.tried.get(&key) {
            // With nothing to vary, there is one case.
            return if case.is_empty() || !solver.spend(LOOKUP_WORK) {
                Break(None)
            } else {
                Continue(trace)
            };
        }
        if solver.fuel == 0 || self.tried.len() >= limits::OBLIGATION_CASES {
            return Break(None);
        }
        solver.rivals.clear();
        (solver.cut_short, solver.obligations.trace) = (None, Trace::default());
        let (mark, mut query) = (solver.mark(), solver.query(&goal));
        let reserve = solver.fuel.saturating_sub(limits::OBLIGATION_WORK / 16);
        let before = std::mem::take(&mut solver.primitives.has_overflowed);
        let found = solver.find_within(&mut query, reserve, &mut |_| true);
        let has_overflowed = std::mem::replace(&mut solver.primitives.has_overflowed, before);
        match found {
            _ if has_overflowed => {}
            Found::Answer(_) => return Break(Some(values)),
            Found::Exhausted => self.has_held |= solver.fuel > 0,
            Found::Stopped(_) => {}
        }
        solver.undo(&mark);
        self.tried.insert(key, solver.obligations.trace);
        Continue(solver.obligations.trace)
    }
}
