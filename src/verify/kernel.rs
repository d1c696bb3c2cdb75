//! Walks a derivation from its root, and checks that each step is an instance of its rule.
//!
//! Inputs go up and outputs come down as the rules work them out; what is written is only compared
//! with them. Invariant: a written term is taken on trust only at the root, at a hole, or after a
//! fault. The walk then goes on from it, so a slip is reported at its step and its parent alone.

mod reading;

use super::after::{Attempts, Failure};
use super::faults::{Fault, Wording};
use super::instance::{Instance, leaves_choice};
use super::pairing::{self, Content, Premise, Stated};
use super::phrases::Phrases;
use super::terms::Terms;
use super::written::{Reason, Written};
use super::{Demands, Grade, Marks, Target};
use crate::grammar::Condition;
use crate::rules::{Claim, Consequence, Rule, RuleId, RuleSet};
use crate::stack::deep;
use crate::term::{Constructor, Term};
use crate::text::{Diagnostic, Severity, symbols, wording};
use crate::{Session, limits};

struct Kernel<'k, 'a> {
    written: &'k Written<'k>,
    rules: &'a RuleSet,
    strict: bool,
    terms: Terms<'k, 'a>,
    phrases: Phrases<'k, 'a>,
    attempts: Attempts<'a>,
    /// For each line that is a step.
    marks: Vec<Option<Mark>>,
    diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mark {
    Right,
    Hole,
    Wrong,
}

pub(super) fn verify<'a>(
    written: &Written<'_>,
    session: &mut Session<'a>,
    demands: &Demands<'a>,
) -> Marks {
    let rules = session.language().rules();
    let mut terms = Terms::new(session, written.source.text().len());
    if let Some(target) = &demands.target {
        target.share_letters(&mut terms.letters);
    }
    let mut kernel = Kernel {
        written,
        rules,
        strict: demands.strict,
        phrases: Phrases::new(&mut terms, written.source, &written.definitions),
        terms,
        attempts: Attempts::new(rules),
        marks: vec![None; written.lines.len()],
        diagnostics: written.warnings.clone(),
    };
    kernel.root(demands.target.as_ref());
    kernel.finish()
}

impl<'k, 'a> Kernel<'k, 'a> {
    fn root(&mut self, target: Option<&Target<'a>>) {
        let root = self.read(0);
        let mut stated = match &root.content {
            Content::Judgment(readings) => {
                target.and_then(|it| root.stated(it.form)).unwrap_or(&readings[0]).clone()
            }
            Content::Condition(_) => return self.blame(0, Fault::RootIsCondition),
            Content::Unreadable => return self.alone(root),
        };
        match target {
            Some(target) if !self.restates(&mut stated, target.form, &target.slots) => {
                self.blame(0, Fault::OffTarget(target));
            }
            None if stated.slots.iter().any(|it| self.terms.summary(it).is_out_of_range) => {
                self.blame(0, Fault::OutOfRange);
            }
            _ => {}
        }
        self.step(stated);
    }

    /// Whether a line says what is already known. If so, it goes on with the known terms.
    fn restates(&mut self, stated: &mut Stated<'a>, form: Constructor, slots: &[Term<'a>]) -> bool {
        let mut pairs = stated.slots.iter().zip(slots);
        if stated.form != form || !pairs.all(|(written, known)| self.terms.reads_as(written, known))
        {
            return false;
        }
        for (written, known) in stated.slots.iter_mut().zip(slots) {
            if !self.terms.is_unsure(known) {
                *written = known.clone();
            }
        }
        true
    }

    /// Checks a step and all above it. Gives its slots, with the outputs as they were worked out.
    fn step(&mut self, mut stated: Stated<'a>) -> Vec<Term<'a>> {
        let line = &self.written.lines[stated.line];
        if self.terms.is_exhausted() {
            return stated.slots;
        }
        let mut premises: Vec<Premise> = line.premises.iter().map(|&it| self.read(it)).collect();
        let mut is_derived = false;
        match &line.reason {
            Reason::None => self.blame(stated.line, Fault::NoRule),
            Reason::Hole(span) => self.blame(stated.line, Fault::Hole(*span)),
            Reason::Subderivation(_) => {
                if let Some(first) = self.continuation(&stated, &premises[0]) {
                    return deep(|| self.step(first));
                }
            }
            Reason::Rule(name) => match self.rule_named(&name.words) {
                None => self.blame(stated.line, Fault::UnknownRule(&name.words, &stated)),
                Some(rule) => is_derived = deep(|| self.apply(rule, &mut stated, &mut premises)),
            },
        }
        for premise in premises {
            deep(|| self.alone(premise));
        }
        if !is_derived {
            stated.slots.iter().for_each(|it| self.terms.loosen(it));
        }
        stated.slots
    }

    /// The root of the subderivation that a line cites, if it says what that line says.
    fn continuation(&mut self, citing: &Stated<'a>, root: &Premise<'a>) -> Option<Stated<'a>> {
        if let Some(mut first) = root.stated(citing.form).cloned()
            && self.restates(&mut first, citing.form, &citing.slots)
        {
            return Some(first);
        }
        if !matches!(root.content, Content::Unreadable) {
            self.blame(citing.line, Fault::OtherSubderivation(root.line));
        }
        None
    }

    /// Checks a line that no rule has asked for, as far as it can be checked by itself.
    fn alone(&mut self, premise: Premise<'a>) {
        match premise.content {
            Content::Judgment(mut readings) => {
                readings[0].slots.iter().for_each(|it| self.terms.loosen(it));
                self.step(readings.swap_remove(0));
            }
            Content::Condition(_) => {}
            Content::Unreadable => {
                for &line in &self.written.lines[premise.line].premises {
                    let premise = self.read(line);
                    deep(|| self.alone(premise));
                }
            }
        }
    }

    /// Checks that a step is an instance of `rule`, and says whether its conclusion could be.
    /// The lines that the rule has no use for stay in `written`.
    fn apply(
        &mut self,
        rule: &'a Rule,
        stated: &mut Stated<'a>,
        written: &mut Vec<Premise<'a>>,
    ) -> bool {
        let (line, conclusion) = (stated.line, &rule.conclusion);
        let Some(mut instance) =
            Instance::concluding(&mut self.terms, rule, stated.form, &stated.slots)
        else {
            self.blame(line, Fault::WrongRule(rule, stated));
            return false;
        };
        self.mark(line, Mark::Right);
        self.check_rivals(&instance, stated);
        let paired = pairing::judgments(&mut self.terms, &instance, written);
        if rule.premises.iter().chain([conclusion]).any(|it| leaves_choice(self.rules, it)) {
            pairing::guess(
                (&mut self.terms, &self.phrases),
                &mut instance,
                stated,
                &paired,
                written,
            );
        }
        for (claim, premise) in rule.premises.iter().zip(paired) {
            if !self.premise(line, &mut instance, claim, premise) {
                instance.give_up(claim);
            }
        }
        for &slot in &conclusion.outputs {
            match instance.expect(&mut self.terms, &conclusion.slots[slot], &stated.slots[slot]) {
                Ok(worked) => stated.slots[slot] = worked,
                Err(stuck) => {
                    self.blame(line, Fault::Conclusion(rule, stated, (slot, stuck)));
                    self.terms.loosen(&stated.slots[slot]);
                }
            }
        }
        self.check_leftovers(line, &mut instance, written);
        true
    }

    /// A rule applies only where those that it names with `unless` and `after` do not.
    fn check_rivals(&mut self, instance: &Instance<'a>, stated: &Stated<'a>) {
        let (rule, slots) = (instance.rule, &stated.slots);
        if rule.conclusion.inputs.iter().any(|&it| self.terms.is_unsure(&slots[it])) {
            return;
        }
        if let Some(rival) = instance.excluded_by(&mut self.terms, self.rules, slots) {
            self.blame(stated.line, Fault::Unless(rule, rival));
        }
        let rules = self.rules;
        let is_refinement = |rival: RuleId| {
            rules.rule(rival).refines.iter().any(|&coarser| rules.rule(coarser).name == rule.name)
        };
        for id in rule.after.iter().copied().filter(|&rival| !is_refinement(rival)) {
            let failure = self.attempts.rule(&mut self.terms, id, slots).err();
            if failure != Some(Failure::Underivable) {
                self.blame(stated.line, Fault::After(rule, self.rules.rule(id), failure));
            }
        }
    }

    /// Checks one premise of the step on `line`, and says whether it gave its outputs.
    fn premise(
        &mut self,
        line: usize,
        instance: &mut Instance<'a>,
        claim: &'a Claim,
        written: Option<Premise<'a>>,
    ) -> bool {
        let only_warns = claim.consequence() == Consequence::Warn;
        if let Some(condition) = self.rules.grammar.condition(claim.form) {
            let Err(stuck) = instance.decide(&mut self.terms, claim, condition) else {
                return true;
            };
            if !only_warns {
                self.blame(line, Fault::Condition(instance, claim, stuck));
            }
            return false;
        }
        let Some(written) = written else {
            self.blame(line, Fault::Missing(instance, claim));
            return false;
        };
        let Some(mut stated) = written.stated(claim.form).cloned() else {
            if !matches!(written.content, Content::Unreadable) {
                self.blame(line, Fault::Other(instance, claim, written.line));
            }
            self.alone(written);
            return false;
        };
        for &slot in &claim.inputs {
            match instance.expect(&mut self.terms, &claim.slots[slot], &stated.slots[slot]) {
                Ok(worked) => stated.slots[slot] = worked,
                Err(stuck) => {
                    self.blame(line, Fault::Premise(instance, claim, &stated, (slot, stuck)));
                    self.terms.loosen(&stated.slots[slot]);
                }
            }
        }
        stated.slots = self.step(stated.clone());
        let received = instance.receive(&mut self.terms, claim, &claim.outputs, &stated.slots);
        let Err(mismatch) = received else { return true };
        if !only_warns {
            self.blame(line, Fault::Premise(instance, claim, &stated, mismatch));
        }
        false
    }

    /// Each line that is left must state a side condition, and if strict, each of those is stated.
    fn check_leftovers(
        &mut self,
        line: usize,
        instance: &mut Instance<'a>,
        written: &[Premise<'a>],
    ) {
        let (grammar, rule) = (&self.rules.grammar, instance.rule);
        let mut unstated: Vec<&Claim> =
            rule.premises.iter().filter(|it| grammar.condition(it.form).is_some()).collect();
        let mut stray = None;
        for premise in written.iter().filter(|it| !matches!(it.content, Content::Unreadable)) {
            let states = |claim: &&Claim| {
                pairing::states((&mut self.terms, &self.phrases), instance, claim, premise)
            };
            match unstated.iter().position(states) {
                Some(index) => drop(unstated.remove(index)),
                None => stray = stray.or(Some(premise)),
            }
        }
        if let Some(stray) = stray {
            match unstated.iter().find(|it| stray.resembles(&self.terms, it)) {
                Some(claim) => self.blame(line, Fault::Other(instance, claim, stray.line)),
                None => self.blame(line, Fault::Extra(rule, stray.line)),
            }
        }
        // On solved types `fresh` says nothing, so it is never demanded.
        unstated.retain(|it| self.strict && grammar.condition(it.form) != Some(Condition::Fresh));
        if let Some(claim) = unstated.first() {
            self.blame(line, Fault::Missing(instance, claim));
        }
    }

    fn rule_named(&self, name: &str) -> Option<&'a Rule> {
        let plain = |it: char| symbols::plain_character(it).unwrap_or(it);
        let folded = |name: &str| name.to_lowercase().chars().map(plain).collect::<String>();
        let rules = || self.rules.rules.iter();
        let exact = rules().find(|it| it.name == name);
        exact.or_else(|| rules().find(|it| folded(&it.name) == folded(name)))
    }

    /// Gives a step a mark unless it has a worse one, and says whether that changed anything.
    fn mark(&mut self, line: usize, mark: Mark) -> bool {
        let is_news = self.marks[line] < Some(mark);
        self.marks[line] = self.marks[line].max(Some(mark));
        is_news
    }

    /// Reports a step's first fault.
    fn blame(&mut self, line: usize, fault: Fault<'_, 'a>) {
        if self.mark(line, if matches!(fault, Fault::Hole(_)) { Mark::Hole } else { Mark::Wrong }) {
            let (terms, names) = (&mut self.terms, &self.phrases.context_names);
            let mut wording =
                Wording { written: self.written, rules: self.rules, terms, names, line };
            self.diagnostics.push(wording.word(fault));
        }
    }

    fn has_too_many_faults(&self) -> bool {
        self.diagnostics.len() + self.phrases.faults.len() > limits::FAILURES
    }

    fn finish(mut self) -> Marks {
        let source = self.written.source;
        if self.terms.is_exhausted() || self.has_too_many_faults() {
            let message = match self.terms.is_exhausted() {
                true => "checking this derivation takes too much work".to_owned(),
                false => format!(
                    "this derivation has more than {} faults",
                    wording::number(limits::FAILURES as u64)
                ),
            };
            let refusal = Diagnostic::limit(source, self.written.lines[0].claim.span, message);
            return Marks::refused(refusal);
        }
        let lines = |mark| {
            let marked =
                self.written.lines.iter().zip(&self.marks).filter(|it| *it.1 == Some(mark));
            marked.map(|(line, _)| source.line_number(line.claim.span.start)).collect::<Vec<_>>()
        };
        let (wrong, holes) = (lines(Mark::Wrong), lines(Mark::Hole));
        let right = self.marks.iter().filter(|it| **it == Some(Mark::Right)).count();
        self.diagnostics.append(&mut self.phrases.faults);
        self.diagnostics.sort_by_key(Diagnostic::span);
        let grade = match self.diagnostics.iter().map(|it| it.severity).max() {
            Some(Severity::Limit) => {
                return Marks { diagnostics: self.diagnostics, ..Marks::none(Grade::Unchecked) };
            }
            Some(Severity::Error) => Grade::Wrong,
            _ if !wrong.is_empty() => Grade::Wrong,
            _ if !holes.is_empty() => Grade::Incomplete,
            _ => Grade::Correct,
        };
        Marks { grade, right, wrong, holes, diagnostics: self.diagnostics }
    }
}
