//! `twhile soundness`

mod mutants;
mod progress;
mod report;

use std::io;
use std::rc::Rc;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use serde_json::Value;
use twhile::json::Document;
use twhile::soundness::{Settings, Tester};
use twhile::text::wording;
use twhile::{Language, Verdict};

use self::report::Report;
use super::generate::Draw;
use crate::format::Listing;
use crate::input::Rules;
use crate::output::Output;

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
    #[arg(long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=twhile::limits::RUN_STEPS))]
    fuel: Option<u64>,
    /// Break each typing rule in turn, and show the smallest program that exposes it
    #[arg(long)]
    mutants: bool,
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: Listing,
}

/// The parts of a search's progress bar.
const PARTS: u64 = 1000;

fn duration(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|it| Duration::try_from_secs_f64(it).ok());
    seconds.ok_or_else(|| "expected a number of seconds, such as 10 or 0.5".to_owned())
}

fn write_json(kind: &str, language: &Language, body: Value, output: &mut Output) -> io::Result<()> {
    let file = language.sources().last().map_or("", |it| it.name());
    Document::new(kind, language, file, &[], body).write(&mut output.out)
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
        let start = Instant::now();
        let tester = self.search(&language, settings, progress::bar(PARTS));
        let report = Report::new(&language, settings, &tester, start.elapsed());
        output.record(report.verdict());
        let printed = match self.format {
            // Mutants of rules that are unsound already would all seem to be exposed.
            _ if self.mutants && report.verdict() == Verdict::Accepted => {
                mutants::test(self, &language, settings, output)
            }
            Listing::Text => report.write_text(&self.replay(settings), output),
            Listing::Json => write_json("soundness", &language, report.json(), output),
        };
        report.explain(output);
        printed
    }

    fn search(&self, language: &Rc<Language>, settings: Settings, progress: ProgressBar) -> Tester {
        let (start, mut tester) = (Instant::now(), Tester::new(language.clone(), settings));
        loop {
            if self.seconds.is_some_and(|limit| start.elapsed() >= limit) {
                tester.wind_up();
            }
            if !tester.step() {
                return tester;
            }
            if !progress.is_hidden() {
                let tests = tester.tally().tests;
                let by_count = tests as f64 / self.tests as f64;
                let by_time = |limit| start.elapsed().div_duration_f64(limit);
                let done = (self.seconds.map_or(by_count, by_time) * PARTS as f64) as u64;
                progress.set_message(wording::counted(tests, "program"));
                progress.set_position(done);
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
}
