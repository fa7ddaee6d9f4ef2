//! A model seen as tiles that step into gaps along the edges of a graph.

use indexmap::IndexSet;

use crate::board::{Bits, Cell, Size, Symmetry, Words};
use crate::model::{FormId, Gait, Model};
use crate::search::graph::arithmetic::common_unit;
use crate::search::graph::grounding::{Demand, Grounding};

/// A set of spots. A spot is the rank of a cell among those that are not walls.
pub(super) type Spots = Words<4>;

/// What a spot holds in place of a tile.
pub(super) const GAP: u8 = u8::MAX;
const MAX_SPOTS: usize = 256;
const MAX_EDGES: usize = 1 << 13;

/// All that a board has but the order of its tiles. Tiles are numbered in the order of their forms.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Layout {
    pub size: Size,
    /// The cell of each spot.
    pub cells: Vec<Cell>,
    pub forms: Vec<FormId>,
    /// For each tile, the spots on which a goal may have it.
    pub homes: Vec<Spots>,
    /// The ways, from and to, that some tile may step. Sorted.
    pub edges: Vec<[u8; 2]>,
    /// By edge and tile, in units; 0 if that tile may not.
    pub costs: Vec<u8>,
    pub unit: u64,
    /// For each spot, those that an edge joins it to in either direction.
    pub neighbours: Vec<Vec<u8>>,
    /// For each spot, the edges that end on it and where they begin.
    pub entering: Vec<Vec<(u16, u8)>>,
    /// Whether no rule is left as a predicate, so that the homes are the goal.
    pub is_complete: bool,
}

impl Layout {
    /// Whether the model is worth a closer look.
    pub fn may_suit(model: &Model) -> bool {
        let (spots, tiles) = (model.size().area() - model.walls().count(), model.pieces.len());
        let gaps = spots as usize - tiles;
        let steps_once = |gait| gait == Gait::Step || gaps == 1;
        spots as usize <= MAX_SPOTS
            && (1..=tiles / 2).contains(&gaps)
            && model.logic.moves.iter().all(|rule| steps_once(rule.gait()))
            && model
                .mechanics
                .transitions
                .iter()
                .all(|t| t.removes.len() == 1 && t.needs.len() == 1)
    }

    pub fn new(model: &Model, grounding: &mut Grounding) -> Result<Self, &'static str> {
        let cells: Vec<Cell> = model.size().everywhere().minus(model.walls()).cells().collect();
        let forms = forms(model);
        let (homes, goal_is_homes) = homes(model, &cells, &forms);
        if 2 * homes.iter().filter(|home| home.count() as usize * 2 <= cells.len()).count()
            < forms.len()
        {
            return Err("the goal places too few of the pieces");
        }
        let steps = steps(model, grounding, &cells, &forms)?;
        let unit = common_unit(steps.iter().map(|step| step.2));
        let mut edges: Vec<[u8; 2]> = steps.iter().map(|step| step.0).collect();
        edges.dedup();
        if edges.len() > MAX_EDGES || steps.iter().any(|step| step.2 == 0 || step.2 / unit > 16) {
            return Err("the moves are too many, free, or of very unequal cost");
        }
        let mut costs = vec![0; edges.len() * forms.len()];
        let by_edge = costs.chunks_mut(forms.len()).zip(steps.chunk_by(|a, b| a.0 == b.0));
        for (costs, steps) in by_edge {
            for &(_, tile, cost) in steps.iter().rev() {
                costs[tile] = (cost / unit) as u8;
            }
        }
        let mut joined = vec![IndexSet::<u8, foldhash::fast::FixedState>::default(); cells.len()];
        let mut entering = vec![Vec::new(); cells.len()];
        for (edge, &[from, to]) in edges.iter().enumerate() {
            entering[usize::from(to)].push((edge as u16, from));
            joined[usize::from(from)].insert(to);
            joined[usize::from(to)].insert(from);
        }
        let neighbours = joined.into_iter().map(Vec::from_iter).collect();
        let is_complete = goal_is_homes && grounding.state_prunes.is_empty();
        let size = model.size();
        Ok(Self {
            size,
            cells,
            forms,
            homes,
            edges,
            costs,
            unit,
            neighbours,
            entering,
            is_complete,
        })
    }

    pub fn spots(&self) -> usize {
        self.cells.len()
    }

    pub fn tiles(&self) -> usize {
        self.forms.len()
    }

    pub fn has_one_gap(&self) -> bool {
        self.spots() == self.tiles() + 1
    }

    pub fn costs_on(&self, edge: usize) -> &[u8] {
        &self.costs[edge * self.tiles()..][..self.tiles()]
    }

    pub fn edge(&self, from: u8, to: u8) -> Option<usize> {
        self.edges.binary_search(&[from, to]).ok()
    }

    /// The spots that a goal may leave free: all but those that are some tile's only home.
    pub fn vacant_at_goal(&self) -> Spots {
        let sole = self.homes.iter().filter(|home| home.count() == 1);
        sole.fold(first_spots(self.spots()), |vacant, &home| vacant - home)
    }

    /// The tile on each spot of the model's start.
    pub fn start(&self, model: &Model) -> Vec<u8> {
        let mut pieces = model.pieces.to_vec();
        pieces.sort_unstable_by_key(|piece| (piece.form, piece.anchor));
        let mut tiles = vec![GAP; self.spots()];
        for (tile, piece) in pieces.iter().enumerate() {
            tiles[self.cells.partition_point(|&cell| cell < piece.anchor)] = tile as u8;
        }
        tiles
    }

    /// The steps between each two spots, ignoring directions and tiles.
    pub fn distances_from(&self, spot: usize) -> Vec<Option<u8>> {
        let (mut distances, mut queue) = (vec![None; self.spots()], vec![(spot, 0u8)]);
        distances[spot] = Some(0);
        let mut done = 0;
        while let Some(&(at, distance)) = queue.get(done) {
            for next in self.neighbours[at].iter().map(|&next| usize::from(next)) {
                if distances[next].is_none() {
                    distances[next] = Some(distance + 1);
                    queue.push((next, distance + 1));
                }
            }
            done += 1;
        }
        distances
    }

    /// The layout's image, if turning the board and renaming the tiles leaves it as it is.
    pub fn image(&self, by: Symmetry) -> Option<Image> {
        let turn = |&cell| self.cells.binary_search(&by.apply_to_cell(self.size, cell)).ok();
        let spots = by.fits(self.size).then_some(self.cells.iter().map(turn))?;
        let spots: Vec<u8> = spots.map(|spot| Some(spot? as u8)).collect::<Option<_>>()?;
        let mut tiles: Vec<u8> = Vec::new();
        for home in &self.homes {
            let mut turned = Spots::default();
            home.cells().for_each(|spot| turned.insert(spots[spot as usize].into()));
            let fits =
                |&tile: &u8| self.homes[usize::from(tile)] == turned && !tiles.contains(&tile);
            tiles.push((0..self.tiles() as u8).find(fits)?);
        }
        for (edge, ends) in self.edges.iter().enumerate() {
            let [from, to] = ends.map(|end| spots[usize::from(end)]);
            let turned = self.costs_on(self.edge(from, to)?);
            let costs = tiles.iter().map(|&tile| &turned[usize::from(tile)]);
            costs.eq(self.costs_on(edge)).then_some(())?;
        }
        Some(Image { spots, tiles })
    }
}

/// Where a symmetry of the layout takes each spot and each tile.
pub(super) struct Image {
    pub spots: Vec<u8>,
    pub tiles: Vec<u8>,
}

/// The form of each tile.
pub(super) fn forms(model: &Model) -> Vec<FormId> {
    let mut forms: Vec<FormId> = model.pieces.iter().map(|piece| piece.form).collect();
    forms.sort_unstable();
    forms
}

fn first_spots(count: usize) -> Spots {
    Spots::from_set(&crate::board::CellSet::range(0..count as u32))
}

/// The homes of each tile, and whether they are the whole goal.
fn homes(model: &Model, cells: &[Cell], forms: &[FormId]) -> (Vec<Spots>, bool) {
    let (mut homes, mut is_whole) = (vec![first_spots(cells.len()); forms.len()], true);
    for condition in model.logic.goal.conjuncts() {
        match Demand::of(model, condition) {
            Some(demand) if demand.least == demand.pieces => {
                let of_kind = |form| demand.kinds.contains(&model.mechanics.form(form).kind);
                for (home, _) in homes.iter_mut().zip(forms).filter(|(_, form)| of_kind(**form)) {
                    let outside =
                        (0..).zip(cells).filter(|(_, cell)| !demand.region.contains(**cell));
                    outside.for_each(|(spot, _)| home.remove(spot));
                }
            }
            demand => is_whole &= demand.is_some_and(|demand| demand.least == 0),
        }
    }
    (homes, is_whole)
}

/// An edge, a tile that may take it, and the cost.
type Step = ([u8; 2], usize, u64);

/// Sorted.
fn steps(
    model: &Model,
    grounding: &mut Grounding,
    cells: &[Cell],
    forms: &[FormId],
) -> Result<Vec<Step>, &'static str> {
    let (mut steps, mut are_steps) = (Vec::new(), true);
    for (tile, &form) in forms.iter().enumerate() {
        for (from, &anchor) in cells.iter().enumerate() {
            grounding.moves_of(crate::model::Placement { anchor, form }, |step| {
                let to = cells.partition_point(|&cell| cell < step.needs[0]);
                are_steps &=
                    matches!(step.added[..], [new] if (new.anchor, new.form) == (cells[to], form));
                steps.push(([from as u8, to as u8], tile, step.cost));
            });
        }
        if !are_steps || steps.len() > (tile + 1) * MAX_EDGES.min(16 * model.pieces.len()) {
            return Err("a move is not one of a few steps of one piece");
        }
    }
    steps.sort_unstable();
    Ok(steps)
}
