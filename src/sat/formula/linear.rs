//! Numbers as sums of bits and of small unknown integers.

use smallvec::SmallVec;

use super::gates::negate;
use super::{Addend, Bit, Formula};

/// With more values than this, an unknown is written in binary.
const MOST_VALUES: i64 = 256;

pub type IntId = u32;

/// An unknown from 0 up, with a bit for each value. The steps are made when a sum first needs them.
pub(super) struct Int {
    values: Vec<Bit>,
    /// Whether it is above 0, above 1, and so on.
    steps: Vec<Bit>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Atom {
    Bit(Bit),
    Int(IntId),
}

/// A constant, and multiples of unknowns. Whoever builds one keeps it far from overflow.
#[derive(Clone, Debug, Default)]
pub struct Linear {
    pub constant: i64,
    parts: SmallVec<[(Atom, i64); 4]>,
}

impl From<i64> for Linear {
    fn from(constant: i64) -> Self {
        Self { constant, parts: SmallVec::new() }
    }
}

impl Linear {
    #[inline]
    pub fn add_bit(&mut self, bit: Bit, times: i64) {
        if !bit.is_plain() {
            self.constant += times;
        }
        let times = if bit.is_plain() { times } else { -times };
        match bit.node() {
            0 => self.constant += times,
            _ if times == 0 => {}
            node => self.parts.push((Atom::Bit(Bit::of(node)), times)),
        }
    }

    #[inline]
    pub fn add(&mut self, other: &Self, times: i64) {
        self.constant += times * other.constant;
        self.parts.extend(other.parts.iter().map(|&(atom, own)| (atom, own * times)));
    }

    pub fn minus(mut self, other: &Self) -> Self {
        self.add(other, -1);
        self
    }

    pub fn len(&self) -> usize {
        self.parts.len()
    }

    /// Its unknowns, if it is a constant and the plain sum of some small integers.
    pub fn ints(&self) -> Option<SmallVec<[IntId; 10]>> {
        let int = |part: &_| if let (Atom::Int(int), 1) = *part { Some(int) } else { None };
        self.parts.iter().map(int).collect()
    }

    fn merge(&mut self) {
        if self.parts.len() > 1 {
            self.parts.sort_unstable_by_key(|part| part.0);
            self.parts.dedup_by(|next, kept| {
                let is_same = next.0 == kept.0;
                kept.1 += if is_same { next.1 } else { 0 };
                is_same
            });
        }
        self.parts.retain(|part| part.1 != 0);
    }
}

impl Formula<'_> {
    /// A new number from `low` to `high`. The inputs that decide it are added to `inputs`.
    pub fn unknown(&mut self, low: i64, high: i64, inputs: &mut Vec<Bit>) -> Linear {
        let (mut number, span, first) = (Linear::from(low), high - low, inputs.len());
        if !(2..MOST_VALUES).contains(&span) {
            for power in 0..i64::BITS - span.leading_zeros() {
                inputs.push(self.input());
                number.add_bit(inputs[inputs.len() - 1], 1 << power);
            }
            if span > 1 {
                let fits = self.within(number.clone(), low, high);
                self.require(Bit::TRUE, fits);
            }
            return number;
        }
        let int = if span == 2 {
            let [one, two] = [self.input(), self.input()];
            inputs.extend([one, two]);
            self.clause([one, !two]);
            Int { values: vec![!one, self.and(one, !two), two], steps: vec![one, two] }
        } else {
            inputs.extend((0..=span).map(|_| self.input()));
            self.exactly_one(&inputs[first..]);
            Int { values: inputs[first..].to_vec(), steps: Vec::new() }
        };
        number.parts.push((Atom::Int(self.ints.len() as IntId), 1));
        self.ints.push(int);
        number
    }

    /// For each value of an integer from 0 up, whether it has it.
    pub fn values(&self, int: IntId) -> &[Bit] {
        &self.ints[int as usize].values
    }

    fn steps(&mut self, int: IntId) -> &[Bit] {
        let int = int as usize;
        if self.ints[int].steps.is_empty() {
            let values = self.ints[int].values.clone();
            let mut steps = vec![!values[0]; values.len() - 1];
            steps[values.len() - 2] = values[values.len() - 1];
            for index in (0..values.len() - 2).rev() {
                let (value, above) = (values[index + 1], steps[index + 1]);
                self.clause([!value, !above]);
                let step = self.or(value, above);
                if index > 0 {
                    steps[index] = step;
                } else {
                    self.clause([values[0], value, above]);
                    self.clause([!values[0], !above]);
                }
            }
            self.ints[int].steps = steps;
        }
        &self.ints[int].steps
    }

    fn span(&self, atom: Atom) -> i64 {
        if let Atom::Int(int) = atom { self.values(int).len() as i64 - 1 } else { 1 }
    }

    /// The least and the greatest that it could be.
    pub fn range(&self, number: &Linear) -> (i64, i64) {
        let extents = number.parts.iter().map(|&(atom, times)| times * self.span(atom));
        extents.fold((number.constant, number.constant), |(low, high), extent| {
            (low + extent.min(0), high + extent.max(0))
        })
    }

    /// The least that it could be, and what may be added to that.
    pub fn addends(&mut self, number: &Linear) -> (i64, Vec<Addend>) {
        let mut addends = Vec::with_capacity(number.parts.len());
        for (chain, &(atom, times)) in (0..).zip(&number.parts) {
            let addend = |&bit: &Bit| Addend { bit: bit.is(times > 0), chain, weight: times.abs() };
            match atom {
                _ if times == 0 => {}
                Atom::Bit(bit) => addends.push(addend(&bit)),
                Atom::Int(int) if times > 0 => addends.extend(self.steps(int).iter().map(addend)),
                Atom::Int(int) => addends.extend(self.steps(int).iter().rev().map(addend)),
            }
        }
        (self.range(number).0, addends)
    }

    /// Whether a number is from `low` to `high`.
    pub fn within(&mut self, mut number: Linear, low: i64, high: i64) -> Bit {
        number.merge();
        let (least, most) = self.range(&number);
        let (low, high) = (low.max(least), high.min(most));
        if low > high || (low, high) == (least, most) {
            return Bit::constant(low <= high);
        }
        match number.parts[..] {
            [(Atom::Bit(bit), times)] if low == least || high == most => {
                return self.fold(bit.is((times > 0) == (high == most)));
            }
            [(Atom::Int(int), 1)] if low == high => {
                return self.fold(self.values(int)[(low - least) as usize]);
            }
            _ => {}
        }
        let (_, mut addends) = self.addends(&number);
        let reaches =
            if low > least { self.at_least(addends.clone(), low - least) } else { Bit::TRUE };
        let need = negate(&mut addends, high - least + 1);
        let stays = self.at_least(addends, need);
        self.and(reaches, stays)
    }

    /// The number where `test` holds, and else 0.
    pub fn only_if(&mut self, test: Bit, number: Linear) -> Linear {
        let mut kept = Linear::default();
        match self.fold(test) {
            Bit::TRUE => return number,
            Bit::FALSE => {}
            test => {
                let (least, addends) = self.addends(&number);
                kept.add_bit(test, least);
                for addend in addends {
                    kept.add_bit(self.and(test, addend.bit), addend.weight);
                }
            }
        }
        kept
    }

    /// What a number is in the last solution, if it is made of inputs.
    pub fn number_found(&self, number: &Linear) -> i64 {
        let value = |atom| match atom {
            Atom::Bit(bit) => i64::from(self.found(bit)),
            Atom::Int(int) if let [one, two] = self.ints[int as usize].steps[..] => {
                i64::from(self.found(one)) + i64::from(self.found(two))
            }
            Atom::Int(int) => {
                self.values(int).iter().take_while(|&&is| !self.found(is)).count() as i64
            }
        };
        number.constant + number.parts.iter().map(|&(atom, times)| times * value(atom)).sum::<i64>()
    }
}
