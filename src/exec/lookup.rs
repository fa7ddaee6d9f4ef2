//! Functions of a state that are a fold of table rows, one selected by each field of its key.
//!
//! A few states are looked up together, so that a field is read and its bounds checked once for all.

use super::layout::Field;

pub const TOGETHER: usize = 4;

/// Visits the states a few at a time, with the index of the first and how many they are. The last
/// state of all is repeated to fill its group.
#[inline(always)]
pub fn for_each_few(
    keys: &[u64],
    width: usize,
    mut visit: impl FnMut(usize, usize, [&[u64]; TOGETHER]),
) {
    let count = keys.len() / width;
    for first in (0..count).step_by(TOGETHER) {
        let mut few = [keys; TOGETHER];
        for (index, key) in (first..).zip(&mut few) {
            *key = &keys[index.min(count - 1) * width..][..width];
        }
        visit(first, TOGETHER.min(count - first), few);
    }
}

/// Each field comes with the first of its rows, which are one for every value of its bits.
#[inline(always)]
pub fn fold_rows<R, T: Copy>(
    (fields, rows): (&[(Field, usize)], &[R]),
    keys: [&[u64]; TOGETHER],
    mut totals: [T; TOGETHER],
    add: impl Fn(T, &R) -> T,
) -> [T; TOGETHER] {
    let (mut word, mut words) = (usize::MAX, [0; TOGETHER]);
    for &(field, first) in fields {
        if field.word != word {
            word = field.word;
            for lane in 0..TOGETHER {
                words[lane] = keys[lane][word];
            }
        }
        let (rows, mask) = (&rows[first..], field.mask as usize);
        assert!(mask < rows.len());
        for lane in 0..TOGETHER {
            totals[lane] = add(totals[lane], &rows[(words[lane] >> field.shift) as usize & mask]);
        }
    }
    totals
}
