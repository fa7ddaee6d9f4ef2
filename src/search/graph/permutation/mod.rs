//! Finds cheapest solutions where one-cell tiles step into a few gaps and the goal says where they
//! must stand. The board is any graph that the walls and moves give.

mod best_first;
mod database;
mod deepening;
mod depth_first;
mod expansion;
mod layout;
mod occupancy;
mod parity;
mod partition;
mod pass;
mod patterns;
mod predicates;
mod shelf;

use std::sync::Arc;

use self::deepening::{Method, deepen};
use self::layout::{GAP, Layout};
use self::predicates::Predicates;
use self::shelf::Shelf;
use super::grounding::Grounding;
use crate::board::CellSet;
use crate::model::{Cells, FixedId, FormId, Model, Placement, Query, Reads, TermRef};
use crate::search::Answer;
use crate::search::job::{Finding, Halt, Job};
use crate::search::replay::{Hop, Route};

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
            return Err(Halt::Declined("the pieces are not tiles around a few gaps".into()));
        }
        let mut grounding = Grounding::new(&model)?;
        let kept = self.shelf_for(&model, &mut grounding)?;
        let (layout, start) = (&kept.layout, kept.layout.start(&model));
        let is_solvable = kept.parity.as_ref().and_then(|parity| parity.decides(&start));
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
        let method = if wants_cost {
            Method::for_least_cost(layout, is_solvable.is_some())
        } else {
            Method::Greedy
        };
        job.using("additive pattern databases");
        job.using(method.name());
        // A greedy solution depends on the tables, so those must not depend on other boards.
        let own = (!wants_cost && job.wants_routes()).then(|| Shelf::new(layout.clone()));
        let predicates = &mut Predicates::new(&model, layout, grounding);
        let found =
            deepen(own.as_ref().unwrap_or(&kept), &start, predicates, (method, job.budget))?;
        let Some((cost, edges)) = found else { return Ok(None) };
        job.emit(|| route(&model, layout, start, &edges))?;
        Ok(Some(if wants_cost {
            Answer::Cost(u64::from(cost) * layout.unit)
        } else {
            Answer::Exists
        }))
    }

    fn shelf_for(&mut self, model: &Model, grounding: &mut Grounding) -> Result<Arc<Shelf>, Halt> {
        let (_, kept) = match &mut self.last {
            Some(last) if last.0.is_shared_by(model) => last,
            last => last.insert((Basis::of(model), Layout::new(model, grounding).map(Shelf::of))),
        };
        kept.clone().map_err(|why| Halt::Declined(why.into()))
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
