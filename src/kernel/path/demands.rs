//! What a path must be like on one board: where it starts and ends, and what its trail covers.

use super::reading::Reading;
use super::stage::places;
use crate::board::{Bits, CellSet};
use crate::model::Model;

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
    /// `None` if no path can meet them. `open` is where the piece may rest.
    pub fn new(model: &Model, reading: &Reading, open: &CellSet) -> Option<Self> {
        let mut usable = open.clone();
        if reading.slides {
            usable = model.size().everywhere().minus(model.walls());
        }
        let (mut required, mut length, mut quotas) = (CellSet::default(), (1, u32::MAX), vec![]);
        for tally in &reading.tallies {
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
        let resting = open.intersection(&usable);
        let starts = match model.pieces {
            [piece] => resting.intersection(&CellSet::single(piece.anchor)),
            _ => resting.intersection(&model.fixed[model.logic.supplies[0].within]),
        };
        let ends = places(model, resting, &reading.ending);
        let room = usable.count();
        let possible = !starts.is_empty()
            && !ends.is_empty()
            && required.is_subset(&usable)
            && length.0.max(required.count()) <= length.1.min(room);
        if length.0 == room {
            (required, length.0) = (usable.clone(), 1);
        }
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
