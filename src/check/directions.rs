//! Checks the directions of a step or a picture, and explains a direction word that a name hides.

use super::built_ins::{BuiltIn, Rule};
use super::checker::Checker;
use super::expr::{Expr, Node, Operation, Scalar, Type};
use super::expression::literal;
use super::mention::Meaning;
use super::names::{Found, Sought};
use super::rules::Heading;
use super::sight::Sight;
use super::symbols::Declaration;
use super::term::{Term, every};
use super::types::{DIRECTION, DIRECTIONS, HEADINGS};
use crate::board::{Direction, Offset};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::tree::{self, Form};

/// How many parts of a wrong expression are searched for a hidden direction word.
const MOST_SEARCHED: usize = 100;

impl<'a> Checker<'a> {
    /// The items of `DIRECTIONS` after `verb`.
    pub fn headings(
        &mut self,
        items: &'a [tree::Direction],
        verb: &str,
        sight: Sight,
    ) -> Option<Vec<Heading>> {
        let headings = every(items.iter().map(|item| {
            if let Some((built_in, ways)) = direction_word(item) {
                self.note(item.span(), Meaning::BuiltIn(built_in));
                return Some(offsets(ways, sight).into_iter().map(Heading::Named).collect());
            }
            Some(vec![match item {
                tree::Direction::Lengthwise(_) => Heading::Lengthwise,
                tree::Direction::Written(offset) if self.names_direction(&offset.row) => {
                    let inside = self.quoted(offset.row.span.through(offset.column.span));
                    return self.fail(
                        Diagnostic::error(
                            "wrong-type",
                            "an offset is two numbers, but this holds a direction",
                        )
                        .label(offset.span, "read as `(rows, columns)`")
                        .help(format!("leave out the brackets: `{verb} {inside}`")),
                    );
                }
                tree::Direction::Written(offset) => Heading::Written(self.offset(offset)?),
                tree::Direction::Computed(expr) => {
                    Heading::Computed(self.heading(expr, verb, sight)?)
                }
            }])
        }));
        Some(headings?.concat())
    }

    fn names_direction(&self, expr: &tree::Expr) -> bool {
        let Form::Name(name) = &expr.form else { return false };
        matches!(
            self.look_up(&name.text),
            Some(Found::BuiltIn(BuiltIn { rule: Rule::Directions(_), .. }))
        )
    }

    fn heading(&mut self, expr: &'a tree::Expr, verb: &str, sight: Sight) -> Option<Expr> {
        if let Form::Name(name) = &expr.form
            && self.look_up(&name.text).is_none()
        {
            return self.unknown(name, Sought::Direction);
        }
        let term = self.operand(expr, HEADINGS, &format_args!("`{verb}`"))?;
        self.within_sight(&term, sight, &format_args!("the direction of `{verb}`"))?;
        Some(term.expr)
    }

    /// Says so if a direction is `wanted`, and `found` would be one but for a declaration.
    pub fn with_hidden_direction(
        &self,
        diagnostic: Diagnostic,
        found: &Expr,
        wanted: &[Type],
    ) -> Diagnostic {
        let is_directed = |ty: &Type| ty.innermost() == Some(Scalar::Direction);
        if !wanted.iter().any(is_directed) {
            return diagnostic;
        }
        let mut waiting = std::collections::VecDeque::from([found]);
        for _ in 0..MOST_SEARCHED {
            let Some(part) = waiting.pop_front() else { break };
            let mut word = self.written(part.span);
            if let (None, Some(Found::Symbol(_, declaration))) =
                (ways_named(word), self.look_up(word))
                && let Declaration::Param(_, first) | Declaration::Var(_, tree::Var { first, .. }) =
                    declaration
            {
                word = self.written(first.span);
            }
            let declared = match self.look_up(word).filter(|_| ways_named(word).is_some()) {
                Some(Found::Symbol(symbol, _)) => self.symbols[symbol].name.span,
                Some(Found::Variable(place)) => self.scope[place].name.span,
                _ => {
                    waiting.extend(part.parts());
                    continue;
                }
            };
            return diagnostic.label(declared, format!("hides the direction `{word}`")).help(
                format!(
                    "the file declares `{word}`, which hides the direction; give that another name"
                ),
            );
        }
        diagnostic
    }
}

/// An effect takes them as they are listed. A player's choices are offered in pairs of opposites
/// or in reading order, as everywhere else.
fn offsets(ways: &[Direction], sight: Sight) -> Vec<Offset> {
    match sight {
        Sight::State if ways == Direction::ORTHOGONAL => Offset::ORTHOGONAL.to_vec(),
        Sight::State if ways == Direction::DIAGONAL => Offset::DIAGONAL.to_vec(),
        _ => ways.iter().map(|way| way.offset()).collect(),
    }
}

/// The value of a direction word.
pub fn directions(ways: &[Direction], span: Span) -> Term {
    let one = |way: &Direction| literal(Node::Direction(*way), DIRECTION, span);
    match ways {
        [way] => one(way),
        _ => Term::apply(Operation::List, ways.iter().map(one).collect(), DIRECTIONS, span),
    }
}

/// What an item stands for if it is just a direction word, which no declaration hides.
pub fn direction_word(item: &tree::Direction) -> Option<(&'static BuiltIn, &'static [Direction])> {
    let tree::Direction::Computed(tree::Expr { form: Form::Name(word), .. }) = item else {
        return None;
    };
    ways_named(&word.text)
}

pub fn ways_named(word: &str) -> Option<(&'static BuiltIn, &'static [Direction])> {
    let built_in = BuiltIn::named(word)?;
    let Rule::Directions(ways) = built_in.rule else { return None };
    Some((built_in, ways))
}

/// The direction that a point of the compass is.
pub fn compass(point: &str) -> Option<&'static str> {
    let points =
        ["north", "east", "south", "west", "northeast", "southeast", "southwest", "northwest"];
    let place = points.iter().position(|known| *known == point.replace('_', ""))?;
    Some(Direction::ALL[place].name())
}
