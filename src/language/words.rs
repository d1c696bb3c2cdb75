//! What the words of a goal or a written derivation mean.

use rustc_hash::FxHashMap;

use super::Language;
use crate::core::grammar::{SortId, Variable};
use crate::core::term::{Names, Term};
use crate::core::variables::Variables;
use crate::syntax::parse::notation::Vocabulary;

/// The type variables, such as `'a`, by their letters.
pub(crate) type Letters<'a> = FxHashMap<String, Term<'a>>;

/// Every word that is no keyword can be a name.
pub(crate) struct Words<'w, 'a> {
    pub language: &'w Language,
    /// Gives the metavariable or abbreviation that a word is, with its sort.
    pub variable: &'w mut dyn FnMut(&str) -> Option<(Variable, SortId)>,
    pub variables: &'w mut Variables<'a>,
    pub letters: &'w mut Letters<'a>,
    /// Whether each letter equals only itself.
    pub are_rigid: bool,
}

impl Vocabulary for Words<'_, '_> {
    fn variable(&mut self, word: &str) -> Option<(Variable, SortId)> {
        (self.variable)(word)
    }

    fn is_name(&self, _: &Names, word: &str) -> bool {
        !self.language.is_keyword(word)
    }

    fn unknown(&mut self, word: &str) -> Option<u32> {
        let variable = self
            .letters
            .entry(word.to_owned())
            .or_insert_with(|| self.variables.written(SortId::ANY, self.are_rigid));
        Some(variable.atom()?.bits as u32)
    }
}
