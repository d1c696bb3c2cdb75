//! Finds what is being typed before the cursor, and what it may become.

use rustc_hash::FxHashSet;

use super::contents::Contents;
use super::{Completion, Positions, TokenKind};
use crate::Source;
use crate::marking::SYNONYMS;
use crate::render::typeset::Sign;
use crate::text::{Span, symbols};

/// In a comment or a string, only a backslash starts a completion.
pub(super) fn complete(
    contents: &dyn Contents,
    (source, positions): (&Source, &Positions),
    offset: u32,
    in_prose: bool,
) -> Vec<Completion> {
    let before = &source.text()[..offset as usize];
    let last = |belongs: fn(char) -> bool| &before[before.trim_end_matches(belongs).len()..];
    let word = last(|own| symbols::continues_word(own) || symbols::is_suffix(own));
    let letters = last(|own| own.is_ascii_alphabetic());
    let punctuation = last(|own| own.is_ascii_punctuation());
    let command =
        before[..before.len() - letters.len()].strip_suffix('\\').map(|rest| &before[rest.len()..]);

    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    let mut offer = |typed: &str, text: &str, spelling: &str, kind, detail: &str| {
        if seen.insert((typed.len(), text.to_owned())) {
            let range = positions.range(Span { start: offset - typed.len() as u32, end: offset });
            let [text, spelling, detail] = [text, spelling, detail].map(str::to_owned);
            found.push(Completion { range, text, spelling, kind, detail });
        }
    };

    let mut signs = Vec::new();
    for (sign, spelling) in spellings() {
        let typed = match spelling.chars().next() {
            Some('\\') if spelling.len() > 1 => command,
            _ if in_prose => None,
            Some('a'..='z' | 'A'..='Z') => {
                Some(word).filter(|word| word.len() > 1 && command.is_none())
            }
            // One character is more often itself than the start of a spelling.
            _ => (2..=spelling.len())
                .rev()
                .map(|length| &spelling[..length])
                .find(|start| before.ends_with(start))
                .map(|start| &before[before.len() - start.len()..])
                .filter(|_| !punctuation.ends_with("---")),
        };
        if let Some(typed) = typed.filter(|typed| spelling.starts_with(typed))
            && contents.wants_sign(&sign, &spelling)
        {
            signs.push((typed, sign, spelling));
        }
    }
    // The longest spelling that is typed in full comes first.
    signs.sort_by_key(|(typed, _, spelling)| {
        (spelling.len() - typed.len(), usize::MAX - typed.len())
    });
    for (typed, sign, spelling) in &signs {
        offer(typed, sign, spelling, TokenKind::Operator, spelling);
    }
    let is_command = signs.iter().any(|(typed, ..)| Some(*typed) == command);
    if in_prose || is_command {
        return found;
    }
    if let Some(typeset) = contents.metavariable(word).filter(|typeset| typeset != word) {
        offer(word, &typeset, word, TokenKind::Metavariable, word);
    }
    let hyphenated = last(|own| symbols::continues_word(own) || own == '-').trim_start_matches('-');
    let starts = |text: &str, typed: &str| text.to_lowercase().starts_with(&typed.to_lowercase());
    let vocabulary = contents.vocabulary(offset);
    // `T-N` is the start of a rule's name, and `x-n` is a difference.
    let is_rule =
        |(text, kind, _): &(String, _, _)| *kind == TokenKind::Rule && starts(text, hyphenated);
    let typed = if vocabulary.iter().any(is_rule) { hyphenated } else { word };
    for (text, kind, detail) in vocabulary {
        // A parser's repair may have put in a name that is no word, and what is typed is no news.
        let is_offered =
            text != "?" && (text != typed || kind != TokenKind::Name || !detail.is_empty());
        if is_offered && starts(&text, typed) {
            offer(typed, &text, &text, kind, &detail);
        }
    }
    found
}

/// Each sign with each way to type it: on the keyboard, and as a command of LaTeX.
fn spellings() -> impl Iterator<Item = (String, String)> {
    let keyboard =
        || symbols::NOTATION.iter().chain(symbols::LOOKALIKES).chain(symbols::GREEK).copied();
    let commands = (keyboard().map(|(sign, name)| (name, sign.to_owned())))
        .chain(Sign::commands().map(|(name, sign)| (name, sign.to_string())))
        .chain(SYNONYMS.iter().map(|&(name, sign)| (name, sign.to_owned())));
    let commands =
        commands.filter(|(name, sign)| name.chars().all(char::is_alphabetic) && !sign.is_ascii());
    let keyboard = keyboard().map(|(sign, spelling)| (sign.to_owned(), spelling.to_owned()));
    keyboard.chain(commands.map(|(name, sign)| (sign, format!("\\{name}"))))
}
