//! Makes the metavariables, judgments and rules that derived forms are elaborated into.

use super::{Definitions, Elaborator};
use crate::core::grammar::{Pattern, Production, Role, Shape, SortId, Variable};
use crate::core::rules::{Claim, Judgment, Kind, Metavariable, Origin, Rule, RuleId, Shown};
use crate::core::term::Constructor;
use crate::load::syntax::within_limits;
use crate::text::Diagnostic;

/// A judgment's slots are the bits of a word.
const MOST_SLOTS: usize = 64;

impl Definitions<'_> {
    /// A production that has no notation, so that no text is read as it.
    pub(super) fn add_unwritten(
        &mut self,
        sort: SortId,
        slots: Vec<SortId>,
        role: Role,
    ) -> Constructor {
        self.grammar.add(Production {
            slots,
            internal: true,
            ..Production::new(sort, Vec::new(), role)
        })
    }

    /// An auxiliary judgment, whose slots are its inputs and then its outputs.
    pub(super) fn add_judgment(
        &mut self,
        slots: &[Metavariable],
        inputs: usize,
        is_relation: bool,
    ) -> Constructor {
        let sorts = slots.iter().map(|slot| slot.sort).collect();
        let form = self.add_unwritten(SortId::PREMISE, sorts, Role::Judgment(self.judgments.len()));
        self.judgments.push(Judgment {
            form,
            kind: Kind::Auxiliary,
            slots: slots.iter().map(|slot| slot.name).collect(),
            inputs: (0..inputs).collect(),
            outputs: (inputs..slots.len()).collect(),
            subject: (0..inputs).find(|&slot| !self.grammar.is_map(slots[slot].sort)),
            rules: Vec::new(),
            is_table: false,
            is_relation,
            needs_search: is_relation,
            is_tested: false,
            bookkeeping: Shown::Whole,
        });
        form
    }

    /// A metavariable that messages call by its sort's root.
    pub(super) fn metavariable(&mut self, sort: SortId) -> Metavariable {
        Metavariable { name: self.names.get_or_intern(&self.grammar.sort(sort).roots[0]), sort }
    }
}

impl Elaborator<'_, '_> {
    /// A new metavariable.
    pub(super) fn variable(&mut self, sort: SortId) -> Pattern {
        self.metavariables.push(self.definitions.metavariable(sort));
        let variable = Variable(self.metavariables.len() as u32 - 1);
        Pattern { shape: Shape::Variable(variable), span: self.place.span }
    }

    /// A new metavariable for the term of a pattern.
    pub(super) fn stand_in(&mut self, pattern: &Pattern) -> Pattern {
        Pattern { span: pattern.span, ..self.variable(self.sort_of(pattern)) }
    }

    pub(super) fn sort_of(&self, pattern: &Pattern) -> SortId {
        match &pattern.shape {
            Shape::Variable(variable) => self.metavariables[variable.index()].sort,
            Shape::Node(head, _) => self.grammar().production(*head).sort,
            Shape::Atom(_) => SortId::ANY,
        }
    }

    pub(super) fn node(&self, head: Constructor, children: Vec<Pattern>) -> Pattern {
        Pattern { shape: Shape::Node(head, children), span: self.place.span }
    }

    /// The metavariables of some patterns that have a value, and those that have none, each once.
    pub(super) fn known_and_new<'p>(
        &self,
        patterns: impl IntoIterator<Item = &'p Pattern>,
    ) -> (Vec<Pattern>, Vec<Pattern>) {
        let mut all: Vec<Pattern> = Vec::new();
        for part in patterns.into_iter().flat_map(Pattern::descendants) {
            all.extend((part.variable().is_some() && !all.contains(part)).then(|| part.clone()));
        }
        all.into_iter().partition(|own| own.variables().all(|own| self.known.contains(&own)))
    }

    /// An auxiliary judgment with a slot for each of some metavariables.
    pub(super) fn judgment(
        &mut self,
        inputs: &[Pattern],
        outputs: &[Pattern],
        is_relation: bool,
    ) -> Result<Constructor, Diagnostic> {
        within_limits(self.grammar(), &self.place)?;
        let variables = inputs.iter().chain(outputs).filter_map(Pattern::variable);
        let slots = Vec::from_iter(variables.map(|own| self.metavariables[own.index()]));
        if slots.len() > MOST_SLOTS {
            let message = format!("this notation may have {MOST_SLOTS} metavariables at most");
            return Err(Diagnostic::limit(&self.place.source, self.place.span, message));
        }
        Ok(self.definitions.add_judgment(&slots, inputs.len(), is_relation))
    }

    /// A claim for the part of the rule at hand. Messages quote `written` in its place.
    pub(super) fn claim(
        &self,
        form: Constructor,
        slots: Vec<Pattern>,
        (written, shown): (Pattern, Shown),
    ) -> Claim {
        let origin = Origin { position: self.position, written: Some(written), shown };
        Claim { origin, ..Claim::new(form, slots, self.place.clone()) }
    }

    /// [`Elaborator::claim`] for one that proofs leave out.
    pub(super) fn hidden(&self, form: Constructor, slots: Vec<Pattern>, written: Pattern) -> Claim {
        self.claim(form, slots, (written, Shown::Nothing))
    }

    /// Elaborates and adds a rule of an auxiliary judgment, over this rule's metavariables.
    pub(super) fn add_rule(
        &mut self,
        premises: Vec<Claim>,
        conclusion: Claim,
    ) -> Result<RuleId, Diagnostic> {
        let judgment = self.grammar().judgment(conclusion.form).unwrap_or_default();
        let is_relation = self.definitions.judgments[judgment].is_relation;
        let (name, metavariables) = (self.name.clone(), self.metavariables.clone());
        let mut inner = Elaborator::new(self.definitions, name, is_relation, metavariables);
        inner.sequences = self.sequences.passed_to(&conclusion);
        let (metavariables, premises, conclusion) = inner.rule(premises, conclusion)?;
        let rules = &mut *self.definitions.rules;
        rules.push(Rule::new(self.name.clone(), judgment, metavariables, premises, conclusion));
        Ok(RuleId(rules.len() as u32 - 1))
    }
}
