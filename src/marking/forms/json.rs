//! Reads the nodes and definitions of a JSON derivation.
//!
//! What the document claims, such as `accepted`, is never read: only its steps count.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::value::RawValue;
use typed_arena::Arena;

use crate::marking::written::{Definition, Line, Reason, Text, Transcript};
use crate::render::json::{DERIVATION, VERSION};
use crate::text::wording::quoted;
use crate::text::{Diagnostic, Source, Span, composed};

/// What every version has, so that a later one is told from a faulty one.
#[derive(Deserialize)]
struct Envelope<'s> {
    #[serde(borrow)]
    version: &'s RawValue,
    kind: Option<String>,
    language: Option<&'s RawValue>,
}

/// Strings are kept raw, which is how their places are known.
#[derive(Deserialize)]
struct Document<'s> {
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
    #[serde(default)]
    failed: bool,
}

#[derive(Deserialize)]
#[serde(expecting = "a definition")]
struct RawDefinition<'s> {
    #[serde(borrow)]
    name: &'s RawValue,
    meaning: &'s RawValue,
}

/// The language that a document names, if it is a derivation of a known version.
pub(super) fn language(source: &Source) -> Result<Option<String>, Diagnostic> {
    let written = &Transcript::new(source);
    let Envelope { version, kind, language } = parse(written)?;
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
    Ok(language.and_then(|name| serde_json::from_str(name.get()).ok()))
}

pub(super) fn read<'s>(
    source: &'s Source,
    arena: &'s Arena<u8>,
) -> Result<Transcript<'s>, Diagnostic> {
    let mut written = Transcript { has_nodes: true, roots: vec![0], ..Transcript::new(source) };
    let document: Document = parse(&written)?;
    written.within_limit(document.nodes.len() + document.definitions.len(), Span::default())?;
    let text = |raw| text(source, arena, raw);
    for RawStep { rule, judgment, premises, elided, failed } in document.nodes {
        let reason = match rule.map(text).transpose()? {
            None => Reason::None,
            Some(rule) if elided || rule.words == "?" => Reason::Hole(rule.span),
            Some(rule) => Reason::Rule(rule),
        };
        let premises = premises.into();
        written.lines.push(Line { claim: text(judgment)?, reason, premises, fails: failed });
    }
    for RawDefinition { name, meaning } in document.definitions {
        written.definitions.push(Definition { name: text(name)?, meaning: text(meaning)? });
    }
    check_tree(&mut written)?;
    Ok(written)
}

fn parse<'s, T: Deserialize<'s>>(written: &Transcript<'s>) -> Result<T, Diagnostic> {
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

fn text<'s>(
    source: &Source,
    arena: &'s Arena<u8>,
    raw: &'s RawValue,
) -> Result<Text<'s>, Diagnostic> {
    let (raw, span) = (raw.get(), source.span_of(raw.get()));
    // A string can be borrowed unless it has escapes.
    let words = serde_json::from_str(raw)
        .map(Cow::Borrowed)
        .or_else(|_| serde_json::from_str(raw).map(Cow::Owned))
        .map_err(|_| Transcript::new(source).malformed(span, "expected a string"))?;
    Ok(match composed(words) {
        Cow::Borrowed(words) => Text::of(source, words),
        Cow::Owned(words) => Text::made(arena.alloc_str(&words), span),
    })
}

fn check_tree(written: &mut Transcript<'_>) -> Result<(), Diagnostic> {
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
    written.roots.extend((1..count).filter(|&index| !is_used[index]));
    Ok(())
}
