//! Warns of `value` on what the solver places, since it sums the glyphs that are printed there.
//!
//! That may be meant, as in a puzzle that picks among printed numbers. So the warning is for marks
//! and pieces that have numbers of their own, and for any others where no number is printed.

use hashbrown::HashMap;

use super::expr::{BoundId, Expr, Node, Operation};
use super::rules::{Grid, Place, Rules};
use super::types::NUMBERS;
use crate::diagnostic::Diagnostic;

pub fn warnings(rules: &Rules) -> Vec<Diagnostic> {
    let mut search =
        Search { rules, lets: HashMap::new(), bound: HashMap::new(), prints: None, found: vec![] };
    let lays = rules.pieces.iter().any(|piece| matches!(piece.place, Place::Anywhere { .. }));
    if lays || !rules.marks.is_empty() {
        rules.expressions_outside_pieces().into_iter().for_each(|expr| _ = search.visit(expr));
    }
    search.found
}

/// The mark or the kind whose places a set is made of.
#[derive(Clone, Copy)]
enum Placed {
    Mark(usize),
    Kind(usize),
}

struct Search<'a> {
    rules: &'a Rules,
    lets: HashMap<*const Expr, Option<Placed>>,
    bound: HashMap<BoundId, Placed>,
    /// Whether some grid of the file shows a number, once that has been asked.
    prints: Option<bool>,
    found: Vec<Diagnostic>,
}

impl Search<'_> {
    fn visit(&mut self, expr: &Expr) -> Option<Placed> {
        use Operation as Op;
        match &expr.node {
            Node::Let(body) => {
                let known = self.lets.get(&(&raw const **body)).copied();
                let placed = known.unwrap_or_else(|| self.visit(body));
                self.lets.insert(&raw const **body, placed);
                return placed;
            }
            Node::Call { arguments, body } => {
                for (variable, argument) in arguments {
                    let placed = self.visit(argument);
                    self.bound.extend(placed.map(|placed| (*variable, placed)));
                }
                return self.visit(body);
            }
            _ => {}
        }
        let parts: Vec<_> = expr.parts().into_iter().map(|part| self.visit(part)).collect();
        match &expr.node {
            Node::Mark(mark) => Some(Placed::Mark(*mark)),
            Node::Kind(name) => self.supplies(name.kind).next().map(|_| Placed::Kind(name.kind)),
            Node::Bound(variable) => self.bound.get(variable).copied(),
            Node::Apply(Op::Union | Op::Intersection, _) => parts.into_iter().flatten().next(),
            Node::Apply(Op::Difference | Op::Holding, _) => parts[0],
            Node::Apply(Op::Value, _) => {
                let warning = self.warning(expr, parts[0]?);
                self.found.extend(warning);
                None
            }
            _ => None,
        }
    }

    fn supplies(&self, kind: usize) -> impl Iterator<Item = &super::rules::Piece> {
        let own = self.rules.pieces.iter().filter(move |piece| piece.kind == kind);
        own.filter(|piece| matches!(piece.place, Place::Anywhere { .. }))
    }

    fn prints_numbers(&mut self) -> bool {
        let mut levels = [&self.rules.own].into_iter().chain(&self.rules.levels);
        *self.prints.get_or_insert_with(|| {
            levels.any(|level| match &level.grid {
                Grid::Drawn { board, .. } => {
                    board.showing_numbers(i64::MIN, i64::MAX) != <_>::default()
                }
                Grid::Blank { .. } => false,
            })
        })
    }

    fn warning(&mut self, value: &Expr, placed: Placed) -> Option<Diagnostic> {
        let (is_numbered, name, help) = match placed {
            Placed::Mark(mark) => {
                let mark = &self.rules.marks[mark];
                let help =
                    format!("`{}(S)` is the sum of the numbers that it puts on `S`", mark.name);
                (mark.range.is_some(), &mark.name, help)
            }
            // Pieces that move are there to visit the glyphs, on this board or another.
            Placed::Kind(_) if !self.rules.moves.is_empty() => return None,
            Placed::Kind(kind) => {
                let mut families = self.supplies(kind).filter_map(|piece| piece.family.as_ref());
                let help = "to have numbers found, write `mark digit in 1..9 on board`, and add them with `digit(S)`";
                let is_numbered = families.any(|family| family.list.ty == NUMBERS);
                (is_numbered, &self.rules.kinds[kind].name, help.to_owned())
            }
        };
        (is_numbered || !self.prints_numbers()).then(|| {
            let message =
                format!("`value` sums the glyphs of the grid, not what `{name}` puts there");
            Diagnostic::warning("value-of-placed", message)
                .label(value.span, "reads only what is printed")
                .help(help)
        })
    }
}
