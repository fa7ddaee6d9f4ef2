//! Answers each query by questions to one solver.

use super::encode::{Datum, Encoder};
use super::formula::Bit;
use crate::constraint::stated_cost;
use crate::model::{Among, Model, Number, Position, Query, Term, Value};
use crate::search::job::{Finding, Halt, Job, counted};
use crate::search::plain::{Chooser, Classes};
use crate::search::replay::Route;

/// Checks a solution by the plain rules, and gives the values of the query's terms in it.
pub fn judge(model: &Model, route: &Route) -> Result<Vec<Value>, Halt> {
    let mut position = Position::new(model);
    let is_solution = model.is_start(&route.start)
        && model.allows(&route.marks)
        && position.start_with(&route.start, route.marks.clone()).is_ok()
        && position.is_goal();
    is_solution.then(|| position.measure()).ok_or(Halt::Faulty("it breaks a rule"))
}

pub fn answer<'a>(job: &mut Job<'a, '_>, encoder: &mut Encoder<'a>) -> Finding {
    let mut chooser = Chooser::default();
    let mut offer = |job: &mut Job, route: Route| {
        let values = judge(&job.model, &route)?;
        chooser.offer(job, values.clone(), 0, &|| route.clone()).map(|_| values)
    };
    let searched = match &job.model.logic.query {
        Query::Any | Query::Shortest => encoder.solve(&[]).and_then(|is_solved| {
            is_solved.then(|| offer(job, encoder.found())).transpose().map(|_| ())
        }),
        Query::Best { score, greatest } => improve(job, encoder, score, *greatest, &mut offer),
        Query::Every { among: Among::By { terms, .. }, .. } => {
            vary(job, encoder, terms, &mut offer)
        }
        Query::Every { .. } => return count(job, encoder),
    };
    chooser.finish(job, searched)
}

type Offer<'o> = dyn FnMut(&mut Job, Route) -> Result<Vec<Value>, Halt> + 'o;

/// Asks for ever better solutions, by a stride that doubles for as long as there are any.
fn improve<'a>(
    job: &mut Job,
    encoder: &mut Encoder<'a>,
    score: &'a Number,
    greatest: bool,
    offer: &mut Offer,
) -> Result<(), Halt> {
    let gain = encoder.gain(score, greatest)?;
    let (mut wanted, mut best, mut stride) = (Bit::TRUE, 0, 0i64);
    loop {
        if encoder.solve(&[wanted])? {
            let [Value::Number(score)] = offer(job, encoder.found())?[..] else {
                unreachable!("a score is a number");
            };
            (best, stride) = (if greatest { score } else { -score }, (2 * stride).max(1));
            let is_better = encoder.formula.within(gain.clone(), best + 1, i64::MAX);
            encoder.formula.require(Bit::TRUE, is_better);
        } else if stride <= 1 {
            return Ok(());
        } else {
            encoder.formula.require(Bit::TRUE, !wanted);
            stride = 1;
        }
        wanted = encoder.formula.within(gain.clone(), best + stride, i64::MAX);
    }
}

/// Asks for solutions in which some terms have values that they have not yet had.
fn vary<'a>(
    job: &mut Job,
    encoder: &mut Encoder<'a>,
    terms: &'a [Term],
    offer: &mut Offer,
) -> Result<(), Halt> {
    let data =
        terms.iter().map(|term| encoder.datum(term.as_term())).collect::<Result<Vec<_>, _>>()?;
    while encoder.solve(&[])? {
        let values = offer(job, encoder.found())?;
        let alike =
            data.iter().zip(&values).map(|(datum, value)| encoder.same(datum, &Datum::from(value)));
        let alike = alike.collect::<Result<Vec<_>, _>>()?;
        encoder.formula.clause(alike.into_iter().map(|bit| !bit));
        job.budget.spend(0)?;
    }
    Ok(())
}

fn count(job: &mut Job, encoder: &mut Encoder) -> Finding {
    let model = job.model;
    let is_by_class = matches!(model.logic.query, Query::Every { among: Among::UpToSymmetry, .. });
    let (mut classes, mut count) = (is_by_class.then(|| Classes::new(&model)), 0u64);
    each_solution(encoder, &mut |encoder| {
        let route = encoder.found();
        if classes
            .as_mut()
            .map_or(Ok(true), |classes| classes.is_new_with(job, &route.start, &route.marks))?
        {
            count += 1;
            job.known.count_at_least = job.known.count_at_least.max(count);
            if !job.wants_routes() {
                judge(&model, &route)?;
            }
            job.emit(|| route)?;
        }
        job.budget.spend(0)?;
        Ok(true)
    })?;
    Ok(counted(count, stated_cost(&model)))
}

/// The first solutions are each ruled out by a clause. Many such clauses would slow the solver.
const MOST_RULED_OUT: usize = 16;

/// Visits each start that is a solution, once, until `visit` says to stop.
///
/// What is left after a solution is split by the first of its deciding bits that differs, and each
/// such part is searched under assumptions.
pub fn each_solution(
    encoder: &mut Encoder,
    visit: &mut dyn FnMut(&Encoder) -> Result<bool, Halt>,
) -> Result<(), Halt> {
    // Each assumption, with whether its opposite is still to be tried.
    let (mut path, mut ruled_out): (Vec<(Bit, bool)>, _) = (Vec::new(), 0);
    let mut inputs = encoder.inputs.clone();
    inputs.sort_unstable();
    loop {
        let mut assumptions: Vec<_> = path.iter().map(|step| step.0).collect();
        if encoder.solve(&assumptions)? {
            if !visit(encoder)? {
                return Ok(());
            }
            let deciding = encoder.formula.deciding(&inputs);
            if ruled_out < MOST_RULED_OUT {
                encoder.formula.clause(deciding.into_iter().map(|bit| !bit));
                ruled_out += 1;
                continue;
            }
            assumptions.sort_unstable();
            let new = deciding.into_iter().filter(|bit| assumptions.binary_search(bit).is_err());
            path.extend(new.map(|bit| (bit, true)));
        }
        let Some(last) = path.iter().rposition(|step| step.1) else { return Ok(()) };
        path.truncate(last + 1);
        path[last] = (!path[last].0, false);
    }
}
