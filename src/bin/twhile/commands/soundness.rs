//! `twhile soundness`

use std::io::{self, Write};
use std::rc::Rc;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use twhile::Language;
use twhile::soundness::{Fates, Report, Settings, Tester, mutants, testable};
use twhile::text::{escape, wording};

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
    /// How many programs to test, or without any to run, cases of each property [default: 50000,
    /// or 10000 where the rules need search]
    #[arg(long, value_name = "N")]
    tests: Option<u64>,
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
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or_else(|| "expected a number of seconds, such as 10 or 0.5".to_owned())
}

/// A bar on standard error, if that is a terminal. Dropping it clears the line.
fn progress_bar(length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:24} {percent:>3}%  {wide_msg}");
    ProgressBar::new(length)
        .with_style(style.expect("the template is well formed"))
        .with_finish(ProgressFinish::AndClear)
}

impl Soundness {
    pub fn run(&self, output: &mut Output) -> io::Result<()> {
        let Some(language) = self.rules.load(output).map(Rc::new) else { return Ok(()) };
        let Some(()) = output.or_refuse(testable(&language)) else { return Ok(()) };
        if self.mutants && output.or_refuse(language.check_entry()).is_none() {
            return Ok(());
        }
        let tests = self.seconds.map(|_| u64::MAX).or(self.tests);
        let tests = tests.unwrap_or_else(|| Settings::for_language(&language).tests);
        let settings = Settings {
            seed: self.draw.seed(),
            tests,
            size: self.draw.size,
            fuel: self.fuel,
            findings: 1,
        };
        let (start, mut tester) = (Instant::now(), Tester::new(language.clone(), settings));
        self.search(&mut tester, tests, progress_bar(PARTS));
        let report = Report::new(&language, settings, &tester, start.elapsed());
        output.record(report.verdict());
        let printed = match self.format {
            // Mutants of rules that are unsound already would all seem to be exposed.
            _ if self.mutants && report.has_no_failure() => {
                self.test_mutants(&language, settings, output)
            }
            Listing::Text => {
                let options = output.options();
                output.for_text(options.color).and_then(|out| report.write_text(&options, out))
            }
            Listing::Json => report.write_json(&mut output.out),
        };
        if let Some(diagnostics) = output.or_refuse(report.diagnostics()) {
            output.report(&diagnostics);
        }
        printed
    }

    fn search(&self, tester: &mut Tester, all: u64, progress: ProgressBar) {
        let start = Instant::now();
        loop {
            if self.seconds.is_some_and(|limit| start.elapsed() >= limit) {
                tester.wind_up();
            }
            if !tester.step() {
                return;
            }
            if !progress.is_hidden() {
                let tests = tester.progress();
                let by_count = tests as f64 / all as f64;
                let by_time = |limit| start.elapsed().div_duration_f64(limit);
                let done = (self.seconds.map_or(by_count, by_time) * PARTS as f64) as u64;
                progress.set_message(wording::counted(tests, "test"));
                progress.set_position(done);
            }
        }
    }

    fn test_mutants(
        &self,
        language: &Language,
        settings: Settings,
        output: &mut Output,
    ) -> io::Result<()> {
        let mutants = mutants(language.rules());
        let progress = progress_bar(mutants.len() as u64);
        let search =
            |tester: &mut Tester| self.search(tester, settings.tests, ProgressBar::hidden());
        let fates = Fates::test(language, &mutants, settings, search, |mutant, fate| {
            progress.set_message(escape::line(&mutant.rule).into_owned());
            progress.inc(1);
            match self.format {
                Listing::Text => progress.suspend(|| {
                    writeln!(output.out, "{} {}\n    {fate}", mutant.rule, mutant.change)?;
                    output.out.flush()
                }),
                Listing::Json => Ok(()),
            }
        })?;
        progress.finish_and_clear();
        match self.format {
            Listing::Text => writeln!(output.out, "\n{fates}"),
            Listing::Json => fates.write_json(language, &mut output.out),
        }
    }
}
