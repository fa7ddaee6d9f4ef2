//! How few pieces it takes to make a condition true, and how far apart they can be.
//!
//! The sets and conditions accepted here only grow as pieces are added, and each of their cells,
//! or their truth, is owed to a few pieces alone. So a start meets such a condition exactly if
//! some few of its pieces do on an otherwise empty board.

use crate::board::{Bits, CellSet};
use crate::model::{Cells, Evaluator, Number, Reads, Tally, TermRef, Truth};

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

/// For each cell of a set: the piece variables, as bits, whose pieces it must be near; and the
/// king's steps that join it to those pieces and to all that it is owed to.
type Ties = (u64, u64);

fn ties(term: &Cells) -> Option<Ties> {
    let further = |inner, by: u64| ties(inner).map(|(tied, steps)| (tied, steps + by));
    let fold = |parts: &[Cells], first, join: fn(Ties, Ties) -> Ties| {
        parts.iter().try_fold(first, |so_far, part| Some(join(so_far, ties(part)?)))
    };
    match term {
        Cells::Kinds(_) => Some((0, 0)),
        Cells::Piece(variable) => Some((bit(*variable)?, 0)),
        Cells::Near(inner) | Cells::Around(inner) => further(inner, 1),
        Cells::Minus(kept, removed) if is_steady(removed.as_term()) => ties(kept),
        Cells::Shift(inner, a, b) => match (&**a, &**b) {
            (Number::Constant(a), Number::Constant(b)) => {
                further(inner, a.unsigned_abs().max(b.unsigned_abs()).min(1 << 20))
            }
            _ => None,
        },
        Cells::Union(parts) => fold(parts, (!0, 0), |a, b| (a.0 & b.0, a.1.max(b.1))),
        Cells::Intersection(parts) => fold(parts, (0, 0), |a, b| (a.0 | b.0, a.1 + b.1)),
        _ => is_steady(term.as_term()).then_some((0, 0)),
    }
}

fn bit(variable: usize) -> Option<u64> {
    1u64.checked_shl(variable as u32)
}

/// The most king's steps between two pieces that make a condition true together. `bound` has the
/// variables of the enclosing quantifiers, as bits.
pub fn distance(condition: &Truth, bound: u64) -> Option<u64> {
    match condition {
        Truth::AnyPiece(over) => distance(&over.body, bound | bit(over.variable)?),
        Truth::Any(parts) => greatest(parts.iter().map(|part| distance(part, bound))),
        Truth::All(parts) => {
            let changing = parts.iter().filter(|part| !is_steady(part.as_term()));
            match changing.collect::<Vec<_>>()[..] {
                [] => parts.iter().filter_map(|part| distance(part, bound)).min(),
                [only] => distance(only, bound),
                _ => None,
            }
        }
        Truth::Within(Number::Count(cells), 1, i64::MAX) => {
            ties(cells).filter(|(tied, _)| bound & !tied == 0).map(|(_, steps)| steps)
        }
        _ => None,
    }
}

/// Cells of which a piece must cover one to bear on a condition, if it only looks at some.
pub fn footprint(condition: &Truth, evaluator: &Evaluator<CellSet>) -> Option<CellSet> {
    if let Truth::All(parts) | Truth::Any(parts) = condition {
        let join = |all: CellSet, part| Some(all.union(&footprint(part, evaluator)?));
        return parts.iter().try_fold(CellSet::default(), join);
    }
    let tally = Tally::of(condition)?;
    let steps = ties(&tally.subject).map(|(_, steps)| steps).filter(|&steps| steps < 8)?;
    let region = evaluator.fixed()[tally.region?].clone();
    Some((0..steps).fold(region, |near, _| evaluator.around(&near).union(&near)))
}
