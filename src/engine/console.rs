//! What `read` and `write` premises talk to.

use super::Primitives;
use crate::core::grammar::{Grammar, SortId};
use crate::core::term::{Atom, Constructor, Names, Term};
use crate::syntax::print::Printer;

/// A program's input and output.
pub trait Console {
    /// The next word of input, if there is one.
    fn read(&mut self) -> Option<String>;

    /// The next word of input, for a premise that needs a value of `sort`. A generator of input can
    /// choose a word of that sort.
    fn read_as(&mut self, _sort: SortId) -> Option<String> {
        self.read()
    }

    /// Prints text, and says whether anyone is still reading.
    fn write(&mut self, text: &str) -> bool;

    /// Called many times a second in a long run, with the steps taken since the last call.
    fn progress(&mut self, _steps: u64) {}
}

/// A console with no input, whose output goes nowhere.
#[derive(Clone, Copy, Debug, Default)]
pub struct Silent;

impl Console for Silent {
    fn read(&mut self) -> Option<String> {
        None
    }

    fn write(&mut self, _: &str) -> bool {
        true
    }
}

/// A console that keeps the words which were read, so that they can be read again after
/// backtracking.
pub(crate) struct Replayable<'c> {
    console: &'c mut dyn Console,
    words: Vec<String>,
    /// Whether output goes nowhere, since it has been written once already.
    pub is_muted: bool,
}

impl<'c> Replayable<'c> {
    pub fn new(console: &'c mut dyn Console) -> Self {
        Self { console, words: Vec::new(), is_muted: false }
    }
}

/// [`Replayable`], without the lifetime of what it wraps.
pub(crate) trait Streams {
    /// The word of input after `position` others.
    fn word(&mut self, position: usize, sort: SortId) -> Option<&str>;

    fn write(&mut self, text: &str) -> bool;

    fn progress(&mut self, steps: u64);
}

impl Streams for Replayable<'_> {
    fn word(&mut self, position: usize, sort: SortId) -> Option<&str> {
        if position == self.words.len() {
            self.words.push(self.console.read_as(sort)?);
        }
        self.words.get(position).map(String::as_str)
    }

    fn write(&mut self, text: &str) -> bool {
        self.is_muted || self.console.write(text)
    }

    fn progress(&mut self, steps: u64) {
        self.console.progress(steps);
    }
}

impl<'a> Primitives<'_, 'a> {
    /// The word of input after `position` others, if it is a value of `sort`.
    pub fn read(
        &mut self,
        streams: &mut dyn Streams,
        position: usize,
        sort: SortId,
    ) -> Option<Term<'a>> {
        let word = streams.word(position, sort)?;
        read_value(self.evaluator.grammar, self.evaluator.names, sort, word).map(Term::from)
    }

    /// Appends what `write` prints of a value.
    pub fn write(&self, value: &Term<'a>, output: &mut String) {
        let (grammar, names) = (self.evaluator.grammar, &*self.evaluator.names);
        let string =
            self.variables.resolve(value).atom().filter(|atom| atom.head == Constructor::STRING);
        match string.and_then(Atom::as_name) {
            Some(text) => output.push_str(names.resolve(&text)),
            None => output.push_str(&Printer::new(grammar, names, self.variables).text(value)),
        }
    }
}

/// The value of `sort` that a word of input stands for.
fn read_value(grammar: &Grammar, names: &mut Names, sort: SortId, word: &str) -> Option<Atom> {
    let lexicon = &grammar.lexicon;
    let parsed = grammar.members(sort).find_map(|head| match head {
        Constructor::INTEGER => word
            .parse()
            .ok()
            .filter(|value| lexicon.integer_range().contains(value))
            .map(Atom::integer),
        Constructor::FLOAT => {
            lexicon.float_value(word).filter(|value| value.is_finite()).map(Atom::float)
        }
        _ => {
            let production = grammar.production(head);
            (production.is_object() && production.slots.is_empty() && grammar.shape(head) == word)
                .then_some(Atom::constant(head))
        }
    });
    let string = || Atom::interned(Constructor::STRING, names.get_or_intern(word));
    parsed.or_else(|| grammar.has(sort, Constructor::STRING).then(string))
}
