//! What `unless` and `after` mean: a rule applies only where its rivals do not.
//!
//! A rival that cannot yet be decided waits among the built-ins, as a term with its judgment's form:
//! its number, whether it must fail as a whole, and the judgment.

use rustc_hash::FxHashMap;

use super::builtins::Value;
use super::interner::TermId;
use super::{Frame, Meeting, Solver};
use crate::core::rules::{Action, Rule, RuleId};
use crate::core::term::Term;
use crate::core::variables::{Rewriter, TooLarge};
use crate::engine::Limit;
use crate::stack::deep;

/// How a rule gives way to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rivalry {
    /// `unless`: where the other's conclusion matches the inputs.
    Unless,
    /// `after`: where the other has a derivation for the inputs, or ends in a fault.
    After,
}

/// Whether each rule applies to some inputs. `None` is for a question that is being answered.
pub(super) type Known = FxHashMap<(RuleId, TermId, usize), Option<bool>>;

impl Rivalry {
    /// The rules that a rule gives way to.
    pub fn all(rule: &Rule) -> impl Iterator<Item = (RuleId, Rivalry)> {
        let unless = rule.unless.iter().map(|&rival| (rival, Rivalry::Unless));
        unless.chain(rule.after.iter().map(|&rival| (rival, Rivalry::After)))
    }
}

impl<'a> Solver<'_, 'a> {
    /// The first rival that applies to `judgment` in place of `rule`. The undecided are put off.
    #[inline]
    pub fn gives_way(&mut self, rule: &Rule, judgment: &Term<'a>) -> Option<(RuleId, Rivalry)> {
        Rivalry::all(rule).find(|&(rival, rivalry)| {
            let operands = [
                Term::Integer(rival.0.into()),
                Term::Integer((rivalry == Rivalry::After).into()),
                judgment.clone(),
            ];
            match self.evaluate(Action::Derive(rule.judgment), judgment.head(), &operands) {
                Value::Is(_) | Value::Assumed(_) => {}
                Value::Fails => return true,
                Value::Waits(_) => self.suspended.push(Term::build(judgment.head(), operands)),
            }
            false
        })
    }

    /// Whether a rival stays out of the way.
    pub(super) fn decide_rival(
        &mut self,
        [rival, is_after, judgment]: &[Term<'a>; 3],
    ) -> Result<Value<'a>, TooLarge> {
        let number = |term: &Term<'a>| term.atom().map_or(0, |atom| atom.bits as u32);
        let (id, rival) = (RuleId(number(rival)), self.rules.rule(RuleId(number(rival))));
        let applies = match self.conclusion_matches(rival, judgment) {
            Some(true) if number(is_after) == 1 => None,
            matches => matches,
        };
        if let Some(applies) = applies {
            return Ok(if applies { Value::Fails } else { Value::Is(Term::ERROR) });
        }
        // The phrase is what usually decides, and contexts stand before it.
        for &slot in rival.conclusion.inputs.iter().rev() {
            if let Some(unknown) = self.variables().first_unknown(&judgment.child(slot))? {
                return Ok(Value::Waits(unknown));
            }
        }
        Ok(if self.applies(id, judgment) { Value::Fails } else { Value::Is(Term::ERROR) })
    }

    /// Whether a rule's conclusion matches the inputs of a judgment, unless that depends on how
    /// their variables will be solved.
    pub fn conclusion_matches(&mut self, rule: &Rule, judgment: &Term<'a>) -> Option<bool> {
        let mark = self.mark();
        self.suspended.clear();
        let frame = self.enter(&rule.clause);
        let matches = self.matches_inputs(frame, rule, judgment);
        let is_sure = !matches
            || self.suspended.is_empty() && !self.variables().has_changed_since(mark.variables);
        self.undo(&mark);
        is_sure.then_some(matches)
    }

    /// Matches a rule's conclusion against the inputs of a judgment, operations included.
    pub fn matches_inputs(&mut self, frame: Frame<'_>, rule: &Rule, judgment: &Term<'a>) -> bool {
        let clause = frame.clause;
        rule.conclusion
            .inputs
            .iter()
            .all(|&slot| self.matches(frame, &clause.conclusion[slot], &judgment.child(slot)))
            && (0..clause.guards)
                .all(|step| matches!(self.meet(Frame { step, ..frame }), Meeting::Holds))
    }

    /// Whether a rule has a derivation, or ends in a fault, for the known inputs of a judgment.
    /// Where there is no telling it is taken to, and the search counts as cut short.
    fn applies(&mut self, id: RuleId, judgment: &Term<'a>) -> bool {
        let (mark, rule) = (self.mark(), self.rules.rule(id));
        let mut slots: Vec<Term<'a>> = judgment.children().collect();
        self.open_outputs(&self.rules.judgments[rule.judgment], &mut slots);
        let goal = Term::build(judgment.head(), slots);
        let exported = Rewriter::default().export(self.primitives.variables, &goal);
        let key = (id, self.terms.intern(&exported), self.position);
        let applies = self.rivals.get(&key).copied().unwrap_or_else(|| {
            self.rivals.insert(key, None);
            self.suspended.clear();
            let applies = deep(|| self.has_derivation_or_fault(id, &goal));
            self.rivals.insert(key, applies);
            applies
        });
        self.undo(&mark);
        if applies.is_none() {
            self.cut_short.get_or_insert(Limit::Negation);
        }
        applies.unwrap_or(true)
    }
}
