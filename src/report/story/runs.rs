//! Joins the effects of a move that a person sees as one.

use std::collections::BTreeSet;

use super::way::displacement;
use crate::model::{Consequence, Model, Move, Value};
use crate::search::Step;

/// A move's effects, in order. Those that carry the same pieces further one way stay together.
pub fn runs<'m>(model: &Model, played: &'m Move) -> impl Iterator<Item = &'m [Consequence]> {
    let way = move |effect: &Consequence| {
        let mut ways =
            effect.matches.iter().map(|[before, after]| match (&before[..], &after[..]) {
                ([from], [to]) if from.form == to.form && effect.set.is_empty() => {
                    Some(displacement(model, played, from.anchor, to.anchor))
                }
                _ => None,
            });
        let first = ways.next()?;
        first.filter(|_| ways.all(|way| way == first))
    };
    played.consequences.chunk_by(move |last, next| {
        way(last).is_some_and(|by| way(next) == Some(by)) && {
            let landed: BTreeSet<_> = last.matches.iter().map(|[_, after]| after[0]).collect();
            next.matches.iter().all(|[before, _]| landed.contains(&before[0]))
        }
    })
}

/// Whether an effect of the move changes a piece.
pub fn shifts_pieces(step: &Step) -> bool {
    step.played.consequences.iter().any(|effect| !effect.matches.is_empty())
}

/// The vars that the action of a move sets, with their values.
pub fn own_vars<'s>(model: &Model, step: &'s Step) -> impl Iterator<Item = (usize, &'s Value)> {
    model.logic.moves[step.played.rule].set.iter().map(|assignment| assignment.0).zip(&step.set)
}

/// Those that an effect changes.
pub fn changed_vars(effect: &Consequence) -> impl Iterator<Item = (usize, &Value)> {
    effect.set.iter().map(|(var, value)| (*var, value))
}
