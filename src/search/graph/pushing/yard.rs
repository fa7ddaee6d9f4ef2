//! A model seen as an agent that walks about and shoves interchangeable loads.

use smallvec::SmallVec;

use super::aim::Aim;
use crate::board::{Bits, Cell, CellSet};
use crate::model::{Action, FormId, Gait, Model, Part, Placement, Symmetries};
use crate::search::graph::arithmetic::common_unit;
use crate::search::graph::grounding::{Grounded, Grounding};
use crate::search::job::Halt;

/// The number of a cell that the agent or a load can get to. Those for loads come first.
pub(super) type Spot = u32;

pub(super) const MAX_SPOTS: usize = 1000;
/// In units. It keeps every sum of distances far within 32 bits.
const MAX_COST: u64 = 200;

/// A move of the agent and one load, each from one spot to another.
#[derive(Clone)]
pub(super) struct Shove {
    pub agent: [Spot; 2],
    pub load: [Spot; 2],
    /// Every spot that it involves. No other load may be on one.
    pub touches: SmallVec<[Spot; 4]>,
    pub cost: u32,
}

/// The forms of the two sorts of piece.
#[derive(Clone, Copy)]
pub(super) struct Cast {
    pub agent: FormId,
    pub load: FormId,
}

pub(super) struct Yard {
    pub cast: Cast,
    /// The cell of each spot.
    pub cells: Vec<Cell>,
    /// How many spots a load can be on in a solution.
    pub live: usize,
    /// Each step of the agent alone. Each has its reverse.
    pub walks: Vec<[Spot; 2]>,
    pub walk_cost: u32,
    /// Each costs 1 or more.
    pub shoves: Vec<Shove>,
    pub unit: u64,
    pub agent: Spot,
    pub loads: Vec<Spot>,
    /// For each symmetry of the rules and of the loads' start but the identity, each spot's image.
    pub images: Vec<Vec<Spot>>,
}

impl Cast {
    pub fn of(model: &Model) -> Option<Self> {
        let Model { logic, mechanics, pieces, .. } = *model;
        let is_free = |rule: &crate::model::MoveRule| {
            rule.cost_range.1 == 0 && rule.reads.is_empty() && logic.prunes.is_empty()
        };
        let suits = |cast: &Self| {
            let census = |parts: &[Part]| {
                [cast.agent, cast.load].map(|form| parts.iter().filter(|p| p.form == form).count())
            };
            let keeps_pieces = mechanics.transitions.iter().all(|transition| {
                let [agents, loads] = census(&transition.removes);
                let is_plain = loads == 1 || transition.needs.len() == 1;
                agents == 1 && is_plain && census(&transition.adds) == [1, loads]
            });
            let load_kind = mechanics.form(cast.load).kind;
            let rules_suit = logic.moves.iter().all(|rule| match &rule.action {
                Action::Jump { kinds, .. } => !kinds.iter().any(|k| k.contains(&load_kind)),
                _ => {
                    rule.gait() == Gait::Step
                        || (rule.gait() != Gait::SlideUntilBlocked && is_free(rule))
                }
            });
            let at_most_one_load = mechanics.transitions.iter().all(|t| t.removes.len() <= 2);
            let agents = pieces.iter().filter(|piece| piece.form == cast.agent).count();
            agents == 1 && pieces.len() > 1 && keeps_pieces && at_most_one_load && rules_suit
        };
        let casts = [Self { agent: 0, load: 1 }, Self { agent: 1, load: 0 }];
        (mechanics.forms.len() == 2).then(|| casts.into_iter().find(suits))?
    }
}

type Numbering = indexmap::IndexSet<Cell, foldhash::fast::FixedState>;

/// The moves from every cell that the agent could get to if no load were in its way.
#[derive(Default)]
struct Survey {
    visited: Numbering,
    walks: Vec<([Cell; 2], u64)>,
    /// The cells of the agent and of the load, before and after.
    shoves: Vec<([[Cell; 2]; 2], Grounded)>,
}

impl Survey {
    fn new(
        model: &Model,
        grounding: &mut Grounding,
        cast: Cast,
        start: Cell,
    ) -> Result<Self, Halt> {
        let mut survey = Self::default();
        survey.visited.insert(start);
        let mut done = 0;
        while let Some(&anchor) = survey.visited.get_index(done) {
            let mut note = |found: Grounded| {
                let ends = |form| {
                    let cell =
                        |side: &[Placement]| Some(side.iter().find(|p| p.form == form)?.anchor);
                    Some([cell(&found.removed)?, cell(&found.added)?])
                };
                let agent = ends(cast.agent).expect("every move has the agent");
                survey.visited.insert(agent[1]);
                match ends(cast.load) {
                    None if agent[0] == agent[1] => {}
                    None => survey.walks.push((agent, found.cost)),
                    Some(load) => survey.shoves.push(([agent, load], found)),
                }
            };
            grounding.moves_of(Placement { anchor, form: cast.agent }, &mut note);
            for &index in &model.mechanics.leaving[cast.load as usize] {
                let agent = model.mechanics.transitions[index].removes[1].at;
                grounding.transition(index, model.size().position(anchor) - agent).map(&mut note);
            }
            done += 1;
            if survey.visited.len() > MAX_SPOTS || survey.walks.len() > 32 * MAX_SPOTS {
                return Err(Halt::Declined("the agent has too many places to go".into()));
            }
        }
        survey.walks.sort_unstable();
        survey.walks.dedup_by_key(|walk| walk.0);
        Ok(survey)
    }

    /// The cells that shoves lead to from `cells`, or (`from` being 1) come from.
    fn closure(&self, mut cells: CellSet, from: usize) -> CellSet {
        loop {
            let known = cells.count();
            for ([_, load], _) in self.shoves.iter().chain(self.shoves.iter().rev()) {
                if cells.contains(load[from]) {
                    cells.insert(load[1 - from]);
                }
            }
            if cells.count() == known {
                return cells;
            }
        }
    }

    /// The cost of every walk, if they all cost the same and can be taken back.
    fn walk_cost(&self, counts_costs: bool) -> Option<u64> {
        let cost = self.walks.first().filter(|_| counts_costs).map_or(0, |walk| walk.1);
        let is_plain = |&([from, to], its_cost): &([Cell; 2], u64)| {
            (its_cost == cost || !counts_costs)
                && self.walks.binary_search_by_key(&[to, from], |walk| walk.0).is_ok()
        };
        self.walks.iter().all(is_plain).then_some(cost)
    }
}

impl Yard {
    /// Unless it `counts_costs`, walks are free and shoves cost 1.
    pub fn new(
        model: &Model,
        grounding: &mut Grounding,
        (cast, aim): (Cast, &Aim),
        counts_costs: bool,
    ) -> Result<Self, Halt> {
        let placed = |form| model.pieces.iter().filter(move |p| p.form == form).map(|p| p.anchor);
        let start = placed(cast.agent).next().expect("there is an agent");
        let loads: CellSet = placed(cast.load).collect();
        let survey = Survey::new(model, grounding, cast, start)?;
        let walk_cost = survey.walk_cost(counts_costs);
        let walk_cost =
            walk_cost.ok_or(Halt::Declined("walks are one-way or of unequal cost".into()))?;
        let mut live = survey.closure(loads.clone(), 0);
        if aim.least == loads.count() as usize {
            live = live.intersection(&survey.closure(aim.targets.clone(), 1)).union(&loads);
        }
        let numbering: Numbering = live.cells().chain(survey.visited.iter().copied()).collect();
        let spot = |cell: Cell| numbering.get_index_of(&cell).map(|index| index as Spot);
        let known = |cell: Cell| spot(cell).expect("the cell has been numbered");
        let price = |found: &Grounded| if counts_costs { found.cost } else { 1 };
        let useful =
            || survey.shoves.iter().filter(|(ends, _)| ends[1].iter().all(|&c| live.contains(c)));
        let costs = || useful().map(|(_, found)| price(found));
        let unit = common_unit(costs().chain([walk_cost]));
        if numbering.len() > MAX_SPOTS || walk_cost / unit > MAX_COST {
            return Err(Halt::Declined("there are too many places, or walks cost too much".into()));
        } else if !costs().all(|cost| (1..=MAX_COST).contains(&(cost / unit))) {
            return Err(Halt::Declined(
                "a load is moved for nothing, or at a very unequal cost".into(),
            ));
        }
        let shoves = useful().map(|([agent, load], found)| Shove {
            agent: agent.map(known),
            load: load.map(known),
            touches: found
                .needs
                .iter()
                .chain([&agent[0], &load[0]])
                .filter_map(|&c| spot(c))
                .collect(),
            cost: (price(found) / unit) as u32,
        });
        Ok(Self {
            cast,
            live: live.count() as usize,
            walks: survey.walks.iter().map(|walk| walk.0.map(known)).collect(),
            walk_cost: (walk_cost / unit) as u32,
            shoves: shoves.collect(),
            unit,
            agent: known(start),
            loads: loads.cells().map(known).collect(),
            images: images(model, &loads, &survey.visited, &numbering),
            cells: numbering.into_iter().collect(),
        })
    }

    /// The spots among some cells.
    pub fn spots_in(&self, cells: &CellSet) -> impl Iterator<Item = Spot> {
        (0..).zip(&self.cells).filter(|(_, cell)| cells.contains(**cell)).map(|(spot, _)| spot)
    }

    pub fn placement(&self, spot: Spot, form: FormId) -> Placement {
        Placement { anchor: self.cells[spot as usize], form }
    }
}

fn images(
    model: &Model,
    loads: &CellSet,
    visited: &Numbering,
    spots: &Numbering,
) -> Vec<Vec<Spot>> {
    let size = model.size();
    let keeps_places = |by: crate::board::Symmetry| {
        by.fits(size)
            && loads.cells().all(|cell| loads.contains(by.apply_to_cell(size, cell)))
            && visited.iter().all(|&cell| visited.contains(&by.apply_to_cell(size, cell)))
    };
    if !crate::board::Symmetry::ALL[1..].iter().any(|&by| keeps_places(by)) {
        return Vec::new();
    }
    let maps = Symmetries::of(model).0.into_iter().skip(1).filter(|map| keeps_places(map.by));
    let image = |map: crate::model::Automorphism| {
        spots.iter().map(|&cell| Some(spots.get_index_of(&map.cell(cell))? as Spot)).collect()
    };
    maps.map(image).collect::<Option<_>>().unwrap_or_default()
}
