//! A place in a rule file.

use crate::text::{Source, Span};

/// Where something stands in a rule file.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    /// The file.
    pub source: Source,
    /// The text in it.
    pub span: Span,
}

impl Place {
    /// The place of `part`, a slice of `source`.
    pub fn of(source: &Source, part: &str) -> Self {
        Self { source: source.clone(), span: source.span_of(part) }
    }

    /// The text that stands here.
    pub fn text(&self) -> &str {
        self.source.slice(self.span)
    }
}

/// `FILE:LINE`
impl std::fmt::Display for Place {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}:{}", self.source.name(), self.source.line_number(self.span.start))
    }
}
