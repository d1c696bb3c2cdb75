//! Prints one configuration on a line, shortened around its redex.
//!
//! Invariant: a shortened line takes time in the width asked for, however large or deep the term.

use std::ops::Range;

use crate::core::rules::Reduction;
use crate::core::term::{Atom, Binding, Change, Constructor, Context, Term};
use crate::engine::stepper::{Frames, Transition};
use crate::session::fits;
use crate::syntax::print::Printer;
use crate::text::{Face, Styled};

pub(super) struct Lines<'l, 'a> {
    pub printer: Printer<'l, 'a>,
    pub reduction: &'l Reduction,
    /// The columns that a configuration may take.
    pub width: usize,
    /// How many more constructors may be printed in terms that are to be whole.
    pub room: usize,
}

/// A configuration as text.
pub(in crate::render) struct Line {
    pub text: Styled,
    /// The bytes of its redex, if it has one.
    pub redex: Range<usize>,
    pub is_shortened: bool,
}

/// The columns that a phrase gets however little is left.
const LEAST_WIDTH: usize = 16;

/// A shortened line shows all of a store that has so many bindings, and else half as many.
const BINDINGS: usize = 8;

impl<'a> Lines<'_, 'a> {
    /// The configuration that a step starts from. It is whole if `whole` and there is room.
    pub fn before(&mut self, step: &Transition<'a>, whole: bool) -> Line {
        let phrase = self.reduction.phrase(&step.judgment);
        let (frames, redex) = step.frames.clone().extended(phrase, &step.path);
        self.line(&self.reduction.source(&step.judgment), Some((frames, redex)), whole)
    }

    /// A configuration with no redex marked, or a final term.
    pub fn at(&mut self, configuration: &Term<'a>, whole: bool) -> Line {
        self.line(configuration, None, whole)
    }

    /// The arrow, with the labels of a step.
    pub fn arrow(&self, labels: impl IntoIterator<Item = Term<'a>>) -> Styled {
        let Reduction { labels: slots, arrow, .. } = self.reduction;
        let (mut judgment, mut text) = (self.reduction.configuration([]), Styled::default());
        for (&slot, label) in slots.iter().zip(labels) {
            judgment = judgment.with_child(slot, self.abridged(&label, LEAST_WIDTH));
        }
        let printed = self.printer.append_parts(arrow.clone(), &judgment, &mut text);
        for &slot in slots.iter().filter(|slot| !printed.contains(slot)) {
            text.push(" ", Face::Plain);
            self.printer.append(&judgment.child(slot), &mut text);
        }
        text
    }

    fn line(
        &mut self,
        configuration: &Term<'a>,
        redex: Option<(Frames<'a>, Term<'a>)>,
        whole: bool,
    ) -> Line {
        let configuration = &match configuration.head() == self.reduction.form {
            true => {
                self.reduction.configuration(self.reduction.written(configuration).map(in_order))
            }
            false => in_order(configuration.clone()),
        };
        let (is_marked, phrase) = (redex.is_some(), || self.reduction.phrase(configuration));
        let (frames, part) = redex.unwrap_or_else(|| (Frames::default(), phrase()));
        let mut room = if whole { self.room } else { self.width };
        if frames.depth() < room {
            let put = |part| self.put(configuration, frames.plug(part));
            let term = put(part.clone());
            let line = fits(&term, &mut room)
                .then(|| self.marked(&term, is_marked.then(|| (put(Term::ERROR), &part))));
            self.room = if whole { room } else { self.room };
            if let Some(line) = line.filter(|line| whole || line.text.width() <= self.width) {
                return line;
            }
        }
        Line { is_shortened: true, ..self.shortened(configuration, (&frames, &part), is_marked) }
    }

    fn shortened(
        &self,
        configuration: &Term<'a>,
        (frames, part): (&Frames<'a>, &Term<'a>),
        is_marked: bool,
    ) -> Line {
        let printer = &self.printer;
        if configuration.head() != self.reduction.form {
            return self.marked(&self.abridged(configuration, self.width), None);
        }
        let around =
            self.with_short_stores(&self.put(configuration, Printer::ELLIPSIS), self.width / 2);
        let room = self.width.saturating_sub(self.text(&around).width()).max(2 * LEAST_WIDTH);
        // A part may need brackets in its place.
        let columns = |term: &Term<'a>| printer.styled(term).width() + "()".len();
        let within = |term: &Term<'a>, width: usize| {
            // The printer's estimate leaves out the brackets inside.
            let mut tries = (0..=4).rev().map(|fourths| self.abridged(term, width * fourths / 4));
            tries.find(|own| columns(own) <= width)
        };
        let ellipsis = printer.styled(&Printer::ELLIPSIS).width();
        let least = within(part, room * 2 / 3).unwrap_or_else(|| self.abridged(part, 0));
        let mut left = room.saturating_sub(columns(&least) + 2 * (ellipsis + 1));
        let (mut outer, mut nodes) = (frames.iter().peekable(), Vec::new());
        while let Some(frame) = outer.peek()
            && let Some(node) = within(&frame.plug(Printer::ELLIPSIS), left)
        {
            left -= columns(&node).saturating_sub(ellipsis);
            nodes.push((node, frame.slot));
            outer.next();
        }
        let redex = within(part, columns(&least) + left).unwrap_or(least);
        let [phrase, hollow] = [redex.clone(), Term::ERROR]
            .map(|own| nodes.iter().fold(own, |inner, (node, slot)| node.with_child(*slot, inner)));
        let line = |phrase| self.put(&around, phrase);
        let mut line = self.marked(&line(phrase), is_marked.then(|| (line(hollow), &redex)));
        if outer.peek().is_some() {
            line = self.within_ellipses(line, &around);
        }
        line
    }

    /// A line whose phrase is only a part, with `…` on each side of that.
    fn within_ellipses(&self, line: Line, around: &Term<'a>) -> Line {
        let (ellipsis, mut text) = (self.printer.styled(&Printer::ELLIPSIS), Styled::default());
        let phrase = difference(&line.text, &self.text(&self.put(around, Term::ERROR)));
        let (ellipsis, length) = (ellipsis.text(), line.text.text().len());
        let own = &line.text.text()[phrase.clone()];
        let gaps = [
            if own.starts_with(ellipsis) { String::new() } else { format!("{ellipsis} ") },
            if own.ends_with(ellipsis) { String::new() } else { format!(" {ellipsis}") },
            String::new(),
        ];
        for (bytes, gap) in
            [0..phrase.start, phrase.clone(), phrase.end..length].into_iter().zip(&gaps)
        {
            line.text.runs_in(bytes).for_each(|(run, face)| text.push(run, face));
            text.push(gap, Face::Notation);
        }
        let shift = gaps[0].len();
        Line { text, redex: line.redex.start + shift..line.redex.end + shift, ..line }
    }

    /// The configuration with another phrase.
    fn put(&self, configuration: &Term<'a>, phrase: Term<'a>) -> Term<'a> {
        let Reduction { form, subject, wrapper, .. } = *self.reduction;
        let own = configuration.child(subject);
        match wrapper {
            _ if configuration.head() != form => configuration.clone(),
            Some((head, slot)) if own.head() == head => {
                configuration.with_child(subject, own.with_child(slot, phrase))
            }
            _ => configuration.with_child(subject, phrase),
        }
    }

    /// `redex` has the same configuration with `?` for its redex, and that redex.
    fn marked(&self, configuration: &Term<'a>, redex: Option<(Term<'a>, &Term<'a>)>) -> Line {
        let text = self.text(configuration);
        let redex = redex.map_or(0..0, |(hollow, redex)| {
            // The brackets around it belong to its place.
            let (place, own) = (difference(&text, &self.text(&hollow)), self.printer.text(redex));
            let start = text.text()[place.clone()].find(&own).map(|start| place.start + start);
            start.map_or(place, |start| start..start + own.len())
        });
        Line { text, redex, is_shortened: false }
    }

    fn text(&self, configuration: &Term<'a>) -> Styled {
        let (Reduction { form, arrow, .. }, mut text) = (self.reduction, Styled::default());
        if configuration.head() == *form {
            self.printer.append_parts(0..arrow.start, configuration, &mut text);
        } else {
            self.printer.append(configuration, &mut text);
        }
        text
    }

    fn abridged(&self, term: &Term<'a>, width: usize) -> Term<'a> {
        match term.context() {
            Some(_) => self.with_short_stores(term, width),
            None => self.printer.abridged(term, width),
        }
    }

    /// A configuration or a store, in which all but the phrase takes about `width` columns.
    fn with_short_stores(&self, term: &Term<'a>, width: usize) -> Term<'a> {
        let Some(store) = term.context() else {
            let is_around = term.head() == self.reduction.form
                || self.reduction.wrapper.is_some_and(|(head, _)| head == term.head());
            let share = width / term.children().filter(|own| own.atom().is_none()).count().max(1);
            let parts = term.children().map(|child| self.with_short_stores(&child, share));
            return if is_around {
                Term::build(term.head(), parts)
            } else {
                self.abridged(term, width)
            };
        };
        let (mut short, mut newest) =
            (Context::empty(store.head()), Vec::from_iter(store.bindings().take(BINDINGS + 1)));
        if newest.len() > BINDINGS {
            newest.truncate(BINDINGS / 2);
            // No key has such bits.
            let key = Atom { head: Constructor::ELLIPSIS, bits: 1 << 47 };
            short.change(Change::Extend(key.into(), Printer::ELLIPSIS), false);
        }
        for binding in newest.iter().rev() {
            let value = match binding.value.context() {
                Some(_) => Printer::ELLIPSIS,
                None => self.printer.abridged(&binding.value, width / newest.len()),
            };
            short.change(Change::Extend(binding.declaration.key.clone(), value), false);
        }
        Term::Context(short)
    }
}

/// A small store with its keys in a fixed order, where an assignment would move one to the end.
fn in_order(term: Term<'_>) -> Term<'_> {
    let Some(store) = term.context() else { return term };
    let mut bindings = Vec::from_iter(store.visible().take(BINDINGS + 1));
    if bindings.len() > BINDINGS {
        return term;
    }
    bindings.sort_by_key(|own| own.declaration.key.atom().map(|key| key.bits as i64));
    let mut ordered = Context::empty(store.head());
    for Binding { declaration, value } in bindings {
        ordered.change(Change::Extend(declaration.key.clone(), value.clone()), false);
    }
    Term::Context(ordered)
}

/// The bytes of a text that stand for the `?` of another, which is otherwise printed alike.
fn difference(text: &Styled, hollow: &Styled) -> Range<usize> {
    let before = hollow.runs().take_while(|(_, face)| *face != Face::Failure);
    let (text, hole) = (text.text(), before.map(|(run, _)| run.len()).sum());
    let (before, after) = hollow.text().split_at(hole);
    let bytes = |(own, other): (char, char)| (own == other).then(|| own.len_utf8());
    let start: usize = text.chars().zip(before.chars()).map_while(bytes).sum();
    let after = after.chars().rev().take(after.chars().count().saturating_sub(1));
    let rest: usize = text[start..].chars().rev().zip(after).map_while(bytes).sum();
    let own = &text[start..text.len() - rest];
    let start = start + (own.len() - own.trim_start().len());
    start..start + own.trim().len()
}
