//! A lower bound on the cost to the end of a search: a cheapest matching of boxes to targets.
//!
//! Each box's distances are those on an otherwise empty floor, with the agent on the side of it
//! where it is. A push changes one box's distances, by no more than its cost, and leaves the agent
//! on the same side of the others. So the bound is consistent.

use super::pushes::Pushes;
use fearless_simd::Level;

use super::floor::Spot;
use super::floor::{Floor, for_each, single};
use super::matching::{MAX_COLUMNS, Matching};
use crate::board::{Bits, Words};

/// The distance to a target that cannot be reached.
const NEVER: i32 = 1 << 23;
/// Distances are cut off here, so that no sum of them is taken for `NEVER`.
const FARTHEST: i32 = NEVER / 1024;

/// Numbers the pairs of a box's spot and a region that a lone box there leaves the agent.
pub struct Sides {
    /// By the spots of the box and the agent.
    rows: Vec<u32>,
    spots: usize,
    count: usize,
}

impl Sides {
    /// `live` has the spots that a box can be on.
    pub fn new<const W: usize>(floor: &Floor<W>, live: Words<W>) -> Self {
        let spots = floor.all.count() as usize;
        let (mut rows, mut count) = (vec![0; spots * spots], 0);
        for_each(live, |spot| {
            for region in floor.regions(floor.all, single(spot)) {
                for_each(region, |agent| {
                    rows[spot as usize * spots + agent as usize] = count as u32;
                });
                count += 1;
            }
        });
        Self { rows, spots, count }
    }

    #[inline(always)]
    pub fn row(&self, spot: Spot, agent: Spot) -> u32 {
        self.rows[spot as usize * self.spots + agent as usize]
    }

    /// The rows of some boxes.
    #[inline(always)]
    pub fn list<const W: usize>(&self, boxes: Words<W>, agent: Spot, rows: &mut Vec<u32>) {
        rows.clear();
        for_each(boxes, |spot| rows.push(self.row(spot, agent)));
    }
}

#[derive(Clone)]
pub enum Assignment {
    /// Extra rows, which cost nothing, take the targets that may stay empty.
    Matched(Box<Matching>, Vec<u32>),
    /// With too many targets to match, each box goes to its nearest. Holds the last sum too.
    Nearest(Vec<i32>, i32),
}

impl Assignment {
    pub fn new<const W: usize>(
        pushes: &Pushes<W>,
        sides: &Sides,
        boxes: usize,
        level: Level,
    ) -> Self {
        let end = pushes.end;
        let columns = (end.targets.count() + end.spare) as usize;
        let is_matched = columns <= MAX_COLUMNS;
        let width = if is_matched { columns } else { 1 };
        let mut distances = vec![NEVER; sides.count * width];
        for (column, target) in end.targets.cells().enumerate() {
            for_each(end.exits - single(target), |exit| {
                distances[sides.row(target, exit) as usize * width + column % width] = 0;
            });
        }
        for row in distances.chunks_mut(width) {
            row[width.saturating_sub(end.spare as usize)..].fill(0);
        }
        let steps = pushes.all.iter().map(|push| {
            (
                [0, 1].map(|at| sides.row(push.moved[at], push.agent[at]) as usize * width),
                push.cost as i32,
            )
        });
        relax(&mut distances, width, &steps.collect::<Vec<_>>());
        if !is_matched {
            return Self::Nearest(distances, 0);
        }
        let extra = sides.count as u32..(sides.count + columns - boxes) as u32;
        distances.resize(extra.end as usize * width, 0);
        Self::Matched(Matching::new(distances, columns, level).into(), extra.collect())
    }

    /// The bound for the boxes with these rows, which become those that `after` starts from.
    /// `None` if the end cannot be reached.
    pub fn of(&mut self, rows: &mut Vec<u32>) -> Option<u32> {
        finite(match self {
            Self::Matched(matching, extra) => {
                let boxes = rows.len();
                rows.extend(&*extra);
                let total = matching.assign(rows);
                rows.truncate(boxes);
                total
            }
            Self::Nearest(distances, sum) => {
                *sum = rows.iter().fold(0, |sum, &row| NEVER.min(sum + distances[row as usize]));
                *sum
            }
        })
    }

    /// The bound after one box has moved.
    #[inline]
    pub fn after(&self, [old, new]: [u32; 2]) -> Option<u32> {
        finite(match self {
            Self::Matched(matching, _) => matching.total_with(old, new),
            Self::Nearest(distances, sum) => {
                sum - distances[old as usize] + distances[new as usize]
            }
        })
    }
}

fn finite(total: i32) -> Option<u32> {
    (total < NEVER).then_some(total as u32)
}

/// Bellman and Ford's method, for all the targets at once.
fn relax(distances: &mut [i32], width: usize, steps: &[([usize; 2], i32)]) {
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &([from, to], cost) in steps.iter().chain(steps.iter().rev()) {
            let Ok([from, to]) = distances.get_disjoint_mut([from..from + width, to..to + width])
            else {
                continue;
            };
            for (known, &onward) in from.iter_mut().zip(&*to) {
                let offered = (onward + cost).min(onward.max(FARTHEST));
                changed |= offered < *known;
                *known = offered.min(*known);
            }
        }
    }
}
