//! One test, as `quickcheck` runs it: generate, check, run, and shrink what fails.
//!
//! Invariant: a program is counted only if the real checker accepts it, and is a counterexample only
//! if its text, parsed and checked again, gets stuck too.

use std::cell::RefCell;
use std::rc::Rc;

use quickcheck::{Gen, TestResult, Testable};

use super::property::{self, Finding};
use super::{Counterexample, Settings, Tally};
use crate::core::term::{Names, Term};
use crate::engine::Ending;
use crate::language::Language;
use crate::session::{Arena, Session};
use crate::testing::generate::Generator;
use crate::testing::generate::random::Random;
use crate::testing::generate::shrink::{Cost, Shrinker};
use crate::testing::generate::trial::{self, StatementCounter};

/// What the tests of one language share.
pub(super) struct TestState {
    pub settings: Settings,
    pub generator: Generator,
    pub counter: StatementCounter,
    pub tally: Tally,
    /// One for programs, then one for each property, so that how they take turns changes no test.
    pub streams: Vec<Random>,
    /// Attempts since the last program that could be tested.
    pub misses: u32,
    /// The names of the last test, which the next need not intern again.
    pub names: Option<Names>,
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

/// The size grows to the full one over so many attempts, stays there for as many, and starts again.
/// Most faults show in a small program, and sooner.
const RAMP: u64 = 100;

impl Testable for Test {
    /// A seed must give the same tests on every machine, which `quickcheck`'s generator does not.
    fn result(&self, _: &mut Gen) -> TestResult {
        let (arena, state) = (Arena::new(), &mut *self.state.borrow_mut());
        let names = state.names.take().unwrap_or_else(|| self.language.rules().names.clone());
        let mut session = Session::with_names(&self.language, &arena, names);
        session.uses.clone_from(&state.tally.uses);
        let stream = self.property.map_or(0, |index| index + 1);
        let mut random = state.streams[stream].clone();
        let passed = match self.property {
            None => state.program(&mut session, &mut random),
            Some(index) => state.case(&mut session, &mut random, index),
        };
        (state.streams[stream], state.names) = (random, Some(session.names));
        // The rules that were used on what proved to be no test have not been tested.
        if passed == Some(true) {
            state.tally.uses = session.uses;
        }
        passed.map_or_else(TestResult::discard, TestResult::from_bool)
    }
}

impl TestState {
    fn size(&self, attempts: u64) -> u32 {
        let (size, part) = (self.settings.size, (attempts % (2 * RAMP)).min(RAMP));
        ((u64::from(size) * part / RAMP) as u32).max(size.min(2))
    }

    fn fuel(&self) -> u64 {
        self.settings.fuel()
    }

    /// Tests one program, unless the attempt gives none.
    fn program(&mut self, session: &mut Session<'_>, random: &mut Random) -> Option<bool> {
        let size = self.size(self.tally.tests + self.tally.discarded);
        let passed = self.test(session, random, size);
        self.misses = if passed.is_some() { 0 } else { self.misses + 1 };
        self.tally.discarded += u64::from(passed.is_none());
        passed
    }

    fn test<'a>(
        &mut self,
        session: &mut Session<'a>,
        random: &mut Random,
        size: u32,
    ) -> Option<bool> {
        let phrase = self.generator.program(session, random, size)?;
        let (program, (statements, phrases)) = (Term::Phrase(phrase), self.counter.measure(phrase));
        trial::accepts(session, &program, phrases).then_some(())?;
        let ending = trial::run(session, &program, self.fuel());
        let is_stuck = ending == Some(Ending::Underivable);
        if is_stuck {
            self.shrink_program(session, &program, phrases)?;
        }
        let tally = &mut self.tally;
        (tally.tests, tally.statements) = (tally.tests + 1, tally.statements + statements);
        tally.phrases += phrases;
        match ending {
            Some(Ending::Derived) => tally.finished += 1,
            Some(Ending::Fault) => tally.faults += 1,
            Some(Ending::Stopped { .. }) => tally.out_of_fuel += 1,
            Some(Ending::Underivable) | None => {}
        }
        Some(!is_stuck)
    }

    fn shrink_program<'a>(
        &mut self,
        session: &mut Session<'a>,
        found: &Term<'a>,
        phrases: u64,
    ) -> Option<()> {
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
        let mut shrinker = Shrinker::new(session, &self.generator, &self.counter);
        let least = shrinker.shrink(found, self.generator.programs, &mut fails);
        let (plain, cost) =
            (shrinker.with_plain_names(&least, &mut Vec::new()), shrinker.cost(&least));
        let least = if fails(session, &plain) { plain } else { least };
        let text = trial::text(session, &least, None);
        self.keep(cost, Counterexample::Stuck { text, statements: cost[0] });
        Some(())
    }

    /// Tests one case of a property, unless its premises do not hold.
    fn case<'a>(
        &mut self,
        session: &mut Session<'a>,
        random: &mut Random,
        index: usize,
    ) -> Option<bool> {
        let property = &session.language().rules().properties[index];
        let attempt = self.tally.properties[index].attempts;
        let size = self.size(attempt);
        self.tally.properties[index].attempts += 1;
        let mut values = self.generator.case(session, random, (index, size))?;
        let (free, search) = (self.generator.free(index), (attempt, 10 * self.fuel()));
        let finding = property::test(session, property, (free, &values), search);
        self.tally.properties[index].cases += u64::from(!matches!(finding, Finding::Void));
        let Finding::Fails(..) = finding else {
            return matches!(finding, Finding::Holds).then_some(true);
        };
        for (slot, variable) in free.iter().enumerate() {
            let domain = property.metavariables[variable.index()].sort.into();
            let mut tried = values.clone();
            let mut shrinker = Shrinker::new(session, &self.generator, &self.counter);
            values[slot] = shrinker.shrink(values[slot].clone(), domain, &mut |session, value| {
                tried[slot] = value.clone();
                matches!(
                    property::test(session, property, (free, &tried), search),
                    Finding::Fails(..)
                )
            });
        }
        let Finding::Fails(premises, alternatives) =
            property::test(session, property, (free, &values), search)
        else {
            return None;
        };
        // A program that gets stuck says more, so it wins over any case.
        let cost = [u64::MAX, premises.iter().map(|premise| premise.len() as u64).sum(), 0, 0];
        self.keep(cost, Counterexample::Refuted { property: index, premises, alternatives });
        Some(false)
    }

    fn keep(&mut self, cost: Cost, counterexample: Counterexample) {
        if self.best.as_ref().is_none_or(|(best, _)| cost < *best) {
            self.best = Some((cost, counterexample));
        }
    }
}
