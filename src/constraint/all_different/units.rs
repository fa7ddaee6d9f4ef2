//! Finds the units among a model's rules.

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use crate::board::{Bits, Cell, CellSet};
use crate::constraint::residual::Residual;
use crate::constraint::translate::requirements;
use crate::model::{Cells, FixedId, Item, Mark, Model, Number, Sort, Tally, Term, Truth};

/// A set of kinds, a bit for each.
pub type Kinds = u16;

/// What the rules say of a model with one supply of single cells for each kind, or with a lone
/// mark, whose numbers are then the kinds.
pub struct Units {
    pub all: Kinds,
    /// Regions in which no kind comes twice. Those with a cell for each kind include a set that
    /// splits the board, so a filled board has equally many of each.
    pub regions: Vec<CellSet>,
    /// Regions whose cells can only have some kinds.
    pub limits: Vec<(FixedId, Kinds)>,
    pub cell_limits: Vec<(Cell, Kinds)>,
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

/// The mark, if all there is to find is one of a few numbers on every cell.
pub fn lone_mark<'a>(model: &Model<'a>) -> Option<&'a Mark> {
    let [mark] = &model.logic.marks[..] else { return None };
    let suits = model.logic.kinds.is_empty()
        && mark.sort == Sort::Cells
        && (1..Kinds::BITS.into()).contains(&mark.high.saturating_sub(mark.low));
    suits.then_some(mark)
}

/// The kinds that stand for those numbers of a mark that pass a test.
fn numbers(mark: &Mark, test: impl Fn(i64) -> bool) -> Kinds {
    (mark.low..=mark.high).rev().fold(0, |kinds, number| kinds << 1 | Kinds::from(test(number)))
}

/// The kinds whose cells a set is.
fn kinds_of(cells: &Cells, mark: Option<&Mark>) -> Option<Kinds> {
    match cells {
        Cells::Kinds(range) => Some(range.clone().fold(0, |set, kind| set | 1 << kind)),
        Cells::Marked(_, number) => {
            Some(numbers(mark?, |own| number.map_or(own != 0, |it| it == own)))
        }
        _ => None,
    }
}

/// The cells whose marks a rule tells apart, if it names none twice.
fn distinct_cells(rule: &Truth) -> Option<CellSet> {
    let Truth::Distinct(items) = rule else { return None };
    let cell = |item: &Item| match item {
        Item::One(Term::Number(Number::Mark(_, cell))) => Some(*cell),
        _ => None,
    };
    let cells: CellSet = items.iter().map(cell).collect::<Option<_>>()?;
    (cells.count() as usize == items.len()).then_some(cells)
}

impl Units {
    /// Clears `is_steady` if another board of the same logic might have another units.
    pub fn of(model: &Model, is_steady: &mut bool) -> Option<Self> {
        let (logic, area) = (model.logic, model.size().area());
        let mark = lone_mark(model);
        let kinds = mark.map_or(logic.kinds.len() as u32, |mark| (mark.high - mark.low + 1) as u32);
        let mut cell_limits = Vec::new();
        let all = Kinds::MAX >> (Kinds::BITS - kinds);
        let (mut limits, mut fills, mut others) = (Vec::new(), false, Vec::new());
        let mut regions = IndexMap::<CellSet, (Claims, Vec<(Truth, bool)>), FixedState>::default();
        for rule in requirements(logic) {
            if let (&Truth::Within(Number::Mark(_, cell), low, high), Some(mark)) = (&rule, mark) {
                cell_limits.push((cell, numbers(mark, |number| (low..=high).contains(&number))));
                continue;
            } else if let Some(cells) = distinct_cells(&rule) {
                let (claims, rules) = regions.entry(cells).or_default();
                claims.at_most = all;
                rules.push((rule, false));
                continue;
            }
            let tally = Tally::of(&rule);
            let subject = tally.as_ref().and_then(|tally| kinds_of(&tally.subject, mark));
            let (Some(tally @ Tally { region: Some(region), .. }), Some(subject)) =
                (&tally, subject)
            else {
                others.push(rule);
                continue;
            };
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
                    if subject.is_power_of_two() && (high == 1 || high == i64::from(size)) =>
                {
                    let (claims, rules) = regions.entry(model.fixed[*region].clone()).or_default();
                    claims.at_most |= if high == 1 { subject } else { 0 };
                    claims.at_least |= if low == 1 { subject } else { 0 };
                    rules.push((rule, low == 1));
                }
                _ => others.push(rule),
            }
        }
        let (mut units, mut split, mut demanded) =
            (Vec::new(), CellSet::default(), CellSet::default());
        for (ref cells, (claims, rules)) in regions {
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
        let confined =
            (0..logic.supplies.len()).filter(|&kind| is_confined(logic.supplies[kind].within));
        let (fills, residual) =
            (fills || demanded.count() == area, Residual::new(logic, others, false));
        Some(Self {
            all,
            regions: units,
            limits,
            cell_limits,
            confined: confined.collect(),
            fills,
            residual,
        })
    }
}
