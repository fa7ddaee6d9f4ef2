//! Matches all the operators of a small task at once. Each field of a key selects a row that has a
//! bit for every operator that its value allows, and the matches are what the rows have in common.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x8};

use super::Compiled;
use super::layout::{Encoding, Field};
use super::lookup::{TOGETHER, fold_rows, for_each_few};
use crate::board::{Bits, CellSet, Words};
use crate::model::Placement;
use crate::search::successors::Successors;
use crate::task::ground::{Ground, Listed};

/// A bit for each of 512 operators. Neighbours lie in different words, so that few words of a row
/// have several matches.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Row(pub Words<8>);

const PAGE: usize = 512;
const MOST_PAGES: usize = 8;

/// Some sets of operators, each in as many rows as it needs.
#[derive(Clone)]
pub struct OperatorSets {
    rows: Vec<Row>,
    pub pages: usize,
}

impl OperatorSets {
    pub fn empty(sets: usize, operators: usize) -> Self {
        let pages = operators.div_ceil(PAGE).max(1);
        Self { rows: vec![Row::default(); sets * pages], pages }
    }

    /// So many sets, each of all the operators.
    pub fn full(sets: usize, operators: usize) -> Self {
        let mut one = Self::empty(1, operators);
        (0..operators).for_each(|operator| one.insert(0, operator));
        Self { rows: one.rows.repeat(sets), ..one }
    }

    /// For each of so many sets, the operators that name it.
    pub fn of<I: Iterator<Item = u32>>(
        sets: usize,
        operators: usize,
        named: impl Fn(usize) -> I,
    ) -> Self {
        let mut all = Self::empty(sets, operators);
        for operator in 0..operators {
            named(operator).for_each(|set| all.insert(set as usize, operator));
        }
        all
    }

    #[inline]
    fn place(&mut self, set: usize, operator: usize) -> (&mut u64, u64) {
        (
            &mut self.rows[set * self.pages + operator / PAGE].0.0[operator % 8],
            1 << (operator % PAGE / 8),
        )
    }

    #[inline]
    pub fn insert(&mut self, set: usize, operator: usize) {
        let (word, bit) = self.place(set, operator);
        *word |= bit;
    }

    #[inline]
    pub fn remove(&mut self, set: usize, operator: usize) {
        let (word, bit) = self.place(set, operator);
        *word &= !bit;
    }

    #[inline]
    pub fn row(&mut self, set: usize, page: usize) -> &mut Words<8> {
        &mut self.rows[set * self.pages + page].0
    }

    /// One page of the union of some sets.
    #[inline]
    pub fn union(&self, sets: impl Iterator<Item = u32>, page: usize) -> Words<8> {
        sets.fold(Words::default(), |all, set| all | self.rows[set as usize * self.pages + page].0)
    }
}

pub struct OperatorTable {
    /// Each with the set that its value 0 selects.
    fields: Vec<(Field, usize)>,
    /// Page by page.
    allowed: Vec<Vec<Row>>,
    /// The operators that have stoppers, all of them free, if any has some.
    unstopped: Option<Vec<Vec<Row>>>,
    /// For each operator, those worth trying after it; and last, all.
    pub sequels: OperatorSets,
    level: Level,
}

impl OperatorTable {
    /// The error completes "because ...".
    pub fn new(compiled: &Compiled, ground: &Ground) -> Result<Self, &'static str> {
        let (operators, tuning) = (&ground.operators, compiled.budget.tuning);
        let (mut fields, mut sets) = (Vec::new(), 0);
        for set in &compiled.layout.forms {
            let own = match &set.encoding {
                Encoding::Plane(first) => set.chunks(*first, 4).map(|chunk| chunk.0).collect(),
                Encoding::List { slots, .. } if slots.len() <= 1 => slots.clone(),
                Encoding::List { .. } | Encoding::Pooled(_) => {
                    return Err("the pieces have too many places");
                }
            };
            for field in own {
                fields.push((field, sets));
                sets += field.mask as usize + 1;
            }
        }
        // Beyond this, trying each piece's own steps is less work.
        let rows_read = fields.len() * operators.len().div_ceil(PAGE);
        if operators.len() > tuning.tabled_operators.min(MOST_PAGES * PAGE)
            || sets > 2048
            || rows_read > 48 * compiled.model.pieces.len().max(1)
        {
            return Err("there are too many moves");
        }
        let allowed =
            rows(compiled, ground, sets, |listed| Some((&listed.operator.removed, &listed.needs)));
        let stops = |listed: &Listed| !listed.stoppers.is_empty();
        let unstopped = operators.iter().any(stops).then(|| {
            rows(compiled, ground, sets, |listed| stops(listed).then_some((&[], &listed.stoppers)))
        });
        Ok(Self {
            fields,
            allowed,
            unstopped,
            sequels: OperatorSets::full(1, operators.len()),
            level: tuning.level,
        })
    }

    /// Fills in the parents and operators of the successors of some states. `words` is a buffer.
    pub(super) fn match_all(
        &self,
        (keys, width): (&[u64], usize),
        lasts: &[u32],
        words: &mut [Vec<u64>; 2],
        successors: &mut Successors,
    ) {
        dispatch!(self.level, simd => {
            let count = match (self.allowed.len(), width) {
                (1, 1) => self.find(simd, (keys, 1), 1, lasts, words),
                (pages, _) => self.find(simd, (keys, width), pages, lasts, words),
            };
            list(&words[0][..count], &words[1][..count], successors);
        });
    }

    /// Leaves the words that have matches, and the parent and first operator of each. Says how many.
    #[inline(always)]
    fn find<S: Simd>(
        &self,
        simd: S,
        (keys, width): (&[u64], usize),
        pages: usize,
        lasts: &[u32],
        [words, places]: &mut [Vec<u64>; 2],
    ) -> usize {
        let room = 8 * (keys.len() / width * pages + 1);
        words.resize(room.max(words.len()), 0);
        places.resize(words.len(), 0);
        let (words, places, sequels) =
            (&mut words[..room], &mut places[..room], &self.sequels.rows[..]);
        let (mut count, start) = (0, sequels.len() / pages - 1);
        let first_operators = u64x8::from_fn(simd, |word| word as u64);
        let mut matches = [[first_operators; TOGETHER]; MOST_PAGES];
        let load = |row: &Row| u64x8::from_slice(simd, &row.0.0);
        for_each_few(
            keys,
            width,
            #[inline(always)]
            |first, few, keys| {
                for (page, matches) in matches[..pages].iter_mut().enumerate() {
                    let mut wanted = [first_operators; TOGETHER];
                    for (parent, wanted) in (first..).zip(&mut wanted) {
                        let last =
                            lasts.get(parent).map_or(start, |&last| start.min(last as usize));
                        *wanted = load(&sequels[last * pages + page]);
                    }
                    *matches = self.common(simd, &self.allowed[page], keys, wanted);
                    if let Some(unstopped) = &self.unstopped {
                        let running = self.common(simd, &unstopped[page], keys, *matches);
                        matches.iter_mut().zip(running).for_each(|(all, running)| *all ^= running);
                    }
                }
                for lane in 0..few {
                    for (page, matches) in matches[..pages].iter().enumerate() {
                        let has_some = !matches[lane].simd_eq(0);
                        let place = first_operators
                            + (((first + lane) as u64) << 32 | (page * PAGE) as u64);
                        matches[lane].compress(has_some).store_slice(&mut words[count..count + 8]);
                        place.compress(has_some).store_slice(&mut places[count..count + 8]);
                        count += has_some.to_bitmask().count_ones() as usize;
                    }
                }
            },
        );
        count
    }

    #[inline(always)]
    fn common<S: Simd>(
        &self,
        simd: S,
        rows: &[Row],
        keys: [&[u64]; TOGETHER],
        among: [u64x8<S>; TOGETHER],
    ) -> [u64x8<S>; TOGETHER] {
        fold_rows(
            (&self.fields, rows),
            keys,
            among,
            #[inline(always)]
            |all, row| all & u64x8::from_slice(simd, &row.0.0),
        )
    }
}

/// Writes the first few bits of each word whether it has them or not, which saves a branch.
#[inline(always)]
fn list(words: &[u64], places: &[u64], Successors { parents, operators, .. }: &mut Successors) {
    const FEW: usize = 2;
    let total: usize = words.iter().map(|word| word.count_ones() as usize).sum();
    parents.resize(total + FEW, 0);
    operators.resize(total + FEW, 0);
    let (parent_room, operator_room, mut count) =
        (&mut parents[..total + FEW], &mut operators[..total + FEW], 0);
    for (&(mut word), &place) in words.iter().zip(places) {
        let (mut at, end) = (count, count + word.count_ones() as usize);
        loop {
            parent_room[at..at + FEW].fill((place >> 32) as u32);
            for operator in &mut operator_room[at..at + FEW] {
                *operator = place as u32 + 8 * word.trailing_zeros();
                word &= word.wrapping_sub(1);
            }
            at += FEW;
            if word == 0 {
                break;
            }
        }
        count = end;
    }
    parents.truncate(total);
    operators.truncate(total);
}

/// For each value of each field, the operators whose test it passes: that some pieces are there,
/// and that some cells are free.
fn rows(
    compiled: &Compiled,
    ground: &Ground,
    sets: usize,
    test: impl Fn(&Listed) -> Option<(&[Placement], &CellSet)>,
) -> Vec<Vec<Row>> {
    let (model, operators) = (&compiled.model, &ground.operators);
    let (area, count) = (model.size().area() as usize, operators.len());
    let (mut needing_free, mut tested) =
        (OperatorSets::empty(area, count), OperatorSets::empty(1, count));
    let forms = &compiled.layout.forms;
    let mut needing: Vec<_> =
        forms.iter().map(|set| OperatorSets::empty(set.domain.len(), count)).collect();
    for (index, listed) in operators.iter().enumerate() {
        let Some((pieces, free)) = test(listed) else { continue };
        tested.insert(0, index);
        free.cells().for_each(|cell| needing_free.insert(cell as usize, index));
        for piece in pieces {
            needing[piece.form as usize]
                .insert(forms[piece.form as usize].domain.rank(piece.anchor), index);
        }
    }
    let mut pages = vec![vec![Row::default(); sets]; tested.pages];
    for (page, rows) in pages.iter_mut().enumerate() {
        let (all, mut first) = (*tested.row(0, page), 0);
        for ((set, needing), form) in forms.iter().zip(&mut needing).zip(0..) {
            let barred = |rank| {
                needing_free
                    .union(model.cells(Placement { anchor: set.domain.cell(rank), form }), page)
            };
            match &set.encoding {
                Encoding::Plane(start) => {
                    for (field, rank) in set.chunks(*start, 4) {
                        rows[first].0 = all;
                        for bit in 0..field.mask.count_ones() as usize {
                            let (barred, needed) =
                                (barred(rank + bit), *needing.row(rank + bit, page));
                            for value in first..first + (1 << bit) {
                                rows[value + (1 << bit)].0 = rows[value].0 - barred;
                                rows[value].0 -= needed;
                            }
                        }
                        first += field.mask as usize + 1;
                    }
                }
                Encoding::List { slots, base } if slots.len() == 1 => {
                    let (mut once, mut twice) = (Words::default(), Words::default());
                    for rank in 0..set.domain.len() {
                        twice |= once & *needing.row(rank, page);
                        once |= *needing.row(rank, page);
                    }
                    rows[first].0 = all - once;
                    for rank in 0..set.domain.len() {
                        let allowed = (all - once) | (*needing.row(rank, page) - twice);
                        rows[first + *base as usize + rank].0 = allowed - barred(rank);
                    }
                    first += slots[0].mask as usize + 1;
                }
                Encoding::List { .. } | Encoding::Pooled(_) => {}
            }
        }
    }
    pages
}
