//! The notation of textbooks, one form at a time, in every command.

#[path = "../common/mod.rs"]
mod common;
mod holes;
mod substitution;
mod tokens;
mod typeset;
mod values;
