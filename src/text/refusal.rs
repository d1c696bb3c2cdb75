//! Why a request gets no answer.

use std::fmt;

use super::{Diagnostic, escape};

/// Why a request gets no answer: faults at places, a reason that has no place, or both.
#[derive(Clone, Debug)]
pub struct Refusal {
    /// The faults that have a place.
    pub diagnostics: Vec<Diagnostic>,
    /// What to say after them.
    pub reason: Option<String>,
}

impl From<Vec<Diagnostic>> for Refusal {
    fn from(diagnostics: Vec<Diagnostic>) -> Self {
        Self { diagnostics, reason: None }
    }
}

impl From<Diagnostic> for Refusal {
    fn from(diagnostic: Diagnostic) -> Self {
        vec![diagnostic].into()
    }
}

impl From<String> for Refusal {
    fn from(reason: String) -> Self {
        Self { diagnostics: Vec::new(), reason: Some(reason) }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.diagnostics.iter().try_for_each(|diagnostic| writeln!(formatter, "{diagnostic}"))?;
        self.reason.iter().try_for_each(|reason| formatter.write_str(&escape::line(reason)))
    }
}

impl std::error::Error for Refusal {}
