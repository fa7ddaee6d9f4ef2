//! Each operator and built-in, lowered.

use super::segments::sort_of;
use super::{Folder, List, Lowered, Lowering, Result, conditions};
use crate::board::{Bits, CellSet};
use crate::check::expr::{Expr, Node, Operation, Scalar, Type, Uses};
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{Case, Cells, GlyphTest, Number, Reads, Term, TermRef, Text, Truth};

/// Whether a cell or a family member that does not exist is `none`, and not a mistake.
pub(super) fn may_be_absent(expr: &Expr) -> bool {
    expr.uses.intersects(Uses::CHANGING | Uses::BOUND)
}

/// Whether it names a group, which reads nothing by itself.
fn has_variable(term: &Term) -> bool {
    let mut found = false;
    term.as_term().walk(&mut |part| found |= matches!(part, TermRef::Cells(Cells::Group(_))));
    found
}

impl<'a> Lowering<'a> {
    pub(super) fn apply(
        &mut self,
        operation: Operation,
        operands: &[Expr],
        whole: &Expr,
    ) -> Result<Lowered> {
        use Operation as Op;
        let (size, span) = (self.board.size(), whole.span);
        let list = Lowered::List;
        Ok(match (operation, operands) {
            (Op::Height, _) => Number::Constant(size.height.into()).into(),
            (Op::Width, _) => Number::Constant(size.width.into()).into(),
            (Op::Spelled, _) => Text::Spelled.into(),
            (Op::Glyph, [cells]) => {
                let cells = self.cells(cells)?;
                Lowered::One(self.fold(Text::Glyphs(cells)))
            }
            (Op::Lower, [text]) => self.in_case(Case::Lower, text)?,
            (Op::Upper, [text]) => self.in_case(Case::Upper, text)?,
            (Op::If, [test, yes, no]) => self.conditional(test, yes, no)?,
            (Op::Item, [items, index]) => self.indexed(items, index, whole.ty)?,
            (Op::Holding | Op::Total, [owner, operand]) => match (operation, &owner.node) {
                (Op::Holding, &Node::Mark(mark)) => self.holding_number(mark, operand)?,
                (Op::Holding, &Node::Layer(layer)) => self.holding_glyph(layer, operand)?.into(),
                (_, &Node::Mark(mark)) => self.total(mark, operand, span)?.into(),
                (_, &Node::Layer(layer)) => self.layer_total(layer, operand, span)?.into(),
                _ => unreachable!("operands are checked"),
            },
            (Op::Ends, [links]) => {
                let links = self.lower(links)?;
                let sides = self.sides(links);
                self.union(sides.into()).into()
            }
            (Op::Loop, [segments]) => {
                let (sort, segments) = (sort_of(segments.ty), self.lower(segments)?);
                let sides = self.sides(segments);
                self.fold(Truth::Loop(sort, sides.into())).into()
            }
            (Op::Groups, [whole]) => list(self.groups(whole)?),
            (Op::Opposite, [direction]) => self.turned(direction, 2)?.into(),
            (Op::Clockwise, [direction]) => self.turned(direction, 1)?.into(),
            (Op::Counterclockwise, [direction]) => self.turned(direction, 3)?.into(),
            (Op::Rows, _) => list(self.boxes(1, i64::MAX, span)?),
            (Op::Columns, _) => list(self.boxes(i64::MAX, 1, span)?),
            (Op::Diagonals, _) => list(self.diagonals(span)?),
            (Op::Boxes, [height, width]) => {
                let (height, width) = (self.constant(height)?, self.constant(width)?);
                list(self.boxes(height, width, span)?)
            }
            (Op::Cells, [cells]) => list(self.each_cell(cells)?),
            (Op::Regions, [cells]) => list(self.regions(cells)?),
            (Op::Range, [low, high]) => {
                list(List::Range(self.constant(low)?, self.constant(high)?))
            }
            (Op::List, _) => {
                let items = self.lower_all(operands)?;
                list(self.list_of(items, span)?)
            }
            (Op::Join, _) => {
                let mut items = Vec::new();
                for operand in operands {
                    let part = self.list(operand)?;
                    items.extend(self.entries(&part, span)?);
                }
                list(items.into_iter().collect())
            }
            _ if whole.ty == Type::One(Scalar::Number) => {
                self.arithmetic(operation, operands, span)?.into()
            }
            _ if whole.ty.segments().is_some() => {
                Lowered::Segments(self.segments(operation, operands)?.into())
            }
            _ if whole.ty == Type::One(Scalar::Truth) => {
                self.condition(operation, operands, span)?.into()
            }
            _ => self.region(operation, operands, whole)?.into(),
        })
    }

    pub(super) fn lower_all(&mut self, operands: &[Expr]) -> Result<Vec<Lowered>> {
        operands.iter().map(|operand| self.lower(operand)).collect()
    }

    fn in_case(&mut self, case: Case, operand: &Expr) -> Result<Lowered> {
        let one =
            |lowering: &mut Self, text: Term| lowering.fold(Text::InCase(case, text.text().into()));
        Ok(match self.lower(operand)? {
            Lowered::One(text) => Lowered::One(one(self, text)),
            Lowered::Segments(_) => unreachable!("types are checked"),
            Lowered::List(List::Texts(texts)) => Lowered::List(List::Texts(texts.in_case(case))),
            Lowered::List(texts) => {
                let texts = self.terms(&texts, operand.span)?;
                Lowered::List(texts.into_iter().map(|text| one(self, text)).collect())
            }
        })
    }

    fn conditional(&mut self, test: &Expr, yes: &Expr, no: &Expr) -> Result<Lowered> {
        let test = match self.truth(test)? {
            // The other branch may well divide by zero or name a cell that is not there.
            Truth::Constant(holds) => return self.lower(if holds { yes } else { no }),
            test => test,
        };
        let branches = [self.lower(yes)?, self.lower(no)?];
        self.either(test, branches, [yes.span, no.span])
    }

    fn arithmetic(
        &mut self,
        operation: Operation,
        operands: &[Expr],
        span: Span,
    ) -> Result<Number> {
        use Operation as Op;
        let number = match (operation, operands) {
            (Op::Add, _) => {
                let parts = operands.iter().map(|part| self.number(part));
                let parts = parts.collect::<Result<Vec<_>>>()?;
                return self.sum(parts.into_iter(), span);
            }
            (Op::Negate, [a]) => {
                let a = self.number(a)?;
                return self.product(a, Number::Constant(-1), span);
            }
            (Op::Multiply, [a, b]) => {
                let (a, b) = (self.number(a)?, self.number(b)?);
                return self.product(a, b, span);
            }
            (Op::Count, [counted]) => {
                return match self.lower(counted)? {
                    Lowered::One(cells) => Ok(self.count(cells.cells())),
                    Lowered::Segments(sides) => self.count_segments(*sides, span),
                    Lowered::List(list) => self.count_items(&list, span),
                };
            }
            (Op::RowOf, [cells]) => Number::RowOf(self.cells(cells)?),
            (Op::ColumnOf, [cells]) => Number::ColumnOf(self.cells(cells)?),
            (Op::Code, [text]) => Number::Code(self.text(text)?.into()),
            (Op::Divide, [a, b]) => Number::Quotient(self.number(a)?.into(), self.divisor(b)?),
            (Op::Remainder, [a, b]) => Number::Remainder(self.number(a)?.into(), self.divisor(b)?),
            (Op::Value, [cells]) => Number::Value(self.cells(cells)?),
            (Op::Length, [text]) => Number::Length(self.text(text)?.into()),
            (Op::Abs, [a]) => Number::Abs(self.number(a)?.into()),
            (Op::Min, [a, b]) => Number::Min(self.number(a)?.into(), self.number(b)?.into()),
            (Op::Max, [a, b]) => Number::Max(self.number(a)?.into(), self.number(b)?.into()),
            _ => unreachable!("operands are checked"),
        };
        self.checked(number, span)
    }

    fn divisor(&mut self, divisor: &Expr) -> Result<i64> {
        match self.constant(divisor)? {
            0 => Err(Diagnostic::error("zero-divisor", "nothing can be divided by zero")
                .label(divisor.span, "this is 0")),
            other => Ok(other),
        }
    }

    fn condition(&mut self, operation: Operation, operands: &[Expr], span: Span) -> Result<Truth> {
        use Operation as Op;
        Ok(match (operation, operands) {
            (Op::Revisit, _) => Truth::Revisit,
            (Op::Or | Op::And, _) => {
                let mut parts = Vec::new();
                for operand in operands {
                    match self.truth(operand)? {
                        Truth::Constant(holds) if holds == (operation == Op::Or) => {
                            return Ok(Truth::Constant(holds));
                        }
                        part => parts.push(part),
                    }
                }
                if operation == Op::Or { conditions::any(parts) } else { Truth::all(parts) }
            }
            (Op::Not, [inner]) => self.truth(inner)?.negated(),
            (Op::Equal | Op::NotEqual, [a, b]) => {
                let (a, b) = (self.lower(a)?, self.lower(b)?);
                let same = self.same(a, b, span)?;
                if operation == Op::Equal { same } else { same.negated() }
            }
            (Op::Less, [a, b]) | (Op::Greater, [b, a]) => {
                Folder::less(self.number(a)?, self.number(b)?)
            }
            (Op::GreaterOrEqual, [a, b]) | (Op::LessOrEqual, [b, a]) => {
                Folder::less(self.number(a)?, self.number(b)?).negated()
            }
            (Op::Subset | Op::Meets, _) => {
                let combine: fn(&mut Folder<'a>, _) -> _ = match operation {
                    Op::Subset => Folder::difference,
                    _ => Folder::intersection,
                };
                let sets = self.lower_all(operands)?;
                let is_empty = match self.combined(sets, combine) {
                    Lowered::Segments(sides) => self.has_no_segment(*sides),
                    cells => self.is_empty(cells.term().cells()),
                };
                if operation == Op::Subset { is_empty } else { is_empty.negated() }
            }
            (Op::Distinct, [list]) => {
                let list = self.list(list)?;
                self.distinct(&list, span)?
            }
            (Op::Member, [item, list]) => match (self.lower(item)?, self.list(list)?) {
                (item, List::Range(low, high)) => Truth::within(item.term().number(), low, high),
                (item, List::Texts(texts)) => {
                    self.fold(Truth::Listed(item.term().text(), texts)).truth()
                }
                (item, list) => self.for_some_item(&item, &list, span, |lowering, a, b| {
                    lowering.same(a, b, span)
                })?,
            },
            (Op::Prefix, [start, whole]) => match (self.text(start)?, self.lower(whole)?) {
                (start, Lowered::List(List::Texts(texts))) => {
                    self.fold(Truth::Begins(start, texts)).truth()
                }
                (start, Lowered::List(list)) => {
                    self.for_some_item(&start.into(), &list, span, |lowering, start, whole| {
                        Ok(lowering.prefix(start.term().text(), whole.term().text()))
                    })?
                }
                (start, whole) => self.prefix(start, whole.term().text()),
            },
            _ => unreachable!("operands are checked"),
        })
    }

    fn region(&mut self, operation: Operation, operands: &[Expr], whole: &Expr) -> Result<Cells> {
        use Operation as Op;
        let mut all = || operands.iter().map(|part| self.cells(part)).collect::<Result<Vec<_>>>();
        let built = match (operation, operands) {
            (Op::Trail, _) => return Ok(Cells::Trail),
            (Op::From, _) => return Ok(Cells::From),
            (Op::To, _) => return Ok(Cells::To),
            (Op::Entered, _) => return Ok(Cells::Entered),
            (Op::Ahead, _) => return Ok(Cells::Ahead),
            (Op::Moved, _) => return Ok(Cells::Moved),
            (
                Op::Near
                | Op::Around
                | Op::Reach
                | Op::Shift
                | Op::ShiftToward
                | Op::Ray
                | Op::ReachToward,
                _,
            ) => {
                return self.geometry(operation, operands);
            }
            (Op::Union, _) => return all().map(|parts| self.union(parts)),
            (Op::Intersection, _) => return all().map(|parts| self.intersection(parts)),
            (Op::Xor, _) => return all().map(|parts| self.xor(parts)),
            (Op::Difference, _) => return all().map(|parts| self.difference(parts)),
            (Op::Everywhere, _) => return Ok(self.everywhere()),
            (Op::None, _) => return Ok(self.none()),
            (Op::Walls, _) => return self.walls().map(Cells::Fixed),
            (Op::Board, _) => return self.ground(),
            (Op::Free, _) => {
                let kinds = self.families.last().map_or(0, |family| family.kinds.end);
                return self.ground().map(|ground| self.minus(ground, Cells::Kinds(0..kinds)));
            }
            (Op::Edge, _) => return Ok(self.folder.set(self.edge())),
            (Op::Cell, [row, column]) => {
                Cells::At(self.number(row)?.into(), self.number(column)?.into())
            }
            (Op::Row, [row]) => Cells::Row(self.number(row)?.into()),
            (Op::Column, [column]) => Cells::Column(self.number(column)?.into()),
            (Op::First, [cells]) => Cells::First(self.cells(cells)?.into()),
            (Op::Drawn, [shown]) => return self.drawn(shown),
            _ => unreachable!("operands are checked"),
        };
        if !may_be_absent(whole) {
            self.check_on_grid(&built, whole.span)?;
        }
        Ok(self.settle(built))
    }

    fn drawn(&mut self, shown: &Expr) -> Result<Cells> {
        let shown = self.read_off(shown)?;
        let is_steady = Reads::GLYPHS.contains(shown.as_term().reads()) && !has_variable(&shown);
        let cells = match shown {
            Term::Text(Text::Constant(text)) => {
                return Ok(self.settle(Cells::Showing(GlyphTest::Text(text))));
            }
            Term::Number(Number::Constant(n)) => {
                return Ok(self.settle(Cells::Showing(GlyphTest::Numbers(n, n))));
            }
            Term::Text(text) => Cells::Drawn(text.into()),
            number => Cells::DrawnNumber(number.number().into()),
        };
        Ok(if is_steady { self.recipe(cells) } else { cells })
    }

    /// A term in which a glyph of the board is left unread, so that other boards can share it.
    fn read_off(&mut self, shown: &Expr) -> Result<Term> {
        let case =
            |operation| if operation == Operation::Lower { Case::Lower } else { Case::Upper };
        Ok(match &shown.unfolded().node {
            Node::Apply(Operation::Glyph, cells) => Text::Glyphs(self.cells(&cells[0])?).into(),
            Node::Apply(Operation::Value, cells) => match self.cells(&cells[0])? {
                one @ Cells::Fixed(id)
                    if self.pool.steady(id).is_some_and(|set| set.count() == 1) =>
                {
                    Number::Value(one).into()
                }
                other => self.checked(Number::Value(other), shown.span)?.into(),
            },
            Node::Apply(operation @ (Operation::Lower | Operation::Upper), text) => {
                let text = self.read_off(&text[0])?.text();
                self.fold(Text::InCase(case(*operation), text.into()))
            }
            _ => self.term(shown)?,
        })
    }

    fn edge(&self) -> CellSet {
        let size = self.board.size();
        let rows = size.row(0).union(&size.row(size.height - 1));
        rows.union(&size.column(0)).union(&size.column(size.width - 1))
    }

    fn check_on_grid(&self, cells: &Cells, span: Span) -> Result<()> {
        let size = self.board.size();
        let value = |number: &Number| if let Number::Constant(value) = number { *value } else { 0 };
        let (row, column, name) = match cells {
            Cells::At(row, column) => {
                (value(row), value(column), format!("({}, {})", value(row), value(column)))
            }
            Cells::Row(row) => (value(row), 0, format!("row {}", value(row))),
            Cells::Column(column) => (0, value(column), format!("column {}", value(column))),
            _ => return Ok(()),
        };
        if size.cell(crate::model::evaluate::clamped(row, column)).is_some() {
            return Ok(());
        }
        let (last_row, last_column) = (size.height - 1, size.width - 1);
        let extent = if last_row == last_column {
            format!("rows and columns run from 0 to {last_row}")
        } else {
            format!("rows run from 0 to {last_row}, and columns from 0 to {last_column}")
        };
        Err(Diagnostic::error("off-grid", format!("{name} is off the grid"))
            .label(span, extent)
            .help("cells count from 0, so the far corner is (height - 1, width - 1)"))
    }
}
