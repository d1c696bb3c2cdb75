//! The notation of textbooks, one form at a time, in every command.

#[path = "../common/mod.rs"]
mod common;
mod contexts;
mod functions;
mod holes;
mod names;
mod obligations;
mod premises;
mod sequences;
mod sets;
mod substitution;
mod tokens;
mod typeset;
mod values;
