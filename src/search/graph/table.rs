//! A hash table of exact keys, by open addressing. A look-up is one multiplication and, as a rule,
//! one cache line, which can be fetched ahead.

use std::hint::black_box;

use crate::board::Words;
use crate::search::{Budget, Limit};

/// A packed state. Any value may be stored, the default too.
pub(in crate::search) trait Key: Copy + Eq + Default {
    /// A number whose highest bits depend on the whole key.
    fn scatter(self) -> u64;

    /// A number that is 0 only if the keys are equal.
    #[inline(always)]
    fn difference(self, other: Self) -> u64 {
        (self != other).into()
    }
}

const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;

impl Key for u64 {
    #[inline(always)]
    fn scatter(self) -> u64 {
        (self ^ self >> 29).wrapping_mul(GOLDEN)
    }

    #[inline(always)]
    fn difference(self, other: Self) -> u64 {
        self ^ other
    }
}

impl<const N: usize> Key for Words<N> {
    #[inline(always)]
    fn scatter(self) -> u64 {
        self.0.iter().fold(0, |mixed, word| (mixed ^ word).scatter())
    }

    #[inline(always)]
    fn difference(self, other: Self) -> u64 {
        (self ^ other).0.iter().fold(0, |all, word| all | word)
    }
}

/// Holds a value for each key. It grows only in [`Table::make_room`].
#[derive(Default)]
pub(in crate::search) struct Table<K, V = ()> {
    /// A power of two of them, or none. The default key marks a vacant one.
    slots: Vec<(K, V)>,
    /// The value of the default key.
    of_default: Option<V>,
    len: usize,
    /// Leaves of a scattered key the bits that number a slot.
    shift: u32,
}

impl<K: Key, V: Copy + Default> Table<K, V> {
    const FEWEST_SLOTS: usize = 256;

    pub fn len(&self) -> usize {
        self.len
    }

    /// Empties the table and makes it small again, but keeps its memory.
    pub fn clear(&mut self) {
        self.slots.clear();
        (self.of_default, self.len) = (None, 0);
    }

    /// Empties the table, and makes room for more than so many keys: for far more while it still
    /// fits in the cache, because a nearly empty table mispredicts no branch. Says for how many.
    pub fn clear_for(&mut self, keys: usize, budget: &Budget) -> Result<usize, Limit> {
        let slots = (16 * keys).min(1 << 16).max(2 * keys).max(1 << 10).next_power_of_two();
        self.clear();
        if slots > self.slots.capacity() {
            self.slots = Vec::new();
            budget.reserve(slots * size_of::<(K, V)>())?;
        }
        self.slots.resize(slots, Default::default());
        self.shift = 64 - slots.trailing_zeros();
        Ok((4 * keys).clamp(slots / 6, slots * 2 / 3))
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
        if slots * size_of::<(K, V)>() < 1 << 18 { keys * 3 < slots } else { keys * 10 < slots * 7 }
    }

    #[cold]
    fn grow(&mut self, keys: usize, budget: &Budget) -> Result<(), Limit> {
        let mut count = self.slots.len().max(Self::FEWEST_SLOTS);
        while !Self::holds(count, keys) {
            count *= 2;
        }
        if count > self.slots.capacity() {
            budget.reserve(count * size_of::<(K, V)>())?;
        }
        let old = if count > self.slots.capacity() {
            std::mem::replace(&mut self.slots, Vec::with_capacity(count))
        } else {
            self.slots.drain(..).filter(|slot| slot.0 != K::default()).collect()
        };
        self.slots.resize(count, Default::default());
        self.shift = 64 - count.trailing_zeros();
        for slot in old.into_iter().filter(|slot| slot.0 != K::default()) {
            let index = self.probe(slot.0);
            self.slots[index] = slot;
        }
        Ok(())
    }

    /// The slot that has the key, or else the vacant one where it belongs.
    #[inline(always)]
    fn probe(&self, key: K) -> usize {
        let mut index = (key.scatter() >> self.shift) as usize;
        while self.slots[index].0 != key && self.slots[index].0 != K::default() {
            index = (index + 1) & (self.slots.len() - 1);
        }
        index
    }

    /// Starts to fetch the memory that a look-up of the key will need.
    #[inline(always)]
    pub fn prefetch(&self, key: K) {
        crate::search::prefetch::prefetch(&self.slots, (key.scatter() >> self.shift) as usize);
    }

    /// The key's value, and whether the key is new, in which case the value is the default.
    #[inline(always)]
    pub fn entry(&mut self, key: K) -> (&mut V, bool) {
        debug_assert!(self.len + 1 < self.slots.len(), "room is made first");
        if key == K::default() {
            let is_new = self.of_default.is_none();
            self.len += usize::from(is_new);
            return (self.of_default.get_or_insert_default(), is_new);
        }
        let index = self.probe(key);
        let slot = &mut self.slots[index];
        let is_new = slot.0 != key;
        slot.0 = key;
        self.len += usize::from(is_new);
        (&mut slot.1, is_new)
    }

    /// Adds the keys, and tells of each, by its index, whether it was new. No branch depends on that.
    #[inline(always)]
    pub fn add_all(&mut self, keys: &[K], mut tell: impl FnMut(usize, bool)) {
        const AHEAD: usize = 16;
        let (mask, shift, mut added) = (self.slots.len() - 1, self.shift, 0);
        if self.slots.len() * size_of::<(K, V)>() > 1 << 19 || keys.contains(&K::default()) {
            keys.iter().take(AHEAD).for_each(|&key| self.prefetch(key));
            for (index, &key) in keys.iter().enumerate() {
                self.prefetch(keys.get(index + AHEAD).copied().unwrap_or(key));
                tell(index, self.entry(key).1);
            }
            return;
        }
        let slots = &mut self.slots[..=mask];
        for (index, &key) in keys.iter().enumerate() {
            let mut at = (key.scatter() >> shift) as usize & mask;
            // Hidden from the optimiser, which would make two unpredictable branches of it.
            let is_taken = |other: K| {
                black_box(other.difference(key).min(other.difference(K::default()))) != 0
            };
            while is_taken(slots[at].0) {
                at = (at + 1) & mask;
            }
            let is_new = std::mem::replace(&mut slots[at].0, key) != key;
            added += usize::from(is_new);
            tell(index, is_new);
        }
        self.len += added;
    }

    #[inline(always)]
    pub fn get(&self, key: K) -> Option<V> {
        if key == K::default() || self.slots.is_empty() {
            return self.of_default.filter(|_| key == K::default());
        }
        let (found, value) = self.slots[self.probe(key)];
        (found == key).then_some(value)
    }

    /// Every key with its value, in an order that depends on what the table has been through
    /// since it was cleared.
    pub fn iter(&self) -> impl Iterator<Item = (K, V)> {
        let stored = self.slots.iter().copied().filter(|slot| slot.0 != K::default());
        stored.chain(self.of_default.map(|value| (K::default(), value)))
    }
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
