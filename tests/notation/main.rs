//! The notation of textbooks, one form at a time, in every command.

#[path = "../common/mod.rs"]
mod common;
mod substitution;
mod tokens;
mod values;
