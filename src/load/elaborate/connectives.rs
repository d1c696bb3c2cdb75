//! `not`, `and`, `or`, `implies` and `fault`.

use super::CODE;
use super::Elaborator;
use super::scopes::{Scope, parts};
use crate::core::builtin::{Condition, Connective, Test};
use crate::core::grammar::{Pattern, Role, Shape, SortId, Variable};
use crate::core::rules::{Claim, Consequence, Fragment, Kind, Message, RuleId, Shown};
use crate::core::term::{Atom, Constructor};
use crate::load::words;
use crate::text::Diagnostic;

impl Elaborator<'_, '_> {
    /// Adds the plain premises for a claim whose form is a connective. The last takes its message.
    pub(super) fn connective(
        &mut self,
        connective: Connective,
        claim: Claim,
    ) -> Result<(), Diagnostic> {
        let premise = claim.pattern();
        self.definitions.grammar.has_connectives = true;
        let scope = self.scope(std::slice::from_ref(&premise))?;
        match (connective, &claim.slots[..]) {
            (Connective::Fault, _) => return self.fault(&premise, claim.message),
            (Connective::Not, negated) => self.negation(&premise, negated)?,
            (Connective::And, both) => self.choice(&premise, vec![both.to_vec()])?,
            (Connective::Or, _) => {
                let disjuncts = self.joined_by(Connective::Or, &premise);
                self.choice(&premise, disjuncts.into_iter().map(|own| vec![own]).collect())?
            }
            // What the first gives is meant for all values, so no one proof of the second shows it.
            (Connective::Implies, [first, second]) if !scope.gives_any => {
                self.choice(&premise, vec![vec![self.not(first)], vec![second.clone()]])?
            }
            (Connective::Implies | Connective::All, _) => self.universal(&premise)?,
            (Connective::Exists, _) => {
                let all = parts(self.grammar(), &premise).cloned().collect();
                self.choice(&premise, vec![all])?
            }
            (Connective::Extension, _) => self.extension(&premise)?,
        }
        if let Some(last) = self.premises.last_mut().filter(|_| claim.message.is_some()) {
            last.message = claim.message;
        }
        Ok(())
    }

    /// A premise, or if it joins some by `and`, those.
    pub(super) fn conjuncts(&self, claim: &Claim) -> Vec<Claim> {
        let parts = self.joined_by(Connective::And, &claim.pattern());
        if parts.len() == 1 || claim.message.is_some() {
            return vec![claim.clone()];
        }
        let origin = &claim.origin;
        parts
            .iter()
            .map(|part| Claim { origin: origin.clone(), ..self.part_of(&claim.place, part) })
            .collect()
    }

    /// The premises that a chain of `and` or of `or` joins.
    pub(super) fn joined_by(&self, connective: Connective, premise: &Pattern) -> Vec<Pattern> {
        if self.grammar().connective(premise) != Some(connective) {
            return vec![premise.clone()];
        }
        premise.children().iter().flat_map(|part| self.joined_by(connective, part)).collect()
    }

    pub(super) fn not(&self, premise: &Pattern) -> Pattern {
        let shape = Shape::Node(self.grammar().form_of(Connective::Not), vec![premise.clone()]);
        Pattern { shape, span: premise.span }
    }

    /// `premise` holds if `refutation` cannot. An auxiliary judgment gives 1 where it can, and
    /// `after` that 0.
    pub(super) fn negation(
        &mut self,
        premise: &Pattern,
        refutation: &[Pattern],
    ) -> Result<(), Diagnostic> {
        let Scope { mut inputs, outputs, gives_any } = self.scope(std::slice::from_ref(premise))?;
        inputs.extend(outputs);
        let verdict = self.variable(SortId::ANY);
        let form = self.judgment(&inputs, &[verdict], gives_any)?;
        let written = self.with_own_names(premise, &inputs);
        let [refuted, holds] = [1, 0].map(|verdict| {
            let slots = [inputs.clone(), vec![numeral(verdict)]].concat();
            self.claim(form, slots, (written.clone(), Shown::Line))
        });
        let rival =
            self.add_rule(refutation.iter().map(|own| self.part(own)).collect(), refuted)?;
        let rule = self.add_rule(Vec::new(), holds.clone())?;
        self.definitions.rules[rule.0 as usize].after.push(rival);
        self.push(holds);
        Ok(())
    }

    /// `premise` holds if all of some branch does. Each branch is a rule of an auxiliary judgment.
    fn choice(&mut self, premise: &Pattern, branches: Vec<Vec<Pattern>>) -> Result<(), Diagnostic> {
        let claim = self.auxiliary_claim(premise)?;
        let mut earlier: Vec<RuleId> = Vec::new();
        for branch in branches {
            let premises = branch.iter().map(|own| self.part(own)).collect();
            let rule = self.add_rule(premises, claim.clone())?;
            self.definitions.rules[rule.0 as usize].refined_by.clone_from(&earlier);
            earlier.push(rule);
        }
        self.push(claim);
        Ok(())
    }

    /// A claim of a new judgment over the metavariables that a premise shares with its rule.
    pub(super) fn auxiliary_claim(&mut self, premise: &Pattern) -> Result<Claim, Diagnostic> {
        let Scope { inputs, outputs, gives_any } = self.scope(std::slice::from_ref(premise))?;
        let (form, slots) =
            (self.judgment(&inputs, &outputs, gives_any)?, [inputs, outputs].concat());
        let shown = if self.has_proofs(premise) { Shown::Premises } else { Shown::Line };
        Ok(self.claim(form, slots.clone(), (self.with_own_names(premise, &slots), shown)))
    }

    /// Whether a premise may rest on the proof of a judgment.
    pub(super) fn has_proofs(&self, premise: &Pattern) -> bool {
        let grammar = self.grammar();
        match grammar.connective(premise) {
            None => (premise.head().and_then(|form| grammar.judgment(form)))
                .is_some_and(|own| self.definitions.judgments[own].kind == Kind::Declared),
            Some(Connective::Not | Connective::Extension) => false,
            Some(Connective::Implies | Connective::All) => {
                parts(grammar, premise).last().is_some_and(|last| self.has_proofs(last))
            }
            Some(_) => parts(grammar, premise).any(|part| self.has_proofs(part)),
        }
    }

    /// A test that fails, and then a judgment with no rules to give what the rest of the rule needs.
    fn fault(&mut self, premise: &Pattern, message: Option<Message>) -> Result<(), Diagnostic> {
        let (source, quotation) = (&self.place.source, &premise.children()[0]);
        if quotation.head() != Some(Constructor::STRING) {
            let error = Diagnostic::error(CODE, source, premise.span, "`fault` takes a message");
            return Err(error.with_help("write it like `fault \"division by zero\"`"));
        }
        let text = vec![Fragment::Text(words::unquoted(source.slice(quotation.span)).to_owned())];
        let plain = Message { consequence: Consequence::Fault, text, at: None, help: None };
        let unequal = Role::Condition(Condition::Test(Test::Unequal));
        let unequal = self.grammar().find(SortId::PREMISE, &unequal).unwrap_or(Constructor::ERROR);
        let test = self.claim(unequal, vec![numeral(0); 2], (premise.clone(), Shown::Line));
        let message = message.filter(|own| own.consequence == Consequence::Fault).or(Some(plain));
        self.push(Claim { message, ..test });
        let variables = (0..self.metavariables.len() as u32).map(Variable);
        let wanted = variables.filter(|own| self.later.contains(own) && !self.known.contains(own));
        let outputs = Vec::from_iter(wanted.map(Pattern::from));
        if !outputs.is_empty() {
            let form = self.judgment(&[], &outputs, false)?;
            self.push(self.hidden(form, outputs, premise.clone()));
        }
        Ok(())
    }

    /// One term that holds some others.
    pub(super) fn tuple(&mut self, items: Vec<Pattern>) -> Pattern {
        let sorts = items.iter().map(|item| self.sort_of(item)).collect();
        let head = self.definitions.add_unwritten(SortId::ANY, sorts, Role::Node);
        self.node(head, items)
    }
}

pub(super) fn numeral(value: i64) -> Pattern {
    Shape::Atom(Atom::integer(value)).into()
}
