//! Charts every state that a start leads to: how far it is from a start, and how far from a goal.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use num_bigint::BigUint;

use super::grounded::Purpose;
use super::problem::{Kept, Problem};
use crate::guidance::move_pruning::{skip_commuting, skip_undoing};
use crate::model::{Laying, Model, Position, Refusal, Starts, State};
use crate::search::breadth_first::BreadthFirst;
use crate::search::depth_first::DepthFirst;
use crate::search::job::Halt;
use crate::search::queue::BucketQueue;
use crate::search::scheduler::Pool;
use crate::search::shortest_ways::ShortestWays;
use crate::search::space::AnySpace;
use crate::search::state_table::StateTable;
use crate::search::successors::{Successors, gather};
use crate::search::tree::{Exploration, Node, Tree};
use crate::search::{Budget, Choice, Limit};
use crate::task::Features;

/// What can be reached in a puzzle with moves.
#[derive(Debug, Default)]
pub struct Reach {
    /// The number of states at each number of moves from the nearest start.
    pub depths: Vec<u64>,
    pub goals: u64,
    /// The states from which no goal can be reached.
    pub dead_ends: u64,
    /// The least cost of a solution.
    pub cost: Option<u64>,
    /// How many solutions have that cost. Unknown if a move can be free.
    pub shortest_solutions: Option<BigUint>,
    /// A state whose cheapest way to a goal costs most, after that cost.
    pub hardest: Option<(u64, State)>,
    /// The indices of the move rules that made no move, and of the prune rules that cut nothing.
    pub idle_moves: Vec<usize>,
    pub idle_prunes: Vec<usize>,
    /// For each move rule, whether an effect cancelled one of its moves, and whether a `repeat` of
    /// one would never have ended. Either may be empty, if none did.
    pub cancelled: Vec<bool>,
    pub endless: Vec<bool>,
}

impl Reach {
    pub fn states(&self) -> u64 {
        self.depths.iter().sum()
    }

    pub fn of(model: &Model, choice: Choice, budget: &Budget) -> Result<Self, Halt> {
        budget.expect_breadth(model.breadth());
        let uncompiled = Features::MARKS | Features::LOOPS | Features::RECTANGLES;
        let compiles = choice == Choice::Best && !Features::of(model.logic).intersects(uncompiled);
        let purpose = if compiles { Purpose::Survey } else { Purpose::PlainSurvey };
        Problem::with(model, (purpose, false), &mut Kept::default(), budget, |problem| {
            let mut matcher = None;
            if let Ok(task) = problem.task
                && let Ok(mut made) = problem.matcher_of(task.ground)?
            {
                skip_undoing(task, &mut made, true);
                // Here every operator is taken to be watched by every prune rule.
                if model.logic.prunes.is_empty() {
                    skip_commuting(task, &mut made, &[]);
                }
                matcher = Some(made);
            }
            let mut reach = chart(problem, problem.space(matcher.as_ref(), None))?;
            let fired = problem.fired.expect("a survey keeps them");
            [reach.cancelled, reach.endless] = [&fired.cancelled, &fired.endless]
                .map(|flags| flags.iter().map(|flag| flag.load(Relaxed)).collect());
            note_cut_starts(model, budget, &fired.prunes)?;
            let idle = |fired: &[AtomicBool]| {
                (0..fired.len()).filter(|&rule| !fired[rule].load(Relaxed)).collect()
            };
            (reach.idle_moves, reach.idle_prunes) = (idle(&fired.moves), idle(&fired.prunes));
            Ok(reach)
        })
    }
}

/// Searches to the end, and returns the goals.
fn flood<'a>(
    space: AnySpace<'a>,
    starts: &[u64],
    budget: &'a Budget,
) -> Result<(BreadthFirst<'a>, Vec<Node>), Limit> {
    let (mut search, mut all, mut goals) =
        (BreadthFirst::new(space, starts, true, budget), Vec::new(), Vec::new());
    while search.advance(&mut goals)?.is_some() {
        budget.grow(&mut all, goals.len())?;
        all.extend(&goals);
    }
    Ok((search, all))
}

fn chart<'a>(problem: Problem<'a>, mut space: AnySpace<'a>) -> Result<Reach, Halt> {
    let Problem { model, generator, budget, .. } = problem;
    let ((outward, goals), nature) = (flood(space.fork(), problem.starts, budget)?, space.nature());
    let (tree, sizes) =
        (outward.tree(), outward.levels.windows(2).map(|ends| (ends[1] - ends[0]) as u64));
    let mut reach =
        Reach { depths: sizes.collect(), goals: goals.len() as u64, ..Reach::default() };
    try_skipped_moves(problem, tree, &mut space)?;
    let can_be_free = model.logic.moves.iter().any(|rule| rule.cost_range.0 == 0);
    let (mut solvable, mut keys) = (0, Vec::new());
    if goals.is_empty() {
        reach.shortest_solutions = Some(BigUint::ZERO);
    } else if nature.is_reversible && !nature.has_costs {
        let least = outward.cost(goals[0]);
        reach.cost = Some(least);
        let ways = (!can_be_free).then(|| ShortestWays::new(&outward, space.fork(), least, budget));
        reach.shortest_solutions = ways.transpose()?.map(|ways| ways.total);
        gather(&mut keys, &tree.keys, &goals, nature.width);
        drop(outward);
        let inward = flood(space, &keys, budget)?.0;
        solvable = inward.tree().len();
        let farthest = solvable as Node - 1;
        reach.hardest =
            Some((inward.cost(farthest), generator.unpack(inward.tree().key(farthest))));
    } else {
        let mut nodes = StateTable::<Node>::new(nature.width);
        nodes.update(&tree.keys, budget, |node, value, _| *value = node as Node)?;
        let left = left_to_pay(tree, &nodes, &mut space, goals, budget)?;
        let known = (0..).zip(&left).filter(|node| *node.1 < u64::MAX);
        solvable = known.clone().count();
        reach.hardest = known
            .max_by_key(|node| node.1)
            .map(|(node, &cost)| (cost, generator.unpack(tree.key(node))));
        reach.cost = left[..outward.levels[1]].iter().copied().min();
        let is_wanted = &|key: &[u64], cost: u64| {
            nodes.get(key).and_then(|node| left[node as usize].checked_add(cost)) == reach.cost
        };
        let mut ways = DepthFirst {
            space: &mut *space,
            budget,
            is_wanted,
            listener: None,
            found: 0,
            recalled: 0,
        };
        reach.shortest_solutions =
            (!can_be_free).then(|| ways.count(problem.starts)).transpose()?;
    }
    reach.dead_ends = reach.states() - solvable as u64;
    let costs = reach.cost.iter_mut().chain(reach.hardest.as_mut().map(|hardest| &mut hardest.0));
    costs.for_each(|cost| *cost *= problem.unit);
    Ok(reach)
}

/// A rule may fire only on moves that the search has skipped as leading to no new state.
fn try_skipped_moves(problem: Problem, tree: &Tree, space: &mut AnySpace) -> Result<(), Limit> {
    let (Problem { fired, budget, .. }, mut successors) = (problem, Successors::default());
    let rules = fired.iter().flat_map(|fired| fired.moves.iter().chain(&fired.prunes));
    let is_open =
        |_: &&[u64]| problem.task.is_ok() && !rules.clone().all(|rule| rule.load(Relaxed));
    for keys in tree.keys.chunks(batch_of(space) * tree.width).take_while(is_open) {
        space.expand(keys, None, &mut successors)?;
        budget.spend(0)?;
    }
    Ok(())
}

fn batch_of(space: &AnySpace) -> usize {
    ((1 << 16) / space.nature().breadth.max(1)).max(1)
}

/// The least cost from each node to a goal, or `u64::MAX`, by following every move backwards.
fn left_to_pay(
    tree: &Tree,
    nodes: &StateTable<Node>,
    space: &mut AnySpace,
    goals: Vec<Node>,
    budget: &Budget,
) -> Result<Vec<u64>, Limit> {
    const NONE: u32 = u32::MAX;
    budget.reserve(12 * tree.len())?;
    // For each node the last move to it, and for each move its source and the move before it.
    let (mut latest, mut moves, mut costs) =
        (vec![NONE; tree.len()], Vec::<(Node, u32)>::new(), Vec::new());
    let (batch, mut pool) = (batch_of(space), Pool::new(space.fork(), budget));
    let parts: Vec<_> = tree.keys.chunks(batch * tree.width).zip((0..).step_by(batch)).collect();
    let mut found = vec![(Successors::default(), Vec::new()); 16];
    for parts in parts.chunks(found.len()) {
        pool.each(&mut found[..parts.len()], |space, index, (successors, targets)| {
            space.expand(parts[index].0, None, successors)?;
            let keys = successors.keys.chunks_exact(tree.width);
            keys.clone().for_each(|key| nodes.prefetch(key));
            targets.clear();
            targets.extend(keys.map(|key| nodes.get(key).expect("every successor is charted")));
            budget.spend(0)
        })?;
        for ((successors, targets), (_, first)) in found.iter().zip(parts) {
            u32::try_from(moves.len() + targets.len() + 1).map_err(|_| Limit::Memory)?;
            budget.grow(&mut moves, targets.len())?;
            budget.grow(&mut costs, successors.costs.len())?;
            costs.extend(&successors.costs);
            for (&to, parent) in targets.iter().zip(&successors.parents) {
                let earlier = std::mem::replace(&mut latest[to as usize], moves.len() as u32);
                moves.push((*first + parent, earlier));
            }
        }
    }
    let (mut left, mut queue, mut nearest) =
        (vec![u64::MAX; tree.len()], BucketQueue::default(), goals);
    for &goal in &nearest {
        left[goal as usize] = 0;
    }
    let (mut cost, mut meter) = (Some(0), budget.meter(1 << 14));
    while let Some(paid) = cost {
        for &node in &nearest {
            meter.pause()?;
            let mut next = if left[node as usize] == paid { latest[node as usize] } else { NONE };
            while let Some(&(from, earlier)) = moves.get(next as usize) {
                let total = paid + costs.get(next as usize).unwrap_or(&1);
                if total < left[from as usize] {
                    left[from as usize] = total;
                    queue.push(total, from, budget)?;
                }
                next = earlier;
            }
        }
        cost = queue.pop(usize::MAX, &mut nearest);
    }
    Ok(left)
}

/// Marks the prune rules that cut a start, whole or while it was being laid.
fn note_cut_starts(model: &Model, budget: &Budget, fired: &[AtomicBool]) -> Result<(), Limit> {
    let (mut starts, mut position) = (Starts::new(model, false), Position::new(model));
    let mut meter = budget.meter(64);
    while !fired.iter().all(|fired| fired.load(Relaxed))
        && let Some(laying) = starts.next()
    {
        meter.pause()?;
        match laying {
            Laying::Cut(Some(rule)) => fired[rule].store(true, Relaxed),
            Laying::Complete if let Err(Refusal::Pruned(rule)) = starts.take_up(&mut position) => {
                fired[rule].store(true, Relaxed);
            }
            _ => {}
        }
    }
    Ok(())
}
