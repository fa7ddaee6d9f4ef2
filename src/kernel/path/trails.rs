//! Chooses the method for paths that avoid themselves and spell nothing in particular.

use super::counts::Frontier;
use super::course::Course;
use super::moves::Moves;
use super::network::Network;
use super::walk::{self, Guide};
use super::{counts, rotation};
use crate::board::Bits;
use crate::search::job::{Finding, Halt, Job};

/// The steps that a walk gets, beyond a few for each cell, before the heavier methods are tried.
const TRIAL: u64 = 200;
/// The steps that it gets before a frontier that is not narrow is searched.
const LONG_TRIAL: u64 = 1 << 22;
const NARROW: u32 = 10;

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
        if course.counts() {
            if let Some(count) = counts::count(job, course, &network)? {
                return Ok(course.answer(count, cost));
            }
        } else if let Some(exists) = find(job, &guide, &network, moves)? {
            return Ok(course.answer(exists, cost));
        }
    }
    walk::answer(job, &guide, moves)
}

/// Whether there is a solution, which is emitted; `None` if only a full walk can tell.
fn find(
    job: &mut Job,
    guide: &Guide,
    network: &Network,
    moves: &mut Moves,
) -> Result<Option<bool>, Halt> {
    let course = guide.course;
    let mut path = None;
    if course.demands.is_tour() && network.is_reversible() && course.demands.is_unmetered() {
        job.using("rotations");
        path = rotation::tour(course, network, job.budget)?;
    }
    if path.is_none() {
        let frontier = Frontier::new(course, network);
        let is_narrow = frontier.as_ref().is_some_and(|frontier| frontier.width <= NARROW);
        if !is_narrow && let Some(count) = walk::attempt(job, guide, moves, LONG_TRIAL)? {
            return Ok(Some(count > 0));
        }
        let Some(frontier) = frontier else { return Ok(None) };
        job.using("frontier search");
        path = frontier.find(job.budget)?;
    }
    path.iter().try_for_each(|path| job.emit(|| Course::route_through(path)))?;
    Ok(Some(path.is_some()))
}
