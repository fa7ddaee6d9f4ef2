//! The cells of a path that avoids itself, with running totals, and the cuts that they allow.
//!
//! Each cut looks only at moves that exist whatever the path, and at demands that every solution
//! meets. Rules that it does not know can only remove more paths, so it is sound with any of them.

use super::guidance::Guidance;
use crate::board::{Bits, Cell};

/// Roles. The usual one is 0, so that a huge board need not be touched.
const NOT_END: u8 = 1;
const REQUIRED: u8 = 2;
const ENTERED: u8 = 4;
pub const NOWHERE: Cell = Cell::MAX;

/// Sums over some cells.
#[derive(Clone, Copy, Default)]
pub struct Totals {
    pub cells: u32,
    ends: u32,
    required: u32,
    /// Of the required cells.
    entry_costs: u64,
    pub score: i64,
}

pub struct Trail<'a> {
    guidance: &'a Guidance<'a>,
    roles: Vec<u8>,
    /// For each cell, its neighbours that are not on the trail.
    pub links: Vec<u32>,
    pub totals: Totals,
    /// The `bits` of its cells.
    pub bits: u128,
    /// The totals of the whole board, but for the score.
    all: Totals,
    quotas: Vec<u32>,
    /// Each cell's last flood.
    flooded: Vec<u64>,
    floods: u64,
    queue: Vec<Cell>,
}

impl<'a> Trail<'a> {
    pub fn new(guidance: &'a Guidance<'a>) -> Self {
        let (demands, area) = (&guidance.problem.demands, guidance.problem.model.size().area());
        let mut roles = vec![0; area as usize];
        demands
            .usable
            .minus(&demands.ends)
            .cells()
            .for_each(|cell| roles[cell as usize] |= NOT_END);
        demands.required.cells().for_each(|cell| roles[cell as usize] |= REQUIRED);
        let entry_costs =
            demands.required.cells().filter_map(|cell| guidance.entry_costs.get(cell as usize));
        let counted = 0..if guidance.counts_links { area } else { 0 };
        Self {
            guidance,
            roles,
            links: counted.map(|cell| guidance.graph.neighbours[cell].len() as u32).collect(),
            totals: Totals {
                score: guidance.score.as_ref().map_or(0, |s| s.base),
                ..Totals::default()
            },
            all: Totals {
                ends: demands.ends.count(),
                required: demands.required.count(),
                entry_costs: entry_costs.sum(),
                ..Totals::default()
            },
            quotas: vec![0; demands.quotas.len()],
            flooded: vec![0; if guidance.floods { area as usize } else { 0 }],
            floods: 0,
            bits: 0,
            queue: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn has(&self, cell: Cell) -> bool {
        self.roles[cell as usize] & ENTERED != 0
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
        if let Some(entry_cost) = self.guidance.entry_costs.get(cell as usize) {
            totals.entry_costs += entry_cost * u64::from(is_required);
        }
        if let Some(score) = &self.guidance.score {
            let weight = score.weights[cell as usize];
            totals.score += if losses || is_required { weight } else { weight.max(0) };
        }
    }

    #[inline(always)]
    pub fn enter(&mut self, cell: Cell) {
        let mut totals = self.totals;
        self.add(&mut totals, cell, true);
        self.totals = totals;
        self.mark(cell, 1);
    }

    /// The caller restores the `totals`.
    #[inline(always)]
    pub fn leave(&mut self, cell: Cell) {
        self.mark(cell, -1);
    }

    #[inline(always)]
    fn mark(&mut self, cell: Cell, by: i32) {
        self.roles[cell as usize] ^= ENTERED;
        self.bits ^= self.guidance.bits.get(cell as usize).unwrap_or(&0);
        for (held, quota) in self.quotas.iter_mut().zip(&self.guidance.problem.demands.quotas) {
            *held = held.wrapping_add_signed(by * i32::from(quota.region.contains(cell)));
        }
        if self.guidance.counts_links {
            for &near in &self.guidance.graph.neighbours[cell] {
                self.links[near as usize] = self.links[near as usize].wrapping_add_signed(-by);
            }
        }
    }

    /// Whether it has more than some demand allows.
    #[inline(always)]
    pub fn is_excessive(&self) -> bool {
        let demands = &self.guidance.problem.demands;
        self.totals.cells + (self.all.required - self.totals.required) > demands.length.1
            || self.quotas.iter().zip(&demands.quotas).any(|(&held, quota)| held > quota.high)
    }

    #[inline(always)]
    pub fn is_sufficient(&self) -> bool {
        let demands = &self.guidance.problem.demands;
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
        let short = self.guidance.problem.demands.length.0.saturating_sub(self.totals.cells);
        (self.all.entry_costs - self.totals.entry_costs)
            .max(u64::from(short) * self.guidance.least_entry_cost)
    }

    /// Whether the cell is required, and could be passed through only by coming from the piece.
    #[inline(always)]
    pub fn is_weak(&self, cell: Cell) -> bool {
        let index = cell as usize;
        self.links[index] < 2 && self.roles[index] & (ENTERED | REQUIRED) == REQUIRED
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
    pub fn flood(&mut self, head: Cell) -> (Option<i64>, u32) {
        let problem = self.guidance.problem;
        let (mut reached, mut work) = (self.totals, 0);
        let mut waste = Waste::default();
        self.floods += 1;
        self.queue.push(head);
        while let Some(from) = self.queue.pop() {
            for arc in &self.guidance.graph.onward[from] {
                work += 1;
                if self.flooded[arc.to as usize] != self.floods && !self.has(arc.to) {
                    self.flooded[arc.to as usize] = self.floods;
                    let before = reached.score;
                    self.add(&mut reached, arc.to, false);
                    waste.note(self, arc.to, from == head, reached.score - before);
                    self.queue.push(arc.to);
                }
            }
        }
        let suffices = reached.ends > self.totals.ends
            && reached.required == self.all.required
            && reached.cells >= problem.demands.length.0;
        (suffices.then(|| reached.score - waste.least(self.guidance, head)), work)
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
        if let Some(light) = &trail.guidance.light {
            let colour = &mut self.colours[usize::from(light.contains(cell))];
            *colour = (colour.0 + 1, colour.1 | trail.is_end(cell));
        }
    }

    /// A path takes one dead end at most. It also takes as many cells of the other colour as of the
    /// piece's own, or one more if it ends on the other.
    fn least(&self, guidance: &Guidance, head: Cell) -> i64 {
        let by_colour =
            guidance.light.as_ref().zip(guidance.score.as_ref()).map_or(0, |(light, score)| {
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
