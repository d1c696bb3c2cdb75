//! Scores an answer that is no proof: the share of the question's steps that it has right.
//!
//! The answer is laid over the engine's own derivation from the root up. It loses each step that it
//! lacks, and one for each slip. Invariant: a line earns nothing unless it stands where the question
//! needs it, so more lines cannot make up for a slip.

use rustc_hash::FxHashMap;

use super::model::{Model, Models};
use super::slips::Checked;
use super::written::{Reason, Transcript};
use super::{Grade, Marks};
use crate::core::rules::RuleSet;
use crate::core::term::{Constructor, Term};
use crate::engine::Ending;
use crate::session::Session;
use crate::stack::deep;

/// Above the root, two phrases are taken to be the same if so many of their parts are.
pub(super) const COMPARED: usize = 300;

/// What checking has found of an answer.
pub(super) struct Findings<'a> {
    pub root: usize,
    /// The other lines on which no step rests.
    pub strays: Vec<usize>,
    pub question: Option<Term<'a>>,
    /// Whether the question was set, and is not just what the root says.
    pub is_set: bool,
    pub checked: FxHashMap<usize, Checked<'a>>,
    /// Each step whose rule fails where it is marked to, with the step below it.
    pub failures: Vec<(usize, Option<usize>)>,
}

pub(super) struct Scorer<'s, 'a> {
    pub session: &'s mut Session<'a>,
    rules: &'a RuleSet,
    pub written: &'s Transcript<'s>,
    pub checked: &'s FxHashMap<usize, Checked<'a>>,
    strays: Vec<usize>,
    pub models: Models<'a>,
    /// The step of a model that each line stands for.
    pub places: FxHashMap<usize, usize>,
}

/// Gives `marks` their score. An answer that says where the question fails must be right in that.
pub(super) fn score<'a>(
    session: &mut Session<'a>,
    written: &Transcript<'_>,
    findings: Findings<'a>,
    marks: &mut Marks,
) {
    let Findings { root, strays, question, is_set, checked, failures } = findings;
    let (rules, models, places) =
        (session.language().rules(), Models::default(), FxHashMap::default());
    let mut scorer = Scorer { session, rules, written, checked: &checked, strays, models, places };
    let Some(question) = question.filter(|question| rules.judgment(question.head()).is_some())
    else {
        return scorer.deny(root, None, marks);
    };
    let model = scorer.model_of(&question, is_set, marks.grade);
    let loss = model.root.and_then(|needed| scorer.root_loss(root, needed));
    let loss = loss.or_else(|| {
        let loss = scorer.loss_of_failing_part(root, &model, &failures);
        let loss = loss.or_else(|| scorer.loss_of_parts(root, model.root?));
        loss.inspect(|_| marks.reason.push_str("; it is a part that the question needs"))
    });
    let is_underivable = matches!(model.ending, Ending::Underivable | Ending::Fault);
    let is_located =
        is_underivable && failures.iter().any(|&failure| scorer.is_real(failure, &model));
    if marks.grade == Grade::Refuted {
        if is_located {
            marks.score = 100;
            return;
        }
        scorer.deny(failures.first().map_or(root, |&(line, _)| line), Some(&model), marks);
    }
    if is_underivable
        && !is_located
        && (is_set || !failures.is_empty())
        && (loss.is_some() || model.root.is_none())
    {
        let remark = scorer.real_failure(&model, root);
        marks.reason.extend(["; ", &remark.message]);
        marks.diagnostics.push(remark);
    }
    let is_denied =
        model.ending == Ending::Derived && is_set && written.lines.iter().any(|line| line.fails);
    if is_denied {
        marks.reason.push_str("; the question has a derivation");
    }
    if let Some((needed, loss)) = model.root.zip(loss) {
        let is_faulty = |stray: &&usize| checked.get(stray).is_some_and(|stray| !stray.is_sound);
        let loss = (loss + scorer.strays.iter().filter(is_faulty).count()).max(1);
        let size = scorer.models.steps[needed].size.max(1);
        // Whether and where a question fails is half of the work.
        let is_found =
            is_located || failures.iter().any(|&(line, _)| scorer.lacks_only_premises(line));
        let most = if is_denied || is_underivable && !is_found && is_set { 50 } else { 100 };
        marks.score = ((2 * most * size.saturating_sub(loss) + size) / (2 * size)).min(99) as u8;
    }
}

impl<'a> Scorer<'_, 'a> {
    fn model_of(&mut self, question: &Term<'a>, is_set: bool, grade: Grade) -> Model<'a> {
        let outputs =
            self.rules.judgment(question.head()).map_or(&[][..], |judgment| &judgment.outputs);
        let opened = |is_open: &dyn Fn(&Term<'a>) -> bool| {
            let slot = |(index, slot)| {
                if outputs.contains(&index) && is_open(&slot) { Term::ERROR } else { slot }
            };
            Term::build(question.head(), question.children().enumerate().map(slot))
        };
        // The answer has solved the variables of the question, which may have other solutions.
        let goal = opened(&|slot| !slot.is_ground() || !is_set && grade != Grade::Refuted);
        self.models.derive(self.session, &goal, self.written.source)
    }

    /// A root that says something else counts only if that is a slip in its own line, or if it is
    /// the question's one premise, so that only the last step is left out.
    fn root_loss(&mut self, root: usize, needed: usize) -> Option<usize> {
        let own = self.checked.get(&root)?;
        let is_slip = (own.is_inconsistent || own.readings.is_empty())
            && self.bridges(&self.steps_above(root), needed);
        if is_slip || self.says(root, needed, usize::MAX) {
            return Some(self.loss(root, needed));
        }
        match self.premises(needed, &[root])[..] {
            [only] if self.says(root, only, usize::MAX) => Some(self.loss(root, only).max(1)),
            _ => None,
        }
    }

    /// An answer may show only the part of the question that fails. It loses the steps around that.
    fn loss_of_failing_part(
        &mut self,
        root: usize,
        model: &Model<'a>,
        failures: &[(usize, Option<usize>)],
    ) -> Option<usize> {
        let mut path = self.models.down_from(model.failure.as_ref()?.0).take(COMPARED);
        let part = path.find(|&step| !failures.is_empty() && self.says(root, step, usize::MAX))?;
        drop(path);
        let around = self.models.steps[model.root?].size - self.models.steps[part].size;
        // Its root has been charged for not being the question.
        let loss = (around + self.loss(root, part)).saturating_sub(1);
        failures.iter().any(|&failure| self.is_real(failure, model)).then_some(loss)
    }

    /// An answer that works from the leaves may stop early. It earns each whole subderivation that it
    /// has, if its largest is one. An axiom alone earns nothing.
    fn loss_of_parts(&mut self, root: usize, needed: usize) -> Option<usize> {
        let steps = &self.models.steps;
        let is_whole = |line: &usize| {
            let above = self.steps_above(*line);
            let is_sound = |line: &usize| self.checked[line].is_sound;
            self.checked[line].is_sound
                || *line == root
                    && self.checked[line].is_only_off_target
                    && above.iter().all(is_sound)
        };
        let roots = [root].into_iter().chain(self.strays.iter().copied().take(COMPARED));
        let mut parts: Vec<usize> =
            roots.filter(|line| self.checked.contains_key(line)).filter(is_whole).collect();
        let (mut pending, mut earned) = (vec![needed], 0);
        for _ in 0..COMPARED {
            let Some(step) = pending.pop() else { break };
            match parts
                .iter()
                .position(|&line| steps[step].size > 1 && self.says(line, step, usize::MAX))
            {
                Some(index) => {
                    parts.remove(index);
                    earned += steps[step].size;
                }
                None => pending.extend(&steps[step].premises),
            }
        }
        (earned > 0 && is_whole(&root) && !parts.contains(&root))
            .then(|| steps[needed].size - earned)
    }

    fn steps_above(&self, line: usize) -> Vec<usize> {
        let premises = self.written.lines[line].premises.iter().copied();
        premises.filter(|premise| self.checked.contains_key(premise)).collect()
    }

    /// Whether a line is about the same phrases as a step of a model.
    pub fn says(&self, line: usize, needed: usize, mut room: usize) -> bool {
        let needed = &self.models.steps[needed].judgment;
        let inputs =
            self.rules.judgment(needed.head()).map_or(&[][..], |judgment| &judgment.inputs);
        self.checked.get(&line).into_iter().flat_map(|line| &line.readings).any(|reading| {
            reading.head() == needed.head()
                && inputs.iter().all(|&slot| {
                    self.are_alike(&reading.child(slot), &needed.child(slot), &mut room)
                })
        })
    }

    pub fn are_alike(&self, written: &Term<'a>, needed: &Term<'a>, room: &mut usize) -> bool {
        let needed = self.session.variables.resolve(needed);
        let is_open = |term: &Term| {
            matches!(term.head(), Constructor::ERROR | Constructor::VARIABLE)
                || term.context().is_some()
        };
        if *room == 0 || is_open(written) || is_open(needed) {
            return true;
        }
        *room -= 1;
        written.head() == needed.head()
            && written.atom() == needed.atom()
            && written
                .children()
                .zip(needed.children())
                .all(|(written, needed)| deep(|| self.are_alike(&written, &needed, room)))
    }

    /// Whether some lines state every premise of a step, so that only its own line is amiss.
    fn bridges(&self, lines: &[usize], needed: usize) -> bool {
        // Premises after a failure may be left out.
        let mut premises = self.premises(needed, lines);
        premises
            .retain(|&own| self.models.steps[own].size > 0 || self.models.steps[own].is_optional);
        let states = |line: usize, premise| match self.checked[&line].readings.is_empty() {
            true => deep(|| self.bridges(&self.steps_above(line), premise)),
            false => self.says(line, premise, COMPARED),
        };
        !premises.is_empty()
            && premises.iter().all(|&premise| lines.iter().any(|&line| states(line, premise)))
    }

    /// The premises of a step of a model. Bookkeeping that none of some lines states gives way to its own.
    fn premises(&self, needed: usize, lines: &[usize]) -> Vec<usize> {
        let steps = &self.models.steps;
        let (mut pending, mut premises) =
            (Vec::from_iter(steps[needed].premises.iter().rev()), Vec::new());
        while let Some(&premise) = pending.pop() {
            let is_written = |&line: &usize| {
                let is_garbled = self.checked[&line].readings.is_empty();
                let says_one = |&above: &usize| {
                    steps[premise].premises.iter().any(|&own| self.says(above, own, COMPARED))
                };
                self.says(line, premise, COMPARED)
                    || is_garbled && self.written.lines[line].premises.iter().any(says_one)
            };
            if !steps[premise].is_optional || lines.iter().take(COMPARED).any(is_written) {
                premises.push(premise);
            } else if steps[premise].size > 0 {
                pending.extend(steps[premise].premises.iter().rev());
            }
        }
        premises
    }

    /// How many steps are lost above a line that stands for a step of a model.
    fn loss(&mut self, line: usize, needed: usize) -> usize {
        self.places.insert(line, needed);
        let is_lossless = |own: &&Checked| own.is_sound || self.fails_by_itself(line);
        let Some(own) = self.checked.get(&line).filter(|own| !is_lossless(own)) else { return 0 };
        let (above, reason) = (self.steps_above(line), self.written.lines[line].reason);
        let loss = if let (Reason::Subderivation(_), &[piece]) = (reason, &above[..]) {
            usize::from(own.is_charged) + deep(|| self.loss(piece, needed))
        } else {
            let (count, premises) = (above.len(), self.premises(needed, &above));
            let (loss, unplaced, missing) = self.place(above, premises);
            let is_readable = |line: &usize| !self.checked[line].readings.is_empty();
            let other_way = (own.is_right && unplaced.iter().all(is_readable))
                .then(|| self.other_way(&unplaced, &missing));
            // A step is not charged for a premise that is charged for itself.
            let has_work = unplaced.len() < count || matches!(reason, Reason::Rule(_));
            let wants_premise = own.wants_premise && has_work || self.lacks_only_premises(line);
            let is_waived = wants_premise && !missing.is_empty();
            let rest = other_way.flatten().unwrap_or_else(|| self.gaps(unplaced, missing));
            loss + usize::from(own.is_charged && !is_waived)
                .max(usize::from(own.is_charged && rest == 0))
                + rest
        };
        loss.min(self.models.steps[needed].size)
    }

    /// Gives each premise of a model the line that says it. Gives what those lose, the other lines
    /// and the other premises. Of two lines for one premise, the worse counts.
    fn place(
        &mut self,
        lines: Vec<usize>,
        premises: Vec<usize>,
    ) -> (usize, Vec<usize>, Vec<usize>) {
        let (mut losses, mut unplaced) = (vec![None; premises.len()], Vec::new());
        for line in lines {
            let mut said = (0..premises.len())
                .filter(|&index| self.says(line, premises[index], COMPARED))
                .peekable();
            let first = said.peek().copied();
            match said.find(|&index| losses[index].is_none()).or(first) {
                Some(index) => {
                    losses[index] =
                        losses[index].max(Some(deep(|| self.loss(line, premises[index]))))
                }
                None => unplaced.push(line),
            }
        }
        // The worse line for a premise may be one that cannot be read.
        unplaced.retain(|&line| {
            let above = self.checked[&line].readings.is_empty().then(|| self.steps_above(line));
            let is_meant = |index: &usize| {
                above.as_ref().is_some_and(|above| self.bridges(above, premises[*index]))
            };
            let meant = (0..premises.len()).filter(is_meant).min_by_key(|&index| losses[index]);
            let Some(index) = meant.filter(|&index| losses[index].is_some()) else { return true };
            losses[index] =
                losses[index].max(Some(deep(|| self.loss(line, premises[index])).max(1)));
            false
        });
        let missing = premises.into_iter().zip(&losses).filter(|(_, loss)| loss.is_none());
        (losses.iter().flatten().sum(), unplaced, missing.map(|(premise, _)| premise).collect())
    }

    /// What is lost above a right step that has other premises than the model's: they rename a
    /// binder, or a relation has another proof. There is no answer if that is a dead end.
    fn other_way(&mut self, lines: &[usize], premises: &[usize]) -> Option<usize> {
        let mut pairs = Vec::new();
        for (index, line) in
            lines.iter().enumerate().filter(|(_, line)| !self.checked[line].is_sound)
        {
            let judgment = self.checked[line].readings.first()?;
            let needed = if self.rules.judgment(judgment.head())?.needs_search {
                let model = self.models.derive(self.session, judgment, self.written.source);
                model.root.filter(|_| model.ending == Ending::Derived)?
            } else {
                *premises.get(index)?
            };
            pairs.push((*line, needed));
        }
        // Without search there is one proof. A slip that leads to a shorter one does not earn the rest.
        let skipped = premises.iter().skip(lines.len()).map(|&premise| &self.models.steps[premise]);
        let is_sole = |head| self.rules.judgment(head).is_some_and(|own| !own.needs_search);
        let skipped: usize =
            skipped.filter(|step| is_sole(step.judgment.head())).map(|step| step.size).sum();
        let lost = pairs.into_iter().map(|(line, needed)| deep(|| self.loss(line, needed)));
        Some(skipped + lost.sum::<usize>())
    }

    /// What is lost for premises that no line says. One costs a single step if its own premises are
    /// there, over a wrong line or over none, or if its proof is written but not cited.
    fn gaps(&mut self, mut lines: Vec<usize>, premises: Vec<usize>) -> usize {
        let mut loss = 0;
        for needed in premises {
            let (size, own) = (self.models.steps[needed].size, self.premises(needed, &lines));
            let stray = self
                .strays
                .iter()
                .take(COMPARED)
                .position(|&stray| self.says(stray, needed, COMPARED));
            let lost = if let Some(index) =
                lines.iter().position(|&line| self.bridges(&self.steps_above(line), needed))
            {
                deep(|| self.loss(lines.remove(index), needed)).max(1)
            } else if self.bridges(&lines, needed) {
                let above;
                (above, lines, _) = self.place(lines, own);
                1 + above
            } else if let Some(index) = stray {
                let stray = self.strays.remove(index);
                1 + deep(|| self.loss(stray, needed))
            } else {
                size
            };
            loss += lost.min(size);
        }
        loss.max(usize::from(lines.iter().any(|line| self.checked[line].readings.is_empty())))
    }
}
