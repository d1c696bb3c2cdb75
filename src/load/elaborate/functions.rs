//! A function is a judgment whose rules are tried in order, and a call is a premise of it.

use super::{Definitions, Elaborator};
use crate::core::grammar::{Grammar, Pattern, Role, Shape, SortId, Variable};
use crate::core::rules::{Claim, Kind, Origin, Position, Rule, RuleId, Shown};
use crate::load::modes;

impl Elaborator<'_, '_> {
    /// Adds the premise that a function gives `result` for some arguments.
    pub(super) fn call(
        &mut self,
        function: usize,
        mut arguments: Vec<Pattern>,
        result: Pattern,
        written: Pattern,
    ) {
        arguments.push(result);
        self.push(self.hidden(self.definitions.judgments[function].form, arguments, written));
    }
}

impl Definitions<'_> {
    /// Whether a claim says what a function gives.
    pub(super) fn is_equation(&self, claim: &Claim) -> bool {
        let judgment = self.grammar.judgment(claim.form);
        judgment.is_some_and(|judgment| self.judgments[judgment].kind == Kind::Function)
    }

    /// Has each equation give way to the earlier ones that fit.
    pub(super) fn order_equations(&mut self) {
        for function in 0..self.judgments.len() {
            if self.judgments[function].kind != Kind::Function {
                continue;
            }
            let is_own = |&index: &usize| self.rules[index].judgment == function;
            let mut equations: Vec<usize> = (0..self.rules.len()).filter(is_own).collect();
            let is_partial = |&index: &usize| self.fits_without_value(&self.rules[index]);
            if equations.iter().rev().skip(1).any(is_partial) {
                equations = self.choose_first(function, &equations);
            }
            for (count, &later) in equations.iter().enumerate() {
                for &earlier in &equations[..count] {
                    let [one, other] = [earlier, later].map(|index| &self.rules[index]);
                    let (own, others) = (&one.conclusion.slots, &other.conclusion.slots);
                    if one
                        .conclusion
                        .inputs
                        .iter()
                        .all(|&slot| may_overlap(self.grammar, &own[slot], &others[slot]))
                    {
                        let (is_guarded, later) = (guards(one) > 0, &mut self.rules[later]);
                        let rivals = if is_guarded { &mut later.after } else { &mut later.unless };
                        rivals.push(RuleId(earlier as u32));
                    }
                }
            }
        }
    }

    /// Whether an equation has guards, and its right side may be undefined where they hold. `after`
    /// would then go on to the next equation.
    fn fits_without_value(&self, equation: &Rule) -> bool {
        let mut parts = equation.conclusion.output_patterns().flat_map(Pattern::descendants);
        guards(equation) > 0
            && (guards(equation) < equation.premises.len()
                || parts.any(|part| modes::is_computed(self.grammar, part)))
    }

    /// Moves the left side and the guards of each equation to a judgment that says which one fits,
    /// and with which values. Gives its rules.
    fn choose_first(&mut self, function: usize, equations: &[usize]) -> Vec<usize> {
        let (form, count) = (self.judgments[function].form, self.judgments[function].inputs.len());
        let sorts = [&self.grammar.production(form).slots[..count], &[SortId::ANY]].concat();
        let slots: Vec<_> = sorts.into_iter().map(|sort| self.metavariable(sort)).collect();
        let (judgment, choice) = (self.judgments.len(), self.add_judgment(&slots, count, false));
        let mut split = |&index: &usize| {
            let mut rule = self.rules[index].clone();
            let guards: Vec<Claim> = rule.premises.drain(..guards(&rule)).collect();
            let given = rule
                .conclusion
                .input_patterns()
                .chain(guards.iter().flat_map(|guard| &guard.slots));
            let mut given: Vec<Variable> = given.flat_map(Pattern::variables).collect();
            given.sort_unstable();
            given.dedup();
            let sorts = given.iter().map(|own| rule.metavariables[own.index()].sort).collect();
            let case = self.add_unwritten(SortId::ANY, sorts, Role::Node);
            let case =
                Pattern::from(Shape::Node(case, given.into_iter().map(Pattern::from).collect()));
            let written = Some(rule.conclusion.pattern());
            let chooses = |arguments: &[Pattern], place| Claim {
                origin: Origin {
                    position: Position::Inputs,
                    written: written.clone(),
                    shown: Shown::Premises,
                },
                inputs: (0..count).collect(),
                outputs: vec![count],
                ..Claim::new(choice, [arguments, std::slice::from_ref(&case)].concat(), place)
            };
            let fits = chooses(&rule.conclusion.slots[..count], rule.conclusion.place.clone());
            let name = (rule.name.clone(), rule.place.clone());
            self.rules.push(Rule::new(name, judgment, rule.metavariables.clone(), guards, fits));
            for (slot, &metavariable) in rule.conclusion.slots.iter_mut().zip(&slots[..count]) {
                *slot = Variable(rule.metavariables.len() as u32).into();
                rule.metavariables.push(metavariable);
            }
            rule.premises
                .insert(0, chooses(&rule.conclusion.slots[..count], rule.conclusion.place.clone()));
            self.rules[index] = rule;
            self.rules.len() - 1
        };
        equations.iter().map(&mut split).collect()
    }
}

/// How many of an equation's premises decide whether it fits. The others work out its right side.
fn guards(equation: &Rule) -> usize {
    equation.premises.iter().take_while(|own| own.origin.position != Position::Outputs).count()
}

/// Whether two patterns may match one term, as far as their constructors show.
fn may_overlap(grammar: &Grammar, one: &Pattern, other: &Pattern) -> bool {
    let is_open = |side: &Pattern| side.variable().is_some() || modes::is_computed(grammar, side);
    match (&one.shape, &other.shape) {
        _ if is_open(one) || is_open(other) => true,
        (Shape::Node(head, children), Shape::Node(own, parts)) => {
            head == own
                && children.iter().zip(parts).all(|(one, other)| may_overlap(grammar, one, other))
        }
        _ => one == other,
    }
}
