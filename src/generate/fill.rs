//! Fills the holes that no rule has an opinion on, by the grammar alone, and reads terms back.

use super::conditions::NEAREST;
use super::domains::Domain;
use super::heap::{Cell, Id, handle, handled};
use super::search::Search;
use crate::grammar::SortKind;
use crate::stack::deep;
use crate::term::{Atom, Change, Constructor, Context, Phrase, Term};
use crate::text::Span;

/// Of a hundred declarations, how many try to hide a name.
const HIDING: u32 = 30;

impl<'a> Search<'_, 'a> {
    /// Fills a hole with one cell.
    pub fn settle(&mut self, hole: Id, cell: Cell) -> bool {
        let value = self.heap.push(cell);
        self.heap.unify(self.grammar, hole, value)
    }

    pub fn is_ground(&self, id: Id) -> bool {
        let cell = self.heap.cell(id);
        // Only a guess is needed, and a deep look could take long.
        cell.head().is_some() && cell.children().all(|it| self.heap.cell(it).head().is_some())
    }

    /// The context in a cell, which is a random one if it was a hole.
    pub fn context(&mut self, id: Id) -> Option<Context<'static>> {
        if let Cell::Hole(domain) = self.heap.cell(id) {
            self.choose(id, domain, 1)?;
        }
        self.heap.context(id).cloned()
    }

    /// Fills a hole with a key to declare: mostly a new one, and sometimes one to hide.
    pub fn name_for(&mut self, key: Id, context: &Context<'_>, may_hide: bool) -> Option<()> {
        let Cell::Hole(domain) = self.heap.cell(key) else { return Some(()) };
        if !self.heap.domains.has(domain, Constructor::NAME) {
            return self.choose(key, domain, 0);
        }
        let size = context.size() as usize;
        self.forks += 1;
        let hides = may_hide && size > 0 && self.random.percent(HIDING);
        let nearby = hides.then(|| self.random.low(size.min(NEAREST) as u32) as usize);
        let hidden = nearby.and_then(|it| context.bindings().nth(it)?.declaration.key.atom());
        let name = hidden
            .filter(|name| {
                name.head == Constructor::NAME && !self.vocabulary.reserved.contains(name)
            })
            .or_else(|| {
                let first = if size > NEAREST { size } else { 0 };
                let mut names =
                    (first..).map(|it| self.vocabulary.name(&mut self.session.names, it));
                names.find(|&name| context.get(name).is_none())
            })?;
        self.settle(key, Cell::leaf(name)).then_some(())
    }

    /// Fills a hole with a random constructor over new holes: one of the lowest, if `size` is 0.
    fn choose(&mut self, hole: Id, domain: Domain, size: u32) -> Option<()> {
        let (grammar, domains) = (self.grammar, &self.heap.domains);
        let heads = if size == 0 { domains.lowest(domain) } else { domains.members(domain) };
        let head = *self.random.pick(heads)?;
        self.forks += 1;
        let production = grammar.production(head);
        let value = if let SortKind::Map { key, value } = grammar.sort(production.sort).kind {
            let mut context = Context::empty(head);
            for _ in 0..self.random.below(4 * size.min(1)) {
                let (key, value) = (self.heap.hole(key), self.heap.hole(value));
                self.name_for(key, &context, false)?;
                context.change(Change::Extend(self.heap.atom(key)?.into(), handle(value)), false);
            }
            self.heap.map(context)
        } else if production.slots.is_empty() {
            let leaf = self.vocabulary.leaf(
                (head, self.declared),
                &mut self.session.names,
                &mut self.random,
            )?;
            self.heap.push(Cell::leaf(leaf))
        } else {
            let slots: Vec<Id> =
                production.slots.iter().map(|&sort| self.heap.hole(sort)).collect();
            self.heap.node(head, &slots)
        };
        self.heap.unify(grammar, hole, value).then_some(())
    }

    /// The cell of a term, after filling its root if that is a hole, and the size for its holes.
    #[inline]
    fn root(&mut self, id: Id, size: u32) -> Option<(Cell, u32)> {
        self.heap.walk()?;
        let cell = self.heap.cell(id);
        let Cell::Hole(domain) = cell else { return Some((cell, size)) };
        let own = self.random.below(size + 1);
        self.choose(id, domain, own)?;
        Some((self.heap.cell(id), size.saturating_sub(1)))
    }

    fn after_renaming(&self, atom: Atom) -> Atom {
        let exchanged = |&(old, new): &(Atom, Atom)| {
            (atom == old).then_some(new).or((atom == new).then_some(old))
        };
        self.renamed.iter().find_map(exchanged).unwrap_or(atom)
    }

    /// A term with all its holes filled.
    pub fn filled(&mut self, id: Id) -> Option<Term<'a>> {
        self.term(id, 1)
    }

    /// The same, where a hole becomes a term that is up to `size` levels above the lowest.
    pub fn term(&mut self, id: Id, size: u32) -> Option<Term<'a>> {
        let (cell, size) = self.root(id, size)?;
        if let Cell::Leaf(head, bits) = cell {
            return Some(self.after_renaming(Atom { head, bits }).into());
        }
        let Some(context) = self.heap.context(id).cloned() else {
            let children = cell.children().map(|child| deep(|| self.term(child, size)));
            return Some(Term::build(cell.head()?, children.collect::<Option<Vec<_>>>()?));
        };
        let mut filled = Context::empty(context.head());
        for binding in context.bindings().collect::<Vec<_>>().into_iter().rev() {
            let value = deep(|| self.term(handled(&binding.value), size.saturating_sub(1)))?;
            filled.change(Change::Extend(binding.declaration.key.atom()?.into(), value), false);
        }
        Some(Term::Context(filled))
    }

    /// A program with all its holes filled, as the parser would give it but without places.
    pub fn phrase(&mut self, id: Id, size: u32, stack: &mut Vec<Phrase<'a>>) -> Option<Phrase<'a>> {
        let (cell, size) = self.root(id, size)?;
        if let Cell::Leaf(head, bits) = cell {
            return Some(Phrase::leaf(self.after_renaming(Atom { head, bits }), Span::default()));
        }
        let first = stack.len();
        deep(|| {
            cell.children().try_for_each(|child| {
                let child = self.phrase(child, size, stack)?;
                stack.push(child);
                Some(())
            })
        })?;
        Some(self.session.phrases().node(
            cell.head()?,
            stack.drain(first..).as_slice(),
            Span::default(),
        ))
    }
}
