//! Hints, from solving the rest of the puzzle. A position is called lost only if that is proved.

use std::ops::ControlFlow;

use hashbrown::HashMap;

use super::Game;
use super::marking::Pencil;
use crate::model::{Model, Position, Query, Rest, State};
use crate::report::story::words;
use crate::search::{Budget, Choice, Limit, Progress, Solution, Solver, Verdict, Watch};

/// Where any solution would do, a shortest is sought for this many states before any is taken.
const PATIENCE: u64 = 200_000;

const STOP: &str = "Hint: stop here. Nothing better was found.";

/// The solution that was last found, so that hints which are followed agree and come at once.
#[derive(Default)]
pub struct Plan {
    /// For each state on it but the last, the next and the cost from here to the end.
    onward: HashMap<State, (State, u64)>,
    is_best: bool,
}

enum Finding {
    /// With whether it is proved to be a best one.
    Found(Box<Solution>, bool),
    Lost,
    Unknown,
}

/// Selects the hinted move or piece, and gives the message.
pub fn give(game: &mut Game, watch: &dyn Watch) -> String {
    let model = game.model;
    if game.is_solved() && !matches!(model.logic.query, Query::Best { .. }) {
        return "It is solved.".into();
    }
    if game.play.as_ref().is_none_or(|play| !game.plan.onward.contains_key(play.state())) {
        let rests = |query: &Query| rests(game, query);
        let (solution, is_best) = match find(&model, &rests, watch) {
            Finding::Found(solution, is_best) => (solution, is_best),
            Finding::Lost => return "This position is lost: no solution goes on from here.".into(),
            Finding::Unknown => {
                return "No hint was found in the time. It may still be solvable.".into();
            }
        };
        game.plan = Plan::of(&mut game.position, &solution, is_best);
        if game.play.is_none() {
            let pencil = game.pencil.as_mut().zip(game.figure.as_ref());
            let marks = &solution.start.marks;
            if let Some(hint) = pencil.and_then(|(it, figure)| it.hint(&model, figure, marks)) {
                game.is_marking = true;
                return hint;
            }
            let present = game.hand.pieces(&model);
            let Some(&piece) = solution.start.pieces.iter().find(|piece| !present.contains(piece))
            else {
                return if solution.steps.is_empty() { STOP } else { "Hint: press g to begin." }
                    .into();
            };
            game.hand.hold(piece);
            game.is_marking = false;
            return format!("Hint: lay {}. Enter lays it.", words::laid(&model, piece));
        }
    }
    let hinted = game.play.as_mut().and_then(|play| {
        let (next, cost) = game.plan.onward.get(play.state())?;
        let choice = play.leading_to(next)?;
        play.highlight(choice);
        let proof =
            if game.plan.is_best { "by a best solution" } else { "perhaps not the best way" };
        Some(format!(
            "Hint: {}. That is {} from the end, {proof}. Enter plays it.",
            play.words(choice),
            words::cost(model.logic, *cost)
        ))
    });
    hinted.unwrap_or_else(|| STOP.into())
}

/// The ways in which the game can go on, each as a puzzle.
fn rests(game: &Game, query: &Query) -> Vec<Rest> {
    let model = &game.model;
    if let Some(play) = &game.play {
        return vec![Rest::from_state(model, play.state(), play.moves() == 0, query)];
    }
    let rests = Rest::after_laying(model, &game.hand.laid, query);
    let Some(entries) = game.pencil.as_ref().map(Pencil::entries) else { return rests };
    rests.iter().map(|rest| Rest::after_marking(&rest.model(model), &entries, query)).collect()
}

impl Plan {
    fn of(position: &mut Position, solution: &Solution, is_best: bool) -> Self {
        let (mut onward, mut left) = (HashMap::new(), solution.cost);
        position.load(&solution.start);
        for step in &solution.steps {
            let before = position.state();
            if position.play(&mut step.played.clone()).is_ok() {
                onward.insert(before, (position.state(), left));
                left -= step.played.cost;
            }
        }
        Self { onward, is_best }
    }
}

fn find(model: &Model, rests: &dyn Fn(&Query) -> Vec<Rest>, watch: &dyn Watch) -> Finding {
    let query = &model.logic.query;
    if matches!(query, Query::Shortest | Query::Best { .. }) {
        return search(model, &rests(query), true, watch);
    }
    if !model.logic.moves.is_empty() {
        match search(model, &rests(&Query::Shortest), true, &Impatient(watch)) {
            Finding::Unknown => {}
            finding => return finding,
        }
    }
    search(model, &rests(&Query::Any), false, watch)
}

fn search(whole: &Model, rests: &[Rest], seeks_best: bool, watch: &dyn Watch) -> Finding {
    let mut finding = Finding::Lost;
    for rest in rests {
        let mut solver = Solver::new(Choice::Best);
        let mut found = None;
        let mut keep = |solution| {
            found = Some(solution);
            ControlFlow::Continue(())
        };
        let outcome = solver.solve(&rest.model(whole), &Budget::new(watch, false), Some(&mut keep));
        match (outcome.map(|outcome| outcome.verdict), found) {
            (Ok(Verdict::Unsolvable), _) => {}
            (Ok(verdict), Some(solution)) => {
                let is_proved = matches!(verdict, Verdict::Solved(_)) && rests.len() == 1;
                return Finding::Found(solution.into(), seeks_best && is_proved);
            }
            _ => finding = Finding::Unknown,
        }
    }
    finding
}

/// Stops a search early.
struct Impatient<'a>(&'a dyn Watch);

impl Watch for Impatient<'_> {
    fn check(&self, progress: Progress, about_to_take: usize) -> Result<(), Limit> {
        if progress.states > PATIENCE {
            Err(Limit::Time)
        } else {
            self.0.check(progress, about_to_take)
        }
    }
}
