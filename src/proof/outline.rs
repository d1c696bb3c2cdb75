//! Writes a proof one judgment a line, with premises indented below their conclusion.
//!
//! Invariant: nothing is lost. Long phrases are named, never shortened.

use std::io::{self, Write};

use super::terminal::{pad, paint, paint_word, where_margin};
use super::{Long, Proof};
use crate::Shipped;
use crate::term::Term;
use crate::text::Face;

/// Past this depth, a proof goes on in a named subderivation.
const DEEPEST: usize = 20;

/// The rest of a sequence does so sooner, which leaves room for its statements.
const DEEPEST_STEP: usize = 10;

impl<'a> Proof<'_, 'a> {
    /// Writes the proof as an outline.
    pub fn write_outline(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let (mut pieces, mut pending, mut row) = (vec![0], Vec::new(), String::new());
        // `verify` takes an outline without this line to be in the default language.
        if !self.rules.name.eq_ignore_ascii_case(Shipped::ALL[0].name) {
            writeln!(out, "language {}\n", self.rules.name)?;
        }
        let mut piece = 0;
        while let Some(&root) = pieces.get(piece) {
            if piece > 0 {
                writeln!(out, "\n{}:", self.reference(piece))?;
            }
            pending.push((root, 0, false));
            while let Some((line, depth, continues)) = pending.pop() {
                let is_cut = self.end(line) > line + 1
                    && depth >= if continues { DEEPEST_STEP } else { DEEPEST };
                row.clear();
                pad(&mut row, 2 * depth);
                let judgment = self.judgment(line, Long::Named);
                self.outline_term(&judgment, &mut row);
                if is_cut {
                    row.push_str("   by ");
                    paint_word(
                        &mut row,
                        &self.reference(pieces.len()),
                        Face::Metavariable,
                        self.options.color,
                    );
                    pieces.push(line);
                } else {
                    self.outline_reason(line, &mut row);
                    let (first, continuation) = (pending.len(), self.continuation(line));
                    pending.extend(
                        self.premises(line)
                            .map(|premise| (premise, depth + 1, Some(premise) == continuation)),
                    );
                    pending[first..].reverse();
                }
                row.push('\n');
                out.write_all(row.as_bytes())?;
            }
            piece += 1;
        }
        let mut index = 0;
        while let Some(definition) = self.definition(index) {
            row.clear();
            row.push_str(where_margin(index == 0));
            self.outline_term(&definition.name, &mut row);
            row.push_str(" = ");
            self.outline_term(&definition.meaning, &mut row);
            row.push('\n');
            out.write_all(row.as_bytes())?;
            index += 1;
        }
        Ok(())
    }

    /// The outline as a string.
    pub fn outline(&mut self) -> String {
        let mut bytes = Vec::new();
        self.write_outline(&mut bytes)
            .map(|()| String::from_utf8_lossy(&bytes).into_owned())
            .unwrap_or_default()
    }

    fn outline_term(&self, term: &Term<'a>, row: &mut String) {
        if self.options.color {
            paint(row, &self.printer.styled(term), true);
        } else {
            self.printer.append_text(term, row);
        }
    }

    fn outline_reason(&mut self, line: usize, row: &mut String) {
        if let Some(name) = self.rule_name(line) {
            row.push_str("   by ");
            paint_word(row, name, Face::Rule, self.options.color);
        }
        if self.is_elided(line) {
            row.push_str(if self.options.ascii { " ..." } else { " …" });
        }
        if let Some(mark) = self.mark(line) {
            row.push_str("   ");
            paint(row, &mark, self.options.color);
        }
    }
}
