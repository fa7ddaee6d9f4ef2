//! Compiled expressions. Constants are folded, `let`s and most lists are gone, and the many ways
//! of wording one test have become one: above all, every test on cells bounds a count.

mod items;
mod logical;

use std::ops::Range;
use std::sync::Arc;

use super::{Case, MarkId, Place, Plane, Sort, TextList};
use crate::board::{Direction, Offset};

pub use items::{Item, Items, Parts, Reduction, SegmentSet};

/// A kind of piece; each member of a family has its own, and a family's are consecutive.
pub type KindId = usize;
/// An index into a model's constant sets of cells.
pub type FixedId = usize;

/// A set of cells.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Cells {
    Fixed(FixedId),
    /// The cells under the pieces of these kinds.
    Kinds(Range<KindId>),
    /// An index into the vars that hold cells.
    Var(usize),
    Trail,
    From,
    To,
    Entered,
    Ahead,
    Moved,
    /// An index into what the move's rule holds for its effects.
    Held(usize),
    /// The piece that the enclosing [`OverPieces`] or [`Item::Each`] with this variable has come to.
    Piece(usize),
    /// The same for a group.
    Group(usize),
    /// The cells whose place in a plane holds this number, which is in the mark's range and is not
    /// 0; or with `None`, any number but 0.
    Marked(Plane, Option<i64>),
    /// Only in the recipe of a fixed set.
    Showing(GlyphTest),
    Drawn(Box<Text>),
    DrawnNumber(Box<Number>),
    At(Box<Number>, Box<Number>),
    Row(Box<Number>),
    Column(Box<Number>),
    First(Box<Cells>),
    Near(Box<Cells>),
    Around(Box<Cells>),
    Shift(Box<Cells>, Box<Number>, Box<Number>),
    Reach(Box<Cells>, Box<Cells>),
    /// The first, and all that steps lead to from it. Each offset may only lead into its own set.
    /// Offsets never wrap, and know no fence: those are in the sets.
    Spread(Box<Cells>, Vec<(Offset, Cells)>),
    /// These three have two operands or more, of which only the last may be fixed.
    Union(Vec<Cells>),
    Intersection(Vec<Cells>),
    Xor(Vec<Cells>),
    /// The second operand is not fixed: that becomes an intersection with its complement.
    Minus(Box<Cells>, Box<Cells>),
    If(Box<Truth>, Box<Cells>, Box<Cells>),
    UnionOf(Items),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum GlyphTest {
    Text(Arc<str>),
    Numbers(i64, i64),
    Characters(char, char),
    /// The cells that are drawn with a fence on this side.
    Fenced(Direction),
    /// The same test on a layer.
    Layer(usize, Box<GlyphTest>),
}

/// A number. No result overflows, and no divisor is zero.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Number {
    Constant(i64),
    /// An index into the vars that hold numbers and truth values.
    Var(usize),
    /// An index into what the move's rule holds for its effects.
    Held(usize),
    /// The number on one place of a mark.
    Mark(MarkId, Place),
    /// The sum of the numbers in a plane, on a set that is not fixed.
    Total(Plane, Cells),
    /// Of the first cell, or -1.
    RowOf(Cells),
    ColumnOf(Cells),
    /// Of the first character, or -1.
    Code(Box<Text>),
    Count(Cells),
    Value(Cells),
    Length(Box<Text>),
    /// Only the last operand may be constant.
    Sum(Vec<Number>),
    /// A constant factor comes second; `-n` is `n * -1`.
    Product(Box<Number>, Box<Number>),
    Quotient(Box<Number>, i64),
    Remainder(Box<Number>, i64),
    Abs(Box<Number>),
    Min(Box<Number>, Box<Number>),
    Max(Box<Number>, Box<Number>),
    If(Box<Truth>, Box<Number>, Box<Number>),
    SumOverPieces(OverPieces<Number>),
    Reduced(Reduction, Items),
}

/// A condition. `Not` is pushed inwards, and never holds an `All`, an `Any` or a `Within`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Truth {
    Constant(bool),
    /// An index into the vars that hold numbers and truth values.
    Var(usize),
    Revisit,
    Not(Box<Truth>),
    All(Vec<Truth>),
    Any(Vec<Truth>),
    /// The number is from the first bound to the second. `i64::MAX` stands for no upper bound, and
    /// the lower bound of a count is never negative.
    Within(Number, i64, i64),
    /// Between two numbers, neither of them constant.
    Less(Box<Number>, Box<Number>),
    Equal(Box<Number>, Box<Number>),
    /// The text is one of the list. `t == "word"` has a list of one.
    Listed(Text, Arc<TextList>),
    /// Some text of the list starts with the text.
    Begins(Text, Arc<TextList>),
    /// Between two texts of which the second is not constant.
    SameText(Text, Text),
    Prefix(Text, Text),
    If(Box<Truth>, Box<Truth>, Box<Truth>),
    AnyPiece(OverPieces<Truth>),
    AnyOf(Items),
    Distinct(Items),
    SameItems(Items, Items),
    /// The links or borders are one group, and each of their ends lies on exactly two of them.
    Loop(Sort, Box<SegmentSet>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Text {
    Constant(Arc<str>),
    Spelled,
    Glyphs(Cells),
    InCase(Case, Box<Text>),
    If(Box<Truth>, Box<Text>, Box<Text>),
}

/// The body of a quantifier over `pieces(KIND)`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct OverPieces<T> {
    pub kinds: Range<KindId>,
    pub variable: usize,
    pub body: Box<T>,
}

/// An expression of any type but a list.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    Cells(Cells),
    Number(Number),
    Truth(Truth),
    Text(Text),
}

/// A borrowed [`Term`], for walks that treat all types alike.
#[derive(Clone, Copy, Debug)]
pub enum TermRef<'a> {
    Cells(&'a Cells),
    Number(&'a Number),
    Truth(&'a Truth),
    Text(&'a Text),
}

bitflags::bitflags! {
    /// The parts of a `Scene`, and of the board, that evaluating a term looks at.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Reads: u16 {
        const KINDS = 1;
        const PIECES = 1 << 1;
        const NUMBER_VARS = 1 << 2;
        const CELL_VARS = 1 << 3;
        const TRAIL = 1 << 4;
        const SPELLED = 1 << 5;
        const FROM = 1 << 6;
        const TO = 1 << 7;
        const ENTERED = 1 << 8;
        const AHEAD = 1 << 9;
        const REVISIT = 1 << 10;
        const GLYPHS = 1 << 11;
        const MOVED = 1 << 12;
        const HELD = 1 << 13;
        const MARKS = 1 << 14;
        const MOVE = Self::FROM.bits() | Self::TO.bits() | Self::ENTERED.bits()
            | Self::AHEAD.bits() | Self::REVISIT.bits();
    }
}

macro_rules! term_type {
    ($($name:ident),*) => {$(
        impl $name {
            pub fn as_term(&self) -> TermRef<'_> {
                TermRef::$name(self)
            }
        }

        impl From<$name> for Term {
            fn from(term: $name) -> Self {
                Self::$name(term)
            }
        }
    )*

    impl Term {
        pub fn as_term(&self) -> TermRef<'_> {
            match self {
                $(Self::$name(term) => term.as_term(),)*
            }
        }
    }

    impl TermRef<'_> {
        pub fn to_term(self) -> Term {
            match self {
                $(Self::$name(term) => term.clone().into(),)*
            }
        }
    }};
}

term_type!(Cells, Number, Truth, Text);

macro_rules! reads {
    ($($name:ident),*) => {$(
        impl $name {
            pub fn reads(&self) -> Reads {
                self.as_term().reads()
            }
        }
    )*};
}

reads!(Cells, Number, Truth);

/// The pattern for every term that has no operands.
macro_rules! leaf {
    () => {
        TermRef::Cells(
            Cells::Fixed(_)
                | Cells::Kinds(_)
                | Cells::Var(_)
                | Cells::Trail
                | Cells::From
                | Cells::To
                | Cells::Entered
                | Cells::Ahead
                | Cells::Moved
                | Cells::Held(_)
                | Cells::Piece(_)
                | Cells::Group(_)
                | Cells::Marked(..)
                | Cells::Showing(_),
        ) | TermRef::Number(
            Number::Constant(_) | Number::Var(_) | Number::Held(_) | Number::Mark(..),
        ) | TermRef::Truth(Truth::Constant(_) | Truth::Var(_) | Truth::Revisit)
            | TermRef::Text(Text::Constant(_) | Text::Spelled)
    };
}

/// The pattern for every operator that looks at nothing but its operands, has no other detail,
/// and cares for no direction on the board.
macro_rules! pure_operator {
    () => {
        TermRef::Cells(
            Cells::Near(_)
                | Cells::Around(_)
                | Cells::Reach(..)
                | Cells::Union(_)
                | Cells::Intersection(_)
                | Cells::Xor(_)
                | Cells::Minus(..)
                | Cells::If(..),
        ) | TermRef::Number(
            Number::Count(_)
                | Number::Length(_)
                | Number::Sum(_)
                | Number::Product(..)
                | Number::Abs(_)
                | Number::Min(..)
                | Number::Max(..)
                | Number::If(..),
        ) | TermRef::Truth(
            Truth::Not(_)
                | Truth::All(_)
                | Truth::Any(_)
                | Truth::Less(..)
                | Truth::Equal(..)
                | Truth::SameText(..)
                | Truth::Prefix(..)
                | Truth::If(..),
        ) | TermRef::Text(Text::If(..))
    };
}

/// The pattern for every term that has lists.
macro_rules! with_lists {
    () => {
        TermRef::Cells(Cells::UnionOf(_))
            | TermRef::Number(Number::Reduced(..))
            | TermRef::Truth(Truth::AnyOf(_) | Truth::Distinct(_) | Truth::SameItems(..))
    };
}

pub(crate) use {leaf, pure_operator, with_lists};

impl<'a> TermRef<'a> {
    /// The direct operands, in order.
    pub fn operands(self) -> smallvec::SmallVec<[Self; 3]> {
        macro_rules! these {
            ($($operand:expr),*) => { smallvec::smallvec![$($operand.as_term()),*] };
        }
        match self {
            Self::Cells(Cells::Union(all) | Cells::Intersection(all) | Cells::Xor(all)) => {
                all.iter().map(Cells::as_term).collect()
            }
            Self::Number(Number::Sum(all)) => all.iter().map(Number::as_term).collect(),
            Self::Truth(Truth::All(all) | Truth::Any(all)) => {
                all.iter().map(Truth::as_term).collect()
            }
            Self::Cells(Cells::First(a) | Cells::Near(a) | Cells::Around(a)) => these![a],
            Self::Cells(Cells::Spread(from, gates)) => [&**from]
                .into_iter()
                .chain(gates.iter().map(|gate| &gate.1))
                .map(Cells::as_term)
                .collect(),
            Self::Number(
                Number::Count(a)
                | Number::Total(_, a)
                | Number::Value(a)
                | Number::RowOf(a)
                | Number::ColumnOf(a),
            )
            | Self::Text(Text::Glyphs(a)) => {
                these![a]
            }
            Self::Cells(Cells::Reach(a, b) | Cells::Minus(a, b)) => these![a, b],
            Self::Cells(Cells::Shift(a, b, c)) => these![a, b, c],
            Self::Cells(Cells::Drawn(a))
            | Self::Number(Number::Length(a) | Number::Code(a))
            | Self::Text(Text::InCase(_, a)) => these![a],
            Self::Cells(Cells::DrawnNumber(a) | Cells::Row(a) | Cells::Column(a))
            | Self::Number(Number::Quotient(a, _) | Number::Remainder(a, _) | Number::Abs(a)) => {
                these![a]
            }
            Self::Cells(Cells::At(a, b))
            | Self::Number(Number::Product(a, b) | Number::Min(a, b) | Number::Max(a, b))
            | Self::Truth(Truth::Less(a, b) | Truth::Equal(a, b)) => these![a, b],
            Self::Cells(Cells::If(a, b, c)) => these![a, b, c],
            Self::Number(Number::If(a, b, c)) => these![a, b, c],
            Self::Truth(Truth::If(a, b, c)) => these![a, b, c],
            Self::Text(Text::If(a, b, c)) => these![a, b, c],
            Self::Number(Number::SumOverPieces(over)) => these![over.body],
            Self::Truth(Truth::AnyPiece(over)) => these![over.body],
            Self::Truth(Truth::Loop(_, sides)) => sides.iter().map(Cells::as_term).collect(),
            Self::Truth(Truth::Not(a)) => these![a],
            Self::Truth(Truth::Within(a, ..)) => these![a],
            Self::Truth(Truth::Listed(a, _) | Truth::Begins(a, _)) => these![a],
            Self::Truth(Truth::SameText(a, b) | Truth::Prefix(a, b)) => these![a, b],
            with_lists!() => self.lists().flat_map(Items::terms).collect(),
            leaf!() => these![],
        }
    }

    /// Visits this term and all inside it.
    pub fn walk(self, visit: &mut impl FnMut(TermRef<'a>)) {
        visit(self);
        for operand in self.operands() {
            operand.walk(visit);
        }
    }

    pub fn reads(self) -> Reads {
        let mut reads = Reads::empty();
        self.walk(&mut |term| reads |= term.reads_itself());
        reads
    }

    /// What it reads apart from its operands.
    #[expect(clippy::unnested_or_patterns, reason = "the macro cannot be nested")]
    pub fn reads_itself(self) -> Reads {
        match self {
            Self::Cells(Cells::Kinds(_)) => Reads::KINDS,
            with_lists!() if self.listed_kinds().is_empty() => Reads::empty(),
            with_lists!()
            | Self::Cells(Cells::Piece(_))
            | Self::Number(Number::SumOverPieces(_))
            | Self::Truth(Truth::AnyPiece(_)) => Reads::PIECES,
            Self::Number(Number::Var(_)) | Self::Truth(Truth::Var(_)) => Reads::NUMBER_VARS,
            Self::Cells(Cells::Var(_)) => Reads::CELL_VARS,
            Self::Cells(Cells::Trail) => Reads::TRAIL,
            Self::Text(Text::Spelled) => Reads::SPELLED,
            Self::Cells(Cells::From) => Reads::FROM,
            Self::Cells(Cells::To) => Reads::TO,
            Self::Cells(Cells::Entered) => Reads::ENTERED,
            Self::Cells(Cells::Ahead) => Reads::AHEAD,
            Self::Cells(Cells::Moved) => Reads::MOVED,
            Self::Cells(Cells::Held(_)) | Self::Number(Number::Held(_)) => Reads::HELD,
            Self::Cells(Cells::Marked(..)) | Self::Number(Number::Mark(..) | Number::Total(..)) => {
                Reads::MARKS
            }
            Self::Truth(Truth::Revisit) => Reads::REVISIT,
            Self::Cells(Cells::Showing(_) | Cells::Drawn(_) | Cells::DrawnNumber(_))
            | Self::Number(Number::Value(_))
            | Self::Text(Text::Glyphs(_)) => Reads::GLYPHS,
            Self::Cells(
                Cells::Fixed(_)
                | Cells::Group(_)
                | Cells::At(..)
                | Cells::Row(_)
                | Cells::Column(_)
                | Cells::First(_)
                | Cells::Shift(..)
                | Cells::Spread(..),
            )
            | Self::Number(
                Number::RowOf(_)
                | Number::ColumnOf(_)
                | Number::Code(_)
                | Number::Constant(_)
                | Number::Quotient(..)
                | Number::Remainder(..),
            )
            | Self::Truth(
                Truth::Constant(_)
                | Truth::Within(..)
                | Truth::Listed(..)
                | Truth::Begins(..)
                | Truth::Loop(..),
            )
            | Self::Text(Text::Constant(_) | Text::InCase(..))
            | pure_operator!() => Reads::empty(),
        }
    }

    pub fn is_constant(self) -> bool {
        matches!(
            self,
            Self::Cells(Cells::Fixed(_))
                | Self::Number(Number::Constant(_))
                | Self::Truth(Truth::Constant(_))
                | Self::Text(Text::Constant(_))
        )
    }
}

impl Text {
    /// The change of case that is made last, if any, and the text that it is made to.
    pub fn without_case(&self) -> (Option<Case>, &Self) {
        if let Self::InCase(case, inner) = self { (Some(*case), inner) } else { (None, self) }
    }
}
