//! Counts paths a layer at a time, keeping one entry for each class of symmetric states.
//!
//! An entry holds the ways to reach any state of its class. Symmetric states have symmetric moves,
//! so passing that total along the moves of one of them gives the totals of the next layer.
//!
//! Where the goal states are known, a second front comes back from them, and the two meet. If
//! swapping pieces with gaps turns each move into a move backwards, and the start into the goal,
//! the second front is the first with its bits inverted, and need not be worked out.

use std::array::from_fn;

use num_bigint::BigUint;
use rayon::prelude::*;

use super::game::{Flip, Flips, Game, Images};
use super::targets::Targets;
use crate::search::graph::table::{Key, Table};
use crate::search::job::{Halt, Job};
use crate::search::{Budget, Limit};

/// A layer is split by hash, so that threads can fill it without locks.
const SHARDS: usize = 32;
/// The states that one task expands, and how many tasks make a round.
const BATCH: usize = 2048;
const ROUND: usize = 8;
const PREFETCH_DISTANCE: usize = 24;

/// A number of ways.
trait Ways: Copy + Default + Send + Sync + From<u8> + Into<u128> {
    /// The sum, and whether it overflowed.
    fn plus(self, other: Self) -> (Self, bool);
}

macro_rules! ways {
    ($($number:ty),*) => {$(
        impl Ways for $number {
            #[inline(always)]
            fn plus(self, other: Self) -> (Self, bool) {
                self.overflowing_add(other)
            }
        }
    )*};
}

ways!(u64, u128);

enum Failure {
    Stopped(Limit),
    Overflow,
}

impl From<Limit> for Failure {
    fn from(limit: Limit) -> Self {
        Self::Stopped(limit)
    }
}

pub(super) fn paths(
    job: &mut Job,
    game: &Game,
    targets: Option<&Targets>,
) -> Result<BigUint, Halt> {
    let is_own_reverse = targets.is_some_and(|targets| is_own_reverse(game, targets));
    if targets.is_some() {
        job.using(if is_own_reverse {
            "meeting its own reverse in the middle"
        } else {
            "both ends"
        });
    }
    let counter = Counter { game, budget: job.budget, targets, is_own_reverse };
    let total = match counter.count::<u64>() {
        Err(Failure::Overflow) => counter.count::<u128>(),
        other => other,
    };
    total.map_err(|failure| match failure {
        Failure::Stopped(limit) => Halt::Stopped(limit),
        Failure::Overflow => Halt::Declined("the ways to one state outgrow 128 bits".into()),
    })
}

fn is_own_reverse(game: &Game, targets: &Targets) -> bool {
    let all = game.select(|_| true);
    let inverted = |flip: &Flip| Flip { wanted: flip.wanted ^ flip.tested, ..*flip }.reversed();
    game.bans.is_empty()
        && targets.states == [all ^ game.start]
        && game.flips.iter().all(|flip| game.flips.binary_search(&inverted(flip)).is_ok())
}

#[inline(always)]
fn shard_of(state: u64) -> usize {
    (state.scatter() >> 24) as usize % SHARDS
}

type Layer<W> = [Table<u64, W>; SHARDS];
type Children<W> = [Vec<(u64, W)>; SHARDS];

/// One direction of search.
struct Front<W> {
    flips: Flips,
    toggles: Vec<Images>,
    layer: Layer<W>,
    spare: Layer<W>,
    children: [Children<W>; ROUND],
}

struct Counter<'a> {
    game: &'a Game<'a>,
    budget: &'a Budget<'a>,
    targets: Option<&'a Targets>,
    is_own_reverse: bool,
}

impl Counter<'_> {
    fn count<W: Ways>(&self) -> Result<BigUint, Failure> {
        let game = self.game;
        let mut forward = self.front::<W>(game.flips.clone(), &[game.start])?;
        let Some(targets) = self.targets else { return self.count_to_the_end(forward) };
        if self.is_own_reverse {
            for _ in 0..targets.moves / 2 {
                self.advance(&mut forward)?;
            }
            return Ok(self.meet(&mut forward, None, targets.moves % 2 == 1)?);
        }
        let reversed = game.flips.iter().map(|flip| flip.reversed()).collect();
        let mut backward = self.front::<W>(reversed, &targets.states)?;
        let size = |front: &Front<W>| front.layer.iter().map(Table::len).sum::<usize>();
        for _ in 1..targets.moves {
            self.advance(if size(&forward) <= size(&backward) {
                &mut forward
            } else {
                &mut backward
            })?;
        }
        Ok(self.meet(&mut forward, Some(&backward.layer), targets.moves > 0)?)
    }

    fn count_to_the_end<W: Ways>(&self, mut front: Front<W>) -> Result<BigUint, Failure> {
        let (mut total, mut scene) = (BigUint::ZERO, self.game.scene());
        while front.layer.iter().any(|shard| shard.len() > 0) {
            let mut meter = self.budget.meter(4096);
            for (state, ways) in front.layer.iter().flat_map(Table::iter) {
                meter.pause()?;
                if self.game.is_goal(state, &mut scene) && self.game.allows(state, &mut scene) {
                    total += ways.into();
                }
            }
            self.advance(&mut front)?;
        }
        Ok(total)
    }

    fn front<W: Ways>(&self, flips: Vec<Flip>, states: &[u64]) -> Result<Front<W>, Failure> {
        let toggles = flips.iter().map(|flip| self.game.images(flip.toggled)).collect();
        let (mut layer, spare, children): (Layer<W>, _, _) = Default::default();
        for state in states.iter().map(|&state| self.game.canonical(state)) {
            add(&mut layer[shard_of(state)], &[(state, 1.into())], self.budget)?;
        }
        Ok(Front { flips: Flips::new(flips, self.game), toggles, layer, spare, children })
    }

    /// Runs a task for each item, on all threads if that is allowed.
    fn each<T: Send, R: Send>(
        &self,
        items: &mut [T],
        task: impl Fn(usize, &mut T) -> R + Sync,
    ) -> Vec<R> {
        if self.budget.parallel {
            items.par_iter_mut().enumerate().map(|(index, item)| task(index, item)).collect()
        } else {
            items.iter_mut().enumerate().map(|(index, item)| task(index, item)).collect()
        }
    }

    /// Hands `take` the states that follow the front's, a round at a time. They come
    /// toggled by `invert`, and then in canonical form.
    fn expand<W: Ways, E: From<Limit>>(
        &self,
        front: (&Flips, &[Images], &Layer<W>),
        children: &mut [Children<W>; ROUND],
        invert: u64,
        mut take: impl FnMut(&[Children<W>; ROUND]) -> Result<(), E>,
    ) -> Result<(), E> {
        let (flips, toggles, layer) = front;
        let mut states = layer.iter().flat_map(Table::iter);
        let mut parents = Vec::new();
        loop {
            parents.clear();
            parents.extend(states.by_ref().take(BATCH * ROUND));
            if parents.is_empty() {
                return Ok(());
            }
            self.budget.spend(parents.len() as u64)?;
            self.each(children, |task, children| {
                children.iter_mut().for_each(Vec::clear);
                let parents = parents.chunks(BATCH).nth(task).unwrap_or_default();
                let mut scene = self.game.scene();
                fearless_simd::dispatch!(fearless_simd::Level::new(), _ => {
                    for &(state, ways) in parents {
                        if self.game.allows(state, &mut scene) {
                            let images = self.game.images(state ^ invert);
                            flips.for_each(state, #[inline(always)] |flip| {
                                let moved: Images = from_fn(|lane| images[lane] ^ toggles[flip][lane]);
                                let child = moved.into_iter().fold(u64::MAX, u64::min);
                                children[shard_of(child)].push((child, ways));
                            });
                        }
                    }
                });
            });
            take(children)?;
        }
    }

    fn advance<W: Ways>(&self, front: &mut Front<W>) -> Result<(), Failure> {
        let Front { flips, toggles, layer, spare, children } = front;
        spare.iter_mut().for_each(Table::clear);
        self.expand((flips, toggles, layer), children, 0, |children| {
            let added = self.each(spare, |shard, table| {
                children.iter().try_for_each(|batch| add(table, &batch[shard], self.budget))
            });
            added.into_iter().collect::<Result<(), _>>()
        })?;
        std::mem::swap(layer, spare);
        Ok(())
    }

    /// The paths through `front` and then `back`, which is a move further on if `one_apart`, and
    /// is the front inverted if it is not given.
    fn meet<W: Ways>(
        &self,
        front: &mut Front<W>,
        back: Option<&Layer<W>>,
        one_apart: bool,
    ) -> Result<BigUint, Limit> {
        let Front { flips, toggles, layer, spare, children } = front;
        *spare = Default::default();
        let invert = if back.is_some() { 0 } else { self.game.select(|_| true) };
        let back = back.unwrap_or(layer);
        let stay = Flips::new(vec![Flip { toggled: 0, tested: 0, wanted: 0 }], self.game);
        let ahead = if one_apart {
            (&*flips, &toggles[..], &*layer)
        } else {
            (&stay, &[[0; 8]][..], &*layer)
        };
        let mut totals: [BigUint; SHARDS] = Default::default();
        self.expand(ahead, children, invert, |children| {
            self.each(&mut totals, |shard, total| {
                let (table, mut scene) = (&back[shard], self.game.scene());
                for batch in children {
                    for (index, &(state, ways)) in batch[shard].iter().enumerate() {
                        fetch_ahead(table, &batch[shard], index);
                        if let Some(onward) =
                            table.get(state).filter(|_| self.game.allows(state, &mut scene))
                        {
                            let (ways, onward) =
                                (ways.into(), onward.into() / self.game.orbit(state) as u128);
                            match ways.checked_mul(onward) {
                                Some(paths) => *total += paths,
                                None => *total += BigUint::from(ways) * onward,
                            }
                        }
                    }
                }
            });
            Ok::<_, Limit>(())
        })?;
        Ok(totals.into_iter().sum())
    }
}

/// Starts to fetch the slots that are needed next, once the item at `index` is reached.
#[inline(always)]
fn fetch_ahead<W: Ways>(table: &Table<u64, W>, items: &[(u64, W)], index: usize) {
    let first = if index == 0 { 0 } else { index + PREFETCH_DISTANCE };
    items
        .iter()
        .take(index + PREFETCH_DISTANCE + 1)
        .skip(first)
        .for_each(|item| table.prefetch(item.0));
}

fn add<W: Ways>(
    table: &mut Table<u64, W>,
    items: &[(u64, W)],
    budget: &Budget,
) -> Result<(), Failure> {
    table.make_room(items.len(), budget)?;
    let mut overflowed = false;
    for (index, &(state, ways)) in items.iter().enumerate() {
        fetch_ahead(table, items, index);
        let total = table.entry(state).0;
        let (sum, wrapped) = total.plus(ways);
        *total = sum;
        overflowed |= wrapped;
    }
    if overflowed { Err(Failure::Overflow) } else { Ok(()) }
}
