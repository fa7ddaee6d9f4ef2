//! Checks the word after `grid`, `wall` statements, and what each kind of board rules out.

use super::checker::Checker;
use super::expr::{Expr, Scalar, Uses};
use super::sight::{Sight, source};
use super::types::{BORDERS, CELLS};
use crate::board::Topology;
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::tree::{self, Action, Body, Statement, Word};

impl<'a> Checker<'a> {
    /// The file's own `grid` gives the kind of all its boards.
    pub fn choose_topology(&mut self, statements: &[Statement]) {
        let own = statements.iter().find_map(|statement| match &statement.body {
            Body::Grid { topology, .. } => Some((topology.as_ref(), statement.keyword.span)),
            _ => None,
        });
        self.topology = match own {
            Some((Some(word), _)) => (topology(word), word.span),
            Some((None, keyword)) => (Topology::Plain, keyword),
            None => return,
        };
    }

    /// Whether a `grid` statement draws a board of the puzzle's kind.
    pub fn fits_topology(
        &mut self,
        word: Option<&Word>,
        form: &tree::Grid,
        keyword: Span,
    ) -> Option<()> {
        let (own, declared) = self.topology;
        if let Some(word) = word.filter(|word| topology(word) != own) {
            // Without a `grid` that could be read, the puzzle's kind is not known.
            if declared == Span::default() {
                return None;
            }
            return self.fail(
                Diagnostic::error("mixed-boards", format!("this board is `{}`, but the puzzle's first is not", word.text))
                    .label(word.span, "another kind of board")
                    .label(declared, "the puzzle's kind")
                    .help("the kind belongs to the puzzle: give it in the file's own `grid`, and leave it out of levels"),
            );
        }
        if own == Topology::Fenced && !matches!(form, tree::Grid::Block { exact: false, .. }) {
            return self.unsupported(
                "this form of `grid`",
                keyword,
                "draw it between `\"\"\"`, with lines such as `+-+-+`; on any grid, `wall borders(...)` adds fences",
            );
        }
        Some(())
    }

    pub fn has_segments(&mut self, sort: Scalar, used: Span) -> Option<()> {
        match (self.topology.0, sort) {
            (Topology::Wrapped, Scalar::Links) => {
                self.unsupported("links", used, "mark cells, or leave out `wrapped`")
            }
            (Topology::Wrapped, _) => self.unsupported(
                "borders or fences",
                used,
                "make walls of whole cells, or leave out `wrapped`",
            ),
            _ => Some(()),
        }
    }

    pub fn unsupported<T>(&mut self, what: &str, at: Span, help: &str) -> Option<T> {
        let declared = self.topology.1;
        let message = format!("a `{}` board does not support {what}", self.written(declared));
        self.fail(
            Diagnostic::error("not-on-this-board", message)
                .label(at, "not supported")
                .label(declared, "the kind of board")
                .help(help),
        )
    }

    /// Cells, or borders if it mentions any.
    pub fn wall(&mut self, wall: &'a tree::Expr) -> Option<Expr> {
        let term = self.term(wall)?;
        let (ty, sight, user) = if term.uses.contains(Uses::BORDERS) {
            (BORDERS, Sight::Unfenced, "a `wall` that mentions borders")
        } else {
            (CELLS, Sight::Glyphs, "`wall`")
        };
        let term = self.expect(term, &[ty], &user)?;
        self.within_sight(&term, sight, &user)?;
        Some(term.expr)
    }

    /// Fences may follow the walls or the walls the fences, but not both.
    pub fn refuse_circular_walls(&mut self, walls: &[Expr], fences: &[Expr]) {
        let first = |all: &[Expr], uses| {
            all.iter().find(|wall| wall.uses.contains(uses)).map(|wall| source(wall, uses).0.span)
        };
        if let (Some(stopped), Some(walled)) =
            (first(walls, Uses::STOPPED), first(fences, Uses::WALLS))
        {
            self.report(
                Diagnostic::error(
                    "circular-definition",
                    "the walls and the fences depend on each other",
                )
                .label(stopped, "depends on the fences")
                .label(walled, "depends on the walls")
                .help(
                    "`around` and `shift(S, r, c)` ignore fences, and `everywhere` ignores walls",
                ),
            );
        }
    }

    pub fn refuse_rotations(&mut self, statements: &[Statement], fences: &[Expr]) {
        let Some(rotate) = first_verb(statements, "rotate") else { return };
        let help = "write each turn as a picture";
        if self.topology.0 != Topology::Plain {
            self.unsupported::<()>("`rotate`", rotate, help);
        } else if let Some(fence) = fences.first() {
            self.report(
                Diagnostic::error(
                    "not-on-this-board",
                    "a board with fences does not support `rotate`",
                )
                .label(rotate, "not supported")
                .label(fence.span, "makes fences")
                .help(help),
            );
        }
    }
}

fn topology(word: &Word) -> Topology {
    if word.text == "fenced" { Topology::Fenced } else { Topology::Wrapped }
}

/// Where a move first has this verb.
pub fn first_verb(statements: &[Statement], wanted: &str) -> Option<Span> {
    statements.iter().find_map(|statement| match &statement.body {
        Body::Move(tree::Move { action: Action::Motion { verb, .. }, .. })
            if verb.text == wanted =>
        {
            Some(verb.span)
        }
        _ => None,
    })
}
