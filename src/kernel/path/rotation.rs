//! Looks for a tour by repairing a greedy one, where every move can be taken back.
//!
//! When the path's end is stuck, link it to an earlier cell of the path and reverse all that
//! follows that cell: the same cells are visited, but the end is elsewhere (a Pósa rotation).
//! Rotations are steered towards the cells that are missing. Failing to find a tour proves nothing.

use super::graph::Graph;
use super::problem::PathProblem;
use super::walk::centrality;
use crate::board::{Bits, Cell};
use crate::search::job::Job;
use crate::search::{Budget, Limit};

const ABSENT: u32 = u32::MAX;
const ROTATIONS_PER_CELL: usize = 16;
const STARTS: usize = 4;

pub fn tour(
    job: &mut Job,
    problem: &PathProblem,
    graph: &Graph,
) -> Result<Option<Vec<Cell>>, Limit> {
    let budget = job.budget;
    budget.reserve(20 * graph.area as usize)?;
    let mut starts: Vec<Cell> = problem.demands.starts.cells().collect();
    starts.sort_by_key(|&cell| graph.neighbours[cell].len());
    for (attempt, &start) in starts.iter().cycle().take(STARTS).enumerate() {
        let links = (0..graph.area).map(|cell| graph.neighbours[cell].len() as u32).collect();
        let places = vec![ABSENT; graph.area as usize];
        let mut tour = Tour {
            problem,
            graph,
            path: Vec::new(),
            places,
            links,
            noise: attempt as u64,
            rotations: 0,
        };
        if tour.complete(start, budget)? {
            job.acted("Pósa rotations", tour.rotations, "made");
            return Ok(Some(tour.path));
        }
    }
    Ok(None)
}

struct Tour<'a> {
    problem: &'a PathProblem<'a>,
    graph: &'a Graph,
    path: Vec<Cell>,
    /// Each cell's index in the path, and its neighbours that are not in it.
    places: Vec<u32>,
    links: Vec<u32>,
    noise: u64,
    rotations: u64,
}

impl Tour<'_> {
    fn complete(&mut self, start: Cell, budget: &Budget) -> Result<bool, Limit> {
        let (demands, graph) = (&self.problem.demands, self.graph);
        let cells = demands.usable.count() as usize;
        // A cell that has to come last is held back until then.
        let leaf =
            demands.ends.cells().find(|&cell| cell != start && graph.neighbours[cell].len() == 1);
        let last = leaf.or(demands.ends.first().filter(|_| demands.ends.count() == 1));
        let (mut distances, mut meter) = (Vec::new(), budget.meter((1 << 20) / cells as u32 + 1));
        self.push(start);
        for _ in 0..(ROTATIONS_PER_CELL + 1) * cells {
            meter.tick()?;
            let head = self.path[self.path.len() - 1];
            let is_wanted = |cell: Cell| match cells - self.path.len() {
                0 => demands.ends.contains(cell),
                left => self.places[cell as usize] == ABSENT && (left == 1 || Some(cell) != last),
            };
            let is_whole = self.path.len() == cells;
            let onward =
                graph.neighbours[head].iter().copied().filter(|&cell| !is_whole && is_wanted(cell));
            let rank = |&cell: &Cell| {
                (self.links[cell as usize], centrality(self.problem.model.size(), cell))
            };
            if is_whole && is_wanted(head) {
                return Ok(true);
            } else if let Some(next) = onward.min_by_key(rank) {
                self.push(next);
                distances.clear();
                continue;
            } else if distances.is_empty() {
                distances = graph.hops_from(demands.usable.cells().filter(|&cell| is_wanted(cell)));
            }
            if !self.rotate(head, &distances) {
                break;
            }
        }
        Ok(false)
    }

    fn push(&mut self, cell: Cell) {
        self.places[cell as usize] = self.path.len() as u32;
        self.path.push(cell);
        self.graph.neighbours[cell].iter().for_each(|&near| self.links[near as usize] -= 1);
    }

    /// Says whether there was a rotation to make. Noise keeps the steering from going in circles.
    fn rotate(&mut self, head: Cell, distances: &[u32]) -> bool {
        let places =
            self.graph.neighbours[head].iter().map(|&near| self.places[near as usize] as usize);
        let cuts = places.filter(|&place| place < self.path.len().saturating_sub(2));
        let remoteness = |&place: &usize| {
            self.noise = self.noise.wrapping_mul(0x5851_F42D_4C95_7F2D).wrapping_add(1);
            // Now and then it is several times as strong.
            let strength = 1 + ((self.noise >> 48) as u8).leading_zeros();
            let noise = (self.noise >> 56) * u64::from(strength);
            64 * u64::from(distances[self.path[place + 1] as usize]) + noise
        };
        let Some(cut) = cuts.min_by_key(remoteness) else { return false };
        self.path[cut + 1..].reverse();
        self.rotations += 1;
        for (place, &cell) in self.path.iter().enumerate().skip(cut + 1) {
            self.places[cell as usize] = place as u32;
        }
        true
    }
}
