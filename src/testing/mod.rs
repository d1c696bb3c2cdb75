//! Derives programs from a language's rules, and tests the rules with them.

pub mod generate;
mod shrink;
pub mod soundness;
mod trial;
