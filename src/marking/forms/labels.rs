//! Reads what stands before a step: its indentation, and the label by which others cite it, such as
//! `3.`, `(3)`, `③`, `Step 3:`, `b)`, `(ii)` or `A1.`.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use crate::marking::written::Text;
use crate::text::Source;
use crate::text::symbols::{first_word, is_blank, trim, unbracketed};

/// A label with letters has no more bytes than this, with its punctuation.
const LONGEST: usize = 6;

/// The labels of a text that are no numbers, each with a number that no step has.
pub(super) struct Labels(FxHashMap<String, Option<u32>>);

impl Labels {
    /// A label that stands twice only marks the items of a list, and cannot be cited.
    pub fn of(source: &Source) -> Self {
        let rows = super::opening(source.text()).lines();
        let labels =
            rows.filter_map(|row| split_label(Text::of(source, trim(split_indent(row).1))).0);
        let mut numbers = FxHashMap::default();
        for (label, own) in labels.filter(|label| !is_numeric(label.words)).zip((0..u32::MAX).rev())
        {
            numbers
                .entry(label.words.to_owned())
                .and_modify(|own| *own = None)
                .or_insert(Some(own));
        }
        Self(numbers)
    }

    pub fn number(&self, label: &str) -> Option<u32> {
        number(label).or_else(|| *self.0.get(label)?)
    }

    /// The numbers that a word of a reason cites: `3`, `3-5` or `b`.
    pub fn cited(&self, word: &str) -> Option<RangeInclusive<u32>> {
        match word.split_once(['-', '–']) {
            Some((first, last)) => Some(number(first)?..=number(last)?),
            None => self.number(word).map(|own| own..=own),
        }
    }
}

/// A row's indentation, with the bullet or the lines of a nested list, and the rest.
pub(super) fn split_indent(row: &str) -> (&str, &str) {
    let mut rest = &row[row.bytes().take_while(|&byte| byte == b' ').count()..];
    if rest.starts_with(|first: char| {
        is_blank(first) || matches!(first, '│' | '├' | '└' | '-' | '*' | '+' | '•')
    }) {
        rest = rest.trim_start_matches(|own| is_blank(own) || own == '│');
        let branch = ["├─", "└─"].iter().find_map(|branch| rest.strip_prefix(branch));
        let bullet = rest
            .strip_prefix(['-', '*', '+', '•'])
            .filter(|item| item.starts_with(' ') && !item.starts_with(" -"));
        rest = branch
            .map(|rest| rest.trim_start_matches('─'))
            .or(bullet)
            .unwrap_or(rest)
            .trim_start_matches(is_blank);
    }
    row.split_at(row.len() - rest.len())
}

/// The label that a row starts with, and the rest.
pub(super) fn split_label(row: Text<'_>) -> (Option<Text<'_>>, Text<'_>) {
    let can_start = |first: char| matches!(first, '0'..='9' | '(' | '[' | 'S' | '①'..='⑳');
    let mut initials = row.words.bytes().take(LONGEST).take_while(|&byte| byte != b' ');
    if !row.words.starts_with(can_start) && !initials.any(|byte| matches!(byte, b'.' | b')')) {
        return (None, row);
    }
    let words = row.words.strip_prefix("Step ").unwrap_or(row.words);
    let (label, rest) = first_word(words);
    let name = unbracketed(label.trim_end_matches(['.', ':'])).trim_end_matches(')');
    // `(e1)` and `x.` may also start a phrase, but `b)` cannot, and `(b)` seldom does.
    let is_plain = label.ends_with(')') && name.chars().all(|own| own.is_ascii_lowercase());
    let is_sure = || is_plain || ["⊢", "|-", "∈", "∉", "Γ"].iter().any(|sign| rest.contains(sign));
    let is_label =
        is_numeric(name) || is_lettered(name) && label.ends_with(['.', ')']) && is_sure();
    let after = &words[label.len()..];
    let gap = &after[..after.len() - after.trim_start_matches(is_blank).len()];
    let is_marked = name.len() < label.len()
        || !name.is_ascii()
        || gap != " "
        || rest.find('⊢').or(rest.find("|-")).is_some_and(|at| at > 0 || name.contains('.'));
    // In `[1] :: x` and `1.5 + 2`, the phrase goes on.
    let starts_claim = ["|-", "⊢", "(", "[", "{", "<", "⟨", "∅", "!", "`", "$", "'", "\"", "_"]
        .iter()
        .any(|start| rest.starts_with(start))
        && !rest.starts_with("<=")
        && !rest.starts_with("< ")
        || rest.trim_start_matches(['+', '-', '¬', '~']).starts_with(char::is_alphanumeric)
        || ["· ⊢", "· |-"].iter().any(|start| rest.starts_with(start));
    match is_label && is_marked && starts_claim && gap.starts_with(is_blank) {
        true => (Some(row.part(name)), row.part(rest)),
        false => (None, row),
    }
}

/// `3` or `1.2`.
pub(super) fn is_numeric(label: &str) -> bool {
    label.split('.').all(|part| number(part).is_some())
}

/// `b`, `iv`, `A1` or `2b`.
fn is_lettered(label: &str) -> bool {
    let letters = label.trim_matches(|own: char| own.is_ascii_digit());
    let is_roman = !label.is_empty() && label.chars().all(|own| "ivx".contains(own));
    label.len() < LONGEST
        && (is_roman || letters.len() == 1 && letters.starts_with(char::is_alphabetic))
}

fn number(word: &str) -> Option<u32> {
    match word.chars().next()? {
        circled @ '①'..='⑳' if word.len() == circled.len_utf8() => {
            Some(circled as u32 - '①' as u32 + 1)
        }
        '0'..='9' => word.parse().ok(),
        _ => None,
    }
}
