//! Terms with holes, which unification fills and backtracking empties again.
//!
//! Invariant: no term contains itself, and whatever fills a hole is in the hole's domain.

use super::domains::{Domain, Domains};
use crate::grammar::{Grammar, SortId};
use crate::stack::deep;
use crate::term::{Atom, Constructor, Context, Term};

/// A term's place in the [`Heap`].
pub(super) type Id = u32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cell {
    Hole(Domain),
    /// The same term as another cell.
    Link(Id),
    Leaf(Constructor, u64),
    /// A constructor, how many children it has, and the first of them. They lie side by side.
    Node(Constructor, u16, Id),
    /// A context, by its `∅` and its place in [`Heap::contexts`].
    Map(Constructor, u32),
}

/// A phrase of a rule, without operations. Its variables count from the start of a frame of holes.
#[derive(Clone, Debug)]
pub(super) enum Template {
    Variable(u32),
    /// A variable that nothing can refer to yet, so that it cannot occur in what it meets.
    First(u32),
    Leaf(Atom),
    Node(Constructor, Box<[Template]>),
}

pub(super) struct Heap {
    pub domains: Domains,
    cells: Vec<Cell>,
    /// Each hole that was changed, with the domain that it had.
    trail: Vec<(Id, Domain)>,
    /// Their keys are atoms, and their values are [`handle`]s of cells.
    contexts: Vec<Context<'static>>,
    /// Nodes that may still be walked. Shared parts can make a term exponentially large.
    pub allowance: u64,
}

/// A state that [`Heap::undo`] can go back to.
#[derive(Clone, Copy, Default)]
pub(super) struct Mark {
    cells: usize,
    trail: usize,
    contexts: usize,
}

/// A cell, as a context holds it.
pub(super) fn handle(id: Id) -> Term<'static> {
    Atom { head: Constructor::UNKNOWN, bits: id.into() }.into()
}

/// The cell that a [`handle`] stands for.
pub(super) fn handled(value: &Term<'_>) -> Id {
    value.atom().map_or(0, |atom| atom.bits as Id)
}

impl Cell {
    pub fn leaf(atom: Atom) -> Self {
        Cell::Leaf(atom.head, atom.bits)
    }

    #[inline]
    pub fn head(self) -> Option<Constructor> {
        match self {
            Cell::Leaf(head, _) | Cell::Node(head, ..) | Cell::Map(head, _) => Some(head),
            Cell::Hole(_) | Cell::Link(_) => None,
        }
    }

    #[inline]
    pub fn children(self) -> std::ops::Range<Id> {
        match self {
            Cell::Node(_, arity, first) => first..first + Id::from(arity),
            _ => 0..0,
        }
    }
}

impl Heap {
    pub fn new(domains: Domains) -> Self {
        Self { domains, cells: Vec::new(), trail: Vec::new(), contexts: Vec::new(), allowance: 0 }
    }

    #[inline]
    pub fn mark(&self) -> Mark {
        Mark { cells: self.cells.len(), trail: self.trail.len(), contexts: self.contexts.len() }
    }

    #[inline]
    pub fn undo(&mut self, mark: Mark) {
        for (id, domain) in self.trail.drain(mark.trail..).rev() {
            self.cells[id as usize] = Cell::Hole(domain);
        }
        self.cells.truncate(mark.cells);
        self.contexts.truncate(mark.contexts);
    }

    pub fn clear(&mut self) {
        self.trail.clear();
        self.undo(Mark::default());
    }

    /// The cell at the end of the links from `id`.
    #[inline]
    pub fn find(&self, mut id: Id) -> (Id, Cell) {
        loop {
            match self.cells[id as usize] {
                Cell::Link(next) => id = next,
                cell => return (id, cell),
            }
        }
    }

    #[inline]
    pub fn cell(&self, id: Id) -> Cell {
        self.find(id).1
    }

    pub fn atom(&self, id: Id) -> Option<Atom> {
        match self.cell(id) {
            Cell::Leaf(head, bits) => Some(Atom { head, bits }),
            _ => None,
        }
    }

    pub fn context(&self, id: Id) -> Option<&Context<'static>> {
        match self.cell(id) {
            Cell::Map(_, index) => Some(&self.contexts[index as usize]),
            _ => None,
        }
    }

    /// Adds cells side by side, and gives the first.
    #[inline]
    pub fn extend(&mut self, cells: impl IntoIterator<Item = Cell>) -> Id {
        let first = self.cells.len() as Id;
        self.cells.extend(cells);
        first
    }

    #[inline]
    pub fn push(&mut self, cell: Cell) -> Id {
        self.cells.push(cell);
        self.cells.len() as Id - 1
    }

    pub fn hole(&mut self, sort: SortId) -> Id {
        self.push(Cell::Hole(self.domains.of(sort)))
    }

    pub fn node(&mut self, head: Constructor, children: &[Id]) -> Id {
        let first = self.extend(children.iter().map(|&child| Cell::Link(child)));
        self.push(match children.len() {
            0 => Cell::Leaf(head, 0),
            arity => Cell::Node(head, arity as u16, first),
        })
    }

    pub fn map(&mut self, context: Context<'static>) -> Id {
        let cell = Cell::Map(context.head(), self.contexts.len() as u32);
        self.contexts.push(context);
        self.push(cell)
    }

    /// Builds a template whose variables start at `frame`.
    #[inline]
    pub fn build(&mut self, template: &Template, frame: Id) -> Id {
        match self.cell_for(template, frame) {
            Cell::Link(id) => id,
            cell => self.push(cell),
        }
    }

    /// Builds templates side by side, and gives the first.
    pub fn build_all(&mut self, templates: &[Template], frame: Id) -> Id {
        let first = self.extend(templates.iter().map(|_| Cell::Link(0)));
        for (index, template) in templates.iter().enumerate() {
            self.cells[first as usize + index] = self.cell_for(template, frame);
        }
        first
    }

    #[inline]
    fn cell_for(&mut self, template: &Template, frame: Id) -> Cell {
        match template {
            Template::Variable(index) | Template::First(index) => Cell::Link(frame + index),
            Template::Leaf(atom) => Cell::leaf(*atom),
            Template::Node(head, children) => {
                Cell::Node(*head, children.len() as u16, self.build_all(children, frame))
            }
        }
    }

    /// Unifies a template with a term, building only what fills a hole.
    pub fn fit(&mut self, grammar: &Grammar, template: &Template, frame: Id, id: Id) -> bool {
        let (id, cell) = self.find(id);
        match (template, cell) {
            (Template::Node(head, children), Cell::Node(own, _, first)) => {
                *head == own
                    && children.iter().zip(first..).all(|(it, id)| self.fit(grammar, it, frame, id))
            }
            (Template::Leaf(atom), Cell::Leaf(..)) => Cell::leaf(*atom) == cell,
            (
                Template::First(index),
                Cell::Leaf(head, _) | Cell::Node(head, ..) | Cell::Map(head, _),
            ) if matches!(self.cells[(frame + index) as usize],
                    Cell::Hole(domain) if self.domains.has(domain, head)) =>
            {
                self.cells[(frame + index) as usize] = Cell::Link(id);
                true
            }
            _ => {
                let built = self.build(template, frame);
                self.unify(grammar, built, id)
            }
        }
    }

    /// Makes two terms equal. A failure may leave some holes filled: undo it.
    pub fn unify(&mut self, grammar: &Grammar, left: Id, right: Id) -> bool {
        let ((left, one), (right, other)) = (self.find(left), self.find(right));
        match (one, other) {
            _ if left == right => true,
            (Cell::Hole(domain), _) => self.fill(grammar, (left, domain), right),
            (_, Cell::Hole(domain)) => self.fill(grammar, (right, domain), left),
            (Cell::Node(head, ..), Cell::Node(own, ..)) => {
                let mut pairs = one.children().zip(other.children());
                head == own
                    && self.walk().is_some()
                    && deep(|| pairs.all(|(left, right)| self.unify(grammar, left, right)))
            }
            (Cell::Map(..), Cell::Map(..)) => self.context(left) == self.context(right),
            _ => one == other,
        }
    }

    #[inline]
    fn fill(&mut self, grammar: &Grammar, (hole, domain): (Id, Domain), term: Id) -> bool {
        if !self.admit(grammar, term, Some(domain), hole) {
            return false;
        }
        self.trail.push((hole, domain));
        self.cells[hole as usize] = Cell::Link(term);
        true
    }

    /// Narrows a term to a domain, and sees that `hole` does not occur in it.
    fn admit(&mut self, grammar: &Grammar, id: Id, domain: Option<Domain>, hole: Id) -> bool {
        let (id, cell) = self.find(id);
        if let Cell::Hole(own) = cell {
            let meet = domain.map_or(Some(own), |domain| self.domains.meet(own, domain));
            if let Some(meet) = meet.filter(|&meet| meet != own) {
                self.trail.push((id, own));
                self.cells[id as usize] = Cell::Hole(meet);
            }
            return meet.is_some() && id != hole;
        }
        let Some(head) = cell.head() else { return false };
        if domain.is_some_and(|domain| !self.domains.has(domain, head)) {
            return false;
        }
        // Below the root, the sorts of slots already hold. Only what programs can write is stricter.
        let written = domain.filter(|&domain| self.domains.is_written(domain));
        cell.children().enumerate().all(|(slot, child)| {
            let inner = written.map(|outer| self.domains.inside(grammar, outer, head, slot));
            match self.cell(child) {
                Cell::Node(..) => {
                    self.walk().is_some() && deep(|| self.admit(grammar, child, inner, hole))
                }
                _ => self.admit(grammar, child, inner, hole),
            }
        })
    }

    /// Counts one node as walked, if that is still allowed.
    #[inline]
    pub fn walk(&mut self) -> Option<()> {
        self.allowance = self.allowance.checked_sub(1)?;
        Some(())
    }

    /// Whether a term is sure to have a template's shape, whatever fills its holes.
    pub fn has_shape(&self, template: &Template, domains: &[Domain], id: Id) -> bool {
        let cell = self.cell(id);
        match template {
            // Whether it equals its first occurrence is left to the checker.
            Template::Variable(_) => false,
            Template::First(index) => {
                let fits = |head: &Constructor| self.domains.has(domains[*index as usize], *head);
                match cell {
                    Cell::Hole(domain) => self.domains.members(domain).iter().all(fits),
                    _ => cell.head().iter().all(fits),
                }
            }
            Template::Leaf(atom) => cell == Cell::leaf(*atom),
            Template::Node(head, children) => {
                let mut pairs = children.iter().zip(cell.children());
                cell.head() == Some(*head) && pairs.all(|(it, id)| self.has_shape(it, domains, id))
            }
        }
    }
}
