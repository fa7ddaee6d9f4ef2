//! The rest of a puzzle that has been begun, as a puzzle of its own.

use super::compiler::fresh_id;
use super::shares::Shares;
use super::{Goal, Mark, MarkId, Number, Place, Truth};
use super::{Logic, Mechanics, Model, Placement, Query, State, Supply};

/// A puzzle whose solutions are the ways to finish another.
pub struct Rest {
    logic: Logic,
    mechanics: Mechanics,
    pieces: Vec<Placement>,
}

impl Rest {
    /// One for each way in which the supplies can have laid these pieces, with what they then have
    /// left. Every start that has these pieces is a start of one of them.
    pub fn after_laying(model: &Model, laid: &[Placement], query: &Query) -> Vec<Self> {
        let shares = Shares::of(model, laid);
        let rest = |counts: &Vec<u32>| {
            let supplies = model.logic.supplies.iter().zip(counts).map(|(supply, &count)| Supply {
                least: supply.least.saturating_sub(count),
                most: if supply.most == u32::MAX { u32::MAX } else { supply.most - count },
                ..supply.clone()
            });
            Self::new(model, &[model.pieces, laid].concat(), supplies, query)
        };
        shares.iter().flat_map(Shares::ways).map(rest).collect()
    }

    /// The puzzle whose only start is `state`. If that is no start of the model's, and holds more
    /// than its pieces tell, the rest is only for a search that takes its start from a `Position`.
    pub fn from_state(model: &Model, state: &State, is_start: bool, query: &Query) -> Self {
        let mut rest = Self::new(model, &state.pieces, std::iter::empty(), query);
        let Logic { vars, tracks, .. } = model.logic;
        let holds_more = !vars.is_empty() || tracks.trail || tracks.spelled.is_some();
        let has_marks = !model.logic.marks.is_empty();
        rest.logic.resumed = (holds_more && !is_start || has_marks).then(|| state.clone());
        rest
    }

    /// The puzzle in which some places must hold these numbers.
    pub fn after_marking(model: &Model, marked: &[(MarkId, Place, i64)], query: &Query) -> Self {
        let mut rest = Self::new(model, model.pieces, model.logic.supplies.iter().cloned(), query);
        for &(mark, place, number) in marked {
            let condition = Truth::within(Number::Mark(mark, place), number, number);
            let Mark { name, span, .. } = &model.logic.marks[mark];
            rest.logic.goals.push(Goal { text: name.clone(), condition, span: *span });
        }
        let added = rest.logic.goals[model.logic.goals.len()..].iter().map(|it| &it.condition);
        rest.logic.goal = Truth::all(added.chain([&model.logic.goal]).cloned());
        rest
    }

    fn new(
        whole: &Model,
        pieces: &[Placement],
        supplies: impl Iterator<Item = Supply>,
        query: &Query,
    ) -> Self {
        let left = supplies.zip(whole.mechanics.supplied.iter().cloned());
        let (supplies, forms) = left.filter(|(supply, _)| supply.most > 0).unzip();
        let logic = Logic { id: fresh_id(), supplies, query: query.clone(), ..whole.logic.clone() };
        let mechanics = Mechanics { id: fresh_id(), supplied: forms, ..whole.mechanics.clone() };
        let mut pieces = pieces.to_vec();
        pieces.sort_unstable();
        Self { logic, mechanics, pieces }
    }

    pub fn model<'a>(&'a self, whole: &Model<'a>) -> Model<'a> {
        Model { logic: &self.logic, mechanics: &self.mechanics, pieces: &self.pieces, ..*whole }
    }
}
