//! Decides without a search whether tiles around one gap can reach their homes.
//!
//! A move swaps the gap with a tile. If the graph is bipartite, it also changes the gap's colour,
//! so the parity of the permutation and that colour always change together. By Wilson's theorem
//! (1974) nothing else is invariant on a graph that no one spot disconnects, unless it is a cycle
//! or one particular graph of seven spots.

use super::layout::{GAP, Layout};
use crate::board::Bits;

/// What the invariant says about the starts of one layout.
pub(super) struct Parity {
    /// Each spot's colour, if the graph is bipartite.
    colours: Option<Vec<bool>>,
    /// The spot of each tile in one goal, and then that of the gap.
    goal: Vec<u8>,
    is_only_goal: bool,
    /// Whether swapping two tiles of that goal gives another, which has the other parity.
    has_both_parities: bool,
    is_only_invariant: bool,
}

impl Parity {
    pub fn new(layout: &Layout) -> Option<Self> {
        let goal = layout.has_one_gap().then(|| some_goal(layout))??;
        let distances = layout.distances_from(0).into_iter();
        let colours: Vec<bool> = distances.map(|d| Some(d? % 2 == 1)).collect::<Option<_>>()?;
        let alternates = |&[a, b]: &[u8; 2]| colours[usize::from(a)] != colours[usize::from(b)];
        let suits = |a: usize, b: usize| layout.homes[a].contains(goal[b].into());
        let swaps = |a| (0..a).any(|b| suits(a, b) && suits(b, a));
        let is_free = !layout.costs.contains(&0)
            && layout.edges.iter().all(|&[from, to]| layout.edge(to, from).is_some());
        let is_exception = layout.edges.len() <= 2 * layout.spots()
            || (layout.spots(), layout.edges.len()) == (7, 16);
        Some(Self {
            is_only_goal: layout.homes.iter().all(|home| home.count() == 1),
            has_both_parities: (0..layout.tiles()).any(swaps),
            is_only_invariant: layout.is_complete
                && is_free
                && !is_exception
                && is_biconnected(layout),
            colours: layout.edges.iter().all(alternates).then_some(colours),
            goal,
        })
    }

    /// Whether there is a solution, if the invariant settles it.
    pub fn decides(&self, start: &[u8]) -> Option<bool> {
        if self.has_both_parities || self.agrees(start) {
            self.is_only_invariant.then_some(true)
        } else {
            self.is_only_goal.then_some(false)
        }
    }

    fn agrees(&self, start: &[u8]) -> bool {
        let Some(colours) = &self.colours else { return true };
        let home = |tile: u8| usize::from(self.goal[usize::from(tile).min(self.goal.len() - 1)]);
        let inversions =
            |at: usize| start[..at].iter().filter(|&&t| home(t) > home(start[at])).count();
        let is_odd = (0..start.len()).map(inversions).sum::<usize>() % 2 == 1;
        let gap = start.iter().position(|&tile| tile == GAP).expect("there is a gap");
        is_odd == (colours[gap] != colours[home(GAP)])
    }
}

/// Gives each tile a home, the most demanding first, and the gap the spot that is left.
fn some_goal(layout: &Layout) -> Option<Vec<u8>> {
    let mut tiles: Vec<usize> = (0..layout.tiles()).collect();
    tiles.sort_by_key(|&tile| layout.homes[tile].count());
    let (mut goal, mut taken) = (vec![0; layout.tiles()], super::layout::Spots::default());
    for tile in tiles {
        let spot = (layout.homes[tile] - taken).first()?;
        taken.insert(spot);
        goal[tile] = spot as u8;
    }
    goal.push((0..layout.spots() as u32).find(|&spot| !taken.contains(spot))? as u8);
    Some(goal)
}

fn is_biconnected(layout: &Layout) -> bool {
    let mut labels = vec![0; layout.spots()];
    (0..layout.spots()).all(|spot| super::occupancy::label(layout, &[spot as u8], &mut labels) == 1)
}
