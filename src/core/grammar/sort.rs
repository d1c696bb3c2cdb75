//! One sort, and what its terms are.

use fixedbitset::FixedBitSet;

use super::{Namespace, SortId, narrowing};
use crate::core::term::{Constructor, Term};

/// A syntactic category, such as expressions.
#[derive(Debug)]
pub(crate) struct Sort {
    /// What messages call it.
    pub name: String,
    /// The roots of its metavariables; the first is used in print.
    pub roots: Vec<String>,
    /// What its terms are.
    pub kind: SortKind,
    /// If the loader has made it, for a sequence such as `t₁, …, tₙ` or for its items: that text.
    pub written_as: Option<String>,
    /// The sorts that it lists as alternatives.
    pub includes: Vec<SortId>,
    /// The productions that it lists.
    pub productions: Vec<Constructor>,
    /// The constructors that its terms can have at the root.
    pub members: FixedBitSet,
    /// The productions that can stand in its place without brackets, spellings and groups too.
    pub bare: FixedBitSet,
    /// The kinds of name that its terms can be.
    pub(crate) namespace: Namespace,
    /// The kinds of entry of a context that is declared as `∅ | Γ, x:T | Γ, X`.
    pub(crate) entries: Vec<Entry>,
    /// Whether some rule splits a context of this sort into disjoint parts.
    pub(crate) is_split: bool,
    /// What programs may write in its place.
    pub(crate) written: Surface,
    pub(crate) narrowing: narrowing::Narrowing,
}

/// The part of a [`Sort`] that is not marked `@internal`.
#[derive(Debug, Default)]
pub(crate) struct Surface {
    /// The sorts that it lists without the mark.
    pub includes: Vec<SortId>,
    /// The productions that it lists without the mark.
    pub productions: Vec<Constructor>,
    /// As [`Sort::members`].
    pub members: FixedBitSet,
    /// As [`Sort::bare`].
    pub bare: FixedBitSet,
}

/// What the terms of a [`Sort`] are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SortKind {
    /// Trees built by its productions.
    Phrases,
    /// Contexts or stores.
    Map {
        /// A sort of names or of numerals.
        key: SortId,
        /// The sort of what is bound.
        value: SortId,
    },
    /// Sets, in which order and repetition do not count.
    Set {
        element: SortId,
        /// `∅`
        empty: Constructor,
        /// `Γ, A`, whose slots are a set and one more member.
        more: Constructor,
    },
    /// Type schemes.
    Scheme {
        /// The sort of what is quantified.
        body: SortId,
    },
    /// One of the notation's own sorts.
    Notation,
}

/// One kind of entry of a context.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    /// The sort of its key.
    pub key: SortId,
    /// The root of the value that it binds its key to. A plain binding `x:T` has none of its own.
    pub tag: Option<Constructor>,
    /// The extension that prints as `Γ, x:T`, and the one of `∅` that prints as `x:T`.
    pub after: Constructor,
    pub alone: Constructor,
}

impl Entry {
    /// The term that prints as this entry.
    pub fn term<'a>(&self, key: Term<'a>, value: Term<'a>) -> Term<'a> {
        Term::build(self.alone, [Term::ERROR, key, value])
    }
}

impl Sort {
    /// The kind of entry that binds a key to a term with this root.
    pub fn entry(&self, value: Constructor) -> Option<&Entry> {
        let tagged = |tag| self.entries.iter().find(|entry| entry.tag == tag);
        tagged(Some(value)).or_else(|| tagged(None))
    }
}
