//! A model as the engines get it: simplified, and with its features listed.

mod features;
pub mod goal;
pub mod ground;
pub mod population;
pub mod schema;
mod simplify;

use std::sync::Arc;

pub use self::features::Features;
use self::features::Inventory;
use self::simplify::{Assumptions, Simplified};
pub use self::simplify::{Change, Lifting};
use crate::model::Model;

/// How many simplifications of one logic are kept.
const KEPT: usize = 64;

/// One board, ready to be searched.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    /// Has the same answer to its query as the model that was written.
    pub model: Model<'a>,
    /// `None` if it is that model.
    pub lifting: Option<&'a Lifting>,
    pub summary: &'a Arc<Summary>,
}

/// What the planner and `--explain` need to know of a task.
#[derive(Debug)]
pub struct Summary {
    /// Each with the statement that it was made to.
    pub changes: Vec<(Change, String)>,
    pub features: Inventory,
}

/// Makes tasks for board after board. Boards that share their mechanics, and all that simplifying
/// looked at, share the work and the ids. So a task never depends on the boards before it.
#[derive(Default)]
pub struct Tasks {
    logic: u64,
    kept: Vec<Kept>,
    /// How many pieces of each form the board has.
    census: Vec<u32>,
}

struct Kept {
    assumptions: Assumptions,
    simplified: Option<Simplified>,
    summary: Arc<Summary>,
}

impl Tasks {
    pub fn of<'a>(&'a mut self, model: &Model<'a>) -> Task<'a> {
        if std::mem::replace(&mut self.logic, model.logic.id) != model.logic.id
            || self.kept.len() > KEPT
        {
            self.kept.clear();
        }
        model.census(&mut self.census);
        let known = self.kept.iter_mut().position(|kept| {
            kept.assumptions.hold(model, &self.census)
                && kept.simplified.as_mut().is_none_or(|simplified| simplified.take_up(model))
        });
        let index = known.unwrap_or_else(|| {
            self.kept.push(Kept::new(model, &self.census));
            self.kept.len() - 1
        });
        let Kept { simplified, summary, .. } = &self.kept[index];
        Task {
            model: simplified.as_ref().map_or(*model, |simplified| simplified.model(model)),
            lifting: simplified.as_ref().map(|simplified| &simplified.lifting),
            summary,
        }
    }
}

impl Kept {
    fn new(model: &Model, census: &[u32]) -> Self {
        let mut features = Inventory::of(model.logic);
        let (simplified, assumptions, changes) = simplify::simplify(model, census, features.all);
        if let Some(simplified) = &simplified {
            features = Inventory::of(simplified.model(model).logic);
        }
        Self { assumptions, simplified, summary: Arc::new(Summary { changes, features }) }
    }
}

/// A statement as messages name it, such as `move push`. An unnamed rule may be very long.
fn statement(keyword: &str, name: &str) -> String {
    let (shown, rest) = name.split_at(name.floor_char_boundary(60));
    [
        keyword,
        if keyword.is_empty() { "" } else { " " },
        shown,
        if rest.is_empty() { "" } else { "…" },
    ]
    .concat()
}
