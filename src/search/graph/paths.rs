//! Counts the ways to a goal that repeat no state, depth first.
//!
//! If the search from a state never runs into that state or one before it on the path, the state
//! lies on no cycle. No path that leads to it can then get in the way of a path from it, so its
//! count is the same however it is reached, and is remembered.

use num_bigint::BigUint;

use super::space::{Fired, Space, Successors};
use super::store::{StateId, Store, make_room};
use crate::model::{State, Value};
use crate::search::Budget;
use crate::search::job::Halt;

/// Hears of each solution as its states, or else only of how many more have been found.
pub(in crate::search) enum Listener<'a> {
    Each(&'a mut dyn FnMut(&mut dyn DoubleEndedIterator<Item = State>) -> Result<(), Halt>),
    Tally(&'a mut u64),
}

#[derive(Clone)]
enum Mark {
    Unknown,
    OnPath(usize),
    Counted(BigUint),
}

struct Frame {
    id: StateId,
    /// Its successors that are still to be tried lie from here to the end of the list.
    untried: usize,
    count: BigUint,
    /// The least depth of a state of the path that the search from here has run into.
    ran_into: usize,
}

/// What is remembered is dropped when it takes about this many words.
const MEMO_WORDS: usize = 1 << 26;

pub(in crate::search) fn count_paths(
    space: &mut dyn Space,
    starts: Successors,
    budget: &Budget,
    mut listener: Listener,
) -> Result<BigUint, Halt> {
    let width = space.width();
    let (mut store, mut marks) = (Store::new(width), Vec::new());
    let (mut untried, mut moves) = (starts, Successors::default());
    let (mut path, mut total) = (Vec::<Frame>::new(), BigUint::ZERO);
    let mut meter = budget.meter(space.pace());
    loop {
        meter.pause()?;
        if untried.len() == path.last().map_or(0, |frame| frame.untried) {
            let Some(Frame { id, count, ran_into, .. }) = path.pop() else { return Ok(total) };
            let holds_always = ran_into > path.len();
            *path.last_mut().map_or(&mut total, |frame| &mut frame.count) += &count;
            path.last_mut()
                .into_iter()
                .for_each(|frame| frame.ran_into = frame.ran_into.min(ran_into));
            let skips_none = matches!(listener, Listener::Tally(_)) || count == BigUint::ZERO;
            marks[id as usize] =
                if holds_always && skips_none { Mark::Counted(count) } else { Mark::Unknown };
            continue;
        }
        if store.len() * (width + 8) > MEMO_WORDS && store.len() > 2 * path.len() {
            store = only_path(&store, &mut path, width, budget)?;
            marks = (0..path.len()).map(Mark::OnPath).collect();
        }
        store.make_room(1, budget)?;
        make_room(&mut marks, 1, budget)?;
        let (id, _) = store.add(untried.key(untried.len() - 1, width));
        untried.truncate(untried.len() - 1, width);
        marks.resize(store.len(), Mark::Unknown);
        match (&marks[id as usize], path.last_mut()) {
            (Mark::OnPath(depth), Some(frame)) => frame.ran_into = frame.ran_into.min(*depth),
            (Mark::Counted(count), frame) => {
                *frame.map_or(&mut total, |frame| &mut frame.count) += count;
                if let Listener::Tally(tally) = &mut listener {
                    **tally = tally.saturating_add(count.try_into().unwrap_or(u64::MAX));
                }
            }
            _ => {
                meter.tick()?;
                marks[id as usize] = Mark::OnPath(path.len());
                let is_goal = space.is_goal(store.key(id));
                make_room(&mut path, 1, budget)?;
                let count = u8::from(is_goal).into();
                path.push(Frame { id, untried: untried.len(), count, ran_into: usize::MAX });
                match &mut listener {
                    Listener::Each(hear) if is_goal => {
                        budget.spend(0)?;
                        hear(&mut path.iter().map(|frame| space.unpack(store.key(frame.id))))?;
                    }
                    Listener::Each(_) => {}
                    Listener::Tally(tally) => **tally = tally.saturating_add(is_goal.into()),
                }
                moves.truncate(0, width);
                space.expand(store.key(id), &mut moves);
                make_room(&mut untried.keys, moves.keys.len(), budget)?;
                let mut distinct: smallvec::SmallVec<[_; 16]> =
                    moves.keys.chunks_exact(width).collect();
                distinct.sort_unstable();
                distinct.dedup();
                for key in distinct {
                    store.prefetch(untried.push(key, 0));
                }
            }
        }
    }
}

fn only_path(
    old: &Store,
    path: &mut [Frame],
    width: usize,
    budget: &Budget,
) -> Result<Store, Halt> {
    let mut store = Store::new(width);
    store.make_room(path.len(), budget)?;
    for frame in path {
        frame.id = store.add(old.key(frame.id)).0;
    }
    Ok(store)
}

/// A space with only the moves that cheapest solutions can make.
pub(in crate::search) struct Cheapest<'a> {
    pub space: &'a mut dyn Space,
    /// What a cheapest solution through the state has left to pay there, if there can be one. No
    /// move lowers this by more than its cost, so a cheapest solution's moves each lower it by
    /// exactly that.
    pub left_to_pay: &'a dyn Fn(&[u64]) -> Option<u64>,
    /// Whether solutions are followed from their goals, and so end wherever nothing is left to pay.
    pub is_backwards: bool,
}

impl Space for Cheapest<'_> {
    fn width(&self) -> usize {
        self.space.width()
    }

    fn pace(&self) -> u32 {
        self.space.pace()
    }

    fn pack(&mut self, state: &State) -> Vec<u64> {
        self.space.pack(state)
    }

    fn unpack(&self, key: &[u64]) -> State {
        self.space.unpack(key)
    }

    fn is_goal(&mut self, key: &[u64]) -> bool {
        (self.left_to_pay)(key) == Some(0) && (self.is_backwards || self.space.is_goal(key))
    }

    fn measure(&mut self, key: &[u64]) -> Vec<Value> {
        self.space.measure(key)
    }

    fn expand(&mut self, key: &[u64], moves: &mut Successors) {
        let Some(left @ 1..) = (self.left_to_pay)(key) else { return };
        let (width, first) = (self.width(), moves.len());
        let mut kept = first;
        self.space.expand(key, moves);
        for index in first..moves.len() {
            let cost = moves.costs[index];
            if (self.left_to_pay)(moves.key(index, width)).is_some_and(|then| then + cost == left) {
                moves.keys.copy_within(index * width..(index + 1) * width, kept * width);
                moves.costs[kept] = cost;
                kept += 1;
            }
        }
        moves.truncate(kept, width);
    }

    fn fired(&self) -> Fired {
        self.space.fired()
    }
}
