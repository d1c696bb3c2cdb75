//! The premises that speak of whole sequences.

use super::segments::Repeated;
use super::traversal::{Accumulator, Output, Track, Traversal};
use super::{Cells, Source};
use crate::core::builtin::{Condition, Operation, Test};
use crate::core::grammar::{Derived, OnSequences, Pattern, Role, Shape, SortId, Variable};
use crate::core::rules::{Claim, Shown};
use crate::core::term::{Atom, Constructor};
use crate::load::elaborate::Elaborator;
use crate::load::{AS_RELATION, modes};
use crate::text::Diagnostic;
use crate::text::indices::Indexed;

impl Elaborator<'_, '_> {
    fn kind(&self, claim: &Claim) -> Option<OnSequences> {
        match self.grammar().role(claim.form) {
            Role::Derived(Derived::OnSequences(kind)) => Some(*kind),
            _ => None,
        }
    }

    /// The premises, with each `P₁  P₂ … Pₙ` as `P₁ … Pₙ`.
    pub(super) fn merge_ranges(&self, premises: &[Claim]) -> Vec<Claim> {
        let mut merged: Vec<Claim> = Vec::new();
        for mut claim in premises.iter().cloned() {
            while self.kind(&claim) == Some(OnSequences::Range)
                && let Some(earlier) = merged
                    .pop_if(|own| self.precedes(&own.pattern(), &claim.slots[0], &claim.slots[1]))
            {
                claim.slots[0] = earlier.pattern();
            }
            merged.push(claim);
        }
        merged
    }

    /// What a premise says of each item, if it is one for many.
    pub(super) fn repeated_premise(
        &mut self,
        claim: &Claim,
    ) -> Result<Option<Repeated>, Diagnostic> {
        match (self.kind(claim), &claim.slots[..]) {
            (Some(OnSequences::Range | OnSequences::Distinct), [first, last]) => {
                self.repeated(first, last).map(Some)
            }
            (Some(OnSequences::ForEach), [index, premise]) => {
                let letter = index
                    .atom()
                    .and_then(|atom| atom.as_name())
                    .map(|name| self.definitions.names.resolve(&name).to_owned());
                let stem =
                    |own: &Indexed| (Some(own.index()) == letter.as_deref()).then(|| own.stem());
                let repeated = self.with_elements(premise, None, &stem)?;
                repeated.map(Some).ok_or_else(|| {
                    self.refuse(premise, "nothing in this premise has the index of its `for each`")
                        .with_help("write it like `for each i   Γ ⊢ tᵢ : Tᵢ`, or `t_i` for `tᵢ`")
                })
            }
            (Some(OnSequences::Distinct), [item]) => match self.barred(item)? {
                None => Err(self
                    .refuse(item, "`distinct` takes a sequence")
                    .with_help("write it like `distinct l̄` or `distinct l₁, …, lₙ`")),
                repeated => Ok(repeated),
            },
            _ => self.barred(&claim.pattern()),
        }
    }

    /// Elaborates a premise if it is one of these, and says whether it is.
    pub(in crate::load::elaborate) fn premise_on_sequences(
        &mut self,
        claim: &Claim,
    ) -> Result<bool, Diagnostic> {
        if !self.grammar().has_sequences {
            return Ok(false);
        }
        match (self.kind(claim), self.repeated_premise(claim)?) {
            (Some(OnSequences::Distinct), Some(repeated)) => self.distinct(claim, repeated)?,
            (_, Some(repeated)) => self.for_each(claim, repeated)?,
            (Some(OnSequences::Member), _) => self.member(claim)?,
            (Some(OnSequences::Permutation), _) => self.permutation(claim)?,
            (Some(_), _) => return Err(self.misplaced_sequence(&claim.pattern())),
            (None, None) => return Ok(false),
        }
        Ok(true)
    }

    fn for_each(
        &mut self,
        written: &Claim,
        Repeated { item, range, threads }: Repeated,
    ) -> Result<(), Diagnostic> {
        let form = item.head().unwrap_or(Constructor::ERROR);
        let mut premise = Claim { form, slots: item.children().to_vec(), ..written.clone() };
        // What is the same for all items is worked out once.
        for slot in premise.slots.iter_mut() {
            self.build_shared(slot)?;
        }
        let mut new = self.elements_of(&item);
        new.retain(|&element| self.sequences.source(element).is_none());
        let mut traversal = Traversal::default();
        let mut sources = self.sources_of(&item, range.as_ref());
        let mut given = None;
        if !new.is_empty() {
            let (cells, made) = self.list_for(&new);
            for source in self.sources_of(&made, None) {
                sources.extend(sources.iter().all(|own| own.list != source.list).then_some(source));
            }
            let list = self.stand_in_for_list(cells.cons);
            traversal.output = Some(Output {
                list: list.clone(),
                cons: cells.cons,
                item: made.clone(),
                tail: self.nil(cells),
            });
            given = Some(Source {
                list,
                cells,
                item: made,
                range: range.or(sources.first().and_then(|own| own.range.clone())),
            });
        }
        if sources.is_empty() {
            return Err(self.refuse(&item, "nothing says how many of this premise there are").with_help(
                "write one of its sequences in an input of the conclusion, or in an output of an earlier premise",
            ));
        }
        self.same_lengths(&mut sources)?;
        traversal.tracks = sources.iter().map(|source| self.track(source)).collect();
        let picked = self
            .sequences
            .picks
            .iter()
            .filter(|pick| pick.is_inner && item.variables().any(|own| pick.has(own)));
        let picked = picked
            .flat_map(|pick| pick.elements())
            .filter_map(|element| self.sequences.source(element));
        traversal.passed = picked.map(|source| source.list.clone()).collect();
        traversal.premises = vec![premise];
        for thread in threads {
            let [initial, end] = thread.ends;
            traversal.accumulators.push(Accumulator { initial, step: thread.step, end });
        }
        self.traverse(traversal, written.pattern())?;
        self.sequences.sources.extend(given);
        Ok(())
    }

    /// Builds the parts of a repeated premise that have no element, if all in them is known.
    fn build_shared(&mut self, pattern: &mut Pattern) -> Result<(), Diagnostic> {
        let is_own = |own| {
            self.sequences.is_element(own)
                || self.sequences.picks.iter().any(|pick| pick.is_inner && pick.has(own))
        };
        let is_premise = pattern
            .head()
            .is_some_and(|head| self.grammar().production(head).sort == SortId::PREMISE);
        if is_premise || pattern.variables().any(is_own) {
            return pattern
                .children_mut()
                .iter_mut()
                .try_for_each(|child| self.build_shared(child));
        }
        self.build_sequences(pattern)
    }

    /// The list and the item in which to keep some new elements. One that the conclusion gives saves
    /// a traversal.
    fn list_for(&mut self, new: &[Variable]) -> (Cells, Pattern) {
        let serves = |(item, _): &&(Pattern, Constructor)| {
            let is_ready = |own| {
                new.contains(&own)
                    || self.known.contains(&own)
                    || self.sequences.source(own).is_some()
            };
            let is_plain = |part: &Pattern| {
                !modes::is_computed(self.grammar(), part) && self.grammar().derived(part).is_none()
            };
            new.iter().all(|&element| item.variables().any(|own| own == element))
                && item.variables().all(is_ready)
                && item.descendants().all(is_plain)
        };
        if let Some((item, cons)) = self.sequences.results.iter().find(serves)
            && let Role::Cons { nil, .. } = *self.grammar().role(*cons)
        {
            return (Cells { cons: *cons, nil }, item.clone());
        }
        let sorts = new.iter().map(|own| self.metavariables[own.index()].sort).collect();
        let tuple = self.definitions.add_unwritten(SortId::ANY, sorts, Role::Node);
        (self.hidden_cells(), self.node(tuple, new.iter().map(|&own| own.into()).collect()))
    }

    /// Has each source be as long as the first, unless their ranges say so already.
    pub(super) fn same_lengths(&mut self, sources: &mut [Source]) -> Result<(), Diagnostic> {
        let Some((first, others)) = sources.split_first_mut() else { return Ok(()) };
        for other in
            others.iter_mut().filter(|other| other.range.is_none() || other.range != first.range)
        {
            let pair = [&*first, &*other];
            let tracks = pair.map(|source| Track {
                item: self.any_in((source.cells.cons, 0)),
                ..self.track(source)
            });
            let names = pair.into_iter().filter_map(|source| self.barred_name(source)).collect();
            let mut traversal = Traversal { tracks: tracks.into(), ..Traversal::default() };
            other.list = self.hand_back(&other.list, &mut traversal);
            self.traverse(traversal, self.on_sequences(OnSequences::SameLength, names))?;
        }
        Ok(())
    }

    /// What messages call a source: one of its families, with an overbar.
    fn barred_name(&mut self, source: &Source) -> Option<Pattern> {
        let element = self.elements_of(&source.item).pop()?;
        let family = self.sequences.families.iter().find(|own| own.element == element)?;
        let name = Indexed { is_barred: true, ..family.stem.clone() }.to_string();
        let name =
            Atom::interned(Constructor::METAVARIABLE, self.definitions.names.get_or_intern(name));
        Some(Shape::Atom(name).into())
    }

    /// Each item is new to a context of those before it, so the cost is linear.
    fn distinct(&mut self, written: &Claim, repeated: Repeated) -> Result<(), Diagnostic> {
        let (tracks, item) = self.tracks_for(repeated, &written.pattern())?;
        let grammar = self.grammar();
        if item.variable().is_none()
            || grammar
                .members(self.sort_of(&item))
                .any(|head| !grammar.production(head).slots.is_empty())
        {
            return Err(self
                .refuse(&item, "`distinct` takes names, numerals or single words")
                .with_help("write it like `distinct l̄`"));
        }
        let mut add = |sort, slots, role| {
            self.definitions.add_unwritten(sort, vec![SortId::ANY; slots], role)
        };
        let empty = add(SortId::ANY, 0, Role::Operation(Operation::Empty));
        let extend = add(SortId::ANY, 3, Role::Operation(Operation::Extend));
        let is_new =
            add(SortId::PREMISE, 2, Role::Condition(Condition::Test(Test::InDomain(false))));
        let (seen, end) = (self.variable(SortId::ANY), self.variable(SortId::ANY));
        let premises =
            vec![self.hidden(is_new, vec![item.clone(), seen.clone()], written.pattern())];
        let step = [seen.clone(), self.node(extend, vec![seen, item.clone(), item])];
        let accumulators = vec![Accumulator { initial: self.node(empty, Vec::new()), step, end }];
        self.traverse(
            Traversal { tracks, premises, accumulators, ..Traversal::default() },
            written.pattern(),
        )
    }

    /// `t ∈ t̄`. A judgment takes the first item that fits.
    fn member(&mut self, written: &Claim) -> Result<(), Diagnostic> {
        let (mut item, mut list, mut unmatched) =
            (written.slots[0].clone(), written.slots[1].clone(), Vec::new());
        self.build_sequences(&mut list)?;
        self.open_sequences(&mut item, &mut unmatched)?;
        if !self.is_relation && item.variable().is_some_and(|own| !self.known.contains(&own)) {
            return Err(self
                .refuse(&item, "this can be any item, and a judgment cannot choose")
                .with_help(format!(
                    "write the item with a part that is known,\nor {AS_RELATION}"
                )));
        }
        let lists = self.grammar().members(self.grammar().production(written.form).slots[1]);
        let cons = lists
            .filter(|&head| self.grammar().production(head).is_chain())
            .last()
            .unwrap_or(Constructor::ERROR);
        let rest = self.any_in((cons, 1));
        let tracks = vec![self.up_to(&list, cons, [item.clone(), rest])];
        let written = self.node(written.form, vec![item, list]);
        self.traverse(
            Traversal { tracks, is_choice: self.is_relation, ..Traversal::default() },
            written,
        )?;
        self.show_last_as_line();
        self.match_sequences(unmatched)
    }

    fn show_last_as_line(&mut self) {
        let own = self.premises.iter_mut().rfind(|premise| premise.origin.shown == Shown::Nothing);
        own.into_iter().for_each(|premise| premise.origin.shown = Shown::Line);
    }

    /// Each item of one list in turn is taken out of the other.
    fn permutation(&mut self, written: &Claim) -> Result<(), Diagnostic> {
        let mut sides = written.slots.clone();
        sides.iter_mut().try_for_each(|side| self.build_sequences(side))?;
        let list = |side: &Pattern| {
            let is_list =
                |&head: &Constructor| matches!(self.grammar().role(head), Role::Cons { .. });
            side.descendants().find_map(|part| {
                Some((part.clone(), self.grammar().members(self.sort_of(part)).find(is_list)?))
            })
        };
        let found = list(&sides[0]).zip(list(&sides[1])).filter(|(one, other)| one.1 == other.1);
        let Some(((one, cons), (other, _))) = found else {
            return Err(self
                .refuse(&written.pattern(), "a permutation needs two sequences of the same items")
                .with_help(
                    "write it like `{k₁:S₁, …, kₙ:Sₙ} is a permutation of {l₁:T₁, …, lₙ:Tₙ}`",
                ));
        };
        let Some((cells, _)) = self.cell(&self.node(cons, Vec::new())).filter(|_| self.is_relation)
        else {
            return Err(self
                .refuse(&written.pattern(), "a permutation needs search")
                .with_help(AS_RELATION));
        };
        let written = self.node(written.form, sides);
        let [left, rest, taken, kept, kept_rest] = [(); 5].map(|()| self.stand_in_for_list(cons));
        let [item, passed] =
            [(); 2].map(|()| self.variable(self.grammar().production(cons).slots[0]));
        let remove =
            self.judgment(&[left.clone(), item.clone()], std::slice::from_ref(&kept), true)?;
        let removes = |own: &Self, slots: [&Pattern; 3]| {
            own.hidden(remove, slots.map(Pattern::clone).into(), written.clone())
        };
        let before = |own: &Self, first: &Pattern, rest: &Pattern| {
            own.node(cons, vec![first.clone(), rest.clone()])
        };
        self.add_rule(Vec::new(), removes(self, [&before(self, &item, &rest), &item, &rest]))?;
        let conclusion = removes(
            self,
            [&before(self, &passed, &rest), &item, &before(self, &passed, &kept_rest)],
        );
        self.add_rule(vec![removes(self, [&rest, &item, &kept_rest])], conclusion)?;
        let traversal = Traversal {
            tracks: vec![Track { list: one, cons, item: item.clone(), end: self.nil(cells) }],
            premises: vec![removes(self, [&left, &item, &taken])],
            accumulators: vec![Accumulator {
                initial: other,
                step: [left, taken],
                end: self.nil(cells),
            }],
            ..Traversal::default()
        };
        self.traverse(traversal, written)?;
        self.show_last_as_line();
        Ok(())
    }
}
