//! Lets the premises of a step choose the names that its conclusion binds.
//!
//! Nothing here is trusted: matching the conclusion refuses a name that captures.

use super::marker::Marker;
use super::pairing::{Content, Premise, Stated};
use super::steps::Attempt;
use crate::core::builtin::{Operation, Test};
use crate::core::grammar::{Grammar, Pattern, Shape, Variable};
use crate::core::rules::{Action, Rule, RuleId, Shown, Step};
use crate::core::term::Term;

/// How many choices of names are tried for one step.
const CHOICES: usize = 256;

/// The metavariables that the inputs of a rule's conclusion bind, if a premise can speak of them.
pub(super) fn of(grammar: &Grammar, rule: &Rule) -> Vec<Variable> {
    let inputs = rule.conclusion.inputs.iter().map(|&slot| &rule.clause.conclusion[slot]);
    let members = rule.clause.steps.iter().filter(|step| {
        step.action.test_on_members() == Some(Test::Member(true))
            && rule.premises[step.premise].origin.shown == Shown::Nothing
    });
    let (inputs, mut binders) = (inputs.chain(members.map(|step| &step.operands[0])), Vec::new());
    for part in inputs.flat_map(Pattern::descendants).filter(|_| !rule.premises.is_empty()) {
        let Shape::Node(head, children) = &part.shape else { continue };
        for &(slot, _) in &grammar.production(*head).binders {
            let name = children[slot].variable().filter(|name| !binders.contains(name));
            binders.extend(name);
        }
    }
    binders
}

impl<'s, 'a: 's> Marker<'_, 's, 'a> {
    /// Gives the binders names from the premises, if those fit and the conclusion's own do not.
    pub fn name_binders(
        &mut self,
        attempt: Attempt<'a>,
        id: RuleId,
        (judgment, conclusion): (&Term<'a>, Option<&Stated<'a>>),
        lines: &[Premise<'a>],
    ) {
        if self.binders[id.0 as usize].is_empty() {
            return;
        }
        let (Attempt { rule, frame, .. }, binders) = (attempt, self.binders[id.0 as usize].clone());
        // A binder that the rule renames would take its name from an output that is matched first.
        let renames =
            |step: &Step| matches!(step.action, Action::Apply(Operation::RenameApart { .. }));
        let conclusion = conclusion.filter(|_| !rule.clause.steps.iter().any(renames));
        let mark = self.solver.mark();
        let matches = self.solver.matches_inputs(frame, rule, judgment);
        let mut names: Vec<Term> =
            binders.iter().filter_map(|&name| self.solver.value(frame, name).cloned()).collect();
        let is_declared = |name: &Term<'a>| declared(lines, binders.len()).any(|key| key.is(name));
        // A function's premises that declare the same names need no trial.
        let is_settled = !matches
            || !self.rules.judgments[rule.judgment].needs_search && names.iter().all(is_declared)
            || self.try_orders(attempt, conclusion, lines).is_some();
        self.solver.undo(&mark);
        if is_settled {
            return;
        }
        let mut others: Vec<Term> = declared(lines, binders.len()).collect();
        for line in lines.iter().filter(|line| matches!(line.content, Content::Judgment(_))) {
            let readings =
                self.phrases.line(&mut self.solver, &self.written.lines[line.line].claim);
            let parts = readings.iter().flat_map(|readings| readings[0].descendants());
            others.extend(parts.filter_map(|part| match part.shape {
                Shape::Atom(atom) => Some(Term::from(atom)),
                Shape::Node(..) | Shape::Variable(_) => None,
            }));
        }
        for name in others.into_iter().filter(|name| name.head().can_be_bound()) {
            if names.len() < CHOICES && !names.iter().any(|known| known.is(&name)) {
                names.push(name);
            }
        }
        for mut choice in 0..names.len().saturating_pow(binders.len() as u32).min(CHOICES) {
            let are_named = binders.iter().all(|&binder| {
                let name = &names[choice % names.len()];
                choice /= names.len();
                self.solver.matches(frame, &binder.into(), name)
            });
            let named = self.solver.mark();
            if are_named
                && self.solver.matches_inputs(frame, rule, judgment)
                && self.try_orders(attempt, conclusion, lines).is_some()
            {
                self.solver.undo(&named);
                return;
            }
            self.solver.undo(&mark);
        }
    }
}

/// The keys of the `count` newest bindings of each context in some lines.
fn declared<'a>(lines: &[Premise<'a>], count: usize) -> impl Iterator<Item = Term<'a>> {
    let readings = lines.iter().filter_map(|line| match &line.content {
        Content::Judgment(readings) => readings.first(),
        Content::Condition(_) | Content::Unreadable => None,
    });
    let contexts = readings.flat_map(|reading| &reading.slots).filter_map(Term::context);
    contexts.flat_map(move |context| {
        context.bindings().take(count).map(|binding| binding.declaration.key.clone())
    })
}
