//! Finds rules that ask again, directly or through others, the very goal that they conclude.

use super::fault;
use crate::core::builtin::Condition;
use crate::core::rules::plan::{Expression, Path, Stage};
use crate::core::rules::{Rule, RuleSet};
use crate::text::Diagnostic;

pub(super) fn find(rules: &RuleSet) -> Vec<Diagnostic> {
    let looping = |rule: &Rule| {
        let premise =
            passing(rules, rule).find(|&(_, callee)| leads_to(rules, callee, rule.judgment))?.0;
        let error = fault(
            "loop",
            &rule.premises[premise].place,
            format!("{} loops: this premise has the same inputs as the conclusion", rule.name),
        );
        Some(
            error
                .with_note(
                    "deriving it would start with deriving it again, as with a rule of subsumption",
                )
                .with_help(format!(
                    "{},\nor move the step into the rules that need it, as a premise such as `τ₁ ≤ τ₂` after `Γ ⊢ e : τ₁`",
                    super::AS_RELATION
                )),
        )
    };
    rules.rules.iter().filter_map(looping).collect()
}

/// The premises that pass the conclusion's inputs on as they are, each with its judgment.
fn passing<'r>(rules: &'r RuleSet, rule: &'r Rule) -> impl Iterator<Item = (usize, usize)> {
    let same_inputs = move |index: usize, stage: &Stage| {
        let inputs = (0..rule.conclusion.inputs.len())
            .map(|register| Expression::Path(Path { register, steps: Vec::new() }));
        inputs.eq(stage.inputs.iter().cloned())
            || rule.premises[index].input_patterns().eq(rule.conclusion.input_patterns())
    };
    // `read` consumes input, so asking the same goal after it need not loop.
    let reads = move |stage: &&Stage| rules.grammar.condition(stage.form) == Some(Condition::Read);
    let stages = rule.plan.stages.iter().take_while(move |stage| !reads(stage)).enumerate();
    stages.filter_map(move |(index, stage)| {
        let callee = rules
            .grammar
            .judgment(stage.form)
            .filter(|&callee| !rules.judgments[callee].is_relation)?;
        same_inputs(index, stage).then_some((index, callee))
    })
}

/// Whether rules that match any goal pass the inputs from one judgment on to another.
fn leads_to(rules: &RuleSet, from: usize, to: usize) -> bool {
    let (mut seen, mut pending) = (vec![false; rules.judgments.len()], vec![from]);
    while let Some(judgment) = pending.pop() {
        if !std::mem::replace(&mut seen[judgment], true) {
            let general = rules.rules_of(judgment).filter(|rule| {
                rule.plan.tests.is_empty() && rule.unless.is_empty() && rule.after.is_empty()
            });
            pending.extend(general.flat_map(|rule| passing(rules, rule)).map(|(_, callee)| callee));
        }
    }
    seen[to]
}
