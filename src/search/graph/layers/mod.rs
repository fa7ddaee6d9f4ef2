//! Models whose state is one word of one-cell pieces, and whose every move changes their number by
//! the same amount.
//!
//! The number of pieces then says how many moves have been made, so the states fall into layers
//! and no sequence of moves can repeat one: counting solutions is counting paths.

mod count;
mod descend;
mod game;
mod targets;

use self::game::Game;
use self::targets::Targets;
use crate::model::{Among, Query};
use crate::search::Answer;
use crate::search::job::{Finding, Halt, Job, counted};

pub(super) fn solve(job: &mut Job) -> Finding {
    let (counts, among_shortest) = match job.model.logic.query {
        Query::Any => (false, false),
        Query::Shortest => (false, true),
        Query::Every { among: Among::All, .. } if !job.wants_routes() => (true, false),
        Query::Every { among: Among::Shortest, .. } if !job.wants_routes() => (true, true),
        _ => return Err(Halt::Declined("the query needs more than one way or a count".into())),
    };
    let game =
        Game::of(&job.model).ok_or(Halt::Declined("the states do not fall into layers".into()))?;
    let targets = Targets::of(&job.model, &game);
    let cost = match &targets {
        Some(targets) if among_shortest => Some(targets.moves as u64 * game.cost),
        None if among_shortest => {
            return Err(Halt::Declined("the goals lie in several layers".into()));
        }
        _ => None,
    };
    job.using("layers by number of pieces");
    if !game.allows(game.start, &mut game.scene()) {
        return Ok(None);
    }
    if targets.as_ref().is_some_and(|targets| targets.states.is_empty()) {
        job.using("parity invariants of the moves");
        return Ok(None);
    }
    if game.symmetries > 1 {
        job.using("symmetry");
    }
    if counts {
        return Ok(counted(count::paths(job, &game, targets.as_ref())?, cost));
    }
    job.using("depth first, remembering failures");
    let Some(states) = descend::first_path(&game, targets.as_ref(), job.budget)? else {
        return Ok(None);
    };
    job.emit(|| game.route(&states))?;
    Ok(Some(cost.map_or(Answer::Exists, Answer::Cost)))
}
