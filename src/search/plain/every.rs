//! Walks every solution: each start, and from it each sequence of moves that repeats no state.

use hashbrown::HashSet;
use indexmap::IndexSet;

use super::{Offer, board_symmetries, for_each_start, meter, reserve_growth, successors};
use crate::board::{CellSet, Symmetry};
use crate::model::{Among, KindId, MarkId, Marks, Model, Place, Placement, Query};
use crate::search::job::{Finding, Halt, Job, counted};
use crate::search::replay::{Hop, Route};

/// Offers the end of every solution.
pub(super) fn goals(job: &mut Job, offer: &mut Offer) -> Result<(), Halt> {
    let (model, budget) = (job.model, job.budget);
    let (breadth, mut meter) = (model.breadth(), meter(&model, budget));
    for_each_start(&model, budget, &mut |position| {
        let mut path = IndexSet::<_, foldhash::fast::FixedState>::default();
        let mut played = Vec::new();
        // For each state of the path, the moves from it that are still to be tried.
        let mut untried = Vec::new();
        path.insert(position.state());
        loop {
            meter.tick()?;
            let route = || {
                let hops =
                    played.iter().zip(&path[1..]).map(|(played, after)| Hop::of(played, after));
                Route::from_state(&path[0], hops.collect())
            };
            if position.is_goal()
                && !offer(job, position, played.iter().map(|played| played.cost).sum(), &route)?
            {
                return Ok(false);
            }
            untried.push(successors(breadth, position, budget)?.into_iter());
            let (next, state) = loop {
                let Some(moves) = untried.last_mut() else { return Ok(true) };
                if let Some(next) = moves.find(|(_, state)| !path.contains(state)) {
                    break next;
                }
                untried.pop();
                played.pop();
                path.pop();
            };
            position.load(&state);
            played.push(next);
            reserve_growth(budget, path.len(), path.capacity(), size_of_val(&state))?;
            path.insert(state);
        }
    })
}

/// `all` and `count`, plain or up to symmetry; and of the shortest, if there are no moves.
pub(super) fn count(job: &mut Job) -> Finding {
    let model = job.model;
    let (mut classes, cost) = match model.logic.query {
        Query::Every { among: Among::UpToSymmetry, .. } => (Some(Classes::new(&model)), None),
        Query::Every { among: Among::Shortest, .. } => (None, Some(0)),
        _ => (None, None),
    };
    let mut count = 0u64;
    goals(job, &mut |job, position, _, route| {
        let is_new = |it: &mut Classes| it.is_new_with(job, position.pieces(), position.marks());
        if classes.as_mut().map_or(Ok(true), is_new)? {
            count += 1;
            job.known.count_at_least = job.known.count_at_least.max(count);
            job.emit(route)?;
        }
        Ok(true)
    })?;
    Ok(counted(count, cost))
}

/// The classes of solutions met so far, under the board's symmetries.
pub struct Classes {
    symmetries: Vec<Symmetry>,
    seen: HashSet<Option<Image>>,
}

impl Classes {
    pub fn new(model: &Model) -> Self {
        Self { symmetries: board_symmetries(model), seen: HashSet::new() }
    }

    pub fn is_new(&mut self, job: &Job, pieces: &[Placement]) -> Result<bool, Halt> {
        self.is_new_with(job, pieces, &Marks::default())
    }

    /// The same in a puzzle that may have marks.
    pub fn is_new_with(
        &mut self,
        job: &Job,
        pieces: &[Placement],
        marks: &Marks,
    ) -> Result<bool, Halt> {
        let class = self.symmetries.iter().map(|&by| image(&job.model, pieces, marks, by)).min();
        reserve_growth(job.budget, self.seen.len(), self.seen.capacity(), size_of_val(&class))?;
        Ok(self.seen.insert(class))
    }
}

/// The pieces, and the numbers other than 0, both sorted.
type Image = (Vec<(KindId, CellSet)>, Vec<(MarkId, Place, i64)>);

fn image(model: &Model, pieces: &[Placement], marks: &Marks, by: Symmetry) -> Image {
    let moved =
        |piece| model.cells(piece).map(|cell| by.apply_to_cell(model.size(), cell)).collect();
    let mut image: Vec<_> = pieces.iter().map(|&piece| (model.kind(piece), moved(piece))).collect();
    image.sort_unstable();
    let mut numbers = Vec::new();
    for (id, mark) in model.logic.marks.iter().enumerate() {
        let turned = |(place, number)| (id, mark.sort.turned(model.size(), place, by), number);
        numbers.extend(marks.written(id).map(turned));
    }
    numbers.sort_unstable();
    (image, numbers)
}
