//! Breadth-first search from both ends, for moves that all cost 1.
//!
//! Each side has whole levels. Before one gets another, its successors are only looked for in the
//! other side, so the last level, which is most of all the states, is never stored. If the two have
//! not met within their levels, any such meeting is on a shortest solution.

use super::breadth_first::BreadthFirst;
use super::space::AnySpace;
use super::successors::Successors;
use super::tree::{Exploration, Node};
use super::{Budget, Limit};

/// The states of a shortest way from any of the first side's starts to any of the second's, whose
/// space has the moves of the first reversed. `unit` is what a move costs.
pub fn shortest_way<'a>(
    mut spaces: [AnySpace<'a>; 2],
    starts: [&[u64]; 2],
    unit: u64,
    budget: &'a Budget<'a>,
) -> Result<Option<Vec<u64>>, Limit> {
    let mut sides =
        [0, 1].map(|way| BreadthFirst::new(spaces[way].fork(), starts[way], true, budget));
    let (width, mut successors) = (spaces[0].nature().width, Successors::default());
    sides.iter_mut().try_for_each(|side| side.advance(&mut Vec::new()).map(drop))?;
    if let Some(index) = sides[1].first_known(starts[0]) {
        return Ok(Some(starts[0][index * width..][..width].to_vec()));
    }
    for moves in 1.. {
        budget.prove(moves * unit);
        let way = usize::from(sides[1].last_level().len() < sides[0].last_level().len());
        let (level, [own, other]) = (sides[way].last_level(), [&sides[way], &sides[1 - way]]);
        for first in level.clone().step_by(1 << 8) {
            let keys = &own.tree().keys[first * width..level.end.min(first + (1 << 8)) * width];
            spaces[way].expand(keys, None, &mut successors)?;
            budget.spend(0)?;
            if let Some(index) = other.first_known(&successors.keys) {
                let met = &successors.keys[index * width..][..width];
                let node = other.tree().keys.chunks_exact(width).rposition(|key| key == met);
                let mut halves = [
                    own.tree().path(first as Node + successors.parents[index]),
                    other.tree().path(node.expect("it is known") as Node),
                ];
                halves.swap(0, way);
                let back = halves[1].chunks_exact(width).rev().flatten();
                return Ok(Some(halves[0].iter().chain(back).copied().collect()));
            }
        }
        if !sides[way].add_level()? {
            break;
        }
    }
    Ok(None)
}
