//! Links from bit to bit, gathered so that those of one length move together.

use std::collections::BTreeMap;

/// Some bits of the word `from`, rotated left onto the word `to`.
#[derive(Clone, Copy)]
pub struct Run {
    pub from: usize,
    pub to: usize,
    pub mask: u64,
    pub rotation: u32,
}

/// Each link leads from its first bit to its second.
pub fn runs_of(links: impl IntoIterator<Item = (usize, usize)>) -> Vec<Run> {
    let mut masks = BTreeMap::<_, u64>::new();
    for (from, to) in links {
        *masks.entry((to / 64, from / 64, to.wrapping_sub(from) as u32 % 64)).or_default() |=
            1 << (from % 64);
    }
    masks.into_iter().map(|((to, from, rotation), mask)| Run { from, to, mask, rotation }).collect()
}
