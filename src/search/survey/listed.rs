//! The space of any puzzle at all, by the plain move rules. A state is its place in a list.

use indexmap::IndexSet;

use crate::model::{Model, Move, Position, Refusal, State, Value};
use crate::search::graph::space::{Fired, Space, Successors};

pub(super) struct Listed<'a> {
    position: Position<'a>,
    states: IndexSet<State, foldhash::fast::FixedState>,
    fired: Fired,
}

impl<'a> Listed<'a> {
    pub fn new(model: &Model<'a>) -> Self {
        Self {
            position: Position::new(model),
            states: IndexSet::default(),
            fired: Fired::none(model),
        }
    }

    /// About what the successors of one state may take.
    pub fn bytes_to_expand(model: &Model) -> usize {
        let sets = model.logic.vars.len() + usize::from(model.logic.tracks.trail);
        let state = size_of_val(model.pieces) + sets * model.size().area() as usize / 8;
        (model.breadth() as usize).saturating_mul(size_of::<(Move, State)>() + state)
    }

    fn at(&mut self, key: &[u64]) -> &mut Position<'a> {
        self.position.load(&self.states[key[0] as usize]);
        &mut self.position
    }
}

impl Space for Listed<'_> {
    fn width(&self) -> usize {
        1
    }

    fn pace(&self) -> u32 {
        16
    }

    fn pack(&mut self, state: &State) -> Vec<u64> {
        vec![self.states.insert_full(state.clone()).0 as u64]
    }

    fn unpack(&self, key: &[u64]) -> State {
        self.states[key[0] as usize].clone()
    }

    fn is_goal(&mut self, key: &[u64]) -> bool {
        self.at(key).is_goal()
    }

    fn measure(&mut self, key: &[u64]) -> Vec<Value> {
        self.at(key).measure()
    }

    fn expand(&mut self, key: &[u64], moves: &mut Successors) {
        for mut candidate in self.at(key).candidates() {
            match self.position.play(&mut candidate) {
                Ok(undo) => {
                    moves.push(
                        &[self.states.insert_full(self.position.state()).0 as u64],
                        candidate.cost,
                    );
                    self.position.take_back(&candidate, undo);
                    self.fired.moves[candidate.rule] = true;
                }
                Err(Refusal::Pruned(rule)) => self.fired.prunes[rule] = true,
                Err(_) => {}
            }
        }
    }

    fn fired(&self) -> Fired {
        self.fired.clone()
    }
}
