//! Reads the text of a line as a judgment or a side condition, with its names for what they define.
//!
//! Invariant: each definition is read once, and all its uses share one term.

use std::rc::Rc;

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use super::terms::Terms;
use super::written::{Definition, Text};
use crate::Language;
use crate::grammar::{Grammar, Pattern, Place, Shape, SortId, Variable};
use crate::load::misreading;
use crate::parse::notation::{Misreading, Vocabulary};
use crate::stack::deep;
use crate::term::{Atom, Constructor, Name, Names, Term};
use crate::text::wording::{self, quoted};
use crate::text::{Diagnostic, Severity, Source, Span, symbols};

/// How many lines are remembered. Most that recur, such as `int = int`, recur soon.
const REMEMBERED: usize = 10_000;

const CODE: &str = "syntax";

pub(super) struct Phrases<'p, 'a> {
    source: &'p Source,
    definitions: &'p [Definition<'p>],
    names: Abbreviations,
    meanings: Vec<Meaning<'a>>,
    recent: FxHashMap<&'p str, Rc<[Pattern]>>,
    /// Whether a line has passed a limit.
    is_stopped: bool,
    /// The name that the derivation gives a context, by its digest.
    pub context_names: FxHashMap<u64, &'p str>,
    /// Why lines and definitions cannot be read.
    pub faults: Vec<Diagnostic>,
}

/// The number and sort of each definition, by its name.
type Abbreviations = FxHashMap<CompactString, (Variable, SortId)>;

#[derive(Clone)]
enum Meaning<'a> {
    Unread,
    BeingRead,
    Faulty,
    Read(Term<'a>),
}

struct Words<'w> {
    language: &'w Language,
    names: &'w Abbreviations,
    letters: &'w mut Names,
}

impl Vocabulary for Words<'_> {
    fn variable(&mut self, word: &str) -> Option<(Variable, SortId)> {
        self.names.get(&key(word)).copied()
    }

    fn is_name(&self, _: &Names, word: &str) -> bool {
        !self.language.is_keyword(word)
    }

    fn unknown(&mut self, word: &str) -> Option<u32> {
        Some(Atom::interned(Constructor::UNKNOWN, self.letters.get_or_intern(word)).bits as u32)
    }
}

/// What the ways to write one name share: `Gamma1` is `Γ₁`. A program's `e_1` is never `e₁`.
fn key(word: &str) -> CompactString {
    if word.bytes().any(|it| it == b'_') {
        return word.into();
    }
    let (root, suffix) = symbols::typeset_metavariable(word);
    let mut key = CompactString::new(root);
    suffix.for_each(|character| key.push(character));
    key
}

impl<'p, 'a> Phrases<'p, 'a> {
    pub fn new(
        terms: &mut Terms<'_, 'a>,
        source: &'p Source,
        definitions: &'p [Definition<'p>],
    ) -> Self {
        let mut phrases = Self {
            source,
            definitions,
            names: Abbreviations::default(),
            meanings: vec![Meaning::Unread; definitions.len()],
            recent: FxHashMap::default(),
            is_stopped: false,
            context_names: FxHashMap::default(),
            faults: Vec::new(),
        };
        let grammar = terms.grammar;
        let sort = |index: usize| grammar.metavariable(&definitions[index].name.words);
        let (sorted, free): (Vec<_>, Vec<_>) = (0..definitions.len())
            .map(|index| (index, sort(index).map(|it| it.0)))
            .partition(|(_, sort)| sort.is_some());
        for (index, sort) in sorted.into_iter().chain(free) {
            let sort = sort.unwrap_or_else(|| phrases.sort_of(terms, &definitions[index].meaning));
            phrases.declare(index, sort);
        }
        phrases
    }

    /// A name such as `G` does not say its sort, so it has the first that fits, contexts first.
    fn sort_of(&self, terms: &mut Terms<'_, 'a>, meaning: &Text<'_>) -> SortId {
        let grammar = terms.grammar;
        let (maps, others): (Vec<_>, Vec<_>) =
            grammar.declared_sorts().partition(|&it| grammar.is_map(it));
        let sorts = [maps, others].concat();
        *sorts.iter().find(|&&it| self.parse(terms, meaning, it).is_ok()).unwrap_or(&sorts[0])
    }

    fn declare(&mut self, index: usize, sort: SortId) {
        let name = &self.definitions[index].name;
        if let Some((first, _)) =
            self.names.insert(key(&name.words), (Variable(index as u32), sort))
        {
            let message = format!("{} is defined twice", quoted(&name.words));
            let error = Diagnostic::error(CODE, self.source, name.span, message);
            let first = self.definitions[first.index()].name.span;
            self.faults.push(error.with_related(first, "first here"));
            self.meanings[index] = Meaning::Faulty;
        }
    }

    /// The ways to read a line, the best first. If there is none, `faults` says why.
    pub fn line(&mut self, terms: &mut Terms<'_, 'a>, text: &'p Text<'p>) -> Option<Rc<[Pattern]>> {
        if let Some(known) = self.recent.get(&*text.words) {
            return Some(known.clone());
        }
        let readings: Rc<[Pattern]> = self.read(terms, text, SortId::PREMISE)?.into();
        if self.recent.len() >= REMEMBERED {
            self.recent.clear();
        }
        self.recent.insert(&text.words, readings.clone());
        Some(readings)
    }

    /// The readings of a text, if the definitions that it uses can be read as well.
    fn read(
        &mut self,
        terms: &mut Terms<'_, 'a>,
        text: &Text<'_>,
        sort: SortId,
    ) -> Option<Vec<Pattern>> {
        if self.is_stopped {
            return None;
        }
        let readings = match self.parse(terms, text, sort) {
            Ok(readings) => readings,
            Err(reason) => {
                // One such line takes seconds, and after it there can be no answer anyway.
                self.is_stopped = matches!(reason, Misreading::TooLong);
                self.faults.push(self.misread(terms, text, sort, reason));
                return None;
            }
        };
        let is_defined = |it: Variable| deep(|| self.define(terms, it.index()));
        let are_defined = readings.iter().flat_map(Pattern::variables).all(is_defined);
        are_defined.then_some(readings)
    }

    fn parse(
        &self,
        terms: &mut Terms<'_, 'a>,
        text: &Text<'_>,
        sort: SortId,
    ) -> Result<Vec<Pattern>, Misreading> {
        let language = terms.session.language();
        let words = &mut Words { language, names: &self.names, letters: &mut terms.letters };
        let names = &mut terms.session.names;
        language.notation().alternatives(terms.grammar, names, words, (&text.words, 0), sort)
    }

    /// Reads a definition unless that is done, and says whether it has a meaning.
    fn define(&mut self, terms: &mut Terms<'_, 'a>, index: usize) -> bool {
        let Definition { name, meaning } = &self.definitions[index];
        match self.meanings[index] {
            Meaning::Read(_) => return true,
            Meaning::Faulty => return false,
            Meaning::Unread => self.meanings[index] = Meaning::BeingRead,
            Meaning::BeingRead => {
                let message = format!("{} is defined in terms of itself", quoted(&name.words));
                self.faults.push(Diagnostic::error(CODE, self.source, name.span, message));
                return false;
            }
        }
        let readings = self.read(terms, meaning, self.names[&key(&name.words)].1);
        let term = readings.and_then(|it| self.defined_term(terms, meaning, &it[0]));
        if let Some(context) = term.as_ref().filter(|it| it.context().is_some()) {
            self.context_names.entry(terms.summary(context).digest).or_insert(&name.words);
        }
        self.meanings[index] = term.map_or(Meaning::Faulty, Meaning::Read);
        matches!(self.meanings[index], Meaning::Read(_))
    }

    /// What a name in a reading stands for.
    pub fn meaning(&self, name: Variable) -> Option<Term<'a>> {
        match &self.meanings[name.index()] {
            Meaning::Read(term) => Some(term.clone()),
            _ => None,
        }
    }

    /// The value of a part of a reading, or else the place of the operation that is undefined.
    pub fn term(&self, terms: &mut Terms<'_, 'a>, pattern: &Pattern) -> Result<Term<'a>, Span> {
        match &pattern.shape {
            Shape::Atom(atom) => Ok((*atom).into()),
            Shape::Variable(name) => self.meaning(*name).ok_or(pattern.span),
            Shape::Node(head, children) => {
                let children = children.iter().map(|it| deep(|| self.term(terms, it)));
                let children = children.collect::<Result<_, _>>()?;
                terms.apply(*head, children, None).map_err(|_| pattern.span)
            }
        }
    }

    /// Like [`Phrases::term`], but `faults` says why there is none.
    pub fn defined_term(
        &mut self,
        terms: &mut Terms<'_, 'a>,
        text: &Text<'_>,
        pattern: &Pattern,
    ) -> Option<Term<'a>> {
        let undefined = |span| {
            Diagnostic::error(CODE, self.source, text.place(span), "this is undefined")
                .with_help("write its value instead")
        };
        self.term(terms, pattern).map_err(undefined).map_err(|it| self.faults.push(it)).ok()
    }

    /// Where a reading has a `?`, itself or through a name.
    pub fn hole(&self, terms: &mut Terms<'_, 'a>, reading: &Pattern) -> Option<Span> {
        let mut leaves = reading.descendants().filter(|it| !matches!(it.shape, Shape::Node(..)));
        let hole = leaves.find(|it| self.term(terms, it).is_ok_and(|it| terms.is_unsure(&it)));
        hole.map(|it| it.span)
    }

    fn misread(
        &self,
        terms: &Terms<'_, 'a>,
        text: &Text<'_>,
        sort: SortId,
        reason: Misreading,
    ) -> Diagnostic {
        let (grammar, alone) = (terms.grammar, Source::new("", &*text.words));
        let error = |span, message| Diagnostic::error(CODE, self.source, text.place(span), message);
        if alone.text() != text.words {
            return error(Span::default(), "this is not one line".to_owned());
        }
        if let Some((word, sort)) = self.undefined_name(grammar, alone.text(), &reason) {
            let noun = wording::a(&grammar.sort(sort).name);
            return error(alone.span_of(word), format!("{} is not defined", quoted(word)))
                .with_help(format!("write {noun} here, or define it in a line after `where`"));
        }
        let place = Place::of(&alone, alone.text());
        let found =
            misreading(grammar, &terms.session.names, &place, sort, reason, &|_| Term::ERROR);
        if found.severity == Severity::Limit {
            return Diagnostic::limit(self.source, text.place(found.span()), found.message);
        }
        let mut own = error(found.span(), found.message);
        own.notes = found.notes;
        own.helps.extend(found.helps.into_iter().filter(|it| it.contains("looks like")));
        if own.helps.is_empty() {
            own.helps.push(match sort {
                SortId::PREMISE => {
                    "a step is `JUDGMENT by RULE`, and a context is `x:int, y:bool`".into()
                }
                _ => format!("this name stands for {}", wording::a(&grammar.sort(sort).name)),
            });
        }
        own
    }

    /// A word of a misread text that looks like the name of a context or a phrase, but is none.
    fn undefined_name<'w>(
        &self,
        grammar: &Grammar,
        words: &'w str,
        reason: &Misreading,
    ) -> Option<(&'w str, SortId)> {
        let is_part = |it: char| symbols::continues_word(it) || symbols::is_suffix(it);
        let words =
            words.split(|it| !is_part(it)).filter(|_| !matches!(reason, Misreading::TooLong));
        words.filter(|word| !self.names.contains_key(&key(word))).find_map(|word| {
            let (sort, _) = grammar.metavariable(word)?;
            // Any other, such as `x` or `e1`, may be a name in the program.
            (grammar.is_map(sort) || !word.is_ascii()).then_some((word, sort))
        })
    }
}

/// How a type variable was written, without its `'`.
pub(super) fn letter(letters: &Names, variable: Atom) -> Option<&str> {
    let key: Name = Atom { head: Constructor::NAME, ..variable }.as_name()?;
    letters.try_resolve(&key)
}
