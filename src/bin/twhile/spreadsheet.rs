//! Writes CSV that a spreadsheet reads as text. Each row is about one file.
//!
//! Invariant: no cell starts as a formula does, or holds a control character.

use std::io::{self, Write};

use twhile::text::escape;

/// Writes the titles, `file` first. Without a byte order mark, Excel would not read a file as
/// UTF-8; but a program that reads a pipe would take the mark for part of a title.
pub fn write_header(titles: &[&str], starts_file: bool, out: &mut dyn Write) -> io::Result<()> {
    if starts_file {
        out.write_all("\u{FEFF}".as_bytes())?;
    }
    write_row("file", titles, out)
}

pub fn write_row(file: &str, cells: &[impl AsRef<str>], out: &mut dyn Write) -> io::Result<()> {
    let mut row = csv::Writer::from_writer(Vec::new());
    // With `./`, a name is still that of the same file.
    row.write_field(as_text(file, "./"))?;
    row.write_record(cells.iter().map(|cell| as_text(cell.as_ref(), "'")))?;
    out.write_all(&row.into_inner().map_err(|error| error.into_error())?)
}

/// The cell, behind `guard` if it would be run as a formula. A tab or a carriage return may start
/// one too, but those are escaped.
fn as_text(cell: &str, guard: &str) -> String {
    let cell = escape::line(cell);
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    format!("{}{cell}", if is_formula { guard } else { "" })
}
