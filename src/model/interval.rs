//! Interval arithmetic on numbers: for overflow, for costs, and for judging partial starts.

use super::Number;
use super::evaluate::floor_divide;

/// Every value that a number can take lies from `low` to `high`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub const ANY: Self = Self { low: i64::MIN as i128, high: i64::MAX as i128 };

    pub fn new(low: impl Into<i128>, high: impl Into<i128>) -> Self {
        Self { low: low.into(), high: high.into() }
    }

    pub fn exactly(value: i64) -> Self {
        Self::new(value, value)
    }

    /// That of the lesser of two numbers.
    pub fn least(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.min(other.high))
    }

    pub fn greatest(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.max(other.high))
    }

    /// There must be at least one value.
    pub fn spanning(values: impl IntoIterator<Item = i128>) -> Self {
        let empty = Self::new(i128::MAX, i128::MIN);
        values.into_iter().fold(empty, |hull, value| hull.hull(Self::new(value, value)))
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// The values that both have, if there are any.
    pub fn overlap(self, other: Self) -> Option<Self> {
        let (low, high) = (self.low.max(other.low), self.high.min(other.high));
        (low <= high).then_some(Self { low, high })
    }

    /// `Some` if all its values lie in `wanted`, or none does.
    pub fn lies_in(self, wanted: Self) -> Option<bool> {
        self.overlap(wanted).map_or(Some(false), |shared| (shared == self).then_some(true))
    }

    /// `Some` if every value is less than every one of `other`, or none is less than any.
    pub fn is_less(self, other: Self) -> Option<bool> {
        (self.high < other.low || self.low >= other.high).then_some(self.high < other.low)
    }

    pub fn is_equal(self, other: Self) -> Option<bool> {
        self.lies_in(other).filter(|&within| !within || other.low == other.high)
    }

    pub fn plus(self, other: Self) -> Self {
        Self::new(self.low + other.low, self.high + other.high)
    }

    pub fn times(self, other: Self) -> Self {
        let ends = [self.low, self.high];
        Self::spanning(ends.into_iter().flat_map(|end| [end * other.low, end * other.high]))
    }

    pub fn fits(self) -> bool {
        self.clamped() == self
    }

    /// Sound for any compiled number, since none overflows.
    pub fn clamped(self) -> Self {
        let clamp = |end: i128| end.clamp(Self::ANY.low, Self::ANY.high);
        Self::new(clamp(self.low), clamp(self.high))
    }

    /// The interval of `term`, given by `leaf` for all in it that is not arithmetic.
    pub fn of(term: &Number, leaf: &mut dyn FnMut(&Number) -> Self) -> Self {
        let mut of = |operand: &Number| Self::of(operand, leaf).clamped();
        match term {
            Number::Constant(value) => Self::exactly(*value),
            Number::Sum(parts) => parts.iter().map(of).fold(Self::new(0, 0), Self::plus),
            Number::Product(a, b) => of(a).times(of(b)),
            Number::Quotient(a, by) => {
                let a = of(a);
                Self::spanning([a.low, a.high].map(|end| floor_divide(end, (*by).into()).0))
            }
            Number::Remainder(a, by) => {
                let a = of(a);
                let [low, high] = [a.low, a.high].map(|end| floor_divide(end, (*by).into()));
                if low.0 == high.0 {
                    Self::new(low.1, high.1)
                } else {
                    Self::spanning([0, (by - by.signum()).into()])
                }
            }
            Number::Abs(a) => {
                let a = of(a);
                Self::new(a.low.max(-a.high).max(0), a.high.max(-a.low))
            }
            Number::Min(a, b) => of(a).least(of(b)),
            Number::Max(a, b) => of(a).greatest(of(b)),
            _ => leaf(term),
        }
    }
}
