//! Rewrites the derived forms of rules into plain premises, on auxiliary judgments whose rules it
//! makes.
//!
//! Invariant: afterwards a derived form stands only in what is kept for showing a rule as it was
//! written. The machine, the solver, the generator and the kernel never meet one.

mod auxiliary;
mod connectives;
mod contexts;
mod convention;
mod draft;
mod functions;
mod holes;
mod implicit;
mod negation;
mod picks;
mod quantifiers;
mod renumber;
mod scopes;
mod sequences;

use rustc_hash::FxHashSet;

pub(super) use self::picks::can_be_picked;
use self::sequences::Sequences;
use super::{LoadError, modes};
use crate::core::grammar::{Derived, Grammar, Pattern, Place, Role, Variable};
use crate::core::rules::{
    Claim, Figure, Judgment, Metavariable, Origin, Position, Property, Rule, Shown,
};
use crate::core::term::Names;
use crate::text::Diagnostic;

const CODE: &str = "rule";

/// What elaboration adds to.
pub(super) struct Definitions<'d> {
    pub grammar: &'d mut Grammar,
    pub names: &'d mut Names,
    pub judgments: &'d mut Vec<Judgment>,
    pub rules: &'d mut Vec<Rule>,
    pub implicit: Option<Metavariable>,
}

/// Follows one rule from its inputs, through its premises, to its outputs.
struct Elaborator<'e, 'd> {
    definitions: &'e mut Definitions<'d>,
    /// The name of the written rule and its place, which its auxiliary rules share.
    name: (String, Place),
    /// Whether it may guess.
    is_relation: bool,
    metavariables: Vec<Metavariable>,
    /// The metavariables that have a value.
    known: FxHashSet<Variable>,
    /// Those that the rest of the rule can share with the premise at hand.
    later: FxHashSet<Variable>,
    sequences: Sequences,
    /// The plain premises so far.
    premises: Vec<Claim>,
    /// The written claim that is being elaborated.
    place: Place,
    position: Position,
}

/// A derived form that is matched against a term, and the new metavariable that holds the term.
struct Deferred {
    form: Pattern,
    term: Pattern,
}

impl Definitions<'_> {
    pub fn elaborate(&mut self, properties: &mut [Property]) -> Result<(), LoadError> {
        let (written, mut faults) = (self.rules.len(), self.circles());
        self.order_complements();
        self.add_tacit_steps();
        for index in 0..written {
            faults.extend(self.rule(index).err());
        }
        faults.extend(properties.iter_mut().filter_map(|property| self.property(property).err()));
        if !faults.is_empty() {
            return Err(LoadError(faults));
        }
        self.order_equations();
        let rules = self.rules.iter_mut().enumerate();
        for (_, rule) in rules.filter(|(index, rule)| *index >= written || rule.figure.is_some()) {
            renumber::drop_unused(rule);
        }
        self.pass_implicit(properties);
        Ok(())
    }

    fn is_plain<'c>(
        &self,
        metavariables: &[Metavariable],
        mut claims: impl Iterator<Item = &'c Claim>,
    ) -> bool {
        let is_indexed =
            |own: &Metavariable| self.grammar.indexed(self.names.resolve(&own.name)).is_some();
        !metavariables.iter().any(is_indexed)
            && claims.all(|claim| {
                let mut parts = claim.slots.iter().flat_map(Pattern::descendants);
                !matches!(self.grammar.role(claim.form), Role::Derived(_))
                    && !self.is_equation(claim)
                    && parts.all(|part| self.grammar.derived(part).is_none())
            })
    }

    fn rule(&mut self, index: usize) -> Result<(), Diagnostic> {
        let rule = &self.rules[index];
        if self.is_plain(&rule.metavariables, rule.premises.iter().chain([&rule.conclusion])) {
            return Ok(());
        }
        let Rule { name, place, judgment, metavariables, premises, conclusion, .. } = rule.clone();
        let is_relation = self.judgments[judgment].is_relation;
        let mut elaborator =
            Elaborator::new(self, (name, place), is_relation, metavariables.clone());
        let merged = elaborator.survey(&premises, (std::slice::from_ref(&conclusion), true))?;
        let plain = elaborator.rule(merged, conclusion.clone())?;
        let figure = Figure { metavariables, premises, alternatives: vec![vec![conclusion]] };
        let rule = &mut self.rules[index];
        (rule.metavariables, rule.premises, rule.conclusion) = plain;
        rule.figure.get_or_insert(Box::new(figure));
        Ok(())
    }

    fn property(&mut self, property: &mut Property) -> Result<(), Diagnostic> {
        if self.is_plain(
            &property.metavariables,
            property.premises.iter().chain(property.alternatives.iter().flatten()),
        ) {
            return Ok(());
        }
        let Property { name, place, metavariables, premises, alternatives, .. } = property.clone();
        let mut elaborator = Elaborator::new(self, (name, place), true, metavariables.clone());
        let merged = elaborator.survey(&premises, (&alternatives.concat(), false))?;
        property.premises = elaborator.claims(merged, &alternatives.concat())?;
        let given = (elaborator.known.clone(), elaborator.sequences.clone());
        for claims in &mut property.alternatives {
            (elaborator.known, elaborator.sequences) = given.clone();
            *claims = elaborator.claims(std::mem::take(claims), &[])?;
        }
        property.metavariables = elaborator.metavariables;
        property.figure = Some(Box::new(Figure { metavariables, premises, alternatives }));
        Ok(())
    }
}

impl<'e, 'd> Elaborator<'e, 'd> {
    fn new(
        definitions: &'e mut Definitions<'d>,
        name: (String, Place),
        is_relation: bool,
        metavariables: Vec<Metavariable>,
    ) -> Self {
        Self {
            known: definitions.implicit_among(&metavariables).into_iter().collect(),
            definitions,
            place: name.1.clone(),
            name,
            is_relation,
            metavariables,
            sequences: Sequences::default(),
            later: FxHashSet::default(),
            premises: Vec::new(),
            position: Position::Inputs,
        }
    }

    /// The metavariables, premises and conclusion of the plain rule.
    fn rule(
        mut self,
        premises: Vec<Claim>,
        mut conclusion: Claim,
    ) -> Result<(Vec<Metavariable>, Vec<Claim>, Claim), Diagnostic> {
        // An auxiliary rule stands for one part of the written rule throughout.
        let [first, last] = match conclusion.origin.shown {
            Shown::Whole => [Position::Inputs, Position::Outputs],
            _ => [conclusion.origin.position; 2],
        };
        (self.place, self.position) = (conclusion.place.clone(), first);
        self.orient(&mut conclusion);
        let (mut lists, mut deferred) = (Vec::new(), Vec::new());
        for &slot in &conclusion.inputs {
            self.open_sequences(&mut conclusion.slots[slot], &mut lists)?;
            self.open(&mut conclusion.slots[slot], &mut deferred);
        }
        self.known.extend(conclusion.input_patterns().flat_map(Pattern::variables));
        self.take_apart(deferred)?;
        self.match_sequences(lists)?;
        self.each_premise(premises, std::slice::from_ref(&conclusion))?;
        // A pick helps to decide whether an equation fits, so it is no part of the result.
        (self.place, self.position) = (conclusion.place.clone(), first);
        self.pick_the_rest()?;
        self.position = last;
        for &slot in &conclusion.outputs {
            self.build_sequences(&mut conclusion.slots[slot])?;
            self.build(&mut conclusion.slots[slot])?;
        }
        Ok((self.metavariables, self.premises, conclusion))
    }

    /// The plain claims for some that must all hold.
    fn claims(&mut self, claims: Vec<Claim>, rest: &[Claim]) -> Result<Vec<Claim>, Diagnostic> {
        self.each_premise(claims, rest)?;
        self.pick_the_rest()?;
        Ok(std::mem::take(&mut self.premises))
    }

    /// Elaborates some premises in turn. `rest` is what stands below them.
    fn each_premise(&mut self, premises: Vec<Claim>, rest: &[Claim]) -> Result<(), Diagnostic> {
        let mut premises =
            Vec::from_iter(premises.iter().flat_map(|own| self.conjuncts(own)).rev());
        while let Some(premise) = premises.pop() {
            (self.place, self.position) = (premise.place.clone(), premise.origin.position);
            if let Some(connective) = self.grammar().connective_of(premise.form) {
                self.later.clear();
                for claim in premises.iter().chain(rest) {
                    scopes::add_exposed(
                        self.definitions.grammar,
                        &claim.pattern(),
                        &mut self.later,
                    );
                }
                self.pick_outside(&premise.pattern())?;
                self.connective(connective, premise)?;
            } else {
                self.premise(premise)?;
            }
        }
        Ok(())
    }

    fn premise(&mut self, mut claim: Claim) -> Result<(), Diagnostic> {
        (self.place, self.position) = (claim.place.clone(), claim.origin.position);
        if self.premise_on_sequences(&claim)? {
            return Ok(());
        }
        self.orient(&mut claim);
        let mut lists = Vec::new();
        for &slot in &claim.inputs {
            self.build_sequences(&mut claim.slots[slot])?;
        }
        for &slot in &claim.outputs {
            self.open_sequences(&mut claim.slots[slot], &mut lists)?;
        }
        self.premise_without_sequences(claim)?;
        self.match_sequences(lists)
    }

    fn premise_without_sequences(&mut self, mut claim: Claim) -> Result<(), Diagnostic> {
        let written = claim.pattern();
        let mut deferred = Vec::new();
        for &slot in &claim.inputs {
            self.build(&mut claim.slots[slot])?;
        }
        for &slot in &claim.outputs {
            self.open(&mut claim.slots[slot], &mut deferred);
        }
        let is_line = self.definitions.is_equation(&claim)
            || self.grammar().condition(claim.form).is_some() && written != claim.pattern();
        if is_line && claim.origin.shown == Shown::Whole {
            claim.origin = Origin { written: Some(written), shown: Shown::Line, ..claim.origin };
        }
        self.push(claim);
        self.take_apart(deferred)
    }

    /// Replaces each derived form in a pattern whose term is wanted by a metavariable, which new
    /// premises give. The innermost comes first.
    fn build(&mut self, pattern: &mut Pattern) -> Result<(), Diagnostic> {
        let written = self.grammar().derived(pattern).map(|form| (form, pattern.clone()));
        pattern.children_mut().iter_mut().try_for_each(|child| self.build(child))?;
        let Some((form, written)) = written else { return Ok(()) };
        let term = self.stand_in(pattern);
        let arguments = std::mem::replace(pattern, term.clone()).children().to_vec();
        match form {
            Derived::Call(function) => self.call(function, arguments, term, written),
            Derived::Plug(_) => self.plug(arguments, term, written)?,
            Derived::Ellipsis(_) | Derived::OnSequences(_) => {
                return Err(self.misplaced_sequence(&written));
            }
            // Only premises hold one, and no term.
            Derived::Connective(_) => {}
        }
        Ok(())
    }

    /// Replaces each outermost derived form in a pattern that is matched by a new metavariable. An
    /// operation on one is put off with it, since it is only compared.
    fn open(&mut self, pattern: &mut Pattern, deferred: &mut Vec<Deferred>) {
        let grammar = self.grammar();
        let is_deferred = grammar.derived(pattern).is_some()
            || modes::is_computed(grammar, pattern)
                && !self.is_run_backwards(pattern)
                && pattern.descendants().any(|part| grammar.derived(part).is_some());
        if is_deferred {
            let term = self.stand_in(pattern);
            deferred.push(Deferred { form: std::mem::replace(pattern, term.clone()), term });
        }
        pattern.children_mut().iter_mut().for_each(|child| self.open(child, deferred));
    }

    /// Matches each form against its term, which is known by now.
    fn take_apart(&mut self, deferred: Vec<Deferred>) -> Result<(), Diagnostic> {
        for Deferred { mut form, term } in deferred {
            match self.grammar().derived(&form) {
                Some(Derived::Plug(_)) if !self.known_and_new([&form]).1.is_empty() => {
                    self.split(form, term)?
                }
                _ => {
                    let equation = self.grammar().equation();
                    let written = self.node(equation, vec![form.clone(), term.clone()]);
                    self.build(&mut form)?;
                    self.push(self.hidden(equation, vec![form, term], written));
                }
            }
        }
        Ok(())
    }

    /// Adds a plain premise.
    fn push(&mut self, mut claim: Claim) {
        self.orient(&mut claim);
        self.known.extend(claim.slots.iter().flat_map(Pattern::variables));
        self.premises.push(claim);
    }

    fn orient(&self, claim: &mut Claim) {
        let is_known =
            |variable| self.known.contains(&variable) || self.sequences.is_given(variable);
        modes::orient(self.grammar(), self.definitions.judgments, claim, is_known);
    }

    fn grammar(&self) -> &Grammar {
        self.definitions.grammar
    }
}
