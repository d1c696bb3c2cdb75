//! What is kept of a rule's text once its derived forms are elaborated, so that proofs, handouts
//! and messages can show what was written.

use std::fmt;

use super::{Claim, Judgment, Metavariable, Property, Rule};
use crate::core::builtin::{Inference, Operation};
use crate::core::grammar::{Grammar, Pattern, Role, SortId};
use crate::core::term::Term;

/// Where a judgment comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A `judgment` or `relation` line.
    Declared,
    /// A `function` line. Its rules are the equations, and it gives what stands after the `=`.
    Function,
    /// The elaboration of a derived form. It has no notation.
    Auxiliary,
}

/// A rule or a property as it is written.
#[derive(Clone, Debug)]
pub(crate) struct Figure {
    pub metavariables: Vec<Metavariable>,
    pub premises: Vec<Claim>,
    /// A rule has one, of one claim.
    pub alternatives: Vec<Vec<Claim>>,
}

/// The text that a claim stands for.
#[derive(Clone, Debug, Default)]
pub(crate) struct Origin {
    pub position: Position,
    /// What to show in its place, over the same metavariables.
    pub written: Option<Pattern>,
    pub shown: Shown,
}

/// A part of a written rule.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Position {
    /// What the conclusion takes.
    Inputs,
    /// The premise with this index.
    Premise(usize),
    /// What the conclusion gives.
    #[default]
    Outputs,
}

/// How a proof shows a premise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Shown {
    /// With its own proof, if it is a judgment.
    #[default]
    Whole,
    /// As one line with no proof, like a side condition.
    Line,
    /// By the premises of its proof, which join those of the rule.
    Premises,
    Nothing,
}

impl Claim {
    /// How a proof shows it, unless every step is asked for.
    pub(crate) fn shown(&self) -> Shown {
        if self.origin.shown == Shown::Whole { self.bookkeeping } else { self.origin.shown }
    }
}

impl Judgment {
    /// If it is one line that takes nothing and gives a context, such as the built-in functions: the
    /// sort of that context. Proofs call it by the index 0, and need not define it.
    pub(crate) fn initial_context(&self, grammar: &Grammar) -> Option<SortId> {
        let [sort] = grammar.production(self.form).slots[..] else { return None };
        let is_constant = self.inputs.is_empty() && !self.is_relation;
        (self.bookkeeping == Shown::Line && is_constant && grammar.is_map(sort)).then_some(sort)
    }
}

impl Grammar {
    /// Whether a term is `inst(τ)` for a `τ` that quantifies nothing, and so is only `τ`.
    pub(crate) fn is_idle_instance(&self, term: &Term<'_>) -> bool {
        *self.role(term.head()) == Role::Operation(Operation::Infer(Inference::Instantiate))
            && *self.role(term.child(0).head()) != Role::Forall
    }
}

impl Rule {
    /// Its metavariables, premises and conclusion as they are written.
    pub(crate) fn as_written(&self) -> (&[Metavariable], &[Claim], &Claim) {
        match &self.figure {
            Some(figure) => (&figure.metavariables, &figure.premises, &figure.alternatives[0][0]),
            None => (&self.metavariables, &self.premises, &self.conclusion),
        }
    }
}

impl Property {
    /// Its metavariables, premises and alternatives as they are written.
    pub(crate) fn as_written(&self) -> (&[Metavariable], &[Claim], &[Vec<Claim>]) {
        match &self.figure {
            Some(figure) => (&figure.metavariables, &figure.premises, &figure.alternatives),
            None => (&self.metavariables, &self.premises, &self.alternatives),
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Position::Premise(index) => write!(formatter, "premise {}", index + 1),
            Position::Inputs | Position::Outputs => formatter.write_str("the conclusion"),
        }
    }
}
