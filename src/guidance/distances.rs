//! Each piece's distance to where the goal allows it, on an otherwise empty board.
//!
//! Removing pieces only removes obstacles, so no distance is too large. They may be added only when
//! a move carries one piece that has a distance; otherwise the largest is used.

use std::sync::Arc;

use super::GroundTask;
use crate::board::Bits;
use crate::model::{Model, Placement};
use crate::search::queue::BucketQueue;
use crate::search::space::{DEAD, Heuristic};
use crate::search::successors::Successors;
use crate::search::{Budget, Limit};
use crate::task::goal::GoalFacts;
use crate::task::ground::Ground;

pub struct Distances {
    /// By form and anchor; none for a kind that may end anywhere.
    by_form: Vec<Vec<u64>>,
    is_additive: bool,
}

impl Distances {
    /// A piece that is taken off the board has arrived, unless that is `ignored`, in which case the
    /// distances are only guesses.
    pub fn new(
        model: &Model,
        ground: &Ground,
        goal: &GoalFacts,
        ignored: bool,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let kind_of = |form: usize| model.mechanics.forms[form].kind;
        let mut is_placed = vec![false; model.logic.kinds.len()];
        for (form, (anchors, bounds)) in ground.anchors.iter().zip(&goal.forms).enumerate() {
            is_placed[kind_of(form)] |= !anchors.is_subset(&bounds.allowed);
        }
        let length = |form| usize::from(is_placed[kind_of(form)]) * model.size().area() as usize;
        let mut by_form: Vec<_> =
            (0..ground.anchors.len()).map(|form| vec![DEAD; length(form)]).collect();
        let (mut queue, mut edges, mut is_additive) = (BucketQueue::default(), Vec::new(), true);
        for piece in ground.placements().filter(|&piece| is_placed[model.kind(piece)]) {
            if goal.forms[piece.form as usize].allowed.contains(piece.anchor) {
                queue.push(0, piece, budget)?;
            }
        }
        for operator in ground.operators.iter().map(|listed| &listed.operator) {
            let [gone, come] = operator.changes();
            let gone = gone.filter(|&piece| is_placed[model.kind(piece)]);
            is_additive &= gone.clone().count() <= 1;
            for from in gone.clone() {
                let is_alike = |&other: &Placement| model.kind(other) == model.kind(from);
                edges.extend(come.clone().filter(is_alike).map(|to| (to, from, operator.cost)));
                if !ignored
                    && come.clone().filter(is_alike).count() < gone.clone().filter(is_alike).count()
                {
                    queue.push(operator.cost, from, budget)?;
                }
            }
        }
        edges.sort_unstable_by_key(|edge| edge.0);
        let mut nearest = Vec::new();
        while let Some(distance) = queue.pop(usize::MAX, &mut nearest) {
            for &piece in &nearest {
                let known = &mut by_form[piece.form as usize][piece.anchor as usize];
                if std::mem::replace(known, distance.min(*known)) == DEAD {
                    let inward = &edges[edges.partition_point(|edge| edge.0 < piece)..];
                    for &(_, from, cost) in inward.iter().take_while(|edge| edge.0 == piece) {
                        queue.push(distance + cost, from, budget)?;
                    }
                }
            }
        }
        Ok(Self { by_form, is_additive })
    }

    pub fn of(&self, piece: Placement) -> u64 {
        self.by_form[piece.form as usize].get(piece.anchor as usize).copied().unwrap_or(0)
    }

    /// Drops the moves that put a piece where it can never get away from, and says how many.
    pub fn drop_dead_ends(&self, ground: &mut Ground) -> usize {
        let before = ground.operators.len();
        if ground.placements().any(|piece| self.of(piece) == DEAD) {
            ground.retain(|operator| operator.added.iter().all(|&piece| self.of(piece) < DEAD));
        }
        before - ground.operators.len()
    }
}

/// A lower bound or, if it `squares` the distances, a guess that brings in the stragglers first.
#[derive(Clone)]
pub struct PieceDistances<'a> {
    pub task: GroundTask<'a>,
    pub distances: Arc<Distances>,
    pub squares: bool,
}

impl PieceDistances<'_> {
    pub fn of(&self, key: &[u64]) -> u64 {
        let (layout, mut total) = (&self.task.compiled.layout, 0u64);
        for (set, distances) in
            layout.forms.iter().zip(&self.distances.by_form).filter(|form| !form.1.is_empty())
        {
            layout.for_each_rank(set, key, |rank| {
                let distance = distances[set.domain.cell(rank) as usize];
                total = match self.distances.is_additive {
                    _ if self.squares => total + distance.min(1 << 10).pow(2),
                    true => DEAD.min(total + distance),
                    false => total.max(distance),
                };
            });
        }
        total
    }
}

impl Heuristic for PieceDistances<'_> {
    fn fork<'b>(&self) -> Box<dyn Heuristic + 'b>
    where
        Self: 'b,
    {
        Box::new(self.clone())
    }

    fn estimate(&mut self, _: &[u64], successors: &Successors, estimates: &mut [u64]) {
        self.task.counts.estimated.add(estimates.len());
        for (key, estimate) in
            successors.keys.chunks_exact(self.task.compiled.layout.width).zip(estimates)
        {
            *estimate += self.of(key);
        }
    }
}
