//! The task as seen by the boxes of one form: all else but the agent is gone, and so is every guard.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::assignment::{Assignment, Sides};
use super::deadlocks::Deadlocks;
use super::floor::{Floor, Spot, single};
use super::pushes::{End, Push, Pushes};
use super::{FORWARDS, Scene};
use crate::board::{Bits, Words};
use crate::exec::layout::Field;
use crate::guidance::GroundTask;
use crate::guidance::arithmetic::{binomial, common_unit};
use crate::guidance::symmetry::Group;
use crate::model::{FormId, Placement};
use crate::search::space::{DEAD, Heuristic};
use crate::search::successors::Successors;
use crate::search::{Budget, Limit, Reason};
use crate::task::ground::{Listed, Operator};

/// In units. It keeps every sum of distances far within 32 bits.
const MOST_COST: u64 = 200;
const LARGEST_GROUP: usize = 5;

pub struct BoxTask<'a, const W: usize> {
    task: GroundTask<'a>,
    pub form: FormId,
    count: usize,
    /// The spot of each rank of a box.
    box_spots: Vec<Spot>,
    /// The agent's field, and the spot of each of its values.
    agent: (Field, Vec<Spot>),
    /// Where the agent can go by any move.
    floor: Floor<W>,
    sides: Sides,
    /// For each direction.
    pub pushes: [Pushes<W>; 2],
    assignments: [OnceLock<Assignment>; 2],
    unit: u64,
    growth: Mutex<Growth<W>>,
}

/// The deadlocks for each direction, of groups up to some size, and the work done so far.
struct Growth<const W: usize> {
    deadlocks: Arc<[Deadlocks<W>; 2]>,
    size: usize,
    work: u64,
}

/// How many pieces of a form there are, if they have one cell and the goal wants some on targets.
pub fn count(task: GroundTask, form: FormId) -> u32 {
    let (targets, least) = &task.goal.forms[form as usize].demand;
    let is_wanted = *least > 0 && *targets != task.ground.anchors[form as usize];
    let count = task.compiled.grounder.population.constant(form).filter(|_| is_wanted);
    count.filter(|_| task.compiled.model.mechanics.form(form).shape.area() == 1).unwrap_or(0)
}

fn moved(operator: &Operator, form: FormId) -> [impl Iterator<Item = Placement> + Clone; 2] {
    operator.changes().map(move |pieces| pieces.filter(move |piece| piece.form == form))
}

impl<'a, const W: usize> BoxTask<'a, W> {
    /// One for each form that the goal wants on targets, as long as no move changes two of them.
    pub(super) fn all(scene: &Scene<'a>, group: Option<&Group>) -> Result<Vec<Arc<Self>>, Reason> {
        let (task, mut all) = (scene.task, Vec::<Arc<Self>>::new());
        let mut reason = Reason::from("the goal wants no interchangeable pieces on targets");
        for form in 0..task.goal.forms.len() as FormId {
            let count = count(task, form);
            let is_box = scene.agent.map_or(count > 1, |agent| count > 0 && agent.0 != form);
            let moves = |operator: &Operator, form| moved(operator, form)[0].clone().count();
            let clashes = |Listed { operator, .. }: &&Listed| {
                moves(operator, form)
                    > usize::from(all.iter().all(|other| moves(operator, other.form) == 0))
            };
            match is_box.then(|| task.ground.operators.iter().find(clashes)) {
                None => {}
                Some(Some(listed)) => {
                    reason = task.blame(&listed.operator, "it moves several boxes at once");
                }
                Some(None) => all.push(Self::new(scene, form, count as usize, group).into()),
            }
        }
        if all.is_empty() { Err(reason) } else { Ok(all) }
    }

    fn new(scene: &Scene<'a>, form: FormId, count: usize, group: Option<&Group>) -> Self {
        let (task, model, absent) =
            (scene.task, &scene.task.compiled.model, scene.spots.len() as Spot);
        let ends = |listed: &'a Listed| {
            let [mut gone, mut come] = moved(&listed.operator, form);
            Some((listed, [gone.next()?, come.next()?].map(|piece| scene.spot(piece.anchor))))
        };
        let moves = task.ground.operators.iter().filter_map(ends);
        let agent = scene.agent.filter(|_| {
            moves.clone().all(|(listed, _)| scene.agent_in(&listed.operator).is_some())
        });
        let agent_in = |listed: &Listed| agent.and_then(|_| scene.agent_in(&listed.operator));
        let unit = common_unit(moves.clone().map(|(listed, _)| listed.operator.cost));
        let push = |(listed, moved): (&Listed, _)| {
            let others = listed.operator.removed.iter().filter(|piece| piece.form != form);
            let clear =
                scene.set(others.flat_map(|&piece| model.cells(piece)).chain(listed.needs.cells()));
            let cost = (listed.operator.cost / unit).min(MOST_COST) as u32;
            Push { agent: agent_in(listed).unwrap_or([absent; 2]), moved, clear, cost }
        };
        let forwards: Vec<Push<W>> = moves.map(push).collect();
        let floor =
            Floor::new(absent as usize + 1, task.ground.operators.iter().filter_map(agent_in));
        let box_spots = scene.spots_of(form);
        let no_field = Field { word: 0, shift: 0, mask: 0 };
        let agent =
            agent.map_or((no_field, vec![absent]), |(form, field)| (field, scene.spots_of(form)));
        let (targets, least) = &task.goal.forms[form as usize].demand;
        let goal = End {
            targets: scene.set(targets.cells()),
            spare: count as u32 - least,
            exits: floor.all,
        };
        // A search goes backwards only if there is one start.
        let (start, layout) = (&task.starts[..task.compiled.layout.width], &task.compiled.layout);
        let mut exits = single(agent.1[agent.0.get(start) as usize]);
        group.inspect(|group| {
            group.for_each_image(start, |_, image| {
                exits.insert(agent.1[agent.0.get(image) as usize]);
            });
        });
        let start = End {
            targets: scene.set(layout.read(&layout.forms[form as usize], start).cells()),
            spare: 0,
            exits,
        };
        let (backwards, spots) =
            (forwards.iter().map(Push::reversed).collect(), absent as usize + 1);
        let deadlocks = [(); 2].map(|()| Deadlocks::new(spots)).into();
        Self {
            sides: Sides::new(&floor, scene.set(task.ground.anchors[form as usize].cells())),
            pushes: [Pushes::new(forwards, spots, goal), Pushes::new(backwards, spots, start)],
            assignments: Default::default(),
            growth: Growth { deadlocks, size: 1, work: 0 }.into(),
            task,
            form,
            count,
            box_spots,
            agent,
            floor,
            unit,
        }
    }

    #[inline(always)]
    fn read(&self, key: &[u64]) -> (Words<W>, Spot) {
        let (layout, mut boxes) = (&self.task.compiled.layout, Words::default());
        layout.for_each_rank(&layout.forms[self.form as usize], key, |rank| {
            boxes |= single(self.box_spots[rank]);
        });
        (boxes, self.agent.1[self.agent.0.get(key) as usize])
    }

    /// 2 if all solutions cost alike modulo 2, else 1: the boxes have one way to end, and exactly
    /// the moves of odd cost take a box to the other of two colours.
    pub(super) fn step(&self, scene: &Scene) -> u64 {
        let colour = |piece: Placement| {
            let at = scene.task.compiled.model.size().position(piece.anchor);
            (at.row + at.column) as u64
        };
        let keeps_parity = |Listed { operator, .. }: &Listed| {
            let colours: u64 = moved(operator, self.form).into_iter().flatten().map(colour).sum();
            (colours + operator.cost).is_multiple_of(2)
        };
        let end = self.pushes[FORWARDS].end;
        let has_one_end = end.spare == 0 && end.targets.count() as usize == self.count;
        1 + u64::from(has_one_end && self.task.ground.operators.iter().all(keeps_parity))
    }

    /// The bound on the cost to the end in one direction, perhaps with its deadlocks.
    pub fn heuristic(
        self: &Arc<Self>,
        way: usize,
        with_deadlocks: bool,
    ) -> Box<dyn Heuristic + 'a> {
        let level = self.task.compiled.budget.tuning.level;
        let assignment = self.assignments[way]
            .get_or_init(|| Assignment::new(&self.pushes[way], &self.sides, self.count, level));
        let deadlocks = with_deadlocks.then(|| {
            Arc::clone(&self.growth.lock().unwrap_or_else(PoisonError::into_inner).deadlocks)
        });
        Box::new(Bound {
            boxes: Arc::clone(self),
            way,
            assignment: assignment.clone(),
            deadlocks,
            rows: Vec::new(),
        })
    }
}

#[derive(Clone)]
struct Bound<'a, const W: usize> {
    boxes: Arc<BoxTask<'a, W>>,
    way: usize,
    assignment: Assignment,
    deadlocks: Option<Arc<[Deadlocks<W>; 2]>>,
    rows: Vec<u32>,
}

impl<const W: usize> Bound<'_, W> {
    /// Whether one of the boxes that have `come` is stuck.
    #[inline(always)]
    fn is_dead(&self, come: Words<W>, (boxes, agent): (Words<W>, Spot)) -> bool {
        let (Some(deadlocks), counts) = (&self.deadlocks, self.boxes.task.counts) else {
            return false;
        };
        come.cells().any(|spot| {
            let count = match () {
                () if self.boxes.pushes[self.way].is_frozen(spot, boxes) => &counts.frozen,
                () if deadlocks[self.way].have(spot, boxes, agent) => &counts.deadlocked,
                () => return false,
            };
            count.add(1);
            true
        })
    }
}

impl<const W: usize> Heuristic for Bound<'_, W> {
    fn fork<'b>(&self) -> Box<dyn Heuristic + 'b>
    where
        Self: 'b,
    {
        Box::new(self.clone())
    }

    fn estimate(&mut self, parents: &[u64], successors: &Successors, estimates: &mut [u64]) {
        let (width, mut first) = (self.boxes.task.compiled.layout.width, 0);
        self.boxes.task.counts.estimated.add(estimates.len());
        for siblings in successors.parents.chunk_by(|a, b| a == b) {
            let (before, stood) =
                self.boxes.read(&parents[siblings[0] as usize * width..][..width]);
            let mut of_parent = None;
            for (index, estimate) in (first..).zip(&mut estimates[first..first + siblings.len()]) {
                let (boxes, agent) = self.boxes.read(&successors.keys[index * width..][..width]);
                if *estimate >= DEAD
                    || self.is_dead(
                        if boxes == before { boxes } else { boxes - before },
                        (boxes, agent),
                    )
                {
                    *estimate = DEAD;
                    continue;
                }
                let sides = &self.boxes.sides;
                let mut bound = *of_parent.get_or_insert_with(|| {
                    sides.list(before, stood, &mut self.rows);
                    self.assignment.of(&mut self.rows)
                });
                if let (Some(from), Some(to), Some(_)) =
                    ((before - boxes).first(), (boxes - before).first(), bound)
                {
                    bound = self.assignment.after([sides.row(from, stood), sides.row(to, agent)]);
                }
                *estimate += bound.map_or(DEAD, |bound| u64::from(bound) * self.boxes.unit);
            }
            first += siblings.len();
        }
    }

    /// Larger groups are tried once the search has done about as much work as that takes.
    fn refine(&mut self, work: u64, budget: &Budget) -> Result<bool, Limit> {
        let (Some(own), boxes) = (&mut self.deadlocks, &self.boxes) else { return Ok(false) };
        let mut growth = boxes.growth.lock().unwrap_or_else(PoisonError::into_inner);
        growth.work += work;
        let size = growth.size + 1;
        if size < boxes.count
            && size <= LARGEST_GROUP
            && boxes.pushes[FORWARDS].end.spare == 0
            && boxes.task.only_start().is_some()
            && growth.work
                > binomial(boxes.box_spots.len(), size) as u64 * budget.tuning.patience / 8
        {
            let mut deadlocks = (*growth.deadlocks).clone();
            Deadlocks::extend(&mut deadlocks, size, (&boxes.floor, &boxes.pushes), budget)?;
            (growth.deadlocks, growth.size) = (deadlocks.into(), size);
        }
        Ok(!Arc::ptr_eq(&std::mem::replace(own, Arc::clone(&growth.deadlocks)), own))
    }
}
