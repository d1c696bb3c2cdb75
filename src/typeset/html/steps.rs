//! What the page tells of each step: its phrase, its rule and its contexts.
//!
//! Invariant: a context is one change to an earlier one, so the page is linear in the proof.

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::print::Printer;
use crate::proof::{Long, Proof};
use crate::stack::deep;
use crate::term::{Change, Constructor, Context, Term};
use crate::text::Span;
use crate::typeset::formula::Formula;

#[derive(Default, Serialize)]
pub(super) struct Steps {
    steps: Vec<Step>,
    contexts: Vec<Entry>,
    #[serde(rename = "ruleNames")]
    rule_names: Vec<String>,
    /// The place in `contexts`, by address.
    #[serde(skip)]
    known: FxHashMap<usize, usize>,
}

#[derive(Serialize)]
struct Step {
    /// The line after the last of those above it.
    end: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    span: Option<[u32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<usize>,
    /// Each by its name and its place in `contexts`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    contexts: Vec<(Formula, usize)>,
    /// Whether it failed, or something that is left out above it did.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    fails: bool,
}

#[derive(Serialize)]
struct Entry {
    parent: Option<usize>,
    change: &'static str,
    bindings: Vec<[Formula; 2]>,
}

/// Turns offsets in bytes into JavaScript's, which count UTF-16.
pub(super) struct Offsets(Vec<u32>);

/// Columns of a bound value.
const VALUE_WIDTH: usize = 48;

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

impl Steps {
    pub fn new(proof: &mut Proof<'_, '_>, offsets: &Offsets) -> Self {
        let mut all = Self::default();
        for line in proof.lines() {
            let (named, step) = (proof.judgment(line, Long::Shortened), proof.step(line));
            let printer = proof.printer();
            let contexts = step.slots().iter().zip(named.children()).filter_map(|(slot, name)| {
                Some((formula(printer, &name), all.context(printer, slot.context()?)))
            });
            let mut contexts: Vec<_> = contexts.collect();
            contexts.dedup_by(|a, b| a.0 == b.0);
            // A step without a phrase of its own takes its conclusion's, on the page.
            let span = proof.subject(line).and_then(Term::span);
            let rule = proof.rule_name(line).map(|name| all.rule(name));
            all.steps.push(Step {
                end: proof.end(line),
                span: span.map(|it| offsets.of(it)),
                rule,
                contexts,
                fails: step.failed() || proof.is_elided(line) && step.has_failure(),
            });
        }
        all
    }

    pub fn cites(&self, rule: &str) -> bool {
        self.rule_names.iter().any(|it| it == rule)
    }

    fn rule(&mut self, name: &str) -> usize {
        self.rule_names.iter().position(|it| it == name).unwrap_or_else(|| {
            self.rule_names.push(name.to_owned());
            self.rule_names.len() - 1
        })
    }

    fn context<'a>(&mut self, printer: &Printer<'_, 'a>, context: &Context<'a>) -> usize {
        if let Some(&index) = self.known.get(&context.address()) {
            return index;
        }
        let pair = |key, value| [formula(printer, key), formula(printer, value)];
        let (parent, change, bindings) = match context.history() {
            Some((parent, Change::Extend(key, value))) => {
                (Some(parent), "extend", vec![pair(key, value)])
            }
            Some((parent, Change::Update(key, value))) => {
                (Some(parent), "update", vec![pair(key, value)])
            }
            Some((parent, Change::Open)) => (Some(parent), "open", Vec::new()),
            Some((parent, Change::Close)) => (Some(parent), "close", Vec::new()),
            Some((_, Change::Intersect(_))) | None => {
                let all = context.bindings().map(|it| pair(&it.declaration.key, &it.value));
                (None, "extend", all.collect::<Vec<_>>().into_iter().rev().collect())
            }
        };
        let parent = parent.map(|parent| deep(|| self.context(printer, parent)));
        self.known.insert(context.address(), self.contexts.len());
        self.contexts.push(Entry { parent, change, bindings });
        self.contexts.len() - 1
    }
}

fn formula<'a>(printer: &Printer<'_, 'a>, term: &Term<'a>) -> Formula {
    let short = without_contexts(printer, &printer.shortened(term, VALUE_WIDTH));
    Formula::from(&printer.styled(&short))
}

/// A closure's context would print whole, with those of the closures in it.
fn without_contexts<'a>(printer: &Printer<'_, 'a>, term: &Term<'a>) -> Term<'a> {
    match printer.resolve(term) {
        Term::Context(context) if context.size() > 0 => Term::constant(Constructor::ELLIPSIS),
        built @ Term::Built(_) => {
            Term::build(built.head(), built.children().map(|it| without_contexts(printer, &it)))
        }
        plain => plain.clone(),
    }
}
