//! Which rules are read. Most of the time that a small check takes goes into reading rules.

use super::entries::Entries;
use super::file::{RuleFile, RuleText};
use super::syntax;
use crate::grammar::Grammar;
use crate::rules::Claim;
use crate::term::Constructor;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extent {
    /// Every rule, checked in every way.
    Whole,
    /// Only the judgments that `check` can reach. The files must be known to be sound, with each
    /// rule under its own `judgment` line, as the tests show of the shipped ones.
    Checking,
}

/// The judgments whose rules are needed so far.
pub(super) struct Wanted<'w, 's> {
    extent: Extent,
    forms: Vec<Constructor>,
    /// The form on each `judgment` line of each file.
    headings: Vec<(&'w RuleFile<'s>, Vec<Option<Constructor>>)>,
}

impl<'w, 's> Wanted<'w, 's> {
    pub fn new(
        extent: Extent,
        grammar: &Grammar,
        files: &'w [RuleFile<'s>],
        entries: &Entries,
    ) -> Self {
        let headings = files.iter().filter(|_| extent == Extent::Checking).map(|file| {
            (
                file,
                file.lines("judgment").map(|line| syntax::find_judgment(grammar, line)).collect(),
            )
        });
        Self { extent, forms: vec![entries.check.claim.form], headings: headings.collect() }
    }

    pub fn includes(&self, file: &RuleFile<'s>, rule: &RuleText<'s>) -> bool {
        let headings = self.headings.iter().find(|it| std::ptr::eq(it.0, file));
        let form = headings.zip(rule.under).map(|((_, forms), under)| forms[under]);
        self.extent == Extent::Whole
            || !rule.is_property
                && form.is_none_or(|it| it.is_some_and(|it| self.forms.contains(&it)))
    }

    pub fn add(&mut self, grammar: &Grammar, premises: &[Claim]) {
        for premise in premises.iter().filter(|it| grammar.judgment(it.form).is_some()) {
            if !self.forms.contains(&premise.form) {
                self.forms.push(premise.form);
            }
        }
    }
}
