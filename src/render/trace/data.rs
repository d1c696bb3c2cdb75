//! Traces and reduction graphs for other programs: JSON, and Graphviz's DOT.

use std::io::{self, Write};

use serde::Serialize;

use super::lines::{Line, Lines};
use super::words;
use crate::core::term::Term;
use crate::render::json::{Document, verdict};
use crate::render::proof::Options;
use crate::session::{End, Graph, Trace};
use crate::text::escape;
use crate::{Language, Session, Source, limits};

#[derive(Serialize)]
struct Body<'b> {
    verdict: &'static str,
    relation: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    repeats: Option<usize>,
    terms: Vec<Node>,
    steps: Vec<Step<'b>>,
}

#[derive(Serialize)]
struct Node {
    text: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    shortened: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    redex: Option<[usize; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    end: Option<&'static str>,
}

#[derive(Serialize)]
struct Step<'s> {
    from: usize,
    to: usize,
    rule: &'s str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    labels: Vec<String>,
}

impl Node {
    fn new(Line { text, redex, is_shortened }: Line, end: Option<End>) -> Self {
        let characters = |bytes: usize| text.text()[..bytes].chars().count();
        Self {
            redex: (!redex.is_empty()).then(|| [redex.start, redex.end].map(characters)),
            text: text.text().to_owned(),
            shortened: is_shortened,
            end: end.map(|end| words(end)[1]),
        }
    }
}

pub(super) fn write_trace<'a>(
    mut lines: Lines<'_, 'a>,
    language: &Language,
    trace: &Trace<'_, 'a>,
    source: &Source,
    out: &mut dyn Write,
) -> io::Result<()> {
    // The last term matters most, so it has the first claim to the room.
    let last = Node::new(lines.at(&trace.last, true), Some(trace.end));
    let terms = trace.steps.iter().map(|step| Node::new(lines.before(step, true), None));
    let terms = terms.chain([last]).collect();
    let steps = trace.steps.iter().enumerate().map(|(from, step)| {
        let labels = trace.reduction.labels.iter().map(|&slot| step.judgment.child(slot));
        let rule = &*language.rules().rule(step.rule).name;
        Step { from, to: from + 1, rule, labels: texts(&lines, labels) }
    });
    let body = Body {
        verdict: verdict(trace.report.verdict),
        relation: language.grammar().shape(trace.reduction.form),
        repeats: if let End::Cycle(first) = trace.end { Some(first) } else { None },
        terms,
        steps: steps.collect(),
    };
    Document::new("trace", language, source.name(), &trace.report.diagnostics, body).write(out)
}

pub(super) fn write_graph<'a>(
    lines: Lines<'_, 'a>,
    language: &Language,
    graph: &Graph<'_, 'a>,
    source: &Source,
    out: &mut dyn Write,
) -> io::Result<()> {
    let body = graph.body(lines, language, true);
    Document::new("graph", language, source.name(), &graph.report.diagnostics, body).write(out)
}

fn texts<'a>(lines: &Lines<'_, 'a>, labels: impl Iterator<Item = Term<'a>>) -> Vec<String> {
    labels.map(|label| lines.printer.brief(&label, lines.width)).collect()
}

impl<'a> Graph<'_, 'a> {
    fn body<'l>(&self, mut lines: Lines<'_, 'a>, language: &'l Language, whole: bool) -> Body<'l> {
        let mut ends = self.ends.iter().peekable();
        let terms = self.graph.nodes.iter().enumerate().map(|(number, term)| {
            let end = ends.next_if(|(own, _)| *own == number).map(|&(_, end)| end);
            Node::new(lines.at(term, whole), end)
        });
        let (terms, lines) = (terms.collect(), &lines);
        let steps = self.graph.edges.iter().enumerate().flat_map(|(from, edges)| {
            edges.iter().map(move |edge| Step {
                from,
                to: edge.target,
                rule: &language.rules().rule(edge.rule).name,
                labels: texts(lines, edge.labels.iter().cloned()),
            })
        });
        Body {
            verdict: verdict(self.report.verdict),
            relation: language.grammar().shape(self.reduction.form),
            repeats: None,
            terms,
            steps: steps.collect(),
        }
    }

    /// Writes it in Graphviz's DOT, with terms shortened to the options' width.
    pub fn write_dot(
        &self,
        session: &Session<'a>,
        options: &Options,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let (printer, reduction) = (session.printer().ascii(options.ascii), self.reduction);
        let width = options.width.min(limits::TRACE_COLUMNS);
        let body =
            self.body(Lines { printer, reduction, width, room: 0 }, session.language(), false);
        writeln!(out, "digraph {{\n  node [shape=box];")?;
        for (number, Node { text, end, .. }) in body.terms.iter().enumerate() {
            let style = match *end {
                Some("stuck" | "fault") => ", color=red, style=dashed",
                Some(_) => ", peripheries=2",
                None if number >= self.graph.edges.len() => ", style=dotted",
                None if number == 0 => ", style=bold",
                None => "",
            };
            writeln!(out, "  {number} [label={}{style}];", quoted(text))?;
        }
        for Step { from, to, rule, labels } in body.steps {
            let label = labels.iter().fold(rule.to_owned(), |text, own| format!("{text} {own}"));
            writeln!(out, "  {from} -> {to} [label={}];", quoted(&label))?;
        }
        writeln!(out, "}}")
    }
}

/// A DOT string that shows as the text. Graphviz reads backslashes and HTML's entities in labels.
fn quoted(text: &str) -> String {
    let text = escape::line(text).replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;");
    format!("\"{text}\"")
}
