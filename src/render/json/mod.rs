//! JSON for other programs to read: what every command's document shares, and derivations.
//!
//! Invariant: a document is one line, and starts with its `version` and `kind`. Within a version,
//! fields are only ever added.
//!
//! ```
//! use twhile::json::{Document, Region};
//! use twhile::text::Span;
//! use twhile::{Language, Source};
//!
//! #[derive(serde::Serialize)]
//! struct Words {
//!     first: Region,
//! }
//!
//! let (language, source) = (Language::shipped("twhile")?, Source::new("a.tw", "skip"));
//! let body = Words { first: Region::new(&source, Span::new(0, 4)) };
//! let mut line = Vec::new();
//! Document::new("words", &language, source.name(), &[], body).write(&mut line)?;
//! assert!(line.starts_with(br#"{"version":1,"kind":"words","language":"TWhile","file":"a.tw""#));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod derivation;

use std::io::{self, Write};

pub(crate) use derivation::KIND as DERIVATION;
pub use derivation::write_report;
use serde::Serialize;

use crate::text::{Severity, Span};
use crate::{Diagnostic, Language, Source, Verdict};

/// The version of every document. It rises only when a field is removed or changes its meaning.
pub(crate) const VERSION: u32 = 1;

/// The fields that every command writes, around those of its own `Body`.
#[derive(Debug, Serialize)]
pub struct Document<'d, Body> {
    version: u32,
    kind: &'d str,
    language: &'d str,
    file: &'d str,
    diagnostics: Vec<Message<'d>>,
    #[serde(flatten)]
    body: Body,
}

/// A stretch of a source. Lines and columns count from 1, columns in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Region {
    /// The line of its first character.
    pub(crate) line: u32,
    /// The column of its first character.
    pub(crate) column: u32,
    /// The line on which it ends.
    pub(crate) end_line: u32,
    /// The column just after its last character.
    pub(crate) end_column: u32,
}

/// A [`Diagnostic`] as it is written in JSON.
#[derive(Debug, Serialize)]
pub(crate) struct Message<'d> {
    severity: &'static str,
    code: &'d str,
    message: &'d str,
    file: &'d str,
    span: Region,
    labels: Vec<Label<'d>>,
    notes: &'d [String],
    helps: &'d [String],
}

#[derive(Debug, Serialize)]
struct Label<'d> {
    span: Region,
    text: &'d str,
}

impl<'d, Body: Serialize> Document<'d, Body> {
    /// A document about `file`. `body` must serialize as a struct or a map, whose fields join the rest.
    pub fn new(
        kind: &'d str,
        language: &'d Language,
        file: &'d str,
        diagnostics: &'d [Diagnostic],
        body: Body,
    ) -> Self {
        let diagnostics = diagnostics.iter().map(Message::new).collect();
        Self { version: VERSION, kind, language: language.name(), file, diagnostics, body }
    }

    /// Writes the document on one line.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        // JSON is written a few bytes at a time, which is slow through `dyn`.
        let mut out = io::BufWriter::new(out);
        serde_json::to_writer(&mut out, self)?;
        out.write_all(b"\n")?;
        out.flush()
    }
}

/// The value of a `verdict` field.
pub(super) fn verdict(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Accepted => "accepted",
        Verdict::Rejected => "rejected",
        Verdict::Unknown => "unknown",
    }
}

impl Region {
    /// Where `span` is in `source`.
    pub fn new(source: &Source, span: Span) -> Self {
        let (start, end) = (source.position(span.start), source.position(span.end));
        let [line, column, end_line, end_column] =
            [start.line, start.column, end.line, end.column].map(|count| count as u32);
        Self { line, column, end_line, end_column }
    }
}

impl<'d> Message<'d> {
    /// The JSON form of a diagnostic.
    pub fn new(diagnostic: &'d Diagnostic) -> Self {
        let Diagnostic { severity, code, message, source, labels, notes, helps, .. } = diagnostic;
        let labels = labels.iter().filter(|label| !label.text.is_empty());
        Self {
            severity: match severity {
                Severity::Warning => "warning",
                Severity::Error => "error",
                Severity::Limit => "limit",
            },
            code,
            message,
            file: source.name(),
            span: Region::new(source, diagnostic.span()),
            labels: labels
                .map(|label| Label { span: Region::new(source, label.span), text: &label.text })
                .collect(),
            notes,
            helps,
        }
    }
}
