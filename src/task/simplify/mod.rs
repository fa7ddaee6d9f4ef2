//! Takes out of a model all that cannot change the answer to its query, so that the engines see the
//! same structure with it as without.
//!
//! Each step keeps the answer on its own, and says why. One may give another something to do, so
//! they are repeated until none acts.

mod draft;
mod effects;
mod intervals;
mod invariants;
mod masks;
mod moves;
mod pieces;
mod rules;
mod simplified;
mod vars;

use self::draft::Draft;
pub use self::simplified::{Lifting, Simplified};
use super::Features;
use crate::model::{FormId, Model};

/// What the steps are known to be right for. A model with any other feature is left as it is.
const SUPPORTED: Features = Features::EVALUATED
    .union(Features::TRANSITIONS)
    .union(Features::WANDERS)
    .union(Features::JUMPS)
    .union(Features::PICKS)
    .union(Features::STAYS)
    .union(Features::SUPPLIES)
    .union(Features::NUMBER_VARS)
    .union(Features::CELL_VARS)
    .union(Features::TRAIL)
    .union(Features::SPELLED)
    .union(Features::ONE_WAY)
    .union(Features::EVERY_WAY)
    .union(Features::UP_TO_SYMMETRY)
    .union(Features::FENCES)
    .union(Features::WRAPS);

/// With these, only the steps that know nothing of the pieces are taken.
const PARTLY_SUPPORTED: Features = Features::EFFECTS.union(Features::LISTS);

const STEPS: [fn(&mut Draft); 10] = [
    moves::drop_dead,
    pieces::drop_empty_supplies,
    pieces::drop_idle,
    vars::fold_constants,
    rules::split,
    rules::prune_by_goal,
    invariants::decide,
    rules::drop_needless,
    masks::merge,
    vars::drop_irrelevant,
];
const STEPS_WITH_EFFECTS: [fn(&mut Draft); 5] = [
    moves::drop_forbidden,
    vars::fold_constants,
    rules::decide_by_area,
    rules::drop_needless,
    vars::drop_irrelevant,
];

/// Stops a long chain of rules, each waiting on the last, from taking quadratic time.
const MOST_ROUNDS: usize = 32;

/// What a step did to a statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Change {
    FoldedEffects,
    DeadMove,
    DeadTransitions,
    EmptySupply,
    EmptyKind,
    IdleKind,
    ConstantVar,
    Irrelevant,
    Decided,
    DeadPrune,
    Duplicate,
    Split,
    Masked,
    PrefixRule,
}

/// What the steps looked at, beside the terms that they folded.
pub struct Assumptions {
    mechanics: u64,
    /// How many pieces of some forms are placed.
    census: Vec<(FormId, u32)>,
}

impl Assumptions {
    #[inline]
    pub fn hold(&self, model: &Model, census: &[u32]) -> bool {
        self.mechanics == model.mechanics.id
            && self.census.iter().all(|&(form, count)| census[form as usize] == count)
    }
}

/// `census` has the number of placed pieces of each form. The first is `None` if nothing changed.
pub fn simplify(
    model: &Model,
    census: &[u32],
    features: Features,
) -> (Option<Simplified>, Assumptions, Vec<(Change, String)>) {
    let mut draft = Draft::new(model, census);
    let is_supported = (SUPPORTED | PARTLY_SUPPORTED).contains(features);
    let is_whole = SUPPORTED.contains(features - Features::EFFECTS)
        && (!features.contains(Features::EFFECTS) || effects::fold(&mut draft));
    for _ in (0..MOST_ROUNDS).take_while(|_| is_supported) {
        let before = draft.changes.len();
        let steps = if is_whole { &STEPS[..] } else { &STEPS_WITH_EFFECTS };
        for step in steps {
            step(&mut draft);
        }
        if draft.changes.len() == before {
            break;
        }
    }
    let counted = (0..).zip(census.iter().copied()).filter(|it| draft.counted[it.0 as usize]);
    let assumptions = Assumptions { mechanics: model.mechanics.id, census: counted.collect() };
    let changes = std::mem::take(&mut draft.changes);
    let is_same = !is_supported || changes.is_empty() && draft.folder.assumed.is_empty();
    ((!is_same).then(|| Simplified::new(draft)), assumptions, changes)
}
