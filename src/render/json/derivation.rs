//! Writes a report as JSON, with its derivation as a flat list of nodes.
//!
//! Invariant: the nodes say what the outline's lines say, so the output is linear and loses nothing.

use std::cell::RefCell;
use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::{Document, Region, verdict};
use crate::render::proof::{Long, Options, Proof};
use crate::{Report, Session, Source, Verdict};

/// The `kind` of these documents.
pub(crate) const KIND: &str = "derivation";

#[derive(Serialize)]
struct Body<'b, 'p, 'a> {
    accepted: bool,
    verdict: &'static str,
    outputs: Vec<String>,
    #[serde(serialize_with = "nodes")]
    nodes: &'b Shared<'p, 'a>,
    #[serde(serialize_with = "definitions")]
    definitions: &'b Shared<'p, 'a>,
}

/// Two fields stream from one proof: writing the nodes gives the names that the definitions define.
type Shared<'p, 'a> = RefCell<Option<Proof<'p, 'a>>>;

#[derive(Serialize)]
struct JsonStep<'a> {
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
    // An exercise tells nothing of its answer.
    let (told, diagnostics) = match options.holes && report.derivation.is_some() {
        true => (Verdict::Unknown, &[][..]),
        false => (report.verdict, &report.diagnostics[..]),
    };
    let (accepted, printer) = (told == Verdict::Accepted, session.printer().ascii(options.ascii));
    // What gets a name must not depend on the terminal that the command ran in.
    let options = Options { width: Options::default().width, all_steps: true, ..options.clone() };
    let prepare = |derivation| Proof::new(session, derivation, source, &options);
    let mut proof =
        report.derivation.as_ref().map(prepare).transpose().map_err(io::Error::other)?;
    proof.iter_mut().for_each(Proof::print_for_verifying);
    let proof = RefCell::new(proof);
    let outputs = report.outputs.iter().filter(|_| accepted);
    let body = Body {
        accepted,
        verdict: verdict(told),
        outputs: outputs.map(|output| printer.text(output)).collect(),
        nodes: &proof,
        definitions: &proof,
    };
    Document::new(KIND, session.language(), source.name(), diagnostics, body).write(out)
}

fn nodes<S: Serializer>(proof: &Shared<'_, '_>, serializer: S) -> Result<S::Ok, S::Error> {
    let mut proof = proof.borrow_mut();
    serializer
        .collect_seq(proof.iter_mut().flat_map(|proof| proof.lines().map(|line| node(proof, line))))
}

fn definitions<S: Serializer>(proof: &Shared<'_, '_>, serializer: S) -> Result<S::Ok, S::Error> {
    let mut proof = proof.borrow_mut();
    serializer.collect_seq((0..).map_while(|index| definition(proof.as_mut()?, index)))
}

fn node<'a>(proof: &mut Proof<'_, 'a>, line: usize) -> JsonStep<'a> {
    let mut judgment = String::with_capacity(128);
    proof.append_judgment(line, Long::Named, &mut judgment);
    JsonStep {
        rule: proof.rule_name(line),
        judgment,
        span: proof.span(line).map(|span| Region::new(proof.source(), span)),
        premises: proof.premises(line).collect(),
        failed: proof.failed(line),
        elided: proof.is_elided(line),
    }
}

fn definition(proof: &mut Proof<'_, '_>, index: usize) -> Option<Definition> {
    let definition = proof.definition(index)?;
    let name = definition.left_side(proof.printer()).text().to_owned();
    Some(Definition { name, meaning: proof.printer().text(&definition.meaning) })
}
