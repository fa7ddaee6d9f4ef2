//! Turns terms into instructions on bit boards.
//!
//! The frame may leave out the walls round the board, and a term may still reach them. So a set is
//! seen through a window: the frame, moved by an offset. To be counted it needs a *home*, an offset
//! at which the window shows all of it.

use super::compiler::{Compiler, Held, Unfit};
use super::glyphs::Reading;
use super::sets::{NONE, Point, Set, Sets};
use crate::board::Offset;
use crate::exec::arithmetic::Arithmetic;
use crate::exec::lower::displacement;
use crate::exec::program::{Binary, Builder, FALSE, Node};
use crate::model::{Cells, Item, Number, Reads, Term, Truth};

const UNKNOWN: Unfit = Unfit::Because("a term has no instructions");

/// The value of `from`, or of another of the names of a move.
#[derive(Clone)]
pub enum Name {
    Cells(Set),
    /// For the matches at all origins at once: offsets, each with the origins for which it is one.
    Offsets(Vec<(Offset, Set)>),
    /// It differs between those matches in some other way.
    Unknown,
}

/// `from`, `to`, `entered` and `ahead`.
#[derive(Clone)]
pub struct Names(pub [Name; 4]);

impl Default for Names {
    fn default() -> Self {
        Self::of([NONE; 4])
    }
}

impl Names {
    const READS: [Reads; 4] = [Reads::FROM, Reads::TO, Reads::ENTERED, Reads::AHEAD];

    pub fn of(sets: [Set; 4]) -> Self {
        Self(sets.map(Name::Cells))
    }

    pub fn index(term: &Cells) -> Option<usize> {
        [Cells::From, Cells::To, Cells::Entered, Cells::Ahead].iter().position(|name| name == term)
    }

    pub fn get(&self, term: &Cells) -> Option<&Name> {
        Some(&self.0[Self::index(term)?])
    }

    /// Those that differ from origin to origin.
    pub fn relative(&self) -> Reads {
        let all = self.0.iter().zip(Self::READS);
        all.filter(|(name, _)| !matches!(name, Name::Cells(_))).map(|name| name.1).collect()
    }
}

impl Compiler<'_> {
    pub fn is_relative(&self, reads: Reads) -> bool {
        reads.intersects(self.names.relative())
    }

    fn home(&mut self, term: &Cells) -> Option<Offset> {
        if self.key.frame.is_whole() {
            return Some(Offset::ZERO);
        }
        let shared = |this: &mut Self, parts: &mut dyn Iterator<Item = &Cells>| {
            let homes = parts
                .filter(|part| !this.is_none(part))
                .collect::<Vec<_>>()
                .into_iter()
                .map(|part| this.home(part));
            homes.reduce(|a, b| a.filter(|_| a == b)).unwrap_or(Some(Offset::ZERO))
        };
        match term {
            Cells::Fixed(id) => self.confines(*id).then_some(Offset::ZERO),
            Cells::Shift(..) => {
                displacement(term).and_then(|(inner, by)| Some(self.home(inner)? + by[0]))
            }
            Cells::First(inner) | Cells::Minus(inner, _) => self.home(inner),
            Cells::Union(parts) | Cells::Xor(parts) => shared(self, &mut parts.iter()),
            Cells::If(_, yes, no) | Cells::Reach(yes, no) => {
                shared(self, &mut [&**yes, &**no].into_iter())
            }
            Cells::Spread(from, gates) => {
                shared(self, &mut gates.iter().map(|gate| &gate.1).chain([&**from]))
            }
            Cells::UnionOf(items) => {
                let mut parts = Vec::new();
                items.walk(&mut |item| {
                    if let Item::One(Term::Cells(cells)) = item {
                        parts.push(cells);
                    }
                });
                shared(self, &mut parts.into_iter())
            }
            Cells::Intersection(parts) => {
                let mut moved = None;
                for part in parts {
                    match self.home(part) {
                        Some(Offset::ZERO) => return Some(Offset::ZERO),
                        home => moved = moved.or(home),
                    }
                }
                moved
            }
            Cells::Kinds(_)
            | Cells::Var(_)
            | Cells::Trail
            | Cells::Moved
            | Cells::Held(_)
            | Cells::Piece(_)
            | Cells::Group(_)
            | Cells::From
            | Cells::To
            | Cells::Entered => Some(Offset::ZERO),
            _ => None,
        }
    }

    fn is_none(&self, term: &Cells) -> bool {
        matches!(*term, Cells::Fixed(id) if !self.model.logic.varies(id) && self.model.fixed[id].window().1.is_empty())
    }

    /// The whole of a set, seen from its home.
    pub fn at_home(&mut self, term: &Cells) -> Option<(Set, Offset)> {
        let home = self.home(term).or_else(|| self.give_up(Unfit::Unconfined))?;
        Some((self.window(term, home)?, home))
    }

    pub fn check_confined(&mut self, term: &Cells) -> Option<()> {
        if self.home(term) == Some(Offset::ZERO) {
            Some(())
        } else {
            self.give_up(Unfit::Unconfined)
        }
    }

    /// A set that has to lie within the frame.
    pub fn confined(&mut self, term: &Cells) -> Option<Set> {
        self.check_confined(term)?;
        self.window(term, Offset::ZERO)
    }

    /// The cells of the frame from which an offset leads into a set. If the set has names that
    /// differ from origin to origin, each cell is taken as the origin.
    pub fn window(&mut self, term: &Cells, by: Offset) -> Option<Set> {
        self.has_room()?;
        let is_relative = !self.names.relative().is_empty() && self.is_relative(term.reads());
        let whole = match term {
            Cells::Fixed(id) => return Some(self.fixed(*id, by)),
            _ if by != Offset::ZERO && !is_relative && self.home(term) == Some(Offset::ZERO) => {
                self.window(term, Offset::ZERO)?
            }
            Cells::Union(parts) => return self.combined(Binary::Or, parts.iter(), by),
            Cells::Intersection(parts) => return self.combined(Binary::And, parts.iter(), by),
            Cells::Xor(parts) => return self.combined(Binary::Xor, parts.iter(), by),
            Cells::Minus(a, b) => {
                return self.combined(Binary::Without, [&**a, &**b].into_iter(), by);
            }
            Cells::If(test, yes, no) if !self.is_relative(test.reads()) => {
                let (test, yes, no) =
                    (self.truth(test)?, self.window(yes, by)?, self.window(no, by)?);
                return Some(self.sets.choose(test, yes, no));
            }
            _ if let Some((inner, offsets)) = displacement(term) => {
                let each = offsets.into_iter().map(|offset| self.window(inner, by - offset));
                let each = each.collect::<Option<Vec<_>>>()?;
                let (all, on_grid) = (self.sets.union(each), self.on_grid(by));
                return Some(self.sets.and(all, on_grid));
            }
            _ if let Some(name) = self.names.get(term) => match name.clone() {
                Name::Cells(_) if *term == Cells::Ahead && !self.key.frame.is_whole() => {
                    return self.give_up(Unfit::Unconfined);
                }
                Name::Cells(set) => set,
                Name::Offsets(offsets) => {
                    return Some(
                        self.sets.union(offsets.iter().filter(|it| it.0 == by).map(|it| it.1)),
                    );
                }
                Name::Unknown => return None,
            },
            _ if is_relative => return None,
            Cells::Kinds(kinds) => self.covered(&self.forms.of_kinds(std::slice::from_ref(kinds))),
            Cells::Var(index) => self.world.sets[*index],
            Cells::Trail => self.world.sets[self.key.sets - 1],
            Cells::Moved => self.world.moved,
            Cells::Held(index) if let Held::Cells(set) = self.held[*index] => set,
            Cells::Piece(variable) | Cells::Group(variable) => {
                self.bound.iter().rfind(|bound| bound.0 == *variable)?.1
            }
            _ => return self.worked_out(term, by),
        };
        Some(self.sets.shift(whole, -by))
    }

    fn combined<'t>(
        &mut self,
        operation: Binary,
        mut parts: impl Iterator<Item = &'t Cells>,
        by: Offset,
    ) -> Option<Set> {
        let first = self.window(parts.next()?, by)?;
        parts.try_fold(first, |all, part| {
            self.window(part, by).map(|part| self.sets.combine(operation, all, part))
        })
    }

    fn worked_out(&mut self, term: &Cells, by: Offset) -> Option<Set> {
        let frame = self.key.frame;
        let (set, home) = match term {
            Cells::First(inner) => {
                self.at_home(inner).map(|(set, home)| (self.sets.first(set), home))?
            }
            Cells::Reach(from, through) => {
                let (from, through) = (self.confined(from)?, self.confined(through)?);
                (self.sets.spread(from, &Offset::ORTHOGONAL.map(|by| (by, through))), Offset::ZERO)
            }
            Cells::Spread(from, gates) => {
                let gates = gates.iter().map(|(by, gate)| Some((*by, self.confined(gate)?)));
                let (gates, from) = (gates.collect::<Option<Vec<_>>>()?, self.confined(from)?);
                (self.sets.spread(from, &gates), Offset::ZERO)
            }
            Cells::Drawn(text) => (self.drawn(text, by)?, by),
            Cells::DrawnNumber(number) => (self.drawn_number(number, by)?, by),
            Cells::UnionOf(items) => (self.union_of(items, by)?, by),
            Cells::At(row, column) => {
                let at = [self.number(row)?, self.number(column)?];
                (self.cell_at(at, by), by)
            }
            Cells::Shift(inner, rows, columns) => {
                let ((set, home), steps) =
                    (self.at_home(inner)?, [self.number(rows)?, self.number(columns)?]);
                let shifted = self.gather(set, |this, cell| {
                    let (point, at) = this.position(cell, home);
                    let at = this.sets.builder.zip(Binary::Add, &at, &steps);
                    let cell = this.cell_at([at[0], at[1]], by);
                    Some(this.sets.gated(point.is_there, cell))
                });
                (shifted?, by)
            }
            Cells::Row(index) | Cells::Column(index) => {
                let (index, is_row) = (self.number(index)?, matches!(term, Cells::Row(_)));
                let lines =
                    (0..if is_row { frame.grid.height } else { frame.grid.width }).map(|line| {
                        frame.copied(
                            &if is_row { frame.grid.row(line) } else { frame.grid.column(line) },
                            by,
                        )
                    });
                let lines: Vec<Vec<u64>> = lines.collect();
                let word = |word| {
                    self.sets
                        .builder
                        .lookup(lines.iter().map(|line| line[word]).chain([0]).collect(), index)
                };
                let words = (0..frame.words()).map(word).collect();
                (self.sets.of_words(words, u32::MAX), by)
            }
            _ => return self.give_up(UNKNOWN),
        };
        Some(self.sets.shift(set, home - by))
    }

    /// The cell in a row and a column of the grid, through a window.
    fn cell_at(&mut self, [row, column]: [Node; 2], by: Offset) -> Set {
        let (frame, builder) = (self.key.frame, &mut self.sets.builder);
        let corner = frame.corner + by;
        let mut is_inside = |at: Node, first: i32, length: u32, side: u32| {
            builder.within(
                at,
                first.max(0).into(),
                (i64::from(first) + i64::from(length)).min(side.into()) - 1,
            )
        };
        let in_row = is_inside(row, corner.row, frame.size.height, frame.grid.height);
        let in_column = is_inside(column, corner.column, frame.size.width, frame.grid.width);
        let first = builder.immediate(Binary::Multiply, row, frame.size.width.into());
        let index = builder.binary(Binary::Add, first, column);
        let index = builder.immediate(Binary::Subtract, index, frame.size.stride(corner) as u64);
        let is_there = builder.and(in_row, in_column);
        self.sets.of_point(Point { index, is_there })
    }

    /// The only cell of a set that is seen from its home, and its row and column in the grid.
    fn position(&mut self, cell: Set, home: Offset) -> (Point, [Node; 2]) {
        let (point, corner) = (self.sets.only_point(cell), self.key.frame.corner + home);
        let [row, column] = self.sets.position(point.index);
        let moved = |(at, by): (Node, i32)| {
            self.sets.builder.immediate(Binary::Add, at, i64::from(by) as u64)
        };
        (point, [(row, corner.row), (column, corner.column)].map(moved))
    }

    /// The union of what `make` gives for each cell of a set, which must be none for none.
    pub fn gather(
        &mut self,
        set: Set,
        mut make: impl FnMut(&mut Self, Set) -> Option<Set>,
    ) -> Option<Set> {
        if let Some(cells) = self.sets.few_cells(set) {
            let each =
                cells.into_iter().map(|cell| make(self, cell)).collect::<Option<Vec<_>>>()?;
            return Some(self.sets.union(each));
        }
        let none = self.sets.words(NONE);
        let words = Sets::fold_cells(self, (set, false), none, &mut |this, cell, all| {
            let more = make(this, cell)?;
            let more = this.sets.words(more);
            Some(this.sets.builder.zip(Binary::Or, &all, &more))
        })?;
        Some(self.sets.of_words(words, u32::MAX))
    }
}

impl Arithmetic for Compiler<'_> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.sets.builder
    }

    fn truth(&mut self, term: &Truth) -> Option<Node> {
        match term {
            Truth::Var(index) => Some(self.sets.builder.any([self.world.numbers[*index]])),
            Truth::Within(Number::Count(cells), 1, i64::MAX) => {
                self.at_home(cells).map(|(set, _)| self.sets.any(set))
            }
            Truth::Within(Number::Count(cells), 0, 0) => {
                let any = self.at_home(cells).map(|(set, _)| self.sets.any(set))?;
                Some(self.sets.builder.not(any))
            }
            Truth::Listed(text, list) => self.read(text, &Reading::Listed(list.clone())),
            Truth::Begins(text, list) => self.read(text, &Reading::Begins(list.clone())),
            Truth::SameText(a, b) => {
                let (a, b) = (self.read(a, &Reading::Identity)?, self.read(b, &Reading::Identity)?);
                Some(self.sets.builder.binary(Binary::Equal, a, b))
            }
            Truth::AnyOf(items) => self.any_of(items),
            Truth::AnyPiece(over) => self.over_pieces(Binary::Or, over, Self::truth),
            _ => self.logic(term).or_else(|| self.give_up(UNKNOWN)),
        }
    }

    fn number(&mut self, term: &Number) -> Option<Node> {
        match term {
            Number::Var(index) => Some(self.world.numbers[*index]),
            Number::Held(index) if let Held::Number(value) = self.held[*index] => Some(value),
            Number::Count(cells) => self.at_home(cells).map(|(set, _)| self.sets.count(set)),
            Number::RowOf(cells) | Number::ColumnOf(cells)
                if let Some(line) = Names::index(cells).and_then(|name| self.lines[name]) =>
            {
                Some(self.sets.builder.constant(i64::from(line) as u64))
            }
            Number::RowOf(cells) | Number::ColumnOf(cells) => {
                let (set, home) = self.at_home(cells)?;
                let first = self.sets.first(set);
                let (point, at) = self.position(first, home);
                let absent = self.sets.builder.not(point.is_there);
                Some(
                    self.sets
                        .builder
                        .or(at[usize::from(matches!(term, Number::ColumnOf(_)))], absent),
                )
            }
            Number::Value(cells) => {
                let set = self.confined(cells)?;
                let total =
                    Sets::fold_cells(self, (set, false), vec![FALSE], &mut |this, cell, total| {
                        let value = this.read_cell(cell, Vec::new(), Reading::Value);
                        Some(vec![this.sets.builder.binary(Binary::Add, total[0], value)])
                    });
                Some(total?[0])
            }
            Number::Length(text) => self.read(text, &Reading::Length),
            Number::Code(text) => self.read(text, &Reading::Code),
            Number::Reduced(reduction, items) => self.reduced(*reduction, items),
            Number::SumOverPieces(over) => self.over_pieces(Binary::Add, over, Self::number),
            _ => self.arithmetic(term).or_else(|| self.give_up(UNKNOWN)),
        }
    }
}
