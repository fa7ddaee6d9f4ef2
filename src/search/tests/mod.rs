//! Solves puzzles given as text, and holds the planner's choice against the plain engine.

mod acts;
mod batches;
mod bitboards;
mod boards;
mod consequences;
mod cover;
mod effects;
mod expressions;
mod games;
mod generic;
mod layers;
mod learning;
mod library;
mod metamorphic;
mod mixed;
mod path;
mod permutation;
mod pictures;
mod pushing;
mod regressions;
mod robot;
mod simplify;
mod sweep;
mod symmetries;
mod tunings;
mod uniqueness;
mod walker;

use std::collections::BTreeSet;
use std::ops::ControlFlow;

pub use games::{random_game, reachable};
pub use mixed::random_puzzle;

use super::{Answer, Budget, Choice, Limit, Outcome, Progress, Solution, Solver, Verdict, Watch};
use crate::check::rules::Rules;
use crate::model::{Among, Compiler, Model, Query};

/// Stops a search after this many states.
pub struct Cap(pub u64);

impl Watch for Cap {
    fn check(&self, progress: Progress, _: usize) -> Result<(), Limit> {
        if progress.states > self.0 { Err(Limit::Time) } else { Ok(()) }
    }
}

pub fn rules(text: &str) -> Rules {
    let checked = crate::check::check(text, None);
    checked.rules.unwrap_or_else(|| panic!("{text}\n{:#?}", checked.diagnostics))
}

/// Compiles the file's own board. `None` if that board does not suit the rules.
pub fn with_model<T>(text: &str, apply: impl FnOnce(&Model) -> T) -> Option<T> {
    let rules = rules(text);
    let mut compiler = Compiler::new(&rules, &rules.own, &[]);
    let board = compiler.own_board().ok()?;
    compiler.compile(&board).ok().map(|model| apply(&model))
}

/// The outcome with every solution, each of which has been replayed.
pub fn search(
    model: &Model,
    solver: &mut Solver,
    cap: u64,
    parallel: bool,
) -> Result<(Outcome, Vec<Solution>), String> {
    search_within(model, solver, &Budget::new(&Cap(cap), parallel))
}

fn search_within(
    model: &Model,
    solver: &mut Solver,
    budget: &Budget,
) -> Result<(Outcome, Vec<Solution>), String> {
    let mut solutions = Vec::new();
    let mut keep = |solution| {
        solutions.push(solution);
        if solutions.len() < 2000 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let outcome = solver.solve(model, budget, Some(&mut keep));
    outcome.iter().for_each(note_acts);
    Ok((outcome.map_err(|fault| fault.message.clone())?, solutions))
}

/// The outcome of a puzzle, which must compile.
pub fn solve(text: &str, choice: Choice) -> Outcome {
    let solved = with_model(text, |model| search(model, &mut Solver::new(choice), u64::MAX, false));
    solved.expect("the puzzle compiles").unwrap_or_else(|fault| panic!("{fault}\n{text}")).0
}

/// Asserts that the planner's choice agrees with the plain engine: with and without solutions, on
/// one thread and several, and on a solver that has been used before. Returns the engine chosen,
/// or `None` if the puzzle does not compile or takes the plain engine more than `cap` states.
pub fn assert_agrees(text: &str, cap: u64) -> Option<&'static str> {
    thread_local!(static USED: std::cell::RefCell<Solver> = Solver::new(Choice::Best).into());
    with_model(text, |model| {
        let run = |solver: &mut Solver, cap, parallel| {
            search(model, solver, cap, parallel).unwrap_or_else(|fault| panic!("{fault}\n{text}"))
        };
        let (plain, expected) = run(&mut Solver::new(Choice::Plain), cap, false);
        if matches!(plain.verdict, Verdict::Stopped(..)) {
            return None;
        }
        let cap = 20_000_000;
        let (best, found) = run(&mut Solver::new(Choice::Best), cap, false);
        let engine = best.stats.engine;
        assert_eq!(best.verdict, plain.verdict, "{engine} differs from plain on\n{text}");
        let (threaded, again) = USED.with_borrow_mut(|solver| run(solver, cap, true));
        assert_eq!(threaded.verdict, plain.verdict, "{engine} differs in parallel on\n{text}");
        assert_eq!(
            format!("{found:?}"),
            format!("{again:?}"),
            "{engine} shows other solutions of\n{text}"
        );
        let quiet = USED
            .with_borrow_mut(|solver| solver.solve(model, &Budget::new(&Cap(cap), false), None));
        let quiet = quiet.inspect(note_acts).unwrap();
        assert_eq!(quiet.verdict, plain.verdict, "{engine} differs when quiet on\n{text}");
        let is_trivial = best.stats.states <= 1;
        assert!(engine != "plain" || is_trivial, "no engine takes\n{text}");
        assert_any_tuning_agrees(text, model, &plain.verdict);
        assert_eq!(
            found.len(),
            expected.len(),
            "{engine} shows too few or many solutions of\n{text}"
        );
        if let (
            Query::Every { listed: true, among, .. },
            Verdict::Solved(Answer::Count { count, .. }),
        ) = (&model.logic.query, &plain.verdict)
            && *count == found.len().into()
            && !matches!(among, Among::UpToSymmetry)
        {
            let [found, expected] = [found, expected].map(|all| identities(model, &all));
            assert_eq!(found, expected, "{engine} lists other solutions of\n{text}");
        }
        Some(engine)
    })?
}

/// Asserts the verdict under thresholds and vector instructions that are chosen at random, of the
/// planner's engine and of the generic one, and that threads do not change the solutions.
fn assert_any_tuning_agrees(text: &str, model: &Model, expected: &Verdict) {
    let (tuning, cap) = (tunings::random(text), Cap(20_000_000));
    let budget = |parallel| {
        let mut budget = Budget::new(&cap, parallel);
        budget.tuning = &tuning;
        budget
    };
    let suits = !model.logic.moves.is_empty();
    let generic = suits.then(|| Solver::with_only(crate::generic::Generic::default()));
    for mut solver in generic.into_iter().chain([Solver::new(Choice::Best)]) {
        let quiet = solver.solve(model, &budget(true), None).inspect(note_acts).unwrap();
        assert_eq!(&quiet.verdict, expected, "{:?}\n{tuning:?}\n{text}", quiet.stats);
        let shown = [false, true].map(|parallel| {
            let shown = search_within(model, &mut solver, &budget(parallel));
            let (outcome, solutions) =
                shown.unwrap_or_else(|fault| panic!("{fault}\n{tuning:?}\n{text}"));
            assert_eq!(&outcome.verdict, expected, "{:?}\n{tuning:?}\n{text}", outcome.stats);
            format!("{solutions:?}")
        });
        assert_eq!(shown[0], shown[1], "threads change the solutions\n{tuning:?}\n{text}");
    }
}

thread_local!(static ACTED: std::cell::RefCell<BTreeSet<&'static str>> = BTreeSet::new().into());

/// Notes the methods that were used, but for those that count what they do and did nothing.
fn note_acts(Outcome { stats, .. }: &Outcome) {
    let is_idle = |method| stats.counts.iter().any(|count| (count.0, count.1) == (method, 0));
    ACTED.with_borrow_mut(|all| {
        all.extend(stats.methods.iter().filter(|&&method| !is_idle(method)));
    });
}

/// Asserts that each of these methods has done something during this test.
pub fn assert_acted(methods: &[&str]) {
    let idle = ACTED.with_borrow(|all| {
        methods.iter().filter(|method| !all.contains(**method)).collect::<Vec<_>>()
    });
    assert!(idle.is_empty(), "these never acted: {idle:?}");
}

/// One of some options, which ` ; ` separates.
pub fn one_of<'a>(random: &mut fastrand::Rng, options: &'a str) -> &'a str {
    let options: Vec<_> = options.split(" ; ").collect();
    options[random.usize(..options.len())]
}

/// The seeds of a test's random puzzles: these, or those that `PUZZLE_SEEDS` names, as in `0..9999`.
#[allow(clippy::disallowed_methods, reason = "a longer run is asked for from outside")]
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    std::env::var("PUZZLE_SEEDS").map_or(0..usual, |seeds| {
        let (first, end) = seeds.split_once("..").unwrap();
        first.parse().unwrap()..end.parse().unwrap()
    })
}

/// What tells the solutions of an `all` query apart.
fn identities(model: &Model, solutions: &[Solution]) -> BTreeSet<String> {
    let identity = |solution: &Solution| {
        if let Query::Every { among: Among::By { .. }, .. } = model.logic.query {
            return format!("{:?}", solution.values);
        }
        let mut position = crate::model::Position::new(model);
        position.load(&solution.start);
        let states = solution.steps.iter().map(|step| {
            assert!(position.play(&mut step.played.clone()).is_ok());
            position.state()
        });
        format!("{:?} {:?} {}", solution.start, states.collect::<Vec<_>>(), solution.cost)
    };
    solutions.iter().map(identity).collect()
}
