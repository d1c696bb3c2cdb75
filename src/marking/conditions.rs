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
        let has_failed =
            !written.is_empty() && self.failures.confirmed.values().any(|&step| step == line);
        written.retain(|own| {
            !(self.states_operation(attempt, own) || has_failed && self.states_clash(own))
        });
        if let Some(stray) = written.iter().find(|own| !matches!(own.content, Content::Unreadable))
        {
            let is_meant =
                |claim: &&&Claim| readings_as(grammar, stray, claim.written().0).next().is_some();
            match unstated.iter().find(is_meant) {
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
        readings_as(grammar, written, claim.written().0).any(|sides| {
            all_agree(&mut sides.iter()) || is_symmetric && all_agree(&mut sides.iter().rev())
        }) || written.conditions(grammar, Condition::Test(Test::InDomain(false))).any(|sides| {
            grammar.condition(claim.form) == Some(Condition::Test(Test::InScope(false)))
                && all_agree(&mut sides.iter())
        }) && self.is_unbound(attempt, claim)
    }

    /// Whether the key of `x ∉ scope(Γ)` is in no outer scope either, so that `x ∉ dom(Γ)` says as much.
    fn is_unbound(&mut self, attempt: Attempt<'a>, claim: &Claim) -> bool {
        let [key, context] = [0, 1].map(|slot| {
            let worked = self.worked(attempt, &claim.slots[slot]);
            self.solver.resolve(&worked)
        });
        context.context().zip(key.atom()).is_some_and(|(context, key)| context.get(key).is_none())
    }

    /// Whether a line works out an operation of the rule, as `gen(∅, int) = int` does.
    fn states_operation(&mut self, attempt: Attempt<'a>, written: &Premise<'a>) -> bool {
        let (grammar, rule) = (&self.rules.grammar, attempt.rule);
        let claims = rule.premises.iter().chain([&rule.conclusion]);
        let parts = claims.flat_map(|claim| claim.written().1).flat_map(Pattern::descendants);
        let mut operations = parts.filter(|own| {
            own.head().is_some_and(|head| matches!(grammar.role(head), Role::Operation(_)))
        });
        operations.any(|own| {
            written.conditions(grammar, Condition::Equal).any(|sides| {
                let mark = self.solver.mark();
                sides.iter().any(|side| side.head() == own.head())
                    && !self.worked(attempt, own).has_error()
                    && sides.iter().all(|side| self.agrees(attempt, own, side))
                    || self.solver.undo(&mark)
            })
        })
    }

    /// Whether a line is a true `int ≠ bool`, which may say why its step fails.
    fn states_clash(&mut self, written: &Premise<'a>) -> bool {
        written.conditions(&self.rules.grammar, Condition::Test(Test::Unequal)).any(|sides| {
            let mut value = |side: usize| self.phrases.term(&mut self.solver, &sides[side]).ok();
            let Some((left, right)) = value(0).zip(value(1)) else { return false };
            let mark = self.solver.mark();
            let is_clash = !self.trial.holds(&mut self.solver, &left, &right);
            self.solver.undo(&mark);
            is_clash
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

impl Premise<'_> {
    fn readings(&self) -> &[Pattern] {
        if let Content::Condition(readings) = &self.content { readings } else { &[] }
    }

    /// The slots of each of its readings as this side condition.
    fn conditions(&self, grammar: &Grammar, wanted: Condition) -> impl Iterator<Item = &[Pattern]> {
        let is_wanted = move |own| grammar.condition(own) == Some(wanted);
        let readings = self.readings().iter();
        readings.filter(move |own| own.head().is_some_and(is_wanted)).map(Pattern::children)
    }
}

/// Whether two forms are the same kind of side condition.
pub(super) fn are_alike(grammar: &Grammar, one: Constructor, other: Constructor) -> bool {
    one == other || grammar.condition(one).is_some_and(|own| grammar.condition(other) == Some(own))
}

/// The slots of each reading of a line as the same kind of side condition as `form`.
fn readings_as<'p>(
    grammar: &'p Grammar,
    line: &'p Premise<'_>,
    form: Constructor,
) -> impl Iterator<Item = &'p [Pattern]> + use<'p> {
    let is_alike = move |own| are_alike(grammar, own, form);
    line.readings()
        .iter()
        .filter(move |own| own.head().is_some_and(is_alike))
        .map(Pattern::children)
}
