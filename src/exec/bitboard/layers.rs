//! How the pieces are kept: in layers, each of which holds the anchors of some forms.

use std::ops::RangeInclusive;

use super::frame::Frame;
use super::stencil::{Forms, Rank, Stencil};
use crate::board::Bits;
use crate::model::Model;
use crate::task::population::Population;

/// No more pieces of one form than this have a layer each.
const MOST_SINGLES: u32 = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layer {
    /// Of one shape. Each has a code, which the layer's planes spell in binary at each anchor.
    pub forms: Vec<Rank>,
    /// Whether it holds at most one piece. Alike pieces may have a layer each, side by side.
    pub is_single: bool,
    /// Whether it always has that piece, or else whether its pieces always cover the whole floor.
    pub is_full: bool,
}

impl Layer {
    /// That of its first form. An empty cell has 0, if there can be one.
    pub fn first_code(&self) -> usize {
        usize::from(self.is_single || !self.is_full)
    }

    pub fn planes(&self) -> usize {
        (self.forms.len() + self.first_code()).next_power_of_two().ilog2() as usize
    }

    pub fn code(&self, form: Rank) -> Option<usize> {
        Some(self.forms.binary_search(&form).ok()? + self.first_code())
    }
}

/// What the pictures and rotations of moves and effects can do to the number of pieces.
pub struct Turnover {
    /// By form: whether any are made, whether there can be more of its kind, and fewer or more of it.
    is_made: Vec<bool>,
    grows: Vec<bool>,
    varies: Vec<bool>,
}

impl Turnover {
    pub fn of<'s>(forms: &Forms, stencils: impl Iterator<Item = &'s Stencil>) -> Self {
        let none = vec![false; forms.0.len()];
        let mut all = Self { is_made: none.clone(), grows: none.clone(), varies: none };
        for stencil in stencils.filter(|stencil| stencil.step.is_none()) {
            let taken = stencil.takes.iter().flat_map(|part| part.0.iter().copied());
            for rank in taken.chain(stencil.gives.iter().map(|part| part.0)) {
                all.varies[rank] |= stencil.balance(|other| other == rank) != [0, 0];
            }
            for &(rank, _) in &stencil.gives {
                let is_kin = |other: Rank| forms.0[other].kind == forms.0[rank].kind;
                all.is_made[rank] = true;
                if stencil.balance(is_kin)[1] > 0 {
                    (0..forms.0.len())
                        .filter(|&other| is_kin(other))
                        .for_each(|other| all.grows[other] = true);
                }
            }
        }
        all
    }

    /// How many pieces of each form a state can have.
    fn counts(&self, model: &Model, forms: &Forms) -> Vec<RangeInclusive<u32>> {
        let population = Population::of(model);
        let count = |(rank, form)| {
            let id = model.mechanics.forms.get_index_of(form).expect("it is a form");
            match (self.grows[rank], self.varies[rank], self.is_made[rank]) {
                (true, ..) => 0..=u32::MAX,
                (_, true, true) => 0..=*population.kinds[model.mechanics.forms[id].kind].end(),
                (_, true, false) => 0..=*population.forms[id].end(),
                (_, false, _) => population.forms[id].clone(),
            }
        };
        forms.0.iter().enumerate().map(count).collect()
    }

    /// The one-cell members of a family share a layer, unless their numbers take far less room. So
    /// do all pieces, if they fill the floor.
    pub fn layers(&self, model: &Model, forms: &Forms, frame: Frame) -> Vec<Layer> {
        let (logic, counts, mut layers) = (model.logic, self.counts(model, forms), Vec::new());
        let singles = |rank: Rank| {
            let most = if frame.words() > 1 && !self.is_made[rank] { MOST_SINGLES } else { 1 };
            Some(*counts[rank].end()).filter(|&count| count <= most)
        };
        let family = |rank: Rank| {
            let kind = &logic.kinds[forms.0[rank].kind];
            kind.name.split_once('[').filter(|_| forms.0[rank].shape.area() == 1).map(|name| name.0)
        };
        let ranks: Vec<Rank> = (0..forms.0.len()).filter(|&rank| *counts[rank].end() > 0).collect();
        let constant =
            |&rank: &Rank| Some(*counts[rank].start()).filter(|least| least == counts[rank].end());
        let pieces = ranks
            .iter()
            .map(constant)
            .sum::<Option<u32>>()
            .filter(|&count| count as usize == model.pieces.len());
        if ranks.len() > 1 && pieces == Some(logic.size.area() - model.walls().count()) {
            return vec![Layer { forms: ranks, is_single: false, is_full: true }];
        }
        for kin in ranks.chunk_by(|&a, &b| family(a).is_some() && family(a) == family(b)) {
            let shared = Layer { forms: kin.to_vec(), is_single: false, is_full: false };
            let apart = kin.iter().map(|&rank| singles(rank)).sum::<Option<u32>>();
            let bits = |count: u32| (count * (frame.area().ilog2() + 1)) as usize;
            if kin.len() > 2
                && apart.is_none_or(|count| 3 * bits(count) > shared.planes() * frame.area())
            {
                layers.push(shared);
                continue;
            }
            for &rank in kin {
                let (count, forms) = (singles(rank), vec![rank]);
                let is_full = count.is_some() && constant(&rank).is_some();
                let layer = Layer { forms, is_single: count.is_some(), is_full };
                layers.extend(std::iter::repeat_n(layer, count.unwrap_or(1) as usize));
            }
        }
        layers
    }
}
