//! The contexts of a proof's steps, and those inside their values, such as arrays.
//!
//! Invariant: a context is one change to an earlier one, so the page is linear in the proof.

use std::iter;

use serde::Serialize;

use crate::core::term::{ByAddress, Change, Constructor, Context, Term};
use crate::render::proof::Proof;
use crate::render::typeset::formula::Formula;
use crate::stack::deep;
use crate::syntax::print::abbreviation;

#[derive(Default)]
pub(super) struct Contexts {
    pub changes: Vec<ContextChange>,
    /// The place in `changes`, by address.
    known: ByAddress<usize>,
}

#[derive(Serialize)]
pub(super) struct ContextChange {
    /// What the proof calls it, if a step has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<Formula>,
    parent: Option<usize>,
    change: &'static str,
    bindings: Vec<Binding>,
}

#[derive(Serialize)]
struct Binding {
    key: Formula,
    value: Vec<ValuePart>,
    /// Whether its key is a name that the rules gave, and not the program.
    #[serde(rename = "builtIn", skip_serializing_if = "std::ops::Not::not")]
    is_built_in: bool,
}

#[derive(Serialize)]
#[serde(untagged)]
enum ValuePart {
    Text(Formula),
    /// Its place in the changes.
    Context(usize),
}

/// Columns of a bound value, apart from the contexts inside it.
const VALUE_WIDTH: usize = 400;

/// The first index of the names that stand in for inner contexts. No proof counts so far.
const PLACEHOLDER: u32 = 1 << 24;

impl Contexts {
    /// The places of a line's contexts. The line must have been printed, so that they have names.
    pub fn of_line(&mut self, proof: &mut Proof<'_, '_>, line: usize) -> Vec<usize> {
        let (terms, mut places) = (proof.terms(line).to_vec(), Vec::new());
        for context in terms.iter().filter_map(Term::context) {
            let place = self.place(proof, context);
            self.changes[place].name.get_or_insert_with(|| {
                let name = proof.context_name(context);
                kept(Formula::from(&proof.printer().styled(&name)))
            });
            places.push(place);
        }
        places.dedup_by_key(|place| &self.changes[*place].name);
        places
    }

    fn place<'a>(&mut self, proof: &Proof<'_, 'a>, context: &Context<'a>) -> usize {
        // The oldest comes first, in a loop, since a browser's stack cannot grow.
        let lineage = iter::successors(Some(context), |own| parent_of(own));
        let unplaced: Vec<_> =
            lineage.take_while(|own| self.known.get(own.address()).is_none()).collect();
        for ancestor in unplaced.into_iter().skip(1).rev() {
            self.place_after_parent(proof, ancestor);
        }
        self.place_after_parent(proof, context)
    }

    fn place_after_parent<'a>(&mut self, proof: &Proof<'_, 'a>, context: &Context<'a>) -> usize {
        if let Some(&place) = self.known.get(context.address()) {
            return place;
        }
        let (change, mut pairs) = match context.history() {
            Some((_, Change::Extend(key, value))) => ("extend", vec![(key, value)]),
            Some((_, Change::Update(key, value))) => ("update", vec![(key, value)]),
            Some((_, Change::Open)) => ("open", Vec::new()),
            Some((_, Change::Close)) => ("close", Vec::new()),
            Some((_, Change::Intersect(_, _))) | None => {
                let all = context.bindings().map(|own| (&own.declaration.key, &own.value));
                ("extend", all.collect())
            }
        };
        pairs.reverse();
        let parent = parent_of(context).and_then(|own| self.known.get(own.address()).copied());
        let binding = |(key, value): (&Term<'a>, &Term<'a>)| Binding {
            key: kept(Formula::from(&proof.printer().styled(key))),
            value: deep(|| self.value(proof, value)),
            is_built_in: key.head() == Constructor::NAME && key.span().is_none(),
        };
        let bindings = pairs.into_iter().map(binding).collect();
        self.known.insert(context.address(), self.changes.len());
        self.changes.push(ContextChange { name: None, parent, change, bindings });
        self.changes.len() - 1
    }

    /// A value's text, cut open at each context inside it.
    fn value<'a>(&mut self, proof: &Proof<'_, 'a>, value: &Term<'a>) -> Vec<ValuePart> {
        let (printer, mut inner) = (proof.printer(), Vec::new());
        let term = with_placeholders(proof, &printer.shortened(value, VALUE_WIDTH), &mut inner);
        let text = printer.styled(&term);
        let found = inner.iter().filter_map(|(name, context)| {
            let start = text.text().find(name.as_str())?;
            Some((start..start + name.len(), context))
        });
        let mut found: Vec<_> = found.collect();
        found.sort_by_key(|(bytes, _)| bytes.start);
        let part = |start: usize, end: usize| {
            ValuePart::Text(kept(Formula::of_runs(text.runs_in(start..end), end - start)))
        };
        let (mut parts, mut done) = (Vec::new(), 0);
        for (bytes, context) in found {
            parts.extend([part(done, bytes.start), ValuePart::Context(self.place(proof, context))]);
            done = bytes.end;
        }
        parts.push(part(done, text.text().len()));
        parts
    }
}

/// The context that this one is a change to. An intersection is listed whole.
fn parent_of<'c, 'a>(context: &'c Context<'a>) -> Option<&'c Context<'a>> {
    let (parent, change) = context.history()?;
    (!matches!(change, Change::Intersect(_, _))).then_some(parent)
}

/// A term with a name in place of each context that has bindings. Adds both to `inner`.
fn with_placeholders<'a>(
    proof: &Proof<'_, 'a>,
    term: &Term<'a>,
    inner: &mut Vec<(String, Context<'a>)>,
) -> Term<'a> {
    let printer = proof.printer();
    match printer.resolve(term) {
        Term::Context(context) if context.size() > 0 => {
            let sort = proof.rules().grammar.production(context.head()).sort;
            let name = abbreviation(sort, PLACEHOLDER + inner.len() as u32);
            inner.push((printer.text(&name), context.clone()));
            name
        }
        built @ Term::Built(_) => {
            let children = built.children().map(|child| with_placeholders(proof, &child, inner));
            Term::build(built.head(), children)
        }
        plain => plain.clone(),
    }
}

fn kept(mut formula: Formula) -> Formula {
    formula.0.shrink_to_fit();
    formula
}
