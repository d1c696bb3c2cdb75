//! Takes the patterns out of a filled chart.

use super::{Body, Chart, Child};
use crate::core::grammar::{Pattern, Role, Shape, SortId, Symbol};
use crate::core::term::Constructor;
use crate::syntax::parse::notation::lattice::Kind;
use crate::syntax::parse::notation::{Misplaced, Misreading};

impl Chart<'_> {
    fn whole(&self, sort: SortId) -> impl Iterator<Item = usize> {
        self.starts[0].clone().filter(move |&index| {
            let item = &self.items[index];
            item.end == self.lattice.end() && !item.superseded && self.accepts(sort, item)
        })
    }

    pub fn readings(&self, sort: SortId) -> Result<Vec<Pattern>, Misreading> {
        let least = self.whole(sort).map(|index| self.items[index].cost).min();
        let mut readings = Vec::new();
        for index in self.whole(sort).filter(|&index| Some(self.items[index].cost) == least) {
            let reading = self.pattern(index)?;
            if !readings.contains(&reading) {
                readings.push(reading);
            }
        }
        Ok(readings)
    }

    pub fn alternatives(&mut self, sort: SortId) -> Result<Vec<Pattern>, Misreading> {
        self.items.iter_mut().for_each(|item| item.rival = None);
        let mut whole: Vec<usize> = self.whole(sort).collect();
        whole.sort_by_key(|&index| self.items[index].cost);
        whole.into_iter().map(|index| self.pattern(index)).collect()
    }

    pub fn misplaced(&self, sort: SortId) -> Option<Misplaced> {
        let blamed = self.whole(sort).filter_map(|index| self.items[index].misplaced);
        blamed.min_by_key(|misplaced| misplaced.span.range().len())
    }

    fn pattern(&self, index: usize) -> Result<Pattern, Misreading> {
        let item = &self.items[index];
        let shaped = |shape| Pattern { shape, span: item.span };
        let empty = |sort: SortId| {
            let empty = self.notation.empty[sort.index()].clone().map(|empty| empty.shape);
            shaped(empty.unwrap_or(Shape::Node(Constructor::ERROR, Vec::new())))
        };
        let pattern = match item.body {
            Body::Word(Kind::Variable(variable, _)) => shaped(Shape::Variable(variable)),
            Body::Word(Kind::Atom(atom) | Kind::Bound(atom, _)) => shaped(Shape::Atom(atom)),
            Body::Word(Kind::Token(_)) => empty(SortId::ANY),
            Body::Empty(sort) => empty(sort),
            Body::Parentheses(inner) => self.pattern(inner)?,
            Body::Production(constructor, first) => {
                let production = self.grammar.production(constructor);
                let written = production.symbols().filter_map(Symbol::slot).count();
                let mut children = Vec::with_capacity(written);
                for child in &self.children[first..first + written] {
                    children.push(match *child {
                        Child::Item(index) => crate::stack::deep(|| self.pattern(index))?,
                        Child::Omitted(sort) => empty(sort),
                    });
                }
                match &production.role {
                    Role::Group => children.swap_remove(0),
                    Role::Spelling(meaning) => {
                        meaning.substitute(item.span, &|slot| children[slot.index()].clone())
                    }
                    _ => shaped(Shape::Node(constructor, children)),
                }
            }
        };
        match item.rival.map(|rival| self.pattern(rival)).transpose()? {
            Some(rival) if rival != pattern => {
                Err(Misreading::Ambiguous(Box::new([pattern, rival])))
            }
            _ => Ok(pattern),
        }
    }
}
