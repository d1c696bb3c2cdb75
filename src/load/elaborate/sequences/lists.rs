//! Builds and matches the lists and contexts that have sequences in them.

use super::segments::{List, Repeated, Segment};
use super::traversal::{Accumulator, Output, Track, Traversal};
use super::{Cells, Source};
use crate::core::grammar::{Pattern, Shape, SortId};
use crate::load::elaborate::Elaborator;
use crate::load::{AS_RELATION, modes};
use crate::text::Diagnostic;

/// A list from its first sequence on, and the new metavariable for the term that it is to match.
pub(in crate::load::elaborate) struct Unmatched {
    list: List,
    term: Pattern,
    written: Pattern,
}

impl Elaborator<'_, '_> {
    /// Replaces each sequence in a pattern whose term is wanted by a metavariable, which new
    /// premises give.
    pub(in crate::load::elaborate) fn build_sequences(
        &mut self,
        pattern: &mut Pattern,
    ) -> Result<(), Diagnostic> {
        if !self.grammar().has_sequences {
            return Ok(());
        }
        let written = pattern.clone();
        if let Some((mut base, repeated)) = self.extensions(pattern)? {
            self.build_sequences(&mut base)?;
            let (tracks, item) = self.tracks_for(repeated, &written)?;
            *pattern = self.named_as(&written, self.sort_of(&written));
            let step = [item.children()[0].clone(), item];
            let accumulators = vec![Accumulator { initial: base, step, end: pattern.clone() }];
            return self
                .traverse(Traversal { tracks, accumulators, ..Traversal::default() }, written);
        }
        let Some(List { cells, segments, mut tail }) = self.segments(pattern)? else {
            self.pick_for(pattern)?;
            return pattern
                .children_mut()
                .iter_mut()
                .try_for_each(|child| self.build_sequences(child));
        };
        self.build_sequences(&mut tail)?;
        for segment in segments.into_iter().rev() {
            tail = match segment {
                Segment::One(mut item) => {
                    self.build_sequences(&mut item)?;
                    self.node(cells.cons, vec![item, tail])
                }
                Segment::Many(repeated) => self.build_before(repeated, (cells, tail), &written)?,
            };
        }
        *pattern = Pattern { span: written.span, ..tail };
        Ok(())
    }

    /// The list of a sequence's items, and then `tail`.
    fn build_before(
        &mut self,
        repeated: Repeated,
        (cells, tail): (Cells, Pattern),
        written: &Pattern,
    ) -> Result<Pattern, Diagnostic> {
        let mut sources = self.sequences.sources.iter();
        if let Some(source) = sources.find(|own| own.cells == cells && own.item == repeated.item)
            && tail == self.nil(cells)
        {
            return Ok(source.list.clone());
        }
        let (tracks, item) = self.tracks_for(repeated, written)?;
        let list = self.named_as(written, self.grammar().production(cells.cons).sort);
        let output = Some(Output { list: list.clone(), cons: cells.cons, item, tail });
        self.traverse(Traversal { tracks, output, ..Traversal::default() }, written.clone())?;
        Ok(list)
    }

    /// The tracks that give every element of an item, and the item with its own sequences built.
    pub(super) fn tracks_for(
        &mut self,
        Repeated { mut item, .. }: Repeated,
        written: &Pattern,
    ) -> Result<(Vec<Track>, Pattern), Diagnostic> {
        self.build_sequences(&mut item)?;
        let unknown =
            self.elements_of(&item).into_iter().find(|&own| self.sequences.source(own).is_none());
        if let Some(element) = unknown {
            let message = format!("nothing gives the `{}` of this sequence", self.name_of(element));
            return Err(self.refuse(written, message).with_help(
                "write the sequence in an input of the conclusion, or in an output of an earlier premise",
            ));
        }
        let mut sources = self.sources_of(&item, None);
        self.same_lengths(&mut sources)?;
        Ok((sources.iter().map(|source| self.track(source)).collect(), item))
    }

    /// The sources of an item's elements, or if it has none, any over the same range.
    pub(super) fn sources_of(&self, item: &Pattern, range: Option<&super::Range>) -> Vec<Source> {
        let mut sources: Vec<Source> = Vec::new();
        let own =
            self.elements_of(item).into_iter().filter_map(|element| self.sequences.source(element));
        let alike = self
            .sequences
            .sources
            .iter()
            .find(|own| range.is_some() && own.range.as_ref() == range);
        for source in own.chain(alike) {
            let is_covered = sources.iter().any(|own| {
                own.list == source.list
                    || own.range.is_some()
                        && own.range == source.range
                        && self
                            .elements_of(&source.item)
                            .iter()
                            .all(|element| !item.variables().any(|own| own == *element))
            });
            sources.extend((!is_covered).then(|| source.clone()));
        }
        sources
    }

    /// A new metavariable that messages show as the text of a pattern.
    pub(super) fn named_as(&mut self, written: &Pattern, sort: SortId) -> Pattern {
        let variable = Pattern { span: written.span, ..self.variable(sort) };
        if self.place.span.contains(written.span) {
            let name = self.definitions.names.get_or_intern(self.place.source.slice(written.span));
            self.metavariables.last_mut().into_iter().for_each(|own| own.name = name);
        }
        variable
    }

    /// Replaces each list in a pattern that is matched, from its first sequence on, by a new
    /// metavariable.
    pub(in crate::load::elaborate) fn open_sequences(
        &mut self,
        pattern: &mut Pattern,
        unmatched: &mut Vec<Unmatched>,
    ) -> Result<(), Diagnostic> {
        if !self.grammar().has_sequences {
            return Ok(());
        }
        let is_compared =
            modes::is_computed(self.grammar(), pattern) && !self.is_run_backwards(pattern);
        if is_compared || self.extensions(pattern)?.is_some() {
            return self.build_sequences(pattern);
        }
        let Some(mut list) = self.segments(pattern)? else {
            return pattern
                .children_mut()
                .iter_mut()
                .try_for_each(|child| self.open_sequences(child, unmatched));
        };
        for segment in &mut list.segments {
            if let Segment::One(item) = segment {
                self.sequences.picks.retain(|pick| !item.variables().any(|own| pick.has(own)));
                self.open_sequences(item, unmatched)?;
            }
        }
        let (written, cells) = (pattern.clone(), list.cells);
        let term = self.named_as(&written, self.grammar().production(cells.cons).sort);
        *pattern =
            Pattern { span: written.span, ..self.leading(&mut list.segments, cells, term.clone()) };
        unmatched.insert(0, Unmatched { list, term, written });
        Ok(())
    }

    /// Takes the single items from the front of some segments, and gives them before `rest`.
    fn leading(&self, segments: &mut Vec<Segment>, cells: Cells, rest: Pattern) -> Pattern {
        let count = segments.iter().take_while(|own| matches!(own, Segment::One(_))).count();
        segments.drain(..count).rfold(rest, |rest, segment| match segment {
            Segment::One(item) => self.node(cells.cons, vec![item, rest]),
            Segment::Many(_) => rest,
        })
    }

    pub(in crate::load::elaborate) fn match_sequences(
        &mut self,
        mut unmatched: Vec<Unmatched>,
    ) -> Result<(), Diagnostic> {
        while let Some(Unmatched { list: List { cells, mut segments, tail }, mut term, written }) =
            unmatched.pop()
        {
            let shown = self.node(self.grammar().equation(), vec![term.clone(), written.clone()]);
            while let Some(Segment::Many(repeated)) =
                (!segments.is_empty()).then(|| segments.remove(0))
            {
                let is_last = segments.iter().all(|own| matches!(own, Segment::One(_)));
                let rest = if is_last { tail.clone() } else { self.stand_in_for_list(cells.cons) };
                let end = self.leading(&mut segments, cells, rest.clone());
                self.match_before(repeated, (cells, term, end), (&written, shown.clone()))?;
                term = rest;
            }
        }
        Ok(())
    }

    /// Matches `term` against a sequence and then `end`, and makes what the sequence matches a source.
    fn match_before(
        &mut self,
        Repeated { item, range, .. }: Repeated,
        (cells, term, end): (Cells, Pattern, Pattern),
        (written, shown): (&Pattern, Pattern),
    ) -> Result<(), Diagnostic> {
        if item.descendants().any(|part| self.segments(part).is_ok_and(|own| own.is_some())) {
            return Err(self.misplaced_sequence(written));
        }
        let (sources, is_whole) = (self.sources_of(&item, range.as_ref()), end == self.nil(cells));
        let list = if is_whole { term.clone() } else { self.stand_in_for_list(cells.cons) };
        let mut source = Source { list: list.clone(), cells, item: item.clone(), range };
        let slot = self.grammar().production(cells.cons).slots[0];
        if !(is_whole && sources.is_empty() && self.matches_all(&item, slot, &mut Vec::new())) {
            let is_open = sources.is_empty()
                && end.descendants().last().is_some_and(|tail| tail.variable().is_some());
            if is_open && !self.is_relation && self.known_and_new([&end]).0.is_empty() {
                return Err(self
                    .refuse(
                        written,
                        "this can split a sequence in several ways, and a judgment cannot choose",
                    )
                    .with_help(AS_RELATION));
            }
            let mut tracks = vec![Track { list: term, cons: cells.cons, item: item.clone(), end }];
            tracks.extend(sources.iter().map(|source| self.track(source)));
            let output =
                (!is_whole).then(|| Output { list, cons: cells.cons, item, tail: self.nil(cells) });
            let mut traversal =
                Traversal { tracks, output, is_choice: self.is_relation, ..Traversal::default() };
            if is_whole {
                source.list = self.hand_back(&source.list, &mut traversal);
            }
            self.traverse(traversal, shown)?;
        }
        self.sequences.sources.push(source);
        Ok(())
    }

    /// Whether every term of a sort matches an item.
    fn matches_all<'p>(
        &self,
        item: &'p Pattern,
        sort: SortId,
        seen: &mut Vec<&'p Pattern>,
    ) -> bool {
        let grammar = self.grammar();
        match &item.shape {
            Shape::Variable(variable) => {
                let is_new = !seen.contains(&item) && self.sequences.is_element(*variable);
                seen.push(item);
                is_new && grammar.is_subsort(sort, self.sort_of(item))
            }
            Shape::Node(head, children) => {
                let mut slots = children.iter().zip(&grammar.production(*head).slots);
                grammar.members(sort).eq([*head])
                    && slots.all(|(child, &sort)| self.matches_all(child, sort, seen))
            }
            Shape::Atom(_) => false,
        }
    }
}
