//! A score that is a sum over the cells of the trail, so that it can be kept up and bounded.

use crate::board::{Bits, CellSet};
use crate::model::{Cells, Model, Number, Query};

/// Negated for `least`, so that more is always better.
pub struct Score {
    pub base: i64,
    pub weights: Vec<i64>,
    /// The least that leaving out a cell forgoes.
    pub least_gain: i64,
}

impl Score {
    pub fn of(model: &Model, usable: &CellSet) -> Option<Self> {
        let Query::Best { score, greatest } = &model.logic.query else { return None };
        let mut sum =
            Self { base: 0, least_gain: 0, weights: vec![0; model.size().area() as usize] };
        sum.add(model, score, if *greatest { 1 } else { -1 })?;
        sum.least_gain = usable.cells().map(|cell| sum.weights[cell as usize].max(0)).min()?;
        let mut sizes = sum.weights.iter().chain(std::iter::once(&sum.base));
        let spread = sizes.try_fold(0i64, |all, weight| all.checked_add(weight.checked_abs()?))?;
        (spread < i64::MAX / 2).then_some(sum)
    }

    fn add(&mut self, model: &Model, term: &Number, factor: i64) -> Option<()> {
        match term {
            Number::Constant(value) => {
                self.base = self.base.checked_add(value.checked_mul(factor)?)?;
            }
            Number::Sum(parts) => {
                parts.iter().try_for_each(|part| self.add(model, part, factor))?;
            }
            Number::Product(part, by) => {
                let Number::Constant(by) = **by else { return None };
                self.add(model, part, factor.checked_mul(by)?)?;
            }
            Number::Count(cells) | Number::Value(cells) => {
                let region = match cells {
                    Cells::Trail => &model.size().everywhere(),
                    Cells::Intersection(parts) => match parts[..] {
                        [Cells::Trail, Cells::Fixed(region)] => &model.fixed[region],
                        _ => return None,
                    },
                    _ => return None,
                };
                for cell in region.cells() {
                    let worth = match term {
                        Number::Count(_) => 1,
                        _ => model.board.number_of(model.board.id(cell)).unwrap_or(0),
                    };
                    let weight = &mut self.weights[cell as usize];
                    *weight = weight.checked_add(worth.checked_mul(factor)?)?;
                }
            }
            _ => return None,
        }
        Some(())
    }
}
