//! A walk of the agent that changes nothing else is part of the move that follows it.
//!
//! A *walk* is made of steps that only move the agent, that nothing judges, that the goal cannot
//! tell from staying put, that can be taken back, and that all cost the same. Every other operator
//! is a *departure*, and is tried wherever a walk can bring the agent. If walking is free, a state's
//! canonical form has the agent on the first spot of its region.

use std::sync::Arc;

use smallvec::SmallVec;

use super::boxes::BoxTask;
use super::floor::{Floor, Spot, for_each, single};
use super::{FORWARDS, Purpose, Scene, corral};
use crate::board::{Bits, Words};
use crate::exec::layout::Field;
use crate::exec::{Effects, Operators};
use crate::guidance::GroundTask;
use crate::guidance::symmetry::Group;
use crate::model::{FormId, Placement};
use crate::search::space::{AnySpace, Nature, Space};
use crate::search::successors::Successors;
use crate::search::{Limit, Reason};
use crate::task::ground::{Ground, Listed, Residue};

struct Departure<const W: usize> {
    operator: u32,
    /// Where the agent may be.
    origins: Words<W>,
    clear: Words<W>,
    stoppers: Words<W>,
    /// The pieces that it needs, but for the agent and the one that it is listed under.
    others: SmallVec<[usize; 2]>,
}

/// The departures of one direction.
struct Departures<const W: usize> {
    operators: Operators,
    /// By piece; and last, those that need no piece but the agent.
    by_piece: Vec<Vec<Departure<W>>>,
}

pub struct Walks<'a, const W: usize> {
    task: GroundTask<'a>,
    agent: (FormId, Field),
    /// The spot of each value of the agent's field, and the value for each spot.
    spots: Vec<Spot>,
    codes: Vec<u64>,
    floor: Floor<W>,
    step_cost: u64,
    /// A piece is numbered by its rank, after those of the earlier forms.
    first_pieces: Vec<usize>,
    covers: Vec<Words<W>>,
    departures: Vec<Departures<W>>,
    corrals: Option<Arc<BoxTask<'a, W>>>,
    /// With the image of each spot under each of its maps.
    group: Option<(&'a Group<'a>, Vec<Vec<Spot>>)>,
}

impl<'a, const W: usize> Walks<'a, W> {
    pub(super) fn new(
        scene: &Scene<'a>,
        purpose: Purpose<'a, '_>,
        boxes: Option<Arc<BoxTask<'a, W>>>,
    ) -> Result<Result<Self, Reason>, Limit> {
        let (task, Some(agent)) = (scene.task, scene.agent) else {
            return Ok(Err("no piece pushes others".into()));
        };
        let (model, layout, operators) =
            (&task.compiled.model, &task.compiled.layout, &task.ground.operators);
        let (steps, cost) = steps(scene, agent.0);
        let is_step = |listed: &Listed| {
            step_of(scene, listed, agent.0).is_some_and(|ends| {
                steps.binary_search(&ends).is_ok() && listed.operator.cost >= cost
            })
        };
        let mut unmanned =
            operators.iter().filter(|listed| scene.agent_in(&listed.operator).is_none());
        let has_unmanned = unmanned.clone().next().is_some();
        if steps.is_empty() || task.goal.says_more[model.mechanics.form(agent.0).kind] {
            return Ok(Err("a rule depends on each step of the agent".into()));
        } else if let Some(listed) = unmanned.nth(scene.spots.len()) {
            return Ok(Err(
                task.blame(&listed.operator, "it has many moves that do not need the agent")
            ));
        }
        let (spots, mut codes) = (scene.spots_of(agent.0), vec![0; scene.spots.len()]);
        spots.iter().zip(0..).for_each(|(&spot, code)| codes[spot as usize] = code);
        let lengths = layout.forms.iter().map(|set| set.domain.len());
        let turn = |map: &crate::model::Automorphism| {
            scene.spots.cells().map(|cell| scene.spot(map.cell(cell))).collect()
        };
        let mut walks = Self {
            floor: Floor::new(scene.spots.len(), steps.iter().copied()),
            step_cost: if purpose.seeks_one == Some(true) { cost } else { 0 },
            first_pieces: lengths
                .scan(0, |end, length| Some(std::mem::replace(end, *end + length)))
                .collect(),
            covers: task.ground.placements().map(|piece| scene.set(model.cells(piece))).collect(),
            departures: Vec::new(),
            corrals: None,
            group: purpose.group.map(|group| (group, group.maps.iter().map(turn).collect())),
            task,
            agent,
            spots,
            codes,
        };
        let reversed = purpose.reversed.filter(|_| walks.step_cost == 0 || !has_unmanned);
        for ground in [task.ground].into_iter().chain(reversed) {
            walks.departures.push(walks.list(scene, ground, |index| !is_step(&operators[index]))?);
        }
        walks.corrals = boxes.filter(|boxes| {
            let is_push = |listed: &Listed| {
                listed.operator.removed.len() == 2
                    && listed.needs.count() == 1
                    && listed.stoppers.is_empty()
            };
            let is_bare = |listed: &Listed| {
                listed.operator.residue.is_empty() && listed.operator.flips.is_empty()
            };
            let departures = operators.iter().filter(|listed| !is_step(listed));
            walks.step_cost == 0
                && layout.forms.len() == 2
                && !task.goal.reads[model.mechanics.form(agent.0).kind]
                && departures.clone().count() == boxes.pushes[FORWARDS].all.len()
                && departures.into_iter().all(|listed| is_push(listed) && is_bare(listed))
                && corral::applies(&walks.floor, &boxes.pushes[FORWARDS])
        });
        Ok(Ok(walks))
    }

    fn list(
        &self,
        scene: &Scene,
        ground: &Ground,
        is_departure: impl Fn(usize) -> bool,
    ) -> Result<Departures<W>, Limit> {
        let layout = &self.task.compiled.layout;
        let number = |piece: &Placement| {
            self.first_pieces[piece.form as usize]
                + layout.forms[piece.form as usize].domain.rank(piece.anchor)
        };
        let mut by_piece: Vec<_> = (0..=self.covers.len()).map(|_| Vec::new()).collect();
        let mut operators = Operators::new(self.task.compiled);
        for (_, listed) in
            ground.operators.iter().enumerate().filter(|listed| is_departure(listed.0))
        {
            let mut others: SmallVec<_> = listed
                .operator
                .removed
                .iter()
                .filter(|piece| piece.form != self.agent.0)
                .map(number)
                .collect();
            let (clear, stoppers) =
                (scene.set(listed.needs.cells()), scene.set::<Words<W>>(listed.stoppers.cells()));
            let origins = scene
                .agent_in(&listed.operator)
                .map_or(self.floor.all - clear, |ends| single(ends[0]));
            if stoppers.is_empty() == listed.stoppers.is_empty() {
                let (piece, operator) = (
                    others.pop().unwrap_or(self.covers.len()),
                    operators.push(self.task.compiled, &listed.operator)?,
                );
                by_piece[piece].push(Departure { operator, origins, clear, stoppers, others });
            }
        }
        Ok(Departures { operators, by_piece })
    }

    /// The space forwards and, if there is one, backwards.
    pub fn spaces(self) -> (AnySpace<'a>, Option<AnySpace<'a>>) {
        let walks = Arc::new(self);
        (Walker::boxed(&walks, 0), (walks.departures.len() > 1).then(|| Walker::boxed(&walks, 1)))
    }

    /// Lists the pieces but the agent. Returns the spots that they cover, and the agent's.
    #[inline(always)]
    fn read(&self, key: &[u64], mut list: impl FnMut(usize)) -> (Words<W>, Spot) {
        let (layout, mut covered) = (&self.task.compiled.layout, Words::default());
        for ((set, first), form) in layout.forms.iter().zip(&self.first_pieces).zip(0..) {
            if form != self.agent.0 {
                layout.for_each_rank(set, key, |rank| {
                    covered |= self.covers[first + rank];
                    list(first + rank);
                });
            }
        }
        (covered, self.spots[self.agent.1.get(key) as usize])
    }

    /// Visits the departures listed under some `movers`, with the spots from which they can be made.
    #[inline(always)]
    fn for_each_departure(
        &self,
        way: usize,
        (pieces, covered, movers): (&[usize], Words<W>, Words<W>),
        region: Words<W>,
        mut visit: impl FnMut(u32, Words<W>),
    ) {
        let movers = pieces.iter().copied().filter(|&piece| self.covers[piece].meets(&movers));
        for piece in movers.chain([self.covers.len()]) {
            for Departure { operator, origins, clear, stoppers, others } in
                &self.departures[way].by_piece[piece]
            {
                if origins.meets(&region) & !clear.meets(&covered)
                    && others.iter().all(|other| pieces.contains(other))
                {
                    let is_stopped = stoppers.is_empty() || stoppers.meets(&covered);
                    visit(
                        *operator,
                        *origins & if is_stopped { region } else { region & *stoppers },
                    );
                }
            }
        }
    }

    /// Adds the canonical form of a state in which the agent might as well be anywhere in a region.
    #[inline(always)]
    fn push_canonical(&self, key: &[u64], region: Words<W>, canonical: &mut Vec<u64>) {
        let (start, first) =
            (canonical.len(), |region: Words<W>| self.codes[region.first().unwrap_or(0) as usize]);
        for &word in key {
            canonical.push(word);
        }
        self.agent.1.set(&mut canonical[start..], first(region));
        let Some((group, turned)) = &self.group else { return };
        let mut is_turned = false;
        group.for_each_image(key, |map, image| {
            let (mut image, mut spots) =
                (SmallVec::<[u64; 4]>::from_slice(image), Words::default());
            self.agent.1.set(&mut image, 0);
            if image[..] < canonical[start..] || image.len() > 1 || self.agent.1.shift > 0 {
                for_each(region, |spot| spots |= single(turned[map][spot as usize]));
                self.agent.1.set(&mut image, first(spots));
                if image[..] < canonical[start..] {
                    canonical[start..].copy_from_slice(&image);
                    is_turned = true;
                }
            }
        });
        self.task.counts.turned.add(is_turned.into());
    }
}

/// The two spots, if the operator could be a step of a walk.
fn step_of(
    scene: &Scene,
    Listed { operator, needs, stoppers }: &Listed,
    agent: FormId,
) -> Option<[Spot; 2]> {
    let ([from], [to]) = (&operator.removed[..], &operator.added[..]) else { return None };
    let allowed = &scene.task.goal.forms[agent as usize].allowed;
    let is_plain =
        operator.residue == Residue::empty() && operator.flips.is_empty() && stoppers.is_empty();
    (from.form == agent
        && is_plain
        && needs.count() == 1
        && allowed.contains(from.anchor) == allowed.contains(to.anchor))
    .then(|| [from, to].map(|piece| scene.spot(piece.anchor)))
}

/// The steps of walks, sorted, and their cost: the one that most of the candidates have.
fn steps(scene: &Scene, agent: FormId) -> (Vec<[Spot; 2]>, u64) {
    let priced = |listed: &Listed| Some((listed.operator.cost, step_of(scene, listed, agent)?));
    let mut all: Vec<_> = scene.task.ground.operators.iter().filter_map(priced).collect();
    all.sort_unstable();
    let alike = all.chunk_by(|a, b| a.0 == b.0).max_by_key(|alike| alike.len()).unwrap_or_default();
    let two_way = alike
        .iter()
        .filter(|&&(cost, [from, to])| alike.binary_search(&(cost, [to, from])).is_ok());
    (two_way.map(|step| step.1).collect(), alike.first().map_or(0, |step| step.0))
}

struct Walker<'a, const W: usize> {
    walks: Arc<Walks<'a, W>>,
    way: usize,
    effects: Effects<'a>,
    /// For each departure that was tried: the state in which it was, and its parent and walk's cost.
    before: Vec<u64>,
    origins: Vec<(u32, u64)>,
    /// For each successor, which of those led to it.
    tried: Vec<u32>,
    /// For each parent, the spots that are covered and the agent's region.
    regions: Vec<[Words<W>; 2]>,
    pieces: Vec<usize>,
    rings: Vec<Words<W>>,
}

impl<'a, const W: usize> Walker<'a, W> {
    fn boxed(walks: &Arc<Walks<'a, W>>, way: usize) -> AnySpace<'a> {
        let (before, origins, tried, regions, pieces, rings) = Default::default();
        let effects = Effects::new(walks.task.compiled);
        Box::new(Self {
            walks: Arc::clone(walks),
            way,
            effects,
            before,
            origins,
            tried,
            regions,
            pieces,
            rings,
        })
    }

    #[inline(always)]
    fn depart(&mut self, (key, parent): (&[u64], u32), prunes: bool, operators: &mut Vec<u32>) {
        let walks = &*self.walks;
        self.pieces.clear();
        let (covered, agent) = walks.read(key, |piece| self.pieces.push(piece));
        self.rings.clear();
        match (walks.step_cost, self.way) {
            (0, _) => self.rings.push(walks.floor.region(agent, covered)),
            (_, FORWARDS) => self.rings.extend(walks.floor.rings(single(agent), covered)),
            _ => self.rings.push(single(agent)),
        }
        let region = self.rings.iter().fold(Words::default(), |all, &ring| all | ring);
        self.regions.push([covered, region]);
        let corrals = walks.corrals.as_ref().filter(|_| prunes && self.way == FORWARDS);
        let movers = corrals.map_or(covered, |boxes| {
            corral::movers(&walks.floor, &boxes.pushes[FORWARDS], covered, region)
        });
        if movers != covered {
            walks.task.counts.corralled.add(1);
        }
        walks.for_each_departure(
            self.way,
            (&self.pieces, covered, movers),
            region,
            |operator, spots| {
                for_each(spots, |spot| {
                    let start = self.before.len();
                    for &word in key {
                        self.before.push(word);
                    }
                    walks.agent.1.set(&mut self.before[start..], walks.codes[spot as usize]);
                    let steps = self.rings.iter().take_while(|ring| !ring.contains(spot)).count();
                    self.origins.push((parent, walks.step_cost * steps as u64));
                    operators.push(operator);
                });
            },
        );
    }

    /// Backwards, a walk that costs something comes after its departure, and ends where another
    /// departure or the start could have left the agent. Both directions then have the same states.
    fn walk_on(&mut self, successors: &mut Successors) {
        let (walks, arrived) = (&*self.walks, std::mem::take(successors));
        let (width, start) =
            (walks.task.compiled.layout.width, walks.read(walks.task.starts, |_| {}).1);
        let mut starts = single(start);
        walks
            .group
            .iter()
            .flat_map(|group| &group.1)
            .for_each(|turned| starts.insert(turned[start as usize]));
        for (index, key) in arrived.keys.chunks_exact(width).enumerate() {
            self.pieces.clear();
            let ((covered, agent), mut stops) =
                (walks.read(key, |piece| self.pieces.push(piece)), starts);
            walks.for_each_departure(
                self.way,
                (&self.pieces, covered, covered),
                walks.floor.all,
                |_, spots| stops |= spots,
            );
            for (ring, steps) in walks.floor.rings(single(agent), covered).zip(0..) {
                for_each(ring & stops, |stop| {
                    let start = successors.keys.len();
                    successors.push(arrived.parents[index] as usize, key);
                    walks.agent.1.set(&mut successors.keys[start..], walks.codes[stop as usize]);
                    successors.operators.push(arrived.operators[index]);
                    successors.costs.push(arrived.costs[index] + walks.step_cost * steps);
                });
            }
        }
    }
}

impl<const W: usize> Space for Walker<'_, W> {
    fn nature(&self) -> Nature {
        let (width, breadth) = (self.walks.task.compiled.layout.width, 4 * self.walks.codes.len());
        Nature { width, breadth, has_costs: true, is_reversible: false, skips_undoing: false }
    }

    fn fork<'b>(&self) -> AnySpace<'b>
    where
        Self: 'b,
    {
        Self::boxed(&self.walks, self.way)
    }

    fn expand(
        &mut self,
        keys: &[u64],
        lasts: Option<&[u32]>,
        successors: &mut Successors,
    ) -> Result<(), Limit> {
        let width = self.walks.task.compiled.layout.width;
        successors.clear();
        self.before.clear();
        self.origins.clear();
        self.regions.clear();
        for parent in keys.chunks_exact(width).zip(0..) {
            self.depart(parent, lasts.is_some(), &mut successors.operators);
        }
        successors.parents.extend(0..self.origins.len() as u32);
        self.effects.apply(&self.walks.departures[self.way].operators, &self.before, successors)?;
        self.walks.task.counts.walked.add(successors.len());
        self.tried.clone_from(&successors.parents);
        successors.costs.resize(successors.len(), 1);
        for (parent, cost) in successors.parents.iter_mut().zip(&mut successors.costs) {
            let origin = self.origins[*parent as usize];
            (*parent, *cost) = (origin.0, *cost + origin.1);
        }
        if self.walks.step_cost > 0 {
            if self.way != FORWARDS {
                self.walk_on(successors);
            }
            self.canonical(&successors.keys, &mut successors.canonical);
            return Ok(());
        }
        let walks = &*self.walks;
        for (key, &parent) in successors.keys.chunks_exact(width).zip(&successors.parents) {
            let ((covered, agent), [was_covered, region]) =
                (walks.read(key, |_| {}), self.regions[parent as usize]);
            let region = match [was_covered - covered, covered - was_covered]
                .map(|spots| (spots.count(), spots.first()))
            {
                [(1, Some(from)), (1, Some(to))] => {
                    walks.floor.region_after(region, [from, to], agent, covered)
                }
                _ => walks.floor.region(agent, covered),
            };
            walks.push_canonical(key, region, &mut successors.canonical);
        }
        Ok(())
    }

    fn goals(&mut self, keys: &[u64], goals: &mut Vec<u32>) {
        self.effects.goals(keys, goals);
    }

    fn canonical(&mut self, keys: &[u64], canonical: &mut Vec<u64>) {
        let walks = &*self.walks;
        canonical.clear();
        if walks.step_cost == 0 {
            for key in keys.chunks_exact(walks.task.compiled.layout.width) {
                let (covered, agent) = walks.read(key, |_| {});
                walks.push_canonical(key, walks.floor.region(agent, covered), canonical);
            }
        } else if let Some((group, _)) = walks.group {
            group.canonical(keys, canonical);
        }
    }

    fn unfold(&mut self, path: Vec<u64>) -> Result<Vec<u64>, Limit> {
        let (walks, mut successors) = (Arc::clone(&self.walks), Successors::default());
        let width = walks.task.compiled.layout.width;
        let mut whole = path[..width].to_vec();
        for (from, to) in path.chunks_exact(width).zip(path.chunks_exact(width).skip(1)) {
            self.expand(from, None, &mut successors)?;
            let ways = successors.keys.chunks_exact(width).zip(&successors.costs).zip(&self.tried);
            let (_, &tried) = ways
                .filter(|way| way.0.0 == to)
                .min_by_key(|way| way.0.1)
                .expect("the states are neighbours");
            let end = walks.read(&self.before[tried as usize * width..], |_| {}).1;
            let (covered, mut agent) = walks.read(from, |_| {});
            let rings: Vec<_> = walks
                .floor
                .rings(single(end), covered)
                .take_while(|ring| !ring.contains(agent))
                .collect();
            for &ring in rings.iter().rev() {
                agent = (ring & walks.floor.beside(agent)).first().expect("the walk is possible");
                let start = whole.len();
                whole.extend(from);
                walks.agent.1.set(&mut whole[start..], walks.codes[agent as usize]);
            }
            whole.extend(to);
        }
        Ok(whole)
    }
}
