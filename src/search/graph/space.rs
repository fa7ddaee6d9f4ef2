//! A puzzle as the searches see it: packed states, and the moves between them.

use crate::model::{Model, Position, State, Value};
use crate::search::Budget;
use crate::search::job::Halt;
use crate::search::plain::for_each_start;
use crate::search::replay::{Effects, Hop, Route};

/// States of a fixed number of words. Two states are the same exactly if their words are.
pub(in crate::search) trait Space {
    fn width(&self) -> usize;
    /// How many states are expanded in a millisecond, at a low guess.
    fn pace(&self) -> u32;
    fn pack(&mut self, state: &State) -> Vec<u64>;
    fn unpack(&self, key: &[u64]) -> State;
    fn is_goal(&mut self, key: &[u64]) -> bool;
    /// The values that the query looks at.
    fn measure(&mut self, key: &[u64]) -> Vec<Value>;
    /// Appends every move from a state. Several may lead to the same state, but none to this one.
    fn expand(&mut self, key: &[u64], moves: &mut Successors);
    /// The rules that have had an effect so far.
    fn fired(&self) -> Fired;
}

/// For each move rule whether it has made a move, and for each prune rule whether it has cut one.
#[derive(Clone, Debug, Default)]
pub(in crate::search) struct Fired {
    pub moves: Vec<bool>,
    pub prunes: Vec<bool>,
}

impl Fired {
    pub fn none(model: &Model) -> Self {
        let logic = model.logic;
        Self { moves: vec![false; logic.moves.len()], prunes: vec![false; logic.prunes.len()] }
    }
}

/// Moves, each as the state that it leads to and its cost.
#[derive(Default)]
pub(in crate::search) struct Successors {
    pub keys: Vec<u64>,
    pub costs: Vec<u64>,
}

impl Successors {
    pub fn len(&self) -> usize {
        self.costs.len()
    }

    #[inline]
    pub fn key(&self, index: usize, width: usize) -> &[u64] {
        &self.keys[index * width..][..width]
    }

    /// Returns the copy of the key, which may still be altered.
    #[inline]
    pub fn push(&mut self, key: &[u64], cost: u64) -> &mut [u64] {
        let start = self.keys.len();
        match *key {
            [word] => self.keys.push(word),
            _ => self.keys.extend_from_slice(key),
        }
        self.costs.push(cost);
        &mut self.keys[start..]
    }

    #[inline]
    pub fn truncate(&mut self, len: usize, width: usize) {
        self.keys.truncate(len * width);
        self.costs.truncate(len);
    }
}

/// Every start, as a move of no cost.
pub(in crate::search) fn starts(
    model: &Model,
    budget: &Budget,
    space: &mut dyn Space,
) -> Result<Successors, Halt> {
    let mut starts = Successors::default();
    for_each_start(model, budget, &mut |start| {
        super::store::make_room(&mut starts.keys, space.width(), budget)?;
        starts.push(&space.pack(&start.state()), 0);
        Ok(true)
    })?;
    Ok(starts)
}

/// The route through some states, of which there is at least one.
pub(super) fn route(model: &Model, mut states: impl Iterator<Item = State>) -> Route {
    let mut before = states.next().expect("a route has a start");
    let start = before.pieces.to_vec();
    let mut position = Position::new(model);
    let hops = states.map(|after| {
        let mut hop = Hop::between(&before.pieces, &after.pieces);
        if model.logic.tracks.trail {
            // The two states do not tell in which order the cells were entered.
            position.load(&before);
            let moves = position.successors(|_, _| {});
            let played = moves.iter().find(|(_, state)| *state == after);
            hop = played.map_or(hop, |(played, _)| Hop::of(played, &after));
        } else if !model.logic.vars.is_empty() {
            hop.effects = Some(Effects { vars: Some(after.vars.clone()), entered: None }.into());
        }
        before = after;
        hop
    });
    Route { start, hops: hops.collect() }
}
