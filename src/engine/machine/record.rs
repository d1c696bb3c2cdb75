//! Builds the derivation as the machine concludes rules.
//!
//! Side conditions leave nothing behind while a rule runs. Their nodes are made when it ends, from
//! its metavariables.

use super::code::Site;
use super::operand::Values;
use crate::core::rules::RuleSet;
use crate::core::term::Term;
use crate::engine::derivation::{Builder, Derivation, Node, Status};

pub(super) struct Recorder<'a> {
    rules: &'a RuleSet,
    pub builder: Builder<'a>,
    /// The judgments derived for the rules that have not ended.
    derived: Vec<Node<'a>>,
    /// The failed side conditions of those rules, each with its rule's depth.
    failed: Vec<(usize, u32)>,
    premises: Vec<Node<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct Checkpoint {
    terms: usize,
    derived: usize,
    failed: usize,
}

impl<'a> Recorder<'a> {
    pub fn new(rules: &'a RuleSet, builder: Builder<'a>) -> Self {
        Self { rules, builder, derived: Vec::new(), failed: Vec::new(), premises: Vec::new() }
    }

    /// Makes room for the derivation of a phrase of so many bytes, which saves moving it as it
    /// grows.
    pub fn expect(&mut self, bytes: usize) {
        // It is only a guess, so it must leave room for what is needed.
        self.builder.terms.reserve(bytes.min(1 << 23) * 5 / 4);
    }

    /// How many nodes have been made.
    pub fn count(&self) -> usize {
        self.builder.count
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            terms: self.builder.terms.len(),
            derived: self.derived.len(),
            failed: self.failed.len(),
        }
    }

    pub fn restore(&mut self, checkpoint: Checkpoint) {
        self.builder.terms.truncate(checkpoint.terms);
        self.derived.truncate(checkpoint.derived);
        self.failed.truncate(checkpoint.failed);
    }

    pub fn finish(mut self) -> Option<Derivation<'a>> {
        Some(self.builder.finish(self.derived.pop()?))
    }

    /// Adds a judgment that the solver has derived.
    pub fn derived(&mut self, node: Node<'a>) {
        self.derived.push(node);
    }

    /// Adds a judgment that was not tried, since it holds a `?`.
    pub fn unsure(&mut self, goal: &Term<'a>) {
        let node = self.builder.leaf(goal.head(), goal.children());
        self.derived.push(Node { status: Status::PremiseFailed, ..node });
    }

    fn judgment(&mut self, judgment: usize, inputs: &[Term<'a>], outputs: &[Term<'a>]) -> Node<'a> {
        let judgment = &self.rules.judgments[judgment];
        let mut given = 0;
        let slots = (0..judgment.slots.len()).map(|slot| {
            let is_output = judgment.outputs.get(given) == Some(&slot);
            given += usize::from(is_output);
            if is_output { &outputs[given - 1] } else { &inputs[slot - given] }.clone()
        });
        self.builder.leaf(judgment.form, slots)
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
        let mut has_failed_premise = false;
        for (index, premise) in rule.premises.iter().enumerate().take(site.premise as usize).rev() {
            let node = match self.rules.grammar.condition(premise.form) {
                None => self.derived.pop(),
                Some(condition) => {
                    let failed =
                        self.failed.pop_if(|failed| *failed == (depth, index as u32)).is_some();
                    let status = if failed { Status::Failed } else { Status::Holds };
                    self.builder
                        .condition(condition, premise, |slot| values.quote(slot))
                        .map(|node| Node { status, ..node })
                }
            };
            has_failed_premise |= node.is_some_and(|node| node.status != Status::Holds);
            let shown = |node| self.builder.shown(node, premise, |slot| values.quote(slot));
            self.premises.extend(node.and_then(shown));
        }
        let status = match self.failed.pop_if(|failed| failed.0 == depth) {
            Some(_) => Status::Failed,
            None if has_failed_premise => Status::PremiseFailed,
            None => Status::Holds,
        };
        let premises = self.builder.premises(rule, self.premises.drain(..).rev());
        let node = self.judgment(rule.judgment, registers, outputs);
        self.derived.push(Node { status, ..node.by(site.rule, premises) });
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
            .filter(|premise| self.rules.judgment(premise.form).is_some())
        {
            None => self.failed.push((depth, site.premise)),
            Some(premise) if underived => {
                let node = self
                    .builder
                    .leaf(premise.form, premise.slots.iter().map(|slot| known.quote(slot)));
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
        self.builder.terms.push(needed);
        if let Some(node) = self.derived.last_mut() {
            (node.status, node.needed) = (Status::Failed, self.builder.terms.len() as u32);
        }
    }
}
