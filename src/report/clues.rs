//! Why there is no solution, in sentences.

use super::story::words::{counted, grouped, listed, refusal};
use crate::diagnostic::printable;
use crate::model::{Model, Refusal};
use crate::search::Hints;

/// The most letters or rules that one sentence names.
const FEW: usize = 5;

/// What can be said of a model that has been proved to have no solution.
pub fn clues(model: &Model) -> Vec<String> {
    let (hints, logic) = (Hints::of(model), model.logic);
    let quoted = |text: &str| format!("'{}'", printable(text));
    let letters = |in_other_case: bool| {
        let missing =
            hints.missing_letters.iter().filter(|letter| letter.1.is_some() == in_other_case);
        listed(&missing.take(FEW).map(|letter| quoted(&letter.0)).collect::<Vec<_>>(), "or")
    };
    let mut clues = Vec::new();
    if hints.missing_letters.iter().any(|letter| letter.1.is_none()) {
        clues.push(format!("No cell shows {}.", letters(false)));
    }
    if let Some(other) = hints.missing_letters.iter().find_map(|letter| letter.1.as_deref()) {
        clues.push(format!(
            "No cell shows {}, but case matters: the board has {}.",
            letters(true),
            quoted(other)
        ));
    }
    let unmet = logic.goals.iter().zip(&hints.goals_met).filter(|(_, met)| !**met);
    let unmet: Vec<_> =
        unmet.take(FEW).map(|(goal, _)| format!("`{}`", printable(&goal.text))).collect();
    let states = counted(hints.states, "state");
    if hints.is_complete {
        let reach = match (logic.moves.is_empty(), logic.marks.is_empty()) {
            (false, _) => "can be reached",
            (true, true) => "can be laid",
            (true, false) => "can be filled in",
        };
        clues.push(match hints.states {
            0 => "The rules allow no start.".to_owned(),
            _ if unmet.is_empty() => {
                format!("{states} {reach}; each goal holds in some, but never all at once.")
            }
            _ => format!("{states} {reach}, and {} holds in none.", listed(&unmet, "or")),
        });
    }
    let prunes = logic.prunes.iter().map(|rule| format!("`{}`", printable(&rule.name)));
    let effects = [(Refusal::Cancelled, hints.cancelled), (Refusal::Endless, hints.endless)];
    let effects = effects.into_iter().filter_map(|(why, cuts)| Some((refusal(logic, why)?, cuts)));
    let mut cuts: Vec<_> = prunes.zip(hints.cuts).chain(effects).filter(|cut| cut.1 > 0).collect();
    cuts.sort_by_key(|cut| std::cmp::Reverse(cut.1));
    let cuts = cuts.iter().take(FEW).map(|(cause, cuts)| format!("{cause} {}", grouped(cuts)));
    if let cuts @ [_, ..] = &cuts.collect::<Vec<_>>()[..] {
        let scope = if hints.is_complete {
            "Branches cut"
        } else {
            "Branches cut in a sample of the search"
        };
        clues.push(format!("{scope}: {}.", cuts.join(", ")));
    }
    clues
}
