//! Writes a trace or a reduction graph: as text, typeset, as JSON or for Graphviz.

mod data;
mod lines;

use std::io::Write;

pub(super) use lines::Line;
use lines::Lines;

use super::proof::terminal::{paint, paint_marked, paint_word};
use super::{Error, Format, Renderer, write_title};
use crate::core::rules::Reduction;
use crate::engine::stepper::Transition;
use crate::session::{End, Graph, Trace};
use crate::text::wording::{self, counted};
use crate::text::{Face, Styled, columns, pad};
use crate::{Keep, Session, Source, limits};

/// A configuration, with the step that has led to it.
pub(super) struct Row<'r> {
    pub number: String,
    pub rule: &'r str,
    pub arrow: Styled,
    pub line: Line,
}

/// The columns that the numbers, the rules and the arrows of some rows take.
#[derive(Clone, Copy)]
struct Margin([usize; 3]);

/// The columns that a configuration gets however wide the margin is.
const LEAST_WIDTH: usize = 30;

/// Rules and arrows that are wider than this do not widen the margin of the others.
const WIDEST_COLUMN: usize = 24;

impl Renderer {
    /// Adds a trace, one line to a step. With `derivations`, each step's proof follows its line.
    pub fn add_trace<'a>(
        &mut self,
        session: &mut Session<'a>,
        (trace, derivations): (&Trace<'_, 'a>, bool),
        source: &Source,
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        let (rules, steps, reduction) = (session.language().rules(), &trace.steps, trace.reduction);
        let name = |step: &Transition<'a>| &*rules.rule(step.rule).name;
        let arrow = |lines: &Lines<'_, 'a>, step: &Transition<'a>| {
            lines.arrow(reduction.labels.iter().map(|&slot| step.judgment.child(slot)))
        };
        let lines = self.lines(session, reduction, 0);
        let labelled = steps.iter().take(if reduction.labels.is_empty() { 1 } else { steps.len() });
        let margin = Margin([
            steps.len().to_string().len(),
            widest(steps.iter().map(|step| columns(name(step)))),
            widest(labelled.map(|step| arrow(&lines, step).width())),
        ]);
        if self.format == Format::Json {
            data::write_trace(lines, session.language(), trace, source, out)?;
        } else {
            let names = steps.iter().map(name).collect::<rustc_hash::FxHashSet<_>>();
            let arrows = steps.iter().take(WIDEST_COLUMN).map(|step| arrow(&lines, step));
            self.start(source, (steps.len(), names, arrows), out)?;
        }
        let titled = std::mem::take(&mut self.titled);
        for index in 0..=steps.len() {
            let earlier = index.checked_sub(1).map(|index| &steps[index]);
            if self.format != Format::Json {
                let mut lines = self.lines(session, reduction, margin.width() + "«»".len());
                let has_ended = !matches!(trace.end, End::Stopped | End::Cycle(_));
                let row = Row {
                    number: index.to_string(),
                    rule: earlier.map_or("", name),
                    arrow: earlier.map(|step| arrow(&lines, step)).unwrap_or_default(),
                    line: match steps.get(index) {
                        Some(step) => lines.before(step, false),
                        None => lines.at(&trace.last, has_ended),
                    },
                };
                self.add_row(&row, margin, out)?;
            }
            if let Some(step) = earlier.filter(|_| derivations) {
                let report = session.derive_step(&step.whole(reduction), source, Keep::Derivation);
                self.add_blank(out)?;
                self.add_report(session, &report, source, out)?;
                if index < steps.len() {
                    self.add_blank(out)?;
                }
            }
        }
        self.titled = titled;
        let after = counted(steps.len() as u64, "step");
        self.add_summary(
            &match trace.end {
                End::Cycle(first) => format!("A cycle: this is line {first} again."),
                end => format!("{} after {after}.", words(end)[0]),
            },
            out,
        )
    }

    /// Adds the terms of a reduction graph that have no step, or in JSON, all of it.
    pub fn add_graph<'a>(
        &mut self,
        session: &Session<'a>,
        graph: &Graph<'_, 'a>,
        source: &Source,
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        let mut lines = self.lines(session, graph.reduction, 0);
        if self.format == Format::Json {
            return Ok(data::write_graph(lines, session.language(), graph, source, out)?);
        }
        self.start(source, (0, [], []), out)?;
        for &(node, end) in &graph.ends {
            let mut line = lines.at(&graph.graph.nodes[node], true);
            if !end.is_result() {
                line.text.push("   ", Face::Plain);
                line.text.push(&format!("({})", words(end)[1]), Face::Failure);
            }
            let (number, rule, arrow) = Default::default();
            self.add_row(&Row { number, rule, arrow, line }, Margin([0; 3]), out)?;
        }
        let kinds = [End::Value, End::Final, End::Normal, End::Stuck, End::Fault];
        let counts = kinds.into_iter().filter_map(|kind| {
            let count = graph.ends.iter().filter(|(_, end)| *end == kind).count() as u64;
            (count > 0).then(|| counted(count, words(kind)[2]))
        });
        let found = counts.chain(graph.graph.has_cycle().then(|| "a cycle".to_owned()));
        let found = Some(wording::list(found, "and")).filter(|found| !found.is_empty());
        let summary = format!(
            "{} and {}{}, with {}.",
            counted(graph.graph.nodes.len() as u64, "term"),
            counted(graph.graph.edges.iter().map(Vec::len).sum::<usize>() as u64, "step"),
            if graph.graph.limit.is_some() { " so far" } else { "" },
            found.as_deref().unwrap_or("no end"),
        );
        self.add_summary(&summary, out)
    }

    /// What prints configurations beside a margin.
    fn lines<'l, 'a>(
        &self,
        session: &'l Session<'a>,
        reduction: &'l Reduction,
        margin: usize,
    ) -> Lines<'l, 'a> {
        let (ascii, width) = match &self.document {
            Some(document) => (false, document.trace_columns()),
            None => (self.options.ascii, self.options.width.saturating_sub(margin)),
        };
        let width = width.clamp(LEAST_WIDTH, limits::TRACE_COLUMNS);
        Lines {
            printer: session.printer().ascii(ascii),
            reduction,
            width,
            room: limits::RESULT_SIZE,
        }
    }

    /// Starts so many steps, by these rules and with such arrows.
    fn start<'r>(
        &mut self,
        source: &Source,
        steps: (usize, impl IntoIterator<Item = &'r str>, impl IntoIterator<Item = Styled>),
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        let title = self.titled.then(|| source.name());
        match &mut self.document {
            _ if self.format == Format::Html => {
                return Err(Error::Refused("a trace has no HTML form".to_owned().into()));
            }
            Some(document) => document.start_trace(title, steps),
            None if self.titled => write_title(source, out)?,
            None => {}
        }
        Ok(())
    }

    fn add_row(&mut self, row: &Row<'_>, margin: Margin, out: &mut dyn Write) -> Result<(), Error> {
        if let Some(document) = &mut self.document {
            document.add_row(row);
            return Ok(());
        }
        let (Margin([numbers, rules, arrows]), color) = (margin, self.options.color);
        let mut text = String::new();
        if !row.number.is_empty() {
            text = format!("{:>numbers$}  ", row.number);
        }
        if arrows > 0 {
            paint_word(&mut text, row.rule, Face::Rule, color);
            pad(&mut text, rules.saturating_sub(columns(row.rule)) + 1);
            paint(&mut text, &row.arrow, color);
            pad(&mut text, arrows.saturating_sub(row.arrow.width()) + 1);
        }
        let marks = if self.options.ascii { ["<<", ">>"] } else { ["«", "»"] };
        paint_marked(&mut text, (&row.line.text, row.line.redex.clone()), marks, color);
        Ok(writeln!(out, "{text}")?)
    }

    fn add_blank(&mut self, out: &mut dyn Write) -> Result<(), Error> {
        if matches!(self.format, Format::Tree | Format::Outline) {
            writeln!(out)?;
        }
        Ok(())
    }

    fn add_summary(&mut self, summary: &str, out: &mut dyn Write) -> Result<(), Error> {
        match &mut self.document {
            Some(document) => document.add_remark(summary),
            None if self.format == Format::Json => {}
            None => writeln!(out, "\n{summary}{}", if self.titled { "\n" } else { "" })?,
        }
        Ok(())
    }
}

impl Margin {
    fn width(self) -> usize {
        self.0.iter().sum::<usize>() + 4
    }
}

fn widest(widths: impl Iterator<Item = usize>) -> usize {
    widths.max().unwrap_or(0).min(WIDEST_COLUMN)
}

/// How a trace's summary, JSON, and a graph's summary name an end.
fn words(end: End) -> [&'static str; 3] {
    match end {
        End::Value => ["A value", "value", "value"],
        End::Final => ["Final", "final", "final term"],
        End::Normal => ["A normal form", "normal", "normal form"],
        End::Stuck => ["Stuck", "stuck", "stuck term"],
        End::Fault => ["A fault", "fault", "fault"],
        End::Cycle(_) => ["A cycle", "cycle", "cycle"],
        End::Stopped => ["Stopped", "stopped", "stop"],
    }
}
