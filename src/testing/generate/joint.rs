//! Shrinks by edits in several places at once, and by edits that pay only after further cuts.
//!
//! Invariant: as in `shrink`, what is kept has a lower cost.

use super::edit::{self, Spot};
use super::shrink::{Fails, Shrinker, parts};
use super::trial;
use crate::core::grammar::Role;
use crate::core::term::{Constructor, Term};
use crate::core::variables::Domain;

/// A change to every place that it fits.
#[derive(Clone)]
enum Edit<'a> {
    /// Of a repeated type to a smaller one, a name to its value, or a redex to its reduct.
    Replace(Term<'a>, Term<'a>),
    /// Takes the items that declare this name out of their lists.
    Forget(Term<'a>),
}

/// A larger counterexample has too many such edits.
const MOST_PHRASES: usize = 400;

/// How many phrases are tried in the place of a repeated one.
const REPLACEMENTS: usize = 24;

impl<'a> Shrinker<'_, 'a> {
    /// Makes the first of these edits that leads to a lower cost, and says whether there was one.
    pub(super) fn edit_jointly(
        &mut self,
        terms: &mut Vec<Term<'a>>,
        domains: &[Domain],
        fails: &mut Fails<'_, 'a>,
    ) -> bool {
        let cost = self.total_cost(terms);
        for edits in self.joint_edits(terms, domains) {
            let mut edited = terms.clone();
            for (term, &domain) in edited.iter_mut().zip(domains) {
                edits.iter().for_each(|edit| self.apply(edit, term, domain));
            }
            if edited != *terms && self.spend(cost[1]) && fails(self.session, &edited) {
                while self.pass(&mut edited, (domains, false), fails) {}
                if self.total_cost(&edited) < cost {
                    *terms = edited;
                    return true;
                }
            }
        }
        false
    }

    fn joint_edits(&mut self, terms: &[Term<'a>], domains: &[Domain]) -> Vec<Vec<Edit<'a>>> {
        let trees = terms.iter().zip(domains).map(|(term, &domain)| self.spots(term, domain));
        let trees: Vec<Vec<Spot<'a>>> = trees.collect();
        if trees.iter().map(Vec::len).sum::<usize>() > MOST_PHRASES {
            return Vec::new();
        }
        let mut distinct: Vec<(&[Spot<'a>], usize, usize)> = Vec::new();
        for (spots, index) in trees.iter().flat_map(|own| (0..own.len()).map(move |at| (own, at))) {
            match distinct.iter_mut().find(|(own, at, _)| own[*at].term == spots[index].term) {
                Some((.., count)) => *count += 1,
                None => distinct.push((spots, index, 1)),
            }
        }
        let (mut edits, mut drops) = (Vec::new(), Vec::new());
        for &(spots, index, count) in &distinct {
            let Spot { term, .. } = &spots[index];
            let mut others = Vec::from_iter(trial::reduct(self.session, term));
            if term.head() == Constructor::NAME {
                drops.push(Edit::Forget(term.clone()));
                let values = distinct.iter().map(|&(own, at, _)| &own[at..at + own[at].extent]);
                let values = values.filter(|own| own.iter().all(|spot| spot.term != *term));
                let uses = Vec::from_iter(trees.iter().flatten().filter(|own| own.term == *term));
                let values = values.filter(|own| uses.iter().any(|at| self.fits(at, &own[0].term)));
                others.extend(values.map(|own| own[0].term.clone()).take(REPLACEMENTS));
            } else if self.is_cell(term) {
                drops.push(Edit::Replace(term.clone(), term.child(1)));
                // The same name may mean something else in another item, such as another class.
                let item = &spots[index + 1];
                let names = distinct.iter().map(|&(own, at, _)| &own[at].term);
                for name in names.filter(|own| own.head() == Constructor::NAME) {
                    let mut new = item.term.clone();
                    self.apply(&Edit::Forget(name.clone()), &mut new, item.domain);
                    drops.extend((new != item.term).then(|| Edit::Replace(item.term.clone(), new)));
                }
            } else if count > 1 {
                let mut smaller = parts(spots, index);
                smaller.extend(self.candidates(spots, index, true));
                smaller.retain(|other| self.fits(&spots[index], other));
                others.extend(smaller.into_iter().take(REPLACEMENTS));
            }
            edits.extend(others.into_iter().map(|new| vec![Edit::Replace(term.clone(), new)]));
        }
        // A parameter goes only with its argument.
        let pairs = drops.iter().enumerate().flat_map(|(index, first)| {
            let cells = drops.iter().enumerate().filter(move |&(at, second)| {
                matches!(second, Edit::Replace(..))
                    && (at < index || matches!(first, Edit::Forget(_)))
            });
            cells.map(|(_, second)| vec![second.clone(), first.clone()])
        });
        let singles = drops.iter().map(|drop| vec![drop.clone()]);
        singles.chain(edits).chain(pairs.take(MOST_PHRASES)).collect()
    }

    fn fits(&self, spot: &Spot<'a>, term: &Term<'a>) -> bool {
        self.generator.domains.has(self.session.language().grammar(), spot.domain, term.head())
    }

    fn is_cell(&self, term: &Term<'a>) -> bool {
        let role = self.session.language().grammar().role(term.head());
        matches!(role, Role::Cons { .. } | Role::Sequence)
    }

    /// Goes from the last place to the first, so that those still to come stay where they are.
    fn apply(&self, edit: &Edit<'a>, term: &mut Term<'a>, domain: Domain) {
        let (grammar, mut spots) = (self.session.language().grammar(), self.spots(term, domain));
        let changed = |own: &Term<'a>| match edit {
            Edit::Replace(old, new) => (own == old).then(|| new.clone()),
            Edit::Forget(name) => {
                let item = self.is_cell(own).then(|| own.child(0))?;
                let mut parts = item.children().chain([item.clone()]);
                let last = parts.rfind(|part| part.head() == Constructor::NAME)?;
                (last == *name).then(|| own.child(1))
            }
        };
        let found =
            Vec::from_iter((0..spots.len()).filter(|&at| changed(&spots[at].term).is_some()));
        for index in found.into_iter().rev() {
            if let Some(new) = spots.get(index).and_then(|spot| changed(&spot.term))
                && let Some(edited) =
                    edit::replace(grammar, &self.generator.domains, &spots, index, new)
            {
                (spots, *term) = (self.spots(&edited, domain), edited);
            }
        }
    }
}
