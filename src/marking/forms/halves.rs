//! Reads the rows of a large outline on two threads, where there are threads.
//!
//! Invariant: the halves meet at a heading, which ends the piece before it. So the rows after it
//! mean the same to a reader that has seen no others, unless those have defined something.

use std::thread;

use typed_arena::Arena;

use super::{Reader, rows};
use crate::limits;
use crate::text::{Diagnostic, Span};

impl<'s> Reader<'_, 's> {
    /// Takes every row of the source. `spare` holds the words that the second thread makes.
    pub fn all_rows(&mut self, spare: &'s mut Arena<u8>) -> Result<(), Diagnostic> {
        let (source, indentation) = (self.transcript.source, self.indentation);
        let text = source.text().trim_start_matches('\u{FEFF}');
        let Some((first, second)) = halves(text) else { return self.rows(text) };
        self.reserve(text);
        let (language, mut names) = (self.clues.language, self.clues.names());
        let read_second = move || {
            let arena = spare;
            let mut reader = Reader::new(source, (language, &mut names), arena, indentation);
            reader.reserve(second);
            reader.rows(second).and_then(|()| reader.arrange()).ok()?;
            Some((reader.transcript, reader.pieces, reader.headings))
        };
        let (own, other) = thread::scope(|scope| {
            let other = thread::Builder::new().spawn_scoped(scope, read_second);
            (self.rows(first), other.ok().and_then(|other| other.join().ok()?))
        });
        own?;
        let is_apart = !self.is_in_numbered_list() && self.transcript.definitions.is_empty();
        let Some((mut other, pieces, headings)) = other.filter(|_| is_apart) else {
            return self.rows(second);
        };
        self.arrange()?;
        let (offset, all) = (self.transcript.lines.len(), &mut self.transcript);
        let premises = other.lines.iter_mut().flat_map(|line| &mut line.premises);
        premises.for_each(|premise| *premise += offset);
        all.lines.append(&mut other.lines);
        all.assertions.extend(other.assertions.iter().map(|line| line + offset));
        all.results.append(&mut other.results);
        all.definitions.append(&mut other.definitions);
        all.faults.append(&mut other.faults);
        all.is_uneven |= other.is_uneven;
        self.pieces.extend(pieces.into_iter().map(|piece| piece + offset));
        for (name, pieces) in headings {
            let pieces = pieces.into_iter().map(|(span, piece)| (span, piece + offset));
            self.headings.entry(name).or_default().extend(pieces);
        }
        all.within_limit(all.lines.len(), Span::new(source.text().len(), source.text().len()))
    }

    fn rows(&mut self, text: &'s str) -> Result<(), Diagnostic> {
        text.lines().try_for_each(|row| self.row(row))
    }

    /// Makes room for a step on each row, so that a long list of them is never moved.
    fn reserve(&mut self, text: &str) {
        let opening = super::opening(text);
        let rows = opening.lines().count() * text.len().div_ceil(opening.len().max(1));
        self.transcript.lines.reserve(rows.min(limits::WRITTEN_LINES));
    }
}

/// A large text, cut at the first subderivation past its middle.
fn halves(text: &str) -> Option<(&str, &str)> {
    (text.len() > limits::BYTES_FOR_ONE_THREAD).then_some(())?;
    let middle = text.floor_char_boundary(text.len() / 2);
    let (first, second) = text.split_at(middle + text[middle..].find("\n\n𝒟")? + 2);
    rows::heading(second.lines().next()?).map(|_| (first, second))
}
