//! Hands the completed steps to the kernel, each after its premises.
//!
//! A step that holds a unification variable waits until the end, since a later line may solve it.

use std::collections::VecDeque;

use super::Grade;
use super::faults::{Cause, Fault, Use};
use super::marker::Marker;
use super::steps::claim_of;
use crate::core::grammar::{Pattern, Variable};
use crate::core::rules::{Bindings, RuleId, RuleSet};
use crate::core::term::Term;
use crate::core::variables::Rewriter;
use crate::engine::solver::Rivalry;
use crate::explain;
use crate::kernel::{Instance, Kernel, Refusal, Theorem};
use crate::syntax::print::Printer;
use crate::text::Diagnostic;

pub(super) struct Inferences<'a> {
    kernel: Kernel<'a>,
    waiting: VecDeque<Inference<'a>>,
    /// What the kernel has made of the steps that no other has yet taken as a premise.
    theorems: Vec<Theorem<'a>>,
    /// How many there will be once none waits.
    count: usize,
    rewriter: Rewriter<'a>,
    /// A warning for each obligation of the steps that the kernel has accepted.
    pub assumed: Vec<Diagnostic>,
}

/// A rule with a value for each variable of its clause, or else the judgment to take on trust.
type Completed<'a> = Result<(RuleId, Vec<Term<'a>>), Term<'a>>;

struct Inference<'a> {
    line: usize,
    premises: usize,
    completed: Completed<'a>,
}

impl<'a> Inferences<'a> {
    pub fn new(rules: &'a RuleSet) -> Self {
        Self {
            kernel: Kernel::new(rules),
            waiting: VecDeque::new(),
            theorems: Vec::new(),
            count: 0,
            rewriter: Rewriter::default(),
            assumed: Vec::new(),
        }
    }

    /// Starts a step. Those that are closed before it is are its premises.
    pub fn open(&self) -> usize {
        self.count
    }

    pub fn close(&mut self, opened: usize, line: usize, completed: Completed<'a>) {
        self.waiting.push_back(Inference { line, premises: self.count - opened, completed });
        self.count = opened + 1;
    }
}

/// Checks the step that has just been closed, if nothing keeps it waiting.
pub(super) fn check_if_ready(marker: &mut Marker<'_, '_, '_>) {
    let is_ready = |inference: &mut Inference<'_>| {
        inference.completed.as_ref().map_or_else(
            |judgment| judgment.is_ground(),
            |(_, values)| values.iter().all(Term::is_ground),
        )
    };
    if marker.inferences.waiting.len() == 1
        && marker.inferences.waiting.front_mut().is_some_and(is_ready)
    {
        check_all(marker);
    }
}

/// Checks every step that waits, and gives the best grade that the last one allows.
pub(super) fn check_all(marker: &mut Marker<'_, '_, '_>) -> Grade {
    while let Some(inference) =
        marker.inferences.waiting.pop_front().filter(|_| !marker.is_exhausted())
    {
        let first = marker.inferences.theorems.len() - inference.premises;
        let theorem = match inference.completed {
            Ok((rule, values)) => check(marker, (inference.line, rule), values, first),
            Err(judgment) => Theorem::assume(
                marker.inferences.rewriter.solved(marker.solver.primitives.variables, &judgment),
            ),
        };
        marker.inferences.theorems.truncate(first);
        marker.inferences.theorems.push(theorem);
    }
    match &marker.inferences.theorems[..] {
        [root] if root.is_proved() => Grade::Correct,
        [root] if root.assumes_only_obligations() => Grade::Tested,
        _ => Grade::Incomplete,
    }
}

fn check<'a>(
    marker: &mut Marker<'_, '_, 'a>,
    (line, id): (usize, RuleId),
    mut values: Vec<Term<'a>>,
    first: usize,
) -> Theorem<'a> {
    let (rule, Marker { solver, inferences, rules, written, .. }) =
        (marker.rules.rule(id), &mut *marker);
    for value in values.iter_mut().filter(|value| !value.is_ground()) {
        // What nothing says anything of may be any term.
        if value.context().is_none() {
            solver.label(Some(value), &mut |_| true);
        }
        *value = inferences.rewriter.solved(solver.primitives.variables, value);
    }
    // Marking has asked the solver about each of these, and the step would be wrong if one applied.
    let instance = Instance { rule: id, values: &values, refuted: &rule.after };
    let refusal = match inferences.kernel.infer(
        solver.primitives.evaluator.names,
        instance,
        &inferences.theorems[first..],
    ) {
        Ok(theorem) => {
            let is_tested = rules.judgments[rule.judgment].is_tested;
            let assumed = rule.premises.iter().filter(|own| is_tested && rules.is_assumed(own));
            for premise in assumed.flat_map(|own| &own.origin.written) {
                let (names, variables) =
                    (&*solver.primitives.evaluator.names, &*solver.primitives.variables);
                let obligation = premise.quote(&|variable| values[variable.index()].clone());
                let place = (written.source, written.lines[line].claim.span);
                let printer = Printer::new(solver.grammar(), names, variables);
                inferences.assumed.push(explain::assumed(&printer, &obligation, place));
            }
            return theorem;
        }
        Err(refusal) => refusal,
    };
    let mut bindings = Bindings::new(&rule.metavariables);
    (0..)
        .map(Variable)
        .zip(&values[..rule.metavariables.len()])
        .for_each(|(variable, value)| bindings.set(variable, Some(value.clone())));
    match refusal {
        _ if values.iter().any(Term::has_error) => {}
        Refusal::Scheme(step, misuse) => {
            let claim = claim_of(rule, &rule.clause.steps[step]);
            let given =
                claim.output_patterns().filter(|_| marker.rules.judgment(claim.form).is_none());
            given.flat_map(Pattern::variables).for_each(|variable| bindings.set(variable, None));
            marker.blame(
                line,
                Fault::Condition(Use { rule, bindings }, claim, Cause::Misused(misuse)),
            );
        }
        // After a fault the walk went on with terms that it could only take on trust.
        _ if marker.has_faults() => {}
        Refusal::Step(step) => marker.blame(
            line,
            Fault::Condition(
                Use { rule, bindings },
                claim_of(rule, &rule.clause.steps[step]),
                Cause::False,
            ),
        ),
        Refusal::GivesWay(rival) => marker
            .blame(line, Fault::GivesWay(rule, marker.rules.rule(rival), Rivalry::Unless, None)),
        Refusal::Malformed => marker
            .blame(line, Fault::Condition(Use { rule, bindings }, &rule.conclusion, Cause::False)),
    }
    let slots = rule
        .clause
        .conclusion
        .iter()
        .map(|slot| slot.quote(&|variable| values[variable.index()].clone()));
    Theorem::assume(Term::build(rule.conclusion.form, slots))
}
