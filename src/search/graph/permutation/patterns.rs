//! Additive pattern databases for all the tiles, and how to look a state up in them.
//!
//! A symmetry of the layout maps a state to one that is just as far from a goal, so the same tables
//! give a second bound. The larger of the two is used.

use super::database::{Builder, FAR};
use super::layout::{Image, Layout};
use super::occupancy::MAX_TILES;
use super::partition::partition;
use crate::board::Symmetry;
use crate::search::graph::arithmetic::binomial;
use crate::search::{Budget, Limit};

/// An index into one table leaves the top byte of a word for its entry.
pub(super) const INDEX_BITS: u32 = 24;

/// How a tile's spot counts towards an index.
#[derive(Clone, Copy, Default)]
pub(super) struct Digit {
    /// Which of a state's indices it is part of.
    pub part: u32,
    /// 0 for a tile that is in no group.
    pub weight: u32,
    /// Where the table of that index begins.
    pub table: u32,
}

pub(super) struct Patterns {
    /// The tiles in a full group.
    pub size: usize,
    pub entries: Vec<u8>,
    /// For each tile, as it is and in the mirror.
    pub digits: Vec<[Digit; 2]>,
    /// The image of each spot, if there is a mirror.
    pub mirror: Option<Vec<u8>>,
    /// How many indices a state has.
    pub parts: usize,
    /// Whether no cost was too high for an entry.
    is_exact: bool,
}

impl Patterns {
    /// About as many states could be searched in the time that it takes to build groups of `size`.
    /// `None` if they would be too large.
    pub fn price(layout: &Layout, size: usize) -> Option<u64> {
        let (spots, tiles) = (layout.spots(), layout.tiles());
        let fits = size <= MAX_TILES.min(tiles) && spots.pow(size as u32) <= 1 << INDEX_BITS;
        let orders = || (1..=size).product::<usize>() * (tiles / size);
        fits.then(|| (binomial(spots, size) * (4 * orders() + 12 * spots)) as u64)
    }

    pub fn new(layout: &Layout, size: usize, budget: &Budget) -> Result<Self, Limit> {
        let groups = partition(layout, size);
        let length = |group: &Vec<u8>| layout.spots().pow(group.len() as u32);
        let total = groups.iter().map(length).sum();
        budget.reserve(total + length(&groups[0]))?;
        let (mut entries, mut table) = (vec![0; total], 0);
        let mut digits = vec![[Digit::default(); 2]; layout.tiles()];
        let (mut meter, mut part, mut is_exact) = (budget.meter(512), 0, true);
        for alike in groups.chunk_by(|a, b| a.len() == b.len()) {
            let mut builder = Builder::new(layout, alike[0].len());
            for group in alike {
                is_exact &= builder.fill(group, &mut entries[table..], &mut meter)?;
                for (place, &tile) in (0..).zip(group) {
                    let weight = (layout.spots() as u32).pow(place);
                    digits[usize::from(tile)][0] = Digit { part, weight, table: table as u32 };
                }
                (part, table) = (part + 1, table + length(group));
            }
        }
        let mirror = best_mirror(layout, &groups).map(|image| {
            for (tile, &other) in image.tiles.iter().enumerate() {
                let digit = digits[usize::from(other)][0];
                digits[tile][1] = Digit { part: digit.part + part, ..digit };
            }
            image.spots
        });
        let parts = groups.len() << u32::from(mirror.is_some());
        Ok(Self { size, entries, digits, mirror, parts, is_exact })
    }

    /// Whether some group of these tiles can never get home.
    pub fn rule_out(&self, tiles: &[u8]) -> bool {
        let mut places = [None; 256];
        for (spot, &tile) in (0..).zip(tiles) {
            if let Some([Digit { part, weight, table }, _]) = self.digits.get(usize::from(tile)) {
                *places[*part as usize].get_or_insert(*table) += weight * spot;
            }
        }
        self.is_exact && places.into_iter().flatten().any(|at| self.entries[at as usize] == FAR)
    }
}

/// The symmetry that breaks up the most groups, if any does.
fn best_mirror(layout: &Layout, groups: &[Vec<u8>]) -> Option<Image> {
    let broken = |image: &Image| {
        let lies_in = |group: &Vec<u8>, other: &Vec<u8>| {
            group.iter().all(|&tile| other.contains(&image.tiles[usize::from(tile)]))
        };
        groups.iter().filter(|group| !groups.iter().any(|other| lies_in(group, other))).count()
    };
    let candidates = Symmetry::ALL[1..].iter().filter(|_| groups[0].len() > 1);
    let images = candidates.filter_map(|&by| layout.image(by));
    images.filter(|image| broken(image) > 0).max_by_key(broken)
}
