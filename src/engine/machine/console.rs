//! The premises `read(v)` and `write(v)`.

use super::Machine;
use crate::grammar::{Grammar, SortId};
use crate::print::Printer;
use crate::rules::Primitives;
use crate::term::{Atom, Constructor, Names, Term};

impl<'a> Machine<'_, 'a> {
    pub(super) fn read(&mut self, sort: SortId) -> bool {
        let word = self.console.read_as(sort);
        let value = word
            .and_then(|word| read_value(&self.rules.grammar, self.primitives.names, sort, &word));
        self.registers.extend(value.map(Term::from));
        value.is_some()
    }

    pub(super) fn write(&mut self, value: &Term<'a>) -> bool {
        let Primitives { grammar, names, unknowns, .. } = &self.primitives;
        match value.atom().filter(|atom| atom.head == Constructor::STRING).and_then(Atom::as_name) {
            Some(text) => self.console.write(names.resolve(&text)),
            None => self.console.write(&Printer::new(grammar, names, unknowns).text(value)),
        }
    }
}

/// The value of `sort` that a word of input stands for.
fn read_value(grammar: &Grammar, names: &mut Names, sort: SortId, word: &str) -> Option<Atom> {
    let lexicon = &grammar.lexicon;
    let parsed = grammar.members(sort).find_map(|head| match head {
        Constructor::INTEGER => {
            word.parse().ok().filter(|it| lexicon.integer_range().contains(it)).map(Atom::integer)
        }
        Constructor::FLOAT => {
            lexicon.float_value(word).filter(|it| it.is_finite()).map(Atom::float)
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
