//! The terms that instructions work on, and how each is fetched or built.

use crate::grammar::{Arithmetic, Grammar, Operation, Role};
use crate::rules::plan::{Expression, Path};
use crate::rules::{Primitives, Undefined};
use crate::term::{Atom, Constructor, Term};

#[derive(Debug)]
pub(super) enum Operand {
    Register(usize),
    /// A context at its last use. Moving it lets it be changed in place.
    Take(usize),
    Child(usize, usize),
    Descendant(usize, Box<[usize]>),
    Atom(Atom),
    Build(Constructor, Box<[Operand]>),
    Apply(Constructor, Operation, Box<[Operand]>),
    /// Arithmetic, which never leaves atoms.
    Compute(Arithmetic, Box<[Operand]>),
}

impl Operand {
    pub fn new(grammar: &Grammar, expression: &Expression) -> Self {
        let (head, children) = match expression {
            Expression::Path(path) => return Self::at(path),
            Expression::Atom(atom) => return Self::Atom(*atom),
            Expression::Node(head, children) => (*head, children),
        };
        let operands = || children.iter().map(|child| Self::new(grammar, child)).collect();
        match *grammar.role(head) {
            Role::Operation(Operation::Compute) => Self::new(grammar, &children[0]),
            Role::Operation(Operation::Arithmetic(step)) if step != Arithmetic::Size => {
                Self::Compute(step, operands())
            }
            Role::Operation(operation) => Self::Apply(head, operation, operands()),
            _ => Self::Build(head, operands()),
        }
    }

    pub fn at(path: &Path) -> Self {
        match path.steps[..] {
            [] => Self::Register(path.register),
            [child] => Self::Child(path.register, child),
            _ => Self::Descendant(path.register, path.steps.as_slice().into()),
        }
    }

    /// Turns the last use of `register` among `operands` into a move, and says whether there is one.
    pub fn take_last(operands: &mut [Operand], register: usize) -> bool {
        operands.iter_mut().rev().any(|operand| match operand {
            Self::Register(it) if *it == register => {
                *operand = Self::Take(register);
                true
            }
            Self::Build(_, inner) | Self::Apply(_, _, inner) | Self::Compute(_, inner) => {
                Self::take_last(inner, register)
            }
            _ => false,
        })
    }

    /// The head of a term that is in the registers.
    #[inline(always)]
    pub fn head(&self, registers: &[Term<'_>]) -> Constructor {
        match self {
            Self::Register(register) => registers[*register].head(),
            Self::Child(register, child) => registers[*register].child(*child).head(),
            Self::Descendant(register, steps) => descend(&registers[*register], steps).head(),
            _ => Constructor::ERROR,
        }
    }

    /// The term, if it needs neither fetching nor building.
    #[inline(always)]
    pub fn borrow<'r, 'a>(&self, registers: &'r [Term<'a>]) -> Option<&'r Term<'a>> {
        match self {
            Self::Register(register) => Some(&registers[*register]),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn term<'a>(
        &self,
        registers: &mut [Term<'a>],
        primitives: &mut Primitives<'_, 'a>,
    ) -> Result<Term<'a>, Undefined> {
        Ok(match self {
            Self::Register(register) => registers[*register].clone(),
            Self::Take(register) => std::mem::replace(&mut registers[*register], Term::ERROR),
            Self::Child(register, child) => registers[*register].child(*child),
            Self::Atom(atom) => (*atom).into(),
            _ => return self.compound(registers, primitives),
        })
    }

    fn compound<'a>(
        &self,
        registers: &mut [Term<'a>],
        primitives: &mut Primitives<'_, 'a>,
    ) -> Result<Term<'a>, Undefined> {
        match self {
            Self::Descendant(register, steps) => Ok(descend(&registers[*register], steps)),
            Self::Build(head, operands) => {
                let mut children = Vec::with_capacity(operands.len());
                for operand in operands {
                    children.push(operand.term(registers, primitives)?);
                }
                Ok(Term::build(*head, children))
            }
            Self::Apply(head, operation, operands) => {
                let mut arguments = [Term::ERROR; 3];
                for (argument, operand) in arguments.iter_mut().zip(operands) {
                    *argument = operand.term(registers, primitives)?;
                }
                primitives.apply(*head, *operation, arguments)
            }
            Self::Compute(step, operands) => {
                let mut atom = |operand: &Operand| {
                    operand.term(registers, primitives)?.atom().ok_or(Undefined::Partial)
                };
                let left = atom(&operands[0])?;
                let right = operands.get(1).map_or(Ok(left), atom)?;
                Ok(primitives.compute(*step, left, right).ok_or(Undefined::Partial)?.into())
            }
            _ => Err(Undefined::Partial),
        }
    }
}

pub(super) fn descend<'a>(term: &Term<'a>, steps: &[usize]) -> Term<'a> {
    steps.iter().fold(term.clone(), |term, &child| term.child(child))
}
