//! Maps from the addresses of terms.

use rustc_hash::FxHashMap;

use super::Phrase;

/// Keyed by [`super::Term::address`]. Terms that are close in memory share a page of the map,
/// so a walk over a large tree misses the cache once for each page, and not for each term.
#[derive(Clone, Debug)]
pub(crate) struct ByAddress<V> {
    /// For each place of a page, one more than its value's index, or 0.
    pages: FxHashMap<usize, Box<[u32; PLACES]>>,
    values: Vec<V>,
}

const PLACES: usize = 64;

/// The page of an address, and its place there. No term is smaller than a phrase.
fn locate(address: usize) -> (usize, usize) {
    let place = address / size_of::<Phrase<'_>>();
    (place / PLACES, place % PLACES)
}

impl<V> ByAddress<V> {
    pub fn get(&self, address: usize) -> Option<&V> {
        let (page, place) = locate(address);
        Some(&self.values[self.pages.get(&page)?[place].checked_sub(1)? as usize])
    }

    /// Gives the value that was there before.
    pub fn insert(&mut self, address: usize, value: V) -> Option<V> {
        let (page, place) = locate(address);
        let number = &mut self.pages.entry(page).or_insert_with(|| Box::new([0; PLACES]))[place];
        if let Some(index) = number.checked_sub(1) {
            return Some(std::mem::replace(&mut self.values[index as usize], value));
        }
        self.values.push(value);
        *number = self.values.len() as u32;
        None
    }
}

impl<V> Default for ByAddress<V> {
    fn default() -> Self {
        Self { pages: FxHashMap::default(), values: Vec::new() }
    }
}

impl<V> Extend<(usize, V)> for ByAddress<V> {
    fn extend<I: IntoIterator<Item = (usize, V)>>(&mut self, pairs: I) {
        pairs.into_iter().for_each(|(address, value)| _ = self.insert(address, value));
    }
}
