//! A rule as steps that build its phrase, in the order that lets types flow down to the leaves.
//!
//! Invariant: a step that reads a context comes after the one that makes it. Apart from that,
//! equations, lookups and tables go first, since they choose the types that phrases must then have.

use super::domains::{Domain, Domains};
use super::heap::Template;
use super::survey::{Reach, Survey, is_block};
use crate::grammar::{Comparison, Condition, Operation, Pattern, Role, Shape, SortId};
use crate::rules::{Claim, Consequence, Metavariable, Rule, RuleId, RuleSet};
use crate::term::{Atom, Constructor};

#[derive(Default)]
pub(super) struct Recipe {
    /// The rule's metavariables, then the result of each operation.
    pub variables: Vec<Domain>,
    pub conclusion: Vec<Template>,
    /// Each slot of the conclusion that is no metavariable, with its constructor.
    pub heads: Vec<(u32, Constructor)>,
    pub steps: Vec<Step>,
    pub unless: Vec<RuleId>,
    pub temper: Temper,
}

/// What decides how often a rule is chosen.
#[derive(Clone, Copy, Default)]
pub(super) struct Temper {
    pub weight: u32,
    /// It writes a construct other than a block, which uses up one unit of size.
    pub writes: bool,
    /// It passes its size on to premises that can take up as much as it can.
    pub grows: bool,
    /// It is to be avoided once the size is used up.
    pub is_costly: bool,
    pub is_chain: bool,
    pub declares: bool,
    /// It is for a name that every program must declare, which is best done last.
    pub is_demanded: bool,
}

pub(super) struct Step {
    pub action: Action,
    /// The premise that it comes from. The index past the last stands for the conclusion.
    pub premise: usize,
}

pub(super) enum Action {
    Unify(Template, Template),
    Derive(usize, Vec<Template>, Share),
    /// The context, the key and the value.
    Lookup([Template; 3]),
    Test(Condition, [Template; 2]),
    /// An operation, its arguments, and the variable that takes its result.
    Apply(Constructor, Operation, Vec<Template>, u32),
}

/// How much of its rule's size a premise gets.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Share {
    /// None, since its derivations are bounded.
    Bounded,
    /// Next to none: it is a table over types or lists.
    Table,
    /// A little, which is not counted: it is an expression among statements.
    Aside,
    /// Mostly none, since it is one statement of many.
    Item,
    /// Little, or much: it is one of a program's functions and variables.
    Unit,
    /// Some of what is left, which this many later premises share in.
    Part(u32),
}

struct Cook<'c> {
    rules: &'c RuleSet,
    survey: &'c Survey<'c>,
    domains: &'c Domains,
    metavariables: &'c [Metavariable],
    recipe: Recipe,
    /// Which metavariables hold their context by now.
    ready: Vec<bool>,
}

impl Recipe {
    pub fn for_rule(rules: &RuleSet, survey: &Survey<'_>, domains: &Domains, rule: &Rule) -> Self {
        let mut cook = Cook::new(rules, survey, domains, &rule.metavariables);
        cook.provide(rule.conclusion.input_patterns());
        cook.premises(&rule.premises.iter().enumerate().collect::<Vec<_>>(), Some(rule.judgment));
        let slots = rule.conclusion.slots.iter();
        let mut conclusion: Vec<_> =
            slots.map(|it| cook.template(it, rule.premises.len())).collect();
        let mut seen = vec![false; cook.recipe.variables.len()];
        conclusion.iter_mut().for_each(|template| mark_first(template, &mut seen));
        let heads = (0..).zip(&conclusion).filter_map(|(slot, template)| match template {
            Template::Leaf(Atom { head, .. }) | Template::Node(head, _) => Some((slot, *head)),
            Template::Variable(_) | Template::First(_) => None,
        });
        let is_item = survey.is_chain(rule) && survey.reach[rule.judgment] == Reach::Statements;
        let item = |callee| {
            is_item.then(|| {
                if survey.leads_to(callee, rule.judgment) { Share::Item } else { Share::Unit }
            })
        };
        let grows = cook.share(survey.reach[rule.judgment], &item);
        let temper = temper(rules, survey, rule, grows);
        Recipe {
            heads: heads.collect(),
            conclusion,
            unless: rule.unless.clone(),
            temper,
            ..cook.recipe
        }
    }

    /// Steps that make some claims true, each given with its place among its fellows.
    pub fn for_claims(
        rules: &RuleSet,
        survey: &Survey<'_>,
        domains: &Domains,
        metavariables: &[Metavariable],
        claims: &[(usize, &Claim)],
    ) -> Self {
        let mut cook = Cook::new(rules, survey, domains, metavariables);
        cook.ready.fill(true);
        cook.premises(claims, None);
        cook.share(Reach::Phrases, &|_| None);
        cook.recipe
    }
}

fn temper(rules: &RuleSet, survey: &Survey<'_>, rule: &Rule, grows: bool) -> Temper {
    let is_lookup = |it: &&Claim| rules.grammar.condition(it.form) == Some(Condition::Lookup);
    // A rule with more to check has more ways to be wrong, and one with a lookup uses a variable.
    let interest = rule.premises.len() + rule.premises.iter().filter(is_lookup).count();
    let holds_statements = survey.reach[rule.judgment] == Reach::Statements;
    let weight = match survey.height(rule) {
        u32::MAX => 0,
        _ if survey.is_loop(rule) => 1,
        _ if grows => 6,
        _ => 2 - u32::from(holds_statements) + 2 * interest.min(4) as u32,
    };
    let construct = survey.construct(&rule.conclusion);
    let writes = construct.is_some_and(|it| !(holds_statements && is_block(&rules.grammar, it)));
    let is_lowest = survey.height(rule) == survey.heights[rule.judgment];
    Temper {
        weight,
        writes,
        grows,
        is_costly: grows && (writes || holds_statements) && !is_lowest,
        is_chain: holds_statements && survey.is_chain(rule),
        declares: holds_statements && survey.declares(rule),
        is_demanded: survey.is_demanded(rule),
    }
}

fn mark_first(template: &mut Template, seen: &mut [bool]) {
    match template {
        Template::Variable(index) if !std::mem::replace(&mut seen[*index as usize], true) => {
            *template = Template::First(*index);
        }
        Template::Node(_, children) => children.iter_mut().for_each(|it| mark_first(it, seen)),
        _ => {}
    }
}

impl<'c> Cook<'c> {
    fn new(
        rules: &'c RuleSet,
        survey: &'c Survey<'c>,
        domains: &'c Domains,
        metavariables: &'c [Metavariable],
    ) -> Self {
        let variables = metavariables.iter().map(|it| domains.of(it.sort)).collect();
        let (recipe, ready) =
            (Recipe { variables, ..Recipe::default() }, vec![false; metavariables.len()]);
        Self { rules, survey, domains, metavariables, recipe, ready }
    }

    fn provide<'p>(&mut self, patterns: impl Iterator<Item = &'p Pattern>) {
        patterns.flat_map(Pattern::variables).for_each(|it| self.ready[it.index()] = true);
    }

    fn premises(&mut self, premises: &[(usize, &Claim)], judgment: Option<usize>) {
        let mut waiting = premises.to_vec();
        while !waiting.is_empty() {
            let early = waiting.iter().position(|it| self.is_early(it.1, judgment));
            let (index, premise) = waiting.remove(early.unwrap_or(0));
            self.premise(premise, index, judgment);
            self.provide(premise.slots.iter());
        }
    }

    fn is_table(&self, callee: usize, caller: Option<usize>) -> bool {
        self.survey.is_plain(callee)
            && (self.survey.reach[callee] == Reach::Finite
                || caller.is_some_and(|it| !self.survey.is_plain(it)))
    }

    fn is_early(&self, premise: &Claim, caller: Option<usize>) -> bool {
        let grammar = &self.rules.grammar;
        let chooses = match *grammar.role(premise.form) {
            Role::Judgment(callee) => self.is_table(callee, caller),
            Role::Condition(condition) => condition == Condition::Lookup,
            _ => false,
        };
        let must_wait = |pattern: &Pattern| match pattern.shape {
            Shape::Variable(it) => {
                !self.ready[it.index()] && grammar.is_map(self.metavariables[it.index()].sort)
            }
            Shape::Node(head, _) => matches!(grammar.role(head), Role::Operation(_)),
            Shape::Atom(_) => false,
        };
        chooses && !premise.input_patterns().flat_map(Pattern::descendants).any(must_wait)
    }

    fn premise(&mut self, claim: &Claim, premise: usize, caller: Option<usize>) {
        let role = self.rules.grammar.role(claim.form);
        if claim.consequence() == Consequence::Warn {
            return;
        }
        let mut slot = |index: usize| self.template(&claim.slots[index], premise);
        let action = match *role {
            Role::Judgment(callee) => {
                let slots = (0..claim.slots.len()).map(slot).collect();
                let share = match self.survey.reach[callee] {
                    Reach::Finite => Share::Bounded,
                    _ if self.is_table(callee, caller) => Share::Table,
                    _ => Share::Aside,
                };
                Action::Derive(callee, slots, share)
            }
            Role::Condition(Condition::Compare(Comparison::EQUAL)) => {
                let action = Action::Unify(slot(0), slot(1));
                return self.recipe.steps.insert(0, Step { action, premise });
            }
            Role::Condition(Condition::Lookup) => Action::Lookup([0, 1, 2].map(slot)),
            // A fresh variable is a hole, and so is whatever is read.
            Role::Condition(Condition::Fresh | Condition::Read | Condition::Write) => return,
            Role::Condition(condition) => Action::Test(condition, [0, 1].map(slot)),
            _ => return,
        };
        self.recipe.steps.push(Step { action, premise });
    }

    /// The pattern with a new variable for each operation, whose step is added.
    fn template(&mut self, pattern: &Pattern, premise: usize) -> Template {
        let (head, children) = match &pattern.shape {
            Shape::Variable(variable) => return Template::Variable(variable.0),
            Shape::Atom(atom) => return Template::Leaf(*atom),
            Shape::Node(head, children) => (*head, children),
        };
        let mut children: Vec<_> = children.iter().map(|it| self.template(it, premise)).collect();
        match *self.rules.grammar.role(head) {
            Role::Operation(Operation::Compute) => children.remove(0),
            Role::Operation(operation) => {
                let result = self.recipe.variables.len() as u32;
                self.recipe.variables.push(self.domains.of(SortId::ANY));
                let action = Action::Apply(head, operation, children, result);
                self.recipe.steps.push(Step { action, premise });
                Template::Variable(result)
            }
            _ if children.is_empty() => Template::Leaf(Atom::constant(head)),
            _ => Template::Node(head, children.into()),
        }
    }

    /// Divides the size among the premises that can take up most, and says whether that is `own`.
    fn share(&mut self, own: Reach, item: &dyn Fn(usize) -> Option<Share>) -> bool {
        let reach = &self.survey.reach;
        let derivations = self.recipe.steps.iter_mut().filter_map(|step| match &mut step.action {
            Action::Derive(callee, _, share @ Share::Aside) => Some((*callee, share)),
            _ => None,
        });
        let mut derivations: Vec<_> = derivations.collect();
        let most = derivations.iter().map(|it| reach[it.0]).max().unwrap_or(Reach::Finite);
        // An annotation nests as an expression does, but has far fewer rules to try.
        let broadest = derivations.iter().map(|it| self.survey.breadth(it.0)).max().unwrap_or(0);
        let mut later = 0;
        for (callee, share) in derivations.iter_mut().rev() {
            if reach[*callee] == most && 3 * self.survey.breadth(*callee) > broadest {
                **share = item(*callee).filter(|_| later > 0).unwrap_or(Share::Part(later));
                later += 1;
            }
        }
        most > Reach::Finite && most >= own
    }
}
