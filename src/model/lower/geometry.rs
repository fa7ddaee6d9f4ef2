//! Steps on the board. Terms know neither fences nor wrapping: a step across the rim becomes a
//! long one back, and a fence a mask on the cells that a step may enter.

use super::directions::{Choice, always};
use super::{Folder, Lowering, Result};
use crate::board::{CellSet, Direction, Offset, Topology};
use crate::check::expr::{Expr, Operation};
use crate::model::evaluate::clamped;
use crate::model::{Cells, Number, Truth};

impl Folder<'_> {
    /// Moved by an offset, less what leaves the grid.
    pub(super) fn offset_by(&mut self, cells: &Cells, by: Offset) -> Cells {
        let [rows, columns] = [by.row, by.column].map(|by| Number::Constant(by.into()).into());
        let cells = self.copy_cells(cells);
        self.settle(Cells::Shift(cells.into(), rows, columns))
    }
}

impl Lowering<'_> {
    pub(super) fn wraps(&self) -> bool {
        self.rules.topology == Topology::Wrapped
    }

    /// An offset that is short enough to work with, and leads to the same cell however it is turned.
    pub(super) fn shortened(&self, rows: i64, columns: i64) -> Offset {
        if !self.wraps() {
            return clamped(rows, columns);
        }
        let lap = i64::from(self.board.size().area());
        let [rows, columns] = [rows, columns].map(|by| (by - by.signum()) % lap + by.signum());
        Offset::new(rows as i32, columns as i32)
    }

    pub(super) fn geometry(&mut self, operation: Operation, operands: &[Expr]) -> Result<Cells> {
        use Operation as Op;
        let cells = self.cells(&operands[0])?;
        let is_plain = match operation {
            Op::Around | Op::Shift => !self.wraps(),
            _ => !self.wraps() && self.fences()?.is_none(),
        };
        match (operation, &operands[1..]) {
            (Op::Near, _) if is_plain => Ok(self.settle(Cells::Near(cells.into()))),
            (Op::Near, _) => self.stepped(&cells, always(Direction::ORTHOGONAL)),
            (Op::Around, _) if is_plain => Ok(self.settle(Cells::Around(cells.into()))),
            (Op::Around, _) => self.stepped(&cells, always(Direction::ALL)),
            (Op::Shift, [rows, columns]) => {
                let by = [self.number(rows)?, self.number(columns)?];
                Ok(self.shifted(&cells, by))
            }
            (Op::ShiftToward, [directions]) => {
                let directions = self.directions(directions)?;
                self.stepped(&cells, directions)
            }
            (Op::Ray, [directions]) => {
                let directions = self.directions(directions)?;
                self.in_each(directions, |lowering, direction| lowering.ray(&cells, direction))
            }
            (Op::Reach | Op::ReachToward, [through, directions @ ..]) => {
                let (through, usual) = (self.cells(through)?, always(Direction::ORTHOGONAL));
                let mut directions =
                    directions.first().map_or(Ok(usual.clone()), |it| self.directions(it))?;
                directions.sort_unstable_by_key(|(direction, _)| *direction);
                if is_plain && directions == usual {
                    return Ok(self.settle(Cells::Reach(cells.into(), through.into())));
                }
                self.spread(cells, &through, directions)
            }
            _ => unreachable!("operands are checked"),
        }
    }

    /// The offsets that one step is, at one place or another.
    fn legs(&self, by: Offset) -> Vec<Offset> {
        if !self.wraps() {
            return vec![by];
        }
        let size = self.board.size();
        let along = |by: i32, side: u32| {
            let ways = [by, by - by.signum() * side as i32];
            let count = if by == 0 { 1 } else { 2 };
            ways.into_iter().take(count).filter(move |way| way.unsigned_abs() < side)
        };
        let legs = |row| along(by.column, size.width).map(move |column| Offset::new(row, column));
        along(by.row, size.height).flat_map(legs).collect()
    }

    /// Those of some cells that no fence keeps a step in this direction out of.
    fn enterable(&mut self, cells: Cells, direction: Direction) -> Result<Cells> {
        Ok(match self.fences()? {
            Some(fences) if direction.is_orthogonal() => {
                self.minus(cells, Cells::Fixed(fences[direction.turned(2) as usize]))
            }
            _ => cells,
        })
    }

    /// The union over some directions.
    fn in_each(
        &mut self,
        directions: Choice,
        mut cells: impl FnMut(&mut Self, Direction) -> Result<Cells>,
    ) -> Result<Cells> {
        let mut parts = Vec::new();
        for (direction, test) in directions {
            let cells = cells(self, direction)?;
            parts.push(self.only_if(test, cells));
        }
        Ok(self.union(parts))
    }

    fn stepped(&mut self, cells: &Cells, directions: Choice) -> Result<Cells> {
        self.in_each(directions, |lowering, direction| {
            let legs = lowering.legs(direction.offset()).into_iter();
            let parts = legs.map(|by| lowering.offset_by(cells, by)).collect();
            let moved = lowering.union(parts);
            lowering.enterable(moved, direction)
        })
    }

    fn shifted(&mut self, cells: &Cells, by: [Number; 2]) -> Cells {
        let ([rows, columns], size) = (by, self.board.size());
        let [rows, columns] = [(rows, size.height), (columns, size.width)].map(|(by, side)| {
            if !self.wraps() {
                return vec![by];
            }
            let onward = self.fold(Number::Remainder(by.into(), side.into())).number();
            let back = super::numbers::add([onward.clone(), Number::Constant(-i64::from(side))]);
            if onward == Number::Constant(0) { vec![onward] } else { vec![onward, back] }
        });
        let mut parts = Vec::new();
        for (rows, columns) in rows.iter().flat_map(|a| columns.iter().map(move |b| (a, b))) {
            let cells = if parts.is_empty() { cells.clone() } else { self.copy_cells(cells) };
            let part = Cells::Shift(cells.into(), rows.clone().into(), columns.clone().into());
            if !parts.is_empty() {
                self.charge_for(rows.as_term());
                self.charge_for(columns.as_term());
            }
            parts.push(self.settle(part));
        }
        self.union(parts)
    }

    fn gates(&mut self, through: &Cells, directions: Choice) -> Result<Vec<(Offset, Cells)>> {
        let mut gates = Vec::new();
        for (direction, test) in directions {
            let through = self.copy_cells(through);
            let gate = self.enterable(through, direction)?;
            let gate = self.only_if(test, gate);
            for by in self.legs(direction.offset()) {
                gates.push((by, self.copy_cells(&gate)));
            }
        }
        Ok(gates)
    }

    fn spread(&mut self, from: Cells, through: &Cells, directions: Choice) -> Result<Cells> {
        let gates = self.gates(through, directions)?;
        Ok(if gates.is_empty() { from } else { self.settle(Cells::Spread(from.into(), gates)) })
    }

    /// The steps that join the cells of a group; none on a board where they are the usual ones.
    pub(super) fn joining_steps(&mut self) -> Result<Vec<(Offset, Cells)>> {
        if !self.wraps() && self.fences()?.is_none() {
            return Ok(Vec::new());
        }
        let everywhere = self.everywhere();
        self.gates(&everywhere, always(Direction::ORTHOGONAL))
    }

    /// What one or more steps through some cells lead to.
    fn beyond(&mut self, from: &Cells, through: &Cells, direction: Direction) -> Result<Cells> {
        let only = vec![(direction, Truth::Constant(true))];
        let first = self.stepped(from, only.clone())?;
        let first = self.intersection(vec![first, through.clone()]);
        self.spread(first, through, only)
    }

    fn ray(&mut self, from: &Cells, direction: Direction) -> Result<Cells> {
        let ground = self.ground()?;
        let lit = self.beyond(from, &ground, direction)?;
        if !self.wraps() {
            return Ok(lit);
        }
        // A cell that is alone on its loop can only have been reached from itself. To find the
        // others, each loop is cut before one cell, and looked along both ways as far as the cut.
        let mut lone = vec![self.copy_cells(from)];
        if self.sizes(from).high > 1 {
            let cut = self.cut(direction.offset());
            let back = direction.turned(2);
            let before = self.stepped(&cut, always([back]))?;
            for (end, way) in [(cut, direction), (before, back)] {
                let everywhere = self.everywhere();
                let through = self.minus(everywhere, end);
                lone.push(self.beyond(from, &through, way)?);
            }
        }
        let lone = self.difference(lone);
        Ok(self.minus(lit, lone))
    }

    /// One cell of each loop that steps in a direction make on a wrapped board.
    fn cut(&mut self, by: Offset) -> Cells {
        let size = self.board.size();
        let shares_both = |n: &u32| size.height.is_multiple_of(*n) && size.width.is_multiple_of(*n);
        self.set(match (by.row, by.column) {
            (0, _) => size.column(0),
            (_, 0) => size.row(0),
            _ => (1..=size.width)
                .rfind(shares_both)
                .map_or_else(CellSet::default, |loops| CellSet::range(0..loops)),
        })
    }
}
