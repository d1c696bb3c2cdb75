//! Prints terms by the productions of their grammar, with the brackets that a reader needs.
//!
//! Invariant: a printed phrase parses back to the term that it came from.

mod layout;
mod leaves;
mod quoting;
mod shorten;
mod writer;

use std::cell::RefCell;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::core::grammar::{Grammar, SortId};
use crate::core::term::{Atom, Constructor, Names, Term};
use crate::core::variables::Variables;
use crate::text::{Face, Styled};

/// Turns terms into text. One printer gives each unification variable one letter throughout.
pub struct Printer<'p, 'a> {
    grammar: &'p Grammar,
    names: &'p Names,
    variables: &'p Variables<'a>,
    ascii: bool,
    letters: RefCell<FxHashMap<u64, usize>>,
    /// The context's name that was spelt out last, which is usually the next line's too.
    context_name: RefCell<(Option<Atom>, String)>,
    scratch: RefCell<String>,
    homonyms: quoting::Homonyms,
}

/// Where printed words go.
pub(crate) trait Sink {
    fn word(&mut self, text: &str, face: Face);

    /// The last word's last character.
    fn last(&self) -> Option<char>;

    #[inline(always)]
    fn gap(&mut self, _gap: Gap) {
        self.word(" ", Face::Plain);
    }

    /// The start of what brackets hold, if that is a sequence or a list.
    fn open(&mut self) {}

    fn close(&mut self) {}
}

/// A space, at which a long phrase may break.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Gap {
    /// Never breaks, since what follows would be refused if it started a line too far left.
    Fixed,
    /// Breaks if the next word does not fit.
    Word,
    /// Between statements: all in one block break, or none.
    Line,
}

impl Sink for String {
    #[inline(always)]
    fn word(&mut self, text: &str, _: Face) {
        match *text.as_bytes() {
            [byte] if byte.is_ascii() => self.push(char::from(byte)),
            _ => self.push_str(text),
        }
    }

    fn last(&self) -> Option<char> {
        self.chars().next_back()
    }
}

impl Sink for Styled {
    #[inline]
    fn word(&mut self, text: &str, face: Face) {
        self.push(text, face);
    }

    fn last(&self) -> Option<char> {
        self.text().chars().next_back()
    }
}

impl<'p, 'a> Printer<'p, 'a> {
    /// A printer in the typeset notation.
    pub(crate) fn new(
        grammar: &'p Grammar,
        names: &'p Names,
        variables: &'p Variables<'a>,
    ) -> Self {
        Self {
            grammar,
            names,
            variables,
            ascii: false,
            letters: RefCell::default(),
            context_name: RefCell::default(),
            scratch: RefCell::default(),
            homonyms: quoting::Homonyms::default(),
        }
    }

    /// Prints each symbol in its keyboard spelling, if `ascii`.
    pub fn ascii(self, ascii: bool) -> Self {
        Self { ascii, ..self }
    }

    /// The term on one line.
    pub fn text(&self, term: &Term<'a>) -> String {
        let mut text = String::new();
        self.append_text(term, &mut text);
        text
    }

    /// Appends the term to a line.
    pub(crate) fn append_text(&self, term: &Term<'a>, line: &mut String) {
        writer::Writer::new(self, line).whole(term);
    }

    /// Appends a judgment or a side condition, which need not be built first.
    pub(crate) fn append_claim(&self, form: Constructor, slots: &[Term<'a>], line: &mut impl Sink) {
        writer::Writer::new(self, line).claim(form, slots.iter());
    }

    /// Appends some of the parts of a judgment, and gives the slots that are among them.
    pub(crate) fn append_parts(
        &self,
        parts: Range<usize>,
        judgment: &Term<'a>,
        line: &mut Styled,
    ) -> Range<usize> {
        let all = &self.grammar.production(judgment.head()).parts;
        let [first, last] = [parts.start, parts.end]
            .map(|end| all[..end].iter().filter(|part| part.symbol.slot().is_some()).count());
        writer::Writer::new(self, line)
            .claim_parts((judgment.head(), parts), judgment.children().skip(first));
        first..last
    }

    /// The term on one line, with a face for each word.
    pub(crate) fn styled(&self, term: &Term<'a>) -> Styled {
        let mut line = Styled::default();
        self.append(term, &mut line);
        line
    }

    /// What a production writes for a slot of a sort.
    pub(crate) fn slot(&self, sort: SortId) -> Styled {
        let mut line = Styled::default();
        writer::Writer::new(self, &mut line)
            .metavariables(self.grammar.sort(sort).in_productions());
        line
    }

    /// Appends the term to a line, with a face for each word.
    pub(crate) fn append(&self, term: &Term<'a>, line: &mut Styled) {
        writer::Writer::new(self, line).whole(term);
    }

    /// The term, or its solution if it is a solved unification variable.
    pub(crate) fn resolve<'t>(&'t self, term: &'t Term<'a>) -> &'t Term<'a> {
        self.variables.resolve(term)
    }
}

/// A term that prints as the sort's metavariable with an index, such as `Γ₃`.
pub(crate) fn abbreviation<'a>(sort: SortId, index: u32) -> Term<'a> {
    Atom { head: Constructor::ABBREVIATION, bits: u64::from(sort.0) << 32 | u64::from(index) }
        .into()
}
