//! The kernel for one piece on a board of any size. Its operator schemas repeat at every place, so
//! hundreds of states take an edge in one vector operation.

mod breadth_first;
mod dense;
mod flood;
mod history;
mod layout;
mod potential;
mod retrace;
mod search;
mod shifts;
mod stencil;
mod tiles;
mod tiling;
mod whole;
mod window;

use self::flood::Flood;
use self::layout::Layout;
use self::whole::{Dijkstra, Fronts, Runs};
use crate::model::{Model, MoveRule, Query};
use crate::search::job::{Engine, Finding, Halt, Job};
use crate::search::tuning::Tuning;
use crate::task::Features;
use crate::task::schema::{self, Plane, Planes, Portals, Schemas};

/// The most planes that are all worked out before a search.
const MOST_PLANES: u64 = 1 << 12;

/// What a method was chosen for: the mechanics, the flat cost, the size of a rare set, and the planes
/// that the starts and the portals lead to.
type Purpose = (u64, Option<u64>, u32, Vec<Plane>);

#[derive(Default)]
pub struct BitPlanes {
    kept: Option<(Purpose, Method)>,
    flood: Flood,
    fronts: Fronts,
}

enum Method {
    Tiles(Box<Layout>),
    Arrays(Box<(Runs, Dijkstra)>),
    /// The schemas are kept for what they assumed.
    Neither(Box<Schemas>),
}

impl Method {
    /// Every visit to a tile takes all the planes, and each cost has levels of its own.
    fn new(model: &Model, schemas: Schemas, tuning: &Tuning) -> Self {
        let mut costs: Vec<u64> = schemas.edges.keys().map(|edge| edge.cost).collect();
        costs.sort_unstable();
        costs.dedup();
        let is_simple =
            valuations(model) <= tuning.tiled_valuations && costs.len() <= tuning.tiled_costs;
        let schemas = if is_simple && Layout::suits(&schemas, model) {
            schemas
        } else {
            match Runs::new(schemas) {
                Ok(runs) if runs.room(model.size()) <= tuning.dense_states => {
                    return Self::Arrays((runs, Dijkstra::default()).into());
                }
                Ok(runs) => runs.schemas,
                Err(schemas) => *schemas,
            }
        };
        if Layout::suits(&schemas, model) {
            Self::Tiles(Layout::new(schemas).into())
        } else {
            Self::Neither(schemas.into())
        }
    }

    fn schemas(&mut self) -> &mut Schemas {
        match self {
            Self::Tiles(layout) => &mut layout.schemas,
            Self::Arrays(arrays) => &mut arrays.0.schemas,
            Self::Neither(schemas) => schemas,
        }
    }
}

/// How many values the vars can have together.
fn valuations(model: &Model) -> u64 {
    let ranges = model.logic.vars.iter().filter_map(|var| var.slot.range());
    ranges.map(|(low, high)| high.abs_diff(low).saturating_add(1)).fold(1, u64::saturating_mul)
}

impl Engine for BitPlanes {
    fn name(&self) -> &'static str {
        "bit planes"
    }

    fn supports(&self) -> Features {
        Features::EVALUATED
            | Features::TRANSITIONS
            | Features::WANDERS
            | Features::JUMPS
            | Features::STAYS
            | Features::SUPPLIES
            | Features::NUMBER_VARS
            | Features::ONE_WAY
            | Features::FENCES
            | Features::WRAPS
    }

    fn solve(&mut self, job: &mut Job) -> Finding {
        let (model, tuning) = (job.model, &job.budget.tuning);
        if let Some(reason) = schema::obstacle(&model) {
            return Err(Halt::Declined(reason.into()));
        }
        let (mut planes, starts) = schema::starts(&model, job.budget)?;
        // Other queries ignore costs, but a solution that is shown should not ramble.
        let is_shortest = matches!(model.logic.query, Query::Shortest);
        let flat_cost = (!is_shortest).then_some(job.wants_routes().into());
        let area = model.size().area();
        let rare = (area / tuning.cells_per_portal).max(tuning.few_portals.min(area / 16));
        let is_bounded = valuations(&model) <= MOST_PLANES;
        if (valuations(&model) > tuning.tiled_valuations || model.logic.wraps)
            && area <= tuning.front_cells
            && let Some(finding) = self.fronts.solve(job, (&planes, &starts), rare, is_bounded)
        {
            return finding;
        }
        let ports_vars = |rule: &MoveRule| rule.action.targets().is_some() && !rule.set.is_empty();
        if valuations(&model) <= Layout::MOST_PLANES as u64
            && model.logic.moves.iter().any(ports_vars)
        {
            schema::add_every_plane(&model, &mut planes);
        }
        let most = if is_bounded { MOST_PLANES as usize } else { Layout::MOST_PLANES };
        loop {
            let purpose = (model.mechanics.id, flat_cost, rare, planes.iter().cloned().collect());
            self.kept.take_if(|(kept, method)| {
                *kept != purpose || !method.schemas().assumptions.hold(&model)
            });
            let (_, method) = self.kept.get_or_insert_with(|| {
                let mut schemas = Schemas::new(flat_cost, rare);
                match schemas.close(&model, &planes, most) {
                    Some(()) => (purpose, Method::new(&model, schemas, tuning)),
                    None => (purpose, Method::Neither(schemas.into())),
                }
            });
            if let Method::Neither(_) = method {
                return Err(Halt::Declined(
                    "the rules are not a small pattern round the piece".into(),
                ));
            }
            let (schemas, mut more) = (method.schemas(), Planes::default());
            schemas.masks.forget_board();
            let tries = rare.saturating_mul(64.max(8 * schemas.planes.len() as u32));
            let Some(portals) = Portals::new(&model, schemas, &mut more, tries) else {
                return Err(Halt::Declined("too many moves jump".into()));
            };
            if more.len() <= schemas.planes.len() {
                return match method {
                    Method::Tiles(layout) => {
                        search::solve(job, layout, &portals, &mut self.flood, &starts)
                    }
                    Method::Arrays(arrays) => arrays.1.solve(job, &arrays.0, &portals, &starts),
                    Method::Neither(_) => unreachable!("the task was declined"),
                };
            }
            planes = more;
        }
    }
}
