//! The moves from each cell, as arcs with cubes. Of the plain cells, only examples are grounded.

use std::ops::RangeInclusive;

use foldhash::fast::FixedState;
use hashbrown::HashMap;
use indexmap::IndexSet;
use smallvec::{SmallVec, smallvec};

use super::cubes::{Cases, Cubes, Judge, pointwise, product};
use super::declined;
use super::word::{Change, Cube, Word};
use crate::board::{Bits, Cell, CellSet};
use crate::kernel::ordinary::{Ordinary, samples};
use crate::model::{Action, Evaluator, Model, Number, Placement, Reads, Scene, Term, Truth};
use crate::model::{VarSlot, Vars};
use crate::search::job::Halt;
use crate::search::{Budget, Meter};
use crate::task::ground::{Grounder, Operator, Residual, Residue, Site, Steps, show_pieces};

pub const RESTLESS: &str = "the vars change at many places";
const TOO_MANY_BITS: &str = "the vars take more than 64 bits";
const TOO_MANY_CASES: &str = "a rule has too many cases";
const MOST_CELLS: u32 = 1 << 22;
const MOST_OPERATORS: u64 = 1 << 18;
pub const MOST_WAYPOINTS: usize = u128::BITS as usize;
/// The indices of two waypoints that change nothing.
pub const GOAL: usize = 0;
pub const START: usize = 1;
/// Marks the end of an arc as the index of a waypoint.
pub const WAYPOINT: u32 = 1 << 31;

#[derive(Clone, Copy, Default)]
pub struct Arc {
    pub to: u32,
    pub cost: u64,
    pub cube: Cube,
}

/// A direction of the steps between ordinary cells.
struct Way {
    stride: u32,
    /// The bit of the opposite way, if there is one.
    back: u8,
    costs: Cases<u64>,
}

pub struct Terrain {
    pub word: Word,
    pub waypoints: IndexSet<(Cell, Change), FixedState>,
    /// Where the goal holds, if it does not look at the piece.
    pub anywhere: Cubes,
    /// The goal also wants so many bits to differ from each of these cubes.
    pub quotas: Vec<(Cube, RangeInclusive<i64>)>,
    grounded: HashMap<Cell, SmallVec<[Arc; 4]>>,
    ways: Vec<Way>,
    /// For each cell that is not grounded, a bit for each way that is open.
    exits: Vec<u8>,
    pub ordinary: u64,
}

/// The moves of some cells, as the grounder gives them.
struct Survey<'a> {
    grounder: Grounder<'a>,
    judge: Judge<'a>,
    steps: Steps,
    budget: &'a Budget<'a>,
    meter: Meter<'a>,
}

impl Terrain {
    pub fn new(model: &Model, first: &Vars, budget: &Budget) -> Result<Self, Halt> {
        let (size, grounder) = (model.size(), Grounder::new(model, false, budget));
        let is_own = |(var, value): &(usize, Term)| match (model.logic.vars[*var].slot, value) {
            (VarSlot::Cells { index }, Term::Cells(cells)) => {
                pointwise(cells) == Some(index)
                    || !cells.reads().intersects(Reads::NUMBER_VARS | Reads::CELL_VARS)
            }
            _ => true,
        };
        if !model.mechanics.transitions.iter().all(|it| (it.removes.len(), it.adds.len()) == (1, 1))
        {
            return Err(declined("a move changes the number of pieces"));
        } else if !model.logic.moves.iter().flat_map(|rule| &rule.set).all(is_own) {
            return Err(declined("a set is assigned more than set algebra on itself"));
        } else if size.area() > MOST_CELLS || !grounder.aimed.is_empty() {
            return Err(declined("there are too many moves to list"));
        }
        let scene = Scene { sets: first.sets.clone(), ..Scene::default() };
        let judge = Judge { evaluator: Evaluator::borrowing(model.board, model.fixed), scene };
        let mut survey =
            Survey { grounder, judge, steps: Steps::default(), budget, meter: budget.meter(256) };
        let floor = size.everywhere().minus(model.walls());
        let still = |all, cell| if all { survey.changes_vars(cell, first) } else { Ok(false) };
        if samples(&floor, 3).chain([model.pieces[0].anchor]).try_fold(true, still)? {
            return Err(declined(RESTLESS));
        }
        let ordinary = Ordinary::new(&survey.grounder, &floor, &first.sets, budget)?;
        match survey.terrain(&floor, &ordinary, first)? {
            Some(terrain) => Ok(terrain),
            None => Ok(survey
                .terrain(&floor, &Ordinary::default(), first)?
                .expect("no cell is ordinary")),
        }
    }

    #[inline(always)]
    pub fn meets_quotas(&self, word: u64) -> bool {
        let differing = |cube: &Cube| i64::from(((word ^ cube.value) & cube.care).count_ones());
        self.quotas.iter().all(|(cube, wanted)| wanted.contains(&differing(cube)))
    }

    pub fn area(&self) -> usize {
        self.exits.len()
    }

    /// Adds the arcs from a cell, but for those `back` to another. If it `hurries`, they may go on
    /// to the end of a plain corridor. Each comes with the cell before its last.
    #[inline(always)]
    pub fn arcs(
        &self,
        from: Cell,
        back: Option<Cell>,
        mut hurries: bool,
        arcs: &mut Vec<(Arc, Cell)>,
    ) {
        let mut exits = self.exits[from as usize];
        if exits == 0 {
            let own = self.grounded.get(&from).into_iter().flatten();
            arcs.extend(own.filter(|arc| Some(arc.to) != back).map(|&arc| (arc, from)));
        } else if let Some(back) = back {
            let is_back = |way: &Way| u8::from(from.wrapping_add(way.stride) == back);
            exits &= !self.ways.iter().rfold(0, |bits, way| bits << 1 | is_back(way));
            hurries &= exits.is_power_of_two();
        }
        while exits != 0 {
            let first = &self.ways[exits.trailing_zeros() as usize];
            let (mut way, mut to, mut more) = (first, from.wrapping_add(first.stride), 0);
            exits &= exits - 1;
            for _ in 0..if hurries { 1 << 12 } else { 0 } {
                let onward = self.exits[to as usize] & !way.back;
                let Some(next) = self.ways.get(onward.trailing_zeros() as usize) else { break };
                let (true, [(Cube::ALL, cost)]) = (onward.is_power_of_two(), &next.costs[..])
                else {
                    break;
                };
                (way, to, more) = (next, to.wrapping_add(next.stride), more + cost);
            }
            let last = to.wrapping_sub(way.stride);
            arcs.extend(
                first.costs.iter().map(|&(cube, cost)| (Arc { to, cost: cost + more, cube }, last)),
            );
        }
    }
}

impl Survey<'_> {
    /// `None` if more happens at the ordinary cells than steps.
    fn terrain(
        &mut self,
        floor: &CellSet,
        ordinary: &Ordinary,
        first: &Vars,
    ) -> Result<Option<Terrain>, Halt> {
        let model = self.grounder.model;
        let (size, listed) = (model.size(), floor.minus(&ordinary.plain));
        if u64::from(listed.count()) * model.breadth() > MOST_OPERATORS {
            return Err(declined("there are too many moves to list"));
        }

        let sampled: IndexSet<Cell, FixedState> =
            ordinary.examples().chain(ordinary.plain.first()).collect();
        let mut moves = Vec::with_capacity(3 * listed.count() as usize);
        for from in sampled.iter().copied().chain(listed.cells()) {
            self.ground(from, &mut moves)?;
        }
        let changing = self.changing(&moves, first)?;
        if changing.iter().any(|cells| cells.meets(&ordinary.cells)) {
            return Ok(None);
        }
        let word = Word::new(model.logic, first, &changing).ok_or(declined(TOO_MANY_BITS))?;
        let start = (model.pieces[0].anchor, Change::NONE);
        let mut terrain = Terrain {
            word,
            waypoints: [(Cell::MAX, Change::NONE), start].into_iter().collect(),
            anywhere: Cubes::new(),
            quotas: Vec::new(),
            grounded: HashMap::with_capacity(listed.count() as usize + sampled.len()),
            ways: Vec::new(),
            exits: ordinary.exits(size.area()),
            ordinary: ordinary.plain.count().into(),
        };

        for (from, operator) in &moves {
            self.meter.pause()?;
            let outcomes =
                self.outcomes(&terrain.word, *from, operator).ok_or(declined(TOO_MANY_CASES))?;
            terrain.add(*from, operator.added.first().map_or(*from, |it| it.anchor), outcomes)?;
        }
        self.goals(&mut terrain, sampled.iter().copied().chain(listed.cells()))?;
        let own = |cell: Cell| terrain.grounded.get(&cell).into_iter().flatten();
        if sampled.iter().flat_map(|&cell| own(cell)).any(|arc| arc.to >= WAYPOINT) {
            return Ok(None);
        }
        let ways = ordinary.ways.iter().zip(ordinary.examples()).map(|(&(by, _), from)| {
            let stride = size.stride(by) as u32;
            let arcs = own(from).filter(|arc| arc.to == from.wrapping_add(stride));
            let back = ordinary.ways.iter().position(|way| way.0 == -by).map_or(0, |way| 1 << way);
            Way { stride, back, costs: arcs.map(|arc| (arc.cube, arc.cost)).collect() }
        });
        terrain.ways = ways.collect();
        Ok(Some(terrain))
    }

    /// Adds the arcs to the goal from some cells.
    fn goals(
        &mut self,
        terrain: &mut Terrain,
        cells: impl Iterator<Item = Cell>,
    ) -> Result<(), Halt> {
        let (model, mut rest) = (self.grounder.model, Vec::new());
        let looks = |term: &Truth| term.reads().intersects(Reads::KINDS | Reads::PIECES);
        for part in model.logic.goal.conjuncts() {
            if let Truth::Within(Number::Count(cells), low, high) = part
                && let Some(var) = pointwise(cells).filter(|_| !looks(part))
            {
                let (fewest, sure) = self.judge.count(&terrain.word, cells, var);
                terrain.quotas.push((fewest, low - i64::from(sure)..=high - i64::from(sure)));
            } else {
                rest.push(part.clone());
            }
        }
        let goal = Truth::all(rest);
        let looks = looks(&goal);
        for anchor in cells.take(if looks { usize::MAX } else { 1 }) {
            self.meter.pause()?;
            show_pieces(&model, &mut self.judge.scene, &[Placement { anchor, form: 0 }]);
            let cubes =
                self.judge.cubes(&terrain.word, &goal, true).ok_or(declined(TOO_MANY_CASES))?;
            let arcs =
                cubes.iter().map(|&(cube, ())| Arc { to: WAYPOINT | GOAL as u32, cost: 0, cube });
            if looks {
                terrain.grounded.entry(anchor).or_default().extend(arcs);
            } else {
                terrain.anywhere = cubes;
            }
        }
        Ok(())
    }

    /// Adds the operators of the piece on a cell.
    fn ground(&mut self, anchor: Cell, moves: &mut Vec<(Cell, Operator)>) -> Result<(), Halt> {
        let stays = self.grounder.model.logic.moves.iter().any(|rule| rule.action == Action::Stay);
        for site in [Site::Piece(Placement { anchor, form: 0 }), Site::Nowhere]
            .into_iter()
            .take(1 + usize::from(stays))
        {
            self.grounder.ground(site, &mut self.steps, &mut self.judge.scene, self.budget)?;
            moves.extend(self.steps.unhindered().map(|operator| (anchor, operator)));
        }
        Ok(self.meter.pause()?)
    }

    /// Shows a move, and the piece before it.
    fn show(&mut self, from: Cell, operator: &Operator) {
        let model = &self.grounder.model;
        operator.describe(model, &mut self.judge.scene, Reads::MOVE);
        show_pieces(model, &mut self.judge.scene, &[Placement { anchor: from, form: 0 }]);
    }

    /// Whether a move from a cell would change a var, were it the first.
    fn changes_vars(&mut self, cell: Cell, first: &Vars) -> Result<bool, Halt> {
        let (vars, mut moves) = (&self.grounder.model.logic.vars, Vec::new());
        self.judge.scene.numbers.clone_from(&first.numbers);
        self.ground(cell, &mut moves)?;
        Ok(moves.iter().any(|(_, operator)| {
            self.show(cell, operator);
            let Judge { evaluator, scene } = &self.judge;
            let Residual { guard, set, .. } = &self.grounder.clauses.residuals[operator.rule];
            let changes = |(var, value): &(usize, Term)| {
                evaluator.value(value.as_term(), scene) != first.get(vars[*var].slot)
            };
            (!operator.flips.is_empty() || set.iter().any(changes)) && evaluator.holds(guard, scene)
        }))
    }

    /// For each var of cells, those that it lacks and may gain, or has and may lose.
    fn changing(&mut self, moves: &[(Cell, Operator)], first: &Vars) -> Result<Vec<CellSet>, Halt> {
        let (model, mut changing) =
            (self.grounder.model, vec![CellSet::default(); first.sets.len()]);
        for (from, operator) in moves {
            let mut changes: SmallVec<[_; 2]> = operator.flips.iter().cloned().collect();
            if operator.residue.contains(Residue::ASSIGNMENT) {
                self.show(*from, operator);
                self.judge.scene.sets.clone_from(&first.sets);
                for (var, value) in &self.grounder.clauses.residuals[operator.rule].set {
                    if let (VarSlot::Cells { index }, Term::Cells(cells)) =
                        (model.logic.vars[*var].slot, value)
                    {
                        // Each cell goes its own way, so it must first change from what it was at first.
                        let after = self.judge.evaluator.cells(cells, &self.judge.scene);
                        changes.push((index, after.xor(&first.sets[index])));
                    }
                }
            }
            for (index, cells) in changes.into_iter().filter(|it| !it.1.is_empty()) {
                changing[index] = changing[index].union(&cells);
                (changing[index].count() <= u64::BITS)
                    .then_some(())
                    .ok_or(declined(TOO_MANY_BITS))?;
            }
        }
        Ok(changing)
    }

    /// What an operator costs and does, in the words in which it is a move or changes nothing.
    fn outcomes(
        &mut self,
        word: &Word,
        from: Cell,
        operator: &Operator,
    ) -> Option<Cases<(u64, Change)>> {
        let flips = operator.flips.iter().map(|(var, cells)| word.sets[*var].bits_in(cells));
        let change = Change { keep: !0, flip: flips.fold(0, |all, bits| all | bits) };
        let mut all: Cases<_> = smallvec![(Cube::ALL, (operator.cost, change))];
        if operator.residue.is_empty() {
            return Some(all);
        }
        self.show(from, operator);
        let (Grounder { model, clauses, .. }, judge) = (&self.grounder, &mut self.judge);
        let (residual, has) =
            (&clauses.residuals[operator.rule], |part| operator.residue.intersects(part));
        if has(Residue::GUARD) {
            all = product(&all, &judge.cubes(word, &residual.guard, true)?, |it, ()| it)?;
        }
        if let Some(cost) = residual.cost.as_ref().filter(|_| !all.is_empty()) {
            all = product(&all, &judge.values(word, cost.as_term())?, |it, cost| {
                (cost as u64, it.1)
            })?;
        }
        for (var, value) in residual.set.iter().filter(|_| has(Residue::ASSIGNMENT)) {
            let cases = judge.assignment(word, model.logic.vars[*var].slot, value)?;
            all = product(&all, &cases, |it, change| (it.0, it.1.with(change)))?;
        }
        if !operator.added.is_empty() {
            show_pieces(model, &mut judge.scene, &operator.added);
        }
        for &rule in clauses.residual_prunes.iter().filter(|_| has(Residue::PRUNES)) {
            let after = judge.cubes(word, &model.logic.prunes[rule].condition, false)?;
            let mut kept = Cases::new();
            for (cube, (cost, change)) in all {
                let before = after.iter().filter_map(|it| cube.and(change.before(it.0)?));
                kept.extend(before.map(|cube| (cube, (cost, change))));
            }
            all = product(&kept, &smallvec![(Cube::ALL, ())], |it, ()| it)?;
        }
        Some(all)
    }
}

impl Terrain {
    /// Where a move changes nothing it is an arc to its cell, and else one to a waypoint.
    fn add(&mut self, from: Cell, to: Cell, outcomes: Cases<(u64, Change)>) -> Result<(), Halt> {
        let arcs = self.grounded.entry(from).or_default();
        for (cube, (cost, change)) in outcomes {
            let idle = change.idle();
            arcs.extend(idle.and_then(|idle| cube.and(idle)).map(|cube| Arc { to, cost, cube }));
            let acting = match idle {
                Some(idle) if idle.includes(cube) => None,
                Some(Cube { care, value }) if care.is_power_of_two() => {
                    cube.and(Cube { care, value: value ^ care })
                }
                _ => Some(cube),
            };
            if let Some(cube) = acting {
                let index = self.waypoints.insert_full((to, change)).0;
                (index < MOST_WAYPOINTS).then_some(()).ok_or(declined(RESTLESS))?;
                arcs.push(Arc { to: WAYPOINT | index as u32, cost, cube });
            }
        }
        Ok(())
    }
}
