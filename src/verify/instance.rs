//! One use of a rule: the values of its metavariables, found by matching and nothing else.
//!
//! `fresh`, `read`, `inst` and `gen` leave a choice, which is guessed from what is written.
//! Invariant: a guess is checked like any other value, so a bad one can only lose a proof.

use super::terms::{Stuck, Terms};
use crate::grammar::{Comparison, Condition, Operation, Pattern, Role, Shape, Variable};
use crate::rules::{Bindings, Claim, Rule, RuleSet};
use crate::term::{Change, Constructor, Term};

/// Stands for a binding that a later one hides, so that nothing is guessed from it.
const HIDDEN: Constructor = Constructor::ELLIPSIS;

pub(super) struct Instance<'a> {
    pub rule: &'a Rule,
    pub bindings: Bindings<'a>,
    guesses: Bindings<'a>,
}

/// Why a claim does not hold, with the slot at fault.
pub(super) type Mismatch<'a> = (usize, Stuck<'a>);

impl<'a> Instance<'a> {
    /// The instance of `rule` that concludes a judgment with these inputs, if there is one.
    pub fn concluding(
        terms: &mut Terms<'_, 'a>,
        rule: &'a Rule,
        form: Constructor,
        slots: &[Term<'a>],
    ) -> Option<Self> {
        let (bindings, conclusion) = (Bindings::new(&rule.metavariables), &rule.conclusion);
        let mut instance = Self { rule, guesses: bindings.clone(), bindings };
        let matches = conclusion.form == form
            && instance.receive(terms, conclusion, &conclusion.inputs, slots).is_ok();
        matches.then_some(instance)
    }

    /// The rule named by `unless` whose conclusion matches these inputs too.
    pub fn excluded_by(
        &self,
        terms: &mut Terms<'_, 'a>,
        rules: &'a RuleSet,
        slots: &[Term<'a>],
    ) -> Option<&'a Rule> {
        let mut rivals = self.rule.unless.iter().map(|&it| rules.rule(it));
        rivals.find(|it| Self::concluding(terms, it, self.rule.conclusion.form, slots).is_some())
    }

    /// Matches some of a claim's slots against `values`, which has a term for every slot.
    pub fn receive(
        &mut self,
        terms: &mut Terms<'_, 'a>,
        claim: &'a Claim,
        slots: &[usize],
        values: &[Term<'a>],
    ) -> Result<(), Mismatch<'a>> {
        for &slot in slots {
            self.bind(terms, &claim.slots[slot], &values[slot], false);
        }
        slots.iter().try_for_each(|&slot| {
            self.compare(terms, &claim.slots[slot], &values[slot]).map_err(|stuck| (slot, stuck))
        })
    }

    /// Gives each new metavariable the part of `term` that it stands over, or only guesses so.
    fn bind(&mut self, terms: &mut Terms<'_, 'a>, pattern: &Pattern, term: &Term<'a>, guess: bool) {
        if let Some(variable) = pattern.variable() {
            let sort = self.rule.metavariables[variable.index()].sort;
            let fits = terms.grammar.has(sort, term.head()) || term.is_error() && !guess;
            let values = if guess { &mut self.guesses } else { &mut self.bindings };
            if fits && values.get(variable).is_none() {
                values.set(variable, Some(term.clone()));
            }
        }
        let Shape::Node(head, children) = &pattern.shape else { return };
        match (terms.grammar.role(*head), &children[..]) {
            (Role::Operation(Operation::Extend | Operation::Update), [inner, key, value])
                if guess =>
            {
                if let Some(bound) = self.peek(terms, key).and_then(|key| look_up(term, &key)) {
                    self.bind(terms, value, &bound, guess);
                }
                if inner.variable().is_none() {
                    self.bind(terms, inner, &self.beneath(terms, term, key), guess);
                }
            }
            (Role::Operation(_), _) => {}
            _ if *head == term.head() || term.is_error() => {
                for (index, child) in children.iter().enumerate() {
                    self.bind(terms, child, &term.child(index), guess);
                }
            }
            _ => {}
        }
    }

    /// Checks that a pattern whose metavariables are bound stands for `term`.
    fn compare(
        &mut self,
        terms: &mut Terms<'_, 'a>,
        pattern: &Pattern,
        term: &Term<'a>,
    ) -> Result<(), Stuck<'a>> {
        match &pattern.shape {
            Shape::Variable(it) if self.bindings.get(*it).is_none() => Err(Stuck::False),
            Shape::Node(head, children) if !is_operation(terms, *head) => {
                if *head != term.head() && !term.is_error() {
                    return Err(Stuck::False);
                }
                let mut children = children.iter().enumerate();
                children.try_for_each(|(index, it)| self.compare(terms, it, &term.child(index)))
            }
            _ => {
                let own = self.build(terms, pattern, Some(term))?;
                if terms.equal(&own, term) { Ok(()) } else { Err(Stuck::False) }
            }
        }
    }

    /// The value of a pattern. `written` is what stands in its place, if anything does.
    pub fn build(
        &mut self,
        terms: &mut Terms<'_, 'a>,
        pattern: &Pattern,
        written: Option<&Term<'a>>,
    ) -> Result<Term<'a>, Stuck<'a>> {
        let (head, children) = match &pattern.shape {
            Shape::Atom(atom) => return Ok((*atom).into()),
            Shape::Node(head, children) => (*head, children),
            Shape::Variable(variable) => {
                // Only `fresh` and `read` leave a metavariable without a value.
                if let Some(choice) = self.value(*variable).or(written).cloned() {
                    self.bind(terms, pattern, &choice, false);
                }
                return self.bindings.get(*variable).cloned().ok_or(Stuck::Unchosen);
            }
        };
        let binds = matches!(
            terms.grammar.role(head),
            Role::Operation(Operation::Extend | Operation::Update)
        );
        let mut values: Vec<Term<'a>> = Vec::with_capacity(children.len());
        for (index, child) in children.iter().enumerate() {
            let part = written.and_then(|written| match index {
                _ if written.is_error() => Some(Term::ERROR),
                0 if binds && child.variable().is_none() => {
                    Some(self.beneath(terms, written, &children[1]))
                }
                2 if binds => look_up(written, &values[1]),
                _ if binds => None,
                _ => (written.head() == head).then(|| written.child(index)),
            });
            values.push(self.build(terms, child, part.as_ref())?);
        }
        terms.apply(head, values, written)
    }

    /// The value of a pattern, if `written` is a way to write it.
    pub fn expect(
        &mut self,
        terms: &mut Terms<'_, 'a>,
        pattern: &Pattern,
        written: &Term<'a>,
    ) -> Result<Term<'a>, Stuck<'a>> {
        let worked = self.build(terms, pattern, Some(written))?;
        if !terms.reads_as(written, &worked) {
            return Err(Stuck::Differs(worked));
        }
        if terms.is_unsure(&worked) {
            terms.loosen(written);
            return Ok(written.clone());
        }
        Ok(worked)
    }

    /// Checks a side condition, and binds what it gives.
    pub fn decide(
        &mut self,
        terms: &mut Terms<'_, 'a>,
        claim: &'a Claim,
        condition: Condition,
    ) -> Result<(), Stuck<'a>> {
        let (pattern, value) = match condition {
            Condition::Fresh | Condition::Read => return Ok(()),
            Condition::Write => return self.build(terms, &claim.slots[0], None).map(drop),
            Condition::Lookup => {
                let [context, key] = self.operands(terms, claim)?;
                let unsure = (context.is_error() || key.is_error()).then_some(Term::ERROR);
                (&claim.slots[2], look_up(&context, &key).or(unsure).ok_or(Stuck::False)?)
            }
            Condition::Compare(Comparison::EQUAL) => {
                let (given, other) =
                    (&claim.slots[claim.inputs[0]], &claim.slots[claim.outputs[0]]);
                let guess = self.peek(terms, other);
                match self.build(terms, given, guess.as_ref()) {
                    Err(Stuck::Unchosen) => (given, self.build(terms, other, None)?),
                    value => (other, value?),
                }
            }
            _ => {
                let [left, right] = self.operands(terms, claim)?;
                return terms.holds(condition, &left, &right).then_some(()).ok_or(Stuck::False);
            }
        };
        self.bind(terms, pattern, &value, false);
        self.compare(terms, pattern, &value).map_err(|stuck| match stuck {
            Stuck::False if condition == Condition::Lookup => Stuck::Differs(value),
            stuck => stuck,
        })
    }

    fn operands(
        &mut self,
        terms: &mut Terms<'_, 'a>,
        claim: &Claim,
    ) -> Result<[Term<'a>; 2], Stuck<'a>> {
        Ok([self.build(terms, &claim.slots[0], None)?, self.build(terms, &claim.slots[1], None)?])
    }

    /// Makes `?` of what a premise that failed would have given, so that it causes no second fault.
    pub fn give_up(&mut self, claim: &Claim) {
        for variable in claim.slots.iter().flat_map(Pattern::variables) {
            if self.bindings.get(variable).is_none() {
                self.bindings.set(variable, Some(Term::ERROR));
            }
        }
    }

    /// Guesses from what is written in the place of a pattern. The first guess stands.
    pub fn guess(&mut self, terms: &mut Terms<'_, 'a>, pattern: &Pattern, written: &Term<'a>) {
        self.bind(terms, pattern, written, true);
    }

    /// Carries guesses across the rule's equations, which need not be written.
    pub fn spread_guesses(&mut self, terms: &mut Terms<'_, 'a>) {
        let (grammar, premises) = (terms.grammar, self.rule.premises.iter());
        let equations = premises
            .filter(|it| grammar.condition(it.form) == Some(Condition::Compare(Comparison::EQUAL)));
        for equation in equations.clone().chain(equations.rev()) {
            for (from, to) in [(0, 1), (1, 0)] {
                if let Some(value) = self.peek(terms, &equation.slots[from]) {
                    self.guess(terms, &equation.slots[to], &value);
                }
            }
        }
    }

    /// What a pattern without operations stands for, as far as is known or guessed.
    pub fn peek(&self, terms: &Terms<'_, 'a>, pattern: &Pattern) -> Option<Term<'a>> {
        match &pattern.shape {
            Shape::Variable(variable) => self.value(*variable).cloned(),
            Shape::Atom(atom) => Some((*atom).into()),
            Shape::Node(head, _) if is_operation(terms, *head) => None,
            Shape::Node(head, children) => {
                let children = children.iter().map(|it| self.peek(terms, it));
                Some(Term::build(*head, children.collect::<Option<Vec<_>>>()?))
            }
        }
    }

    /// What a written context says of the one that was extended at `key`: all but that binding.
    fn beneath(&self, terms: &Terms<'_, 'a>, written: &Term<'a>, key: &Pattern) -> Term<'a> {
        let mut beneath = written.clone();
        if let (Term::Context(context), Some(key)) = (&mut beneath, self.peek(terms, key)) {
            context.change(Change::Update(key, Term::constant(HIDDEN)), false);
        }
        beneath
    }

    fn value(&self, variable: Variable) -> Option<&Term<'a>> {
        self.bindings.get(variable).or(self.guesses.get(variable))
    }
}

/// Whether a claim leaves a choice to whoever writes the derivation.
pub(super) fn leaves_choice(rules: &RuleSet, claim: &Claim) -> bool {
    let mut heads = claim.slots.iter().flat_map(Pattern::descendants).filter_map(Pattern::head);
    let chooses = |head| {
        use {Condition::*, Operation::*};
        matches!(
            rules.grammar.role(head),
            Role::Condition(Fresh | Read) | Role::Operation(Generalize | Instantiate)
        )
    };
    chooses(claim.form) || heads.any(chooses)
}

fn is_operation(terms: &Terms<'_, '_>, head: Constructor) -> bool {
    matches!(terms.grammar.role(head), Role::Operation(_))
}

fn look_up<'a>(context: &Term<'a>, key: &Term<'a>) -> Option<Term<'a>> {
    let key = key.atom().filter(|_| !key.is_error())?;
    Some(context.context()?.get(key)?.value.clone()).filter(|it| it.head() != HIDDEN)
}
