//! The terms that instructions work on, and how each is fetched or built.

use crate::core::builtin::{Arithmetic, Operation};
use crate::core::grammar::{Grammar, Pattern, Role, Variable};
use crate::core::rules::plan::{Expression, Path};
use crate::core::rules::{Bindings, Rule};
use crate::core::term::{Atom, Change, Constructor, Term};
use crate::engine::{Primitives, Undefined};

#[derive(Clone, Debug)]
#[repr(u8)]
pub(super) enum Operand {
    Register(u32),
    /// A context at its last use. Moving it lets it be changed in place.
    Take(u32),
    Child(u32, u32),
    Atom(Atom),
    Descendant(u32, Box<[usize]>),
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
            Role::Operation(Operation::Arithmetic(step)) => Self::Compute(step, operands()),
            Role::Operation(operation) => Self::Apply(head, operation, operands()),
            _ => Self::Build(head, operands()),
        }
    }

    pub fn at(path: &Path) -> Self {
        let register = path.register as u32;
        match path.steps[..] {
            [] => Self::Register(register),
            [child] => Self::Child(register, child as u32),
            _ => Self::Descendant(register, path.steps.as_slice().into()),
        }
    }

    /// Turns the last use of `register` among `operands` into a move, and says whether there is
    /// one.
    pub fn take_last(operands: &mut [Operand], register: u32) -> bool {
        operands.iter_mut().rev().any(|operand| match operand {
            Self::Register(own) if *own == register => {
                *operand = Self::Take(register);
                true
            }
            Self::Build(_, inner) | Self::Apply(_, _, inner) | Self::Compute(_, inner) => {
                Self::take_last(inner, register)
            }
            _ => false,
        })
    }

    /// The operands that it is made from.
    pub fn operands(&self) -> &[Operand] {
        match self {
            Self::Build(_, inner) | Self::Apply(_, _, inner) | Self::Compute(_, inner) => inner,
            _ => &[],
        }
    }

    /// Whether its term is there to be fetched, so that fetching it can be skipped.
    pub fn is_stored(&self) -> bool {
        !matches!(self, Self::Build(..) | Self::Apply(..) | Self::Compute(..))
    }

    /// The head of a stored term.
    #[inline(always)]
    pub fn head(&self, registers: &[Term<'_>]) -> Constructor {
        if let Self::Register(register) = self {
            return registers[*register as usize].head();
        }
        self.copy(registers).head()
    }

    /// The term, if it is a whole register.
    #[inline(always)]
    pub fn borrow<'r, 'a>(&self, registers: &'r [Term<'a>]) -> Option<&'r Term<'a>> {
        match self {
            Self::Register(register) | Self::Take(register) => Some(&registers[*register as usize]),
            _ => None,
        }
    }

    /// A stored term, which stays where it is.
    #[inline(always)]
    pub fn copy<'a>(&self, registers: &[Term<'a>]) -> Term<'a> {
        if let Self::Child(register, child) = self {
            return registers[*register as usize].child(*child as usize);
        }
        match self {
            Self::Register(register) | Self::Take(register) => {
                registers[*register as usize].clone()
            }
            Self::Atom(atom) => (*atom).into(),
            Self::Descendant(register, steps) => descend(&registers[*register as usize], steps),
            _ => Term::ERROR,
        }
    }

    #[inline(always)]
    pub fn term<'a>(
        &self,
        registers: &mut [Term<'a>],
        primitives: &mut Primitives<'_, 'a>,
    ) -> Result<Term<'a>, Undefined> {
        Ok(match self {
            Self::Register(register) => registers[*register as usize].clone(),
            Self::Take(register) => {
                std::mem::replace(&mut registers[*register as usize], Term::ERROR)
            }
            Self::Child(register, child) => registers[*register as usize].child(*child as usize),
            Self::Atom(atom) => (*atom).into(),
            Self::Compute(step, operands) => {
                return compute(*step, operands, registers, primitives);
            }
            Self::Apply(_, operation @ (Operation::Open | Operation::Close), operands) => {
                return rescope(*operation, &operands[0], registers, primitives);
            }
            _ => return self.compound(registers, primitives),
        })
    }

    fn compound<'a>(
        &self,
        registers: &mut [Term<'a>],
        primitives: &mut Primitives<'_, 'a>,
    ) -> Result<Term<'a>, Undefined> {
        match self {
            Self::Build(head, operands) => Term::try_build(
                *head,
                operands.iter().map(|operand| operand.term(registers, primitives)),
            ),
            Self::Apply(head, operation, operands) => {
                let (mut first, mut second, mut third) = (Term::ERROR, Term::ERROR, Term::ERROR);
                if let [one, rest @ ..] = &operands[..] {
                    first = one.term(registers, primitives)?;
                    if let [two, rest @ ..] = rest {
                        second = two.term(registers, primitives)?;
                        if let [three] = rest {
                            third = three.term(registers, primitives)?;
                        }
                    }
                }
                primitives.apply(*head, *operation, [first, second, third])
            }
            _ => Ok(self.copy(registers)),
        }
    }

    #[inline(always)]
    fn atom<'a>(
        &self,
        registers: &mut [Term<'a>],
        primitives: &mut Primitives<'_, 'a>,
    ) -> Result<Atom, Undefined> {
        match self.borrow(registers) {
            Some(term) => term.atom(),
            None => self.term(registers, primitives)?.atom(),
        }
        .ok_or(Undefined::Partial)
    }
}

// Loops spend their time on these two, so they are kept out of `compound`'s large stack frame.

#[inline(never)]
fn compute<'a>(
    step: Arithmetic,
    operands: &[Operand],
    registers: &mut [Term<'a>],
    primitives: &mut Primitives<'_, 'a>,
) -> Result<Term<'a>, Undefined> {
    let left = operands[0].atom(registers, primitives)?;
    let right = if let [_, right] = operands { right.atom(registers, primitives)? } else { left };
    match step.apply(primitives.evaluator.grammar, left, right) {
        _ if left.head == Constructor::ERROR || right.head == Constructor::ERROR => Ok(Term::ERROR),
        result => result.map(Term::from).ok_or(Undefined::Partial),
    }
}

#[inline(never)]
fn rescope<'a>(
    operation: Operation,
    context: &Operand,
    registers: &mut [Term<'a>],
    primitives: &mut Primitives<'_, 'a>,
) -> Result<Term<'a>, Undefined> {
    let context = context.term(registers, primitives)?;
    let change = if operation == Operation::Open { Change::Open } else { Change::Close };
    if context.is_error() {
        Ok(context)
    } else {
        primitives.evaluator.change(context, change).ok_or(Undefined::Partial)
    }
}

/// The values of a rule's metavariables, as far as they are in its registers.
#[derive(Clone, Copy)]
pub(super) struct Values<'v, 'a> {
    pub rule: &'a Rule,
    pub registers: &'v [Term<'a>],
}

impl<'a> Values<'_, 'a> {
    #[inline(always)]
    fn get(self, variable: Variable) -> Option<Term<'a>> {
        let path = self.rule.plan.paths[variable.index()].as_ref()?;
        Some(descend(self.registers.get(path.register)?, &path.steps))
    }

    /// See [`Bindings::quote`].
    #[inline(always)]
    pub fn quote(self, pattern: &Pattern) -> Term<'a> {
        let name = |variable: Variable| self.rule.metavariables[variable.index()].term();
        let value = pattern.variable().and_then(|variable| self.get(variable));
        value.unwrap_or_else(|| {
            pattern.quote(&|variable| self.get(variable).unwrap_or_else(|| name(variable)))
        })
    }

    pub fn bindings(self) -> Bindings<'a> {
        let mut bindings = Bindings::new(&self.rule.metavariables);
        for variable in (0..self.rule.metavariables.len() as u32).map(Variable) {
            bindings.set(variable, self.get(variable));
        }
        bindings
    }
}

#[inline]
fn descend<'a>(term: &Term<'a>, steps: &[usize]) -> Term<'a> {
    steps.iter().fold(term.clone(), |term, &child| term.child(child))
}
