//! Random choices that a seed replays, on any machine.

use oorandom::Rand32;

/// A source of random choices.
#[derive(Clone)]
pub(crate) struct Random(Rand32);

impl Random {
    /// Streams of one seed are independent.
    pub fn new(seed: u64, stream: u64) -> Self {
        Self(Rand32::new_inc(seed, stream))
    }

    /// A number from 0 up to `bound`, which is left out unless it is 0.
    #[inline]
    pub fn below(&mut self, bound: u32) -> u32 {
        self.share_of(bound.into()) as u32
    }

    /// Like [`Random::below`], for a sum of weights.
    #[inline]
    pub fn share_of(&mut self, total: u64) -> u64 {
        ((u128::from(self.0.rand_u32()) * u128::from(total)) >> 32) as u64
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
        items.get(self.below(items.len() as u32) as usize)
    }
}
