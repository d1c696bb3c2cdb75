//! The one auxiliary judgment behind every use of a sequence: it goes along some lists side by side.

use super::{Cells, Source};
use crate::core::grammar::{Pattern, Role, Shape, SortId, Variable};
use crate::core::rules::{Claim, Shown};
use crate::core::term::Constructor;
use crate::load::elaborate::Elaborator;
use crate::load::elaborate::scopes::add_exposed;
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
    /// As [`Track::end`].
    pub end: Pattern,
}

/// A list that is made, with an item for each that is passed.
pub(super) struct Output {
    pub list: Pattern,
    pub cons: Constructor,
    pub item: Pattern,
    pub tail: Pattern,
}

/// The slots of a traversal's judgment that change from item to item.
#[derive(Default)]
struct Stage {
    /// The tracks, and then the accumulators.
    taken: Vec<Pattern>,
    /// The output, if there is one.
    made: Vec<Pattern>,
}

/// The metavariables that are the same for all items.
struct Fixed {
    known: Vec<Pattern>,
    /// Those that the items must agree on, as the `T` of `Γ ⊢ t̄ : T`.
    open: Vec<Pattern>,
    /// Those that get their values where it stops.
    found: Vec<Pattern>,
}

impl Elaborator<'_, '_> {
    /// A track over all of a source. Only its elements are matched, as the rest has been already.
    pub(super) fn track(&mut self, source: &Source) -> Track {
        let item =
            self.projection(&source.item, (source.cells.cons, 0), &|element| Some(element.into()));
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
        slot: (Constructor, usize),
        wanted: &dyn Fn(Variable) -> Option<Pattern>,
    ) -> Pattern {
        let elements = self.elements_of(item);
        match &item.shape {
            _ if elements.iter().all(|&element| wanted(element).is_none()) => self.any_in(slot),
            Shape::Node(head, children) => {
                let project = |(slot, child)| self.projection(child, (*head, slot), wanted);
                let children = children.iter().enumerate().map(project).collect();
                self.node(*head, children)
            }
            _ => wanted(elements[0]).unwrap_or_else(|| item.clone()),
        }
    }

    /// A new metavariable for whatever stands in a slot of a production.
    pub(super) fn any_in(&mut self, (head, slot): (Constructor, usize)) -> Pattern {
        self.variable(self.grammar().production(head).slots[slot])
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
            end: result.clone(),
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
        let (Fixed { known, open, found }, premises) =
            (self.fixed(&traversal), &traversal.premises);
        let [whole, this, rest, end] = self.stages(&traversal);
        let is_shown = premises.iter().any(|premise| premise.origin.shown != Shown::Nothing);
        let origin = (written, if is_shown { Shown::Premises } else { Shown::Nothing });
        let slots = |stage: &Stage| [&stage.taken[..], &known, &open, &stage.made, &found].concat();
        let claim = |own: &Self, form, stage| own.claim(form, slots(stage), origin.clone());

        // The slots are named after a stage that has only metavariables.
        let lists = rest.taken.iter().take(traversal.tracks.len());
        let taken = lists.chain(&this.taken[traversal.tracks.len()..]).cloned().collect();
        let declared = slots(&Stage { taken, made: rest.made.clone() });
        let (given, inputs) =
            (rest.taken.len() + known.len(), declared.len() - rest.made.len() - found.len());
        let form = self.judgment(&declared[..inputs], &declared[inputs..], self.is_relation)?;
        let stops = self.add_rule(Vec::new(), claim(self, form, &end))?;
        let premises = [&premises[..], &[claim(self, form, &rest)]].concat();
        let goes_on = self.add_rule(premises.clone(), claim(self, form, &this))?;
        let is_nil = |track: &Track| track.end.head().is_some() && track.end.children().is_empty();
        if !traversal.is_choice && !traversal.tracks.iter().any(is_nil) {
            self.definitions.rules[goes_on.0 as usize].unless.push(stops);
        }
        let mut start = form;
        // A judgment cannot guess what all items share, so the first one gives it.
        if !self.is_relation && !open.is_empty() {
            start = self.judgment(&declared[..given], &declared[given..], false)?;
            self.add_rule(premises, claim(self, start, &this))?;
        }
        let mut premise = claim(self, start, &whole);
        self.orient(&mut premise);
        self.premise_without_sequences(premise)
    }

    fn fixed(
        &self,
        Traversal { tracks, premises, accumulators, output, passed, .. }: &Traversal,
    ) -> Fixed {
        let each_item = (tracks.iter().map(|track| &track.item))
            .chain(premises.iter().flat_map(|premise| &premise.slots))
            .chain(accumulators.iter().map(|own| &own.step[1]))
            .chain(output.iter().map(|output| &output.item));
        let (mut known, mut open) = self.known_and_new(each_item.chain(passed));
        let is_stepped = |own: &Pattern| accumulators.iter().any(|other| other.step.contains(own));
        known.retain(|own| !is_stepped(own));
        let mut exposed = tracks.iter().flat_map(|track| track.item.variables()).collect();
        premises.iter().for_each(|own| add_exposed(self.grammar(), &own.pattern(), &mut exposed));
        let is_shared =
            |own| self.is_shared(own) && (exposed.contains(&own) || premises.is_empty());
        open.retain(|own| !is_stepped(own) && own.variables().all(is_shared));
        let ends = (tracks.iter().map(|track| &track.end))
            .chain(accumulators.iter().map(|own| &own.end))
            .chain(output.iter().map(|own| &own.tail));
        let (mut at_end, mut found) = self.known_and_new(ends);
        at_end.retain(|own| !known.contains(own));
        found.retain(|own| !open.contains(own));
        Fixed { known: [known, at_end].concat(), open, found }
    }

    /// A traversal at its start, at some item, after that item, and where it stops.
    fn stages(&mut self, traversal: &Traversal) -> [Stage; 4] {
        let mut stages: [Stage; 4] = Default::default();
        let mut list = |[whole, item, end]: [&Pattern; 3], cons| {
            let rest = self.stand_in_for_list(cons);
            [whole.clone(), self.node(cons, vec![item.clone(), rest.clone()]), rest, end.clone()]
        };
        for Track { list: whole, cons, item, end } in &traversal.tracks {
            stages
                .iter_mut()
                .zip(list([whole, item, end], *cons))
                .for_each(|(stage, own)| stage.taken.push(own));
        }
        for Accumulator { initial, step: [before, after], end } in &traversal.accumulators {
            stages
                .iter_mut()
                .zip([initial, before, after, end])
                .for_each(|(stage, own)| stage.taken.push(own.clone()));
        }
        if let Some(Output { list: whole, cons, item, tail }) = &traversal.output {
            stages
                .iter_mut()
                .zip(list([whole, item, tail], *cons))
                .for_each(|(stage, own)| stage.made.push(own));
        }
        stages
    }

    pub(super) fn stand_in_for_list(&mut self, cons: Constructor) -> Pattern {
        self.variable(self.grammar().production(cons).sort)
    }

    /// Whether a metavariable is written in the rule, with no index that gives each item its own.
    fn is_shared(&self, variable: Variable) -> bool {
        variable.index() < self.sequences.written
            && !self.sequences.elements.contains_key(&variable)
            && !self.sequences.picks.iter().any(|pick| pick.is_inner && pick.has(variable))
    }
}
