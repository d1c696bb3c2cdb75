//! Decides one case of a property: for every way in which its premises hold, some alternative of its
//! conclusion must.

use typed_arena::Arena;

use crate::core::grammar::{Pattern, Variable};
use crate::core::rules::{Bindings, Claim, Property};
use crate::core::term::Term;
use crate::core::variables::Rewriter;
use crate::engine::machine::Code;
use crate::engine::solver::{Found, Frame, Solver, Strategy};
use crate::engine::{Budget, Ending, Engine, Mode, Node, Primitives};
use crate::explain;
use crate::session::Session;
use crate::testing::generate::trial::Script;

/// What came of a case.
pub(super) enum Finding<'a> {
    /// With the values after the step that a premise takes, if one does.
    Holds(Option<Vec<Term<'a>>>),
    /// The premises, then each alternative of the conclusion, with the values filled in.
    Fails(Vec<String>, Vec<String>),
    /// The premises do not hold, or a fault or the fuel ended a derivation.
    Void,
}

struct Case<'s, 'a> {
    solver: Solver<'s, 'a>,
    /// The engine's other parts, for the judgments that its machine can derive.
    code: &'a Code,
    nodes: &'a Arena<Node<'a>>,
    property: &'a Property,
    budget: Budget,
    /// Decides which values stand for what the premises leave open.
    choice: u64,
    /// The metavariables' values when it first held.
    held: Option<Bindings<'a>>,
    /// Whether a part of the conclusion at hand could not be decided.
    is_undecided: bool,
    refutation: Option<Bindings<'a>>,
}

/// Which part of the property a clause is.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Premises,
    Alternative,
}

/// How many answers are tried of a relation among the premises that may have no end of them.
const ANSWERS: usize = 8;

/// How many of its smallest values an open metavariable takes, in different cases.
const VALUES: u64 = 16;

/// The work for each answer but the first.
const ANSWER_WORK: u64 = 2_000;

/// Tests a property on values for the metavariables that it ranges over.
pub(super) fn test<'a>(
    session: &mut Session<'a>,
    property: &'a Property,
    (free, values): (&[Variable], &[Term<'a>]),
    (choice, fuel): (u64, u64),
    furthest: &mut Vec<Option<usize>>,
) -> Finding<'a> {
    session.variables.clear();
    let (Engine { rules, code, names, variables, nodes, uses }, budget) =
        (session.engine(), Budget::for_running(Some(fuel)));
    let primitives = Primitives::new(&rules.grammar, names, variables, false);
    let mut solver = Solver::new(rules, primitives, None, budget.search / 4).counting(uses);
    std::mem::swap(&mut solver.furthest, furthest);
    let mut case = Case {
        solver,
        code,
        nodes,
        property,
        budget,
        choice,
        held: None,
        is_undecided: false,
        refutation: None,
    };
    let frame = case.solver.enter(&property.assumption);
    free.iter()
        .zip(values)
        .for_each(|(&variable, value)| case.solver.set(frame, variable, value.clone()));
    case.proceed(frame, Part::Premises);
    let counterexample = case.solver.obligations.counterexample.take();
    std::mem::swap(&mut case.solver.furthest, furthest);
    let Some(bindings) = case.refutation else {
        let next = |held| Finding::Holds(successor(property, free, &held));
        return case.held.map_or(Finding::Void, next);
    };
    let printer = session.printer();
    let text = |claim: &Claim| printer.text(&bindings.quote_claim(claim));
    let (_, premises, alternatives) = property.as_written();
    let joined = |claims: &Vec<Claim>| claims.iter().map(text).collect::<Vec<_>>().join("  and  ");
    let mut alternatives: Vec<String> = alternatives.iter().map(joined).collect();
    let values = explain::counterexample(&printer, &counterexample.unwrap_or_default());
    alternatives.last_mut().into_iter().for_each(|last| *last += &values);
    Finding::Fails(premises.iter().map(text).collect(), alternatives)
}

/// A case's values with `t′` for `t`, if a premise is such as `t ⟶ t′`.
fn successor<'a>(
    property: &Property,
    free: &[Variable],
    bindings: &Bindings<'a>,
) -> Option<Vec<Term<'a>>> {
    let sort = |variable: Variable| property.metavariables[variable.index()].sort;
    let next = |&old: &Variable| {
        let takes = |premise: &&Claim| {
            premise.input_patterns().flat_map(Pattern::variables).any(|own| own == old)
        };
        let outputs = property.premises.iter().filter(takes).flat_map(Claim::output_patterns);
        outputs.flat_map(Pattern::variables).find(|&new| sort(new) == sort(old)).unwrap_or(old)
    };
    let next = Some(Vec::from_iter(free.iter().map(next))).filter(|next| next != free)?;
    next.into_iter()
        .map(|own| bindings.get(own).filter(|value| value.is_ground()).cloned())
        .collect()
}

impl<'s, 'a: 's> Case<'s, 'a> {
    /// Has the machine derive a judgment whose inputs are known.
    fn run(&mut self, frame: Frame<'s>, goal: &Term<'a>, outputs: &[usize], part: Part) -> bool {
        let slots = goal.children().enumerate().map(|(slot, term)| {
            if outputs.contains(&slot) { Term::ERROR } else { self.solver.solved(&term) }
        });
        let (goal, Solver { rules, primitives, uses, .. }) =
            (Term::build(goal.head(), slots), &mut self.solver);
        let mut engine = Engine {
            rules,
            code: self.code,
            names: primitives.evaluator.names,
            variables: primitives.variables,
            nodes: self.nodes,
            uses,
        };
        let outcome =
            engine.derive(&goal, Mode::default(), self.budget, &mut Script::new(&rules.grammar));
        self.is_undecided |= matches!(outcome.ending, Ending::Fault | Ending::Stopped { .. });
        let mut given = outputs.iter().zip(&outcome.outputs);
        outcome.ending == Ending::Derived
            && given
                .all(|(&slot, output)| self.solver.matches(frame, &frame.operands()[slot], output))
            && self.solver.wake()
            && self.proceed(frame.next(), part)
    }

    /// Meets what is put off and solves `wanted`, in the way that the last digit of `choice` picks.
    fn choose(&mut self, wanted: Option<&Term<'a>>, choice: &mut u64) -> bool {
        let (solver, mut ways) = (&mut self.solver, 0);
        let (mark, fuel) = (solver.mark(), solver.fuel);
        solver.fuel = fuel.min(ANSWER_WORK);
        solver.label(wanted, &mut |_| {
            ways += 1;
            ways == VALUES
        });
        solver.undo(&mark);
        solver.fuel = fuel;
        let mut passed_over = 0..*choice % ways.max(1);
        *choice /= ways.max(1);
        solver.label(wanted, &mut |_| passed_over.next().is_none())
    }

    /// Whether a short search comes to the end of a goal's answers.
    fn is_finite(&mut self, goal: &Term<'a>) -> bool {
        let (mut query, mark) = (self.solver.query(goal), self.solver.mark());
        let reserve = self.solver.fuel.saturating_sub(2 * ANSWER_WORK);
        loop {
            match self.solver.find_within(&mut query, reserve, &mut |_| true) {
                Found::Answer(_) => _ = self.solver.undo(&mark),
                Found::Exhausted => return true,
                Found::Stopped(_) => return false,
            }
        }
    }
}

impl<'s, 'a: 's> Strategy<'s, 'a> for Case<'s, 'a> {
    type State = Part;

    fn solver(&mut self) -> &mut Solver<'s, 'a> {
        &mut self.solver
    }

    fn derive(&mut self, frame: Frame<'s>, judgment: usize, part: Part) -> bool {
        let (judgment, goal) = (&self.solver.rules.judgments[judgment], self.solver.goal(frame));
        if !judgment.is_relation && self.solver.furthest.is_empty() {
            return self.run(frame, &goal, &judgment.outputs, part);
        }
        let (mut query, mark, mut reserve) = (self.solver.query(&goal), self.solver.mark(), 0);
        for tried in 0.. {
            if part == Part::Premises && tried == ANSWERS && !self.is_finite(&goal) {
                break;
            }
            match self.solver.find_within(&mut query, reserve, &mut |_| true) {
                Found::Answer(_) if self.proceed(frame.next(), part) => return true,
                Found::Answer(_) => _ = self.solver.undo(&mark),
                Found::Exhausted => {
                    self.is_undecided |=
                        part == Part::Alternative && query.ends_in_fault(&mut self.solver);
                    break;
                }
                Found::Stopped(_) => {
                    self.is_undecided = true;
                    break;
                }
            }
            reserve = if part == Part::Premises {
                self.solver.fuel.saturating_sub(ANSWER_WORK)
            } else {
                0
            };
        }
        false
    }

    fn conclude(&mut self, frame: Frame<'s>, part: Part) -> bool {
        if part == Part::Alternative {
            return self.solver.label(None, &mut |_| true);
        }
        // What the premises leave open stands for any term, so the conclusion may not choose it.
        let metavariables = (0..self.property.metavariables.len() as u32).map(Variable);
        let values: Vec<(Variable, Term<'a>)> = metavariables
            .filter_map(|variable| Some((variable, self.solver.value(frame, variable)?.clone())))
            .collect();
        let mut choice = self.choice;
        let mut wanted = [None].into_iter().chain(values.iter().map(|(_, value)| Some(value)));
        if !wanted.all(|value| self.choose(value, &mut choice)) {
            return false;
        }
        let (bindings, mark) =
            (self.solver.bindings(frame, &self.property.metavariables), self.solver.mark());
        (self.is_undecided, self.solver.cut_short, self.solver.obligations.counterexample) =
            (false, None, None);
        self.solver.primitives.has_overflowed = false;
        let holds = self.property.conclusions.iter().any(|alternative| {
            let own = self.solver.enter(alternative);
            values
                .iter()
                .for_each(|(variable, value)| self.solver.set(own, *variable, value.clone()));
            let holds = self.proceed(own, Part::Alternative);
            self.solver.undo(&mark);
            holds
        });
        let is_undecided = self.is_undecided
            || self.solver.primitives.has_overflowed
            || self.solver.cut_short.is_some()
            || self.solver.fuel == 0;
        let found = if holds { &mut self.held } else { &mut self.refutation };
        if found.is_none() && (holds || !is_undecided) {
            let mut rewriter = Rewriter::default();
            *found = Some(
                bindings.map(|value| rewriter.solved(self.solver.primitives.variables, value)),
            );
        }
        self.refutation.is_some()
    }
}
