//! What the viewer shows of each step: its judgment, its phrase, its rule and its contexts.

use serde::Serialize;

use super::contexts::Contexts;
use super::json::Object;
use crate::Language;
use crate::render::proof::Proof;
use crate::render::proof::sheet::Sheet;
use crate::render::typeset::blocks::{self, Tree};
use crate::render::typeset::formula::Formula;
use crate::render::typeset::handout;
use crate::render::typeset::layout::Room;
use crate::text::{Span, Styled};

#[derive(Serialize)]
struct Step {
    judgment: Formula,
    /// The line after the last of those above it.
    end: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    span: Option<[u32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    contexts: Vec<usize>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    elided: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    failed: bool,
    #[serde(rename = "hasFailure", skip_serializing_if = "std::ops::Not::not")]
    has_failure: bool,
}

#[derive(Serialize)]
struct Rule<'a> {
    #[serde(skip)]
    name: &'a str,
    label: Formula,
    /// A hole has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    figure: Option<Tree>,
}

/// How wide a line is, if its judgment is not wrapped.
pub(super) struct Widths {
    pub judgment: u32,
    /// What the rule's name adds to its bar, if it has one.
    pub label: Option<u32>,
}

/// Turns offsets in bytes into JavaScript's, which count UTF-16.
pub(super) struct Offsets(Vec<u32>);

/// The room for the selected step's rule.
const RULE_ROOM: Room = Room { width: 2800, height: 0 };

impl Offsets {
    pub fn new(text: &str) -> Self {
        let mut offsets = vec![0];
        for character in text.chars() {
            let end = offsets[offsets.len() - 1] + character.len_utf16() as u32;
            offsets.extend(std::iter::repeat_n(end, character.len_utf8()));
        }
        Self(offsets)
    }

    pub fn of(&self, span: Span) -> [u32; 2] {
        [span.start, span.end].map(|offset| self.0[(offset as usize).min(self.0.len() - 1)])
    }
}

/// Writes the steps, with the rules and the contexts that they refer to, and measures them.
pub(super) fn write(
    language: &Language,
    proof: &mut Proof<'_, '_>,
    offsets: &Offsets,
    room: Room,
    data: &mut Object,
) -> Vec<Widths> {
    let (mut rules, mut overhangs) = (Vec::<Rule>::new(), Vec::new());
    let (mut contexts, mut widths, mut text) = (Contexts::default(), Vec::new(), Styled::default());
    let steps = proof.lines().map(|line| {
        proof.marked_judgment(line, "  ", &mut text);
        let judgment = Formula::from(&text);
        let rule = proof.rule_name(line).map(|name| {
            rules.iter().position(|rule| rule.name == name).unwrap_or_else(|| {
                let label = blocks::label(name, room);
                overhangs.push(blocks::overhang(&label));
                rules.push(Rule { name, label, figure: None });
                rules.len() - 1
            })
        });
        widths.push(Widths { judgment: judgment.width(), label: rule.map(|rule| overhangs[rule]) });
        Step {
            judgment,
            end: proof.end(line),
            span: proof.span(line).map(|span| offsets.of(span)),
            rule,
            contexts: contexts.of_line(proof, line),
            elided: proof.is_elided(line),
            failed: proof.failed(line),
            has_failure: proof.has_failure(line),
        }
    });
    data.list("steps", steps);
    for figure in Sheet::new(language, false).sections.iter().flat_map(|section| &section.rules) {
        if let Some(rule) = rules.iter_mut().find(|rule| rule.name == figure.name) {
            rule.figure = Some(handout::rule(figure, RULE_ROOM));
        }
    }
    data.field("rules", rules);
    data.field("contexts", contexts.changes);
    widths
}
