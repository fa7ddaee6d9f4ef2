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
mod window;

use self::flood::Flood;
use self::layout::Layout;
use crate::model::Query;
use crate::search::job::{Engine, Finding, Halt, Job};
use crate::task::Features;
use crate::task::schema::{self, Plane, Planes, Portals, Schemas};

/// What a layout was made for: the mechanics, the flat cost, the size of a rare set, and the planes
/// that the starts and the portals lead to.
type Purpose = (u64, Option<u64>, u32, Vec<Plane>);

#[derive(Default)]
pub struct BitPlanes {
    /// The layout is `None` if the rules have no schemas.
    kept: Option<(Purpose, Option<Layout>)>,
    flood: Flood,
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
        let rare = model.size().area() / tuning.cells_per_portal;
        loop {
            let purpose = (model.mechanics.id, flat_cost, rare, planes.iter().cloned().collect());
            self.kept.take_if(|(kept, layout)| {
                let suits = |layout: &Layout| layout.schemas.assumptions.hold(&model);
                *kept != purpose || !layout.as_ref().is_some_and(suits)
            });
            let (_, layout) = self.kept.get_or_insert_with(|| {
                (purpose, Schemas::new(&model, &planes, flat_cost, rare).and_then(Layout::new))
            });
            let Some(layout) = layout else {
                return Err(Halt::Declined(
                    "the rules are not a small pattern round the piece".into(),
                ));
            };
            let (schemas, mut more) = (&layout.schemas, Planes::default());
            let Some(portals) = Portals::new(&model, schemas, &mut more, flat_cost, 64 * rare)
            else {
                return Err(Halt::Declined("too many moves jump".into()));
            };
            if more.len() <= schemas.planes.len() {
                return search::solve(job, layout, &portals, &mut self.flood, &starts);
            }
            planes = more;
        }
    }
}
