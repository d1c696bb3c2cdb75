//! What a premise's `else` says.

use crate::core::grammar::Pattern;

/// What a premise says when it fails.
#[derive(Clone, Debug)]
pub(crate) struct Message {
    /// What the failure means.
    pub consequence: Consequence,
    /// The headline.
    pub text: Vec<Fragment>,
    /// The phrase to point at.
    pub at: Option<Pattern>,
    /// Advice.
    pub help: Option<Vec<Fragment>>,
}

/// What it means that a premise fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Consequence {
    /// There is no derivation by this rule.
    Reject,
    /// `else fault`: evaluation stops in a defined way.
    Fault,
    /// `else warn`: it is reported, and the rule goes on.
    Warn,
}

/// A piece of a [`Message`].
#[derive(Clone, Debug)]
pub(crate) enum Fragment {
    /// Words, as they are.
    Text(String),
    /// `{x}`
    Value(Pattern),
}
