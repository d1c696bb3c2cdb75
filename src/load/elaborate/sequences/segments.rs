//! Reads an ellipsis or an overbar as one item that is repeated.

use super::{Cells, Family, Range};
use crate::core::grammar::{Derived, Pattern, Role, Shape, Variable};
use crate::core::rules::Metavariable;
use crate::load::elaborate::Elaborator;
use crate::text::Diagnostic;
use crate::text::indices::{self, Indexed};

/// A list that has a sequence in it.
pub(super) struct List {
    pub cells: Cells,
    pub segments: Vec<Segment>,
    /// What follows the last segment: the end of the list, or a metavariable.
    pub tail: Pattern,
}

#[derive(Clone)]
pub(super) enum Segment {
    One(Pattern),
    Many(Repeated),
}

#[derive(Clone)]
pub(super) struct Repeated {
    /// It has an element for each family.
    pub item: Pattern,
    /// An overbar has none.
    pub range: Option<Range>,
    pub threads: Vec<Thread>,
}

/// A value that each item hands to the next, as the `σ` of `⟨e₁, σ₀⟩ ⇓ σ₁ … ⟨eₙ, σₙ₋₁⟩ ⇓ σₙ`.
#[derive(Clone)]
pub(super) struct Thread {
    /// What the first item takes, and what the last gives.
    pub ends: [Pattern; 2],
    /// What the item at hand takes, and what it gives.
    pub step: [Pattern; 2],
}

/// A metavariable of the first item, and the one in its place in the last.
struct Ends {
    variables: [Variable; 2],
    stem: Indexed,
    range: Range,
}

/// An index with a number added: `shifted("j", -1)` is `j-1`.
pub(super) fn shifted(index: &str, by: i32) -> String {
    let (letter, offset) = index.split_at(usize::from(index.starts_with(char::is_alphabetic)));
    match (letter, offset.parse::<i32>().unwrap_or(0).saturating_add(by)) {
        ("", number) => number.to_string(),
        (_, 0) => letter.to_owned(),
        (_, offset) => format!("{letter}{offset:+}"),
    }
}

impl Elaborator<'_, '_> {
    /// The segments of a list, if any is a sequence.
    pub(super) fn segments(&mut self, pattern: &Pattern) -> Result<Option<List>, Diagnostic> {
        let (mut items, mut tail, mut cells) = (Vec::new(), pattern, None);
        while let Some((own, has_dots)) = self.cell(tail) {
            items.push((&tail.children()[0], has_dots));
            (tail, cells) = (&tail.children()[1], Some(own));
        }
        let mut segments = Vec::new();
        while let Some(&(item, has_dots)) = items.first() {
            let mut count = 1;
            match items[..] {
                [_, (middle, true), (last, _), ..] if has_dots => {
                    segments.extend(self.around(item, middle, last)?);
                    count = 3;
                }
                [_, (last, _), ..] if has_dots => {
                    let mut first = item.clone();
                    while let Some(Segment::One(earlier)) = segments.last()
                        && self.precedes(earlier, &first, last)
                    {
                        first = earlier.clone();
                        segments.pop();
                    }
                    segments.extend(self.between(&first, last)?);
                    count = 2;
                }
                _ if has_dots => {
                    return Err(self
                        .refuse(pattern, "this `…` has no last item after it")
                        .with_help("write it like `t₁, …, tₙ`"));
                }
                _ => segments.push(
                    self.barred(item)?.map_or_else(|| Segment::One(item.clone()), Segment::Many),
                ),
            }
            items.drain(..count);
        }
        let has_sequence = segments.iter().any(|segment| matches!(segment, Segment::Many(_)));
        Ok(cells.filter(|_| has_sequence).map(|cells| List { cells, segments, tail: tail.clone() }))
    }

    /// The constructors of the list that a pattern starts, and whether `…` follows its first item.
    pub(super) fn cell(&self, pattern: &Pattern) -> Option<(Cells, bool)> {
        let (cons, has_dots) = match self.grammar().derived(pattern) {
            Some(Derived::Ellipsis(cons)) => (cons, true),
            _ => (pattern.head()?, false),
        };
        let Role::Cons { nil, .. } = *self.grammar().role(cons) else { return None };
        Some((Cells { cons, nil }, has_dots))
    }

    /// For `Γ, x₁:T₁, …, xₙ:Tₙ` or `Γ, x̄:T̄`: the context, and an extension of it that is repeated.
    pub(super) fn extensions(
        &mut self,
        pattern: &Pattern,
    ) -> Result<Option<(Pattern, Repeated)>, Diagnostic> {
        let grammar = self.grammar();
        let is_context = |own: &Pattern| grammar.is_map(self.sort_of(own));
        let Some(inner) =
            pattern.children().first().filter(|&inner| is_context(pattern) && is_context(inner))
        else {
            return Ok(None);
        };
        let (mut first, mut last) = (pattern.clone(), None);
        if let Some(Derived::Ellipsis(extension)) = grammar.derived(pattern) {
            let slot = |slot: Variable| pattern.children()[slot.index()].clone();
            first = inner.clone();
            last = Some(match grammar.role(extension) {
                Role::Spelling(meaning) => meaning.substitute(pattern.span, &slot),
                _ => Pattern {
                    shape: Shape::Node(extension, pattern.children().to_vec()),
                    ..*pattern
                },
            });
        }
        let Some(base) = first.children().first().cloned() else {
            return Err(self.unlike(pattern));
        };
        // The context that is extended is no part of the item.
        let hole = self.variable(self.sort_of(pattern));
        [&mut first]
            .into_iter()
            .chain(&mut last)
            .for_each(|end| end.children_mut()[0] = hole.clone());
        let repeated = match last {
            Some(last) => Some(self.repeated(&first, &last)?),
            None => self.barred(&first)?,
        };
        Ok(repeated.map(|repeated| (base, repeated)))
    }

    /// The item that is repeated, if it has overbars outside any list of its own.
    pub(super) fn barred(&mut self, item: &Pattern) -> Result<Option<Repeated>, Diagnostic> {
        let is_barred = |own: &Indexed| own.is_barred;
        self.with_elements(item, None, &|own| {
            Some(own).filter(|own| is_barred(own)).map(Indexed::stem)
        })
    }

    /// An item with an element for each metavariable that `stem` picks out, if it picks any.
    pub(super) fn with_elements(
        &mut self,
        item: &Pattern,
        range: Option<Range>,
        stem: &dyn Fn(&Indexed) -> Option<Indexed>,
    ) -> Result<Option<Repeated>, Diagnostic> {
        let (mut copy, mut is_repeated) = (item.clone(), false);
        let mut pending = vec![&mut copy];
        while let Some(part) = pending.pop() {
            let own = part.variable().and_then(|variable| self.parts_of(variable));
            if let Some((variable, stem)) = part.variable().zip(own.as_ref().and_then(stem)) {
                part.shape = Shape::Variable(self.element(variable, stem, range.as_ref())?);
                is_repeated = true;
            } else if !self.holds_own_sequence(part, item) {
                pending.extend(part.children_mut());
            }
        }
        Ok(is_repeated.then(|| Repeated { item: copy, range, threads: Vec::new() }))
    }

    /// The parts of a written metavariable's name. A bar that belongs to a declared root is none.
    fn parts_of(&self, variable: Variable) -> Option<Indexed> {
        let name =
            Some(self.name_of(variable)).filter(|_| variable.index() < self.sequences.written)?;
        self.grammar().indexed(name).or_else(|| Indexed::parts(name).filter(|own| !own.is_barred))
    }

    /// Whether the overbars in a part of an item belong to that part: a list, or a context.
    fn holds_own_sequence(&self, part: &Pattern, item: &Pattern) -> bool {
        let has_bars =
            || part.variables().any(|own| self.parts_of(own).is_some_and(|own| own.is_barred));
        let is_whole = part.span == item.span && part.head() == item.head();
        !is_whole
            && (self.cell(part).is_some() || self.grammar().is_map(self.sort_of(part)))
            && has_bars()
    }

    /// The element of the family that a written metavariable belongs to.
    fn element(
        &mut self,
        written: Variable,
        stem: Indexed,
        range: Option<&Range>,
    ) -> Result<Variable, Diagnostic> {
        let part = range.filter(|[first, last]| first != "1" || last.len() > 1).cloned();
        let last = range.map(|[_, last]| last.clone());
        let known =
            self.sequences.families.iter_mut().find(|own| own.stem == stem && own.part == part);
        let element = match known {
            Some(family) if family.last.iter().zip(&last).any(|(one, other)| one != other) => {
                let ends = [&family.last, &last].map(|last| stem.at(last.as_deref().unwrap_or("")));
                let message = format!("one sequence ends at both `{}` and `{}`", ends[0], ends[1]);
                return Err(self
                    .refuse(&written.into(), message)
                    .with_help("give one of them another letter, or a prime"));
            }
            Some(family) => {
                family.last = family.last.take().or(last);
                family.element
            }
            None => {
                let name = self.definitions.names.get_or_intern(stem.at("i").to_string());
                self.metavariables
                    .push(Metavariable { name, ..self.metavariables[written.index()] });
                let element = Variable(self.metavariables.len() as u32 - 1);
                self.sequences.families.push(Family { stem, part, last, element });
                element
            }
        };
        self.sequences.elements.insert(written, element);
        Ok(element)
    }

    /// The metavariables in which two items differ, if they differ in nothing but indices.
    fn ends(&self, first: &Pattern, last: &Pattern) -> Option<Vec<Ends>> {
        let mut all = Vec::new();
        for (one, other) in first.descendants().zip(last.descendants()) {
            match one.variable().zip(other.variable()) {
                Some((one, other)) if one != other => {
                    let (from, to) =
                        (Indexed::parts(self.name_of(one))?, Indexed::of(self.name_of(other))?);
                    let range = [
                        from.index_in(&to.stem())?.to_owned(),
                        to.index_in(&to.stem())?.to_owned(),
                    ];
                    all.push(Ends { variables: [one, other], stem: to.stem(), range });
                }
                _ if one.head() == other.head() && (!one.children().is_empty() || one == other) => {
                }
                _ => return None,
            }
        }
        (!all.is_empty()).then_some(all)
    }

    /// Whether `earlier` is the item before `first`, as in `t₁, t₂, …, tₙ`.
    pub(super) fn precedes(&self, earlier: &Pattern, first: &Pattern, last: &Pattern) -> bool {
        let numbers = |item| {
            let ends = self.ends(item, last)?.into_iter();
            ends.map(|own| own.range[0].parse::<u32>().ok()).collect::<Option<Vec<u32>>>()
        };
        let both = numbers(earlier).zip(numbers(first));
        both.is_some_and(|(earlier, first)| {
            earlier.iter().map(|own| own.saturating_add(1)).eq(first)
        })
    }

    fn unlike(&self, last: &Pattern) -> Diagnostic {
        self.refuse(last, "this differs from what stands before the `…` in more than its indices")
            .with_help("write the first item and the last alike, as in `l₁=t₁, …, lₙ=tₙ`")
    }

    /// `first, …, last`. One that ends at `n+k` is the first `n` items, and then the others.
    fn between(&mut self, first: &Pattern, last: &Pattern) -> Result<Vec<Segment>, Diagnostic> {
        let ends = self.ends(first, last).ok_or_else(|| self.unlike(last))?;
        let [from, to] = ends[0].range.clone();
        let ranges =
            match to.split_once('+').filter(|(_, more)| more.starts_with(char::is_alphabetic)) {
                Some((middle, _)) => vec![[from, middle.to_owned()], [shifted(middle, 1), to]],
                None => vec![[from, to]],
            };
        if ends.iter().any(|own| own.range != ends[0].range) {
            return Err(self.unlike(last));
        }
        let segment = |range| Ok(Segment::Many(self.over(first, &ends, range)?));
        ranges.into_iter().map(segment).collect()
    }

    /// `first … last`, whose items may hand values on.
    pub(super) fn repeated(
        &mut self,
        first: &Pattern,
        last: &Pattern,
    ) -> Result<Repeated, Diagnostic> {
        let mut ends = self.ends(first, last).ok_or_else(|| self.unlike(last))?;
        let follows = |one: &Ends, next: &Ends| {
            one.stem == next.stem
                && one.range.iter().map(|index| shifted(index, 1)).eq(next.range.iter().cloned())
        };
        let mut threads: Vec<Thread> = Vec::new();
        for (one, next) in ends.iter().flat_map(|one| ends.iter().map(move |next| (one, next))) {
            let step = [one, next].map(|own| Pattern::from(own.variables[0]));
            if follows(one, next) && threads.iter().all(|known| known.step != step) {
                threads.push(Thread {
                    ends: [one.variables[0].into(), next.variables[1].into()],
                    step,
                });
            }
        }
        ends.retain(|own| {
            threads.iter().all(|thread| !thread.step.contains(&own.variables[0].into()))
        });
        let range = ends.first().map(|own| own.range.clone());
        let range = range
            .filter(|range| ends.iter().all(|own| own.range == *range))
            .ok_or_else(|| self.unlike(last))?;
        Ok(Repeated { threads, ..self.over(first, &ends, range)? })
    }

    fn over(
        &mut self,
        first: &Pattern,
        ends: &[Ends],
        range: Range,
    ) -> Result<Repeated, Diagnostic> {
        let mut elements = Vec::new();
        for Ends { variables: [from, to], stem, .. } in ends {
            self.element(*to, stem.clone(), Some(&range))?;
            elements.push((*from, self.element(*from, stem.clone(), Some(&range))?));
        }
        let element = |own| {
            elements.iter().find(|(from, _)| *from == own).map_or(own, |&(_, element)| element)
        };
        let mut item = first.clone();
        item.rename(&element);
        Ok(Repeated { item, range: Some(range), threads: Vec::new() })
    }

    /// `v₁, …, tⱼ, …, tₙ`: the items before the one in the middle, that one, and those after it.
    fn around(
        &mut self,
        first: &Pattern,
        middle: &Pattern,
        last: &Pattern,
    ) -> Result<[Segment; 3], Diagnostic> {
        let index = |item: &Pattern| {
            item.variables()
                .find_map(|own| Some(Indexed::of(self.name_of(own))?.index().to_owned()))
        };
        let (at, end) =
            (index(middle).unwrap_or_else(|| "j".to_owned()), index(last).unwrap_or_default());
        let is_first = |own: &Indexed| {
            Some(Indexed { subscript: own.subscript.strip_suffix('1')?.to_owned(), ..own.clone() })
        };
        let before =
            self.with_elements(first, Some(["1".to_owned(), shifted(&at, -1)]), &is_first)?;
        let is_last =
            |own: &Indexed| (own.letter().is_some() && own.index() == end).then(|| own.stem());
        let after = self.with_elements(last, Some([shifted(&at, 1), end.clone()]), &is_last)?;
        let help =
            format!("write it like `v₁, …, t{}, …, tₙ`", String::from_iter(indices::lowered(&at)));
        let (before, after) = before.zip(after).ok_or_else(|| {
            self.refuse(
                middle,
                "the first item before this needs the index 1, and the last a letter",
            )
            .with_help(help)
        })?;
        Ok([Segment::Many(before), Segment::One(middle.clone()), Segment::Many(after)])
    }
}
