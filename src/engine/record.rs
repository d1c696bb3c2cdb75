//! Builds the derivation as the machine concludes rules.
//!
//! Side conditions leave nothing behind while a rule runs. Their nodes are made when it ends, from
//! its metavariables.

use typed_arena::Arena;

use super::code::Site;
use super::derivation::{Derivation, Node, Status};
use super::operand::Values;
use crate::grammar::Condition;
use crate::rules::{Claim, RuleSet};
use crate::term::{Constructor, Term};

pub(super) struct Recorder<'a> {
    rules: &'a RuleSet,
    arena: &'a Arena<Node<'a>>,
    terms: Vec<Term<'a>>,
    /// The judgments derived for the rules that have not ended.
    derived: Vec<Node<'a>>,
    /// The failed side conditions of those rules, each with its rule's depth.
    failed: Vec<(usize, u32)>,
    premises: Vec<Node<'a>>,
    count: usize,
    asked_scope: Vec<Term<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct Checkpoint {
    terms: usize,
    derived: usize,
    failed: usize,
}

impl<'a> Recorder<'a> {
    pub fn new(rules: &'a RuleSet, arena: &'a Arena<Node<'a>>) -> Self {
        Self {
            rules,
            arena,
            terms: Vec::new(),
            derived: Vec::new(),
            failed: Vec::new(),
            premises: Vec::new(),
            count: 0,
            asked_scope: Vec::new(),
        }
    }

    /// Makes room for the derivation of a phrase of so many bytes, which saves moving it as it grows.
    pub fn expect(&mut self, bytes: usize) {
        // It is only a guess, so it must leave room for what is needed.
        self.terms.reserve(bytes.min(1 << 23) * 5 / 4);
    }

    /// How many nodes have been made.
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            terms: self.terms.len(),
            derived: self.derived.len(),
            failed: self.failed.len(),
        }
    }

    pub fn restore(&mut self, checkpoint: Checkpoint) {
        self.terms.truncate(checkpoint.terms);
        self.derived.truncate(checkpoint.derived);
        self.failed.truncate(checkpoint.failed);
    }

    pub fn finish(mut self) -> Option<Derivation<'a>> {
        Some(Derivation {
            root: self.arena.alloc(self.derived.pop()?),
            terms: self.terms,
            asked_scope: self.asked_scope,
            size: self.count,
        })
    }

    #[inline(always)]
    fn leaf(&mut self, form: Constructor, slots: impl Iterator<Item = Term<'a>>) -> Node<'a> {
        let first = self.terms.len();
        self.terms.extend(slots);
        self.count += 1;
        let slots = (self.terms.len() - first) as u8;
        Node {
            form,
            slots,
            status: Status::Holds,
            first_term: first as u32,
            rule: 0,
            needed: 0,
            premises: &[],
        }
    }

    fn quoted(&mut self, claim: &Claim, values: Values<'_, 'a>) -> Node<'a> {
        self.leaf(claim.form, claim.slots.iter().map(|slot| values.quote(slot)))
    }

    fn judgment(&mut self, judgment: usize, inputs: &[Term<'a>], outputs: &[Term<'a>]) -> Node<'a> {
        let judgment = &self.rules.judgments[judgment];
        let mut given = 0;
        let slots = (0..judgment.slots.len()).map(|slot| {
            let is_output = judgment.outputs.get(given) == Some(&slot);
            given += usize::from(is_output);
            if is_output { &outputs[given - 1] } else { &inputs[slot - given] }.clone()
        });
        self.leaf(judgment.form, slots)
    }

    /// Ends a rule after the premises before `site`.
    pub fn conclude(
        &mut self,
        depth: usize,
        site: Site,
        registers: &[Term<'a>],
        outputs: &[Term<'a>],
    ) {
        let rule = self.rules.rule(site.rule);
        let values = Values { rule, registers };
        let mut tainted = false;
        for (index, premise) in rule.premises.iter().enumerate().take(site.premise as usize).rev() {
            let node = match self.rules.grammar.condition(premise.form) {
                None => self.derived.pop(),
                // Once its variable is solved, `fresh τ` would read as `fresh int`.
                Some(Condition::Fresh) => None,
                Some(condition) => {
                    if let Condition::InScope(_) = condition {
                        self.asked_scope.push(values.quote(&premise.slots[1]));
                    }
                    let failed = self.failed.pop_if(|it| *it == (depth, index as u32)).is_some();
                    let status = if failed { Status::Failed } else { Status::Holds };
                    Some(Node { status, ..self.quoted(premise, values) })
                }
            };
            tainted |= node.is_some_and(|node| node.status != Status::Holds);
            self.premises.extend(node);
        }
        let status = match self.failed.pop_if(|it| it.0 == depth) {
            Some(_) => Status::Failed,
            None if tainted => Status::Tainted,
            None => Status::Holds,
        };
        let premises: &[Node] = match self.premises[..] {
            [] => &[],
            [only] => std::slice::from_ref(self.arena.alloc(only)),
            _ => self.arena.alloc_extend(self.premises.iter().rev().copied()),
        };
        self.premises.clear();
        let node = self.judgment(rule.judgment, registers, outputs);
        self.derived.push(Node { rule: site.rule.0 + 1, status, premises, ..node });
    }

    pub fn no_rule(&mut self, judgment: usize, inputs: &[Term<'a>], outputs: &[Term<'a>]) {
        let node = self.judgment(judgment, inputs, outputs);
        self.derived.push(Node { status: Status::Failed, ..node });
    }

    /// Marks a premise. If it is a judgment, it was either `underived` or gave the wrong output.
    pub fn fail(&mut self, depth: usize, site: Site, known: Values<'_, 'a>, underived: bool) {
        let premises = &self.rules.rule(site.rule).premises;
        match premises
            .get(site.premise as usize)
            .filter(|it| self.rules.judgment(it.form).is_some())
        {
            None => self.failed.push((depth, site.premise)),
            Some(premise) if underived => {
                let node = self.quoted(premise, known);
                self.derived.push(Node { status: Status::Failed, ..node });
            }
            Some(premise) => {
                let sorts = &self.rules.grammar.production(premise.form).slots;
                let output =
                    premise.outputs.iter().find(|&&slot| !self.rules.grammar.is_map(sorts[slot]));
                self.fail_root(known.quote(&premise.slots[*output.unwrap_or(&premise.outputs[0])]));
            }
        }
    }

    /// Marks the judgment that was derived last, which should have given `needed`.
    pub fn fail_root(&mut self, needed: Term<'a>) {
        self.terms.push(needed);
        if let Some(node) = self.derived.last_mut() {
            (node.status, node.needed) = (Status::Failed, self.terms.len() as u32);
        }
    }
}
