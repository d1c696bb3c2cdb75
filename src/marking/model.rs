//! The engine's own derivation of a question, against which an answer's steps are counted.

use crate::core::grammar::SortId;
use crate::core::rules::Shown;
use crate::core::term::Term;
use crate::engine::{Budget, Ending, Mode, Silent};
use crate::render::proof::{Options, Proof};
use crate::session::Session;
use crate::stack::deep;
use crate::text::{Source, wording};

/// The columns that a judgment may take in a message.
const ROOM: usize = 60;

/// A context with no more bindings than this is written out in a message.
const SHORT_CONTEXT: u32 = 4;

/// Derivations, as the steps that a written one would have.
#[derive(Default)]
pub(super) struct Models<'a> {
    pub steps: Vec<Needed<'a>>,
}

/// A step that a question needs.
pub(super) struct Needed<'a> {
    pub judgment: Term<'a>,
    pub premises: Vec<usize>,
    /// The step that has it as a premise.
    pub below: Option<usize>,
    /// How many steps it and its premises come to, up to the first failure.
    pub size: usize,
    /// Whether it is bookkeeping, which an answer may leave out and which earns nothing.
    pub is_optional: bool,
    /// Whether its premises are such too.
    is_hidden: bool,
    /// Whether it is not what the step below needed.
    pub is_unfit: bool,
    /// Whether one of its premises is not what it needed.
    pub has_unfit_premise: bool,
}

/// What the engine has made of a goal.
pub(super) struct Model<'a> {
    pub ending: Ending,
    /// Where its steps start, if it has any. A search that fails has none.
    pub root: Option<usize>,
    /// The step that fails first, and what fails there.
    pub failure: Option<(usize, String)>,
    /// What that step gives and what is needed in its place, if that is why it fails.
    pub clash: Option<(Term<'a>, Term<'a>)>,
}

impl<'a> Models<'a> {
    /// A step and those that rest on it, down to the root.
    pub fn down_from(&self, step: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(step), |&step| self.steps[step].below)
    }

    /// Derives a judgment, in which `?` is to be found.
    pub fn derive(
        &mut self,
        session: &mut Session<'a>,
        goal: &Term<'a>,
        source: &Source,
    ) -> Model<'a> {
        let rules = session.language().rules();
        let is_searched = rules.judgment(goal.head()).is_none_or(|judgment| judgment.needs_search);
        let goal =
            if is_searched { with_variables(session, goal, SortId::ANY) } else { goal.clone() };
        let mode = Mode { recover: true, record: true, ..Mode::default() };
        // This is done for every wrong answer, and a question is far smaller than a program may be.
        // A premise that is false can take all that its search is given.
        let share = if self.steps.is_empty() { 10 } else { 400 };
        let Budget { steps, nodes, search } = Budget::for_checking(source.text().len());
        let mut budget = Budget { steps: steps / 10, nodes, search: search / share };
        // No search invents an invariant or refutes a triple, so a long one would gain nothing.
        if rules.judgment(goal.head()).is_some_and(|judgment| judgment.is_tested) {
            budget.search = budget.search.min(crate::limits::OBLIGATION_WORK);
        }
        let outcome = session.engine().derive(&goal, mode, budget, &mut Silent);
        let mut model = Model { ending: outcome.ending, root: None, failure: None, clash: None };
        let proof = outcome.derivation.as_ref().map(|derivation| {
            Proof::new(
                session,
                derivation,
                source,
                &Options { all_steps: true, ..Options::default() },
            )
        });
        let Some(Ok(proof)) = proof else { return model };

        let failed = proof.lines().find(|&line| proof.step(line).failed());
        let end = failed.map_or(usize::MAX, |line| proof.end(line));
        // The steps that are open, each with its line.
        let mut open: Vec<(usize, usize)> = Vec::new();
        model.root = Some(self.steps.len());
        for line in 0..=proof.lines().len() {
            while let Some((done, _)) = open.pop_if(|(_, own)| proof.end(*own) <= line) {
                let size = self.steps[done].size;
                open.last().into_iter().for_each(|&(below, _)| self.steps[below].size += size);
            }
            let Some(step) = proof.lines().contains(&line).then(|| proof.step(line)) else { break };
            let below = open.last().map(|&(below, _)| below);
            // A failure in bookkeeping shows at the step that it serves.
            for &(below, _) in open.iter().rev().take_while(|_| step.failed()) {
                if std::mem::replace(&mut self.steps[below].has_unfit_premise, true)
                    || !self.steps[below].is_optional
                {
                    break;
                }
            }
            let is_step = line == 0
                || proof.rule_name(line).is_some()
                || step.failed() && step.subject(rules).is_some();
            if failed == Some(line) {
                let rule = open.last().and_then(|&(_, below)| proof.rule_name(below));
                let words = failure(session, &step.term(), rule, step.needed());
                model.failure =
                    Some((below.filter(|_| !is_step).unwrap_or(self.steps.len()), words));
                let output = rules.judgment(step.form()).and_then(|own| own.outputs.first());
                let found = output.map(|&slot| step.slots()[slot].clone());
                model.clash = found.zip(step.needed().cloned());
            }
            if is_step {
                let index = self.steps.len();
                below.into_iter().for_each(|below| self.steps[below].premises.push(index));
                let is_aside = matches!(step.bookkeeping(), Shown::Line | Shown::Nothing)
                    && !step.has_failure();
                let is_hidden = below.is_some_and(|below| is_aside || self.steps[below].is_hidden);
                let is_optional = is_hidden || line > 0 && step.bookkeeping() == Shown::Premises;
                let (premises, size) = (Vec::new(), usize::from(line < end && !is_optional));
                self.steps.push(Needed {
                    judgment: step.term(),
                    premises,
                    below,
                    size,
                    is_optional,
                    is_hidden,
                    is_unfit: step.failed(),
                    has_unfit_premise: false,
                });
                open.push((index, line));
            }
        }
        model
    }
}

/// A goal with a variable for each `?`, as a search takes it.
fn with_variables<'a>(session: &mut Session<'a>, term: &Term<'a>, sort: SortId) -> Term<'a> {
    if term.is_error() {
        return session.variables.fresh(sort);
    }
    if !term.has_error() || term.context().is_some() {
        return term.clone();
    }
    let sorts = &session.language().grammar().production(term.head()).slots;
    let children = term.children().zip(sorts);
    Term::build(
        term.head(),
        children.map(|(child, &sort)| deep(|| with_variables(session, &child, sort))),
    )
}

/// Words the premise of `rule` that fails.
fn failure<'a>(
    session: &Session<'a>,
    premise: &Term<'a>,
    rule: Option<&str>,
    needed: Option<&Term<'a>>,
) -> String {
    let printer = session.printer();
    let show = |term: &Term<'a>| {
        let is_short = term
            .children()
            .all(|slot| slot.context().is_none_or(|context| context.size() <= SHORT_CONTEXT));
        let text = if is_short {
            printer.text(&printer.shortened(term, ROOM))
        } else {
            printer.brief(term, ROOM)
        };
        format!("`{}`", wording::clip(&text, 3 * ROOM, "…"))
    };
    match (rule, needed) {
        (Some(rule), Some(needed)) => {
            format!("{} holds, but {rule} needs {}", show(premise), show(needed))
        }
        (Some(rule), None) => format!("{rule} needs {}, which does not hold", show(premise)),
        (None, _) => format!("{} does not hold", show(premise)),
    }
}
