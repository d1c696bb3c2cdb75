//! Works out which slots of each premise are inputs, and checks that every input is known in time.

use super::fault;
use crate::grammar::{Comparison, Condition, Grammar, Pattern, Place, Role, SortId, Variable};
use crate::rules::plan::is_inferred;
use crate::rules::{Claim, Fragment, Judgment, Message, Metavariable};
use crate::term::{Constructor, Names};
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
}

impl<'m> Modes<'m> {
    pub fn new(
        grammar: &'m Grammar,
        names: &'m Names,
        judgments: &'m [Judgment],
        metavariables: &'m [Metavariable],
    ) -> Self {
        Self { grammar, names, judgments, metavariables, bound: vec![false; metavariables.len()] }
    }

    /// Checks a rule, and returns the judgment that it concludes.
    pub fn rule(
        &mut self,
        premises: &mut [Claim],
        conclusion: &mut Claim,
    ) -> Result<usize, Diagnostic> {
        let Some(judgment) = self.grammar.judgment(conclusion.form) else {
            let error = fault(
                "rule",
                &conclusion.place,
                "a rule concludes a judgment, but this is a side condition",
            );
            return Err(error.with_help("declare a form with `judgment`, and conclude that"));
        };
        self.orient(conclusion);
        self.receive(conclusion, &conclusion.inputs, false)?;
        for index in 0..premises.len() {
            self.orient(&mut premises[index]);
            let (premise, later) = (&premises[index], &premises[index + 1..]);
            for input in premise.input_patterns() {
                self.require(input, &premise.place, "this premise needs it as an input", later)?;
            }
            self.receive(premise, &premise.outputs, true)?;
            premise
                .message
                .iter()
                .chain(&premise.mismatch)
                .try_for_each(|it| self.message(premise, it))?;
        }
        for output in conclusion.output_patterns() {
            self.require(output, &conclusion.place, "the conclusion gives it", &[])?;
        }
        Ok(judgment)
    }

    /// In a property, whatever nothing gives ranges over its whole sort.
    pub fn property(
        &mut self,
        premises: &mut [Claim],
        alternatives: &mut [Vec<Claim>],
    ) -> Result<(), Diagnostic> {
        let assume = |modes: &mut Self, claim: &mut Claim| {
            modes.orient(claim);
            claim
                .input_patterns()
                .flat_map(Pattern::variables)
                .for_each(|it| modes.bound[it.index()] = true);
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

    fn is_operation(&self, pattern: &Pattern) -> bool {
        pattern.head().is_some_and(|head| matches!(self.grammar.role(head), Role::Operation(_)))
    }

    fn orient(&self, claim: &mut Claim) {
        (claim.inputs, claim.outputs) = match self.grammar.role(claim.form) {
            Role::Judgment(index) => {
                (self.judgments[*index].inputs.clone(), self.judgments[*index].outputs.clone())
            }
            Role::Condition(Condition::Lookup) => (vec![0, 1], vec![2]),
            Role::Condition(Condition::Fresh | Condition::Read) => (Vec::new(), vec![0]),
            Role::Condition(Condition::Compare(Comparison::EQUAL)) => {
                // The side that is computed is the input, and the more pattern-like is matched against it.
                let rank = |side: &Pattern| {
                    let known = side.variables().all(|it| self.bound[it.index()]);
                    (
                        known || self.is_operation(side),
                        self.is_operation(side),
                        side.variable().is_some(),
                    )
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

    /// Binds the metavariables of the slots that are matched. An operation there is only compared.
    fn receive(
        &mut self,
        claim: &Claim,
        slots: &[usize],
        is_premise: bool,
    ) -> Result<(), Diagnostic> {
        let sorts = &self.grammar.production(claim.form).slots;
        let is_new =
            |pattern: &Pattern| pattern.variable().is_some_and(|it| !self.bound[it.index()]);
        if matches!(self.grammar.condition(claim.form), Some(Condition::Fresh | Condition::Read))
            && !is_new(&claim.slots[0])
        {
            return Err(fault(
                CODE,
                &claim.place,
                "`fresh` and `read` take a metavariable that has no value yet",
            ));
        }
        let mut pending: Vec<(&Pattern, SortId)> =
            slots.iter().map(|&slot| (&claim.slots[slot], sorts[slot])).collect();
        let mut operations = Vec::new();
        while let Some((pattern, sort)) = pending.pop() {
            let inspects = match pattern.variable() {
                Some(it) => {
                    !self.grammar.has(self.metavariables[it.index()].sort, Constructor::UNKNOWN)
                }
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
                _ if self.is_operation(pattern) => operations.push(pattern),
                (_, head) => pending.extend(pattern.children().iter().zip(
                    head.map_or(&[][..], |it| &self.grammar.production(it).slots).iter().copied(),
                )),
            }
        }
        operations.into_iter().try_for_each(|it| {
            self.require(it, &claim.place, "an operation cannot be run backwards to find it", &[])
        })
    }

    fn require(
        &self,
        pattern: &Pattern,
        place: &Place,
        why: &str,
        later: &[Claim],
    ) -> Result<(), Diagnostic> {
        let unbound = pattern
            .descendants()
            .find_map(|it| it.variable().filter(|it| !self.bound[it.index()]).zip(Some(it.span)));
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
                .map_or(&[2][..], |it| &self.judgments[it].outputs);
            outputs
                .iter()
                .filter_map(|&slot| claim.slots.get(slot))
                .flat_map(Pattern::variables)
                .any(|it| it == variable)
        };
        if let Some(giver) = later.iter().find(gives) {
            return error
                .with_related(giver.place.span, "this gives it, but too late")
                .with_help("premises are tried in order: move that one first");
        }
        let sort = self.metavariables[variable.index()].sort;
        let known = (0..self.bound.len())
            .filter(|&it| self.bound[it] && self.metavariables[it].sort == sort);
        let known: Vec<String> = known.map(|it| quoted(self.name(Variable(it as u32)))).collect();
        let error = error.with_note(
            "a metavariable gets its value from an input of the conclusion, or from an output of \
             an earlier premise",
        );
        error.with_help(match known[..] {
            [] => format!("add a premise that gives {name}"),
            _ => format!("did you mean {}?", wording::list(known, "or")),
        })
    }

    fn message(&self, premise: &Claim, message: &Message) -> Result<(), Diagnostic> {
        for fragment in message.text.iter().chain(message.help.iter().flatten()) {
            if let Fragment::Value(variable) = *fragment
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
