//! A constructor applied to terms, with its size and its kinds of leaf cached.

use std::cell::Cell;
use std::ops::BitOrAssign;
use std::rc::Rc;

use super::memory::Counted;
use super::{Constructor, Term};
use crate::stack::deep;

/// A constructor applied to terms.
#[derive(Debug)]
pub struct Built<'a> {
    pub(super) head: Constructor,
    pub(super) contents: Contents,
    pub(super) size: u32,
    /// A bit for each narrow sort that it is known to be in, and then for each that it is not in.
    pub(crate) sorts: Cell<u64>,
    children: Children<'a>,
    _size: Counted<96>,
}

/// Most terms have few children, which then need no allocation of their own.
#[derive(Debug)]
enum Children<'a> {
    One([Term<'a>; 1]),
    Two([Term<'a>; 2]),
    Three([Term<'a>; 3]),
    Many(Box<[Term<'a>]>),
}

/// The special leaves that a term holds at any depth.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Contents(u8);

/// A term of so few constructors can be dropped by recursion on any stack.
const SHALLOW: u32 = 64;

impl Contents {
    pub const VARIABLE: Self = Self(1);
    pub const ERROR: Self = Self(2);
    pub const CONTEXT: Self = Self(4);

    #[inline]
    pub fn has(self, kind: Self) -> bool {
        self.0 & kind.0 != 0
    }
}

impl BitOrAssign for Contents {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl<'a> Built<'a> {
    /// `None` if there are no children, since such a term is an atom.
    #[inline]
    pub(super) fn new(
        head: Constructor,
        children: impl IntoIterator<Item = Term<'a>>,
    ) -> Option<Self> {
        let (mut contents, mut size) = (Contents::default(), 1u32);
        let mut rest = children.into_iter().fuse().inspect(|child| {
            contents |= child.contents();
            size = size.saturating_add(child.size());
        });
        let children = match (rest.next()?, rest.next(), rest.next(), rest.next()) {
            (a, Some(b), Some(c), Some(d)) => {
                Children::Many([a, b, c, d].into_iter().chain(rest).collect())
            }
            (a, Some(b), Some(c), None) => Children::Three([a, b, c]),
            (a, Some(b), None, _) => Children::Two([a, b]),
            (a, None, ..) => Children::One([a]),
        };
        Some(Self {
            head,
            contents,
            size,
            sorts: Cell::new(0),
            children,
            _size: Counted::default(),
        })
    }

    /// The children, left to right.
    #[inline]
    pub(crate) fn children(&self) -> &[Term<'a>] {
        match &self.children {
            Children::One(children) => children,
            Children::Two(children) => children,
            Children::Three(children) => children,
            Children::Many(children) => children,
        }
    }
}

impl<'a> Children<'a> {
    fn take(&mut self) -> Self {
        std::mem::replace(self, Self::One([Term::ERROR]))
    }

    /// The children of the last child, if nothing else holds it.
    fn take_tail(&mut self) -> Option<Self> {
        let last = match self {
            Self::One([last]) | Self::Two([_, last]) | Self::Three([.., last]) => last,
            Self::Many(children) => children.last_mut()?,
        };
        let Term::Built(last) = last else { return None };
        Some(Rc::get_mut(last)?.children.take())
    }
}

impl Drop for Built<'_> {
    #[inline]
    fn drop(&mut self) {
        if self.size <= SHALLOW && !self.contents.has(Contents::CONTEXT) {
            return;
        }
        // A list is dropped cell by cell, where recursion would take as much memory again.
        let mut next = Some(self.children.take());
        while let Some(mut cell) = next {
            next = cell.take_tail();
            deep(|| drop(cell));
        }
    }
}
