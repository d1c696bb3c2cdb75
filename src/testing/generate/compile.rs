//! Puts the steps of a rule's clause in the order that lets types flow down to the leaves, and gives
//! the rule its weights.
//!
//! Invariant: a step that reads a context comes after the one that makes it. Apart from that,
//! equations, lookups and tables go first, since they choose the types that phrases must then have.

use fixedbitset::FixedBitSet;

use super::graph::{Nesting, RuleGraph};
use super::weights::Weights;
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
    pub open_types: Vec<OpenType>,
    /// Each slot of the conclusion that is no metavariable, with its constructor.
    pub heads: Vec<(usize, Constructor)>,
    /// The step whose phrase the rule takes apart, with the constructor of the type that it needs.
    pub operand: Option<(usize, Constructor)>,
    /// As [`RuleGraph::lookups`].
    pub lookups: FixedBitSet,
    pub weights: Weights,
}

/// The only output of a step, if it is a type that is best chosen before its phrase.
pub(super) struct OpenType {
    pub step: usize,
    pub slot: usize,
    /// Whether a later step's rules take it apart, as a `match`'s cases do. If not, nothing else
    /// speaks of it.
    pub is_examined: bool,
}

/// How much of its rule's size a premise gets.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum SizeBudget {
    /// None, since its derivations are bounded.
    Bounded,
    /// Next to none: it is a table over types or lists.
    Table,
    /// A few items, which are not counted: it is a table that a program has once, as of its classes.
    Declarations,
    /// A little, which is not counted: it is an expression among statements.
    Expression,
    /// Mostly none, since it is one statement of many.
    Statement,
    /// Little, or much: it is one of a program's functions and variables.
    Definition,
    /// Some of what is left, which this many later premises share in.
    Share(u32),
    /// The same for a premise that does not lead back to its rule, such as a method's body.
    Part(u32),
    /// The rest: it is the phrase that follows a program's [`SizeBudget::Declarations`].
    Main,
}

impl SizeBudget {
    /// Whether its premise only chooses among a few answers.
    pub fn is_table(self) -> bool {
        matches!(self, Self::Bounded | Self::Table | Self::Declarations)
    }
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
        for (step, budget) in compiled.clause.steps.iter().zip(&mut compiled.budgets) {
            if let (Action::Derive(callee), SizeBudget::Share(later)) = (step.action, *budget)
                && !graph.leads_to(callee, rule.judgment)
            {
                *budget = SizeBudget::Part(later);
            } else if *budget == SizeBudget::Table && graph.is_root(rule) {
                *budget = SizeBudget::Declarations;
            }
        }
        if let [others @ .., last @ SizeBudget::Part(0)] = &mut compiled.budgets[..]
            && others.contains(&SizeBudget::Declarations)
        {
            *last = SizeBudget::Main;
        }
        let operand = compiled.clause.steps.iter().enumerate().find_map(|(index, step)| {
            let callee = rules.judgment(step.head).filter(|_| step.head == rule.conclusion.form)?;
            let (phrase, given) = (callee.subject?, &step.operands[*callee.outputs.first()?]);
            step.operands[phrase].variable().filter(|_| !given.children().is_empty())?;
            Some((index, given.head()?))
        });
        let heads = rule
            .clause
            .conclusion
            .iter()
            .enumerate()
            .filter_map(|(slot, pattern)| Some((slot, pattern.head()?)));
        Self {
            heads: heads.collect(),
            operand,
            lookups: graph.lookups(rule),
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
        Compiled { open_types: self.open_types(&clause), clause, budgets, ..Compiled::default() }
    }

    fn open_types(&self, clause: &Clause) -> Vec<OpenType> {
        let grammar = &self.rules.grammar;
        let patterns =
            clause.steps.iter().flat_map(|step| step.operands.iter().chain(&step.result));
        let variables =
            Vec::from_iter(patterns.chain(&clause.conclusion).flat_map(Pattern::variables));
        let open = |(index, step): (usize, &Step)| {
            let &[slot] = &self.rules.judgment(step.head)?.outputs[..] else { return None };
            let output = step.operands[slot].variable()?;
            let mut heads = grammar.members(clause.sorts[output.index()]);
            let examines = |later: &Step| {
                let is_given = |&slot: &usize| later.operands[slot].variable() == Some(output);
                grammar.judgment(later.head).is_some_and(|callee| {
                    !self.graph.is_plain(callee)
                        && self.rules.judgments[callee].inputs.iter().any(is_given)
                })
            };
            let mentions = variables.iter().filter(|&&own| own == output).count();
            let is_examined = mentions == 2 && clause.steps[index + 1..].iter().any(examines);
            ((mentions == 1 || is_examined)
                && heads.any(|head| grammar.production(head).slots.len() > 1))
            .then_some(OpenType { step: index, slot, is_examined })
        };
        clause.steps.iter().enumerate().filter_map(open).collect()
    }

    fn is_table(&self, callee: usize) -> bool {
        self.graph.is_plain(callee)
            && (self.graph.nesting[callee] == Nesting::Finite
                || self.caller.is_some_and(|caller| {
                    !self.graph.is_plain(caller) || self.graph.serves_items(caller, callee)
                }))
    }

    fn is_early(&self, premise: &Claim) -> bool {
        let grammar = &self.rules.grammar;
        let chooses = match *grammar.role(premise.form) {
            // A `not` chooses nothing, and can be judged only once its phrases are there.
            Role::Judgment(callee) => {
                self.is_table(callee)
                    && !self.rules.rules_of(callee).any(|rule| self.rules.is_negation(rule))
            }
            Role::Condition(condition) => condition == Condition::Lookup,
            _ => false,
        };
        let must_wait = |pattern: &Pattern| match pattern.shape {
            Shape::Variable(variable) => {
                !self.ready[variable.index()]
                    && grammar.is_map(self.metavariables[variable.index()].sort)
            }
            Shape::Node(head, ref operands) => grammar.is_operation(head) && !operands.is_empty(),
            Shape::Atom(_) => false,
        };
        chooses && !premise.input_patterns().flat_map(Pattern::descendants).any(must_wait)
    }
}
