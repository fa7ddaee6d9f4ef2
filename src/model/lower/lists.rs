//! Lists. Most have a length that is known while compiling, and leave only their items in terms.

use std::borrow::Cow;
use std::sync::Arc;

use indexmap::IndexMap;

use super::{Lowered, Lowering, Result};
use crate::board::{Bits, CellSet, Offset};
use crate::check::expr::{Expr, KindRef, Node};
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{
    Cells, Item, Items, Number, Parts, Setting, Term, Text, TextList, Truth, groups,
};

#[derive(Clone, Debug)]
pub(super) enum List {
    Items(Items),
    /// Both ends included; empty if the second is the smaller.
    Range(i64, i64),
    Texts(Arc<TextList>),
}

impl List {
    /// The number of its entries, which are its items unless it is changing.
    pub fn len(&self) -> usize {
        match self {
            Self::Items(items) => items.len(),
            &Self::Range(low, high) => {
                (i128::from(high) - i128::from(low) + 1).clamp(0, i64::MAX.into()) as usize
            }
            Self::Texts(texts) => texts.len(),
        }
    }

    pub fn is_changing(&self) -> bool {
        matches!(self, Self::Items(items) if items.is_changing())
    }

    pub fn require_constant(&self, span: Span) -> Result<()> {
        if self.is_changing() {
            return Err(changing_length().label(span, "the length of this depends on the state"));
        }
        Ok(())
    }
}

pub(super) fn changing_length() -> Diagnostic {
    Diagnostic::error("changing-length", "the length of a list must be constant")
}

impl FromIterator<Item> for List {
    fn from_iter<I: IntoIterator<Item = Item>>(items: I) -> Self {
        let items: Items = items.into_iter().collect();
        let texts = items.iter().map(|item| match item {
            Item::One(Term::Text(Text::Constant(text))) => Some(text),
            _ => None,
        });
        match texts.collect::<Option<TextList>>() {
            Some(texts) if !items.is_empty() => Self::Texts(texts.into()),
            _ => Self::Items(items),
        }
    }
}

impl FromIterator<Term> for List {
    fn from_iter<I: IntoIterator<Item = Term>>(items: I) -> Self {
        items.into_iter().map(Item::One).collect()
    }
}

impl From<Item> for Lowered {
    fn from(item: Item) -> Self {
        match item {
            Item::One(term) => Self::One(term),
            Item::Segments(sides) => Self::Segments(sides),
            Item::List(items) => Self::List(List::Items(items)),
            Item::When(..) | Item::Each(..) => unreachable!("the list has a constant length"),
        }
    }
}

/// The list of some parts. Nothing can capture its variable, so all such lists have the same.
fn each_of(parts: Parts) -> Item {
    let items = Items::one(parts.part(0));
    Item::Each(parts.into(), 0, items)
}

impl Lowering<'_> {
    /// `replaced` is where the file gives the `param` its own value.
    pub(super) fn setting(&mut self, setting: &Setting, replaced: Span) -> Result<Lowered> {
        Ok(match setting {
            Setting::Number(value) => Number::Constant(*value).into(),
            Setting::Truth(holds) => Truth::Constant(*holds).into(),
            Setting::Text(text) => Text::Constant(Arc::clone(text)).into(),
            Setting::Numbers(values) => {
                Lowered::List(values.iter().map(|&n| Term::from(Number::Constant(n))).collect())
            }
            Setting::Truths(values) => {
                Lowered::List(values.iter().map(|&is| Term::from(Truth::Constant(is))).collect())
            }
            Setting::Texts(texts) => Lowered::List(List::Texts(Arc::clone(texts))),
            Setting::Written(value) => self.lower(value).map_err(|mistake| {
                Diagnostic::error("bad-setting", mistake.message.clone())
                    .label(replaced, "in the value that replaces this")
            })?,
        })
    }

    /// An entry of a list. A list in it is shared, and is paid for when it is put in another.
    pub(super) fn entry(&mut self, list: &List, index: usize) -> Item {
        match list {
            List::Items(items) => {
                if !matches!(items[index], Item::List(_)) {
                    self.charge_for_item(&items[index]);
                }
                items[index].clone()
            }
            List::Range(low, _) => Item::One(Number::Constant(low + index as i64).into()),
            List::Texts(texts) => Item::One(Text::Constant(texts.get(index).into()).into()),
        }
    }

    fn charge_for_item(&mut self, item: &Item) {
        if let Item::One(term) = item {
            return self.charge_for(term.as_term());
        }
        let whole = Items::one(item.clone());
        whole.walk(&mut |_| self.charge(1));
        whole.terms().into_iter().for_each(|term| self.charge_for(term));
    }

    /// The entries of a list of any length, all paid for.
    pub(super) fn entries(&mut self, list: &List, span: Span) -> Result<Vec<Item>> {
        self.afford(list.len(), span)?;
        self.charge(list.len());
        let entry = |index| {
            let entry = self.entry(list, index);
            if let Item::List(_) = entry {
                self.charge_for_item(&entry);
            }
            self.afford(0, span).map(|()| entry)
        };
        (0..list.len()).map(entry).collect()
    }

    /// The items of a list whose length must be constant.
    pub(super) fn items(&mut self, list: &List, span: Span) -> Result<Vec<Lowered>> {
        list.require_constant(span)?;
        Ok(self.entries(list, span)?.into_iter().map(Lowered::from).collect())
    }

    /// The same for a list that holds neither lists nor segments.
    pub(super) fn terms(&mut self, list: &List, span: Span) -> Result<Vec<Term>> {
        Ok(self.items(list, span)?.into_iter().map(Lowered::term).collect())
    }

    pub(super) fn as_item(&mut self, value: Lowered, span: Span) -> Result<Item> {
        Ok(match value {
            Lowered::One(term) => Item::One(term),
            Lowered::Segments(sides) => Item::Segments(sides),
            Lowered::List(list) => Item::List(self.entries(&list, span)?.into_iter().collect()),
        })
    }

    pub(super) fn list_of(&mut self, values: Vec<Lowered>, span: Span) -> Result<List> {
        values.into_iter().map(|value| self.as_item(value, span)).collect()
    }

    pub(super) fn pieces(&mut self, name: &KindRef) -> Result<List> {
        let cases = self.kinds(name)?.into_iter();
        let cases = cases.map(|(chosen, kinds)| (chosen, vec![each_of(Parts::Pieces(kinds))]));
        Ok(cases.flat_map(|(chosen, items)| super::binders::when(chosen, items)).collect())
    }

    pub(super) fn groups(&mut self, whole: &Expr) -> Result<List> {
        let (size, sort) = (self.board.size(), super::segments::sort_of(whole.ty));
        let cells = match self.lower(whole)? {
            Lowered::Segments(sides) if sides.iter().all(|side| side.as_term().is_constant()) => {
                let sides = sides.map(|side| self.peeked(&side));
                self.charge(sides.iter().map(|side| side.count() as usize / 2).sum());
                self.afford(0, whole.span)?;
                let groups = groups::of_segments(size, sort, &sides);
                self.afford(4 * groups.len(), whole.span)?;
                let group = |sides: [_; 4]| Item::Segments(sides.map(|set| self.set(set)).into());
                return Ok(groups.into_iter().map(group).collect());
            }
            Lowered::Segments(sides) => {
                return Ok(List::from_iter([each_of(Parts::SegmentGroups(sort, *sides))]));
            }
            Lowered::One(cells) => cells.cells(),
            Lowered::List(_) => unreachable!("types are checked"),
        };
        let steps = self.joining_steps()?;
        if !cells.as_term().is_constant() {
            return Ok(List::from_iter([each_of(Parts::Groups(cells, steps))]));
        }
        let steps: Vec<_> = steps.iter().map(|(by, gate)| (*by, self.peeked(gate))).collect();
        let cells = self.peeked(&cells);
        self.charge(cells.count() as usize / 2);
        self.afford(0, whole.span)?;
        self.sets(groups::of_cells(size, &cells, &steps).into_iter(), 0, whole.span)
    }

    pub(super) fn peeked(&mut self, constant: &Cells) -> CellSet {
        let Cells::Fixed(id) = *constant else { unreachable!("it is constant") };
        self.peek(id).clone()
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
        Ok(sets.map(|set| Term::from(self.set(set))).collect())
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
        Ok(set.cells().map(|cell| Term::from(self.set(CellSet::single(cell)))).collect())
    }

    pub(super) fn regions(&mut self, cells: &Expr) -> Result<List> {
        let id = self.fixed(cells)?;
        self.one_board_only = true;
        let glyphs = match cells.node {
            Node::Layer(layer) => self.board.layer(layer),
            _ => Cow::Borrowed(self.board),
        };
        let mut regions = IndexMap::<_, CellSet>::new();
        let mut words = 0;
        for cell in self.pool.sets()[id].cells() {
            let region = regions.entry(glyphs.id(cell)).or_default();
            words -= region.window().1.len();
            region.insert(cell);
            words += region.window().1.len();
            self.afford(words / 8, cells.span)?;
        }
        self.sets(regions.into_values(), 0, cells.span)
    }
}
