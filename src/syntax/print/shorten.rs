//! Shortens a long phrase with `…`.
//!
//! Invariant: the work is bounded by the width asked for, however large the term. That is what keeps
//! a proof linear in its program.

use super::Printer;
use crate::core::term::{Atom, Constructor, Phrase, Term};
use crate::text::{columns, wording};

/// With fewer columns than this, a long part is replaced by `…` as a whole.
const WORTH_SHOWING: usize = 12;

/// A name up to this long is shown however little room there is.
const LONGEST_WORD: usize = 24;

/// What a context's name or a long phrase's name is taken to need.
const NAME_WIDTH: usize = 3;

impl<'a> Printer<'_, 'a> {
    pub(crate) const ELLIPSIS: Term<'a> = Term::constant(Constructor::ELLIPSIS);

    /// About how many columns a term takes, with each context as a name, unless that passes `limit`.
    pub(crate) fn width_within(&self, term: &Term<'a>, limit: usize) -> Option<usize> {
        let term = self.resolve(term);
        if let Term::Phrase(phrase) = term
            && phrase.atom().is_none()
        {
            return self.room_after(phrase, limit).map(|room| limit - room);
        }
        let mut width = self.own_width(term);
        for child in term.children() {
            // Each level costs something, so the depth is bounded too.
            width += self.width_within(&child, limit.checked_sub(width.max(1))?)?;
        }
        (width <= limit).then_some(width)
    }

    fn room_after(&self, phrase: &'a Phrase<'a>, room: usize) -> Option<usize> {
        let own = self.grammar.production(phrase.head()).layout.width.max(1);
        phrase.children().iter().try_fold(room.checked_sub(own)?, |room, child| {
            match child.atom() {
                Some(atom) => room.checked_sub(self.atom_width(atom)),
                None => self.room_after(child, room),
            }
        })
    }

    /// Whether a term takes at most about `limit` columns.
    #[inline]
    pub(crate) fn fits(&self, term: &Term<'a>, limit: usize) -> bool {
        term.arity() == 0 || self.width_within(term, limit).is_some()
    }

    /// The columns of a term's own tokens and spaces.
    #[inline]
    fn own_width(&self, term: &Term<'a>) -> usize {
        match term.atom() {
            Some(atom) => self.atom_width(atom),
            None if term.context().is_some() => NAME_WIDTH,
            None => self.grammar.production(term.head()).layout.width,
        }
    }

    #[inline(always)]
    fn atom_width(&self, atom: Atom) -> usize {
        match (atom.as_name(), atom.as_integer()) {
            (Some(_), _) => match self.name(atom) {
                name if name.len() > 1_000 || name.is_ascii() => name.len(),
                name => columns(name),
            },
            (_, Some(value)) => value.unsigned_abs().checked_ilog10().unwrap_or(0) as usize + 1,
            _ if atom.head.index() < Constructor::LEAVES => NAME_WIDTH,
            _ => self.grammar.production(atom.head).layout.width,
        }
    }

    /// The term with enough of its parts replaced by `…` to take about `width` columns.
    /// Its own production is always shown.
    pub(crate) fn shortened(&self, term: &Term<'a>, width: usize) -> Term<'a> {
        let term = self.resolve(term);
        if self.fits(term, width) {
            return term.clone();
        }
        let mut room = width.saturating_sub(self.own_width(term));
        if self.grammar.production(term.head()).is_chain() {
            return self.first_items(term, room);
        }
        // Short parts are kept whole, and the others share the room that is left.
        let mut reserved = term.arity() * NAME_WIDTH;
        let whole: Vec<bool> = (term.children())
            .map(|child| {
                let spare = (room + NAME_WIDTH).saturating_sub(reserved);
                let least = if child.arity() == 0 { LONGEST_WORD } else { NAME_WIDTH };
                let taken = self.width_within(&child, spare.max(least));
                if let Some(taken) = taken {
                    (room, reserved) = (room.saturating_sub(taken), reserved - NAME_WIDTH);
                }
                taken.is_some()
            })
            .collect();
        let share = (room / (reserved / NAME_WIDTH).max(1)).min(width.saturating_sub(1));
        let children = term
            .children()
            .zip(whole)
            .map(|(child, whole)| if whole { child } else { self.part(&child, share) });
        Term::build(term.head(), children)
    }

    /// The term as text of about `width` columns, for a message or a table.
    pub(crate) fn brief(&self, term: &Term<'a>, width: usize) -> String {
        let text = self.text(&self.abridged(term, width));
        if text.len() <= 2 * width {
            text
        } else {
            wording::clip(&text, 2 * width, if self.ascii { "..." } else { "…" })
        }
    }

    /// [`Printer::shortened`], with `…` for each context inside it too.
    pub(crate) fn abridged(&self, term: &Term<'a>, width: usize) -> Term<'a> {
        self.without_inner_contexts(&self.shortened(term, width))
    }

    /// A type may hold a context whose types hold contexts, and so double in size at each level.
    fn without_inner_contexts(&self, term: &Term<'a>) -> Term<'a> {
        let Term::Built(_) = self.resolve(term) else { return term.clone() };
        let term = self.resolve(term);
        let children = term.children().map(|child| match child.context() {
            Some(context) if context.size() > 0 => Self::ELLIPSIS,
            _ => self.without_inner_contexts(&child),
        });
        Term::build(term.head(), children)
    }

    /// A part that is too long for `width`.
    fn part(&self, term: &Term<'a>, width: usize) -> Term<'a> {
        let term = self.resolve(term);
        if self.is_block(term) {
            return Term::build(term.head(), [Self::ELLIPSIS]);
        }
        let shown = term.arity() > 0
            && width >= WORTH_SHOWING.max(self.own_width(term) + term.arity() * NAME_WIDTH);
        if shown { self.shortened(term, width) } else { Self::ELLIPSIS }
    }

    /// Whether a term is one phrase between brackets.
    pub(crate) fn is_block(&self, term: &Term<'a>) -> bool {
        let [open, _, close] = self.grammar.production(term.head()).parts[..] else { return false };
        term.arity() == 1 && open.symbol.token().and(close.symbol.token()).is_some()
    }

    /// The first item of a sequence, those after it that fit whole, and `…`.
    fn first_items(&self, chain: &Term<'a>, room: usize) -> Term<'a> {
        let (first, rest) = (chain.child(0), chain.child(1));
        let taken = self.width_within(&first, room).map_or(room, |taken| taken + 1);
        let left = room.saturating_sub(taken);
        let next_fits = rest.head() == chain.head()
            && self
                .width_within(&rest.child(0), left.saturating_sub(self.own_width(&rest) + 1))
                .is_some();
        let rest = match () {
            _ if next_fits => self.first_items(&rest, left.saturating_sub(self.own_width(&rest))),
            _ if rest.arity() == 0 => rest,
            _ => Self::ELLIPSIS,
        };
        Term::build(chain.head(), [self.shortened(&first, room), rest])
    }
}
