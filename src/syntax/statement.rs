//! Builds the tree of each statement but `move`.

use super::parts::{Parts, Rule};
use super::tree::{
    Body, Definition, Drawing, Grid, Mark, Piece, Place, Query, Statement, Times, Var, Word,
};
use crate::diagnostic::Span;

impl Parts<'_> {
    /// The statements up to the end of the file or of the level.
    pub(super) fn statements(&mut self) -> Vec<Statement> {
        let mut statements = Vec::new();
        while !matches!(self.peek(), None | Some(Rule::EOI | Rule::close_curly)) {
            statements.push(self.statement());
        }
        statements
    }

    pub(super) fn statement(&mut self) -> Statement {
        let rule = self.peek();
        self.nested(|parts, span| Statement { keyword: parts.word(), body: parts.body(rule), span })
    }

    fn body(&mut self, rule: Option<Rule>) -> Body {
        match rule {
            Some(Rule::title) => Body::Title(self.word()),
            Some(Rule::param) => Body::Param { name: self.word(), value: self.next_expr() },
            Some(Rule::definition) => Body::Let(self.definition()),
            Some(Rule::var) => Body::Var(Var {
                name: self.word(),
                range: self.after(Rule::kw_in, Self::expr),
                first: self.next_expr(),
            }),
            Some(Rule::grid) => Body::Grid {
                topology: matches!(self.peek(), Some(Rule::kw_fenced | Rule::kw_wrapped))
                    .then(|| self.word()),
                form: self.grid(),
            },
            Some(Rule::layer) => {
                Body::Layer { name: self.word(), drawing: self.peek().map(|_| self.grid()) }
            }
            Some(Rule::marking) => Body::Mark(Mark {
                name: self.word(),
                range: self.after(Rule::kw_in, Self::expr),
                places: self.next_expr(),
            }),
            Some(Rule::wall) => Body::Wall(self.expr()),
            Some(Rule::floor) => Body::Floor(self.expr()),
            Some(Rule::require) => Body::Require {
                condition: self.expr(),
                message: self.optional(Rule::text, Self::word),
            },
            Some(Rule::piece) => Body::Piece(Box::new(self.piece())),
            Some(Rule::movement) => Body::Move(self.movement()),
            Some(Rule::after) => Body::After(self.effects()),
            Some(Rule::prune) => Body::Prune { name: self.label(), condition: self.expr() },
            Some(Rule::goal) => Body::Goal(self.expr()),
            Some(Rule::find) => Body::Find(self.query()),
            Some(Rule::expect) => Body::Expect { what: self.word(), number: self.signed_number() },
            _ => {
                let name = self.word();
                self.skip(Rule::open_curly);
                Body::Level { name, statements: self.statements() }
            }
        }
    }

    fn label(&mut self) -> Option<Word> {
        let name = self.optional(Rule::name, Self::word);
        self.skip(Rule::colon);
        name
    }

    fn definition(&mut self) -> Definition {
        let name = self.word();
        let arguments = self.after(Rule::open_round, |parts| parts.separated(Self::word));
        self.skip(Rule::close_round);
        Definition { name, arguments: arguments.unwrap_or_default(), value: self.next_expr() }
    }

    fn grid(&mut self) -> Grid {
        let exact = self.skip(Rule::kw_exact);
        if let Some(block) = self.take(Rule::block) {
            Grid::Block { exact, inside: unquoted(block, 3) }
        } else if let Some(list) = self.take(Rule::row_list) {
            Grid::List(list)
        } else {
            Grid::Blank { height: self.expr(), width: self.next_expr() }
        }
    }

    fn piece(&mut self) -> Piece {
        let name = self.word();
        let family = self.after(Rule::open_square, Self::binding);
        self.skip(Rule::close_square);
        let (has_shape, rectangle) = (self.skip(Rule::kw_shape), self.take(Rule::kw_rectangle));
        let shape = (has_shape && rectangle.is_none()).then(|| {
            let block = self.peek() == Some(Rule::block);
            let span = self.word().span;
            Drawing { inside: unquoted(span, if block { 3 } else { 1 }), block, span }
        });
        Piece { name, family, shape, rectangle, place: self.place() }
    }

    fn place(&mut self) -> Place {
        if self.skip(Rule::kw_anywhere) {
            let within = self.after(Rule::kw_in, Self::expr);
            let orientations = matches!(self.peek(), Some(Rule::kw_turned | Rule::kw_flipped));
            let orientations = orientations.then(|| self.word());
            let times = self.after(Rule::kw_times, |parts| {
                parts.optional(Rule::expr, Self::expr).map_or(Times::Any, Times::Written)
            });
            return Place::Anywhere { within, orientations, times: times.unwrap_or(Times::Once) };
        }
        self.skip(Rule::kw_at);
        if self.skip(Rule::kw_each) {
            Place::AtEach(self.expr())
        } else if let Some(groups) = self.take(Rule::kw_groups) {
            Place::AtGroups(groups, self.expr())
        } else {
            Place::At(self.expr())
        }
    }

    pub(super) fn query(&mut self) -> Query {
        let word = self.word();
        let among = matches!(self.peek(), Some(Rule::kw_shortest | Rule::kw_by | Rule::kw_up));
        let among = among.then(|| self.word());
        let operand = self.optional(Rule::expr, Self::expr);
        let last = (self.after(Rule::kw_to, Self::word).map(|symmetry| symmetry.span))
            .or(operand.as_ref().map(|operand| operand.span))
            .or(among.as_ref().map(|among| among.span));
        Query { span: word.span.through(last.unwrap_or(word.span)), word, among, operand }
    }

    fn signed_number(&mut self) -> Option<Word> {
        let sign = self.take(Rule::minus);
        let digits = self.optional(Rule::number, Self::word)?;
        Some(match sign {
            Some(sign) => {
                Word { text: format!("-{}", digits.text), span: sign.through(digits.span) }
            }
            None => digits,
        })
    }
}

fn unquoted(span: Span, quotes: usize) -> Span {
    Span { start: span.start + quotes, end: span.end - quotes, ..span }
}
