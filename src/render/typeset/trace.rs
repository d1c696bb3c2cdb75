//! Turns the rows of a trace into blocks.

use super::Document;
use super::blocks::{self, Block};
use super::formula::Formula;
use crate::render::trace::Row;
use crate::text::{Face, Styled};

/// Between a rule's name and its arrow, and the most that a digit takes.
const PADDING: u32 = 60;

impl Document {
    /// The columns that a configuration may take, on two or three lines.
    pub(in crate::render) fn trace_columns(&self) -> usize {
        self.layout.room().columns() * 3 / 2
    }

    /// Starts so many steps, with a margin for these rules and arrows.
    pub(in crate::render) fn start_trace<'r>(
        &mut self,
        title: Option<&str>,
        (steps, rules, arrows): (
            usize,
            impl IntoIterator<Item = &'r str>,
            impl IntoIterator<Item = Styled>,
        ),
    ) {
        let room = self.layout.room();
        title.into_iter().for_each(|title| self.body.add(Block::title(title, room)));
        let rules =
            rules.into_iter().map(|name| self.label(&steps.to_string(), name).width()).max();
        let arrows = arrows.into_iter().map(|arrow| spaced(&arrow).width()).max().unwrap_or(0);
        self.margin = rules.map_or(0, |rules| rules + PADDING + arrows).min(room.width / 2);
    }

    pub(in crate::render) fn add_row(&mut self, Row { number, rule, arrow, line }: &Row<'_>) {
        let (room, mut items) = (self.layout.room(), Vec::new());
        let mut lead = [self.label(number, rule), spaced(arrow)];
        if lead[0].width() + PADDING + lead[1].width() > self.margin {
            let own = std::mem::take(&mut lead).into_iter().filter(|own| own.width() > 0);
            items.extend(own.flat_map(|own| own.wrapped(room.width - self.margin)));
        }
        let (redex, length) = (line.redex.clone(), line.text.text().len());
        let [start, end, _] = [0..redex.start, redex.clone(), redex.end..length].map(|bytes| {
            let part = Formula::of_runs(line.text.runs_in(bytes.clone()), bytes.len());
            items.extend(part.words(room.width - self.margin));
            items.len()
        });
        let [left, right] = lead;
        let margin = self.margin;
        self.body.add(Block::Flow {
            margin,
            left,
            right,
            spread: 0,
            items,
            underlined: start..end,
        });
    }

    /// Adds a sentence.
    pub(in crate::render) fn add_remark(&mut self, text: &str) {
        let items = Formula::new(text, Face::Plain).words(self.layout.room().width);
        let (left, right, underlined) = Default::default();
        self.body.add(Block::Flow { margin: 0, left, right, spread: 0, items, underlined });
    }

    fn label(&self, number: &str, rule: &str) -> Formula {
        let mut label = Formula::new(number, Face::Plain);
        label.0.extend(Formula::new(if number.is_empty() { "" } else { "  " }, Face::Plain).0);
        label.0.extend(blocks::label(rule, self.layout.room()).0);
        label
    }
}

fn spaced(arrow: &Styled) -> Formula {
    let mut text = arrow.clone();
    text.push(if arrow.text().is_empty() { "" } else { "  " }, Face::Plain);
    Formula::from(&text)
}
