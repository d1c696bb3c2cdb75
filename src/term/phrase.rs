//! The syntax tree of a program, which lives in an arena.

use super::{Atom, Constructor};
use crate::text::Span;

/// A node of the syntax tree. Its children lie side by side, so a walk reads memory in order.
#[derive(Clone, Copy, Debug)]
pub struct Phrase<'a> {
    head: Constructor,
    span: Span,
    body: Body<'a>,
}

#[derive(Clone, Copy, Debug)]
enum Body<'a> {
    Leaf(u64),
    Children(&'a [Phrase<'a>]),
}

impl<'a> Phrase<'a> {
    /// A phrase without children.
    #[inline]
    pub fn leaf(atom: Atom, span: Span) -> Self {
        Self { head: atom.head, span, body: Body::Leaf(atom.bits) }
    }

    /// A production applied to phrases.
    #[inline]
    pub fn node(head: Constructor, children: &'a [Phrase<'a>], span: Span) -> Self {
        let body = if children.is_empty() { Body::Leaf(0) } else { Body::Children(children) };
        Self { head, span, body }
    }

    /// The production or kind of leaf at the root.
    #[inline]
    pub fn head(&self) -> Constructor {
        self.head
    }

    /// Where it was written, without any brackets that only group it.
    #[inline]
    pub fn span(&self) -> Span {
        self.span
    }

    /// The phrase as a leaf, if it is one.
    #[inline]
    pub fn atom(&self) -> Option<Atom> {
        match self.body {
            Body::Leaf(bits) => Some(Atom { head: self.head, bits }),
            Body::Children(_) => None,
        }
    }

    /// The phrases in its slots.
    #[inline]
    pub fn children(&self) -> &'a [Phrase<'a>] {
        match self.body {
            Body::Leaf(_) => &[],
            Body::Children(children) => children,
        }
    }

    /// This phrase and all inside it, parents first.
    pub fn descendants(&'a self) -> impl Iterator<Item = &'a Phrase<'a>> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let phrase = pending.pop()?;
            pending.extend(phrase.children().iter().rev());
            Some(phrase)
        })
    }
}
