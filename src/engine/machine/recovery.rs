//! What the machine does off its fast path: failing, going back and recording.

use super::{DONE, Machine, Next};
use crate::engine::code::{Address, Instruction, Routines, Site};
use crate::engine::operand::Values;
use crate::engine::record::Checkpoint;
use crate::engine::{Cause, Ending, Failure, Limit};
use crate::limits;
use crate::rules::{Bindings, Consequence, RuleId};
use crate::term::Term;
use crate::text::Span;

/// Everything needed to take an attempt back.
pub(super) struct Choice {
    alternative: Address,
    frames: usize,
    base: usize,
    registers: usize,
    failed: bool,
    failures: usize,
    trail: usize,
    recorded: Option<Checkpoint>,
}

impl<'a> Machine<'_, 'a> {
    pub(super) fn attempt(&mut self, alternative: Address) {
        self.choices.push(Choice {
            alternative,
            frames: self.frames.len(),
            base: self.base,
            registers: self.registers.len(),
            failed: self.failed,
            failures: self.failures.len(),
            trail: self.primitives.unknowns.mark(),
            recorded: self.recorder.as_ref().map(|recorder| recorder.checkpoint()),
        });
    }

    fn go_back(&mut self) -> Option<Address> {
        let choice = self.choices.pop()?;
        self.frames.truncate(choice.frames);
        self.registers.truncate(choice.registers);
        self.failures.truncate(choice.failures);
        self.primitives.unknowns.undo(choice.trail);
        (self.base, self.failed) = (choice.base, choice.failed);
        if let Some((recorder, checkpoint)) = self.recorder.as_mut().zip(choice.recorded) {
            recorder.restore(checkpoint);
        }
        Some(choice.alternative)
    }

    /// The values of a rule's metavariables that are in the registers from `base` up to `end`.
    fn bindings(&self, rule: RuleId, base: usize, end: usize) -> Bindings<'a> {
        Values { rule: self.rules.rule(rule), registers: &self.registers[base..end] }.bindings()
    }

    pub(super) fn subject_among<'t>(
        &self,
        judgment: usize,
        inputs: &'t [Term<'a>],
    ) -> Option<&'t Term<'a>> {
        let judgment = &self.rules.judgments[judgment];
        inputs.get(judgment.inputs.iter().position(|&slot| Some(slot) == judgment.subject)?)
    }

    /// The phrase of the program that the current judgment speaks of, or else the nearest below it.
    pub(super) fn nearest_span(&self, routines: &Routines, judgment: usize) -> Option<Span> {
        let waiting = self.frames.iter().rev().map(|frame| {
            (
                self.rules.rule(routines.instructions[frame.call as usize].site.rule).judgment,
                frame.base as usize,
            )
        });
        let judgments = [(judgment, self.base)].into_iter().chain(waiting);
        let mut spans = judgments.filter_map(|(judgment, base)| {
            Some((
                self.rules.judgments[judgment].is_table,
                self.subject_among(judgment, &self.registers[base..])?.span()?,
            ))
        });
        // A table's subject is a type or a value, whose place is where it came from.
        let first = spans.next()?;
        Some(if first.0 { spans.find(|it| !it.0).unwrap_or(first) } else { first }.1)
    }

    #[cold]
    pub(super) fn fail(&mut self, routines: &Routines, instruction: &Instruction) -> Next {
        let site @ Site { rule: id, premise } = instruction.site;
        let (rule, premise) = (self.rules.rule(id), premise as usize);
        let consequence =
            rule.premises.get(premise).map_or(Consequence::Reject, |it| it.consequence());
        if let Some(alternative) =
            (consequence == Consequence::Reject).then(|| self.go_back()).flatten()
        {
            return Ok(alternative);
        }
        if self.failures.len() >= limits::FAILURES {
            return Err(self.stop(routines, Limit::Failures, site));
        }
        let height = self.registers.len() - self.base;
        let given =
            rule.plan.stages.get(premise).map_or(height..height, |stage| stage.registers.clone());
        let (first, end) = (self.base + given.start, self.base + given.end);
        let cause = match self.registers.get(first..end) {
            Some(found) if !found.is_empty() => Cause::Mismatch {
                found: found.to_vec(),
                by: self.last_rule,
                infinite: self.infinite,
            },
            _ => Cause::False,
        };
        let failure = Failure {
            premise: Some((id, premise)),
            bindings: self.bindings(id, self.base, self.registers.len()),
            subject: self.subject_among(rule.judgment, &self.registers[self.base..]).cloned(),
            span: self.nearest_span(routines, rule.judgment),
            cause,
            consequence,
        };
        let known = Values { rule, registers: &self.registers[self.base..first] };
        if let Some(recorder) = &mut self.recorder {
            recorder.fail(self.frames.len(), site, known, matches!(failure.cause, Cause::False));
        }
        if !self.primitives.unknowns.repeats_a_clash() || self.failures.is_empty() {
            self.failures.push(failure);
        }
        self.infinite = false;

        self.registers.resize(end, Term::ERROR);
        poison(&mut self.registers[first..]);
        self.failed |= consequence != Consequence::Warn;
        match consequence {
            Consequence::Warn => Ok(instruction.next),
            Consequence::Reject if self.recover => Ok(instruction.next),
            _ => {
                self.give_up(rule.judgment, Some(Site { premise: site.premise + 1, ..site }));
                Err(self.unwind(
                    routines,
                    if consequence == Consequence::Fault {
                        Ending::Fault
                    } else {
                        Ending::Underivable
                    },
                ))
            }
        }
    }

    #[cold]
    pub(super) fn no_rule(&mut self, routines: &Routines, judgment: usize) -> Next {
        // A table that is asked about `?` has no answer to refuse, whichever input it tested first.
        let form = &self.rules.judgments[judgment];
        if let Some(&rule) = form.rules.first()
            && form.is_table
            && self.registers[self.base..].iter().any(Term::is_error)
        {
            return Ok(self.undecided(Site { rule, premise: 0 }));
        }
        if let Some(alternative) = self.go_back() {
            return Ok(alternative);
        }
        let inputs = &self.registers[self.base..];
        let input = |slot| {
            form.inputs
                .iter()
                .position(|&it| it == slot)
                .map_or(Term::ERROR, |it| inputs[it].clone())
        };
        let cause = Cause::NoRule(Term::build(form.form, (0..form.slots.len()).map(input)));

        // After a tail call the caller's frame is gone, but then its premise has no message.
        let site = self.last_call;
        let caller = self
            .frames
            .last()
            .filter(|it| Some(routines.instructions[it.call as usize].site) == site);
        let (base, end) = caller.map_or((0, 0), |frame| (frame.base as usize, self.base));
        let caller = site.map(|site| self.rules.rule(site.rule));
        let consequence = caller.zip(site).map_or(Consequence::Reject, |(rule, site)| {
            rule.premises[site.premise as usize].consequence()
        });
        self.failures.push(Failure {
            premise: site.map(|site| (site.rule, site.premise as usize)),
            bindings: site.map_or(Bindings::new(&[]), |site| self.bindings(site.rule, base, end)),
            subject: caller
                .and_then(|rule| self.subject_among(rule.judgment, &self.registers[base..end]))
                .cloned(),
            span: self.nearest_span(routines, judgment),
            cause,
            consequence,
        });
        self.give_up(judgment, None);
        match consequence {
            Consequence::Fault => Err(self.unwind(routines, Ending::Fault)),
            Consequence::Reject if !self.recover => Err(self.unwind(routines, Ending::Underivable)),
            _ => {
                let next = self.leave();
                self.failed |= consequence == Consequence::Reject;
                Ok(next)
            }
        }
    }

    #[cold]
    pub(super) fn undecided(&mut self, site: Site) -> Address {
        self.give_up(self.rules.rule(site.rule).judgment, Some(site));
        self.leave()
    }

    /// Ends the current judgment after the premises before `site`, giving `?` for each type and its
    /// own context for each context.
    fn give_up(&mut self, judgment: usize, site: Option<Site>) {
        let form = &self.rules.judgments[judgment];
        let (grammar, first) = (&self.rules.grammar, self.registers.len());
        let sorts = &grammar.production(form.form).slots;
        for &output in &form.outputs {
            let same = form
                .inputs
                .iter()
                .rposition(|&input| sorts[input] == sorts[output] && grammar.is_map(sorts[input]));
            self.registers
                .push(same.map_or(Term::ERROR, |input| self.registers[self.base + input].clone()));
        }
        match (site, &mut self.recorder) {
            (Some(site), _) => self.conclude(site, first),
            (None, recorder) => {
                if let Some(recorder) = recorder {
                    recorder.no_rule(
                        judgment,
                        &self.registers[self.base..first],
                        &self.registers[first..],
                    );
                }
                self.keep_from(first);
            }
        }
    }

    /// Ends the current rule, whose outputs are the registers from `first` on.
    #[inline(never)]
    pub(super) fn conclude(&mut self, site: Site, first: usize) {
        if self.failed {
            poison(&mut self.registers[first..]);
            for term in &mut self.registers[first..] {
                if let Term::Context(context) = term {
                    context.blur_redeclaration(self.primitives.record);
                }
            }
        }
        if let Some(recorder) = &mut self.recorder {
            let (registers, outputs) = self.registers[self.base..].split_at(first - self.base);
            recorder.conclude(self.frames.len(), site, registers, outputs);
        }
        self.keep_from(first);
    }

    /// Finishes the partial derivation below a judgment that has given up.
    fn unwind(&mut self, routines: &Routines, ending: Ending) -> Box<Ending> {
        while let Some(frame) = self.frames.last().copied().filter(|_| self.recorder.is_some()) {
            if self.leave() != DONE {
                let site = routines.instructions[frame.call as usize].site;
                self.give_up(
                    self.rules.rule(site.rule).judgment,
                    Some(Site { premise: site.premise + 1, ..site }),
                );
            }
        }
        Box::new(ending)
    }

    /// The ending of a goal that has returned.
    pub(super) fn verdict(
        &mut self,
        outputs: &[Term<'a>],
        expected: &[Option<Term<'a>>],
        subject: Option<Term<'a>>,
    ) -> Ending {
        for (found, expected) in outputs.iter().zip(expected) {
            if let Some(expected) =
                expected.as_ref().filter(|it| self.primitives.unknowns.unify(found, it).is_err())
            {
                if let Some(recorder) = &mut self.recorder {
                    recorder.fail_root(expected.clone());
                }
                self.failures.push(Failure {
                    premise: None,
                    bindings: Bindings::new(&[]),
                    span: subject.as_ref().and_then(Term::span),
                    subject: subject.clone(),
                    cause: Cause::Mismatch {
                        found: vec![found.clone(), expected.clone()],
                        by: self.last_rule,
                        infinite: false,
                    },
                    consequence: Consequence::Reject,
                });
            }
        }
        let rejected = self.failures.iter().any(|failure| failure.consequence != Consequence::Warn);
        if rejected { Ending::Underivable } else { Ending::Derived }
    }
}

/// Makes every type `?`. Contexts are kept, so that later phrases are still checked.
fn poison(terms: &mut [Term<'_>]) {
    for term in terms.iter_mut().filter(|term| term.context().is_none()) {
        *term = Term::ERROR;
    }
}
