//! The space of any puzzle without `spelled`: a state is unpacked, its moves are found on the
//! board, and each successor is a copy of its words with a few fields changed.

mod finder;
mod layout;

use std::slice::from_ref;

use finder::{Finder, Taker};
use layout::Layout;
pub(super) use layout::most_pieces;

use super::referee::{Candidate, Changes, Referee, referee};
use super::space::{Fired, Space, Successors};
use crate::board::Cell;
use crate::model::{Action, Model, Placement, Refusal, State, Value};

pub(in crate::search) struct Packed<'a> {
    model: Model<'a>,
    finder: Finder<'a>,
    rules: Rules<'a>,
    /// The state that the referee has been shown, and its pieces.
    shown: Vec<u64>,
    pieces: Vec<Placement>,
    cells: Vec<Cell>,
}

/// Turns candidates into successors.
struct Rules<'a> {
    layout: Layout,
    referee: Box<dyn Referee + 'a>,
    /// For each move rule, its cost if there is nothing to judge.
    plain_costs: Vec<Option<u64>>,
    prunes: Vec<usize>,
    changes: Changes,
    fired: Fired,
}

impl<'a> Packed<'a> {
    /// Wider states are better kept as sets of only the cells that they have.
    const MOST_WORDS: usize = 1 << 12;
    /// For all the successors of one state, which are made without asking the budget.
    const MOST_ONWARD_WORDS: u64 = 1 << 23;

    /// The error completes "declined, because ...".
    pub fn new(model: &Model<'a>) -> Result<Self, &'static str> {
        let logic = model.logic;
        if logic.tracks.spelled.is_some() {
            return Err("a state holds the text that was spelled");
        }
        let layout = Layout::new(model);
        if layout.width() > Self::MOST_WORDS {
            return Err("a state is too large to pack");
        }
        if model.breadth().saturating_mul(layout.width() as u64 + 1) > Self::MOST_ONWARD_WORDS {
            return Err("a state has too many moves to hold at once");
        }
        let is_plain = logic.prunes.is_empty() && !logic.tracks.trail;
        let plain_costs = logic.moves.iter().map(|rule| rule.plain_cost().filter(|_| is_plain));
        let rules = Rules {
            layout,
            referee: referee(model),
            plain_costs: plain_costs.collect(),
            prunes: (0..logic.prunes.len()).collect(),
            changes: Changes::default(),
            fired: Fired::none(model),
        };
        let (shown, pieces, cells) = Default::default();
        Ok(Self { model: *model, finder: Finder::new(model), rules, shown, pieces, cells })
    }

    fn show(&mut self, key: &[u64]) {
        if self.shown.iter().eq(key) {
            return;
        }
        key.clone_into(&mut self.shown);
        let Rules { layout, referee, .. } = &mut self.rules;
        layout.pieces(key, &mut self.pieces);
        referee.see_pieces(&self.pieces);
        referee
            .numbers()
            .iter_mut()
            .zip(layout.numbers(key))
            .for_each(|(seen, value)| *seen = value);
        for set in 0..layout.set_count() {
            layout.cells(key, set, &mut self.cells);
            referee.see_set(set, &self.cells);
        }
    }
}

impl Space for Packed<'_> {
    fn width(&self) -> usize {
        self.rules.layout.width()
    }

    fn pace(&self) -> u32 {
        (1 << 16) / self.model.size().area().clamp(64, 1 << 12)
    }

    fn pack(&mut self, state: &State) -> Vec<u64> {
        self.rules.layout.pack(state)
    }

    fn unpack(&self, key: &[u64]) -> State {
        self.rules.layout.unpack(key)
    }

    fn is_goal(&mut self, key: &[u64]) -> bool {
        self.show(key);
        self.rules.referee.holds(&self.model.logic.goal)
    }

    fn measure(&mut self, key: &[u64]) -> Vec<Value> {
        self.show(key);
        self.rules.referee.measure()
    }

    fn expand(&mut self, key: &[u64], moves: &mut Successors) {
        self.show(key);
        let Self { model, finder, rules, pieces, cells, .. } = self;
        let mut expansion = Expansion { rules, key, moves };
        finder.toggle(pieces);
        finder.transitions(pieces, &mut expansion);
        for (rule, written) in model.logic.moves.iter().enumerate() {
            let base = Candidate { rule, ..Candidate::default() };
            match &written.action {
                Action::Jump { targets, .. } => {
                    let jumps =
                        |piece: &&Placement| written.action.jump_of(model.kind(**piece)).is_some();
                    for piece in pieces.iter().filter(jumps) {
                        expansion.rules.referee.targets(targets, Some(piece.anchor), cells);
                        for &anchor in cells.iter().filter(|&&cell| finder.is_free(cell)) {
                            let added = &[Placement { anchor, ..*piece }];
                            expansion.take(&Candidate {
                                removed: from_ref(piece),
                                added,
                                stood: added,
                                ..base
                            });
                        }
                    }
                }
                Action::Pick(targets) => {
                    expansion.rules.referee.targets(targets, None, cells);
                    for &cell in &*cells {
                        expansion.take(&Candidate { picked: Some(cell), ..base });
                    }
                }
                Action::Stay => expansion.take(&base),
                _ => {}
            }
        }
        finder.toggle(pieces);
    }

    fn fired(&self) -> Fired {
        self.rules.fired.clone()
    }
}

struct Expansion<'e, 'a> {
    rules: &'e mut Rules<'a>,
    key: &'e [u64],
    moves: &'e mut Successors,
}

impl Taker for Expansion<'_, '_> {
    #[inline]
    fn has(&self, piece: Placement) -> bool {
        self.rules.layout.has(self.key, piece)
    }

    #[inline]
    fn take(&mut self, candidate: &Candidate) {
        let Rules { layout, referee, plain_costs, prunes, changes, fired } = self.rules;
        let Candidate { rule, removed, added, .. } = *candidate;
        let next = match plain_costs[rule] {
            Some(_) if removed == added => return,
            Some(cost) => self.moves.push(self.key, cost),
            None => match referee.judge(candidate, prunes, changes) {
                Ok(cost) => {
                    let next = self.moves.push(self.key, cost);
                    changes
                        .numbers
                        .iter()
                        .for_each(|&(index, value)| layout.set_number(next, index, value));
                    changes
                        .toggles
                        .iter()
                        .for_each(|&(set, cell)| layout.toggle_cell(next, set, cell));
                    next
                }
                Err(Refusal::Pruned(index)) => return fired.prunes[index] = true,
                Err(_) => return,
            },
        };
        layout.replace(next, removed, added);
        fired.moves[rule] = true;
    }
}
