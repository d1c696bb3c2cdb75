//! The syntax tree of a program, which lives in an arena.
//!
//! A large check spends its time touching the tree, so a phrase is two words. Its children lie side
//! by side, and a walk reads memory nearly in order.

use typed_arena::Arena;

use super::{Atom, Constructor};
use crate::text::Span;

/// A node of the syntax tree.
#[derive(Clone, Copy, Debug)]
pub struct Phrase<'a>(Packed<'a>);

/// Where phrases live.
#[derive(Default)]
pub(crate) struct Phrases<'a> {
    singles: Arena<Phrase<'a>>,
    pairs: Arena<[Phrase<'a>; 2]>,
    triples: Arena<[Phrase<'a>; 3]>,
    wide: Arena<Wide<'a>>,
}

/// The first three fields are the span's length, the head, and the span's start. The variant holds
/// the number of children, so that the pointer to them is one word.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
enum Packed<'a> {
    /// Has the span's end in place of its length, and then its bits.
    Word(u8, Constructor, u32, (u32, u32)),
    One(u8, Constructor, u32, &'a [Phrase<'a>; 1]),
    Two(u8, Constructor, u32, &'a [Phrase<'a>; 2]),
    Three(u8, Constructor, u32, &'a [Phrase<'a>; 3]),
    Number(u8, Constructor, u32, u64),
    Wide(u8, Constructor, u32, &'a Wide<'a>),
}

/// What does not fit in two words: a long span, or many children.
#[derive(Debug)]
struct Wide<'a> {
    end: u32,
    children: &'a [Phrase<'a>],
}

impl<'a> Phrases<'a> {
    /// A production applied to phrases.
    #[inline(always)]
    pub fn node(&'a self, head: Constructor, children: &[Phrase<'a>], span: Span) -> Phrase<'a> {
        let (length, start) = (u8::try_from(span.end - span.start), span.start);
        Phrase(match (children, length) {
            ([], _) => return Phrase::leaf(Atom::constant(head), span),
            (&[a], Ok(length)) => {
                Packed::One(length, head, start, std::array::from_ref(self.singles.alloc(a)))
            }
            (&[a, b], Ok(length)) => Packed::Two(length, head, start, self.pairs.alloc([a, b])),
            (&[a, b, c], Ok(length)) => {
                Packed::Three(length, head, start, self.triples.alloc([a, b, c]))
            }
            _ => {
                let children = self.singles.alloc_extend(children.iter().copied());
                Packed::Wide(0, head, start, self.wide.alloc(Wide { end: span.end, children }))
            }
        })
    }

    /// Keeps the root of a tree.
    pub fn alloc(&'a self, phrase: Phrase<'a>) -> &'a Phrase<'a> {
        self.singles.alloc(phrase)
    }
}

impl<'a> Phrase<'a> {
    /// A phrase without children. A large number that is spread over more than 255 bytes keeps only
    /// its start.
    #[inline]
    pub(crate) fn leaf(Atom { head, bits }: Atom, span: Span) -> Self {
        Self(match u32::try_from(bits) {
            Ok(bits) => Packed::Word(0, head, span.start, (span.end, bits)),
            Err(_) => Packed::Number(
                u8::try_from(span.end - span.start).unwrap_or(0),
                head,
                span.start,
                bits,
            ),
        })
    }

    #[inline(always)]
    fn fields(&self) -> (u8, Constructor, u32) {
        let (Packed::Word(length, head, start, _)
        | Packed::One(length, head, start, _)
        | Packed::Two(length, head, start, _)
        | Packed::Three(length, head, start, _)
        | Packed::Number(length, head, start, _)
        | Packed::Wide(length, head, start, _)) = self.0;
        (length, head, start)
    }

    /// The production or kind of leaf at the root.
    #[inline(always)]
    pub(crate) fn head(&self) -> Constructor {
        self.fields().1
    }

    /// Where it was written, without any brackets that only group it.
    #[inline]
    pub fn span(&self) -> Span {
        let (length, _, start) = self.fields();
        match self.0 {
            Packed::Word(.., (end, _)) | Packed::Wide(.., &Wide { end, .. }) => Span { start, end },
            _ => Span { start, end: start + u32::from(length) },
        }
    }

    /// The phrase as a leaf, if it is one.
    #[inline(always)]
    pub(crate) fn atom(&self) -> Option<Atom> {
        match self.0 {
            Packed::Word(_, head, _, (_, bits)) => Some(Atom { head, bits: u64::from(bits) }),
            Packed::Number(_, head, _, bits) => Some(Atom { head, bits }),
            _ => None,
        }
    }

    /// The phrases in its slots.
    #[inline(always)]
    pub fn children(&self) -> &'a [Phrase<'a>] {
        match self.0 {
            Packed::One(.., children) => children,
            Packed::Two(.., children) => children,
            Packed::Three(.., children) => children,
            Packed::Wide(.., wide) => wide.children,
            Packed::Word(..) | Packed::Number(..) => &[],
        }
    }

    /// The phrase in one slot. Most phrases have two, and asking that first saves a computed jump.
    #[inline(always)]
    pub(super) fn child(&self, index: usize) -> Option<&'a Phrase<'a>> {
        #[inline(never)]
        fn other<'a>(phrase: &Phrase<'a>, index: usize) -> Option<&'a Phrase<'a>> {
            phrase.children().get(index)
        }
        if let Packed::Two(.., children) = self.0 {
            children.get(index)
        } else {
            other(self, index)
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

const _: () = assert!(size_of::<Phrase<'_>>() <= 16);
