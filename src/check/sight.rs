//! What an expression may depend on where it stands.

use std::fmt::Display;

use super::checker::Checker;
use super::expr::{Expr, Node, Operation, Type, Uses};
use crate::diagnostic::Diagnostic;
use crate::syntax::tree;

/// How much a place in the file can see, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sight {
    /// The size of the grid: nothing of the board.
    Size,
    /// A `wall`: the board, but not its walls.
    Glyphs,
    /// A `wall` of borders: the board and its walls, but nothing that fences stop.
    Unfenced,
    Constant,
    /// The first value of a `var`: the pieces and the marks too.
    Start,
    State,
    /// The targets of a `jump`: the state and `from`.
    Departure,
    Move,
    /// The move, and `moved`.
    Effect,
}

impl Sight {
    fn hidden(self) -> Uses {
        match self {
            Self::Size => Uses::CHANGING | Uses::BOARD,
            Self::Glyphs => Uses::CHANGING | Uses::WALLS,
            Self::Unfenced => Uses::CHANGING | Uses::STOPPED,
            Self::Constant => Uses::CHANGING,
            Self::Start => Uses::MOVE | Uses::MOVED | Uses::VARS,
            Self::State => Uses::MOVE | Uses::MOVED,
            Self::Departure => Uses::LANDING | Uses::MOVED,
            Self::Move => Uses::MOVED,
            Self::Effect => Uses::empty(),
        }
    }
}

impl<'a> Checker<'a> {
    /// Checks a whole expression of one type. `user` is what needs it, such as "a goal".
    pub fn typed(
        &mut self,
        expr: &'a tree::Expr,
        ty: Type,
        sight: Sight,
        user: &dyn Display,
    ) -> Option<Expr> {
        let term = self.operand(expr, &[ty], user)?;
        self.within_sight(&term, sight, user)?;
        Some(term.expr)
    }

    /// Checks a whole expression of any type.
    pub fn untyped(
        &mut self,
        expr: &'a tree::Expr,
        sight: Sight,
        user: &dyn Display,
    ) -> Option<Expr> {
        let term = self.term(expr)?;
        self.within_sight(&term, sight, user)?;
        self.of_constant_shape(&term, user)?;
        Some(term.expr)
    }

    pub fn within_sight(&mut self, expr: &Expr, sight: Sight, user: &dyn Display) -> Option<()> {
        if expr.uses.intersects(sight.hidden()) {
            return self.out_of_sight(expr, sight, user);
        }
        for path in [Uses::TRAIL, Uses::SPELLED, Uses::ENTERED, Uses::REVISIT] {
            if expr.uses.contains(path) && self.path_uses.iter().all(|(known, _)| *known != path) {
                self.path_uses.push((path, source(expr, path).1.span));
            }
        }
        Some(())
    }

    fn out_of_sight<T>(&mut self, expr: &Expr, sight: Sight, user: &dyn Display) -> Option<T> {
        let (written, cause) = source(expr, sight.hidden());
        let name = self.quoted(cause.span);
        let (diagnostic, remark) = match sight {
            Sight::Start | Sight::State | Sight::Departure | Sight::Move if cause.uses.contains(Uses::MOVED) => (
                Diagnostic::error("outside-effect", format!("`{name}` belongs to effects, so {user} cannot use it"))
                    .help("it is known after `then` and in `after`; a clause has `to`, where the action puts its pieces"),
                "belongs to effects",
            ),
            Sight::Departure => (
                Diagnostic::error(
                    "outside-move",
                    format!("`{name}` is not known until the piece has jumped"),
                )
                .help("the targets of a `jump` can use `from`; test the rest in a `when` clause"),
                "depends on where the piece lands",
            ),
            Sight::Start | Sight::State if cause.uses.contains(Uses::MOVE) => (
                Diagnostic::error(
                    "outside-move",
                    format!("`{name}` belongs to a move, and {user} sees only the state"),
                )
                .help("name a piece instead; only clauses, effects and `prune` see the move"),
                "belongs to a move",
            ),
            Sight::Start => (
                Diagnostic::error("var-sees-var", format!("{user} cannot use the `var` `{name}`"))
                    .help("put the value that they share in a `let`, and start both from that"),
                "a `var`",
            ),
            _ if cause.uses.intersects(Uses::CHANGING) => (
                Diagnostic::error(
                    "not-constant",
                    format!("{user} must be constant, but `{name}` is not"),
                )
                .help("a constant cannot depend on pieces, on marks, on a `var` or on the move"),
                "differs from state to state",
            ),
            Sight::Unfenced if matches!(cause.node, Node::Apply(Operation::Fences, _)) => (
                Diagnostic::error("circular-definition", "a `wall` cannot use `fences`, which it adds to")
                    .help("drawn fences need no `wall`, and several `wall` statements add up"),
                "holds what this `wall` makes",
            ),
            Sight::Unfenced => (
                Diagnostic::error("circular-definition", format!("{user} cannot use `{name}`, which depends on the fences"))
                    .help("`around` and `shift(S, r, c)` ignore fences"),
                "depends on the fences",
            ),
            Sight::Size => (
                Diagnostic::error(
                    "circular-definition",
                    format!("{user} cannot use `{name}`, which depends on the grid"),
                )
                .help("write a number, or a `param` that holds one"),
                "depends on the grid",
            ),
            _ => (
                Diagnostic::error(
                    "circular-definition",
                    format!("{user} cannot use `{name}`, which depends on the walls"),
                )
                .help("`everywhere` is every cell, walls or not"),
                "depends on the walls",
            ),
        };
        self.fail(if written.span == cause.span {
            diagnostic.label(cause.span, remark)
        } else {
            diagnostic.label(written.span, format!("uses `{name}`")).label(cause.span, remark)
        })
    }
}

/// The first name in `expr` that brings in one of `uses`: as it is written there, and the name
/// that `let`s lead to from it.
pub fn source(expr: &Expr, uses: Uses) -> (&Expr, &Expr) {
    let (mut written, mut cause) = (None, expr);
    while let Some(part) = cause.parts().into_iter().find(|part| part.uses.intersects(uses)) {
        let enters_let = match &cause.node {
            Node::Let(body) | Node::Call { body, .. } => std::ptr::eq(part, &raw const **body),
            _ => false,
        };
        written = written.or(enters_let.then_some(cause));
        cause = part;
    }
    (written.unwrap_or(cause), cause)
}
