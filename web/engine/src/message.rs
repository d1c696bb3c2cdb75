//! Diagnostics as the page shows them.

use serde::Serialize;
use twhile::text::{Severity, escape};
use twhile::{Diagnostic, Refusal};

#[derive(Default, Serialize)]
pub struct Message {
    warning: bool,
    text: String,
    place: Option<Place>,
    /// What its labels, notes and advice say.
    details: Vec<String>,
}

#[derive(Serialize)]
struct Place {
    file: String,
    line: usize,
    column: usize,
}

impl Message {
    pub fn all(diagnostics: &[Diagnostic]) -> Vec<Self> {
        diagnostics.iter().map(Self::new).collect()
    }

    pub fn of_refusal(Refusal { diagnostics, reason }: Refusal) -> Vec<Self> {
        // A reason that names an option of the command only sums up the diagnostics.
        let reason = reason.filter(|reason| diagnostics.is_empty() || !names_command(reason));
        let mut messages = Self::all(&diagnostics);
        messages.extend(reason.map(|text| Self { text, ..Self::default() }));
        messages
    }

    fn new(diagnostic: &Diagnostic) -> Self {
        let Diagnostic { severity, message, source, labels, notes, helps, .. } = diagnostic;
        let start = source.position(diagnostic.span().start);
        let labels = labels.iter().filter(|label| !label.text.is_empty()).enumerate();
        let labels = labels.map(|(index, label)| match index {
            0 if label.span == diagnostic.span() => label.text.clone(),
            _ => format!("line {}: {}", source.position(label.span.start).line, label.text),
        });
        let helps = helps.iter().filter(|help| !names_command(help));
        let details = labels.chain(notes.iter().chain(helps).cloned());
        Self {
            warning: *severity == Severity::Warning,
            text: escape::lines(message).into_owned(),
            place: Some(Place {
                file: source.name().to_owned(),
                line: start.line,
                column: start.column,
            }),
            details: details.map(|detail| escape::lines(&detail).into_owned()).collect(),
        }
    }
}

/// Whether advice is for the command line, which a visitor does not have.
fn names_command(advice: &str) -> bool {
    let is_option = |rest: &str| rest.starts_with(|letter: char| letter.is_ascii_lowercase());
    advice.contains("`twhile ") || advice.split("`--").skip(1).any(is_option)
}
