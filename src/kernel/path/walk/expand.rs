//! Finds the steps that are open from the end of the path, and puts the most promising first.

use std::cmp::Reverse;

use super::super::moves::Edge;
use super::{NOWHERE, Step, Walk};
use crate::board::{Cell, Size};
use crate::search::Limit;

impl Walk<'_> {
    pub(super) fn first_step(&self, cell: Cell) -> Option<Step> {
        let board = self.guide.course.model.board;
        let spelled = self.guide.letters.map(|(trie, glyphs)| glyphs.follow(trie, board, 0, cell));
        Some(Step { edge: Edge::onto(cell), node: spelled.unwrap_or(Some(0))?, last: NOWHERE })
    }

    #[inline(always)]
    pub(super) fn expand(&mut self) -> Result<(), Limit> {
        let (guide, course, depth) = (self.guide, self.guide.course, self.frames.len());
        let (trail, frame) = (&self.trail, &mut self.frames[depth - 1]);
        let Step { edge: Edge { to: head, .. }, node, last } = frame.step;
        if head == last || !trail.has_ends_left() {
            // Any cell of the trail may be the end that is missed.
            frame.blocker = 0;
            return Ok(());
        }
        self.weak.clear();
        if let Some(network) = guide.links {
            let leaves = if depth == 1 { &guide.leaves[..] } else { &[] };
            for cells in [network.neighbours(head), leaves] {
                self.weak.extend(cells.iter().filter(|&&cell| trail.is_weak(cell)));
            }
        }
        let edges = self.moves.leaving(&course.model, course.reading, head);
        (0..edges.len() / 32).try_for_each(|_| self.meter.pause())?;
        'edges: for &edge in edges.iter().rev() {
            let (mut node, mut blocker) = (node, u32::MAX);
            for cell in edge.entered() {
                if let Some((trie, glyphs)) = guide.letters {
                    let Some(next) = glyphs.follow(trie, course.model.board, node, cell) else {
                        continue 'edges;
                    };
                    node = next;
                }
                blocker = blocker.min(trail.entered_at[cell as usize].wrapping_sub(1));
            }
            if blocker != u32::MAX {
                frame.blocker = frame.blocker.min(blocker + 1);
            } else if let Some(last) = trail.forced_end(&self.weak, edge.to, last) {
                self.pending.push(Step { edge, node, last });
            }
        }
        let open = &mut self.pending[frame.pending..];
        if open.len() > 1 && !self.is_exhaustive && guide.letters.is_none() {
            open.sort_by_key(|&Step { edge, last, .. }| {
                let index = edge.to as usize;
                let (to_go, hops) = guide.distances.get(index).copied().unwrap_or_default();
                let toll = guide.tolls.get(index).copied().unwrap_or(0);
                let cost = if course.minds_cost() { edge.cost } else { 0 };
                Reverse(match trail.links.get(index) {
                    None => (cost.saturating_add(to_go), hops, 0),
                    Some(_) if edge.to == last => (u64::MAX, 0, 0),
                    Some(&links) => (cost - toll, links, centrality(course.model.size(), edge.to)),
                })
            });
        }
        Ok(())
    }

    /// Moves to one state are one move, so of those only the first of the cheapest counts.
    pub(super) fn is_first_twin(&mut self, edge: &Edge) -> bool {
        let (course, head) = (self.guide.course, self.frames[self.frames.len() - 1].step.edge.to);
        let edges = self.moves.leaving(&course.model, course.reading, head);
        let twins: Vec<Edge> = edges.iter().filter(|twin| twin.to == edge.to).copied().collect();
        let mut play = |twin: &Edge| {
            let is_open = twin.entered().all(|cell| self.trail.entered_at[cell as usize] == 0);
            let referee = self.referee();
            let cost = is_open.then(|| referee.play(twin))??;
            let effect = referee.effect();
            referee.take_back();
            Some((effect, (cost, twin.way)))
        };
        play(edge).is_some_and(|(effect, rank)| {
            !twins.iter().filter_map(play).any(|other| other.0 == effect && other.1 < rank)
        })
    }
}

/// Less for a cell that is further from the centre. Those are the harder to come back for.
pub fn centrality(size: Size, cell: Cell) -> i32 {
    let at = size.position(cell);
    -(2 * at.row + 1 - size.height as i32).pow(2) - (2 * at.column + 1 - size.width as i32).pow(2)
}
