//! The `check`, `run` and `lint` lines of a rule file, for the commands that need them.

use crate::core::rules::Entry;
use crate::language::Language;
use crate::text::Diagnostic;

/// The code of the error that a line is missing.
pub(crate) const MISSING: &str = "entry";

impl Language {
    /// The judgment that makes a program well formed, or the error that there is none.
    pub fn check_entry(&self) -> Result<&Entry, Diagnostic> {
        let entry = self.rules().check.as_ref();
        entry.ok_or_else(|| {
            self.lacks("`check` line, so its programs cannot be checked").with_help(
                "add one, as in `check ∅ ⊢ e : τ`, or give `twhile derive` a whole judgment",
            )
        })
    }

    /// The judgment that running a program derives, or the error that there is none.
    pub fn run_entry(&self) -> Result<&Entry, Diagnostic> {
        let entry = self.rules().run.as_ref();
        entry.ok_or_else(|| self.lacks("`run` line, so its programs cannot be run"))
    }

    /// The judgments that linting a program derives, or the error that there are none.
    pub fn lint_entries(&self) -> Result<&[Entry], Diagnostic> {
        match &self.rules().lints[..] {
            [] => Err(self.lacks("`lint` line, so its programs cannot be linted")),
            entries => Ok(entries),
        }
    }

    /// The error that the rule file has no `what`. It points at the line that opens the file.
    pub(crate) fn lacks(&self, what: &str) -> Diagnostic {
        let file = self.sources().last().expect("a language has a rule file");
        let opens = |line: &&str| line.starts_with("language ") || line.starts_with("extends ");
        let span = file.text().lines().find(opens).map(|line| file.span_of(line));
        let message = format!("{} has no {what}", self.name());
        Diagnostic::error(MISSING, file, span.unwrap_or_default(), message)
    }
}
