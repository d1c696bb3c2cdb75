//! Says which metavariables a premise that is made of premises shares with the rest of its rule.
//!
//! The others are its own: those that it quantifies, and those that only its parts give and use.

use rustc_hash::FxHashSet;

use super::CODE;
use super::Elaborator;
use crate::core::builtin::Connective;
use crate::core::grammar::{Grammar, Pattern, Place, Shape, Variable};
use crate::core::rules::Claim;
use crate::core::term::{Atom, Constructor};
use crate::load::modes;
use crate::text::Diagnostic;
use crate::text::wording::quoted;

pub(super) type Variables = FxHashSet<Variable>;

/// The metavariables of some premises, each once.
pub(super) struct Scope {
    /// Those that have a value, or that a part takes as an input before any gives them one.
    pub inputs: Vec<Pattern>,
    /// Those that a part gives, and the rest of the rule has too.
    pub outputs: Vec<Pattern>,
    /// Whether a part gives any value.
    pub gives_any: bool,
}

/// The metavariables that a quantifier binds. Of a bound such as `x ∈ dom(Γ)`, that is the first.
pub(super) fn quantified<'p>(grammar: &Grammar, premise: &'p Pattern) -> Vec<&'p Pattern> {
    let variables = |part: &'p Pattern| part.descendants().filter(|own| own.variable().is_some());
    match (grammar.connective(premise), premise.children()) {
        (Some(Connective::Extension), [first, ..]) => variables(first).collect(),
        (Some(Connective::All | Connective::Exists), [binders @ .., _]) => {
            match bound(grammar, premise) {
                Some(bound) => Vec::from_iter(variables(bound).min_by_key(|own| own.span.start)),
                None => binders.iter().flat_map(variables).collect(),
            }
        }
        _ => Vec::new(),
    }
}

/// The premise between a quantifier and its dot, if it has one.
pub(super) fn bound<'p>(grammar: &Grammar, quantifier: &'p Pattern) -> Option<&'p Pattern> {
    parts(grammar, quantifier).next().filter(|_| parts(grammar, quantifier).count() == 2)
}

/// The premises that a connective joins.
pub(super) fn parts<'p>(
    grammar: &Grammar,
    premise: &'p Pattern,
) -> impl Iterator<Item = &'p Pattern> {
    premise
        .children()
        .iter()
        .filter(|child| child.head().is_some_and(|own| grammar.is_premise(own)))
}

/// Adds the metavariables of a premise that other premises can share with it.
pub(super) fn add_exposed(grammar: &Grammar, premise: &Pattern, exposed: &mut Variables) {
    match grammar.connective(premise) {
        None => exposed.extend(premise.variables()),
        Some(Connective::Not | Connective::Implies | Connective::All) => {}
        Some(_) => {
            let mut own = Variables::default();
            premise.children().iter().for_each(|part| add_exposed(grammar, part, &mut own));
            let bound = quantified(grammar, premise);
            exposed.extend(own.iter().filter(|&&own| !bound.contains(&&own.into())));
        }
    }
}

impl Elaborator<'_, '_> {
    pub(super) fn scope(&self, premises: &[Pattern]) -> Result<Scope, Diagnostic> {
        let (mut given, mut needed) = (self.known.clone(), Variables::default());
        premises.iter().try_for_each(|premise| self.follow(premise, &mut given, &mut needed))?;
        let (mut inputs, mut new) = self.known_and_new(premises);
        inputs.extend(new.extract_if(.., |own| own.variables().all(|own| needed.contains(&own))));
        let gives_any = !new.is_empty();
        self.pass_sequences(premises, [&mut inputs, &mut new]);
        let parts = premises.iter().flat_map(Pattern::descendants);
        let bound = Vec::from_iter(parts.flat_map(|part| quantified(self.grammar(), part)));
        new.retain(|own| {
            !bound.contains(&own) && own.variables().all(|own| self.later.contains(&own))
        });
        Ok(Scope { inputs, outputs: new, gives_any })
    }

    /// Adds what a premise gives to `given`, and what it takes that nothing has given to `needed`.
    pub(super) fn follow(
        &self,
        premise: &Pattern,
        given: &mut Variables,
        needed: &mut Variables,
    ) -> Result<(), Diagnostic> {
        let (grammar, mut inner) = (self.grammar(), given.clone());
        let Some(connective) = grammar.connective(premise) else {
            let mut claim = self.part(premise);
            let judgments = &*self.definitions.judgments;
            modes::orient(grammar, judgments, &mut claim, |own| given.contains(&own));
            let inputs = claim.input_patterns().flat_map(Pattern::variables);
            needed.extend(inputs.filter(|input| !given.contains(input)));
            given.extend(premise.variables());
            return Ok(());
        };
        let binders = quantified(grammar, premise);
        self.check_binders(premise, &binders, given)?;
        inner.extend(binders.iter().filter_map(|binder| binder.variable()));
        if connective == Connective::Extension {
            needed.extend(premise.children()[1].variables().filter(|own| !given.contains(own)));
        }
        let before = inner.clone();
        for part in parts(grammar, premise) {
            if connective == Connective::Or {
                inner.clone_from(&before);
            }
            self.follow(part, &mut inner, needed)?;
        }
        add_exposed(grammar, premise, given);
        Ok(())
    }

    fn check_binders(
        &self,
        premise: &Pattern,
        binders: &[&Pattern],
        given: &Variables,
    ) -> Result<(), Diagnostic> {
        let source = &self.place.source;
        let is_quantifier = matches!(
            self.grammar().connective(premise),
            Some(Connective::All | Connective::Exists | Connective::Extension)
        );
        if is_quantifier && binders.is_empty() {
            let span = premise.children()[0].span;
            return Err(Diagnostic::error(CODE, source, span, "this quantifies no metavariable")
                .with_help("write one, as in `∀x. P` or `∀x ∈ dom(Γ). P`"));
        }
        match binders.iter().find(|binder| binder.variables().all(|own| given.contains(&own))) {
            Some(binder) => {
                let message = format!("{} has a value already", quoted(source.slice(binder.span)));
                Err(Diagnostic::error(CODE, source, binder.span, message)
                    .with_help("quantify another metavariable: give it a prime or an index"))
            }
            None => Ok(()),
        }
    }

    /// A part of the premise at hand, as a claim of its own.
    pub(super) fn part(&self, premise: &Pattern) -> Claim {
        let mut claim = self.part_of(&self.place, premise);
        claim.origin.position = self.position;
        claim
    }

    pub(super) fn part_of(&self, whole: &Place, premise: &Pattern) -> Claim {
        let form = premise.head().unwrap_or(Constructor::ERROR);
        Claim::new(form, premise.children().to_vec(), Place { span: premise.span, ..whole.clone() })
    }

    /// A premise as it is shown, in which all but the `shared` metavariables stay as their names.
    pub(super) fn with_own_names(&self, premise: &Pattern, shared: &[Pattern]) -> Pattern {
        premise.substitute(premise.span, &|variable| match shared.contains(&variable.into()) {
            true => variable.into(),
            false => {
                let name = self.metavariables[variable.index()].name;
                Shape::Atom(Atom::interned(Constructor::METAVARIABLE, name)).into()
            }
        })
    }
}
