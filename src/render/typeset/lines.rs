//! Sets programs and prose in rows.

use super::blocks::Block;
use super::formula::{Font, Formula};
use super::layout::{LINE, Room};
use crate::render::proof::sheet::pack_rows;
use crate::text::{Face, Span};
use crate::{Language, Source};

/// Between a line's number and its text.
const PADDING: u32 = 100;

/// The lines that a heading and a tree, or the room to write, may take.
const FOLLOWING: usize = 40;

const TAB: &str = "    ";

/// A program with its lines' numbers. Comments are left out, since they may tell an exercise's answer
/// or need fonts that the proof does not.
pub(super) fn listing(language: &Language, source: &Source, room: Room) -> Block {
    let mut lines: Vec<(usize, String)> = Vec::new();
    let mut end = 0;
    for (_, span) in language.tokens(source) {
        let number = source.line_number(span.start);
        if lines.last().is_none_or(|(last, _)| *last != number) {
            let indent: String = source.leading_blanks(span.start).collect();
            lines.push((number, indent.replace('\t', TAB)));
            end = span.start;
        }
        let gap = source.slice(Span { start: end, end: span.start });
        let gap = if gap.bytes().all(|byte| byte == b' ') { gap } else { " " };
        lines.last_mut().into_iter().for_each(|(_, text)| text.extend([gap, source.slice(span)]));
        end = span.end;
    }
    let is_numbered = source.text().trim_end().contains('\n');
    let label = |number: usize| Formula::new(&number.to_string(), Face::Rule);
    let last = lines.last().filter(|_| is_numbered);
    let margin = PADDING + last.map_or(0, |&(number, _)| label(number).width() + PADDING);
    let rows = lines.iter().flat_map(|(number, text)| {
        let mut own = is_numbered.then(|| label(*number));
        let rows = filled([(&**text, Font::Code)], room.width - margin);
        rows.into_iter().map(move |row| (own.take().unwrap_or_default(), row))
    });
    block(margin, rows.collect(), room)
}

/// A paragraph, in which backticks mark code.
pub(super) fn prose(text: &str, room: Room) -> Block {
    let runs = text.split('`').zip([Font::Roman, Font::Code].into_iter().cycle());
    unnumbered(filled(runs, room.width), room)
}

/// The same, where it belongs to what stands before it.
pub(super) fn last_words(text: &str, room: Room) -> Block {
    prose(text, Room { height: 0, ..room })
}

pub(super) fn unnumbered(rows: Vec<Formula>, room: Room) -> Block {
    block(0, rows.into_iter().map(|row| (Formula::default(), row)).collect(), room)
}

fn block(margin: u32, rows: Vec<(Formula, Formula)>, room: Room) -> Block {
    Block::Lines { margin, stays: rows.len() + FOLLOWING < (room.height / LINE) as usize, rows }
}

/// Text on rows that fit `width`, with its spaces as they are.
fn filled<'t>(runs: impl IntoIterator<Item = (&'t str, Font)>, width: u32) -> Vec<Formula> {
    let words = runs.into_iter().flat_map(|(run, font)| {
        run.split_inclusive(' ').map(move |word| Formula::of_word(word, font))
    });
    let words: Vec<Formula> = words.flat_map(|word| word.wrapped(width)).collect();
    let rows = pack_rows(&words, width as usize, 0, |word| word.width() as usize);
    rows.map(|row| Formula::joined(row.iter().cloned())).collect()
}
