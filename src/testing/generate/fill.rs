//! Solves the variables that no rule says anything about, by the grammar alone, and reads terms back.

use super::guesses::NEAREST;
use super::strategy::RandomSearch;
use crate::core::grammar::SortKind;
use crate::core::rules::RuleId;
use crate::core::term::{Atom, Change, Constructor, Context, Phrase, Phrases, Term};
use crate::core::variables::Domain;
use crate::stack::deep;
use crate::text::Span;

impl<'a> RandomSearch<'_, 'a> {
    /// The leaf that a term is known to be.
    pub fn atom(&self, term: &Term<'a>) -> Option<Atom> {
        self.solver
            .primitives
            .variables
            .resolve(term)
            .atom()
            .filter(|atom| atom.head != Constructor::VARIABLE)
    }

    /// Whether a term is known to a depth of two. A deeper look could take long.
    pub fn seems_known(&self, term: &Term<'a>) -> bool {
        let variables = &*self.solver.primitives.variables;
        variables.domain(term).is_none()
            && variables.resolve(term).children().all(|child| variables.domain(&child).is_none())
    }

    /// The context that a term is, which is a random one if it was unknown.
    pub fn context(&mut self, term: &Term<'a>) -> Option<Context<'a>> {
        if let Some(domain) = self.solver.variables().domain(term) {
            self.choose(term, domain, 1)?;
        }
        self.solver.primitives.variables.resolve(term).context().cloned()
    }

    /// Makes an unknown key one to declare: mostly a new one, and sometimes one to hide.
    pub fn name_for(
        &mut self,
        key: &Term<'a>,
        context: &Context<'_>,
        (may_hide, rule): (bool, Option<RuleId>),
    ) -> Option<()> {
        let (grammar, Some(domain)) = (self.solver.grammar(), self.solver.variables().domain(key))
        else {
            return Some(());
        };
        if !self.solver.variables().domains.has(grammar, domain, Constructor::NAME) {
            return self.choose(key, domain, 0);
        }
        let size = context.size() as usize;
        self.forks += 1;
        let hides = may_hide && size > 0 && self.random.percent(self.focus.hiding);
        let hidden = match hides {
            true if self.focus.targeting > 0 && self.random.percent(60) => self.namesake(rule),
            true => {
                let distance = self.random.low(size.min(NEAREST) as u32) as usize;
                context.bindings().nth(distance).and_then(|own| own.declaration.key.atom())
            }
            false => None,
        };
        let name = hidden
            .filter(|name| {
                name.head == Constructor::NAME && !self.vocabulary.reserved.contains(name)
            })
            .or_else(|| {
                let first = match self.focus.spread {
                    _ if size > NEAREST => size,
                    0 => 0,
                    spread => self.random.below(spread) as usize,
                };
                let mut names = (first..).map(|number| {
                    self.vocabulary.name(self.solver.primitives.evaluator.names, number)
                });
                names.find(|&name| context.get(name).is_none())
            })?;
        self.assign(key, name.into())
    }

    fn assign(&mut self, unknown: &Term<'a>, value: Term<'a>) -> Option<()> {
        let variable = self.solver.resolve(unknown);
        self.solver.variables().assign(&variable, value).ok().map(drop)
    }

    /// Makes an unknown a name, if it can be one, and not a wildcard.
    pub fn choose_name(&mut self, unknown: &Term<'a>) -> Option<()> {
        let (grammar, domain) = (self.solver.grammar(), self.solver.variables().domain(unknown)?);
        self.solver.variables().domains.has(grammar, domain, Constructor::NAME).then_some(())?;
        let names = &mut *self.solver.primitives.evaluator.names;
        let name = self.vocabulary.leaf(
            (Constructor::NAME, self.declared, self.focus),
            names,
            self.random,
        )?;
        self.forks += 1;
        self.assign(unknown, name.into())
    }

    /// Makes an unknown a constant of its domain, or else a constructor that `has_parts`.
    pub fn choose_type(&mut self, unknown: &Term<'a>, has_parts: bool) -> Option<()> {
        let (grammar, domain) = (self.solver.grammar(), self.solver.variables().domain(unknown)?);
        let heads = Vec::from_iter(
            self.solver.variables().domains.members(grammar, domain).filter(|&head| {
                let production = grammar.production(head);
                head.index() >= Constructor::LEAVES
                    && production.slots.is_empty() != has_parts
                    && !grammar.is_map(production.sort)
            }),
        );
        let head = *self.random.pick(&heads)?;
        let root = self.over_unknowns(head);
        self.assign(unknown, root)
    }

    fn over_unknowns(&mut self, head: Constructor) -> Term<'a> {
        let slots = &self.solver.grammar().production(head).slots;
        Term::build(head, slots.iter().map(|&sort| self.solver.variables().fresh(sort)))
    }

    /// Makes an unknown a random constructor over new ones: one of the lowest, if `size` is 0.
    fn choose(&mut self, unknown: &Term<'a>, domain: Domain, size: u32) -> Option<()> {
        let (grammar, domains) = (self.solver.grammar(), &self.solver.primitives.variables.domains);
        let heads = self
            .members
            .entry(domain)
            .or_insert_with(|| self.heights.members(grammar, domains, domain));
        let head = *self.random.pick(if size == 0 { self.heights.lowest(heads) } else { heads })?;
        self.forks += 1;
        let production = grammar.production(head);
        let value = if let SortKind::Map { key, value } = grammar.sort(production.sort).kind {
            let mut context = Context::empty(head);
            for _ in 0..self.random.below(4 * size.min(1)) {
                let (key, value) = (
                    self.solver.variables().fresh(key),
                    self.solver.variables().written(value, false),
                );
                self.name_for(&key, &context, (false, None))?;
                context.change(Change::Extend(self.atom(&key)?.into(), value), false);
            }
            Term::Context(context)
        } else if production.slots.is_empty() {
            self.vocabulary
                .leaf(
                    (head, self.declared, self.focus),
                    self.solver.primitives.evaluator.names,
                    self.random,
                )?
                .into()
        } else {
            self.over_unknowns(head)
        };
        self.assign(unknown, value)
    }

    /// A term with its root chosen if that was unknown, and the size for the unknowns below it.
    #[inline]
    pub fn root(&mut self, term: &Term<'a>, size: u32) -> Option<(Term<'a>, u32)> {
        self.solver.spend(1).then_some(())?;
        let Some(domain) = self.solver.variables().domain(term) else {
            return Some((self.solver.resolve(term), size));
        };
        let own = self.random.below(size + 1);
        self.choose(term, domain, own)?;
        Some((self.solver.resolve(term), size.saturating_sub(1)))
    }

    fn after_renaming(&self, atom: Atom) -> Atom {
        let exchanged = |&(old, new): &(Atom, Atom)| {
            (atom == old).then_some(new).or((atom == new).then_some(old))
        };
        self.renamed.iter().find_map(exchanged).unwrap_or(atom)
    }

    /// A term in which each unknown has become one that is up to `size` levels above the lowest.
    pub fn term(&mut self, term: &Term<'a>, size: u32) -> Option<Term<'a>> {
        let (term, size) = self.root(term, size)?;
        if let Some(atom) = term.atom() {
            return Some(self.after_renaming(atom).into());
        }
        let mut is_whole = true;
        let mut part = |part: &Term<'a>, size| {
            deep(|| self.term(part, size)).unwrap_or_else(|| {
                is_whole = false;
                Term::ERROR
            })
        };
        let filled = match term.context() {
            Some(context) => {
                Term::Context(context.map(&mut |value| part(value, size.saturating_sub(1))))
            }
            None => Term::build(term.head(), term.children().map(|child| part(&child, size))),
        };
        is_whole.then_some(filled)
    }

    /// Where only a numeral may stand, as for an array's length, takes one above those of expressions.
    fn choose_lengths(&mut self, term: &Term<'a>) {
        let grammar = self.solver.grammar();
        for (child, &sort) in term.children().zip(&grammar.production(term.head()).slots) {
            if grammar.has(sort, Constructor::INTEGER)
                && self.solver.variables().domain(&child).is_some()
                && grammar.members(sort).nth(1).is_none()
            {
                let length = Atom::integer(4 + i64::from(self.random.below(2)));
                self.assign(&child, length.into());
            }
        }
    }

    /// The same for a program, as the parser would give it but without places.
    pub fn phrase(
        &mut self,
        phrases: &'a Phrases<'a>,
        (term, size): (&Term<'a>, u32),
        stack: &mut Vec<Phrase<'a>>,
    ) -> Option<Phrase<'a>> {
        let (term, size) = self.root(term, size)?;
        if let Some(atom) = term.atom() {
            return Some(Phrase::leaf(self.after_renaming(atom), Span::default()));
        }
        if self.focus.keeps_in_range {
            self.choose_lengths(&term);
        }
        let first = stack.len();
        deep(|| {
            term.children().try_for_each(|child| {
                self.phrase(phrases, (&child, size), stack).map(|child| stack.push(child))
            })
        })?;
        Some(phrases.node(term.head(), stack.drain(first..).as_slice(), Span::default()))
    }
}
