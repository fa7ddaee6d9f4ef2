//! Which moves need not be tried right after which.
//!
//! Let `a` lead from `p` to `s`, and `b` from `s` to `t`. Then `b` is skipped if
//!
//! - it undoes `a`, or the two are one slide or wander: `t` is reached from `p` for no more; or
//! - `b` ranks below `a`, and the two commute. Then `b` and `a`, in that order, lead to `t` as
//!   cheaply. So of all the moves that end a cheapest way to `t`, the highest is never skipped.
//!   This needs a search that takes states cheapest first, every move to cost something, and the
//!   images of a move to have one rank.
//!
//! Two moves commute if neither changes a cell that the other looks at, neither changes what the
//! other's residue reads, and at most one changes what the prune rules watch: the state between them
//! then exists, as it looks to those rules like `p` or like `t`.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use super::GroundTask;
use crate::board::{Bits, Cell, Offset};
use crate::exec::{Matcher, OperatorSets};
use crate::model::{Automorphism, Gait, Model, Placement, Reads};
use crate::task::ground::{Listed, Operator, Residue, kinds_read};

/// Skips the moves that undo or go on with the last, and notes whether all can be undone. Moves
/// that go on are kept if solutions are to be counted. Says how many pairs are skipped.
pub fn skip_undoing(task: GroundTask, matcher: &mut Matcher, counts: bool) -> usize {
    let (model, operators) = (&task.compiled.model, &task.ground.operators);
    let mut sequels = OperatorSets::full(operators.len() + 1, operators.len());
    let mut by_first: Vec<_> =
        operators.iter().map(|listed| listed.operator.removed.first()).zip(0..).collect();
    by_first.sort_unstable();
    let (mut skipped, mut all_are_undone) = (0, true);
    for (index, first) in operators.iter().enumerate() {
        let (a, mut is_undone) = (&first.operator, false);
        let onward = &by_first[by_first.partition_point(|other| other.0 < a.added.first())..];
        for &(_, next) in onward.iter().take_while(|other| other.0 == a.added.first()) {
            let (second, b) = (&operators[next], &operators[next].operator);
            let undoes = a.removed == b.added
                && a.added == b.removed
                && a.flips == b.flips
                && !(a.residue | b.residue).contains(Residue::ASSIGNMENT);
            if undoes && !is_undone && second.is_unconditional() {
                let is_left =
                    |cell| a.removed.iter().any(|&piece| model.cells(piece).any(|own| own == cell));
                is_undone =
                    second.needs.cells().all(|cell| first.needs.contains(cell) || is_left(cell));
            }
            if undoes || !counts && are_one_journey(model, first, second) {
                sequels.remove(index, next);
                skipped += 1;
            }
        }
        all_are_undone &= is_undone;
    }
    (matcher.table.sequels, matcher.is_reversible) = (sequels, all_are_undone);
    matcher.skips_undoing =
        !operators.iter().any(|listed| listed.operator.residue.contains(Residue::ASSIGNMENT));
    skipped
}

fn are_one_journey(model: &Model, first: &Listed, second: &Listed) -> bool {
    let (a, b, rule) = (&first.operator, &second.operator, &model.logic.moves[first.operator.rule]);
    let is_journey = match (rule.gait(), a.heading.zip(b.heading)) {
        (Gait::Wander, None) => true,
        // Clearance may let a slide go two ways along one line, each by a transition of its own.
        (Gait::Slide, Some((one, other))) => {
            (one == other || one + other == Offset::ZERO) && has_one_step(model, a)
        }
        _ => false,
    };
    is_journey
        && a.rule == b.rule
        && rule.plain_cost().is_some_and(|cost| cost > 0)
        && !model.logic.tracks.entered
        && model.logic.prunes.iter().all(|prune| prune.on_starts)
}

/// Whether the rule has one way to step in the operator's direction.
fn has_one_step(model: &Model, operator: &Operator) -> bool {
    let leaving = model.mechanics.leaving[operator.removed[0].form as usize].iter();
    let steps = leaving.map(|&index| &model.mechanics.transitions[index]);
    steps
        .filter(|step| step.rule == operator.rule && Some(step.adds[0].at) == operator.heading)
        .count()
        == 1
}

/// Also skips the moves that commute with the last and rank below it, and says how many pairs.
pub fn skip_commuting(task: GroundTask, matcher: &mut Matcher, maps: &[Automorphism]) -> usize {
    const HAS_RESIDUE: u32 = 0;
    const ALTERS_RESIDUES: u32 = 1;
    const IS_WATCHED: u32 = 2;
    let (model, operators) = (&task.compiled.model, &task.ground.operators);
    let (kinds, reads) = read_by_residues(task);
    let roles = |Listed { operator, .. }: &Listed| {
        let alters = operator.residue.contains(Residue::ASSIGNMENT)
            || !operator.flips.is_empty() && reads.contains(Reads::CELL_VARS)
            || operator.changes().into_iter().flatten().any(|piece| kinds[model.kind(piece)]);
        [
            !Residue::STATE_PRUNE.contains(operator.residue),
            alters,
            operator.residue.contains(Residue::STATE_PRUNE),
        ]
    };
    let roles: Vec<[bool; 3]> = operators.iter().map(roles).collect();
    let cells = |listed: &Listed, all: bool| {
        let (operator, mut cells) = (&listed.operator, smallvec::SmallVec::<[Cell; 16]>::new());
        operator.changes().into_iter().flatten().for_each(|piece| cells.extend(model.cells(piece)));
        if all {
            operator.removed.iter().for_each(|&piece| cells.extend(model.cells(piece)));
            cells.extend(listed.needs.cells().chain(listed.stoppers.cells()));
        }
        cells
    };
    let cells: Vec<_> =
        operators.iter().map(|listed| [false, true].map(|all| cells(listed, all))).collect();
    let (area, count) = (model.size().area() as usize, operators.len());
    let [changing, touching] =
        [0, 1].map(|all| OperatorSets::of(area, count, |index| cells[index][all].iter().copied()));
    let by_role = OperatorSets::of(3, count, |index| {
        (0..).zip(roles[index]).filter(|role| role.1).map(|role| role.0)
    });
    let mut ranked: Vec<_> = operators
        .iter()
        .zip(0..)
        .map(|(listed, index)| (rank(&listed.operator, maps), index))
        .collect();
    ranked.sort_unstable();
    let (mut lower, mut skipped) = (OperatorSets::empty(1, count), 0);
    for equals in ranked.chunk_by(|a, b| a.0 == b.0) {
        for (&(_, index), page) in
            equals.iter().flat_map(|one| (0..changing.pages).map(move |page| (one, page)))
        {
            let clashes = [ALTERS_RESIDUES, HAS_RESIDUE, IS_WATCHED].into_iter().zip(roles[index]);
            let interfering = touching.union(cells[index][0].iter().copied(), page)
                | changing.union(cells[index][1].iter().copied(), page)
                | by_role.union(clashes.filter(|clash| clash.1).map(|clash| clash.0), page);
            let swappable = *lower.row(0, page) - interfering;
            skipped += swappable.count() as usize;
            *matcher.table.sequels.row(index, page) -= swappable;
        }
        for &(_, index) in equals {
            lower.insert(0, index);
        }
    }
    skipped
}

/// The kinds that the residual clauses and rules on moves read, and all else that they read or write.
fn read_by_residues(task: GroundTask) -> (Vec<bool>, Reads) {
    let (logic, clauses) = (task.compiled.model.logic, &task.compiled.grounder.clauses);
    let prunes = clauses
        .residual_prunes
        .iter()
        .map(|&rule| &logic.prunes[rule])
        .filter(|rule| !rule.on_starts);
    let mut terms: Vec<_> = prunes.map(|rule| rule.condition.as_term()).collect();
    let (mut kinds, mut reads) = (vec![false; logic.kinds.len()], Reads::empty());
    for residual in &clauses.residuals {
        terms.extend(
            residual.cost.iter().map(|cost| cost.as_term()).chain([residual.guard.as_term()]),
        );
        terms.extend(residual.set.iter().map(|set| set.1.as_term()));
        reads.set(Reads::CELL_VARS, reads.contains(Reads::CELL_VARS) || !residual.set.is_empty());
    }
    for term in terms {
        kinds_read(term, &mut kinds);
        reads |= term.reads();
    }
    (kinds, reads)
}

/// The same for all the images of an operator.
fn rank(operator: &Operator, maps: &[Automorphism]) -> (Option<Placement>, u64) {
    let rank = |map: Option<&Automorphism>| {
        let pieces = operator
            .changes()
            .into_iter()
            .flatten()
            .map(|piece| map.map_or(piece, |map| map.placement(piece)));
        let flips = operator
            .flips
            .iter()
            .flat_map(|flip| flip.1.cells())
            .map(|cell| map.map_or(cell, |map| map.cell(cell)));
        let hashes = pieces
            .clone()
            .map(|piece| (piece.anchor, piece.form))
            .chain(flips.map(|cell| (cell, 0)));
        (pieces.min(), hashes.fold(0, |all, part| all ^ FixedState::default().hash_one(part)))
    };
    maps.iter().map(|map| rank(Some(map))).fold(rank(None), Ord::min)
}
