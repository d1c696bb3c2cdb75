//! Between text and terms, by the productions of a grammar. Nothing here knows a rule.

pub(crate) mod parse;
pub mod print;
