//! Random choices that a seed replays, on any machine.

use oorandom::Rand32;

/// A source of random choices.
#[derive(Clone)]
pub(crate) struct Random(Rand32);

impl Random {
    /// The choices for one attempt of one stream. All those of a seed are independent.
    pub fn new(seed: u64, stream: u64, attempt: u64) -> Self {
        // States that are evenly spaced would give related choices. This is SplitMix64's mixer.
        let mixed = [(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb), (31, 1)]
            .iter()
            .fold(attempt, |bits, &(shift, factor)| (bits ^ bits >> shift).wrapping_mul(factor));
        Self(Rand32::new_inc(seed ^ mixed, stream))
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
