//! What the built-in operations and side conditions mean.
//!
//! Invariant: given `?`, an operation gives `?` and a condition is unsure. Neither fails, so one
//! fault causes no second.

use super::substitution::{substitute, type_variables};
use crate::grammar::{Arithmetic, Comparison, Condition, Grammar, Operation, Role};
use crate::stack::deep;
use crate::term::{Atom, Change, Constructor, Context, Names, Term, TooLarge, Unknowns};

/// Applies operations to terms.
pub struct Primitives<'p, 'a> {
    /// The language's grammar.
    pub grammar: &'p Grammar,
    /// Where substitution gets new names from.
    pub names: &'p mut Names,
    /// The unification variables.
    pub unknowns: &'p mut Unknowns<'a>,
    /// Whether each context remembers how it was made, so that a proof can define it.
    pub record: bool,
}

/// Why an operation has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
// A whole word, so that a `Result` of a term is still passed in registers.
#[repr(u64)]
pub enum Undefined {
    /// An overflow, a division by zero, an update of what is not bound, and the like.
    Partial,
    /// A type passes [`crate::limits::TYPE_SIZE`].
    TooLarge,
}

/// Whether a side condition holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Truth {
    /// It does.
    Yes,
    /// It does not.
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

const ERROR: Atom = Atom::constant(Constructor::ERROR);

impl<'a> Primitives<'_, 'a> {
    /// Applies every operation in a quoted term, innermost first.
    pub fn evaluate(&mut self, term: &Term<'a>) -> Result<Term<'a>, Undefined> {
        let head = term.head();
        if matches!(term, Term::Phrase(_) | Term::Context(_)) || head.index() < Constructor::LEAVES
        {
            return Ok(term.clone());
        }
        let children = term.children().map(|child| deep(|| self.evaluate(&child)));
        let children = children.collect::<Result<Vec<_>, _>>()?;
        let Role::Operation(operation) = *self.grammar.role(head) else {
            return Ok(Term::build(head, children));
        };
        let mut children = children.into_iter();
        self.apply(head, operation, std::array::from_fn(|_| children.next().unwrap_or(Term::ERROR)))
    }

    /// Applies the operation of the production `head`. Arguments that it has no slot for are ignored.
    #[inline(always)]
    pub fn apply(
        &mut self,
        head: Constructor,
        operation: Operation,
        [first, second, third]: [Term<'a>; 3],
    ) -> Result<Term<'a>, Undefined> {
        let forall = |sort| self.grammar.find(sort, &Role::Forall).ok_or(Undefined::Partial);
        match operation {
            Operation::Empty => Ok(Term::Context(Context::empty(head))),
            Operation::Extend | Operation::Update if second.is_error() => Ok(first),
            Operation::Extend => self.change(first, Change::Extend(second, third)),
            Operation::Update => self.change(first, Change::Update(second, third)),
            Operation::Open => self.change(first, Change::Open),
            Operation::Close => self.change(first, Change::Close),
            Operation::Intersect => match second {
                Term::Context(other) => self.change(first, Change::Intersect(other)),
                _ => Ok(Term::ERROR),
            },
            Operation::Substitute => {
                Ok(substitute(self.grammar, self.names, &first, &second, &third))
            }
            Operation::Generalize => match first.context() {
                Some(context) => Ok(self.unknowns.generalize(
                    forall(self.grammar.production(head).sort)?,
                    context,
                    second,
                )?),
                None => Ok(Term::ERROR),
            },
            Operation::Instantiate => Ok(self
                .unknowns
                .instantiate(forall(self.grammar.production(head).slots[0])?, first)?),
            Operation::TypeVariables => {
                let list = self.grammar.production(head).sort;
                type_variables(self.grammar, list, &first).ok_or(Undefined::Partial)
            }
            Operation::Compute => Ok(first),
            Operation::Arithmetic(Arithmetic::Size) => {
                Ok(first.context().map_or(ERROR, |it| Atom::integer(i64::from(it.size()))).into())
            }
            Operation::Arithmetic(step) => {
                let second =
                    if self.grammar.production(head).slots.len() == 1 { &first } else { &second };
                let (left, right) = first.atom().zip(second.atom()).ok_or(Undefined::Partial)?;
                Ok(self.compute(step, left, right).ok_or(Undefined::Partial)?.into())
            }
        }
    }

    #[inline(always)]
    pub(crate) fn change(
        &mut self,
        context: Term<'a>,
        change: Change<'a>,
    ) -> Result<Term<'a>, Undefined> {
        let Term::Context(mut context) = context else { return Ok(Term::ERROR) };
        let binds = matches!(change, Change::Extend(..) | Change::Update(..));
        if !context.change(change, self.record) {
            return Err(Undefined::Partial);
        }
        if binds && self.unknowns.count() > 0 {
            context.set_age(self.unknowns.count());
        }
        Ok(Term::Context(context))
    }

    /// One step of arithmetic. A step with one operand is given it twice.
    #[inline(always)]
    pub(crate) fn compute(&self, step: Arithmetic, left: Atom, right: Atom) -> Option<Atom> {
        let lexicon = &self.grammar.lexicon;
        if left == ERROR || right == ERROR {
            return Some(ERROR);
        }
        if let Arithmetic::Compare(comparison) = step {
            // A whole number that meets a float is converted first, as in any other step.
            let beside = |own: Atom, other: Atom| match own.as_integer() {
                Some(whole) if other.head == Constructor::FLOAT => {
                    Atom::float(lexicon.round(whole as f64))
                }
                _ => own,
            };
            let holds = compare(comparison, beside(left, right), beside(right, left));
            return self.grammar.truth(holds).map(Atom::constant);
        }
        if let (Some(a), Some(b), false) =
            (left.as_integer(), right.as_integer(), step == Arithmetic::Float)
        {
            let result = match step {
                Arithmetic::Add => a.checked_add(b)?,
                Arithmetic::Subtract => a.checked_sub(b)?,
                Arithmetic::Multiply => a.checked_mul(b)?,
                Arithmetic::Divide => a.checked_div(b)?,
                Arithmetic::Remainder => (b != 0).then(|| a.wrapping_rem(b))?,
                Arithmetic::Negate => a.checked_neg()?,
                Arithmetic::Max => a.max(b),
                Arithmetic::Min => a.min(b),
                Arithmetic::Wrap => (1..=64).contains(&b).then(|| a << (64 - b) >> (64 - b))?,
                Arithmetic::Compare(_) | Arithmetic::Float | Arithmetic::Size => return None,
            };
            return lexicon.integer_range().contains(&result).then_some(Atom::integer(result));
        }
        let (a, b) = (lexicon.round(left.as_float()?), lexicon.round(right.as_float()?));
        let result = lexicon.round(match step {
            Arithmetic::Add => a + b,
            Arithmetic::Subtract => a - b,
            Arithmetic::Multiply => a * b,
            Arithmetic::Divide => a / b,
            Arithmetic::Remainder => a % b,
            Arithmetic::Negate => -a,
            Arithmetic::Max => a.max(b),
            Arithmetic::Min => a.min(b),
            Arithmetic::Float => a,
            Arithmetic::Compare(_) | Arithmetic::Wrap | Arithmetic::Size => return None,
        });
        result.is_finite().then_some(Atom::float(result))
    }

    /// Decides a membership or a comparison, whose slots hold `left` and `right`.
    #[inline]
    pub fn decide(&self, condition: Condition, left: &Term<'a>, right: &Term<'a>) -> Truth {
        if left.is_error() || right.is_error() {
            return Truth::Unsure;
        }
        let member = left.atom().zip(right.context());
        Truth::from(match (condition, left.atom().zip(right.atom())) {
            (Condition::InDomain(wanted), _) => {
                member.is_some_and(|(key, map)| map.get(key).is_some() == wanted)
            }
            (Condition::InScope(wanted), _) => {
                member.is_some_and(|(key, map)| map.in_scope(key) == wanted)
            }
            // `=` is matching, to which 0.0 and -0.0 differ; its complement must agree.
            (Condition::Compare(Comparison::UNEQUAL), _) => left != right,
            (Condition::Compare(Comparison::EQUAL), _) => left == right,
            (Condition::Compare(comparison), Some((left, right))) => {
                compare(comparison, left, right)
            }
            _ => false,
        })
    }
}

#[inline]
fn compare(comparison: Comparison, left: Atom, right: Atom) -> bool {
    let order =
        match (left.as_integer().zip(right.as_integer()), left.as_float().zip(right.as_float())) {
            (Some((left, right)), _) => Some(left.cmp(&right)),
            (None, Some((left, right))) => left.partial_cmp(&right),
            (None, None) => (left == right).then_some(std::cmp::Ordering::Equal),
        };
    comparison.holds(order)
}
