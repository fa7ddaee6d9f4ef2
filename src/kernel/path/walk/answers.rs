//! Answers each query by walking.

use std::sync::atomic::AtomicU64;

use rayon::prelude::*;

use super::super::moves::Moves;
use super::{Guide, Share, Walk};
use crate::model::{Among, Number, Query};
use crate::search::job::{Finding, Halt, Job, counted};
use crate::search::plain::Chooser;
use crate::search::{Answer, Limit};

/// A count that takes more steps than this is worth sharing between threads.
const ALONE: u64 = 1 << 16;

pub fn answer(job: &mut Job, guide: &Guide, moves: &mut Moves) -> Finding {
    let mut walk = Walk::new(guide, moves);
    match &guide.course.model.logic.query {
        Query::Any => walk.first(job),
        Query::Best { score, greatest } => walk.best(job, score, *greatest),
        Query::Every { among: Among::By { .. }, .. } => walk.distinct(job),
        Query::Every { among: Among::All | Among::UpToSymmetry, .. } => {
            Ok(counted(walk.count(job)?, None))
        }
        Query::Shortest => {
            let Some(cost) = walk.cheapest(job)? else { return Ok(None) };
            job.emit(|| guide.course.route(&walk.kept))?;
            Ok(Some(Answer::Cost(cost)))
        }
        Query::Every { among: Among::Shortest, .. } => {
            let Some(cost) = walk.cheapest(job)? else { return Ok(None) };
            walk.restart(cost);
            Ok(counted(walk.count(job)?, Some(cost)))
        }
    }
}

/// The number of solutions, or whether there is one if the query does not count, unless that takes
/// more than so many steps. Costs are ignored, and only a query that does not count gets its route.
pub fn attempt(
    job: &mut Job,
    guide: &Guide,
    moves: &mut Moves,
    steps: u64,
) -> Result<Option<u128>, Halt> {
    let mut walk = Walk::new(guide, moves);
    walk.allowance = steps;
    let mut count = 0;
    while walk.next_goal()?.is_some() {
        count += walk.weight();
        if !guide.course.counts() {
            return walk.emit(job).map(|()| Some(count));
        }
    }
    Ok((!walk.was_interrupted()).then_some(count))
}

impl Walk<'_> {
    fn emit(&mut self, job: &mut Job) -> Result<(), Halt> {
        job.emit(|| {
            self.keep();
            self.guide.course.route(&self.kept)
        })
    }

    fn first(&mut self, job: &mut Job) -> Finding {
        self.next_goal()?.map(|_| self.emit(job).map(|()| Answer::Exists)).transpose()
    }

    fn distinct(&mut self, job: &mut Job) -> Finding {
        let (mut chooser, course) = (Chooser::default(), self.guide.course);
        self.is_exhaustive = true;
        while let Some(cost) = self.next_goal()? {
            let values = self.referee().measure();
            self.keep();
            chooser.offer(job, values, cost, &|| course.route(&self.kept))?;
        }
        chooser.finish(job, Ok(()))
    }

    fn best(&mut self, job: &mut Job, score: &Number, greatest: bool) -> Finding {
        let sign = if greatest { 1 } else { -1 };
        let searched = loop {
            match self.next_goal() {
                Ok(Some(_)) => {}
                ended => break ended,
            }
            let summed = self.guide.score.as_ref().map(|_| self.trail.totals.score);
            let value = summed.map_or_else(|| self.referee().number(score), |sum| sign * sum);
            let beats = |best| if greatest { value > best } else { value < best };
            if job.known.best_value.is_none_or(beats) {
                job.known.best_value = Some(value);
                self.beat = summed.unwrap_or(i64::MIN);
                self.keep();
            }
        };
        if job.known.best_value.is_some() {
            job.emit(|| self.guide.course.route(&self.kept))?;
        }
        searched?;
        Ok(job.known.best_value.map(Answer::Value))
    }

    /// The least cost, with a path that has it in `kept`.
    ///
    /// Each round walks every path within a limit, which each goal lowers. A round without a goal
    /// proves that none costs less than the cheapest path that it cut. The limits grow ever faster,
    /// so that many different costs do not make many rounds.
    fn cheapest(&mut self, job: &mut Job) -> Result<Option<u64>, Halt> {
        let (mut proved, mut slack, mut least) = (0, 0u64, None);
        loop {
            self.restart(slack.saturating_add(proved));
            let steps = self.steps;
            while let Some(cost) = self.next_goal()? {
                least = Some(cost);
                self.keep();
                if cost == proved {
                    (0..self.frames.len()).for_each(|_| self.retreat());
                    break;
                }
                self.cost_limit = cost - 1;
            }
            if least.is_some() || self.least_cut == u64::MAX {
                return Ok(least);
            }
            if self.steps - steps > self.guide.starts.len() as u64 {
                slack = slack.saturating_add(slack / 2 + 1);
            }
            proved = self.least_cut;
            job.budget.prove(proved);
        }
    }

    /// Counts the goals within the cost limit.
    fn count(&mut self, job: &mut Job) -> Result<u128, Halt> {
        self.is_exhaustive = true;
        if job.budget.parallel && !job.wants_routes() {
            self.allowance = self.steps + ALONE;
        }
        let mut count = 0;
        while self.next_goal()?.is_some() {
            count += self.weight();
            job.known.count_at_least = job.known.count_at_least.max(count as u64);
            self.emit(job)?;
        }
        if !self.was_interrupted() {
            return Ok(count);
        }
        job.using("subtrees shared between threads");
        let (guide, cost_limit, tickets) = (self.guide, self.cost_limit, AtomicU64::new(0));
        let (moves, depth) = (&*self.moves, self.sharing_depth());
        let counts = (0..rayon::current_num_threads()).into_par_iter().map(|thread| {
            let mut moves = moves.clone();
            let mut walk = Walk::new(guide, &mut moves);
            walk.share = Some(Share { depth, tickets: &tickets, passed: 0, ticket: 0 });
            (walk.cost_limit, walk.is_exhaustive) = (cost_limit, true);
            let mut count = 0;
            while walk.next_goal()?.is_some() {
                count += walk.weight() * u128::from(thread == 0 || walk.frames.len() >= depth);
            }
            Ok(count)
        });
        Ok(counts.sum::<Result<u128, Limit>>()?)
    }

    fn weight(&self) -> u128 {
        self.guide.starts[self.started - 1].1.into()
    }

    /// A depth at which there are some thousands of paths, judging by the one that is being walked.
    fn sharing_depth(&self) -> usize {
        let mut paths = self.guide.starts.len();
        let narrow = self.frames.windows(2).take_while(|pair| {
            let is_narrow = paths < 4096;
            paths *= 1 + pair[1].pending - pair[0].pending;
            is_narrow
        });
        1 + narrow.count()
    }
}
