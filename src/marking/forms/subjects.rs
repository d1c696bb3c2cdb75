//! Arranges a plain list by the phrases that its steps are about, where its rules do not say how.

use std::mem::take;

use super::Reader;
use crate::core::grammar::{Grammar, Pattern};
use crate::core::rules::{Claim, Rule};
use crate::marking::written::Reason;
use crate::stack::deep;

/// Each line is compared with every other, so a list may have only so many.
const MOST_LINES: usize = 300;

/// The phrase that each metavariable of a rule stands for.
type Phrases<'p> = Vec<Option<&'p Pattern>>;

impl Reader<'_, '_> {
    /// Gives each line the nearest lines that its rule's premises are about, and says whether there
    /// were any. The root comes last, and a line may serve twice.
    pub fn arrange_by_subjects(&mut self, order: &[usize]) -> bool {
        let claim = |line: usize| self.transcript.lines[line].claim.words;
        if order.len() > MOST_LINES {
            return false;
        }
        let readings: Vec<_> =
            order.iter().map(|&line| self.clues.judgments(claim(line))).collect();
        let (rules, mut is_used) = (self.clues.language.rules(), vec![false; order.len()]);
        let mut links = Vec::new();
        for index in 0..order.len() {
            // A side condition serves the next step.
            if index > 0
                && self.clues.is_condition(self.transcript.lines[order[index - 1]].claim.words)
            {
                links.push((order[index], order[index - 1]));
            }
            let premises = |rule: &Rule| {
                let mut phrases = vec![None; rule.clause.sorts.len()];
                fits(&rules.grammar, (rule, &rule.conclusion), &readings[index], &mut phrases)
                    .then_some(())?;
                let (mut found, mut missing) = (Vec::new(), 0);
                for claim in rule.premises.iter().filter(|claim| claim.needs_line(rules)) {
                    let earlier = (0..index).rev().filter(|&other| {
                        fits(&rules.grammar, (rule, claim), &readings[other], &mut phrases.clone())
                    });
                    match earlier.min_by_key(|other| (found.contains(other), is_used[*other])) {
                        Some(premise) => found.push(premise),
                        None => missing += 1,
                    }
                }
                Some((found, missing))
            };
            let named = match self.transcript.lines[order[index]].reason {
                Reason::Rule(name) => self.clues.rule_names.whole(name.words),
                _ => None,
            };
            let named = named.map(|id| rules.rule(id)).filter(|rule| premises(rule).is_some());
            let all = rules.written_rules().map(|(_, rule)| rule).filter(|_| named.is_none());
            let tried = named.into_iter().chain(all).filter_map(premises);
            let best = tried.min_by_key(|(found, missing)| (*missing, usize::MAX - found.len()));
            for premise in best.map(|(found, _)| found).unwrap_or_default() {
                is_used[premise] = true;
                links.push((order[index], order[premise]));
            }
        }
        if !is_used.contains(&true) {
            return false;
        }
        for (line, premise) in links {
            let is_condition = self.clues.is_condition(self.transcript.lines[premise].claim.words);
            let earlier = is_condition.then(|| take(&mut self.transcript.lines[premise].premises));
            self.transcript.lines[line]
                .premises
                .extend(earlier.into_iter().flatten().chain([premise]));
        }
        order.iter().rev().for_each(|&line| self.add_piece(line));
        true
    }
}

/// Whether some reading of a line is about the phrases that a part of a rule is about.
fn fits<'p>(
    grammar: &Grammar,
    (rule, claim): (&Rule, &Claim),
    readings: &'p [Pattern],
    phrases: &mut Phrases<'p>,
) -> bool {
    let sorts = &grammar.production(claim.form).slots;
    let reading = readings.iter().find(|reading| reading.head() == Some(claim.form));
    reading.is_some_and(|reading| {
        (reading.children().iter().enumerate())
            .filter(|&(slot, _)| claim.inputs.contains(&slot) && !grammar.is_map(sorts[slot]))
            .all(|(slot, written)| matches(grammar, rule, (&claim.slots[slot], written), phrases))
    })
}

fn matches<'p>(
    grammar: &Grammar,
    rule: &Rule,
    (own, written): (&Pattern, &'p Pattern),
    phrases: &mut Phrases<'p>,
) -> bool {
    let Some(head) = written.head() else { return true };
    if let Some(variable) = own.variable() {
        return grammar.has(rule.clause.sorts[variable.index()], head)
            && *phrases[variable.index()].get_or_insert(written) == written;
    }
    let mut parts = own.children().iter().zip(written.children());
    own.head() == Some(head) && parts.all(|pair| deep(|| matches(grammar, rule, pair, phrases)))
}
