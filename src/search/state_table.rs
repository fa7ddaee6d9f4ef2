//! A [`Table`] for states whose width is known only when the puzzle has been compiled. States are
//! passed end to end, many at a time, so that the width is looked at once for them all.

use super::table::{Key, Table, hash};
use super::{Budget, Limit};

pub enum StateTable<V> {
    One(Table<[u64; 1], V>),
    Two(Table<[u64; 2], V>),
    Three(Table<[u64; 3], V>),
    Four(Table<[u64; 4], V>),
    Wide(Wide<V>),
}

/// Files each state under the first number, from its hash upwards, that no other has taken.
pub struct Wide<V> {
    width: usize,
    indices: Table<u64, usize>,
    words: Vec<u64>,
    values: Vec<V>,
}

impl<V: Copy + Default> StateTable<V> {
    pub fn new(width: usize) -> Self {
        match width {
            1 => Self::One(Table::default()),
            2 => Self::Two(Table::default()),
            3 => Self::Three(Table::default()),
            4 => Self::Four(Table::default()),
            _ => {
                Self::Wide(Wide { width, indices: Table::default(), words: vec![], values: vec![] })
            }
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::One(table) => table.len(),
            Self::Two(table) => table.len(),
            Self::Three(table) => table.len(),
            Self::Four(table) => table.len(),
            Self::Wide(wide) => wide.values.len(),
        }
    }

    /// Empties it, and makes room for so many states.
    pub fn clear(&mut self, room: usize, budget: &Budget) -> Result<(), Limit> {
        fn renew<K: Key, V: Copy + Default>(
            table: &mut Table<K, V>,
            room: usize,
            budget: &Budget,
        ) -> Result<(), Limit> {
            table.clear();
            table.make_room(room, budget)
        }
        match self {
            Self::One(table) => renew(table, room, budget),
            Self::Two(table) => renew(table, room, budget),
            Self::Three(table) => renew(table, room, budget),
            Self::Four(table) => renew(table, room, budget),
            Self::Wide(wide) => {
                wide.words.clear();
                wide.values.clear();
                renew(&mut wide.indices, room, budget)
            }
        }
    }

    /// Adds the states in order. `visit` gets each one's index and value, and whether it is new.
    #[inline(always)]
    pub fn update(
        &mut self,
        keys: &[u64],
        budget: &Budget,
        visit: impl FnMut(usize, &mut V, bool),
    ) -> Result<(), Limit> {
        match self {
            Self::One(table) => update(table, keys.as_chunks().0, budget, visit),
            Self::Two(table) => update(table, keys.as_chunks().0, budget, visit),
            Self::Three(table) => update(table, keys.as_chunks().0, budget, visit),
            Self::Four(table) => update(table, keys.as_chunks().0, budget, visit),
            Self::Wide(wide) => wide.update(keys, budget, visit),
        }
    }

    #[inline]
    pub fn get(&self, key: &[u64]) -> Option<V> {
        match self {
            Self::One(table) => table.get(whole(key)),
            Self::Two(table) => table.get(whole(key)),
            Self::Three(table) => table.get(whole(key)),
            Self::Four(table) => table.get(whole(key)),
            Self::Wide(wide) => wide.find(key).ok().map(|index| wide.values[index]),
        }
    }

    #[inline]
    pub fn prefetch(&self, key: &[u64]) {
        match self {
            Self::One(table) => table.prefetch(whole(key)),
            Self::Two(table) => table.prefetch(whole(key)),
            Self::Three(table) => table.prefetch(whole(key)),
            Self::Four(table) => table.prefetch(whole(key)),
            Self::Wide(wide) => wide.indices.prefetch(hash(key)),
        }
    }

    /// The states, end to end, and their values.
    pub fn entries(&self, budget: &Budget) -> Result<(Vec<u64>, Vec<V>), Limit> {
        fn listed<const W: usize, V: Copy + Default>(
            table: &Table<[u64; W], V>,
        ) -> (Vec<u64>, Vec<V>) {
            let mut lists = (Vec::with_capacity(table.len()), Vec::with_capacity(table.len()));
            lists.extend(table.iter());
            (lists.0.into_flattened(), lists.1)
        }
        budget.reserve(self.len() * (32 + size_of::<V>()))?;
        Ok(match self {
            Self::One(table) => listed(table),
            Self::Two(table) => listed(table),
            Self::Three(table) => listed(table),
            Self::Four(table) => listed(table),
            Self::Wide(wide) => {
                budget.reserve(size_of_val(&wide.words[..]))?;
                (wide.words.clone(), wide.values.clone())
            }
        })
    }
}

#[inline(always)]
fn whole<const WIDTH: usize>(key: &[u64]) -> [u64; WIDTH] {
    *key.first_chunk().expect("it has the table's width")
}

#[inline(always)]
fn update<K: Key, V: Copy + Default>(
    table: &mut Table<K, V>,
    keys: &[K],
    budget: &Budget,
    mut visit: impl FnMut(usize, &mut V, bool),
) -> Result<(), Limit> {
    table.make_room(keys.len(), budget)?;
    for (index, &key) in keys.iter().enumerate() {
        table.fetch_ahead(keys, index);
        let (value, is_new) = table.entry(key);
        visit(index, value, is_new);
    }
    Ok(())
}

impl<V: Copy + Default> Wide<V> {
    /// The state's index, or else the number to file it under.
    fn find(&self, key: &[u64]) -> Result<usize, u64> {
        let mut number = hash(key);
        loop {
            let index = self.indices.get(number).ok_or(number)?;
            if self.words[index * self.width..][..self.width].iter().eq(key) {
                return Ok(index);
            }
            number = number.wrapping_add(1);
        }
    }

    fn update(
        &mut self,
        keys: &[u64],
        budget: &Budget,
        mut visit: impl FnMut(usize, &mut V, bool),
    ) -> Result<(), Limit> {
        let hashes: Vec<u64> = keys.chunks_exact(self.width).map(hash).collect();
        self.indices.make_room(hashes.len(), budget)?;
        budget.grow(&mut self.words, keys.len())?;
        budget.grow(&mut self.values, hashes.len())?;
        for (index, key) in keys.chunks_exact(self.width).enumerate() {
            self.indices.fetch_ahead(&hashes, index);
            let found = self.find(key);
            let place = found.unwrap_or_else(|number| {
                *self.indices.entry(number).0 = self.values.len();
                self.words.extend(key);
                self.values.push(V::default());
                self.values.len() - 1
            });
            visit(index, &mut self.values[place], found.is_err());
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Unlimited;

    #[test]
    fn states_with_the_same_hash_stay_apart() {
        let keys = [1, 2, 3].map(|word| [word, 0, 0, 0, hash(&[word, 0, 0, 0]).rotate_left(32)]);
        assert_eq!(keys.map(|key| hash(&key)), [0; 3]);
        let (mut table, mut news) = (StateTable::new(5), Vec::new());
        let added = [keys[0], keys[1], keys[1]].concat();
        let note = |index, value: &mut usize, is_new| {
            *value = index;
            news.push(is_new);
        };
        table.update(&added, &Budget::new(&Unlimited, false), note).unwrap();
        assert_eq!(news, [true, true, false]);
        assert_eq!(keys.map(|key| table.get(&key)), [Some(0), Some(2), None]);
    }
}
