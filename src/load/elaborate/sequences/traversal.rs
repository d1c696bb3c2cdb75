//! The one auxiliary judgment behind every use of a sequence: it goes along some lists side by side.

use super::{Cells, Source};
use crate::core::grammar::{Pattern, Role, Shape, SortId, Variable};
use crate::core::rules::{Claim, Shown};
use crate::core::term::Constructor;
use crate::load::elaborate::Elaborator;
use crate::text::Diagnostic;

#[derive(Default)]
pub(super) struct Traversal {
    pub tracks: Vec<Track>,
    /// What holds of each item that is passed.
    pub premises: Vec<Claim>,
    pub accumulators: Vec<Accumulator>,
    pub output: Option<Output>,
    /// The lists that the premises pick from.
    pub passed: Vec<Pattern>,
    /// Whether it may stop at any place that fits, and not only at the first.
    pub is_choice: bool,
}

/// A list that is gone along.
pub(super) struct Track {
    pub list: Pattern,
    pub cons: Constructor,
    /// What each item that is passed must match.
    pub item: Pattern,
    /// What the rest of the list must match where the traversal stops. Its new metavariables are given.
    pub end: Pattern,
}

/// A value that goes from the first item to the last.
pub(super) struct Accumulator {
    pub initial: Pattern,
    /// The metavariable for its value before an item, and its value after that item.
    pub step: [Pattern; 2],
    /// What its value must match where the traversal stops.
    pub result: Pattern,
}

/// A list that is made, with an item for each that is passed.
pub(super) struct Output {
    pub list: Pattern,
    pub cons: Constructor,
    pub item: Pattern,
    pub tail: Pattern,
}

impl Elaborator<'_, '_> {
    /// A track over all of a source. Only its elements are matched, as the rest has been already.
    pub(super) fn track(&mut self, source: &Source) -> Track {
        let item = self.projection(&source.item, &|element| Some(element.into()));
        Track {
            list: source.list.clone(),
            cons: source.cells.cons,
            item,
            end: self.nil(source.cells),
        }
    }

    /// A source's item with `wanted`'s answer for each element, and new metavariables for all else.
    pub(super) fn projection(
        &mut self,
        item: &Pattern,
        wanted: &dyn Fn(Variable) -> Option<Pattern>,
    ) -> Pattern {
        let elements = self.elements_of(item);
        match &item.shape {
            _ if elements.iter().all(|&element| wanted(element).is_none()) => {
                self.variable(SortId::ANY)
            }
            Shape::Node(head, children) => {
                let children =
                    children.iter().map(|child| self.projection(child, wanted)).collect();
                self.node(*head, children)
            }
            _ => wanted(elements[0]).unwrap_or_else(|| item.clone()),
        }
    }

    /// Has a traversal that only checks a list give it back. Where a judgment's check fails, the list
    /// is then `?`, and causes no second fault.
    pub(super) fn hand_back(&mut self, list: &Pattern, traversal: &mut Traversal) -> Pattern {
        if self.is_relation {
            return list.clone();
        }
        let (held, result) = (self.stand_in(list), self.named_as(list, self.sort_of(list)));
        traversal.accumulators.push(Accumulator {
            initial: list.clone(),
            step: [held.clone(), held],
            result: result.clone(),
        });
        result
    }

    pub(super) fn nil(&self, cells: Cells) -> Pattern {
        self.node(cells.nil, Vec::new())
    }

    /// The constructors of a list that holds what no list of the grammar does.
    pub(super) fn hidden_cells(&mut self) -> Cells {
        let mut add = |slots| {
            self.definitions.add_unwritten(SortId::ANY, vec![SortId::ANY; slots], Role::Node)
        };
        *self.sequences.hidden.get_or_insert_with(|| Cells { cons: add(2), nil: add(0) })
    }

    /// Adds the premise for a traversal. Messages quote `written` in its place.
    pub(super) fn traverse(
        &mut self,
        traversal: Traversal,
        written: Pattern,
    ) -> Result<(), Diagnostic> {
        let Traversal { tracks, premises, accumulators, output, passed, is_choice } = &traversal;
        let is_shown = premises.iter().any(|premise| premise.origin.shown != Shown::Nothing);
        let origin = (written, if is_shown { Shown::Premises } else { Shown::Nothing });
        let each_item = (tracks.iter().map(|track| &track.item))
            .chain(premises.iter().flat_map(|premise| &premise.slots))
            .chain(accumulators.iter().map(|own| &own.step[1]))
            .chain(output.iter().map(|output| &output.item));
        let (mut shared, mut open) = self.known_and_new(each_item.chain(passed));
        let is_stepped =
            |own: &Pattern| accumulators.iter().any(|accumulator| accumulator.step.contains(own));
        shared.retain(|own| !is_stepped(own));
        // A metavariable of the written rule that no item has to itself is one for all of them.
        open.retain(|own| !is_stepped(own) && own.variables().all(|own| self.is_shared(own)));
        let (at_end, found) = self.known_and_new(
            tracks.iter().map(|track| &track.end).chain(output.iter().map(|own| &own.tail)),
        );
        shared.extend(at_end.into_iter().filter(|own| !shared.contains(own)).collect::<Vec<_>>());
        let found: Vec<Pattern> = found.into_iter().filter(|own| !open.contains(own)).collect();

        let rests: Vec<Pattern> =
            tracks.iter().map(|track| self.stand_in_for_list(track.cons)).collect();
        let rest_made: Vec<Pattern> =
            output.iter().map(|own| self.stand_in_for_list(own.cons)).collect();
        let results: Vec<Pattern> =
            accumulators.iter().map(|own| self.stand_in(&own.step[0])).collect();
        let [before, after] = [0, 1]
            .map(|side| Vec::from_iter(accumulators.iter().map(|own| own.step[side].clone())));
        let cells: Vec<Pattern> = (tracks.iter().zip(&rests))
            .map(|(track, rest)| self.node(track.cons, vec![track.item.clone(), rest.clone()]))
            .collect();
        let made: Vec<Pattern> = (output.iter().zip(&rest_made))
            .map(|(output, rest)| self.node(output.cons, vec![output.item.clone(), rest.clone()]))
            .collect();
        // The slots are the lists, the accumulators, what is shared, and then what is given.
        let slots = |lists: &[Pattern], taken: &[Pattern], made: &[Pattern], given: &[Pattern]| {
            [lists, taken, &shared, &open, made, given, &found].concat()
        };
        let declared = slots(&rests, &before, &rest_made, &results);
        let inputs = rests.len() + before.len() + shared.len() + open.len();
        let form = self.judgment(&declared[..inputs], &declared[inputs..], self.is_relation)?;
        let claim = |elaborator: &Self, form, slots| elaborator.claim(form, slots, origin.clone());
        let ends: Vec<Pattern> = tracks.iter().map(|track| track.end.clone()).collect();
        let tail: Vec<Pattern> = output.iter().map(|output| output.tail.clone()).collect();
        let stop =
            self.add_rule(Vec::new(), claim(self, form, slots(&ends, &before, &tail, &before)))?;
        let next = |elaborator: &mut Self, own| {
            let rest = claim(elaborator, form, slots(&rests, &after, &rest_made, &results));
            let conclusion = claim(elaborator, own, slots(&cells, &before, &made, &results));
            elaborator.add_rule([&premises[..], &[rest]].concat(), conclusion)
        };
        let passes = next(self, form)?;
        if !is_choice && ends.iter().all(|end| end.head().is_none() || !end.children().is_empty()) {
            self.definitions.rules[passes.0 as usize].unless.push(stop);
        }
        let mut start = form;
        // A judgment cannot guess what all items share, so the first one gives it.
        if !self.is_relation && !open.is_empty() {
            let inputs = inputs - open.len();
            start = self.judgment(&declared[..inputs], &declared[inputs..], false)?;
            next(self, start)?;
        }

        let lists: Vec<Pattern> = tracks.iter().map(|track| track.list.clone()).collect();
        let [initial, result] =
            [|own: &Accumulator| own.initial.clone(), |own: &Accumulator| own.result.clone()].map(
                |part: fn(&Accumulator) -> Pattern| Vec::from_iter(accumulators.iter().map(part)),
            );
        let list: Vec<Pattern> = output.iter().map(|output| output.list.clone()).collect();
        let mut whole = claim(self, start, slots(&lists, &initial, &list, &result));
        self.orient(&mut whole);
        self.premise_without_sequences(whole)
    }

    pub(super) fn stand_in_for_list(&mut self, cons: Constructor) -> Pattern {
        self.variable(self.grammar().production(cons).sort)
    }

    /// Whether a metavariable is written in the rule, with no index that gives each item its own.
    fn is_shared(&self, variable: Variable) -> bool {
        variable.index() < self.sequences.written
            && !self.sequences.picks.iter().any(|pick| pick.is_inner && pick.has(variable))
    }
}
