//! The references' own terms, which share nothing with the engine's.

use std::collections::BTreeSet;
use std::fmt;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Term {
    /// Its first letter gives its sort.
    Variable(Rc<str>),
    /// A head with `_` for each child is mixfix. Any other is written `head(child, child)`.
    Node(Rc<str>, Rc<[Term]>),
}

pub const DIFFERS: &str = "_ ≠ _";
pub const EQUALS: &str = "_ = _";
pub const FRESH: &str = "fresh _";
pub const LOOKUP: &str = "_(_) = _";
pub const EXTEND: &str = "_[_ ↦ _]";
pub const SUBSTITUTE: &str = "([_ ↦ _]_)";
/// `lam(x, e)` binds `x` in `e`.
pub const BINDER: &str = "lam";

pub fn node<const N: usize>(head: &str, children: [&Term; N]) -> Term {
    Term::Node(head.into(), children.into_iter().cloned().collect())
}

pub fn constant(name: &str) -> Term {
    node(name, [])
}

pub fn variable(name: &str) -> Term {
    Term::Variable(name.into())
}

impl Term {
    /// Reads a term without mixfix heads. `'a`, `e`, `e1` and `e₁` are variables.
    pub fn read(text: &str) -> Term {
        let text = text.trim();
        let Some((head, rest)) = text.split_once('(') else {
            let index = text.strip_prefix(['c', 'd', 'e', 'x', 'τ']);
            let is_indexed = index.is_some_and(|index| index.chars().all(char::is_numeric));
            return if is_indexed || text.starts_with('\'') {
                variable(text)
            } else {
                constant(text)
            };
        };
        let mut depth = 0;
        let children = rest.strip_suffix(')').unwrap().split(|character| {
            depth += i32::from(character == '(') - i32::from(character == ')');
            depth == 0 && character == ','
        });
        Term::Node(head.into(), children.map(Term::read).collect())
    }

    pub fn head(&self) -> &str {
        let (Term::Variable(head) | Term::Node(head, _)) = self;
        head
    }

    pub fn children(&self) -> &[Term] {
        match self {
            Term::Variable(_) => &[],
            Term::Node(_, children) => children,
        }
    }

    pub fn map(&self, change: impl FnMut(&Term) -> Term) -> Term {
        match self {
            Term::Node(head, children) if !children.is_empty() => {
                Term::Node(head.clone(), children.iter().map(change).collect())
            }
            _ => self.clone(),
        }
    }

    /// Puts a term in place of each variable.
    pub fn fill(&self, value: &impl Fn(&Term) -> Term) -> Term {
        match self {
            Term::Variable(_) => value(self),
            Term::Node(..) => self.map(|child| child.fill(value)),
        }
    }

    /// Makes each variable a constant that differs from every other term.
    pub fn frozen(&self) -> Term {
        self.fill(&|variable| constant(&format!("#{variable}")))
    }

    pub fn variables(&self) -> BTreeSet<Term> {
        match self {
            Term::Variable(_) => BTreeSet::from([self.clone()]),
            Term::Node(_, children) => children.iter().flat_map(Term::variables).collect(),
        }
    }

    /// Puts `value` for each free `name`. No binder may be named like a free name of `value`.
    pub fn replace(&self, name: &Term, value: &Term) -> Term {
        match self {
            _ if self == name => value.clone(),
            _ if self.head() == BINDER && self.children()[0] == *name => self.clone(),
            _ => self.map(|child| child.replace(name, value)),
        }
    }

    /// Renames each bound name to what `name` gives for the number of binders around it.
    pub fn rebind(&self, depth: usize, name: &impl Fn(usize) -> Term) -> Term {
        match self.children() {
            [old, body] if self.head() == BINDER => {
                let new = name(depth);
                node(BINDER, [&new, &body.rebind(depth + 1, name).replace(old, &new)])
            }
            _ => self.map(|child| child.rebind(depth, name)),
        }
    }

    /// The same for terms that differ only in bound names.
    pub fn canonical(&self) -> Term {
        self.rebind(0, &|depth| constant(&format!("v{depth}")))
    }

    /// A judgment's slots are its inputs and then one output.
    pub fn inputs(&self) -> &[Term] {
        self.children().split_last().unwrap().1
    }

    pub fn output(&self) -> &Term {
        self.children().last().unwrap()
    }

    pub fn giving(&self, output: &Term) -> Term {
        Term::Node(self.head().into(), self.inputs().iter().chain([output]).cloned().collect())
    }
}

impl fmt::Display for Term {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (head, children) = (self.head(), self.children().iter().map(Term::to_string));
        if self.children().is_empty() {
            write!(out, "{head}")
        } else if head.contains('_') {
            let mut parts = head.split('_').zip(children.chain([String::new()]));
            parts.try_for_each(|(word, child)| write!(out, "{word}{child}"))
        } else {
            write!(out, "{head}({})", children.collect::<Vec<_>>().join(", "))
        }
    }
}
