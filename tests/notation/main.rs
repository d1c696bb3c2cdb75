//! The notation of textbooks, one form at a time, in every command.

#[path = "../common/mod.rs"]
mod common;
mod functions;
mod holes;
mod sequences;
mod substitution;
mod tokens;
mod typeset;
mod values;
