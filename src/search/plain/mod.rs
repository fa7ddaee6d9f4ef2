//! The plain search: the definitions of the queries as code. It takes every model.

mod cheapest;
mod every;

use hashbrown::HashSet;

pub use self::every::Classes;
use super::job::{Engine, Finding, Halt, Job, counted};
use super::replay::Route;
use super::{Answer, Budget, Meter};
use crate::board::{CellSet, Offset, Symmetry};
use crate::model::{Among, Laying, Mark, Model, Move, Position, Query, Starts, State, Value};
use crate::task::Features;

pub struct Plain;

impl Engine for Plain {
    fn name(&self) -> &'static str {
        "plain"
    }

    fn supports(&self) -> Features {
        Features::all()
    }

    fn solve(&mut self, job: &mut Job) -> Finding {
        let has_moves = !job.model.logic.moves.is_empty();
        match &job.model.logic.query {
            Query::Every { among: Among::Shortest, .. } if has_moves => cheapest::count(job),
            Query::Every { among: Among::All | Among::Shortest | Among::UpToSymmetry, .. } => {
                every::count(job)
            }
            _ => {
                let mut chooser = Chooser::default();
                let mut offer =
                    |job: &mut Job, position: &mut Position, cost, route: &dyn Fn() -> Route| {
                        chooser.offer(job, position.measure(), cost, route)
                    };
                let search = if has_moves { cheapest::goals } else { every::goals };
                let searched = search(job, &mut offer);
                chooser.finish(job, searched)
            }
        }
    }
}

/// Hears of a goal state, its cost and a route to it, and says whether to go on.
type Offer<'a> =
    dyn FnMut(&mut Job, &mut Position, u64, &dyn Fn() -> Route) -> Result<bool, Halt> + 'a;

/// Answers the queries that need only one way to each goal state: `any`, `shortest` (if the states
/// are offered cheapest first), `most`, `least` and `by`.
#[derive(Default)]
pub struct Chooser {
    answer: Option<Answer>,
    best: Option<Route>,
    seen: HashSet<Vec<Value>>,
}

impl Chooser {
    /// Whether a score is the best so far for `most` or `least`.
    #[inline]
    pub fn improves(job: &Job, score: i64) -> bool {
        let greatest = matches!(job.model.logic.query, Query::Best { greatest: true, .. });
        job.known.best_value.is_none_or(|best| if greatest { score > best } else { score < best })
    }

    /// `values` are those of the query's terms in the goal state. Returns whether to go on.
    pub fn offer(
        &mut self,
        job: &mut Job,
        values: Vec<Value>,
        cost: u64,
        route: &dyn Fn() -> Route,
    ) -> Result<bool, Halt> {
        match (&job.model.logic.query, &values[..]) {
            (Query::Best { .. }, &[Value::Number(score)]) => {
                if Self::improves(job, score) {
                    job.known.best_value = Some(score);
                    self.answer = Some(Answer::Value(score));
                    self.best = job.wants_routes().then(route);
                }
            }
            (Query::Every { .. }, _) => {
                reserve_growth(
                    job.budget,
                    self.seen.len(),
                    self.seen.capacity(),
                    size_of::<Vec<Value>>(),
                )?;
                if self.seen.insert(values) {
                    job.known.count_at_least = job.known.count_at_least.max(self.seen.len() as u64);
                    job.emit(route)?;
                }
            }
            (query, _) => {
                self.answer = Some(if matches!(query, Query::Any) {
                    Answer::Exists
                } else {
                    Answer::Cost(cost)
                });
                job.emit(route)?;
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The finding, given how the search ended.
    pub fn finish(self, job: &mut Job, searched: Result<(), Halt>) -> Finding {
        if let Some(best) = self.best {
            job.emit(|| best)?;
        }
        searched?;
        Ok(self.answer.or_else(|| counted(self.seen.len(), None)))
    }
}

/// Asks for the room that a full table takes when it doubles.
fn reserve_growth(budget: &Budget, len: usize, capacity: usize, item: usize) -> Result<(), Halt> {
    Ok(budget.reserve(if len == capacity { 2 * capacity * item } else { 0 })?)
}

/// A state of a larger board takes longer, so the budget is asked more often.
fn meter<'a>(model: &Model, budget: &'a Budget) -> Meter<'a> {
    budget.meter((4096 / model.size().area()).clamp(1, 64))
}

/// The moves from a position. There may be `breadth` of them, even millions, so
/// the budget is asked along the way.
fn successors(
    breadth: u64,
    position: &mut Position,
    budget: &Budget,
) -> Result<Vec<(Move, State)>, Halt> {
    if breadth <= 1 << 10 {
        return Ok(position.successors(|_, _| {}));
    }
    budget.reserve((breadth as usize).saturating_mul(size_of::<Move>()))?;
    Ok(position.try_successors(|_, _| {}, || budget.spend(0))?)
}

/// Takes up each start in turn, until `visit` says to stop.
pub fn for_each_start<'a>(
    model: &Model<'a>,
    budget: &Budget,
    visit: &mut dyn FnMut(&mut Position<'a>) -> Result<bool, Halt>,
) -> Result<(), Halt> {
    let mut meter = meter(model, budget);
    let mut position = Position::new(model);
    let mut starts = Starts::new(model, model.logic.moves.is_empty());
    while let Some(laying) = starts.next() {
        if matches!(laying, Laying::Laid | Laying::Cut(_)) || starts.is_marking() {
            meter.tick()?;
        } else {
            meter.pause()?;
        }
        if laying == Laying::Complete
            && starts.take_up(&mut position).is_ok()
            && !visit(&mut position)?
        {
            break;
        }
    }
    Ok(())
}

/// The rotations and reflections that leave the glyphs, the layers, the walls, the fences and the
/// places of each mark as they are.
pub fn board_symmetries(model: &Model) -> Vec<Symmetry> {
    use crate::board::Bits;
    let size = model.size();
    let look = |cell| (model.board.id(cell), model.walls().contains(cell));
    let is_fenced = |cell, side| model.geometry().is_fenced(cell, side);
    let sides = if model.logic.fences.is_some() { &Offset::ORTHOGONAL[..] } else { &[] };
    let places: Vec<_> = (0..model.logic.marks.len()).map(|mark| model.places(mark)).collect();
    let keeps = |by: &Symmetry| {
        let keeps_cell = |cell| {
            let image = by.apply_to_cell(size, cell);
            look(cell) == look(image)
                && model.board.layers().iter().flatten().all(|it| it.id(cell) == it.id(image))
                && sides.iter().all(|&it| is_fenced(cell, it) == is_fenced(image, by.apply(it)))
        };
        let keeps_places = |(mark, places): (&Mark, &CellSet)| {
            places.cells().all(|place| places.contains(mark.sort.turned(size, place, *by)))
        };
        by.fits(size)
            && (0..size.area()).all(keeps_cell)
            && model.logic.marks.iter().zip(&places).all(keeps_places)
    };
    Symmetry::ALL.into_iter().filter(keeps).collect()
}
