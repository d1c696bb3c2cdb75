//! Random choices, all drawn from one `quickcheck::Gen`, so that its seed replays them.

use quickcheck::Gen;

/// A source of random choices.
pub(crate) struct Random<'g>(pub &'g mut Gen);

const BITS: u32 = 14;

/// `Gen` draws evenly only from a slice: its own numbers lean towards the extremes.
static FRACTIONS: [u16; 1 << BITS] = {
    let (mut fractions, mut index) = ([0; 1 << BITS], 0);
    while index < fractions.len() {
        fractions[index] = index as u16;
        index += 1;
    }
    fractions
};

impl Random<'_> {
    /// A number from 0 up to `bound`, which is left out unless it is 0.
    #[inline]
    pub fn below(&mut self, bound: u32) -> u32 {
        let fraction = self.0.choose(&FRACTIONS).copied().unwrap_or(0);
        ((u64::from(fraction) * u64::from(bound)) >> BITS) as u32
    }

    /// Like [`Random::below`], for a sum of weights, some of which may be a tiny part of it.
    #[inline]
    pub fn share_of(&mut self, total: u64) -> u64 {
        if total < 1 << (BITS + 8) {
            return self.below(total as u32).into();
        }
        let fraction = self.below(1 << BITS) << BITS | self.below(1 << BITS);
        ((u128::from(fraction) * u128::from(total)) >> (2 * BITS)) as u64
    }

    /// True in so many cases of a hundred.
    #[inline]
    pub fn percent(&mut self, cases: u32) -> bool {
        self.below(100) < cases
    }

    /// Like [`Random::below`], but each number is likelier than the next.
    #[inline]
    pub fn low(&mut self, bound: u32) -> u32 {
        self.below(bound).min(self.below(bound))
    }

    /// One of the items, if there is any.
    #[inline]
    pub fn pick<'i, T>(&mut self, items: &'i [T]) -> Option<&'i T> {
        self.0.choose(items)
    }
}
