//! The best score that any state could have, given which kinds the pieces of the start could ever
//! be turned into. A search that reaches it can stop.
//!
//! Each recipe is taken to have all the pieces of its forms that are ever made to itself.

use crate::exec::bitboard::Bitboards;
use crate::model::{Cells, Interval, Number, Query, Truth};

pub fn ceiling(bitboards: Bitboards) -> Option<i64> {
    let Query::Best { score, greatest } = &bitboards.model.logic.query else { return None };
    let range = Scores { bitboards, most: ever_made(bitboards) }.number(score);
    i64::try_from(if *greatest { range.high } else { range.low }).ok()
}

/// For each form, the most pieces that there are at the start and are made after it.
fn ever_made(Bitboards { model, forms, ranks, recipes, .. }: Bitboards) -> Vec<u32> {
    let mut first = vec![0; forms.0.len()];
    model.pieces.iter().for_each(|piece| first[ranks[piece.form as usize]] += 1);
    model
        .mechanics
        .supplied
        .iter()
        .flatten()
        .for_each(|&form| first[ranks[form as usize]] = u32::MAX);
    let mut most = first.clone();
    for _ in 0..=first.len() {
        let mut next = first.clone();
        for (takes, gives) in recipes {
            let times = takes.chunk_by(|a, b| a == b).map(|same| {
                if most[same[0]] == u32::MAX { u32::MAX } else { most[same[0]] / same.len() as u32 }
            });
            let times = times.min().unwrap_or(u32::MAX);
            for &form in gives {
                next[form] = next[form].saturating_add(times);
            }
        }
        if std::mem::replace(&mut most, next) == most {
            return most;
        }
    }
    vec![u32::MAX; first.len()]
}

struct Scores<'a> {
    bitboards: Bitboards<'a>,
    most: Vec<u32>,
}

impl Scores<'_> {
    fn number(&self, number: &Number) -> Interval {
        let Bitboards { model, forms, .. } = self.bitboards;
        model.logic.interval(number, &mut |leaf| match leaf {
            Number::Count(Cells::Kinds(kinds)) => {
                let own =
                    forms.0.iter().zip(&self.most).filter(|(form, _)| kinds.contains(&form.kind));
                let cells: i128 =
                    own.map(|(form, &most)| form.shape.area() as i128 * i128::from(most)).sum();
                Interval::new(0, cells.min(model.size().area().into()))
            }
            Number::Count(_) => Interval::new(0, model.size().area()),
            Number::If(test, yes, no) => match self.decides(test) {
                Some(holds) => self.number(if holds { yes } else { no }),
                None => self.number(yes).hull(self.number(no)),
            },
            _ => Interval::ANY,
        })
    }

    fn decides(&self, test: &Truth) -> Option<bool> {
        let Truth::Within(number, low, high) = test else { return None };
        self.number(number).lies_in(Interval::new(*low, *high))
    }
}
