//! The way from the root of a term to a part of it, as a list that the steps of a trace share.

use std::rc::Rc;

use crate::core::term::Term;

/// The nodes around a part, the innermost first.
#[derive(Clone, Default)]
pub(crate) struct Frames<'a>(Option<Rc<Frame<'a>>>);

pub(crate) struct Frame<'a> {
    /// The node as it was when its child was entered. Steps may have changed that child since.
    pub parent: Term<'a>,
    pub slot: usize,
    /// The list of moves that holds at the node, and the one that went into the child.
    pub(super) choice: (usize, usize),
    /// Whether an earlier move failed for more than the shape of the node.
    pub(super) is_blocked: bool,
    /// Whether that is so here or further out.
    pub(super) is_unstable: bool,
    depth: usize,
    outer: Frames<'a>,
}

impl<'a> Frames<'a> {
    pub(super) fn push(
        &mut self,
        (parent, slot): (Term<'a>, usize),
        choice: (usize, usize),
        is_blocked: bool,
    ) {
        let is_unstable = is_blocked || self.innermost().is_some_and(|frame| frame.is_unstable);
        let (depth, outer) = (self.depth() + 1, std::mem::take(self));
        self.0 =
            Some(Rc::new(Frame { parent, slot, choice, is_blocked, is_unstable, depth, outer }));
    }

    /// These frames and those on a path into the part, with the term that the path ends at.
    pub fn extended(mut self, mut term: Term<'a>, path: &[usize]) -> (Self, Term<'a>) {
        for &slot in path {
            let child = term.child(slot);
            self.push((std::mem::replace(&mut term, child), slot), (0, 0), false);
        }
        (self, term)
    }

    pub(super) fn pop(&mut self) -> Option<Rc<Frame<'a>>> {
        let frame = self.0.take()?;
        self.0.clone_from(&frame.outer.0);
        Some(frame)
    }

    pub(super) fn innermost(&self) -> Option<&Frame<'a>> {
        self.0.as_deref()
    }

    pub fn depth(&self) -> usize {
        self.innermost().map_or(0, |frame| frame.depth)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Frame<'a>> {
        std::iter::successors(self.innermost(), |frame| frame.outer.innermost())
    }

    /// The whole term, with `part` in the innermost place.
    pub fn plug(&self, part: Term<'a>) -> Term<'a> {
        self.iter().fold(part, |part, frame| frame.plug(part))
    }

    /// Two parts, each in those of its frames that the other lacks. Both are equally deep.
    pub(super) fn plug_unshared(ways: [&Self; 2], parts: [Term<'a>; 2]) -> [Term<'a>; 2] {
        let pairs = ways[0].iter().zip(ways[1].iter());
        pairs
            .take_while(|(left, right)| !std::ptr::eq(*left, *right))
            .fold(parts, |[one, other], (left, right)| [left.plug(one), right.plug(other)])
    }
}

impl<'a> Frame<'a> {
    pub fn plug(&self, part: Term<'a>) -> Term<'a> {
        self.parent.with_child(self.slot, part)
    }
}

impl Drop for Frames<'_> {
    fn drop(&mut self) {
        // A term may be a million deep, which would take as many stack frames.
        while let Some(mut frame) = self.0.take().and_then(Rc::into_inner) {
            self.0 = frame.outer.0.take();
        }
    }
}
