//! `∀`, and the `∃` that extends a context.

use super::CODE;
use super::Elaborator;
use super::connectives::numeral;
use super::scopes::{Scope, Variables, bound, parts, quantified};
use crate::core::builtin::{Condition, Connective, Listing, Operation, Test};
use crate::core::grammar::{Grammar, Pattern, Role, SortId, SortKind, Variable};
use crate::core::rules::Shown;
use crate::core::term::Constructor;
use crate::text::Diagnostic;

impl Elaborator<'_, '_> {
    /// A claim about all values is proved for each member of a set, or else has no counterexample.
    /// If no search could try all values, it is an obligation.
    pub(super) fn universal(&mut self, premise: &Pattern) -> Result<(), Diagnostic> {
        if let Some(bound) = bound(self.grammar(), premise)
            && self.grammar().connective(premise) == Some(Connective::All)
            && self.is_domain(bound)
            && self.has_proofs(premise)
            && let Some(parts) = self.collection_and_member(bound)
        {
            return self.for_each_member(premise, bound, parts);
        }
        let (mut binders, mut refutation) = (Vec::new(), Vec::new());
        self.refute(premise, &mut binders, &mut refutation);
        let open = self.not_given(binders, &refutation)?;
        if !open.iter().all(|binder| is_finite(self.grammar(), self.sort_of(binder), FINITE_DEPTH))
        {
            return self.obligation(premise, open, &refutation);
        }
        // `x = x` puts `x` outside any `not` that follows, so that the search tries each value.
        let equation = self.grammar().equation();
        let tried = open.iter().map(|own| self.node(equation, vec![own.clone(), own.clone()]));
        self.negation(premise, &Vec::from_iter(tried.chain(refutation)))
    }

    /// Adds what must hold of a counterexample to a premise, and the metavariables that it is for.
    fn refute(&self, premise: &Pattern, binders: &mut Vec<Pattern>, refutation: &mut Vec<Pattern>) {
        let grammar = self.grammar();
        let mut parts = Vec::from_iter(parts(grammar, premise));
        match (grammar.connective(premise), parts.pop()) {
            (Some(Connective::All | Connective::Implies), Some(last)) => {
                binders.extend(quantified(grammar, premise).into_iter().cloned());
                refutation
                    .extend(parts.iter().flat_map(|own| self.joined_by(Connective::And, own)));
                self.refute(last, binders, refutation);
            }
            (Some(Connective::Not), Some(last)) => {
                refutation.extend(self.joined_by(Connective::And, last))
            }
            _ => refutation.push(self.not(premise)),
        }
    }

    /// The binders whose values a search of `refutation` does not find.
    fn not_given(
        &self,
        mut binders: Vec<Pattern>,
        refutation: &[Pattern],
    ) -> Result<Vec<Pattern>, Diagnostic> {
        let (mut given, mut needed) = (self.known.clone(), Variables::default());
        for premise in refutation {
            let member = self.collection_and_member(premise).map(|[_, member]| member);
            given.extend(member.into_iter().flat_map(Pattern::variables));
            self.follow(premise, &mut given, &mut needed)?;
            needed.extend(premise.variables().filter(|own| !given.contains(own)));
        }
        binders.retain(|binder| binder.variables().all(|own| needed.contains(&own)));
        Ok(binders)
    }

    /// The solver tests an auxiliary relation, which holds of the counterexamples.
    fn obligation(
        &mut self,
        premise: &Pattern,
        binders: Vec<Pattern>,
        refutation: &[Pattern],
    ) -> Result<(), Diagnostic> {
        let Scope { mut inputs, outputs, .. } = self.scope(std::slice::from_ref(premise))?;
        inputs.extend(outputs);
        let written = self.with_own_names(premise, &inputs);
        // The relation is asked from outside its rules, so nothing else would pass it this.
        if let Some(implicit) = self.definitions.implicit {
            let own = self.definitions.implicit_among(&self.metavariables).map(Pattern::from);
            let own = own.unwrap_or_else(|| {
                self.metavariables.push(implicit);
                Variable(self.metavariables.len() as u32 - 1).into()
            });
            inputs.extend((!inputs.contains(&own)).then_some(own));
        }
        let slots = [inputs.clone(), binders].concat();
        let refuted = self.judgment(&slots, &[], true)?;
        let role = Role::Condition(Condition::Tested(refuted));
        let premises = refutation.iter().map(|own| self.part(own)).collect();
        self.add_rule(premises, self.hidden(refuted, slots, written.clone()))?;
        let form = self.definitions.add_unwritten(SortId::PREMISE, vec![SortId::ANY], role);
        let known = self.tuple(inputs);
        self.push(self.claim(form, vec![known], (written, Shown::Line)));
        Ok(())
    }

    /// The set or the context of a premise that holds only of what is in it, and that member.
    fn collection_and_member<'p>(&self, premise: &'p Pattern) -> Option<[&'p Pattern; 2]> {
        let (collection, member) = match self.grammar().condition(premise.head()?)? {
            Condition::Test(Test::Member(true)) => (1, 0),
            condition => condition.context_and_key().filter(|_| condition.wants_key())?,
        };
        Some([collection, member].map(|slot| &premise.children()[slot]))
    }

    /// Whether a premise holds for each member of its set, as `x ∈ FV(t)` and `Γ(x) = τ` do.
    fn is_domain(&self, premise: &Pattern) -> bool {
        let form = premise.head().unwrap_or(Constructor::ERROR);
        let is_any = |slot: usize| {
            let (own, sorts) = (&premise.children()[slot], &self.grammar().production(form).slots);
            own.variable().is_some_and(|own| !self.known.contains(&own))
                && self.grammar().is_subsort(sorts[slot], self.sort_of(own))
        };
        match self.grammar().condition(form) {
            Some(Condition::Lookup) => is_any(1) && is_any(2),
            Some(Condition::Test(Test::InDomain(true) | Test::Member(true))) => is_any(0),
            _ => false,
        }
    }

    /// An auxiliary judgment goes through the list of members.
    fn for_each_member(
        &mut self,
        premise: &Pattern,
        bound: &Pattern,
        [collection, member]: [&Pattern; 2],
    ) -> Result<(), Diagnostic> {
        let Scope { mut inputs, outputs, .. } = self.scope(std::slice::from_ref(premise))?;
        inputs.extend(outputs);
        let written = self.with_own_names(premise, &inputs);
        let (keys, [list, rest]) = self.list(Listing::Members, collection.clone(), member.clone());
        let slots = [inputs.clone(), vec![rest.clone()]].concat();
        let form = self.judgment(&slots, &[], self.is_relation)?;
        let [all, none, first, others] = [keys, numeral(0), list, rest].map(|keys| {
            self.claim(
                form,
                [inputs.clone(), vec![keys]].concat(),
                (written.clone(), Shown::Premises),
            )
        });
        let bound =
            self.hidden(bound.head().unwrap_or(form), bound.children().to_vec(), bound.clone());
        let body = self.part(&premise.children()[1]);
        self.add_rule(Vec::new(), none)?;
        self.add_rule(vec![bound, body, others], first)?;
        self.premise(all)
    }

    /// `∃Σ′ ⊇ Σ. P` tries `Σ` with each set of the keys at hand. `P` finds their values.
    pub(super) fn extension(&mut self, premise: &Pattern) -> Result<(), Diagnostic> {
        let [larger, smaller, body] = premise.children() else { return Ok(()) };
        let sort = self.sort_of(larger);
        let extend = self.grammar().find(sort, &Role::Operation(Operation::Extend));
        let (SortKind::Map { key, value }, Some(extend), Some(_)) =
            (self.grammar().sort(sort).kind, extend, larger.variable())
        else {
            let message = "only a context or a store can be extended";
            return Err(Diagnostic::error(CODE, &self.place.source, larger.span, message)
                .with_help("write a metavariable of such a sort, as in `∃Σ′ ⊇ Σ. P`"));
        };
        let whole = self.auxiliary_claim(premise)?;
        let at_hand = self.tuple(self.scope(std::slice::from_ref(premise))?.inputs);
        let [key, value, start] = [key, value, sort].map(|sort| self.variable(sort));
        let (keys, [list, rest]) = self.list(Listing::Leaves, at_hand, key.clone());
        let form =
            self.judgment(&[start.clone(), rest.clone()], std::slice::from_ref(larger), true)?;
        let is_new = Role::Condition(Condition::Test(Test::InDomain(false)));
        let is_new = self.grammar().constructors().find(|&head| {
            *self.grammar().role(head) == is_new && self.grammar().production(head).slots[1] == sort
        });
        let hidden = |form, slots: &[&Pattern]| {
            let written = whole.origin.written.clone().unwrap_or_else(|| premise.clone());
            self.hidden(form, slots.iter().copied().cloned().collect(), written)
        };
        let extended = self.node(extend, vec![start.clone(), key.clone(), value]);
        let is_new = hidden(is_new.unwrap_or(form), &[&key, &start]);
        let rules = [
            (vec![], hidden(form, &[&start, &numeral(0), &start])),
            (vec![hidden(form, &[&start, &rest, larger])], hidden(form, &[&start, &list, larger])),
            (
                vec![is_new, hidden(form, &[&extended, &rest, larger])],
                hidden(form, &[&start, &list, larger]),
            ),
            (vec![hidden(form, &[smaller, &keys, larger]), self.part(body)], whole.clone()),
        ];
        for (premises, conclusion) in rules {
            self.add_rule(premises, conclusion)?;
        }
        self.push(whole);
        Ok(())
    }

    /// The operation that lists the items of `source`, the pattern of a list that starts with
    /// `item`, and the rest of that list. A list ends in 0.
    fn list(
        &mut self,
        listing: Listing,
        source: Pattern,
        item: Pattern,
    ) -> (Pattern, [Pattern; 2]) {
        let rest = self.variable(SortId::ANY);
        let list = self.tuple(vec![item, rest.clone()]);
        let operation = Operation::List(listing, list.head().unwrap_or(Constructor::ERROR));
        let head = self.definitions.add_unwritten(
            SortId::ANY,
            vec![SortId::ANY],
            Role::Operation(operation),
        );
        (self.node(head, vec![source]), [list, rest])
    }
}

/// A sort whose terms nest deeper is taken to be infinite.
const FINITE_DEPTH: u32 = 2;

fn is_finite(grammar: &Grammar, sort: SortId, depth: u32) -> bool {
    !grammar.is_map(sort)
        && grammar.members(sort).all(|head| {
            let mut slots = grammar.production(head).slots.iter();
            head.index() >= Constructor::LEAVES
                && slots.all(|&slot| depth > 0 && is_finite(grammar, slot, depth - 1))
        })
}
