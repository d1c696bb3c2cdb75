//! Every configuration that steps can lead to, with equal ones merged.
//!
//! The configurations of a graph have most of their parts in common. So each part that a step makes
//! is stored once, and its own steps are found once for each store.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Stepper;
use crate::core::hashing::Distinct;
use crate::core::rules::RuleId;
use crate::core::term::Term;
use crate::engine::Limit;
use crate::engine::solver::{Applied, Wanted};
use crate::stack::deep;

pub(crate) struct Graph<'a> {
    /// The nearest to the start first.
    pub nodes: Vec<Term<'a>>,
    /// The steps from each node. Where a limit was passed, the last nodes have no list.
    pub edges: Vec<Vec<Edge<'a>>>,
    pub limit: Option<Limit>,
}

/// A step to a node, or before the nodes are numbered, to a [`Pair`].
#[derive(Clone, PartialEq)]
pub(crate) struct Edge<'a, Target = usize> {
    pub target: Target,
    pub rule: RuleId,
    pub labels: Vec<Term<'a>>,
}

/// A configuration, by the numbers of its subject and of all the rest. A final term is a rest.
type Pair = [usize; 2];

type Steps<'a> = Rc<[Edge<'a, Pair>]>;

struct Explorer<'e, 's, 'a> {
    stepper: &'e mut Stepper<'s, 'a>,
    terms: Distinct<'a>,
    /// The steps of a part, by its address, the number of the rest, and the list of moves. Each
    /// part is inside one of `terms`, so its address is not used again.
    known: FxHashMap<[usize; 3], Steps<'a>>,
}

impl<'a> Stepper<'_, 'a> {
    /// Takes every step from the start and from what that leads to, up to `fuel` configurations.
    pub fn explore(&mut self, start: Term<'a>, fuel: u64) -> Graph<'a> {
        let (subject, grammar) = (self.traversal.reduction.subject, self.descent.solver.grammar());
        let (terms, known) = (Distinct::new(grammar), FxHashMap::default());
        let mut explorer = Explorer { stepper: self, terms, known };
        let mut pairs = vec![explorer.pair(&start)];
        let (mut numbers, mut edges) = (FxHashMap::from_iter([(pairs[0], 0)]), Vec::new());
        let limit = loop {
            let Some(&[part, rest]) = pairs.get(edges.len()) else { break None };
            let out_of_fuel = Limit::Terms(edges.len() as u64);
            let part = explorer.terms.terms[part].clone();
            let steps = match explorer
                .stepper
                .free_memory()
                .and_then(|()| explorer.steps(&part, rest, 0))
            {
                Ok(_) if edges.len() as u64 == fuel => break Some(out_of_fuel),
                Ok(steps) => steps,
                Err(limit) => break limit.or(Some(out_of_fuel)),
            };
            let numbered = steps.iter().map(|Edge { target, rule, labels }| {
                let target = *numbers.entry(*target).or_insert_with(|| {
                    pairs.push(*target);
                    pairs.len() - 1
                });
                Edge { target, rule: *rule, labels: labels.clone() }
            });
            edges.push(numbered.collect());
        };
        let terms = explorer.terms.terms;
        let node = |&[part, rest]: &Pair| match terms[rest].head() == start.head() {
            true => terms[rest].with_child(subject, terms[part].clone()),
            false => terms[rest].clone(),
        };
        Graph { nodes: pairs.iter().map(node).collect(), edges, limit }
    }
}

impl<'a> Explorer<'_, '_, 'a> {
    fn number(&mut self, term: Term<'a>) -> usize {
        let (before, (number, _)) = (self.terms.steps, self.terms.add(term));
        self.stepper.descent.solver.spend(self.terms.steps - before);
        number
    }

    fn pair(&mut self, configuration: &Term<'a>) -> Pair {
        let reduction = &self.stepper.traversal.reduction;
        let parts = match configuration.head() == reduction.form {
            true => [
                configuration.child(reduction.subject),
                configuration.with_child(reduction.subject, Term::ERROR),
            ],
            false => [Term::ERROR, configuration.clone()],
        };
        parts.map(|term| self.number(term))
    }

    /// The distinct steps of a part by a list of moves. The error is as [`Stepper::search`] has it.
    fn steps(
        &mut self,
        part: &Term<'a>,
        rest: usize,
        list: usize,
    ) -> Result<Steps<'a>, Option<Limit>> {
        let key = part.address().map(|address| [address, rest, list]);
        if let Some(known) = key.and_then(|key| self.known.get(&key)) {
            return Ok(known.clone());
        }
        let (reduction, moves) = (&self.stepper.traversal.reduction, &self.stepper.traversal.moves);
        if self.terms.terms[rest].head() != reduction.form {
            return Ok(Steps::default());
        }
        let goal = self.terms.terms[rest].with_child(reduction.subject, part.clone());
        let mut steps: Vec<Edge<'a, Pair>> = Vec::new();
        for next in moves.lists[list].iter().filter(|own| own.is_for(part)) {
            let earlier = steps.len();
            match (self.stepper.attempt(next, &goal, Wanted::Every)?, next.inwards) {
                (Applied::Passes, Some((slot, list))) => {
                    for step in deep(|| self.steps(&part.child(slot), rest, list))?.iter() {
                        let child = self.terms.terms[step.target[0]].clone();
                        let target = [self.number(part.with_child(slot, child)), step.target[1]];
                        if !steps[..earlier]
                            .iter()
                            .any(|own| own.target == target && own.is_like(step))
                        {
                            steps.push(Edge { target, ..step.clone() });
                        }
                    }
                }
                (Applied::Answers(answers), _) => {
                    for answer in answers {
                        let target = self.pair(&reduction.target(&answer.judgment));
                        let labels =
                            reduction.labels.iter().map(|&slot| answer.judgment.child(slot));
                        let step =
                            Edge { target, rule: answer.redex.rule, labels: labels.collect() };
                        steps.extend((!steps.contains(&step)).then_some(step));
                    }
                }
                _ => {}
            }
        }
        let steps: Steps<'a> = steps.into();
        self.known.extend(key.map(|key| (key, steps.clone())));
        Ok(steps)
    }
}

impl<Target> Edge<'_, Target> {
    fn is_like(&self, other: &Self) -> bool {
        self.rule == other.rule && self.labels == other.labels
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
