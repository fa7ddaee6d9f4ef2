//! Boards on which every cell takes one of a few kinds, and regions, the *units*, hold each kind
//! at most once. No placement is listed, and the tables serve every board with the same units.

mod candidates;
mod lanes;
mod parallel;
mod plan;

use self::candidates::{Search, Step};
use self::plan::{Plan, has_single_cells};
use super::solutions::{Solutions, stated_cost};
use super::symmetry::Group;
use crate::board::Bits;
use crate::model::{Among, Model, Placement, Query};
use crate::search::Answer;
use crate::search::job::{Finding, Halt, Job, counted};

const METHOD: &str = "candidate kinds in vector lanes, with the singles of all units at once";
/// With more solutions than this to look at, or this many states and none, the general methods
/// take over: they prune by the leftover rules, and learn where the trouble lies.
const FEW_SOLUTIONS: usize = 256;
const PATIENCE: u64 = 1 << 17;
/// The states between two questions to the budget.
const PERIOD: u64 = 4096;

#[derive(Default)]
pub struct Units {
    /// The logic for all of whose boards `kept` holds.
    logic: Option<u64>,
    kept: Option<(Plan, Box<dyn Search>)>,
}

/// Whether the supplies allow a filled board with equally many of each kind, and only filled ones.
fn must_fill_evenly(model: &Model, plan: &Plan) -> bool {
    let (supplies, area) = (&model.logic.supplies, model.size().area());
    let mut laid = [area / supplies.len() as u32; 16];
    for &piece in model.pieces {
        laid[model.kind(piece)] = laid[model.kind(piece)].wrapping_sub(1);
    }
    let each = || supplies.iter().zip(laid);
    each().all(|(supply, laid)| (supply.least..=supply.most.min(area)).contains(&laid))
        && (plan.fills || each().all(|(supply, laid)| supply.least == laid))
}

impl Units {
    /// `None` if the board is not one for this method.
    pub fn solve(&mut self, job: &mut Job) -> Option<Finding> {
        let model = job.model;
        if self.logic != Some(model.logic.id) {
            let (area, mut is_steady) = (model.size().area() as usize, true);
            let suits = has_single_cells(&model) && area <= 256;
            let plan = suits.then(|| Plan::of(&model, &mut is_steady)).flatten();
            self.kept =
                plan.and_then(|plan| candidates::search(&plan, area).map(|search| (plan, search)));
            self.logic = is_steady.then_some(model.logic.id);
        }
        let (plan, search) = self.kept.as_mut()?;
        let is_plain =
            model.walls().is_empty() && model.mechanics.forms.len() == model.logic.kinds.len();
        (is_plain && must_fill_evenly(&model, plan)).then_some(())?;
        let is_pure = plan.leftovers.is_empty();
        let wants_one = is_pure && matches!(model.logic.query, Query::Any | Query::Shortest);
        let only_counts = is_pure
            && !job.wants_routes()
            && matches!(
                model.logic.query,
                Query::Every { among: Among::All | Among::Shortest, .. }
            );
        let only_asks = wants_one && !job.wants_routes() && matches!(model.logic.query, Query::Any);
        search.start(&model, plan, only_counts);
        let (mut count, mut found) = (0u128, Vec::new());
        let (mut states, mut reported) = (0, 0);
        loop {
            match search.advance(&mut states, reported + PERIOD) {
                Step::Solution(times) => {
                    count += u128::from(times);
                    if !only_counts && !only_asks {
                        found.push(pieces(&model, &**search));
                    }
                    if wants_one {
                        break;
                    }
                    (found.len() <= FEW_SOLUTIONS).then_some(())?;
                }
                Step::Exhausted => break,
                Step::Paused => {
                    if let Err(limit) =
                        job.budget.spend(states - std::mem::replace(&mut reported, states))
                    {
                        let sure =
                            if only_counts { u64::try_from(count).unwrap_or(u64::MAX) } else { 0 };
                        job.known.count_at_least = job.known.count_at_least.max(sure);
                        return Some(Err(limit.into()));
                    }
                    (count > 0 || states < PATIENCE).then_some(())?;
                    if count > 0 && only_counts && job.budget.parallel {
                        job.using(METHOD);
                        let total = parallel::count(&mut **search, job.budget, count);
                        return Some(
                            total
                                .map(|total| counted(total, stated_cost(&model)))
                                .map_err(Halt::from),
                        );
                    }
                }
            }
        }
        job.budget.record(states - reported);
        job.using(METHOD);
        Some(match count {
            0 => Ok(None),
            _ if only_counts => Ok(counted(count, stated_cost(&model))),
            _ if only_asks => Ok(Some(Answer::Exists)),
            _ => answer(job, plan, &found),
        })
    }
}

fn pieces(model: &Model, search: &dyn Search) -> Vec<Placement> {
    let form = |anchor| model.mechanics.supplied[search.kind_at(anchor as usize)][0];
    (0..model.size().area()).map(|anchor| Placement { anchor, form: form(anchor) }).collect()
}

/// Answers the query from every filled board that the units allow.
fn answer(job: &mut Job, plan: &Plan, found: &[Vec<Placement>]) -> Finding {
    let model = job.model;
    let (group, mut referee) = (Group::new(&model), plan.leftovers.referee(&model));
    let mut solutions = Solutions::new(&model, &group);
    let mut offers = found.iter().map(|pieces| solutions.offer(job, &mut *referee, pieces));
    let last = offers.find(|going_on| !matches!(going_on, Ok(true)));
    solutions.finish(job, last.transpose().map(|_| ()))
}
