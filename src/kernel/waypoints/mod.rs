//! The kernel for a lone cell whose vars change at few places, such as keys, switches and coins.
//!
//! The vars are the bits of a [`word`], and each move needs a cube of them. A *waypoint* is a change
//! of the word with the cell where it leaves the piece. Between two waypoints the word stays the
//! same, so a walk is one *leg* that needs all the cubes on its way. The search sees only those.

mod cubes;
mod legs;
mod search;
mod terrain;
mod word;

use self::legs::Legs;
use self::search::Search;
use self::terrain::Terrain;
use super::path::has_lone_cell;
use super::without_loops;
use crate::model::{MoveRule, Placement, Position, Query, Reads};
use crate::search::job::{Engine, Finding, Halt, Job};
use crate::search::plain::Chooser;
use crate::search::replay::{Effects, Hop, Route};
use crate::task::Features;

#[derive(Default)]
pub struct Waypoints {
    search: Search,
}

impl Engine for Waypoints {
    fn name(&self) -> &'static str {
        "waypoints"
    }

    fn supports(&self) -> Features {
        Features::EVALUATED
            | Features::TRANSITIONS
            | Features::JUMPS
            | Features::STAYS
            | Features::NUMBER_VARS
            | Features::CELL_VARS
            | Features::ONE_WAY
            | Features::FENCES
            | Features::WRAPS
    }

    fn solve(&mut self, job: &mut Job) -> Finding {
        let (model, budget) = (job.model, job.budget);
        let bits = model.logic.vars.iter().map(|var| var.slot.range().map_or(64, word::bits_for));
        if bits.sum::<u32>() < budget.tuning.waypoint_bits.max(1) {
            return Err(declined("the vars are few"));
        } else if !has_lone_cell(&model) {
            return Err(declined("it is not about one moving piece of one cell"));
        } else if !matches!(model.logic.query, Query::Any | Query::Shortest) {
            return Err(declined("the query is not for one nearest goal"));
        } else if model.logic.moves.iter().any(counts_steps) {
            return Err(declined(terrain::RESTLESS));
        }
        let mut position = Position::new(&model);
        if position.start(model.pieces).is_err() {
            return Ok(None);
        }
        let terrain = Terrain::new(&model, &position.vars(), budget)?;
        let legs = Legs::new(&terrain, budget)?;
        job.acted("legs between waypoints", legs.count, "legs");
        job.acted_if_any("ordinary cells", terrain.ordinary, "cells not grounded");
        let least = self.search.run(job, &terrain, &legs)?;
        let route = || {
            let mut walk = vec![(model.pieces[0].anchor, terrain.word.first)];
            for (word, waypoint) in self.search.plan() {
                legs::walk(&terrain, word, waypoint, &mut walk);
            }
            let piece = |anchor| Placement { anchor, form: 0 };
            let hop = |pair: &[(u32, u64)]| Hop {
                effects: Some(
                    Effects { vars: Some(terrain.word.vars(pair[1].1)), ..Effects::default() }
                        .into(),
                ),
                ..Hop::between(&[piece(pair[0].0)], &[piece(pair[1].0)])
            };
            Route {
                marks: crate::model::Marks::default(),
                start: model.pieces.to_vec(),
                hops: without_loops(walk).windows(2).map(hop).collect(),
            }
        };
        let mut chooser = Chooser::default();
        let offered = least.map(|cost| chooser.offer(job, Vec::new(), cost, &route));
        chooser.finish(job, offered.transpose().map(drop))
    }
}

/// Whether a rule assigns the same wherever it is used, and may be used anywhere.
fn counts_steps(rule: &MoveRule) -> bool {
    !rule.set.is_empty()
        && Reads::NUMBER_VARS.contains(rule.reads)
        && rule.action.targets().is_none()
}

fn declined(why: &'static str) -> Halt {
    Halt::Declined(why.into())
}
