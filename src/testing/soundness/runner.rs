//! One test, as `quickcheck` runs it: generate, check, run, and shrink what fails.
//!
//! Invariant: a program is counted only if the real checker accepts it, and is a counterexample only
//! if its text, parsed and checked again, gets stuck too. An attempt depends on the settings and its
//! number alone, so threads make them ahead of the runner, which takes them in order.

use std::cell::RefCell;
use std::rc::Rc;
use std::{mem, vec};

use quickcheck::{Gen, TestResult, Testable};

use super::property::{self, Finding};
use super::{Counterexample, Settings, Tally};
use crate::core::builtin::Evaluator;
use crate::core::term::{Context, Term};
use crate::engine::Ending;
use crate::language::Language;
use crate::session::{Arena, Session};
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
struct Attempt<'t> {
    settings: Settings,
    generator: &'t mut Generator,
    counter: &'t StatementCounter,
    random: Random,
    number: u64,
}

/// The size grows to the full one over so many attempts, stays there for as many, and starts again.
/// Most faults show in a small program, and sooner.
const RAMP: u64 = 100;

impl Testable for Test {
    /// A seed must give the same tests on every machine, which `quickcheck`'s generator does not.
    fn result(&self, _: &mut Gen) -> TestResult {
        let state = &mut *self.state.borrow_mut();
        let outcome = state.next(&self.language, self.property);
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
    fn next(&mut self, language: &Language, property: Option<usize>) -> Outcome {
        let (settings, tally, counter) = (self.settings, &self.tally, &self.counter);
        let stream = property.map_or(0, |index| index + 1);
        if self.ahead[stream].len() == 0 {
            let (made, all) = match property {
                Some(index) => (tally.properties[index].attempts, settings.cases(language)),
                None => {
                    (tally.tests + tally.discarded, settings.tests.saturating_add(tally.discarded))
                }
            };
            // Most faults show so soon that another thread would only delay the report.
            let end = if made < self.pool.share() { all.min(self.pool.share()) } else { all };
            let attempt = |generator: &mut Generator, number| {
                let random = Random::new(settings.seed, stream as u64, number);
                Attempt { settings, generator, counter, random, number }.make(language, property)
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

impl Attempt<'_> {
    fn make(&mut self, language: &Language, property: Option<usize>) -> Outcome {
        let arena = Arena::new();
        let mut session = Session::new(language, &arena);
        session.uses = vec![0; language.rules().rules.len()];
        let outcome = match property {
            None => self.program(&mut session),
            Some(index) => self.case(&mut session, index),
        };
        outcome.unwrap_or(Outcome::Discarded)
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
        let mut fails = |session: &mut Session<'a>, program: &Term<'a>| {
            trial::accepts(session, program, phrases)
                && is_stuck(session, program)
                && trial::reparsed(session, program).as_ref() == Some(program)
        };
        let found = trial::reparsed(session, found).filter(|program| is_stuck(session, program))?;
        let mut shrinker = Shrinker::new(session, self.generator, self.counter);
        let least = shrinker.shrink(found, self.generator.programs, &mut fails);
        let (plain, cost) =
            (shrinker.with_plain_names(&least, &mut Vec::new()), shrinker.cost(&least));
        let least = if fails(session, &plain) { plain } else { least };
        let text = trial::text(session, &least, None);
        Some((cost, Counterexample::Stuck { text, statements: cost[0] }))
    }

    /// Tests one case of a property, unless its premises do not hold.
    fn case<'a>(&mut self, session: &mut Session<'a>, index: usize) -> Option<Outcome> {
        let property = &session.language().rules().properties[index];
        let size = self.size();
        let mut values = self.generator.case(session, &mut self.random, (index, size))?;
        let (free, search) = (self.generator.free(index), (self.number, 10 * self.fuel()));
        match property::test(session, property, (free, &values), search) {
            Finding::Holds => {
                return Some(Outcome::Passed(Run::default(), mem::take(&mut session.uses)));
            }
            Finding::Void => return None,
            Finding::Fails(..) => {}
        }
        for (slot, variable) in free.iter().enumerate() {
            let domain = property.metavariables[variable.index()].sort.into();
            let mut tried = values.clone();
            let mut shrinker = Shrinker::new(session, self.generator, self.counter);
            values[slot] = shrinker.shrink(values[slot].clone(), domain, &mut |session, value| {
                tried[slot] = value.clone();
                matches!(
                    property::test(session, property, (free, &tried), search),
                    Finding::Fails(..)
                )
            });
        }
        // A store and its typing must lose a key together.
        let bindings = values.iter().filter_map(Term::context).flat_map(Context::bindings);
        for key in Vec::from_iter(bindings.map(|binding| binding.declaration.key.clone())) {
            let grammar = session.language().grammar();
            let evaluator = Evaluator { grammar, names: &mut session.names, record: false };
            let without =
                |value: &Term<'a>| evaluator.restricted(value.context()?, |own| !own.is(&key));
            let tried =
                Vec::from_iter(values.iter().map(|own| without(own).unwrap_or(own.clone())));
            if let Finding::Fails(..) = property::test(session, property, (free, &tried), search) {
                values = tried;
            }
        }
        let Finding::Fails(premises, alternatives) =
            property::test(session, property, (free, &values), search)
        else {
            return None;
        };
        // A program that gets stuck says more, so it wins over any case.
        let cost = [u64::MAX, premises.iter().map(|premise| premise.len() as u64).sum(), 0, 0];
        let counterexample = Counterexample::Refuted { property: index, premises, alternatives };
        Some(Outcome::Failed(Run::default(), cost, counterexample))
    }
}
