//! A condition on a state, as tests on its facts where it has that form.

use smallvec::SmallVec;

use super::facts::{Fact, Facts, Mask};
use crate::board::Bits;
use crate::model::{Cells, KindId, Model, Reads, Tally, Truth};
use crate::search::graph::packed::most_pieces;
use crate::search::graph::referee::Referee;

/// It holds if all its parts do.
#[derive(Default)]
pub(super) struct Condition {
    pub none_of: Mask,
    pub all_of: Mask,
    sums: Vec<Sum>,
    /// Which settings of the dial it allows; empty if it does not care.
    settings: Vec<bool>,
    /// Left to the referee.
    rest: Vec<Truth>,
}

/// The weights of the true facts add up to at least `low` and at most `high`.
struct Sum {
    weights: SmallVec<[(i64, Mask); 2]>,
    low: i64,
    high: i64,
}

impl Condition {
    pub fn new(whole: &Truth, model: &Model, facts: &Facts, referee: &mut dyn Referee) -> Self {
        let (mut condition, most) = (Self::default(), most_pieces(model));
        for part in whole.conjuncts() {
            if let Some((sum, is_single)) =
                Tally::of(part).and_then(|tally| sum(&tally, model, facts, &most))
            {
                condition.add(sum, is_single);
            } else if part.reads() == Reads::NUMBER_VARS {
                condition.settings.resize(facts.dial.settings, true);
                for (setting, is_good) in condition.settings.iter_mut().enumerate() {
                    facts.dial.write(setting, referee.numbers());
                    *is_good &= referee.holds(part);
                }
            } else {
                condition.rest.push(part.clone());
            }
        }
        condition
    }

    /// `is_single` if at most one of the sum's facts is ever true.
    fn add(&mut self, mut sum: Sum, is_single: bool) {
        sum.weights.retain(|&mut (weight, facts)| {
            let is_ruled_out = weight > sum.high || is_single && weight < sum.low;
            if is_ruled_out {
                self.none_of |= facts;
            }
            !is_ruled_out
        });
        let total: i64 =
            sum.weights.iter().map(|(weight, facts)| weight * i64::from(facts.count())).sum();
        if total == sum.low && total <= sum.high {
            sum.weights.iter().for_each(|(_, facts)| self.all_of |= *facts);
        } else if sum.low > 0 || total > sum.high {
            self.sums.push(sum);
        }
    }

    /// Whether it asks for no more than that some facts are false.
    pub fn only_forbids(&self) -> bool {
        self.all_of.is_empty()
            && self.sums.is_empty()
            && self.settings.is_empty()
            && self.rest.is_empty()
    }

    /// The facts that it may depend on.
    pub fn watched(&self, model: &Model, facts: &Facts) -> Mask {
        let weighed = self.sums.iter().flat_map(|sum| &sum.weights);
        let mut watched = weighed.fold(self.none_of | self.all_of, |all, (_, facts)| all | *facts);
        if !self.settings.is_empty() {
            watched |= facts.dial.digits();
        }
        self.rest.iter().fold(watched, |all, part| all | facts.read_by(model, part))
    }

    /// Facts of which it needs at least one, if there are such.
    pub fn some_of(&self) -> Option<Mask> {
        let needy = self.sums.iter().find(|sum| sum.low > 0)?;
        Some(needy.weights.iter().fold(Mask::default(), |all, (_, facts)| all | *facts))
    }

    #[inline]
    pub fn holds(&self, key: Mask, facts: &Facts, referee: &mut dyn Referee) -> bool {
        let is_within = |Sum { weights, low, high }: &Sum| {
            let parts =
                weights.iter().map(|(weight, facts)| weight * i64::from((key & *facts).count()));
            (*low..=*high).contains(&parts.sum())
        };
        if key.meets(&self.none_of)
            || !self.all_of.is_subset(&key)
            || self.settings.get(facts.dial.get(&key.0)) == Some(&false)
            || !self.sums.iter().all(is_within)
        {
            return false;
        }
        if !self.rest.is_empty() {
            facts.show(key, referee);
        }
        self.rest.iter().all(|part| referee.holds(part))
    }
}

/// Pieces never overlap, so the cells that they have in a region add up.
fn sum(tally: &Tally, model: &Model, facts: &Facts, most: &[usize]) -> Option<(Sum, bool)> {
    let (low, high) = tally.bounds(model);
    let mut sum = Sum { weights: SmallVec::new(), low, high };
    let mut weigh = |fact: u32, weight: usize| match sum
        .weights
        .iter_mut()
        .find(|known| known.0 == weight as i64)
    {
        _ if weight == 0 => {}
        Some((_, facts)) => facts.insert(fact),
        None => sum.weights.push((weight as i64, Mask::single(fact))),
    };
    let is_inside =
        |cell: &u32| tally.region.is_none_or(|region| model.fixed[region].contains(*cell));
    let parts = match &tally.subject {
        Cells::Var(wanted) => {
            for (fact, index) in facts.all.iter().zip(0..) {
                weigh(
                    index,
                    matches!(fact, Fact::Holds { set, cell } if set == wanted && is_inside(cell))
                        .into(),
                );
            }
            return Some((sum, false));
        }
        Cells::Union(parts) => &parts[..],
        part => std::slice::from_ref(part),
    };
    let ranges =
        parts.iter().map(|part| if let Cells::Kinds(kinds) = part { Some(kinds) } else { None });
    let ranges: SmallVec<[_; 2]> = ranges.collect::<Option<_>>()?;
    let is_named = |kind: KindId| ranges.iter().any(|kinds| kinds.contains(&kind));
    for (piece, fact) in facts.of_kinds(model, is_named) {
        weigh(fact, model.cells(piece).filter(is_inside).count());
    }
    let pieces = (0..most.len())
        .filter(|&kind| is_named(kind))
        .fold(0, |all, kind| most[kind].saturating_add(all));
    Some((sum, pieces <= 1))
}
