//! Checks an expression: literals and `if` here, names, operators, lists and binders elsewhere.

use super::checker::Checker;
use super::expr::{Expr, Node, Operation, Type, Uses};
use super::term::Term;
use super::types::{CELLS, DIRECTION, NUMBER, TEXT, TRUTH};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::tree::{self, Form, Word};

/// The most parts that an expression may have with its `let`s written out.
const MAX_SIZE: usize = 2_000_000;

impl<'a> Checker<'a> {
    pub fn term(&mut self, expr: &'a tree::Expr) -> Option<Term> {
        self.count_expansion(expr.span)?;
        let term = self.deeper(expr.span, |checker| checker.form(expr))?;
        self.within_limits(term)
    }

    fn form(&mut self, expr: &'a tree::Expr) -> Option<Term> {
        let span = expr.span;
        match &expr.form {
            Form::Name(name) => self.name(name),
            Form::Call(name, arguments) => self.call(name, arguments, span),
            Form::Index(list, indexes) => self.indexed(list, indexes),
            Form::Bracketed(inner) => self.bracketed(inner, span),
            Form::Cell(sides) => self.cell(sides, span),
            Form::List(items) => self.list(items, span),
            Form::Comprehension(item, bindings) => self.comprehension(item, bindings, span),
            Form::If(parts) => self.choice(parts, span),
            Form::Quantified { word, bindings, body } => {
                self.quantified(word, bindings, body, span)
            }
            Form::Not(operand) => {
                let operand = self.operand(operand, &[TRUTH], &"what follows `not`")?;
                Some(Term::apply(Operation::Not, vec![operand], TRUTH, span))
            }
            Form::Negate(operand) => self.negated(operand, span),
            Form::Chain(chain) => self.chain(chain, span),
            Form::Number(digits) => self.number(digits.map(i128::from), span),
            Form::Truth(truth) => Some(literal(Node::Truth(*truth), TRUTH, span)),
            Form::Text(text) => Some(literal(Node::Text(text.as_str().into()), TEXT, span)),
            Form::Glyph(glyph) => self.glyph(glyph, span),
            Form::GlyphRange(ends) => self.glyph_range(ends, span),
        }
    }

    /// Guards the stack: every recursion of the checker passes through here.
    pub fn deeper<T>(&mut self, at: Span, check: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.depth >= Expr::MAX_DEPTH {
            return self.too_deep(at);
        }
        self.depth += 1;
        let checked = check(self);
        self.depth -= 1;
        checked
    }

    pub fn within_limits(&mut self, term: Term) -> Option<Term> {
        if term.measure.depth > Expr::MAX_DEPTH {
            self.too_deep(term.span)
        } else if term.measure.size > MAX_SIZE {
            self.too_large(
                term.span,
                "this has more than 2,000,000 parts once each `let` is written out",
            )
        } else {
            Some(term)
        }
    }

    pub fn too_deep<T>(&mut self, at: Span) -> Option<T> {
        let message = format!(
            "this is more than {} levels deep once each `let` is written out",
            Expr::MAX_DEPTH
        );
        self.past_limit(Diagnostic::error("too-deep", message).label(at, "too deep"))
    }

    pub fn too_large<T>(&mut self, at: Span, message: &str) -> Option<T> {
        self.past_limit(Diagnostic::error("too-large", message).label(at, "too large"))
    }

    /// A limit is reported once, however many places pass it.
    fn past_limit<T>(&mut self, diagnostic: Diagnostic) -> Option<T> {
        if self.diagnostics.iter().all(|old| old.code != diagnostic.code) {
            self.report(diagnostic.help("a list with `all`, `any` or `sum` says the same in less"));
        }
        None
    }

    fn bracketed(&mut self, inner: &'a tree::Expr, span: Span) -> Option<Term> {
        let mut term = self.term(inner)?;
        term.expr.span = span;
        Some(term)
    }

    fn number(&mut self, value: Option<i128>, span: Span) -> Option<Term> {
        match value.and_then(|value| i64::try_from(value).ok()) {
            Some(number) => Some(literal(Node::Number(number), NUMBER, span)),
            None => self.fail(number_too_large(span)),
        }
    }

    fn negated(&mut self, operand: &'a tree::Expr, span: Span) -> Option<Term> {
        if let Form::Number(digits) = operand.form {
            return self.number(digits.map(|digits| -i128::from(digits)), span);
        }
        let operand = self.operand(operand, &[NUMBER, DIRECTION], &"`-`")?;
        let ty = operand.ty;
        let operation = if ty == NUMBER { Operation::Negate } else { Operation::Opposite };
        Some(Term::apply(operation, vec![operand], ty, span))
    }

    fn glyph(&mut self, glyph: &str, span: Span) -> Option<Term> {
        if glyph.is_empty() {
            return self.fail(
                Diagnostic::error("empty-glyph", "there is no glyph between these quotes")
                    .label(span, "empty")
                    .help("`none` is no cell, `' '` the cells that show a space, and `\"\"` empty text"),
            );
        }
        Some(Term::leaf(Node::Glyph(glyph.into()), CELLS, span, Uses::BOARD))
    }

    fn glyph_range(&mut self, [low, high]: &[Word; 2], span: Span) -> Option<Term> {
        let number =
            |end: &Word| end.text.parse::<i64>().ok().filter(|_| !end.text.starts_with('+'));
        let (node, backwards) = if let (Some(low), Some(high)) = (number(low), number(high)) {
            (Node::NumberRange(low, high), low > high)
        } else if let (Ok(low), Ok(high)) = (low.text.parse::<char>(), high.text.parse::<char>()) {
            (Node::CharacterRange(low, high), low > high)
        } else {
            return self.fail(
                Diagnostic::error(
                    "glyph-range",
                    "the ends of a glyph range must be two numbers or two single characters",
                )
                .label(span, "not a range")
                .help("write `'A'..'Z'` or `'1'..'15'`, or join glyphs with `|`"),
            );
        };
        if backwards {
            let turned = format!("{}..{}", self.written(high.span), self.written(low.span));
            return self.fail(
                Diagnostic::error("glyph-range", "this range of glyphs runs backwards")
                    .label(span, "holds no glyph")
                    .help(format!("write {turned}"))
                    .fix(span, turned),
            );
        }
        Some(Term::leaf(node, CELLS, span, Uses::BOARD))
    }

    fn cell(&mut self, [row, column]: &'a [tree::Expr; 2], span: Span) -> Option<Term> {
        let row = self.operand(row, &[NUMBER], &"the row of a cell");
        let column = self.operand(column, &[NUMBER], &"the column of a cell");
        Some(Term::apply(Operation::Cell, vec![row?, column?], CELLS, span).also_using(Uses::BOARD))
    }

    fn choice(
        &mut self,
        [condition, then, otherwise]: &'a [tree::Expr; 3],
        span: Span,
    ) -> Option<Term> {
        let condition = self.operand(condition, &[TRUTH], &"the condition of `if`");
        let (then, otherwise) = (self.term(then), self.term(otherwise));
        let (then, otherwise) = self.of_one_sort(then?, otherwise?);
        let Some(ty) = then.ty.shared_with(otherwise.ty) else {
            return self.disagree(
                "`then` and `else` must give one type".to_owned(),
                &then,
                &otherwise,
            );
        };
        for branch in [&then, &otherwise] {
            self.of_constant_shape(branch, &"`if`")?;
        }
        Some(Term::apply(Operation::If, vec![condition?, then, otherwise], ty, span))
    }
}

pub fn literal(node: Node, ty: Type, span: Span) -> Term {
    Term::leaf(node, ty, span, Uses::empty())
}

pub fn number_too_large(span: Span) -> Diagnostic {
    Diagnostic::error("number-too-large", "this number does not fit in 64 bits")
        .label(span, "too large")
        .help(format!("numbers run from {} to {}", i64::MIN, i64::MAX))
}
