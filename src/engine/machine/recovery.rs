//! What the machine does off its fast path: failing, backtracking and recording.

use super::code::{Address, Instruction, Routines, Site};
use super::operand::Values;
use super::record::Checkpoint;
use super::{DONE, Frame, Machine, Next};
use crate::core::rules::{Bindings, Claim, Consequence, RuleId};
use crate::core::term::{Change, Context, Term};
use crate::core::variables::Mark;
use crate::engine::{Cause, Ending, Failure, Limit};
use crate::limits;
use crate::text::Span;

/// A choice point: all that backtracking restores.
pub(super) struct Choice {
    alternative: Address,
    pub is_between_rules: bool,
    frames: usize,
    base: usize,
    registers: usize,
    failed: bool,
    failures: usize,
    variables: Mark,
    postponed: usize,
    position: usize,
    output: usize,
    recorded: Option<Checkpoint>,
}

impl<'a> Machine<'_, 'a> {
    pub(super) fn attempt(&mut self, alternative: Address, is_between_rules: bool) {
        self.choices.push(Choice {
            alternative,
            is_between_rules,
            frames: self.frames.len(),
            base: self.base,
            registers: self.registers.len(),
            failed: self.failed,
            failures: self.failures.len(),
            variables: self.primitives.variables.mark(),
            postponed: self.postponed.len(),
            position: self.position,
            output: self.output.len(),
            recorded: self.recorder.as_ref().map(|recorder| recorder.checkpoint()),
        });
    }

    /// Keeps what the newest attempt has done, at `site`.
    #[inline]
    pub(super) fn commit(&mut self, site: Site) {
        let Some(choice) = self.choices.pop().filter(|choice| choice.is_between_rules) else {
            return;
        };
        // With its types solved otherwise the rule might have failed, and let the next one apply.
        // And a rule that is refined applies all the same.
        self.uncertainty.may_have_missed = self.uncertainty.may_have_missed
            || self.primitives.variables.has_changed_since(choice.variables)
            || !self.rules.rule(site.rule).refines.is_empty();
    }

    /// The failure of the nearest waiting premise that is marked `else fault`, if a failure here
    /// would fail it with no other rule to try.
    fn fault_below(&self, routines: &Routines) -> Option<Failure<'a>> {
        // A premise that is attempted is reported by its own rule.
        let first = self
            .choices
            .last()
            .map_or(0, |choice| choice.frames + usize::from(!choice.is_between_rules));
        let frames = self.frames.get(first..).filter(|_| !self.mode.recover)?;
        let site = |frame: &Frame| routines.instructions[frame.call as usize].site;
        let is_fault = |site: Site| {
            self.rules.rule(site.rule).premises[site.premise as usize].consequence()
                == Consequence::Fault
        };
        let index = frames.iter().rposition(|frame| is_fault(site(frame)))?;
        let (site, base) = (site(&frames[index]), frames[index].base as usize);
        let end = frames.get(index + 1).map_or(self.base, |next| next.base as usize);
        let subject = self
            .subject_among(self.rules.rule(site.rule).judgment, &self.registers[base..end])
            .cloned();
        Some(Failure {
            premise: Some((site.rule, site.premise as usize)),
            bindings: self.bindings(site.rule, base, end),
            span: subject.as_ref().and_then(Term::span),
            subject,
            cause: Cause::False,
            consequence: Consequence::Fault,
            near_misses: Vec::new(),
        })
    }

    fn backtrack(&mut self) -> Option<Address> {
        let choice = self.choices.pop()?;
        self.frames.truncate(choice.frames);
        self.registers.truncate(choice.registers);
        self.failures.truncate(choice.failures);
        self.primitives.variables.undo(choice.variables);
        self.postponed.truncate(choice.postponed);
        self.output.truncate(choice.output);
        self.position = choice.position;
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

    /// The place of the current judgment's subject, or else of the nearest caller's.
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
        Some(
            if first.0 { spans.find(|&(is_table, _)| !is_table).unwrap_or(first) } else { first }.1,
        )
    }

    #[cold]
    pub(super) fn fail(&mut self, routines: &Routines, instruction: &Instruction) -> Next {
        let site @ Site { rule: id, premise } = instruction.site;
        let (rule, premise) = (self.rules.rule(id), premise as usize);
        let searched = self.searched.take();
        let (own, inner) =
            (rule.premises.get(premise), searched.as_ref().map(|failure| failure.consequence));
        let mut consequence = inner
            .filter(|&inner| inner == Consequence::Fault)
            .or(own.map(|own| own.consequence()))
            .unwrap_or(Consequence::Reject);
        let fault_below =
            (consequence == Consequence::Reject).then(|| self.fault_below(routines)).flatten();
        if fault_below.is_some() {
            consequence = Consequence::Fault;
        } else if let Some(alternative) =
            (consequence == Consequence::Reject).then(|| self.backtrack()).flatten()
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
            near_misses: Vec::new(),
        };
        let known = Values { rule, registers: &self.registers[self.base..first] };
        if let Some(recorder) = &mut self.recorder {
            recorder.fail(self.frames.len(), site, known, matches!(failure.cause, Cause::False));
        }
        let is_connective = own.is_some_and(|own| own.is_connective(&self.rules.grammar));
        let failure = match (fault_below, searched) {
            (Some(fault), _) => Failure { span: fault.span.or(failure.span), ..fault },
            (None, Some(inner))
                if own.is_some_and(|own| own.message.is_none() && !is_connective)
                    || inner.consequence == Consequence::Fault =>
            {
                match inner.premise {
                    Some(_) => Failure { span: inner.span.or(failure.span), ..*inner },
                    None => {
                        Failure { cause: inner.cause, near_misses: inner.near_misses, ..failure }
                    }
                }
            }
            (None, _) => failure,
        };
        // What holds of `?` is no reason for its negation to fail.
        let mut inputs = own.into_iter().flat_map(Claim::input_patterns);
        let is_unsure = is_connective && inputs.any(|input| known.quote(input).has_error());
        if !(self.primitives.variables.repeats_a_clash() || is_unsure) || self.failures.is_empty() {
            self.failures.push(failure);
        }
        self.infinite = false;

        self.registers.resize(end, Term::ERROR);
        poison(&mut self.registers[first..]);
        self.failed |= consequence != Consequence::Warn;
        match consequence {
            Consequence::Warn => Ok(instruction.next),
            Consequence::Reject if self.mode.recover => Ok(instruction.next),
            _ => {
                self.count(id);
                self.abandon(rule.judgment, Some(Site { premise: site.premise + 1, ..site }));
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
        // A table with `?` among its inputs does not fail, whichever input it tested first.
        let form = &self.rules.judgments[judgment];
        if let Some(&rule) = form.rules.first()
            && form.is_table
            && self.registers[self.base..].iter().any(Term::is_error)
        {
            return Ok(self.undecided(Site { rule, premise: 0 }));
        }
        if let Some(fault) = self.fault_below(routines) {
            self.failures.push(Failure {
                span: fault.span.or(self.nearest_span(routines, judgment)),
                ..fault
            });
            self.abandon(judgment, None);
            return Err(self.unwind(routines, Ending::Fault));
        }
        if let Some(alternative) = self.backtrack() {
            return Ok(alternative);
        }
        let inputs = &self.registers[self.base..];
        let input = |slot| {
            form.inputs
                .iter()
                .position(|&input| input == slot)
                .map_or(Term::ERROR, |index| inputs[index].clone())
        };
        let cause = Cause::NoRule(Term::build(form.form, (0..form.slots.len()).map(input)));

        // After a tail call the caller's frame is gone, but then its premise has no message.
        let site = self.last_call;
        let caller = self
            .frames
            .last()
            .filter(|frame| Some(routines.instructions[frame.call as usize].site) == site);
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
            near_misses: Vec::new(),
        });
        self.abandon(judgment, None);
        match consequence {
            Consequence::Fault => Err(self.unwind(routines, Ending::Fault)),
            Consequence::Reject if !self.mode.recover => {
                Err(self.unwind(routines, Ending::Underivable))
            }
            _ => {
                let next = self.leave();
                self.failed |= consequence == Consequence::Reject;
                Ok(next)
            }
        }
    }

    #[cold]
    pub(super) fn undecided(&mut self, site: Site) -> Address {
        self.abandon(self.rules.rule(site.rule).judgment, Some(site));
        self.leave()
    }

    /// Ends the current judgment after the premises before `site`, giving `?` for each type and its
    /// own context for each context.
    fn abandon(&mut self, judgment: usize, site: Option<Site>) {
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
                    poison_redeclared(context, self.mode.record);
                }
            }
        }
        if let Some(recorder) = &mut self.recorder {
            let (registers, outputs) = self.registers[self.base..].split_at(first - self.base);
            recorder.conclude(self.frames.len(), site, registers, outputs);
        }
        self.keep_from(first);
    }

    /// Finishes the partial derivation below a judgment that has been abandoned.
    fn unwind(&mut self, routines: &Routines, ending: Ending) -> Box<Ending> {
        // The rules that wait have been reached, though they will never conclude.
        for index in (0..self.frames.len()).filter(|_| ending == Ending::Fault) {
            let site = routines.instructions[self.frames[index].call as usize].site;
            if self.uses.get(site.rule.0 as usize) == Some(&0) && self.is_chosen(site) {
                self.count(site.rule);
            }
        }
        while let Some(frame) = self.frames.last().copied().filter(|_| self.recorder.is_some()) {
            if self.leave() != DONE {
                let site = routines.instructions[frame.call as usize].site;
                self.abandon(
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
        goal: &Term<'a>,
        subject: Option<Term<'a>>,
    ) -> Ending {
        let slots =
            self.rules.judgment(goal.head()).into_iter().flat_map(|judgment| &judgment.outputs);
        for (found, expected) in outputs.iter().zip(slots.map(|&slot| goal.child(slot))) {
            if self.primitives.variables.unify(found, &expected).is_err() {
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
                    near_misses: Vec::new(),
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

/// If the newest declaration contradicts another in its scope, binds its key to `?`, since a later
/// use may mean either.
fn poison_redeclared(context: &mut Context<'_>, record: bool) {
    let Some(own) = context.newest().cloned() else { return };
    let earlier = own
        .declaration
        .hidden
        .as_ref()
        .filter(|earlier| earlier.declaration.level == own.declaration.level);
    if earlier.is_some_and(|earlier| !own.value.is_error() && earlier.value != own.value) {
        context.change(Change::Update(own.declaration.key.clone(), Term::ERROR), record);
    }
}
