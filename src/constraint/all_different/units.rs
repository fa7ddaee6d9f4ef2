//! Finds the units among a model's rules.

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use crate::board::{Bits, CellSet};
use crate::constraint::residual::Residual;
use crate::constraint::translate::requirements;
use crate::model::{Cells, FixedId, Model, Tally, Truth};

/// A set of kinds, a bit for each.
pub type Kinds = u16;

/// What the rules say of a model with one supply of single cells for each kind.
pub struct Units {
    pub all: Kinds,
    /// Regions in which no kind comes twice. Those with a cell for each kind include a set that
    /// splits the board, so a filled board has equally many of each.
    pub regions: Vec<CellSet>,
    /// Regions whose cells can only have some kinds.
    pub limits: Vec<(FixedId, Kinds)>,
    /// The supplies that may not lay their pieces on every cell of every board.
    pub confined: Vec<usize>,
    /// Whether the rules themselves leave no cell free.
    pub fills: bool,
    pub residual: Residual,
}

/// The kinds that a region has at most once, and at least once.
#[derive(Clone, Copy, Default)]
struct Claims {
    at_most: Kinds,
    at_least: Kinds,
}

/// Whether each kind has one supply, in order, and every piece is a single cell.
pub fn has_single_cells(model: &Model) -> bool {
    let (kinds, supplies) = (model.logic.kinds.len(), &model.logic.supplies);
    (2..=Kinds::BITS as usize).contains(&kinds)
        && supplies.len() == kinds
        && (0..)
            .zip(supplies)
            .all(|(kind, supply)| supply.kind == kind && supply.shapes[0].area() == 1)
}

impl Units {
    /// Clears `is_steady` if another board of the same logic might have another units.
    pub fn of(model: &Model, is_steady: &mut bool) -> Option<Self> {
        let (logic, area) = (model.logic, model.size().area());
        let kinds = logic.kinds.len() as u32;
        let all = Kinds::MAX >> (Kinds::BITS - kinds);
        let (mut limits, mut fills, mut others) = (Vec::new(), false, Vec::new());
        let mut regions = IndexMap::<FixedId, (Claims, Vec<(Truth, bool)>), FixedState>::default();
        for rule in requirements(logic) {
            let Some(tally @ Tally { subject: Cells::Kinds(range), region: Some(region), .. }) =
                &Tally::of(&rule)
            else {
                others.push(rule);
                continue;
            };
            let subject = range.clone().fold(0, |set: Kinds, kind| set | 1 << kind);
            let size = model.fixed[*region].count();
            if tally.high == 0 {
                limits.push((*region, if tally.counts_missing { subject } else { !subject }));
                fills |= tally.counts_missing && size == area && !logic.varies(*region);
                continue;
            }
            *is_steady &= !logic.varies(*region);
            match tally.bounds(model) {
                (low, high) if (low, high) == (size.into(), size.into()) => {
                    limits.push((*region, subject));
                }
                (low @ 0..=1, high)
                    if range.len() == 1 && (high == 1 || high == i64::from(size)) =>
                {
                    let (claims, rules) = regions.entry(*region).or_default();
                    claims.at_most |= if high == 1 { subject } else { 0 };
                    claims.at_least |= if low == 1 { subject } else { 0 };
                    rules.push((rule, low == 1));
                }
                _ => others.push(rule),
            }
        }
        let (mut units, mut split, mut demanded) =
            (Vec::new(), CellSet::default(), CellSet::default());
        for (region, (claims, rules)) in regions {
            let cells = &model.fixed[region];
            let is_full = cells.count() == kinds;
            let has_each = is_full && claims.at_least == all;
            let is_unit = has_each || (claims.at_most == all && cells.count() <= kinds);
            let unsaid =
                rules.into_iter().filter(|(_, demands)| !is_unit || (*demands && !is_full));
            others.extend(unsaid.map(|(rule, _)| rule));
            units.extend(is_unit.then(|| cells.clone()));
            if is_unit && is_full && !split.meets(cells) {
                split = split.union(cells);
            }
            if has_each {
                demanded = demanded.union(cells);
            }
        }
        (split.count() == area).then_some(())?;
        let is_confined = |within| logic.varies(within) || model.fixed[within].count() < area;
        let confined = (0..kinds as usize).filter(|&kind| is_confined(logic.supplies[kind].within));
        let (fills, residual) =
            (fills || demanded.count() == area, Residual::new(logic, others, false));
        Some(Self { all, regions: units, limits, confined: confined.collect(), fills, residual })
    }
}
