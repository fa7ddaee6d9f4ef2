//! The task as seen by one-cell tiles that step into gaps along the edges of a graph. Every other
//! piece is gone, and so is every guard.

use indexmap::IndexSet;

use crate::board::{Bits, Cell, CellSet, Size, Symmetry, Words};
use crate::guidance::GroundTask;
use crate::guidance::arithmetic::common_unit;
use crate::model::FormId;
use crate::search::Reason;
use crate::task::ground::Listed;

/// A set of spots. A spot is the rank of a cell among those that a piece can cover.
pub type Spots = Words<4>;

/// What a spot holds in place of a tile.
pub const GAP: u8 = u8::MAX;
const MAX_SPOTS: usize = 256;
/// In units. A dearer move is taken to cost this.
const MAX_COST: u64 = 16;
const MAX_EDGES: usize = 1 << 13;

/// All that a board has but the order of its tiles. Tiles are numbered in the order of their forms.
#[derive(Clone, PartialEq, Eq)]
pub struct Tiles {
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
    pub entering: Vec<Entering>,
    /// Whether the edges are all the rules, and the homes all the goal.
    pub is_complete: bool,
    /// Whether every piece is a tile.
    are_all: bool,
}

impl Tiles {
    pub fn new(ground_task: GroundTask) -> Result<Self, Reason> {
        let GroundTask { compiled, ground, goal, .. } = ground_task;
        let (model, population) = (&compiled.model, &compiled.grounder.population);
        let covered: CellSet = ground.placements().flat_map(|piece| model.cells(piece)).collect();
        let cells: Vec<Cell> = covered.cells().collect();
        if cells.len() > MAX_SPOTS {
            return Err("the pieces have too many places".into());
        }
        let spot = |cell: Cell| cells.partition_point(|&other| other < cell) as u8;
        let is_tile = |form| {
            population.constant(form).is_some() && model.mechanics.form(form).shape.area() == 1
        };
        let counted = (0..goal.forms.len() as FormId).filter(|&form| is_tile(form));
        let forms: Vec<_> = counted
            .flat_map(|form| (0..population.constant(form).unwrap_or(0)).map(move |_| form))
            .collect();
        let home = |&form: &FormId| {
            let allowed = &goal.forms[form as usize].allowed;
            let is_anywhere =
                ground.anchors[form as usize].is_subset(allowed) && allowed.count() > 1;
            Spots::from_set(
                &if is_anywhere { &covered } else { allowed }
                    .cells()
                    .map(|cell| spot(cell).into())
                    .collect(),
            )
        };
        let homes: Vec<Spots> = forms.iter().map(home).collect();
        let placed = homes.iter().filter(|home| home.count() as usize * 2 <= cells.len()).count();
        let is_crowded = 2 * cells.len() <= 3 * forms.len();
        if placed < 2
            || 2 * placed < forms.len()
            || !is_crowded && forms.windows(2).any(|pair| pair[0] == pair[1])
        {
            return Err("the goal gives too few pieces a place of their own".into());
        }
        let mut steps = Vec::new();
        for Listed { operator, .. } in &ground.operators {
            let [gone, come] =
                operator.changes().map(Iterator::collect::<smallvec::SmallVec<[_; 2]>>);
            match (&gone[..], &come[..]) {
                _ if !gone.iter().any(|piece| is_tile(piece.form)) => {}
                ([from], [to]) if operator.cost > 0 => {
                    let alike = (forms.partition_point(|&form| form < from.form)..)
                        .take_while(|&tile| forms.get(tile) == Some(&from.form));
                    steps.extend(
                        alike.map(|tile| {
                            ([spot(from.anchor), spot(to.anchor)], tile, operator.cost)
                        }),
                    );
                }
                _ => {
                    return Err(ground_task
                        .blame(operator, "it moves a tile for nothing, or with another piece"));
                }
            }
        }
        steps.sort_unstable();
        let unit = common_unit(steps.iter().map(|step| step.2));
        let mut edges: Vec<[u8; 2]> = steps.iter().map(|step| step.0).collect();
        edges.dedup();
        if edges.len() > MAX_EDGES {
            return Err("there are too many moves".into());
        } else if edges.is_empty() || cells.len() <= forms.len() {
            return Err("no tile can move".into());
        }
        let mut costs = vec![0; edges.len() * forms.len()];
        let by_edge = costs.chunks_mut(forms.len()).zip(steps.chunk_by(|a, b| a.0 == b.0));
        for (costs, steps) in by_edge {
            for &(_, tile, cost) in steps.iter().rev() {
                costs[tile] = (cost / unit).min(MAX_COST) as u8;
            }
        }
        let (neighbours, entering) = adjacency(cells.len(), &edges);
        let is_step = |listed: &Listed| {
            listed.operator.residue.is_empty()
                && listed.stoppers.is_empty()
                && (listed.operator.removed.len(), listed.needs.count()) == (1, 1)
        };
        let is_complete = goal.is_only_anchors && ground.operators.iter().all(is_step);
        let are_all = (0..goal.forms.len() as FormId).all(is_tile);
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
            are_all,
        })
    }

    pub fn spots(&self) -> usize {
        self.cells.len()
    }

    pub fn len(&self) -> usize {
        self.forms.len()
    }

    pub fn has_one_gap(&self) -> bool {
        self.are_all && self.spots() == self.len() + 1
    }

    pub fn costs_on(&self, edge: usize) -> &[u8] {
        &self.costs[edge * self.len()..][..self.len()]
    }

    pub fn edge(&self, from: u8, to: u8) -> Option<usize> {
        self.edges.binary_search(&[from, to]).ok()
    }

    /// The spots that a goal may leave free: all but those that are some tile's only home.
    pub fn vacant_at_goal(&self) -> Spots {
        let sole = self.homes.iter().filter(|home| home.count() == 1);
        sole.fold(first_spots(self.spots()), |vacant, &home| vacant - home)
    }

    /// The tile on each spot of a state.
    pub fn arrangement(&self, layout: &crate::exec::layout::Layout, key: &[u64]) -> Vec<u8> {
        let (mut pieces, mut tiles) = (Vec::new(), vec![GAP; self.spots()]);
        layout.pieces(key, &mut pieces);
        for (tile, piece) in
            pieces.iter().filter(|piece| self.forms.contains(&piece.form)).enumerate()
        {
            tiles[self.spot(piece.anchor)] = tile as u8;
        }
        tiles
    }

    pub fn spot(&self, cell: Cell) -> usize {
        self.cells.partition_point(|&other| other < cell)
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

    /// The task's image, if turning the board and renaming the tiles leaves it as it is.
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
            tiles.push((0..self.len() as u8).find(fits)?);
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

/// Where a symmetry of the task takes each spot and each tile.
pub struct Image {
    pub spots: Vec<u8>,
    pub tiles: Vec<u8>,
}

/// The edges that end on a spot, and where they begin.
type Entering = Vec<(u16, u8)>;

fn adjacency(spots: usize, edges: &[[u8; 2]]) -> (Vec<Vec<u8>>, Vec<Entering>) {
    let mut joined = vec![IndexSet::<u8, foldhash::fast::FixedState>::default(); spots];
    let mut entering = vec![Vec::new(); spots];
    for (edge, &[from, to]) in edges.iter().enumerate() {
        entering[usize::from(to)].push((edge as u16, from));
        joined[usize::from(from)].insert(to);
        joined[usize::from(to)].insert(from);
    }
    (joined.into_iter().map(Vec::from_iter).collect(), entering)
}

fn first_spots(count: usize) -> Spots {
    Spots::from_set(&crate::board::CellSet::range(0..count as u32))
}
