//! The reference for finite sorts: every ground instance of every rule, applied until nothing is new.

use std::collections::BTreeSet;

use crate::compare::Reference;
use crate::file::File;
use crate::term::{DIFFERS, EQUALS, Term, node};

const COLOURS: [&str; 2] = ["red", "green"];
pub const DATA: [&str; 5] = ["red", "green", "nil", "box(red)", "box(green)"];

/// All the judgments that have a derivation.
pub struct Facts(BTreeSet<Term>);

/// The term with each colour or datum for each variable of that sort.
pub fn instances(term: &Term) -> Vec<Term> {
    term.variables().iter().fold(vec![term.clone()], |terms, variable| {
        let values: &[&str] = if variable.head().starts_with('c') { &COLOURS } else { &DATA };
        let values = values.iter().map(|value| Term::read(value));
        let with = |value| terms.iter().map(move |term: &Term| term.replace(variable, &value));
        values.flat_map(with).collect()
    })
}

impl Facts {
    /// A form's rules must follow those of the forms that they use, and a rule that another comes
    /// `after` must not use its own form.
    pub fn of(file: &File) -> Self {
        let mut facts = Facts(BTreeSet::new());
        let ground = file.rules.iter().map(|rule| {
            let premises = Term::Node("premises".into(), rule.premises.as_slice().into());
            instances(&node("rule", [&premises, &rule.conclusion]))
        });
        let ground: Vec<Vec<Term>> = ground.collect();
        let inputs = |step: &Term| step.output().inputs().to_vec();
        let matched: Vec<BTreeSet<_>> =
            ground.iter().map(|steps| steps.iter().map(inputs).collect()).collect();
        let mut applied = vec![BTreeSet::new(); file.rules.len()];
        for (last, newest) in file.rules.iter().enumerate() {
            let mut has_grown = true;
            while std::mem::take(&mut has_grown) {
                for (index, rule) in file.rules[..=last].iter().enumerate() {
                    if rule.conclusion.head() != newest.conclusion.head() {
                        continue;
                    }
                    for step in &ground[index] {
                        let inputs = step.output().inputs();
                        if step.children()[0].children().iter().all(|premise| facts.hold(premise))
                            && !rule.unless.iter().any(|&rival| matched[rival].contains(inputs))
                            && !rule.after.iter().any(|&rival| applied[rival].contains(inputs))
                        {
                            applied[index].insert(inputs.to_vec());
                            has_grown |= facts.0.insert(step.output().clone());
                        }
                    }
                }
            }
        }
        facts
    }

    fn hold(&self, claim: &Term) -> bool {
        match (claim.head(), claim.children()) {
            (DIFFERS, [left, right]) => left != right,
            (EQUALS, [left, right]) => left == right,
            _ => self.0.contains(claim),
        }
    }
}

impl Reference for Facts {
    fn answers(&self, goal: &Term) -> Vec<Term> {
        instances(goal).into_iter().filter(|instance| self.hold(instance)).collect()
    }

    fn instances(&self, answer: &Term) -> Vec<Term> {
        instances(answer)
    }
}
