//! Lowers pictures: looks up their members, and turns them the ways that they are aimed.

use super::{Lowering, Result};
use crate::board::{Direction, Offset, Size, Symmetry};
use crate::check::rules::{self, Aim};
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{Picture, Pictured, Truth};

type Rows = Vec<Vec<rules::Pictured>>;
type Places = Vec<(Offset, [Pictured; 2])>;

/// Where a place of a drawing lies when its left-to-right axis points in a direction.
fn aimed(at: Offset, direction: Direction) -> Offset {
    match direction {
        Direction::Left => Offset::new(at.row, -at.column),
        Direction::Down => Offset::new(at.column, at.row),
        Direction::Up => Offset::new(-at.column, at.row),
        _ => at,
    }
}

/// A fixed picture, with its corner at `(0, 0)`. `far` is the drawing's last place.
fn turned(places: &Places, far: Offset, turn: impl Fn(Offset) -> Offset) -> Picture {
    let corner = Offset::new(turn(far).row.min(0), turn(far).column.min(0));
    let mut cells: Places = places.iter().map(|&(at, sides)| (turn(at) - corner, sides)).collect();
    cells.sort_unstable_by_key(|cell| cell.0);
    Picture { cells, fixed: true, extent: extent(turn(far)) }
}

fn extent(far: Offset) -> Size {
    Size { height: far.row.unsigned_abs() + 1, width: far.column.unsigned_abs() + 1 }
}

impl Lowering<'_> {
    /// Each way round that may apply, with its heading if it is aimed, and the test that it is meant.
    pub(super) fn pictures(
        &mut self,
        sides: [&Rows; 2],
        aim: &Aim,
        span: Span,
    ) -> Result<Vec<(Picture, Option<Direction>, Truth)>> {
        let Some(places) = self.places(sides)? else { return Ok(Vec::new()) };
        let far = Offset::new(sides[0].len() as i32 - 1, sides[0][0].len() as i32 - 1);
        let (size, wraps) = (self.board.size(), self.wraps());
        let fits = |far: Offset| {
            !wraps || far.row.unsigned_abs() < size.height && far.column.unsigned_abs() < size.width
        };
        let pictures: Vec<_> = match aim {
            Aim::AnyWay | Aim::Fixed => {
                let fixed = matches!(aim, Aim::Fixed);
                let can_fit = fits(far) || !fixed && fits(Symmetry::CLOCKWISE.apply(far));
                let picture = Picture { cells: places, fixed, extent: extent(far) };
                Vec::from_iter(can_fit.then_some((picture, None, Truth::Constant(true))))
            }
            Aim::Toward(headings) => {
                let mut ways = Vec::new();
                for heading in headings {
                    ways.extend(self.headings(heading)?);
                }
                let picture = |(by, test)| {
                    let way = Direction::of(by).filter(|way| way.is_orthogonal())?;
                    fits(aimed(far, way))
                        .then(|| (turned(&places, far, |at| aimed(at, way)), Some(way), test))
                };
                ways.into_iter().filter_map(picture).collect()
            }
        };
        self.charge(pictures.iter().map(|(picture, ..)| picture.cells.len()).sum());
        let fault = match aim {
            Aim::Toward(_) if !wraps => "it is aimed in no orthogonal direction",
            _ => "it does not fit in this grid",
        };
        self.note_misfit(span, pictures.is_empty().then_some(fault));
        Ok(pictures)
    }

    /// Those that are not `?`, unless one names a member that its family lacks.
    fn places(&mut self, [before, after]: [&Rows; 2]) -> Result<Option<Places>> {
        let (mut places, mut is_whole) = (Vec::new(), true);
        for (row, (before, after)) in (0..).zip(before.iter().zip(after)) {
            for (column, (before, after)) in (0..).zip(before.iter().zip(after)) {
                if !matches!(before, rules::Pictured::Anything) {
                    match self.pictured(before)?.zip(self.pictured(after)?) {
                        Some(sides) => places.push((Offset::new(row, column), sides.into())),
                        None => is_whole = false,
                    }
                }
            }
        }
        Ok(is_whole.then_some(places))
    }

    fn pictured(&mut self, written: &rules::Pictured) -> Result<Option<Pictured>> {
        let rules::Pictured::Kind(name) = written else { return Ok(Some(Pictured::Free)) };
        let kinds = self.families[name.kind].kinds.clone();
        let found = match &name.member {
            None if kinds.len() == 1 && self.families[name.kind].items.is_empty() => {
                Some(Pictured::Kind(kinds.start))
            }
            None => (!kinds.is_empty()).then_some(Pictured::AnyOf(kinds.start, kinds.end)),
            Some(member) => {
                let member = self.term(member)?;
                let member = self.pinned(member);
                let index = self.families[name.kind].items.get_index_of(&member);
                index.map(|index| Pictured::Kind(kinds.start + index))
            }
        };
        self.note_misfit(name.span, found.is_none().then_some("the family has no such member"));
        Ok(found)
    }

    /// Notes why something cannot apply for one binding, or that it can.
    fn note_misfit(&mut self, span: Span, fault: Option<&'static str>) {
        let known = self.misfits.entry(span).or_insert(fault);
        *known = known.and(fault);
    }

    pub(super) fn misfit_warnings(&self) -> Vec<Diagnostic> {
        let warning = |(span, fault): (Span, Option<&str>)| {
            let warning = Diagnostic::warning("move-never-applies", "this picture can never apply");
            Some(warning.label(span, fault?))
        };
        self.misfits.clone().into_iter().filter_map(warning).collect()
    }
}
