//! Phrases with metavariables in them, as rules write them.

use smallvec::SmallVec;

use crate::core::term::{Atom, Constructor, Term};
use crate::text::Span;

/// A metavariable's number within its rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Variable(pub u32);

/// A phrase that may hold metavariables and operations.
#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    /// Its root.
    pub shape: Shape,
    /// Where it was written.
    pub span: Span,
}

/// What a [`Pattern`] is.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Shape {
    /// A metavariable.
    Variable(Variable),
    /// A name, a numeral, a string or `?`.
    Atom(Atom),
    /// A production with a pattern in each slot.
    Node(Constructor, Vec<Pattern>),
}

impl Variable {
    /// Its place in the rule's list of metavariables.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Pattern {
    /// The constructor at the root, unless it is a metavariable.
    pub fn head(&self) -> Option<Constructor> {
        match self.shape {
            Shape::Variable(_) => None,
            Shape::Atom(atom) => Some(atom.head),
            Shape::Node(head, _) => Some(head),
        }
    }

    /// The metavariable, if it is one.
    pub fn variable(&self) -> Option<Variable> {
        match self.shape {
            Shape::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    /// The leaf, if it is one.
    pub fn atom(&self) -> Option<Atom> {
        match self.shape {
            Shape::Atom(atom) => Some(atom),
            _ => None,
        }
    }

    /// The patterns in its slots.
    pub fn children(&self) -> &[Pattern] {
        match &self.shape {
            Shape::Node(_, children) => children,
            _ => &[],
        }
    }

    /// The same, to be changed.
    pub fn children_mut(&mut self) -> &mut [Pattern] {
        match &mut self.shape {
            Shape::Node(_, children) => children,
            _ => &mut [],
        }
    }

    /// This pattern and all inside it, parents first.
    pub fn descendants(&self) -> impl Iterator<Item = &Pattern> {
        let (mut next, mut pending) = (Some(self), SmallVec::<[&Pattern; 8]>::new());
        std::iter::from_fn(move || {
            let pattern = next.take().or_else(|| pending.pop())?;
            pattern.children().iter().rev().for_each(|child| pending.push(child));
            Some(pattern)
        })
    }

    /// Each occurrence of a metavariable, left to right.
    pub fn variables(&self) -> impl Iterator<Item = Variable> {
        self.descendants().filter_map(Pattern::variable)
    }

    /// The term with `value`'s answer for each metavariable. Its operations are not applied.
    pub fn quote<'a>(&self, value: &dyn Fn(Variable) -> Term<'a>) -> Term<'a> {
        match &self.shape {
            Shape::Variable(variable) => value(*variable),
            Shape::Atom(atom) => (*atom).into(),
            Shape::Node(head, children) => {
                Term::build(*head, children.iter().map(|child| child.quote(value)))
            }
        }
    }

    /// Puts `new`'s answer for each metavariable.
    pub fn rename(&mut self, new: &impl Fn(Variable) -> Variable) {
        match &mut self.shape {
            Shape::Variable(variable) => *variable = new(*variable),
            Shape::Atom(_) => {}
            Shape::Node(_, children) => children.iter_mut().for_each(|child| child.rename(new)),
        }
    }

    /// This pattern with `replace`'s answer for each metavariable, and `span` for the rest.
    pub fn substitute(&self, span: Span, replace: &impl Fn(Variable) -> Pattern) -> Pattern {
        let shape = match &self.shape {
            Shape::Variable(variable) => return replace(*variable),
            Shape::Atom(atom) => Shape::Atom(*atom),
            Shape::Node(head, children) => Shape::Node(
                *head,
                children.iter().map(|child| child.substitute(span, replace)).collect(),
            ),
        };
        Pattern { shape, span }
    }
}

impl From<Variable> for Pattern {
    fn from(variable: Variable) -> Self {
        Shape::Variable(variable).into()
    }
}

impl From<Shape> for Pattern {
    fn from(shape: Shape) -> Self {
        Self { shape, span: Span::default() }
    }
}

/// Patterns are equal when they read the same, wherever they were written.
impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.shape == other.shape
    }
}
