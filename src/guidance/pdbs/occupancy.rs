//! The ways for a few anonymous tiles to stand, each with the region in which the gap lies.
//!
//! All pattern databases of one size share this graph; they differ in which tile is which.

use std::ops::Range;

use super::tiles::Tiles;
use crate::guidance::arithmetic::binomial;

/// The most tiles in a pattern.
pub const MAX_TILES: usize = 6;
const TAKEN: u8 = u8::MAX;
const UNLABELLED: u8 = u8::MAX - 1;

/// Some spots in rising order, padded with zeros.
pub type Standing = [u8; MAX_TILES];

/// A move, seen from the node that it leads to.
pub struct Arrival {
    pub source: u32,
    pub edge: u16,
    /// The rank of the moving tile among the spots taken, before and after.
    pub ranks: [u8; 2],
}

pub struct Occupancies {
    pub standings: Vec<Standing>,
    /// By standing and spot, the number of the spot's region.
    labels: Vec<u8>,
    /// Where each standing's nodes, one for each region, begin.
    first_nodes: Vec<u32>,
    arrivals: Vec<Vec<Arrival>>,
}

impl Occupancies {
    pub fn new(task: &Tiles, tiles: usize) -> Self {
        let (spots, standings) = (task.spots(), standings(task.spots(), tiles));
        let (mut labels, mut first_nodes) = (vec![0; standings.len() * spots], vec![0]);
        let mut nodes = 0;
        for (standing, labels) in standings.iter().zip(labels.chunks_mut(spots)) {
            // With several gaps, any free spot may be one. A lone tile hardly confines the gap.
            if task.has_one_gap() && tiles > 1 {
                nodes += u32::from(label(task, &standing[..tiles], labels));
            } else {
                standing[..tiles].iter().for_each(|&spot| labels[usize::from(spot)] = TAKEN);
                nodes += 1;
            }
            first_nodes.push(nodes);
        }
        let mut graph = Self { standings, labels, first_nodes, arrivals: Vec::new() };
        graph.arrivals = graph.find_arrivals(task, tiles);
        graph
    }

    fn find_arrivals(&self, task: &Tiles, tiles: usize) -> Vec<Vec<Arrival>> {
        let binomials: Vec<[usize; MAX_TILES]> =
            (0..task.spots()).map(|n| std::array::from_fn(|k| binomial(n, k + 1))).collect();
        let mut arrivals: Vec<Vec<Arrival>> = (0..self.nodes()).map(|_| Vec::new()).collect();
        for (index, after) in self.standings.iter().enumerate() {
            for (rank, &to) in after[..tiles].iter().enumerate() {
                for &(edge, from) in &task.entering[usize::from(to)] {
                    let Some(node) = self.node(index, from) else { continue };
                    let mut before = *after;
                    let below = after[..tiles].iter().filter(|&&s| s < from && s != to).count();
                    before[rank] = from;
                    before[..tiles].sort_unstable();
                    let terms = before[..tiles].iter().enumerate();
                    let earlier = terms.map(|(k, &spot)| binomials[usize::from(spot)][k]).sum();
                    let source = self.node(earlier, to).expect("the tile has not come yet") as u32;
                    arrivals[node].push(Arrival { source, edge, ranks: [below as u8, rank as u8] });
                }
            }
        }
        arrivals
    }

    pub fn nodes(&self) -> usize {
        self.first_nodes[self.standings.len()] as usize
    }

    pub fn nodes_of(&self, standing: usize) -> Range<usize> {
        self.first_nodes[standing] as usize..self.first_nodes[standing + 1] as usize
    }

    /// The node for a gap on this spot, unless a tile is on it.
    pub fn node(&self, standing: usize, gap: u8) -> Option<usize> {
        let spots = self.labels.len() / self.standings.len();
        let region = self.labels[standing * spots + usize::from(gap)];
        (region != TAKEN).then(|| self.first_nodes[standing] as usize + usize::from(region))
    }

    pub fn arrivals(&self, node: usize) -> &[Arrival] {
        &self.arrivals[node]
    }
}

/// Numbers the regions into which the taken spots cut the rest, and counts them. Past the last
/// number that there is, they share one.
pub fn label(task: &Tiles, taken: &[u8], labels: &mut [u8]) -> u8 {
    labels.fill(UNLABELLED);
    for &spot in taken {
        labels[usize::from(spot)] = TAKEN;
    }
    let (mut regions, mut stack) = (0, smallvec::SmallVec::<[u8; 64]>::new());
    while let Some(seed) = labels.iter().position(|&label| label == UNLABELLED) {
        regions = UNLABELLED.min(regions + 1);
        labels[seed] = regions - 1;
        stack.push(seed as u8);
        while let Some(spot) = stack.pop() {
            for &next in &task.neighbours[usize::from(spot)] {
                if labels[usize::from(next)] == UNLABELLED {
                    labels[usize::from(next)] = regions - 1;
                    stack.push(next);
                }
            }
        }
    }
    regions
}

/// In the order of the combinatorial number system.
fn standings(spots: usize, tiles: usize) -> Vec<Standing> {
    let first = std::array::from_fn(|rank| if rank < tiles { rank as u8 } else { 0 });
    let next = |standing: &Standing| {
        let limit = |rank: usize| if rank + 1 < tiles { standing[rank + 1].into() } else { spots };
        let rank = (0..tiles).find(|&rank| usize::from(standing[rank]) + 1 < limit(rank))?;
        let mut next = *standing;
        next[..rank].copy_from_slice(&first[..rank]);
        next[rank] += 1;
        Some(next)
    };
    std::iter::successors(Some(first), next).collect()
}
