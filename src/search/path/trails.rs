//! Chooses the method for paths that avoid themselves and spell nothing in particular.

use super::course::Course;
use super::moves::Moves;
use super::network::Network;
use super::walk::{self, Guide};
use super::{counts, rotation};
use crate::board::Bits;
use crate::search::job::{Finding, Job};

/// The steps that a walk gets, beyond a few for each cell, before the heavier methods are tried.
const TRIAL: u64 = 200;

pub fn solve(job: &mut Job, mut course: Course, moves: &mut Moves) -> Finding {
    let network = Network::new(&course, moves, job.budget)?;
    let is_tour = course.demands.is_tour() && !course.reading.slides;
    if is_tour {
        job.using("colouring");
        if !network.narrow_tour(&mut course.demands) {
            return Ok(None);
        }
    }
    let (course, cells) = (&course, u64::from(course.demands.usable.count()));
    let is_graph =
        course.reading.is_plain() && course.reading.closing.is_empty() && course.measures_nothing();
    let lists = course.counts() && job.wants_routes();
    if is_graph && course.counts() && course.minds_cost() && course.demands.is_free() && !lists {
        let (count, cost) = counts::count_cheapest(job, course, &network)?;
        return Ok(course.answer(count, cost));
    }
    let guide = Guide::new(job, course, Some(&network), None)?;
    // What every solution costs, as far as the query cares.
    let tour_cost = network.uniform_cost().filter(|_| is_tour).map(|each| each * (cells - 1));
    let cost = if course.minds_cost() { tour_cost } else { Some(0) };
    if let Some(cost) = cost.filter(|_| is_graph && !lists) {
        if let Some(count) = walk::attempt(job, &guide, moves, TRIAL + 4 * cells)? {
            return Ok(course.answer(count, cost));
        }
        if is_tour && !course.counts() && network.is_reversible() && course.demands.is_unmetered() {
            job.using("rotations");
            if let Some(path) = rotation::tour(course, &network, job.budget)? {
                job.emit(|| Course::route_through(&path))?;
                return Ok(course.answer(1u8, cost));
            }
        }
        // One solution is usually far easier to find than all are to count.
        if !course.counts()
            && let Some(count) = walk::attempt(job, &guide, moves, 1 << 20)?
        {
            return Ok(course.answer(count, cost));
        }
        if let Some(count) = counts::count(job, course, &network)? {
            let answer = course.answer(count, cost);
            if answer.is_none() || !job.wants_routes() {
                return Ok(answer);
            }
        }
    }
    walk::answer(job, &guide, moves)
}
