//! Picks the smallest of the trees that can be searched in a fixed order.
//!
//! Those searches are fast because they hold only some sorts of item. An item of another sort does
//! not rule one out: it is left out of the tree, and checked at the leaves.

use super::Portfolio;
use crate::constraint::exact_cover;
use crate::constraint::lines::Lines;
use crate::constraint::problem::{Item, Problem, Role};
use crate::constraint::symmetry::Group;
use crate::constraint::tree::Enumeration;
use crate::search::job::Job;

const LINES: &str = "bit masks shifted from line to line";
pub const EXACT_COVER: &str = "exact cover by tables";

/// The work of a node of [`Lines`]; of checking a leaf against items; and of evaluating one.
const LINE_WORK: f64 = 0.4;
const CHECK_WORK: f64 = 40.0;
const EVALUATION_WORK: f64 = 200.0;

pub struct FixedOrder {
    pub tree: Box<dyn Enumeration>,
    pub work: f64,
    /// The items and conflicts that the tree lacks, if there are any.
    pub rest: Option<Problem>,
    method: &'static str,
    nodes: f64,
}

impl FixedOrder {
    pub fn report(&self, job: &mut Job) {
        job.acted(self.method, self.nodes as u64, "nodes, by a sample");
        if self.tree.openings_saved() > 0 {
            job.acted("symmetry breaking", self.tree.openings_saved(), "first choices skipped");
        }
        if let Some(rest) = &self.rest {
            let left_out = rest.items.len() + rest.conflicts.total() / 2;
            job.acted("relaxation", left_out as u64, "constraints checked at the leaves");
        }
    }
}

impl Portfolio<'_> {
    /// The least work, if that is below `endless`. If `evaluates`, the evaluator sees every
    /// solution.
    pub(super) fn fixed_order(
        &self,
        group: &Group,
        evaluates: bool,
        endless: f64,
    ) -> Option<FixedOrder> {
        let (problem, size) = (self.problem, self.model.size());
        let lacking = |holds: &dyn Fn(u32, &Item) -> bool| {
            let rest = problem.part(|id, item| !holds(id, item) && !item.is_score(), true);
            (!rest.items.is_empty() || rest.conflicts.total() > 0).then_some(rest)
        };
        let sized = |(tree, each): (Box<dyn Enumeration>, f64), method, rest: Option<Problem>| {
            let checks = if rest.is_some() { CHECK_WORK } else { 0.0 };
            let (nodes, leaves) = tree.size();
            let work = nodes * each + leaves * if evaluates { EVALUATION_WORK } else { checks };
            FixedOrder { tree, work, rest, method, nodes }
        };
        let mut all = Vec::new();
        if let Some(lines) = Lines::new(problem, size, group) {
            let rest = lacking(&|id, _| lines.holds[id as usize]);
            all.push(sized((Box::new(lines), LINE_WORK), LINES, rest));
        }
        if all.iter().all(|lines| lines.rest.is_some()) {
            let trees = exact_cover::trees(problem, size, group);
            all.extend(trees.into_iter().map(|tree| sized(tree, EXACT_COVER, None)));
        }
        let is_core = |_, item: &Item| {
            item.is_at_most_one() && !item.is_score()
                || matches!(item.role, Role::Cell(_) | Role::Supply)
        };
        let is_long = |known: &FixedOrder| {
            known.method != LINES && known.work > self.budget.tuning.brief_work
        };
        if all.iter().all(is_long) && lacking(&is_core).is_some() {
            let trees = exact_cover::trees(&problem.part(is_core, false), size, group);
            all.extend(trees.into_iter().map(|tree| sized(tree, EXACT_COVER, lacking(&is_core))));
        }
        all.retain(|known| known.work < endless);
        all.into_iter().min_by(|a, b| a.work.total_cmp(&b.work))
    }
}
