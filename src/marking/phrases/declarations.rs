//! Gives each name that a derivation defines its sort.

use super::{CODE, Meaning, Phrases, key};
use crate::core::grammar::{Grammar, SortId, Variable};
use crate::core::rules::RuleSet;
use crate::engine::solver::Solver;
use crate::marking::written::Definition;
use crate::text::Diagnostic;
use crate::text::wording::quoted;

impl<'a> Phrases<'_, 'a> {
    /// A metavariable has its own sort, and any other name that of its meaning.
    pub(super) fn declare_all(&mut self, solver: &mut Solver<'_, 'a>) {
        let (grammar, definitions) = (self.language.grammar(), self.definitions);
        let named =
            (0..definitions.len()).filter(|&index| definitions[index].assumption().is_none());
        let (sorted, free): (Vec<_>, Vec<_>) = named
            .map(|index| (index, grammar.sort_of(&key(definitions[index].name.words))))
            .partition(|(_, sort)| sort.is_some());
        for (index, sort) in sorted.into_iter().chain(free) {
            let sort =
                sort.or_else(|| self.sort_of(solver, index)).or_else(|| sorts(grammar).next());
            self.declare(index, sort.unwrap_or(SortId::ANY));
        }
    }

    /// Whoever calls a block `B` need not know that the rules use that letter for a binding.
    pub(super) fn correct_sorts(&mut self, solver: &mut Solver<'_, 'a>) {
        for (index, Definition { name, .. }) in self.definitions.iter().enumerate() {
            if name.words.is_ascii()
                && let Some(sort) = self.sort_of(solver, index)
            {
                self.names.entry(key(name.words)).and_modify(|(_, own)| *own = sort);
            }
        }
    }

    fn sort_of(&mut self, solver: &mut Solver<'_, 'a>, index: usize) -> Option<SortId> {
        let (rules, Definition { name, meaning }) =
            (self.language.rules(), &self.definitions[index]);
        let fits = |sort| self.parse(solver, meaning.words, sort).is_ok();
        sort_of_name(rules, (name.words, meaning.words), fits)
    }

    fn declare(&mut self, index: usize, sort: SortId) {
        let name = &self.definitions[index].name;
        if let Some((first, _)) = self.names.insert(key(name.words), (Variable(index as u32), sort))
            // Slides repeat their definitions.
            && self.definitions[first.index()].meaning.words != self.definitions[index].meaning.words
        {
            let message = format!("{} is defined twice", quoted(name.words));
            let error = Diagnostic::error(CODE, self.source, name.span, message);
            let first = self.definitions[first.index()].name.span;
            self.faults.push(error.with_related(first, "first here"));
            self.meanings[index] = Meaning::Faulty;
        }
    }
}

/// The name's own sort if that is a context's, or if its meaning `fits`. Otherwise that of a program's
/// type, since `int -> int` may also be an annotation or a context. Failing that, the first that it does
/// fit, contexts first, or a subsort of that, which can stand in more places.
pub(crate) fn sort_of_name(
    rules: &RuleSet,
    (name, meaning): (&str, &str),
    mut fits: impl FnMut(SortId) -> bool,
) -> Option<SortId> {
    let grammar = &rules.grammar;
    let own = initial_sort(rules, meaning)
        .or_else(|| grammar.sort_of(name).filter(|&own| grammar.is_map(own) || fits(own)));
    let results = rules.check.iter().flat_map(|entry| {
        entry.claim.outputs.iter().map(|&slot| grammar.production(entry.claim.form).slots[slot])
    });
    let mut results =
        results.filter(|&sort| !grammar.is_map(sort) && !name.starts_with(['G', 'Γ']));
    own.or_else(|| results.find(|&sort| fits(sort))).or_else(|| {
        sorts(grammar).fold(None, |found, sort| {
            let is_narrower = found.is_none_or(|wider| grammar.is_subsort(sort, wider));
            (is_narrower && fits(sort)).then_some(sort).or(found)
        })
    })
}

fn sorts(grammar: &Grammar) -> impl Iterator<Item = SortId> {
    let those =
        |are_maps| grammar.declared_sorts().filter(move |&own| grammar.is_map(own) == are_maps);
    those(true).chain(those(false))
}

/// The sort of the initial context that a meaning speaks of, as `the builtins` does of the
/// judgment `builtins Γ`.
pub(super) fn initial_sort(rules: &RuleSet, meaning: &str) -> Option<SortId> {
    meaning.chars().all(|own| own.is_alphabetic() || own == ' ').then_some(())?;
    let mut all = initial_contexts(rules);
    all.find_map(|(word, sort)| meaning.split(' ').any(|own| own == word).then_some(sort))
}

/// The word and the sort of each judgment that gives an initial context.
pub(crate) fn initial_contexts(rules: &RuleSet) -> impl Iterator<Item = (&str, SortId)> {
    rules.judgments.iter().filter_map(|judgment| {
        let sort = judgment.initial_context(&rules.grammar)?;
        let word = rules.grammar.production(judgment.form).symbols().next()?.token()?;
        Some((rules.grammar.token(word).text.as_str(), sort))
    })
}
