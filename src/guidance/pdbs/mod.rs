//! Lower bounds from additive pattern databases, for one-cell tiles that the goal gives places.

mod cache;
mod database;
mod occupancy;
mod parity;
mod partition;
mod patterns;
mod tiles;

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u32x8};

pub use self::cache::Cache;
use self::database::FAR;
use self::patterns::{Digit, Patterns};
pub use self::tiles::Tiles;
use super::GroundTask;
use crate::board::Bits;
use crate::exec::layout::{Encoding, Field};
use crate::exec::lookup::{TOGETHER, fold_rows, for_each_few};
use crate::search::space::{DEAD, Heuristic};
use crate::search::successors::Successors;
use crate::search::{Budget, Limit};

/// The places of the entries of four groups, and then of the same groups in the mirror.
type Block = [u32; 8];

/// The field of a tile, and its first row.
type Owner = (Field, usize);

/// How to work out a state's places in the tables from its key.
struct Indexing {
    patterns: Arc<Patterns>,
    /// For each block: where its tables begin, and then what each tile adds at each of its ranks.
    rows: Vec<Vec<Block>>,
    /// The tiles that have a field of their own, and the forms of the others, with their first rows.
    fields: Vec<(Field, usize)>,
    forms: Vec<(usize, usize)>,
    /// If a key is one word and every tile has a field: the bits of those fields, and for each bit
    /// its field. The last entry is a field of no bits.
    owners: Option<(u64, Box<[Owner; 65]>)>,
}

impl Indexing {
    fn new(task: GroundTask, tiles: &Tiles, patterns: Arc<Patterns>) -> Self {
        let (layout, mut rows) =
            (&task.compiled.layout, vec![vec![Block::default()]; patterns.groups.div_ceil(4)]);
        let (mut fields, mut forms) = (Vec::new(), Vec::new());
        for (tile, &form) in tiles.forms.iter().enumerate() {
            let (set, first) = (&layout.forms[form as usize], rows[0].len());
            match &set.encoding {
                Encoding::List { slots, .. } if slots.len() == 1 => fields.push((slots[0], first)),
                _ if tile == 0 || tiles.forms[tile - 1] != form => {
                    forms.push((form as usize, first));
                }
                _ => {}
            }
            for rows in &mut rows {
                rows.resize(first + set.domain.len().next_power_of_two(), Block::default());
            }
            for (rank, spot) in set.domain.cells().map(|cell| tiles.spot(cell)).enumerate() {
                let mirrored = patterns
                    .mirror
                    .iter()
                    .map(|image| (image.tiles[tile].into(), image.spots[spot].into()));
                for (view, (tile, spot)) in [(tile, spot)].into_iter().chain(mirrored).enumerate() {
                    let Digit { part, weight, table } = patterns.digits[tile];
                    let (rows, lane) = (&mut rows[part as usize / 4], 4 * view + part as usize % 4);
                    if weight > 0 {
                        (rows[0][lane], rows[first + rank][lane]) = (table, weight * spot as u32);
                    }
                }
            }
        }
        let owners = (layout.width == 1 && forms.is_empty()).then(|| {
            let bits = |field: Field| field.mask << field.shift;
            let owner = |bit: usize| {
                fields.iter().find(|own| bits(own.0).unbounded_shr(bit as u32) & 1 == 1)
            };
            let none = (Field { word: 0, shift: 0, mask: 0 }, 0);
            (
                fields.iter().map(|own| bits(own.0)).sum(),
                std::array::from_fn(|bit| *owner(bit).unwrap_or(&none)).into(),
            )
        });
        Self { patterns, rows, fields, forms, owners }
    }

    /// A move shifts at most one tile, so where it can, it goes on from the places of the parent.
    #[inline(always)]
    fn places_after<S: Simd>(
        &self,
        simd: S,
        task: GroundTask,
        rows: &[Block],
        (parents, successors): (&[u64], &Successors),
        [places, before]: &mut [Vec<Block>; 2],
    ) {
        places.resize(successors.len() + TOGETHER, Block::default());
        let (Some((bits, owners)), [first, .., last]) = (&self.owners, &successors.parents[..])
        else {
            return self.places(simd, task, rows, &successors.keys, places);
        };
        let parents = &parents[*first as usize..=*last as usize];
        before.resize(parents.len() + TOGETHER, Block::default());
        self.places(simd, task, rows, parents, before);
        let (before, load) = (&before[..parents.len()], |row: &Block| u32x8::from_slice(simd, row));
        for ((&key, parent), places) in successors.keys.iter().zip(&successors.parents).zip(places)
        {
            let parent = (parent - first) as usize;
            let (field, row) = owners[((key ^ parents[parent]) & bits).trailing_zeros() as usize];
            let [old, new] =
                [parents[parent], key].map(|key| row + (key >> field.shift & field.mask) as usize);
            *places = (load(&before[parent]) + load(&rows[new]) - load(&rows[old])).into();
        }
    }

    #[inline(always)]
    fn places<S: Simd>(
        &self,
        simd: S,
        task: GroundTask,
        rows: &[Block],
        keys: &[u64],
        places: &mut [Block],
    ) {
        let (layout, load) = (
            &task.compiled.layout,
            #[inline(always)]
            |row: &Block| u32x8::from_slice(simd, row),
        );
        for_each_few(
            keys,
            layout.width,
            #[inline(always)]
            |first, _, keys| {
                let sums = fold_rows(
                    (&self.fields, rows),
                    keys,
                    [load(&rows[0]); TOGETHER],
                    #[inline(always)]
                    |sum, row| sum + load(row),
                );
                for ((places, mut sum), key) in
                    places[first..first + TOGETHER].iter_mut().zip(sums).zip(keys)
                {
                    for &(form, mut first) in &self.forms {
                        layout.for_each_rank(&layout.forms[form], key, |rank| {
                            sum += load(&rows[first + rank]);
                            first += layout.forms[form].domain.len().next_power_of_two();
                        });
                    }
                    *places = sum.into();
                }
            },
        );
    }
}

#[derive(Clone)]
pub struct PatternDatabases<'a> {
    task: GroundTask<'a>,
    cache: Arc<Cache>,
    indexing: Arc<Indexing>,
    /// What a unit of the search's work is worth, in the unit in which tables are priced.
    effort: u64,
    places: [Vec<Block>; 2],
    sums: Vec<[u32; 2]>,
}

impl<'a> PatternDatabases<'a> {
    pub fn new(task: GroundTask<'a>, cache: Arc<Cache>, effort: u64) -> Result<Self, Limit> {
        let indexing =
            Indexing::new(task, &cache.tiles, cache.patterns(0, task.compiled.budget)?).into();
        Ok(Self { task, cache, indexing, effort, places: Default::default(), sums: Vec::new() })
    }
}

impl Tiles {
    /// Whether a search should rather make states again than remember them: they are far too many,
    /// or the bounds are at their best.
    pub fn suit_deepening(&self, is_solvable: bool) -> bool {
        let orders = |count: usize| (1..=count).map(|factor| (factor as f64).log2()).sum::<f64>();
        let alike = self.forms.chunk_by(|a, b| a == b).map(|alike| orders(alike.len()));
        let are_many = orders(self.spots()) - alike.sum::<f64>() > 32.0;
        self.has_one_gap()
            && (are_many || is_solvable && self.homes.iter().all(|home| home.count() == 1))
    }
}

impl Heuristic for PatternDatabases<'_> {
    fn fork<'b>(&self) -> Box<dyn Heuristic + 'b>
    where
        Self: 'b,
    {
        Box::new(self.clone())
    }

    /// The entries are seldom in the cache, so they are read in a loop of their own, where the
    /// misses overlap.
    fn estimate(&mut self, parents: &[u64], successors: &Successors, estimates: &mut [u64]) {
        let Self { task, indexing, places, sums, .. } = self;
        let Patterns { entries, is_exact, .. } = &*indexing.patterns;
        task.counts.estimated.add(estimates.len());
        sums.clear();
        sums.resize(estimates.len(), [0; 2]);
        for rows in &indexing.rows {
            let level = task.compiled.budget.tuning.level;
            dispatch!(level, simd => indexing.places_after(simd, *task, rows, (parents, successors), places));
            for ((places, sums), estimate) in places[0].iter().zip(&mut *sums).zip(&mut *estimates)
            {
                let found = places.map(|place| u32::from(entries[place as usize]));
                *sums = [0, 1].map(|view| sums[view] + found[4 * view..][..4].iter().sum::<u32>());
                if sums[0] >= FAR.into() && *is_exact && found.contains(&FAR.into()) {
                    *estimate = DEAD;
                }
            }
        }
        for (estimate, sums) in estimates.iter_mut().zip(&*sums) {
            *estimate += u64::from(sums[0].max(sums[1])) * self.cache.tiles.unit;
        }
    }

    fn refine(&mut self, work: u64, budget: &Budget) -> Result<bool, Limit> {
        let patterns = self.cache.patterns(work * self.effort, budget)?;
        let is_larger = patterns.size > self.indexing.patterns.size;
        if is_larger {
            self.indexing = Indexing::new(self.task, &self.cache.tiles, patterns).into();
        }
        Ok(is_larger)
    }
}
