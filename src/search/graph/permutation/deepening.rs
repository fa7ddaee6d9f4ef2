//! Raises the bound on the cost until there is a solution within it, with ever larger tables.

use super::expansion::BARRED;
use super::layout::Layout;
use super::pass::{Ending, Pass};
use super::predicates::Predicates;
use super::shelf::Shelf;
use super::{best_first, depth_first};
use crate::board::Bits;
use crate::search::{Budget, Limit};

/// How much more the estimate counts than the cost so far, when any solution will do.
const GREED: u32 = 16;
/// The work after which a search that might never end has a greedy one see if there is a solution.
const PATIENCE: u64 = 1 << 21;
/// The work of starting a pass.
const SETTING_UP: u64 = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Method {
    DepthFirst { is_solvable: bool },
    CheapestFirst,
    Greedy,
}

impl Method {
    /// Remembering states pays unless they are far too many, or the bounds are at their best.
    pub fn for_least_cost(layout: &Layout, is_solvable: bool) -> Self {
        let orders = |count: usize| (1..=count).map(|factor| (factor as f64).log2()).sum::<f64>();
        let alike = layout.forms.chunk_by(|a, b| a == b).map(|alike| orders(alike.len()));
        let are_many = orders(layout.spots()) - alike.sum::<f64>() > 32.0;
        let are_tight = is_solvable && layout.homes.iter().all(|home| home.count() == 1);
        if layout.has_one_gap() && (are_many || are_tight) {
            Self::DepthFirst { is_solvable }
        } else {
            Self::CheapestFirst
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::DepthFirst { .. } => "IDA*",
            Self::CheapestFirst => "bounded cheapest-first search",
            Self::Greedy => "greedy search",
        }
    }

    fn search(self, pass: &mut Pass, budget: &Budget) -> Result<Ending, Limit> {
        match (pass.layout.spots(), pass.patterns.parts) {
            (..=16, ..=8) => self.search_with::<16, 8>(pass, budget),
            (..=32, ..=16) => self.search_with::<32, 16>(pass, budget),
            (..=64, ..=64) => self.search_with::<64, 64>(pass, budget),
            _ => self.search_with::<256, 256>(pass, budget),
        }
    }

    fn search_with<const N: usize, const P: usize>(
        self,
        pass: &mut Pass,
        budget: &Budget,
    ) -> Result<Ending, Limit> {
        match self {
            Self::DepthFirst { .. } => depth_first::search::<N, P>(pass),
            Self::CheapestFirst => best_first::search::<N, P>(pass, 0, budget),
            Self::Greedy => best_first::search::<N, P>(pass, GREED, budget),
        }
    }
}

/// The cost and the edges of a solution.
pub(super) fn deepen(
    shelf: &Shelf,
    start: &[u8],
    predicates: &mut Predicates,
    (method, budget): (Method, &Budget),
) -> Result<Option<(u32, Vec<u16>)>, Limit> {
    let layout = &shelf.layout;
    let mut bound = if method == Method::Greedy { BARRED / 2 } else { 0 };
    let mut patience =
        if method == (Method::DepthFirst { is_solvable: false }) { PATIENCE } else { u64::MAX };
    let (mut last_work, mut leap) = (0, 0);
    loop {
        let (patterns, allowance) = shelf.patterns(budget)?;
        if patterns.rule_out(start) {
            return Ok(None);
        }
        let (allowance, meter) = (allowance.min(patience), budget.meter(1 << 14));
        let mut pass =
            Pass { layout, patterns: &patterns, predicates, start, bound, allowance, meter };
        let ending = method.search(&mut pass, budget)?;
        let work = allowance - pass.allowance;
        drop(pass);
        shelf.note(work);
        match ending {
            Ending::Found(cost, edges) => return Ok(Some((cost, edges))),
            Ending::Unsolvable => return Ok(None),
            Ending::AtLeast(least) => {
                budget.prove(u64::from(least) * layout.unit);
                // A search in order of cost may overshoot, and should if it hardly grows.
                let stalls = method == Method::CheapestFirst && work < 2 * last_work;
                leap = if stalls { (2 * leap + 1).min(1 << 20) } else { 0 };
                (bound, last_work) = (least + leap, work);
            }
            Ending::OutOfAllowance => last_work = 0,
        }
        patience = patience.saturating_sub(work + SETTING_UP);
        if patience == 0 {
            if deepen(shelf, start, predicates, (Method::Greedy, budget))?.is_none() {
                return Ok(None);
            }
            patience = u64::MAX;
        }
    }
}
