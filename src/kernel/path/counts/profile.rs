//! How the fragments of a path end on a frontier, in a few words.

pub const SLOTS: u8 = 24;
/// What a slot holds: a cell with no link, with two, or the end of a fragment whose other end is in
/// the slot `code - MATE`, with the way that the path must go on from it.
pub const BARE: u8 = 0;
pub const FULL: u8 = 1;
const MATE: u8 = 2;

/// Which way a path runs along a link, seen from one end. The union of the two is impossible.
pub type Sense = u8;
pub const EITHER: Sense = 0;
pub const OUT: Sense = 1;
pub const IN: Sense = 2;

#[inline(always)]
pub fn opposite(sense: Sense) -> Sense {
    (sense << 1 | sense >> 1) & (OUT | IN)
}

/// A byte for each slot, and then the word of the meters, wherever the slots in use end.
#[derive(Clone, Copy, Default)]
pub struct Profile(pub [u64; 4]);

impl Profile {
    #[inline(always)]
    pub fn get(&self, slot: u8) -> u8 {
        (self.0[usize::from(slot / 8 % 4)] >> (slot % 8 * 8)) as u8
    }

    #[inline(always)]
    pub fn set(&mut self, slot: u8, code: u8) {
        self.0[usize::from(slot / 8 % 4)] ^= u64::from(self.get(slot) ^ code) << (slot % 8 * 8);
    }

    /// Makes two slots the ends of a fragment. The path goes on from the second in this sense.
    #[inline(always)]
    pub fn join(&mut self, [a, b]: [u8; 2], sense: Sense) {
        self.set(a, (MATE + b) | opposite(sense) << 5);
        self.set(b, (MATE + a) | sense << 5);
    }

    /// Gives a slot one more link. Returns the far end of the fragment that this extends, which is
    /// the slot itself if it was bare, and the sense that the link must have.
    #[inline(always)]
    pub fn attach(&mut self, slot: u8) -> Option<(u8, Sense)> {
        match self.get(slot) {
            FULL => None,
            BARE => Some((slot, EITHER)),
            code => {
                self.set(slot, FULL);
                Some((code % 32 - MATE, code >> 5))
            }
        }
    }
}
