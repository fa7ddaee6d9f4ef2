//! The engine for one piece on a board of any size. The rules become a small network of planes and
//! edges that repeats at every place, and hundreds of states take an edge in one vector operation.

mod cases;
mod course;
mod dense;
mod flood;
mod guard;
mod history;
mod network;
mod plan;
mod retrace;
mod ripple;
mod slope;
mod stencil;
mod strokes;
mod tiles;
mod tiling;
mod window;

use indexmap::IndexSet;

use self::course::Course;
use self::flood::Flood;
use self::network::{Network, Node, Plane, middle};
use self::plan::Plan;
use crate::board::Bits;
use crate::model::{Action, Among, Model, Placement, Position, Query, Transition, VarSlot};
use crate::search::job::{Engine, Finding, Halt, Job};
use crate::task::Features;

/// What a course was compiled for: the mechanics, the fare, and the planes of the starts.
type Purpose = (u64, Option<u64>, Vec<Plane>);

#[derive(Default)]
pub struct Sweep {
    /// The course is `None` if the rules have no network.
    kept: Option<(Purpose, Option<Course>)>,
    flood: Flood,
}

impl Engine for Sweep {
    fn name(&self) -> &'static str {
        "sweep"
    }

    fn supports(&self) -> Features {
        Features::EVALUATED
            | Features::TRANSITIONS
            | Features::WANDERS
            | Features::STAYS
            | Features::SUPPLIES
            | Features::NUMBER_VARS
            | Features::ONE_WAY
    }

    fn solve(&mut self, job: &mut Job) -> Finding {
        let model = job.model;
        if let Some(reason) = obstacle(&model) {
            return Err(Halt::Declined(reason.into()));
        }
        let (planes, starts) = starts(job)?;
        // Other queries ignore costs, but a solution that is shown should not ramble.
        let is_shortest = matches!(model.logic.query, Query::Shortest);
        let fare = (!is_shortest).then_some(job.wants_routes().into());
        let purpose = (model.mechanics.id, fare, planes);
        self.kept.take_if(|(kept, course)| {
            let suits = |course: &Course| course.plan.network.assumptions.hold(&model);
            *kept != purpose || !course.as_ref().is_some_and(suits)
        });
        let (_, course) = self.kept.get_or_insert_with(|| {
            let plan = Network::new(&model, &purpose.2, fare).and_then(Plan::new);
            (purpose, plan.map(Course::new))
        });
        match course {
            Some(course) => course.solve(job, &mut self.flood, &starts),
            None => Err(Halt::Declined("the rules are not a small pattern round the piece".into())),
        }
    }
}

/// Why the model is not one for this engine.
fn obstacle(model: &Model) -> Option<&'static str> {
    let Model { logic, mechanics, .. } = model;
    let is_alone = match (model.pieces, &logic.supplies[..]) {
        ([], [supply]) => (supply.least, supply.most) == (1, 1),
        (pieces, supplies) => pieces.len() == 1 && supplies.is_empty(),
    };
    let keeps_one = |step: &Transition| {
        step.removes.len() > 1 || (step.removes.len(), step.adds.len()) == (1, 1)
    };
    if logic.moves.is_empty() {
        Some("there are no moves")
    } else if !is_alone || !mechanics.transitions.iter().all(keeps_one) {
        Some("there is not always exactly one piece")
    } else if logic.tracks.trail || logic.tracks.spelled.is_some() {
        Some("the state holds the path")
    } else if logic.vars.iter().any(|var| matches!(var.slot, VarSlot::Cells { .. })) {
        Some("a var holds cells")
    } else if logic
        .moves
        .iter()
        .any(|rule| matches!(rule.action, Action::Jump { .. } | Action::Pick(_)))
    {
        Some("a move jumps or picks")
    } else if matches!(&logic.query, Query::Every { among, .. } if !matches!(among, Among::By { .. }))
    {
        Some("the query needs every way to a goal")
    } else {
        None
    }
}

/// The starts, and their distinct planes.
fn starts(job: &Job) -> Result<(Vec<Plane>, Vec<Node>), Halt> {
    let model = &job.model;
    let laid = model.logic.supplies.iter().flat_map(|supply| {
        let within = &model.fixed[supply.within];
        let forms = &model.mechanics.supplied[0];
        let each = move |anchor| forms.iter().map(move |&form| Placement { anchor, form });
        within.cells().flat_map(each).filter(|&piece| model.lies_within(piece, within))
    });
    let (mut planes, mut nodes) =
        (IndexSet::<_, foldhash::fast::FixedState>::default(), Vec::new());
    let (mut position, mut meter) = (Position::new(model), job.budget.meter(1024));
    for piece in model.pieces.iter().copied().chain(laid) {
        meter.pause()?;
        if position.start(&[piece]).is_ok() {
            let plane =
                Plane { form: piece.form, numbers: position.vars().numbers, under_way: None };
            let at = model.size().position(piece.anchor) + middle(model, piece.form);
            nodes.push(Node { plane: planes.insert_full(plane).0, at });
        }
    }
    Ok((planes.into_iter().collect(), nodes))
}
