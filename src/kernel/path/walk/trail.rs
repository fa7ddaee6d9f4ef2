//! The cells of a path that avoids itself, with running totals, and the cuts that they allow.
//!
//! Each cut looks only at moves that exist whatever the path, and at demands that every solution
//! meets. Rules that it does not know can only remove more paths, so it is sound with any of them.

use super::super::moves::Moves;
use super::guide::Guide;
use crate::board::{Bits, Cell};

/// Roles. The usual one is 0, so that a huge board need not be touched.
const NOT_END: u8 = 1;
const REQUIRED: u8 = 2;
pub const NOWHERE: Cell = Cell::MAX;

/// Sums over some cells.
#[derive(Clone, Copy, Default)]
pub struct Totals {
    pub cells: u32,
    ends: u32,
    required: u32,
    /// Of the required cells.
    tolls: u64,
    pub score: i64,
}

pub struct Trail<'a> {
    guide: &'a Guide<'a>,
    /// For each cell, how many frames the path had once it was entered; 0 if it has not been,
    /// and `u32::MAX` if it may never be.
    pub entered_at: Vec<u32>,
    roles: Vec<u8>,
    /// For each cell, its neighbours that are not on the trail.
    pub links: Vec<u32>,
    pub totals: Totals,
    /// The `bits` of its cells.
    pub bits: u128,
    /// The totals of the whole board, but for the score.
    all: Totals,
    quotas: Vec<u32>,
    /// Each cell's last flood, doubled, plus 1 if it was landed on.
    flooded: Vec<u64>,
    floods: u64,
    queue: Vec<Cell>,
}

impl<'a> Trail<'a> {
    pub fn new(guide: &'a Guide<'a>) -> Self {
        let (demands, area) = (&guide.course.demands, guide.course.model.size().area());
        let mut roles = vec![0; area as usize];
        let ground = guide.course.model.size().everywhere().minus(guide.course.model.walls());
        let mut entered_at = vec![0; area as usize];
        ground.minus(&demands.usable).cells().for_each(|cell| entered_at[cell as usize] = u32::MAX);
        ground.minus(&demands.ends).cells().for_each(|cell| roles[cell as usize] |= NOT_END);
        demands.required.cells().for_each(|cell| roles[cell as usize] |= REQUIRED);
        let tolls = demands.required.cells().filter_map(|cell| guide.tolls.get(cell as usize));
        let degrees = guide.links.iter().flat_map(|net| (0..area).map(|cell| net.neighbours(cell)));
        Self {
            guide,
            entered_at,
            roles,
            links: degrees.map(|neighbours| neighbours.len() as u32).collect(),
            totals: Totals {
                score: guide.score.as_ref().map_or(0, |s| s.base),
                ..Totals::default()
            },
            all: Totals {
                ends: demands.ends.count(),
                required: demands.required.count(),
                tolls: tolls.sum(),
                ..Totals::default()
            },
            quotas: vec![0; demands.quotas.len()],
            flooded: vec![0; if guide.floods { area as usize } else { 0 }],
            floods: 0,
            bits: 0,
            queue: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn is_end(&self, cell: Cell) -> bool {
        self.roles[cell as usize] & NOT_END == 0
    }

    /// Adds a cell to some totals; only a gain counts towards the score unless `losses`.
    #[inline(always)]
    fn add(&self, totals: &mut Totals, cell: Cell, losses: bool) {
        let is_required = self.roles[cell as usize] & REQUIRED != 0;
        totals.cells += 1;
        totals.ends += u32::from(self.is_end(cell));
        totals.required += u32::from(is_required);
        if let Some(toll) = self.guide.tolls.get(cell as usize) {
            totals.tolls += toll * u64::from(is_required);
        }
        if let Some(score) = &self.guide.score {
            let weight = score.weights[cell as usize];
            totals.score += if losses || is_required { weight } else { weight.max(0) };
        }
    }

    #[inline(always)]
    pub fn enter(&mut self, cell: Cell, frames: usize) {
        let mut totals = self.totals;
        self.add(&mut totals, cell, true);
        self.totals = totals;
        self.mark(cell, frames as u32, 1);
    }

    /// The caller restores the `totals`.
    #[inline(always)]
    pub fn leave(&mut self, cell: Cell) {
        self.mark(cell, 0, -1);
    }

    #[inline(always)]
    fn mark(&mut self, cell: Cell, frames: u32, by: i32) {
        self.entered_at[cell as usize] = frames;
        self.bits ^= self.guide.bits.get(cell as usize).unwrap_or(&0);
        for (held, quota) in self.quotas.iter_mut().zip(&self.guide.course.demands.quotas) {
            *held = held.wrapping_add_signed(by * i32::from(quota.region.contains(cell)));
        }
        if let Some(network) = self.guide.links {
            for &near in network.neighbours(cell) {
                self.links[near as usize] = self.links[near as usize].wrapping_add_signed(-by);
            }
        }
    }

    /// Whether it has more than some demand allows.
    #[inline(always)]
    pub fn is_excessive(&self) -> bool {
        let demands = &self.guide.course.demands;
        self.totals.cells + (self.all.required - self.totals.required) > demands.length.1
            || self.quotas.iter().zip(&demands.quotas).any(|(&held, quota)| held > quota.high)
    }

    #[inline(always)]
    pub fn is_sufficient(&self) -> bool {
        let demands = &self.guide.course.demands;
        self.totals.required == self.all.required
            && self.totals.cells >= demands.length.0
            && self.quotas.iter().zip(&demands.quotas).all(|(&held, quota)| held >= quota.low)
    }

    #[inline(always)]
    pub fn has_ends_left(&self) -> bool {
        self.totals.ends < self.all.ends
    }

    /// The least that the cells still needed will cost.
    #[inline(always)]
    pub fn owed(&self) -> u64 {
        let short = self.guide.course.demands.length.0.saturating_sub(self.totals.cells);
        (self.all.tolls - self.totals.tolls).max(u64::from(short) * self.guide.least_toll)
    }

    /// Whether the cell is required, and could be passed through only by coming from the piece.
    #[inline(always)]
    pub fn is_weak(&self, cell: Cell) -> bool {
        let index = cell as usize;
        self.links[index] < 2 && self.entered_at[index] == 0 && self.roles[index] & REQUIRED != 0
    }

    /// The cell where the path must end, if it was to end on `last` and now passes up the `weak`
    /// cells for `next`. A weak cell that is passed up can be entered but never left.
    #[inline(always)]
    pub fn forced_end(&self, weak: &[Cell], next: Cell, last: Cell) -> Option<Cell> {
        weak.iter().filter(|&&cell| cell != next).try_fold(last, |last, &cell| {
            let can_end = self.links[cell as usize] == 1 && self.is_end(cell);
            (can_end && (last == NOWHERE || last == cell)).then_some(cell)
        })
    }

    /// The best score that a longer path could have, or `None` if no longer path can meet the
    /// demands; and the work that it took to tell.
    pub fn flood(&mut self, moves: &mut Moves, head: Cell) -> (Option<i64>, u32) {
        let course = self.guide.course;
        let (mut reached, mut work) = (self.totals, 0);
        let (crossed, landed) = (2 * self.floods + 2, 2 * self.floods + 3);
        let mut waste = Waste::default();
        self.floods += 1;
        self.queue.push(head);
        while let Some(from) = self.queue.pop() {
            for edge in moves.leaving(&course.model, course.reading, from) {
                work += 1;
                let is_open = |cell| self.entered_at[cell as usize] == 0;
                if edge.steps == 1 && self.flooded[edge.to as usize] == landed
                    || !edge.entered().all(is_open)
                {
                    continue;
                }
                for cell in edge.entered() {
                    if self.flooded[cell as usize] < crossed {
                        self.flooded[cell as usize] = crossed;
                        let before = reached.score;
                        self.add(&mut reached, cell, false);
                        waste.note(self, cell, from == head, reached.score - before);
                    }
                }
                if std::mem::replace(&mut self.flooded[edge.to as usize], landed) != landed {
                    self.queue.push(edge.to);
                }
            }
        }
        let suffices = reached.ends > self.totals.ends
            && reached.required == self.all.required
            && reached.cells >= course.demands.length.0;
        (suffices.then(|| reached.score - waste.least(self.guide, head)), work)
    }
}

/// What no one path can collect of the cells that a flood reaches.
#[derive(Default)]
struct Waste {
    /// The gains of the cells that could only be the last: their sum, and the greatest.
    dead_ends: (i64, i64),
    /// By whether they are light: the cells, and whether any is an end.
    colours: [(i64, bool); 2],
}

impl Waste {
    #[inline(always)]
    fn note(&mut self, trail: &Trail, cell: Cell, is_beside: bool, gain: i64) {
        if gain > 0 && trail.links.get(cell as usize).is_some_and(|&n| n + u32::from(is_beside) < 2)
        {
            self.dead_ends = (self.dead_ends.0 + gain, self.dead_ends.1.max(gain));
        }
        if let Some(light) = &trail.guide.light {
            let colour = &mut self.colours[usize::from(light.contains(cell))];
            *colour = (colour.0 + 1, colour.1 | trail.is_end(cell));
        }
    }

    /// A path takes one dead end at most. It also takes as many cells of the other colour as of the
    /// piece's own, or one more if it ends on the other.
    fn least(&self, guide: &Guide, head: Cell) -> i64 {
        let by_colour =
            guide.light.as_ref().zip(guide.score.as_ref()).map_or(0, |(light, score)| {
                let own = usize::from(light.contains(head));
                let (own, other) = (self.colours[own], self.colours[1 - own]);
                let surplus = other.0 - own.0;
                let left_out = [(own.1, surplus.abs()), (other.1, (surplus - 1).abs())];
                let possible = left_out.into_iter().filter(|ending| ending.0);
                possible.map(|ending| ending.1 * score.least_gain).min().unwrap_or(0)
            });
        by_colour.max(self.dead_ends.0 - self.dead_ends.1)
    }
}
