//! Builds the derivation that a search has found, by making its choices again.
//!
//! The search keeps only those choices, and has no effects. Output is written here.

use super::lemmas::LEMMA;
use super::query::{Found, Witness};
use super::tables::{AnswerId, Tables};
use super::{Frame, Meeting, Solver};
use crate::core::builtin::Condition;
use crate::core::grammar::{Pattern, Variable};
use crate::core::rules::{Action, Claim, RuleId};
use crate::core::term::Term;
use crate::core::variables::Rewriter;
use crate::engine::derivation::{Builder, Node};
use crate::engine::{Failure, Limit, Mode, may_ask_other_picks};
use crate::limits;
use crate::stack::deep;

/// `conclude` makes a step from a rule's frame and the steps for its judgments.
struct Replay<'r, 's, 'a, F> {
    solver: &'r mut Solver<'s, 'a>,
    conclude: F,
    written: Vec<Term<'a>>,
    depth: usize,
}

/// A rule that has been run, with the goal that it concludes and the step for each of its judgments.
struct Concluded<'c, 'a, T> {
    rule: RuleId,
    frame: Frame<'c>,
    goal: &'c Term<'a>,
    derived: Vec<T>,
}

/// One use of a rule, for the kernel.
pub(crate) struct RuleUse<'a> {
    pub rule: RuleId,
    /// A value for each variable of its clause.
    pub values: Vec<Term<'a>>,
    /// How many judgments it rests on.
    pub premises: usize,
}

/// Why a search gives no derivation.
pub(crate) enum Underived<'a> {
    /// With what was written on the way to the failure.
    Failed(Box<Failure<'a>>, String),
    Stopped(Limit),
}

impl<'a> Solver<'_, 'a> {
    /// Derives a goal and solves its variables. It gives what the derivation writes, and its root if
    /// that had to be built.
    pub fn derive(
        &mut self,
        goal: &Term<'a>,
        mode: Mode,
        builder: &mut Builder<'a>,
    ) -> Result<(Option<Node<'a>>, String), Underived<'a>> {
        let prove = |solver: &mut Self| {
            solver.generalising_last_if_need_be(
                |solver| solver.prove(goal, mode.is_minimal),
                |(found, _)| matches!(found, Found::Exhausted),
            )
        };
        let mut proved = prove(self);
        if matches!(proved, Ok((Found::Exhausted, _)))
            && may_ask_other_picks(self.rules, self.primitives.variables, goal)
        {
            self.picks = false;
            proved = prove(self);
        }
        let mut witness = match proved.map_err(Underived::Stopped)? {
            (Found::Answer(answer), query) => Witness { tables: query.tables, answer },
            (Found::Stopped(limit), _) => return Err(Underived::Stopped(limit)),
            (Found::Exhausted, mut query) => {
                let explanation = query.explain(self);
                let rules = explanation.rules_at_fault(self.rules);
                rules.into_iter().for_each(|rule| self.count(rule));
                let output = explanation.output(self, &mut query.tables, goal);
                return Err(Underived::Failed(Box::new(explanation.failure(self.rules)), output));
            }
        };
        // What is left to do takes no more than the search did.
        let fuel = std::mem::replace(&mut self.fuel, u64::MAX);
        let is_tested = self.rules.judgment(goal.head()).is_some_and(|own| own.is_tested);
        let derived = match mode.record || self.rules.writes || is_tested {
            true => self.replay(&witness, goal, builder),
            false => self
                .accept(&mut witness, goal)
                .then(|| (None, String::new()))
                .ok_or(Limit::Unknowns),
        };
        self.fuel = fuel;
        derived.map_err(Underived::Stopped)
    }

    /// Writes what a derivation of a known judgment does.
    pub fn write(&mut self, judgment: &Term<'a>) -> Result<(), Limit> {
        let (Found::Answer(answer), query) = self.prove(judgment, false) else {
            return Err(Limit::Unknowns);
        };
        let (mark, mut output) = (self.mark(), String::new());
        let conclude = |_: &mut Self, _: Concluded<'_, 'a, ()>| Ok(());
        let mut replay = Replay { solver: self, conclude, written: Vec::new(), depth: 0 };
        replay.step(&query.tables, answer, judgment)?;
        replay.written.iter().for_each(|value| self.primitives.write(value, &mut output));
        self.undo(&mark);
        let is_read =
            output.is_empty() || self.streams.as_mut().is_none_or(|own| own.write(&output));
        is_read.then_some(()).ok_or(Limit::OutputClosed)
    }

    /// Derives a goal and solves its variables. It gives each step after its premises.
    pub fn rule_uses(&mut self, goal: &Term<'a>) -> Result<Option<Vec<RuleUse<'a>>>, Limit> {
        let (answer, query) = match self.prove(goal, false) {
            (Found::Answer(answer), query) => (answer, query),
            (Found::Exhausted, _) => return Ok(None),
            (Found::Stopped(limit), _) => return Err(limit),
        };
        let mut uses = Vec::new();
        let conclude =
            |solver: &mut Self, Concluded { rule, frame, derived, .. }: Concluded<'_, 'a, ()>| {
                uses.push(RuleUse { rule, values: solver.values(frame), premises: derived.len() });
                Ok(())
            };
        let mut replay = Replay { solver: self, conclude, written: Vec::new(), depth: 0 };
        replay.step(&query.tables, answer, goal)?;
        Ok(Some(uses))
    }

    /// Appends what the derivation of an answer writes.
    pub(super) fn write_derived(
        &mut self,
        tables: &Tables<'a>,
        answer: AnswerId,
        goal: &Term<'a>,
        output: &mut String,
    ) {
        let fuel = std::mem::replace(&mut self.fuel, u64::MAX);
        let conclude = |_: &mut Self, _: Concluded<'_, 'a, ()>| Ok(());
        let mut replay = Replay { solver: self, conclude, written: Vec::new(), depth: 0 };
        // If it is too deep to finish, its start was still written.
        _ = replay.step(tables, answer, goal);
        replay.written.iter().for_each(|value| replay.solver.primitives.write(value, output));
        self.fuel = fuel;
    }

    /// The value of each variable of a frame's clause.
    pub fn values(&mut self, frame: Frame<'_>) -> Vec<Term<'a>> {
        let variables = (0..frame.clause.sorts.len() as u32).map(Variable);
        variables.map(|variable| self.build(frame, &variable.into())).collect()
    }

    fn replay(
        &mut self,
        witness: &Witness<'a>,
        goal: &Term<'a>,
        builder: &mut Builder<'a>,
    ) -> Result<(Option<Node<'a>>, String), Limit> {
        self.primitives.evaluator.record = true;
        let (first, first_asked) = (builder.terms.len(), builder.asked_scope.len());
        let conclude = |solver: &mut Self, step: Concluded<'_, 'a, Node<'a>>| match builder.count
            > builder.most
        {
            true => Err(Limit::Nodes(builder.most)),
            false => Ok(node(solver, builder, step)),
        };
        let mut replay = Replay { solver: self, conclude, written: Vec::new(), depth: 0 };
        let (root, written) = (replay.step(&witness.tables, witness.answer, goal)?, replay.written);
        // A term that no rule says anything of may be any, so it is the smallest. The types in an
        // inferred context stay as they are.
        let (open, infers) = (
            builder.terms[first..].iter().filter(|term| !term.is_ground()).rev(),
            self.rules.infers(),
        );
        if ![goal]
            .into_iter()
            .chain(open.filter(|term| term.context().is_none() || !infers))
            .all(|term| self.label(Some(term), &mut |_| true))
        {
            return Err(Limit::Unknowns);
        }
        let (mut rewriter, mut output) = (Rewriter::default(), String::new());
        for term in builder.terms[first..].iter_mut().chain(&mut builder.asked_scope[first_asked..])
        {
            *term = rewriter.solved(self.primitives.variables, term);
        }
        written.iter().for_each(|value| self.primitives.write(value, &mut output));
        Ok((Some(root), output))
    }
}

impl<'s, 'a, F> Replay<'_, 's, 'a, F> {
    fn step<T>(
        &mut self,
        tables: &Tables<'a>,
        answer: AnswerId,
        goal: &Term<'a>,
    ) -> Result<T, Limit>
    where
        F: FnMut(&mut Solver<'s, 'a>, Concluded<'_, 'a, T>) -> Result<T, Limit>,
    {
        let tables =
            tables.lemmas.source.as_deref().filter(|_| answer & LEMMA != 0).unwrap_or(tables);
        let mut choices = tables.choices(answer & !LEMMA).into_iter();
        let mut choice = || choices.next().ok_or(Limit::Unknowns);
        let id = RuleId(choice()?);
        let (rules, rule) = (self.solver.rules, self.solver.rules.rule(id));
        self.depth += 1;
        if self.depth > limits::RUN_DEPTH {
            return Err(Limit::Depth(limits::RUN_DEPTH));
        }

        // The conclusion is as the rule builds it, since an equal output may have other scopes.
        let mut slots: Vec<Term<'a>> = goal.children().collect();
        self.solver.open_outputs_if_determined(&rules.judgments[rule.judgment], &mut slots);
        let (own, first) = (Term::build(goal.head(), slots), self.solver.enter(&rule.clause));
        let mut holds = self.solver.concludes(first, rule, &own).is_ok()
            && self.solver.gives_way(rule, &own).is_none();
        let mut derived = Vec::new();
        for (index, step) in rule.clause.steps.iter().enumerate() {
            let frame = Frame { step: index, ..first };
            if let Action::Derive(_) = step.action {
                let (premise, answer) = (self.solver.goal(frame), choice()?);
                derived.push(deep(|| self.step(tables, answer, &premise))?);
                continue;
            }
            holds &= match self.solver.meet(frame) {
                Meeting::Holds => true,
                Meeting::Fails => false,
                Meeting::AnyKey(_) if tables.lemmas.is_source => self.solver.put_off(frame),
                Meeting::AnyKey(keys) => {
                    let (number, mut keys) = (choice()?, keys.iter().enumerate());
                    keys.find(|&key| self.solver.number_of(frame, key) == number)
                        .is_some_and(|(_, key)| self.solver.choose_key(frame, key))
                        && self.solver.meet_or_put_off(frame)
                }
            };
            if step.action == Action::Decide(Condition::Write) {
                self.written.push(self.solver.build(frame, &step.operands[0]));
            }
        }
        let node = (self.conclude)(
            self.solver,
            Concluded { rule: id, frame: first, goal: &own, derived },
        )?;
        self.solver.leave(first);
        self.depth -= 1;
        let holds = holds && self.solver.unify(&own, goal) && self.solver.wake();
        holds.then_some(node).ok_or(Limit::Unknowns)
    }
}

fn node<'a>(
    solver: &mut Solver<'_, 'a>,
    builder: &mut Builder<'a>,
    Concluded { rule: id, frame, goal, derived }: Concluded<'_, 'a, Node<'a>>,
) -> Node<'a> {
    let (grammar, rule, values) = (solver.grammar(), solver.rules.rule(id), solver.values(frame));
    let quote = |slot: &Pattern| slot.quote(&|variable| values[variable.index()].clone());
    let mut derived = derived.into_iter();
    let shown = |premise: &Claim| {
        if solver.rules.is_assumed(premise) {
            builder.obligations.extend(premise.origin.written.as_ref().map(quote));
        }
        let node = match grammar.condition(premise.form) {
            None => derived.next(),
            Some(condition) => builder.condition(condition, premise, quote),
        };
        builder.shown(node?, premise, quote)
    };
    let premises: Vec<Node<'a>> = rule.premises.iter().filter_map(shown).collect();
    let premises = builder.premises(rule, premises.into_iter());
    let slots = frame.clause.conclusion.iter().enumerate().map(|(slot, own)| {
        if rule.conclusion.outputs.contains(&slot) { quote(own) } else { goal.child(slot) }
    });
    builder
        .leaf(goal.head(), slots.take(solver.rules.judgments[rule.judgment].slots.len()))
        .by(id, premises)
}
