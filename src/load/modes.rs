//! Works out which slots of each premise are inputs, and checks that every input is known in time.

use super::fault;
use crate::core::builtin::Condition;
use crate::core::grammar::{Derived, Grammar, Pattern, Place, Role, SortId, Variable};
use crate::core::rules::plan::is_inferred;
use crate::core::rules::{Claim, Consequence, Fragment, Judgment, Kind, Message, Metavariable};
use crate::core::term::{Constructor, Names};
use crate::text::wording::{self, quoted};
use crate::text::{Diagnostic, Span};

const CODE: &str = "unbound";

/// Follows one rule from its inputs, through its premises, to its outputs.
pub(super) struct Modes<'m> {
    grammar: &'m Grammar,
    names: &'m Names,
    judgments: &'m [Judgment],
    metavariables: &'m [Metavariable],
    bound: Vec<bool>,
    /// Whether the rule is an equation of a function, which cannot be made a relation.
    is_equation: bool,
}

impl<'m> Modes<'m> {
    pub fn new(
        grammar: &'m Grammar,
        names: &'m Names,
        judgments: &'m [Judgment],
        metavariables: &'m [Metavariable],
    ) -> Self {
        Self {
            grammar,
            names,
            judgments,
            metavariables,
            bound: vec![false; metavariables.len()],
            is_equation: false,
        }
    }

    pub fn rule(
        &mut self,
        premises: &mut [Claim],
        conclusion: &mut Claim,
    ) -> Result<(), Diagnostic> {
        self.orient(conclusion);
        let judgment = self.grammar.judgment(conclusion.form);
        self.is_equation = judgment.is_some_and(|own| self.judgments[own].kind == Kind::Function);
        if self.is_relation(conclusion) {
            return self.relation(premises, conclusion);
        }
        self.receive(conclusion, &conclusion.inputs, false)?;
        for index in 0..premises.len() {
            self.orient(&mut premises[index]);
            let (premise, later) = premises[index..].split_at_mut(1);
            let (premise, later) = (&mut premise[0], &*later);
            if self.is_relation(premise) {
                self.test(premise, later.iter().chain([&*conclusion]))?;
            }
            for input in premise.input_patterns() {
                self.require(input, &premise.place, "this premise needs it as an input", later)?;
            }
            self.receive(premise, &premise.outputs, true)?;
            premise
                .message
                .iter()
                .chain(&premise.mismatch)
                .try_for_each(|message| self.message(premise, message))?;
        }
        for output in conclusion.output_patterns() {
            self.require(output, &conclusion.place, "the conclusion gives it", &[])?;
        }
        Ok(())
    }

    /// A relation's rule may guess, so only the direction of its equations is worked out.
    fn relation(&mut self, premises: &mut [Claim], conclusion: &Claim) -> Result<(), Diagnostic> {
        self.bind(conclusion.input_patterns());
        for premise in premises {
            self.orient(premise);
            self.require_new(premise)?;
            if premise.consequence() == Consequence::Warn {
                return Err(fault(
                    "message",
                    &premise.place,
                    "a relation's premise cannot be a warning",
                )
                .with_help(
                    "a lint is a `judgment`, since it reports on the one way to derive its goal",
                ));
            }
            self.bind(&premise.slots);
        }
        Ok(())
    }

    fn bind<'p>(&mut self, patterns: impl IntoIterator<Item = &'p Pattern>) {
        for variable in patterns.into_iter().flat_map(Pattern::variables) {
            self.bound[variable.index()] = true;
        }
    }

    fn is_relation(&self, claim: &Claim) -> bool {
        self.grammar
            .judgment(claim.form)
            .is_some_and(|judgment| self.judgments[judgment].is_relation)
    }

    /// A judgment may ask whether a relation holds, but cannot use the terms that it finds.
    fn test<'c>(
        &mut self,
        premise: &mut Claim,
        later: impl Iterator<Item = &'c Claim>,
    ) -> Result<(), Diagnostic> {
        (premise.inputs, premise.outputs) = ((0..premise.slots.len()).collect(), Vec::new());
        let used: Vec<Variable> =
            later.flat_map(|claim| &claim.slots).flat_map(Pattern::variables).collect();
        let new = premise
            .slots
            .iter()
            .flat_map(Pattern::descendants)
            .filter_map(|part| Some((part.variable()?, part.span)));
        let new: Vec<(Variable, Span)> =
            new.filter(|(variable, _)| !self.bound[variable.index()]).collect();
        if let Some(&(variable, span)) = new.iter().find(|(variable, _)| used.contains(variable)) {
            let message = format!(
                "this relation may give several values for {}, and a judgment cannot choose",
                quoted(self.name(variable))
            );
            return Err(Diagnostic::error(CODE, &premise.place.source, span, message)
                .with_help(super::AS_RELATION));
        }
        self.bind(&premise.slots);
        Ok(())
    }

    fn require_new(&self, claim: &Claim) -> Result<(), Diagnostic> {
        let gives_any =
            matches!(self.grammar.condition(claim.form), Some(Condition::Fresh | Condition::Read));
        if gives_any
            && claim.slots[0].variable().is_none_or(|variable| self.bound[variable.index()])
        {
            return Err(fault(
                CODE,
                &claim.place,
                "`fresh` and `read` take a metavariable that has no value yet",
            ));
        }
        Ok(())
    }

    /// In a property, a metavariable that no premise gives ranges over its whole sort.
    pub fn property(
        &mut self,
        premises: &mut [Claim],
        alternatives: &mut [Vec<Claim>],
    ) -> Result<(), Diagnostic> {
        let assume = |modes: &mut Self, claim: &mut Claim| {
            modes.orient(claim);
            modes.bind(claim.input_patterns());
            modes.receive(claim, &claim.outputs, true)
        };
        premises.iter_mut().try_for_each(|premise| assume(self, premise))?;
        let given = self.bound.clone();
        alternatives.iter_mut().try_for_each(|claims| {
            self.bound.clone_from(&given);
            claims.iter_mut().try_for_each(|claim| assume(self, claim))
        })
    }

    fn name(&self, variable: Variable) -> &str {
        self.names.resolve(&self.metavariables[variable.index()].name)
    }

    fn orient(&self, claim: &mut Claim) {
        orient(self.grammar, self.judgments, claim, |variable| self.bound[variable.index()]);
    }

    /// Binds the metavariables of the slots that are matched. An operation there is only compared.
    fn receive(
        &mut self,
        claim: &Claim,
        slots: &[usize],
        is_premise: bool,
    ) -> Result<(), Diagnostic> {
        let sorts = &self.grammar.production(claim.form).slots;
        self.require_new(claim)?;
        let mut pending: Vec<(&Pattern, SortId)> =
            slots.iter().map(|&slot| (&claim.slots[slot], sorts[slot])).collect();
        let mut operations = Vec::new();
        while let Some((pattern, sort)) = pending.pop() {
            let inspects = match pattern.variable() {
                Some(variable) => !self
                    .grammar
                    .has(self.metavariables[variable.index()].sort, Constructor::VARIABLE),
                None => !is_premise && pattern.variables().next().is_some(),
            };
            if inspects && is_inferred(self.grammar, sort) {
                let error = Diagnostic::error(
                    "inference",
                    &claim.place.source,
                    pattern.span,
                    "this looks inside a type that may not be known yet",
                );
                return Err(error.with_help(format!(
                    "write `{}` here, and equate it with this in a premise",
                    self.grammar.sort(sort).roots[0]
                )));
            }
            match (pattern.variable(), pattern.head()) {
                (Some(variable), _) => self.bound[variable.index()] = true,
                _ if is_computed(self.grammar, pattern) => operations.push(pattern),
                (_, head) => pending.extend(
                    pattern.children().iter().zip(
                        head.map_or(&[][..], |head| &self.grammar.production(head).slots)
                            .iter()
                            .copied(),
                    ),
                ),
            }
        }
        operations.into_iter().try_for_each(|operation| {
            self.require(
                operation,
                &claim.place,
                "an operation cannot be run backwards to find it",
                &[],
            )
        })
    }

    fn require(
        &self,
        pattern: &Pattern,
        place: &Place,
        why: &str,
        later: &[Claim],
    ) -> Result<(), Diagnostic> {
        let unbound = pattern.descendants().find_map(|part| {
            part.variable().filter(|variable| !self.bound[variable.index()]).zip(Some(part.span))
        });
        unbound
            .map_or(Ok(()), |(variable, span)| Err(self.unbound(variable, place, span, why, later)))
    }

    fn unbound(
        &self,
        variable: Variable,
        place: &Place,
        span: Span,
        why: &str,
        later: &[Claim],
    ) -> Diagnostic {
        let name = quoted(self.name(variable));
        let error =
            Diagnostic::error(CODE, &place.source, span, format!("nothing gives {name} a value"))
                .with_label(why);
        let gives = |claim: &&Claim| {
            let outputs = self
                .grammar
                .judgment(claim.form)
                .map_or(&[2][..], |index| &self.judgments[index].outputs);
            outputs
                .iter()
                .filter_map(|&slot| claim.slots.get(slot))
                .flat_map(Pattern::variables)
                .any(|output| output == variable)
        };
        if let Some(producer) = later.iter().find(gives) {
            return error
                .with_related(producer.place.span, "this gives it, but too late")
                .with_help("premises are tried in order: move that one first");
        }
        let sort = self.metavariables[variable.index()].sort;
        let known = (0..self.bound.len())
            .filter(|&index| self.bound[index] && self.metavariables[index].sort == sort);
        let known: Vec<String> =
            known.map(|index| quoted(self.name(Variable(index as u32)))).collect();
        let error = error.with_note(
            "a metavariable gets its value from an input of the conclusion, or from an output of \
             an earlier premise",
        );
        let error = error.with_help(match known[..] {
            [] => format!("add a premise that gives {name}"),
            _ => format!("did you mean {}?", wording::list(known, "or")),
        });
        if self.is_equation {
            return error;
        }
        error.with_help(format!("if the rule is meant to guess it, {}", super::AS_RELATION))
    }

    fn message(&self, premise: &Claim, message: &Message) -> Result<(), Diagnostic> {
        for fragment in message.text.iter().chain(message.help.iter().flatten()) {
            if let Fragment::Value(value) = fragment
                && let Some(variable) = value.variable()
                && !self.bound[variable.index()]
            {
                return Err(self.unbound(
                    variable,
                    &premise.place,
                    premise.place.span,
                    "this premise's message shows it",
                    &[],
                ));
            }
        }
        message
            .at
            .iter()
            .try_for_each(|at| self.require(at, &premise.place, "the message points at it", &[]))
    }
}

/// Whether a pattern's root is an operation or a call, which cannot be run backwards.
pub(super) fn is_computed(grammar: &Grammar, pattern: &Pattern) -> bool {
    pattern.head().is_some_and(|head| {
        matches!(grammar.role(head), Role::Operation(_) | Role::Derived(Derived::Call(_)))
    })
}

/// Tells a claim's inputs from its outputs.
pub(super) fn orient(
    grammar: &Grammar,
    judgments: &[Judgment],
    claim: &mut Claim,
    is_known: impl Fn(Variable) -> bool,
) {
    (claim.inputs, claim.outputs) = match grammar.role(claim.form) {
        Role::Judgment(index) => {
            (judgments[*index].inputs.clone(), judgments[*index].outputs.clone())
        }
        Role::Condition(Condition::Lookup) => (vec![0, 1], vec![2]),
        Role::Condition(Condition::Fresh | Condition::Read) => (Vec::new(), vec![0]),
        Role::Condition(Condition::Equal) => {
            // The side that is computed is the input, and the more pattern-like is matched
            // against it.
            let rank = |side: &Pattern| {
                let is_computed = is_computed(grammar, side);
                let is_known = is_computed || side.variables().all(&is_known);
                (is_known, is_computed, side.variable().is_some())
            };
            if rank(&claim.slots[1]) > rank(&claim.slots[0]) {
                (vec![1], vec![0])
            } else {
                (vec![0], vec![1])
            }
        }
        _ => ((0..claim.slots.len()).collect(), Vec::new()),
    };
}
