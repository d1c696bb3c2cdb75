//! Reads the text of a line as a judgment or a side condition, with its names for what they define.
//!
//! Invariant: each definition is read once, and all its uses share one term.

mod ahead;
mod declarations;
mod general;
mod known;
mod misread;

use std::sync::Arc;

use compact_str::CompactString;
pub(super) use declarations::{initial_contexts, sort_of_name};
pub(super) use general::General;
use rustc_hash::{FxHashMap, FxHashSet};

use self::ahead::Ahead;
use self::known::Known;
use super::expansion::{Expansions, Flaw};
use super::written::{Definition, Spans, Text};
use crate::core::grammar::{Pattern, Shape, SortId, Variable};
use crate::core::term::{Constructor, Term, bytes_in_use};
use crate::engine::solver::Solver;
use crate::language::{Language, Letters, Words};
use crate::limits;
use crate::stack::deep;
use crate::syntax::parse::notation::{ELISION, Misreading};
use crate::text::wording::quoted;
use crate::text::{Diagnostic, Source, Span, symbols};

/// How many lines are remembered. Most that recur, such as `int = int`, recur soon.
const REMEMBERED: usize = 10_000;

const CODE: &str = "syntax";

pub(super) struct Phrases<'p, 'a> {
    language: &'a Language,
    source: &'p Source,
    definitions: &'p [Definition<'p>],
    names: Abbreviations,
    /// For each definition, and then for each general context.
    meanings: Vec<Meaning<'a>>,
    /// The readings of the definitions that have been parsed ahead of their use.
    parsed: Vec<Option<Pattern>>,
    ahead: Ahead,
    recent: FxHashMap<&'p str, Arc<[Pattern]>>,
    pub known: Known<'p, 'a>,
    /// The names that stand for the context of whichever step uses them.
    own_contexts: FxHashSet<Variable>,
    expansions: Expansions,
    /// Whether a line has passed a limit.
    is_stopped: bool,
    /// What [`bytes_in_use`] may reach.
    most_bytes: usize,
    pub letters: Letters<'a>,
    /// The name that the derivation gives a context, by its address.
    pub context_names: FxHashMap<usize, &'p str>,
    /// Why lines and definitions cannot be read.
    pub faults: Vec<Diagnostic>,
}

/// The number and sort of each definition, by its name.
type Abbreviations = FxHashMap<CompactString, (Variable, SortId)>;

#[derive(Clone)]
enum Meaning<'a> {
    Unread,
    /// It waits for the definitions that it uses.
    BeingRead,
    Faulty,
    Read(Term<'a>, Option<Flaw>),
}

/// What the ways to write one name share: `Gamma1` is `Γ₁`. A program's `e_1` is never `e₁`.
fn key(word: &str) -> CompactString {
    // A printed name is typeset already.
    let is_typeset = word.ends_with(|last| ('₀'..='₉').contains(&last))
        && !word.bytes().skip(1).any(|byte| byte.is_ascii())
        && !word.contains(['’', '″']);
    if is_typeset || word.bytes().any(|byte| byte == b'_') {
        return word.into();
    }
    let (root, suffix) = symbols::typeset_metavariable(word);
    let mut key = CompactString::new(root);
    suffix.for_each(|character| key.push(character));
    key
}

impl<'p, 'a> Phrases<'p, 'a> {
    pub fn new(
        language: &'a Language,
        solver: &mut Solver<'_, 'a>,
        (source, definitions): (&'p Source, &'p [Definition<'p>]),
        letters: Letters<'a>,
    ) -> Self {
        let mut phrases = Self {
            language,
            source,
            definitions,
            names: Abbreviations::default(),
            meanings: vec![Meaning::Unread; definitions.len()],
            parsed: Vec::new(),
            ahead: Ahead::default(),
            recent: FxHashMap::default(),
            known: Known::new(language.grammar()),
            own_contexts: FxHashSet::default(),
            expansions: Expansions::default(),
            is_stopped: false,
            most_bytes: bytes_in_use() + limits::VALUE_BYTES,
            letters,
            context_names: FxHashMap::default(),
            faults: Vec::new(),
        };
        phrases.declare_all(solver);
        match phrases.parse_definitions(solver.primitives.evaluator.names) {
            Some(parsed) => phrases.parsed = parsed,
            None => phrases.correct_sorts(solver),
        }
        phrases
    }

    /// The ways to read a line, the best first. If there is none, `faults` says why.
    pub fn line(
        &mut self,
        solver: &mut Solver<'_, 'a>,
        text: &'p Text<'p>,
    ) -> Option<Arc<[Pattern]>> {
        if let Some(known) = self.recent.get(text.words) {
            return Some(known.clone());
        }
        // Where programs apply names, `Γ(f)` could be read as a phrase too.
        let readings = self.read_on_own_context(solver, text);
        let readings = readings.or_else(|| self.read(solver, text, SortId::PREMISE));
        let readings: Arc<[Pattern]> =
            readings.or_else(|| self.read_undefined(solver, text))?.into();
        if self.recent.len() >= REMEMBERED {
            self.recent.clear();
        }
        self.recent.insert(text.words, readings.clone());
        Some(readings)
    }

    /// See [`Known::recall`]. A line's context may be a name that no line has had yet.
    pub fn recall(
        &mut self,
        solver: &mut Solver<'_, 'a>,
        text: &'p Text<'p>,
        form: Constructor,
    ) -> Option<(Vec<Term<'a>>, Spans)> {
        self.known.recall(text, form).or_else(|| {
            let word = symbols::first_word(text.words).0;
            let &(name, _) = self.names.get(&key(word))?;
            self.parsed.get(name.index())?.as_ref()?;
            self.define(solver, name).then_some(())?;
            self.known.name(word, self.meaning(name).filter(|term| !term.has_error())?);
            self.known.recall(text, form)
        })
    }

    /// The value of a text that is a phrase of `sort`.
    pub fn value(
        &mut self,
        solver: &mut Solver<'_, 'a>,
        text: &Text<'_>,
        sort: SortId,
    ) -> Option<Term<'a>> {
        let readings = self.read(solver, text, sort)?;
        self.defined_term(solver, text, &readings[0])
    }

    /// The readings of a text, if the definitions that it uses can be read as well.
    fn read(
        &mut self,
        solver: &mut Solver<'_, 'a>,
        text: &Text<'_>,
        sort: SortId,
    ) -> Option<Vec<Pattern>> {
        self.readings(solver, text, sort).filter(|readings| self.are_defined(solver, readings))
    }

    fn are_defined(&mut self, solver: &mut Solver<'_, 'a>, readings: &[Pattern]) -> bool {
        readings.iter().flat_map(Pattern::variables).all(|name| self.define(solver, name))
    }

    fn readings(
        &mut self,
        solver: &mut Solver<'_, 'a>,
        text: &Text<'_>,
        sort: SortId,
    ) -> Option<Vec<Pattern>> {
        if self.is_stopped {
            return None;
        }
        let reason = match self.parse(solver, text.words, sort) {
            Ok(readings) => return Some(readings),
            Err(reason) => reason,
        };
        // One such line takes seconds, and after it there can be no answer anyway.
        self.is_stopped = matches!(reason, Misreading::TooLong);
        self.faults.push(self.misread(solver.primitives.evaluator.names, text, sort, reason));
        None
    }

    fn parse(
        &mut self,
        solver: &mut Solver<'_, 'a>,
        text: &str,
        sort: SortId,
    ) -> Result<Vec<Pattern>, Misreading> {
        let (language, primitives) = (self.language, &mut solver.primitives);
        let words = &mut Words {
            language,
            variable: &mut |word| self.names.get(&key(word)).copied(),
            letters: &mut self.letters,
            are_rigid: true,
            variables: primitives.variables,
        };
        language.notation().alternatives(
            language.grammar(),
            primitives.evaluator.names,
            words,
            (text, 0),
            sort,
        )
    }

    /// Reads a definition after those that it uses, and says whether it has a meaning. They may form
    /// a chain of any length, so this keeps its own stack.
    fn define(&mut self, solver: &mut Solver<'_, 'a>, name: Variable) -> bool {
        let mut pending = Vec::from_iter(
            matches!(self.meanings[name.index()], Meaning::Unread).then_some((name.index(), None)),
        );
        while let Some((index, reading)) = pending.pop() {
            let Definition { name, meaning } = &self.definitions[index];
            self.meanings[index] = Meaning::BeingRead;
            let reading = reading.or_else(|| self.parsed.get_mut(index)?.take()).or_else(|| {
                self.readings(solver, meaning, self.names[&key(name.words)].1)?.into_iter().next()
            });
            let unread = reading
                .iter()
                .flat_map(Pattern::variables)
                .find(|used| !matches!(self.meanings[used.index()], Meaning::Read(..)));
            self.meanings[index] =
                match unread.map(|used| (used.index(), &self.meanings[used.index()])) {
                    Some((used, Meaning::Unread)) => {
                        pending.extend([(index, reading), (used, None)]);
                        continue;
                    }
                    Some((used, Meaning::BeingRead)) => {
                        let name = &self.definitions[used].name;
                        self.faults.push(Diagnostic::error(
                            CODE,
                            self.source,
                            name.span,
                            format!("{} is defined in terms of itself", quoted(name.words)),
                        ));
                        Meaning::Faulty
                    }
                    Some(_) => Meaning::Faulty,
                    None => reading
                        .and_then(|reading| self.meaning_of(solver, index, &reading))
                        .unwrap_or(Meaning::Faulty),
                };
        }
        matches!(self.meanings[name.index()], Meaning::Read(..))
    }

    fn meaning_of(
        &mut self,
        solver: &mut Solver<'_, 'a>,
        index: usize,
        reading: &Pattern,
    ) -> Option<Meaning<'a>> {
        let Definition { name, meaning } = &self.definitions[index];
        let term = self.defined_term(solver, meaning, reading)?;
        // Names let a short text stand for a vast type.
        if bytes_in_use() > self.most_bytes
            || !term.is_ground() && term.size() as usize > limits::TYPE_SIZE
        {
            (solver.fuel, self.is_stopped) = (0, true);
            return None;
        }
        self.context_names.extend(term.context().map(|context| (context.address(), name.words)));
        self.known.define(meaning.words, reading, &term);
        Some(Meaning::Read(term, self.flaw(solver, meaning, reading)))
    }

    /// Why a line, read as the judgment `form`, could not be the root.
    pub fn flaw_of_line(
        &mut self,
        solver: &mut Solver<'_, 'a>,
        text: &'p Text<'p>,
        form: Constructor,
    ) -> Option<Flaw> {
        let readings = self.line(solver, text)?;
        self.flaw(solver, text, readings.iter().find(|reading| reading.head() == Some(form))?)
    }

    fn flaw(
        &mut self,
        solver: &mut Solver<'_, 'a>,
        text: &Text<'_>,
        reading: &Pattern,
    ) -> Option<Flaw> {
        let range = self.language.grammar().lexicon.integer_range();
        reading.descendants().find_map(|part| match &part.shape {
            Shape::Atom(atom) => {
                atom.as_integer().filter(|value| !range.contains(value)).map(|_| Flaw::OutOfRange)
            }
            Shape::Variable(name) => {
                if let Meaning::Read(_, flaw) = self.meanings[name.index()] {
                    flaw
                } else {
                    None
                }
            }
            Shape::Node(head, children) => children.iter().enumerate().find_map(|(slot, child)| {
                let value = self.meaning(child.variable()?)?;
                (!self.expansions.reads_back(self.language, solver, (*head, slot), &value))
                    .then(|| Flaw::Misplaced(text.place(child.span)))
            }),
        })
    }

    /// See [`crate::syntax::parse::notation::Notation::implicit`].
    pub fn implicit(&self, form: Constructor) -> Option<Term<'a>> {
        self.language.notation().implicit(self.language.grammar(), form)
    }

    /// What a name in a reading stands for.
    pub fn meaning(&self, name: Variable) -> Option<Term<'a>> {
        if let Meaning::Read(term, _) = &self.meanings[name.index()] {
            Some(term.clone())
        } else {
            None
        }
    }

    /// The value of a part of a reading, or else the place of the operation that is undefined.
    pub fn term(&self, solver: &mut Solver<'_, 'a>, pattern: &Pattern) -> Result<Term<'a>, Span> {
        let (head, children) = match &pattern.shape {
            Shape::Atom(ELISION) => return Ok(Term::ERROR),
            Shape::Atom(atom) => return Ok((*atom).into()),
            Shape::Variable(name) => return self.meaning(*name).ok_or(pattern.span),
            Shape::Node(head, children) => (*head, children),
        };
        let sorts = &solver.grammar().production(head).slots;
        let children = children.iter().zip(sorts).map(|(child, &sort)| match child.shape {
            // The lines around it say what `…` stands for.
            Shape::Atom(ELISION) => Ok(solver.variables().fresh(sort)),
            _ => deep(|| self.term(solver, child)),
        });
        let node = Term::try_build(head, children)?;
        solver.value_of(node).ok_or(pattern.span)
    }

    /// Like [`Phrases::term`], but `faults` says why there is none.
    pub fn defined_term(
        &mut self,
        solver: &mut Solver<'_, 'a>,
        text: &Text<'_>,
        pattern: &Pattern,
    ) -> Option<Term<'a>> {
        let undefined = |span| {
            Diagnostic::error(CODE, self.source, text.place(span), "this is undefined")
                .with_help("write its value instead")
        };
        self.term(solver, pattern).map_err(undefined).map_err(|fault| self.faults.push(fault)).ok()
    }

    /// Where a reading has a `?`, itself or through a name, or `…` for a whole slot. The premises of a
    /// step say what its subject is.
    pub fn hole(&self, reading: &Pattern, has_premises: bool) -> Option<Span> {
        let is_hole = |part: &&Pattern| {
            part.head() == Some(Constructor::ERROR) && part.shape != Shape::Atom(ELISION)
                || part
                    .variable()
                    .filter(|name| !self.own_contexts.contains(name))
                    .and_then(|name| self.meaning(name))
                    .is_some_and(|term| term.has_error())
        };
        let elided = || {
            let (rules, form) = (self.language.rules(), reading.head()?);
            let is_subject = |slot| {
                rules.judgment(form).is_some_and(|own| own.inputs.contains(&slot))
                    && !rules.grammar.is_map(rules.grammar.production(form).slots[slot])
            };
            let mut slots = reading.children().iter().enumerate();
            slots.find_map(|(slot, own)| {
                (own.shape == Shape::Atom(ELISION) && !(has_premises && is_subject(slot)))
                    .then_some(own)
            })
        };
        reading.descendants().find(is_hole).or_else(elided).map(|hole| hole.span)
    }
}
