//! Reads a line when the walk comes to it.

use std::hint::black_box;

use super::elisions;
use super::faults::Fault;
use super::marker::{Mark, Marker};
use super::pairing::{Content, Premise, Stated};
use super::written::Reason;
use crate::core::grammar::{Pattern, Symbol};
use crate::core::rules::{Kind, Shown};
use crate::core::term::Term;
use crate::text::symbols;

/// How many lines are brought into the processor's cache at once.
pub(super) const BLOCK: usize = 64;

impl<'a> Marker<'_, '_, 'a> {
    pub fn read(&mut self, line: usize) -> Premise<'a> {
        self.prefetch(line / BLOCK);
        let content = (!self.is_exhausted()).then(|| self.content(line));
        let content = content.flatten().unwrap_or_else(|| {
            self.mark(line, Mark::Wrong);
            Content::Unreadable
        });
        Premise { line, content }
    }

    /// The walk takes lines out of order, and in a large text would wait for memory at each.
    /// Loads that follow one another wait together.
    fn prefetch(&mut self, block: usize) {
        if self.is_fetched.put(block) {
            return;
        }
        for (index, line) in self.written.lines.iter().enumerate().skip(block * BLOCK).take(BLOCK) {
            let words = line.claim.words.as_bytes();
            black_box((
                words.first().copied(),
                words.last().copied(),
                line.fails,
                line.premises.len(),
            ));
            black_box(
                self.phrases
                    .parsed_ahead(index)
                    .map(|readings| readings.first().map(Pattern::head)),
            );
        }
    }

    pub fn content(&mut self, index: usize) -> Option<Content<'a>> {
        let (grammar, line) = (&self.rules.grammar, &self.written.lines[index]);
        let rule = if let Reason::Rule(name) = line.reason {
            self.rule_names.whole(name.words)
        } else {
            None
        };
        let form = rule.map(|rule| self.rules.rule(rule).conclusion.form);
        if let Some(form) = form
            && let Some((slots, spans)) = self.phrases.recall(&mut self.solver, &line.claim, form)
        {
            return Some(Content::Judgment(vec![self.with_implicit(Stated {
                line: index,
                form,
                slots,
                spans,
            })]));
        }
        let readings = match line.fails && line.is_bare() {
            true => self.phrases.failed_line(&mut self.solver, &line.claim),
            false => (self.phrases.line_ahead(&mut self.solver, index))
                .or_else(|| self.phrases.line(&mut self.solver, &line.claim))?,
        };
        if !matches!(line.reason, Reason::Hole(_))
            && let Some(hole) = readings
                .first()
                .and_then(|reading| self.phrases.hole(reading, !line.premises.is_empty()))
        {
            self.blame(index, Fault::Hole(line.claim.place(hole)));
        }
        let is_judgment =
            |reading: &&Pattern| reading.head().and_then(|form| grammar.judgment(form)).is_some();
        if line.premises.is_empty() && self.is_condition(&readings, &line.reason) {
            return Some(Content::Condition(readings));
        }
        let mut judgments: Vec<&Pattern> = readings.iter().filter(is_judgment).collect();
        if judgments.is_empty() {
            self.blame(index, Fault::DerivedCondition);
            return None;
        }
        if let Some(own) = judgments.iter().find(|reading| reading.head() == form) {
            judgments = vec![own];
        }
        let stated = judgments.into_iter().map(|reading| self.stated(index, reading));
        stated.collect::<Option<_>>().map(Content::Judgment)
    }

    /// Whether a line without premises is a side condition. One that can be read either way, as
    /// `1 < 2` may, is a judgment if it names a rule or no rule has such a condition.
    fn is_condition(&self, readings: &[Pattern], reason: &Reason<'_>) -> bool {
        let (rules, is_bare) = (self.rules, matches!(reason, Reason::None));
        let forms = || readings.iter().filter_map(Pattern::head);
        let is_step = |form| {
            rules.judgment(form).is_some_and(|judgment| judgment.kind != Kind::Function || !is_bare)
        };
        let is_asked = |form| {
            rules
                .rules
                .iter()
                .flat_map(|rule| &rule.premises)
                .any(|claim| claim.written().0 == form)
        };
        // Proofs print bookkeeping with no rule, and `count(ε) = 0` is an equation only if `count`
        // is taken for a name.
        let is_word = |token| rules.grammar.token(token).text.starts_with(char::is_alphabetic);
        let is_line = |form| {
            let mut tokens = rules.grammar.production(form).symbols().filter_map(Symbol::token);
            rules.judgment(form).is_some_and(|own| own.bookkeeping != Shown::Whole)
                || is_step(form) && tokens.any(is_word)
        };
        !forms().any(is_step)
            || is_bare
                && !forms().any(is_line)
                && forms().any(|form| !is_step(form) && is_asked(form))
    }

    fn stated(&mut self, line: usize, reading: &Pattern) -> Option<Stated<'a>> {
        let (grammar, claim) = (&self.rules.grammar, &self.written.lines[line].claim);
        let mut slots = Vec::with_capacity(reading.children().len());
        let is_shortened = elisions::is_shortened(claim.words);
        let has_premises = !self.written.lines[line].premises.is_empty();
        for (slot, &sort) in
            reading.children().iter().zip(&grammar.production(reading.head()?).slots)
        {
            let widened = (is_shortened && (has_premises || !slot.children().is_empty()))
                .then(|| elisions::widened(grammar, slot))
                .flatten();
            let mut term = self.phrases.defined_term(
                &mut self.solver,
                claim,
                widened.as_ref().unwrap_or(slot),
            )?;
            if widened.is_some() {
                if term.is_error() {
                    term = self.solver.variables().fresh(sort);
                }
                let shown = slot.quote(&|name| self.phrases.meaning(name).unwrap_or(Term::ERROR));
                self.agreement.allow_shortening(&term, shown.clone());
                self.trial.allow_shortening(&term, shown);
            } else if !is_shortened {
                // A slot that is left out has the span of the whole line.
                if slot.span != reading.span {
                    self.phrases.known.remember(claim.words, slot, &term);
                }
            }
            // A language may give brackets a meaning, as where `(S)` is a way to write a block.
            let words = claim.words.get(slot.span.range()).unwrap_or_default();
            if let [inside] = slot.children()
                && symbols::unbracketed(words).len() < words.len()
                && inside.span != slot.span
                && let own = grammar.production(term.head())
                && own.symbols().map(Symbol::slot).eq([None, Some(own.sort), None])
            {
                self.agreement.allow_grouping(&term);
                self.trial.allow_grouping(&term);
            }
            slots.push(term);
        }
        let spans = reading.children().iter().map(|slot| claim.place(slot.span)).collect();
        Some(self.with_implicit(Stated { line, form: reading.head()?, slots, spans }))
    }

    fn with_implicit(&self, mut stated: Stated<'a>) -> Stated<'a> {
        if let Some(implicit) = self.phrases.implicit(stated.form) {
            // The step below gives a premise its implicit input.
            let is_root = self.written.roots.contains(&stated.line);
            stated.slots.push(if is_root { implicit } else { Term::ERROR });
            stated.spans.push(self.written.lines[stated.line].claim.span);
        }
        stated
    }
}
