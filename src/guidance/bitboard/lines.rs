//! A canonical form for states whose columns, or rows, can be swapped: those lines in order.

use crate::board::{CellSet, Offset};
use crate::exec::bitboard::{Bitboards, Compiler, Routine};
use crate::exec::program::{Binary, Builder, Node};
use crate::model::{Model, Reads, interchangeable_lines};

/// A line has to fit in a number that is not negative.
const MOST_BITS: usize = 63;

/// The lines of the last board, which the next is likely to share.
#[derive(Default)]
pub struct Lines {
    /// The ids of the logic and the mechanics, and the fixed sets that the rules name and that vary.
    basis: Option<([u64; 2], Vec<CellSet>)>,
    are_columns: bool,
    classes: Vec<Vec<u32>>,
    /// With the id of the programs whose states it reads.
    routine: Option<(u64, Option<Routine>)>,
}

impl Lines {
    /// Takes up a board, and says whether any of its lines can be swapped.
    pub fn find(&mut self, model: &Model) -> bool {
        let logic = model.logic;
        // Only jumps and picks can join lines that are interchangeable.
        if !logic.moves.iter().any(|rule| rule.action.targets().is_some()) {
            *self = Self::default();
            return false;
        }
        let ids = [logic.id, model.mechanics.id];
        if self.basis.as_ref().is_none_or(|basis| basis.0 != ids || !basis.1.is_empty()) {
            let (sets, reads) = logic.varying_sets();
            let basis = Some((ids, sets.into_iter().map(|id| model.fixed[id].clone()).collect()));
            if basis != self.basis {
                let mut found = [true, false]
                    .into_iter()
                    .map(|are_columns| (are_columns, interchangeable_lines(model, are_columns)));
                (self.are_columns, self.classes) =
                    found.find(|found| !found.1.is_empty()).unwrap_or_default();
                (self.basis, self.routine) =
                    (basis.filter(|_| !reads.contains(Reads::GLYPHS)), None);
            }
        }
        !self.classes.is_empty()
    }

    /// The routine that gives the canonical forms of the board that was last taken up.
    pub fn routine(&mut self, bitboards: Bitboards) -> Option<&Routine> {
        (!self.classes.is_empty()).then_some(())?;
        self.routine.take_if(|routine| routine.0 != bitboards.programs.id);
        let make = || {
            let mut compiler = bitboards.compiler();
            sort(&mut compiler, self.are_columns, &self.classes)?;
            let key = compiler.packed();
            Some(Routine::new(compiler, &key))
        };
        self.routine.get_or_insert_with(|| (bitboards.programs.id, make())).1.as_ref()
    }
}

fn sort(compiler: &mut Compiler, are_columns: bool, classes: &[Vec<u32>]) -> Option<()> {
    let (frame, world) = (compiler.key.frame, compiler.world.clone());
    // Alike pieces with a layer each could lie in their layers in any order.
    compiler.key.layers.windows(2).all(|pair| pair[0] != pair[1]).then_some(())?;
    let planes: Vec<_> = world.planes.iter().flatten().chain(&world.sets).copied().collect();
    let (words, width) = (compiler.sets.all_words(&planes), frame.size.width as usize);
    let length = if are_columns { frame.size.height as usize } else { width };
    (planes.len() * length <= MOST_BITS).then_some(())?;
    // If a column can stay as it lies, each plane of it takes one instruction.
    let is_spaced =
        are_columns && planes.len() <= width && (length - 1) * width + planes.len() <= MOST_BITS;
    let links = |line: u32| {
        let first = if are_columns {
            Offset::new(0, line as i32 - frame.corner.column)
        } else {
            Offset::new(line as i32 - frame.corner.row, 0)
        };
        let (first, step) = (frame.size.cell(first), if are_columns { width } else { 1 });
        let pairs = (0..planes.len()).flat_map(move |plane| (0..length).map(move |at| (plane, at)));
        first.map(|first| {
            pairs.map(move |(plane, at)| {
                let bit = if is_spaced { at * width + plane } else { plane * length + at };
                (plane * frame.words() * 64 + first as usize + at * step, bit)
            })
        })
    };
    let (builder, mut codes, mut back) = (&mut compiler.sets.builder, Vec::new(), Vec::new());
    for class in classes {
        let first = codes.len();
        for links in class.iter().filter_map(|&line| links(line)) {
            back.extend(links.clone().map(|(cell, bit)| (64 * codes.len() + bit, cell)));
            codes.push(builder.spread(&words, links, 1)[0]);
        }
        put_in_order(builder, &mut codes[first..]);
    }
    let mut others = vec![!0; words.len()];
    for &(_, cell) in &back {
        others[cell / 64] &= !(1u64 << (cell % 64));
    }
    let sorted = builder.spread(&codes, back, words.len());
    let kept = words.iter().zip(others).zip(sorted);
    let merged: Vec<Node> =
        kept.map(|((&word, others), sorted)| builder.deposit(word, others, 0, sorted)).collect();
    let targets = compiler.world.planes.iter_mut().flatten().chain(&mut compiler.world.sets);
    targets.zip(compiler.sets.split_words(&merged)).for_each(|(place, set)| *place = set);
    Some(())
}

/// Batcher's merge exchange.
fn put_in_order(builder: &mut Builder, numbers: &mut [Node]) {
    let top = numbers.len().next_power_of_two() / 2;
    for bit in std::iter::successors(Some(top), |bit| Some(bit / 2)).take_while(|&bit| bit > 0) {
        let (mut span, mut wanted, mut distance) = (top, 0, bit);
        while distance > 0 {
            for at in (0..numbers.len().saturating_sub(distance)).filter(|at| at & bit == wanted) {
                [numbers[at], numbers[at + distance]] = [Binary::Least, Binary::Greatest]
                    .map(|end| builder.binary(end, numbers[at], numbers[at + distance]));
            }
            (distance, wanted, span) = (span - bit, bit, span / 2);
        }
    }
}
