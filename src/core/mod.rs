//! What rules are made of, and what they mean: terms, sorts, binders, contexts and built-ins.
//!
//! Nothing here knows how rules are read, searched or printed.

pub mod builtin;
pub(crate) mod equality;
pub mod grammar;
pub(crate) mod hashing;
pub(crate) mod names;
pub mod rules;
pub(crate) mod sets;
pub(crate) mod substitution;
pub mod term;
pub(crate) mod variables;
