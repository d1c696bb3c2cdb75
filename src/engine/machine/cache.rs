//! Compiles rules when they are first needed, and keeps the result.

use std::sync::OnceLock;

use super::code::Routines;
use super::compile::Compiler;
use crate::core::rules::RuleSet;
use crate::engine::Mode;

/// For each judgment and mode, shared or not, the rules that it can reach, compiled when it is
/// first a goal.
#[derive(Debug)]
pub(crate) struct Code(Vec<[OnceLock<Option<Routines>>; 8]>);

impl Code {
    pub fn new(rules: &RuleSet) -> Self {
        Self(rules.judgments.iter().map(|_| Default::default()).collect())
    }

    /// The routines for a goal, unless they pass [`crate::limits::INSTRUCTIONS`].
    pub(super) fn get(
        &self,
        rules: &RuleSet,
        root: usize,
        mode: Mode,
        is_shared: bool,
    ) -> Option<&Routines> {
        let variant = [mode.recover, mode.record, is_shared]
            .iter()
            .fold(0, |bits, &is_set| bits * 2 + usize::from(is_set));
        self.0[root][variant]
            .get_or_init(|| Compiler::compile(rules, root, mode, is_shared))
            .as_ref()
    }
}
