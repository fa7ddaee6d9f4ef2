//! How few pieces it takes to make a condition true, and how far apart they can be.
//!
//! The sets and conditions accepted here only grow as pieces are added, and each of their cells,
//! or their truth, is owed to a few pieces alone. So a start meets such a condition exactly if
//! some few of its pieces do on an otherwise empty board.

use std::collections::BTreeSet;

use crate::board::{Bits, CellSet, Offset};
use crate::model::{Cells, Model, Number, Reads, Tally, TermRef, Truth};

/// Whether a term is the same in every start, once the enclosing quantifiers have their pieces.
pub fn is_steady(term: TermRef) -> bool {
    let mut steady = true;
    term.walk(&mut |part| {
        let is_piece = matches!(part, TermRef::Cells(Cells::Piece(_)));
        steady &= is_piece || Reads::GLYPHS.contains(part.reads_itself());
    });
    steady
}

/// The most pieces that any one cell of a set is owed to.
pub fn pieces_per_cell(term: &Cells) -> Option<u64> {
    match term {
        _ if is_steady(term.as_term()) => Some(0),
        Cells::Kinds(_) => Some(1),
        Cells::Union(parts) => greatest(parts.iter().map(pieces_per_cell)),
        Cells::Intersection(parts) => parts.iter().map(pieces_per_cell).sum(),
        Cells::Near(inner) | Cells::Around(inner) => pieces_per_cell(inner),
        Cells::Minus(kept, removed) if is_steady(removed.as_term()) => pieces_per_cell(kept),
        Cells::Shift(inner, a, b) if is_steady(a.as_term()) && is_steady(b.as_term()) => {
            pieces_per_cell(inner)
        }
        _ => None,
    }
}

/// The most pieces that a condition's truth is owed to, if that is two or fewer.
pub fn witness_size(condition: &Truth, fixed: &[CellSet]) -> Option<u64> {
    let size = |part| witness_size(part, fixed);
    let size = match condition {
        _ if is_steady(condition.as_term()) => Some(0),
        Truth::Any(parts) => greatest(parts.iter().map(size)),
        Truth::All(parts) => parts.iter().map(size).sum(),
        Truth::AnyPiece(over) => Some(1 + size(&over.body)?),
        Truth::Within(Number::Count(cells), low, high) => {
            let tally = Tally::of(condition)?;
            let room = tally.region.map_or(i64::MAX, |region| fixed[region].count().into());
            if tally.counts_missing && *low == 0 {
                pieces_per_cell(&tally.subject)?.checked_mul((room - high).max(0) as u64)
            } else {
                pieces_per_cell(cells).filter(|_| *high >= room)?.checked_mul(*low as u64)
            }
        }
        _ => None,
    };
    size.filter(|&size| size <= 2)
}

fn greatest(mut values: impl Iterator<Item = Option<u64>>) -> Option<u64> {
    values.try_fold(0, |most, value| Some(value?.max(most)))
}

/// Offsets that include the one between any two of some cells. With each comes its opposite.
pub type Spread = BTreeSet<Offset>;

/// A wider spread says too little to be of use.
const MAX_SPREAD: usize = 1 << 10;

fn widened(spread: &Spread, by: impl IntoIterator<Item = Offset>) -> Option<Spread> {
    let mut wider = spread.clone();
    for by in by {
        wider.extend(spread.iter().flat_map(|&at| [at + by, at - by]));
        (wider.len() <= MAX_SPREAD).then_some(())?;
    }
    Some(wider)
}

/// For each cell of a set: the piece variables, as bits, whose pieces it must be near; and the
/// spread of that cell with a cell of each of those pieces and of all that it is owed to.
fn ties(term: &Cells) -> Option<(u64, Spread)> {
    let further = |inner, by: &[Offset]| {
        ties(inner).and_then(|(tied, spread)| Some((tied, widened(&spread, by.iter().copied())?)))
    };
    let here = Spread::from([Offset::ZERO]);
    match term {
        Cells::Kinds(_) => Some((0, here)),
        Cells::Piece(variable) => Some((bit(*variable)?, here)),
        Cells::Near(inner) => further(inner, &Offset::ORTHOGONAL),
        Cells::Around(inner) => further(inner, &[Offset::ORTHOGONAL, Offset::DIAGONAL].concat()),
        Cells::Minus(kept, removed) if is_steady(removed.as_term()) => ties(kept),
        Cells::Shift(inner, a, b) => {
            let (&Number::Constant(a), &Number::Constant(b)) = (&**a, &**b) else { return None };
            let [row, column] = [a, b].map(i16::try_from);
            further(inner, &[Offset::new(row.ok()?.into(), column.ok()?.into())])
        }
        Cells::Union(parts) => parts.iter().try_fold((!0, here), |all, part| {
            ties(part).map(|(tied, spread)| (all.0 & tied, &all.1 | &spread))
        }),
        Cells::Intersection(parts) => parts.iter().try_fold((0, here), |all, part| {
            ties(part).and_then(|(tied, spread)| Some((all.0 | tied, widened(&all.1, spread)?)))
        }),
        _ => is_steady(term.as_term()).then_some((0, here)),
    }
}

fn bit(variable: usize) -> Option<u64> {
    1u64.checked_shl(variable as u32)
}

/// The spread of some cell of each of two pieces that make a condition true together. `bound` has
/// the variables of the enclosing quantifiers, as bits.
pub fn spread(condition: &Truth, bound: u64) -> Option<Spread> {
    match condition {
        Truth::AnyPiece(over) => spread(&over.body, bound | bit(over.variable)?),
        Truth::Any(parts) => {
            parts.iter().try_fold(Spread::new(), |all, part| Some(&all | &spread(part, bound)?))
        }
        Truth::All(parts) => {
            let changing = parts.iter().filter(|part| !is_steady(part.as_term()));
            match changing.collect::<Vec<_>>()[..] {
                [] => parts.iter().filter_map(|part| spread(part, bound)).min_by_key(Spread::len),
                [only] => spread(only, bound),
                _ => None,
            }
        }
        Truth::Within(Number::Count(cells), 1, i64::MAX) => {
            ties(cells).filter(|(tied, _)| bound & !tied == 0).map(|(_, spread)| spread)
        }
        _ => None,
    }
}

/// Cells of which a piece must cover one to bear on a condition, if it only looks at some.
pub fn footprint(condition: &Truth, model: &Model) -> Option<CellSet> {
    if let Truth::All(parts) | Truth::Any(parts) = condition {
        let join = |all: CellSet, part| Some(all.union(&footprint(part, model)?));
        return parts.iter().try_fold(CellSet::default(), join);
    }
    let tally = Tally::of(condition)?;
    let (region, (_, spread)) = (&model.fixed[tally.region?], ties(&tally.subject)?);
    let near = |cell| spread.iter().filter_map(move |&by| model.size().step(cell, by));
    Some(region.cells().flat_map(near).collect())
}
