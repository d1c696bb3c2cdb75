//! Parses the definitions of a large derivation on two threads, where there are threads.
//!
//! They hold its whole program, and the root needs them all before any step can be checked.

use std::thread;

use super::{Abbreviations, Phrases, key};
use crate::core::grammar::{Pattern, Shape};
use crate::core::term::{Atom, Names};
use crate::core::variables::Variables;
use crate::language::{Language, Letters, Words};
use crate::limits;
use crate::marking::written::Definition;
use crate::stack::deep;

impl Phrases<'_, '_> {
    /// The best reading of each definition that has one, or none if they are few.
    pub(super) fn parse_in_halves(&self, names: &mut Names) -> Option<Vec<Option<Pattern>>> {
        let (language, defined, all) = (self.language, &self.names, self.definitions);
        let bytes: usize = all.iter().map(|own| own.meaning.words.len()).sum();
        let (first, second) =
            (bytes > limits::BYTES_FOR_ONE_THREAD).then(|| all.split_at(all.len() / 2))?;
        let mut other_names = names.clone();
        let (mut readings, mut others) = thread::scope(|scope| {
            let parse_second = || parse(language, defined, second, &mut other_names);
            let others = thread::Builder::new().spawn_scoped(scope, parse_second).ok()?;
            Some((parse(language, defined, first, names), others.join().ok()?))
        })?;
        others.iter_mut().flatten().for_each(|reading| reintern(reading, &other_names, names));
        readings.append(&mut others);
        Some(readings)
    }
}

/// It stops at a definition that passes a limit, since each such takes seconds.
fn parse(
    language: &Language,
    defined: &Abbreviations,
    definitions: &[Definition<'_>],
    names: &mut Names,
) -> Vec<Option<Pattern>> {
    let (grammar, mut variables) = (language.grammar(), Variables::new(language.grammar()));
    let readings = definitions.iter().map_while(|Definition { name, meaning }| {
        let mut letters = Letters::default();
        let words = &mut Words {
            language,
            variable: &mut |word| defined.get(&key(word)).copied(),
            letters: &mut letters,
            are_rigid: true,
            variables: &mut variables,
        };
        let &(_, sort) = defined.get(&key(name.words))?;
        let text = (meaning.words, 0);
        let readings = language.notation().any_alternatives(grammar, names, words, text, sort);
        // Type variables are shared by all lines, so they are left to the one thread that has them.
        Some(readings.ok()?.into_iter().next().filter(|_| letters.is_empty()))
    });
    readings.chain(std::iter::repeat(None)).take(definitions.len()).collect()
}

fn reintern(reading: &mut Pattern, old: &Names, new: &mut Names) {
    match &mut reading.shape {
        Shape::Atom(atom) => {
            if let Some(name) = atom.as_name() {
                *atom = Atom::interned(atom.head, new.get_or_intern(old.resolve(&name)));
            }
        }
        Shape::Node(_, children) => {
            children.iter_mut().for_each(|child| deep(|| reintern(child, old, new)));
        }
        Shape::Variable(_) => {}
    }
}
