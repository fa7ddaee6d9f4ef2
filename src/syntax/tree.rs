//! A file as it is written. Names are still text, and every part knows where it stands.

use crate::diagnostic::Span;

/// A name, a keyword, or what stands between quotes, in NFC. The span takes in the quotes.
#[derive(Clone, Debug)]
pub struct Word {
    pub text: String,
    pub span: Span,
}

#[derive(Debug)]
pub struct Statement {
    pub keyword: Word,
    pub body: Body,
    pub span: Span,
}

#[derive(Debug)]
pub enum Body {
    Title(Word),
    Param {
        name: Word,
        value: Expr,
    },
    Let(Definition),
    Var(Var),
    /// `topology` is the word after `grid`, if there is one.
    Grid {
        topology: Option<Word>,
        form: Grid,
    },
    /// The drawing is never [`Grid::Blank`].
    Layer {
        name: Word,
        drawing: Option<Grid>,
    },
    Mark(Mark),
    Wall(Expr),
    Floor(Expr),
    Require {
        condition: Expr,
        message: Option<Word>,
    },
    Piece(Box<Piece>),
    Move(Move),
    After(Vec<Effect>),
    Prune {
        name: Option<Word>,
        condition: Expr,
    },
    Goal(Expr),
    Find(Query),
    /// The number has its sign.
    Expect {
        what: Word,
        number: Option<Word>,
    },
    Level {
        name: Word,
        statements: Vec<Statement>,
    },
    /// Text with a syntax error. `keyword` is the one that seems to be meant, and `names` are
    /// those that it may declare.
    Broken {
        names: Vec<Word>,
    },
}

#[derive(Debug)]
pub struct Definition {
    pub name: Word,
    pub arguments: Vec<Word>,
    pub value: Expr,
}

#[derive(Debug)]
pub struct Var {
    pub name: Word,
    pub range: Option<Expr>,
    pub first: Expr,
}

#[derive(Debug)]
pub struct Mark {
    pub name: Word,
    pub range: Option<Expr>,
    pub places: Expr,
}

#[derive(Debug)]
pub enum Grid {
    /// `inside` lies between the `"""`.
    Block {
        exact: bool,
        inside: Span,
    },
    List(Span),
    Blank {
        height: Expr,
        width: Expr,
    },
}

#[derive(Debug)]
pub struct Query {
    /// `any`, `shortest`, `most`, `least`, `unique`, `all` or `count`.
    pub word: Word,
    /// After the last three: `shortest`, `by` or the `up` of `up to symmetry`.
    pub among: Option<Word>,
    pub operand: Option<Expr>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Piece {
    pub name: Word,
    pub family: Option<Binding>,
    pub shape: Option<Drawing>,
    /// The word that stands in place of a drawing.
    pub rectangle: Option<Span>,
    pub place: Place,
}

#[derive(Debug)]
pub struct Drawing {
    /// What lies between the quotes.
    pub inside: Span,
    /// Whether line ends separate the rows, and not slashes.
    pub block: bool,
    pub span: Span,
}

#[derive(Debug)]
pub enum Place {
    At(Expr),
    AtEach(Expr),
    AtGroups(Span, Expr),
    /// `orientations` is `turned` or `flipped`.
    Anywhere {
        within: Option<Expr>,
        orientations: Option<Word>,
        times: Times,
    },
}

#[derive(Debug)]
pub enum Times {
    Once,
    Any,
    Written(Expr),
}

#[derive(Debug)]
pub struct Move {
    pub name: Option<Word>,
    pub bindings: Vec<Binding>,
    /// [`Action::Stay`] if the move starts with an effect.
    pub action: Action,
    pub clauses: Vec<(Word, Clause)>,
    pub effects: Vec<Effect>,
}

#[derive(Debug)]
pub struct Effect {
    pub keyword: Word,
    pub form: EffectForm,
    pub span: Span,
}

#[derive(Debug)]
pub enum EffectForm {
    Every(Box<Every>),
    Set { set: Vec<(Word, Expr)>, when: Option<Expr> },
    Prune(Expr),
    Repeat { most: Option<Expr>, choices: Vec<Effect> },
}

#[derive(Debug)]
pub struct Every {
    pub action: Action,
    pub bindings: Vec<Binding>,
    pub when: Option<Expr>,
    pub set: Vec<(Word, Expr)>,
}

#[derive(Debug)]
pub enum Action {
    Motion { kinds: Vec<Kind>, verb: Word, motion: Box<Motion> },
    Picture { before: Side, after: Side, aim: Aim },
    Pick(Expr),
    Stay,
}

impl Action {
    /// What a move without a name is called.
    pub fn verb(&self) -> &str {
        match self {
            Self::Motion { verb, .. } => &verb.text,
            Self::Picture { .. } => "picture",
            Self::Pick(_) => "pick",
            Self::Stay => "stay",
        }
    }
}

#[derive(Debug)]
pub enum Aim {
    AnyWay,
    Fixed,
    Toward(Vec<Direction>),
}

/// `robot` or `tile[3]`.
#[derive(Debug)]
pub struct Kind {
    pub name: Word,
    pub member: Option<Expr>,
    pub span: Span,
}

#[derive(Debug)]
pub enum Motion {
    Steps(Steps),
    Jump(Expr),
    /// `pivot` is `None` for `about any`, and `clear` for a swept clearance.
    Rotate {
        turns: Vec<Word>,
        pivot: Option<Offset>,
        clear: Option<Vec<Offset>>,
    },
}

#[derive(Debug)]
pub struct Steps {
    pub directions: Vec<Direction>,
    pub clear: Vec<Offset>,
    pub symmetric: Option<Span>,
    pub until_blocked: bool,
}

#[derive(Debug)]
pub enum Direction {
    Lengthwise(Span),
    Written(Offset),
    Computed(Expr),
}

impl Direction {
    pub fn span(&self) -> Span {
        match self {
            Self::Lengthwise(span)
            | Self::Written(Offset { span, .. })
            | Self::Computed(Expr { span, .. }) => *span,
        }
    }
}

#[derive(Debug)]
pub struct Offset {
    pub row: Expr,
    pub column: Expr,
    pub span: Span,
}

/// One side of a picture: rows, none of them empty, of kinds, which here may be `_` and `?`.
#[derive(Debug)]
pub struct Side {
    pub rows: Vec<Vec<Kind>>,
    pub span: Span,
}

#[derive(Debug)]
pub enum Clause {
    When(Expr),
    Cost(Expr),
    Set(Vec<(Word, Expr)>),
}

/// `x in LIST if CONDITION`.
#[derive(Debug)]
pub struct Binding {
    pub name: Word,
    pub list: Expr,
    pub filter: Option<Expr>,
}

#[derive(Debug)]
pub struct Expr {
    pub form: Form,
    pub span: Span,
}

#[derive(Debug)]
pub enum Form {
    /// `None` if it does not fit.
    Number(Option<u64>),
    Truth(bool),
    Text(String),
    Glyph(String),
    GlyphRange(Box<[Word; 2]>),
    Name(Word),
    Call(Word, Vec<Expr>),
    /// Flat, as a chain is. Each index comes with the span of its brackets.
    Index(Box<Expr>, Vec<(Expr, Span)>),
    Bracketed(Box<Expr>),
    Cell(Box<[Expr; 2]>),
    List(Vec<Expr>),
    Comprehension(Box<Expr>, Vec<Binding>),
    If(Box<[Expr; 3]>),
    Quantified {
        word: Word,
        bindings: Vec<Binding>,
        body: Box<Expr>,
    },
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Chain(Chain),
}

/// Operands joined by operators of one strength. It is flat, so a long chain is no deep tree.
#[derive(Debug)]
pub struct Chain {
    pub strength: Strength,
    pub first: Box<Expr>,
    /// At least one.
    pub rest: Vec<(Word, Expr)>,
}

/// How tightly an operator binds, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strength {
    Or,
    And,
    Comparison,
    Range,
    Union,
    Intersection,
    Addition,
    Product,
}

impl Expr {
    /// The operands of an outermost chain of this strength, or else the expression itself.
    pub fn split(&self, strength: Strength) -> Vec<&Self> {
        match &self.form {
            Form::Chain(chain) if chain.strength == strength => chain.operands().collect(),
            _ => vec![self],
        }
    }
}

impl Chain {
    pub fn operands(&self) -> impl Iterator<Item = &Expr> {
        std::iter::once(&*self.first).chain(self.rest.iter().map(|(_, operand)| operand))
    }
}
