//! Checks an expression: literals, lists, `if` and quantifiers here, names and operators elsewhere.

use super::checker::{Checker, Variable};
use super::expr::{BoundId, Expr, Node, Operation, Quantifier, Scalar, Type, Uses};
use super::mention::{Meaning, Role};
use super::term::{Term, every};
use super::types::{ANY_LIST, CELLS, NUMBER, TEXT, TRUTH};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::tree::{self, Binding, Form, Word};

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
            Form::Index(name, index) => self.indexed(name, index, span),
            Form::Bracketed(inner) => self.bracketed(inner, span),
            Form::Cell(sides) => self.cell(sides, span),
            Form::List(items) => self.list(items, span),
            Form::If(parts) => self.choice(parts, span),
            Form::Quantified { word, bindings, body } => {
                self.quantified(word, bindings, body, span)
            }
            Form::Not(operand) => self.prefixed(Operation::Not, operand, span),
            Form::Negate(operand) => self.prefixed(Operation::Negate, operand, span),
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

    fn too_deep<T>(&mut self, at: Span) -> Option<T> {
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

    fn prefixed(
        &mut self,
        operation: Operation,
        operand: &'a tree::Expr,
        span: Span,
    ) -> Option<Term> {
        let (ty, user) = match (operation, &operand.form) {
            (Operation::Not, _) => (TRUTH, "what follows `not`"),
            (_, Form::Number(digits)) => {
                return self.number(digits.map(|digits| -i128::from(digits)), span);
            }
            _ => (NUMBER, "`-`"),
        };
        Some(Term::apply(operation, vec![self.operand(operand, &[ty], &user)?], ty, span))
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

    fn list(&mut self, items: &'a [tree::Expr], span: Span) -> Option<Term> {
        let items = every(items.iter().map(|item| self.term(item)))?;
        let ty = match items.first().map(|first| (first.ty, first.span)) {
            None => ANY_LIST,
            Some((Type::One(scalar), _)) => Type::List(Some(scalar)),
            Some((Type::List(_) | Type::Nested(..), first)) => {
                return self.fail(
                    Diagnostic::error("nested-list", "a list cannot hold lists")
                        .label(first, "a list")
                        .help("`+` joins lists into one, and `(row, column)` is a cell"),
                );
            }
        };
        if let Some(odd) = items.iter().find(|item| item.ty != items[0].ty) {
            return self.disagree(
                "the items of a list must have one type".to_owned(),
                &items[0],
                odd,
            );
        }
        let mut list = Term::apply(Operation::List, items, ty, span);
        if (list.uses - Uses::BOARD).is_empty() && list.measure.depth <= 2 {
            // A list of literals is data: naming it many times repeats no work.
            list.measure.size = 1;
        }
        Some(list)
    }

    fn choice(
        &mut self,
        [condition, then, otherwise]: &'a [tree::Expr; 3],
        span: Span,
    ) -> Option<Term> {
        let condition = self.operand(condition, &[TRUTH], &"the condition of `if`");
        let (then, otherwise) = (self.term(then), self.term(otherwise));
        let (then, otherwise) = (then?, otherwise?);
        let Some(ty) = then.ty.shared_with(otherwise.ty) else {
            return self.disagree(
                "`then` and `else` must give one type".to_owned(),
                &then,
                &otherwise,
            );
        };
        Some(Term::apply(Operation::If, vec![condition?, then, otherwise], ty, span))
    }

    fn quantified(
        &mut self,
        word: &Word,
        bindings: &'a [Binding],
        body: &'a tree::Expr,
        span: Span,
    ) -> Option<Term> {
        let (quantifier, ty) = match &*word.text {
            "all" => (Quantifier::All, TRUTH),
            "any" => (Quantifier::Any, TRUTH),
            _ => (Quantifier::Sum, NUMBER),
        };
        let Some((Binding { name, list }, inner)) = bindings.split_first() else {
            return self.operand(
                body,
                &[ty],
                &format_args!("what follows the `:` of `{}`", word.text),
            );
        };
        let list = self.collection(list, &[ANY_LIST], &format_args!("`{}`", word.text));
        let item = list.as_ref().and_then(|list| self.item_type(list));
        let variable =
            self.bind(name, item, list.as_ref().map_or(Uses::empty(), |list| list.uses))?;
        let body = self.deeper(span, |checker| checker.quantified(word, inner, body, span));
        self.unbind(1);
        let (list, body, _) = (list?, body?, item?);
        let parts = list.measure.with(body.measure.closing(variable));
        let node = Node::Quantifier {
            quantifier,
            binder: Box::new(super::expr::Binder { variable, list: list.expr, filter: None }),
            body: Box::new(body.expr),
        };
        Some(Term::new(node, ty, span, parts))
    }

    pub fn item_type(&mut self, list: &Expr) -> Option<Type> {
        self.known_items(list.ty, list.span).map(Type::One)
    }

    fn known_items(&mut self, list: Type, span: Span) -> Option<Scalar> {
        match list {
            Type::List(Some(items)) => Some(items),
            _ => self.fail(
                Diagnostic::error(
                    "empty-list",
                    "this list is always empty, so it has no item to take",
                )
                .label(span, "empty")
                .help("put an item in it; a list that is filled from outside is a `param`"),
            ),
        }
    }

    /// Brings a variable into scope until [`Self::unbind`].
    pub fn bind(&mut self, name: &'a Word, ty: Option<Type>, uses: Uses) -> Option<BoundId> {
        if self.scope.len() >= Expr::MAX_DEPTH {
            return self.too_deep(name.span);
        }
        let id = self.next_variable;
        self.next_variable += 1;
        self.scope.push(Variable { name, id, ty, uses: uses | Uses::BOUND, used: false });
        self.note(name.span, Meaning::Declared { role: Role::Variable, at: name.span, ty });
        Some(id)
    }

    pub fn unbind(&mut self, count: usize) {
        for variable in self.scope.split_off(self.scope.len() - count) {
            if !variable.used {
                self.warn_unused(variable.name, Role::Variable);
            }
        }
    }
}

fn literal(node: Node, ty: Type, span: Span) -> Term {
    Term::leaf(node, ty, span, Uses::empty())
}

pub fn number_too_large(span: Span) -> Diagnostic {
    Diagnostic::error("number-too-large", "this number does not fit in 64 bits")
        .label(span, "too large")
        .help(format!("numbers run from {} to {}", i64::MIN, i64::MAX))
}
