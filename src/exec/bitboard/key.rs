//! A state as a list of numbers, and where each lies in its key.
//!
//! The list has each layer, then the words of each var of cells and of the trail, then each number
//! less its least value. A layer is the words of its planes or, if it is single, its piece's cell,
//! plus 1 unless it is full. Those of alike single layers are in order.

use smallvec::SmallVec;

use super::frame::Frame;
use super::layers::Layer;
use crate::board::{Bits, CellSet, Offset};
use crate::exec::layout::Field;
use crate::exec::program::{Builder, FALSE, Input, Node};
use crate::model::{FormId, Model, Placement, State, VarSlot};

#[derive(Default)]
pub struct KeyLayout {
    pub frame: Frame,
    pub layers: Vec<Layer>,
    /// The vars of cells, and the trail if there is one.
    pub sets: usize,
    pub has_trail: bool,
    pub lows: Vec<i64>,
    pub width: usize,
    /// For each number its fields, lowest bits first.
    places: Vec<SmallVec<[Field; 2]>>,
}

/// Fields for numbers of these lengths, and the words that they take.
fn place(lengths: &[u32], may_split: bool) -> (Vec<SmallVec<[Field; 2]>>, usize) {
    let (mut used, mut places) = (vec![0], vec![SmallVec::new(); lengths.len()]);
    let mut order: Vec<usize> = (0..lengths.len()).collect();
    order.sort_by_key(|&index| std::cmp::Reverse(lengths[index]));
    let mut first_open = 0;
    for index in order {
        let mut left = lengths[index];
        while left > 0 {
            first_open += used[first_open..].iter().take_while(|&&used| used == 64).count();
            let fits = |&word: &usize| used[word] + if may_split { 1 } else { left } <= 64;
            let word = (first_open..used.len()).find(fits).unwrap_or(used.len());
            used.resize(used.len().max(word + 1), 0);
            let length = left.min(64 - used[word]);
            places[index].push(Field { word, shift: used[word], mask: !0 >> (64 - length) });
            (used[word], left) = (used[word] + length, left - length);
        }
    }
    (places, used.len())
}

impl KeyLayout {
    pub fn new(model: &Model, frame: Frame, layers: Vec<Layer>) -> Self {
        let (logic, area) = (model.logic, frame.area() as u32);
        let bits = |greatest: u64| 64 - greatest.leading_zeros();
        let plane = || (0..area).step_by(64).map(|first| (area - first).min(64));
        let mut lengths = Vec::new();
        for layer in &layers {
            if layer.is_single {
                lengths.push(bits((area - u32::from(layer.is_full)).into()));
            } else {
                lengths.extend((0..layer.planes()).flat_map(|_| plane()));
            }
        }
        let has_trail = logic.tracks.trail;
        let sets =
            logic.vars.iter().filter(|var| matches!(var.slot, VarSlot::Cells { .. })).count();
        lengths.extend((0..sets + usize::from(has_trail)).flat_map(|_| plane()));
        let ranges = || logic.vars.iter().filter_map(|var| var.slot.range());
        lengths.extend(ranges().map(|(low, high)| bits(high.abs_diff(low))));
        let [whole, split] = [false, true].map(|may_split| place(&lengths, may_split));
        let (places, width) = if split.1 < whole.1 { split } else { whole };
        let (sets, lows) = (sets + usize::from(has_trail), ranges().map(|range| range.0).collect());
        Self { frame, layers, sets, has_trail, lows, width, places }
    }

    /// The fields of the var with this index among the numbers.
    pub fn fields_of(&self, number: usize) -> &[Field] {
        &self.places[self.places.len() - self.lows.len() + number]
    }

    /// The numbers of the state that a program is given.
    pub fn load(&self, builder: &mut Builder, input: fn(u32) -> Input) -> Vec<Node> {
        let mut number = |fields: &[Field]| {
            let parts = fields.iter().scan(0, |bit, field| {
                Some((std::mem::replace(bit, *bit + field.mask.count_ones()), field))
            });
            parts.fold(FALSE, |number, (bit, field)| {
                let word = builder.input(input(field.word as u32));
                builder.deposit(
                    word,
                    field.mask << field.shift,
                    (64 + bit - field.shift) % 64,
                    number,
                )
            })
        };
        self.places.iter().map(|fields| number(fields)).collect()
    }

    pub fn store(&self, builder: &mut Builder, numbers: &[Node]) -> Vec<Node> {
        let mut words = vec![FALSE; self.width];
        for (fields, &number) in self.places.iter().zip(numbers) {
            let mut bit = 0;
            for field in fields {
                let rotation = (64 + field.shift - bit) % 64;
                words[field.word] =
                    builder.deposit(number, field.mask << bit, rotation, words[field.word]);
                bit += field.mask.count_ones();
            }
        }
        words
    }

    /// Adds a state's key to some others. `ranks` has the rank of each of the model's forms.
    pub fn pack(&self, state: &State, ranks: &[usize], keys: &mut Vec<u64>) {
        let (frame, mut numbers) = (self.frame, SmallVec::<[u64; 16]>::new());
        let index =
            |piece: &Placement| frame.index(piece.anchor).expect("no piece is on a wall") as usize;
        for alike in self.layers.chunk_by(|a, b| a == b) {
            let (layer, first) = (&alike[0], numbers.len());
            let pieces = state
                .pieces
                .iter()
                .filter_map(|piece| Some((index(piece), layer.code(ranks[piece.form as usize])?)));
            if layer.is_single {
                numbers.extend(pieces.map(|(index, _)| index as u64 + u64::from(!layer.is_full)));
                numbers.insert_many(
                    first,
                    std::iter::repeat_n(0, first + alike.len() - numbers.len()),
                );
                continue;
            }
            numbers.resize(first + layer.planes() * frame.words(), 0);
            for (index, code) in pieces {
                for (plane, words) in numbers[first..].chunks_mut(frame.words()).enumerate() {
                    words[index / 64] |= (code as u64 >> plane & 1) << (index % 64);
                }
            }
        }
        for set in state.vars.sets.iter().chain([&state.trail]).take(self.sets) {
            numbers.extend(frame.copied(set, Offset::ZERO));
        }
        numbers.extend(
            state.vars.numbers.iter().zip(&self.lows).map(|(value, &low)| value.abs_diff(low)),
        );
        let first = keys.len();
        keys.resize(first + self.width, 0);
        for (fields, mut number) in self.places.iter().zip(numbers) {
            for field in fields {
                field.set(&mut keys[first..], number & field.mask);
                number = number.unbounded_shr(field.mask.count_ones());
            }
        }
    }

    /// `forms` has the model's form of each rank.
    pub fn unpack(&self, model: &Model, key: &[u64], forms: &[FormId]) -> State {
        let number = |fields: &[Field]| {
            fields.iter().rev().fold(0, |number: u64, field| {
                number.unbounded_shl(field.mask.count_ones()) | field.get(key)
            })
        };
        let (frame, mut numbers, mut state) =
            (self.frame, self.places.iter().map(|fields| number(fields)), State::default());
        for layer in &self.layers {
            let piece = |index: u32, at: usize| Placement {
                anchor: frame.cell(index),
                form: forms[layer.forms[at]],
            };
            if layer.is_single {
                let index =
                    numbers.next().and_then(|code| code.checked_sub((!layer.is_full).into()));
                state.pieces.extend(index.map(|index| piece(index as u32, 0)));
                continue;
            }
            let words: SmallVec<[u64; 16]> =
                numbers.by_ref().take(layer.planes() * frame.words()).collect();
            for index in 0..frame.area() {
                let planes = words.chunks(frame.words()).rev();
                let code = planes.fold(0, |code, words| {
                    code << 1 | (words[index / 64] >> (index % 64) & 1) as usize
                });
                let piece = code.checked_sub(layer.first_code()).map(|at| piece(index as u32, at));
                state.pieces.extend(piece.filter(|piece| !model.walls().contains(piece.anchor)));
            }
        }
        state.pieces.sort_unstable();
        for _ in 0..self.sets {
            let indices = CellSet::from_words(numbers.by_ref().take(frame.words()));
            state.vars.sets.push(indices.cells().map(|index| frame.cell(index)).collect());
        }
        if self.has_trail {
            state.trail = state.vars.sets.pop().unwrap_or_default();
        }
        state.vars.numbers = numbers
            .zip(&self.lows)
            .map(|(number, low)| low.wrapping_add_unsigned(number))
            .collect();
        state
    }
}
