//! Draws a rule sheet as text.

use std::io::{self, Write};

use super::{Figure, Sheet, joined};
use crate::proof::terminal::paint;
use crate::proof::{LEAST_WIDTH, Options};
use crate::text::{Face, Styled, columns, pad};

const GAP: usize = 4;

impl Sheet {
    /// Writes the sheet as text.
    pub fn write_text(&self, options: &Options, out: &mut dyn Write) -> io::Result<()> {
        let width = options.width.max(LEAST_WIDTH);
        let mut rows = vec![Styled::new(&self.title, Face::Keyword), Styled::default()];
        let names = self.sorts.iter().map(|it| columns(&it.name)).max().unwrap_or(0);
        let roots = self.sorts.iter().map(|it| it.roots.width()).max().unwrap_or(0);
        for sort in &self.sorts {
            let mut row = Styled::new(&sort.name, Face::Plain);
            row.push(
                &" ".repeat(names + roots + 2 - row.width() - sort.roots.width()),
                Face::Plain,
            );
            row.append(&sort.roots);
            for (index, alternative) in sort.alternatives.iter().enumerate() {
                if index > 0 && row.width() + 3 + alternative.width() > width {
                    rows.push(std::mem::replace(
                        &mut row,
                        Styled::new(&" ".repeat(names + roots + 4), Face::Plain),
                    ));
                }
                row.push(if index == 0 { " ::= " } else { " | " }, Face::Notation);
                row.append(alternative);
            }
            rows.push(row);
        }
        for section in &self.sections {
            rows.extend([Styled::default(), Styled::default(), section.form.clone()]);
            rows.push(Styled::new(
                &if options.ascii { "=" } else { "═" }.repeat(section.form.width()),
                Face::Plain,
            ));
            let figures: Vec<Vec<Styled>> =
                section.rules.iter().map(|it| it.rows(width, options.ascii)).collect();
            for shelf in shelves(&figures, width, GAP, |figure| widest(figure)) {
                rows.push(Styled::default());
                rows.extend(side_by_side(shelf));
            }
        }
        for row in rows.iter().flat_map(|row| row.chop(width)) {
            let mut text = String::new();
            paint(&mut text, &row, options.color);
            writeln!(out, "{}", text.trim_end())?;
        }
        Ok(())
    }
}

impl Figure {
    fn rows(&self, width: usize, ascii: bool) -> Vec<Styled> {
        let mut label = Styled::new(&format!(" {}", self.name), Face::Rule);
        if !self.proviso.is_empty() {
            label.push(&format!(" ({})", self.proviso), Face::Plain);
        }
        let room = width.saturating_sub(label.width());
        let mut rows: Vec<Styled> = shelves(&self.premises, room, GAP, Styled::width)
            .map(|it| joined(it, &" ".repeat(GAP)))
            .collect();
        rows.push(self.conclusion.clone());
        let length = widest(&rows);
        for row in &mut rows {
            let mut indent = String::new();
            pad(&mut indent, (length - row.width()) / 2);
            *row = joined(&[Styled::default(), row.clone()], &indent);
        }
        let mut bar = Styled::new(&if ascii { "-" } else { "─" }.repeat(length), Face::Plain);
        bar.append(&label);
        rows.insert(rows.len() - 1, bar);
        rows
    }
}

fn widest(rows: &[Styled]) -> usize {
    rows.iter().map(Styled::width).max().unwrap_or(0)
}

/// The items in groups that each fit `width` side by side, `gap` apart.
pub(crate) fn shelves<T>(
    mut items: &[T],
    width: usize,
    gap: usize,
    measure: impl Fn(&T) -> usize,
) -> impl Iterator<Item = &[T]> {
    std::iter::from_fn(move || {
        let mut used = 0;
        let fitting = items.iter().take_while(|item| {
            used += measure(item) + gap;
            used <= width + gap
        });
        items.split_off(..fitting.count().max(1))
    })
}

/// Figures on one shelf, with their conclusions in line.
fn side_by_side(figures: &[Vec<Styled>]) -> Vec<Styled> {
    let height = figures.iter().map(Vec::len).max().unwrap_or(0);
    let (mut rows, mut column) = (vec![Styled::default(); height], 0);
    for figure in figures {
        for (row, text) in rows[height - figure.len()..].iter_mut().zip(figure) {
            row.push(&" ".repeat(column - row.width()), Face::Plain);
            row.append(text);
        }
        column += widest(figure) + GAP;
    }
    rows
}
