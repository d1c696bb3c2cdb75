//! Values for a rule's metavariables.

use super::{Claim, Metavariable};
use crate::core::grammar::{Pattern, Variable};
use crate::core::term::Term;

/// What each metavariable of one rule stands for, as far as is known.
#[derive(Clone, Debug)]
pub(crate) struct Bindings<'a> {
    metavariables: &'a [Metavariable],
    values: Vec<Option<Term<'a>>>,
}

impl<'a> Bindings<'a> {
    /// Nothing is known yet.
    pub fn new(metavariables: &'a [Metavariable]) -> Self {
        Self { metavariables, values: vec![None; metavariables.len()] }
    }

    /// The value of a metavariable.
    pub fn get(&self, variable: Variable) -> Option<&Term<'a>> {
        self.values[variable.index()].as_ref()
    }

    /// Gives a metavariable its value, or takes it away.
    pub fn set(&mut self, variable: Variable, value: Option<Term<'a>>) {
        self.values[variable.index()] = value;
    }

    pub(crate) fn map(mut self, mut replace: impl FnMut(&Term<'a>) -> Term<'a>) -> Self {
        self.values.iter_mut().flatten().for_each(|value| *value = replace(value));
        self
    }

    /// The pattern with the known values filled in, ready to print. Its operations are not applied.
    pub fn quote(&self, pattern: &Pattern) -> Term<'a> {
        pattern.quote(&|variable| self.value_or_name(variable))
    }

    /// [`Bindings::quote`] for a whole judgment or side condition, as it is written.
    pub fn quote_claim(&self, claim: &Claim) -> Term<'a> {
        let (form, slots) = claim.written();
        Term::build(form, slots.iter().map(|slot| self.quote(slot)))
    }

    /// The value of a metavariable, or else the metavariable itself.
    pub fn value_or_name(&self, variable: Variable) -> Term<'a> {
        self.get(variable).cloned().unwrap_or_else(|| self.metavariables[variable.index()].term())
    }
}
