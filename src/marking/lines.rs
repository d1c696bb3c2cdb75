//! Reads a line when the walk comes to it.

use super::faults::Fault;
use super::marker::{Mark, Marker};
use super::pairing::{Content, Premise, Stated};
use super::written::Reason;
use crate::core::grammar::Pattern;
use crate::core::rules::Kind;
use crate::core::term::Term;
use crate::text::Span;

impl<'a> Marker<'_, '_, 'a> {
    pub fn read(&mut self, line: usize) -> Premise<'a> {
        let content = (!self.is_exhausted()).then(|| self.content(line));
        let content = content.flatten().unwrap_or_else(|| {
            self.mark(line, Mark::Wrong);
            Content::Unreadable
        });
        Premise { line, content }
    }

    fn content(&mut self, index: usize) -> Option<Content<'a>> {
        let (grammar, line) = (&self.rules.grammar, &self.written.lines[index]);
        let readings = self.phrases.line(&mut self.solver, &line.claim)?;
        if !matches!(line.reason, Reason::Hole(_))
            && let Some(hole) = self.phrases.hole(&readings[0])
        {
            self.blame(index, Fault::Hole(line.claim.place(hole)));
        }
        let is_judgment =
            |reading: &&Pattern| reading.head().and_then(|form| grammar.judgment(form)).is_some();
        let is_bare = matches!(line.reason, Reason::None) && line.premises.is_empty();
        let needs_proof = |reading: &Pattern| {
            let judgment = reading.head().and_then(|form| self.rules.judgment(form));
            judgment.is_some_and(|judgment| judgment.kind != Kind::Function)
        };
        if is_bare && !readings.iter().all(needs_proof) {
            return Some(Content::Condition(readings));
        }
        let mut judgments: Vec<&Pattern> = readings.iter().filter(is_judgment).collect();
        if judgments.is_empty() {
            self.blame(index, Fault::DerivedCondition);
            return None;
        }
        if judgments.len() > 1
            && let Reason::Rule(name) = &line.reason
            && let Some(form) =
                self.rule_named(&name.words).map(|rule| self.rules.rule(rule).conclusion.form)
            && let Some(own) = judgments.iter().find(|reading| reading.head() == Some(form))
        {
            judgments = vec![own];
        }
        let stated = judgments.into_iter().map(|reading| {
            let slots = reading.children().iter();
            let mut spans: Vec<Span> =
                slots.clone().map(|slot| line.claim.place(slot.span)).collect();
            // The step below gives a premise its implicit input.
            let implicit = self
                .phrases
                .implicit(reading.head()?)
                .map(|own| if index == 0 { own } else { Term::ERROR });
            spans.extend(implicit.iter().map(|_| line.claim.span));
            let slots =
                slots.map(|slot| self.phrases.defined_term(&mut self.solver, &line.claim, slot));
            Some(Stated {
                line: index,
                form: reading.head()?,
                slots: slots.chain(implicit.map(Some)).collect::<Option<_>>()?,
                spans,
            })
        });
        stated.collect::<Option<_>>().map(Content::Judgment)
    }
}
