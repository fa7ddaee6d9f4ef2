//! Lets states that are rotations or reflections of each other count as one.
//!
//! A symmetry of the model maps moves to moves and goals to goals, so the images of a state are
//! all equally far from a goal, and it is enough to go on from the first that is found.

use super::facts::{Fact, Facts, Mask, mask, narrowed};
use crate::board::{Bits, Symmetry, Words};
use crate::model::{Automorphism, Model, Symmetries};

/// The symmetries, other than the identity, that map facts to facts.
#[derive(Default)]
pub(super) struct Mirrors {
    /// The words of each [`Mirror`].
    images: Vec<u64>,
}

impl Mirrors {
    pub fn new(model: &Model, facts: &Facts, width: usize) -> Self {
        // Most boards without a symmetry are told by a glance at where their pieces can go.
        let size = model.size();
        let covered = |cell: u32| facts.covering[cell as usize].count();
        let may_hold = |by: &Symmetry| {
            by.fits(size)
                && (0..size.area())
                    .all(|cell| covered(cell) == covered(by.apply_to_cell(size, cell)))
        };
        let mut images = Vec::new();
        if !Symmetry::ALL[1..].iter().any(may_hold) {
            return Self { images };
        }
        for targets in Symmetries::of(model).0[1..].iter().filter_map(|map| targets(map, facts)) {
            for byte in 0..8 * width {
                let first = images.len();
                images.resize(first + width, 0);
                for bit in 0..8 {
                    let half = images.len();
                    images.extend_from_within(first..);
                    if let Some(&target) = targets.get(8 * byte + bit) {
                        let words = images[half + target as usize / 64..].iter_mut().step_by(width);
                        words.for_each(|word| *word |= 1 << (target % 64));
                    }
                }
            }
        }
        Self { images }
    }

    pub fn is_empty(&self) -> bool {
        self.images.is_empty()
    }

    #[inline(always)]
    pub fn each<const W: usize>(&self) -> &[Mirror<W>] {
        self.images.as_chunks().0.as_chunks().0.as_chunks().0.as_chunks().0
    }

    /// The same for a state and all its images, and for no other.
    #[inline(always)]
    pub fn label<const W: usize>(&self, key: Words<W>) -> Words<W> {
        self.each().iter().fold(key, |label, mirror| least(label, image(mirror, key)))
    }

    /// As `label`, for a state of this many words.
    pub fn label_of_mask(&self, key: Mask, width: usize) -> Mask {
        match width {
            1 => mask(&self.label::<1>(narrowed(&key.0)).0),
            2 => mask(&self.label::<2>(narrowed(&key.0)).0),
            _ => self.label(key),
        }
    }
}

/// One symmetry: for each word of a state, each byte of it and each value of that, its image.
type Mirror<const W: usize> = [[[[u64; W]; 256]; 8]; W];

#[inline(always)]
pub(super) fn image<const W: usize>(mirror: &Mirror<W>, key: Words<W>) -> Words<W> {
    let mut image = Words::default();
    for (word, bytes) in key.0.iter().zip(mirror) {
        for (byte, values) in word.to_le_bytes().into_iter().zip(bytes) {
            image |= Words(values[usize::from(byte)]);
        }
    }
    image
}

#[inline(always)]
pub(super) fn least<const W: usize>(a: Words<W>, b: Words<W>) -> Words<W> {
    std::hint::select_unpredictable(if W == 1 { a.0[0] < b.0[0] } else { a < b }, a, b)
}

/// The image of each fact, if every fact has one.
fn targets(map: &Automorphism, facts: &Facts) -> Option<Vec<u32>> {
    let target = |(fact, index): (&Fact, u32)| match *fact {
        Fact::Piece(piece) => facts.of_piece(map.placement(piece)),
        Fact::Digit => Some(index),
        Fact::Holds { set, cell } => facts.of_cell(set, map.cell(cell)),
    };
    facts.all.iter().zip(0..).map(target).collect()
}
