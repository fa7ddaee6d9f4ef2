//! The commonest condition: a bound on how many cells of a fixed region a set has.
//!
//! `K meets R`, `K in R`, `R in K`, each half of `K == R`, `free == none` and `count(K & R) <= n`
//! all compile to one, so a search that has a special form for tallies has it for all of them.

use super::{Cells, FixedId, Model, Number, Truth};
use crate::board::Bits;

/// `count(subject & region)` lies within [`Tally::bounds`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tally {
    /// Any set; it is for the search to say which ones it can use.
    pub subject: Cells,
    /// `None` for the whole grid.
    pub region: Option<FixedId>,
    /// Whether `low` and `high` bound the cells of the region that the subject lacks.
    pub counts_missing: bool,
    pub low: i64,
    pub high: i64,
}

impl Tally {
    pub fn of(condition: &Truth) -> Option<Self> {
        let &Truth::Within(Number::Count(ref cells), low, high) = condition else { return None };
        let (subject, region, counts_missing) = match cells {
            Cells::Intersection(parts) => match &parts[..] {
                [subject, Cells::Fixed(region)] => (subject, Some(*region), false),
                _ => (cells, None, false),
            },
            Cells::Minus(region, subject) => match **region {
                Cells::Fixed(region) => (&**subject, Some(region), true),
                _ => (cells, None, false),
            },
            _ => (cells, None, false),
        };
        Some(Self { subject: subject.clone(), region, counts_missing, low, high })
    }

    /// The least and most cells of the region that the subject may have on this board. The second
    /// is at most the region's size, and below the first if the tally cannot hold.
    #[inline]
    pub fn bounds(&self, model: &Model) -> (i64, i64) {
        let size = self.region.map_or(model.size().area(), |region| model.fixed[region].count());
        let size = i64::from(size);
        if self.counts_missing {
            ((size - self.high).max(0), size - self.low)
        } else {
            (self.low, self.high.min(size))
        }
    }
}
