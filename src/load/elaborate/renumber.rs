//! Drops the metavariables that elaboration has left without a use, since every metavariable of a
//! rule must get a value.

use crate::core::grammar::{Pattern, Shape, Variable};
use crate::core::rules::{Fragment, Rule};
use crate::core::term::{Atom, Constructor};

pub(super) fn drop_unused(rule: &mut Rule) {
    let (all, mut numbers) = (std::mem::take(&mut rule.metavariables), Vec::new());
    numbers.resize(all.len(), None);
    let used: Vec<Variable> = rule.patterns().filter_map(Pattern::variable).collect();
    for (index, number) in numbers.iter_mut().enumerate() {
        if used.contains(&Variable(index as u32)) {
            *number = Some(Variable(rule.metavariables.len() as u32));
            rule.metavariables.push(all[index]);
        }
    }
    // One that only a message shows is left as its name.
    let replace = |old: Variable| match numbers[old.index()] {
        Some(new) => Shape::Variable(new),
        None => Shape::Atom(Atom::interned(Constructor::METAVARIABLE, all[old.index()].name)),
    };
    for claim in rule.premises.iter_mut().chain([&mut rule.conclusion]) {
        let mut patterns: Vec<&mut Pattern> =
            claim.slots.iter_mut().chain(&mut claim.origin.written).collect();
        for message in claim.message.iter_mut().chain(&mut claim.mismatch) {
            patterns.extend(&mut message.at);
            for fragment in message.text.iter_mut().chain(message.help.iter_mut().flatten()) {
                if let Fragment::Value(pattern) = fragment {
                    patterns.push(pattern);
                }
            }
        }
        while let Some(pattern) = patterns.pop() {
            match pattern.variable() {
                Some(old) => pattern.shape = replace(old),
                None => patterns.extend(pattern.children_mut()),
            }
        }
    }
}
