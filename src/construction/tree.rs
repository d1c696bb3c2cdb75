//! Builds the partial derivation that some moves give, by running each chosen rule's clause.
//!
//! Invariant: only the moves choose. What else could go several ways waits, until it has one way
//! left or no judgment is open.

use super::moves::{Action, Move, Path};
use super::values;
use crate::core::builtin::Operation;
use crate::core::grammar::Variable;
use crate::core::rules::{self, Claim, Rule, RuleId, Shown, Step};
use crate::core::term::Term;
use crate::engine::solver::{Frame, Solver};
use crate::language::{Language, Letters};
use crate::stack::deep;
use crate::text::Diagnostic;

pub(super) struct Tree<'s, 'a> {
    pub language: &'a Language,
    pub solver: Solver<'s, 'a>,
    pub moves: &'s [Move],
    pub letters: Letters<'a>,
    /// The root is the first.
    pub nodes: Vec<Node<'a>>,
    /// Where the derivation is marked to fail, and the false conditions of those steps.
    pub failures: Vec<Path>,
}

/// The root, or one step of a rule's clause.
pub(super) struct Node<'a> {
    pub path: Path,
    /// The node whose rule it belongs to.
    pub below: Option<usize>,
    pub above: Vec<usize>,
    /// A judgment as the rule below needs it, or a built-in as the solver has suspended it.
    pub goal: Term<'a>,
    /// What its own rule must conclude. A mark frees that from the outputs that are needed.
    pub derived: Term<'a>,
    pub applied: Option<Application<'a>>,
    pub state: State,
    pub is_marked: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Application<'a> {
    pub id: RuleId,
    pub rule: &'a Rule,
    pub frame: Frame<'a>,
}

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum State {
    Done,
    /// It is the solver's to decide, once more is known.
    Suspended,
    /// It is to be tried again when the other moves have been made.
    Deferred,
    /// It is a judgment that needs a move.
    Open,
    /// It comes after the failure.
    Unneeded,
    False,
}

/// Why some moves give no derivation. The node is where that showed.
pub(super) struct Clash<'a> {
    pub node: usize,
    pub cause: Cause<'a>,
}

pub(super) enum Cause<'a> {
    /// The judgment has no rule of this name, or its rule no such metavariable.
    Unknown(String),
    /// This slot does not match the conclusion of the node's rule.
    Conclusion(usize),
    /// The node's rule gives way to this one.
    Rival(RuleId),
    /// The node is a premise that does not hold.
    False,
    Misread(Box<Diagnostic>),
    /// The metavariable cannot have this value.
    Value(Variable, Term<'a>),
}

impl<'a> Node<'a> {
    pub fn new(path: Path, below: Option<usize>, goal: Term<'a>) -> Self {
        let (above, derived, state) = (Vec::new(), goal.clone(), State::Deferred);
        Self { path, below, above, goal, derived, applied: None, state, is_marked: false }
    }
}

impl<'s, 'a: 's> Tree<'s, 'a> {
    /// Makes every move, and then does what they leave no choice in.
    pub fn grow(&mut self) -> Result<(), Clash<'a>> {
        self.step(0)?;
        self.settle()
    }

    /// The judgment at a place, if a move can be made there.
    pub fn find(&self, path: &[u32]) -> Option<usize> {
        self.nodes.iter().position(|node| node.path == path).filter(|&node| self.takes_moves(node))
    }

    /// The rule that a node belongs to, with its frame at that node.
    pub fn site(&self, node: usize) -> Option<Application<'a>> {
        let Node { below, path, .. } = &self.nodes[node];
        let applied = self.nodes[(*below)?].applied?;
        Some(Application { frame: applied.frame.at(*path.last()? as usize), ..applied })
    }

    /// The premise that a node comes from, unless that is the conclusion.
    pub fn claim(&self, node: usize) -> Option<&'a Claim> {
        let Application { rule, frame, .. } = self.site(node)?;
        rule.premises.get(frame.current()?.premise)
    }

    pub fn is_judgment(&self, node: usize) -> bool {
        let step = self.site(node).and_then(|site| site.frame.current());
        step.is_none_or(|step| self.solver.rules.judgment(step.head).is_some())
    }

    /// Whether a node is a judgment that the student derives.
    pub fn takes_moves(&self, node: usize) -> bool {
        self.is_judgment(node) && self.claim(node).is_none_or(|claim| claim.shown() == Shown::Whole)
    }

    /// Whether it is that, or bookkeeping that fails.
    pub fn is_step(&self, node: usize) -> bool {
        self.takes_moves(node) || self.nodes[node].is_marked
    }

    /// The nearest step below a node.
    pub fn step_below(&self, node: usize) -> Option<usize> {
        std::iter::successors(self.nodes[node].below, |&below| self.nodes[below].below)
            .find(|&below| self.is_step(below))
    }

    /// The nodes in any of some states, in the order of their premises.
    pub fn in_state(&self, states: &[State]) -> Vec<usize> {
        let all = 0..self.nodes.len();
        let mut nodes =
            Vec::from_iter(all.filter(|&node| states.contains(&self.nodes[node].state)));
        nodes.sort_by_key(|&node| &self.nodes[node].path);
        nodes
    }

    pub fn is_after_failure(&self, path: &Path) -> bool {
        self.failures.iter().any(|failure| failure < path && !path.starts_with(failure))
    }

    /// A judgment with a new variable for each output.
    pub fn opened(&mut self, goal: &Term<'a>) -> Term<'a> {
        let mut slots = Vec::from_iter(goal.children());
        if let Some(judgment) = self.solver.rules.judgment(goal.head()) {
            self.solver.open_outputs(judgment, &mut slots);
        }
        Term::build(goal.head(), slots)
    }

    fn actions(&self, node: usize) -> Vec<&'s Action> {
        let own = self.moves.iter().filter(|own| own.at == self.nodes[node].path);
        own.map(|own| &own.action).collect()
    }

    /// Says that a judgment fails, which frees it from the outputs that are needed.
    pub fn mark(&mut self, node: usize) {
        self.failures.push(self.nodes[node].path.clone());
        self.nodes[node].derived = self.opened(&self.nodes[node].goal.clone());
        self.nodes[node].is_marked = true;
    }

    /// Makes the moves at a judgment, and above it.
    pub fn step(&mut self, node: usize) -> Result<(), Clash<'a>> {
        if self.is_after_failure(&self.nodes[node].path) {
            self.nodes[node].state = State::Unneeded;
            return Ok(());
        }
        self.nodes[node].state = State::Open;
        let actions = self.actions(node);
        if actions.contains(&&Action::Fail) && !self.nodes[node].is_marked {
            self.mark(node);
        }
        let Some(name) = actions.iter().find_map(|action| match action {
            Action::Apply { rule } => Some(rule),
            _ => None,
        }) else {
            return Ok(());
        };
        let rules = self.solver.rules;
        let own = rules.judgment(self.nodes[node].goal.head()).map_or(&[][..], |own| &own.rules);
        let id = own.iter().find(|&&id| rules.rule(id).name == *name);
        self.apply(node, *id.ok_or_else(|| Clash { node, cause: Cause::Unknown(name.clone()) })?)
    }

    /// The first judgment of a rule's clause, if a binder is renamed before it.
    fn after_renaming(&self, rule: &Rule) -> Option<usize> {
        let steps = &rule.clause.steps;
        let first =
            steps.iter().position(|step| self.solver.rules.judgment(step.head).is_some())?;
        let renames = |step: &Step| {
            matches!(step.action, rules::Action::Apply(Operation::RenameApart { .. }))
        };
        steps[..first].iter().any(renames).then_some(first)
    }

    /// Derives a node by a rule, and goes on with its premises.
    pub fn apply(&mut self, node: usize, id: RuleId) -> Result<(), Clash<'a>> {
        let (rule, goal) = (self.solver.rules.rule(id), self.nodes[node].derived.clone());
        let (frame, clash) = (self.solver.enter(&rule.clause), |cause| Clash { node, cause });
        let applied = Application { id, rule, frame };
        (self.nodes[node].applied, self.nodes[node].state) = (Some(applied), State::Done);
        let concludes = |tree: &mut Self, goal: &Term<'a>| {
            tree.solver.concludes(frame, rule, goal).map_err(|slot| clash(Cause::Conclusion(slot)))
        };
        // The name of a known output's binder may be taken, so the rule chooses its own first.
        let is_known = self.solver.variables().first_unknown(&goal) == Ok(None);
        let compared_at = self.after_renaming(rule).filter(|_| is_known);
        let own = if compared_at.is_some() { self.opened(&goal) } else { goal.clone() };
        concludes(self, &own)?;
        if let Some((rival, _)) = self.solver.gives_way(rule, &goal) {
            return Err(clash(Cause::Rival(rival)));
        }
        for action in self.actions(node) {
            if let Action::Fill { metavariable, value } = action {
                values::fill(self, applied, metavariable, value).map_err(clash)?;
            }
        }
        self.wake(node)?;
        for index in 0..rule.clause.steps.len() {
            if compared_at == Some(index) {
                concludes(self, &goal)?;
                self.nodes[node].derived = own.clone();
            }
            let path = [&self.nodes[node].path[..], &[index as u32]].concat();
            let premise = self.nodes.len();
            self.nodes.push(Node::new(path, Some(node), Term::ERROR));
            self.nodes[node].above.push(premise);
            if self.is_judgment(premise) {
                let goal = self.solver.goal(frame.at(index));
                (self.nodes[premise].derived, self.nodes[premise].goal) = (goal.clone(), goal);
            }
            deep(|| match self.is_step(premise) {
                true => self.step(premise),
                false => self.discharge(premise, false),
            })?;
        }
        // The view names these, so each must be a term.
        self.solver.values(frame);
        Ok(())
    }
}
