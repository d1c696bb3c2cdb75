//! Reads the phrases that people write in rules, goals and derivations.
//!
//! Notation mixes the language with metavariables, judgments and operations, in Unicode or ASCII, so
//! it is not LALR(1). Its phrases are short, so a chart finds every reading, and the one with the
//! lowest cost wins. Two different readings that tie are an error.

mod chart;
mod lattice;

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use self::lattice::{Latitude, Lattice};
use crate::core::grammar::{
    Derived, Grammar, Pattern, Production, Role, Shape, SortId, Symbol, TokenId, Variable,
};
use crate::core::term::{Atom, Constructor, Names, Term};
use crate::text::{Span, symbols};

/// What `…` is read as. Like `?`, it fits any slot.
pub(crate) const ELISION: Atom = Atom { head: Constructor::ERROR, bits: 1 };

/// The letters that stand for type variables on paper.
pub(crate) const UNKNOWNS: [char; 4] = ['α', 'β', 'γ', 'δ'];

/// Where types are inferred, `α` is one of them, though the rules may have such a metavariable.
pub(crate) fn is_unknown(grammar: &Grammar, word: &str) -> bool {
    word.starts_with(UNKNOWNS) && grammar.has_schemes()
}

/// The tables for reading one grammar's notation.
#[derive(Debug)]
pub struct Notation {
    /// Each way to write a token, by its first byte.
    spellings: Vec<Vec<(String, TokenId)>>,
    /// The productions whose first part to be written is a token, with that part's index.
    by_token: FxHashMap<TokenId, Vec<Corner>>,
    /// The same for a slot.
    by_slot: Vec<(SortId, Vec<Corner>)>,
    /// For each constructor, then each sort: the entries of `by_slot` that take it.
    slots_for: Vec<OnceLock<Vec<usize>>>,
    /// For each production, the [`token_bit`]s of its tokens, with [`AT_START`] for a premise
    /// and [`NESTED`] for a connective.
    needs: Vec<u128>,
    /// The phrase of each sort that is written as nothing.
    empty: Vec<Option<Pattern>>,
    /// For each sort, whether it is a subsort of each other.
    supersorts: Vec<OnceLock<Vec<bool>>>,
    /// Whether nobody will see a misreading, so that the nearest form need not be sought.
    pub(crate) is_trial: bool,
}

/// A production, and a part of it before which nothing need be written.
type Corner = (Constructor, usize);

/// What the words that are no tokens mean.
pub trait Vocabulary {
    /// The metavariable or abbreviation that `word` is, with its sort.
    fn variable(&mut self, word: &str) -> Option<(Variable, SortId)>;

    /// Whether `word` can be a name in a program. A name in backticks always can.
    fn is_name(&self, names: &Names, word: &str) -> bool;

    /// Whether the text is part of a rule. There `[[` is `⟦`, even if programs have `[[` too.
    fn is_rule(&self) -> bool {
        false
    }

    /// The unification variable that is written `'word`, if those can be written.
    fn unknown(&mut self, _word: &str) -> Option<u32> {
        None
    }
}

/// Why a text is no phrase.
#[derive(Clone, Debug)]
pub enum Misreading {
    /// This is no token, metavariable or literal.
    Unknown(Span),
    /// The words are known, but make no phrase of the sort.
    Malformed(Option<Misplaced>),
    /// The words are known, but make no judgment or side condition. This one comes nearest.
    Near(Nearest),
    /// Two readings tie.
    Ambiguous(Box<[Pattern; 2]>),
    /// The text passes a limit.
    TooLong,
}

/// A phrase that would complete a reading if it were of another sort.
#[derive(Clone, Copy, Debug)]
pub struct Misplaced {
    /// Where it is.
    pub span: Span,
    /// Its sort.
    pub found: SortId,
    /// The sort of its slot.
    pub expected: SortId,
}

/// The form that a text comes nearest to.
#[derive(Clone, Debug)]
pub struct Nearest {
    /// A judgment or a side condition.
    pub form: Constructor,
    /// From left to right. With none, each slot is well filled but the phrases do not go together.
    pub differences: Vec<Difference>,
}

/// One place where a text is not as a form has it.
#[derive(Clone, Copy, Debug)]
pub struct Difference {
    /// The form's part, if it has one there.
    pub wanted: Option<Symbol>,
    /// The text's words, if it has any there.
    pub found: Option<Span>,
    /// If it has none: its next word, unless it ends there.
    pub before: Option<Span>,
}

impl Difference {
    /// Whether both are parts that are missing, at the same place.
    pub(crate) fn is_one_gap_with(&self, other: &Self) -> bool {
        self.found.or(other.found).is_none() && self.before == other.before
    }
}

impl Notation {
    pub(crate) fn new(grammar: &Grammar) -> Self {
        let mut spellings = vec![Vec::new(); 256];
        for (token, id) in grammar.tokens.iter().zip((0..).map(TokenId)) {
            let aliases = token.aliases.iter().map(String::as_str);
            let aliases = aliases.flat_map(|alias| [Some(alias), symbols::spelling(alias)]);
            for text in aliases.chain([Some(token.text.as_str()), token.spelt]).flatten() {
                spellings[usize::from(text.as_bytes()[0])].push((text.to_owned(), id));
            }
        }
        let mut notation = Self {
            spellings,
            is_trial: false,
            by_token: FxHashMap::default(),
            by_slot: Vec::new(),
            needs: grammar.productions.iter().map(needs).collect(),
            slots_for: vec![OnceLock::new(); grammar.productions.len() + grammar.sorts.len()],
            empty: empty_phrases(grammar),
            supersorts: vec![OnceLock::new(); grammar.sorts.len()],
        };
        for constructor in grammar.constructors().filter(|&own| grammar.widened(own) == own) {
            notation.add_corners(grammar, constructor);
        }
        notation
    }

    fn add_corners(&mut self, grammar: &Grammar, constructor: Constructor) {
        for (index, symbol) in grammar.production(constructor).symbols().enumerate() {
            let corners = match symbol {
                Symbol::Token(token) => self.by_token.entry(token).or_default(),
                Symbol::Slot(sort) => {
                    let known = self.by_slot.iter().position(|(own, _)| *own == sort);
                    let known = known.unwrap_or_else(|| {
                        self.by_slot.push((sort, Vec::new()));
                        self.by_slot.len() - 1
                    });
                    &mut self.by_slot[known].1
                }
            };
            corners.push((constructor, index));
            if self.omitted(grammar, constructor, index).is_none() {
                return;
            }
        }
    }

    #[inline]
    fn is_subsort(&self, grammar: &Grammar, inner: SortId, outer: SortId) -> bool {
        let sorts = (0..grammar.sorts.len() as u16).map(SortId);
        let row = || sorts.map(|outer| grammar.is_subsort(inner, outer)).collect();
        self.supersorts[inner.index()].get_or_init(row)[outer.index()]
    }

    /// The implicit input of a judgment that is written by itself: the empty phrase, if it has one.
    pub(crate) fn implicit<'a>(&self, grammar: &Grammar, form: Constructor) -> Option<Term<'a>> {
        let production = grammar.production(form);
        let sort = production.slots.get(production.symbols().filter_map(Symbol::slot).count())?;
        Some(
            self.empty[sort.index()]
                .as_ref()
                .map_or(Term::ERROR, |own| own.quote(&|_| Term::ERROR)),
        )
    }

    /// What a part stands for when nothing is written for it, if it may be left out.
    fn omitted(
        &self,
        grammar: &Grammar,
        constructor: Constructor,
        index: usize,
    ) -> Option<&Pattern> {
        let production = grammar.production(constructor);
        let sort = production.parts[index].symbol.slot()?;
        let allowed = match production.role {
            // `⊢ 1 : int` has the empty context, and `⊢ A → A` no hypotheses.
            // Either side of a sequent may be empty.
            Role::Judgment(_) if grammar.is_set(sort) => true,
            _ if grammar.is_set(sort) => false,
            Role::Judgment(_) if index == 0 => {
                let next = production.symbols().nth(1).and_then(Symbol::token);
                grammar.is_map(sort) || next.is_some_and(|next| grammar.token(next).text == "⊢")
            }
            Role::Judgment(_) => false,
            Role::Cons { .. } => production.may_trail && index > 0,
            _ => production.is_object() && !production.is_chain() && !grammar.is_map(sort),
        };
        self.empty[sort.index()].as_ref().filter(|_| allowed)
    }

    /// The best readings of `text` as a phrase of `sort`, of which there is at least one.
    /// Spans count from `offset`.
    pub fn readings(
        &self,
        grammar: &Grammar,
        names: &mut Names,
        vocabulary: &mut dyn Vocabulary,
        (text, offset): (&str, u32),
        sort: SortId,
    ) -> Result<Vec<Pattern>, Misreading> {
        let lattice =
            Lattice::new(self, grammar, names, vocabulary, (text, offset), Latitude::None)?;
        let plain = self.read(grammar, &lattice, sort, |chart| chart.readings(sort));
        // Connectives are tried second, so a language's own `not` or `or` comes first.
        if vocabulary.is_rule()
            && matches!(plain, Err(Misreading::Malformed(_) | Misreading::Near(_)))
            && let Some(chart) = self.nested(grammar, &lattice, sort)?
            && let nested @ [_, ..] = &chart.readings(sort)?[..]
        {
            return Ok(nested.to_vec());
        }
        plain
    }

    /// Like [`Notation::readings`], but for a line of a derivation. There is a reading for each
    /// production that the whole text can be, the best first, so a tie is no error.
    pub fn alternatives(
        &self,
        grammar: &Grammar,
        names: &mut Names,
        vocabulary: &mut dyn Vocabulary,
        text: (&str, u32),
        sort: SortId,
    ) -> Result<Vec<Pattern>, Misreading> {
        let readings = self.any_alternatives(grammar, names, vocabulary, text, sort)?;
        if !readings.is_empty() {
            return Ok(readings);
        }
        // A symbol that stands in for a token is not what is wrong.
        let lattice = Lattice::new(self, grammar, names, vocabulary, text, Latitude::Elisions)
            .or_else(|_| {
                Lattice::new(self, grammar, names, vocabulary, text, Latitude::StandIns)
            })?;
        self.read(grammar, &lattice, sort, |chart| chart.alternatives(sort))
    }

    /// The same, but there may be none, and no time goes into saying why.
    pub fn any_alternatives(
        &self,
        grammar: &Grammar,
        names: &mut Names,
        vocabulary: &mut dyn Vocabulary,
        text: (&str, u32),
        sort: SortId,
    ) -> Result<Vec<Pattern>, Misreading> {
        // A line is read with connectives too, since `not x = y` may apply a name `not`.
        let mut nested = Vec::new();
        if grammar.has_connectives
            && let Ok(lattice) =
                Lattice::new(self, grammar, names, vocabulary, text, Latitude::Metavariables)
            && let Some(mut chart) = self.nested(grammar, &lattice, sort)?
        {
            nested = chart.alternatives(sort)?;
            nested.retain(|reading| grammar.connective(reading).is_some());
        }
        let brackets = text.0.contains('[').then_some(Latitude::Brackets);
        for latitude in [Latitude::Elisions, Latitude::StandIns].into_iter().chain(brackets) {
            let lattice = match Lattice::new(self, grammar, names, vocabulary, text, latitude) {
                Err(Misreading::Unknown(_)) => continue,
                lattice => lattice?,
            };
            let readings =
                chart::Chart::fill(self, grammar, &lattice, Reading::Plain)?.alternatives(sort)?;
            if !readings.is_empty() {
                return Ok(if nested.is_empty() { readings } else { [readings, nested].concat() });
            }
        }
        Ok(nested)
    }

    /// The chart with premises inside premises, if the text has all the tokens of a connective.
    fn nested<'c>(
        &'c self,
        grammar: &'c Grammar,
        lattice: &'c Lattice,
        sort: SortId,
    ) -> Result<Option<chart::Chart<'c>>, Misreading> {
        let words = (0..lattice.end()).flat_map(|place| lattice.at(place));
        let tokens = words.fold(0, |all, word| all | word.token_bit());
        let may_nest =
            sort == SortId::PREMISE && self.needs.iter().any(|needs| needs & !tokens == NESTED);
        may_nest.then(|| chart::Chart::fill(self, grammar, lattice, Reading::Nested)).transpose()
    }

    fn read(
        &self,
        grammar: &Grammar,
        lattice: &Lattice,
        sort: SortId,
        pick: impl FnOnce(&mut chart::Chart<'_>) -> Result<Vec<Pattern>, Misreading>,
    ) -> Result<Vec<Pattern>, Misreading> {
        let mut chart = chart::Chart::fill(self, grammar, lattice, Reading::Plain)?;
        let readings = pick(&mut chart)?;
        if !readings.is_empty() {
            return Ok(readings);
        }
        let lenient = chart::Chart::fill(self, grammar, lattice, Reading::Lenient);
        let misplaced = lenient.ok().and_then(|chart| chart.misplaced(sort));
        let nearest = (misplaced.is_none() && sort == SortId::PREMISE && !self.is_trial)
            .then(|| chart.nearest());
        Err(nearest.flatten().map_or(Misreading::Malformed(misplaced), Misreading::Near))
    }
}

/// What a chart allows.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reading {
    /// A premise can only be the whole text.
    Plain,
    /// Premises may stand inside premises.
    Nested,
    /// One phrase may stand in a slot of the wrong sort, to find the one to report.
    Lenient,
}

const AT_START: u128 = 1 << 127;
const NESTED: u128 = 1 << 126;

/// Tokens may share a bit, which only makes the chart try more.
fn token_bit(token: TokenId) -> u128 {
    1 << (token.0 % 126)
}

fn needs(production: &Production) -> u128 {
    // A sequence's separator may be left out.
    let tokens = production.symbols().filter_map(Symbol::token);
    let bits = tokens.filter(|_| production.role != Role::Sequence).map(token_bit);
    let place = match production.role {
        Role::Derived(Derived::Connective(_)) => NESTED,
        _ if production.sort == SortId::PREMISE => AT_START,
        _ => 0,
    };
    bits.fold(place, |all, bit| all | bit)
}

/// For each sort, the phrase that `ε` or nothing at all stands for.
fn empty_phrases(grammar: &Grammar) -> Vec<Option<Pattern>> {
    let mut empty: Vec<Option<Pattern>> = vec![None; grammar.sorts.len()];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for sort in grammar.declared_sorts() {
            let phrase = |head: Constructor| {
                let production = grammar.production(head);
                let children = match production.role {
                    Role::Operation(_) if grammar.is_map(sort) => Vec::new(),
                    Role::Node if grammar.is_set(sort) && production.slots.is_empty() => Vec::new(),
                    Role::Node | Role::Nil => {
                        let child = |symbol: Symbol| empty[symbol.slot()?.index()].clone();
                        production.symbols().map(child).collect::<Option<_>>()?
                    }
                    _ => return None,
                };
                Some(Pattern::from(Shape::Node(head, children)))
            };
            if empty[sort.index()].is_none() {
                empty[sort.index()] = grammar.members(sort).find_map(phrase);
                changed |= empty[sort.index()].is_some();
            }
        }
    }
    empty
}
