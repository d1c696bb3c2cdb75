//! The notation of textbooks, one form at a time, in every command.

#[path = "../common/mod.rs"]
mod common;
mod tokens;
mod values;
