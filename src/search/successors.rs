//! The moves from a batch of states, a column for each thing that is known of them.

use super::{Budget, Limit};

/// Those of one parent lie together and the parents are in order, but on bit boards only where ways
/// are counted or surveyed. A column is empty if the space
/// has no use for it.
#[derive(Clone, Default)]
pub struct Successors {
    /// The states that the moves lead to, end to end.
    pub keys: Vec<u64>,
    /// What stands for each in a closed list, where that is not the state itself: its canonical
    /// form, the same for all states that are as good as each other.
    pub canonical: Vec<u64>,
    /// Indices into the batch.
    pub parents: Vec<u32>,
    pub operators: Vec<u32>,
    pub costs: Vec<u64>,
}

impl Successors {
    pub fn len(&self) -> usize {
        self.parents.len()
    }

    pub fn make_room(&mut self, more: usize) {
        self.keys.reserve(more);
        self.parents.reserve(more);
        self.operators.reserve(more);
    }

    pub fn clear(&mut self) {
        self.keys.clear();
        self.canonical.clear();
        self.parents.clear();
        self.operators.clear();
        self.costs.clear();
    }

    #[inline(always)]
    pub fn push(&mut self, parent: usize, key: &[u64]) {
        self.keys.extend(key);
        self.parents.push(parent as u32);
    }

    pub fn canonical_keys(&self) -> &[u64] {
        if self.canonical.is_empty() { &self.keys } else { &self.canonical }
    }

    /// Keeps only those with these indices, which rise.
    pub fn keep(&mut self, indices: &[u32], width: usize) {
        if indices.len() < self.len() || indices.is_empty() {
            keep(&mut self.keys, indices, width);
            keep(&mut self.canonical, indices, width);
            keep(&mut self.parents, indices, 1);
            keep(&mut self.operators, indices, 1);
            keep(&mut self.costs, indices, 1);
        }
    }

    /// Of the moves that join the same two states, keeps the first of the cheapest.
    pub fn merge_twins(&mut self, width: usize) {
        let (mut order, mut kept): (Vec<u32>, _) = ((0..self.len() as u32).collect(), Vec::new());
        let key = |index: u32| &self.keys[index as usize * width..][..width];
        let are_siblings =
            |&a: &u32, &b: &u32| self.parents[a as usize] == self.parents[b as usize];
        for siblings in order.chunk_by_mut(are_siblings) {
            siblings.sort_unstable_by_key(|&at| (key(at), self.costs.get(at as usize), at));
            let first = kept.len();
            kept.extend(siblings.chunk_by(|&a, &b| key(a) == key(b)).map(|twins| twins[0]));
            kept[first..].sort_unstable();
        }
        self.keep(&kept, width);
    }

    /// Asks for the room that so many more take.
    pub fn reserve(more: usize, width: usize, budget: &Budget) -> Result<(), Limit> {
        budget.reserve(more.saturating_mul(8 * width + 16))
    }
}

/// Keeps the items with these indices, which rise, of a column that is in use.
pub fn keep<T: Copy>(column: &mut Vec<T>, indices: &[u32], width: usize) {
    #[inline(always)]
    fn move_up<T: Copy>(items: &mut [T], indices: &[u32]) {
        for (place, &index) in indices.iter().enumerate() {
            items[place] = items[index as usize];
        }
    }
    match width {
        _ if column.is_empty() => {}
        1 => move_up(column, indices),
        2 => move_up(column.as_chunks_mut::<2>().0, indices),
        _ => (0..).zip(indices).for_each(|(place, &index)| {
            column.copy_within(index as usize * width..(index as usize + 1) * width, place * width);
        }),
    }
    column.truncate(indices.len() * width);
}

/// Replaces `into` by the items with these indices.
pub fn gather<T: Copy>(into: &mut Vec<T>, column: &[T], indices: &[u32], width: usize) {
    into.clear();
    let indices = indices.iter().map(|&index| index as usize);
    match width {
        _ if column.is_empty() => {}
        1 => into.extend(indices.map(|index| column[index])),
        2 => into.extend(indices.flat_map(|index| column.as_chunks::<2>().0[index])),
        _ => indices.for_each(|index| into.extend(&column[index * width..][..width])),
    }
}

/// Replaces `indices` by those below `count` that are wanted. No branch depends on which they are.
#[inline(always)]
pub fn select(indices: &mut Vec<u32>, count: usize, mut is_wanted: impl FnMut(usize) -> bool) {
    indices.resize(count, 0);
    let (room, mut kept) = (&mut indices[..count], 0);
    for index in 0..count {
        room[kept] = index as u32;
        kept += usize::from(is_wanted(index));
    }
    indices.truncate(kept);
}
