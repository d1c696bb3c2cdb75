//! Tests that well-typed programs do not get stuck, and that a rule file's properties hold.
//!
//! ```
//! use std::rc::Rc;
//! use twhile::soundness::{Counterexample, Settings, Tester};
//! use twhile::{Language, Source};
//!
//! let careless = "extends twhile\n\nopen(Γ) ⊢ S\n------ T-While\nΓ ⊢ while e do S";
//! let language = Rc::new(Language::load(Source::new("careless.rules", careless))?);
//! let mut tester = Tester::new(language, Settings::default());
//! while tester.step() {}
//! assert_eq!(tester.counterexample().map(|it| it.text()).as_deref(), Some("while 0 do skip"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Invariant: the same language and [`Settings`] give the same tests in the same order.

mod batch;
mod fate;
mod mutants;
mod property;
mod report;
mod shrink;
pub(crate) mod trial;

use std::cell::RefCell;
use std::rc::Rc;

use batch::{Batch, Bench};
pub use fate::{Fate, Fates};
pub use mutants::{Mutant, mutants};
use quickcheck::QuickCheck;
pub use report::{Report, testable};
pub use trial::Script;

use crate::core::rules::{RuleId, RuleSet};
use crate::language::Language;
use crate::session::{Arena, Session};
use crate::testing::generate::random::Random;
use crate::testing::generate::{DEFAULT_SIZE, Generator, attempts};
use crate::text::Diagnostic;

/// What to test, and how much.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// Decides every random choice.
    pub seed: u64,
    /// How many programs to test. Each property gets a tenth as many attempts, and 500 at least.
    pub tests: u64,
    /// About how many statements the largest programs have.
    pub size: u32,
    /// The steps that a program may run for, if not as its size suggests.
    pub fuel: Option<u64>,
    /// How many counterexamples to shrink before stopping. The smallest is kept.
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
    /// A program that the checker accepts, and that gets stuck on the input of a [`Script`].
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
    bench: Rc<RefCell<Bench>>,
}

/// Programs that are tested before any property, and between two rounds of them.
const ROUND: u64 = 1_000;

/// The total size of the programs in one step.
const STEP_SIZE: u64 = 2_000;

impl Default for Settings {
    fn default() -> Self {
        Self { seed: 0, tests: 10_000, size: DEFAULT_SIZE, fuel: None, findings: 1 }
    }
}

impl Settings {
    /// The steps that a program may run for.
    pub fn fuel(&self) -> u64 {
        self.fuel.unwrap_or_else(|| trial::fuel(self.size))
    }
}

impl Tester {
    /// Starts a search. The language is shared since `quickcheck` must own what it tests.
    pub fn new(language: Rc<Language>, settings: Settings) -> Self {
        let rules = language.rules();
        let (uses, properties) =
            (vec![0; rules.rules.len()], vec![Cases::default(); rules.properties.len()]);
        let generator = Generator::new(&language);
        let bench = Bench {
            settings,
            streams: (0..=rules.properties.len() as u64)
                .map(|stream| Random::new(settings.seed, stream))
                .collect(),
            counter: trial::StatementCounter::new(&rules.grammar, &generator.chains),
            generator,
            tally: Tally { uses, properties, ..Tally::default() },
            misses: 0,
            findings: 0,
            best: None,
        };
        Self { language, bench: Rc::new(RefCell::new(bench)) }
    }

    /// Runs a few more tests, and says whether there were any to run.
    pub fn step(&mut self) -> bool {
        let Some((property, owed)) = self.next() else { return false };
        let attempts =
            owed.min(1 + STEP_SIZE / u64::from(self.bench.borrow().settings.size.max(10)));
        let batch = Batch {
            language: self.language.clone(),
            bench: self.bench.clone(),
            property,
            attempts,
        };
        // The bench has what a failure found.
        QuickCheck::new().tests(1).quicktest(batch).ok();
        true
    }

    /// Asks for no more programs. Further steps give each property what it is still owed.
    pub fn wind_up(&mut self) {
        let bench = &mut *self.bench.borrow_mut();
        bench.settings.tests = bench.tally.tests;
    }

    /// The property to test next, or else programs, and how many attempts are owed to it.
    fn next(&self) -> Option<(Option<usize>, u64)> {
        let bench = self.bench.borrow();
        let (tally, settings) = (&bench.tally, &bench.settings);
        if bench.findings >= settings.findings || self.has_given_up() {
            return None;
        }
        let left = settings.tests.saturating_sub(tally.tests);
        let due = if left == 0 {
            (tally.tests / 10).max(500)
        } else {
            tally.tests / ROUND * (ROUND / 10)
        };
        let mut properties = tally.properties.iter().enumerate();
        let behind = properties.find(|(_, it)| it.attempts < due);
        behind
            .map(|(index, it)| (Some(index), due - it.attempts))
            .or((left > 0).then_some((None, left)))
    }

    fn has_given_up(&self) -> bool {
        let bench = self.bench.borrow();
        bench.misses >= attempts(bench.settings.size) * if bench.tally.tests == 0 { 1 } else { 20 }
    }

    /// Why no more programs could be generated, if that ended the search.
    pub fn unsatisfied(&self) -> Option<Diagnostic> {
        self.has_given_up().then(|| {
            let (arena, bench) = (Arena::new(), &mut *self.bench.borrow_mut());
            let Settings { seed, size, .. } = bench.settings;
            let mut random = Random::new(seed, 0);
            bench.generator.unsatisfied(
                &mut Session::new(&self.language, &arena),
                &mut random,
                size,
            )
        })
    }

    /// What has been tested so far.
    pub fn tally(&self) -> Tally {
        self.bench.borrow().tally.clone()
    }

    /// The smallest counterexample so far.
    pub fn counterexample(&self) -> Option<Counterexample> {
        self.bench.borrow().best.as_ref().map(|(_, it)| it.clone())
    }
}

impl Counterexample {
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

/// The rules that `check` can lead to, then the others that `run` and the properties can.
pub fn tested_rules(rules: &RuleSet) -> [Vec<RuleId>; 2] {
    let claims = rules
        .properties
        .iter()
        .flat_map(|it| it.premises.iter().chain(it.alternatives.iter().flatten()));
    let roots = claims.filter_map(|claim| rules.grammar.judgment(claim.form));
    let roots = roots.chain(rules.run.iter().map(|run| run.judgment));
    let typing = rules.checked();
    let others: Vec<usize> =
        roots.flat_map(|it| rules.reachable(it)).filter(|it| !typing.contains(it)).collect();
    [typing, others].map(|judgments| {
        let ids = (0..rules.rules.len() as u32).map(RuleId);
        ids.filter(|&id| judgments.contains(&rules.rule(id).judgment)).collect()
    })
}
