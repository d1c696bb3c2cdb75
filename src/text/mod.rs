//! Text going in and coming out: sources, diagnostics, symbols and their keyboard spellings.

mod composition;
mod diagnostic;
pub mod escape;
mod refusal;
mod source;
mod styled;
pub mod symbols;
pub mod wording;

pub(crate) use composition::composed;
pub use diagnostic::{Diagnostic, Label, Severity};
pub use refusal::Refusal;
pub use source::{Position, Source, Span};
pub(crate) use styled::pad;
pub use styled::{Face, Styled, columns};
