//! Reads a line when the kernel comes to it.

use super::{Kernel, Mark};
use crate::grammar::Pattern;
use crate::text::Span;
use crate::verify::faults::Fault;
use crate::verify::pairing::{Content, Premise, Stated};
use crate::verify::written::Reason;

impl<'a> Kernel<'_, 'a> {
    pub(super) fn read(&mut self, line: usize) -> Premise<'a> {
        let content =
            (self.terms.spend(0) && !self.has_too_many_faults()).then(|| self.content(line));
        let content = content.flatten().unwrap_or_else(|| {
            self.mark(line, Mark::Wrong);
            Content::Unreadable
        });
        Premise { line, content }
    }

    fn content(&mut self, index: usize) -> Option<Content<'a>> {
        let (grammar, line) = (&self.rules.grammar, &self.written.lines[index]);
        let readings = self.phrases.line(&mut self.terms, &line.claim)?;
        if !matches!(line.reason, Reason::Hole(_))
            && let Some(hole) = self.phrases.hole(&mut self.terms, &readings[0])
        {
            self.blame(index, Fault::Hole(line.claim.place(hole)));
        }
        let is_judgment = |it: &&Pattern| it.head().and_then(|it| grammar.judgment(it)).is_some();
        let is_bare = matches!(line.reason, Reason::None) && line.premises.is_empty();
        if is_bare && !readings.iter().all(|it| is_judgment(&it)) {
            return Some(Content::Condition(readings));
        }
        let mut judgments: Vec<&Pattern> = readings.iter().filter(is_judgment).collect();
        if judgments.is_empty() {
            self.blame(index, Fault::DerivedCondition);
            return None;
        }
        if judgments.len() > 1
            && let Reason::Rule(name) = &line.reason
            && let Some(form) = self.rule_named(&name.words).map(|it| it.conclusion.form)
            && let Some(own) = judgments.iter().find(|it| it.head() == Some(form))
        {
            judgments = vec![own];
        }
        let stated = judgments.into_iter().map(|reading| {
            let slots = reading.children().iter();
            let spans: Vec<Span> = slots.clone().map(|it| line.claim.place(it.span)).collect();
            let slots = slots.map(|it| self.phrases.defined_term(&mut self.terms, &line.claim, it));
            Some(Stated {
                line: index,
                form: reading.head()?,
                slots: slots.collect::<Option<_>>()?,
                spans,
            })
        });
        stated.collect::<Option<_>>().map(Content::Judgment)
    }
}
