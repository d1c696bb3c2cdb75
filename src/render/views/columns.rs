//! Lines up rows of text in columns.

use std::io::{self, Write};

use compact_str::CompactString;

use crate::text::{columns, pad};

/// A wider cell pushes the rest of its own row along, so that it does not widen every row.
const WIDEST: usize = 40;

/// Writes each row after `indent`. The rows are read twice, so they need not be stored.
pub(super) fn write<const N: usize>(
    rows: impl Iterator<Item = [CompactString; N]> + Clone,
    indent: &str,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut widths = [0; N];
    for row in rows.clone() {
        for (width, cell) in widths.iter_mut().zip(&row) {
            *width = columns(cell).min(WIDEST).max(*width);
        }
    }
    let mut line = String::new();
    for row in rows {
        line.clear();
        line.push_str(indent);
        for (width, cell) in widths.iter().zip(&row) {
            line.push_str(cell);
            pad(&mut line, width.saturating_sub(columns(cell)) + 2);
        }
        line.truncate(line.trim_end_matches(' ').len());
        line.push('\n');
        out.write_all(line.as_bytes())?;
    }
    Ok(())
}
