//! Adds the steps that books leave to the reader: taking a context apart, renaming a binder, and
//! picking a new name. No notation marks them, so they are found before the derived forms.

use super::Definitions;
use crate::core::builtin::{Condition, Test};
use crate::core::grammar::{Grammar, Pattern, Role, Shape, SortId, Variable};
use crate::core::rules::{Claim, Figure, Origin, Rule, Shown};
use crate::core::term::Constructor;

/// A rule that may gain such steps. Most gain none, and then it is only looked at.
pub(super) struct Draft<'r, 'd> {
    pub definitions: &'r mut Definitions<'d>,
    pub index: usize,
}

impl Definitions<'_> {
    pub(super) fn add_tacit_steps(&mut self) {
        // A language without namespaces has no notation for a split either.
        if self.grammar.has_namespaces() {
            self.mark_splits();
        }
        let has_binders = self.grammar.has_binders();
        for index in 0..self.rules.len() {
            let mut draft = Draft { definitions: self, index };
            draft.match_contexts();
            if has_binders {
                draft.rename_binders();
            }
            draft.pick_names();
        }
    }
}

impl Draft<'_, '_> {
    pub fn grammar(&self) -> &Grammar {
        self.definitions.grammar
    }

    pub fn rule(&self) -> &Rule {
        &self.definitions.rules[self.index]
    }

    /// The rule, which from now on keeps how it was written.
    pub fn rule_mut(&mut self) -> &mut Rule {
        let rule = &mut self.definitions.rules[self.index];
        rule.figure.get_or_insert_with(|| {
            let (metavariables, premises) = (rule.metavariables.clone(), rule.premises.clone());
            let alternatives = vec![vec![rule.conclusion.clone()]];
            Box::new(Figure { metavariables, premises, alternatives })
        });
        rule
    }

    pub fn is_relation(&self) -> bool {
        self.definitions.judgments[self.rule().judgment].is_relation
    }

    /// The slots of a claim that are matched: a conclusion's inputs, and a premise's outputs.
    pub fn matched_slots(&self, claim: &Claim, is_conclusion: bool) -> &[usize] {
        match *self.grammar().role(claim.form) {
            Role::Judgment(index) if is_conclusion => &self.definitions.judgments[index].inputs,
            Role::Judgment(index) => &self.definitions.judgments[index].outputs,
            Role::Condition(Condition::Lookup) => &[2],
            Role::Condition(Condition::Fresh | Condition::Read) => &[0],
            _ => &[],
        }
    }

    pub fn inputs(&self) -> impl Iterator<Item = &Pattern> {
        let conclusion = &self.rule().conclusion;
        self.matched_slots(conclusion, true).iter().map(|&slot| &conclusion.slots[slot])
    }

    pub fn sort_of(&self, pattern: &Pattern) -> SortId {
        match pattern.variable() {
            Some(variable) => self.rule().metavariables[variable.index()].sort,
            None => pattern.head().map_or(SortId::ANY, |head| self.grammar().production(head).sort),
        }
    }

    /// Each metavariable of the conclusion's inputs and of the first `count` premises.
    pub fn known_before(&self, count: usize) -> Vec<Pattern> {
        let earlier = self.rule().premises[..count].iter().flat_map(|premise| &premise.slots);
        let mut known = Vec::from_iter(self.inputs().chain(earlier).flat_map(Pattern::variables));
        known.sort_unstable();
        known.dedup();
        known.retain(|&own| !self.is_indexed(own));
        known.into_iter().map(Pattern::from).collect()
    }

    /// Whether a metavariable stands for the items of a sequence, and so for no one term.
    pub fn is_indexed(&self, variable: Variable) -> bool {
        let name = &self.rule().metavariables[variable.index()].name;
        self.grammar().indexed(self.definitions.names.resolve(name)).is_some()
    }

    /// A new metavariable for the term of a pattern. If that is one too, it has the same name.
    pub fn stand_in(&mut self, pattern: &Pattern) -> Pattern {
        let new = match pattern.variable() {
            Some(variable) => self.rule().metavariables[variable.index()],
            None => self.definitions.metavariable(self.sort_of(pattern)),
        };
        let all = &mut self.rule_mut().metavariables;
        all.push(new);
        Pattern { shape: Shape::Variable(Variable(all.len() as u32 - 1)), span: pattern.span }
    }

    /// A production without notation over some patterns. Rules that need the same one share it, so
    /// that they can still be seen to have the same premises.
    pub fn node(&mut self, sort: SortId, role: Role, children: Vec<Pattern>) -> Pattern {
        let (grammar, slots) =
            (self.grammar(), Vec::from_iter(children.iter().map(|own| self.sort_of(own))));
        let known = grammar.sort(sort).productions.iter().copied().find(|&head| {
            let own = grammar.production(head);
            own.parts.is_empty() && own.role == role && own.slots == slots
        });
        let head = known.unwrap_or_else(|| self.definitions.add_unwritten(sort, slots, role));
        Shape::Node(head, children).into()
    }

    pub fn tuple(&mut self, children: Vec<Pattern>) -> Pattern {
        self.node(SortId::ANY, Role::Node, children)
    }

    pub fn test(&mut self, test: Test, operands: [Pattern; 2]) -> Pattern {
        self.node(SortId::PREMISE, Role::Condition(Condition::Test(test)), operands.into())
    }

    pub fn equation(&self, sides: [Pattern; 2]) -> Pattern {
        Shape::Node(self.grammar().equation(), sides.into()).into()
    }
}

/// A side condition that proofs leave out. Messages quote `written`, a part of the claim `source`.
pub(super) fn hidden(condition: Pattern, written: &Pattern, source: &Claim) -> Claim {
    let origin = Origin { written: Some(written.clone()), shown: Shown::Nothing, ..source.origin };
    let form = condition.head().unwrap_or(Constructor::ERROR);
    Claim { origin, ..Claim::new(form, condition.children().to_vec(), source.place.clone()) }
}

pub(super) fn mentions(claim: &Claim, variable: Variable) -> bool {
    claim.slots.iter().flat_map(Pattern::variables).any(|own| own == variable)
}
