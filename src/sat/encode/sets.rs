//! Sets of cells. Most are asked about cell by cell, so that a rule on a few cells costs no more.

use std::rc::Rc;

use smallvec::SmallVec;

use super::{Encoded, Encoder};
use crate::board::{Bits, Cell, CellSet, Direction, Offset};
use crate::model::{Cells, Item, Number, Term, TermRef, clamped, place_at};
use crate::sat::formula::Bit;

/// An intersection with so few fixed cells is not worth narrowing further.
const FEW_CELLS: u32 = 16;

/// Cells in reading order, each with the bit for its being in the set.
pub(super) type Members = SmallVec<[(Cell, Bit); 8]>;

#[derive(Clone, Default)]
pub struct Set {
    pub(super) members: Members,
    cover: CellSet,
}

impl FromIterator<(Cell, Bit)> for Set {
    fn from_iter<I: IntoIterator<Item = (Cell, Bit)>>(members: I) -> Self {
        let members: Members = members.into_iter().filter(|it| it.1 != Bit::FALSE).collect();
        debug_assert!(members.is_sorted_by(|a, b| a.0 < b.0));
        Self { cover: members.iter().map(|member| member.0).collect(), members }
    }
}

impl Set {
    pub(super) fn of(cells: impl Iterator<Item = Cell>) -> Self {
        cells.map(|cell| (cell, Bit::TRUE)).collect()
    }

    pub(super) fn has(&self, cell: Cell) -> Bit {
        let at = self.members.binary_search_by_key(&cell, |member| member.0);
        at.map_or(Bit::FALSE, |at| self.members[at].1)
    }
}

pub(super) fn mentions_a_part(term: TermRef) -> bool {
    let mut mentions = false;
    term.walk(&mut |term| {
        mentions |= matches!(term, TermRef::Cells(Cells::Piece(_) | Cells::Group(_)));
    });
    mentions
}

fn constant_shift(term: &Cells) -> Option<(&Cells, Offset)> {
    let Cells::Shift(cells, rows, columns) = term else { return None };
    let (&Number::Constant(rows), &Number::Constant(columns)) = (&**rows, &**columns) else {
        return None;
    };
    Some((cells, clamped(rows, columns)))
}

impl<'a> Encoder<'a> {
    fn bound(&self, variable: usize) -> &Rc<Set> {
        let binding = self.scope.iter().rfind(|binding| binding.variable == variable);
        &binding.expect("a part is only named inside its quantifier").set
    }

    /// All the cells that could be in a set, and perhaps more.
    pub(super) fn cover(&mut self, term: &'a Cells) -> Encoded<CellSet> {
        let model = self.model;
        Ok(match term {
            Cells::Fixed(id) => model.fixed[*id].clone(),
            Cells::Marked(plane, _) => {
                let side = plane.side.map_or(0, |side| side as usize);
                model.fixed[model.logic.marks[plane.mark].on[side]].clone()
            }
            Cells::Piece(variable) | Cells::Group(variable) => self.bound(*variable).cover.clone(),
            Cells::Union(parts) | Cells::Xor(parts) => {
                let mut all = CellSet::default();
                for part in parts {
                    all = all.union(&self.cover(part)?);
                }
                all
            }
            Cells::Intersection(parts) => {
                let mut common = self.cover(&parts[parts.len() - 1])?;
                for part in &parts[..parts.len() - 1] {
                    if common.count() > FEW_CELLS
                        || matches!(part, Cells::Piece(_) | Cells::Group(_))
                    {
                        common = common.intersection(&self.cover(part)?);
                    }
                }
                common
            }
            Cells::Minus(kept, _) => self.cover(kept)?,
            _ if let Some((cells, by)) = constant_shift(term) => {
                self.cover(cells)?.cells().filter_map(|cell| model.size().step(cell, by)).collect()
            }
            _ => self.set(term)?.cover.clone(),
        })
    }

    pub(super) fn member(&mut self, term: &'a Cells, cell: Cell) -> Encoded<Bit> {
        let size = self.model.size();
        Ok(match term {
            Cells::Fixed(id) => Bit::constant(self.model.fixed[*id].contains(cell)),
            Cells::Marked(plane, number) => {
                let mark = self.mark(plane.mark, place_at(size, cell, plane.side)).clone();
                let value = number.unwrap_or(0);
                self.formula.within(mark, value, value).is(number.is_some())
            }
            Cells::Piece(variable) | Cells::Group(variable) => self.bound(*variable).has(cell),
            Cells::Union(parts) => {
                let absences = self.operands(parts, cell, false)?;
                !self.formula.all(absences)
            }
            Cells::Intersection(parts) => {
                let presences = self.operands(parts, cell, true)?;
                self.formula.all(presences)
            }
            Cells::Xor(parts) => parts.iter().try_fold(Bit::FALSE, |odd, part| {
                self.member(part, cell).map(|own| !self.formula.same(odd, own))
            })?,
            Cells::Minus(kept, removed) => match self.member(kept, cell)? {
                Bit::FALSE => Bit::FALSE,
                kept => {
                    self.member(removed, cell).map(|removed| self.formula.and(kept, !removed))?
                }
            },
            _ if let Some((cells, by)) = constant_shift(term) => {
                size.step(cell, -by).map_or(Ok(Bit::FALSE), |from| self.member(cells, from))?
            }
            _ => self.set(term)?.has(cell),
        })
    }

    /// For each part, whether a cell's being in it is as `wanted`, until one is surely not.
    fn operands(
        &mut self,
        parts: &'a [Cells],
        cell: Cell,
        wanted: bool,
    ) -> Encoded<SmallVec<[Bit; 8]>> {
        let mut bits = SmallVec::new();
        for part in parts.iter().rev() {
            bits.push(self.member(part, cell)?.is(wanted));
            if bits.last() == Some(&Bit::FALSE) {
                break;
            }
        }
        Ok(bits)
    }

    /// Requires a cell to be in a set, or not to be.
    pub(super) fn require_member(
        &mut self,
        guard: Bit,
        term: &'a Cells,
        cell: Cell,
        is_in: bool,
    ) -> Encoded<()> {
        self.pause()?;
        let bit = self.member(term, cell)?;
        self.formula.require(guard, bit.is(is_in));
        Ok(())
    }

    pub(super) fn members(&mut self, term: &'a Cells) -> Encoded<Members> {
        let mut members = Members::new();
        for cell in self.cover(term)?.cells() {
            self.pause()?;
            let bit = self.member(term, cell)?;
            members.extend((self.formula.fold(bit) != Bit::FALSE).then_some((cell, bit)));
        }
        Ok(members)
    }

    /// A whole set, which is worked out once for each binding that it depends on.
    pub(super) fn set(&mut self, term: &'a Cells) -> Encoded<Rc<Set>> {
        let stamp = self.scope.last().map_or(0, |binding| binding.stamp);
        let address = (std::ptr::from_ref(term), stamp);
        if let Some(set) = self.sets_at.get(&address) {
            return Ok(Rc::clone(set));
        }
        let content = (term, if stamp > 0 && mentions_a_part(term.as_term()) { stamp } else { 0 });
        let set = if let Some(set) = self.sets_like.get(&content) {
            Rc::clone(set)
        } else {
            let set = Rc::new(self.whole(term)?);
            self.formula.charge(set.members.len() / 4 + 2);
            self.sets_like.insert(content, Rc::clone(&set));
            set
        };
        self.sets_at.insert(address, Rc::clone(&set));
        Ok(set)
    }

    /// The set of the cells that are listed with a bit that holds.
    pub(super) fn gathered(&mut self, mut members: Vec<(Cell, Bit)>) -> Encoded<Set> {
        self.afford(members.len())?;
        members.sort_unstable();
        let cells = members.chunk_by(|a, b| a.0 == b.0);
        Ok(cells.map(|all| (all[0].0, self.formula.any(all.iter().map(|it| it.1)))).collect())
    }

    fn whole(&mut self, term: &'a Cells) -> Encoded<Set> {
        let (model, mut members) = (self.model, Vec::new());
        let size = model.size();
        match term {
            Cells::Kinds(kinds) => return self.covered(kinds),
            Cells::Trail => return self.covered(&(0..model.logic.kinds.len())),
            Cells::Var(index) => return Ok(Set::clone(&self.cell_vars[*index])),
            // There are no moves.
            Cells::From
            | Cells::To
            | Cells::Entered
            | Cells::Ahead
            | Cells::Moved
            | Cells::Held(_) => {}
            Cells::Showing(test) => return Ok(Set::of(test.cells(model.board).cells())),
            Cells::First(cells) => return self.first(cells),
            Cells::Near(cells) | Cells::Around(cells) => {
                let is_near = matches!(term, Cells::Near(_));
                let ways = Direction::ALL.into_iter().filter(|way| way.is_orthogonal() || !is_near);
                let own = self.members(cells)?;
                for by in ways.map(Direction::offset) {
                    members.extend(own.iter().filter_map(|it| Some((size.step(it.0, by)?, it.1))));
                }
            }
            Cells::Reach(from, through) => {
                return self.reach(from, &Offset::ORTHOGONAL.map(|by| (by, &**through)));
            }
            Cells::Spread(from, gates) => {
                return self
                    .reach(from, &gates.iter().map(|(by, to)| (*by, to)).collect::<Vec<_>>());
            }
            Cells::If(test, a, b) => {
                let test = self.truth(test)?;
                self.add_if(test, a, &mut members)?;
                self.add_if(!test, b, &mut members)?;
            }
            Cells::UnionOf(items) => {
                self.visit(items, Bit::TRUE, &mut |encoder, is_there, item| {
                    let Item::One(Term::Cells(cells)) = item else {
                        unreachable!("types are checked")
                    };
                    encoder.add_if(is_there, cells, &mut members)
                })?;
            }
            Cells::Drawn(text) => {
                for (text, is) in self.text(text)? {
                    members.extend(model.board.showing(&text).cells().map(|cell| (cell, is)));
                }
            }
            Cells::DrawnNumber(number) => {
                let number = self.number(number)?;
                for cell in 0..size.area() {
                    if let Some(shown) = model.board.number_of(model.board.id(cell)) {
                        members.push((cell, self.equals(&number, shown)?));
                    }
                }
            }
            Cells::At(row, column) => return self.crossing([Some(row), Some(column)]),
            Cells::Row(row) => return self.crossing([Some(row), None]),
            Cells::Column(column) => return self.crossing([None, Some(column)]),
            Cells::Shift(cells, rows, columns) if constant_shift(term).is_none() => {
                let (height, width) = (size.height as i32, size.width as i32);
                let rows = self.cases(rows, 1 - height..height)?;
                let (columns, own) = (self.cases(columns, 1 - width..width)?, self.members(cells)?);
                self.afford(rows.len().saturating_mul(columns.len()).saturating_mul(own.len()))?;
                for (row, column) in rows.iter().flat_map(|a| columns.iter().map(move |b| (a, b))) {
                    for &(cell, bit) in &own {
                        let to = size.step(cell, Offset::new(row.0, column.0));
                        members.extend(to.map(|to| (to, self.formula.all([row.1, column.1, bit]))));
                    }
                }
            }
            Cells::Fixed(_)
            | Cells::Marked(..)
            | Cells::Piece(_)
            | Cells::Group(_)
            | Cells::Shift(..)
            | Cells::Union(_)
            | Cells::Intersection(_)
            | Cells::Xor(_)
            | Cells::Minus(..) => return Ok(self.members(term)?.into_iter().collect()),
        }
        self.gathered(members)
    }

    fn add_if(
        &mut self,
        test: Bit,
        cells: &'a Cells,
        members: &mut Vec<(Cell, Bit)>,
    ) -> Encoded<()> {
        if test != Bit::FALSE {
            let own = self.members(cells)?.into_iter();
            members.extend(own.map(|(cell, bit)| (cell, self.formula.and(test, bit))));
        }
        self.afford(members.len())
    }

    pub(super) fn first(&mut self, cells: &'a Cells) -> Encoded<Set> {
        let mut has_none = Bit::TRUE;
        let firsts = self.members(cells)?.into_iter().map(|(cell, bit)| {
            let is_first = self.formula.and(has_none, bit);
            has_none = self.formula.and(has_none, !bit);
            (cell, is_first)
        });
        Ok(firsts.collect())
    }

    /// The cells in a row and a column, where either may be any.
    fn crossing(&mut self, lines: [Option<&'a Number>; 2]) -> Encoded<Set> {
        let (size, mut cases) = (self.model.size(), Vec::new());
        for (line, count) in lines.into_iter().zip([size.height as i32, size.width as i32]) {
            cases.push(match line {
                Some(line) => self.cases(line, 0..count)?,
                None => (0..count).map(|index| (index, Bit::TRUE)).collect(),
            });
        }
        self.afford(cases[0].len() * cases[1].len())?;
        let pairs = cases[0].iter().flat_map(|a| cases[1].iter().map(move |b| (a, b)));
        let cell = |(row, column): (&(i32, Bit), &(i32, Bit))| {
            (row.0 as Cell * size.width + column.0 as Cell, self.formula.and(row.1, column.1))
        };
        Ok(pairs.map(cell).collect())
    }
}
