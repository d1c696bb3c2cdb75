//! Finds the premise that keeps the generator from giving any program, or from using a rule.

use super::random::Random;
use super::{DEFAULT_SIZE, Generator, attempts};
use crate::core::grammar::Place;
use crate::core::rules::{Action, RuleId, RuleSet, Step};
use crate::session::Session;
use crate::text::Diagnostic;
use crate::text::wording::quoted;

impl Generator {
    /// Has the attempts that follow note how far each rule gets.
    pub fn watch(&mut self, rules: &RuleSet) {
        self.furthest = vec![None; rules.rules.len()];
    }

    /// The premise at which a watched rule has always stopped, if it was tried. That is `None` too
    /// if the rule has held.
    pub fn obstacle(&self, rule: RuleId) -> Option<Option<&Step>> {
        Some(self.rules[rule.0 as usize].clause.steps.get(self.furthest[rule.0 as usize]?))
    }

    /// Says why no attempt gives a program: the premise that no rule ever got past.
    pub fn unsatisfied(
        &mut self,
        session: &mut Session<'_>,
        random: &mut Random,
        size: u32,
    ) -> Diagnostic {
        let rules = session.language().rules();
        let check = match session.language().check_entry() {
            Ok(check) => check,
            Err(missing) => return missing,
        };
        let program = (check.program, self.programs);
        self.watch(rules);
        for _ in 0..attempts(DEFAULT_SIZE) {
            self.attempt(session, random, (None, size), |search, compiled| {
                search.start(compiled, Some(program), size.min(DEFAULT_SIZE));
            });
        }
        // Follow the premises that never held, from the root to the one that the others wait for.
        let (mut blamed, mut seen) = ((&check.claim, None), Vec::new());
        let mut next = Some(check.judgment);
        while let Some(judgment) = next.take().filter(|judgment| !seen.contains(judgment)) {
            seen.push(judgment);
            let blocked = rules.judgments[judgment]
                .rules
                .iter()
                .map(|&rule| self.obstacle(rule).map(|step| Some((rules.rule(rule), step?))));
            let blocked: Option<Vec<_>> = blocked.flatten().collect();
            let is_new = |(_, step): &&(_, &Step)| match step.action {
                Action::Derive(callee) => !seen.contains(&callee),
                _ => true,
            };
            if let Some(&(rule, step)) = blocked.iter().flatten().find(is_new) {
                blamed = (rule.premises.get(step.premise).unwrap_or(&rule.conclusion), Some(rule));
                next = rules.grammar.judgment(blamed.0.form);
            }
        }
        let Place { source, span } = &blamed.0.place;
        let message = format!(
            "cannot generate a program: nothing satisfies {}",
            quoted(blamed.0.place.text())
        );
        let label = blamed
            .1
            .map_or("`check` needs this".to_owned(), |rule| format!("{} needs this", rule.name));
        Diagnostic::error("generate", source, *span, message)
            .with_label(label)
            .with_note(format!(
                "{} attempts gave no program that parses and is accepted",
                attempts(size)
            ))
            .with_help(
                "see that some rule concludes it from premises that can hold, with no endless \
                 chain",
            )
    }
}
