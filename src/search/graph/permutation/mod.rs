//! Finds cheapest solutions where one-cell tiles step into a few gaps and the goal says where they
//! must stand. The board is any graph that the walls and moves give.

mod best_first;
mod database;
mod depth_first;
mod expansion;
mod layout;
mod occupancy;
mod parity;
mod partition;
mod pass;
mod patterns;
mod shelf;

use std::sync::Arc;

use self::layout::{GAP, Layout};
use self::pass::{Ending, Pass};
use self::shelf::Shelf;
use super::grounding::Grounding;
use crate::board::CellSet;
use crate::model::{Cells, FixedId, FormId, Model, Placement, Query, Reads, TermRef};
use crate::search::job::{Finding, Halt, Job};
use crate::search::replay::{Hop, Route};
use crate::search::{Answer, Limit};

/// How much more the estimate counts than the cost so far, when any solution will do.
const GREED: u32 = 16;

#[derive(Default)]
pub(super) struct Permutation {
    last: Option<(Basis, Result<Arc<Shelf>, &'static str>)>,
}

/// What a layout was made from.
struct Basis {
    mechanics: u64,
    forms: Vec<FormId>,
    /// The fixed sets that the walls and rules name. `None` if the rules read the glyphs.
    sets: Option<Vec<(FixedId, CellSet)>>,
}

impl Basis {
    fn of(model: &Model) -> Self {
        let logic = model.logic;
        let mut terms = vec![logic.goal.as_term()];
        terms.extend(logic.prunes.iter().map(|rule| rule.condition.as_term()));
        for rule in &logic.moves {
            terms.extend([rule.when.as_term(), rule.cost.as_term()]);
            if let crate::model::Action::Jump { targets, .. } = &rule.action {
                terms.push(targets.as_term());
            }
        }
        let mut named = vec![logic.walls];
        for term in &terms {
            term.walk(&mut |term| {
                if let TermRef::Cells(&Cells::Fixed(set)) = term {
                    named.push(set);
                }
            });
        }
        let varying = named.into_iter().filter(|&set| logic.varies(set));
        let reads_glyphs = terms.iter().any(|term| term.reads().contains(Reads::GLYPHS));
        let sets =
            (!reads_glyphs).then(|| varying.map(|id| (id, model.fixed[id].clone())).collect());
        Self { mechanics: model.mechanics.id, forms: layout::forms(model), sets }
    }

    fn is_shared_by(&self, model: &Model) -> bool {
        let are_same =
            |sets: &Vec<(FixedId, CellSet)>| sets.iter().all(|(id, set)| model.fixed[*id] == *set);
        self.mechanics == model.mechanics.id
            && self.sets.as_ref().is_some_and(are_same)
            && self.forms == layout::forms(model)
    }
}

impl Permutation {
    pub fn solve(&mut self, job: &mut Job) -> Finding {
        let model = job.model;
        if !Layout::may_suit(&model) {
            return Err(Halt::Declined("the pieces are not tiles around a few gaps"));
        }
        let mut grounding = Grounding::new(&model)?;
        let shelf = self.shelf(&model, &mut grounding)?;
        let (layout, start) = (&shelf.layout, shelf.layout.start(&model));
        let is_solvable = shelf.parity.as_ref().and_then(|parity| parity.decides(&start));
        if is_solvable.is_some() {
            job.using("permutation parity");
        }
        let wants_cost = matches!(model.logic.query, Query::Shortest);
        match is_solvable {
            _ if grounding.start_is_pruned() => return Ok(None),
            Some(false) => return Ok(None),
            Some(true) if !wants_cost && !job.wants_routes() => return Ok(Some(Answer::Exists)),
            _ => {}
        }
        let found = if wants_cost {
            deepen(job, &shelf, &start, is_solvable.is_none().then_some(&mut grounding), 0)?
        } else {
            // A greedy solution depends on the tables, so they must not depend on other boards.
            deepen(job, &Shelf::new(layout.clone()), &start, Some(&mut grounding), GREED)?
        };
        let Some((cost, edges)) = found else { return Ok(None) };
        job.emit(|| route(&model, layout, start, &edges))?;
        Ok(Some(if wants_cost {
            Answer::Cost(u64::from(cost) * layout.unit)
        } else {
            Answer::Exists
        }))
    }

    fn shelf(&mut self, model: &Model, grounding: &mut Grounding) -> Result<Arc<Shelf>, Halt> {
        let (_, shelf) = match &mut self.last {
            Some(last) if last.0.is_shared_by(model) => last,
            last => last.insert((Basis::of(model), Layout::new(model, grounding).map(Shelf::of))),
        };
        shelf.clone().map_err(Halt::Declined)
    }
}

/// Raises the bound until there is a solution within it. Without a grounding, there must be one.
fn deepen(
    job: &mut Job,
    shelf: &Shelf,
    start: &[u8],
    mut grounding: Option<&mut Grounding>,
    greed: u32,
) -> Result<Option<(u32, Vec<u16>)>, Limit> {
    job.using("additive pattern databases");
    job.using(match (&grounding, greed) {
        (None, _) => "IDA*",
        (_, 0) => "bounded cheapest-first search",
        _ => "greedy search",
    });
    let (layout, budget) = (&shelf.layout, job.budget);
    let meter = &mut budget.meter(1 << 14);
    let (mut bound, mut last_work, mut leap) =
        (if greed == 0 { 0 } else { expansion::BARRED / 2 }, 0, 0);
    loop {
        let (patterns, allowance) = shelf.patterns(budget)?;
        let mut pass = Pass { layout, patterns: &patterns, start, bound, allowance, meter };
        let goal = &job.model.logic.goal;
        macro_rules! search {
            ($spots:literal, $parts:literal) => {
                match &mut grounding {
                    None => depth_first::search::<$spots, $parts>(&mut pass),
                    Some(rules) => best_first::search::<$spots, $parts>(
                        &mut pass,
                        (rules, goal),
                        greed,
                        budget,
                    ),
                }
            };
        }
        let ending = match (layout.spots(), patterns.parts) {
            (..=16, ..=8) => search!(16, 8),
            (..=32, ..=16) => search!(32, 16),
            (..=64, ..=64) => search!(64, 64),
            _ => search!(256, 256),
        };
        let work = allowance - pass.allowance;
        shelf.note(work);
        match ending? {
            Ending::Found(cost, edges) => return Ok(Some((cost, edges))),
            Ending::Unsolvable => return Ok(None),
            Ending::AtLeast(least) => {
                budget.prove(u64::from(least) * layout.unit);
                // A search in order of cost may overshoot, and should if it hardly grows.
                let stalls = grounding.is_some() && work < 2 * last_work;
                leap = if stalls { (2 * leap + 1).min(1 << 20) } else { 0 };
                (bound, last_work) = (least + leap, work);
            }
            Ending::OutOfAllowance => last_work = 0,
        }
    }
}

fn route(model: &Model, layout: &Layout, mut tiles: Vec<u8>, edges: &[u16]) -> Route {
    let hop = |&edge: &u16| {
        let ends = layout.edges[usize::from(edge)].map(usize::from);
        let tile = std::mem::replace(&mut tiles[ends[0]], GAP);
        tiles[ends[1]] = tile;
        let form = layout.forms[usize::from(tile)];
        let [from, to] = ends.map(|spot| Placement { anchor: layout.cells[spot], form });
        Hop::shift(from, to)
    };
    Route { start: model.pieces.to_vec(), hops: edges.iter().map(hop).collect() }
}
