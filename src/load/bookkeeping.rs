//! Reads the marks that say how proofs show a judgment or a premise.

use crate::core::grammar::Grammar;
use crate::core::rules::{Judgment, Rule, Shown};

const MARKS: [(&str, Shown); 4] = [
    ("@hidden", Shown::Nothing),
    ("@line", Shown::Line),
    ("@flat", Shown::Premises),
    ("@shown", Shown::Whole),
];

/// A text without the mark at its end, and what that mark says.
pub(super) fn split(text: &str) -> (&str, Option<Shown>) {
    let (rest, last) = text.rsplit_once(char::is_whitespace).unwrap_or((&text[..0], text));
    let mark = MARKS.iter().find(|(word, _)| *word == last);
    mark.map_or((text, None), |&(_, shown)| (rest.trim_end(), Some(shown)))
}

/// Gives each premise without a mark that of its judgment.
pub(super) fn inherit(grammar: &Grammar, judgments: &[Judgment], rules: &mut [Rule]) {
    for premise in rules.iter_mut().flat_map(|rule| &mut rule.premises) {
        if let (Shown::Whole, Some(index)) = (premise.bookkeeping, grammar.judgment(premise.form)) {
            premise.bookkeeping = judgments[index].bookkeeping;
        }
    }
}
