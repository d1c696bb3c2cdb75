//! Gives a meaning to the contexts that a root names and nothing defines, such as `Γ`.

use rustc_hash::FxHashSet;

use super::{Meaning, Phrases, key};
use crate::core::grammar::{Pattern, SortId, SortKind, Variable};
use crate::core::term::{Change, Context, Term};
use crate::engine::solver::Solver;
use crate::marking::written::Text;

impl<'p, 'a> Phrases<'p, 'a> {
    /// Lets the root name general contexts, itself or in the definitions of its input contexts.
    pub fn allow_general_contexts(&mut self, solver: &mut Solver<'_, 'a>, root: &'p Text<'p>) {
        let (rules, definitions) = (self.language.rules(), self.definitions);
        let Some(root) = self.generalise(solver, root, SortId::PREMISE) else { return };
        let judgment = root.head().and_then(|form| rules.judgment(form));
        let inputs = judgment.into_iter().flat_map(|judgment| &judgment.inputs);
        let mut pending: Vec<Variable> =
            inputs.flat_map(|&slot| root.children()[slot].variables()).collect();
        let mut seen = FxHashSet::default();
        while let Some(name) = pending.pop() {
            let Some(definition) = definitions.get(name.index()) else { continue };
            let (_, sort) = self.names[&key(&definition.name.words)];
            if rules.grammar.is_map(sort) && seen.insert(name.index()) {
                let reading = self.generalise(solver, &definition.meaning, sort);
                pending.extend(reading.iter().flat_map(Pattern::variables));
            }
        }
    }

    /// The best reading of a text, once each undefined context in it binds what lines such as
    /// `where Γ(x) = int` assume of it.
    fn generalise(
        &mut self,
        solver: &mut Solver<'_, 'a>,
        text: &'p Text<'p>,
        sort: SortId,
    ) -> Option<Pattern> {
        let grammar = self.language.grammar();
        loop {
            let (word, sort) = match self.parse(solver, &text.words, sort) {
                Ok(readings) => return readings.into_iter().next(),
                Err(reason) => self.undefined_name(grammar, &text.words, &reason)?,
            };
            let SortKind::Map { key: keys, value: values } = grammar.sort(sort).kind else {
                return None;
            };
            let mut context = Context::empty(grammar.members(sort).next()?);
            for definition in self.definitions {
                let Some((_, bound)) =
                    definition.assumption().filter(|(name, _)| key(name) == key(word))
                else {
                    continue;
                };
                let mut read = |text: &Text<'_>, sort| {
                    let reading = self.read(solver, text, sort)?;
                    self.defined_term(solver, text, &reading[0])
                };
                let binding = read(&Text { words: bound.into(), span: definition.name.span }, keys)
                    .zip(read(&definition.meaning, values));
                binding.map(|(key, value)| context.change(Change::Extend(key, value), false));
            }
            context.change(Change::Open, false);
            self.context_names.insert(context.address(), word);
            self.names.insert(key(word), (Variable(self.meanings.len() as u32), sort));
            self.meanings.push(Meaning::Read(Term::Context(context), None));
        }
    }
}
