//! Stores each state once, and knows it by a number.

use super::table::{Key, Table};
use crate::search::{Budget, Limit};

/// States are numbered in the order in which they were added.
pub(in crate::search) type StateId = u32;

pub(in crate::search) struct Store {
    width: usize,
    words: Vec<u64>,
    /// A state of one word is filed under that word. A wider one is filed under the first number,
    /// from its hash upwards, that no other state has taken.
    ids: Table<u64, StateId>,
}

impl Store {
    pub fn new(width: usize) -> Self {
        Self { width, words: Vec::new(), ids: Table::default() }
    }

    pub fn len(&self) -> usize {
        self.ids.len()
    }

    #[inline]
    pub fn key(&self, id: StateId) -> &[u64] {
        &self.words[id as usize * self.width..][..self.width]
    }

    /// Must come before `more` states are added.
    #[inline]
    pub fn make_room(&mut self, more: usize, budget: &Budget) -> Result<(), Limit> {
        if self.len() + more >= StateId::MAX as usize {
            return Err(Limit::Memory);
        }
        make_room(&mut self.words, more * self.width, budget)?;
        self.ids.make_room(more, budget)
    }

    #[inline]
    pub fn prefetch(&self, key: &[u64]) {
        self.ids.prefetch(label(key));
    }

    /// The state's number, and whether it is new.
    #[inline]
    pub fn add(&mut self, key: &[u64]) -> (StateId, bool) {
        let (mut label, next) = (label(key), self.len() as StateId);
        loop {
            let (id, is_new) = self.ids.entry(label);
            if is_new {
                *id = next;
                self.words.extend(key.iter().copied());
                return (next, true);
            }
            let id = *id;
            if self.width == 1 || self.key(id).iter().eq(key) {
                return (id, false);
            }
            label = label.wrapping_add(1);
        }
    }

    pub fn find(&self, key: &[u64]) -> Option<StateId> {
        let first = label(key);
        (0..)
            .map_while(|taken| self.ids.get(first.wrapping_add(taken)))
            .find(|&id| self.key(id) == key)
    }
}

#[inline]
fn label(key: &[u64]) -> u64 {
    key[1..].iter().fold(key[0], |mixed, word| mixed.scatter().rotate_left(32) ^ word)
}

/// Makes room for `more` items, if the budget allows.
#[inline]
pub(in crate::search) fn make_room<T>(
    list: &mut Vec<T>,
    more: usize,
    budget: &Budget,
) -> Result<(), Limit> {
    if list.capacity() - list.len() < more {
        // Growing by a quarter lets a search use nearly all of its memory.
        let more = more.max(list.len() / 4).max(list.len().min(1 << 16));
        budget.reserve(more * size_of::<T>())?;
        list.reserve_exact(more);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Unlimited;

    #[test]
    fn states_with_the_same_hash_stay_apart() {
        let keys = [1, 2, 3].map(|word| [word, label(&[word, 0])]);
        assert_eq!(keys.map(|key| label(&key)), [0; 3]);
        let mut store = Store::new(2);
        store.make_room(3, &Budget::new(&Unlimited, false)).unwrap();
        assert_eq!([0, 1, 1].map(|i| store.add(&keys[i])), [(0, true), (1, true), (1, false)]);
        assert_eq!(keys.map(|key| store.find(&key)), [Some(0), Some(1), None]);
    }
}
