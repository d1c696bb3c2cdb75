//! A rule as a list of goals and tests, with each metavariable replaced by where its value is.
//!
//! Invariant: registers are numbered by position alone: the inputs, then what each premise gives.
//! So two rules that start with the same premises have equal stages, whatever names they use.

use super::{Claim, Metavariable};
use crate::core::grammar::{Grammar, Pattern, Shape, SortId};
use crate::core::term::{Atom, Constructor};

#[derive(Clone, Debug, Default)]
pub(crate) struct Plan {
    /// What the conclusion asks of the inputs.
    pub tests: Vec<Test>,
    /// One for each premise.
    pub stages: Vec<Stage>,
    pub outputs: Vec<Expression>,
    /// Where each metavariable's value is.
    pub paths: Vec<Option<Path>>,
    /// The sort of each register.
    pub registers: Vec<SortId>,
}

#[derive(Clone, Debug)]
pub(crate) struct Stage {
    pub form: Constructor,
    pub inputs: Vec<Expression>,
    /// The registers that it fills: its outputs, then new unification variables for its tests.
    pub registers: std::ops::Range<usize>,
    /// How many of those are unification variables.
    pub fresh: usize,
    /// What the premise asks of its outputs.
    pub tests: Vec<Test>,
}

/// A register, and the children to take from it in turn.
#[derive(Clone, Debug, Eq)]
pub(crate) struct Path {
    pub register: usize,
    pub steps: Vec<usize>,
}

/// Not derived: that calls `memcmp`, which on AVX-512 takes a hundred times as long for an empty
/// `Vec`.
impl PartialEq for Path {
    fn eq(&self, other: &Self) -> bool {
        self.register == other.register && self.steps.iter().eq(&other.steps)
    }
}

impl std::hash::Hash for Path {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (self.register, &self.steps).hash(state);
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Expression {
    Path(Path),
    Atom(Atom),
    /// A constructor or an operation.
    Node(Constructor, Vec<Expression>),
}

/// Tests of heads come first, parents before children.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Test {
    Head(Path, Heads),
    /// What a narrow sort asks below the root.
    Narrow(Path, SortId),
    Equal(Path, Expression),
    /// Equality of inferred types, which may solve unification variables and so decides no choice.
    Unify(Path, Expression),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Heads {
    One(Constructor),
    Sort(SortId),
}

struct Planner<'p> {
    grammar: &'p Grammar,
    metavariables: &'p [Metavariable],
    plan: Plan,
    /// Phrases that were matched, so that writing one again reuses its term.
    matched: Vec<(&'p Pattern, Path)>,
}

impl Plan {
    pub fn new(
        grammar: &Grammar,
        metavariables: &[Metavariable],
        premises: &[Claim],
        conclusion: &Claim,
    ) -> Self {
        let plan = Plan { paths: vec![None; metavariables.len()], ..Plan::default() };
        let mut planner = Planner { grammar, metavariables, plan, matched: Vec::new() };
        let sorts = &grammar.production(conclusion.form).slots;
        planner.plan.tests = planner
            .receive(conclusion.inputs.iter().map(|&slot| (&conclusion.slots[slot], sorts[slot])));
        for premise in premises {
            let inputs = premise.input_patterns().map(|input| planner.expression(input)).collect();
            let first = planner.plan.registers.len();
            let outputs = premise
                .outputs
                .iter()
                .map(|&slot| (&premise.slots[slot], planner.sort_of_output(premise, slot)));
            let tests = planner.receive(outputs.collect::<Vec<_>>());
            let registers = first..planner.plan.registers.len();
            let fresh = registers.len() - premise.outputs.len();
            let form = grammar.plain(premise.form);
            planner.plan.stages.push(Stage { form, inputs, registers, fresh, tests });
        }
        planner.plan.outputs =
            conclusion.output_patterns().map(|output| planner.expression(output)).collect();
        planner.plan
    }

    /// Whether two rules agree up to the goal of the premise at `index`, and on that goal.
    pub fn shares(&self, other: &Plan, index: usize) -> bool {
        (0..=index).all(|done| {
            let goals = self.stages.get(done).zip(other.stages.get(done));
            goals.is_some_and(|(own, other)| own.same_goal(other))
                && self.tests_after(done) == other.tests_after(done)
        })
    }

    /// The tests that follow the first `done` premises.
    pub fn tests_after(&self, done: usize) -> &[Test] {
        done.checked_sub(1).map_or(&self.tests, |last| &self.stages[last].tests)
    }
}

impl Stage {
    /// Whether both ask the same question.
    pub fn same_goal(&self, other: &Stage) -> bool {
        self.form == other.form && self.inputs == other.inputs && self.registers == other.registers
    }
}

impl Expression {
    pub fn reads(&self, register: usize) -> bool {
        match self {
            Expression::Path(path) => path.register == register,
            Expression::Atom(_) => false,
            Expression::Node(_, children) => children.iter().any(|child| child.reads(register)),
        }
    }
}

impl Test {
    pub fn reads(&self, register: usize) -> bool {
        match self {
            Test::Head(path, _) | Test::Narrow(path, _) => path.register == register,
            Test::Equal(path, value) | Test::Unify(path, value) => {
                path.register == register || value.reads(register)
            }
        }
    }
}

impl Heads {
    pub fn list(self, grammar: &Grammar) -> Vec<Constructor> {
        match self {
            Heads::One(head) => vec![head],
            Heads::Sort(sort) => grammar.members(sort).collect(),
        }
    }

    pub fn excludes(self, other: Heads, grammar: &Grammar) -> bool {
        match (self, other) {
            (Heads::One(one), Heads::One(other)) => one != other,
            (Heads::One(head), Heads::Sort(sort)) | (Heads::Sort(sort), Heads::One(head)) => {
                !grammar.has(sort, head)
            }
            (Heads::Sort(one), Heads::Sort(other)) => {
                grammar.sort(one).members.is_disjoint(&grammar.sort(other).members)
            }
        }
    }
}

/// Whether a sort's terms may be unification variables.
pub(crate) fn is_inferred(grammar: &Grammar, sort: SortId) -> bool {
    sort != SortId::ANY && grammar.has(sort, Constructor::VARIABLE)
}

impl<'p> Planner<'p> {
    fn sort_of_output(&self, premise: &Claim, slot: usize) -> SortId {
        let declared = self.grammar.production(premise.form).slots[slot];
        // `=` gives what its other side is; `fresh` and `read` give what they are asked for.
        let like = premise.input_patterns().next().unwrap_or(&premise.slots[slot]);
        match like.shape {
            _ if declared != SortId::ANY => declared,
            Shape::Variable(variable) => self.metavariables[variable.index()].sort,
            Shape::Node(head, _) => self.grammar.production(head).sort,
            Shape::Atom(_) => SortId::ANY,
        }
    }

    /// Gives each pattern a register, and returns the tests that match them.
    fn receive(&mut self, slots: impl IntoIterator<Item = (&'p Pattern, SortId)>) -> Vec<Test> {
        let (mut tests, mut compared) = (Vec::new(), Vec::new());
        for (pattern, sort) in slots {
            let path = self.register(sort);
            self.destructure(pattern, sort, path, &mut tests, &mut compared);
        }
        for (pattern, sort, path) in compared {
            for variable in pattern.variables() {
                if self.plan.paths[variable.index()].is_none() {
                    self.plan.paths[variable.index()] =
                        Some(self.register(self.metavariables[variable.index()].sort));
                }
            }
            let test = if is_inferred(self.grammar, sort) { Test::Unify } else { Test::Equal };
            tests.push(test(path, self.expression(pattern)));
        }
        tests
    }

    fn register(&mut self, sort: SortId) -> Path {
        self.plan.registers.push(sort);
        Path { register: self.plan.registers.len() - 1, steps: Vec::new() }
    }

    fn destructure(
        &mut self,
        pattern: &'p Pattern,
        sort: SortId,
        path: Path,
        tests: &mut Vec<Test>,
        compared: &mut Vec<(&'p Pattern, SortId, Path)>,
    ) {
        let grammar = self.grammar;
        match &pattern.shape {
            Shape::Variable(variable) if self.plan.paths[variable.index()].is_none() => {
                let own = self.metavariables[variable.index()].sort;
                if !grammar.is_subsort(sort, own) {
                    tests.push(Test::Head(path.clone(), Heads::Sort(own)));
                    if grammar.sort(own).narrowing.own != 0 {
                        tests.push(Test::Narrow(path.clone(), own));
                    }
                }
                self.plan.paths[variable.index()] = Some(path);
            }
            Shape::Node(head, children)
                if !is_inferred(grammar, sort) && !grammar.is_operation(*head) =>
            {
                tests.push(Test::Head(path.clone(), Heads::One(*head)));
                for (index, child) in children.iter().enumerate() {
                    let mut inner = path.clone();
                    inner.steps.push(index);
                    self.destructure(
                        child,
                        grammar.production(*head).slots[index],
                        inner,
                        tests,
                        compared,
                    );
                }
                if !children.is_empty() {
                    self.matched.push((pattern, path));
                }
            }
            Shape::Atom(atom) if !is_inferred(grammar, sort) => {
                tests.push(Test::Head(path.clone(), Heads::One(atom.head)));
                compared.push((pattern, sort, path));
            }
            _ => compared.push((pattern, sort, path)),
        }
    }

    fn expression(&self, pattern: &Pattern) -> Expression {
        if let Some((_, path)) = self.matched.iter().find(|(matched, _)| *matched == pattern) {
            return Expression::Path(path.clone());
        }
        match &pattern.shape {
            Shape::Variable(variable) => match &self.plan.paths[variable.index()] {
                Some(path) => Expression::Path(path.clone()),
                None => Expression::Atom(Atom::constant(Constructor::ERROR)),
            },
            Shape::Atom(atom) => Expression::Atom(*atom),
            Shape::Node(head, children)
                if children.is_empty() && !self.grammar.is_operation(*head) =>
            {
                Expression::Atom(Atom::constant(*head))
            }
            Shape::Node(head, children) => Expression::Node(
                self.grammar.plain(*head),
                children.iter().map(|child| self.expression(child)).collect(),
            ),
        }
    }
}
