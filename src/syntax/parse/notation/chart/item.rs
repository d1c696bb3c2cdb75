//! A phrase that the chart has found.

use crate::core::grammar::{Edges, NarrowSorts, SortId};
use crate::core::term::Constructor;
use crate::syntax::parse::notation::Misplaced;
use crate::syntax::parse::notation::lattice::Kind;
use crate::text::Span;

#[derive(Clone, Copy)]
pub(super) struct Item {
    pub class: Class,
    pub bracketed: bool,
    /// The narrow sorts that its children do not keep it out of.
    pub narrow: NarrowSorts,
    pub edges: Edges,
    pub end: usize,
    pub span: Span,
    /// The cost of its words, with a penalty for each omitted part, extra bracket or spelling.
    pub cost: u32,
    pub depth: u32,
    pub body: Body,
    /// An item that ties with it and differs only in its body, which may be an ambiguity.
    pub rival: Option<usize>,
    pub superseded: bool,
    pub misplaced: Option<Misplaced>,
}

/// What decides the slots that an item can fill.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Class {
    Node(Constructor),
    Sort(SortId),
    /// `⟦a⟧`
    Computed,
}

#[derive(Clone, Copy)]
pub(super) enum Body {
    Word(Kind),
    /// A production, and where its children start.
    Production(Constructor, usize),
    Parentheses(usize),
    /// `ε`
    Empty(SortId),
}

#[derive(Clone, Copy)]
pub(super) enum Child {
    Item(usize),
    Omitted(SortId),
}

impl Item {
    /// The same item, as far as its root tells.
    pub fn at_root(self) -> Self {
        Self { narrow: NarrowSorts::MAX, ..self }
    }

    pub fn new(class: Class, end: usize, span: Span, cost: u32, body: Body) -> Self {
        let edges = Edges::CLOSED;
        Self {
            class,
            bracketed: false,
            narrow: NarrowSorts::MAX,
            edges,
            end,
            span,
            cost,
            depth: 0,
            body,
            rival: None,
            superseded: false,
            misplaced: None,
        }
    }
}
