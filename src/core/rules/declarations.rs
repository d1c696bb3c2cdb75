//! What declares a name, as far as the text of the rules shows: a context is extended with it.

use super::{Rule, RuleSet};
use crate::core::builtin::Operation;
use crate::core::grammar::{Pattern, Role};
use crate::core::term::Constructor;

/// A production such as `τ x`, or a judgment's form, that declares the name in one of its slots.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Declarator {
    pub head: Constructor,
    /// The operation that extends the context, which tells the context's sort.
    pub extension: Constructor,
    pub name: usize,
    /// The slot that the name is bound to, if one is.
    pub meaning: Option<usize>,
}

impl RuleSet {
    /// Each `Γ[x ↦ τ]` in a rule: its operation, its key and its value.
    pub(crate) fn extensions<'r>(
        &self,
        rule: &'r Rule,
    ) -> impl Iterator<Item = (Constructor, &'r Pattern, &'r Pattern)> {
        rule.patterns().filter_map(|pattern| {
            let (head, parts) = (pattern.head()?, pattern.children());
            let extends = *self.grammar.role(head) == Role::Operation(Operation::Extend);
            extends.then(|| (self.grammar.plain(head), &parts[1], &parts[2]))
        })
    }

    /// Whatever some rule concludes of, and declares a slot of, itself or by a premise.
    pub(crate) fn declarators(&self) -> Vec<Declarator> {
        let mut found: Vec<Declarator> = Vec::new();
        loop {
            let known = found.len();
            for rule in &self.rules {
                for declarator in self.declarators_of(rule, &found) {
                    found.extend((!found.contains(&declarator)).then_some(declarator));
                }
            }
            if found.len() == known {
                return found;
            }
        }
    }

    fn declarators_of(&self, rule: &Rule, known: &[Declarator]) -> Vec<Declarator> {
        let own =
            self.extensions(rule).map(|(extension, key, value)| (extension, key, Some(value)));
        let passed = rule.premises.iter().flat_map(|premise| {
            let forms = known.iter().filter(|form| form.head == premise.form);
            forms.map(|form| (form.extension, &premise.slots[form.name], None))
        });
        let (conclusion, mut found) = (&rule.conclusion, Vec::new());
        for (extension, key, value) in own.chain(passed) {
            let inputs = conclusion.inputs.iter().filter(|&&slot| conclusion.slots[slot] == *key);
            let head = conclusion.form;
            found.extend(inputs.map(|&name| Declarator { head, extension, name, meaning: None }));
            let phrases = conclusion.input_patterns().flat_map(Pattern::descendants);
            found.extend(phrases.filter_map(|phrase| {
                let slot = |part| phrase.children().iter().position(|child| child == part);
                let (head, name) = (phrase.head()?, slot(key)?);
                Some(Declarator { head, extension, name, meaning: value.and_then(slot) })
            }));
        }
        found
    }
}
