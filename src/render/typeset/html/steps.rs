//! What the page shows of each step: its phrase, its rule and its contexts.
//!
//! Invariant: a context is one change to an earlier one, so the page is linear in the proof.

use serde::Serialize;

use crate::core::term::{ByAddress, Change, Constructor, Context, Term};
use crate::render::proof::Proof;
use crate::render::typeset::formula::Formula;
use crate::stack::deep;
use crate::syntax::print::Printer;
use crate::text::Span;

#[derive(Default, Serialize)]
pub(super) struct Steps {
    steps: Vec<Step>,
    contexts: Vec<ContextChange>,
    #[serde(rename = "ruleNames")]
    rule_names: Vec<String>,
    /// The place in `contexts`, by address.
    #[serde(skip)]
    known: ByAddress<usize>,
}

#[derive(Serialize)]
struct Step {
    /// The line after the last of those above it.
    end: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    span: Option<[u32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<usize>,
    /// Their places in `contexts`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    contexts: Vec<usize>,
    /// Whether it failed, or something that is left out above it did.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    fails: bool,
}

#[derive(Serialize)]
struct ContextChange {
    /// What the proof calls it, if a step has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<Formula>,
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
            let (terms, mut contexts) = (proof.terms(line).to_vec(), Vec::new());
            for context in terms.iter().filter_map(Term::context) {
                let index = all.context(proof.printer(), context);
                all.contexts[index].name.get_or_insert_with(|| {
                    let name = proof.context_name(context);
                    formula(proof.printer(), &name)
                });
                contexts.push(index);
            }
            contexts.dedup_by_key(|index| &all.contexts[*index].name);
            // The page's script gives a step without a span that of its conclusion.
            let span = proof.subject(line).and_then(Term::span);
            let rule = proof.rule_name(line).map(|name| all.rule(name));
            all.steps.push(Step {
                end: proof.end(line),
                span: span.map(|span| offsets.of(span)),
                rule,
                contexts,
                fails: proof.failed(line) || proof.is_elided(line) && proof.has_failure(line),
            });
        }
        all
    }

    pub fn cites(&self, rule: &str) -> bool {
        self.rule_names.iter().any(|name| name == rule)
    }

    fn rule(&mut self, name: &str) -> usize {
        self.rule_names.iter().position(|known| known == name).unwrap_or_else(|| {
            self.rule_names.push(name.to_owned());
            self.rule_names.len() - 1
        })
    }

    fn context<'a>(&mut self, printer: &Printer<'_, 'a>, context: &Context<'a>) -> usize {
        if let Some(&index) = self.known.get(context.address()) {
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
            Some((_, Change::Intersect(_, _))) | None => {
                let all = context
                    .bindings()
                    .map(|binding| pair(&binding.declaration.key, &binding.value));
                (None, "extend", all.collect::<Vec<_>>().into_iter().rev().collect())
            }
        };
        let parent = parent.map(|parent| deep(|| self.context(printer, parent)));
        self.known.insert(context.address(), self.contexts.len());
        self.contexts.push(ContextChange { name: None, parent, change, bindings });
        self.contexts.len() - 1
    }
}

fn formula<'a>(printer: &Printer<'_, 'a>, term: &Term<'a>) -> Formula {
    let is_context = term.context().is_some_and(|context| context.size() > 0);
    let short = if is_context {
        Term::constant(Constructor::ELLIPSIS)
    } else {
        printer.abridged(term, VALUE_WIDTH)
    };
    let mut formula = Formula::from(&printer.styled(&short));
    formula.0.shrink_to_fit();
    formula
}
