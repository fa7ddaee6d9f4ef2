//! Tasks in which every move covers fewer cells, or every move more, so that no state can recur.
//!
//! Counting solutions is then counting paths, a layer at a time. A layer has one entry for each
//! class of symmetric states, with the ways to reach any of them: symmetric states have symmetric
//! moves, so passing that total along the moves of one gives the totals of the next layer.

use num_bigint::BigUint;

use super::blind::{both_ends, dive};
use super::problem::Problem;
use crate::board::{Bits, CellSet};
use crate::guidance::GroundTask;
use crate::guidance::symmetry::Group;
use crate::model::{Among, Placement, Query};
use crate::search::Limit;
use crate::search::job::{Finding, Job, counted};
use crate::search::layered::{Layer, LayeredCount};
use crate::search::scheduler::Worker;
use crate::search::space::AnySpace;
use crate::search::successors::Successors;
use crate::task::ground::{Listed, Operator, Residue};

/// How many moves a solution can have.
#[derive(Clone, Copy)]
enum Length {
    Exactly(u32),
    AtMost(u32),
}

/// `None` if the task has no layers, or the query no use for them.
pub fn solve(job: &mut Job, problem: Problem, task: GroundTask) -> Option<Finding> {
    let (query, wants_routes) = (&job.model.logic.query, job.wants_routes());
    let is_count = |wanted: fn(&Among) -> bool| {
        !wants_routes && matches!(query, Query::Every { among, .. } if wanted(among))
    };
    let counts_shortest = is_count(|among| matches!(among, Among::Shortest));
    match length(task)? {
        length if is_count(|among| matches!(among, Among::All)) => Some(
            count(job, problem, task, length).map(|ways| counted(ways, None)).map_err(Limit::into),
        ),
        _ if problem.has_costs => None,
        length @ Length::Exactly(moves) if counts_shortest => {
            let cost = Some(u64::from(moves) * problem.unit);
            Some(
                count(job, problem, task, length)
                    .map(|ways| counted(ways, cost))
                    .map_err(Limit::into),
            )
        }
        Length::Exactly(moves) if matches!(query, Query::Shortest) => {
            job.acted("layers", moves.into(), "moves in every solution");
            Some(dive(job, problem))
        }
        _ => None,
    }
}

fn length(task: GroundTask) -> Option<Length> {
    let (model, layout) = (&task.compiled.model, &task.compiled.layout);
    let area = |pieces: &[Placement]| -> i64 {
        pieces.iter().map(|&piece| model.shape(piece).area() as i64).sum()
    };
    let operators = task.ground.operators.iter().map(|listed| &listed.operator);
    let changes = operators.map(|operator| area(&operator.added) - area(&operator.removed));
    let (least, most) = (changes.clone().min()?, changes.max()?);
    (least.signum() * most.signum() == 1).then_some(())?;
    let starts = task.starts.chunks_exact(layout.width).map(|key| area(&layout.unpack(key).pieces));
    let (emptiest, fullest) = (starts.clone().min()?, starts.max()?);
    let covered = |end: fn(&std::ops::RangeInclusive<u32>) -> &u32| -> i64 {
        let forms = task.goal.forms.iter().zip(&model.mechanics.forms);
        forms.map(|(bounds, form)| i64::from(*end(&bounds.count)) * form.shape.area() as i64).sum()
    };
    let fewest = covered(|count| count.start()).max(task.goal.least_covered.into());
    let fullest_goal = covered(|count| count.end()).min(model.size().area().into());
    let moves =
        if least < 0 { (fewest - fullest) / most } else { (fullest_goal - emptiest) / least };
    let is_fixed = least == most && emptiest == fullest && fewest == fullest_goal;
    Some(match u32::try_from(moves) {
        Ok(moves) if is_fixed && emptiest + i64::from(moves) * least == fewest => {
            Length::Exactly(moves)
        }
        moves => Length::AtMost(moves.unwrap_or(0)),
    })
}

/// The space forwards and perhaps backwards.
struct Spaces<'a>(Vec<AnySpace<'a>>);

impl Worker for Spaces<'_> {
    fn fork(&self) -> Self {
        Self(self.0.iter().map(Worker::fork).collect())
    }
}

fn count(
    job: &mut Job,
    problem: Problem,
    task: GroundTask,
    length: Length,
) -> Result<BigUint, Limit> {
    let (width, budget) = (task.compiled.layout.width, job.budget);
    let (matcher, group) = (problem.matcher(job)?, problem.symmetries(job, |map| map.keeps_starts));
    let ends = if let Length::Exactly(1..) = length { both_ends(job, task) } else { None };
    let reversed =
        ends.as_ref().map(|ends| problem.matcher_of(&ends.0)).transpose()?.and_then(Result::ok);
    let spaces = [Some(matcher.as_deref()), reversed.as_ref().map(Some)];
    let spaces =
        Spaces(spaces.into_iter().flatten().map(|matcher| problem.space(matcher, None)).collect());
    let (has_twins, group) = (has_twins(task), group.as_ref());
    let step = |way: usize,
                inverted: Option<&[u64]>,
                spaces: &mut Spaces,
                keys: &[u64],
                next: &mut Successors| {
        spaces.0[way].expand(keys, None, next)?;
        if has_twins {
            next.merge_twins(width);
        }
        inverted.inspect(|all| {
            next.keys.iter_mut().zip(all.iter().cycle()).for_each(|(word, all)| *word ^= all);
        });
        group.inspect(|group| group.canonical(&next.keys, &mut next.canonical));
        Ok::<_, Limit>(())
    };
    let along = |way, inverted| {
        move |spaces: &mut Spaces, keys: &[u64], next: &mut Successors, _: &mut Vec<u32>| {
            step(way, inverted, spaces, keys, next)
        }
    };
    let layer_of = |keys: &[u64]| {
        let mut canonical = keys.to_vec();
        group.inspect(|group| group.canonical(keys, &mut canonical));
        Layer::new(canonical, width)
    };
    let (mut counter, mut layer) =
        (LayeredCount::new(width, spaces, budget), layer_of(problem.starts));
    let (Length::Exactly(moves) | Length::AtMost(moves)) = length;
    let total = if let Some(((_, goals), _)) = ends.as_ref().zip(reversed.as_ref()) {
        // A class is reached backwards as often as it has members, and forwards only once.
        let weight = |key: &[u64]| group.map_or(1, |group| group.stabiliser(key));
        let order = group.map_or(1, Group::order);
        if let Some(all) = own_reverse(task, goals) {
            job.using("meeting its own reverse");
            let mut earlier = Layer::default();
            for _ in 0..moves / 2 {
                drop(earlier);
                let next = counter.advance(&layer, &along(0, None))?;
                earlier = Some(std::mem::replace(&mut layer, next))
                    .filter(|_| moves % 2 == 0)
                    .unwrap_or_default();
            }
            let from = if moves % 2 == 0 { &earlier } else { &layer };
            counter.meet(from, &along(0, Some(&all)), &layer, &weight)? / order
        } else {
            job.using("search from both ends");
            let mut layers = [layer, layer_of(goals)];
            for _ in 1..moves {
                let way = usize::from(layers[1].len() < layers[0].len());
                layers[way] = counter.advance(&layers[way], &along(way, None))?;
            }
            counter.meet(&layers[0], &along(0, None), &layers[1], &weight)? / order
        }
    } else {
        for left in (0..=moves).rev() {
            let expand =
                |spaces: &mut Spaces, keys: &[u64], next: &mut Successors, goals: &mut Vec<u32>| {
                    spaces.0[0].goals(keys, goals);
                    if left == 0 { Ok(()) } else { step(0, None, spaces, keys, next) }
                };
            layer = counter.advance(&layer, &expand)?;
            job.known.count_at_least = (&counter.total).try_into().unwrap_or(u64::MAX);
        }
        std::mem::take(&mut counter.total)
    };
    job.acted("counting by layers", counter.merged, "states merged");
    Ok(total)
}

/// Whether two operators may lead from one state to the same state.
fn has_twins(task: GroundTask) -> bool {
    let change = |listed: &Listed| listed.operator.changes().map(Vec::from_iter);
    let mut changes: Vec<_> = task.ground.operators.iter().map(change).collect();
    changes.sort_unstable();
    changes.windows(2).any(|pair| pair[0] == pair[1])
}

/// The bits to invert, if swapping pieces with gaps turns each move into a move backwards and the
/// start into the goal. The layers that lead back from the goal are then those from the start.
fn own_reverse(task: GroundTask, goals: &[u64]) -> Option<Vec<u64>> {
    let (model, layout) = (&task.compiled.model, &task.compiled.layout);
    let ([set], [places]) = (&layout.forms[..], &task.ground.anchors[..]) else { return None };
    let is_bare =
        |listed: &Listed| listed.operator.residue == Residue::empty() && listed.stoppers.is_empty();
    let is_plane = matches!(set.encoding, crate::exec::layout::Encoding::Plane(_));
    (is_plane && model.logic.vars.is_empty() && model.mechanics.form(0).shape.area() == 1)
        .then_some(())?;
    task.ground.operators.iter().all(is_bare).then_some(())?;
    let mut all = vec![0; layout.width];
    layout.write(set, &mut all, places.cells());
    let inverse = task.only_start()?.iter().zip(&all).map(|(word, all)| word ^ all);
    // What an operator looks at, and which of that is covered before and after.
    let pattern = |Listed { operator: Operator { removed, added, .. }, needs, .. }: &Listed| {
        let [before, after] = [removed, added].map(|pieces| model.covered(pieces));
        [needs.intersection(places).union(&before), before, after]
    };
    let patterns: hashbrown::HashSet<[CellSet; 3]> =
        task.ground.operators.iter().map(pattern).collect();
    let has_dual = |[seen, before, after]: &[CellSet; 3]| {
        patterns.contains(&[seen.clone(), seen.minus(after), seen.minus(before)])
    };
    (inverse.eq(goals.iter().copied()) && patterns.iter().all(has_dual)).then_some(all)
}
