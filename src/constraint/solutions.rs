//! Answers a query from solutions that are offered one by one.

use super::referee::Referee;
use super::symmetry::{Group, is_first_of_class};
use crate::model::{Among, Automorphism, Model, Placement, Query};
use crate::search::job::{Finding, Halt, Job, counted};
use crate::search::plain::{Chooser, Classes};
use crate::search::replay::Route;

/// Which solutions count.
enum Sieve<'a> {
    All,
    /// The first of each class, where the images of a solution are solutions.
    Firsts(Vec<&'a Automorphism>),
    /// Those of a class not seen before.
    Unseen(Classes),
}

pub struct Solutions<'a>(Keeper<'a>);

enum Keeper<'a> {
    Choosing(Chooser),
    Counting(Sieve<'a>, u64),
}

/// The cost that the answer to `all` or `count` states.
pub fn stated_cost(model: &Model) -> Option<u64> {
    matches!(model.logic.query, Query::Every { among: Among::Shortest, .. }).then_some(0)
}

impl<'a> Solutions<'a> {
    pub fn new(model: &Model, group: &'a Group) -> Self {
        Self(match model.logic.query {
            Query::Every { among: Among::All | Among::Shortest, .. } => {
                Keeper::Counting(Sieve::All, 0)
            }
            Query::Every { among: Among::UpToSymmetry, .. } => {
                let sieve = group
                    .of_board()
                    .map_or_else(|| Sieve::Unseen(Classes::new(model)), Sieve::Firsts);
                Keeper::Counting(sieve, 0)
            }
            _ => Keeper::Choosing(Chooser::default()),
        })
    }

    /// Whether it would be wrong to offer a solution twice.
    pub fn must_be_distinct(&self) -> bool {
        matches!(self.0, Keeper::Counting(..))
    }

    /// Takes some pieces if the referee accepts them. Returns whether to go on.
    pub fn offer(
        &mut self,
        job: &mut Job,
        referee: &mut dyn Referee,
        pieces: &[Placement],
    ) -> Result<bool, Halt> {
        let Some(values) = referee.judge(pieces) else { return Ok(true) };
        let route = || Route { start: pieces.to_vec(), hops: Vec::new() };
        let (sieve, count) = match &mut self.0 {
            Keeper::Choosing(chooser) => return chooser.offer(job, values, 0, &route),
            Keeper::Counting(sieve, count) => (sieve, count),
        };
        let counts = match sieve {
            Sieve::All => true,
            Sieve::Firsts(maps) => is_first_of_class(maps, pieces),
            Sieve::Unseen(classes) => classes.is_new(job, pieces)?,
        };
        if counts {
            *count += 1;
            job.known.count_at_least = job.known.count_at_least.max(*count);
            job.emit(route)?;
            if job.wants_routes() {
                job.budget.spend(0)?;
            }
        }
        Ok(true)
    }

    /// The finding, given how the search ended.
    pub fn finish(self, job: &mut Job, searched: Result<(), Halt>) -> Finding {
        match self.0 {
            Keeper::Choosing(chooser) => chooser.finish(job, searched),
            Keeper::Counting(_, count) => {
                searched.map(|()| counted(count, stated_cost(&job.model)))
            }
        }
    }
}
