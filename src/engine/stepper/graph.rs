//! Every configuration that steps can lead to, with equal ones merged.

use super::{Cursor, Stepper};
use crate::core::hashing::Distinct;
use crate::core::rules::RuleId;
use crate::core::term::Term;
use crate::engine::Limit;
use crate::engine::solver::Wanted;

pub(crate) struct Graph<'a> {
    /// The nearest to the start first.
    pub nodes: Vec<Term<'a>>,
    /// The steps from each node. Where a limit was passed, the last nodes have no list.
    pub edges: Vec<Vec<Edge<'a>>>,
    pub limit: Option<Limit>,
}

#[derive(PartialEq)]
pub(crate) struct Edge<'a> {
    pub target: usize,
    pub rule: RuleId,
    pub labels: Vec<Term<'a>>,
}

impl<'a> Stepper<'_, 'a> {
    /// Takes every step from the start and from what that leads to, up to `fuel` configurations.
    pub fn explore(&mut self, start: Term<'a>, fuel: u64) -> Graph<'a> {
        let reduction = &self.strategy.reduction;
        let (mut nodes, mut edges) = (Distinct::new(self.descent.solver.grammar()), Vec::new());
        nodes.add(start);
        let limit = loop {
            let Some(node) = nodes.terms.get(edges.len()) else { break None };
            let (mut cursor, mut own) = (Cursor::at(node.clone()), Vec::new());
            let (hashed, mut steps) = (nodes.steps, Vec::new());
            let out_of_fuel = Limit::Terms(edges.len() as u64);
            if let Err(limit) =
                self.search(&mut cursor, Wanted::Every, &mut |step| steps.push(step))
            {
                break limit.or(Some(out_of_fuel));
            }
            if edges.len() as u64 == fuel {
                break Some(out_of_fuel);
            }
            for step in steps {
                let target = reduction.target(&step.judgment);
                let phrase = step.frames.plug(target.child(reduction.subject));
                let (target, _) = nodes.add(target.with_child(reduction.subject, phrase));
                let labels = reduction.labels.iter().map(|&slot| step.judgment.child(slot));
                let edge = Edge { target, rule: step.rule, labels: labels.collect() };
                own.extend((!own.contains(&edge)).then_some(edge));
            }
            self.descent.solver.spend(nodes.steps - hashed);
            edges.push(own);
        };
        Graph { nodes: nodes.terms, edges, limit }
    }
}

impl Graph<'_> {
    /// Whether some steps lead back to where they started.
    pub fn has_cycle(&self) -> bool {
        let mut entries = vec![0_usize; self.nodes.len()];
        self.edges.iter().flatten().for_each(|edge| entries[edge.target] += 1);
        let mut free = Vec::from_iter((entries[0] == 0).then_some(0));
        while let Some(node) = free.pop() {
            for edge in self.edges.get(node).into_iter().flatten() {
                entries[edge.target] -= 1;
                free.extend((entries[edge.target] == 0).then_some(edge.target));
            }
        }
        entries.iter().any(|&count| count > 0)
    }
}
