//! Text going in and coming out: sources, diagnostics, symbols and their keyboard spellings.

mod composition;
pub(crate) mod diagnostic;
pub mod escape;
pub(crate) mod indices;
pub(crate) mod refusal;
pub(crate) mod source;
mod styled;
pub mod symbols;
pub mod wording;

pub(crate) use composition::composed;
pub(crate) use diagnostic::Diagnostic;
pub use diagnostic::{Label, Severity};
pub(crate) use refusal::Refusal;
pub(crate) use source::Source;
pub use source::{Position, Span};
pub(crate) use styled::Face;
pub(crate) use styled::pad;
pub use styled::{Styled, columns};
