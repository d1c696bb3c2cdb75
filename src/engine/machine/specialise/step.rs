//! What is left of the rules once a program's phrases are known: steps on numbered slots.
//!
//! Invariant: every term here is ground and holds no `?`. A step that fails has changed nothing.

use crate::core::builtin::{Arithmetic, Operation, Test};
use crate::core::equality::Equality;
use crate::core::grammar::SortId;
use crate::core::term::{Change, Constructor, Phrase, Term};
use crate::engine::Primitives;

/// A [`super::Point`]'s number.
pub(super) type Label = usize;

/// What a slot holds when it holds nothing.
pub(super) const fn vacant<'a>() -> Term<'a> {
    Term::Integer(0)
}

#[derive(Clone, Debug)]
pub(super) enum Value<'a> {
    /// The same term whenever the trace runs.
    Known(Term<'a>),
    Slot(usize),
    /// A slot at its last use.
    Take(usize),
}

pub(super) struct Step<'a> {
    pub action: Action<'a>,
    /// The slot for its result, if it has one.
    pub target: usize,
    /// Where to go if it fails.
    pub otherwise: Label,
    /// The head that its result must have, and where to go if that has another.
    pub expected: Option<(Constructor, Label)>,
}

#[repr(u8)]
pub(super) enum Action<'a> {
    Child(usize, usize),
    Lookup([Value<'a>; 2]),
    Compute(Arithmetic, [Value<'a>; 2]),
    Build(Constructor, Vec<Value<'a>>),
    Apply(Constructor, Operation, Vec<Value<'a>>),
    /// A change to a context, which is known to be defined.
    Change(Operation, [Value<'a>; 3]),
    HasHead(usize, Constructor),
    IsPhrase(usize, &'a Phrase<'a>),
    /// Fails unless the question has this answer.
    Ask(Question, [Value<'a>; 2], bool),
    /// Fills slots, one after the other.
    Move(Vec<(usize, Value<'a>)>),
    Write(Value<'a>),
}

#[derive(Clone, Copy)]
pub(super) enum Question {
    Holds(Test),
    IsOf(SortId),
    HasOpenScope,
}

impl<'a> Value<'a> {
    #[inline(always)]
    pub fn get<'s>(&'s self, slots: &'s [Term<'a>]) -> &'s Term<'a> {
        match self {
            Self::Known(term) => term,
            Self::Slot(slot) | Self::Take(slot) => &slots[*slot],
        }
    }

    #[inline(always)]
    fn fetch(&self, slots: &mut [Term<'a>]) -> Term<'a> {
        match self {
            Self::Take(slot) => std::mem::replace(&mut slots[*slot], vacant()),
            _ => self.get(slots).clone(),
        }
    }

    pub fn slot(&self) -> Option<usize> {
        match self {
            Self::Known(_) => None,
            Self::Slot(slot) | Self::Take(slot) => Some(*slot),
        }
    }

    /// Whether both are always the same term, unless that varies.
    pub fn is(&self, other: &Self) -> Option<bool> {
        match (self, other) {
            (Self::Known(own), Self::Known(other)) => Some(own.is(other)),
            _ => (self.slot() == other.slot()).then_some(true),
        }
    }
}

impl Action<'_> {
    pub fn may_fail(&self) -> bool {
        !matches!(
            self,
            Self::Child(..) | Self::Build(..) | Self::Change(..) | Self::Move(_) | Self::Write(_)
        )
    }
}

impl<'a> Step<'a> {
    /// The error says where to go instead of on.
    #[inline(always)]
    pub fn run(
        &self,
        slots: &mut [Term<'a>],
        primitives: &mut Primitives<'_, 'a>,
        output: &mut String,
    ) -> Result<(), Label> {
        let require = |holds: bool| if holds { Ok(()) } else { Err(self.otherwise) };
        let result = match &self.action {
            Action::Child(parent, index) => slots[*parent].child(*index),
            Action::Lookup([context, key]) => {
                let both = context.get(slots).context().zip(key.get(slots).atom());
                let (context, key) = both.ok_or(self.otherwise)?;
                context.get(key).ok_or(self.otherwise)?.value.clone()
            }
            Action::Compute(step, [left, right]) => {
                let both = left.get(slots).atom().zip(right.get(slots).atom());
                let (left, right) = both.ok_or(self.otherwise)?;
                step.apply(primitives.evaluator.grammar, left, right).ok_or(self.otherwise)?.into()
            }
            Action::Build(head, children) => build(*head, children, slots),
            Action::Apply(head, operation, operands) => {
                apply(*head, *operation, operands, slots, primitives).ok_or(self.otherwise)?
            }
            Action::Change(operation, [context, key, value]) => {
                let (key, value) = (key.get(slots).clone(), value.get(slots).clone());
                change(*operation, context.fetch(slots), key, value)
            }
            Action::HasHead(slot, head) => return require(slots[*slot].head() == *head),
            Action::IsPhrase(slot, phrase) => {
                return require(
                    matches!(slots[*slot], Term::Phrase(own) if std::ptr::eq(own, *phrase)),
                );
            }
            Action::Ask(question, [left, right], answer) => {
                return require(
                    question.ask(left.get(slots), right.get(slots), primitives) == *answer,
                );
            }
            Action::Move(moves) => {
                for (target, value) in moves {
                    slots[*target] = value.fetch(slots);
                }
                return Ok(());
            }
            Action::Write(value) => {
                primitives.write(value.get(slots), output);
                return Ok(());
            }
        };
        let head = result.head();
        slots[self.target] = result;
        match self.expected {
            Some((expected, otherwise)) if head != expected => Err(otherwise),
            _ => Ok(()),
        }
    }
}

impl Question {
    #[inline(never)]
    pub fn ask<'a>(
        self,
        left: &Term<'a>,
        right: &Term<'a>,
        primitives: &mut Primitives<'_, 'a>,
    ) -> bool {
        match self {
            Self::Holds(test) => {
                test.holds(&mut Equality::new(primitives.evaluator.grammar), left, right)
            }
            Self::IsOf(sort) => primitives.variables.admit(left, sort.into()),
            Self::HasOpenScope => left.context().is_some_and(|context| context.level() > 0),
        }
    }
}

// These are kept out of line, so that the loop over the steps stays small.

#[inline(never)]
fn build<'a>(head: Constructor, children: &[Value<'a>], slots: &[Term<'a>]) -> Term<'a> {
    Term::build(head, children.iter().map(|child| child.get(slots).clone()))
}

#[inline(never)]
fn apply<'a>(
    head: Constructor,
    operation: Operation,
    operands: &[Value<'a>],
    slots: &[Term<'a>],
    primitives: &mut Primitives<'_, 'a>,
) -> Option<Term<'a>> {
    let operand =
        |index| operands.get(index).map_or(vacant(), |own: &Value| own.get(slots).clone());
    primitives.evaluator.apply(head, operation, std::array::from_fn(operand))
}

#[inline(never)]
pub(super) fn change<'a>(
    operation: Operation,
    mut context: Term<'a>,
    key: Term<'a>,
    value: Term<'a>,
) -> Term<'a> {
    if let Term::Context(context) = &mut context {
        let change = match operation {
            Operation::Extend => Change::Extend(key, value),
            Operation::Update => Change::Update(key, value),
            Operation::Open => Change::Open,
            _ => Change::Close,
        };
        context.change(change, false);
    }
    context
}
