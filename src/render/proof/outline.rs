//! Writes a proof one judgment a line, with premises indented below their conclusion.
//!
//! Invariant: nothing is lost. Long phrases are named, never shortened.

use std::io::{self, Write};

use super::terminal::{paint, paint_word, where_margin};
use super::{Long, Proof};
use crate::Shipped;
use crate::core::term::Term;
use crate::text::{Face, escape, pad};

/// Past this depth, a proof goes on in a named subderivation.
const DEEPEST: usize = 20;

/// The same for the rest of a sequence. It is less, to leave room for the statements.
const DEEPEST_STEP: usize = 10;

/// The words that mean something to the reader of an outline's layout.
const RESERVED: [&str; 8] = ["by", "By", "bY", "BY", "where", "format", "language", "FAILS"];

impl<'a> Proof<'_, 'a> {
    /// Writes the proof as an outline.
    pub fn write_outline(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.print_for_verifying();
        let written = self.outline_rows(out);
        self.printer.stop_quoting();
        written
    }

    /// From now on, prints each name so that `verify` reads it as a name.
    pub(crate) fn print_for_verifying(&mut self) {
        self.printer.quote_homonyms(&RESERVED);
    }

    fn outline_rows(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let (mut pieces, mut pending, mut text) = (vec![0], Vec::new(), String::new());
        out.write_all(self.outline_heading().as_bytes())?;
        let mut piece = 0;
        while let Some(&root) = pieces.get(piece) {
            if piece > 0 {
                text.extend(["\n", &self.reference(piece), ":\n"]);
            }
            pending.push((root, 0, false));
            while let Some((line, depth, continues)) = pending.pop() {
                let is_cut = self.has_premises(line)
                    && depth >= if continues { DEEPEST_STEP } else { DEEPEST };
                pad(&mut text, 2 * depth);
                if self.options.color {
                    let judgment = self.judgment(line, Long::Named);
                    self.outline_term(&judgment, &mut text);
                } else {
                    self.append_judgment(line, Long::Named, &mut text);
                }
                if is_cut {
                    text.push_str("   by ");
                    let name = self.reference(pieces.len());
                    paint_word(&mut text, &name, Face::Metavariable, self.options.color);
                    pieces.push(line);
                } else {
                    self.outline_reason(line, &mut text);
                    let (first, continuation) = (pending.len(), self.continuation(line));
                    pending.extend(
                        self.premises(line)
                            .map(|premise| (premise, depth + 1, Some(premise) == continuation)),
                    );
                    pending[first..].reverse();
                }
                end_row(&mut text, out)?;
            }
            piece += 1;
        }
        self.definition_rows(text, out)
    }

    /// What stands before an outline's steps. Without it, `verify` takes the default language.
    pub(crate) fn outline_heading(&self) -> String {
        match self.rules.name.eq_ignore_ascii_case(Shipped::ALL[0].name) {
            true => String::new(),
            false => format!("language {}\n\n", escape::line(&self.rules.name)),
        }
    }

    /// What stands after them.
    pub(crate) fn outline_definitions(&mut self) -> String {
        self.written(|proof, out| proof.definition_rows(String::new(), out))
    }

    /// Writes `text`, and then the definitions of the names that have been printed.
    fn definition_rows(&mut self, mut text: String, out: &mut dyn Write) -> io::Result<()> {
        let mut index = 0;
        while let Some(definition) = self.definition(index) {
            text.push_str(where_margin(index == 0));
            paint(&mut text, &definition.left_side(&self.printer), self.options.color);
            text.push_str(" = ");
            self.outline_term(&definition.meaning, &mut text);
            end_row(&mut text, out)?;
            index += 1;
        }
        out.write_all(text.as_bytes())
    }

    /// The outline as a string.
    pub fn outline(&mut self) -> String {
        self.written(Self::write_outline)
    }

    fn outline_term(&self, term: &Term<'a>, text: &mut String) {
        if self.options.color {
            paint(text, &self.printer.styled(term), true);
        } else {
            self.printer.append_text(term, text);
        }
    }

    fn outline_reason(&mut self, line: usize, text: &mut String) {
        if let Some(name) = self.rule_name(line) {
            text.push_str("   by ");
            paint_word(text, name, Face::Rule, self.options.color);
        }
        if self.is_elided(line) {
            text.push_str(if self.options.ascii { " ..." } else { " …" });
        }
        if let Some(mark) = self.mark(line) {
            text.push_str("   ");
            paint(text, &mark, self.options.color);
        }
    }
}

/// Ends a row of `text`, and writes the rows once they are many.
fn end_row(text: &mut String, out: &mut dyn Write) -> io::Result<()> {
    text.push('\n');
    if text.len() >= 1 << 16 {
        out.write_all(text.as_bytes())?;
        text.clear();
    }
    Ok(())
}
