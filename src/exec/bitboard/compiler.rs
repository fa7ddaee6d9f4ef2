//! What is known while a task is being compiled, and what the board itself gives to a program.

use std::ops::Range;

use indexmap::IndexMap;
use smallvec::{SmallVec, smallvec};

use super::frame::Frame;
use super::glyphs::{self, Reading, Subjects};
use super::key::KeyLayout;
use super::sets::{ALL, NONE, Set, Sets};
use super::stencil::Forms;
use super::terms::Names;
use super::world::World;
use crate::board::{Direction, Offset};
use crate::exec::program::{Constants, Node, Scalar};
use crate::model::{FixedId, Model};

/// A task that takes more values than this is not compiled.
const MOST_NODES: usize = 1 << 21;

type Map<K, V> = IndexMap<K, V, foldhash::fast::FixedState>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unfit {
    /// Some set matters outside the frame.
    Unconfined,
    /// It completes "because ...".
    Because(&'static str),
}

/// What a rule holds for its effects.
#[derive(Clone, Copy)]
pub enum Held {
    Cells(Set),
    Number(Node),
}

pub struct Compiler<'a> {
    pub model: Model<'a>,
    pub forms: &'a Forms,
    pub key: &'a KeyLayout,
    pub sets: Sets,
    /// Whether every fixed set is a constant.
    pub is_for_one_board: bool,
    /// Whether every move is followed to its end, to tell why it is none.
    pub is_survey: bool,
    /// What the last loop carried, by its depth and the number of values of its own.
    pub carried: Map<(usize, usize), Vec<usize>>,
    /// The row or the column that `row_of` or `column_of` gives for each name of a match.
    pub lines: [Option<i32>; 4],
    stops: Map<(Set, isize), Range<usize>>,
    pub world: World,
    pub names: Names,
    pub held: Vec<Held>,
    /// What the enclosing quantifiers have come to.
    pub bound: Vec<(usize, Set)>,
    /// Why a method has given `None`.
    pub unfit: Option<Unfit>,
    /// For each fixed set that was asked about, whether the frame confines it on this board.
    pub confined: Map<FixedId, bool>,
    windows: Map<(FixedId, Offset), Set>,
    pub readings: Map<(Subjects, Reading), Range<usize>>,
}

/// All that has to be worked out for each board.
#[derive(Default)]
pub struct Loader {
    stops: Vec<(Vec<Scalar>, isize, Range<usize>)>,
    windows: Vec<(FixedId, Offset, Vec<Scalar>)>,
    tables: Vec<(Vec<Scalar>, Range<usize>)>,
    readings: Vec<((Subjects, Reading), Range<usize>)>,
}

impl AsMut<Sets> for Compiler<'_> {
    fn as_mut(&mut self) -> &mut Sets {
        &mut self.sets
    }
}

impl<'a> Compiler<'a> {
    pub fn new(model: &Model<'a>, forms: &'a Forms, key: &'a KeyLayout) -> Self {
        let (world, names, held, bound, unfit, confined, windows, readings) = Default::default();
        let sets = Sets::new(key.frame);
        Self {
            model: *model,
            forms,
            key,
            sets,
            is_for_one_board: false,
            is_survey: false,
            carried: Map::default(),
            lines: [None; 4],
            stops: Map::default(),
            world,
            names,
            held,
            bound,
            unfit,
            confined,
            windows,
            readings,
        }
    }

    pub fn give_up<T>(&mut self, why: Unfit) -> Option<T> {
        self.unfit.get_or_insert(why);
        None
    }

    pub fn has_room(&mut self) -> Option<()> {
        let fits = self.sets.builder.len() < MOST_NODES && self.sets.has_room_for_a_loop();
        if fits { Some(()) } else { self.give_up(Unfit::Because("its program would be too large")) }
    }

    /// The cells of the frame from which an offset leads into a fixed set.
    pub fn fixed(&mut self, id: FixedId, by: Offset) -> Set {
        let (frame, sets) = (self.key.frame, &mut self.sets);
        *self.windows.entry((id, by)).or_insert_with(|| {
            if self.is_for_one_board || !self.model.logic.varies(id) {
                return sets.constant(&frame.copied(&self.model.fixed[id], by));
            }
            let words = (0..frame.words()).map(|_| sets.builder.given()).collect();
            sets.of_words(words, u32::MAX)
        })
    }

    pub fn confines(&mut self, id: FixedId) -> bool {
        *self.confined.entry(id).or_insert_with(|| self.key.frame.confines(&self.model.fixed[id]))
    }

    /// The cells of the frame from which an offset leads to a cell of the grid.
    pub fn on_grid(&mut self, by: Offset) -> Set {
        let frame = self.key.frame;
        if by == Offset::ZERO {
            ALL
        } else {
            self.sets.constant(&frame.copied(&frame.grid.everywhere(), by))
        }
    }

    pub fn floor(&mut self) -> Set {
        let walls = self.fixed(self.model.logic.walls, Offset::ZERO);
        self.sets.without(ALL, walls)
    }

    /// The first cell that is not `open` on the way from one by a stride. That set is the board's.
    pub fn stop(&mut self, open: Set, stride: isize, index: Node) -> Node {
        let builder = &mut self.sets.builder;
        let table = self
            .stops
            .entry((open, stride))
            .or_insert_with(|| builder.blank_table(self.key.frame.area()));
        builder.entry(table.clone(), index)
    }

    /// The shifts within the frame that together make an offset. On a wrapped board there are up to
    /// four, and each cell stays on the grid under just one.
    pub fn shifts(&self, by: Offset) -> SmallVec<[Offset; 4]> {
        let logic = self.model.logic;
        let ways = |by: i32, side: u32| {
            let (by, side) = (by.rem_euclid(side as i32), side as i32);
            [by, by - side].into_iter().filter(move |by| by.abs() < side)
        };
        if !logic.wraps {
            return smallvec![by];
        }
        let rows = ways(by.row, logic.size.height);
        rows.flat_map(|row| {
            ways(by.column, logic.size.width).map(move |column| Offset::new(row, column))
        })
        .collect()
    }

    /// Where an offset leads from the cells of a set, whatever lies between.
    pub fn displace(&mut self, set: Set, by: Offset) -> Set {
        let each: Vec<Set> =
            self.shifts(by).into_iter().map(|by| self.sets.shift(set, by)).collect();
        let moved = self.sets.union(each);
        self.sets.bounded(moved, self.sets.most(set))
    }

    /// The same, if no cell that matters leaves the frame or comes from outside it.
    pub fn displace_within(&mut self, set: Set, by: Offset) -> Set {
        if self.model.logic.wraps { self.displace(set, by) } else { self.sets.slip(set, by) }
    }

    /// The origins at which a fence stops a step from the cell at an offset.
    pub fn fenced(&mut self, at: Offset, by: Offset) -> Set {
        let side = self.model.logic.fences.zip(Direction::of(by));
        let fence = side.and_then(|(fences, side)| fences.get(side as usize).copied());
        fence.map_or(NONE, |fence| self.fixed(fence, at))
    }

    /// The origins at which a fence parts two neighbours among some places.
    pub fn parted(&mut self, places: &[Offset]) -> Set {
        let pairs = places.iter().flat_map(|&at| [Offset::RIGHT, Offset::DOWN].map(|by| (at, by)));
        let inner = pairs.filter(|&(at, by)| places.contains(&(at + by)));
        let each: Vec<Set> = inner.map(|(at, by)| self.fenced(at, by)).collect();
        self.sets.union(each)
    }

    /// `needed` are the scalars that the programs use.
    pub fn finish(mut self, needed: Vec<Scalar>) -> (Loader, Constants) {
        let scalars = |sets: &Sets, words: &[Node]| {
            words.iter().filter_map(|&word| sets.builder.scalar(word)).collect()
        };
        let varying = self
            .windows
            .iter()
            .filter(|window| !self.is_for_one_board && self.model.logic.varies(window.0.0));
        let windows = varying.map(|(&(id, by), &set)| {
            let words = self.sets.words(set);
            (id, by, scalars(&self.sets, &words))
        });
        let windows = windows.collect();
        let stops = self.stops.iter().map(|(&(open, stride), table)| {
            let words = self.sets.words(open);
            (scalars(&self.sets, &words), stride, table.clone())
        });
        let stops = stops.collect();
        let tables = self
            .sets
            .tables
            .iter()
            .map(|(words, table)| (scalars(&self.sets, words), table.clone()));
        let loader = Loader {
            windows,
            stops,
            tables: tables.collect(),
            readings: self.readings.into_iter().collect(),
        };
        let looked_up = loader
            .tables
            .iter()
            .map(|table| &table.0)
            .chain(loader.stops.iter().map(|stop| &stop.0))
            .flatten()
            .copied();
        let constants = self.sets.builder.constants(needed.into_iter().chain(looked_up));
        (loader, constants)
    }
}

impl Loader {
    pub fn load(&self, model: &Model, frame: Frame, constants: &mut Constants) {
        let mut words = SmallVec::<[u64; 8]>::from_elem(0, frame.words());
        for (id, by, scalars) in &self.windows {
            frame.copy(&model.fixed[*id], *by, &mut words);
            scalars.iter().zip(&words).for_each(|(&scalar, &word)| constants.give(scalar, word));
        }
        constants.derive();
        for (scalars, table) in &self.tables {
            scalars
                .iter()
                .zip(&mut words)
                .for_each(|(&scalar, word)| *word = constants.value(scalar));
            for (entries, word) in constants.tables[table.clone()].chunks_mut(64).zip(&words) {
                entries
                    .iter_mut()
                    .zip(0..)
                    .for_each(|(entry, bit)| *entry = (word >> bit & 1).wrapping_neg());
            }
        }
        for (open, stride, table) in &self.stops {
            for step in 0..table.len() {
                let cell = if *stride > 0 { table.len() - 1 - step } else { step };
                let goes_on = constants.value(open[cell / 64]) >> (cell % 64) & 1 == 1;
                let entries = &mut constants.tables[table.clone()];
                entries[cell] =
                    if goes_on { entries[cell.wrapping_add_signed(*stride)] } else { cell as u64 };
            }
        }
        glyphs::fill(&self.readings, model, frame, &mut constants.tables);
    }
}
