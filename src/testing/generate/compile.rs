//! Puts the steps of a rule's clause in the order that lets types flow down to the leaves, and gives
//! the rule its weights.
//!
//! Invariant: a step that reads a context comes after the one that makes it. Apart from that,
//! equations, lookups and tables go first, since they choose the types that phrases must then have.

use super::graph::{Nesting, RuleGraph, is_block};
use crate::core::builtin::Condition;
use crate::core::grammar::{Pattern, Role, Shape};
use crate::core::rules::{Action, Claim, Clause, Consequence, Metavariable, Rule, RuleSet, Step};
use crate::core::term::Constructor;

/// A rule, or some claims, as the generator runs it.
#[derive(Default)]
pub(super) struct Compiled {
    pub clause: Clause,
    /// For each step.
    pub budgets: Vec<SizeBudget>,
    /// Each slot of the conclusion that is no metavariable, with its constructor.
    pub heads: Vec<(usize, Constructor)>,
    pub weights: Weights,
}

/// What decides how often a rule is chosen.
#[derive(Clone, Copy, Default)]
pub(super) struct Weights {
    pub base: u32,
    /// It uses up one unit of size: it guesses, or writes a construct other than a block.
    pub takes_size: bool,
    /// It passes its size on to premises that can take up as much as it can.
    pub grows: bool,
    /// It is to be avoided once the size is used up.
    pub is_costly: bool,
    pub is_chain: bool,
    pub declares: bool,
    /// It is for a name that every program must declare, which is best done last.
    pub is_demanded: bool,
}

/// How much of its rule's size a premise gets.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum SizeBudget {
    /// None, since its derivations are bounded.
    Bounded,
    /// Next to none: it is a table over types or lists.
    Table,
    /// A little, which is not counted: it is an expression among statements.
    Expression,
    /// Mostly none, since it is one statement of many.
    Statement,
    /// Little, or much: it is one of a program's functions and variables.
    Definition,
    /// Some of what is left, which this many later premises share in.
    Share(u32),
}

struct RuleCompiler<'c> {
    rules: &'c RuleSet,
    graph: &'c RuleGraph<'c>,
    metavariables: &'c [Metavariable],
    /// The judgment that the premises are for, if any.
    caller: Option<usize>,
    /// Which metavariables hold their context by now.
    ready: Vec<bool>,
}

impl Compiled {
    pub fn rule(rules: &RuleSet, graph: &RuleGraph<'_>, rule: &Rule) -> Self {
        let (metavariables, ready) =
            (&rule.metavariables[..], vec![false; rule.metavariables.len()]);
        let mut compiler =
            RuleCompiler { rules, graph, metavariables, caller: Some(rule.judgment), ready };
        compiler.provide(rule.conclusion.input_patterns());
        let mut compiled = compiler.compile(&rule.clause, &Vec::from_iter(&rule.premises));
        let is_item = graph.is_chain(rule) && graph.nesting[rule.judgment] == Nesting::Statements;
        let item = |callee| {
            is_item.then(|| {
                if graph.leads_to(callee, rule.judgment) {
                    SizeBudget::Statement
                } else {
                    SizeBudget::Definition
                }
            })
        };
        let grows = compiled.divide_size(graph, graph.nesting[rule.judgment], &item);
        let heads = rule
            .clause
            .conclusion
            .iter()
            .enumerate()
            .filter_map(|(slot, pattern)| Some((slot, pattern.head()?)));
        Self {
            heads: heads.collect(),
            weights: Weights::new(rules, graph, rule, grows),
            ..compiled
        }
    }

    /// Steps that make some claims true.
    pub fn claims(
        rules: &RuleSet,
        graph: &RuleGraph<'_>,
        metavariables: &[Metavariable],
        claims: &[&Claim],
    ) -> Self {
        let mut compiler = RuleCompiler {
            rules,
            graph,
            metavariables,
            caller: None,
            ready: vec![true; metavariables.len()],
        };
        let mut compiled = compiler.compile(
            &Clause::new(&rules.grammar, metavariables, claims.iter().copied(), None),
            claims,
        );
        compiled.divide_size(graph, Nesting::Phrases, &|_| None);
        compiled
    }

    /// Divides the size among the premises that can take up most, and says whether that is `own`.
    fn divide_size(
        &mut self,
        graph: &RuleGraph<'_>,
        own: Nesting,
        item: &dyn Fn(usize) -> Option<SizeBudget>,
    ) -> bool {
        let calls =
            self.clause.steps.iter().zip(&mut self.budgets).filter_map(|(step, budget)| match step
                .action
            {
                Action::Derive(callee) if *budget == SizeBudget::Expression => {
                    Some((callee, budget))
                }
                _ => None,
            });
        let mut calls: Vec<_> = calls.collect();
        let most =
            calls.iter().map(|(callee, _)| graph.nesting[*callee]).max().unwrap_or(Nesting::Finite);
        // An annotation nests as an expression does, but has far fewer rules to try.
        let broadest = calls.iter().map(|(callee, _)| graph.breadth(*callee)).max().unwrap_or(0);
        let mut later = 0;
        for (callee, budget) in calls.iter_mut().rev() {
            if graph.nesting[*callee] == most && 3 * graph.breadth(*callee) > broadest {
                **budget = item(*callee).filter(|_| later > 0).unwrap_or(SizeBudget::Share(later));
                later += 1;
            }
        }
        most > Nesting::Finite && most >= own
    }
}

impl Weights {
    fn new(rules: &RuleSet, graph: &RuleGraph<'_>, rule: &Rule, grows: bool) -> Self {
        let is_lookup =
            |premise: &&Claim| rules.grammar.condition(premise.form) == Some(Condition::Lookup);
        // A rule with more to check has more ways to be wrong, and one with a lookup uses a variable.
        let interest = rule.premises.len() + rule.premises.iter().filter(is_lookup).count();
        let holds_statements = graph.nesting[rule.judgment] == Nesting::Statements;
        let construct = graph.construct(&rule.conclusion);
        let guesses = rules.judgments[rule.judgment].is_relation
            && rule.descent.is_none()
            && construct.is_none();
        let base = match graph.height(rule) {
            u32::MAX => 0,
            _ if graph.is_loop(rule) => 1,
            _ if guesses => 2,
            _ if grows => 6,
            _ => 2 - u32::from(holds_statements) + 2 * interest.min(4) as u32,
        };
        let takes_size = guesses
            || construct.is_some_and(|head| !(holds_statements && is_block(&rules.grammar, head)));
        let is_lowest = graph.height(rule) == graph.heights[rule.judgment];
        Self {
            base,
            takes_size,
            grows,
            is_costly: grows && (takes_size || holds_statements) && !is_lowest,
            is_chain: holds_statements && graph.is_chain(rule),
            declares: holds_statements && graph.declares(rule),
            is_demanded: graph.is_demanded(rule),
        }
    }
}

impl RuleCompiler<'_> {
    fn provide<'p>(&mut self, patterns: impl Iterator<Item = &'p Pattern>) {
        patterns
            .flat_map(Pattern::variables)
            .for_each(|variable| self.ready[variable.index()] = true);
    }

    fn compile(&mut self, clause: &Clause, premises: &[&Claim]) -> Compiled {
        let (mut waiting, mut order) = (Vec::from_iter(0..premises.len()), Vec::new());
        while !waiting.is_empty() {
            let next = waiting.remove(
                waiting.iter().position(|&index| self.is_early(premises[index])).unwrap_or(0),
            );
            self.provide(premises[next].slots.iter());
            order.push(next);
        }
        // Any term is fresh, and any can be read or written.
        let constrains = |step: &&Step| {
            premises.get(step.premise).is_none_or(|premise| {
                let condition = self.rules.grammar.condition(premise.form);
                premise.consequence() != Consequence::Warn
                    && !matches!(
                        condition,
                        Some(Condition::Fresh | Condition::Read | Condition::Write)
                    )
            })
        };
        let mut steps: Vec<Step> = clause.steps.iter().filter(constrains).cloned().collect();
        steps.sort_by_key(|step| {
            let turn = order.iter().position(|&index| index == step.premise).unwrap_or(order.len());
            let grammar = &self.rules.grammar;
            let splits = step.premise == premises.len()
                && clause.guards > 0
                && grammar.sort(grammar.production(step.head).sort).is_split;
            (
                step.action != Action::Decide(Condition::Equal),
                !splits,
                turn,
                !matches!(step.action, Action::Apply(_)),
            )
        });
        let budget = |step: &Step| match step.action {
            Action::Derive(callee) if self.graph.nesting[callee] > Nesting::Finite => {
                if self.is_table(callee) { SizeBudget::Table } else { SizeBudget::Expression }
            }
            _ => SizeBudget::Bounded,
        };
        let (budgets, clause) =
            (steps.iter().map(budget).collect(), Clause { steps, guards: 0, ..clause.clone() });
        Compiled { clause, budgets, ..Compiled::default() }
    }

    fn is_table(&self, callee: usize) -> bool {
        self.graph.is_plain(callee)
            && (self.graph.nesting[callee] == Nesting::Finite
                || self.caller.is_some_and(|caller| !self.graph.is_plain(caller)))
    }

    fn is_early(&self, premise: &Claim) -> bool {
        let grammar = &self.rules.grammar;
        let chooses = match *grammar.role(premise.form) {
            Role::Judgment(callee) => self.is_table(callee),
            Role::Condition(condition) => condition == Condition::Lookup,
            _ => false,
        };
        let must_wait = |pattern: &Pattern| match pattern.shape {
            Shape::Variable(variable) => {
                !self.ready[variable.index()]
                    && grammar.is_map(self.metavariables[variable.index()].sort)
            }
            Shape::Node(head, _) => matches!(grammar.role(head), Role::Operation(_)),
            Shape::Atom(_) => false,
        };
        chooses && !premise.input_patterns().flat_map(Pattern::descendants).any(must_wait)
    }
}
