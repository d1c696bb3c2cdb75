//! `twhile soundness --mutants`: what became of each broken rule.

use std::io::{self, Write};
use std::rc::Rc;

use indicatif::ProgressBar;
use serde_json::{Value, json};
use twhile::Language;
use twhile::soundness::{Mutant, Settings, mutants};
use twhile::text::escape;
use twhile::text::wording::counted;

use super::{Soundness, progress, write_json};
use crate::format::Listing;
use crate::output::Output;

enum Fate {
    /// With the smallest counterexample.
    Exposed(String),
    /// It passed this many tests.
    Survived(u64),
    /// No test used the changed rule, so that passing them says nothing.
    Untested,
    /// The loader refuses it, for this reason.
    Refused(String),
}

/// How many of a mutant's counterexamples are shrunk, to show the smallest.
const FINDINGS: u32 = 8;

pub fn test(
    command: &Soundness,
    language: &Language,
    settings: Settings,
    output: &mut Output,
) -> io::Result<()> {
    let (mutants, settings) =
        (mutants(language.rules()), Settings { findings: FINDINGS, ..settings });
    let (progress, mut fates) = (progress::bar(mutants.len() as u64), Vec::new());
    for mutant in &mutants {
        progress.set_message(escape::line(&mutant.rule).into_owned());
        let fate = Fate::of(mutant, command, language, settings);
        if command.format == Listing::Text {
            progress.suspend(|| {
                writeln!(output.out, "{} {}\n    {}", mutant.rule, mutant.change, fate.text())?;
                output.out.flush()
            })?;
        }
        fates.push(fate);
        progress.inc(1);
    }
    progress.finish_and_clear();
    if command.format == Listing::Json {
        let entries: Value = fates.iter().zip(&mutants).map(|(fate, it)| fate.json(it)).collect();
        return write_json(
            "mutants",
            language,
            json!({ "seed": settings.seed, "mutants": entries }),
            output,
        );
    }
    let counts = ["exposed", "survived", "untested", "refused"]
        .map(|word| format!("{} {word}", fates.iter().filter(|it| it.word() == word).count()));
    let all = counted(fates.len() as u64, "mutant");
    writeln!(output.out, "\n{all}: {} (seed {}).", counts.join(", "), settings.seed)
}

impl Fate {
    fn of(mutant: &Mutant, command: &Soundness, language: &Language, settings: Settings) -> Self {
        let broken = match mutant.load(language) {
            Ok(broken) => Rc::new(broken),
            Err(faults) => {
                return Self::Refused(faults.0.into_iter().take(1).map(|it| it.message).collect());
            }
        };
        let tester = command.search(&broken, settings, ProgressBar::hidden());
        let tally = tester.tally();
        let mut uses = broken.rules().rules.iter().zip(tally.uses);
        match tester.counterexample() {
            Some(counterexample) => Self::Exposed(counterexample.text()),
            None if uses.any(|(rule, uses)| rule.name == mutant.rule && uses > 0) => {
                Self::Survived(tally.tests)
            }
            None => Self::Untested,
        }
    }

    fn word(&self) -> &'static str {
        match self {
            Self::Exposed(_) => "exposed",
            Self::Survived(_) => "survived",
            Self::Untested => "untested",
            Self::Refused(_) => "refused",
        }
    }

    fn text(&self) -> String {
        match self {
            Self::Exposed(counterexample) => format!("exposed by: {counterexample}"),
            Self::Survived(tests) => format!("survived {}", counted(*tests, "program")),
            Self::Untested => "untested: no program used the changed rule".to_owned(),
            Self::Refused(reason) => format!("refused as no rule set: {reason}"),
        }
    }

    fn json(&self, mutant: &Mutant) -> Value {
        let (counterexample, reason) = match self {
            Self::Exposed(counterexample) => (Some(counterexample), None),
            Self::Refused(reason) => (None, Some(reason)),
            Self::Survived(_) | Self::Untested => (None, None),
        };
        json!({
            "rule": mutant.rule,
            "change": mutant.change,
            "outcome": self.word(),
            "counterexample": counterexample,
            "reason": reason,
        })
    }
}
