//! What the plain-text formats share: colours, and the `where` of a proof.

use std::io::{self, Write};
use std::ops::Range;

use anstyle::{AnsiColor, Style};

use super::{Definition, Proof};
use crate::text::{Face, Styled, columns, escape, pad};

/// Appends styled text to a row, in ANSI colours if `color`.
pub(in crate::render) fn paint(row: &mut String, text: &Styled, color: bool) {
    if !color {
        return row.push_str(text.text());
    }
    for (run, face) in text.runs() {
        paint_word(row, run, face, color);
    }
}

/// [`paint`], with some of the bytes between `marks`, and in colour, underlined too.
pub(in crate::render) fn paint_marked(
    row: &mut String,
    (text, marked): (&Styled, Range<usize>),
    marks: [&str; 2],
    color: bool,
) {
    let parts = [0..marked.start, marked.clone(), marked.end..text.text().len()];
    for (index, bytes) in parts.into_iter().enumerate() {
        row.extend(index.checked_sub(1).filter(|_| !marked.is_empty()).map(|index| marks[index]));
        for (run, face) in text.runs_in(bytes) {
            let style = if color && index == 1 { Style::new().underline() } else { Style::new() };
            row.push_str(&style.to_string());
            paint_word(row, run, face, color);
            row.push_str(&format!("{style:#}"));
        }
    }
}

/// Escapes control characters here, since later they could not be told from the colour codes.
pub(in crate::render) fn paint_word(row: &mut String, word: &str, face: Face, color: bool) {
    if !color {
        return row.push_str(word);
    }
    let word = escape::lines(word);
    let style = match face {
        Face::Keyword => Some(Style::new().bold()),
        Face::Metavariable => Some(AnsiColor::Magenta.on_default()),
        Face::Rule => Some(AnsiColor::Cyan.on_default()),
        Face::Failure => Some(AnsiColor::Red.on_default().bold()),
        Face::Plain | Face::Symbol | Face::Name | Face::Literal | Face::Notation => None,
    };
    match style {
        Some(style) => row.push_str(&format!("{style}{word}{style:#}")),
        None => row.push_str(&word),
    }
}

/// What stands before a definition.
pub(super) fn where_margin(first: bool) -> &'static str {
    if first { "\nwhere " } else { "      " }
}

impl<'a> Proof<'_, 'a> {
    /// Writes one line of a `where`, broken to `width`.
    pub(super) fn write_definition(
        &self,
        definition: &Definition<'a>,
        first: bool,
        width: usize,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let color = self.options.color;
        let mut row = String::from(where_margin(first));
        let name = definition.left_side(&self.printer);
        let indent = columns("where ") + name.width() + columns(" = ");
        paint(&mut row, &name, color);
        row.push_str(" =");
        let meaning = self.printer.styled(&definition.meaning);
        if indent + meaning.width() <= width {
            row.push(' ');
            paint(&mut row, &meaning, color);
        } else {
            let hanging = indent * 2 <= width;
            let indent = if hanging { indent } else { 8 };
            for (index, part) in
                self.printer.wrapped(&definition.meaning, width - indent).iter().enumerate()
            {
                if index == 0 && hanging {
                    row.push(' ');
                } else {
                    row.push('\n');
                    pad(&mut row, indent);
                }
                paint(&mut row, part, color);
            }
        }
        row.push('\n');
        out.write_all(row.as_bytes())
    }
}
