//! The built-ins on terms that hold unification variables or `?`, for the machine and the solver.
//!
//! Invariant: given `?`, an operation gives `?` and a test is unsure. Neither fails, so one fault
//! causes no second.

use crate::core::builtin::{Evaluator, Inference, Needs, Operation, Test};
use crate::core::equality::Equality;
use crate::core::grammar::{Grammar, Role};
use crate::core::sets::links;
use crate::core::term::{Constructor, Names, Term};
use crate::core::variables::{Rewriter, TooLarge, Variables};
use crate::stack::deep;

pub(crate) struct Primitives<'p, 'a> {
    pub evaluator: Evaluator<'p, 'a>,
    pub variables: &'p mut Variables<'a>,
    /// Whether a search has passed the range of numerals, which is the engine's and not the rules'.
    pub has_overflowed: bool,
}

/// Why an operation has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
// A whole word, so that a `Result` of a term is still passed in registers.
#[repr(u64)]
pub(crate) enum Undefined {
    /// An overflow, a division by zero, an update of what is not bound, and the like.
    Partial,
    /// A type passes [`crate::limits::TYPE_SIZE`].
    TooLarge,
}

/// Whether a side condition holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Truth {
    Yes,
    No,
    /// That depends on what a `?` would have been.
    Unsure,
}

impl From<TooLarge> for Undefined {
    fn from(_: TooLarge) -> Self {
        Undefined::TooLarge
    }
}

impl From<bool> for Truth {
    fn from(holds: bool) -> Self {
        if holds { Truth::Yes } else { Truth::No }
    }
}

impl<'p, 'a> Primitives<'p, 'a> {
    pub fn new(
        grammar: &'a Grammar,
        names: &'p mut Names,
        variables: &'p mut Variables<'a>,
        record: bool,
    ) -> Self {
        Self { evaluator: Evaluator { grammar, names, record }, variables, has_overflowed: false }
    }

    /// Applies every operation in a quoted term, innermost first.
    pub fn evaluate(&mut self, term: &Term<'a>) -> Result<Term<'a>, Undefined> {
        if matches!(term, Term::Phrase(_) | Term::Context(_))
            || term.head().index() < Constructor::LEAVES
        {
            return Ok(term.clone());
        }
        let children = term.children().map(|child| deep(|| self.evaluate(&child)));
        let node = Term::try_build(term.head(), children)?;
        self.apply_root(node)
    }

    /// A term, or its value if its root is an operation.
    pub fn apply_root(&mut self, node: Term<'a>) -> Result<Term<'a>, Undefined> {
        match *self.evaluator.grammar.role(node.head()) {
            Role::Operation(operation) => {
                self.apply(node.head(), operation, std::array::from_fn(|slot| node.child(slot)))
            }
            _ => Ok(node),
        }
    }

    /// Applies the operation of the production `head`. Operands that it has no slot for are
    /// ignored.
    #[inline(always)]
    pub fn apply(
        &mut self,
        head: Constructor,
        operation: Operation,
        operands: [Term<'a>; 3],
    ) -> Result<Term<'a>, Undefined> {
        let [first, second, third] = &operands;
        let is_plain = matches!(operation, Operation::Extend | Operation::Update)
            && first.context().is_some()
            && !second.is_error()
            && second.is_ground()
            && third.is_ground();
        if is_plain {
            return self.evaluator.apply(head, operation, operands).ok_or(Undefined::Partial);
        }
        self.apply_in_general(head, operation, operands)
    }

    fn apply_in_general(
        &mut self,
        head: Constructor,
        operation: Operation,
        mut operands: [Term<'a>; 3],
    ) -> Result<Term<'a>, Undefined> {
        let grammar = self.evaluator.grammar;
        // A scheme that is a solved variable stays one, so that a clash is blamed on that variable.
        if operation == Operation::Infer(Inference::Instantiate) {
            return Ok(self.variables.instantiate(&operands[0])?);
        }
        let needs = operation.needs().iter().take(grammar.production(head).slots.len());
        for (index, &needs) in needs.enumerate() {
            operands[index] = self.known(&operands[index], needs);
            if operands[index].is_error() && needs != Needs::Nothing {
                // The bindings of a context are still good when a key is missing.
                let is_key =
                    index == 1 && matches!(operation, Operation::Extend | Operation::Update);
                return Ok(if is_key { operands[0].clone() } else { Term::ERROR });
            }
        }
        let [first, second, third] = &operands;
        match operation {
            Operation::Infer(Inference::Generalize) => {
                let forall = grammar.find(grammar.production(head).sort, &Role::Forall);
                let (forall, context) = forall.zip(first.context()).ok_or(Undefined::Partial)?;
                Ok(self.variables.generalize(forall, context, second)?)
            }
            // What an unknown part of the phrase will be cannot be renamed now.
            Operation::RenameApart { .. } if !first.is_ground() => Ok(first.clone()),
            _ => {
                self.variables.has_picked |= operation == Operation::Pick;
                let binds = matches!(operation, Operation::Extend | Operation::Update)
                    && !third.is_ground();
                let binding = second.atom().filter(|_| binds).map(|key| (key, third.clone()));
                let mut result =
                    self.evaluator.apply(head, operation, operands).ok_or(Undefined::Partial)?;
                if let (Some((key, value)), Term::Context(context)) = (binding, &mut result) {
                    self.variables.note_binding(context, key, value)?;
                }
                Ok(result)
            }
        }
    }

    /// An operand with as many of its solved variables filled in as are needed.
    #[inline]
    fn known(&self, operand: &Term<'a>, needs: Needs) -> Term<'a> {
        match needs {
            Needs::Nothing => operand.clone(),
            Needs::Root => self.variables.resolve(operand).clone(),
            Needs::Members | Needs::Known | Needs::Whole => {
                Rewriter::default().solved(self.variables, operand)
            }
        }
    }

    /// A variable that must be solved before an operand is as well known as it needs to be.
    #[inline]
    pub fn unknown_in(
        &mut self,
        operand: &Term<'a>,
        needs: Needs,
    ) -> Result<Option<Term<'a>>, TooLarge> {
        Ok(match needs {
            _ if operand.is_ground() => None,
            Needs::Nothing | Needs::Known => None,
            Needs::Members => {
                let resolve = |term| self.variables.resolve(&term).clone();
                let (_, rest) = links(self.evaluator.grammar, operand, resolve);
                self.variables.domain(&rest).map(|_| rest)
            }
            Needs::Root => {
                self.variables.domain(operand).map(|_| self.variables.resolve(operand).clone())
            }
            Needs::Whole => self.variables.first_unknown(operand)?,
        })
    }

    /// Decides a test, unless that depends on a variable that is not yet solved.
    #[inline]
    pub fn decide(
        &mut self,
        test: Test,
        left: &Term<'a>,
        right: &Term<'a>,
    ) -> Result<Option<Truth>, TooLarge> {
        let needs = test.needs();
        let is_missing = |operand: &Term<'a>| {
            if needs == Needs::Whole { operand.has_error() } else { operand.is_error() }
        };
        if is_missing(left) || is_missing(right) {
            return Ok(Some(Truth::Unsure));
        }
        let mut equality = Equality::new(self.evaluator.grammar);
        if left.is_ground() && right.is_ground() {
            return Ok(Some(test.holds(&mut equality, left, right).into()));
        }
        // Two terms may be seen to differ, or to be equal, long before they are known.
        if test == Test::Unequal {
            return Ok(self.variables.are_equal(left, right)?.map(|are_equal| (!are_equal).into()));
        }
        if test.picks_members() && right.context().is_none() {
            let [left, right] = [left, right].map(|operand| self.known(operand, needs));
            let is_closed =
                test == Test::Member(true) || self.unknown_in(&left, Needs::Members)?.is_none();
            if is_closed && test.holds(&mut equality, &left, &right) {
                return Ok(Some(Truth::Yes));
            }
        }
        let is_known = self.unknown_in(left, needs)?.or(self.unknown_in(right, needs)?).is_none();
        Ok(is_known.then(|| {
            test.holds(&mut equality, &self.known(left, needs), &self.known(right, needs)).into()
        }))
    }
}
