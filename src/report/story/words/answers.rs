//! What a search proved, in words.

use std::fmt::Write;

use super::{cost, costs_are_moves, counted, grouped, length};
use crate::model::{Among, Logic, Query};
use crate::search::{Answer, Known, Limit, Solution, Verdict};

/// What was proved, or what is known, in a sentence or two. `first` is a solution that is shown.
pub fn verdict(logic: &Logic, verdict: &Verdict, first: Option<&Solution>) -> String {
    match verdict {
        Verdict::Solved(found) => answer(logic, found, first),
        Verdict::Unsolvable => "No solution: every possibility was ruled out.".into(),
        Verdict::Stopped(limit, known) => stop(*limit, known),
    }
}

fn answer(logic: &Logic, answer: &Answer, first: Option<&Solution>) -> String {
    let least = if costs_are_moves(logic) { "the fewest possible" } else { "the least possible" };
    match answer {
        Answer::Exists | Answer::Cost(_) if logic.moves.is_empty() => "Solved.".into(),
        Answer::Exists | Answer::Cost(0) if first.is_some_and(|first| first.steps.is_empty()) => {
            "Solved in 0 moves: the start meets the goal.".into()
        }
        Answer::Exists => match first {
            Some(first) => {
                format!("Solved: here is one solution, of {}.", length(logic, first))
            }
            None => "Solved.".into(),
        },
        Answer::Cost(cost) if costs_are_moves(logic) => {
            format!("{}, {least}.", counted(cost, "move"))
        }
        Answer::Cost(cost) => {
            let moves = first.map(|first| format!(", in {}", counted(first.steps.len(), "move")));
            format!("Cost {}, {least}{}.", grouped(cost), moves.unwrap_or_default())
        }
        Answer::Value(value) => {
            let greatest = matches!(logic.query, Query::Best { greatest: true, .. });
            format!("Value {value}, the {} possible.", if greatest { "greatest" } else { "least" })
        }
        Answer::Several { cost: each } => match (&logic.query, each) {
            (Query::Every { among: Among::By { .. }, .. }, _) => {
                "Not unique: the solutions have at least 2 different values.".into()
            }
            (_, Some(each)) if !logic.moves.is_empty() => {
                format!(
                    "Not unique: there are at least 2 solutions of {}, {least}.",
                    cost(logic, *each)
                )
            }
            _ => "Not unique: there are at least 2 solutions.".into(),
        },
        Answer::Count { count, cost: least_cost } => {
            let solutions = counted(count, "solution");
            match (&logic.query, least_cost) {
                (Query::Every { among: Among::By { .. }, unique: true, .. }, _) => {
                    "Unique: all the solutions have one value.".into()
                }
                (Query::Every { among: Among::By { .. }, .. }, _) => {
                    format!("Exactly {} among the solutions.", counted(count, "different value"))
                }
                (Query::Every { among: Among::UpToSymmetry, .. }, _) => {
                    format!("Exactly {solutions}, up to rotation and reflection.")
                }
                (_, Some(each)) if !logic.moves.is_empty() => {
                    format!("Exactly {solutions} of {}, {least}.", cost(logic, *each))
                }
                (query, _) if query.is_unique() => "Exactly 1 solution: it is unique.".into(),
                _ => format!("Exactly {solutions}."),
            }
        }
    }
}

pub fn stopped_by(limit: Limit) -> &'static str {
    match limit {
        Limit::Time => "Stopped at the time limit",
        Limit::Memory => "Stopped at the memory limit",
        Limit::Interrupted => "Interrupted",
    }
}

pub fn stop(limit: Limit, known: &Known) -> String {
    let mut text = format!("{}, before the answer was known.", stopped_by(limit));
    if known.cost_at_least > 0 {
        write!(text, " There is no solution of cost under {}.", grouped(known.cost_at_least)).ok();
    }
    if let Some(best) = known.best_value {
        write!(text, " The best value so far is {best}, not proved the best.").ok();
    }
    if known.count_at_least > 0 {
        write!(text, " At least {} so far.", counted(known.count_at_least, "solution")).ok();
    }
    text
}
