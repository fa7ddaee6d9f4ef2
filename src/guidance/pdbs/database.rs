//! Builds a pattern database: the least that a group of tiles must pay to get home.
//!
//! The other tiles are anonymous and move for nothing, so no entry is too large, and the entries
//! of disjoint groups may be added. The search runs backwards, in order of cost, over a row of
//! orders of the tiles for each node of the [`Occupancies`]. A move maps one row to another, which
//! keeps the work within the cache.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

use super::occupancy::{MAX_TILES, Occupancies};
use super::tiles::Tiles;
use crate::board::Bits;
use crate::search::{Limit, Meter};

/// The entry of a placement from which the group cannot get home for less, if at all.
pub const FAR: u8 = u8::MAX;

/// Which member of the group stands on the spot of each rank.
type Order = [u8; MAX_TILES];

/// Builds the databases of the groups of one size.
pub struct Builder<'a> {
    task: &'a Tiles,
    size: usize,
    graph: Occupancies,
    orders: Vec<Order>,
    /// By a tile's rank before and after a move, the order before for each order after.
    reorderings: Vec<Vec<u16>>,
    /// By node and order.
    costs: Vec<u8>,
}

impl<'a> Builder<'a> {
    pub fn new(task: &'a Tiles, size: usize) -> Self {
        let mut orders = vec![Order::default()];
        for rank in 0..size {
            let extend = |order: Order| {
                let unused = (0..size as u8).filter(move |member| !order[..rank].contains(member));
                unused.map(move |member| {
                    std::array::from_fn(|at| if at == rank { member } else { order[at] })
                })
            };
            orders = orders.into_iter().flat_map(extend).collect();
        }
        let reordering = |ranks: usize| {
            let (before, after) = (ranks / size, ranks % size);
            let earlier = orders.iter().copied().map(|mut order| {
                if before < after {
                    order[before..=after].rotate_right(1);
                } else {
                    order[after..=before].rotate_left(1);
                }
                let key = u64::from_be_bytes;
                let wide =
                    |order: &Order| key(std::array::from_fn(|at| *order.get(at).unwrap_or(&0)));
                orders.partition_point(|other| wide(other) < wide(&order)) as u16
            });
            earlier.collect()
        };
        let reorderings = (0..size * size).map(reordering).collect();
        let graph = Occupancies::new(task, size);
        Self { task, size, graph, orders, reorderings, costs: Vec::new() }
    }

    /// Fills a table that is indexed by the members' spots as digits, the first the lowest.
    /// Returns whether every cost is below [`FAR`], which then means that there is no way home.
    pub fn fill(
        &mut self,
        group: &[u8],
        table: &mut [u8],
        level: Level,
        meter: &mut Meter,
    ) -> Result<bool, Limit> {
        let pending = self.seed(group);
        let highest = dispatch!(level, simd => self.spread(simd, group, pending, meter))?;
        let weights: Vec<u32> =
            (0..self.size as u32).map(|digit| (self.task.spots() as u32).pow(digit)).collect();
        let by_rank = |rank| self.orders.iter().map(|o| weights[usize::from(o[rank])]).collect();
        let weights: Vec<Vec<u32>> = (0..self.size).map(by_rank).collect();
        let width = self.orders.len();
        let (mut least, mut indices) = (vec![0; width], vec![0; width]);
        for (index, standing) in self.graph.standings.iter().enumerate() {
            least.fill(FAR);
            for node in self.graph.nodes_of(index) {
                let row = &self.costs[node * width..][..width];
                least.iter_mut().zip(row).for_each(|(least, &cost)| *least = cost.min(*least));
            }
            indices.fill(0);
            for (weights, &spot) in weights.iter().zip(standing) {
                let terms = indices.iter_mut().zip(weights);
                terms.for_each(|(index, weight)| *index += weight * u32::from(spot));
            }
            indices.iter().zip(&least).for_each(|(&index, &cost)| table[index as usize] = cost);
            meter.pause()?;
        }
        Ok(highest < FAR)
    }

    /// Gives the goals a cost of 0. For each node, returns the costs that its row may hold.
    fn seed(&mut self, group: &[u8]) -> Vec<Levels> {
        let width = self.orders.len();
        self.costs.clear();
        self.costs.resize(self.graph.nodes() * width, FAR);
        let mut pending = vec![Levels::default(); self.graph.nodes()];
        let home = |member: u8| &self.task.homes[usize::from(group[usize::from(member)])];
        let homes = (0..self.size as u8).fold(Levels::default(), |all, member| all | *home(member));
        let vacant = self.task.vacant_at_goal();
        for (index, standing) in self.graph.standings.iter().enumerate() {
            let standing = &standing[..self.size];
            if !standing.iter().all(|&spot| homes.contains(spot.into())) {
                continue;
            }
            for (column, order) in self.orders.iter().enumerate() {
                if standing.iter().zip(order).all(|(&spot, &m)| home(m).contains(spot.into())) {
                    for node in vacant.cells().filter_map(|gap| self.graph.node(index, gap as u8)) {
                        self.costs[node * width + column] = 0;
                        pending[node].insert(0);
                    }
                }
            }
        }
        pending
    }

    /// Works out all the other costs, and returns a bound on them.
    #[inline(always)]
    fn spread<S: Simd>(
        &mut self,
        simd: S,
        group: &[u8],
        mut pending: Vec<Levels>,
        meter: &mut Meter,
    ) -> Result<u8, Limit> {
        let width = self.orders.len();
        let prices: Vec<_> =
            (0..self.task.edges.len()).map(|edge| self.prices(group, edge)).collect();
        let (mut front, mut some, mut last) = (Vec::new(), Vec::new(), 0);
        let (mut padded, everyone) = (vec![FAR; width.next_multiple_of(64)], (1 << self.size) - 1);
        for level in 0..FAR {
            if level > last {
                break;
            }
            for node in 0..pending.len() {
                if !pending[node].contains(level.into()) {
                    continue;
                }
                padded[..width].copy_from_slice(&self.costs[node * width..][..width]);
                list_equal(simd, &padded, level, &mut front);
                if front.is_empty() {
                    continue;
                }
                for arrival in self.graph.arrivals(node) {
                    let ([before, after], source) =
                        (arrival.ranks.map(usize::from), arrival.source as usize);
                    let earlier = &self.reorderings[before * self.size + after][..];
                    let row = &mut self.costs[source * width..][..width];
                    for &(price, members) in &prices[usize::from(arrival.edge)] {
                        let cost = level.saturating_add(price);
                        pending[source].insert(cost.into());
                        last = last.max(cost);
                        let is_common = members == everyone;
                        if is_common && before == after {
                            lower(simd, row, &padded, price);
                            continue;
                        }
                        let movers = if is_common {
                            &front
                        } else {
                            let pays =
                                |&&o: &&u16| members >> self.orders[usize::from(o)][after] & 1 == 1;
                            some.clear();
                            some.extend(front.iter().filter(pays));
                            &some
                        };
                        for &order in movers {
                            let known = &mut row[usize::from(earlier[usize::from(order)])];
                            *known = std::hint::select_unpredictable(cost < *known, cost, *known);
                        }
                    }
                }
                meter.pause()?;
            }
        }
        Ok(last)
    }

    /// The different costs of an edge, each with a bit for every member that pays it.
    fn prices(&self, group: &[u8], edge: usize) -> Vec<(u8, u8)> {
        let price = |member: usize| self.task.costs_on(edge)[usize::from(group[member])];
        let paying = |cost| (0..self.size).filter(|&m| price(m) == cost).map(|m| 1 << m).sum();
        let allowed = (0..self.size).map(price).filter(|&cost| cost > 0);
        let mut prices: Vec<(u8, u8)> = allowed.map(|cost| (cost, paying(cost))).collect();
        prices.sort_unstable();
        prices.dedup();
        prices
    }
}

/// A set of costs.
type Levels = crate::board::Words<4>;

/// Lists where a row, padded to whole vectors, has a cost.
#[inline(always)]
fn list_equal<S: Simd>(simd: S, padded: &[u8], cost: u8, orders: &mut Vec<u16>) {
    orders.clear();
    for (block, costs) in padded.as_chunks::<64>().0.iter().enumerate() {
        let mut equal = u8x64::from_slice(simd, costs).simd_eq(cost).to_bitmask();
        orders.extend((0..equal.count_ones()).map(|_| {
            let order = 64 * block as u16 + equal.trailing_zeros() as u16;
            equal &= equal - 1;
            order
        }));
    }
}

/// Makes a move that keeps the order from a whole row at once. Costs that are not final yet are
/// still those of real ways home, so it does no harm to pass them on.
#[inline(always)]
fn lower<S: Simd>(simd: S, row: &mut [u8], onward: &[u8], price: u8) {
    let Some(last) = row.len().checked_sub(64) else {
        for (known, onward) in row.iter_mut().zip(onward) {
            *known = onward.saturating_add(price).min(*known);
        }
        return;
    };
    // The last vector overlaps the one before it, so it is read before that is written.
    let tail = lowered(simd, &row[last..], &onward[last..], price);
    for at in (0..last).step_by(64) {
        lowered(simd, &row[at..], &onward[at..], price).store_slice(&mut row[at..at + 64]);
    }
    tail.store_slice(&mut row[last..]);
}

#[inline(always)]
fn lowered<S: Simd>(simd: S, known: &[u8], onward: &[u8], price: u8) -> u8x64<S> {
    let onward = u8x64::from_slice(simd, &onward[..64]).min(u8x64::splat(simd, FAR - price));
    (onward + price).min(u8x64::from_slice(simd, &known[..64]))
}
