//! One batch of tests, as `quickcheck` runs it: generate, check, run, and shrink what fails.
//!
//! Invariant: a program is counted only if the real checker accepts it, and is a counterexample only
//! if its text, parsed and checked again, gets stuck too.

use std::cell::RefCell;
use std::rc::Rc;

use quickcheck::{Gen, TestResult, Testable};

use super::property::{self, Finding};
use super::shrink::{Cost, Shrinker};
use super::trial::{self, StatementCounter};
use super::{Counterexample, Settings, Tally};
use crate::core::term::Term;
use crate::engine::Ending;
use crate::language::Language;
use crate::session::{Arena, Session};
use crate::testing::generate::Generator;
use crate::testing::generate::random::Random;

/// What the tests of one language share.
pub(super) struct Bench {
    pub settings: Settings,
    pub generator: Generator,
    pub counter: StatementCounter,
    pub tally: Tally,
    /// One for programs, then one for each property, so that how they take turns changes no test.
    pub streams: Vec<Random>,
    /// Attempts since the last program that could be tested.
    pub misses: u32,
    /// How many counterexamples have been shrunk, and the best of them.
    pub findings: u32,
    pub best: Option<(Cost, Counterexample)>,
}

/// So many attempts in one session, whose arena then frees them all.
pub(super) struct Batch {
    pub language: Rc<Language>,
    pub bench: Rc<RefCell<Bench>>,
    /// The property to test, or else that programs do not get stuck.
    pub property: Option<usize>,
    pub attempts: u64,
}

/// The size grows to the full one over so many attempts, stays there for as many, and starts again.
/// Most faults show in a small program, and sooner.
const RAMP: u64 = 100;

impl Testable for Batch {
    fn result(&self, _: &mut Gen) -> TestResult {
        let (arena, mut bench) = (Arena::new(), self.bench.borrow_mut());
        let mut session = Session::new(&self.language, &arena);
        session.uses.clone_from(&bench.tally.uses);
        let stream = self.property.map_or(0, |index| index + 1);
        let random = &mut bench.streams[stream].clone();
        let passed = (0..self.attempts).all(|_| {
            let passed = match self.property {
                None => bench.program(&mut session, random),
                Some(index) => bench.case(&mut session, random, index),
            };
            // The rules that were used on what proved to be no test have not been tested.
            match passed {
                Some(true) => bench.tally.uses.clone_from(&session.uses),
                Some(false) | None => session.uses.clone_from(&bench.tally.uses),
            }
            passed != Some(false)
        });
        bench.streams[stream] = random.clone();
        TestResult::from_bool(passed)
    }
}

impl Bench {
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
                && trial::reparsed(session, program).is_some_and(|it| it == *program)
        };
        let found = trial::reparsed(session, found).filter(|it| is_stuck(session, it))?;
        let mut shrinker = Shrinker { session, generator: &self.generator, counter: &self.counter };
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
        let size = self.size(self.tally.properties[index].attempts);
        self.tally.properties[index].attempts += 1;
        let mut values = self.generator.case(session, random, (index, size))?;
        let (free, fuel) = (self.generator.free(index), 10 * self.fuel());
        let finding = property::test(session, property, (free, &values), fuel);
        self.tally.properties[index].cases += u64::from(!matches!(finding, Finding::Void));
        let Finding::Fails(..) = finding else {
            return matches!(finding, Finding::Holds).then_some(true);
        };
        for (slot, variable) in free.iter().enumerate() {
            let domain = property.metavariables[variable.index()].sort.into();
            let mut tried = values.clone();
            let mut shrinker =
                Shrinker { session, generator: &self.generator, counter: &self.counter };
            values[slot] = shrinker.shrink(values[slot].clone(), domain, &mut |session, value| {
                tried[slot] = value.clone();
                matches!(
                    property::test(session, property, (free, &tried), fuel),
                    Finding::Fails(..)
                )
            });
        }
        let Finding::Fails(premises, alternatives) =
            property::test(session, property, (free, &values), fuel)
        else {
            return None;
        };
        // A program that gets stuck says more, so it wins over any case.
        let cost = [u64::MAX, premises.iter().map(|it| it.len() as u64).sum(), 0, 0];
        self.keep(cost, Counterexample::Refuted { property: index, premises, alternatives });
        Some(false)
    }

    fn keep(&mut self, cost: Cost, counterexample: Counterexample) {
        self.findings += 1;
        if self.best.as_ref().is_none_or(|(best, _)| cost < *best) {
            self.best = Some((cost, counterexample));
        }
    }
}
