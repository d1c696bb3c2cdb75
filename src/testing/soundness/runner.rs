//! One test, as `quickcheck` runs it: generate, check, run, and shrink what fails.
//!
//! Invariant: a program is counted only if the real checker accepts it, and is a counterexample only
//! if its text, parsed and checked again, gets stuck too. An attempt depends on the settings and its
//! number alone, so threads make them ahead of the runner, which takes them in order.

use std::cell::RefCell;
use std::rc::Rc;
use std::{mem, slice, vec};

use quickcheck::{Gen, TestResult, Testable};

use super::property::{self, Finding};
use super::{Counterexample, Settings, Tally};
use crate::core::builtin::Evaluator;
use crate::core::grammar::{SortId, Variable};
use crate::core::term::{Context, Term};
use crate::engine::solver::Solver;
use crate::engine::{Budget, Ending};
use crate::language::Language;
use crate::session::Session;
use crate::testing::generate::Generator;
use crate::testing::generate::pool::Pool;
use crate::testing::generate::random::Random;
use crate::testing::generate::shrink::{Cost, Shrinker};
use crate::testing::generate::trial::{self, StatementCounter};

/// What the tests of one language share.
pub(super) struct TestState {
    pub settings: Settings,
    pub pool: Pool,
    pub counter: StatementCounter,
    pub tally: Tally,
    /// The attempts that have been made and not yet counted: at programs, then at each property.
    pub ahead: Vec<vec::IntoIter<Outcome>>,
    /// Attempts since the last program that could be tested.
    pub misses: u32,
    /// The smallest counterexample so far.
    pub best: Option<(Cost, Counterexample)>,
}

/// A claim that `quickcheck` tests again and again, each time on a new program or case.
pub(super) struct Test {
    pub language: Rc<Language>,
    pub state: Rc<RefCell<TestState>>,
    /// The property to test, or else that programs do not get stuck.
    pub property: Option<usize>,
    /// How many attempts or programs the tester is sure to want.
    pub owed: u64,
}

/// What came of an attempt.
#[derive(Clone)]
pub(super) enum Outcome {
    Discarded,
    /// With how often each rule was applied.
    Passed(Run, Vec<u64>),
    Failed(Run, Cost, Counterexample),
}

/// A program that was tested. A case of a property has the default.
#[derive(Clone, Default)]
pub(super) struct Run {
    statements: u64,
    phrases: u64,
    ending: Option<Ending>,
}

/// One attempt at a test.
pub(super) struct Attempt<'t> {
    language: &'t Language,
    /// The property to test, or else a program.
    property: Option<usize>,
    settings: Settings,
    generator: &'t mut Generator,
    counter: &'t StatementCounter,
    random: Random,
    number: u64,
}

/// The size grows to the full one over so many attempts, stays there for as many, and starts again.
/// Most faults show in a small program, and sooner.
const RAMP: u64 = 100;

/// How many more times a property about one step is tested, on what that step gave.
const STEPS: u32 = 5;

impl Testable for Test {
    /// A seed must give the same tests on every machine, which `quickcheck`'s generator does not.
    fn result(&self, _: &mut Gen) -> TestResult {
        let state = &mut *self.state.borrow_mut();
        let outcome = state.next(self);
        state.tally.count(self.property, &outcome);
        if self.property.is_none() {
            state.misses = if matches!(outcome, Outcome::Discarded) { state.misses + 1 } else { 0 };
        }
        match outcome {
            Outcome::Discarded => TestResult::discard(),
            Outcome::Passed(..) => TestResult::passed(),
            Outcome::Failed(_, cost, counterexample) => {
                if state.best.as_ref().is_none_or(|(best, _)| cost < *best) {
                    state.best = Some((cost, counterexample));
                }
                TestResult::failed()
            }
        }
    }
}

impl TestState {
    /// The next attempt at a property, or else at a program.
    fn next(&mut self, test: &Test) -> Outcome {
        let (language, property) = (&*test.language, test.property);
        let (settings, tally, counter) = (self.settings, &self.tally, &self.counter);
        let stream = property.map_or(0, |index| index + 1);
        if self.ahead[stream].len() == 0 {
            let (made, owed) = match property.map(|index| tally.properties[index]) {
                Some(own) => (own.attempts, own.owed(settings.cases(language), language)),
                None => (tally.tests + tally.discarded, 0),
            };
            // Threads may work beyond a property's turn, on all that it will be owed.
            let all = made.saturating_add(owed.max(test.owed));
            // Most faults show so soon that another thread would only delay the report.
            let end = if made < self.pool.share() { all.min(self.pool.share()) } else { all };
            let attempt = |generator: &mut Generator, number| {
                generator.in_session(language, |generator, session| {
                    Attempt::new(language, settings, (generator, counter), (property, number))
                        .make(session)
                })
            };
            let fails = |outcome: &Outcome| matches!(outcome, Outcome::Failed(..));
            self.ahead[stream] = self.pool.round(language, made..end, attempt, fails).into_iter();
        }
        self.ahead[stream].next().expect("the runner asks only for what is owed")
    }
}

impl Tally {
    fn count(&mut self, property: Option<usize>, outcome: &Outcome) {
        let run = match outcome {
            Outcome::Discarded => None,
            Outcome::Passed(run, uses) => {
                self.uses.iter_mut().zip(uses).for_each(|(total, uses)| *total += uses);
                Some(run)
            }
            Outcome::Failed(run, ..) => Some(run),
        };
        match (property, run) {
            (Some(index), _) => {
                self.properties[index].attempts += 1;
                self.properties[index].cases += u64::from(run.is_some());
            }
            (None, None) => self.discarded += 1,
            (None, Some(run)) => {
                self.tests += 1;
                self.statements += run.statements;
                self.phrases += run.phrases;
                match run.ending {
                    Some(Ending::Derived) => self.finished += 1,
                    Some(Ending::Fault) => self.faults += 1,
                    Some(Ending::Stopped { .. }) => self.out_of_fuel += 1,
                    Some(Ending::Underivable) | None => {}
                }
            }
        }
    }
}

impl<'t> Attempt<'t> {
    pub fn new(
        language: &'t Language,
        settings: Settings,
        (generator, counter): (&'t mut Generator, &'t StatementCounter),
        (property, number): (Option<usize>, u64),
    ) -> Self {
        let stream = property.map_or(0, |index| index as u64 + 1);
        let mut random = Random::new(settings.seed, stream, number);
        generator.refocus(language.rules(), &mut random);
        Self { language, property, settings, generator, counter, random, number }
    }

    fn make(&mut self, session: &mut Session<'_>) -> Outcome {
        session.uses = vec![0; self.language.rules().rules.len()];
        let outcome = match self.property {
            None => self.program(session),
            Some(index) => self.case(session, index),
        };
        outcome.unwrap_or(Outcome::Discarded)
    }

    /// Has the solver do the test, to note how far each rule gets: see [`Solver::furthest`].
    pub fn watch(
        &mut self,
        session: &mut Session<'_>,
        furthest: &mut Vec<Option<usize>>,
    ) -> Option<()> {
        let (rules, size) = (session.language().rules(), self.size());
        if let Some(index) = self.property {
            let values = self.generator.case(session, &mut self.random, (index, size))?;
            let (case, search) = ((self.generator.free(index), &values[..]), self.search());
            property::test(session, &rules.properties[index], case, search, furthest);
            return Some(());
        }
        let phrase = self.generator.program(session, &mut self.random, size)?;
        let program = Term::Phrase(phrase);
        trial::accepts(session, &program, self.counter.measure(phrase).1).then_some(())?;
        let goal = match &rules.run {
            Some(run) => session.goal(run, program, false),
            None => return None,
        };
        let (mut engine, work) = (session.engine(), Budget::for_running(Some(self.fuel())).search);
        let goal = engine.variables.without_errors(&goal, SortId::ANY.into());
        let mut solver = Solver::new(rules, engine.primitives(false), None, work);
        mem::swap(&mut solver.furthest, furthest);
        let mut query = solver.query(&goal);
        solver.find(&mut query, &mut |_| true);
        mem::swap(&mut solver.furthest, furthest);
        Some(())
    }

    /// Which values a case takes for what is left open, and its fuel.
    fn search(&self) -> (u64, u64) {
        (self.number, 10 * self.fuel())
    }

    fn size(&self) -> u32 {
        let (size, part) = (self.settings.size, (self.number % (2 * RAMP)).min(RAMP));
        ((u64::from(size) * part / RAMP) as u32).max(size.min(2))
    }

    fn fuel(&self) -> u64 {
        self.settings.fuel()
    }

    /// Tests one program, unless the attempt gives none.
    fn program(&mut self, session: &mut Session<'_>) -> Option<Outcome> {
        let size = self.size();
        let phrase = self.generator.program(session, &mut self.random, size)?;
        let (program, (statements, phrases)) = (Term::Phrase(phrase), self.counter.measure(phrase));
        trial::accepts(session, &program, phrases).then_some(())?;
        let run = Run { statements, phrases, ending: trial::run(session, &program, self.fuel()) };
        if run.ending != Some(Ending::Underivable) {
            return Some(Outcome::Passed(run, mem::take(&mut session.uses)));
        }
        let (cost, counterexample) = self.shrink_program(session, &program, phrases)?;
        Some(Outcome::Failed(run, cost, counterexample))
    }

    fn shrink_program<'a>(
        &mut self,
        session: &mut Session<'a>,
        found: &Term<'a>,
        phrases: u64,
    ) -> Option<(Cost, Counterexample)> {
        let fuel = self.fuel();
        let is_stuck = |session: &mut Session<'a>, program: &Term<'a>| {
            trial::run(session, program, fuel) == Some(Ending::Underivable)
        };
        let mut fails = |session: &mut Session<'a>, terms: &[Term<'a>]| {
            let program = &terms[0];
            trial::accepts(session, program, phrases)
                && is_stuck(session, program)
                && trial::reparsed(session, program).as_ref() == Some(program)
        };
        let found = trial::reparsed(session, found).filter(|program| is_stuck(session, program))?;
        let mut shrinker = Shrinker::new(session, self.generator, self.counter);
        let least = shrinker.shrink(vec![found], &[self.generator.programs], &mut fails).remove(0);
        let (plain, cost) =
            (shrinker.with_plain_names(&least, &mut Vec::new()), shrinker.cost(&least));
        let least = if fails(session, slice::from_ref(&plain)) { plain } else { least };
        let text = trial::text(session, &least, None);
        Some((cost, Counterexample::Stuck { text, statements: cost[0] }))
    }

    /// Makes a case of a property, unless its premises do not hold, and gives its values if it fails.
    fn try_case<'a>(
        &mut self,
        session: &mut Session<'a>,
        index: usize,
    ) -> Option<Result<(), Vec<Term<'a>>>> {
        let (property, size) = (&session.language().rules().properties[index], self.size());
        let mut values = self.generator.case(session, &mut self.random, (index, size))?;
        for step in 0.. {
            let case = (self.generator.free(index), &values[..]);
            match property::test(session, property, case, self.search(), &mut Vec::new()) {
                Finding::Fails(..) => return Some(Err(values)),
                Finding::Void if step == 0 => return None,
                Finding::Holds(Some(next)) if step < STEPS => values = next,
                _ => break,
            }
        }
        Some(Ok(()))
    }

    /// Tests one case of a property, unless its premises do not hold.
    fn case<'a>(&mut self, session: &mut Session<'a>, index: usize) -> Option<Outcome> {
        let Err(values) = self.try_case(session, index)? else {
            return Some(Outcome::Passed(Run::default(), mem::take(&mut session.uses)));
        };
        let property = &session.language().rules().properties[index];
        let (free, search) = (self.generator.free(index), self.search());
        let test = |session: &mut Session<'a>, values: &[Term<'a>]| {
            property::test(session, property, (free, values), search, &mut Vec::new())
        };
        let sort = |own: &Variable| property.metavariables[own.index()].sort.into();
        let domains = Vec::from_iter(free.iter().map(sort));
        let mut fails = |session: &mut Session<'a>, values: &[Term<'a>]| {
            matches!(test(session, values), Finding::Fails(..))
        };
        let mut values = Shrinker::new(session, self.generator, self.counter)
            .shrink(values, &domains, &mut fails);
        // A store and its typing must lose a key together.
        let bindings = values.iter().filter_map(Term::context).flat_map(Context::bindings);
        for key in Vec::from_iter(bindings.map(|binding| binding.declaration.key.clone())) {
            let grammar = session.language().grammar();
            let evaluator = Evaluator { grammar, names: &mut session.names, record: false };
            let without =
                |value: &Term<'a>| evaluator.restricted(value.context()?, |own| !own.is(&key));
            let tried =
                Vec::from_iter(values.iter().map(|own| without(own).unwrap_or(own.clone())));
            if fails(session, &tried) {
                values = tried;
            }
        }
        let Finding::Fails(premises, alternatives) = test(session, &values) else { return None };
        // A program that gets stuck says more, so it wins over any case.
        let cost = [u64::MAX, premises.iter().map(|premise| premise.len() as u64).sum(), 0, 0];
        let counterexample = Counterexample::Refuted { property: index, premises, alternatives };
        Some(Outcome::Failed(Run::default(), cost, counterexample))
    }
}
