//! How large a derivation should be, and how a rule divides that among its premises.

use super::compile::SizeBudget;
use super::strategy::RandomSearch;

/// The overrun of a rule for a sequence. Its items multiply, so few may nest.
pub(super) const SEQUENCE_OVERRUN: u8 = 10;

/// The most constructs that are written around a goal with no size left, since no leaf would do.
pub(super) const MOST_DEBT: u8 = 3;

/// Of a hundred statements in a sequence, how many get a share of its size.
const ITEMS_THAT_NEST: u32 = 35;

/// How large a derivation should be.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Size {
    /// Constructs to write, besides leaves.
    pub left: u32,
    /// Constructs above this goal that were written with no size left, since no leaf would do.
    pub debt: u8,
    /// Rules above this goal that led further down with no size left.
    pub overrun: u8,
    /// Items that come before this goal in a sequence.
    pub walked: u8,
    /// Whether this goal is to be the variable that is wanted.
    pub is_operand: bool,
    /// Whether it is a premise of a rule that guesses, as transitivity does.
    pub is_guessed: bool,
    /// Whether this goal is within the program's last function.
    pub is_last: bool,
    /// Whether more statements of its function are to come after this goal's.
    pub is_followed: bool,
}

impl Size {
    /// One size for all those that are to give the same weights.
    #[inline]
    pub fn rounded(self) -> Self {
        let left = if self.left < 4 { self.left } else { 3 << (self.left.ilog2() - 1) };
        let overrun = match self.overrun {
            overrun if overrun >= 2 * SEQUENCE_OVERRUN => 2 * SEQUENCE_OVERRUN,
            overrun => overrun.min(2),
        };
        Self { left, overrun, debt: 0, ..self }
    }
}

impl RandomSearch<'_, '_> {
    /// The size for one premise, and what is left for the others.
    #[inline]
    pub fn divide(&mut self, budget: SizeBudget, size: Size) -> (Size, Size) {
        let taken = match budget {
            SizeBudget::Share(0) | SizeBudget::Part(0) | SizeBudget::Main => size.left,
            SizeBudget::Share(later) | SizeBudget::Part(later) => {
                self.random.below(2 * size.left / (later + 1) + 1).min(size.left)
            }
            SizeBudget::Statement if self.random.percent(ITEMS_THAT_NEST) => {
                self.random.low(size.left + 1).max(size.left.min(2))
            }
            SizeBudget::Definition if self.focus.is_straight && size.left >= 5 => {
                1 + self.random.below(4)
            }
            SizeBudget::Definition => match self.random.below(8) {
                _ if size.left < 8 => size.left,
                0 | 1 if size.left < 16 => size.left,
                0..=5 => 1 + self.random.below(size.left.min(60) / 3),
                _ => 0,
            },
            SizeBudget::Statement
            | SizeBudget::Bounded
            | SizeBudget::Table
            | SizeBudget::Declarations
            | SizeBudget::Expression => 0,
        };
        let extra = match budget {
            SizeBudget::Expression => self.random.low(4),
            SizeBudget::Table if size.debt < MOST_DEBT && size.overrun < 2 * SEQUENCE_OVERRUN => {
                self.random.below(5) / 2
            }
            SizeBudget::Declarations => [0, 1, 2, 2, 2, 2, 3, 3][self.random.below(8) as usize],
            _ => 0,
        };
        let is_last = size.is_last || budget == SizeBudget::Definition && taken == size.left;
        let is_item = matches!(budget, SizeBudget::Statement | SizeBudget::Definition);
        let is_followed = size.is_followed || is_item && taken < size.left;
        let left = taken + extra + u32::from(is_last && !size.is_last);
        (Size { left, is_last, is_followed, ..size }, Size { left: size.left - taken, ..size })
    }
}
