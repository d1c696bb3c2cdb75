//! Writes a report as JSON, with its derivation as a flat list of nodes.
//!
//! Invariant: the nodes say what the outline's lines say, so the output is linear and loses nothing.

use std::io::{self, Write};

use serde::Serialize;

use super::{Document, Region};
use crate::proof::{Long, Options, Proof};
use crate::term::Term;
use crate::{Report, Session, Source, Verdict};

/// The `kind` of these documents.
pub(crate) const KIND: &str = "derivation";

#[derive(Serialize)]
struct Body<'a> {
    accepted: bool,
    verdict: &'static str,
    outputs: Vec<String>,
    nodes: Vec<Node<'a>>,
    definitions: Vec<Definition>,
}

#[derive(Serialize)]
struct Node<'a> {
    rule: Option<&'a str>,
    judgment: String,
    span: Option<Region>,
    premises: Vec<usize>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    failed: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    elided: bool,
}

#[derive(Serialize)]
struct Definition {
    name: String,
    meaning: String,
}

/// Writes a report as one line of JSON. A report without a derivation has no nodes.
pub fn write_report<'a>(
    session: &Session<'a>,
    report: &Report<'a>,
    source: &Source,
    options: &Options,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (accepted, printer) =
        (report.verdict == Verdict::Accepted, session.printer().ascii(options.ascii));
    let mut body = Body {
        accepted,
        verdict: match report.verdict {
            Verdict::Accepted => "accepted",
            Verdict::Rejected => "rejected",
            Verdict::Unknown => "unknown",
        },
        outputs: report.outputs.iter().filter(|_| accepted).map(|it| printer.text(it)).collect(),
        nodes: Vec::new(),
        definitions: Vec::new(),
    };
    if let Some(derivation) = &report.derivation {
        // What gets a name must not depend on the terminal that the command ran in.
        let options = Options { width: Options::default().width, ..options.clone() };
        let mut proof =
            Proof::new(session, derivation, source, &options).map_err(io::Error::other)?;
        body.nodes = proof.lines().map(|line| node(&mut proof, line)).collect();
        body.definitions = (0..).map_while(|index| definition(&mut proof, index)).collect();
    }
    Document::new(KIND, session.language(), source.name(), &report.diagnostics, body).write(out)
}

fn node<'a>(proof: &mut Proof<'_, 'a>, line: usize) -> Node<'a> {
    let judgment = proof.judgment(line, Long::Named);
    Node {
        rule: proof.rule_name(line),
        judgment: proof.printer().text(&judgment),
        span: proof.subject(line).and_then(Term::span).map(|it| Region::new(proof.source(), it)),
        premises: proof.premises(line).collect(),
        failed: proof.step(line).failed(),
        elided: proof.is_elided(line),
    }
}

fn definition(proof: &mut Proof<'_, '_>, index: usize) -> Option<Definition> {
    let definition = proof.definition(index)?;
    let text = |term| proof.printer().text(term);
    Some(Definition { name: text(&definition.name), meaning: text(&definition.meaning) })
}
