//! Gives names to contexts and long terms, and defines each name once.
//!
//! A scope in which nothing is declared changes no binding, so it keeps its parent's name.

use crate::core::builtin::{Condition, Operation};
use crate::core::grammar::{Grammar, Role, SortId};
use crate::core::term::{Atom, ByAddress, Change, Constructor, Context, Names, Term};
use crate::engine::Derivation;
use crate::session::Session;
use crate::stack::deep;
use crate::syntax::print::{Printer, abbreviation};
use crate::text::{Face, Span, Styled, symbols};

/// One line of a proof's `where`.
#[derive(Clone, Debug)]
pub(crate) struct Definition<'a> {
    /// The name, such as `Γ₂`.
    pub name: Term<'a>,
    /// If this is an assumption about a general context, such as `Γ(x) = int`: the key.
    pub key: Option<Term<'a>>,
    /// What it stands for, such as `Γ₁[x ↦ int]`.
    pub meaning: Term<'a>,
    /// The line of the proof for which it was named.
    pub line: usize,
}

/// How many items of a long sequence are written out before the rest gets a name.
const ITEMS_ON_A_LINE: u32 = 8;

impl<'a> Definition<'a> {
    /// What stands before its `=`.
    pub fn left_side(&self, printer: &Printer<'_, 'a>) -> Styled {
        let mut side = printer.styled(&self.name);
        if let Some(key) = &self.key {
            side.push("(", Face::Notation);
            side.append(&printer.styled(key));
            side.push(")", Face::Notation);
        }
        side
    }
}

pub(super) struct Naming<'a> {
    grammar: &'a Grammar,
    /// The line that is being printed.
    pub line: usize,
    /// Each line that has been printed to be cut, with a name that it shows.
    pub uses: Vec<(u32, Atom)>,
    width: usize,
    /// Each name, with a meaning whose own long parts are not yet named.
    definitions: Vec<Definition<'a>>,
    /// By the address of the context that is named.
    names: ByAddress<Term<'a>>,
    /// The context that was asked for last, which is usually asked for next.
    last_named: (usize, Term<'a>),
    /// For each sort, the names of that sort, by the address of the term that is named.
    phrases: Vec<ByAddress<Term<'a>>>,
    /// The phrase that was last found to fit. Its parts, which come next, need no measuring.
    fitting: Span,
    /// How many items of sequences stand before the phrase at hand on its line.
    items: u32,
    /// A small cache of the addresses of phrases that do not fit, so that each is measured once.
    too_long: [usize; 61],
    /// For each sort, the last index that was given.
    indices: Vec<u32>,
    /// The sorts and indices that would be taken for a name in the program.
    taken: Vec<(SortId, u32)>,
    /// The innermost scope of each context, by its address.
    scope_of: ByAddress<usize>,
    scopes: Vec<Scope>,
}

#[derive(Clone, Copy, Default)]
struct Scope {
    outer: usize,
    declares: bool,
}

impl<'a> Naming<'a> {
    pub fn new(
        session: &Session<'a>,
        derivation: &Derivation<'a>,
        assumptions: &[Term<'a>],
        width: usize,
    ) -> Self {
        let grammar = session.language().grammar();
        let lookups = assumptions
            .iter()
            .filter(|assumption| grammar.condition(assumption.head()) == Some(Condition::Lookup));
        let assumed = |lookup: &Term<'a>| Definition {
            name: lookup.child(0),
            key: Some(lookup.child(1)),
            meaning: lookup.child(2),
            line: 0,
        };
        let mut naming = Self {
            grammar,
            line: 0,
            uses: Vec::new(),
            width,
            definitions: lookups.map(assumed).collect(),
            names: ByAddress::default(),
            last_named: (0, Term::ERROR),
            fitting: Span::default(),
            items: 0,
            too_long: [0; 61],
            phrases: vec![ByAddress::default(); grammar.sorts.len()],
            indices: vec![0; grammar.sorts.len()],
            taken: taken(grammar, &session.names),
            scope_of: ByAddress::default(),
            scopes: vec![Scope::default()],
        };
        let mut last = 0;
        for context in derivation.terms.iter().filter_map(Term::context) {
            if std::mem::replace(&mut last, context.address()) != context.address() {
                naming.scope(context);
            }
        }
        for context in derivation.asked_scope.iter().filter_map(Term::context) {
            let scope = naming.scope(context);
            naming.scopes[scope].declares = true;
        }
        naming
    }

    fn scope(&mut self, context: &Context<'a>) -> usize {
        if let Some(&scope) = self.scope_of.get(context.address()) {
            return scope;
        }
        let Some((parent, change)) = context.history() else { return 0 };
        let mut scope = deep(|| self.scope(parent));
        match change {
            Change::Open => {
                self.scopes.push(Scope { outer: scope, declares: false });
                scope = self.scopes.len() - 1;
            }
            Change::Close => scope = self.scopes[scope].outer,
            Change::Extend(..) => self.scopes[scope].declares = true,
            Change::Update(..) | Change::Intersect(..) => {}
        }
        self.scope_of.insert(context.address(), scope);
        scope
    }

    /// The name of a context, or `∅`.
    #[inline]
    pub fn context(&mut self, context: &Context<'a>) -> Term<'a> {
        if self.last_named.0 != context.address() {
            let known = self.names.get(context.address()).cloned();
            self.last_named =
                (context.address(), known.unwrap_or_else(|| self.name_context(context)));
        }
        self.last_named.1.clone()
    }

    /// Calls a context by the index 0, which has no definition.
    pub fn name_initial(&mut self, sort: SortId, context: &Context<'a>) {
        self.names.insert(context.address(), abbreviation(sort, 0));
    }

    /// Notes the names in a term that the line at hand shows.
    #[inline]
    pub fn note_uses(&mut self, term: &Term<'a>) {
        names_in(term, &mut |name| self.uses.push((self.line as u32, name)));
    }

    fn name_context(&mut self, context: &Context<'a>) -> Term<'a> {
        let sort = self.grammar.production(context.head()).sort;
        let name = match context.history() {
            None if context.general().is_some() => context
                .general()
                .map_or(Term::ERROR, |name| Atom::interned(Constructor::METAVARIABLE, name).into()),
            None if context.size() == 0 => Term::build(context.head(), []),
            None => self.define(sort, Term::Context(context.clone())),
            Some((parent, change)) => {
                let parent_name = deep(|| self.context(parent));
                let (operation, arguments, scope) = match change {
                    Change::Extend(key, value) => {
                        (Operation::Extend, vec![key.clone(), value.clone()], None)
                    }
                    Change::Update(key, value) => {
                        (Operation::Update, vec![key.clone(), value.clone()], None)
                    }
                    Change::Intersect(other, _) => {
                        (Operation::Intersect, vec![deep(|| self.context(other))], None)
                    }
                    Change::Open => (Operation::Open, Vec::new(), Some(self.scope(context))),
                    Change::Close => (Operation::Close, Vec::new(), Some(self.scope(parent))),
                };
                let entry =
                    arguments.get(1).and_then(|value| self.grammar.sort(sort).entry(value.head()));
                let is_first = parent.size() == 0 && parent.general().is_none();
                let declared = entry
                    .filter(|_| operation == Operation::Extend)
                    .map(|entry| if is_first { entry.alone } else { entry.after });
                match declared.or(self.grammar.find(sort, &Role::Operation(operation))) {
                    Some(head) if scope.is_none_or(|scope| self.scopes[scope].declares) => self
                        .define(
                            sort,
                            Term::build(head, [parent_name].into_iter().chain(arguments)),
                        ),
                    _ => parent_name,
                }
            }
        };
        self.names.insert(context.address(), name.clone());
        name
    }

    fn define(&mut self, sort: SortId, meaning: Term<'a>) -> Term<'a> {
        let index = &mut self.indices[sort.index()];
        *index += 1;
        while self.taken.binary_search(&(sort, *index)).is_ok() {
            *index += 1;
        }
        let name = abbreviation(sort, *index);
        self.definitions.push(Definition {
            name: name.clone(),
            key: None,
            meaning,
            line: self.line,
        });
        name
    }

    pub fn definition(
        &mut self,
        printer: &Printer<'_, 'a>,
        index: usize,
    ) -> Option<Definition<'a>> {
        let mut definition = self.definitions.get(index)?.clone();
        self.line = definition.line;
        if definition.meaning.arity() > 0 {
            definition.meaning = self.with_parts_named(printer, &definition.meaning);
        }
        Some(definition)
    }

    /// The room for one phrase in a judgment.
    fn room(&self) -> usize {
        (self.width / 2).saturating_sub(4).clamp(12, 60)
    }

    fn root_room(&self) -> usize {
        self.room().max(self.width.saturating_sub(24)).min(100)
    }

    /// A phrase of an exercise, of which nothing may be lost.
    pub fn whole(&mut self, printer: &Printer<'_, 'a>, term: &Term<'a>) -> Term<'a> {
        match self.line == 0 && printer.fits(term, self.root_room()) {
            true => self.with_contexts_named(printer, term),
            false => self.unfolded(printer, term),
        }
    }

    #[inline]
    fn fits(&mut self, printer: &Printer<'_, 'a>, term: &Term<'a>) -> bool {
        if term.arity() == 0 {
            return true;
        }
        let span = term.span().filter(|span| span.start < span.end);
        if span.is_some_and(|span| self.fitting.contains(span)) {
            return true;
        }
        let (address, slot) = term
            .span()
            .and(term.address())
            .map_or((0, 0), |address| (address, address / 16 % self.too_long.len()));
        if address != 0 && self.too_long[slot] == address {
            return false;
        }
        let fits = printer.fits(term, self.room());
        if !fits {
            self.too_long[slot] = address;
        }
        self.fitting = span.filter(|_| fits).unwrap_or(self.fitting);
        fits
    }

    /// A type or a value: itself if it is short, and otherwise a name.
    #[inline(always)]
    pub fn value(&mut self, printer: &Printer<'_, 'a>, term: &Term<'a>, sort: SortId) -> Term<'a> {
        match printer.resolve(term) {
            Term::Context(context) => self.context(context),
            leaf if leaf.arity() == 0 => leaf.clone(),
            term => self.compound(printer, term, sort),
        }
    }

    fn compound(&mut self, printer: &Printer<'_, 'a>, term: &Term<'a>, sort: SortId) -> Term<'a> {
        if self.fits(printer, term) {
            return self.with_contexts_named(printer, term);
        }
        let head = self.grammar.production(term.head());
        let is_sequence = head.is_chain() && self.grammar.sort(head.sort).written_as.is_some();
        if is_sequence && self.items < ITEMS_ON_A_LINE {
            self.items += 1;
            let items = self.unfolded(printer, term);
            self.items -= 1;
            return items;
        }
        if head.sort == SortId::PREMISE
            || matches!(head.role, Role::Operation(_))
            || head.sort > SortId::PREMISE && !self.grammar.is_named(head.sort) && !is_sequence
        {
            return self.unfolded(printer, term);
        }
        // Sorts share productions, and the name must be one that can stand in this slot.
        let own = head.sort;
        let fits = own > SortId::PREMISE
            && (sort <= SortId::PREMISE || self.grammar.is_subsort(own, sort));
        let (address, sort) = (term.address().unwrap_or_default(), if fits { own } else { sort });
        if let Some(name) = self.phrases[sort.index()].get(address) {
            return name.clone();
        }
        let name = self.define(sort, term.clone());
        self.phrases[sort.index()].insert(address, name.clone());
        name
    }

    /// A term's own production, with a name for each long part.
    pub fn unfolded(&mut self, printer: &Printer<'_, 'a>, term: &Term<'a>) -> Term<'a> {
        let term = printer.resolve(term);
        if self.fits(printer, term) {
            return self.with_contexts_named(printer, term);
        }
        self.with_parts_named(printer, term)
    }

    fn with_parts_named(&mut self, printer: &Printer<'_, 'a>, term: &Term<'a>) -> Term<'a> {
        let sorts = &self.grammar.production(term.head()).slots;
        let children = term.children().zip(sorts).map(|(child, &sort)| {
            let keeps_brackets = printer.is_block(&child) && !printer.is_block(term);
            deep(|| {
                if keeps_brackets {
                    self.unfolded(printer, &child)
                } else {
                    self.value(printer, &child, sort)
                }
            })
        });
        Term::build(term.head(), children)
    }

    /// A phrase with `…` for what does not fit. The root gets more room, since it stands alone. A
    /// sequence gets less, since the next line shows its rest.
    pub fn shortened(&mut self, printer: &Printer<'_, 'a>, term: &Term<'a>) -> Term<'a> {
        let is_chain = self.grammar.production(term.head()).is_chain();
        if !is_chain && self.fits(printer, term) {
            return self.with_contexts_named(printer, term);
        }
        let room = match self.line {
            0 => self.root_room(),
            _ if is_chain => self.room().min(36),
            _ => self.room(),
        };
        self.with_contexts_named(printer, &printer.shortened(term, room))
    }

    #[inline]
    fn with_contexts_named(&mut self, printer: &Printer<'_, 'a>, term: &Term<'a>) -> Term<'a> {
        match printer.resolve(term) {
            Term::Context(context) => self.context(context),
            built @ Term::Built(_) => Term::build(
                built.head(),
                built.children().map(|child| self.with_contexts_named(printer, &child)),
            ),
            plain => plain.clone(),
        }
    }
}

/// Visits the abbreviations in a term. A program's own phrases have none.
pub(super) fn names_in(term: &Term<'_>, visit: &mut impl FnMut(Atom)) {
    match term {
        Term::Built(_) => term.children().for_each(|child| deep(|| names_in(&child, visit))),
        _ if term.head() == Constructor::ABBREVIATION => term.atom().into_iter().for_each(visit),
        _ => {}
    }
}

/// The program's names that read as abbreviations, such as `S1`.
fn taken(grammar: &Grammar, names: &Names) -> Vec<(SortId, u32)> {
    let abbreviation = |name: &str| {
        let root = name.trim_end_matches(|character: char| character.is_ascii_digit());
        let index = name[root.len()..].parse().ok()?;
        Some((grammar.sort_of(root).filter(|_| !root.ends_with(symbols::is_suffix))?, index))
    };
    let mut taken: Vec<_> = names.strings().filter_map(abbreviation).collect();
    taken.sort_unstable();
    taken
}
