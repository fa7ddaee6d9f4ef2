//! Numbers that must all differ, the *units*, and sums of such numbers.
//!
//! Bounds say little about a sum of different digits. The sets of digits that make it say all.

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::{Datum, Encoded, Encoder};
use crate::model::Items;
use crate::sat::formula::{Bit, IntId, Linear};

const METHOD: &str = "sets of values for sums of different numbers";
/// Numbers with more values than this are compared pair by pair.
const MOST_VALUES: i64 = 1 << 10;
/// The most values, and sets of them, that a sum may choose from.
const MOST_DIGITS: usize = 16;
const MOST_SETS: usize = 128;

/// What is put off until all the units are known.
#[derive(Default)]
pub(super) struct Units {
    /// Each with its guard.
    numbers: Vec<(Bit, Vec<(Bit, Linear)>)>,
    /// For each integer, the units that it is in. All in one unit have the same range.
    of: HashMap<IntId, SmallVec<[u32; 4]>>,
    count: u32,
    sums: Vec<(Linear, i64)>,
}

impl Units {
    /// Returns whether it will see to it that the sum has that total.
    pub fn take_sum(&mut self, sum: &Linear, total: i64) -> bool {
        let takes = (2..=MOST_DIGITS).contains(&sum.len()) && sum.ints().is_some();
        self.sums.extend(takes.then(|| (sum.clone(), total)));
        takes
    }

    fn differ(&self, ints: &[IntId]) -> bool {
        let units = |int: &IntId| self.of.get(int).into_iter().flatten();
        let is_repeated = (1..ints.len()).any(|index| ints[..index].contains(&ints[index]));
        !is_repeated
            && units(&ints[0]).any(|unit| ints.iter().all(|int| units(int).any(|own| own == unit)))
    }
}

/// Lists, as masks, the sets of `count` numbers below `limit` that add up to `total`.
fn sets_of_values(count: i64, limit: i64, total: i64, chosen: u32, sets: &mut Vec<u32>) {
    let (least, most) = (count * (count - 1) / 2, count * (2 * limit - count - 1) / 2);
    if count == 0 && total == 0 {
        sets.push(chosen);
    } else if count > 0
        && count <= limit
        && (least..=most).contains(&total)
        && sets.len() <= MOST_SETS
    {
        sets_of_values(count, limit - 1, total, chosen, sets);
        sets_of_values(count - 1, limit - 1, total - (limit - 1), chosen | 1 << (limit - 1), sets);
    }
}

impl<'a> Encoder<'a> {
    /// The least and the greatest that any of some numbers could be.
    pub(super) fn hull(&self, numbers: &[(Bit, Linear)]) -> (i64, i64) {
        let ranges = numbers.iter().map(|it| self.formula.range(&it.1));
        ranges.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
    }

    pub(super) fn require_distinct(&mut self, guard: Bit, items: &'a Items) -> Encoded<()> {
        let data = self.data(items)?;
        let number = |(is_there, datum): &(Bit, Datum)| match datum {
            Datum::Number(number) => Some((*is_there, number.clone())),
            _ => None,
        };
        let numbers: Vec<_> = data.iter().map_while(number).collect();
        let range @ (low, high) = self.hull(&numbers);
        if numbers.is_empty() || high - low > MOST_VALUES.min(8 * numbers.len() as i64) {
            let differ = self.differ(&data)?;
            self.formula.require(guard, differ);
            return Ok(());
        }
        let is_sure = |it: &&(Bit, Linear)| {
            [guard, it.0] == [Bit::TRUE; 2] && self.formula.range(&it.1) == range
        };
        for (_, number) in numbers.iter().filter(is_sure) {
            if let Some(&[int]) = number.ints().as_deref() {
                self.units.of.entry(int).or_default().push(self.units.count);
            }
        }
        self.units.count += 1;
        self.units.numbers.push((guard, numbers));
        Ok(())
    }

    pub(super) fn write_units(&mut self) -> Encoded<()> {
        for (sum, total) in std::mem::take(&mut self.units.sums) {
            if self.choose_values(&sum, total).is_none() {
                let holds = self.equals(&sum, total)?;
                self.formula.require(Bit::TRUE, holds);
            }
            self.pause()?;
        }
        for (guard, numbers) in std::mem::take(&mut self.units.numbers) {
            let (low, high) = self.hull(&numbers);
            let is_full = numbers.iter().filter(|it| it.0 == Bit::TRUE).count() as i64 > high - low;
            let mut holders = Vec::new();
            for value in low..=high {
                holders.clear();
                for (is_there, number) in &numbers {
                    let has_it = self.equals(number, value)?;
                    holders.push(self.formula.and(*is_there, has_it));
                }
                self.formula.at_most_one(guard, &holders);
                if is_full {
                    self.formula.clause(holders.iter().copied().chain([!guard]));
                }
            }
            if numbers.iter().filter(|it| it.0 == Bit::TRUE).count() as i64 > high - low + 1 {
                self.formula.clause([!guard]);
            }
        }
        Ok(())
    }

    /// Requires a sum within a unit to have the values of one of the sets that make its total.
    fn choose_values(&mut self, sum: &Linear, total: i64) -> Option<()> {
        let ints = sum.ints().filter(|ints| self.units.differ(ints))?;
        let (digits, mut sets) = (self.formula.values(ints[0]).len(), Vec::new());
        (digits <= MOST_DIGITS).then_some(())?;
        sets_of_values(
            ints.len() as i64,
            digits as i64,
            total.checked_sub(sum.constant)?,
            0,
            &mut sets,
        );
        (sets.len() <= MOST_SETS).then_some(())?;
        let picks: Vec<_> = sets.iter().map(|_| self.formula.input()).collect();
        self.formula.exactly_one(&picks);
        for digit in 0..digits {
            let having = |has: bool| {
                let all = picks.iter().zip(&sets);
                all.filter(move |it| (it.1 >> digit & 1 == 1) == has).map(|it| *it.0)
            };
            let holders: Vec<_> = ints.iter().map(|&int| self.formula.values(int)[digit]).collect();
            let is_used = match [true, false].map(|has| having(has).count()) {
                [with, without] if with <= without => self.formula.any(having(true)),
                _ => !self.formula.any(having(false)),
            };
            for &holder in &holders {
                self.formula.clause([!holder, is_used]);
            }
            self.formula.clause(holders.into_iter().chain([!is_used]));
        }
        self.note(METHOD, sets.len(), "sets");
        Some(())
    }
}
