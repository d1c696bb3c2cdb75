//! The map behind a context. Only this module knows `im`.
//!
//! Invariant: a key's entry in `recent` hides its entry in `pages`.
//! Changing an `im` map that has a clone copies kilobytes, and most scopes add only a few names to
//! a context that lives on. So those are buffered in `recent`. Names that are declared in a row
//! have keys in a row, so the map holds pages of neighbours, and a list of them changes few of its
//! nodes.
//!
//! Only `im::HashMap` is used: the ordered collections have an unpatched advisory,
//! RUSTSEC-2023-0126.

use std::hash::{BuildHasher, BuildHasherDefault, Hasher, RandomState};
use std::rc::Rc;
use std::sync::LazyLock;

use super::memory::Counted;

/// The entries whose keys differ only in their lowest bits, by the other bits.
#[derive(Clone, Debug)]
struct Pages<V> {
    map: im::HashMap<u64, Rc<Page<V>>, BuildHasherDefault<PageHasher>>,
    /// Counts the nodes that a change to a shared map copies.
    _size: Counted<2048>,
}

#[derive(Clone, Debug)]
struct Page<V>([Option<V>; PAGE as usize], Counted<192>);

const PAGE: u64 = 16;

/// The most entries that are buffered.
const RECENT: usize = 12;

/// Cloning is cheap, and a change never shows in a clone.
#[derive(Clone, Debug)]
pub(super) struct Table<V: Clone> {
    pages: Rc<Pages<V>>,
    recent: Vec<(u64, V)>,
}

/// `im` keeps only the low 32 bits of a hash. Names, strings and most numerals fit in those, so
/// they are their own hash: no two collide, and neighbours stay neighbours. Higher bits are mixed
/// in.
#[derive(Default)]
struct PageHasher(u64);

impl<V: Clone> Table<V> {
    pub fn new() -> Self {
        Self {
            pages: Rc::new(Pages { map: im::HashMap::default(), _size: Counted::default() }),
            recent: Vec::new(),
        }
    }

    #[inline]
    pub fn get(&self, key: u64) -> Option<&V> {
        let recent = self.recent.iter().find(|entry| entry.0 == key);
        recent.map(|entry| &entry.1).or_else(|| self.pages.get(key))
    }

    #[inline]
    pub fn get_mut(&mut self, key: u64) -> Option<&mut V> {
        if let Some(index) = self.recent.iter().position(|entry| entry.0 == key) {
            return Some(&mut self.recent[index].1);
        }
        if !self.should_buffer() {
            return self.flush().get_mut(key);
        }
        self.recent.push((key, self.pages.get(key)?.clone()));
        self.recent.last_mut().map(|entry| &mut entry.1)
    }

    pub fn insert(&mut self, key: u64, value: V) {
        self.recent.retain(|entry| entry.0 != key);
        if self.should_buffer() {
            self.recent.push((key, value));
        } else {
            self.flush().insert(key, value);
        }
    }

    pub fn remove(&mut self, key: u64) {
        self.recent.retain(|entry| entry.0 != key);
        if Rc::strong_count(&self.pages) == 1 || self.pages.get(key).is_some() {
            Rc::make_mut(&mut self.pages).remove(key);
        }
    }

    /// Every value, in no order.
    pub fn values(&self) -> impl Iterator<Item = &V> {
        let is_visible = |key: &u64| self.recent.iter().all(|entry| entry.0 != *key);
        let pages = self.pages.keys().filter(is_visible).filter_map(|key| self.pages.get(key));
        self.recent.iter().map(|entry| &entry.1).chain(pages)
    }

    /// At least as many as it has entries.
    pub fn capacity(&self) -> usize {
        self.recent.len() + self.pages.map.len() * PAGE as usize
    }

    /// The keys whose entries `other` lacks or does not agree with.
    pub fn differing_keys<'t>(
        &'t self,
        other: &'t Self,
        agree: impl Fn(&V, &V) -> bool + 't,
    ) -> impl Iterator<Item = u64> + 't {
        let is_shared = Rc::ptr_eq(&self.pages, &other.pages);
        let pages = (!is_shared).then(|| self.pages.keys()).into_iter().flatten();
        let recent = self.recent.iter().chain(&other.recent).map(|entry| entry.0);
        recent.chain(pages).filter(move |&key| {
            self.get(key)
                .is_some_and(|own| !other.get(key).is_some_and(|theirs| agree(own, theirs)))
        })
    }

    #[inline]
    fn should_buffer(&self) -> bool {
        Rc::strong_count(&self.pages) > 1 && self.recent.len() < RECENT
    }

    #[inline(always)]
    fn flush(&mut self) -> &mut Pages<V> {
        let pages = Rc::make_mut(&mut self.pages);
        while let Some((key, value)) = self.recent.pop() {
            pages.insert(key, value);
        }
        pages
    }
}

impl<V: Clone> Pages<V> {
    #[inline]
    fn get(&self, key: u64) -> Option<&V> {
        self.map.get(&(key / PAGE))?.0[(key % PAGE) as usize].as_ref()
    }

    #[inline(always)]
    fn place(&mut self, key: u64) -> Option<&mut Option<V>> {
        Some(&mut Rc::make_mut(self.map.get_mut(&(key / PAGE))?).0[(key % PAGE) as usize])
    }

    #[inline]
    fn get_mut(&mut self, key: u64) -> Option<&mut V> {
        self.place(key)?.as_mut()
    }

    fn insert(&mut self, key: u64, value: V) {
        if let Some(place) = self.place(key) {
            return *place = Some(value);
        }
        let mut page = Page(Default::default(), Counted::default());
        page.0[(key % PAGE) as usize] = Some(value);
        self.map.insert(key / PAGE, Rc::new(page));
    }

    /// An empty page stays, since a loop's next turn fills it again.
    fn remove(&mut self, key: u64) {
        self.place(key).map(Option::take);
    }

    fn keys(&self) -> impl Iterator<Item = u64> {
        self.map.iter().flat_map(|(number, page)| {
            (0..PAGE)
                .filter(|&place| page.0[place as usize].is_some())
                .map(move |place| number * PAGE + place)
        })
    }
}

impl Hasher for PageHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, &byte| hash << 8 | u64::from(byte));
    }

    #[inline]
    fn write_u64(&mut self, key: u64) {
        self.0 = key;
    }

    #[inline]
    fn finish(&self) -> u64 {
        match self.0 >> 32 {
            // `im` reads a hash from its low end, and has filled three levels of nodes by now. Each
            // further page would get a node of its own, unless neighbours are sent to the same one.
            0 if (1 << 15..1 << 20).contains(&self.0) => {
                1 << 31 | (self.0 % 32) << 15 | self.0 >> 5
            }
            0 => self.0,
            high => self.0 ^ scramble(high),
        }
    }
}

/// Its key is random, so that no program's numerals can be chosen to collide.
#[cold]
fn scramble(bits: u64) -> u64 {
    static KEY: LazyLock<RandomState> = LazyLock::new(RandomState::new);
    KEY.hash_one(bits)
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};
    use std::hash::{BuildHasher, BuildHasherDefault};

    use quickcheck::Gen;

    use super::{PAGE, PageHasher, Table};

    #[test]
    fn pages_differ_in_the_bits_of_their_hashes_that_im_keeps() {
        let shifts = (0..50).map(|shift| 1_u64 << shift);
        // These would collide if the high half were only added to the low, or laid over it.
        let folds = [32, 36].into_iter().flat_map(|high| [(1 << high) + PAGE, (1 << high) - PAGE]);
        for stride in shifts.chain(folds).flat_map(|stride| [stride, stride.wrapping_neg()]) {
            let pages =
                BTreeSet::from_iter((0..4_000).map(|step| stride.wrapping_mul(step) / PAGE));
            let hash = |page| BuildHasherDefault::<PageHasher>::default().hash_one(page) as u32;
            let hashes = BTreeSet::from_iter(pages.iter().map(hash));
            assert!(pages.len() - hashes.len() < 10, "keys {stride} apart collide");
        }
    }

    #[test]
    fn every_version_is_the_map_that_its_changes_make() {
        let (mut random, keys) = (Gen::from_size_and_seed(0, 1), Vec::from_iter(0..40));
        let mut draw = move || *random.choose(&keys).unwrap();
        let mut versions = vec![(Table::new(), BTreeMap::new()); 4];
        for _ in 0..20_000 {
            let (own, other, key, value) =
                (draw() as usize % 4, draw() as usize % 4, draw(), draw() % 2);
            let (peer, peer_model) = versions[other].clone();
            let (table, model) = &mut versions[own];
            match draw() {
                0 => (*table, *model) = (peer.clone(), peer_model.clone()),
                1..10 => {
                    table.remove(key);
                    model.remove(&key);
                }
                10..20 => table
                    .get_mut(key)
                    .into_iter()
                    .chain(model.get_mut(&key))
                    .for_each(|entry| *entry = value),
                _ => {
                    table.insert(key, value);
                    model.insert(key, value);
                }
            }
            assert!((0..40).all(|key| table.get(key) == model.get(&key)));
            let differing_keys =
                model.keys().copied().filter(|key| model.get(key) != peer_model.get(key));
            assert_eq!(
                BTreeSet::from_iter(table.differing_keys(&peer, u64::eq)),
                differing_keys.collect()
            );
        }
    }
}
