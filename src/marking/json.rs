//! Reads the nodes and definitions of a JSON derivation.
//!
//! What the document claims, such as `accepted`, is never read: only its steps count.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::written::{Definition, Line, Reason, Text, Written};
use crate::render::json::{DERIVATION, VERSION};
use crate::text::wording::quoted;
use crate::text::{Diagnostic, Span, composed};

/// What every version has, so that a later one is told from a faulty one.
#[derive(Deserialize)]
struct Envelope<'s> {
    #[serde(borrow)]
    version: &'s RawValue,
    kind: Option<String>,
}

/// Strings are kept raw, which is how their places are known.
#[derive(Deserialize)]
struct Document<'s> {
    language: Option<String>,
    #[serde(borrow)]
    nodes: Vec<RawStep<'s>>,
    #[serde(borrow, default)]
    definitions: Vec<RawDefinition<'s>>,
}

#[derive(Deserialize)]
#[serde(expecting = "a node")]
struct RawStep<'s> {
    #[serde(borrow)]
    rule: Option<&'s RawValue>,
    judgment: &'s RawValue,
    #[serde(default)]
    premises: Vec<usize>,
    #[serde(default)]
    elided: bool,
}

#[derive(Deserialize)]
#[serde(expecting = "a definition")]
struct RawDefinition<'s> {
    #[serde(borrow)]
    name: &'s RawValue,
    meaning: &'s RawValue,
}

pub(super) fn read(written: &mut Written<'_>) -> Result<(), Diagnostic> {
    let Envelope { version, kind } = parse(written)?;
    let span = written.source.span_of(version.get());
    match version.get().parse::<u32>() {
        Ok(VERSION) => {}
        Ok(_) => return Err(written.too_new(span, version.get(), VERSION)),
        Err(_) => return Err(written.malformed(span, "the version must be a whole number")),
    }
    if let Some(kind) = kind.filter(|kind| kind != DERIVATION) {
        let message = format!("this document's kind is {}, not `{DERIVATION}`", quoted(&kind));
        return Err(written.malformed(Span::default(), message));
    }
    let document: Document = parse(written)?;
    written.within_limit(document.nodes.len() + document.definitions.len(), Span::default())?;
    written.language = document.language.map(Cow::Owned);
    for RawStep { rule, judgment, premises, elided } in document.nodes {
        let reason = match rule.map(|rule| text(written, rule)).transpose()? {
            None => Reason::None,
            Some(rule) if elided || rule.words == "?" => Reason::Hole(rule.span),
            Some(rule) => Reason::Rule(rule),
        };
        written.lines.push(Line { claim: text(written, judgment)?, reason, premises });
    }
    for RawDefinition { name, meaning } in document.definitions {
        let (name, meaning) = (text(written, name)?, text(written, meaning)?);
        written.definitions.push(Definition { name, meaning });
    }
    check_tree(written)
}

fn parse<'s, T: Deserialize<'s>>(written: &Written<'s>) -> Result<T, Diagnostic> {
    let source = written.source;
    serde_json::from_str(source.text()).map_err(|error| {
        let line = source.line(error.line()).unwrap_or_default().range();
        let offset = (line.start + error.column().saturating_sub(1)).min(line.end);
        let offset = source.text().floor_char_boundary(offset);
        let place = format!(" at line {} column {}", error.line(), error.column());
        let reason = error.to_string().replace(&place, "");
        written
            .malformed(Span::new(offset, offset), format!("this is no JSON derivation: {reason}"))
    })
}

fn text<'s>(written: &Written<'s>, raw: &'s RawValue) -> Result<Text<'s>, Diagnostic> {
    let (raw, span) = (raw.get(), written.source.span_of(raw.get()));
    // A string can be borrowed unless it has escapes.
    let words = serde_json::from_str(raw)
        .map(Cow::Borrowed)
        .or_else(|_| serde_json::from_str(raw).map(Cow::Owned))
        .map_err(|_| written.malformed(span, "expected a string"))?;
    Ok(match composed(words) {
        Cow::Borrowed(words) => Text::of(written.source, words),
        words => Text { words, span },
    })
}

fn check_tree(written: &mut Written<'_>) -> Result<(), Diagnostic> {
    let count = written.lines.len();
    if count == 0 {
        return Err(written.malformed(Span::default(), "this document holds no derivation"));
    }
    let mut is_used = vec![false; count];
    for (index, line) in written.lines.iter().enumerate() {
        for &premise in &line.premises {
            let fault = match is_used.get_mut(premise) {
                None => "but there is no such node",
                Some(_) if premise == 0 => "but that is the root",
                Some(true) => "but that is a premise already",
                Some(is_used) => {
                    *is_used = true;
                    continue;
                }
            };
            let message = format!("node {index} has node {premise} as a premise, {fault}");
            return Err(written.malformed(line.claim.span, message));
        }
    }
    for unused in (1..count).filter(|&index| !is_used[index]) {
        written.warn_unused(written.lines[unused].claim.span);
    }
    Ok(())
}
