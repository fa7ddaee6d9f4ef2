//! All the numbers and truth values of a state as one number, its setting, in a few of its bits.

use super::facts::Mask;
use crate::model::Model;

/// For each setting, the one that a move turns it to, or [`REFUSED`].
pub(super) type Turn = Vec<u16>;
pub(super) const REFUSED: u16 = u16::MAX;

#[derive(Clone)]
pub(super) struct Dial {
    /// The least value of each var, and how many it has.
    ranges: Vec<(i64, usize)>,
    pub settings: usize,
    word: usize,
    shift: u32,
    mask: u64,
}

impl Dial {
    const MOST_SETTINGS: usize = 1 << 12;

    /// It lies within one word, at or after bit `first`.
    pub fn new(model: &Model, first: usize) -> Option<Self> {
        let ranges = model.logic.vars.iter().filter_map(|var| var.slot.range());
        let ranges: Vec<_> =
            ranges.map(|(low, high)| (low, high.abs_diff(low).min(1 << 20) as usize + 1)).collect();
        let times = |product: usize, range: &(i64, usize)| {
            product.checked_mul(range.1).filter(|&all| all <= Self::MOST_SETTINGS)
        };
        let settings = ranges.iter().try_fold(1, times)?;
        let mask = settings.next_power_of_two() as u64 - 1;
        let first = match mask.count_ones() as usize {
            0 => 0,
            bits if first % 64 + bits > 64 => first.next_multiple_of(64),
            _ => first,
        };
        Some(Self { ranges, settings, word: first / 64, shift: first as u32 % 64, mask })
    }

    /// The bit after its last.
    pub fn end(&self) -> usize {
        64 * self.word + (self.shift + self.mask.count_ones()) as usize
    }

    pub fn digits(&self) -> Mask {
        let mut digits = Mask::default();
        self.set(&mut digits.0, self.mask as u16);
        digits
    }

    #[inline(always)]
    pub fn get(&self, key: &[u64]) -> usize {
        (key[self.word] >> self.shift & self.mask) as usize
    }

    #[inline(always)]
    pub fn set(&self, key: &mut [u64], setting: u16) {
        key[self.word] = key[self.word] & !(self.mask << self.shift)
            | (u64::from(setting) & self.mask) << self.shift;
    }

    pub fn setting(&self, numbers: &[i64]) -> u16 {
        let digits = self.ranges.iter().zip(numbers).rev();
        digits.fold(0, |setting, (&(low, count), value)| {
            setting * count + value.abs_diff(low) as usize
        }) as u16
    }

    pub fn write(&self, mut setting: usize, numbers: &mut Vec<i64>) {
        numbers.clear();
        for &(low, count) in &self.ranges {
            numbers.push(low + (setting % count) as i64);
            setting /= count;
        }
    }
}
