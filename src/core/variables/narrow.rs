//! Keeps a term that is only partly known within a narrow sort.
//!
//! Invariant: where a sort has a head twice and either may yet fit, neither is chosen. The term is
//! tested again as its variables are solved.

use super::{Domain, Variables};
use crate::core::grammar::SortId;
use crate::core::term::{Constructor, Term};
use crate::stack::deep;

/// Which of a sort's productions a term can be.
enum Fit {
    None,
    /// One of them, whatever its variables become.
    Sure,
    Only(Constructor),
    Several,
}

impl<'a> Variables<'a> {
    /// Narrows the children of a term whose root is in a domain, to what its narrow sorts ask.
    pub(super) fn admit_narrow(&mut self, term: &Term<'a>, domain: Domain) -> bool {
        let (grammar, term) = (self.grammar, self.resolve(term).clone());
        let mut sorts = grammar.narrow_sorts_in(self.domains.narrow_sorts(grammar, domain));
        sorts.all(|sort| self.admit_children(&term, sort))
    }

    fn admit_children(&mut self, term: &Term<'a>, sort: SortId) -> bool {
        if term.is_ground() {
            return self.membership.contains(self.grammar, sort, term);
        }
        match self.fit(term, sort) {
            Fit::None => return false,
            Fit::Sure => {}
            Fit::Only(production) => return self.admit_as(term, production),
            Fit::Several => self.undecided.push((term.clone(), sort)),
        }
        true
    }

    fn admit_as(&mut self, term: &Term<'a>, production: Constructor) -> bool {
        let mut slots = self.grammar.narrower_slots(production);
        deep(|| slots.all(|(slot, sort)| self.admit(&term.child(slot), sort.into())))
    }

    fn fit(&mut self, term: &Term<'a>, sort: SortId) -> Fit {
        let grammar = self.grammar;
        let productions = || grammar.narrowed(sort, term.head());
        let productions = match (productions().next(), productions().nth(1)) {
            (None, _) => return Fit::Sure,
            (Some(only), None) => return Fit::Only(only),
            _ => productions(),
        };
        let (mark, mut fit) = (self.mark(), Fit::None);
        for production in productions {
            let may_fit = self.admit_as(term, production);
            let is_sure =
                !self.has_changed_since(mark) && self.undecided.len() == mark.undecided as usize;
            self.undo(mark);
            fit = match fit {
                _ if !may_fit => fit,
                _ if is_sure => return Fit::Sure,
                Fit::None => Fit::Only(production),
                _ => Fit::Several,
            };
        }
        fit
    }

    /// Whether each term whose production was left open can still be of its sort.
    #[inline]
    pub(super) fn undecided_may_fit(&mut self) -> bool {
        (0..self.undecided.len()).all(|index| {
            let (term, sort) = self.undecided[index].clone();
            !matches!(self.fit(&term, sort), Fit::None)
        })
    }

    /// For each such term that may still leave its sort, an equation with a new variable of it.
    #[inline]
    pub(crate) fn undecided_equations(&mut self) -> Vec<Term<'a>> {
        let mut equations = Vec::new();
        for index in 0..self.undecided.len() {
            let (term, sort) = self.undecided[index].clone();
            if !matches!(self.fit(&term, sort), Fit::Sure) {
                equations.push(Term::build(self.grammar.equation(), [term, self.fresh(sort)]));
            }
        }
        equations
    }
}
