//! Finds the sequences among the words of a production.

use crate::core::grammar::Grammar;
use crate::load::words::Word;
use crate::text::indices::Indexed;

pub(in crate::load) enum Piece<'s> {
    Word(Word<'s>),
    Sequence(Sequence<'s>),
}

pub(in crate::load) struct Sequence<'s> {
    /// All that is written for it.
    pub words: Vec<Word<'s>>,
    /// The words of its item. `v̄, E, t̄` has three: one item stands between two sequences.
    pub items: Vec<Vec<Word<'s>>>,
    pub separator: Option<Word<'s>>,
}

const COMMA: Word<'static> = Word { text: ",", quoted: false, spaced: false, sequence: None };

pub(in crate::load) fn grouped<'s>(grammar: &Grammar, words: &[Word<'s>]) -> Vec<Piece<'s>> {
    let (mut pieces, mut start) = (Vec::new(), 0);
    while let Some((offset, sequence)) =
        grammar.has_sequences.then(|| first(grammar, &words[start..])).flatten()
    {
        pieces.extend(words[start..start + offset].iter().copied().map(Piece::Word));
        start += offset + sequence.words.len();
        pieces.push(Piece::Sequence(sequence));
    }
    pieces.extend(words[start..].iter().copied().map(Piece::Word));
    pieces
}

/// The first sequence, and where it starts.
fn first<'s>(grammar: &Grammar, words: &[Word<'s>]) -> Option<(usize, Sequence<'s>)> {
    let (start, mut sequence) = plain(grammar, words)?;
    let rest = &words[start + sequence.words.len()..];
    let is_separator =
        |word: &Word<'_>| sequence.separator.is_some_and(|own| own.text == word.text);
    if let Some((offset, next)) = plain(grammar, rest)
        && let [before, middle @ .., after] = &rest[..offset]
        && is_separator(before)
        && is_separator(after)
        && (sequence.items.len(), middle.len()) == (1, sequence.items[0].len())
    {
        sequence.words.extend(&rest[..offset + next.words.len()]);
        sequence.items.extend([middle.to_vec(), next.items[0].clone()]);
    }
    Some((start, sequence))
}

fn plain<'s>(grammar: &Grammar, words: &[Word<'s>]) -> Option<(usize, Sequence<'s>)> {
    (0..words.len()).find_map(|at| match is_dots(&words[at]) {
        true => with_dots(grammar, words, at),
        false => Some((at, with_bars(grammar, &words[at..])?)),
    })
}

fn is_dots(word: &Word<'_>) -> bool {
    !word.quoted && matches!(word.text, "…" | "...")
}

/// `C̄ f̄`: from this overbar to the last that no comma, bracket or other metavariable is before.
fn with_bars<'s>(grammar: &Grammar, words: &[Word<'s>]) -> Option<Sequence<'s>> {
    let is_barred = |word: &Word<'_>| grammar.indexed(word.text).is_some_and(|own| own.is_barred);
    let joins = |word: &&Word<'_>| {
        is_barred(word)
            || grammar.sort_of(word.text).is_none() && !",;()[]{}⟨⟩⟦⟧⊢".contains(word.text)
    };
    let run = &words[..words.iter().take_while(joins).count()];
    let item = run[..=run.iter().rposition(is_barred).filter(|_| is_barred(&run[0]))?].to_vec();
    Some(Sequence { words: item.clone(), items: vec![item], separator: Some(COMMA) })
}

/// The longest run of words before the dots that is written again after them, with other indices.
fn with_dots<'s>(
    grammar: &Grammar,
    words: &[Word<'s>],
    at: usize,
) -> Option<(usize, Sequence<'s>)> {
    let (before, after) = (&words[..at], &words[at + 1..]);
    let separator = before.last().copied().filter(|own| {
        grammar.sort_of(own.text).is_none()
            && after.first().is_some_and(|next| next.text == own.text)
    });
    let gap = usize::from(separator.is_some());
    let (before, after) = (&before[..at - gap], &after[gap..]);
    let found = (1..=before.len().min(after.len())).rev().find_map(|length| {
        let (first, next) = (&before[before.len() - length..], &after[..length]);
        // In `v₁, …, E, …, tₙ` the items differ in their metavariables.
        let is_split = after.get(length + gap).is_some_and(is_dots);
        let last = if is_split { after.get(length + 2 * gap + 1..)?.get(..length)? } else { next };
        let is_alike = |(one, other): (&Word<'_>, &Word<'_>)| {
            let parts = Indexed::parts(one.text).zip(grammar.indexed(other.text));
            one.text == other.text
                || parts.is_some_and(|(one, other)| {
                    is_split && !one.subscript.is_empty() || one.index_in(&other.stem()).is_some()
                })
        };
        let varies = last.iter().any(|word| grammar.indexed(word.text).is_some());
        let items = if is_split { vec![first, next, last] } else { vec![first] };
        (varies && first.iter().zip(last).all(is_alike)).then_some(items)
    })?;
    let (length, ellipses) = (found[0].len(), found.len() / 2 + 1);
    let start = before.len() - length;
    let words = words[start..][..length + ellipses * (2 * gap + 1 + length)].to_vec();
    Some((
        start,
        Sequence { words, items: found.into_iter().map(<[_]>::to_vec).collect(), separator },
    ))
}
