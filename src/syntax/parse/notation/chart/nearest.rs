//! Finds the judgment or side condition that a text comes nearest to, and what differs.
//!
//! It is an edit distance between a form's parts and the text's words, in which any phrase of the
//! chart that fits a slot is a match.

use super::Chart;
use crate::core::grammar::{Derived, Production, Role, SortId, Symbol};
use crate::core::term::Constructor;
use crate::syntax::parse::notation::lattice::Kind;
use crate::syntax::parse::notation::{Difference, Nearest};
use crate::text::Span;

/// A larger chart is not searched, since each form visits all of it.
const MOST_ITEMS: usize = 100_000;

/// A form that differs in more places is not near.
const MOST_DIFFERENCES: usize = 3;

// What each difference costs. Words that fit nowhere cost by their number.
const MISSING: u32 = 8;
const MISSING_TOO: u32 = 3;
const REPLACED: u32 = 10;
const STRAY: u32 = 6;
const STRAY_WORD: u32 = 3;

/// A way to account for the text up to some place.
#[derive(Clone, Copy, Default)]
struct Alignment {
    cost: u32,
    count: usize,
    differences: [Option<Difference>; MOST_DIFFERENCES],
}

/// The cheapest alignment that ends at each place.
type Row = Vec<Option<Alignment>>;

impl Alignment {
    fn with(mut self, difference: Difference, cost: u32) -> Option<Self> {
        *self.differences.get_mut(self.count)? = Some(difference);
        Some(Self { cost: self.cost + cost, count: self.count + 1, ..self })
    }

    /// Adds a missing part. Several in one place are little worse than one.
    fn without(self, part: Difference) -> Option<Self> {
        let last = self.differences.iter().flatten().next_back();
        let is_adjacent = last.is_some_and(|last| last.is_one_gap_with(&part));
        self.with(part, if is_adjacent { MISSING_TOO } else { MISSING })
    }

    /// Adds a word to its last difference.
    fn widened(mut self, word: Span) -> Self {
        if let Some(Difference { found: Some(span), .. }) = &mut self.differences[self.count - 1] {
            *span = span.join(word);
        }
        Self { cost: self.cost + STRAY_WORD, ..self }
    }
}

fn relax(best: &mut Option<Alignment>, candidate: Option<Alignment>) {
    *best = best.iter().copied().chain(candidate).min_by_key(|alignment| alignment.cost);
}

impl Chart<'_> {
    pub fn nearest(&self) -> Option<Nearest> {
        if self.items.len() + self.lattice.end() > MOST_ITEMS {
            return None;
        }
        let forms = self.grammar.sort(SortId::PREMISE).productions.iter().copied();
        let forms = forms.filter(|&form| self.is_candidate(self.grammar.production(form)));
        let aligned = forms.filter_map(|form| Some((form, self.align(form)?)));
        let (form, alignment) = aligned.min_by_key(|(_, alignment)| alignment.cost)?;
        let differences = alignment.differences.into_iter().flatten().collect();
        Some(Nearest { form, differences })
    }

    /// Any two phrases fill the slots of `a = b`, so such a form is near only if its token is there.
    /// The same goes for one that gives way to others.
    fn is_candidate(&self, form: &Production) -> bool {
        let is_written = |token| {
            (0..self.lattice.end())
                .any(|place| self.lattice.token(place, Some(token)).next().is_some())
        };
        !form.removed
            && !form.parts.is_empty()
            && !form.slots.iter().any(|&sort| self.is_unnamed_set(sort))
            && !matches!(form.role, Role::Derived(Derived::Connective(_)))
            && (!form.slots.contains(&SortId::ANY) && form.penalty == 0
                || form.symbols().filter_map(Symbol::token).any(is_written))
    }

    fn align(&self, form: Constructor) -> Option<Alignment> {
        let mut row: Row = vec![None; self.lattice.end() + 1];
        row[0] = Some(Alignment::default());
        for (part, symbol) in self.grammar.production(form).symbols().enumerate() {
            let may_be_omitted = self.notation.omitted(self.grammar, form, part).is_some();
            row = self.past(&self.past_stray_words(row), symbol, may_be_omitted);
        }
        self.past_stray_words(row).pop()?
    }

    /// The alignments after one more part of the form.
    fn past(&self, row: &Row, wanted: Symbol, may_be_omitted: bool) -> Row {
        let mut next = match wanted {
            Symbol::Slot(_) => self.runs(row, Some(wanted)),
            Symbol::Token(_) => vec![None; row.len()],
        };
        for (place, &before) in row.iter().enumerate() {
            let Some(before) = before else { continue };
            let words = self.lattice.at(place);
            let next_word = words.first().map(|word| word.span);
            let difference = Difference { wanted: Some(wanted), found: None, before: next_word };
            let omitted = if may_be_omitted { Some(before) } else { before.without(difference) };
            relax(&mut next[place], omitted);
            match wanted {
                Symbol::Token(token) => {
                    for word in words {
                        let replaced = Difference { found: Some(word.span), ..difference };
                        let is_same = word.kind == Kind::Token(token);
                        let after =
                            if is_same { Some(before) } else { before.with(replaced, REPLACED) };
                        relax(&mut next[word.end], after);
                    }
                }
                Symbol::Slot(sort) => {
                    let items = self.items[self.starts[place].clone()].iter();
                    for item in items.filter(|item| self.accepts(sort, item)) {
                        relax(&mut next[item.end], Some(before));
                    }
                }
            }
        }
        next
    }

    fn past_stray_words(&self, mut row: Row) -> Row {
        for (place, stray) in self.runs(&row, None).into_iter().enumerate() {
            relax(&mut row[place], stray);
        }
        row
    }

    /// The alignments after one or more words that stand in the place of `wanted`, or of nothing.
    fn runs(&self, row: &Row, wanted: Option<Symbol>) -> Row {
        let mut runs: Row = vec![None; row.len()];
        for place in 0..self.lattice.end() {
            for word in self.lattice.at(place) {
                let first = Difference { wanted, found: Some(word.span), before: None };
                let longer = runs[place].map(|run| run.widened(word.span));
                relax(&mut runs[word.end], longer);
                let begun = row[place].and_then(|before| before.with(first, STRAY + STRAY_WORD));
                relax(&mut runs[word.end], begun);
            }
        }
        runs
    }
}
