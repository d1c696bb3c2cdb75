//! Holds the failure that an answer marks against the engine's own.
//!
//! A step can also fail because of what the writer chose, and that refutes nothing.

use rustc_hash::FxHashMap;

use super::model::Model;
use super::score::{COMPARED, Scorer};
use super::{Grade, Marks};
use crate::core::term::{Constructor, Term};
use crate::stack::deep;
use crate::text::{Diagnostic, Severity};

impl<'a> Scorer<'_, 'a> {
    /// Takes back the grade of an answer that is wrong about where or why the question fails.
    pub fn deny(&self, line: usize, model: Option<&Model<'a>>, marks: &mut Marks) {
        if marks.grade != Grade::Refuted {
            return;
        }
        let (source, span) = (self.written.source, self.written.lines[line].claim.span);
        let message = if self.is_unshown(line) {
            "this step is marked to fail, but has no premises to show where"
        } else if model.is_some_and(|model| self.rests_on_guess(line, model)) {
            "this step fails only for the types that its context assumes, and others are possible"
        } else {
            "this step is marked to fail, but the question does not fail here"
        };
        let fault = Diagnostic::error("fails", source, span, message);
        (marks.grade, marks.reason) = (Grade::Wrong, super::marker::cite(&fault));
        (marks.right, marks.wrong) =
            (marks.right.saturating_sub(1), vec![source.line_number(span.start)]);
        marks.fails.clear();
        marks.diagnostics.push(fault);
    }

    /// Whether the engine fails at a step too. Where types are inferred, it may find the clash at
    /// another use of the same phrase.
    pub fn is_real(&self, (line, below): (usize, Option<usize>), model: &Model<'a>) -> bool {
        let place = |line: usize| Some(&self.models.steps[*self.places.get(&line)?]);
        let is_unfit = |needed: &usize| self.models.steps[*needed].is_unfit;
        if self.is_unshown(line) {
            return self.fails_by_itself(line) && !self.rests_on_guess(line, model);
        }
        let is_near = model.root.is_none()
            || place(line).is_some_and(|needed| needed.is_unfit || needed.has_unfit_premise)
            || below.and_then(place).is_some_and(|needed| needed.has_unfit_premise)
            || (0..self.models.steps.len())
                .filter(is_unfit)
                .any(|needed| self.says(line, needed, COMPARED));
        is_near && !self.rests_on_guess(line, model)
    }

    /// Whether a marked step needs no premises to show why it fails: it does not give what the step
    /// below needs.
    pub fn fails_by_itself(&self, line: usize) -> bool {
        let (steps, Some(own), Some(&place)) =
            (&self.models.steps, self.checked.get(&line), self.places.get(&line))
        else {
            return false;
        };
        // The engine may see the clash only in a side condition, or stop at a fault further up.
        let is_by_condition = steps[place].below.is_some_and(|below| {
            steps[below].has_unfit_premise
                && steps[below].premises.iter().all(|&premise| !steps[premise].is_unfit)
        });
        let is_hidden = steps[place].judgment.has_error();
        own.is_unshown
            && (steps[place].is_unfit || own.is_demanded && (is_by_condition || is_hidden))
    }

    /// Whether a line's context gives a name in its phrase a type that nothing calls for.
    fn rests_on_guess(&self, line: usize, model: &Model<'a>) -> bool {
        let (Some(&place), Some((found, needed))) = (self.places.get(&line), &model.clash) else {
            return false;
        };
        let Some(written) = self.checked[&line].readings.first() else { return false };
        let is_alike = |one: &Term<'a>, other: &Term<'a>| {
            self.are_alike(self.session.variables.resolve(one), other, &mut COMPARED.clone())
        };
        // Sides that look alike fail the occurs check, which no one instance of them shows.
        let is_circular = is_alike(found, needed);
        let slots = written.children().zip(self.models.steps[place].judgment.children());
        let mut contexts = slots.filter(|(written, _)| written.context().is_some());
        contexts.any(|(own, worked)| {
            let both = own.context().zip(self.session.variables.resolve(&worked).context());
            both.is_some_and(|(own, worked)| {
                names(written).into_iter().filter_map(|name| name.atom()).any(|name| {
                    own.get(name).zip(worked.get(name)).is_some_and(|(own, worked)| {
                        let (own, worked) = (&own.value, &worked.value);
                        match is_circular {
                            true => !self.generalises(own, worked),
                            false => !is_alike(own, worked) && !is_alike(own, needed),
                        }
                    })
                })
            })
        })
    }

    /// Whether a written term says nothing that the worked one does not.
    fn generalises(&self, written: &Term<'a>, worked: &Term<'a>) -> bool {
        let worked = self.session.variables.resolve(worked);
        let mut pairs = written.children().zip(worked.children());
        matches!(written.head(), Constructor::VARIABLE | Constructor::ERROR)
            || worked.is_error()
            || written.head() == worked.head()
                && pairs.all(|(written, worked)| deep(|| self.generalises(&written, &worked)))
    }

    /// Whether a line without premises is marked at the very step whose rule cannot be applied.
    pub fn lacks_only_premises(&self, line: usize) -> bool {
        let place = self.places.get(&line).filter(|_| self.is_unshown(line));
        place.is_some_and(|&place| self.models.steps[place].has_unfit_premise)
    }

    fn is_unshown(&self, line: usize) -> bool {
        self.checked.get(&line).is_some_and(|own| own.is_unshown)
    }

    /// Says where the question fails, at the line that comes nearest to it.
    pub fn real_failure(&self, model: &Model<'a>, root: usize) -> Diagnostic {
        let (mut line, mut message) = (root, "the question has no derivation".to_owned());
        if let Some((failed, words)) = &model.failure {
            let lines: FxHashMap<usize, usize> =
                self.places.iter().map(|(&line, &needed)| (needed, line)).collect();
            let mut path = self.models.down_from(*failed);
            line = path.find_map(|step| lines.get(&step).copied()).unwrap_or(root);
            let number = self.written.source.line_number(self.written.lines[line].claim.span.start);
            message = match self.places.get(&line) == Some(failed) {
                true => format!("the question fails at line {number}: {words}"),
                false => format!("the question fails in the proof of line {number}: {words}"),
            };
        }
        let span = self.written.lines[line].claim.span;
        Diagnostic::error("fails", self.written.source, span, message)
            .with_severity(Severity::Warning)
            .with_help(
                "derive it up to the premise that fails, and put `FAILS` or `✗` after that one",
            )
    }
}

/// The names among the first parts of a judgment.
pub(super) fn names<'a>(judgment: &Term<'a>) -> Vec<Term<'a>> {
    let (mut parts, mut next) = (vec![judgment.clone()], 0);
    while let Some(part) = parts.get(next).filter(|_| next < COMPARED).cloned() {
        parts.extend(part.children());
        next += 1;
    }
    parts.retain(|part| part.head() == Constructor::NAME);
    parts
}
