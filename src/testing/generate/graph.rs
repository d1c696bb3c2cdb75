//! What the shape of a language's rules says about how to build good programs from them.
//!
//! Invariant: nothing here changes which programs can be generated, only how likely each is.

use fixedbitset::FixedBitSet;

use super::focus::{FEW, asked_for};
use crate::core::builtin::Condition;
use crate::core::grammar::{Grammar, Part, Pattern, SortId};
use crate::core::rules::{Action, Claim, Kind, Rule, RuleSet};
use crate::core::term::Constructor;

/// How much of a program's size the derivations of a judgment can take up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Nesting {
    /// They are bounded.
    Finite,
    /// They nest, as expressions do.
    Phrases,
    /// They hold statements that nest.
    Statements,
}

pub(super) struct RuleGraph<'r> {
    rules: &'r RuleSet,
    /// The judgments that each judgment leads to, itself among them.
    reachable: Vec<FixedBitSet>,
    pub nesting: Vec<Nesting>,
    /// The height of each judgment's lowest derivation, side conditions aside.
    pub heights: Vec<u32>,
    /// The constructs whose evaluation comes back to themselves.
    loops: Vec<Constructor>,
    /// The statements after which a sequence does not go on.
    exits: Vec<Constructor>,
}

/// Whether a production does nothing but bracket statements.
pub(crate) fn is_block(grammar: &Grammar, head: Constructor) -> bool {
    let production = grammar.production(head);
    let holds_chain = |&sort: &SortId| {
        grammar.members(sort).any(|member| grammar.production(member).joins_statements())
    };
    let is_bracket = |part: Option<&Part>| part.is_some_and(|part| part.symbol.token().is_some());
    is_bracket(production.parts.first())
        && !production.slots.is_empty()
        && production.slots.iter().all(holds_chain)
}

impl<'r> RuleGraph<'r> {
    pub fn new(rules: &'r RuleSet) -> Self {
        let count = rules.judgments.len();
        let reachable =
            (0..count).map(|judgment| rules.reachable(judgment).into_iter().collect()).collect();
        let (nesting, heights) = (Vec::new(), vec![u32::MAX; count]);
        let (loops, exits) = Default::default();
        let mut graph = Self { rules, reachable, nesting, heights, loops, exits };
        graph.nesting = graph.find_nesting();
        graph.find_heights();
        graph.loops = graph.find_loops();
        graph.exits = graph.find_exits();
        graph
    }

    pub fn leads_to(&self, from: usize, to: usize) -> bool {
        self.reachable[from].contains(to)
    }

    /// How many rules the derivations of a judgment can use.
    pub fn breadth(&self, judgment: usize) -> usize {
        self.reachable[judgment].ones().map(|callee| self.rules.judgments[callee].rules.len()).sum()
    }

    /// Whether a rule is for a name that another rule looks up, as one for `main` is.
    pub fn is_demanded(&self, rule: &Rule) -> bool {
        let grammar = &self.rules.grammar;
        let lookups = self
            .rules
            .rules
            .iter()
            .flat_map(|rule| &rule.premises)
            .filter(|premise| grammar.condition(premise.form) == Some(Condition::Lookup));
        let mut names = lookups
            .map(|lookup| &lookup.slots[1])
            .filter(|key| key.head() == Some(Constructor::NAME));
        let equations = rule
            .premises
            .iter()
            .filter(|premise| grammar.condition(premise.form) == Some(Condition::Equal));
        let slots = equations.chain([&rule.conclusion]).flat_map(|claim| &claim.slots);
        let is_key = |name| slots.clone().any(|slot| slot == name);
        slots.clone().any(|slot| slot.head() == Some(Constructor::NAME)) && names.any(is_key)
    }

    /// Whether deriving a judgment involves no context, as a table of operators does not.
    pub fn is_plain(&self, judgment: usize) -> bool {
        let grammar = &self.rules.grammar;
        let slots = |callee: usize| &grammar.production(self.rules.judgments[callee].form).slots;
        !self.reachable[judgment].ones().flat_map(slots).any(|&sort| grammar.is_map(sort))
    }

    /// The phrase that a judgment speaks of.
    pub fn subject<'c>(&self, claim: &'c Claim) -> Option<&'c Pattern> {
        Some(&claim.slots[self.rules.judgment(claim.form)?.subject?])
    }

    /// The production of that phrase, unless it is a metavariable.
    pub fn construct(&self, claim: &Claim) -> Option<Constructor> {
        self.subject(claim)?.head()
    }

    /// Whether a rule is about a statement and those after it.
    pub fn is_chain(&self, rule: &Rule) -> bool {
        self.construct(&rule.conclusion)
            .is_some_and(|head| self.rules.grammar.production(head).joins_statements())
    }

    /// The productions that join statements which nest.
    pub fn chains(&self) -> Vec<Constructor> {
        let holds_statements = |rule: &&Rule| {
            self.nesting[rule.judgment] == Nesting::Statements && self.is_chain(rule)
        };
        self.rules
            .rules
            .iter()
            .filter(holds_statements)
            .filter_map(|rule| self.construct(&rule.conclusion))
            .collect()
    }

    pub fn is_loop(&self, rule: &Rule) -> bool {
        self.construct(&rule.conclusion).is_some_and(|head| self.loops.contains(&head))
    }

    /// Whether a rule is for a statement such as `return`. A jump leaves only its loop.
    pub fn is_exit(&self, rule: &Rule) -> bool {
        self.construct(&rule.conclusion).is_some_and(|head| self.exits.contains(&head))
            && !self.is_jump(rule)
    }

    /// Whether a rule needs a constant that only a loop's rule passes down, as one for `break` does.
    pub fn is_jump(&self, rule: &Rule) -> bool {
        let is_equation =
            |premise: &&Claim| self.rules.grammar.condition(premise.form) == Some(Condition::Equal);
        let needed = rule.premises.iter().filter(is_equation).flat_map(|premise| &premise.slots);
        let loops = self.rules.rules_of(rule.judgment).filter(|own| self.is_loop(own));
        let bodies =
            loops.flat_map(|own| &own.premises).filter(|own| own.form == rule.conclusion.form);
        let passed = Vec::from_iter(bodies.flat_map(|body| &body.slots).filter_map(Pattern::head));
        needed.filter_map(Pattern::head).any(|head| passed.contains(&head))
    }

    /// Whether a rule binds a name of the program, itself or by a premise that holds no statements.
    pub fn declares(&self, rule: &Rule) -> bool {
        let extends =
            |rule: &Rule| self.rules.extensions(rule).any(|(_, key, _)| key.variable().is_some());
        let small = self.callees(rule).filter(|&callee| self.nesting[callee] < Nesting::Statements);
        let inner = small.flat_map(|callee| self.reachable[callee].ones());
        extends(rule)
            || inner
                .flat_map(|callee| &self.rules.judgments[callee].rules)
                .any(|&id| extends(self.rules.rule(id)))
    }

    /// The roots of the bindings that a rule looks up, itself or by premises that few rules derive.
    /// A statement counts those of all its expressions, unless it holds other statements.
    pub fn lookups(&self, rule: &Rule) -> FixedBitSet {
        let grammar = &self.rules.grammar;
        let is_simple = |rule: &&Rule| {
            self.callees(rule).all(|callee| self.nesting[callee] < Nesting::Statements)
        };
        let (mut heads, mut level) =
            (FixedBitSet::with_capacity(grammar.productions.len()), vec![rule]);
        for _ in 0..3 {
            level.retain(is_simple);
            for Rule { clause, .. } in &level {
                let lookups = clause
                    .steps
                    .iter()
                    .filter(|step| step.action == Action::Decide(Condition::Lookup));
                for result in lookups.filter_map(|step| step.result.as_ref()) {
                    match result.variable() {
                        Some(own) => {
                            heads.union_with(&grammar.sort(clause.sorts[own.index()]).members)
                        }
                        None => heads.extend(result.head().map(Constructor::index)),
                    }
                }
            }
            let callees = level.iter().flat_map(|rule| {
                let is_statement = self.nesting[rule.judgment] == Nesting::Statements;
                asked_for(self.rules, rule, if is_statement { usize::MAX } else { FEW })
            });
            level = callees.map(|id| self.rules.rule(id)).collect();
        }
        heads
    }

    pub fn leads_back(&self, rule: &Rule) -> bool {
        self.callees(rule).any(|callee| self.leads_to(callee, rule.judgment))
    }

    pub fn calls_itself(&self, rule: &Rule) -> bool {
        self.callees(rule).any(|callee| callee == rule.judgment)
    }

    /// Whether the loader made a judgment to go along a sequence.
    fn is_traversal(&self, judgment: usize) -> bool {
        self.rules.judgments[judgment].kind == Kind::Auxiliary
            && self.rules.rules_of(judgment).any(|rule| self.calls_itself(rule))
    }

    /// Whether a rule passes an item at which its traversal could also stop.
    pub fn picks(&self, rule: &Rule) -> bool {
        let stops_there = |other: &Rule| {
            !self.calls_itself(other)
                && self.construct(&other.conclusion) == self.construct(&rule.conclusion)
        };
        self.rules.rules_of(rule.judgment).any(stops_there)
    }

    /// Whether a rule of `check` asks for a judgment, and no derivation has that rule twice.
    pub fn is_outermost(&self, judgment: usize) -> bool {
        let roots = self.rules.check.iter().flat_map(|check| self.rules.rules_of(check.judgment));
        roots.into_iter().any(|root| {
            self.callees(root).any(|callee| callee == judgment)
                && !self.leads_to(judgment, root.judgment)
        })
    }

    /// Whether a rule is for a whole program, and no derivation has its judgment twice.
    pub fn is_root(&self, rule: &Rule) -> bool {
        self.rules.check.as_ref().is_some_and(|check| check.judgment == rule.judgment)
            && !self.rules.rules_of(rule.judgment).any(|own| self.leads_back(own))
    }

    /// Whether a rule gives any type to its one part, as an annotation does, and so fits everywhere.
    pub fn is_transparent(&self, rule: &Rule) -> bool {
        let (conclusion, judgment) = (&rule.conclusion, &self.rules.judgments[rule.judgment]);
        let mut parts = rule.premises.iter().filter(|premise| premise.form == conclusion.form);
        let is_same = |part: &Claim| {
            let mut slots = (0..part.slots.len()).filter(|&slot| Some(slot) != judgment.subject);
            slots.all(|slot| {
                part.slots[slot].variable().is_some() && part.slots[slot] == conclusion.slots[slot]
            })
        };
        !judgment.outputs.is_empty() && parts.next().is_some_and(is_same) && parts.next().is_none()
    }

    /// Whether a traversal asks a judgment about each item, which does not lead back to it.
    pub fn serves_items(&self, caller: usize, callee: usize) -> bool {
        self.is_traversal(caller) && !self.leads_to(callee, caller)
    }

    /// Whether a written rule is a leaf if its sequences are empty, as one for records is.
    pub fn recurs_only_in_sequences(&self, rule: &Rule) -> bool {
        let mut back =
            self.callees(rule).filter(|&callee| self.leads_to(callee, rule.judgment)).peekable();
        !self.rules.is_auxiliary(rule)
            && back.peek().is_some()
            && back.all(|callee| self.is_traversal(callee) && self.heights[callee] == 0)
    }

    pub fn height(&self, rule: &Rule) -> u32 {
        self.callees(rule).map(|callee| self.heights[callee].saturating_add(1)).max().unwrap_or(0)
    }

    fn callees(&self, rule: &Rule) -> impl Iterator<Item = usize> {
        rule.premises.iter().filter_map(|premise| self.rules.grammar.judgment(premise.form))
    }

    fn find_nesting(&self) -> Vec<Nesting> {
        let all = || self.rules.rules.iter();
        let (mut chains, mut others): (Vec<&Rule>, Vec<&Rule>) =
            all().filter(|rule| self.leads_back(rule)).partition(|rule| self.is_chain(rule));
        // A list of parameters is a chain too, but none of its items holds another.
        let nests = |chain: &&&Rule| {
            let returns = |from| self.leads_to(from, chain.judgment);
            self.callees(chain).filter(|&callee| returns(callee)).count() > 1
                && others.iter().any(|other| {
                    returns(other.judgment) && self.leads_to(chain.judgment, other.judgment)
                })
        };
        let nested: Vec<&Rule> = chains.iter().filter(nests).copied().collect();
        // A traversal takes up only what its items do.
        chains.retain(|rule| !self.is_traversal(rule.judgment));
        others.retain(|rule| !self.is_traversal(rule.judgment));
        let nesting = |judgment| {
            let leads =
                |rules: &[&Rule]| rules.iter().any(|rule| self.leads_to(judgment, rule.judgment));
            match (leads(&nested), leads(&chains) || leads(&others)) {
                (true, _) => Nesting::Statements,
                (false, true) => Nesting::Phrases,
                (false, false) => Nesting::Finite,
            }
        };
        (0..self.heights.len()).map(nesting).collect()
    }

    fn find_heights(&mut self) {
        let lowers = |graph: &Self, rule: &Rule| graph.height(rule) < graph.heights[rule.judgment];
        while self.rules.rules.iter().any(|rule| lowers(self, rule)) {
            for rule in &self.rules.rules {
                self.heights[rule.judgment] = self.heights[rule.judgment].min(self.height(rule));
            }
        }
    }

    /// A sequence goes on if its item gives a certain outcome, and an exit's rule gives another.
    fn find_exits(&self) -> Vec<Constructor> {
        let goes_on = |rule: &&Rule| self.is_chain(rule) && self.callees(rule).count() > 1;
        let items = self.rules.rules.iter().filter(goes_on).flat_map(|rule| rule.premises.first());
        let mut exits = Vec::new();
        for (item, judgment) in items.filter_map(|own| Some((own, self.rules.judgment(own.form)?)))
        {
            let differs = |claim: &&Claim| {
                let heads = |&slot: &usize| item.slots[slot].head().zip(claim.slots[slot].head());
                judgment.outputs.iter().filter_map(heads).any(|(wanted, given)| wanted != given)
            };
            let conclusions = judgment.rules.iter().map(|&id| &self.rules.rule(id).conclusion);
            exits.extend(conclusions.filter(differs).filter_map(|claim| self.construct(claim)));
        }
        exits
    }

    /// A loop's rule asks its own judgment of its own phrase again, or hands over to one that does.
    fn find_loops(&self) -> Vec<Constructor> {
        let checked = self.rules.checked();
        let repeats = |rule: &&Rule| {
            let is_same = |premise: &Claim| self.subject(premise) == self.subject(&rule.conclusion);
            // Subsumption also asks about its own phrase again.
            let is_evaluation =
                self.subject(&rule.conclusion).is_some() && !checked.contains(&rule.judgment);
            (self.construct(&rule.conclusion).is_some() || is_evaluation)
                && rule
                    .premises
                    .iter()
                    .any(|premise| premise.form == rule.conclusion.form && is_same(premise))
        };
        let repeating: Vec<&Rule> = self.rules.rules.iter().filter(repeats).collect();
        let is_repeating = |claim: &Claim| {
            let matches = |rule: &&Rule| {
                let construct = self.construct(&rule.conclusion);
                rule.conclusion.form == claim.form
                    && construct.is_none_or(|head| Some(head) == self.construct(claim))
            };
            repeating.iter().any(matches)
        };
        let looping = self.rules.rules.iter().filter(|rule| rule.premises.iter().any(is_repeating));
        looping.filter_map(|rule| self.construct(&rule.conclusion)).collect()
    }
}
