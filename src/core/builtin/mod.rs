//! The side conditions and operations that every rule file can use.
//!
//! Each has its notation, its value, and what must be known of its operands in one file:
//! `conditions` or `operations`. The machine, the solver and the kernel all go by that.

mod arithmetic;
mod conditions;
mod connectives;
mod notation;
mod operations;

pub(crate) use notation::Dialect;
pub(crate) use operations::Evaluator;

pub use super::grammar::builtins::{
    Arithmetic, Comparison, Condition, Connective, Inference, Listing, Operation, Test,
};

/// The sort of an operand. A built-in with a `Map` among them exists for each sort of contexts.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Operand {
    Any,
    Map,
    Key,
    Value,
}

/// How much of an operand must be known. Until it is, the solver suspends the built-in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Needs {
    Nothing,
    /// Its constructor: it is a leaf, or a context whose values do not matter.
    Root,
    /// It is a set: how many members it has, and what is known of each.
    Members,
    /// Nothing, but what is known of it is looked at.
    Known,
    Whole,
}
