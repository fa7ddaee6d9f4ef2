//! How many pieces of each form and of each kind a state can have.

use std::ops::RangeInclusive;

use indexmap::IndexSet;

use crate::board::Symmetry;
use crate::model::{FormId, Model, MoveRule, Part, Pattern, Placement, Sides};

/// The most is `u32::MAX` where moves can make more.
pub struct Population {
    pub forms: Vec<RangeInclusive<u32>>,
    pub kinds: Vec<RangeInclusive<u32>>,
}

impl Population {
    pub fn of(model: &Model) -> Self {
        let kind_of = |form| model.mechanics.form(form).kind;
        let kinds = counts(model, model.logic.kinds.len(), kind_of);
        let mut forms = counts(model, model.mechanics.forms.len(), |form| form as usize);
        for (count, form) in forms.iter_mut().zip(0..) {
            *count = *count.start()..=*count.end().min(kinds[kind_of(form)].end());
        }
        Self { forms, kinds }
    }

    /// The number of pieces of a form, if it is the same in every state.
    pub fn constant(&self, form: FormId) -> Option<u32> {
        let count = &self.forms[form as usize];
        (count.start() == count.end()).then_some(*count.start())
    }

    /// Whether a state can have so many pieces of each form and kind.
    pub fn admits(&self, model: &Model, pieces: &[Placement]) -> bool {
        pieces.iter().all(|&piece| {
            let alike = pieces.iter().filter(|&&other| model.kind(other) == model.kind(piece));
            let same = alike.clone().filter(|other| other.form == piece.form);
            alike.count() as u32 <= *self.kinds[model.kind(piece)].end()
                && same.count() as u32 <= *self.forms[piece.form as usize].end()
        })
    }

    /// Whether every state has exactly one piece.
    pub fn is_lone(&self) -> bool {
        self.kinds.iter().filter(|count| *count.end() > 0).eq([&(1..=1)])
    }
}

/// The bounds for each of some classes of form.
fn counts(
    model: &Model,
    classes: usize,
    class: impl Fn(FormId) -> usize,
) -> Vec<RangeInclusive<u32>> {
    let mut counts = vec![(0u32, 0u32); classes];
    for piece in model.pieces {
        let count = &mut counts[class(piece.form)];
        *count = (count.0 + 1, count.1 + 1);
    }
    for (supply, forms) in model.logic.supplies.iter().zip(&model.mechanics.supplied) {
        let mut laid: Vec<usize> = forms.iter().map(|&form| class(form)).collect();
        laid.dedup();
        for &one in &laid {
            let (count, least) = (&mut counts[one], if laid.len() == 1 { supply.least } else { 0 });
            *count = (count.0.saturating_add(least), count.1.saturating_add(supply.most));
        }
    }
    for transition in &model.mechanics.transitions {
        for changed in
            transition.removes.iter().chain(&transition.adds).map(|part| class(part.form))
        {
            let count = |parts: &[Part]| parts.iter().filter(|p| class(p.form) == changed).count();
            match count(&transition.adds).cmp(&count(&transition.removes)) {
                std::cmp::Ordering::Less => counts[changed].0 = 0,
                std::cmp::Ordering::Equal => {}
                std::cmp::Ordering::Greater => counts[changed].1 = u32::MAX,
            }
        }
    }
    for sides in effect_pictures(model) {
        let forms = || model.mechanics.forms.iter().zip(0..);
        // For each piece on the left, the classes that it may be of.
        let taken = sides.before.iter().map(|(wanted, _)| {
            forms().filter(|it| wanted.accepts(it.0)).map(|it| class(it.1)).collect()
        });
        let taken: Vec<Vec<usize>> = taken.collect();
        let made = sides.after.iter().filter_map(|it| model.mechanics.forms.get_index_of(&it.0));
        let made: Vec<usize> = made.map(|form| class(form as FormId)).collect();
        for &changed in taken.iter().flatten().chain(&made) {
            let more = made.iter().filter(|&&other| other == changed).count();
            if taken.iter().filter(|it| it.contains(&changed)).count() > more {
                counts[changed].0 = 0;
            }
            if taken.iter().filter(|it| it.iter().all(|&other| other == changed)).count() < more {
                counts[changed].1 = u32::MAX;
            }
        }
    }
    counts.into_iter().map(|(least, most)| least..=most).collect()
}

/// The only effects that make or remove pieces, each once.
fn effect_pictures(model: &Model) -> impl Iterator<Item = Sides> {
    let patterns = model.logic.moves.iter().flat_map(MoveRule::patterns);
    let pictures = patterns.filter_map(Pattern::picture);
    let pictures: IndexSet<_, foldhash::fast::FixedState> = pictures.collect();
    pictures.into_iter().filter_map(|picture| picture.sides(model.logic, Symmetry::IDENTITY))
}
