//! Boards on which every cell takes one of a few kinds, and regions, the *units*, hold each kind
//! at most once. No placement is listed, and the tables serve every board with the same units.

mod candidates;
mod lanes;
mod parallel;
mod units;

use self::candidates::{Halted, Search};
use self::units::{Units, has_single_cells, lone_mark};
use super::solutions::{Solutions, stated_cost};
use crate::board::Bits;
use crate::model::{Among, Marks, Model, Placement, Query};
use crate::search::Answer;
use crate::search::job::{Finding, Halt, Job, counted};
use crate::search::replay::Route;

const METHOD: &str = "all-different in vector lanes";
/// With more solutions than this to look at, the general methods take over: they prune by the
/// residual constraints.
const FEW_SOLUTIONS: usize = 256;
/// The states between two questions to the budget.
const PERIOD: u64 = 4096;

#[derive(Default)]
pub struct AllDifferent {
    /// The logic for all of whose boards `kept` holds.
    logic: Option<u64>,
    kept: Option<(Units, Box<dyn Search>)>,
}

/// Whether the supplies allow a filled board with equally many of each kind, and only filled ones.
fn must_fill_evenly(model: &Model, units: &Units) -> bool {
    let (supplies, area) = (&model.logic.supplies, model.size().area());
    let mut laid = [area / supplies.len() as u32; 16];
    for &piece in model.pieces {
        laid[model.kind(piece)] = laid[model.kind(piece)].wrapping_sub(1);
    }
    let each = || supplies.iter().zip(laid);
    each().all(|(supply, laid)| (supply.least..=supply.most.min(area)).contains(&laid))
        && (units.fills || each().all(|(supply, laid)| supply.least == laid))
}

/// Whether filling the board by the units is a way to the model's solutions.
fn can_fill(model: &Model, units: &Units) -> bool {
    let Some(mark) = lone_mark(model) else {
        let is_plain =
            model.walls().is_empty() && model.mechanics.forms.len() == model.logic.kinds.len();
        return is_plain && must_fill_evenly(model, units);
    };
    let has_terms = matches!(
        model.logic.query,
        Query::Best { .. } | Query::Every { among: Among::By { .. } | Among::UpToSymmetry, .. }
    );
    !has_terms
        && units.residual.is_empty()
        && model.fixed[mark.on[0]].count() == model.size().area()
}

impl AllDifferent {
    /// `None` if the board is not one for this method.
    pub fn solve(&mut self, job: &mut Job) -> Option<Finding> {
        let model = job.model;
        if self.logic != Some(model.logic.id) {
            let (area, mut is_steady) = (model.size().area() as usize, true);
            let has_kinds = model.logic.marks.is_empty() && has_single_cells(&model);
            let suits = (has_kinds || lone_mark(&model).is_some()) && area <= 256;
            let units = suits.then(|| Units::of(&model, &mut is_steady)).flatten();
            self.kept = units.and_then(|units| {
                candidates::search(&units, area, job.budget.tuning.level)
                    .map(|search| (units, search))
            });
            self.logic = is_steady.then_some(model.logic.id);
        }
        let (units, search) = self.kept.as_mut()?;
        can_fill(&model, units).then_some(())?;
        let is_pure = units.residual.is_empty();
        let wants_one = is_pure && matches!(model.logic.query, Query::Any | Query::Shortest);
        let is_each_counted = is_pure
            && matches!(
                model.logic.query,
                Query::Every { among: Among::All | Among::Shortest, .. }
            );
        let only_counts = is_each_counted && !job.shows_routes();
        let wants_two = is_each_counted && model.logic.query.is_unique();
        let only_asks = wants_one && !job.wants_routes() && matches!(model.logic.query, Query::Any);
        search.start(&model, units, only_counts);
        let (mut count, mut found) = (0u128, Vec::new());
        let (mut states, mut reported) = (0, 0);
        loop {
            match search.advance(&mut states, reported + PERIOD) {
                Halted::Solution(times) => {
                    count += u128::from(times);
                    if !only_counts && !only_asks {
                        found.push(route(&model, &**search));
                    }
                    if wants_one || (wants_two && count > 1) {
                        break;
                    }
                    if found.len() > FEW_SOLUTIONS {
                        job.passed_over(METHOD, "there are many solutions to look at");
                        return None;
                    }
                }
                Halted::Exhausted => break,
                Halted::Paused => {
                    if let Err(limit) =
                        job.budget.spend(states - std::mem::replace(&mut reported, states))
                    {
                        let sure =
                            if only_counts { u64::try_from(count).unwrap_or(u64::MAX) } else { 0 };
                        job.known.count_at_least = job.known.count_at_least.max(sure);
                        return Some(Err(limit.into()));
                    }
                    if count == 0 && states >= job.budget.tuning.unlearning_states {
                        job.passed_over(METHOD, "it found no solution soon");
                        return None;
                    }
                    if count > 0 && only_counts && !wants_two && job.budget.parallel {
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
        job.acted(METHOD, states, "states");
        Some(match count {
            0 => Ok(None),
            _ if only_counts => Ok(counted(count, stated_cost(&model))),
            _ if only_asks => Ok(Some(Answer::Exists)),
            _ => answer(job, units, &found),
        })
    }
}

fn route(model: &Model, search: &dyn Search) -> Route {
    if let Some(mark) = lone_mark(model) {
        let marks = Marks::new(model, |_, cell| mark.low + search.kind_at(cell as usize) as i64);
        return Route { marks, ..Route::default() };
    }
    let form = |anchor| model.mechanics.supplied[search.kind_at(anchor as usize)][0];
    let pieces = (0..model.size().area()).map(|anchor| Placement { anchor, form: form(anchor) });
    Route::new(pieces.collect(), Vec::new())
}

/// Answers the query from every filled board that the units allow.
fn answer(job: &mut Job, units: &Units, found: &[Route]) -> Finding {
    let model = job.model;
    let (mut solutions, mut evaluator) = (Solutions::new(&model), units.residual.evaluator(&model));
    let mut offers =
        found.iter().map(|it| solutions.offer(job, &mut *evaluator, &it.start, &it.marks));
    let last = offers.find(|going_on| !matches!(going_on, Ok(true)));
    solutions.finish(job, last.transpose().map(|_| ()))
}
