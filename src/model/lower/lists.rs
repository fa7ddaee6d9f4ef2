//! Lists. Their length is known while compiling, so none is left in a term.

use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;

use super::{Lowered, Lowering, Result};
use crate::board::{Bits, CellSet, Offset};
use crate::check::expr::Expr;
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{Number, Setting, Term, Text, TextList, Truth};

#[derive(Clone, Debug)]
pub(super) enum List {
    Items(Rc<[Term]>),
    /// Both ends included; empty if the second is the smaller.
    Range(i64, i64),
    Texts(Arc<TextList>),
}

impl List {
    pub fn len(&self) -> usize {
        match self {
            Self::Items(items) => items.len(),
            &Self::Range(low, high) => {
                (i128::from(high) - i128::from(low) + 1).clamp(0, i64::MAX.into()) as usize
            }
            Self::Texts(texts) => texts.len(),
        }
    }
}

impl FromIterator<Term> for List {
    fn from_iter<I: IntoIterator<Item = Term>>(items: I) -> Self {
        let items: Rc<[Term]> = items.into_iter().collect();
        let texts = items.iter().map(|item| match item {
            Term::Text(Text::Constant(text)) => Some(text),
            _ => None,
        });
        match texts.collect::<Option<TextList>>() {
            Some(texts) if !items.is_empty() => Self::Texts(texts.into()),
            _ => Self::Items(items),
        }
    }
}

impl From<&Setting> for Lowered {
    fn from(setting: &Setting) -> Self {
        match setting {
            Setting::Number(value) => Number::Constant(*value).into(),
            Setting::Truth(holds) => Truth::Constant(*holds).into(),
            Setting::Text(text) => Text::Constant(Arc::clone(text)).into(),
            Setting::Numbers(values) => {
                Self::List(values.iter().map(|&value| Number::Constant(value).into()).collect())
            }
            Setting::Truths(values) => {
                Self::List(values.iter().map(|&holds| Truth::Constant(holds).into()).collect())
            }
            Setting::Texts(texts) => Self::List(List::Texts(Arc::clone(texts))),
        }
    }
}

impl Lowering<'_> {
    pub(super) fn item(&mut self, list: &List, index: usize) -> Term {
        match list {
            List::Items(items) => self.copy(&items[index]),
            List::Range(low, _) => Number::Constant(low + index as i64).into(),
            List::Texts(texts) => Text::Constant(texts.get(index).into()).into(),
        }
    }

    pub(super) fn items(&mut self, list: &List, span: Span) -> Result<Vec<Term>> {
        self.afford(list.len(), span)?;
        self.charge(list.len());
        Ok((0..list.len()).map(|index| self.item(list, index)).collect())
    }

    pub(super) fn indexed(&mut self, list: &Expr, index: &Expr) -> Result<Term> {
        let (items, at) = (self.list(list)?, self.constant(index)?);
        if let Some(at) = usize::try_from(at).ok().filter(|&at| at < items.len()) {
            return Ok(self.item(&items, at));
        }
        let extent = match items.len() {
            0 => "this list is empty".to_owned(),
            len => format!("the items of this list are numbered 0 to {}", len - 1),
        };
        Err(Diagnostic::error("no-such-item", format!("the list has no item {at}"))
            .label(index.span, format!("this is {at}"))
            .label(list.span, extent))
    }

    /// A list of sets, each of which may span `rows` rows of the board.
    fn sets(
        &mut self,
        sets: impl ExactSizeIterator<Item = CellSet>,
        rows: u32,
        span: Span,
    ) -> Result<List> {
        let weight = 1 + rows as usize * self.board.size().width as usize / 512;
        self.afford(sets.len().saturating_mul(weight), span)?;
        Ok(sets.map(|set| self.set(set).into()).collect())
    }

    pub(super) fn diagonals(&mut self, span: Span) -> Result<List> {
        let size = self.board.size();
        let (height, width) = (size.height as i32, size.width as i32);
        let count = height + width - 1;
        let diagonal = |index: i32| {
            let column =
                |row| if index < count { index - (height - 1) + row } else { index - count - row };
            (0..height).filter_map(|row| size.cell(Offset::new(row, column(row)))).collect()
        };
        self.sets((0..2 * count).map(diagonal), size.height.min(size.width) / 2, span)
    }

    /// The grid cut into boxes of some size, which rows and columns are too.
    pub(super) fn boxes(&mut self, height: i64, width: i64, span: Span) -> Result<List> {
        if height < 1 || width < 1 {
            return Err(Diagnostic::error("empty-box", "a box must be at least 1 by 1")
                .label(span, format!("these are {height} by {width}")));
        }
        let size = self.board.size();
        let height = height.min(size.height.into()) as u32;
        let width = width.min(size.width.into()) as u32;
        let across = size.width.div_ceil(width);
        let one = |index: u32| {
            let (top, left) = (index / across * height, index % across * width);
            let right = size.width.min(left + width);
            let rows = top..size.height.min(top + height);
            rows.flat_map(|row| row * size.width + left..row * size.width + right).collect()
        };
        self.sets((0..across * size.height.div_ceil(height)).map(one), height, span)
    }

    pub(super) fn each_cell(&mut self, cells: &Expr) -> Result<List> {
        let id = self.fixed(cells)?;
        let set = self.peek(id).clone();
        self.afford(set.count() as usize, cells.span)?;
        Ok(set.cells().map(|cell| self.set(CellSet::single(cell)).into()).collect())
    }

    pub(super) fn regions(&mut self, cells: &Expr) -> Result<List> {
        let id = self.fixed(cells)?;
        self.one_board_only = true;
        let mut regions = IndexMap::<_, CellSet>::new();
        let mut words = 0;
        for cell in self.pool.sets()[id].cells() {
            let region = regions.entry(self.board.id(cell)).or_default();
            words -= region.window().1.len();
            region.insert(cell);
            words += region.window().1.len();
            self.afford(words / 8, cells.span)?;
        }
        self.sets(regions.into_values(), 0, cells.span)
    }
}
