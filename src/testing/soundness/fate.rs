//! Sorts mutants by what testing makes of them, and reports that.

use std::fmt;
use std::io::{self, Write};
use std::num::NonZero;
use std::rc::Rc;

use serde_json::{Value, json};

use super::report::write_json;
use super::{Mutant, Settings, Tester};
use crate::Language;
use crate::testing::threads;
use crate::text::wording::counted;

/// What became of a mutant. `Display` says it in words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fate {
    /// With the smallest counterexample.
    Exposed(String),
    /// It passed this many tests.
    Survived(u64),
    /// No test used the changed rule, so that passing them says nothing.
    Untested,
    /// The loader refuses it, for this reason.
    Refused(String),
}

/// The fates of a language's mutants. `Display` gives the count of each kind.
#[derive(Clone, Debug)]
pub struct Fates {
    /// The seed that they were tested with.
    pub seed: u64,
    /// Each mutant that was tested.
    pub mutants: Vec<(Mutant, Fate)>,
}

/// How many of a mutant's counterexamples are shrunk, to show the smallest.
const FINDINGS: u32 = 8;

/// The most threads for one mutant. Others are tested beside it, but a survivor outlasts them.
const THREADS: NonZero<usize> = NonZero::new(4).unwrap();

impl Mutant {
    /// Tests this mutant of a language, whose own rules should pass, or every mutant will seem
    /// exposed. `search` steps the tester for as long as the caller can wait.
    pub fn test(
        &self,
        language: &Language,
        settings: Settings,
        search: impl FnOnce(&mut Tester),
    ) -> Fate {
        let broken = match self.load(language) {
            Ok(broken) => Rc::new(broken),
            Err(faults) => {
                let first = faults.0.into_iter().next();
                return Fate::Refused(first.map(|fault| fault.message).unwrap_or_default());
            }
        };
        let mut tester = Tester::new(broken.clone(), Settings { findings: FINDINGS, ..settings })
            .on_threads(threads::cores().min(THREADS));
        search(&mut tester);
        let tally = tester.tally();
        let mut uses = broken.rules().rules.iter().zip(tally.uses);
        match tester.counterexample() {
            Some(counterexample) => Fate::Exposed(counterexample.text()),
            None if uses.any(|(rule, uses)| rule.name == self.rule && uses > 0) => {
                Fate::Survived(tester.progress())
            }
            None => Fate::Untested,
        }
    }
}

impl Fate {
    /// Its name in reports, such as `exposed`.
    pub fn word(&self) -> &'static str {
        match self {
            Self::Exposed(_) => "exposed",
            Self::Survived(_) => "survived",
            Self::Untested => "untested",
            Self::Refused(_) => "refused",
        }
    }
}

impl fmt::Display for Fate {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exposed(counterexample) => write!(formatter, "exposed by: {counterexample}"),
            Self::Survived(tests) => write!(formatter, "survived {}", counted(*tests, "program")),
            Self::Untested => write!(formatter, "untested: no program used the changed rule"),
            Self::Refused(reason) => write!(formatter, "refused as no rule set: {reason}"),
        }
    }
}

impl Fates {
    /// Does [`Mutant::test`] for each mutant, on every core. `show` gets the fates in order as they
    /// become known, and its first error ends the testing.
    pub fn test<E>(
        language: &Language,
        mutants: &[Mutant],
        settings: Settings,
        search: impl Fn(&mut Tester) + Sync,
        mut show: impl FnMut(&Mutant, &Fate) -> Result<(), E>,
    ) -> Result<Self, E> {
        let (mut tested, mut shown) = (Vec::new(), Ok(()));
        let test = |(): &mut (), number| {
            let mutant = &mutants[number as usize];
            (mutant.clone(), mutant.test(language, settings, &search))
        };
        let states = &mut vec![(); threads::cores().get().min(mutants.len())];
        threads::in_order(states, 0..mutants.len() as u64, test, |(mutant, fate)| {
            if shown.is_ok() {
                shown = show(&mutant, &fate);
            }
            tested.push((mutant, fate));
            shown.is_ok()
        });
        shown.map(|()| Self { seed: settings.seed, mutants: tested })
    }

    /// Writes them as one line of JSON.
    pub fn write_json(&self, language: &Language, out: &mut dyn Write) -> io::Result<()> {
        let entry = |(mutant, fate): &(Mutant, Fate)| {
            let (counterexample, reason) = match fate {
                Fate::Exposed(counterexample) => (Some(counterexample), None),
                Fate::Refused(reason) => (None, Some(reason)),
                Fate::Survived(_) | Fate::Untested => (None, None),
            };
            json!({
                "rule": mutant.rule,
                "change": mutant.change,
                "outcome": fate.word(),
                "counterexample": counterexample,
                "reason": reason,
            })
        };
        let mutants: Value = self.mutants.iter().map(entry).collect();
        write_json("mutants", language, json!({ "seed": self.seed, "mutants": mutants }), out)
    }
}

impl fmt::Display for Fates {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = |word| self.mutants.iter().filter(|(_, fate)| fate.word() == word).count();
        let counts = ["exposed", "survived", "untested", "refused"]
            .map(|word| format!("{} {word}", count(word)));
        let all = counted(self.mutants.len() as u64, "mutant");
        write!(formatter, "{all}: {} (seed {}).", counts.join(", "), self.seed)
    }
}
