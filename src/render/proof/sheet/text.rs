//! Draws a rule sheet as text.

use std::io::{self, Write};

use super::{Equation, Figure, Sheet, joined};
use crate::render::proof::terminal::paint;
use crate::render::proof::{LEAST_WIDTH, Options};
use crate::text::{Face, Styled, columns};

const GAP: usize = 4;

impl Sheet {
    /// One rule or property, as plain text of about this width.
    pub(crate) fn rule_text(&self, name: &str, width: usize) -> Option<String> {
        let mut figures = self.sections.iter().flat_map(|section| &section.rules);
        let rows = figures.find(|figure| figure.name == name)?.rows(width, false);
        Some(Vec::from_iter(rows.iter().map(Styled::text)).join("\n"))
    }

    /// Writes the sheet as text.
    pub fn write_text(&self, options: &Options, out: &mut dyn Write) -> io::Result<()> {
        let width = options.width.max(LEAST_WIDTH);
        let mut rows = vec![Styled::new(&self.title, Face::Keyword), Styled::default()];
        let names = self.sorts.iter().map(|sort| columns(&sort.name)).max().unwrap_or(0);
        let roots = self.sorts.iter().map(|sort| sort.roots.width()).max().unwrap_or(0);
        for sort in &self.sorts {
            let mut row = Styled::new(&sort.name, Face::Plain);
            let gap = names + roots + 2 - row.width() - sort.roots.width();
            row.push(&" ".repeat(gap), Face::Plain);
            row.append(&sort.roots);
            for (index, alternative) in sort.alternatives.iter().enumerate() {
                if index > 0 && row.width() + 3 + alternative.width() > width {
                    let margin = Styled::new(&" ".repeat(names + roots + 4), Face::Plain);
                    rows.push(std::mem::replace(&mut row, margin));
                }
                row.push(if index == 0 { " ::= " } else { " | " }, Face::Notation);
                row.append(alternative);
            }
            rows.push(row);
        }
        for section in &self.sections {
            rows.extend([Styled::default(), Styled::default(), section.form.clone()]);
            let underline = if options.ascii { "=" } else { "═" }.repeat(section.form.width());
            rows.push(Styled::new(&underline, Face::Plain));
            let margin = section.equations.iter().map(|own| own.left.width()).max().unwrap_or(0);
            rows.extend((!section.equations.is_empty()).then(Styled::default));
            rows.extend(section.equations.iter().map(|Equation { left, right }| {
                joined(&[left.clone(), right.clone()], &" ".repeat(margin - left.width()))
            }));
            let figures: Vec<Vec<Styled>> =
                section.rules.iter().map(|figure| figure.rows(width, options.ascii)).collect();
            for group in pack_rows(&figures, width, GAP, |figure| widest(figure)) {
                rows.push(Styled::default());
                rows.extend(side_by_side(group));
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
        let mut rows: Vec<Styled> = pack_rows(&self.premises, room, GAP, Styled::width)
            .map(|row| joined(row, &" ".repeat(GAP)))
            .collect();
        rows.push(self.conclusion.clone());
        let length = widest(&rows);
        for row in &mut rows {
            let indent = " ".repeat((length - row.width()) / 2);
            *row = joined(&[Styled::default(), row.clone()], &indent);
        }
        let mut bar = Styled::new(&if ascii { "-" } else { "─" }.repeat(length), Face::Plain);
        // A name that does not fit beside the bar goes above the rule.
        match length > room {
            true => rows.insert(0, label),
            false => bar.append(&label),
        }
        rows.insert(rows.len() - 1, bar);
        rows
    }
}

fn widest(rows: &[Styled]) -> usize {
    rows.iter().map(Styled::width).max().unwrap_or(0)
}

/// The items in groups that each fit `width` side by side, `gap` apart.
pub(crate) fn pack_rows<T>(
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

/// Figures side by side, with their conclusions in line.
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
