//! A checked file. It says nothing that depends on the board or on the values of `param`s.

use std::sync::Arc;

use num_bigint::BigUint;

use super::expr::{Binder, Expr, KindRef, Type};
use crate::board::read::Style;
use crate::board::{Board, Offset, Topology};
use crate::diagnostic::Span;

/// Everything that a file declares, in source order, with no definition that depends on itself.
#[derive(Clone, Debug)]
pub struct Rules {
    pub title: Option<String>,
    pub params: Vec<Param>,
    pub vars: Vec<Var>,
    pub marks: Vec<Mark>,
    /// The name of each layer. Levels have the drawings.
    pub layers: Vec<String>,
    pub kinds: Vec<Kind>,
    pub topology: Topology,
    /// Each gives cells.
    pub walls: Vec<Expr>,
    /// The `wall` statements that give borders.
    pub fences: Vec<Expr>,
    pub floors: Vec<Expr>,
    pub requirements: Vec<Requirement>,
    pub pieces: Vec<Piece>,
    pub moves: Vec<Move>,
    pub after: Vec<Effect>,
    pub prunes: Vec<Prune>,
    pub goals: Vec<Goal>,
    /// The file's own board, query and expectations.
    pub own: Level,
    pub levels: Vec<Level>,
}

/// One thing to solve, with what it inherits filled in.
#[derive(Clone, Debug)]
pub struct Level {
    /// Empty for the file's own.
    pub name: String,
    pub grid: Grid,
    /// One for each of the puzzle's; `None` where it is all `.`.
    pub layers: Vec<Option<Layer>>,
    /// The `param`s that it replaces, with constants of their types.
    pub params: Vec<(usize, Expr)>,
    pub query: Query,
    /// Where the query is written; the start of the file if it is the default.
    pub query_span: Span,
    pub expectations: Vec<(Expectation, Span)>,
}

#[derive(Clone, Debug)]
pub enum Grid {
    /// `span` is the text that was read: what lies between the `"""`, or the whole list.
    Drawn { board: Arc<Board>, style: Style, span: Span },
    /// Neither side uses the board.
    Blank { height: Expr, width: Expr },
}

/// The drawing of a layer, whose size has yet to be held against the grid's.
#[derive(Clone, Debug)]
pub struct Layer {
    pub board: Arc<Board>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Query {
    Any,
    Shortest,
    Most(Expr),
    Least(Expr),
    /// `all` if `listed`, else `count`.
    Every {
        listed: bool,
        /// `unique`, which is listed, and stops at the second solution.
        unique: bool,
        among: Among,
    },
}

#[derive(Clone, Debug)]
pub enum Among {
    All,
    Shortest,
    By(Expr),
    UpToSymmetry,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expectation {
    Cost(u64),
    Count(BigUint),
    Value(i64),
    Unique,
    Solvable,
    Unsolvable,
}

#[derive(Clone, Debug)]
pub struct Param {
    pub name: String,
    pub ty: Type,
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub struct Var {
    pub name: String,
    /// The constant ends of a number's range; `None` for cells and truth values.
    pub range: Option<(Expr, Expr)>,
    pub first: Expr,
}

/// A `mark` statement. Its expressions are constant.
#[derive(Clone, Debug)]
pub struct Mark {
    pub name: String,
    /// `None` for `0..1`.
    pub range: Option<(Expr, Expr)>,
    /// Cells, links or borders.
    pub places: Expr,
    pub span: Span,
}

/// A `require` statement.
#[derive(Clone, Debug)]
pub struct Requirement {
    /// The statement's own, or else one that quotes the condition.
    pub message: String,
    /// Constant.
    pub condition: Expr,
}

/// A name that `piece` statements declare.
#[derive(Clone, Debug)]
pub struct Kind {
    pub name: String,
    pub span: Span,
}

/// A `piece` statement. Either every statement of a kind has a `family`, or none has.
#[derive(Clone, Debug)]
pub struct Piece {
    pub kind: usize,
    /// Constant. `place` sees its variable.
    pub family: Option<Binder>,
    /// The drawing's cells, at least one, counted from its top left corner.
    pub drawing: Option<Vec<Offset>>,
    /// `shape rectangle`, which has no drawing and is laid `anywhere`.
    pub rectangles: bool,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub enum Place {
    At(Expr),
    AtEach(Expr),
    AtGroups(Expr),
    Anywhere { within: Option<Expr>, orientations: Orientations, times: Times },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Orientations {
    AsDrawn,
    Turned,
    Flipped,
}

#[derive(Clone, Debug)]
pub enum Times {
    Once,
    Exactly(Expr),
    Between(Expr, Expr),
    Any,
}

#[derive(Clone, Debug)]
pub struct Move {
    /// The move's own name, or else that of its action.
    pub name: String,
    pub named: bool,
    /// Those of its `for`, whose lists have constant length.
    pub binders: Vec<Binder>,
    pub action: Action,
    pub when: Option<Expr>,
    pub cost: Option<Expr>,
    /// Each var at most once.
    pub set: Vec<(usize, Expr)>,
    pub effects: Vec<Effect>,
    pub span: Span,
}

#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "a file has few, and most are the large one")]
pub enum Effect {
    /// The action is a bare step, a jump, or a picture that is aimed or has one place.
    Every {
        action: Action,
        binders: Vec<Binder>,
        when: Option<Expr>,
        set: Vec<(usize, Expr)>,
        span: Span,
    },
    Set {
        set: Vec<(usize, Expr)>,
        when: Option<Expr>,
    },
    Prune(Expr),
    /// `most` is constant.
    Repeat {
        most: Option<Expr>,
        choices: Vec<Effect>,
    },
}

/// The members in an action's `kinds` are constant.
#[derive(Clone, Debug)]
pub enum Action {
    /// `clear` and `symmetric` come with exactly one direction, a [`Heading::Written`].
    Shift {
        kinds: Vec<KindRef>,
        gait: Gait,
        directions: Vec<Heading>,
        clear: Vec<OffsetExpr>,
        symmetric: bool,
    },
    /// `targets` uses nothing of the move but `from`.
    Jump {
        kinds: Vec<KindRef>,
        targets: Expr,
    },
    /// `pivot` is `None` for `about any`. Where offsets are given, every statement of the kinds
    /// has a drawing and is not `flipped`.
    Rotate {
        kinds: Vec<KindRef>,
        turns: Vec<Turn>,
        pivot: Option<OffsetExpr>,
        clear: Clearance,
    },
    /// Two rectangles of one size, as rows, with `?` at the same places.
    Picture {
        before: Vec<Vec<Pictured>>,
        after: Vec<Vec<Pictured>>,
        aim: Aim,
    },
    Pick(Expr),
    Stay,
}

/// Which ways round a picture applies.
#[derive(Clone, Debug)]
pub enum Aim {
    AnyWay,
    Fixed,
    /// Each is [`Heading::Named`] or [`Heading::Computed`].
    Toward(Vec<Heading>),
}

/// How many steps make one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Gait {
    Step,
    Slide,
    SlideUntilBlocked,
    Wander,
}

/// An item of `DIRECTIONS`. A word such as `orthogonal` becomes several [`Heading::Named`].
#[derive(Clone, Debug)]
pub enum Heading {
    Named(Offset),
    /// A direction or a list of them, of constant length.
    Computed(Expr),
    Lengthwise,
    Written(OffsetExpr),
}

/// `(rows, columns)`, both constant numbers.
#[derive(Clone, Debug)]
pub struct OffsetExpr {
    pub row: Expr,
    pub column: Expr,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    Clockwise,
    Counterclockwise,
}

/// `clear none` is an empty list of offsets.
#[derive(Clone, Debug)]
pub enum Clearance {
    Swept,
    Offsets(Vec<OffsetExpr>),
}

#[derive(Clone, Debug)]
pub enum Pictured {
    Free,
    Anything,
    /// A member does not depend on the state. A whole family stands only on the left.
    Kind(KindRef),
}

/// One rule: a `prune` statement gives one for each side of its outermost `or`s.
#[derive(Clone, Debug)]
pub struct Prune {
    /// The statement's name, or else the text of the condition on one line.
    pub name: String,
    pub condition: Expr,
}

#[derive(Clone, Debug)]
pub struct Goal {
    /// The condition as it is written, on one line.
    pub text: String,
    pub condition: Expr,
}
