//! Says why a move is refused, in the rule file's own notation.

use serde::Serialize;

use super::moves::Path;
use super::names::{Names, Unsolved};
use super::search;
use super::tree::{Application, Cause, Clash, Tree};
use crate::core::builtin::Condition;
use crate::core::grammar::{Pattern, Variable};
use crate::core::rules::{Action, Bindings, Claim, Consequence, Shown};
use crate::core::term::{Atom, Constructor, Term};
use crate::engine::{self, Ending, Failure, Outcome};
use crate::explain::Explainer;
use crate::syntax::print::Printer;
use crate::text::wording::{self, quoted};
use crate::text::{Diagnostic, Source};

/// The longest phrase that a message quotes whole.
const QUOTE_WIDTH: usize = 56;

/// Why a move cannot be made. Notation stands in backticks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Refusal {
    /// The step at fault, which need not be the move's own.
    pub at: Path,
    /// What is wrong, in one line.
    pub message: String,
    /// Why, and what to change.
    pub notes: Vec<String>,
}

impl Refusal {
    pub(super) fn new(at: &[u32], message: impl Into<String>) -> Self {
        Self { at: at.to_vec(), message: message.into(), notes: Vec::new() }
    }

    pub(super) fn with_note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }
}

impl<'s, 'a: 's> Tree<'s, 'a> {
    pub fn printer(&self) -> Printer<'_, 'a> {
        let primitives = &self.solver.primitives;
        Printer::new(self.solver.grammar(), primitives.evaluator.names, primitives.variables)
    }

    /// The names that the view gives, so that a message speaks of what the student sees.
    pub fn names(&mut self) -> Names<'a> {
        let mut names = Names::new(self, Unsolved::Named);
        let mut steps = Vec::from_iter((0..self.nodes.len()).filter(|&node| self.is_step(node)));
        steps.sort_by_key(|&node| &self.nodes[node].path);
        for node in steps {
            names.write(self, &self.nodes[node].derived.clone());
        }
        names
    }

    fn quote(&mut self, names: &mut Names<'a>, term: &Term<'a>) -> String {
        let named = names.write(self, term);
        quoted(&self.printer().brief(&named, QUOTE_WIDTH))
    }

    /// A node's judgment in a message. Contexts are too long to quote, so they go by their slots' names.
    pub fn quote_judgment(&mut self, names: &mut Names<'a>, node: usize) -> String {
        let goal = self.nodes[node].goal.clone();
        let slots = self.solver.rules.judgment(goal.head()).map_or(&[][..], |own| &own.slots);
        let slots = goal.children().zip(slots).map(|(term, &name)| {
            match self.solver.resolve(&term).context().is_some_and(|context| context.size() > 0) {
                true => Atom::interned(Constructor::METAVARIABLE, name).into(),
                false => term,
            }
        });
        let judgment = Term::build(goal.head(), slots);
        self.quote(names, &judgment)
    }

    fn bindings(&mut self, names: &mut Names<'a>, applied: Application<'a>) -> Bindings<'a> {
        let bindings = self.solver.bindings(applied.frame, &applied.rule.metavariables);
        bindings.map(|value| names.write(self, value))
    }

    fn general(&self, applied: Application<'a>, claim: &Claim) -> String {
        let claim = Bindings::new(&applied.rule.metavariables).quote_claim(claim);
        quoted(&self.printer().brief(&claim, QUOTE_WIDTH))
    }

    /// Words a clash that came of a move at `at`.
    pub fn refusal(&mut self, names: &mut Names<'a>, clash: Clash<'a>, at: &[u32]) -> Refusal {
        let Clash { node, cause } = clash;
        let step = if self.is_step(node) { node } else { self.step_below(node).unwrap_or(0) };
        let refuse = |message: String| Refusal::new(&[], message);
        let mut refusal = match (cause, self.nodes[node].applied) {
            (Cause::Unknown(name), Some(applied)) => {
                refuse(format!("{} has no metavariable {}", applied.rule.name, quoted(&name)))
            }
            (Cause::Unknown(name), None) => {
                refuse(format!("this judgment has no rule {}", quoted(&name)))
            }
            (Cause::Misread(diagnostic), _) => {
                let Diagnostic { message, notes, helps, .. } = *diagnostic;
                Refusal { notes: [notes, helps].concat(), ..refuse(message) }
            }
            (Cause::Conclusion(slot), Some(applied)) if step == node => {
                refuse(self.mismatch(names, applied, (node, slot)))
            }
            (Cause::Rival(rival), Some(applied)) if step == node => {
                let (own, other) = (&applied.rule.name, &self.solver.rules.rule(rival).name);
                refuse(format!("{own} gives way to {other}, which applies here"))
            }
            (Cause::Value(variable, value), Some(applied)) => {
                refuse(self.unfit_value(names, applied, variable, &value))
            }
            _ => self.false_premise(names, node),
        };
        refusal.at.clone_from(&self.nodes[step].path);
        if refusal.at != at {
            let judgment = self.quote_judgment(names, step);
            refusal.notes.insert(0, refusal.message);
            refusal.message = format!("that would break the step for {judgment}");
        }
        refusal
    }

    fn mismatch(
        &mut self,
        names: &mut Names<'a>,
        applied: Application<'a>,
        (node, slot): (usize, usize),
    ) -> String {
        let (rule, bindings) = (applied.rule, self.bindings(names, applied));
        let (_, _, written) = rule.as_written();
        let general = Bindings::new(rule.as_written().0).quote_claim(written);
        let (conclusion, pattern) = (self.quote(names, &general), &rule.conclusion.slots[slot]);
        let found = self.nodes[node].derived.child(slot);
        let found = self.quote(names, &found);
        let reason = match pattern.variable().filter(|&own| bindings.get(own).is_none()) {
            Some(own) => {
                let sort = self.solver.grammar().sort(rule.metavariables[own.index()].sort);
                format!("{found} is not {}", wording::a(&sort.name))
            }
            None => {
                format!("{found} does not match {}", self.quote(names, &bindings.quote(pattern)))
            }
        };
        format!("{} concludes {conclusion}, but {reason}", rule.name)
    }

    fn unfit_value(
        &mut self,
        names: &mut Names<'a>,
        applied: Application<'a>,
        variable: Variable,
        value: &Term<'a>,
    ) -> String {
        let name = self.quote(names, &applied.rule.metavariables[variable.index()].term());
        let known = self.solver.build(applied.frame, &variable.into());
        let is_open = self.solver.variables().domain(&known).is_some();
        let (known, value) = (self.quote(names, &known), self.quote(names, value));
        match is_open {
            true => format!("{name} cannot be {value} here"),
            false => format!("{name} must be {known} here, and not {value}"),
        }
    }

    fn false_premise(&mut self, names: &mut Names<'a>, node: usize) -> Refusal {
        let Some(site) = self.site(node).filter(|_| !self.is_step(node)) else {
            return Refusal::new(&[], "the side conditions could then not all hold");
        };
        let (rule, known) = (site.rule, self.bindings(names, site));
        let index = site.frame.current().map_or(0, |step| step.premise);
        let Some(claim) = rule.premises.get(index) else {
            let conclusion = self.general(site, &rule.conclusion);
            let message = format!("{} concludes {conclusion}, which does not fit here", rule.name);
            return Refusal::new(&[], message);
        };
        // Contexts are too long to quote, so they keep their metavariables' names.
        let mut brief = Bindings::new(&rule.metavariables);
        let values = self.solver.values(site.frame);
        for ((variable, own), value) in (0..).map(Variable).zip(&rule.metavariables).zip(values) {
            brief.set(variable, Some(value).filter(|_| !self.solver.grammar().is_map(own.sort)));
        }
        let needed = self.quote(names, &brief.quote_claim(claim));
        let place = claim.origin.position;
        let message = format!("{place} of {} needs {needed}, which does not hold", rule.name);
        let mut notes = match self.other_value(site, claim) {
            Some(sides) => {
                let [found, wanted] = sides.map(|side| self.quote(names, &side));
                vec![format!("it gives {found}, which cannot be {wanted}")]
            }
            None => {
                let is_explained_above = claim.message.is_none()
                    && claim.origin.shown == Shown::Whole
                    && self.is_judgment(node);
                let goal = is_explained_above.then(|| self.nodes[node].goal.clone());
                let above = goal.and_then(|goal| search::explain(&mut self.solver, &goal));
                self.explanation(above.map_or_else(
                    || failure(site, index, known),
                    |above| above.failure(self.solver.rules),
                ))
            }
        };
        notes.retain(|note| !note.ends_with("does not hold"));
        Refusal { notes, ..Refusal::new(&[], message) }
    }

    /// What a lookup or an operation gives and what is wanted of it, if it fails only for that.
    fn other_value(&mut self, site: Application<'a>, claim: &Claim) -> Option<[Term<'a>; 2]> {
        let (step, grammar) = (site.frame.current()?, self.solver.grammar());
        let operands = self.solver.operands(site.frame).map(|own| self.solver.solved(&own));
        let mut parts = claim.slots.iter().flat_map(Pattern::descendants);
        let computes = parts.any(|part| part.head().is_some_and(|own| grammar.is_operation(own)));
        let found = match step.action {
            Action::Decide(Condition::Lookup) => {
                operands[0].context()?.get(operands[1].atom()?)?.value.clone()
            }
            Action::Decide(Condition::Equal) if computes => operands[0].clone(),
            Action::Apply(_) => {
                let operands = operands.into_iter().take(step.operands.len());
                self.solver.value_of(Term::build(step.head, operands))?
            }
            _ => return None,
        };
        Some([found, self.solver.build(site.frame, step.result.as_ref()?)])
    }

    /// What a check would say of a false premise: the rule file's own message and help, if it has them.
    fn explanation(&self, failure: Failure<'a>) -> Vec<String> {
        let outcome = Outcome { failures: vec![failure], ..Outcome::of(Ending::Underivable) };
        let (primitives, source) = (&self.solver.primitives, Source::new("", ""));
        let terms = (&*primitives.evaluator.names, &*primitives.variables);
        let diagnostics = Explainer::new(self.language, terms, &source, None).explain(&outcome);
        diagnostics.into_iter().flat_map(|own| [vec![own.message], own.helps].concat()).collect()
    }
}

fn failure<'a>(site: Application<'a>, premise: usize, bindings: Bindings<'a>) -> Failure<'a> {
    Failure {
        premise: Some((site.id, premise)),
        bindings,
        subject: None,
        span: None,
        cause: engine::Cause::False,
        consequence: Consequence::Reject,
        near_misses: Vec::new(),
    }
}
