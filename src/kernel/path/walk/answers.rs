//! Answers each query by walking.

use super::super::problem::PathProblem;
use super::{Guidance, Share, Walk};
use crate::board::Bits;
use crate::model::{Among, Query, Value};
use crate::search::Answer;
use crate::search::job::{Finding, Halt, Job, counted};
use crate::search::plain::Chooser;
use crate::search::scheduler::Pool;

pub fn answer(job: &mut Job, guidance: &Guidance) -> Finding {
    let mut walk = Walk::new(guidance);
    let finding = walk.answer(job);
    walk.report(job);
    finding
}

/// The number of solutions, or whether there is one if the query does not count, unless that takes
/// more than so many steps. Costs are ignored, and only a query that does not count gets its route.
pub fn attempt(job: &mut Job, guidance: &Guidance, steps: u64) -> Result<Option<u128>, Halt> {
    let mut walk = Walk::new(guidance);
    walk.allowance = steps;
    let mut count = 0;
    while walk.next_goal()?.is_some() {
        count += walk.weight();
        if !guidance.problem.counts() {
            walk.emit(job)?;
            break;
        }
    }
    let is_done = !walk.was_interrupted() || count > 0 && !guidance.problem.counts();
    if is_done {
        walk.report(job);
    }
    Ok(is_done.then_some(count))
}

impl Walk<'_> {
    fn answer(&mut self, job: &mut Job) -> Finding {
        match &self.guidance.problem.model.logic.query {
            Query::Any => {
                self.next_goal()?.map(|_| self.emit(job).map(|()| Answer::Exists)).transpose()
            }
            Query::Best { greatest, .. } => self.best(job, *greatest),
            Query::Every { among: Among::By { .. }, .. } => self.distinct(job),
            Query::Every { among: Among::All | Among::UpToSymmetry, .. } => {
                Ok(counted(self.count(job)?, None))
            }
            Query::Shortest => {
                let Some(cost) = self.cheapest(job)? else { return Ok(None) };
                job.emit(|| PathProblem::route(&self.kept))?;
                Ok(Some(Answer::Cost(cost)))
            }
            Query::Every { among: Among::Shortest, .. } => {
                let Some(cost) = self.cheapest(job)? else { return Ok(None) };
                self.restart(cost);
                Ok(counted(self.count(job)?, Some(cost)))
            }
        }
    }

    fn report(&self, job: &mut Job) {
        let Guidance { problem, starts, .. } = self.guidance;
        job.acted("depth-first search", self.steps, "steps");
        let skipped = u64::from(problem.demands.starts.count()) - starts.len() as u64;
        for (method, count, of) in [
            ("symmetry breaking", skipped, "starts skipped"),
            ("degree pruning", self.cuts.degree, "moves dropped"),
            ("reachability pruning", self.cuts.reach, "paths cut"),
            ("branch and bound", self.cuts.score, "paths cut"),
            ("distance heuristic", self.cuts.distance, "paths cut"),
            ("transposition table", self.cuts.transposition, "paths cut"),
        ] {
            if count > 0 {
                job.acted(method, count, of);
            }
        }
    }

    fn emit(&mut self, job: &mut Job) -> Result<(), Halt> {
        job.emit(|| {
            self.keep();
            PathProblem::route(&self.kept)
        })
    }

    fn distinct(&mut self, job: &mut Job) -> Finding {
        let mut chooser = Chooser::default();
        self.is_exhaustive = true;
        while let Some(cost) = self.next_goal()? {
            let values = self.position().measure();
            self.keep();
            chooser.offer(job, values, cost, &|| PathProblem::route(&self.kept))?;
        }
        chooser.finish(job, Ok(()))
    }

    fn best(&mut self, job: &mut Job, greatest: bool) -> Finding {
        let sign = if greatest { 1 } else { -1 };
        let searched = loop {
            match self.next_goal() {
                Ok(Some(_)) => {}
                ended => break ended,
            }
            let summed = self.guidance.score.as_ref().map(|_| self.trail.totals.score);
            let value = match summed {
                Some(sum) => sign * sum,
                None if let [Value::Number(value)] = self.position().measure()[..] => value,
                None => unreachable!("the query has one number"),
            };
            let beats = |best| if greatest { value > best } else { value < best };
            if job.known.best_value.is_none_or(beats) {
                job.known.best_value = Some(value);
                self.beat = summed.unwrap_or(i64::MIN);
                self.keep();
            }
        };
        if job.known.best_value.is_some() {
            job.emit(|| PathProblem::route(&self.kept))?;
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
            if self.steps - steps > self.guidance.starts.len() as u64 {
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
            self.allowance = self.steps + job.budget.tuning.unshared_steps;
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
        job.acted("parallel subtrees", Self::SHARES as u64, "shares");
        let (guidance, cost_limit, depth) = (self.guidance, self.cost_limit, self.sharing_depth());
        let mut counts = [0; Self::SHARES];
        Pool::new((), job.budget).each(&mut counts, |(), wait, count| {
            let mut walk = Walk { share: Some(Share { depth, wait }), ..Walk::new(guidance) };
            (walk.cost_limit, walk.is_exhaustive) = (cost_limit, true);
            while walk.next_goal()?.is_some() {
                *count += walk.weight() * u128::from(wait == 0 || walk.frames.len() >= depth);
            }
            Ok(())
        })?;
        Ok(counts.iter().sum())
    }

    fn weight(&self) -> u128 {
        self.guidance.starts[self.started - 1].1.into()
    }

    /// A depth at which there are some thousands of paths, judging by the one that is being walked.
    fn sharing_depth(&self) -> usize {
        let mut paths = self.guidance.starts.len();
        let narrow = self.frames.windows(2).take_while(|pair| {
            let is_narrow = paths < 4096;
            paths *= 1 + pair[1].pending - pair[0].pending;
            is_narrow
        });
        1 + narrow.count()
    }
}
