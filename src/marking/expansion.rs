//! Checks that a `where` name builds no term that the text could not.
//!
//! A name for `a; b`, put before `; c`, would nest to the left, which no program does. Above the
//! root that can do no harm, since what is written there is only compared.

use rustc_hash::FxHashMap;

use crate::core::grammar::{Grammar, Role, SortId, Variable};
use crate::core::term::{Atom, Constructor, Names, Term};
use crate::engine::solver::Solver;
use crate::language::Language;
use crate::syntax::parse::notation::Vocabulary;
use crate::syntax::print::Printer;
use crate::text::{Span, symbols};

/// Why a term cannot stand in the root.
#[derive(Clone, Copy)]
pub(super) enum Flaw {
    OutOfRange,
    /// Written out, the name at this place would be read as something else.
    Misplaced(Span),
}

/// For each production, slot and constructor that has been asked about, whether it reads back.
#[derive(Default)]
pub(super) struct Expansions(FxHashMap<(Constructor, usize, Constructor), bool>);

struct Metavariables<'m>(&'m Grammar);

impl Vocabulary for Metavariables<'_> {
    fn variable(&mut self, word: &str) -> Option<(Variable, SortId)> {
        Some((Variable(0), self.0.sort_of(word)?))
    }

    fn is_name(&self, _: &Names, _: &str) -> bool {
        false
    }
}

impl Expansions {
    /// Whether the text of `value`, in a slot of the production `parent`, is read as `value`.
    pub fn reads_back<'a>(
        &mut self,
        language: &Language,
        solver: &mut Solver<'_, 'a>,
        (parent, slot): (Constructor, usize),
        value: &Term<'a>,
    ) -> bool {
        let grammar = language.grammar();
        let is_negative = value.atom().and_then(Atom::as_float).is_some_and(f64::is_sign_negative);
        let is_phrase = |head| {
            grammar.production(head).is_object() || matches!(grammar.role(head), Role::Judgment(_))
        };
        if !is_phrase(parent) || !(is_negative || value.arity() > 0 && is_phrase(value.head())) {
            return true;
        }
        *self.0.entry((parent, slot, value.head())).or_insert_with(|| {
            // The two productions, with a metavariable in each other slot.
            let names = &mut *solver.primitives.evaluator.names;
            let mut outline = |head: Constructor| -> Vec<Term<'a>> {
                let name = |&sort: &SortId| {
                    let mut name = grammar.sort(sort).roots[0].clone();
                    symbols::push_index(&mut name, 1, false);
                    Atom::interned(Constructor::METAVARIABLE, names.get_or_intern(name)).into()
                };
                grammar.production(head).slots.iter().map(name).collect()
            };
            let mut children = outline(parent);
            children[slot] = if is_negative {
                value.clone()
            } else {
                Term::build(value.head(), outline(value.head()))
            };
            let text = Printer::new(grammar, names, solver.primitives.variables)
                .text(&Term::build(parent, children));
            let readings = language.notation().readings(
                grammar,
                names,
                &mut Metavariables(grammar),
                (&text, 0),
                grammar.production(parent).sort,
            );
            let mut own = readings
                .iter()
                .flatten()
                .filter(|reading| reading.head() == Some(parent))
                .peekable();
            own.peek().is_none()
                || own.any(|reading| reading.children()[slot].head() == Some(value.head()))
        })
    }
}
