//! How the fragments of a path end on a frontier, in two words.

pub const SLOTS: u8 = 22;
/// What a slot holds: a cell with no link, with two, or the end of a fragment that leads to the
/// start, to the end, or to the slot `code - MATE`.
pub const BARE: u8 = 0;
pub const FULL: u8 = 1;
pub const START: u8 = 2;
pub const END: u8 = 3;
pub const MATE: u8 = 4;

/// Five bits for each slot; whether the start and the end have been linked; the number of links.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Profile([u64; 2]);

impl Profile {
    const FLAGS: u8 = 55;
    const LINKS: u8 = 56;

    #[inline(always)]
    pub fn get(self, slot: u8) -> u8 {
        (self.0[usize::from(slot & 1)] >> (slot / 2 * 5)) as u8 & 31
    }

    #[inline(always)]
    pub fn set(&mut self, slot: u8, code: u8) {
        let change = u64::from(self.get(slot) ^ code) << (slot / 2 * 5);
        self.0 = [
            self.0[0] ^ (change * u64::from(!slot & 1)),
            self.0[1] ^ (change * u64::from(slot & 1)),
        ];
    }

    pub fn has(self, terminal: u8) -> bool {
        self.0[usize::from(terminal & 1)] >> Self::FLAGS & 1 == 1
    }

    /// Counts one more link, and gives the total.
    #[inline(always)]
    pub fn count_link(&mut self) -> u32 {
        self.0[0] += 1 << Self::LINKS;
        (self.0[0] >> Self::LINKS) as u32
    }

    /// The code of the far end of the fragment that a slot would extend, once it has a new link.
    #[inline(always)]
    pub fn attach(&mut self, end: u8) -> Option<u8> {
        let Some(slot) = end.checked_sub(MATE) else {
            let is_new = !self.has(end);
            self.0[usize::from(end & 1)] |= 1 << Self::FLAGS;
            return is_new.then_some(end);
        };
        match self.get(slot) {
            FULL => None,
            BARE => Some(end),
            far => {
                self.set(slot, FULL);
                Some(far)
            }
        }
    }
}
