//! Says why each rule that came close to a goal does not apply.

use std::cmp::Reverse;

use super::{Explainer, counterexample, show};
use crate::core::rules::Bindings;
use crate::core::term::{Atom, Constructor, Term};
use crate::engine::{Failure, NearMiss, Obstacle};
use crate::syntax::print::Printer;
use crate::text::Diagnostic;
use crate::text::wording::{self, quoted};

/// How many rules a message lists for one goal, where it would otherwise list two more at least.
const MOST_RULES: usize = 3;

impl<'a> Explainer<'_, 'a> {
    pub(super) fn with_near_misses(
        &self,
        printer: &Printer<'_, 'a>,
        failure: &Failure<'a>,
        diagnostic: Diagnostic,
    ) -> Diagnostic {
        // The root of a whole program is far from the fault, so only the goal at fault is
        // explained.
        let goals =
            failure.near_misses.iter().take(if self.program.is_some() { 1 } else { 2 }).enumerate();
        goals.fold(diagnostic, |diagnostic, (index, (goal, misses))| {
            let to = if index == 0 {
                String::new()
            } else {
                format!(" to {}", self.judgment(printer, goal))
            };
            let note = |miss: &NearMiss<'a>| {
                format!(
                    "{} does not apply{to}: {}",
                    self.rules.rule(miss.rule).name,
                    self.reason(printer, goal, miss)
                )
            };
            // The premise that leads from the root to the goal at fault has its own note.
            let is_news = |miss: &&NearMiss<'a>| {
                index == 0 || failure.premise.is_none_or(|own| miss.premise() != Some(own))
            };
            let mut misses: Vec<&NearMiss<'a>> = misses.iter().filter(is_news).collect();
            let more = misses.len().checked_sub(MOST_RULES).filter(|&more| more > 1);
            if more.is_some() {
                misses.sort_by_key(|miss| Reverse(self.closeness(miss)));
                misses.truncate(MOST_RULES);
            }
            let rest = more.map(|more| format!("{more} more rules do not apply{to}"));
            misses.into_iter().map(note).chain(rest).fold(diagnostic, Diagnostic::with_note)
        })
    }

    /// A rule that only leads back to its goal, or that guesses as a cut does, says least about it.
    fn closeness(&self, miss: &NearMiss<'a>) -> impl Ord + use<> {
        let (stage, index) = match miss.obstacle {
            Obstacle::Rival(_) => (0, 0),
            Obstacle::Conclusion(slot) => (1, slot),
            Obstacle::Premise(index) => (2, index),
        };
        (!miss.is_circular, stage, self.rules.rule(miss.rule).descent.is_some(), index)
    }

    fn reason(&self, printer: &Printer<'_, 'a>, goal: &Term<'a>, miss: &NearMiss<'a>) -> String {
        let (rule, general) =
            (self.rules.rule(miss.rule), Bindings::new(&self.rules.rule(miss.rule).metavariables));
        match miss.obstacle {
            Obstacle::Conclusion(slot) => {
                let (needed, conclusion) = (
                    miss.bindings.quote(&rule.conclusion.slots[slot]),
                    general.quote_claim(&rule.conclusion),
                );
                let [conclusion, found, needed] = [conclusion, goal.child(slot), needed]
                    .map(|term| quoted(&show(printer, &term)));
                if goal.child(slot).is_error() {
                    return format!(
                        "it concludes {conclusion}, and {needed} is not of the sort that is asked for"
                    );
                }
                format!("it concludes {conclusion}, and {found} does not match {needed}")
            }
            Obstacle::Rival(rival) => format!("it gives way to {}", self.rules.rule(rival).name),
            Obstacle::Premise(index) if miss.is_circular => {
                format!("{} asks for the same judgment again", rule.premises[index].origin.position)
            }
            Obstacle::Premise(index) => match rule.premises.get(index) {
                None => {
                    let conclusion = quoted(&show(printer, &general.quote_claim(&rule.conclusion)));
                    match self.missing_key(printer, &rule.conclusion, &miss.bindings) {
                        Some(reason) => format!("it concludes {conclusion}, and {reason}"),
                        None => format!("it concludes {conclusion}, which does not fit"),
                    }
                }
                Some(premise) => {
                    if let Some(reason) =
                        self.derived_failure(printer, (rule, premise), &miss.bindings)
                    {
                        let (place, values) = (premise.origin.position, &miss.counterexample);
                        return format!("in {place}, {reason}{}", counterexample(printer, values));
                    }
                    let needed = self.without_contexts(rule, &miss.bindings).quote_claim(premise);
                    let verdict = if self.rules.judgment(premise.form).is_some() {
                        "has no derivation"
                    } else {
                        "does not hold"
                    };
                    let assumed = miss.assumed.iter().map(|own| quoted(&show(printer, own)));
                    let proviso = match miss.assumed.is_empty() {
                        true => String::new(),
                        false => format!(" where {}", wording::list(assumed, "and")),
                    };
                    let needed = quoted(&show(printer, &needed));
                    format!("{} needs {needed}, which {verdict}{proviso}", premise.origin.position)
                }
            },
        }
    }

    /// A goal in a message. Its contexts are too long to quote, so they go by their slots' names.
    pub(super) fn judgment(&self, printer: &Printer<'_, 'a>, goal: &Term<'a>) -> String {
        let names =
            self.rules.judgment(goal.head()).into_iter().flat_map(|judgment| &judgment.slots);
        let slots = goal.children().zip(names).map(|(slot, &name)| match printer.resolve(&slot) {
            Term::Context(context) if context.size() > 0 || context.general().is_some() => {
                Atom::interned(Constructor::METAVARIABLE, name).into()
            }
            _ => slot,
        });
        quoted(&show(printer, &Term::build(goal.head(), slots)))
    }
}
