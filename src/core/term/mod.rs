//! Terms: phrases of a program, values that rules build, and contexts.
//!
//! Invariant: a term means the same however it is stored. Code outside this module looks at one
//! through `Term::head`, `Term::atom` and `Term::child`.

mod address;
mod atom;
mod built;
mod context;
mod memory;
mod phrase;
mod table;

use std::rc::Rc;

pub(crate) use address::ByAddress;
pub(crate) use atom::{Atom, Constructor, Name, Names};
pub use built::Built;
use built::Contents;
pub use context::Context;
pub(crate) use context::{Binding, Change, Declaration};
pub(crate) use memory::bytes_in_use;
pub use phrase::Phrase;
pub(crate) use phrase::Phrases;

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
    /// Any other such leaf: an `Atom`'s bits, shifted left past its head.
    Packed(u64),
    /// A phrase of the program, which knows its place.
    Phrase(&'a Phrase<'a>),
    /// A term that a rule built. It lives outside the arena, so a loop frees what it makes.
    Built(Rc<Built<'a>>),
    /// A context or a store.
    Context(Context<'a>),
}

impl<'a> Term<'a> {
    /// The error term `?`, which stands for what a failed premise did not give.
    pub(crate) const ERROR: Term<'a> = Term::constant(Constructor::ERROR);

    /// The phrase of a production that has no slots.
    pub(crate) const fn constant(head: Constructor) -> Self {
        Term::Packed(head.0 as u64)
    }

    /// Applies a constructor.
    #[inline]
    pub(crate) fn build(head: Constructor, children: impl IntoIterator<Item = Term<'a>>) -> Self {
        Built::new(head, children).map_or(Term::constant(head), |built| Term::Built(Rc::new(built)))
    }

    /// [`Term::build`] for children that may each be an error.
    #[inline]
    pub(crate) fn try_build<E>(
        head: Constructor,
        children: impl IntoIterator<Item = Result<Term<'a>, E>>,
    ) -> Result<Self, E> {
        let mut error = None;
        let children =
            children.into_iter().map_while(|child| child.map_err(|cause| error = Some(cause)).ok());
        let term = Term::build(head, children);
        error.map_or(Ok(term), Err)
    }

    /// The production or kind of leaf at the root. A context's is that of its sort's `∅`.
    #[inline]
    pub(crate) fn head(&self) -> Constructor {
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
    pub(crate) fn atom(&self) -> Option<Atom> {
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
    pub(crate) fn context(&self) -> Option<&Context<'a>> {
        match self {
            Term::Context(context) => Some(context),
            _ => None,
        }
    }

    /// How many children it has.
    #[inline]
    pub(crate) fn arity(&self) -> usize {
        match self {
            Term::Phrase(phrase) => phrase.children().len(),
            Term::Built(built) => built.children().len(),
            _ => 0,
        }
    }

    /// The child at `index`, or `?` if there is none: every part of `?` is `?`.
    #[inline(always)]
    pub fn child(&self, index: usize) -> Term<'a> {
        match self {
            Term::Phrase(phrase) => phrase.child(index).map_or(Term::ERROR, Term::Phrase),
            Term::Built(built) => built.children().get(index).map_or(Term::ERROR, Term::clone),
            _ => Term::ERROR,
        }
    }

    /// The children, left to right.
    pub fn children(&self) -> impl DoubleEndedIterator<Item = Term<'a>> + ExactSizeIterator {
        (0..self.arity()).map(|index| self.child(index))
    }

    /// The term with another child in one slot. It stays the same stored term if that child does.
    pub(crate) fn with_child(&self, slot: usize, child: Term<'a>) -> Self {
        if self.child(slot).is(&child) {
            return self.clone();
        }
        let mut child = Some(child);
        let own = |index| child.take_if(|_| index == slot).unwrap_or_else(|| self.child(index));
        Term::build(self.head(), (0..self.arity()).map(own))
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
    pub(crate) fn is_error(&self) -> bool {
        matches!(self, Term::Packed(0))
    }

    /// Whether it holds no unification variable, solved or not.
    #[inline]
    pub(crate) fn is_ground(&self) -> bool {
        !self.contents().has(Contents::VARIABLE)
    }

    /// Whether it holds a `?`. A context counts as holding one even after that binding is gone.
    #[inline]
    pub(crate) fn has_error(&self) -> bool {
        self.contents().has(Contents::ERROR)
    }

    /// How many constructors it has, up to `u32::MAX`. A context or a phrase of the program counts
    /// as one.
    #[inline]
    pub(crate) fn size(&self) -> u32 {
        if let Term::Built(built) = self { built.size } else { 1 }
    }

    #[inline]
    fn contents(&self) -> Contents {
        match self {
            Term::Built(built) => built.contents,
            Term::Context(context) => context.contents(),
            Term::Packed(_) if self.is_error() => Contents::ERROR,
            Term::Packed(_) if self.head() == Constructor::VARIABLE => Contents::VARIABLE,
            _ => Contents::default(),
        }
    }

    /// Whether both are clones of one stored term, or the same leaf.
    #[inline]
    pub(crate) fn is(&self, other: &Term<'a>) -> bool {
        match self.atom() {
            Some(atom) => Some(atom) == other.atom(),
            None => self.address() == other.address(),
        }
    }

    /// What clones of one stored term share, while any of them lives.
    pub(crate) fn address(&self) -> Option<usize> {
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
