//! The goal of an agent and its loads, taken apart.

use super::yard::Cast;
use crate::board::{Bits, CellSet};
use crate::model::{Model, Truth};
use crate::search::graph::grounding::{Demand, mentions};

pub(super) struct Aim<'a> {
    /// At least `least` loads must be on these.
    pub targets: CellSet,
    pub least: usize,
    /// Where the agent must end, if that matters.
    pub exits: Option<CellSet>,
    /// The other conditions, which are about the loads alone.
    pub rest: Vec<&'a Truth>,
}

impl<'a> Aim<'a> {
    /// `None` if a condition about the agent says more than where it ends.
    pub fn of(model: &Model<'a>, cast: Cast) -> Option<Self> {
        let agent = model.mechanics.form(cast.agent).kind;
        let mut aim = Self { targets: CellSet::default(), least: 0, exits: None, rest: Vec::new() };
        let mut firmest = None;
        for condition in model.logic.goal.conjuncts() {
            match Demand::of(model, condition) {
                Some(demand) if demand.least == 0 => {}
                Some(Demand { kinds, region, least: 1, pieces: 1 }) if kinds.contains(&agent) => {
                    aim.exits =
                        Some(aim.exits.map_or(region.clone(), |old| old.intersection(&region)));
                }
                _ if mentions(condition, agent) => return None,
                Some(demand) if demand.least == demand.pieces && demand.least == aim.least => {
                    aim.targets = aim.targets.intersection(&demand.region);
                }
                Some(demand)
                    if demand.least > aim.least && demand.pieces + 1 == model.pieces.len() =>
                {
                    (aim.targets, aim.least) = (demand.region, demand.least);
                    aim.rest.extend(firmest.replace(condition));
                }
                _ => aim.rest.push(condition),
            }
        }
        Some(aim)
    }
}
