//! Makes lines of what stands above and below a bar, whether that is drawn or typeset.

use super::Reader;
use super::clues::{self, is_dots, is_reference};
use super::reasons::{split_mark, unpunctuated};
use crate::marking::written::{Line, Reason, Text};
use crate::text::Diagnostic;
use crate::text::symbols::{first_word, is_blank, trim, unbracketed};

/// A claim is broken into no more fragments than this.
const MOST_FRAGMENTS: usize = 24;

/// A claim or a part of one.
pub(super) struct Fragment<'s> {
    pub text: Text<'s>,
    /// The bar above it.
    pub bar: Option<Bar<'s>>,
    /// Whether it stands where the rest of the fragment before it would.
    pub may_continue: bool,
}

#[derive(Default)]
pub(super) struct Bar<'s> {
    pub labels: Vec<Text<'s>>,
    pub premises: Vec<usize>,
}

impl<'s> Reader<'_, 's> {
    /// Cuts a text at each comma that may stand between two premises.
    pub fn split_at_commas(&self, text: Text<'s>) -> Vec<Text<'s>> {
        let is_whole = |words: &str| self.clues.has_claim(words) || is_reference(trim(words));
        let (mut starts, mut depth, mut last) = (vec![0], 0, 0);
        let mut is_claim = false;
        for (offset, character) in clues::outside_strings(text.words) {
            depth += clues::nesting(character);
            if character == ',' && depth == 0 {
                let is_first = Some(&last) == starts.last();
                let part = &text.words[last..offset];
                is_claim |= self.clues.has_claim(part)
                    || is_first && part.starts_with(['𝒟', 'D']) && is_whole(part);
                last = offset + 1;
                if std::mem::take(&mut is_claim) {
                    starts.push(last);
                }
            }
        }
        if starts.len() > 1 && starts.last().is_some_and(|&last| !is_whole(&text.words[last..])) {
            starts.pop();
        }
        if starts.len() > 1 && self.clues.is_claim(self.clues.split(text, false).0.claim.words) {
            starts.truncate(1);
        }
        starts.push(text.words.len());
        starts.windows(2).map(|ends| text.part(&text.words[ends[0]..ends[1]])).collect()
    }

    /// Whether a text that stands beside another, after a gap or a comma, may be the rest of it.
    pub fn may_continue(&self, before: &str, text: &str) -> bool {
        let is_part = |text: &str| !self.clues.has_claim(text) && !is_reference(unpunctuated(text));
        let is_whole = |text: &str| self.clues.is_claim(unpunctuated(text));
        (is_part(before)
            || is_part(text)
            || clues::is_unfinished(unpunctuated(before))
            || text.starts_with([':', '=', '⊢', '|', '⇓']))
            && !(is_whole(before) && is_whole(text))
    }

    /// Joins the fragments that are one claim, as far as the language can read them as one.
    pub fn claims(&self, fragments: Vec<Fragment<'s>>) -> Vec<Fragment<'s>> {
        let (mut rest, mut claims) =
            (std::collections::VecDeque::from(fragments), Vec::<Fragment>::new());
        while let Some(first) = rest.front() {
            let (mut bars, mut is_marked) =
                (usize::from(first.bar.is_some()), split_mark(first.text).1.is_some());
            let joinable = rest.iter().skip(1).take(MOST_FRAGMENTS).take_while(|next| {
                bars += usize::from(next.bar.is_some());
                let follows_mark =
                    std::mem::replace(&mut is_marked, split_mark(next.text).1.is_some());
                next.may_continue && bars <= 1 && !follows_mark
            });
            let joined = |count: usize| rest.iter().take(count).map(|fragment| fragment.text);
            let count = (2..=1 + joinable.count()).rev().find(|&count| {
                let line = self.clues.split(self.join(joined(count)), false).0;
                self.clues.is_claim(line.claim.words)
            });
            let text = self.join(joined(count.unwrap_or(1)));
            let bar = rest.drain(..count.unwrap_or(1)).filter_map(|fragment| fragment.bar).next();
            let (before, mark) = split_mark(text);
            match claims.last_mut() {
                Some(last) if bar.is_none() && mark.is_some() && before.words.is_empty() => {
                    if split_mark(last.text).1.is_none() {
                        last.text = self.join([last.text, text]);
                    }
                }
                _ if bar.is_none()
                    && text.words.trim_matches([',', '.', ';']).is_empty()
                    && !is_dots(text.words) => {}
                _ => claims.push(Fragment { text, bar, may_continue: false }),
            }
        }
        claims
    }

    /// The lines of the fragments above one bar.
    pub fn premises(&mut self, fragments: Vec<Fragment<'s>>) -> Result<Vec<usize>, Diagnostic> {
        self.claims(fragments).into_iter().map(|claim| self.line_under(claim)).collect()
    }

    /// The line of a whole claim, with what its bar says.
    pub fn line_under(
        &mut self,
        Fragment { text, bar, .. }: Fragment<'s>,
    ) -> Result<usize, Diagnostic> {
        let (mut line, Bar { labels, premises }) =
            (self.clues.split(text, false).0, bar.unwrap_or_default());
        line.premises = premises.into();
        for label in labels {
            let (label, mark) = split_mark(label);
            let (rule, condition) = self.split_label(label);
            line.fails |= mark.is_some();
            line.reason = rule.map_or(line.reason, |rule| self.clues.reason(rule));
            if !condition.words.is_empty() {
                line.premises.push(self.transcript.add(Line::bare(condition))?);
            }
        }
        let lines = &self.transcript.lines;
        let last = line.premises.last().map(|&last| &lines[last]);
        if let Some(mark) = last.filter(|last| last.claim.words.is_empty() && last.is_bare()) {
            line.fails |= mark.fails;
            line.premises.pop();
        }
        let line = self.transcript.add(line)?;
        self.take_dots(line);
        Ok(line)
    }

    /// `…` among its premises makes a step a hole, unless one before it has failed.
    pub fn take_dots(&mut self, line: usize) {
        let (lines, premises) = (&self.transcript.lines, &self.transcript.lines[line].premises);
        let is_left_out = |&own: &usize| is_dots(lines[own].claim.words) && lines[own].is_bare();
        let Some(first) = premises.iter().position(is_left_out) else { return };
        let has_failed =
            |&premise: &usize| self.transcript.above(premise).any(|own| lines[own].fails);
        let reason = match premises[..first].iter().any(has_failed) {
            true => lines[line].reason,
            false => Reason::Hole(lines[premises[first]].claim.span),
        };
        let premises = premises.iter().copied().filter(|own| !is_left_out(own)).collect();
        let line = &mut self.transcript.lines[line];
        (line.reason, line.premises) = (reason, premises);
    }

    /// The rule that a bar's label names, and the side condition that follows it.
    fn split_label(&self, label: Text<'s>) -> (Option<Text<'s>>, Text<'s>) {
        let words = bare_label(label.words);
        let (first, rest) = first_word(words);
        let name = unbracketed(first.trim_end_matches([',', ':']));
        let none = label.part(&words[..0]);
        if self.clues.rule_names.whole(words).is_some() {
            (Some(label.part(words)), none)
        } else if !name.is_empty()
            && (rest.is_empty() && !self.clues.has_claim(name)
                || self.clues.names_rule(name)
                || self.clues.rule_names.whole(name).is_some())
            && !rest.starts_with(['=', '∈', '∉'])
        {
            let condition = bare_label(rest);
            (Some(label.part(name)), if condition == "rule" { none } else { label.part(condition) })
        } else {
            (None, label.part(words))
        }
    }

    /// Whether a text near a bar is its label, and no claim.
    pub fn is_label(&self, text: Text<'s>) -> bool {
        let (text, mark) = split_mark(text);
        let words = bare_label(text.words);
        let is_bracketed = words.len() < unpunctuated(text.words).len()
            && !words.contains(is_blank)
            && (words.len() > 3 || words.starts_with(char::is_uppercase) && !is_reference(words));
        let (first, rest) = first_word(words);
        let first = unbracketed(first.trim_end_matches([',', ':']));
        words.is_empty() && mark.is_some()
            || is_bracketed && !self.clues.has_claim(words)
            || self.clues.rule_names.whole(words).is_some()
                && !is_reference(words)
                && !self.clues.is_token(words)
            || self.clues.names_rule(first)
                && (rest.is_empty() && !is_reference(first)
                    || first.contains('-') && !self.clues.has_sign(rest))
    }
}

/// A label without its brackets, its punctuation, and a first word such as `by`.
fn bare_label(label: &str) -> &str {
    let label = trim(unpunctuated(label));
    let inside = unbracketed(label);
    let mut depth = 0;
    let is_paired = inside.chars().all(|character| {
        depth += clues::nesting(character);
        depth >= 0
    });
    let label = trim(if is_paired { inside } else { label });
    match first_word(label) {
        ("by" | "rule" | "if" | "where", rest) if !rest.is_empty() => rest,
        _ => label,
    }
}
