//! A hash table of exact keys, by open addressing. A look-up is one multiplication and, as a rule,
//! one cache line, which can be fetched ahead.

use std::hint::black_box;

use super::prefetch::prefetch;
use super::{Budget, Limit};
use crate::board::Words;

/// A packed state. Any value may be stored, zero too.
pub trait Key: Copy + Eq {
    const ZERO: Self;

    fn words(&self) -> &[u64];

    /// A number that is 0 only if the keys are equal.
    #[inline(always)]
    fn difference(self, other: Self) -> u64 {
        self.words().iter().zip(other.words()).fold(0, |all, (a, b)| all | (a ^ b))
    }
}

/// A number whose highest bits depend on all the words.
#[inline(always)]
pub fn hash(words: &[u64]) -> u64 {
    const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;
    let mix = |word: u64| (word ^ word >> 29).wrapping_mul(GOLDEN);
    words.iter().fold(0, |mixed: u64, word| mix(mixed.rotate_left(32) ^ word))
}

impl Key for u64 {
    const ZERO: Self = 0;

    #[inline(always)]
    fn words(&self) -> &[u64] {
        std::slice::from_ref(self)
    }
}

impl<const N: usize> Key for [u64; N] {
    const ZERO: Self = [0; N];

    #[inline(always)]
    fn words(&self) -> &[u64] {
        self
    }
}

impl<const N: usize> Key for Words<N> {
    const ZERO: Self = Words([0; N]);

    #[inline(always)]
    fn words(&self) -> &[u64] {
        &self.0
    }
}

/// How many look-ups ahead memory is asked for.
const AHEAD: usize = 24;

/// Holds a value for each key. It grows only in [`Table::make_room`].
#[derive(Clone)]
pub struct Table<K, V = ()> {
    /// A power of two of them, or none. The zero key marks a vacant one.
    slots: Vec<(K, V)>,
    of_zero: Option<V>,
    len: usize,
    /// Leaves of a hash the bits that number a slot.
    shift: u32,
}

impl<K, V> Default for Table<K, V> {
    fn default() -> Self {
        Self { slots: Vec::new(), of_zero: None, len: 0, shift: 0 }
    }
}

impl<K: Key, V: Copy + Default> Table<K, V> {
    const FEWEST_SLOTS: usize = 256;
    /// A table of fewer slots than this fits in the cache.
    const CACHED_SLOTS: usize = (1 << 18) / size_of::<(K, V)>();

    pub fn len(&self) -> usize {
        self.len
    }

    /// Empties the table and makes it small again, but keeps its memory.
    pub fn clear(&mut self) {
        self.slots.clear();
        (self.of_zero, self.len) = (None, 0);
    }

    /// Must come before `more` keys are added.
    #[inline(always)]
    pub fn make_room(&mut self, more: usize, budget: &Budget) -> Result<(), Limit> {
        if Self::holds(self.slots.len(), self.len + more) {
            return Ok(());
        }
        self.grow(self.len + more, budget)
    }

    /// A table that fits in the cache is kept emptier, which saves mispredicted branches.
    #[inline(always)]
    fn holds(slots: usize, keys: usize) -> bool {
        if slots < Self::CACHED_SLOTS { keys * 4 < slots } else { keys * 10 < slots * 7 }
    }

    #[cold]
    fn grow(&mut self, keys: usize, budget: &Budget) -> Result<(), Limit> {
        let mut count = self.slots.len().max(Self::FEWEST_SLOTS);
        while !Self::holds(count, keys) {
            count *= if 2 * count < Self::CACHED_SLOTS { 4 } else { 2 };
        }
        let mut old = Vec::new();
        if !self.slots.is_empty() || count > self.slots.capacity() {
            budget.reserve(count * size_of::<(K, V)>())?;
            old = std::mem::replace(&mut self.slots, Vec::with_capacity(count));
        }
        self.slots.resize(count, (K::ZERO, V::default()));
        self.shift = 64 - count.trailing_zeros();
        let taken = compact(&mut old, |slot| slot.0 != K::ZERO);
        for &slot in &old[..taken] {
            let index = self.probe(slot.0);
            self.slots[index] = slot;
        }
        Ok(())
    }

    /// The slot that has the key, or else the vacant one where it belongs.
    #[inline(always)]
    fn probe(&self, key: K) -> usize {
        let mask = self.slots.len() - 1;
        let (slots, mut at) = (&self.slots[..=mask], (hash(key.words()) >> self.shift) as usize);
        // Hidden from the optimiser, which would make two unpredictable branches of it.
        let is_taken = |other: K| black_box(other.difference(key).min(other.difference(K::ZERO)));
        while is_taken(slots[at & mask].0) != 0 {
            at += 1;
        }
        at & mask
    }

    /// Starts to fetch the memory that a look-up of the key will need.
    #[inline(always)]
    pub fn prefetch(&self, key: K) {
        prefetch(&self.slots, (hash(key.words()) >> self.shift) as usize);
    }

    /// Keeps the look-ups of a run of keys fetched ahead, once the one at `index` is reached.
    #[inline(always)]
    pub fn fetch_ahead(&self, keys: &[K], index: usize) {
        if self.slots.len() > 2 * Self::CACHED_SLOTS {
            if index == 0 {
                keys.iter().take(AHEAD).for_each(|&key| self.prefetch(key));
            }
            keys.get(index + AHEAD).into_iter().for_each(|&key| self.prefetch(key));
        }
    }

    /// The key's value, and whether the key is new, in which case the value is the default.
    #[inline(always)]
    pub fn entry(&mut self, key: K) -> (&mut V, bool) {
        debug_assert!(self.len + 1 < self.slots.len(), "room is made first");
        if key == K::ZERO {
            let is_new = self.of_zero.is_none();
            self.len += usize::from(is_new);
            return (self.of_zero.get_or_insert_default(), is_new);
        }
        let index = self.probe(key);
        let slot = &mut self.slots[index];
        let is_new = std::mem::replace(&mut slot.0, key).difference(key) != 0;
        self.len += usize::from(is_new);
        (&mut slot.1, is_new)
    }

    #[inline(always)]
    pub fn get(&self, key: K) -> Option<V> {
        if key == K::ZERO || self.slots.is_empty() {
            return self.of_zero.filter(|_| key == K::ZERO);
        }
        let (found, value) = self.slots[self.probe(key)];
        (found == key).then_some(value)
    }

    /// Every key with its value, in an order that depends on what the table has been through
    /// since it was cleared.
    pub fn iter(&self) -> impl Iterator<Item = (K, V)> {
        let stored = self.slots.iter().copied().filter(|slot| slot.0 != K::ZERO);
        stored.chain(self.of_zero.map(|value| (K::ZERO, value)))
    }
}

/// Moves the items that are kept to the front, without a branch, and says how many they are.
#[inline(always)]
fn compact<T: Copy>(items: &mut [T], keeps: impl Fn(&T) -> bool) -> usize {
    let mut kept = 0;
    for index in 0..items.len() {
        let item = items[index];
        items[kept] = item;
        kept += usize::from(keeps(&item));
    }
    kept
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::search::Unlimited;

    #[test]
    fn agrees_with_a_tree_map_through_growth_and_reuse() {
        let (mut random, budget) = (fastrand::Rng::with_seed(1), Budget::new(&Unlimited, false));
        let mut table = Table::<Words<2>, u32>::default();
        for keys in [5000, 10, 3000] {
            let mut expected = BTreeMap::new();
            table.clear();
            for _ in 0..keys {
                let key = Words([random.u64(..40) << 58, random.u64(..40)]);
                assert_eq!(table.get(key), expected.get(&key).copied());
                table.make_room(1, &budget).unwrap();
                let (value, is_new) = table.entry(key);
                assert_eq!(is_new, !expected.contains_key(&key));
                *value += 1;
                *expected.entry(key).or_insert(0) += 1;
            }
            assert_eq!(table.len(), expected.len());
            assert_eq!(table.iter().collect::<BTreeMap<_, _>>(), expected);
        }
    }
}
