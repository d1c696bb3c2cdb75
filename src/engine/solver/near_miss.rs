//! Finds out why a goal has no derivation: how far each rule gets, and which premise is at the
//! bottom of it.

mod output;

use output::Effect;
use rustc_hash::FxHashSet;

use super::interner::TermId;
use super::query::Query;
use super::search::{Pause, Search};
use super::tables::Tables;
use super::{Frame, Meeting, Solver, Strategy};
use crate::core::builtin::Condition;
use crate::core::rules::{
    Action, Bindings, Claim, Consequence, Kind, Rule, RuleId, RuleSet, Shown, Step,
};
use crate::core::term::Term;
use crate::core::variables::Rewriter;
use crate::engine::{Cause, Failure, NearMiss, Obstacle};

/// The goals from the root up to the one at fault, each with the rules that came close to it.
pub(crate) struct Explanation<'a>(Vec<Level<'a>>);

struct Level<'a> {
    goal: Term<'a>,
    misses: Vec<Miss<'a>>,
    /// The one that got furthest, if any premise failed.
    furthest: Option<usize>,
}

struct Miss<'a> {
    near_miss: NearMiss<'a>,
    /// The judgment that its premise asked, if that has no answer at all.
    subgoal: Option<Term<'a>>,
    /// Those of the subgoal's unknown contexts.
    bounds: Vec<Term<'a>>,
    /// How many words of input had been read by then.
    position: usize,
    /// What the earlier steps did, in a language that writes.
    effects: Vec<Effect<'a>>,
}

impl Miss<'_> {
    /// How far it got, if to a premise. A rule such as subsumption fails only because the others do.
    fn progress(&self, rules: &RuleSet) -> Option<(bool, usize)> {
        let (rule, index) = self.near_miss.premise()?;
        Some((!is_for_any_phrase(rules, rules.rule(rule)), index))
    }
}

/// Follows one rule for as far as it goes.
struct Follower<'f, 's, 'a> {
    search: Search<'f, 's, 'a>,
    rule: RuleId,
    /// The furthest step that has failed.
    furthest: Option<(usize, Miss<'a>)>,
    effects: Vec<Effect<'a>>,
    /// Whether it starts with a run of many steps that may write. The last answer has gone furthest.
    wants_last: bool,
}

/// How many answers to a premise are tried.
const ANSWERS: usize = 64;

/// The work that asking one premise again may take. Most are in their tables already.
const WORK: u64 = 20_000;

impl<'a> Level<'a> {
    /// Follows each rule on a goal, unless it has been `seen`. `only` is the one rule to try, if
    /// not all are to be.
    fn new(
        (solver, tables): (&mut Solver<'_, 'a>, &mut Tables<'a>),
        (exported, bounds): (&Term<'a>, &[Term<'a>]),
        only: Option<RuleId>,
        seen: &mut FxHashSet<TermId>,
    ) -> Option<Self> {
        let (judgment, id) =
            (solver.rules.judgment(exported.head())?, solver.terms.intern(exported));
        if !seen.insert(id) {
            return None;
        }
        let (mut rewriter, outer) = (Rewriter::default(), solver.suspended.len());
        let mut import = |term| rewriter.import(solver.primitives.variables, term);
        let goal = import(exported);
        solver.suspended.extend(bounds.iter().map(import));
        let tried = judgment.rules.iter().filter(|&&rule| only.is_none_or(|only| only == rule));
        let mut misses: Vec<Miss<'a>> =
            tried.filter_map(|&rule| follow(solver, tables, rule, &goal)).collect();
        solver.suspended.truncate(outer);
        for Miss { near_miss, subgoal, .. } in &mut misses {
            near_miss.is_circular =
                subgoal.as_ref().is_some_and(|own| solver.terms.intern(own) == id);
        }
        let goal = Rewriter::default().shown(solver.primitives.variables, &goal);
        Some(Self { goal, misses, furthest: None })
    }

    /// Picks the rule that got furthest. It gives its premise, if all that got so far fail there.
    fn blame(&mut self, rules: &RuleSet) -> Option<(Term<'a>, Vec<Term<'a>>)> {
        let progress = |miss: &Miss<'a>| miss.progress(rules);
        let best = self.misses.iter().filter_map(progress).max()?;
        let is_leader = |miss: &Miss<'a>| progress(miss) == Some(best);
        self.furthest = self.misses.iter().position(is_leader);
        let Miss { near_miss, subgoal, bounds, .. } = &self.misses[self.furthest?];
        // What a proof would not show is explained at the premise that asks for it.
        let premise = rules.rule(near_miss.rule).premises.get(best.1);
        let has_proof =
            premise.is_none_or(|own| matches!(own.origin.shown, Shown::Whole | Shown::Premises));
        let subgoal = subgoal.clone().filter(|_| best.0 && has_proof)?;
        let agrees = |miss: &Miss<'a>| {
            miss.subgoal.as_ref().is_some_and(|own| have_same_inputs(rules, &subgoal, own))
        };
        let mut leaders = self.misses.iter().filter(|miss| is_leader(miss));
        leaders.all(agrees).then(|| (subgoal, bounds.clone()))
    }
}

/// The levels from a goal up to the innermost premise marked `else fault` that fails, if any rule
/// reaches one. That need not be the rule that gets furthest.
fn path_to_fault<'a>(
    (solver, tables): (&mut Solver<'_, 'a>, &mut Tables<'a>),
    goal: &Term<'a>,
    only: Option<RuleId>,
) -> Vec<Level<'a>> {
    let (rules, mut seen) = (solver.rules, FxHashSet::default());
    let mut path = Vec::from_iter(Level::new((solver, tables), (goal, &[]), only, &mut seen));
    while let Some(level) = path.last_mut() {
        let tried = level.furthest.and_then(|index| level.misses[index].near_miss.premise());
        let premise = tried.and_then(|(rule, index)| rules.rule(rule).premises.get(index));
        if premise.is_some_and(|premise| premise.consequence() == Consequence::Fault) {
            break;
        }
        let index = *level.furthest.insert(level.furthest.map_or(0, |index| index + 1));
        match level.misses.get(index) {
            Some(Miss { subgoal, bounds, position, .. }) => {
                solver.position = *position;
                let enter = |next| Level::new((solver, tables), (next, bounds), None, &mut seen);
                let next = subgoal.as_ref().and_then(enter);
                path.extend(next)
            }
            None => drop(path.pop()),
        }
    }
    path
}

impl<'a> Query<'a> {
    /// Why the goal of an exhausted search has no derivation.
    pub fn explain(&mut self, solver: &mut Solver<'_, 'a>) -> Explanation<'a> {
        Explanation::new(solver, &mut self.tables, &self.goal, self.only)
    }

    /// Whether that is for a premise marked `else fault`.
    pub fn ends_in_fault(&mut self, solver: &mut Solver<'_, 'a>) -> bool {
        let mut premises = solver.rules.rules.iter().flat_map(|rule| &rule.premises);
        premises.any(|premise| premise.consequence() == Consequence::Fault)
            && self.explain(solver).is_fault(solver.rules)
    }
}

impl<'a> Explanation<'a> {
    /// `only` is the one rule to try for the root, if not all are to be.
    pub(super) fn new(
        solver: &mut Solver<'_, 'a>,
        tables: &mut Tables<'a>,
        goal: &Term<'a>,
        mut only: Option<RuleId>,
    ) -> Self {
        let (rules, goal) = (solver.rules, Rewriter::default().export(solver.variables(), goal));
        let start = solver.position;
        let mut premises = rules.rules.iter().flat_map(|rule| &rule.premises);
        let mut levels = match premises.any(|premise| premise.consequence() == Consequence::Fault) {
            true => path_to_fault((solver, tables), &goal, only),
            false => Vec::new(),
        };
        solver.position = start;
        if !levels.is_empty() {
            return Self(levels);
        }
        let (mut next, mut seen) = (Some((goal, Vec::new())), FxHashSet::default());
        while let Some(mut level) = next.and_then(|(goal, bounds)| {
            Level::new((solver, tables), (&goal, &bounds), only.take(), &mut seen)
        }) {
            next = level.blame(rules);
            solver.position = level.furthest.map_or(start, |index| level.misses[index].position);
            levels.push(level);
        }
        solver.position = start;
        // An auxiliary goal has no notation, so the rule that asks it speaks for it.
        let is_auxiliary = |level: &mut Level<'a>| {
            rules.judgment(level.goal.head()).is_some_and(|own| own.kind == Kind::Auxiliary)
        };
        while levels.len() > 1 && levels.pop_if(is_auxiliary).is_some() {}
        Self(levels)
    }

    /// The rules that were being applied when a fault ended the derivation, if one did.
    pub fn rules_at_fault(&self, rules: &RuleSet) -> Vec<RuleId> {
        let applied = self.premises(rules).map(|(_, near_miss, _)| near_miss.rule);
        if self.is_fault(rules) { applied.collect() } else { Vec::new() }
    }

    /// The premises that failed on the way up, innermost first, each with its level.
    fn premises<'r>(
        &self,
        rules: &'r RuleSet,
    ) -> impl Iterator<Item = (usize, &NearMiss<'a>, &'r Claim)> {
        self.0.iter().enumerate().rev().filter_map(|(index, level)| {
            let near_miss = &level.misses[level.furthest?].near_miss;
            let Obstacle::Premise(premise) = near_miss.obstacle else { return None };
            Some((index, near_miss, rules.rule(near_miss.rule).premises.get(premise)?))
        })
    }

    pub fn is_fault(&self, rules: &RuleSet) -> bool {
        self.premises(rules).any(|(_, _, premise)| premise.consequence() == Consequence::Fault)
    }

    /// The rules that came close to the root.
    pub fn near_misses(self) -> Vec<NearMiss<'a>> {
        self.0
            .into_iter()
            .take(1)
            .flat_map(|level| level.misses)
            .map(|miss| miss.near_miss)
            .collect()
    }

    /// The failure to report: of the innermost premise that has a message, or else of the goal at fault.
    pub fn failure(self, rules: &'a RuleSet) -> Failure<'a> {
        let (is_fault, last) = (self.is_fault(rules), self.0.len() - 1);
        let speaks = |premise: &Claim| {
            premise.message.is_some() && (!is_fault || premise.consequence() == Consequence::Fault)
        };
        let blamed = self.premises(rules).find(|(_, _, premise)| speaks(premise));
        let blamed = blamed.or_else(|| self.premises(rules).find(|(level, ..)| *level < last));
        let subject =
            |level: &Level<'a>| Some(level.goal.child(rules.judgment(level.goal.head())?.subject?));
        let has_message = blamed.is_some_and(|(_, _, premise)| premise.message.is_some());
        let innermost = blamed.filter(|_| has_message).map_or(last, |(level, ..)| level);
        let is_phrase = |level: &&Level<'a>| {
            rules.judgment(level.goal.head()).is_some_and(|judgment| !judgment.is_table)
        };
        let outwards = || self.0[..=innermost].iter().rev();
        let span =
            outwards().filter(is_phrase).chain(outwards()).find_map(|level| subject(level)?.span());
        let shown = self
            .0
            .iter()
            .enumerate()
            .filter(|(level, _)| !has_message && [0, last].contains(level))
            .rev();
        Failure {
            premise: blamed.and_then(|(_, near_miss, _)| near_miss.premise()),
            bindings: blamed
                .map_or(Bindings::new(&[]), |(_, near_miss, _)| near_miss.bindings.clone()),
            subject: blamed.and_then(|(level, ..)| subject(&self.0[level])),
            span,
            cause: if has_message {
                Cause::False
            } else {
                Cause::NoDerivation(self.0[last].goal.clone())
            },
            consequence: if is_fault { Consequence::Fault } else { Consequence::Reject },
            near_misses: shown
                .map(|(_, level)| {
                    (
                        level.goal.clone(),
                        level.misses.iter().map(|miss| miss.near_miss.clone()).collect(),
                    )
                })
                .collect(),
        }
    }
}

fn have_same_inputs<'a>(rules: &RuleSet, one: &Term<'a>, other: &Term<'a>) -> bool {
    let mut inputs = rules.judgment(one.head()).into_iter().flat_map(|judgment| &judgment.inputs);
    one.head() == other.head() && inputs.all(|&slot| one.child(slot) == other.child(slot))
}

/// Whether a rule guesses for a phrase of any form, as subsumption and transitivity do.
pub(crate) fn is_for_any_phrase(rules: &RuleSet, rule: &Rule) -> bool {
    let subject = rules.judgments[rule.judgment].subject.map(|slot| &rule.conclusion.slots[slot]);
    rule.descent.is_none() && subject.is_none_or(|subject| subject.variable().is_some())
}

/// Where a rule fails on a goal, if it comes close at all.
fn follow<'a>(
    solver: &mut Solver<'_, 'a>,
    tables: &mut Tables<'a>,
    id: RuleId,
    goal: &Term<'a>,
) -> Option<Miss<'a>> {
    let (rule, mark) = (solver.rules.rule(id), solver.mark());
    let fits =
        |slot: usize| solver.root_fits(rule, &rule.clause.conclusion[slot], &goal.child(slot));
    let is_named = |slot: usize| rule.clause.conclusion[slot].head().is_some() && fits(slot);
    let (slots, judgment) = (0..goal.arity(), &solver.rules.judgments[rule.judgment]);
    let is_about_it = judgment
        .subject
        .filter(|_| !judgment.is_table)
        .map_or_else(|| slots.clone().any(is_named), fits);
    if !is_about_it && !slots.clone().all(fits) {
        return None;
    }
    let frame = solver.enter(&rule.clause);
    let obstacle = solver.concludes(frame, rule, goal).err().map(Obstacle::Conclusion);
    let obstacle =
        obstacle.or_else(|| solver.gives_way(rule, goal).map(|(rival, _)| Obstacle::Rival(rival)));
    let recurs = |step: &Step| step.action == Action::Derive(rule.judgment);
    let wants_last = solver.rules.writes
        && is_for_any_phrase(solver.rules, rule)
        && rule.clause.steps.first().is_some_and(recurs);
    let search = Search::new(solver, tables);
    let mut follower =
        Follower { search, rule: id, furthest: None, effects: Vec::new(), wants_last };
    let holds = match obstacle {
        Some(obstacle) => follower.note(frame, obstacle, None),
        None => follower.proceed(frame, ()),
    };
    let furthest = follower.furthest.filter(|_| !holds);
    solver.undo(&mark);
    furthest.map(|(_, miss)| miss)
}

impl<'a> Follower<'_, '_, 'a> {
    fn note(&mut self, frame: Frame<'_>, obstacle: Obstacle, subgoal: Option<Term<'a>>) -> bool {
        if self
            .furthest
            .as_ref()
            .is_none_or(|(step, _)| *step < frame.step + usize::from(self.wants_last))
        {
            let solver = &*self.search.solver;
            let (bindings, mut rewriter) = (
                solver.bindings(frame, &solver.rules.rule(self.rule).metavariables),
                Rewriter::default(),
            );
            let bindings = bindings.map(|value| rewriter.shown(solver.primitives.variables, value));
            let mut exporter = Rewriter::default();
            let mut export = |term: Term<'a>| exporter.export(solver.primitives.variables, &term);
            let bounds = solver.bounds_of(subgoal.iter().flat_map(Term::children));
            let subgoal = subgoal.map(&mut export);
            let bounds = bounds.into_iter().map(export).collect();
            let asks_context = |goal: &&Term<'a>| {
                solver
                    .grammar()
                    .condition(goal.head())
                    .and_then(Condition::context_and_key)
                    .is_some()
            };
            let assumed =
                (solver.suspended.iter().filter(|_| subgoal.is_none()).filter(asks_context))
                    .map(|goal| rewriter.shown(solver.primitives.variables, goal))
                    .collect();
            let is_tested =
                |step: &Step| matches!(step.action, Action::Decide(Condition::Tested(_)));
            let refuted = solver
                .obligations
                .counterexample
                .clone()
                .filter(|_| frame.current().is_some_and(is_tested));
            let (rule, counterexample) = (self.rule, refuted.unwrap_or_default());
            let near_miss =
                NearMiss { rule, obstacle, bindings, is_circular: false, assumed, counterexample };
            let (position, effects) = (solver.position, self.effects.clone());
            let miss = Miss { near_miss, subgoal, bounds, position, effects };
            self.furthest = Some((frame.step, miss));
        }
        false
    }
}

impl<'s, 'a: 's> Strategy<'s, 'a> for Follower<'_, 's, 'a> {
    type State = ();

    fn solver(&mut self) -> &mut Solver<'s, 'a> {
        self.search.solver
    }

    fn derive(&mut self, frame: Frame<'s>, _: usize, (): ()) -> bool {
        let goal = self.solver().goal(frame);
        let (table, mark) = (self.search.root(&goal, None), self.solver().mark());
        let reserve = self.solver().fuel.saturating_sub(WORK);
        let (mut has_answer, mut fits) = (false, false);
        let (solver, earlier) = (&*self.search.solver, self.effects.len());
        let asked = (solver.rules.writes).then(|| {
            (Rewriter::default().export(solver.primitives.variables, &goal), solver.position)
        });
        for known in 0..if self.wants_last { usize::MAX } else { ANSWERS } {
            let Pause::Answer(answer) = self.search.next_answer(table, known, reserve) else {
                break;
            };
            let mut unifies = true;
            let is_taken = self.search.take(answer, |solver, slot, term| {
                unifies &= solver.unify(&goal.child(slot), term);
                unifies
            });
            has_answer |= unifies;
            if is_taken {
                fits = true;
                let effect = |(goal, position)| Effect::Derived(answer, goal, position);
                self.effects.extend(asked.clone().map(effect));
                if self.proceed(frame.next(), ()) {
                    return true;
                }
            }
            self.effects.truncate(earlier);
            self.solver().undo(&mark);
        }
        // An answer that does not fit is at odds with what earlier premises have put off.
        !fits && self.note(frame, obstacle(frame), (!has_answer).then_some(goal))
    }

    fn builtin(&mut self, frame: Frame<'s>, (): ()) -> bool {
        let (mark, earlier) = (self.solver().mark(), self.effects.len());
        if frame.current().is_some_and(|step| step.action == Action::Decide(Condition::Write)) {
            let (value, mut text) =
                (self.solver().build(frame, &frame.operands()[0]), String::new());
            self.solver().primitives.write(&value, &mut text);
            self.effects.push(Effect::Write(text));
        }
        let holds = match self.solver().meet(frame) {
            Meeting::Holds => self.proceed(frame.next(), ()),
            Meeting::Fails => false,
            Meeting::AnyKey(keys) => self.each_key(frame, keys, ()),
        };
        self.effects.truncate(earlier);
        holds || self.solver().undo(&mark) || self.note(frame, obstacle(frame), None)
    }

    fn conclude(&mut self, _: Frame<'s>, (): ()) -> bool {
        self.solver().label(None, &mut |_| true)
    }
}

fn obstacle(frame: Frame<'_>) -> Obstacle {
    Obstacle::Premise(frame.current().map_or(0, |step| step.premise))
}
