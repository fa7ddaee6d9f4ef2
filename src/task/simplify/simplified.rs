//! A simplified model that serves board after board, and the way back from it to the original.

use super::draft::Draft;
use crate::board::CellSet;
use crate::model::{Cells, Evaluator, FormId, Logic, Mechanics, Model, Placement, Reads, Scene};
use crate::model::{Term, Value, VarSlot, Vars, fresh_id};

pub struct Simplified {
    logic: Logic,
    mechanics: Mechanics,
    /// The original's sets and then those that were made; empty if none was.
    fixed: Vec<CellSet>,
    pieces: Vec<Placement>,
    /// The terms on fixed sets that were folded, each with its value.
    assumed: Vec<(Term, Value)>,
    /// The placed pieces by their original kinds, if a recipe reads them.
    start: Scene<CellSet>,
    pub lifting: Lifting,
}

/// What the parts of a simplified model are in the original.
pub struct Lifting {
    forms: Vec<FormId>,
    /// For each original form, what it became.
    lowered: Vec<Option<FormId>>,
    rules: Vec<usize>,
    slots: Vec<VarSlot>,
    /// Whether the simplified model's moves know the cells that they enter.
    pub tracks_entered: bool,
    /// Whether its moves still have effects.
    pub keeps_effects: bool,
}

impl Simplified {
    pub(super) fn new(mut draft: Draft) -> Self {
        draft.refresh();
        let reads: Reads = draft.terms().map(crate::model::TermRef::reads).collect();
        let Draft { original, mut logic, mechanics, folder, forms, rules, slots, .. } = draft;
        let tracks = &mut logic.tracks;
        tracks.entered = tracks.trail || tracks.spelled.is_some() || reads.contains(Reads::ENTERED);
        // The pieces are placed already, and these name the original's kinds.
        logic.placings.clear();
        logic.id = fresh_id();
        let mut lowered = vec![None; original.mechanics.forms.len()];
        for (form, &was) in (0..).zip(&forms) {
            lowered[was as usize] = Some(form);
        }
        let lifting = Lifting {
            forms,
            lowered,
            rules,
            slots,
            tracks_entered: logic.tracks.entered,
            keeps_effects: logic.has_effects(),
        };
        let mut start = Scene::default();
        if logic.recipes.iter().any(|(_, recipe)| matches!(recipe, Cells::Kinds(_))) {
            start.kinds.resize(original.logic.kinds.len(), CellSet::default());
        }
        let has_more = folder.pool.sets().len() > original.fixed.len();
        Self {
            logic,
            mechanics: Mechanics { id: fresh_id(), ..mechanics.into_owned() },
            fixed: if has_more { folder.pool.into_sets() } else { Vec::new() },
            pieces: original.pieces.iter().filter_map(|&piece| lifting.lowered(piece)).collect(),
            assumed: folder.assumed,
            start,
            lifting,
        }
    }

    /// Moves on to another board with the same mechanics, and says whether it suits that.
    pub fn take_up(&mut self, original: &Model) -> bool {
        self.pieces.clear();
        self.pieces.extend(original.pieces.iter().filter_map(|&piece| self.lifting.lowered(piece)));
        if !self.start.kinds.is_empty() {
            self.start.kinds.fill(CellSet::default());
            for &piece in original.pieces {
                self.start.kinds[original.kind(piece)].extend(original.cells(piece));
            }
        }
        if !self.fixed.is_empty() {
            for (id, recipe) in &self.logic.recipes {
                self.fixed[*id] = original.fixed.get(*id).cloned().unwrap_or_else(|| {
                    Evaluator::borrowing(original.board, &self.fixed).cells(recipe, &self.start)
                });
            }
        }
        self.assumed.iter().all(|(term, value)| {
            let evaluator = Evaluator::borrowing(original.board, self.model(original).fixed);
            evaluator.value(term.as_term(), &self.start) == *value
        })
    }

    #[inline]
    pub fn model<'a>(&'a self, original: &Model<'a>) -> Model<'a> {
        let Self { logic, mechanics, pieces, .. } = self;
        let fixed = if self.fixed.is_empty() { original.fixed } else { &self.fixed };
        Model { logic, mechanics, board: original.board, fixed, pieces }
    }
}

impl Lifting {
    pub fn lifted(&self, piece: Placement) -> Placement {
        Placement { form: self.forms[piece.form as usize], ..piece }
    }

    /// What a piece of the original became; `None` if that is a wall.
    #[inline]
    pub fn lowered(&self, piece: Placement) -> Option<Placement> {
        Some(Placement { form: self.lowered[piece.form as usize]?, ..piece })
    }

    pub fn original_rule(&self, rule: usize) -> usize {
        self.rules[rule]
    }

    pub fn keeps_rule(&self, original: usize) -> bool {
        self.rules.binary_search(&original).is_ok()
    }

    /// The original's vars as the simplified model has them.
    pub fn kept_vars(&self, original: &Vars) -> Vars {
        let mut kept = Vars::default();
        for &slot in &self.slots {
            match slot {
                VarSlot::Number { index, .. } | VarSlot::Truth { index } => {
                    kept.numbers.push(original.numbers[index]);
                }
                VarSlot::Cells { index } => kept.sets.push(original.sets[index].clone()),
            }
        }
        kept
    }
}
