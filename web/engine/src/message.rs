//! Diagnostics and rendered text, as the page shows them.

use serde::Serialize;
use twhile::editor::{Document, Location, Problem, Related};
use twhile::text::Severity;
use twhile::{Diagnostic, Refusal, RenderError};

/// Placing each takes time in the length of its source, and nobody reads more.
const MOST_DIAGNOSTICS: usize = 100;

#[derive(Default, Serialize)]
pub struct Message {
    warning: bool,
    text: String,
    place: Option<Location>,
    /// What its labels, notes and advice say.
    details: Vec<String>,
}

impl Message {
    pub fn all(diagnostics: &[Diagnostic]) -> Vec<Self> {
        let placed =
            |own: &Diagnostic| Self::of(&Document::unread(own.source.clone(), Some(own.clone())));
        diagnostics.iter().take(MOST_DIAGNOSTICS).flat_map(placed).collect()
    }

    pub fn of(document: &Document) -> Vec<Self> {
        let file = document.source().name();
        document.diagnostics().into_iter().map(|problem| Self::new(problem, file)).collect()
    }

    pub fn of_refusal(Refusal { diagnostics, reason }: Refusal) -> Vec<Self> {
        // A reason that names an option of the command only sums up the diagnostics.
        let reason = reason.filter(|reason| diagnostics.is_empty() || !names_command(reason));
        let mut messages = Self::all(&diagnostics);
        messages.extend(reason.map(|text| Self { text, ..Self::default() }));
        messages
    }

    fn new(Problem { range, severity, message, related, .. }: Problem, file: &str) -> Self {
        let mut lines = message.lines();
        let text = lines.next().unwrap_or_default().to_owned();
        let related = related.iter().map(|Related { location, message }| {
            format!("{}:{}: {message}", location.file, location.range.start.line + 1)
        });
        let details = lines.filter(|line| !names_command(line)).map(str::to_owned);
        Self {
            warning: severity == Severity::Warning,
            text,
            place: Some(Location { file: file.to_owned(), range }),
            details: details.chain(related).collect(),
        }
    }
}

/// Whether advice is for the command line, which a visitor does not have.
fn names_command(advice: &str) -> bool {
    let is_option = |rest: &str| rest.starts_with(|letter: char| letter.is_ascii_lowercase());
    advice.contains("`twhile ") || advice.split("`--").skip(1).any(is_option)
}

/// What a renderer writes.
pub fn written(
    write: impl FnOnce(&mut Vec<u8>) -> Result<(), RenderError>,
) -> Result<String, Refusal> {
    let mut bytes = Vec::new();
    write(&mut bytes).map_err(refusal)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

pub fn refusal(error: RenderError) -> Refusal {
    match error {
        RenderError::Refused(refusal) => refusal,
        RenderError::Io(error) => error.to_string().into(),
    }
}
