//! Checks the lines that state side conditions. The conditions themselves hold or fail whether or
//! not they are written.

use super::elisions;
use super::faults::{Fault, Use};
use super::marker::Marker;
use super::pairing::{Content, Premise};
use super::steps::Attempt;
use crate::core::builtin::{Condition, Operation, Test};
use crate::core::grammar::{Grammar, Pattern, Role, Shape};
use crate::core::rules::{Action, Claim, Shown};
use crate::core::term::{Constructor, Term};

impl<'a> Marker<'_, '_, 'a> {
    /// Each line that is left must state a side condition, and if strict, each of those is stated.
    pub fn check_leftovers(&mut self, attempt: Attempt<'a>, written: &mut Vec<Premise<'a>>) {
        let (grammar, Attempt { line, rule, .. }) = (&self.rules.grammar, attempt);
        let unstated = self.unstated(attempt, written);
        if let Some(stray) = written.iter().find(|own| !matches!(own.content, Content::Unreadable))
        {
            match unstated.iter().find(|claim| readings_as(grammar, stray, claim).next().is_some())
            {
                Some(claim) => {
                    self.blame(line, Fault::Other(self.so_far(attempt), claim, stray.line))
                }
                None => self.blame(line, Fault::Extra(rule, stray.line)),
            }
        }
        self.demand(attempt, &unstated);
    }

    /// The same for an auxiliary rule, which leaves the other lines to the rule that it serves.
    pub fn take_conditions(&mut self, attempt: Attempt<'a>, written: &mut Vec<Premise<'a>>) {
        let unstated = self.unstated(attempt, written);
        self.demand(attempt, &unstated);
    }

    /// Takes out of `written` the lines that state side conditions, and gives the others of those.
    fn unstated(&mut self, attempt: Attempt<'a>, written: &mut Vec<Premise<'a>>) -> Vec<&'a Claim> {
        let grammar = &self.rules.grammar;
        let is_condition = |claim: &&Claim| match claim.origin.shown {
            Shown::Whole => grammar.condition(claim.form).is_some(),
            shown => shown == Shown::Line,
        };
        let mut unstated: Vec<&Claim> = attempt.rule.premises.iter().filter(is_condition).collect();
        let mut index = 0;
        while let Some(premise) = written.get(index).filter(|_| !unstated.is_empty()) {
            match unstated.iter().position(|claim| self.states(attempt, claim, premise)) {
                Some(stated) => drop((unstated.remove(stated), written.remove(index))),
                None => index += 1,
            }
        }
        unstated
    }

    fn demand(&mut self, attempt: Attempt<'a>, unstated: &[&'a Claim]) {
        if !self.strict || self.in_bookkeeping {
            return;
        }
        // On solved types `fresh` says nothing, so it is never demanded. Nor is what proofs hide.
        let (grammar, Use { bindings, .. }) = (&self.rules.grammar, self.so_far(attempt));
        let says_something = |claim: &&&Claim| {
            grammar.condition(claim.form) != Some(Condition::Fresh)
                && matches!(claim.bookkeeping, Shown::Whole | Shown::Line)
                && !claim.slots.iter().any(|side| grammar.is_idle_instance(&bindings.quote(side)))
        };
        if let Some(claim) = unstated.iter().find(says_something) {
            self.blame(attempt.line, Fault::Missing(self.so_far(attempt), claim));
        }
    }

    /// Whether a line states a side condition of the rule. An equation may be written either way round.
    fn states(&mut self, attempt: Attempt<'a>, claim: &Claim, written: &Premise<'a>) -> bool {
        let grammar = &self.rules.grammar;
        let is_symmetric = matches!(
            grammar.condition(claim.form),
            Some(Condition::Equal | Condition::Test(Test::Unequal))
        );
        let mut all_agree = |sides: &mut dyn Iterator<Item = &Pattern>| {
            let mark = self.solver.mark();
            claim.written().1.iter().zip(sides).all(|(own, side)| self.agrees(attempt, own, side))
                && self.solver.wake()
                || self.solver.undo(&mark)
        };
        readings_as(grammar, written, claim).any(|sides| {
            all_agree(&mut sides.iter()) || is_symmetric && all_agree(&mut sides.iter().rev())
        })
    }

    /// An operation may be written with its operands, as in `⟦1 + 2⟧` or `1 + 2`, or as its result.
    fn agrees(&mut self, attempt: Attempt<'a>, own: &Pattern, written: &Pattern) -> bool {
        // What a quantifier binds may have any name.
        if own.head() == Some(Constructor::METAVARIABLE) {
            return matches!(written.head(), Some(Constructor::METAVARIABLE | Constructor::NAME));
        }
        if let Shape::Node(head, children) = &own.shape
            && written.head() == Some(*head)
            && children
                .iter()
                .zip(written.children())
                .all(|(own, written)| self.agrees(attempt, own, written))
        {
            return true;
        }
        if let Ok(value) = self.phrases.term(&mut self.solver, written) {
            let worked = self.worked(attempt, own);
            if self.agreement.holds(&mut self.solver, &value, &worked) {
                return true;
            }
        }
        // In ASCII, `[[1 + 2]]` may have been read as a list of lists.
        let is_shortened = written.descendants().any(elisions::is_elided);
        let written = written.quote(&|name| self.phrases.meaning(name).unwrap_or(Term::ERROR));
        if is_shortened {
            self.agreement.allow_shortening(&written, written.clone());
        }
        let quoted = self.so_far(attempt).bindings.quote(own);
        let computes =
            *self.rules.grammar.role(quoted.head()) == Role::Operation(Operation::Compute);
        self.agreement.holds(&mut self.solver, &written, &quoted)
            || computes && self.agreement.holds(&mut self.solver, &written, &quoted.child(0))
    }

    /// The value of a part of a rule. An operation's is that of its step.
    fn worked(&mut self, attempt: Attempt<'a>, own: &Pattern) -> Term<'a> {
        let Shape::Node(head, children) = &own.shape else {
            return self.solver.build(attempt.frame, own);
        };
        match self.rules.grammar.role(*head) {
            Role::Operation(Operation::Compute) => self.worked(attempt, &children[0]),
            Role::Operation(_) => {
                let result = (attempt.rule.clause.steps.iter())
                    .filter(|step| {
                        step.head == *head || step.action == Action::Decide(Condition::Lookup)
                    })
                    .filter_map(|step| step.result.as_ref())
                    .rfind(|result| result.span == own.span);
                result.map_or(Term::ERROR, |result| self.solver.build(attempt.frame, result))
            }
            Role::Derived(_) => {
                let mut premises = attempt.rule.premises.iter();
                let giving = premises.find(|claim| claim.origin.written.as_ref() == Some(own));
                let value = giving.and_then(|claim| claim.output_patterns().next());
                value.map_or(Term::ERROR, |value| self.solver.build(attempt.frame, value))
            }
            _ => Term::build(*head, children.iter().map(|child| self.worked(attempt, child))),
        }
    }
}

/// The slots of each reading of a line as the same kind of side condition as `claim`.
fn readings_as<'p>(
    grammar: &'p Grammar,
    line: &'p Premise<'_>,
    claim: &Claim,
) -> impl Iterator<Item = &'p [Pattern]> + use<'p> {
    let (form, wanted) = (claim.written().0, grammar.condition(claim.written().0));
    let readings =
        if let Content::Condition(readings) = &line.content { &readings[..] } else { &[] };
    let is_alike = move |own| own == form || wanted.is_some() && grammar.condition(own) == wanted;
    readings
        .iter()
        .filter(move |reading| reading.head().is_some_and(is_alike))
        .map(Pattern::children)
}
