//! Lets states that are rotations or reflections of each other count as one.
//!
//! A symmetry of the model maps moves to moves and goals to goals, so the images of a state are
//! all equally far from a goal, and it is enough to go on from the first that is found.

use std::array::from_fn;

use fearless_simd::{Level, dispatch};

use super::{Counts, GroundTask};
use crate::board::{Bits, Cell, Symmetry};
use crate::exec::layout::{Encoding, Field, SetLayout, toggle};
use crate::exec::lookup::{TOGETHER, fold_rows, for_each_few};
use crate::model::{Automorphism, Placement, Symmetries};
use crate::search::Limit;
use crate::search::space::{AnySpace, Nature, Space};
use crate::search::successors::Successors;

/// The most images that a state has, itself included.
pub const MOST_IMAGES: usize = 8;

pub struct Group<'a> {
    /// All but the identity.
    pub maps: Vec<Automorphism>,
    width: usize,
    /// The images that a row has: one, or else all, with the identity's for those that are lacking.
    lanes: usize,
    /// The bits that no symmetry moves.
    still: Vec<u64>,
    /// Each with the row that its value 0 selects. A row has, word by word, the bits of each image.
    fields: Vec<(Field, usize)>,
    rows: Vec<u64>,
    level: Level,
    counts: &'a Counts,
}

impl<'a> Group<'a> {
    /// The symmetries of the task that are wanted, which must be a group, if there are any.
    pub fn new(
        task: GroundTask<'a>,
        is_wanted: impl Fn(&Automorphism) -> bool,
    ) -> Result<Self, &'static str> {
        let (model, layout) = (&task.compiled.model, &task.compiled.layout);
        let sets = layout.sets.iter().map(|set| (set, None));
        let parts = layout.forms.iter().zip(0..).map(|(set, form)| (set, Some(form))).chain(sets);
        let image = |map: &Automorphism, (set, form): (&'a SetLayout, Option<u32>), cell: Cell| {
            match form {
                None => (set, map.cell(cell)),
                Some(form) => {
                    let piece = map.placement(Placement { anchor: cell, form });
                    (&layout.forms[piece.form as usize], piece.anchor)
                }
            }
        };
        let keeps_layout = |map: &Automorphism| {
            parts.clone().all(|part| {
                part.0.domain.cells().all(|cell| {
                    let (set, cell) = image(map, part, cell);
                    set.domain.contains(cell)
                        && std::mem::discriminant(&set.encoding)
                            == std::mem::discriminant(&part.0.encoding)
                })
            })
        };
        let mut maps =
            if may_be_symmetric(task) { Symmetries::of(model).0.split_off(1) } else { Vec::new() };
        maps.retain(|map| is_wanted(map) && keeps_layout(map));
        if maps.is_empty() {
            return Err("the puzzle has none");
        } else if !layout.is_linear() || layout.width > 4 {
            return Err("the states are too large");
        }
        let (width, lanes) = (layout.width, if maps.len() == 1 { 1 } else { MOST_IMAGES });
        let (mut still, mut fields, mut rows) = (vec![!0; width], Vec::new(), Vec::new());
        for part @ (set, _) in parts.clone() {
            let row = |rank: usize| {
                let mut row = vec![0; width * lanes];
                for lane in 0..lanes {
                    let (mut key, cell) = ([0; 4], set.domain.cell(rank));
                    let (set, cell) =
                        maps.get(lane).map_or((set, cell), |map| image(map, part, cell));
                    toggle(set, &mut key, cell);
                    (0..width).for_each(|word| row[word * lanes + lane] = key[word]);
                }
                row
            };
            let mut begin = |field: Field, rows: &mut Vec<u64>| {
                field.set(&mut still, 0);
                fields.push((field, rows.len() / (width * lanes)));
                rows.len()
            };
            match &set.encoding {
                Encoding::Plane(first) => {
                    for (field, rank) in set.chunks(*first, 8) {
                        let start = begin(field, &mut rows);
                        rows.resize(start + width * lanes, 0);
                        for bit in (rank..).take(field.mask.count_ones() as usize).map(row) {
                            let half = rows.len();
                            rows.extend_from_within(start..);
                            rows[half..]
                                .iter_mut()
                                .zip(bit.iter().cycle())
                                .for_each(|(word, bit)| *word |= bit);
                        }
                    }
                }
                Encoding::List { slots, base } if slots.len() == 1 => {
                    let start = begin(slots[0], &mut rows);
                    rows.resize(start + *base as usize * width * lanes, 0);
                    rows.extend((0..set.domain.len()).flat_map(row));
                    rows.resize(start + (slots[0].mask as usize + 1) * width * lanes, 0);
                }
                Encoding::List { .. } | Encoding::Pooled(_) => {}
            }
        }
        Ok(Self {
            maps,
            width,
            lanes,
            still,
            fields,
            rows,
            level: task.compiled.budget.tuning.level,
            counts: task.counts,
        })
    }

    /// Visits a state's images under the maps, in their order.
    pub fn for_each_image(&self, key: &[u64], mut visit: impl FnMut(usize, &[u64])) {
        for lane in 0..self.maps.len() {
            let mut image: [u64; 4] =
                from_fn(|word| key.get(word).map_or(0, |bits| bits & self.still[word]));
            for &(field, first) in &self.fields {
                let row = &self.rows[(first + field.get(key) as usize) * self.width * self.lanes..];
                (0..self.width).for_each(|word| image[word] |= row[word * self.lanes + lane]);
            }
            visit(lane, &image[..self.width]);
        }
    }

    /// The number of symmetries, the identity included.
    pub fn order(&self) -> u32 {
        self.maps.len() as u32 + 1
    }

    /// How many of them leave a state as it is.
    pub fn stabiliser(&self, key: &[u64]) -> u32 {
        let mut count = 1;
        self.for_each_image(key, |_, image| count += u32::from(image == key));
        count
    }

    /// Replaces `least` by the least image of each state.
    pub fn canonical(&self, keys: &[u64], least: &mut Vec<u64>) {
        least.resize(keys.len(), 0);
        let turned = dispatch!(self.level, _ => match (self.width, self.lanes) {
            (1, 1) => self.least::<1, 1>(keys, least),
            (1, _) => self.least::<1, MOST_IMAGES>(keys, least),
            (2, 1) => self.least::<2, 1>(keys, least),
            (2, _) => self.least::<2, MOST_IMAGES>(keys, least),
            _ => self.least_of_wide(keys, least),
        });
        self.counts.turned.add(turned);
    }

    /// Says how many of the states are not their own least image.
    #[inline(always)]
    fn least<const W: usize, const L: usize>(&self, keys: &[u64], least: &mut [u64]) -> usize {
        let (rows, least) =
            (self.rows.as_chunks::<L>().0.as_chunks::<W>().0, least.as_chunks_mut::<W>().0);
        let (still, mut turned): ([u64; W], _) = (from_fn(|word| self.still[word]), 0);
        for_each_few(
            keys,
            W,
            #[inline(always)]
            |first, few, keys| {
                // Word by word, the image under each of the maps.
                let mut unmoved = [[[0; L]; W]; TOGETHER];
                for (at, word) in (0..TOGETHER * W).map(|index| (index / W, index % W)) {
                    unmoved[at][word] = [keys[at][word] & still[word]; L];
                }
                let images = fold_rows(
                    (&self.fields, rows),
                    keys,
                    unmoved,
                    #[inline(always)]
                    |mut images, row| {
                        images
                            .as_flattened_mut()
                            .iter_mut()
                            .zip(row.as_flattened())
                            .for_each(|(word, bits)| *word |= bits);
                        images
                    },
                );
                for ((least, images), key) in
                    least[first..first + few].iter_mut().zip(images).zip(keys)
                {
                    if W == 1 {
                        least[0] = images[0].into_iter().fold(key[0], u64::min);
                    } else {
                        let both = |high: u64, low: u64| u128::from(high) << 64 | u128::from(low);
                        let each = (0..L).map(|lane| both(images[0][lane], images[W - 1][lane]));
                        let lowest = each.fold(both(key[0], key[W - 1]), u128::min);
                        (least[0], least[W - 1]) = ((lowest >> 64) as u64, lowest as u64);
                    }
                    turned += usize::from(least != key);
                }
            },
        );
        turned
    }

    #[inline(never)]
    fn least_of_wide(&self, keys: &[u64], least: &mut [u64]) -> usize {
        least.copy_from_slice(keys);
        let pairs = keys.chunks_exact(self.width).zip(least.chunks_exact_mut(self.width));
        let turned = pairs.map(|(key, least)| {
            self.for_each_image(key, |_, image| {
                if image < least {
                    least.copy_from_slice(image);
                }
            });
            usize::from(least != key)
        });
        turned.sum()
    }

    /// A space in which a state's canonical form is its least image.
    pub fn reduce(&'a self, space: AnySpace<'a>) -> AnySpace<'a> {
        Box::new(Reduced { group: self, space })
    }
}

/// Most boards without a symmetry are told by a glance at where the goal allows their pieces.
fn may_be_symmetric(task: GroundTask) -> bool {
    let (model, size) = (&task.compiled.model, task.compiled.model.size());
    let mut covers = vec![0; size.area() as usize];
    for (bounds, form) in task.goal.forms.iter().zip(0..) {
        let cells =
            bounds.allowed.cells().flat_map(|anchor| model.cells(Placement { anchor, form }));
        cells.for_each(|cell| covers[cell as usize] += 1 + model.mechanics.form(form).kind);
    }
    let keeps = |by: Symmetry| {
        (0..size.area())
            .all(|cell| covers[cell as usize] == covers[by.apply_to_cell(size, cell) as usize])
    };
    Symmetry::ALL[1..].iter().any(|&by| by.fits(size) && keeps(by))
}

struct Reduced<'a> {
    group: &'a Group<'a>,
    space: AnySpace<'a>,
}

impl Space for Reduced<'_> {
    fn nature(&self) -> Nature {
        self.space.nature()
    }

    fn fork<'b>(&self) -> AnySpace<'b>
    where
        Self: 'b,
    {
        self.group.reduce(self.space.fork())
    }

    fn expand(
        &mut self,
        keys: &[u64],
        lasts: Option<&[u32]>,
        successors: &mut Successors,
    ) -> Result<(), Limit> {
        self.space.expand(keys, lasts, successors)?;
        self.group.canonical(&successors.keys, &mut successors.canonical);
        Ok(())
    }

    fn goals(&mut self, keys: &[u64], goals: &mut Vec<u32>) {
        self.space.goals(keys, goals);
    }

    fn canonical(&mut self, keys: &[u64], canonical: &mut Vec<u64>) {
        self.group.canonical(keys, canonical);
    }
}
