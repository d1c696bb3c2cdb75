//! Terms: phrases of a program, values that rules build, and contexts.
//!
//! Invariant: a term means the same however it is stored. Code outside this module looks at one
//! through [`Term::head`], [`Term::atom`] and [`Term::child`].

mod address;
mod atom;
mod census;
mod context;
mod phrase;
mod table;
mod unknowns;

use std::rc::Rc;

pub(crate) use address::ByAddress;
pub use atom::{Atom, Constructor, Name, Names};
pub(crate) use census::bytes_in_use;
pub use context::{Binding, Change, Context, Declaration};
pub use phrase::Phrase;
pub(crate) use phrase::Phrases;
pub(crate) use unknowns::Mismatch;
pub use unknowns::{TooLarge, Unknowns};

use self::census::Counted;
use crate::stack::deep;
use crate::text::Span;

/// Anything that can fill a slot of a judgment. Cloning is cheap.
///
/// Each variant holds one word, so that a term is passed in two registers.
#[derive(Clone, Debug)]
pub enum Term<'a> {
    /// A whole number that no source wrote.
    Integer(i64),
    /// The bits of such a floating-point number.
    Float(u64),
    /// Any other such leaf: an [`Atom`]'s bits, shifted left past its head.
    Packed(u64),
    /// A phrase of the program, which knows its place.
    Phrase(&'a Phrase<'a>),
    /// A term that a rule built. It lives outside the arena, so a loop frees what it makes.
    Built(Rc<Built<'a>>),
    /// A context or a store.
    Context(Context<'a>),
}

/// A constructor applied to terms.
#[derive(Debug)]
pub struct Built<'a> {
    head: Constructor,
    children: Box<[Term<'a>]>,
    _size: Counted<96>,
}

impl<'a> Term<'a> {
    /// The error term `?`, which stands for what a failed premise did not give.
    pub const ERROR: Term<'a> = Term::constant(Constructor::ERROR);

    /// The phrase of a production that has no slots.
    pub const fn constant(head: Constructor) -> Self {
        Term::Packed(head.0 as u64)
    }

    /// Applies a constructor.
    pub fn build(head: Constructor, children: impl IntoIterator<Item = Term<'a>>) -> Self {
        let children: Box<[Term<'a>]> = children.into_iter().collect();
        if children.is_empty() {
            return Term::constant(head);
        }
        Term::Built(Rc::new(Built { head, children, _size: Counted::default() }))
    }

    /// The production or kind of leaf at the root. A context's is that of its sort's `∅`.
    #[inline]
    pub fn head(&self) -> Constructor {
        match self {
            Term::Phrase(phrase) => phrase.head(),
            Term::Packed(word) => Constructor(*word as u16),
            Term::Integer(_) => Constructor::INTEGER,
            Term::Float(_) => Constructor::FLOAT,
            Term::Built(built) => built.head,
            Term::Context(context) => context.head(),
        }
    }

    /// The term as a leaf, if it is one.
    #[inline]
    pub fn atom(&self) -> Option<Atom> {
        match self {
            Term::Packed(word) => Some(Atom { head: Constructor(*word as u16), bits: word >> 16 }),
            Term::Integer(value) => Some(Atom::integer(*value)),
            Term::Float(bits) => Some(Atom { head: Constructor::FLOAT, bits: *bits }),
            Term::Phrase(phrase) => phrase.atom(),
            Term::Built(_) | Term::Context(_) => None,
        }
    }

    /// The term as a context, if it is one.
    #[inline]
    pub fn context(&self) -> Option<&Context<'a>> {
        match self {
            Term::Context(context) => Some(context),
            _ => None,
        }
    }

    /// How many children it has.
    #[inline]
    pub fn arity(&self) -> usize {
        match self {
            Term::Phrase(phrase) => phrase.children().len(),
            Term::Built(built) => built.children.len(),
            _ => 0,
        }
    }

    /// The child at `index`, or `?` if there is none: every part of `?` is `?`.
    #[inline(always)]
    pub fn child(&self, index: usize) -> Term<'a> {
        match self {
            Term::Phrase(phrase) => phrase.child(index).map_or(Term::ERROR, Term::Phrase),
            Term::Built(built) => built.children.get(index).map_or(Term::ERROR, Term::clone),
            _ => Term::ERROR,
        }
    }

    /// The children, left to right.
    pub fn children(&self) -> impl DoubleEndedIterator<Item = Term<'a>> + ExactSizeIterator {
        (0..self.arity()).map(|index| self.child(index))
    }

    /// Where the program wrote this term, if it did.
    pub fn span(&self) -> Option<Span> {
        match self {
            Term::Phrase(phrase) => Some(phrase.span()),
            _ => None,
        }
    }

    /// Whether this is `?`.
    #[inline]
    pub fn is_error(&self) -> bool {
        matches!(self, Term::Packed(0))
    }

    /// What clones of one stored term share, while any of them lives.
    pub fn address(&self) -> Option<usize> {
        match self {
            Term::Integer(_) | Term::Float(_) | Term::Packed(_) => None,
            Term::Phrase(phrase) => Some(std::ptr::from_ref(*phrase) as usize),
            Term::Built(built) => Some(Rc::as_ptr(built) as usize),
            Term::Context(context) => Some(context.address()),
        }
    }
}

impl From<Atom> for Term<'_> {
    #[inline]
    fn from(atom: Atom) -> Self {
        match atom.head {
            Constructor::INTEGER => Term::Integer(atom.bits as i64),
            Constructor::FLOAT => Term::Float(atom.bits),
            head => Term::Packed(atom.bits << 16 | u64::from(head.0)),
        }
    }
}

/// Terms are equal when they read the same, wherever they were written.
impl PartialEq for Term<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Term::Context(left), Term::Context(right)) => left == right,
            _ if self.head() != other.head() || self.arity() != other.arity() => false,
            _ if self.arity() == 0 => self.atom() == other.atom(),
            _ if self.address() == other.address() => true,
            _ => deep(|| self.children().eq(other.children())),
        }
    }
}

impl Drop for Built<'_> {
    fn drop(&mut self) {
        // A list is let go of cell by cell, where recursion would take as much memory again.
        while self.children.iter().any(|child| matches!(child, Term::Built(_) | Term::Context(_))) {
            let rest = match self.children.last_mut() {
                Some(Term::Built(last)) => {
                    Rc::get_mut(last).map(|it| std::mem::take(&mut it.children))
                }
                _ => None,
            };
            let cell = std::mem::replace(&mut self.children, rest.unwrap_or_default());
            deep(|| drop(cell));
        }
    }
}
