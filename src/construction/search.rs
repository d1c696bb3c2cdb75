//! Asks the solver how a partial derivation could go on.

use std::cmp::Reverse;

use super::tree::Tree;
use crate::core::rules::RuleId;
use crate::core::term::Term;
use crate::engine::Limit;
use crate::engine::solver::{Explanation, Found, Frame, RuleUse, Solver};
use crate::limits;
use crate::stack::deep;

/// The work of one search. A person waits for it, and a hint may take several.
const WORK: u64 = limits::SEARCH_WORK / 20;

/// Runs a search on so much of the solver's fuel. That it stops says nothing of later ones.
pub(super) fn within<'s, 'a, T>(
    solver: &mut Solver<'s, 'a>,
    work: u64,
    search: impl FnOnce(&mut Solver<'s, 'a>) -> T,
) -> T {
    let spare = solver.fuel.saturating_sub(work);
    solver.fuel -= spare;
    let result = search(solver);
    solver.fuel += spare;
    (solver.cut_short, solver.variables().may_have_missed) = (None, false);
    result
}

/// Takes out what is suspended, which a search would choose values for. The bounds of contexts stay.
pub(super) fn set_aside<'a>(solver: &mut Solver<'_, 'a>) -> Vec<Term<'a>> {
    let all = std::mem::take(&mut solver.suspended);
    let (bounds, others) = all.into_iter().partition(|goal| solver.is_bound(goal));
    solver.suspended = bounds;
    others
}

/// Derives a goal and solves its variables. It gives the last step.
pub(super) fn derive<'a>(
    solver: &mut Solver<'_, 'a>,
    goal: &Term<'a>,
) -> Result<Option<RuleUse<'a>>, Limit> {
    let mark = solver.mark();
    let derived = within(solver, WORK, |solver| solver.rule_uses(goal));
    if derived.is_err() {
        solver.undo(&mark);
    }
    Ok(derived?.and_then(|mut uses| uses.pop()))
}

/// Whether a search finds a derivation of a goal by itself, if it can tell.
pub(super) fn is_derivable<'a>(solver: &mut Solver<'_, 'a>, goal: &Term<'a>) -> Option<bool> {
    let mark = solver.mark();
    set_aside(solver);
    let derived = derive(solver, goal);
    solver.undo(&mark);
    derived.ok().map(|root| root.is_some())
}

/// Why a goal has no derivation, if a search shows that.
pub(super) fn explain<'a>(solver: &mut Solver<'_, 'a>, goal: &Term<'a>) -> Option<Explanation<'a>> {
    let mark = solver.mark();
    set_aside(solver);
    let explanation = within(solver, WORK, |solver| match solver.prove(goal, false) {
        (Found::Exhausted, mut query) => Some(query.explain(solver)),
        _ => None,
    });
    solver.undo(&mark);
    explanation
}

/// The rules that fail at a premise of such a goal. The first gets furthest.
pub(super) fn near_misses<'a>(solver: &mut Solver<'_, 'a>, goal: &Term<'a>) -> Vec<RuleId> {
    let misses = explain(solver, goal).into_iter().flat_map(Explanation::near_misses);
    let premises = misses.filter(|miss| !miss.is_circular).filter_map(|miss| miss.premise());
    let mut premises = Vec::from_iter(premises);
    premises.sort_by_key(|&(_, index)| Reverse(index));
    premises.into_iter().map(|(rule, _)| rule).collect()
}

impl<'s, 'a: 's> Tree<'s, 'a> {
    /// Meets some nodes together, and all that is suspended. If it can, their variables stay solved.
    pub fn complete(&mut self, nodes: &[usize]) -> bool {
        let task = |&node: &usize| match self.site(node).filter(|_| !self.is_judgment(node)) {
            Some(site) => Task::Builtin(site.frame),
            None => Task::Goal(self.nodes[node].derived.clone()),
        };
        let (tasks, mark) = (Vec::from_iter(nodes.iter().map(task)), self.solver.mark());
        within(&mut self.solver, WORK, |solver| solve(solver, &tasks)) || self.solver.undo(&mark)
    }
}

enum Task<'a> {
    Goal(Term<'a>),
    Builtin(Frame<'a>),
}

fn solve<'a>(solver: &mut Solver<'_, 'a>, tasks: &[Task<'a>]) -> bool {
    let (goal, rest) = match tasks {
        [] => return solver.label(None, &mut |_| true),
        [Task::Builtin(frame), rest @ ..] => {
            return solver.meet_or_put_off(*frame) && solve(solver, rest);
        }
        [Task::Goal(goal), rest @ ..] => (goal, rest),
    };
    let outer = set_aside(solver);
    let go_on = |solver: &mut Solver<'_, 'a>| {
        solver.suspended.splice(..0, outer.iter().cloned());
        solver.wake() && deep(|| solve(solver, rest))
    };
    let has_others = solver.rules.judgment(goal.head()).is_some_and(|own| own.needs_search)
        && solver.variables().first_unknown(goal) != Ok(None);
    let mark = solver.mark();
    if !matches!(solver.rule_uses(goal), Ok(Some(_))) {
        return false;
    }
    if !has_others {
        return go_on(solver);
    }
    // The first answer must not use up the fuel of the others.
    if within(solver, solver.fuel / 4, go_on) {
        return true;
    }
    solver.undo(&mark);
    let mut query = solver.query(goal);
    let found = solver.find(&mut query, &mut |solver| {
        let mark = solver.mark();
        within(solver, solver.fuel / 8, go_on) || solver.undo(&mark)
    });
    matches!(found, Found::Answer(_))
}
