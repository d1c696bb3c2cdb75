//! Reads steps that are worded as sentences: `By T-Var, J` and `J (T-Var, since Γ(x) = int)`.

use super::clues::{Clues, nesting};
use super::reasons::{Cited, cited, is_filler, split_mark, unpunctuated};
use crate::marking::written::{Line, Text};
use crate::text::symbols::{first_word, trim, unbracketed};

/// The words that come between a rule's name and what it gives.
const LINKS: [&str; 8] = ["we", "get", "have", "obtain", "derive", "conclude", "that", "then"];

/// A sentence has no more words than this before its judgment.
const MOST_WORDS: usize = 16;

impl Clues<'_> {
    /// A step, and the remark after its `since` or `because`.
    pub fn with_remark<'s>(
        &self,
        row: Text<'s>,
        is_numbered: bool,
    ) -> Option<(Cited<'s>, Text<'s>)> {
        let opener = ["since", "because"].into_iter().find(|word| row.words.contains(word))?;
        let (row, mark) = split_mark(row);
        let (step, remark) = row
            .words
            .split_once(opener)
            .filter(|(step, remark)| step.ends_with([' ', '(', '[']) && remark.starts_with(' '))?;
        let mut remark = unpunctuated(remark);
        if remark.chars().map(nesting).sum::<i32>() < 0 {
            remark = remark.strip_suffix([')', ']']).unwrap_or(remark);
        }
        let step = row.part(step.trim_end_matches([' ', ',', '(', '[']));
        let (line, cited) = self.split(step, is_numbered);
        // A program may have a name `since`.
        (self.is_claim(line.claim.words) && !self.is_claim(row.words))
            .then(|| ((Line { fails: mark.is_some(), ..line }, cited), row.part(remark)))
    }

    /// A step whose reason comes first.
    pub fn after_reason<'s>(&self, row: Text<'s>) -> Option<Cited<'s>> {
        let (row, mark) = split_mark(row);
        let (mut rest, mut is_due, mut rule, mut numbers) = (row.words, false, None, Vec::new());
        for _ in 0..MOST_WORDS {
            let claim = unpunctuated(trim(rest));
            if let Some(rule) = rule.filter(|_| self.is_claim(claim)) {
                let (reason, fails) = (self.reason(row.part(rule)), mark.is_some());
                return Some((Line { reason, fails, ..Line::bare(row.part(claim)) }, numbers));
            }
            let word;
            (word, rest) = first_word(rest);
            let word = unbracketed(word.trim_end_matches([',', ':']));
            if cited(word).is_some() {
                numbers.push(row.part(word));
            } else if rule.is_some() {
                (is_filler(word) || LINKS.contains(&word) || word == "from").then_some(())?;
            } else if is_due && self.names_rule(word) {
                rule = Some(word);
            } else {
                is_due = ["by", "using"].iter().any(|own| own.eq_ignore_ascii_case(word))
                    || is_due && is_filler(word);
            }
        }
        None
    }
}
