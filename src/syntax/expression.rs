//! Builds the tree of an expression, with its operators bound by strength.

use std::sync::LazyLock;

use pest::iterators::Pair;
use pest::pratt_parser::{Assoc, Op, PrattParser};

use super::parts::{Parts, Rule};
use super::tree::{Binding, Chain, Expr, Form, Strength, Word};
use crate::diagnostic::Span;

static OPERATORS: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    let infix = |rule| Op::infix(rule, Assoc::Left);
    PrattParser::new()
        .op(infix(Rule::disjunction))
        .op(infix(Rule::conjunction))
        .op(Op::prefix(Rule::kw_not))
        .op(infix(Rule::comparison))
        .op(infix(Rule::dots))
        .op(infix(Rule::union))
        .op(infix(Rule::intersection))
        .op(infix(Rule::addition))
        .op(infix(Rule::product))
        .op(Op::prefix(Rule::minus))
        .op(Op::postfix(Rule::index))
});

impl<'a> Parts<'a> {
    pub(super) fn expr(&mut self) -> Expr {
        let pairs = self.pair().into_inner();
        OPERATORS
            .map_primary(|pair| self.operand(pair))
            .map_prefix(|operator, operand: Expr| {
                let span = self.span_of(&operator).through(operand.span);
                let form =
                    if operator.as_rule() == Rule::kw_not { Form::Not } else { Form::Negate };
                Expr { form: form(Box::new(operand)), span }
            })
            .map_postfix(|list, index| {
                let brackets = self.span_of(&index);
                indexed(list, self.inside(index).next_expr(), brackets)
            })
            .map_infix(|left, operator, right| {
                chained(left, strength(operator.as_rule()), self.word_of(&operator), right)
            })
            .parse(pairs)
    }

    pub(super) fn binding(&mut self) -> Binding {
        let name = self.word();
        self.skip(Rule::kw_in);
        Binding { name, list: self.expr(), filter: self.after(Rule::kw_if, Self::expr) }
    }

    /// Those of a `for`, if one comes next.
    pub(super) fn binders(&mut self) -> Vec<Binding> {
        self.after(Rule::kw_for, |parts| parts.separated(Self::binding)).unwrap_or_default()
    }

    /// The expression after one keyword or mark.
    pub(super) fn next_expr(&mut self) -> Expr {
        self.pair();
        self.expr()
    }

    fn operand(&self, pair: Pair<'a, Rule>) -> Expr {
        let span: Span = self.span_of(&pair);
        let form = match pair.as_rule() {
            Rule::number => Form::Number(pair.as_str().parse().ok()),
            Rule::text => Form::Text(self.word_of(&pair).text),
            Rule::kw_true => Form::Truth(true),
            Rule::kw_false => Form::Truth(false),
            Rule::glyphs => self.inside(pair).glyphs(),
            Rule::brackets => self.inside(pair).brackets(),
            Rule::list => self.inside(pair).list(),
            Rule::reference => self.inside(pair).reference(),
            Rule::choice => self.inside(pair).choice(),
            _ => self.inside(pair).quantified(),
        };
        Expr { form, span }
    }

    fn glyphs(&mut self) -> Form {
        let first = self.word();
        match self.after(Rule::dots, Self::word) {
            Some(last) => Form::GlyphRange(Box::new([first, last])),
            None => Form::Glyph(first.text),
        }
    }

    fn brackets(&mut self) -> Form {
        let first = self.next_expr();
        match self.after(Rule::comma, Self::expr) {
            Some(column) => Form::Cell(Box::new([first, column])),
            None => Form::Bracketed(Box::new(first)),
        }
    }

    fn list(&mut self) -> Form {
        self.skip(Rule::open_square);
        let first = self.optional(Rule::expr, Self::expr);
        match first {
            Some(item) if self.peek() == Some(Rule::kw_for) => {
                Form::Comprehension(Box::new(item), self.binders())
            }
            _ => Form::List(
                first.into_iter().chain(self.remaining(Rule::expr, Self::expr)).collect(),
            ),
        }
    }

    fn reference(&mut self) -> Form {
        let name = self.word();
        match self.peek() {
            None => Form::Name(name),
            Some(_) => Form::Call(name, self.remaining(Rule::expr, Self::expr)),
        }
    }

    fn choice(&mut self) -> Form {
        Form::If(Box::new([self.next_expr(), self.next_expr(), self.next_expr()]))
    }

    fn quantified(&mut self) -> Form {
        let word = self.word();
        let bindings = self.separated(Self::binding);
        Form::Quantified { word, bindings, body: Box::new(self.next_expr()) }
    }
}

fn strength(rule: Rule) -> Strength {
    match rule {
        Rule::disjunction => Strength::Or,
        Rule::conjunction => Strength::And,
        Rule::comparison => Strength::Comparison,
        Rule::dots => Strength::Range,
        Rule::union => Strength::Union,
        Rule::intersection => Strength::Intersection,
        Rule::addition => Strength::Addition,
        _ => Strength::Product,
    }
}

fn indexed(list: Expr, index: Expr, brackets: Span) -> Expr {
    let span = list.span.through(brackets);
    let (list, mut indexes) = match list.form {
        Form::Index(list, indexes) => (list, indexes),
        _ => (Box::new(list), Vec::new()),
    };
    indexes.push((index, brackets));
    Expr { form: Form::Index(list, indexes), span }
}

fn chained(left: Expr, strength: Strength, operator: Word, right: Expr) -> Expr {
    let span = left.span.through(right.span);
    let mut chain = match left.form {
        Form::Chain(chain) if chain.strength == strength => chain,
        _ => Chain { strength, first: Box::new(left), rest: Vec::new() },
    };
    chain.rest.push((operator, right));
    Expr { form: Form::Chain(chain), span }
}
