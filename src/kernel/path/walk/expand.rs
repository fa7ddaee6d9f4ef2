//! Finds the steps that are open from the end of the path, and puts the most promising first.

use std::cmp::Reverse;

use super::{Branch, Walk};
use crate::board::{Cell, Size};
use crate::search::Limit;

impl Walk<'_> {
    #[inline(always)]
    pub(super) fn expand(&mut self) -> Result<(), Limit> {
        let (guidance, problem, depth) = (self.guidance, self.guidance.problem, self.frames.len());
        let (trail, frame) = (&self.trail, &self.frames[depth - 1]);
        let (head, last) = (frame.branch.arc.to, frame.branch.last);
        if head == last || !trail.has_ends_left() {
            return Ok(());
        }
        self.weak.clear();
        if guidance.counts_links {
            let leaves = if depth == 1 { &guidance.leaves[..] } else { &[] };
            for cells in [&guidance.graph.neighbours[head], leaves] {
                self.weak.extend(cells.iter().filter(|&&cell| trail.is_weak(cell)));
            }
        }
        let arcs = &guidance.graph.onward[head];
        (0..arcs.len() / 32).try_for_each(|_| self.meter.pause())?;
        for &arc in arcs.iter().rev().filter(|arc| !trail.has(arc.to)) {
            let last = trail.forced_end(&self.weak, arc.to, last);
            self.cuts.degree += u64::from(last.is_none());
            self.pending.extend(last.map(|last| Branch { arc, last }));
        }
        let open = &mut self.pending[frame.pending..];
        if open.len() > 1 && !self.is_exhaustive {
            open.sort_by_key(|&Branch { arc, last }| {
                let index = arc.to as usize;
                let (to_go, hops) = guidance.distances.get(index).copied().unwrap_or_default();
                let entry = guidance.entry_costs.get(index).copied().unwrap_or(0);
                Reverse(match trail.links.get(index) {
                    None => (arc.cost.saturating_add(to_go), hops, 0),
                    Some(_) if arc.to == last => (u64::MAX, 0, 0),
                    Some(&links) => {
                        (arc.cost - entry, links, centrality(problem.model.size(), arc.to))
                    }
                })
            });
        }
        Ok(())
    }
}

/// Less for a cell that is further from the centre. Those are the harder to come back for.
pub fn centrality(size: Size, cell: Cell) -> i32 {
    let at = size.position(cell);
    -(2 * at.row + 1 - size.height as i32).pow(2) - (2 * at.column + 1 - size.width as i32).pow(2)
}
