//! Derives programs from a language's rules, and tests the rules with them.

pub mod generate;
pub mod soundness;
mod threads;
