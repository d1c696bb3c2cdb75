//! Finds what a run has written on its way to where it is stuck, or ends in a fault.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::{Explanation, Level, Miss, is_for_any_phrase};
use crate::core::rules::RuleSet;
use crate::core::term::Term;
use crate::core::variables::Rewriter;
use crate::engine::solver::Solver;
use crate::engine::solver::search::{Pause, Search};
use crate::engine::solver::tables::{AnswerId, Tables};

/// A step that has held, and may write.
#[derive(Clone)]
pub(super) enum Effect<'a> {
    Write(String),
    /// An answer to an exported goal, which was asked after so many words of input.
    Derived(AnswerId, Term<'a>, usize),
}

impl<'a> Explanation<'a> {
    /// What the rules that got furthest wrote before they failed. `goal` is the root.
    pub(in crate::engine::solver) fn output(
        &self,
        solver: &mut Solver<'_, 'a>,
        tables: &mut Tables<'a>,
        goal: &Term<'a>,
    ) -> String {
        let (rules, mark, mut output) = (solver.rules, solver.mark(), String::new());
        // The answers of a search that cuts its terms are no derivations.
        if !rules.writes || tables.abstraction.is_some() {
            return output;
        }
        let effects = match self.is_fault(rules) {
            true => (self.0.iter().filter_map(|level| Some(&level.misses[level.furthest?])))
                .flat_map(|miss| miss.effects.clone())
                .collect(),
            false => effects_until_stuck(solver, tables, goal),
        };
        for effect in effects {
            match effect {
                Effect::Write(text) => output += &text,
                Effect::Derived(answer, goal, position) => {
                    solver.position = position;
                    let goal = Rewriter::default().import(solver.variables(), &goal);
                    solver.write_derived(tables, answer, &goal, &mut output);
                }
            }
            solver.undo(&mark);
        }
        solver.undo(&mark);
        output
    }
}

/// Follows one path to its end, where a message stops at the first choice.
fn effects_until_stuck<'a>(
    solver: &mut Solver<'_, 'a>,
    tables: &mut Tables<'a>,
    goal: &Term<'a>,
) -> Vec<Effect<'a>> {
    let (rules, mut seen, mut effects) = (solver.rules, FxHashSet::default(), Vec::new());
    let mut goal = Rewriter::default().export(solver.variables(), goal);
    while let Some(level) = Level::new((solver, tables), (&goal, &[]), None, &mut seen)
        && let Some(miss) = level.last_tried(rules)
    {
        effects.extend_from_slice(&miss.effects);
        let Some(subgoal) = &miss.subgoal else { break };
        (goal, solver.position) = (subgoal.clone(), miss.position);
        if is_for_any_phrase(rules, rules.rule(miss.near_miss.rule)) {
            continue;
        }
        // A premise may have run to its end, and given what the rule did not want.
        let asked = Rewriter::default().import(solver.variables(), subgoal);
        let mut slots: Vec<Term<'a>> = asked.children().collect();
        for &slot in rules.judgment(asked.head()).iter().flat_map(|judgment| &judgment.outputs) {
            slots[slot] =
                solver.variables().fresh(rules.grammar.production(asked.head()).slots[slot]);
        }
        let (open, reserve) = (Term::build(asked.head(), slots), solver.fuel / 2);
        goal = Rewriter::default().export(solver.variables(), &open);
        let mut search = Search::new(solver, tables);
        let table = search.root(&open, None);
        if let Pause::Answer(answer) = search.next_answer(table, 0, reserve) {
            effects.push(Effect::Derived(answer, goal, miss.position));
            break;
        }
    }
    effects
}

impl<'a> Level<'a> {
    /// The rule that got furthest, of those that no other has taken over from by `after`.
    fn last_tried(&self, rules: &RuleSet) -> Option<&Miss<'a>> {
        let tried = || self.misses.iter().filter(|miss| miss.progress(rules).is_some());
        let is_last = |miss: &&Miss<'a>| {
            tried()
                .all(|other| !rules.rule(other.near_miss.rule).after.contains(&miss.near_miss.rule))
        };
        let distance = |miss: &&Miss<'a>| {
            let (is_specific, premise) = miss.progress(rules)?;
            Some((!miss.near_miss.is_circular, premise, is_specific))
        };
        tried().filter(is_last).min_by_key(|miss| Reverse(distance(miss)))
    }
}
