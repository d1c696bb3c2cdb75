//! Says what kept the tests from using a rule.

use super::runner::{Attempt, TestState};
use super::{Tally, has_programs, tested_rules};
use crate::core::grammar::Place;
use crate::core::rules::{RuleId, RuleSet};
use crate::language::Language;
use crate::testing::generate::Generator;
use crate::text::Diagnostic;
use crate::text::wording::quoted;

/// How many of the tests are done again, to see where rules stop.
const WATCHED: u64 = 200;

/// The rules that the tests should have used, and did not.
pub(super) fn unreached(rules: &RuleSet, tally: &Tally) -> Vec<RuleId> {
    let is_missed = |&id: &RuleId| tally.uses[id.0 as usize] == 0 && !rules.rule(id).is_unreachable;
    tested_rules(rules).into_iter().flatten().filter(is_missed).collect()
}

/// An error for each such rule, at the premise that it never got past.
pub(super) fn explain(language: &Language, state: &TestState) -> Vec<Diagnostic> {
    let (rules, tally) = (language.rules(), &state.tally);
    let unreached = unreached(rules, tally);
    if unreached.is_empty() {
        return Vec::new();
    }
    let (mut generator, mut furthest) = (Generator::new(language), vec![None; rules.rules.len()]);
    generator.watch(rules);
    let programs = has_programs(rules).then_some((None, tally.tests + tally.discarded));
    let cases = tally.properties.iter().enumerate().map(|(index, own)| (Some(index), own.attempts));
    for (property, attempts) in programs.into_iter().chain(cases) {
        for number in 0..attempts.min(WATCHED) {
            generator.in_session(language, |generator, session| {
                let tools = (generator, &state.counter);
                Attempt::new(language, state.settings, tools, (property, number))
                    .watch(session, &mut furthest)
            });
        }
    }
    let explain = |id: RuleId| {
        let rule = rules.rule(id);
        let solved = furthest[id.0 as usize].map(|done| rule.clause.steps.get(done));
        let obstacle = generator.obstacle(id).or(solved);
        let premise = obstacle.flatten().and_then(|step| rule.premises.get(step.premise));
        let Place { source, span } = &premise.unwrap_or(&rule.conclusion).place;
        let reason = match (premise, obstacle) {
            (Some(premise), _) => format!("{} never held", quoted(premise.place.text())),
            (None, Some(None)) => "it held in no test that was counted".to_owned(),
            (None, _) => "no test led to its conclusion".to_owned(),
        };
        let message = format!("{} was never reached: {reason}", rule.name);
        Diagnostic::error("unreached", source, *span, message)
    };
    let mut errors = Vec::from_iter(unreached.into_iter().map(explain));
    let help = "raise `--tests` or `--size`; if a rule is meant never to apply, write `unreachable` \
                after its name";
    let last = errors.pop().map(|last| last.with_help(help));
    errors.into_iter().chain(last).collect()
}
