//! A rule means the same to every command, and to the machine, the solver and the kernel.

mod binders;
#[path = "../common/mod.rs"]
mod common;
mod dead_rules;
mod effects;
mod failures;
mod inference;
mod written;
