//! Keeps users' text from acting on the terminal that shows it.
//!
//! Invariant: every control is spelt as in JSON, so an escaped JSON document means what it meant.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

/// Whether a terminal would act on a character, or reorder or break a line at it.
pub fn is_control(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61C}' | '\u{200E}' | '\u{200F}')
        || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// The text on one line, with each control character spelt out, as in `\n` or `\u001b`.
pub fn line(text: &str) -> Cow<'_, str> {
    except(&[], text)
}

/// The same, but line breaks and tabs stay.
pub fn lines(text: &str) -> Cow<'_, str> {
    except(&['\n', '\t'], text)
}

/// A path as text. Each byte that is not UTF-8 is spelt out, as in `\xC1`, so that two files do not
/// get one name.
pub fn path(path: &Path) -> String {
    let chunks = path.as_os_str().as_encoded_bytes().utf8_chunks();
    let spelt = |bytes: &[u8]| String::from_iter(bytes.iter().map(|byte| format!("\\x{byte:02X}")));
    chunks.map(|chunk| chunk.valid().to_owned() + &spelt(chunk.invalid())).collect()
}

fn except<'t>(kept: &[char], text: &'t str) -> Cow<'t, str> {
    let is_escaped = |character| is_control(character) && !kept.contains(&character);
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) || !text.contains(is_escaped) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            _ if !is_escaped(character) => escaped.push(character),
            '\n' | '\t' | '\r' => escaped.extend(character.escape_default()),
            _ => escaped.push_str(&format!("\\u{:04x}", u32::from(character))),
        }
    }
    escaped.into()
}

/// Replaces each control character of an excerpt by one mark with as many bytes, so that spans still
/// fit. Those of ASCII stay, since the renderer of diagnostics has pictures for them.
pub(super) fn in_place(text: &str) -> String {
    let mark = |character: char| match character.len_utf8() {
        2 if is_control(character) => '¤',
        3 if is_control(character) => '\u{FFFD}',
        _ => character,
    };
    text.chars().map(mark).collect()
}

/// Undoes [`line`] for the quoted string that starts `text`. Also gives its length with both quotes.
pub(crate) fn read_string(text: &str) -> Option<(String, usize)> {
    let length = text[1..].find('"')? + 2;
    Some((serde_json::from_str(&text[..length]).ok()?, length))
}

/// A writer that applies [`lines`] to all that passes. Each write must hold whole characters.
#[derive(Debug)]
pub struct Writer<W>(pub W);

impl<W: Write> Write for Writer<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if may_have_controls(bytes) {
            self.0.write_all(lines(&String::from_utf8_lossy(bytes)).as_bytes())?;
        } else {
            self.0.write_all(bytes)?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Whether [`lines`] may change this UTF-8. Whole proofs pass through here, so the test has no
/// branch, which lets it compile to vector instructions.
fn may_have_controls(bytes: &[u8]) -> bool {
    let starts_control = |first: u8, second: u8, third: u8| {
        let is_ascii = (first < b' ') & (first != b'\n') | (first == 0x7F);
        let is_short = (first == 0xC2) & (second < 0xA0) | (first == 0xD8);
        // Of U+2000 to U+207F, proofs are full of `…`, whose last byte is that of U+2066.
        let is_ellipsis = (second == 0x80) & (third == 0xA6);
        is_ascii | is_short | (first == 0xE2) & (second < 0x82) & !is_ellipsis
    };
    let from = |start: usize| bytes.get(start..).unwrap_or_default();
    let triples = bytes.iter().zip(from(1)).zip(from(2));
    let last_two = from(bytes.len().saturating_sub(2));
    triples.fold(false, |found, ((&first, &second), &third)| {
        found | starts_control(first, second, third)
    }) || last_two.iter().any(|&first| starts_control(first, 0, 0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_writer_misses_no_control_character() {
        for control in ('\0'..=char::MAX).filter(|&character| is_control(character)) {
            for text in [format!("{control}"), format!("a{control}"), format!("{control}ab")] {
                let mut writer = Writer(Vec::new());
                writer.write_all(text.as_bytes()).unwrap();
                assert_eq!(writer.0, lines(&text).as_bytes());
                let quoted = format!("\"{}\"", line(&text));
                assert_eq!(read_string(&quoted), Some((text, quoted.len())));
            }
        }
    }

    #[test]
    fn the_symbols_of_proofs_take_the_fast_path() {
        assert!(!may_have_controls("Γ₁ ⊢ ¬x … ⟨e, σ⟩ ⇓ 𝒟₂ ─── 합계\n".as_bytes()));
    }
}
