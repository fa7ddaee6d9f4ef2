//! Each operator and built-in, lowered.

use super::{Folder, List, Lowered, Lowering, Result, conditions};
use crate::board::{Bits, CellSet};
use crate::check::expr::{Expr, Node, Operation, Quantifier, Scalar, Type, Uses};
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{Case, Cells, Number, Term, Text, Truth};

/// Whether a cell or a family member that does not exist is `none`, and not a mistake.
pub(super) fn may_be_absent(expr: &Expr) -> bool {
    expr.uses.intersects(Uses::CHANGING | Uses::BOUND)
}

impl Lowering<'_> {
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
            (Op::Item, [items, index]) => Lowered::One(self.indexed(items, index)?),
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
                list(operands.iter().map(|item| self.term(item)).collect::<Result<_>>()?)
            }
            (Op::Join, _) => {
                let mut items = Vec::new();
                for operand in operands {
                    let part = self.list(operand)?;
                    items.extend(self.items(&part, span)?);
                }
                list(items.into_iter().collect())
            }
            _ if whole.ty == Type::One(Scalar::Number) => {
                self.arithmetic(operation, operands, span)?.into()
            }
            _ if whole.ty == Type::One(Scalar::Truth) => {
                self.condition(operation, operands, span)?.into()
            }
            _ => self.region(operation, operands, whole)?.into(),
        })
    }

    fn in_case(&mut self, case: Case, operand: &Expr) -> Result<Lowered> {
        let one =
            |lowering: &mut Self, text: Term| lowering.fold(Text::InCase(case, text.text().into()));
        Ok(match self.lower(operand)? {
            Lowered::One(text) => Lowered::One(one(self, text)),
            Lowered::List(List::Texts(texts)) => Lowered::List(List::Texts(texts.in_case(case))),
            Lowered::List(texts) => {
                let texts = self.items(&texts, operand.span)?;
                Lowered::List(texts.into_iter().map(|text| one(self, text)).collect())
            }
        })
    }

    fn conditional(&mut self, test: &Expr, yes: &Expr, no: &Expr) -> Result<Lowered> {
        let test = match self.truth(test)? {
            // The other branch may well divide by zero or name a cell that is not there.
            Truth::Constant(holds) => return self.lower(if holds { yes } else { no }),
            test => Term::from(test),
        };
        match (self.lower(yes)?, self.lower(no)?) {
            (Lowered::One(a), Lowered::One(b)) => Ok(Lowered::One(self.choose(test.truth(), a, b))),
            (Lowered::List(a), Lowered::List(b)) if a.len() == b.len() => {
                let mut items = Vec::new();
                for (a, b) in self.items(&a, yes.span)?.into_iter().zip(self.items(&b, no.span)?) {
                    let test = self.copy(&test).truth();
                    items.push(self.choose(test, a, b));
                    self.afford(0, yes.span)?;
                }
                Ok(Lowered::List(items.into_iter().collect()))
            }
            _ => Err(Diagnostic::error("changing-length", "the length of a list must be constant")
                .label(yes.span, "this list")
                .label(no.span, "and this one differ in length")),
        }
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
            (Op::Count, [Expr { node: Node::Pieces(name), .. }]) => {
                let parts =
                    self.over_pieces(Quantifier::Sum, name, 0, &Number::Constant(1).into())?;
                return self.sum(parts.into_iter().map(Term::number), span);
            }
            (Op::Count, [counted]) => {
                return Ok(match self.lower(counted)? {
                    Lowered::One(cells) => self.count(cells.cells()),
                    Lowered::List(list) => Number::Constant(list.len() as i64),
                });
            }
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
            (Op::Subset, [part, whole]) => {
                let (part, whole) = (self.cells(part)?, self.cells(whole)?);
                self.subset(part, whole)
            }
            (Op::Meets, [a, b]) => {
                let both = vec![self.cells(a)?, self.cells(b)?];
                let shared = self.intersection(both);
                self.is_empty(shared).negated()
            }
            (Op::Member, [item, list]) => match (self.term(item)?, self.list(list)?) {
                (item, List::Range(low, high)) => Truth::within(item.number(), low, high),
                (item, List::Texts(texts)) => self.fold(Truth::Listed(item.text(), texts)).truth(),
                (item, list) => {
                    self.for_some_item(&item, &list, span, |lowering, a, b| lowering.equal(a, b))?
                }
            },
            (Op::Prefix, [start, whole]) => match (self.term(start)?, self.lower(whole)?) {
                (start, Lowered::One(whole)) => self.prefix(start.text(), whole.text()),
                (start, Lowered::List(List::Texts(texts))) => {
                    self.fold(Truth::Begins(start.text(), texts)).truth()
                }
                (start, Lowered::List(list)) => {
                    self.for_some_item(&start, &list, span, |lowering, start, whole| {
                        lowering.prefix(start.text(), whole.text())
                    })?
                }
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
            (Op::Union, _) => return all().map(|parts| self.union(parts)),
            (Op::Intersection, _) => return all().map(|parts| self.intersection(parts)),
            (Op::Xor, _) => return all().map(|parts| self.xor(parts)),
            (Op::Difference, _) => {
                return all().map(|mut parts| self.filter(vec![parts.remove(0)], parts));
            }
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
            (Op::Near, [cells]) => Cells::Near(self.cells(cells)?.into()),
            (Op::Around, [cells]) => Cells::Around(self.cells(cells)?.into()),
            (Op::Reach, [from, through]) => {
                Cells::Reach(self.cells(from)?.into(), self.cells(through)?.into())
            }
            (Op::Shift, [cells, rows, columns]) => {
                let cells = self.cells(cells)?.into();
                Cells::Shift(cells, self.number(rows)?.into(), self.number(columns)?.into())
            }
            (Op::Drawn, [shown]) => Cells::Showing(match self.term(shown)? {
                Term::Text(Text::Constant(text)) => crate::model::GlyphTest::Text(text),
                Term::Number(Number::Constant(n)) => crate::model::GlyphTest::Numbers(n, n),
                Term::Text(text) => return Ok(Cells::Drawn(text.into())),
                number => return Ok(Cells::DrawnNumber(number.number().into())),
            }),
            _ => unreachable!("operands are checked"),
        };
        if !may_be_absent(whole) {
            self.check_on_grid(&built, whole.span)?;
        }
        Ok(self.settle(built))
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
