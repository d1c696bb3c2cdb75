//! Derives a task's judgment, for the viewer or for a document.

use serde::Deserialize;
use serde_json::value::RawValue;
use twhile::engine::Budget;
use twhile::proof::Options;
use twhile::typeset::viewer_data;
use twhile::{Arena, Format, Keep, Refusal, Report, RunOptions, Session, Source, Verdict};

use crate::files::{Subject, Task};
use crate::message::{refusal, written};
use crate::run::Streams;

/// The page holds a whole proof, and a larger one would make it stall.
const MOST_STEPS: usize = 50_000;

#[derive(Deserialize)]
pub struct Proving {
    task: Task,
    /// What an evaluation reads.
    input: String,
}

#[derive(Deserialize)]
pub struct Typesetting {
    proof: Proving,
    markup: Markup,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Markup {
    Latex,
    Typst,
}

pub fn draw(proving: Proving) -> Result<Box<RawValue>, Refusal> {
    proving.derive(|session, report, source| {
        let data = viewer_data(session, report, source, &Options::default()).map_err(refusal)?;
        Ok(RawValue::from_string(data).expect("the library writes JSON"))
    })
}

pub fn typeset(Typesetting { proof, markup }: Typesetting) -> Result<String, Refusal> {
    let format = match markup {
        Markup::Latex => Format::Latex,
        Markup::Typst => Format::Typst,
    };
    proof.derive(|session, report, source| {
        written(|out| format.write_report(session, report, source, &Options::default(), out))
    })
}

impl Proving {
    /// Gives `show` the report, if it has a derivation, whole or partial, or shows that there is none.
    fn derive<Shown>(
        &self,
        show: impl for<'a> FnOnce(&Session<'a>, &Report<'a>, &Source) -> Result<Shown, Refusal>,
    ) -> Result<Shown, Refusal> {
        let (language, source) = (self.task.rules.language()?, self.task.program.source());
        let arena = Arena::new();
        let mut session = Session::new(&language, &arena);
        let budget = Budget { nodes: MOST_STEPS, ..Budget::for_checking(source.text().len()) };
        let report = match self.task.subject {
            Subject::Check => session.check_within(&source, Keep::Derivation, budget),
            Subject::Goal => session.derive_within(&source, Keep::Derivation, budget),
            Subject::Evaluation => {
                let fuel = Some(MOST_STEPS as u64);
                let options = RunOptions { fuel, derivation: true, unchecked: false };
                let mut streams = Streams::silent(&self.input);
                session.check_and_run(&source, options, &mut streams, |_| {})?.report
            }
        };
        // While a text does not parse, the page keeps the last proof in sight.
        let is_underivable = report.verdict == Verdict::Rejected
            && report.diagnostics.iter().all(|diagnostic| diagnostic.code != "syntax");
        if report.derivation.is_none() && !is_underivable {
            return Err(report.diagnostics.into());
        }
        show(&session, &report, &source)
    }
}
