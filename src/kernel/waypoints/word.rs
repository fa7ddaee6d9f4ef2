//! The vars in one word: a field for each number, and a bit for each cell that can come or go.

use crate::board::{Bits, Cell, CellSet};
use crate::model::{Logic, Vars};

/// The words whose bits in `care` are those of `value`, which has no others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cube {
    pub care: u64,
    pub value: u64,
}

impl Cube {
    pub const ALL: Self = Self { care: 0, value: 0 };

    #[inline(always)]
    pub fn and(self, other: Self) -> Option<Self> {
        ((self.value ^ other.value) & self.care & other.care == 0)
            .then_some(Self { care: self.care | other.care, value: self.value | other.value })
    }

    #[inline(always)]
    pub fn has(self, word: u64) -> bool {
        word & self.care == self.value
    }

    #[inline(always)]
    pub fn includes(self, other: Self) -> bool {
        self.care & !other.care == 0 && self.has(other.value)
    }
}

/// Takes a word to `word & keep ^ flip`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Change {
    pub keep: u64,
    pub flip: u64,
}

impl Change {
    pub const NONE: Self = Self { keep: !0, flip: 0 };

    #[inline(always)]
    pub fn apply(self, word: u64) -> u64 {
        word & self.keep ^ self.flip
    }

    /// The two must be of different vars.
    pub fn with(self, other: Self) -> Self {
        Self { keep: self.keep & other.keep, flip: self.flip | other.flip }
    }

    /// The words that it takes into a cube.
    pub fn before(self, Cube { care, value }: Cube) -> Option<Cube> {
        let value = (value ^ self.flip) & care;
        (value & !self.keep == 0).then_some(Cube { care: care & self.keep, value })
    }

    /// The words that it leaves as they are.
    pub fn idle(self) -> Option<Cube> {
        (self.flip & self.keep == 0).then_some(Cube { care: !self.keep, value: self.flip })
    }
}

/// The bits of one var.
pub struct Field {
    shift: u32,
    pub mask: u64,
    /// For a number, its range.
    pub range: (i64, i64),
    /// For a set: the cell of each bit, in order; and its value with none of them, and with all.
    cells: Vec<Cell>,
    pub bounds: [CellSet; 2],
}

impl Field {
    pub fn number(&self, word: u64) -> i64 {
        self.range.0.wrapping_add(((word & self.mask) >> self.shift) as i64)
    }

    pub fn bits_of(&self, number: i64) -> Option<u64> {
        let (low, high) = self.range;
        (low..=high).contains(&number).then(|| number.abs_diff(low) << self.shift)
    }

    pub fn set(&self, word: u64) -> CellSet {
        let mut set = self.bounds[0].clone();
        let bits = self.cells.iter().zip(self.shift..);
        set.extend(bits.filter(|(_, bit)| word >> bit & 1 == 1).map(|(&cell, _)| cell));
        set
    }

    /// The bits of those of its cells that a set has.
    pub fn bits_in(&self, set: &CellSet) -> u64 {
        let has = |bits, &cell| bits << 1 | u64::from(set.contains(cell));
        self.cells.iter().rfold(0, has) << self.shift
    }
}

pub struct Word {
    pub numbers: Vec<Field>,
    pub sets: Vec<Field>,
    pub first: u64,
}

pub fn bits_for((low, high): (i64, i64)) -> u32 {
    u64::BITS - high.abs_diff(low).leading_zeros()
}

impl Word {
    /// `changing` has the cells that can come or go in each set. `None` if the bits are too many.
    pub fn new(logic: &Logic, first: &Vars, changing: &[CellSet]) -> Option<Self> {
        let mut used = 0;
        let mut field = |bits: u32| {
            let shift = used.min(u64::BITS - 1);
            used = Some(used + bits).filter(|&all| all <= u64::BITS)?;
            let mask = (((1u128 << bits) - 1) << shift) as u64;
            Some(Field {
                shift,
                mask,
                range: (0, 0),
                cells: Vec::new(),
                bounds: Default::default(),
            })
        };
        let mut word = Self { numbers: Vec::new(), sets: Vec::new(), first: 0 };
        let ranges = logic.vars.iter().filter_map(|var| var.slot.range());
        for (range, &number) in ranges.zip(&first.numbers) {
            let field = Field { range, ..field(bits_for(range))? };
            word.first |= field.bits_of(number)?;
            word.numbers.push(field);
        }
        for (set, changing) in first.sets.iter().zip(changing) {
            let (bare, bounds) =
                (field(changing.count())?, [set.minus(changing), set.union(changing)]);
            let field = Field { cells: changing.cells().collect(), bounds, ..bare };
            word.first |= field.bits_in(set);
            word.sets.push(field);
        }
        Some(word)
    }

    pub fn vars(&self, word: u64) -> Vars {
        let numbers = self.numbers.iter().map(|field| field.number(word)).collect();
        Vars { numbers, sets: self.sets.iter().map(|field| field.set(word)).collect() }
    }
}
