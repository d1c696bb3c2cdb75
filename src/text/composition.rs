//! Gives each name one spelling: Unicode's composed form, NFC.

use std::borrow::Cow;

use unicode_normalization::char::canonical_combining_class;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use super::symbols::continues_word;

/// The text with its words composed. A string in double quotes is data, and stays as it is.
pub(crate) fn composed(text: Cow<'_, str>) -> Cow<'_, str> {
    if text.is_ascii() || is_composed(&text) {
        return text;
    }
    let (mut result, mut rest) = (String::with_capacity(text.len()), &*text);
    while let Some(first) = rest.chars().next() {
        let word = rest.len() - rest.trim_start_matches(continues_word).len();
        let string = || rest[1..].find(['"', '\n']).filter(|&end| rest[1 + end..].starts_with('"'));
        let length = match first {
            '"' => string().map_or(1, |end| end + 2),
            _ => word.max(first.len_utf8()),
        };
        if word > 0 {
            result.extend(rest[..length].nfc());
        } else {
            result.push_str(&rest[..length]);
        }
        rest = &rest[length..];
    }
    result.into()
}

/// Whether no character of a text can change. A long proof has millions of `⊢` and `Γ`, so the
/// answer for each is remembered.
fn is_composed(text: &str) -> bool {
    let mut stable = ['\0'; 256];
    text.chars().filter(|character| !character.is_ascii()).all(|character| {
        std::mem::replace(&mut stable[character as usize % 256], character) == character
            || canonical_combining_class(character) == 0
                && is_nfc_quick(std::iter::once(character)) == IsNormalized::Yes
    })
}
