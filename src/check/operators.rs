//! Gives each operator its one meaning, from the types of its operands.

use super::checker::Checker;
use super::expr::{Expr, Node, Operation, Type};
use super::sight::Sight;
use super::term::{Term, every};
use super::types::{BORDERS, CELLS, LINKS, NUMBER, NUMBERS, SETS, TEXT, TRUTH};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::tree::{Chain, Form, Strength, Word};

impl<'a> Checker<'a> {
    pub fn chain(&mut self, chain: &'a Chain, span: Span) -> Option<Term> {
        self.unambiguous(chain, span)?;
        let mut operands = every(chain.operands().map(|operand| self.term(operand)))?.into_iter();
        let mut left = operands.next()?;
        for ((operator, _), right) in chain.rest.iter().zip(operands) {
            left = self.binary(left, operator, right)?;
            left = self.within_limits(left)?;
        }
        Some(left)
    }

    /// Refuses the chains that readers would group in different ways.
    fn unambiguous(&mut self, chain: &Chain, span: Span) -> Option<()> {
        match (chain.strength, &chain.rest[..]) {
            (Strength::Comparison, [(first, middle), (second, last), ..]) => {
                let [a, b, c] =
                    [chain.first.span, middle.span, last.span].map(|part| self.quoted(part));
                self.fail(
                    Diagnostic::error("chained-comparison", "comparisons do not chain")
                        .label(second.span, "a second comparison")
                        .label(first.span, "the first")
                        .help(format!(
                            "write `{a} {} {b} and {b} {} {c}`",
                            first.text, second.text
                        )),
                )
            }
            (Strength::Range, [_, (second, _), ..]) => self.fail(
                Diagnostic::error("chained-comparison", "a range has only two ends")
                    .label(second.span, "a second `..`")
                    .help("`+` joins ranges, as in `(1..3) + (7..9)`"),
            ),
            (Strength::Union, rest) => {
                let difference = rest.iter().find_map(|(operator, operand)| {
                    let Form::Chain(inner) = &operand.form else { return None };
                    let (minus, _) = inner.rest.iter().find(|(minus, _)| minus.text == "-")?;
                    Some((operator, operand.span, minus.span))
                });
                let Some((operator, operand, minus)) = difference else { return Some(()) };
                let between = |start, end| self.quoted(Span { start, end, ..span }).trim();
                let (a, b) =
                    (between(span.start, operator.span.start), between(operand.start, minus.start));
                let (c, mark) = (between(minus.end, operand.end), &operator.text);
                self.fail(
                    Diagnostic::error(
                        "needs-brackets",
                        format!(
                            "`a {mark} b - c` needs brackets, because it can be read in two ways"
                        ),
                    )
                    .label(span.through(operand), "which comes first?")
                    .help(format!("write `({a} {mark} {b}) - {c}` or `{a} {mark} ({b} - {c})`")),
                )
            }
            _ => Some(()),
        }
    }

    fn binary(&mut self, left: Term, operator: &Word, right: Term) -> Option<Term> {
        let (left, right) = self.of_one_sort(left, right);
        let set = if SETS.contains(&left.ty) { left.ty } else { CELLS };
        let (operation, operands, result) = match (&*operator.text, left.ty) {
            ("==", _) => return self.equality(Operation::Equal, left, operator, right),
            ("!=", _) => return self.equality(Operation::NotEqual, left, operator, right),
            ("in", _) if !SETS.contains(&right.ty) => {
                return self.membership(left, right);
            }
            ("in", _) => (Operation::Subset, set, TRUTH),
            ("meets", _) => (Operation::Meets, set, TRUTH),
            ("or", _) => (Operation::Or, TRUTH, TRUTH),
            ("and", _) => (Operation::And, TRUTH, TRUTH),
            ("<", _) => (Operation::Less, NUMBER, TRUTH),
            ("<=", _) => (Operation::LessOrEqual, NUMBER, TRUTH),
            (">", _) => (Operation::Greater, NUMBER, TRUTH),
            (">=", _) => (Operation::GreaterOrEqual, NUMBER, TRUTH),
            ("..", _) => (Operation::Range, NUMBER, NUMBERS),
            ("|", _) => (Operation::Union, set, set),
            ("^", _) => (Operation::Xor, set, set),
            ("&", _) => (Operation::Intersection, set, set),
            ("-", CELLS | LINKS | BORDERS) => (Operation::Difference, set, set),
            ("+", list @ (Type::List(_) | Type::Nested(..))) => {
                (Operation::Join, list, list.shared_with(right.ty).unwrap_or(list))
            }
            ("+" | "-", _) => (Operation::Add, NUMBER, NUMBER),
            ("*", _) => (Operation::Multiply, NUMBER, NUMBER),
            ("/", _) => (Operation::Divide, NUMBER, NUMBER),
            _ => (Operation::Remainder, NUMBER, NUMBER),
        };
        self.right_operator(&left, operator, &right)?;
        let side = if operands == TRUTH { "each side of " } else { "" };
        let user = format_args!("{side}`{}`", operator.text);
        let (left, right) =
            (self.expect(left, &[operands], &user), self.expect(right, &[operands], &user));
        let (left, mut right) = (left?, right?);
        match operation {
            Operation::Add if operator.text == "-" => {
                let span = right.span;
                right = Term::apply(Operation::Negate, vec![right], NUMBER, span);
            }
            Operation::Divide | Operation::Remainder => {
                self.within_sight(&right, Sight::Constant, &"a divisor")?;
            }
            Operation::Range => {
                self.within_sight(&left, Sight::Constant, &"the start of a range")?;
                self.within_sight(&right, Sight::Constant, &"the end of a range")?;
            }
            Operation::Meets => self.warn_always_meets(&left, &right),
            _ => {}
        }
        let lengths = left.lengths.with(right.lengths);
        Some(joined(operation, left, right, result).with_lengths(lengths))
    }

    /// Where both operands agree and only the operator is wrong, that is one mistake and not two.
    fn right_operator(&mut self, left: &Expr, operator: &Word, right: &Expr) -> Option<()> {
        let meant = match (&*operator.text, left.ty, right.ty) {
            ("+" | "or", CELLS | LINKS | BORDERS, _) if left.ty == right.ty => "|",
            ("and" | "*", CELLS | LINKS | BORDERS, _) if left.ty == right.ty => "&",
            ("or", TRUTH, CELLS)
                if matches!(left.node, Node::Apply(Operation::Meets | Operation::Subset, _)) =>
            {
                "|"
            }
            ("<=", CELLS, CELLS) => "in",
            ("|", TRUTH, TRUTH) => "or",
            ("&", TRUTH, TRUTH) => "and",
            ("^", TRUTH, TRUTH) => "!=",
            ("|", Type::List(_), Type::List(_)) => "+",
            _ => return Some(()),
        };
        let both = if right.ty == TRUTH { "conditions" } else { right.ty.name() };
        self.fail(
            Diagnostic::error(
                "wrong-operator",
                format!("`{}` does not work on {both}", operator.text),
            )
            .label(operator.span, format!("not for {both}"))
            .help(format!("write `{} {meant} {}`", self.quoted(left.span), self.quoted(right.span)))
            .fix(operator.span, meant),
        )
    }

    fn equality(
        &mut self,
        operation: Operation,
        left: Term,
        operator: &Word,
        right: Term,
    ) -> Option<Term> {
        if left.ty.shared_with(right.ty).is_some() {
            return Some(joined(operation, left, right, TRUTH));
        }
        let mark = &operator.text;
        let message =
            format!("`{mark}` cannot compare {} with {}", left.ty.name(), right.ty.name());
        let (a, b) = (self.quoted(left.span), self.quoted(right.span));
        let help = match (left.ty, right.ty) {
            (_, NUMBER) if matches!(left.node, Node::Mark(_) | Node::Layer(_)) => format!(
                "`{a}(S) {mark} {b}` adds its numbers on `S`, and `{a}[{b}]` is where it has that number"
            ),
            (CELLS, NUMBER) if b == "0" => {
                format!("write `{a} {mark} none` or `count({a}) {mark} 0`")
            }
            (CELLS, NUMBER) => format!(
                "`count({a}) {mark} {b}` counts the cells, and `value({a}) {mark} {b}` adds their glyphs"
            ),
            (CELLS, TEXT)
                if !matches!(left.node, Node::Glyph(_)) && !matches!(right.node, Node::Text(_)) =>
            {
                format!("write `glyph({a}) {mark} {b}`")
            }
            (item, list) if list.item() == Some(item) => {
                format!("`{a} in {b}` asks whether the list holds it")
            }
            _ => return self.disagree(message, &left, &right),
        };
        self.fail(
            Diagnostic::error("wrong-type", message)
                .label(right.span, right.ty.name())
                .label(left.span, left.ty.name())
                .help(help),
        )
    }

    fn membership(&mut self, item: Term, list: Term) -> Option<Term> {
        if item.ty.lists() > 0
            && list.ty.lists() <= item.ty.lists()
            && list.ty.innermost().is_some()
        {
            let (a, b) = (self.quoted(item.span), self.quoted(list.span));
            let message = format!("`in` cannot look for {} in {}", item.ty.name(), list.ty.name());
            return self.fail(
                Diagnostic::error("wrong-type", message)
                    .label(item.span, item.ty.name())
                    .label(list.span, list.ty.name())
                    .help(format!("to ask about each item, write `all x in {a}: x in {b}`")),
            );
        }
        let wanted = [item.ty, item.ty.listed()];
        let wanted = &wanted[usize::from(!SETS.contains(&item.ty))..];
        let list = self.of_type(list, wanted, &format_args!("`{} in`", self.quoted(item.span)))?;
        Some(joined(Operation::Member, item, list, TRUTH))
    }
}

/// Applies an operation, adding to the left operand if that is a longer run of the same one.
fn joined(operation: Operation, mut left: Term, right: Term, ty: Type) -> Term {
    use Operation::{Add, And, Difference, Intersection, Join, Or, Union, Xor};
    let span = left.span.through(right.span);
    if let Node::Apply(
        same @ (Or | And | Union | Intersection | Xor | Difference | Add | Join),
        operands,
    ) = &mut left.expr.node
        && *same == operation
    {
        operands.push(right.expr);
        let mut parts = left.measure;
        (parts.depth, parts.size) = (parts.depth - 1, parts.size - 1);
        return Term::new(left.expr.node, ty, span, parts.with(right.measure));
    }
    Term::apply(operation, vec![left, right], ty, span)
}
