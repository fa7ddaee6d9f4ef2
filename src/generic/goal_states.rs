//! The goal states themselves, where they are few, and proofs that none can be reached.

use crate::board::{Bits, CellSet};
use crate::exec::Operators;
use crate::guidance::GroundTask;
use crate::guidance::linear::{LinearSystem, toggled_bits};
use crate::model::{Placement, Position, State};
use crate::search::job::Job;
use crate::task::goal::{Bounds, GoalFacts};
use crate::task::ground::Listed;

/// Every goal state that a start could lead to, and perhaps some more, unless they are too many.
pub fn list(task: GroundTask) -> Option<Vec<u64>> {
    let GroundTask { compiled, goal, .. } = task;
    let (model, layout, logic) = (&compiled.model, &compiled.layout, compiled.model.logic);
    let sets = goal.forms.iter().chain(&goal.sets).map(Bounds::size);
    let numbers = goal.numbers.iter().map(|range| range.size_hint().0 as f64);
    let size: f64 = sets.chain(numbers).map(|size| size.max(1.0)).product();
    let is_few = size <= compiled.budget.tuning.goal_states as f64;
    (is_few && !logic.tracks.trail && logic.tracks.spelled.is_none()).then_some(())?;
    let mut states = vec![(State::default(), CellSet::default())];
    for (bounds, form) in goal.forms.iter().zip(0..) {
        states = product(&states, &bounds.sets(), |(state, covered), anchors| {
            anchors.cells().map(|anchor| Placement { anchor, form }).all(|piece| {
                state.pieces.push(piece);
                model.cells(piece).all(|cell| (!covered.contains(cell), covered.insert(cell)).0)
            })
        });
    }
    let mut states: Vec<State> = states.into_iter().map(|state| state.0).collect();
    for bounds in &goal.sets {
        states = product(&states, &bounds.sets(), |state, set| {
            (state.vars.sets.push(set.clone()), true).1
        });
    }
    for range in &goal.numbers {
        let values: Vec<i64> = range.clone().collect();
        states =
            product(&states, &values, |state, &value| (state.vars.numbers.push(value), true).1);
    }
    let (mut keys, mut position, system) = (Vec::new(), Position::new(model), system(task, None));
    for mut state in states {
        state.pieces.sort_unstable();
        let count = |kind| state.pieces.iter().filter(|&&piece| model.kind(piece) == kind).count();
        let mut kinds = compiled.grounder.population.kinds.iter().enumerate();
        let mut prunes = logic.prunes.iter().filter(|rule| rule.on_starts);
        position.load(&state);
        // A game may be taken up in a state that a rule would prune.
        let is_resumed = logic.resumed.as_ref() == Some(&state);
        if kinds.all(|(kind, range)| range.contains(&(count(kind) as u32)))
            && position.is_goal()
            && (is_resumed || !prunes.any(|rule| position.holds(&rule.condition)))
        {
            let key = layout.pack(&state);
            if system.as_ref().is_none_or(|system| is_in_reach(task, system, &key)) {
                keys.extend(key);
            }
        }
    }
    Some(keys)
}

/// What is known of the goal, with only those anchors allowed that some listed goal state has.
pub fn narrowed(task: GroundTask) -> GoalFacts {
    let (layout, mut goal) = (&task.compiled.layout, task.goal.clone());
    if let Some(keys) = list(task) {
        for (bounds, set) in goal.forms.iter_mut().zip(&layout.forms) {
            let each = keys.chunks_exact(layout.width).map(|key| layout.read(set, key));
            bounds.allowed = each.fold(CellSet::default(), |all, anchors| all.union(&anchors));
        }
    }
    goal
}

/// Each of some wholes with each of some parts, where `add` says that it fits.
fn product<W: Clone, P>(wholes: &[W], parts: &[P], add: impl Fn(&mut W, &P) -> bool) -> Vec<W> {
    let with = |whole: &W, part| {
        let mut whole = whole.clone();
        add(&mut whole, part).then_some(whole)
    };
    wholes.iter().flat_map(|whole| parts.iter().filter_map(move |part| with(whole, part))).collect()
}

/// The system of the toggled bits within a mask. Where pieces only move, it would say nothing new.
pub fn system(task: GroundTask, mask: Option<&[u64]>) -> Option<LinearSystem> {
    let toggles = |Listed { operator, .. }: &Listed| {
        !operator.flips.is_empty() || operator.removed.len() != operator.added.len()
    };
    (task.compiled.layout.width <= 8 && task.ground.operators.iter().any(toggles)).then_some(())?;
    let operators = Operators::of(task.compiled, task.ground).ok().filter(|all| all.are_toggles)?;
    let mut bits = toggled_bits(task);
    bits.iter_mut().zip(mask.unwrap_or_default()).for_each(|(bits, mask)| *bits &= mask);
    Some(LinearSystem::new(&operators, bits))
}

fn is_in_reach(task: GroundTask, system: &LinearSystem, goal: &[u64]) -> bool {
    let mut row = Vec::new();
    task.starts.chunks_exact(goal.len()).any(|start| system.solve(start, goal, &mut row))
}

/// Whether it is plain without a search that there is no solution.
pub fn are_refuted(job: &mut Job, task: GroundTask) -> bool {
    let (goal, [fixed, values]) = (task.goal, &task.compiled.goal_bits);
    if goal.forms.iter().chain(&goal.sets).any(Bounds::is_empty)
        || goal.numbers.iter().any(std::ops::RangeInclusive::is_empty)
    {
        job.using("bounds on the goal");
        return true;
    }
    let Some(system) = system(task, Some(fixed)) else { return false };
    let is_refuted =
        !is_in_reach(task, &system, values) || list(task).is_some_and(|all| all.is_empty());
    if is_refuted {
        job.using("linear invariants");
    }
    is_refuted
}
