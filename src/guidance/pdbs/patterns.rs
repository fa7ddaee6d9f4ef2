//! Additive pattern databases for all the tiles, and how to look a state up in them.
//!
//! A symmetry of the task maps a state to one that is just as far from a goal, so the same tables
//! give a second bound. The larger of the two is used.

use super::database::Builder;
use super::occupancy::MAX_TILES;
use super::partition::partition;
use super::tiles::{Image, Tiles};
use crate::board::Symmetry;
use crate::guidance::arithmetic::binomial;
use crate::search::{Budget, Limit};

const MOST_ENTRIES: usize = 1 << 24;

/// How a tile's spot counts towards an index.
#[derive(Clone, Copy, Default)]
pub struct Digit {
    /// The group that it is in.
    pub part: u32,
    /// 0 for a tile that is in no group.
    pub weight: u32,
    /// Where the table of that index begins.
    pub table: u32,
}

pub struct Patterns {
    /// The tiles in a full group.
    pub size: usize,
    /// The tables, end to end, after one entry of 0.
    pub entries: Vec<u8>,
    /// For each tile.
    pub digits: Vec<Digit>,
    pub mirror: Option<Image>,
    pub groups: usize,
    /// Whether no cost was too high for an entry.
    pub is_exact: bool,
}

impl Patterns {
    /// About as many states could be searched in the time that it takes to build groups of `size`.
    /// `None` if they would be too large.
    pub fn price(task: &Tiles, size: usize) -> Option<u64> {
        let (spots, tiles) = (task.spots(), task.len());
        let fits = size <= MAX_TILES.min(tiles) && spots.pow(size as u32) <= MOST_ENTRIES;
        let orders = || (1..=size).product::<usize>() * (tiles / size);
        fits.then(|| (binomial(spots, size) * (4 * orders() + 12 * spots)) as u64)
    }

    pub fn new(task: &Tiles, size: usize, budget: &Budget) -> Result<Self, Limit> {
        let groups = partition(task, size);
        let length = |group: &Vec<u8>| task.spots().pow(group.len() as u32);
        let total: usize = groups.iter().map(length).sum();
        budget.reserve(total + length(&groups[0]))?;
        let (mut entries, mut table) = (vec![0; total + 1], 1);
        let mut digits = vec![Digit::default(); task.len()];
        let (mut meter, mut part, mut is_exact) = (budget.meter(512), 0, true);
        for alike in groups.chunk_by(|a, b| a.len() == b.len()) {
            let mut builder = Builder::new(task, alike[0].len());
            for group in alike {
                is_exact &=
                    builder.fill(group, &mut entries[table..], budget.tuning.level, &mut meter)?;
                for (place, &tile) in (0..).zip(group) {
                    let weight = (task.spots() as u32).pow(place);
                    digits[usize::from(tile)] = Digit { part, weight, table: table as u32 };
                }
                (part, table) = (part + 1, table + length(group));
            }
        }
        let mirror = best_mirror(task, &groups);
        Ok(Self { size, entries, digits, mirror, groups: groups.len(), is_exact })
    }
}

/// The symmetry that breaks up the most groups, if any does.
fn best_mirror(task: &Tiles, groups: &[Vec<u8>]) -> Option<Image> {
    let broken = |image: &Image| {
        let lies_in = |group: &Vec<u8>, other: &Vec<u8>| {
            group.iter().all(|&tile| other.contains(&image.tiles[usize::from(tile)]))
        };
        groups.iter().filter(|group| !groups.iter().any(|other| lies_in(group, other))).count()
    };
    let candidates = Symmetry::ALL[1..].iter().filter(|_| groups[0].len() > 1);
    let images = candidates.filter_map(|&by| task.image(by));
    images.filter(|image| broken(image) > 0).max_by_key(broken)
}
