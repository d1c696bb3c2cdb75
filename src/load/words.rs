//! Splits the lines of a rule file into words.

use crate::core::grammar::SortId;
use crate::text::indices;
use crate::text::symbols::{self, first_word, is_blank, trim};

/// A word of a production.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Word<'s> {
    /// Without any quotes.
    pub text: &'s str,
    /// A word in quotes is always a token.
    pub quoted: bool,
    pub spaced: bool,
    /// If the text is a whole sequence such as `t₁, …, tₙ`: its sort.
    pub sequence: Option<SortId>,
}

/// The characters of a line that are outside double quotes, each quote's first included.
fn outside_quotes(line: &str) -> impl Iterator<Item = (usize, char)> {
    let mut end = 0;
    line.char_indices().filter(move |&(at, character)| {
        let outside = at >= end;
        if outside && character == '"' {
            end = at + quote_length(&line[at..]).unwrap_or(1);
        }
        outside
    })
}

/// The length of the quotation that starts `text`, if it is closed.
pub(super) fn quote_length(text: &str) -> Option<usize> {
    Some(text.strip_prefix('"')?.find('"')? + 2)
}

/// A trimmed line without its comment. A `#` starts a comment between blanks.
pub(crate) fn without_comment(line: &str) -> &str {
    let starts_comment = |&(at, character): &(usize, char)| {
        character == '#'
            && line[..at].ends_with(is_blank)
            && line[at + 1..].chars().next().is_none_or(is_blank)
    };
    outside_quotes(line).find(starts_comment).map_or(line, |(at, _)| trim(&line[..at]))
}

pub(super) fn unquoted(text: &str) -> &str {
    text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(text)
}

/// The parts of a line between occurrences of `separator` as a word of its own, outside quotes.
pub(super) fn split<'s>(line: &'s str, separator: &str) -> Vec<&'s str> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for (at, _) in outside_quotes(line) {
        let stands_alone = |rest: &str| {
            rest.chars().next().is_none_or(is_blank)
                && line[..at].chars().next_back().is_none_or(is_blank)
        };
        if line[at..].strip_prefix(separator).is_some_and(stands_alone) {
            parts.push(trim(&line[start..at]));
            start = at + separator.len();
        }
    }
    parts.push(trim(&line[start..]));
    parts
}

/// The parts of a premise that its connectives join, as far as its text shows. Those that `is_own`
/// of the language join none.
pub(super) fn between_connectives<'s>(
    text: &'s str,
    is_own: &dyn Fn(&str) -> bool,
) -> Vec<&'s str> {
    let mut parts = vec![text];
    for word in ["implies", "or", "and"].into_iter().filter(|word| !is_own(word)) {
        parts = parts.into_iter().flat_map(|part| split(part, word)).collect();
    }
    let bare = |mut part: &'s str| loop {
        let depth = part.matches('(').count() as isize - part.matches(')').count() as isize;
        let starts = |words: &[&str]| words.iter().any(|word| part.starts_with(word));
        let inner = match first_word(part) {
            ("not", rest) if !is_own("not") => Some(rest),
            _ if starts(&["∀", "∃", "forall ", "exists "]) && !is_own("∀") && !is_own("∃") => {
                part.split_once(". ").map(|(_, body)| body)
            }
            _ if depth > 0 => part.strip_prefix('('),
            _ if depth < 0 => part.strip_suffix(')'),
            _ => None,
        };
        match inner {
            Some(inner) => part = trim(inner),
            None => break part,
        }
    };
    parts.into_iter().map(bare).filter(|part| !part.is_empty()).collect()
}

/// The parts of a line between wide gaps: a tab, or two blanks or more.
pub(super) fn columns(line: &str) -> Vec<&str> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for (at, character) in outside_quotes(line) {
        if character == '\t'
            || is_blank(character) && line[at + character.len_utf8()..].starts_with(is_blank)
        {
            parts.push(trim(&line[start..at]));
            start = at;
        }
    }
    parts.push(trim(&line[start..]));
    parts.retain(|part| !part.is_empty());
    parts
}

/// The claims on a line. A wide gap ends one, but not beside a lone connective or after a quantifier.
pub(super) fn claims(line: &str) -> Vec<&str> {
    let is_infix = |text: &str| matches!(text, "and" | "or" | "implies");
    let is_open =
        |text: &str| is_infix(text) || text.starts_with(['∀', '∃']) && text.ends_with('.');
    let offset = |text: &str| text.as_ptr() as usize - line.as_ptr() as usize;
    let columns = columns(line);
    let claims = columns.chunk_by(|before, after| is_open(before) || is_infix(after));
    claims
        .map(|own| &line[offset(own[0])..offset(own[own.len() - 1]) + own[own.len() - 1].len()])
        .collect()
}

/// The premises on a line, and the text after the `else` that gives the last a message.
pub(super) fn premises(line: &str) -> Vec<(&str, Option<&str>)> {
    let is_message =
        |rest: &str| matches!(first_word(rest).0, "fault" | "warn") || rest.starts_with(['"', '“']);
    let mut elses =
        line.match_indices("else").map(|(at, word)| (&line[..at], trim(&line[at + word.len()..])));
    let found = elses
        .find(|(before, rest)| is_message(rest) && before.chars().next_back().is_none_or(is_blank));
    let texts = claims(found.map_or(line, |(before, _)| before));
    let mut premises: Vec<_> = texts.into_iter().map(|text| (text, None)).collect();
    if let Some((_, message)) = found {
        let last = premises.pop().map_or(&line[..0], |(last, _)| last);
        premises.push((last, Some(message)));
    }
    premises
}

/// The words of a production: names, quotations, single brackets and commas, and runs of symbols.
pub(super) fn of_production(text: &str) -> Vec<Word<'_>> {
    each(text).collect()
}

/// The same words, as an iterator.
pub(crate) fn each(mut text: &str) -> impl Iterator<Item = Word<'_>> {
    std::iter::from_fn(move || {
        let spaced = text.starts_with(is_blank);
        text = text.trim_start_matches(is_blank);
        let first = text.chars().next()?;
        let run = |belongs: fn(char) -> bool| {
            text.len() - text[first.len_utf8()..].trim_start_matches(belongs).len()
        };
        let is_symbol = |next: char| next.is_ascii_punctuation() && !"()[]{},;\"_".contains(next);
        let quotation = quote_length(text).filter(|&length| length > 2);
        let length = match first {
            '"' => quotation.unwrap_or(1),
            'λ' => first.len_utf8(),
            'Λ' if text[first.len_utf8()..].starts_with(char::is_alphabetic) => first.len_utf8(),
            _ if symbols::continues_word(first) => {
                let name = run(|next| symbols::continues_word(next) || symbols::is_suffix(next));
                indices::word_length(text, name)
            }
            _ if is_symbol(first) => run(is_symbol),
            _ if first.is_ascii() => 1,
            _ => run(|next| symbols::is_suffix(next) && !next.is_ascii()),
        };
        let quoted = quotation.is_some();
        let word = if quoted { &text[1..length - 1] } else { &text[..length] };
        text = &text[length..];
        Some(Word { text: word, quoted, spaced, sequence: None })
    })
}
