//! After `implicit CT`, every rule may speak of one `CT`, as a book does of its class table.
//!
//! Each judgment that leads to such a rule gets a last slot for it, which has no notation. A rule whose
//! conclusion writes `CT` among its inputs is where it comes from.

use super::Definitions;
use crate::core::grammar::{Place, Variable};
use crate::core::rules::{Claim, Metavariable, Property, Rule};
use crate::load::fault;
use crate::text::Diagnostic;

impl Definitions<'_> {
    /// The metavariable that an `implicit` line names.
    pub fn read_implicit(&mut self, line: &Place) -> Result<(), Diagnostic> {
        let (sort, name) = self.grammar.metavariable(line.text()).ok_or_else(|| {
            fault("implicit", line, format!("`{}` is not a metavariable", line.text()))
                .with_help("give it a sort under `syntax`")
        })?;
        self.implicit = Some(Metavariable { name: self.names.get_or_intern(name), sort });
        Ok(())
    }

    /// The implicit metavariable's number in a rule, if the rule has it.
    pub(super) fn implicit_among(&self, metavariables: &[Metavariable]) -> Option<Variable> {
        let index = metavariables
            .iter()
            .position(|own| Some(own.name) == self.implicit.map(|own| own.name));
        index.map(|index| Variable(index as u32))
    }

    pub(super) fn pass_implicit(&mut self, properties: &mut [Property]) {
        let Some(implicit) = self.implicit else { return };
        let mut takes = vec![false; self.judgments.len()];
        let is_taken = |takes: &[bool], claim: &Claim| {
            self.grammar.judgment(claim.form).is_some_and(|own| takes[own])
        };
        while let Some(rule) = self.rules.iter().find(|rule| {
            let own = self.implicit_among(&rule.metavariables);
            let inputs = &self.judgments[rule.judgment].inputs;
            let is_given = inputs
                .iter()
                .flat_map(|&slot| rule.conclusion.slots[slot].variables())
                .any(|variable| Some(variable) == own);
            !takes[rule.judgment]
                && !is_given
                && (own.is_some() || rule.premises.iter().any(|premise| is_taken(&takes, premise)))
        }) {
            takes[rule.judgment] = true;
        }
        let forms: Vec<_> = (self.judgments.iter().zip(takes))
            .filter_map(|(own, takes)| takes.then_some(own.form))
            .collect();
        for judgment in self.judgments.iter_mut().filter(|own| forms.contains(&own.form)) {
            judgment.inputs.push(judgment.slots.len());
            self.grammar.productions[judgment.form.index()].slots.push(implicit.sort);
        }
        let pass = |metavariables: &mut Vec<Metavariable>,
                    claims: &mut dyn Iterator<Item = &mut Claim>| {
            for claim in claims.filter(|claim| forms.contains(&claim.form)) {
                let index = metavariables
                    .iter()
                    .position(|own| own.name == implicit.name)
                    .unwrap_or_else(|| {
                        metavariables.push(implicit);
                        metavariables.len() - 1
                    });
                claim.slots.push(Variable(index as u32).into());
            }
        };
        for Rule { metavariables, premises, conclusion, .. } in self.rules.iter_mut() {
            pass(metavariables, &mut premises.iter_mut().chain([conclusion]));
        }
        for Property { metavariables, premises, alternatives, .. } in properties {
            pass(metavariables, &mut premises.iter_mut().chain(alternatives.iter_mut().flatten()));
        }
    }
}
