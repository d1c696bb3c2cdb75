//! Tells a remark from the step or the definition that it follows.
//!
//! Invariant: a remark that is dropped unread has no claim and names no rule.

use super::clues::{Clues, nesting, outside_strings};
use super::reasons::{Cited, split_mark, unpunctuated};
use super::sentences::{MOST_BYTES, bare, starts};
use super::shorthand::MOST_PLACES;
use crate::marking::written::{Line, Reason, Text};
use crate::text::symbols::{first_word, is_blank, trim};

/// What starts a remark after a step. Only the first two may follow a step that has no reason.
const REMARKS: [&str; 8] = ["since ", "because ", "as ", "with ", "where ", "(", "[", ""];

/// What sets a remark off from the claim before it.
const BEFORE_REMARK: [&str; 10] =
    ["  ", "\t", " (", " [", " by ", " -- ", " — ", " since ", " because ", " from "];

/// What sets off a clause, though its words may be the language's.
const BEFORE_CLAUSE: [&str; 4] = [", not ", ", but ", ", so ", ", which "];

impl Clues<'_> {
    /// A step, and the remark that follows it.
    pub fn with_remark<'s>(
        &self,
        row: Text<'s>,
        is_numbered: bool,
    ) -> Option<(Cited<'s>, Text<'s>)> {
        (row.words.len() < MOST_BYTES && self.has_sign(row.words)).then_some(())?;
        let (row, mark) = split_mark(row);
        let (line, cited, remark) = starts(row.words).find_map(|(step, rest)| {
            let rest =
                rest.strip_prefix('(').filter(|own| own.starts_with("since")).unwrap_or(rest);
            let opener = REMARKS.iter().position(|opener| rest.starts_with(opener))?;
            // `(2)` cites a step, and only a sum such as `0 + 2 = 2` needs no word before it.
            let first = bare(first_word(rest).0.trim_end_matches(']'));
            let is_remark = match REMARKS[opener] {
                "" => {
                    trim(step).ends_with([',', ':', ';'])
                        && self.has_claim(rest)
                        && !self.has_sign(rest)
                }
                _ => self.labels.cited(first).is_none(),
            };
            is_remark.then_some(())?;
            let (line, cited) =
                self.split(row.part(step.trim_end_matches([' ', ',', ':'])), is_numbered);
            let is_step = self.is_named(&line)
                || (opener < 2 || !line.is_bare()) && self.is_claim(line.claim.words);
            is_step.then(|| (line, cited, unpunctuated(&rest[REMARKS[opener].len()..])))
        })?;
        let is_closed = remark.chars().map(nesting).sum::<i32>() < 0;
        let remark = remark.strip_suffix([')', ']']).filter(|_| is_closed).unwrap_or(remark);
        // A program may have a name `since`.
        (!self.is_claim(row.words))
            .then(|| ((Line { fails: mark.is_some(), ..line }, cited), row.part(remark)))
    }

    /// A step with its reason, if only prose follows that.
    pub fn before_prose<'s>(&self, row: Text<'s>, is_numbered: bool) -> Option<Cited<'s>> {
        (row.words.len() < MOST_BYTES && self.has_sign(row.words)).then_some(())?;
        let (row, mark) = split_mark(row);
        let cuts = Vec::from_iter(starts(row.words));
        let mut cuts = cuts.into_iter().rev().take_while(|(_, rest)| self.states_nothing(rest));
        let (line, cited) = cuts.find_map(|(step, rest)| {
            prose_words(rest).any(|word| !self.is_token(word)).then_some(())?;
            let step = step.trim_end_matches([' ', ',', ':', '.', '-', '–', '—']);
            let (line, cited) = self.split(row.part(step), is_numbered);
            self.is_named(&line).then_some((line, cited))
        })?;
        (!self.is_claim(row.words)).then(|| (Line { fails: mark.is_some(), ..line }, cited))
    }

    /// The starts of a text that only a remark follows. Outside brackets, a remark begins with no
    /// word of the language.
    pub fn without_remark<'s>(&self, text: Text<'s>) -> Vec<Text<'s>> {
        let is_clause = |rest: &str| BEFORE_CLAUSE.iter().any(|start| rest.starts_with(start));
        let is_remark = |rest: &str| {
            let is_bracketed = trim(rest).starts_with(['(', '[']);
            let mut words = prose_words(rest).take(if is_bracketed { usize::MAX } else { 1 });
            let can_start = |own: char| own.is_alphanumeric() || "([-—".contains(own);
            (is_clause(rest)
                || words.any(|word| !self.is_token(word)) && trim(rest).starts_with(can_start))
                && self.states_nothing(rest)
        };
        let cuts = outside_strings(text.words).map(|(offset, _)| text.words.split_at(offset));
        let cuts = cuts.filter(|(claim, rest)| {
            !claim.ends_with(is_blank)
                && (BEFORE_REMARK.iter().any(|start| rest.starts_with(start)) || is_clause(rest))
        });
        let claims = cuts.take(MOST_PLACES).filter(|(_, rest)| is_remark(rest));
        claims.map(|(claim, _)| text.part(unpunctuated(claim))).collect()
    }

    /// Whether a line is a judgment with a rule's name. It may have shorthand, or a slip.
    fn is_named(&self, line: &Line<'_>) -> bool {
        matches!(line.reason, Reason::Rule(name) if self.names_rule(name.words))
            && self.has_sign(line.claim.words)
    }

    fn states_nothing(&self, remark: &str) -> bool {
        !self.has_claim(remark)
            && !remark.contains(':')
            && !words(remark).any(|word| word.contains('-') && self.names_rule(word))
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|own| is_blank(own) || "()[],".contains(own))
}

fn prose_words(text: &str) -> impl Iterator<Item = &str> {
    let words = words(text).map(|word| word.trim_end_matches(['.', '!']));
    words.filter(|word| word.len() > 1 && word.chars().all(char::is_alphabetic))
}
