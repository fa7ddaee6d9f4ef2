//! Finds one path to a goal, depth first, and remembers the states that lead to none.

use super::game::{Flip, Flips, Game};
use super::targets::Targets;
use crate::board::{Bits, Words};
use crate::search::graph::table::Table;
use crate::search::{Budget, Limit};

/// The states of a path from the start to a goal, if there is one.
pub(super) fn first_path(
    game: &Game,
    targets: Option<&Targets>,
    budget: &Budget,
) -> Result<Option<Vec<u64>>, Limit> {
    let mut flips = game.flips.clone();
    if let Some(targets) = targets {
        flips.sort_by_key(|flip| -approach(game, *flip, targets.states[0]));
    }
    let flips = Flips::new(flips, game);
    let (mut seen, mut scene, mut meter) =
        (Table::<u64>::default(), game.scene(), budget.meter(4096));
    let (mut path, mut open) = (Vec::new(), vec![(0, game.start)]);
    while let Some((depth, state)) = open.pop() {
        meter.tick()?;
        seen.make_room(1, budget)?;
        if !seen.entry(game.canonical(state)).1 || !game.allows(state, &mut scene) {
            continue;
        }
        path.truncate(depth);
        path.push(state);
        let is_goal = match targets {
            Some(targets) => depth == targets.moves && targets.states.binary_search(&state).is_ok(),
            None => game.is_goal(state, &mut scene),
        };
        if is_goal {
            return Ok(Some(path));
        }
        if targets.is_none_or(|targets| depth < targets.moves) {
            flips.for_each(state, |flip| open.push((depth + 1, state ^ flips.all[flip].toggled)));
        }
    }
    Ok(None)
}

/// What a flip adds to the pieces' squared distances from a target's. The least is tried first.
fn approach(game: &Game, flip: Flip, target: u64) -> i64 {
    let distance =
        |bit| Words([target]).cells().map(|goal| game.separation(bit, goal)).min().unwrap_or(0);
    let total = |bits: u64| Words([bits]).cells().map(distance).sum::<i64>();
    total(flip.wanted ^ flip.toggled) - total(flip.wanted)
}
