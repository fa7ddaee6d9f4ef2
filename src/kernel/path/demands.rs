//! What a path must be like on one board: where it starts and ends, and what its trail covers.

use super::conditions::Conditions;
use crate::board::{Bits, Cell, CellSet};
use crate::model::{Cells, Evaluator, Model, Placement, Scene, Tally, Truth};
use crate::task::ground::show_pieces;

/// The trail has from `low` to `high` cells of the region.
#[derive(Clone)]
pub struct Quota {
    pub region: CellSet,
    pub low: u32,
    pub high: u32,
}

#[derive(Clone)]
pub struct Demands {
    /// The cells that a path may enter.
    pub usable: CellSet,
    pub starts: CellSet,
    pub ends: CellSet,
    /// The cells that the trail must have.
    pub required: CellSet,
    /// The least and most cells that the trail may have; `u32::MAX` if there is no most.
    pub length: (u32, u32),
    pub quotas: Vec<Quota>,
}

impl Demands {
    /// `None` if no path can meet them.
    pub fn new(model: &Model, conditions: &Conditions) -> Option<Self> {
        let mut usable = open_cells(model, conditions);
        let (mut required, mut length, mut quotas) =
            (CellSet::default(), (1, u32::MAX), Vec::<Quota>::new());
        for tally in &conditions.tallies {
            let region = tally.region.map(|region| usable.intersection(&model.fixed[region]));
            let region = region.unwrap_or_else(|| usable.clone());
            let (size, (low, high)) = (region.count(), tally.bounds(model));
            if low > high.min(size.into()) {
                return None;
            }
            let (low, high) = (low.max(0) as u32, (high as u32).min(size));
            if low == size {
                required = required.union(&region);
            } else if high == 0 {
                usable = usable.minus(&region);
            } else if region == usable {
                length = (length.0.max(low), length.1.min(high));
            } else if low > 0 || high < size {
                quotas.push(Quota { region, low, high });
            }
        }
        let starts = match model.pieces {
            [piece] => usable.intersection(&CellSet::single(piece.anchor)),
            _ => usable.intersection(&model.fixed[model.logic.supplies[0].within]),
        };
        let ends = places(model, usable.clone(), &conditions.ending);
        let room = usable.count();
        let possible = !starts.is_empty()
            && !ends.is_empty()
            && required.is_subset(&usable)
            && length.0.max(required.count()) <= length.1.min(room);
        if length.0 == room {
            (required, length.0) = (usable.clone(), 1);
        }
        // A quota on cells that are all required is met, or not, whatever the path.
        let mut settled =
            quotas.extract_if(.., |quota| quota.region.intersection(&usable).is_subset(&required));
        let possible = possible
            && settled.all(|quota| {
                (quota.low..=quota.high).contains(&quota.region.intersection(&usable).count())
            });
        drop(settled);
        length.1 = if length.1 >= room { u32::MAX } else { length.1 };
        possible.then_some(Self { usable, starts, ends, required, length, quotas })
    }

    /// Whether the trail must have every usable cell.
    pub fn is_tour(&self) -> bool {
        self.required == self.usable
    }

    /// Whether any trail that has the required cells will do.
    pub fn is_unmetered(&self) -> bool {
        self.length == (1, u32::MAX) && self.quotas.is_empty()
    }

    /// Whether any trail at all will do.
    pub fn is_free(&self) -> bool {
        self.is_unmetered() && self.required.is_empty()
    }
}

/// Where the piece may rest.
pub fn open_cells(model: &Model, conditions: &Conditions) -> CellSet {
    places(model, model.size().everywhere().minus(model.walls()), &conditions.resting)
}

/// Those of `cells` on which the piece meets conditions that read nothing but its place.
fn places(model: &Model, mut cells: CellSet, conditions: &[Truth]) -> CellSet {
    let kind = model.mechanics.form(0).kind;
    let is_piece = |cells: &Cells| matches!(cells, Cells::Kinds(kinds) if kinds.contains(&kind));
    for condition in conditions {
        let tally = Tally::of(condition).filter(|tally| is_piece(&tally.subject));
        cells = if let Some(tally @ Tally { region: Some(region), .. }) = tally {
            let ((low, high), region) = (tally.bounds(model), &model.fixed[region]);
            match [0, 1].map(|inside| (low..=high).contains(&inside)) {
                [true, true] => cells,
                [true, false] => cells.minus(region),
                [false, true] => cells.intersection(region),
                [false, false] => CellSet::default(),
            }
        } else {
            let (evaluator, mut scene) =
                (Evaluator::borrowing(model.board, model.fixed), Scene::default());
            let meets = |&anchor: &Cell| {
                show_pieces(model, &mut scene, &[Placement { anchor, form: 0 }]);
                evaluator.holds(condition, &scene)
            };
            cells.cells().filter(meets).collect()
        };
    }
    cells
}
