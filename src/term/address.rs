//! Maps from the addresses of terms.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, Hasher};

use rustc_hash::FxBuildHasher;

/// Keyed by [`super::Term::address`].
pub(crate) type ByAddress<V> = HashMap<usize, V, BuildHasherDefault<Nearby>>;

/// Keeps the terms of one stretch of memory side by side in the table. A walk over a large tree
/// then misses the cache once for each stretch, and not for each term.
#[derive(Default)]
pub(crate) struct Nearby(u64);

impl Hasher for Nearby {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = FxBuildHasher.hash_one(bytes);
    }

    #[inline]
    fn write_usize(&mut self, address: usize) {
        let (stretch, place) = (address / 256, (address % 256 / 16) as u64);
        // The table picks a bucket by the low bits, and tells neighbours apart by the top seven.
        self.0 = FxBuildHasher.hash_one(stretch).wrapping_add(place | place << 57);
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}
