//! Sets of links and of borders, as four sets of cells, and the fences.

use super::directions::Choice;
use super::{Folder, Lowered, Lowering, Result};
use crate::board::{Bits, CellSet, Direction, Topology};
use crate::check::expr::{Expr, Operation, Scalar, Type};
use crate::diagnostic::Span;
use crate::model::{Cells, FixedId, GlyphTest, Item, Items, Number, SegmentSet, Sort, Truth};

/// That of a set, or of the sets in a list.
pub(super) fn sort_of(ty: Type) -> Sort {
    match ty.innermost() {
        Some(Scalar::Links) => Sort::Links,
        Some(Scalar::Borders) => Sort::Borders,
        _ => Sort::Cells,
    }
}

fn ids(sides: SegmentSet) -> [FixedId; 4] {
    sides.map(|side| {
        let Cells::Fixed(id) = side else { unreachable!("fences are constant") };
        id
    })
}

impl<'a> Lowering<'a> {
    /// For each side, the cells that have a fence there; `None` if the puzzle cannot have any.
    pub(super) fn fences(&mut self) -> Result<Option<[FixedId; 4]>> {
        let is_drawn = self.rules.topology == Topology::Fenced;
        if self.fences.is_some() || !is_drawn && self.rules.fences.is_empty() {
            return Ok(self.fences);
        }
        let drawn = Direction::ORTHOGONAL.map(|side| {
            if is_drawn {
                self.settle(Cells::Showing(GlyphTest::Fenced(side)))
            } else {
                self.none()
            }
        });
        // The `wall` statements themselves see only the drawn fences, in their `let`s too.
        self.fences = Some(ids(drawn.clone()));
        let lets = std::mem::take(&mut self.lets);
        let written = self.lower_all(&self.rules.fences);
        (self.fences, self.lets) = (None, lets);
        let mut parts = written?;
        parts.push(Lowered::Segments(drawn.into()));
        self.fences = Some(ids(self.sidewise(parts, Folder::union)));
        Ok(self.fences)
    }

    pub(super) fn segments(
        &mut self,
        operation: Operation,
        operands: &[Expr],
    ) -> Result<SegmentSet> {
        let combine: fn(&mut Folder<'a>, _) -> _ = match operation {
            Operation::Fences if let Some(fences) = self.fences()? => {
                return Ok(fences.map(Cells::Fixed));
            }
            Operation::Borders => return self.segments_of(operands, None),
            Operation::Links => {
                let links = self.links()?;
                return self.segments_of(operands, Some(&links));
            }
            Operation::Union | Operation::Fences | Operation::None => Folder::union,
            Operation::Intersection => Folder::intersection,
            Operation::Xor => Folder::xor,
            Operation::Difference => Folder::difference,
            _ => unreachable!("operands are checked"),
        };
        let parts = self.lower_all(operands)?;
        Ok(self.sidewise(parts, combine))
    }

    /// Every link of the board.
    fn links(&mut self) -> Result<SegmentSet> {
        if let Some(links) = &self.links {
            return Ok(links.clone());
        }
        let (ground, fences) = (self.ground()?, self.fences()?);
        let links = Direction::ORTHOGONAL.map(|side| {
            let has_neighbour = self.offset_by(&ground, -side.offset());
            let barred = fences.map(|fences| Cells::Fixed(fences[side as usize]));
            self.filter(vec![ground.clone(), has_neighbour], barred.into_iter().collect())
        });
        Ok(self.links.insert(links).clone())
    }

    /// Those on the sides of some cells, and `among` these if not all.
    fn segments_of(&mut self, operands: &[Expr], among: Option<&SegmentSet>) -> Result<SegmentSet> {
        let cells = self.cells(&operands[0])?;
        let facing = match operands.get(1) {
            Some(directions) => self.directions(directions)?,
            None => super::directions::always(Direction::ORTHOGONAL),
        };
        if let Some(sides) = self.known_segments(&cells, &facing, among) {
            return Ok(sides.map(|side| self.set(side)));
        }
        let mut sides = SegmentSet::<Vec<Cells>>::default();
        for (side, test) in facing.into_iter().filter(|(side, _)| side.is_orthogonal()) {
            let own = self.copy_cells(&cells);
            let own = match among {
                Some(among) => self.intersection(vec![own, among[side as usize].clone()]),
                None => own,
            };
            let own = self.only_if(test, own);
            sides[side.turned(2) as usize].push(self.offset_by(&own, side.offset()));
            sides[side as usize].push(own);
        }
        Ok(sides.map(|parts| self.union(parts)))
    }

    /// The same with no terms on the way, if all is known. Rules ask this of every cell.
    fn known_segments(
        &self,
        cells: &Cells,
        facing: &Choice,
        among: Option<&SegmentSet>,
    ) -> Option<SegmentSet<CellSet>> {
        let (size, cells) = (self.board.size(), self.known(cells).filter(|it| it.count() <= 64)?);
        let mut sides = SegmentSet::<CellSet>::default();
        for (side, test) in facing.iter().filter(|(side, _)| side.is_orthogonal()) {
            (*test == Truth::Constant(true)).then_some(())?;
            let among = among.map_or(Some(cells), |among| self.known(&among[*side as usize]))?;
            for cell in cells.cells().filter(|&cell| among.contains(cell)) {
                sides[*side as usize].insert(cell);
                sides[side.turned(2) as usize].extend(size.step(cell, side.offset()));
            }
        }
        Some(sides)
    }

    pub(super) fn sides(&mut self, segments: Lowered) -> SegmentSet {
        match segments {
            Lowered::Segments(sides) => *sides,
            _ => std::array::from_fn(|_| self.none()),
        }
    }

    pub(super) fn sidewise(
        &mut self,
        parts: Vec<Lowered>,
        mut combine: impl FnMut(&mut Folder<'a>, Vec<Cells>) -> Cells,
    ) -> SegmentSet {
        let mut sides = SegmentSet::<Vec<Cells>>::default();
        for part in parts {
            sides.iter_mut().zip(self.sides(part)).for_each(|(all, side)| all.push(side));
        }
        sides.map(|parts| combine(self, parts))
    }

    /// Combines sets of cells, or sets of segments side by side.
    pub(super) fn combined(
        &mut self,
        parts: Vec<Lowered>,
        mut combine: impl FnMut(&mut Folder<'a>, Vec<Cells>) -> Cells,
    ) -> Lowered {
        if parts.iter().any(|part| matches!(part, Lowered::Segments(_))) {
            return Lowered::Segments(self.sidewise(parts, combine).into());
        }
        combine(self, parts.into_iter().map(|part| part.term().cells()).collect()).into()
    }

    /// The set, of any sort, if the test holds; and else none.
    pub(super) fn where_true(&mut self, test: &Truth, set: Lowered) -> Lowered {
        self.combined(vec![set], |folder, mut cells| {
            let test = folder.copy_truth(test);
            folder.only_if(test, cells.remove(0))
        })
    }

    pub(super) fn has_no_segment(&mut self, sides: SegmentSet) -> Truth {
        Truth::all(sides.map(|side| self.is_empty(side)))
    }

    /// Each is the top or the left side of a cell, or lies on the bottom or the right rim.
    pub(super) fn each_once(&mut self, sides: SegmentSet) -> SegmentSet {
        let ([up, right, down, left], size) = (sides, self.board.size());
        let (last_column, last_row) = (size.column(size.width - 1), size.row(size.height - 1));
        let [right, down] = [(right, last_column), (down, last_row)].map(|(side, rim)| {
            let rim = self.set(rim);
            self.intersection(vec![side, rim])
        });
        [up, right, down, left]
    }

    pub(super) fn count_segments(&mut self, sides: SegmentSet, span: Span) -> Result<Number> {
        let counts = self.each_once(sides).map(|side| self.count(side));
        self.sum(counts.into_iter(), span)
    }

    /// Lists to be compared item by item, with `none` as segments if any of their items is.
    pub(super) fn in_one_sort<const N: usize>(&mut self, lists: [Vec<Item>; N]) -> [Items; N] {
        let (lists, mut has_segments) = (lists.map(Items::from_iter), false);
        for list in &lists {
            list.walk(&mut |item| has_segments |= matches!(item, Item::Segments(_)));
        }
        if has_segments { lists.map(|list| self.as_segments(&list)) } else { lists }
    }

    fn as_segments(&mut self, items: &Items) -> Items {
        let item = |item: &Item| match item.clone() {
            Item::List(inner) => Item::List(self.as_segments(&inner)),
            Item::When(test, inner) => Item::When(test, self.as_segments(&inner)),
            Item::Each(parts, variable, inner) => {
                Item::Each(parts, variable, self.as_segments(&inner))
            }
            set => Item::Segments(self.sides(set.into()).into()),
        };
        items.iter().map(item).collect()
    }
}
