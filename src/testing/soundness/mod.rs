//! Tests that well-typed programs do not get stuck, and that a rule file's properties hold.
//!
//! ```
//! use std::rc::Rc;
//! use twhile::soundness::{Settings, Tester};
//! use twhile::{Language, Source};
//!
//! let careless = "extends twhile\n\nopen(Γ) ⊢ S\n------ T-While\nΓ ⊢ while e do S";
//! let language = Rc::new(Language::load(Source::new("careless.rules", careless))?);
//! let mut tester = Tester::new(language, Settings::default());
//! while tester.step() {}
//! assert_eq!(tester.counterexample().map(|found| found.text()).as_deref(), Some("while 0 do skip"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Invariant: the same language and [`Settings`] give the same tests in the same order, on any number
//! of threads.

mod fate;
mod mutants;
mod property;
mod report;
mod runner;
mod unreached;

use std::cell::RefCell;
use std::num::NonZero;
use std::rc::Rc;

pub use fate::{Fate, Fates};
pub use mutants::{Mutant, mutants};
use quickcheck::QuickCheck;
pub use report::{Report, testable};
use runner::{Test, TestState};

use crate::core::rules::{RuleId, RuleSet};
use crate::language::Language;
use crate::session::{Arena, Session};
use crate::testing::generate::pool::Pool;
use crate::testing::generate::random::Random;
use crate::testing::generate::trial;
use crate::testing::generate::{DEFAULT_SIZE, attempts};
use crate::text::Diagnostic;

/// What to test, and how much.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// Decides every random choice.
    pub seed: u64,
    /// How many programs to test. Each property gets a tenth as many attempts, and 500 at least.
    /// In a language with no programs to run, each property gets this many.
    pub tests: u64,
    /// About how many statements the largest programs have.
    pub size: u32,
    /// The steps that a program may run for, if not as its size suggests.
    pub fuel: Option<u64>,
    /// How many counterexamples to shrink before stopping. The smallest is kept. If that is large,
    /// the search goes on a little for a smaller one.
    pub findings: u32,
}

/// What has been tested.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// Programs that the checker accepted.
    pub tests: u64,
    /// Attempts that gave no such program.
    pub discarded: u64,
    /// The tested programs' statements. A block counts for what is in it.
    pub statements: u64,
    /// The nodes of their syntax trees.
    pub phrases: u64,
    /// Runs that finished.
    pub finished: u64,
    /// Runs that an `else fault` ended.
    pub faults: u64,
    /// Runs that a limit ended.
    pub out_of_fuel: u64,
    /// For each property, in the rule file's order.
    pub properties: Vec<Cases>,
    /// How often each rule was applied, indexed by [`RuleId`].
    pub uses: Vec<u64>,
}

/// How much one property has been tested.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cases {
    /// Attempts to make its premises hold.
    pub attempts: u64,
    /// Those that did, and whose conclusion was decided.
    pub cases: u64,
}

/// What shows that a language is unsound. It has been shrunk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Counterexample {
    /// A program that the checker accepts, and that gets stuck on scripted input.
    Stuck {
        /// The program.
        text: String,
        /// How many statements it has.
        statements: u64,
    },
    /// A case in which a property's premises hold, and its conclusion does not.
    Refuted {
        /// Its place in [`RuleSet::properties`].
        property: usize,
        /// The premises, with their values.
        premises: Vec<String>,
        /// Each alternative of the conclusion, with its values.
        alternatives: Vec<String>,
    },
}

/// A search for a counterexample, which goes on one short step at a time.
pub struct Tester {
    language: Rc<Language>,
    state: Rc<RefCell<TestState>>,
    /// How many counterexamples have been shrunk.
    findings: u32,
    /// The property that failed first, or else programs, and its count at which to seek no smaller case.
    failed: Option<(Option<usize>, u64)>,
}

/// Programs that are tested before any property, and between two rounds of them.
const ROUND: u64 = 1_000;

/// The attempts that each property gets in a round.
const TURN: u64 = ROUND / 10;

/// The attempts that each property gets in the end, however few programs there are.
const LEAST_CASES: u64 = 500;

/// Shrinking can end far from the smallest counterexample, so after a large one a few more are sought:
/// so many in all, within so many more programs or attempts at a property.
const MOST_FINDINGS: u32 = 4;
const FURTHER_PROGRAMS: u64 = 10 * ROUND;
const FURTHER_CASES: u64 = 3 * TURN;

impl Default for Settings {
    fn default() -> Self {
        Self { seed: 0, tests: 10_000, size: DEFAULT_SIZE, fuel: None, findings: 1 }
    }
}

impl Settings {
    /// The default for a language: more tests where none of them needs a search.
    pub fn for_language(language: &Language) -> Self {
        let (rules, default) = (language.rules(), Self::default());
        let mut judgments =
            tested_rules(rules).concat().into_iter().map(|id| rules.rule(id).judgment);
        let searches = judgments.any(|judgment| rules.judgments[judgment].needs_search);
        let tests = if searches { default.tests } else { 5 * default.tests };
        Self { tests, ..default }
    }

    /// The steps that a program may run for.
    pub fn fuel(&self) -> u64 {
        self.fuel.unwrap_or_else(|| trial::fuel(self.size))
    }

    /// The attempts that each property gets in all, unless its premises seldom hold.
    fn cases(&self, language: &Language) -> u64 {
        if has_programs(language.rules()) { (self.tests / 10).max(LEAST_CASES) } else { self.tests }
    }
}

impl Cases {
    /// The attempts that it is still owed, once so many are `due`. Beside programs, it gets ten times
    /// as many while its premises have seldom held.
    fn owed(self, due: u64, language: &Language) -> u64 {
        let persists =
            self.attempts >= due && self.cases < due / 4 && has_programs(language.rules());
        (if persists { due.saturating_mul(10) } else { due }).saturating_sub(self.attempts)
    }
}

impl Tally {
    /// The attempts at a property, or else the programs tested.
    fn of(&self, property: Option<usize>) -> u64 {
        property.map_or(self.tests, |index| self.properties[index].attempts)
    }

    /// How much of [`Settings::tests`] has been done.
    fn progress(&self, language: &Language) -> u64 {
        let attempts = self.properties.iter().map(|cases| cases.attempts);
        if has_programs(language.rules()) { self.tests } else { attempts.max().unwrap_or(0) }
    }
}

impl Tester {
    /// Starts a search. The language is shared since `quickcheck` must own what it tests.
    pub fn new(language: Rc<Language>, settings: Settings) -> Self {
        let rules = language.rules();
        let (uses, properties) =
            (vec![0; rules.rules.len()], vec![Cases::default(); rules.properties.len()]);
        let mut pool = Pool::new(settings.size);
        let state = TestState {
            settings,
            ahead: vec![Vec::new().into_iter(); 1 + rules.properties.len()],
            counter: trial::StatementCounter::new(&rules.grammar, &pool.own(&language).chains),
            pool,
            tally: Tally { uses, properties, ..Tally::default() },
            misses: 0,
            best: None,
        };
        Self { language, state: Rc::new(RefCell::new(state)), findings: 0, failed: None }
    }

    /// Uses so many threads at most, and not one for each core. The tests stay the same.
    pub fn on_threads(self, threads: NonZero<usize>) -> Self {
        self.state.borrow_mut().pool.threads = Some(threads);
        self
    }

    /// Runs a few more tests, and says whether there were any to run.
    pub fn step(&mut self) -> bool {
        let Some((property, owed)) = self.next() else { return false };
        let attempts = self.state.borrow().pool.share();
        // A property is owed attempts, so its discards count. Those of programs do not.
        let attempts = if property.is_some() { attempts.min(owed) } else { attempts };
        let test =
            Test { language: self.language.clone(), state: self.state.clone(), property, owed };
        if QuickCheck::new().tests(owed).max_tests(attempts).quicktest(test).is_err() {
            self.findings += 1;
            let further = if property.is_some() { FURTHER_CASES } else { FURTHER_PROGRAMS };
            self.failed.get_or_insert((property, self.state.borrow().tally.of(property) + further));
        }
        true
    }

    /// Asks for no more programs. Further steps give each property what it is still owed.
    pub fn wind_up(&mut self) {
        let state = &mut *self.state.borrow_mut();
        state.settings.tests = state.settings.tests.min(state.tally.progress(&self.language));
    }

    /// The property to test next, or else programs, and how much is owed to it.
    fn next(&self) -> Option<(Option<usize>, u64)> {
        let TestState { tally, settings, best, .. } = &*self.state.borrow();
        if self.has_given_up() {
            return None;
        }
        if self.findings >= settings.findings {
            let ((property, end), (_, best)) = (self.failed?, best.as_ref()?);
            let owed = end.saturating_sub(tally.of(property));
            let goes_on = owed > 0 && self.findings < MOST_FINDINGS && best.is_large();
            return goes_on.then_some((property, owed));
        }
        let attempts = || tally.properties.iter().map(|cases| cases.attempts);
        let (due, left) = match settings.tests.saturating_sub(tally.tests) {
            _ if !has_programs(self.language.rules()) => {
                (settings.tests.min((attempts().min()? / TURN + 1) * TURN), 0)
            }
            0 => (settings.cases(&self.language), 0),
            left => (tally.tests / ROUND * TURN, left),
        };
        let owed = |(index, own): (usize, &Cases)| {
            let turn = if own.attempts < due { u64::MAX } else { TURN - own.attempts % TURN };
            Some((Some(index), own.owed(due, &self.language).min(turn)))
                .filter(|(_, owed)| *owed > 0)
        };
        tally.properties.iter().enumerate().find_map(owed).or((left > 0).then_some((None, left)))
    }

    fn has_given_up(&self) -> bool {
        let state = self.state.borrow();
        state.misses >= attempts(state.settings.size) * if state.tally.tests == 0 { 1 } else { 20 }
    }

    /// Why no more programs could be generated, if that ended the search.
    pub fn unsatisfied(&self) -> Option<Diagnostic> {
        self.has_given_up().then(|| {
            let (arena, state) = (Arena::new(), &mut *self.state.borrow_mut());
            let Settings { seed, size, .. } = state.settings;
            let mut random = Random::new(seed, 0, 0);
            state.pool.own(&self.language).unsatisfied(
                &mut Session::new(&self.language, &arena),
                &mut random,
                size,
            )
        })
    }

    /// How many programs have been tested, or without any to run, cases of each property.
    pub fn progress(&self) -> u64 {
        self.state.borrow().tally.progress(&self.language)
    }

    /// What has been tested so far.
    pub fn tally(&self) -> Tally {
        self.state.borrow().tally.clone()
    }

    /// The smallest counterexample so far.
    pub fn counterexample(&self) -> Option<Counterexample> {
        self.state.borrow().best.as_ref().map(|(_, best)| best.clone())
    }
}

impl Counterexample {
    /// A case has its term in several claims, so it may be longer than a program.
    fn is_large(&self) -> bool {
        self.text().chars().count() > if matches!(self, Self::Stuck { .. }) { 60 } else { 200 }
    }

    /// The program, or the property's case, on one line.
    pub fn text(&self) -> String {
        match self {
            Self::Stuck { text, .. } => text.clone(),
            Self::Refuted { premises, alternatives, .. } => {
                let but = if premises.is_empty() { "" } else { "  but " };
                format!("{}{but}not  {}", premises.join("  and  "), alternatives.join("  nor  "))
            }
        }
    }
}

/// Whether programs are tested. One that cannot be run shows nothing.
fn has_programs(rules: &RuleSet) -> bool {
    rules.check.is_some() && rules.tested_run().is_some()
}

/// The rules that `check` can lead to, then the others that `run` and the properties can.
pub fn tested_rules(rules: &RuleSet) -> [Vec<RuleId>; 2] {
    let claims = rules.properties.iter().flat_map(|property| {
        property.premises.iter().chain(property.alternatives.iter().flatten())
    });
    let roots = claims.filter_map(|claim| rules.grammar.judgment_asked(claim));
    let roots = roots.chain(rules.check.as_ref().and(rules.tested_run()));
    let mut others = Vec::from_iter(roots.flat_map(|judgment| rules.reachable(judgment)));
    let mut typing = rules.checked();
    typing.retain(|own| has_programs(rules) || rules.properties.is_empty() || others.contains(own));
    others.retain(|judgment| !typing.contains(judgment));
    [typing, others].map(|judgments| {
        let ids = rules.written_rules().map(|(id, _)| id);
        ids.filter(|&id| judgments.contains(&rules.rule(id).judgment)).collect()
    })
}
