//! A depth-first stack that is worked a handful of entries at a time.
//!
//! One path at a time, a search waits for each step before it can begin the next, and guesses wrong
//! at most of its branches. The entries of a handful do not depend on each other, and what they
//! give is stored whether or not it is wanted, so the processor overlaps them and has nothing to
//! guess.

pub const HANDFUL: usize = 64;

#[derive(Default)]
pub struct Pile<T> {
    /// Those from `len` on are spare.
    entries: Vec<T>,
    len: usize,
    hand: Vec<T>,
}

impl<T: Copy + Default> Pile<T> {
    pub fn start(&mut self, entry: T, is_wanted: bool) {
        self.entries.resize(self.entries.len().max(1), entry);
        (self.entries[0], self.len) = (entry, is_wanted.into());
    }

    /// Replaces up to `most` entries from the top, each by those of two that are wanted, and says
    /// how many there were.
    #[inline(always)]
    pub fn work(&mut self, most: usize, mut split: impl FnMut(&T) -> [(T, bool); 2]) -> usize {
        let base = self.len.saturating_sub(most.min(HANDFUL));
        self.hand.clear();
        self.hand.extend_from_slice(&self.entries[base..self.len]);
        if self.entries.len() < base + 2 * HANDFUL {
            self.entries.resize(base + 4 * HANDFUL, T::default());
        }
        let (room, mut filled) = (&mut self.entries[base..base + 2 * HANDFUL], 0);
        for entry in &self.hand {
            let [(first, first_wanted), (second, second_wanted)] = split(entry);
            room[filled % (2 * HANDFUL)] = first;
            filled += usize::from(first_wanted);
            room[filled % (2 * HANDFUL)] = second;
            filled += usize::from(second_wanted);
        }
        self.len = base + filled;
        self.hand.len()
    }
}
