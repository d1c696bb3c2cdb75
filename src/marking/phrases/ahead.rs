//! Parses a large derivation's phrases before they are needed, with a second thread where there is one.
//!
//! Invariant: a reading from here is the one that the phrase would get when it is needed. Any
//! phrase may be left without one.

use std::sync::{Arc, OnceLock};
use std::thread;

use lasso::Key;
use rustc_hash::FxHashMap;

use super::{Abbreviations, Phrases, REMEMBERED, key};
use crate::core::grammar::{Pattern, Shape, SortId};
use crate::core::term::{Atom, Names};
use crate::core::variables::Variables;
use crate::engine::solver::Solver;
use crate::language::{Language, Letters, Words};
use crate::limits;
use crate::marking::written::{Definition, Transcript};
use crate::stack::deep;

/// The readings of the lines without a rule, by their numbers, as far as they have been parsed.
#[derive(Default)]
pub(super) struct Ahead {
    readings: Arc<[OnceLock<Arc<[Pattern]>>]>,
    /// How many names were defined then. Another may change what a line says.
    defined: usize,
}

/// Parses without the solver, which one thread has.
struct Parser<'p> {
    language: &'p Language,
    defined: &'p Abbreviations,
    names: &'p mut Names,
    variables: Variables<'p>,
}

impl<'a> Phrases<'_, 'a> {
    /// The best reading of each definition that has one, or none if they are few. They hold the
    /// whole program, and the root needs them all before any step can be checked.
    pub(super) fn parse_definitions(&self, names: &mut Names) -> Option<Vec<Option<Pattern>>> {
        let (language, defined, all) = (self.language, &self.names, self.definitions);
        let bytes: usize = all.iter().map(|own| own.meaning.words.len()).sum();
        let (first, second) =
            (bytes > limits::BYTES_FOR_ONE_THREAD).then(|| all.split_at(all.len() / 2))?;
        let parse =
            |half, names: &mut Names| Parser::new(language, defined, names).definitions(half);
        let mut other_names = names.clone();
        let (mut readings, mut others) = thread::scope(|scope| {
            let parse_second = || parse(second, &mut other_names);
            let others = thread::Builder::new().spawn_scoped(scope, parse_second).ok()?;
            Some((parse(first, names), others.join().ok()?))
        })?;
        others.iter_mut().flatten().for_each(|reading| reintern(reading, &other_names, names));
        readings.append(&mut others);
        Some(readings)
    }

    /// Starts to parse the side conditions above a line, until [`Phrases::stop_ahead`]. Judgments
    /// seldom need it, as their phrases are [`super::Known`].
    pub fn start_ahead<'s>(
        &mut self,
        scope: &'s thread::Scope<'s, '_>,
        (written, root): (&'s Transcript<'s>, usize),
        names: &Names,
    ) where
        'a: 's,
    {
        if written.source.text().len() <= limits::BYTES_FOR_ONE_THREAD {
            return;
        }
        let readings = written.lines.iter().map(|_| OnceLock::new()).collect();
        self.ahead = Ahead { readings, defined: self.names.len() };
        let (language, wanted) = (self.language, Arc::downgrade(&self.ahead.readings));
        let (defined, mut names) = (self.names.clone(), names.clone());
        let parse = move || {
            let (shared, mut recent) = (names.len(), FxHashMap::default());
            let is_shared = |part: &Pattern| match part.shape {
                Shape::Atom(atom) => atom.as_name().is_none_or(|name| name.into_usize() < shared),
                _ => true,
            };
            let mut parser = Parser::new(language, &defined, &mut names);
            for line in written.above(root).filter(|&line| written.lines[line].is_bare()) {
                let (words, wanted) = (written.lines[line].claim.words, wanted.upgrade()?);
                if !recent.contains_key(words) {
                    if recent.len() >= REMEMBERED {
                        recent.clear();
                    }
                    recent.insert(words, Arc::from(parser.parse(words, SortId::PREMISE)?));
                }
                let readings: &Arc<[Pattern]> = &recent[words];
                if readings.iter().flat_map(Pattern::descendants).all(is_shared) {
                    wanted[line].get_or_init(|| readings.clone());
                }
            }
            Some(())
        };
        _ = thread::Builder::new().spawn_scoped(scope, parse);
    }

    pub fn stop_ahead(&mut self) {
        self.ahead = Ahead::default();
    }

    /// What the other thread has made of a line so far.
    pub fn parsed_ahead(&self, line: usize) -> Option<&Arc<[Pattern]>> {
        self.ahead.readings.get(line)?.get()
    }

    /// The ways to read a line, if the other thread has found them.
    pub fn line_ahead(
        &mut self,
        solver: &mut Solver<'_, 'a>,
        line: usize,
    ) -> Option<Arc<[Pattern]>> {
        let readings = self.parsed_ahead(line)?.clone();
        let is_valid = self.ahead.defined == self.names.len() && !readings.is_empty();
        (is_valid && self.are_defined(solver, &readings)).then_some(readings)
    }
}

impl<'p> Parser<'p> {
    fn new(language: &'p Language, defined: &'p Abbreviations, names: &'p mut Names) -> Self {
        Self { language, defined, names, variables: Variables::new(language.grammar()) }
    }

    fn definitions(&mut self, all: &[Definition<'_>]) -> Vec<Option<Pattern>> {
        let readings = all.iter().map_while(|Definition { name, meaning }| {
            let &(_, sort) = self.defined.get(&key(name.words))?;
            Some(self.parse(meaning.words, sort)?.into_iter().next())
        });
        readings.chain(std::iter::repeat(None)).take(all.len()).collect()
    }

    /// `None` says to stop: the text has passed a limit, and each such takes seconds.
    fn parse(&mut self, text: &str, sort: SortId) -> Option<Vec<Pattern>> {
        let (language, mut letters) = (self.language, Letters::default());
        let words = &mut Words {
            language,
            variable: &mut |word| self.defined.get(&key(word)).copied(),
            letters: &mut letters,
            are_rigid: true,
            variables: &mut self.variables,
        };
        let (notation, grammar) = (language.notation(), language.grammar());
        let readings =
            notation.any_alternatives(grammar, self.names, words, (text, 0), sort).ok()?;
        // Type variables are shared by all lines, so they are left to the one thread that has them.
        Some(if letters.is_empty() { readings } else { Vec::new() })
    }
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
