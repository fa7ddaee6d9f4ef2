//! Searches from the starts and from the goals until the two meet on a cheapest solution.
//!
//! Each takes states in the order of twice their cost, plus the bound on what lies ahead, less the
//! bound on what lies behind (Sadhukhan's BAE*). As both bounds are consistent, this is Dijkstra's
//! method from both ends on reduced costs: no solution that is still unknown costs less than half
//! the sum of the two least priorities. That holds too if only some cheapest solution is left to
//! the forward search, as long as the backward search is denied none.

use super::Limit;
use super::best_first::BestFirst;
use super::space::as_starts;
use super::successors::Successors;
use super::tree::{Exploration, Node};

#[derive(Clone, Copy)]
pub struct Terms {
    /// Whether the first solution will do.
    pub any: bool,
    /// It divides the difference between the costs of any two solutions.
    pub step: u64,
    /// What a move costs at least, if there are no estimates, and otherwise 0. A solution that is
    /// still unknown has a move between two states that are not yet expanded.
    pub least_move: u64,
}

pub struct Bidirectional<'a> {
    /// Forwards and backwards.
    sides: [BestFirst<'a>; 2],
    terms: Terms,
    /// The cost of the best solution so far, and the canonical form of a state on it.
    best: Option<(u64, Vec<u64>)>,
    /// The side that was last expanded, and its first node that is not yet looked for in the other.
    fresh: (usize, usize),
}

impl<'a> Bidirectional<'a> {
    pub fn new(sides: [BestFirst<'a>; 2], terms: Terms) -> Self {
        Self { sides, terms, best: None, fresh: (0, 0) }
    }

    /// Goes on for a while. Returns the least that a solution costs, or `None` once it is done.
    pub fn advance(&mut self) -> Result<Option<u64>, Limit> {
        let Self { sides, terms, best, fresh: (way, known) } = self;
        let width = sides[0].tree().width;
        let fresh = &sides[*way].canonical()[*known * width..];
        sides[1 - *way].closed.find(fresh, |index, rest| {
            let cost = sides[*way].cost((*known + index) as Node) + rest;
            if best.as_ref().is_none_or(|best| cost < best.0) {
                *best = Some((cost, fresh[index * width..][..width].to_vec()));
            }
        });
        let [Some(forwards), Some(backwards)] = sides.each_ref().map(BestFirst::least) else {
            return Ok(None);
        };
        let bound = forwards.0.saturating_add(backwards.0).div_ceil(2) + terms.least_move;
        if let Some((cost, _)) = *best {
            if terms.any || cost < bound + terms.step {
                return Ok(None);
            }
            for side in sides.iter_mut() {
                side.limit = cost + 1 - terms.step;
            }
        }
        // The states of the least priority may breed many more, so the work done counts too.
        let burden = |least: (u64, usize), side: &BestFirst| least.1 as u64 + side.expanded / 8;
        *way = usize::from(burden(backwards, &sides[1]) < burden(forwards, &sides[0]));
        *known = sides[*way].tree().len();
        sides[*way].select(&mut Vec::new())?;
        sides[*way].expand()?;
        Ok(Some(bound))
    }

    /// Of the solution.
    pub fn cost(&self) -> Option<u64> {
        self.best.as_ref().map(|best| best.0)
    }

    /// The states of the solution. The two searches may have met in different states of one
    /// canonical form, so the second half is found again by following its forms.
    pub fn path(&mut self) -> Result<Vec<u64>, Limit> {
        let middle = &self.best.as_ref().expect("there is a solution").1;
        let (width, mut successors) = (middle.len(), Successors::default());
        let [mut path, back] = self.sides.each_ref().map(|side| {
            let node = side.canonical().chunks_exact(width).rposition(|form| form == middle);
            side.tree().path(node.expect("both sides have the middle") as Node)
        });
        let space = &mut *self.sides[0].pool.first().space;
        for form in as_starts(space, &back).canonical_keys().chunks_exact(width).rev().skip(1) {
            space.expand(&path[path.len() - width..], None, &mut successors)?;
            let forms = successors.canonical_keys().chunks_exact(width).enumerate();
            let ways = forms.filter(|other| other.1 == form).map(|other| other.0);
            let next = ways.min_by_key(|&index| successors.costs.get(index));
            let next = next.expect("each move back can be made forwards");
            path.extend(&successors.keys[next * width..][..width]);
        }
        space.unfold(path)
    }
}
