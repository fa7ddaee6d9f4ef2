//! Terms that read the glyph of one cell, or seek that of a number, as tables for each board.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;
use unicode_segmentation::UnicodeSegmentation;

use super::compiler::{Compiler, Unfit};
use super::frame::Frame;
use super::sets::Set;
use crate::board::Offset;
use crate::exec::arithmetic::Arithmetic;
use crate::exec::program::{Binary, FALSE, Node};
use crate::model::{Case, Interval, Model, Number, Text, TextList};

/// The most entries of all the tables for one set.
const MOST_ENTRIES: usize = 1 << 16;

/// What a table says of each text.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Reading {
    Listed(Arc<TextList>),
    Begins(Arc<TextList>),
    /// A number that only equal texts share.
    Identity,
    Length,
    Code,
    /// The number that it is, or 0. Only of a glyph as it stands.
    Value,
    /// One word of the cells that show it, through a window.
    Drawn(Offset, usize),
}

/// What a table has an entry for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Subjects {
    /// The glyph of each cell of the frame, in these cases one after another; and last no text.
    Glyphs(Vec<Case>),
    Text(Arc<str>),
    /// Only for `Drawn`.
    Numbers(Range<i64>),
}

impl Compiler<'_> {
    fn table(&mut self, subjects: Subjects, reading: Reading, index: Node) -> Node {
        let length = match &subjects {
            Subjects::Glyphs(_) => self.key.frame.area() + 1,
            Subjects::Text(_) => 1,
            Subjects::Numbers(numbers) => (numbers.end - numbers.start) as usize,
        };
        let builder = &mut self.sets.builder;
        let table =
            self.readings.entry((subjects, reading)).or_insert_with(|| builder.blank_table(length));
        builder.entry(table.clone(), index)
    }

    /// Of the glyph of a set that has at most one cell.
    pub fn read_cell(&mut self, cell: Set, cases: Vec<Case>, reading: Reading) -> Node {
        let (point, builder) = (self.sets.only_point(cell), &mut self.sets.builder);
        let absent = builder.not(point.is_there);
        let index = builder.or(point.index, absent);
        self.table(Subjects::Glyphs(cases), reading, index)
    }

    pub fn read(&mut self, text: &Text, reading: &Reading) -> Option<Node> {
        self.read_in(text, Vec::new(), reading)
    }

    fn read_in(&mut self, text: &Text, mut cases: Vec<Case>, reading: &Reading) -> Option<Node> {
        match text {
            Text::Constant(text) => Some(self.table(
                Subjects::Text(in_cases(text, &cases).into()),
                reading.clone(),
                FALSE,
            )),
            Text::InCase(case, inner) => {
                cases.insert(0, *case);
                self.read_in(inner, cases, reading)
            }
            Text::If(condition, yes, no) => {
                let (holds, yes, no) = (
                    self.truth(condition)?,
                    self.read_in(yes, cases.clone(), reading)?,
                    self.read_in(no, cases, reading)?,
                );
                Some(self.sets.builder.select(holds, yes, no))
            }
            Text::Glyphs(cells)
                if let cell = self.confined(cells)?
                    && self.sets.most(cell) <= 1 =>
            {
                Some(self.read_cell(cell, cases, reading.clone()))
            }
            Text::Glyphs(_) | Text::Spelled => {
                self.give_up(Unfit::Because("it reads the glyphs of several cells"))
            }
        }
    }

    fn tabled_set(
        &mut self,
        entries: usize,
        by: Offset,
        mut word: impl FnMut(&mut Self, Reading) -> Option<Node>,
    ) -> Option<Set> {
        let words = self.key.frame.words();
        if entries.saturating_mul(words) > MOST_ENTRIES {
            return self.give_up(Unfit::Because("`drawn` could seek too many glyphs"));
        }
        let words =
            (0..words).map(|index| word(self, Reading::Drawn(by, index))).collect::<Option<_>>()?;
        Some(self.sets.of_words(words, u32::MAX))
    }

    /// The cells that show a text, through a window.
    pub fn drawn(&mut self, text: &Text, by: Offset) -> Option<Set> {
        self.tabled_set(self.key.frame.area(), by, |this, reading| this.read(text, &reading))
    }

    pub fn drawn_number(&mut self, number: &Number, by: Offset) -> Option<Set> {
        let Interval { low, high } = self.model.logic.interval(number, &mut |_| Interval::ANY);
        let (index, entries) =
            (self.number(number)?, usize::try_from(high - low + 1).unwrap_or(usize::MAX));
        let index = self.sets.builder.immediate(Binary::Subtract, index, low as u64);
        let entries = if high < i64::MAX.into() { entries } else { usize::MAX };
        self.tabled_set(entries, by, |this, reading| {
            Some(this.table(Subjects::Numbers(low as i64..high as i64 + 1), reading, index))
        })
    }
}

fn in_cases<'t>(text: &'t str, cases: &[Case]) -> Cow<'t, str> {
    cases.iter().fold(text.into(), |text, case| case.apply(&text).into_owned().into())
}

/// Fills in the tables for a board.
pub fn fill(
    readings: &[((Subjects, Reading), Range<usize>)],
    model: &Model,
    frame: Frame,
    tables: &mut [u64],
) {
    let (board, mut texts) =
        (model.board, IndexSet::<String, foldhash::fast::FixedState>::default());
    for ((subjects, reading), table) in readings {
        let mut read = |text: &str| match reading {
            Reading::Listed(list) => u64::from(list.contains(text)).wrapping_neg(),
            Reading::Begins(list) => u64::from(list.has_prefix(text)).wrapping_neg(),
            Reading::Identity => texts.insert_full(text.to_owned()).0 as u64,
            Reading::Length => text.graphemes(true).count() as u64,
            Reading::Code => text.chars().next().map_or(u64::MAX, |first| u32::from(first).into()),
            Reading::Value => {
                board.id_of(text).and_then(|id| board.number_of(id)).unwrap_or(0) as u64
            }
            Reading::Drawn(by, word) => frame.copied(&board.showing(text), *by)[*word],
        };
        let entries = &mut tables[table.clone()];
        match (subjects, reading) {
            (Subjects::Glyphs(cases), _) => {
                let mut known = vec![None; board.id_limit() as usize];
                for (entry, cell) in entries.iter_mut().zip(frame.cells()) {
                    *entry = *known[board.id(cell) as usize]
                        .get_or_insert_with(|| read(&in_cases(board.glyph(cell), cases)));
                }
                entries[frame.area()] = read("");
            }
            (Subjects::Numbers(numbers), &Reading::Drawn(by, word)) => {
                let words = numbers
                    .clone()
                    .map(|number| frame.copied(&board.showing_numbers(number, number), by)[word]);
                entries.iter_mut().zip(words).for_each(|(entry, word)| *entry = word);
            }
            (Subjects::Text(text), _) => entries[0] = read(text),
            (Subjects::Numbers(_), _) => unreachable!("numbers are only drawn"),
        }
    }
}
