//! What is known of a board before it is walked, shared by every walk of it.

use super::super::graph::{Distance, Graph};
use super::super::problem::PathProblem;
use super::super::score::Score;
use crate::board::{Bits, Cell, CellSet};
use crate::search::job::Job;
use crate::search::{Budget, Limit};

pub struct Guidance<'a> {
    pub problem: &'a PathProblem<'a>,
    pub graph: &'a Graph,
    pub budget: &'a Budget<'a>,
    /// Each with the number of starts that it stands for.
    pub starts: Vec<(Cell, u32)>,
    pub score: Option<Score>,
    /// Empty if they would tell nothing.
    pub distances: Vec<Distance>,
    /// Whether the walk is to count each cell's free neighbours.
    pub counts_links: bool,
    /// The required cells that have fewer than two neighbours.
    pub leaves: Vec<Cell>,
    /// The least that entering each cell costs, if that is worth knowing, and any cell.
    pub entry_costs: Vec<u64>,
    pub least_entry_cost: u64,
    /// Whether to look at what the piece can still reach.
    pub floods: bool,
    /// A bit for each cell, if exhausted states are remembered by their trails; otherwise empty.
    pub bits: Vec<u128>,
    /// One of two colours that every move swaps, if the score is bounded.
    pub light: Option<CellSet>,
}

impl<'a> Guidance<'a> {
    /// Beyond this, finding the symmetries costs more than it is likely to save.
    const SYMMETRIC_AREA: u32 = 1 << 12;

    pub fn new<'j: 'a>(
        job: &Job<'j, '_>,
        problem: &'a PathProblem<'a>,
        graph: &'a Graph,
    ) -> Result<Self, Limit> {
        let (PathProblem { model, demands, .. }, area, budget) = (problem, graph.area, job.budget);
        budget.reserve(32 * area as usize)?;
        let lists = problem.counts() && job.wants_routes();
        let folds = !lists && area <= Self::SYMMETRIC_AREA && demands.starts.count() > 1;
        let symmetries = if folds { problem.symmetries() } else { Vec::new() };
        let (score, ends_anywhere) =
            (Score::of(model, &demands.usable), demands.ends == demands.usable);
        let is_priced = problem.minds_cost() && !demands.is_free();
        let entry_cost = |cell| graph.inward[cell].iter().map(|arc| arc.1).min();
        let entry_costs = (0..if is_priced { area } else { 0 }).map(entry_cost);
        let is_whole_state = model.logic.vars.is_empty() && model.logic.tracks.spelled.is_none();
        let transposes = is_whole_state && (problem.minds_cost() || !problem.counts());
        let mut bits = Vec::new();
        if transposes && demands.usable.count() <= u128::BITS {
            bits.resize(area as usize, 0);
            demands.usable.cells().zip(0..).for_each(|(cell, at)| bits[cell as usize] = 1 << at);
        }
        Ok(Self {
            problem,
            graph,
            budget,
            starts: problem.start_classes(&symmetries),
            distances: if ends_anywhere {
                Vec::new()
            } else {
                graph.distances(&demands.ends, budget)?
            },
            counts_links: !demands.required.is_empty() || score.is_some(),
            leaves: demands
                .required
                .cells()
                .filter(|&cell| graph.neighbours[cell].len() < 2)
                .collect(),
            least_entry_cost: entry_costs.clone().flatten().min().unwrap_or(0),
            entry_costs: entry_costs.map(Option::unwrap_or_default).collect(),
            floods: !ends_anywhere || !demands.is_free() || score.is_some(),
            bits,
            light: score.as_ref().and_then(|_| graph.colouring(&demands.usable).1),
            score,
        })
    }
}
