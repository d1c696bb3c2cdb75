//! Meets premises depth first, where they only take known terms apart, and keeps track of the rule
//! that contracts a redex. Any other premise goes to the tabled search.
//!
//! Invariant: a goal gets the answers that the tabled search gives it, in the order of the rules.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::interner::Interner;
use super::search::{Pause, Search};
use super::{Frame, Rivalry, Solver, Strategy};
use crate::core::grammar::{self, Variable};
use crate::core::rules::{Clause, Reduction, Rule, RuleId};
use crate::core::term::Term;
use crate::core::variables::Rewriter;
use crate::stack::deep;

pub(crate) struct Descent<'s, 'a> {
    pub solver: Solver<'s, 'a>,
    /// As [`Reduction::one_step`] gives them.
    reductions: &'s [Option<Reduction>],
    /// The answers to each goal, after so many words of input. `None` is for one being answered.
    known: FxHashMap<(Question<'a>, usize), Option<Rc<[Answer<'a>]>>>,
    /// Paths that share their ends: a slot, and the rest of the way.
    paths: Vec<(usize, Path)>,
    /// The configurations that have been found to have no step, the inner ones first.
    pub stepless: Vec<Term<'a>>,
    attempt: Attempt<'a>,
    depth: usize,
}

/// What is wanted of a rule.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Wanted {
    /// Every answer, as general as it is.
    #[default]
    General,
    /// One answer that has no unknown.
    First,
    /// All of those.
    Every,
    /// Only whether it comes to its last step.
    Guards,
}

/// What came of a rule.
pub(crate) enum Applied<'a> {
    /// Its conclusion does not match, or that of a rule which it names after `unless` does.
    Mismatch,
    /// It has these answers, which may be none.
    Answers(Vec<Answer<'a>>),
    /// It comes to its last step.
    Passes,
}

pub(crate) struct Answer<'a> {
    /// Exported, as is all that it has put off.
    pub judgment: Term<'a>,
    suspended: Vec<Term<'a>>,
    pub position: usize,
    pub redex: Redex,
}

/// The rule that contracts a redex, and the way to it from the goal's phrase.
#[derive(Clone, Copy)]
pub(crate) struct Redex {
    pub rule: RuleId,
    path: Path,
}

/// The redexes of the steps that a rule's premises have taken so far.
#[derive(Clone, Copy)]
pub(crate) enum Taken {
    None,
    One(Redex),
    Several,
}

type Path = Option<u32>;

/// The clause that is being run.
#[derive(Default)]
struct Attempt<'a> {
    /// Its rule and the goal, unless it is part of a property.
    rule: Option<(RuleId, Term<'a>)>,
    wanted: Wanted,
    found: Vec<Answer<'a>>,
}

/// A goal that equals only those which are put together from the same stored terms.
struct Question<'a>(Term<'a>);

/// A goal's slots are built for it, and so is a configuration that stands in one.
const QUESTION_DEPTH: u32 = 2;

/// Goals that wait for a premise, past which the tabled search takes over.
const MOST_DEPTH: usize = 50_000;

/// How many constructors are looked at to find one term in another.
const SEARCHED_PARTS: usize = 100_000;

impl<'s, 'a> Descent<'s, 'a> {
    pub fn new(solver: Solver<'s, 'a>, reductions: &'s [Option<Reduction>]) -> Self {
        let (known, paths, stepless, attempt) = Default::default();
        Self { solver, reductions, known, paths, stepless, attempt, depth: 0 }
    }

    /// Frees all that it remembers. No [`Redex`] may be kept.
    pub fn forget(&mut self) {
        (self.known, self.paths, self.stepless) = Default::default();
        (self.solver.rivals, self.solver.obligations.tested) = Default::default();
        self.solver.terms = Interner::new(self.solver.rules);
    }

    /// Goes on after so many words of input.
    pub fn seek(&mut self, position: usize) {
        self.solver.position = position;
    }

    /// The slots that lead to a redex, from the outside in.
    pub fn path(&self, redex: Redex) -> Vec<usize> {
        let link = |path: Path| path.map(|index| self.paths[index as usize]);
        std::iter::successors(link(redex.path), |&(_, rest)| link(rest)).map(|own| own.0).collect()
    }

    /// Applies a clause of a rule to a goal that has `?` in whole slots, and no other unknown.
    pub fn apply(
        &mut self,
        (id, clause): (RuleId, &'s Clause),
        goal: &Term<'a>,
        wanted: Wanted,
    ) -> Applied<'a> {
        let (rule, mark) = (self.solver.rules.rule(id), self.solver.mark());
        let frame = self.solver.enter(clause);
        let fits = self.solver.spend(1)
            && clause.conclusion.iter().zip(goal.children()).all(|(pattern, term)| {
                term.is_error() || self.solver.matches(frame, pattern, &term)
            });
        let applied = match fits.then(|| self.solver.gives_way(rule, goal)) {
            None | Some(Some((_, Rivalry::Unless))) => Applied::Mismatch,
            Some(Some((_, Rivalry::After))) => Applied::Answers(Vec::new()),
            Some(None) => {
                let rule = Some((id, goal.clone()));
                match self.run(frame, Attempt { rule, wanted, found: Vec::new() }) {
                    (true, _) if wanted == Wanted::Guards => Applied::Passes,
                    (_, found) => Applied::Answers(found),
                }
            }
        };
        self.solver.undo(&mark);
        applied
    }

    /// Whether a clause without a conclusion holds, given some of its variables.
    pub fn holds(
        &mut self,
        clause: &'s Clause,
        values: impl Iterator<Item = (Variable, Term<'a>)>,
    ) -> bool {
        let (mark, frame) = (self.solver.mark(), self.solver.enter(clause));
        values.for_each(|(variable, value)| self.solver.set(frame, variable, value));
        let (holds, _) = self.run(frame, Attempt::default());
        self.solver.undo(&mark);
        holds
    }

    fn run(&mut self, frame: Frame<'s>, attempt: Attempt<'a>) -> (bool, Vec<Answer<'a>>) {
        let outer = std::mem::replace(&mut self.attempt, attempt);
        let has_stopped = self.proceed(frame, Taken::None);
        (has_stopped, std::mem::replace(&mut self.attempt, outer).found)
    }

    /// Every answer to a goal such as [`Descent::apply`] takes, unless it leads back to itself.
    pub fn answers(&mut self, goal: &Term<'a>) -> Option<Rc<[Answer<'a>]>> {
        let (rules, position) = (self.solver.rules, self.solver.position);
        let key = || (Question(goal.clone()), position);
        if let Some(known) = self.known.get(&key()) {
            return known.clone();
        }
        let judgment = rules.judgment(goal.head()).filter(|_| self.depth < MOST_DEPTH)?;
        self.known.insert(key(), None);
        let (suspended, mut answers) = (std::mem::take(&mut self.solver.suspended), Vec::new());
        self.depth += 1;
        for &rule in &judgment.rules {
            if let Applied::Answers(found) =
                deep(|| self.apply((rule, &rules.rule(rule).clause), goal, Wanted::General))
            {
                answers.extend(found);
            }
        }
        (self.depth, self.solver.suspended) = (self.depth - 1, suspended);
        let is_step =
            rules.grammar.judgment(goal.head()).is_some_and(|own| self.reductions[own].is_some());
        self.stepless.extend((is_step && answers.is_empty()).then(|| goal.clone()));
        let answers: Rc<[_]> = answers.into();
        self.known.insert(key(), Some(answers.clone()));
        Some(answers)
    }

    /// The goal at the frame's step, if all that it takes is known and it asks for any output.
    fn question(&mut self, frame: Frame<'_>, index: usize) -> Option<Term<'a>> {
        let (judgment, reduction) = (&self.solver.rules.judgments[index], &self.reductions[index]);
        let given = reduction.as_ref().map_or(&judgment.inputs, |reduction| &reduction.given);
        let slots = frame.operands().iter().enumerate().map(|(slot, operand)| {
            if given.contains(&slot) {
                let term = self.solver.build(frame, operand);
                return Some(self.solver.solved(&term)).filter(Term::is_ground).ok_or(());
            }
            // What is known of a relation's output may be all that keeps its answers few.
            let is_open =
                operand.variable().is_some_and(|own| self.solver.value(frame, own).is_none());
            (is_open || reduction.is_some() || !judgment.is_relation)
                .then_some(Term::ERROR)
                .ok_or(())
        });
        Term::try_build(judgment.form, slots).ok()
    }

    /// The way from the phrase of the rule's goal to that of a step which a premise takes, if the
    /// one is part of the other.
    fn way(&self, frame: Frame<'_>, callee: usize, question: &Term<'a>) -> Option<Vec<usize>> {
        let (_, goal) = self.attempt.rule.as_ref()?;
        let own = self.reductions[self.solver.grammar().judgment(goal.head())?].as_ref();
        let (own, inner) = own.zip(self.reductions[callee].as_ref())?;
        let (part, whole) = (inner.phrase_pattern(frame.operands()), &frame.clause.conclusion);
        // Terms are shared, so only the rule can tell two equal parts apart.
        way_to(own.phrase_pattern(whole), |pattern| pattern.children(), |pattern| *pattern == part)
            .or_else(|| {
                let part = inner.phrase(question);
                let children = |term: &Term<'a>| Vec::from_iter(term.children());
                way_to(own.phrase(goal), children, |term| term.is(&part))
            })
    }

    /// The way to the hole of the context that a rule has split its goal's phrase into.
    fn way_to_hole(&self, frame: Frame<'_>) -> Option<Vec<usize>> {
        let (rules, (_, goal)) = (self.solver.rules, self.attempt.rule.as_ref()?);
        let split = frame.clause.steps.iter().find(|step| rules.splits(step.head))?;
        let reduction = self.reductions[rules.grammar.judgment(goal.head())?].as_ref()?;
        (split.operands[0] == *reduction.phrase_pattern(&frame.clause.conclusion)).then_some(())?;
        let context = self.solver.value(frame, split.operands[1].variable()?)?;
        let (mut way, mut pending) = (Vec::new(), vec![self.solver.solved(context)]);
        while let Some(context) = pending.pop() {
            match rules.grammar.production(context.head()).frame? {
                grammar::Frame::Hole => {}
                grammar::Frame::Composition => pending.extend(context.children().rev()),
                grammar::Frame::Around(head, slot) => {
                    let has_inner = context.arity() == rules.grammar.production(head).slots.len();
                    way.push(slot);
                    pending.extend(has_inner.then(|| context.child(slot)));
                }
            }
        }
        Some(way)
    }

    fn prefixed(&mut self, way: &[usize], path: Path) -> Path {
        way.iter().rfold(path, |rest, &slot| {
            self.paths.push((slot, rest));
            Some(self.paths.len() as u32 - 1)
        })
    }

    /// Proceeds after each answer that the tabled search has for the frame's step.
    fn search(&mut self, frame: Frame<'s>, taken: Taken) -> bool {
        let goal = self.solver.goal(frame);
        let (mut query, mark) = (self.solver.query(&goal), self.solver.mark());
        for known in 0.. {
            let mut search = Search::new(&mut self.solver, &mut query.tables);
            let fits = match search.next_answer(query.root, known, 0) {
                Pause::Answer(answer) => {
                    search.take(answer, |solver, slot, term| solver.unify(&goal.child(slot), term))
                }
                Pause::Exhausted => break,
                Pause::Limit(limit) => {
                    self.solver.cut_short = Some(limit);
                    break;
                }
            };
            if fits && self.proceed(frame.next(), taken) {
                return true;
            }
            self.solver.undo(&mark);
        }
        false
    }

    /// Matches the frame's step against a judgment.
    fn take(&mut self, frame: Frame<'_>, judgment: &Term<'a>) -> bool {
        let mut slots = frame.operands().iter().zip(judgment.children());
        slots.all(|(operand, term)| self.solver.matches(frame, operand, &term))
            && self.solver.wake()
    }

    fn rule(&self) -> Option<&'a Rule> {
        self.attempt.rule.as_ref().map(|(id, _)| self.solver.rules.rule(*id))
    }
}

impl<'s, 'a: 's> Strategy<'s, 'a> for Descent<'s, 'a> {
    type State = Taken;

    fn solver(&mut self) -> &mut Solver<'s, 'a> {
        &mut self.solver
    }

    fn derive(&mut self, frame: Frame<'s>, callee: usize, taken: Taken) -> bool {
        let step = &frame.clause.steps[frame.step];
        if self.attempt.wanted == Wanted::Guards && frame.next().current().is_none() {
            return true;
        }
        let Some(question) = self.question(frame, callee) else { return self.search(frame, taken) };
        let way = self.way(frame, callee, &question);
        let premise = self.rule().and_then(|rule| rule.premises.get(step.premise));
        let descends = premise.is_none_or(|premise| !premise.may_loop)
            || way.as_ref().is_some_and(|way| !way.is_empty());
        let Some(answers) = descends.then(|| self.answers(&question)).flatten() else {
            return self.search(frame, taken);
        };
        let mark = self.solver.mark();
        answers.iter().any(|answer| {
            let mut rewriter = Rewriter::default();
            let mut import = |term| rewriter.import(self.solver.primitives.variables, term);
            let judgment = import(&answer.judgment);
            self.solver.suspended.extend(answer.suspended.iter().map(import));
            self.solver.position = answer.position;
            let taken = match (taken, &way) {
                (Taken::None, Some(way)) => {
                    let path = self.prefixed(way, answer.redex.path);
                    Taken::One(Redex { path, ..answer.redex })
                }
                (_, Some(_)) => Taken::Several,
                (_, None) => taken,
            };
            self.solver.spend(1) && self.take(frame, &judgment) && self.proceed(frame.next(), taken)
                || self.solver.undo(&mark)
        })
    }

    fn conclude(&mut self, frame: Frame<'s>, taken: Taken) -> bool {
        let path = self.way_to_hole(frame).and_then(|way| self.prefixed(&way, None));
        let Attempt { rule, wanted, found } = &mut self.attempt;
        let Some((rule, goal)) = rule else { return self.solver.label(None, &mut |_| true) };
        let slots = frame.clause.conclusion.iter().zip(goal.children());
        let slots = slots.map(|(pattern, term)| match term.is_error() {
            true => self.solver.build(frame, pattern),
            false => term,
        });
        let judgment = Term::build(goal.head(), slots);
        let redex = if let Taken::One(redex) = taken { redex } else { Redex { rule: *rule, path } };
        self.solver.count(*rule);
        let mut add = |solver: &mut Solver<'s, 'a>| {
            let put_off = [solver.suspended.clone(), solver.variables().undecided_equations()];
            let (position, mut rewriter) = (solver.position, Rewriter::default());
            let mut export = |term| rewriter.export(solver.primitives.variables, term);
            let judgment = export(&judgment);
            let suspended = put_off.iter().flatten().map(export).collect();
            found.push(Answer { judgment, suspended, position, redex });
            *wanted == Wanted::First
        };
        match *wanted {
            Wanted::General => add(&mut self.solver),
            _ => self.solver.label(Some(&judgment), &mut add),
        }
    }
}

/// The slots that lead from a root to the nearest part that passes a test.
fn way_to<T, C: IntoIterator<Item = T>>(
    root: T,
    children: impl Fn(&T) -> C,
    is_it: impl Fn(&T) -> bool,
) -> Option<Vec<usize>> {
    let (mut parts, mut index) = (vec![(root, 0, 0)], 0);
    while !is_it(&parts.get(index).filter(|_| index < SEARCHED_PARTS)?.0) {
        let inner = children(&parts[index].0).into_iter().enumerate();
        parts.extend(inner.map(|(slot, child)| (child, index, slot)));
        index += 1;
    }
    let outwards = std::iter::successors(Some(index), |&index| Some(parts[index].1));
    let mut way: Vec<_> = outwards.take_while(|&index| index > 0).map(|own| parts[own].2).collect();
    way.reverse();
    Some(way)
}

impl Hash for Question<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        fn add(term: &Term<'_>, depth: u32, state: &mut impl Hasher) {
            match (term.atom(), term) {
                (Some(atom), _) => atom.hash(state),
                (_, Term::Built(_)) if depth > 0 => {
                    term.children().for_each(|child| add(&child, depth - 1, state));
                }
                _ => term.address().hash(state),
            }
        }
        add(&self.0, QUESTION_DEPTH, state);
    }
}

impl PartialEq for Question<'_> {
    fn eq(&self, other: &Self) -> bool {
        fn are_alike<'a>(left: &Term<'a>, right: &Term<'a>, depth: u32) -> bool {
            let mut children = left.children().zip(right.children());
            left.is(right)
                || matches!((left, right), (Term::Built(_), Term::Built(_)))
                    && depth > 0
                    && left.head() == right.head()
                    && children.all(|(left, right)| are_alike(&left, &right, depth - 1))
        }
        are_alike(&self.0, &other.0, QUESTION_DEPTH)
    }
}

impl Eq for Question<'_> {}
