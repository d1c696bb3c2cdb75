//! `twhile soundness`

mod report;

use std::io::{self, Write};
use std::rc::Rc;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};
use twhile::json::Document;
use twhile::soundness::{self, Counterexample, Mutant, Settings, Tester};
use twhile::text::wording;
use twhile::{Language, Verdict};

use super::generate::Draw;
use crate::input::Rules;
use crate::output::Output;
use report::Report;

/// Hunt for a well-typed program that gets stuck, and test the rule file's properties
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  twhile soundness --rules examples/languages/repeat.rules --seconds 1"
)]
pub struct Soundness {
    #[command(flatten)]
    rules: Rules,
    /// How many programs to test
    #[arg(long, value_name = "N", default_value_t = Settings::default().tests)]
    tests: u64,
    /// Test for this long instead
    #[arg(long, value_name = "N", conflicts_with = "tests", value_parser = duration)]
    seconds: Option<Duration>,
    #[command(flatten)]
    draw: Draw,
    /// Stop each run after N judgments [default: 400, and 30 for each unit of size]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=twhile::limits::RUN_STEPS))]
    fuel: Option<u64>,
    /// Break each typing rule in turn, and show the smallest program that exposes it
    #[arg(long)]
    mutants: bool,
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    /// For people
    #[default]
    Text,
    /// One object
    Json,
}

/// What became of a mutant.
enum Fate {
    Exposed(Counterexample),
    /// It passed this many tests.
    Survived(u64),
    /// The loader refuses it, for this reason.
    Refused(String),
}

/// How many of a mutant's counterexamples are shrunk, to show the smallest.
const FINDINGS: u32 = 8;

fn duration(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|it| Duration::try_from_secs_f64(it).ok());
    seconds.ok_or_else(|| "expected a number of seconds, such as 10 or 0.5".to_owned())
}

fn write_json(kind: &str, language: &Language, body: Value, output: &mut Output) -> io::Result<()> {
    let file = language.sources().last().map_or("", |it| it.name());
    Document::new(kind, language, file, &[], body).write(&mut output.out)
}

/// A bar on standard error, which is drawn only if that is a terminal.
fn progress(length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:40} {percent:>3}%  {msg}");
    ProgressBar::new(length).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

impl Soundness {
    pub fn run(&self, output: &mut Output) -> io::Result<()> {
        let Some(language) = self.rules.load(output).map(Rc::new) else { return Ok(()) };
        if language.rules().run.is_none() && language.rules().properties.is_empty() {
            let name = language.name();
            output.refuse(format!(
                "{name} has no `run` line and no `property`, so there is nothing to test"
            ));
            return Ok(());
        }
        let tests = if self.seconds.is_some() { u64::MAX } else { self.tests };
        let settings = Settings {
            seed: self.draw.seed(),
            tests,
            size: self.draw.size,
            fuel: self.fuel,
            findings: 1,
        };
        let (start, bar) = (Instant::now(), progress(1_000));
        let tester = self.search(&language, settings, &bar);
        bar.finish_and_clear();
        let report = Report::new(&language, settings, &tester, start.elapsed());
        output.record(report.verdict());
        let printed = match self.format {
            // Mutants of rules that are unsound already would all seem to be exposed.
            _ if self.mutants && report.verdict() == Verdict::Accepted => {
                self.test_mutants(&language, Settings { findings: FINDINGS, ..settings }, output)
            }
            Format::Text => report.write_text(&self.replay(settings), output),
            Format::Json => write_json("soundness", &language, report.json(), output),
        };
        report.explain(output);
        printed
    }

    fn search(&self, language: &Rc<Language>, settings: Settings, bar: &ProgressBar) -> Tester {
        let (start, mut tester) = (Instant::now(), Tester::new(language.clone(), settings));
        loop {
            if self.seconds.is_some_and(|limit| start.elapsed() >= limit) {
                tester.wind_up();
            }
            if !tester.step() {
                return tester;
            }
            if !bar.is_hidden() {
                let tests = tester.tally().tests;
                let by_count = tests as f64 / self.tests as f64;
                let done = self.seconds.map_or(by_count, |it| start.elapsed().div_duration_f64(it));
                bar.set_message(format!("{} programs", wording::number(tests)));
                bar.set_position((done * 1_000.0) as u64);
            }
        }
    }

    /// The options that find the same counterexample again.
    fn replay(&self, settings: Settings) -> String {
        let mut options = format!("--seed {}", settings.seed);
        if settings.size != Settings::default().size {
            options += &format!(" --size {}", settings.size);
        }
        options + &self.fuel.map(|fuel| format!(" --fuel {fuel}")).unwrap_or_default()
    }

    fn test_mutants(
        &self,
        language: &Language,
        settings: Settings,
        output: &mut Output,
    ) -> io::Result<()> {
        let mutants = soundness::mutants(language.rules());
        let (bar, mut entries, mut counts) = (progress(mutants.len() as u64), Vec::new(), [0; 3]);
        for mutant in bar.wrap_iter(mutants.iter()) {
            bar.set_message(mutant.rule.clone());
            let (kind, outcome, detail) = match self.fate(language, mutant, settings) {
                Fate::Exposed(counterexample) => (0, "exposed", counterexample.text()),
                Fate::Survived(tests) => {
                    (1, "survived", format!("{} programs", wording::number(tests)))
                }
                Fate::Refused(reason) => (2, "refused", reason),
            };
            counts[kind] += 1;
            if self.format == Format::Json {
                let [counterexample, reason] = [0, 2].map(|it| (it == kind).then_some(&detail));
                entries.push(json!({
                    "rule": mutant.rule, "change": mutant.change, "outcome": outcome,
                    "counterexample": counterexample, "reason": reason,
                }));
                continue;
            }
            let words = ["exposed by:", "survived", "no rule set:"][kind];
            bar.suspend(|| {
                writeln!(output.out, "{} {}\n    {words} {detail}", mutant.rule, mutant.change)?;
                output.out.flush()
            })?;
        }
        bar.finish_and_clear();
        let ([exposed, survived, refused], all, seed) = (counts, mutants.len(), settings.seed);
        match self.format {
            Format::Json => {
                write_json("mutants", language, json!({ "seed": seed, "mutants": entries }), output)
            }
            Format::Text => writeln!(
                output.out,
                "\nMutants: {all}. Exposed: {exposed}. Survived: {survived}. No rule set: {refused}. Seed: {seed}."
            ),
        }
    }

    fn fate(&self, language: &Language, mutant: &Mutant, settings: Settings) -> Fate {
        match mutant.load(language) {
            Ok(broken) => {
                let tester = self.search(&Rc::new(broken), settings, &ProgressBar::hidden());
                tester.counterexample().map_or(Fate::Survived(tester.tally().tests), Fate::Exposed)
            }
            Err(faults) => {
                Fate::Refused(faults.0.into_iter().next().map(|it| it.message).unwrap_or_default())
            }
        }
    }
}
