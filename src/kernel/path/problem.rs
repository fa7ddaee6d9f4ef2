//! One board as the methods of the path kernel see it.

use num_bigint::BigUint;

use super::conditions::Conditions;
use super::demands::Demands;
use crate::board::{Bits, Cell};
use crate::model::{Among, Automorphism, Model, Placement, Query, Symmetries, Term};
use crate::search::Answer;
use crate::search::job::counted;
use crate::search::replay::{Hop, Route};

pub struct PathProblem<'a> {
    pub model: Model<'a>,
    pub conditions: &'a Conditions,
    pub demands: Demands,
}

impl PathProblem<'_> {
    /// Whether the query is about all solutions, or all the cheapest, and not just their ends.
    pub fn counts(&self) -> bool {
        matches!(self.model.logic.query, Query::Every { among: Among::All | Among::Shortest, .. })
    }

    pub fn minds_cost(&self) -> bool {
        matches!(
            self.model.logic.query,
            Query::Shortest | Query::Every { among: Among::Shortest, .. }
        )
    }

    /// Whether the query tells solutions apart by the text that is followed.
    pub fn is_by_word(&self) -> bool {
        let Query::Every { among: Among::By { terms, .. }, .. } = &self.model.logic.query else {
            return false;
        };
        matches!((&terms[..], &self.conditions.spelling),
            ([Term::Text(text)], Some(spelling)) if *text == spelling.text)
    }

    /// Whether the query asks only for solutions, or their number or cost.
    pub fn measures_nothing(&self) -> bool {
        self.counts() || matches!(self.model.logic.query, Query::Any | Query::Shortest)
    }

    /// The answer to such a query, given the number of solutions, of which the cheapest cost
    /// `cost`.
    pub fn answer(&self, count: impl Into<BigUint>, cost: u64) -> Option<Answer> {
        let cost = self.minds_cost().then_some(cost);
        let all = counted(count, cost)?;
        Some(if self.counts() { all } else { cost.map_or(Answer::Exists, Answer::Cost) })
    }

    /// For each symmetry of the solutions but the identity, the image of each cell. Those that move
    /// a quota's region are left out, so that a path and its image have the same counts.
    pub fn symmetries(&self) -> Vec<Vec<Cell>> {
        let area = self.model.size().area();
        let symmetries = Symmetries::of(&self.model);
        let keeps = |by: &&Automorphism| {
            self.demands.quotas.iter().all(|quota| by.cells(&quota.region) == quota.region)
        };
        let others = symmetries.of_solutions().skip(1).filter(keeps);
        others.map(|by| (0..area).map(|cell| by.cell(cell)).collect()).collect()
    }

    /// One start from each class that the symmetries make, with the size of the class.
    pub fn start_classes(&self, symmetries: &[Vec<Cell>]) -> Vec<(Cell, u32)> {
        let class = |cell: Cell| {
            let images = symmetries.iter().map(|images| images[cell as usize]);
            let fixing = 1 + images.clone().filter(|&image| image == cell).count();
            let is_first = images.min().is_none_or(|least| cell <= least);
            is_first.then(|| (cell, ((1 + symmetries.len()) / fixing) as u32))
        };
        self.demands.starts.cells().filter_map(class).collect()
    }

    pub fn route(cells: &[Cell]) -> Route {
        let piece = |anchor| Placement { anchor, form: 0 };
        let hops = cells.windows(2).map(|pair| Hop::shift(piece(pair[0]), piece(pair[1])));
        Route::new(vec![piece(cells[0])], hops.collect())
    }
}
