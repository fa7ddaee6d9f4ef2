//! Gives a bit to everything that can be true of a state: a piece lies somewhere, a var holds a
//! cell. A placement has one only if a piece could get there on its own.

use smallvec::SmallVec;

use super::dial::Dial;
use crate::board::{Bits, Cell, CellSet, Words};
use crate::model::{Action, Cells, KindId, Model, Placement, Reads, State, TermRef, Truth};
use crate::search::graph::numbering::{Numbering, possible_cells};
use crate::search::graph::referee::Referee;
use crate::search::graph::stride::Stride;

/// A set of facts, or of open cells by their numbers.
pub(super) type Mask = Words<4>;
const MOST: usize = 256;
const MOST_CELLS: u32 = 2048;
const ABSENT: u16 = u16::MAX;

pub(super) fn mask(key: &[u64]) -> Mask {
    Words(std::array::from_fn(|index| key.get(index).copied().unwrap_or(0)))
}

pub(super) fn narrowed<const W: usize>(key: &[u64]) -> Words<W> {
    Words(std::array::from_fn(|index| key[index]))
}

#[derive(Clone, Copy)]
pub(super) enum Fact {
    Piece(Placement),
    /// A bit of the dial, or one left unused before it.
    Digit,
    Holds {
        set: usize,
        cell: Cell,
    },
}

pub(super) struct Facts {
    pub all: Vec<Fact>,
    /// The placements, which come first.
    pub pieces: Vec<Placement>,
    /// For each cell, the placements that cover it.
    pub covering: Vec<Mask>,
    /// The cells that are no walls.
    open: Numbering,
    pub dial: Dial,
    set_count: usize,
    /// The fact of each cell: as the anchor of each form, then as a member of each set.
    indices: Vec<u16>,
    area: usize,
    forms: usize,
}

impl Facts {
    /// `None` if there are too many.
    pub fn new(model: &Model, strides: &[Stride], referee: &mut dyn Referee) -> Option<Self> {
        let (area, forms) = (model.size().area() as usize, model.mechanics.forms.len());
        let sets = possible_cells(model);
        let mut facts = Self {
            all: Vec::with_capacity(64),
            pieces: Vec::with_capacity(64),
            covering: vec![Mask::default(); area],
            open: Numbering::new(&model.size().everywhere().minus(model.walls()), area as u32),
            dial: Dial::new(model, 0)?,
            set_count: sets.len(),
            indices: vec![ABSENT; (forms + sets.len()) * area],
            area,
            forms,
        };
        facts.find_placements(model, strides, referee)?;
        facts.dial = Dial::new(model, facts.all.len())?;
        while facts.all.len() < facts.dial.end() {
            facts.add(Fact::Digit)?;
        }
        for (set, cells) in sets.iter().enumerate() {
            for cell in cells.cells() {
                facts.indices[(forms + set) * area + cell as usize] =
                    facts.add(Fact::Holds { set, cell })?;
            }
        }
        Some(facts)
    }

    pub fn suits(model: &Model) -> bool {
        let (area, Model { logic, mechanics, .. }) = (model.size().area(), model);
        let counts = || {
            [
                (area - model.walls().count()) as usize,
                mechanics.forms.len(),
                logic.vars.len(),
                mechanics.transitions.len() / 4,
            ]
        };
        area <= MOST_CELLS && counts().iter().all(|&count| count <= MOST)
    }

    fn add(&mut self, fact: Fact) -> Option<u16> {
        self.all.push(fact);
        (self.all.len() <= MOST).then_some(self.all.len() as u16 - 1)
    }

    fn add_piece(&mut self, model: &Model, piece: Placement) -> Option<()> {
        if self.of_piece(piece).is_none() {
            let index = self.add(Fact::Piece(piece))?;
            self.pieces.push(piece);
            self.indices[piece.form as usize * self.area + piece.anchor as usize] = index;
            model.cells(piece).for_each(|cell| self.covering[cell as usize].insert(index.into()));
        }
        Some(())
    }

    fn find_placements(
        &mut self,
        model: &Model,
        strides: &[Stride],
        referee: &mut dyn Referee,
    ) -> Option<()> {
        let Model { logic, mechanics, .. } = model;
        let laid = logic.supplies.iter().zip(&mechanics.supplied).flat_map(|(supply, forms)| {
            let within = &model.fixed[supply.within];
            let all = forms
                .iter()
                .flat_map(|&form| within.cells().map(move |anchor| Placement { anchor, form }));
            all.filter(|&piece| model.lies_within(piece, within))
        });
        let arisen = mechanics.arising.iter().flat_map(|&index| {
            let stride = &strides[index];
            let origins = (0..model.size().area()).filter(|&origin| stride.fits(model, origin));
            origins.flat_map(|origin| stride.sides(origin)[1].clone())
        });
        // One piece at a time, so that its placements are numbered together.
        for piece in model.pieces.iter().copied().chain(laid).chain(arisen) {
            let done = self.pieces.len();
            self.add_piece(model, piece)?;
            self.spread(model, strides, referee, done)?;
        }
        // A picture of several pieces may have waited for one that was found later.
        let mut known = 0;
        while known < self.pieces.len()
            && mechanics.transitions.iter().any(|change| change.removes.len() > 1)
        {
            known = self.pieces.len();
            self.spread(model, strides, referee, 0)?;
        }
        Some(())
    }

    fn spread(
        &mut self,
        model: &Model,
        strides: &[Stride],
        referee: &mut dyn Referee,
        mut done: usize,
    ) -> Option<()> {
        let mut targets = Vec::new();
        while let Some(&piece) = self.pieces.get(done) {
            done += 1;
            for stride in
                model.mechanics.leaving[piece.form as usize].iter().map(|&index| &strides[index])
            {
                if stride.fits(model, piece.anchor) {
                    let [removed, added] = stride.sides(piece.anchor);
                    if self.of_pieces(&removed).is_some() {
                        added.iter().try_for_each(|&piece| self.add_piece(model, piece))?;
                    }
                }
            }
            for rule in &model.logic.moves {
                if let Some(cells) = rule.action.jump_of(model.kind(piece)) {
                    referee.targets(cells, Some(piece.anchor), &mut targets);
                    let mut open = targets.iter().filter(|&&cell| !model.walls().contains(cell));
                    open.try_for_each(|&anchor| {
                        self.add_piece(model, Placement { anchor, ..piece })
                    })?;
                }
            }
        }
        Some(())
    }

    /// Whether the targets of every jump and pick are the same in all states.
    pub fn targets_are_constant(model: &Model) -> bool {
        model.logic.moves.iter().all(|rule| match &rule.action {
            Action::Jump { targets, .. } | Action::Pick(targets) => {
                (Reads::FROM | Reads::GLYPHS).contains(targets.reads())
            }
            _ => true,
        })
    }

    #[inline]
    fn index(&self, plane: usize, cell: Cell) -> Option<u32> {
        Some(self.indices[plane * self.area + cell as usize])
            .filter(|&index| index != ABSENT)
            .map(u32::from)
    }

    #[inline]
    pub fn of_piece(&self, piece: Placement) -> Option<u32> {
        self.index(piece.form as usize, piece.anchor)
    }

    #[inline]
    pub fn of_pieces(&self, pieces: &[Placement]) -> Option<Mask> {
        pieces.iter().try_fold(Mask::default(), |all, &piece| {
            Some(all | Mask::single(self.of_piece(piece)?))
        })
    }

    pub fn of_cell(&self, set: usize, cell: Cell) -> Option<u32> {
        self.index(self.forms + set, cell)
    }

    /// None of the cells may be a wall.
    #[inline]
    pub fn open_cells(&self, cells: impl Iterator<Item = Cell>) -> Mask {
        let mut set = Mask::default();
        cells.for_each(|cell| set.insert(self.open.rank(cell) as u32));
        set
    }

    /// The placements that cover any of some open cells.
    #[inline]
    pub fn covering_any(&self, open: Mask) -> Mask {
        open.cells().fold(Mask::default(), |all, rank| {
            all | self.covering[self.open.cell(rank as usize) as usize]
        })
    }

    pub fn placements(&self) -> Mask {
        Mask::from_set(&CellSet::range(0..self.pieces.len() as u32))
    }

    /// The facts that cannot be true together with this one.
    pub fn rivals(&self, model: &Model, fact: u32) -> Mask {
        let cells =
            self.pieces.get(fact as usize).into_iter().flat_map(|&piece| model.cells(piece));
        cells.fold(Mask::default(), |all, cell| all | self.covering[cell as usize])
            - Mask::single(fact)
    }

    pub fn of_kinds(
        &self,
        model: &Model,
        is_wanted: impl Fn(KindId) -> bool,
    ) -> impl Iterator<Item = (Placement, u32)> {
        self.pieces.iter().copied().zip(0..).filter(move |&(piece, _)| is_wanted(model.kind(piece)))
    }

    /// The facts that a condition may depend on.
    pub fn read_by(&self, model: &Model, condition: &Truth) -> Mask {
        let mut read = Mask::default();
        condition.as_term().walk(&mut |term| match term {
            TermRef::Cells(Cells::Kinds(kinds)) => self
                .of_kinds(model, |kind| kinds.contains(&kind))
                .for_each(|(_, fact)| read.insert(fact)),
            _ if term.reads_itself() == Reads::NUMBER_VARS => read |= self.dial.digits(),
            _ if (Reads::GLYPHS | Reads::MOVE).contains(term.reads_itself()) => {}
            _ => read = Words([!0; 4]),
        });
        read
    }

    pub fn pack(&self, state: &State) -> Mask {
        let mut key = self.of_pieces(&state.pieces).expect("a start's pieces have facts");
        self.dial.set(&mut key.0, self.dial.setting(&state.vars.numbers));
        for (set, cells) in state.vars.sets.iter().enumerate() {
            cells
                .cells()
                .filter_map(|cell| self.of_cell(set, cell))
                .for_each(|fact| key.insert(fact));
        }
        key
    }

    pub fn unpack(&self, key: Mask) -> State {
        let mut state = State::default();
        state.vars.sets.resize(self.set_count, CellSet::default());
        for fact in key.cells() {
            match self.all[fact as usize] {
                Fact::Piece(piece) => state.pieces.push(piece),
                Fact::Digit => {}
                Fact::Holds { set, cell } => state.vars.sets[set].insert(cell),
            }
        }
        state.pieces.sort_unstable();
        self.dial.write(self.dial.get(&key.0), &mut state.vars.numbers);
        state
    }

    pub fn show(&self, key: Mask, referee: &mut dyn Referee) {
        let pieces: SmallVec<[Placement; 32]> =
            key.cells().map_while(|fact| self.pieces.get(fact as usize).copied()).collect();
        let mut cells = SmallVec::<[Cell; 32]>::new();
        referee.see_pieces(&pieces);
        self.dial.write(self.dial.get(&key.0), referee.numbers());
        for wanted in 0..self.set_count {
            cells.clear();
            cells.extend(key.cells().filter_map(|fact| match self.all[fact as usize] {
                Fact::Holds { set, cell } if set == wanted => Some(cell),
                _ => None,
            }));
            referee.see_set(wanted, &cells);
        }
    }
}
