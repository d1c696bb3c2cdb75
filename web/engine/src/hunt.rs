//! Tests the rules on random programs, for a given time.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use twhile::Refusal;
use twhile::proof::Options;
use twhile::soundness::{Counterexample, Report, Settings, Tester, testable};

use crate::files::File;
use crate::message::{Message, written};
use crate::worker::Progress;

#[derive(Deserialize)]
pub struct Hunting {
    rules: File,
    seed: u64,
    seconds: u64,
    columns: usize,
}

#[derive(Serialize)]
struct Partial {
    tests: u64,
    seconds: f64,
}

#[derive(Serialize)]
pub struct Findings {
    /// The document of `soundness --format json`.
    report: Box<RawValue>,
    /// What holds and what fails, in a case that refutes a property.
    holds: Vec<String>,
    fails: Vec<String>,
    /// What was tested, if nothing was found.
    tally: String,
    messages: Vec<Message>,
}

pub fn hunt(Hunting { rules, seed, seconds, columns }: Hunting) -> Result<Findings, Refusal> {
    let language = rules.language()?;
    testable(&language)?;
    let settings = Settings { seed, tests: u64::MAX, ..Settings::default() };
    let (mut progress, mut tester) = (Progress::start(), Tester::new(language.clone(), settings));
    while tester.step() {
        let elapsed = progress.elapsed();
        progress.report(|| Partial { tests: tester.progress(), seconds: elapsed.as_secs_f64() });
        if elapsed >= Duration::from_secs(seconds) {
            tester.wind_up();
        }
    }
    let report = Report::new(&language, settings, &tester, progress.elapsed());
    let json = written(|out| Ok(report.write_json(out)?))?;
    let mut findings = Findings {
        report: RawValue::from_string(json).expect("the library writes JSON"),
        holds: Vec::new(),
        fails: Vec::new(),
        tally: String::new(),
        messages: report.diagnostics().map_or_else(Message::of_refusal, |all| Message::all(&all)),
    };
    match tester.counterexample() {
        Some(Counterexample::Refuted { premises, alternatives, .. }) => {
            (findings.holds, findings.fails) = (premises, alternatives);
        }
        Some(Counterexample::Stuck { .. }) => {}
        None => {
            let options = Options { width: columns, ..Options::default() };
            findings.tally = written(|out| Ok(report.write_text(&options, out)?))?;
        }
    }
    Ok(findings)
}
