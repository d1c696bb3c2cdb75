//! An index outside its sequence, as the `j` of `Γ ⊢ t.lⱼ : Tⱼ`, picks one item.
//!
//! The pick is put off until a value is needed, so that all that is known by then can choose the item.

use super::Source;
use super::traversal::{Accumulator, Track, Traversal};
use crate::core::builtin::{Arithmetic, Operation};
use crate::core::grammar::{Derived, OnSequences, Pattern, Role, Shape, SortId, Variable};
use crate::core::term::{Atom, Constructor};
use crate::load::AS_RELATION;
use crate::load::elaborate::Elaborator;
use crate::text::Diagnostic;
use crate::text::indices::Indexed;

#[derive(Clone)]
pub(super) struct Pick {
    /// Such as `j`, or `1` for the first item.
    index: String,
    is_last: bool,
    /// Each metavariable with that index, and the element of its family.
    variables: Vec<(Variable, Variable)>,
    /// The numeral that is written as the index is, as in `t.j`.
    position: Option<Variable>,
    /// Whether it is made anew for each item of the one premise that has it.
    pub is_inner: bool,
}

impl Pick {
    pub fn has(&self, variable: Variable) -> bool {
        self.variables.iter().any(|&(own, _)| own == variable)
    }

    pub fn elements(&self) -> impl Iterator<Item = Variable> {
        self.variables.iter().map(|&(_, element)| element)
    }
}

impl Elaborator<'_, '_> {
    /// `claims` has the metavariables of each claim that are in no sequence, and whether it is repeated.
    pub(super) fn find_picks(&mut self, claims: &[(Vec<Variable>, bool)]) {
        for variable in (0..self.sequences.written as u32).map(Variable) {
            let Some(own) = Indexed::parts(self.name_of(variable)) else { continue };
            let mut families =
                self.sequences.families.iter().filter(|family| family.part.is_none());
            let found = families.find_map(|family| {
                let index = own.index_in(&family.stem)?;
                let is_first = index == "1" && family.last.is_some();
                (is_first || index.len() == 1 && own.letter().is_some()).then_some((family, index))
            });
            let Some((family, index)) =
                found.filter(|_| claims.iter().any(|(loose, _)| loose.contains(&variable)))
            else {
                continue;
            };
            let is_position = |own: &Variable| {
                self.name_of(*own) == index
                    && self
                        .grammar()
                        .has(self.metavariables[own.index()].sort, Constructor::INTEGER)
            };
            let pick = Pick {
                index: index.to_owned(),
                is_last: self
                    .sequences
                    .families
                    .iter()
                    .any(|own| own.last.as_deref() == Some(index)),
                variables: vec![(variable, family.element)],
                position: (0..self.sequences.written as u32).map(Variable).find(is_position),
                is_inner: false,
            };
            match self.sequences.picks.iter_mut().find(|known| known.index == pick.index) {
                Some(known) => known.variables.extend(pick.variables),
                None => self.sequences.picks.push(pick),
            }
        }
        for pick in &mut self.sequences.picks {
            let mut users =
                claims.iter().filter(|(loose, _)| loose.iter().any(|&own| pick.has(own)));
            pick.is_inner = matches!((users.next(), users.next()), (Some((_, true)), None));
        }
    }

    /// Makes the pick that gives a metavariable its value, if it needs one.
    pub(super) fn pick_for(&mut self, pattern: &Pattern) -> Result<(), Diagnostic> {
        let Some(variable) = pattern.variable().filter(|own| !self.known.contains(own)) else {
            return Ok(());
        };
        let gives = |pick: &Pick| {
            (pick.has(variable) || pick.position == Some(variable))
                && pick.is_inner == self.sequences.is_inner
        };
        match self.sequences.picks.iter().position(gives) {
            Some(index) => self.pick(index),
            None => Ok(()),
        }
    }

    /// Makes the picks of a connective's parts that the rest of the rule has too.
    pub(in crate::load::elaborate) fn pick_outside(
        &mut self,
        premise: &Pattern,
    ) -> Result<(), Diagnostic> {
        let is_outer = self.sequences.picks.iter().any(|pick| !pick.is_inner);
        premise.descendants().filter(|_| is_outer).try_for_each(|part| self.pick_for(part))
    }

    /// Makes the picks that give nothing that is needed, since they must still find their items.
    pub(in crate::load::elaborate) fn pick_the_rest(&mut self) -> Result<(), Diagnostic> {
        let is_due = |own: &Self, pick: &Pick| {
            pick.is_inner == own.sequences.is_inner
                && (!pick.is_inner
                    || pick.variables.iter().any(|(variable, _)| own.known.contains(variable)))
        };
        while let Some(index) = self.sequences.picks.iter().position(|pick| is_due(self, pick)) {
            self.pick(index)?;
        }
        Ok(())
    }

    fn pick(&mut self, index: usize) -> Result<(), Diagnostic> {
        let pick = self.sequences.picks.remove(index);
        let (mut sources, first) = (Vec::<Source>::new(), Pattern::from(pick.variables[0].0));
        for &(variable, element) in &pick.variables {
            let Some(source) = self.sequences.source(element) else {
                let message = format!(
                    "`{}` picks from a sequence that is not yet known",
                    self.name_of(variable)
                );
                return Err(self
                    .refuse(&first, message)
                    .with_help("move the premise that gives the sequence before this"));
            };
            sources
                .extend(sources.iter().all(|own| own.list != source.list).then(|| source.clone()));
        }
        let has_key = pick
            .variables
            .iter()
            .map(|(own, _)| own)
            .chain(&pick.position)
            .any(|own| self.known.contains(own));
        if !(has_key || pick.is_last || pick.index == "1" || self.is_relation) {
            let message = format!(
                "nothing says which item `{}` is, and a judgment cannot choose",
                self.name_of(pick.variables[0].0)
            );
            return Err(self.refuse(&first, message).with_help(format!(
                "equate a part of the item with a known term, or find it with `∈`,\nor {AS_RELATION}"
            )));
        }
        let picked = |element| {
            pick.variables.iter().find(|(_, own)| *own == element).map(|&(own, _)| own.into())
        };
        let mut traversal =
            Traversal { is_choice: self.is_relation && pick.index != "1", ..Traversal::default() };
        for source in &sources {
            let rest = if pick.is_last {
                self.nil(source.cells)
            } else {
                self.any_in((source.cells.cons, 1))
            };
            let item = self.projection(&source.item, (source.cells.cons, 0), &picked);
            traversal.tracks.push(self.up_to(&source.list, source.cells.cons, [item, rest]));
        }
        if let Some(position) = pick.position {
            let (count, one) =
                (self.stand_in(&position.into()), Pattern::from(Shape::Atom(Atom::integer(1))));
            let add = Role::Operation(Operation::Arithmetic(Arithmetic::Add));
            let next = self.node(
                self.grammar().find(SortId::ARITHMETIC, &add).unwrap_or(Constructor::ERROR),
                vec![count.clone(), one.clone()],
            );
            traversal.accumulators.push(Accumulator {
                initial: one,
                step: [count, next],
                end: position.into(),
            });
        }
        let is_keyed = |source: &&Source| {
            self.elements_of(&source.item)
                .into_iter()
                .filter_map(picked)
                .any(|own: Pattern| self.known_and_new([&own]).1.is_empty())
        };
        let source = sources.iter().find(is_keyed).unwrap_or(&sources[0]);
        let mut item = source.item.clone();
        item.rename(&|own| picked(own).and_then(|own: Pattern| own.variable()).unwrap_or(own));
        let written = self.on_sequences(OnSequences::Member, vec![item, source.list.clone()]);
        self.traverse(traversal, written)
    }

    /// A track that passes any items, and stops at one that is followed by `rest`.
    pub(super) fn up_to(
        &mut self,
        list: &Pattern,
        cons: Constructor,
        [item, rest]: [Pattern; 2],
    ) -> Track {
        Track {
            list: list.clone(),
            cons,
            item: self.any_in((cons, 0)),
            end: self.node(cons, vec![item, rest]),
        }
    }

    pub(super) fn on_sequences(&self, premise: OnSequences, slots: Vec<Pattern>) -> Pattern {
        let form =
            self.grammar().find(SortId::PREMISE, &Role::Derived(Derived::OnSequences(premise)));
        self.node(form.unwrap_or(Constructor::ERROR), slots)
    }
}
