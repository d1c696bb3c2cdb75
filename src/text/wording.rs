//! Small pieces of English that messages share.

use unicode_width::UnicodeWidthChar;

/// `a`, `a or b`, `a, b or c`, with `conjunction` for "or".
pub fn list<S: AsRef<str>>(items: impl IntoIterator<Item = S>, conjunction: &str) -> String {
    let items: Vec<S> = items.into_iter().collect();
    let words: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match words.split_last() {
        None => String::new(),
        Some((only, [])) => (*only).to_owned(),
        Some((last, rest)) => format!("{} {conjunction} {last}", rest.join(", ")),
    }
}

/// The noun with its indefinite article.
pub fn a(noun: &str) -> String {
    let article = if noun.starts_with(['a', 'e', 'i', 'o']) { "an" } else { "a" };
    format!("{article} {noun}")
}

/// A number with its thousands marked.
pub fn number(value: u64) -> String {
    match value {
        0..1000 => value.to_string(),
        _ => format!("{},{:03}", number(value / 1000), value % 1000),
    }
}

/// `1 program`, `2 programs`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", number(count), if count == 1 { "" } else { "s" })
}

/// The text in backticks, cut short if it is too long to quote.
pub(crate) fn quoted(text: &str) -> String {
    format!("`{}`", clip(text, 60, "…"))
}

/// Whether a text was decoded from bytes that are not UTF-8.
pub(crate) fn is_binary(text: &str) -> bool {
    text.contains('\0') || text.contains("\u{FFFD}")
}

/// Whether a character is a control that is no white space.
pub(crate) fn is_stray_control(character: char) -> bool {
    character.is_control() && !character.is_whitespace()
}

/// Advice on the first character of `text` that a word processor put in the place of another.
pub(crate) fn lookalike(text: &str) -> Option<String> {
    // These two are also notation of their own: a prime and a product.
    let mut suspects = text.chars().filter(|character| !matches!(character, '’' | '×'));
    let (odd, plain) =
        suspects.find_map(|odd| Some((odd, super::symbols::plain_character(odd)?)))?;
    Some(format!("`{odd}` (U+{:04X}) only looks like `{plain}`; type it again", odd as u32))
}

/// The text in at most `width` columns, ending in `ellipsis` if it was cut.
pub(crate) fn clip(text: &str, width: usize, ellipsis: &str) -> String {
    let room = width.saturating_sub(super::columns(ellipsis));
    let (mut used, mut kept) = (0, 0);
    for (offset, character) in text.char_indices() {
        if used <= room {
            kept = offset;
        }
        used += character.width().unwrap_or(1);
        if used > width {
            return format!("{}{ellipsis}", &text[..kept]);
        }
    }
    text.to_owned()
}

/// The candidate that `word` is most likely a misspelling of.
pub(crate) fn closest<'c>(
    word: &str,
    candidates: impl IntoIterator<Item = &'c str>,
) -> Option<&'c str> {
    let length = word.chars().count();
    if length > 64 {
        return None;
    }
    let near = |candidate: &'c str| {
        if candidate == word || candidate.len().abs_diff(word.len()) > 6 {
            return None;
        }
        if candidate.eq_ignore_ascii_case(word) {
            return Some((0, candidate));
        }
        let distance = strsim::osa_distance(word, candidate);
        // Any two one-letter names are one edit apart, which says nothing.
        (distance <= (length / 3).max(1) && distance < length).then_some((distance, candidate))
    };
    let (_, word) =
        candidates.into_iter().filter_map(near).min_by_key(|&(distance, _)| distance)?;
    Some(word)
}
