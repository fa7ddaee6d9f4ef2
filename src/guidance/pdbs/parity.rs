//! Decides without a search whether tiles around one gap can reach their homes.
//!
//! A move swaps the gap with a tile. If the graph is bipartite, it also changes the gap's colour,
//! so the parity of the permutation and that colour always change together. By Wilson's theorem
//! (1974) nothing else is invariant on a graph that no one spot disconnects, unless it is a cycle
//! or one particular graph of seven spots.

use super::tiles::{GAP, Tiles};
use crate::board::Bits;

/// What the invariant says about the starts of one task.
pub struct Parity {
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
    pub fn new(task: &Tiles) -> Option<Self> {
        let goal = task.has_one_gap().then(|| some_goal(task))??;
        let distances = task.distances_from(0).into_iter();
        let colours: Vec<bool> = distances.map(|d| Some(d? % 2 == 1)).collect::<Option<_>>()?;
        let alternates = |&[a, b]: &[u8; 2]| colours[usize::from(a)] != colours[usize::from(b)];
        let suits = |a: usize, b: usize| task.homes[a].contains(goal[b].into());
        let swaps = |a| (0..a).any(|b| suits(a, b) && suits(b, a));
        let is_free = !task.costs.contains(&0)
            && task.edges.iter().all(|&[from, to]| task.edge(to, from).is_some());
        let is_exception =
            task.edges.len() <= 2 * task.spots() || (task.spots(), task.edges.len()) == (7, 16);
        Some(Self {
            is_only_goal: task.homes.iter().all(|home| home.count() == 1),
            has_both_parities: (0..task.len()).any(swaps),
            is_only_invariant: task.is_complete && is_free && !is_exception && is_biconnected(task),
            colours: task.edges.iter().all(alternates).then_some(colours),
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
fn some_goal(task: &Tiles) -> Option<Vec<u8>> {
    let mut tiles: Vec<usize> = (0..task.len()).collect();
    tiles.sort_by_key(|&tile| task.homes[tile].count());
    let (mut goal, mut taken) = (vec![0; task.len()], super::tiles::Spots::default());
    for tile in tiles {
        let spot = (task.homes[tile] - taken).first()?;
        taken.insert(spot);
        goal[tile] = spot as u8;
    }
    goal.push((0..task.spots() as u32).find(|&spot| !taken.contains(spot))? as u8);
    Some(goal)
}

fn is_biconnected(task: &Tiles) -> bool {
    let mut labels = vec![0; task.spots()];
    (0..task.spots()).all(|spot| super::occupancy::label(task, &[spot as u8], &mut labels) == 1)
}
