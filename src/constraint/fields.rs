//! Packs what earlier choices mean for later ones into a few words.
//!
//! The options are taken in steps, at most one from each. An item is a bit, or a counter that is
//! biased so that passing its upper bound sets its top bit. An option that conflicts with earlier
//! ones has a bit that they set.

use std::array::from_fn;

use super::problem::{Item, Problem};
use crate::board::{Bits, Words};
use crate::search::lists::Lists;

/// What choosing an option needs of a key, and does to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effect<const W: usize> {
    /// Bits that must be clear before.
    pub test: Words<W>,
    pub add: Words<W>,
    pub set: Words<W>,
    /// Bits that must be clear after.
    pub guard: Words<W>,
}

impl<const W: usize> Effect<W> {
    #[inline(always)]
    pub fn after(&self, mut key: Words<W>) -> Words<W> {
        for word in 0..W {
            key.0[word] = key.0[word].wrapping_add(self.add.0[word]);
        }
        key | self.set
    }

    #[inline(always)]
    pub fn apply(&self, key: Words<W>) -> Option<Words<W>> {
        let after = self.after(key);
        (key & self.test | after & self.guard).is_empty().then_some(after)
    }
}

/// A field of a key, and the least that it may hold.
#[derive(Clone, Copy, Debug, Default)]
pub struct Floor {
    word: usize,
    mask: u64,
    least: u64,
}

impl Floor {
    #[inline]
    pub fn holds<const W: usize>(&self, key: &Words<W>) -> bool {
        key.0[self.word] & self.mask >= self.least
    }
}

#[derive(Clone, Debug, Default)]
pub struct Stage<const W: usize> {
    /// The biases of the fields that come into use.
    pub opens: Words<W>,
    /// What must hold afterwards, if the lower bounds are to be reached.
    pub floors: Vec<Floor>,
    /// The fields that no later step looks at.
    pub closes: Words<W>,
}

pub struct Fields<const W: usize> {
    pub effects: Vec<Effect<W>>,
    pub steps: Vec<Stage<W>>,
    /// Whether each field lies within one byte.
    pub bytewise: bool,
}

/// The item or the option that a field is for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Owner {
    Item(u32),
    Conflicting(u32),
}

impl<const W: usize> Fields<W> {
    /// Packs the items that are `wanted`, if they fit. With `reuse`, closed fields make room.
    pub fn new(
        problem: &Problem,
        steps: &Lists<u32>,
        wanted: impl Fn(u32) -> bool,
        reuse: bool,
    ) -> Option<Self> {
        let mut step_of = vec![0; problem.options.len()];
        steps.pairs().for_each(|(step, option)| step_of[option as usize] = step);
        let step_of = |option: u32| step_of[option as usize];
        let mut lives = Vec::new();
        for (id, item) in problem.each_item() {
            if wanted(id) && !item.is_score() {
                let steps = problem.members[id].iter().map(|member| step_of(member.index));
                lives.push((steps.clone().min()?, steps.max()?, Owner::Item(id)));
            }
        }
        for option in problem.option_ids() {
            let first = problem.conflicts[option].iter().map(|&other| step_of(other)).min();
            let first = first.filter(|&first| first < step_of(option));
            lives.extend(first.map(|first| (first, step_of(option), Owner::Conflicting(option))));
        }
        lives.sort_unstable();
        let mut fields = Self {
            effects: vec![Effect::default(); problem.options.len()],
            steps: vec![Stage::default(); steps.len() as usize],
            bytewise: true,
        };
        let (mut used, mut passed) = (Words::default(), 0);
        for (first, last, owner) in lives {
            for step in &fields.steps[passed..if reuse { first as usize } else { 0 }] {
                used -= step.closes;
                passed += 1;
            }
            let field = match owner {
                Owner::Item(id) => fields.pack_item(problem, id, &step_of, used)?,
                Owner::Conflicting(option) => {
                    let bit = place(used, 1)?.spread(1);
                    fields.effects[option as usize].test |= bit;
                    for &other in problem.conflicts[option].iter().filter(|&&r| step_of(r) < last) {
                        fields.effects[other as usize].set |= bit;
                    }
                    bit
                }
            };
            used |= field;
            fields.steps[last as usize].closes |= field;
        }
        Some(fields)
    }

    /// Returns the bits that the item takes.
    fn pack_item(
        &mut self,
        problem: &Problem,
        id: u32,
        step_of: &impl Fn(u32) -> u32,
        used: Words<W>,
    ) -> Option<Words<W>> {
        let Item { low, high, span: (0, total), heaviest, .. } = problem.items[id as usize] else {
            return None;
        };
        let bits = |value: i64| 64 - value.leading_zeros();
        let (is_capped, is_flag) =
            (high < total, (high, heaviest) == (1, 1) || (low, high) == (1, total));
        let (width, offset) = match (is_flag, is_capped) {
            (true, _) => (1, 0),
            (_, true) => (bits(high.max(heaviest)) + 1, (1 << bits(high.max(heaviest))) - 1 - high),
            _ => (bits(total), 0),
        };
        let spot = place(used, width)?;
        let field = spot.spread((1 << width) - 1);
        self.bytewise &= width <= 8;
        let mut gains = Vec::new();
        for member in &problem.members[id] {
            let effect = &mut self.effects[member.index as usize];
            if is_flag {
                effect.set |= field;
                effect.test |= spot.spread(is_capped.into());
            } else {
                effect.add |= spot.spread(member.weight as u64);
                effect.guard |= spot.spread(u64::from(is_capped) << (width - 1));
            }
            gains.push((step_of(member.index) as usize, i64::from(member.weight)));
        }
        gains.sort_unstable_by(|a, b| b.cmp(a));
        gains.dedup_by_key(|gain| gain.0);
        self.steps[gains.last()?.0].opens |= spot.spread(offset as u64);
        let mut needed = low;
        for (step, gain) in gains {
            if needed > 0 {
                let least = ((needed + offset) as u64) << spot.shift;
                self.steps[step].floors.push(Floor {
                    word: spot.word,
                    mask: field.0[spot.word],
                    least,
                });
            }
            needed -= gain;
        }
        Some(field)
    }
}

#[derive(Clone, Copy)]
struct Spot {
    word: usize,
    shift: u32,
}

impl Spot {
    fn spread<const W: usize>(self, value: u64) -> Words<W> {
        Words(from_fn(|word| if word == self.word { value << self.shift } else { 0 }))
    }
}

/// The first run of unused bits within a word, and within a byte if it could be.
fn place<const W: usize>(used: Words<W>, width: u32) -> Option<Spot> {
    let shifts =
        (0..=64u32.checked_sub(width)?).filter(|shift| width > 8 || shift % 8 + width <= 8);
    let mut spots = (0..W).flat_map(|word| shifts.clone().map(move |shift| Spot { word, shift }));
    spots.find(|spot| used.0[spot.word] >> spot.shift & ((1 << width) - 1) == 0)
}
