//! What stands inside `⟦ ⟧`.

use super::{Arithmetic, Comparison};
use crate::core::grammar::Grammar;
use crate::core::term::{Atom, Constructor};

impl Comparison {
    pub(crate) const EQUAL: Self = Self([false, true, false]);
    pub(crate) const UNEQUAL: Self = Self([true, false, true]);
    pub(crate) const LESS: Self = Self([true, false, false]);
    pub(crate) const AT_MOST: Self = Self([true, true, false]);
    pub(crate) const GREATER: Self = Self([false, false, true]);
    pub(crate) const AT_LEAST: Self = Self([false, true, true]);

    /// Leaves that are no numbers have no order, but may be equal.
    #[inline]
    pub(crate) fn holds(self, left: Atom, right: Atom) -> bool {
        let order = match (
            left.as_integer().zip(right.as_integer()),
            left.as_float().zip(right.as_float()),
        ) {
            (Some((left, right)), _) => Some(left.cmp(&right)),
            (None, Some((left, right))) => left.partial_cmp(&right),
            (None, None) => (left == right).then_some(std::cmp::Ordering::Equal),
        };
        order.map_or(self == Self::UNEQUAL, |order| self.0[(order as i8 + 1) as usize])
    }

    /// The same relation with its sides exchanged.
    pub(crate) fn flipped(self) -> Self {
        Self([self.0[2], self.0[1], self.0[0]])
    }

    /// Whether no two terms are in both relations.
    pub(crate) fn excludes(self, other: Self) -> bool {
        self.0.iter().zip(other.0).all(|(this, that)| !(*this && that))
    }
}

impl Arithmetic {
    /// The result, if it is defined. A step with one operand is given it twice.
    #[inline(always)]
    pub(crate) fn apply(self, grammar: &Grammar, left: Atom, right: Atom) -> Option<Atom> {
        let lexicon = &grammar.lexicon;
        if let Arithmetic::Compare(comparison) = self {
            // A whole number that meets a float is converted first, as in any other step.
            let beside = |own: Atom, other: Atom| match own.as_integer() {
                Some(whole) if other.head == Constructor::FLOAT => {
                    Atom::float(lexicon.round(whole as f64))
                }
                _ => own,
            };
            let holds = comparison.holds(beside(left, right), beside(right, left));
            return grammar.truth(holds).map(Atom::constant);
        }
        if let (Some(a), Some(b), false) =
            (left.as_integer(), right.as_integer(), self == Arithmetic::Float)
        {
            let result = match self {
                Arithmetic::Add => a.checked_add(b)?,
                Arithmetic::Subtract => a.checked_sub(b)?,
                Arithmetic::Multiply => a.checked_mul(b)?,
                Arithmetic::Divide => a.checked_div(b)?,
                Arithmetic::Remainder => (b != 0).then(|| a.wrapping_rem(b))?,
                Arithmetic::Negate => a.checked_neg()?,
                Arithmetic::Max => a.max(b),
                Arithmetic::Min => a.min(b),
                Arithmetic::Wrap => (1..=64).contains(&b).then(|| a << (64 - b) >> (64 - b))?,
                Arithmetic::Compare(_) | Arithmetic::Float => return None,
            };
            return lexicon.integer_range().contains(&result).then_some(Atom::integer(result));
        }
        let (a, b) = (lexicon.round(left.as_float()?), lexicon.round(right.as_float()?));
        let result = lexicon.round(match self {
            Arithmetic::Add => a + b,
            Arithmetic::Subtract => a - b,
            Arithmetic::Multiply => a * b,
            Arithmetic::Divide => a / b,
            Arithmetic::Remainder => a % b,
            Arithmetic::Negate => -a,
            Arithmetic::Max => a.max(b),
            Arithmetic::Min => a.min(b),
            Arithmetic::Float => a,
            Arithmetic::Compare(_) | Arithmetic::Wrap => return None,
        });
        result.is_finite().then_some(Atom::float(result))
    }
}
