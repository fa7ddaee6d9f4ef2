//! A condition on a state, as tests on its facts where it has that form.

use smallvec::SmallVec;

use super::facts::{Fact, Facts, Mask};
use crate::board::Bits;
use crate::model::{Cells, KindId, Model, Number, Reads, Tally, TermRef, Truth};
use crate::search::graph::packed::most_pieces;
use crate::search::graph::referee::Referee;

/// It holds if all its parts do.
#[derive(Default)]
pub(super) struct Condition {
    pub none_of: Mask,
    pub all_of: Mask,
    sums: Vec<Sum>,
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
            } else if let (Reads::NUMBER_VARS, &[index]) =
                (part.reads(), &numbers_read([part.as_term()])[..])
            {
                let (_, low, high) = facts.numbers[index];
                let mut good = Mask::default();
                for value in low..=high {
                    referee.numbers()[index] = value;
                    if referee.holds(part) {
                        good.insert(facts.of_number(index, value));
                    }
                }
                condition.none_of |= facts.values(index) - good;
                if good.count() == 1 {
                    condition.all_of |= good;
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
        self.all_of.is_empty() && self.sums.is_empty() && self.rest.is_empty()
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

/// The indices of the numbers that some terms read, each once.
pub(super) fn numbers_read<'a>(terms: impl IntoIterator<Item = TermRef<'a>>) -> Vec<usize> {
    let mut indices = Vec::new();
    for term in terms {
        term.walk(&mut |term| {
            if let TermRef::Number(Number::Var(index)) | TermRef::Truth(Truth::Var(index)) = term
                && !indices.contains(index)
            {
                indices.push(*index);
            }
        });
    }
    indices
}
