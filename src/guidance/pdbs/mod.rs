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
use crate::search::space::{DEAD, Heuristic};
use crate::search::successors::Successors;
use crate::search::{Budget, Limit};

/// The places of the entries of four groups, and then of the same groups in the mirror.
type Block = [u32; 8];

/// How to work out a state's places in the tables from its key.
struct Indexing {
    patterns: Arc<Patterns>,
    /// For each block: where its tables begin, and then what each tile adds at each of its ranks.
    rows: Vec<Vec<Block>>,
    /// The tiles that have a field of their own, and the forms of the others, with their first rows.
    fields: Vec<(Field, usize)>,
    forms: Vec<(usize, usize)>,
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
                    forms.push((form as usize, first))
                }
                _ => {}
            }
            rows.iter_mut()
                .for_each(|rows| rows.resize(first + set.domain.len(), Block::default()));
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
        Self { patterns, rows, fields, forms }
    }

    #[inline(always)]
    fn places<S: Simd>(&self, simd: S, task: GroundTask, rows: &[Block], key: &[u64]) -> Block {
        let (layout, mut places) = (&task.compiled.layout, u32x8::from_slice(simd, &rows[0]));
        for &(field, first) in &self.fields {
            let word = if key.len() == 1 { key[0] } else { key[field.word] };
            places +=
                u32x8::from_slice(simd, &rows[first + (word >> field.shift & field.mask) as usize]);
        }
        for &(form, mut first) in &self.forms {
            layout.for_each_rank(&layout.forms[form], key, |rank| {
                places += u32x8::from_slice(simd, &rows[first + rank]);
                first += layout.forms[form].domain.len();
            });
        }
        places.into()
    }
}

#[derive(Clone)]
pub struct PatternDatabases<'a> {
    task: GroundTask<'a>,
    cache: Arc<Cache>,
    indexing: Arc<Indexing>,
    /// How many states could be made in the time of a unit of the search's work.
    effort: u64,
    places: Vec<Block>,
    sums: Vec<[u32; 2]>,
}

impl<'a> PatternDatabases<'a> {
    pub fn new(task: GroundTask<'a>, cache: Arc<Cache>, effort: u64) -> Result<Self, Limit> {
        let indexing =
            Indexing::new(task, &cache.tiles, cache.patterns(0, task.compiled.budget)?).into();
        Ok(Self { task, cache, indexing, effort, places: Vec::new(), sums: Vec::new() })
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
    fn estimate(&mut self, _: &[u64], successors: &Successors, estimates: &mut [u64]) {
        let Self { task, indexing, places, sums, .. } = self;
        let (Patterns { entries, is_exact, .. }, width) =
            (&*indexing.patterns, task.compiled.layout.width);
        task.counts.estimated.add(estimates.len());
        sums.clear();
        sums.resize(estimates.len(), [0; 2]);
        places.resize(estimates.len(), Block::default());
        for rows in &indexing.rows {
            dispatch!(task.compiled.budget.tuning.level, simd => if width == 1 {
                for (key, places) in successors.keys.chunks_exact(1).zip(&mut *places) {
                    *places = indexing.places(simd, *task, rows, key);
                }
            } else {
                for (key, places) in successors.keys.chunks_exact(width).zip(&mut *places) {
                    *places = indexing.places(simd, *task, rows, key);
                }
            });
            for ((places, sums), estimate) in places.iter().zip(&mut *sums).zip(&mut *estimates) {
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
