//! A report's diagnostics, each tied to the step that is marked as its failure.

use std::collections::BTreeMap;

use serde::Serialize;

use super::steps::Offsets;
use crate::render::proof::Proof;
use crate::text::{Severity, Span, escape};
use crate::{Diagnostic, Source};

#[derive(Serialize)]
pub(super) struct Message<'d> {
    text: std::borrow::Cow<'d, str>,
    #[serde(rename = "sourceLine")]
    source_line: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    span: Option<[u32; 2]>,
    warning: bool,
    /// Each with the line of the source that it points to.
    labels: Vec<(usize, &'d str)>,
    notes: &'d [String],
    helps: &'d [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    step: Option<usize>,
}

/// A failed line that no diagnostic has been tied to.
struct Failure<'a> {
    /// The rule that it is a premise of, and that rule's phrase.
    rule: Option<&'a str>,
    phrase: Span,
}

/// The failures by the start of their phrase, and by their line.
struct Failures<'a>(BTreeMap<(u32, usize), Failure<'a>>);

/// How many failures are compared with one diagnostic.
const CANDIDATES: usize = 200;

pub(super) fn all<'d>(
    diagnostics: &'d [Diagnostic],
    source: &Source,
    offsets: &Offsets,
    proof: Option<&Proof<'_, '_>>,
) -> impl Iterator<Item = Message<'d>> {
    let mut failures = proof.map(|proof| (proof, Failures::new(proof)));
    diagnostics.iter().map(move |diagnostic| {
        let (file, span) = (&diagnostic.source, diagnostic.span());
        let labels = diagnostic.labels.iter().filter(|label| !label.text.is_empty());
        Message {
            text: escape::lines(&diagnostic.message),
            source_line: file.line_number(span.start),
            span: file.is(source).then(|| offsets.of(span)),
            warning: diagnostic.severity == Severity::Warning,
            labels: labels.map(|own| (file.line_number(own.span.start), &*own.text)).collect(),
            notes: &diagnostic.notes,
            helps: &diagnostic.helps,
            step: failures.as_mut().and_then(|(proof, failures)| failures.take(proof, diagnostic)),
        }
    })
}

impl<'a> Failures<'a> {
    fn new(proof: &Proof<'_, 'a>) -> Self {
        let whole = proof.span(0).unwrap_or(Span::new(0, proof.source().text().len()));
        let (mut found, mut pending) = (BTreeMap::new(), vec![(0, None, whole)]);
        while let Some((line, rule, phrase)) = pending.pop() {
            if proof.failed(line) {
                found.insert((phrase.start, line), Failure { rule, phrase });
            }
            let (rule, phrase) = (proof.rule_name(line), proof.span(line).unwrap_or(phrase));
            let failing = proof.premises(line).filter(|&premise| proof.has_failure(premise));
            pending.extend(failing.map(|premise| (premise, rule, phrase)));
        }
        Self(found)
    }

    /// The line that a diagnostic is about. A diagnostic names its rule and points into that rule's
    /// phrase, but the rule may be bookkeeping that is not shown.
    fn take(&mut self, proof: &Proof<'_, 'a>, diagnostic: &Diagnostic) -> Option<usize> {
        let span = diagnostic.span();
        let before = self.0.range(..=(span.start, usize::MAX)).rev().take(CANDIDATES);
        let after = self.0.range((span.start + 1, 0)..).take(CANDIDATES);
        let distances = before.chain(after).map(|(&key, failure)| {
            let is_outside = !failure.phrase.contains(span);
            let is_other_rule = failure.rule != Some(&diagnostic.code);
            let is_other_phrase = proof.span(key.1) != Some(span);
            (is_outside, is_other_rule, failure.phrase.range().len(), is_other_phrase, key)
        });
        let (is_outside, is_other_rule, _, _, key) = distances.min()?;
        // A warning need not be about a failure, and the options may leave any failure out.
        let is_error = diagnostic.severity == Severity::Error;
        let is_sure = if is_error { !is_outside || !is_other_rule } else { !is_other_rule };
        is_sure.then(|| self.0.remove(&key).map(|_| key.1))?
    }
}
