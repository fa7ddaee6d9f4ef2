//! A checked expression: every name is an index, and every operator has one meaning.

use std::sync::Arc;

use crate::board::Direction;
use crate::diagnostic::Span;

/// The type of an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    One(Scalar),
    /// `None` for a list that is written empty, which goes with lists of any type.
    List(Option<Scalar>),
    /// Lists within lists, two deep or more, and what the innermost hold if any is not empty.
    Nested(Option<Scalar>, u8),
}

/// A type that is not a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Number,
    Truth,
    Text,
    Cells,
    Direction,
    /// A set of the sides of cells.
    Borders,
    /// A set of lines between the centres of neighbours.
    Links,
}

bitflags::bitflags! {
    /// What an expression mentions, directly or through `let`s, `param`s and bound variables.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Uses: u16 {
        /// A kind, `free` or `pieces`.
        const PIECES = 1;
        const VARS = 1 << 1;
        /// `trail` or `revisit`.
        const TRAIL = 1 << 2;
        const SPELLED = 1 << 3;
        /// `from`, `to`, `entered`, `ahead` or `revisit`.
        const MOVE = 1 << 4;
        const ENTERED = 1 << 5;
        /// A variable of an enclosing quantifier, `let` call or family.
        const BOUND = 1 << 6;
        /// The size, glyphs or walls of the board.
        const BOARD = 1 << 7;
        /// `walls`, `board` or `free`.
        const WALLS = 1 << 8;
        /// A name of the move other than `from`.
        const LANDING = 1 << 9;
        const MOVED = 1 << 10;
        /// Whatever fences stop, which a `wall` that takes borders may not use.
        const STOPPED = 1 << 11;
        /// `borders` or `fences`.
        const BORDERS = 1 << 12;
        const REVISIT = 1 << 13;
        const MARKS = 1 << 14;
        /// Anything that keeps an expression from being constant.
        const CHANGING = Self::PIECES.bits() | Self::VARS.bits() | Self::TRAIL.bits()
            | Self::SPELLED.bits() | Self::MOVE.bits() | Self::MOVED.bits() | Self::MARKS.bits();
    }
}

/// Identifies a bound variable. Variables whose scopes nest have different ids.
pub type BoundId = usize;

/// A well-typed expression, at most [`Expr::MAX_DEPTH`] levels deep through its `let`s.
#[derive(Clone, Debug)]
pub struct Expr {
    pub node: Node,
    pub ty: Type,
    pub uses: Uses,
    pub span: Span,
}

impl Expr {
    pub const MAX_DEPTH: usize = 1000;

    /// Its direct parts, in the order in which they are written, and the body of a `let`.
    pub fn parts(&self) -> Vec<&Self> {
        match &self.node {
            Node::Kind(kind) | Node::Pieces(kind) => kind.member.as_deref().into_iter().collect(),
            Node::Let(body) => vec![body],
            Node::Call { arguments, body } => {
                arguments.iter().map(|(_, argument)| argument).chain([&**body]).collect()
            }
            Node::Quantifier { binder, body, .. } => {
                binder.expressions().chain([&**body]).collect()
            }
            Node::Apply(_, operands) => operands.iter().collect(),
            _ => Vec::new(),
        }
    }

    /// What it stands for, if it is the name of a `let`; else itself.
    pub fn unfolded(&self) -> &Self {
        let mut expr = self;
        while let Node::Let(body) = &expr.node {
            expr = body;
        }
        expr
    }
}

/// What an expression is. Indices point into the lists of `Rules`.
#[derive(Clone, Debug)]
pub enum Node {
    Number(i64),
    Truth(bool),
    Direction(Direction),
    /// In NFC, as glyphs are.
    Text(Arc<str>),
    /// `'#'`.
    Glyph(Arc<str>),
    /// `'A'..'Z'`.
    CharacterRange(char, char),
    /// `'1'..'15'`.
    NumberRange(i64, i64),
    Param(usize),
    Var(usize),
    /// The places that hold a number other than 0.
    Mark(usize),
    /// The cells that do not show `.`.
    Layer(usize),
    Bound(BoundId),
    /// The cells under the pieces of some kinds.
    Kind(KindRef),
    /// `pieces(KIND)`, a list whose length depends on the state.
    Pieces(KindRef),
    /// A `let` without arguments; every use shares one body, which has no free bound variable.
    Let(Arc<Expr>),
    /// A call of a `let` with arguments.
    Call {
        arguments: Vec<(BoundId, Expr)>,
        body: Arc<Expr>,
    },
    /// One variable; `all x in A, y in B: C` is two of these, nested.
    Quantifier {
        quantifier: Quantifier,
        binder: Box<Binder>,
        body: Box<Expr>,
    },
    Apply(Operation, Vec<Expr>),
}

/// `x in LIST if CONDITION`.
#[derive(Clone, Debug)]
pub struct Binder {
    pub variable: BoundId,
    pub list: Expr,
    /// Sees the variable.
    pub filter: Option<Expr>,
}

/// A kind, a whole family, or one member of a family.
#[derive(Clone, Debug)]
pub struct KindRef {
    pub kind: usize,
    /// Has the type of the family's items.
    pub member: Option<Box<Expr>>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    All,
    Any,
    Sum,
    /// Of sets of any one sort.
    Union,
    Product,
    Min,
    Max,
    /// Joins the body's lists. `[E for x in A, y in B]` is two of these round the list `[E]`.
    Join,
}

/// An operator or a built-in. Operands are in the order in which they are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    // No operands.
    Everywhere,
    Walls,
    None,
    Board,
    Free,
    Edge,
    Height,
    Width,
    Rows,
    Columns,
    Diagonals,
    Trail,
    Revisit,
    Spelled,
    From,
    To,
    Entered,
    Ahead,
    Moved,
    Fences,

    // Any number of operands, so that a long chain is not a deep tree.
    Or,
    And,
    Union,
    Intersection,
    Xor,
    /// The first set of cells less all the others.
    Difference,
    /// `a - b` on numbers is `Add[a, Negate[b]]`.
    Add,
    /// `+` on lists.
    Join,
    /// `[a, b]`.
    List,

    Not,
    Negate,
    Multiply,
    /// The divisor is constant.
    Divide,
    Remainder,
    /// Both sides have one type, which may be a list.
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    /// `in` between sets of cells.
    Subset,
    /// `in` a list.
    Member,
    Meets,
    /// Condition, then, else. If the branches are lists, their lengths are checked later.
    If,
    /// `A..B` on constant numbers.
    Range,
    /// List, index.
    Item,
    /// `(r, c)`.
    Cell,

    First,
    Row,
    Column,
    /// Of a text or a number.
    Drawn,
    Near,
    Around,
    Shift,
    Reach,
    /// Of cells, a list or [`Node::Pieces`].
    Count,
    Value,
    Glyph,
    /// The second operand is a text or a list of texts.
    Prefix,
    Length,
    /// Of a text or a list of texts.
    Lower,
    Upper,
    Abs,
    Min,
    Max,
    /// These three have constant operands.
    Boxes,
    Cells,
    Regions,

    /// `-d`, `cw(d)` and `ccw(d)`.
    Opposite,
    Clockwise,
    Counterclockwise,
    /// The last operand of these three is a direction or a list of them.
    ShiftToward,
    Ray,
    ReachToward,
    /// Of cells, and perhaps a direction or a list of them.
    Borders,
    Links,
    Ends,
    Loop,
    /// `NAME[v]` and `NAME(S)`. The first operand is a [`Node::Mark`] or a [`Node::Layer`].
    Holding,
    Total,
    RowOf,
    ColumnOf,
    Code,
    /// Of a set of any sort. Its length is constant if its operand is.
    Groups,
    Distinct,
}
