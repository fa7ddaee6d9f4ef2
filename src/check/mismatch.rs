//! Holds an expression to the type that its place needs, and says how to get there.

use std::fmt::Display;

use super::checker::Checker;
use super::expr::{Expr, Node, Operation, Type};
use super::term::Term;
use super::types::{ANY_LIST, CELL_LISTS, CELLS, NUMBER, NUMBERS, TEXT, TRUTH, either};
use crate::diagnostic::Diagnostic;
use crate::syntax::tree;

impl<'a> Checker<'a> {
    /// Checks an expression that must have one of the `wanted` types. `user` is what needs it.
    pub fn operand(
        &mut self,
        expr: &'a tree::Expr,
        wanted: &[Type],
        user: &dyn Display,
    ) -> Option<Term> {
        let term = self.term(expr)?;
        self.expect(term, wanted, user)
    }

    pub fn expect(&mut self, term: Term, wanted: &[Type], user: &dyn Display) -> Option<Term> {
        if wanted.iter().any(|ty| ty.shared_with(term.ty).is_some()) {
            return Some(term);
        }
        let (needs, found) = (either(wanted), term.ty.name());
        let needs = if wanted == [TRUTH] {
            "must be true or false".to_owned()
        } else {
            format!("needs {needs}")
        };
        let diagnostic =
            Diagnostic::error("wrong-type", format!("{user} {needs}, but this is {found}"));
        self.fail(self.advise(diagnostic.label(term.span, found), &term, wanted[0]))
    }

    /// Reports two expressions that should have one type. The second is taken to be the wrong one,
    /// unless the first is a literal in the wrong quotes.
    pub fn disagree<T>(&mut self, message: String, first: &Expr, second: &Expr) -> Option<T> {
        let swap =
            matches!((&first.node, second.ty), (Node::Text(_), CELLS) | (Node::Glyph(_), TEXT));
        let (right, wrong) = if swap { (second, first) } else { (first, second) };
        let diagnostic = Diagnostic::error("wrong-type", message)
            .label(wrong.span, wrong.ty.name())
            .label(right.span, right.ty.name());
        self.fail(self.advise(diagnostic, wrong, right.ty))
    }

    /// Adds what people who write `found` in the place of a `wanted` usually mean.
    fn advise(&self, diagnostic: Diagnostic, found: &Expr, wanted: Type) -> Diagnostic {
        let written = self.quoted(found.span);
        let (help, replacement) = match (&found.node, found.ty, wanted) {
            _ if written == "..." => return diagnostic,
            (Node::Text(text), _, CELLS) if !text.is_empty() && !text.contains('\'') => {
                ("single quotes mean the cells that show a glyph", format!("'{text}'"))
            }
            (Node::Number(number), _, CELLS) => {
                ("single quotes mean the cells that show a glyph", format!("'{number}'"))
            }
            (Node::Glyph(glyph), _, TEXT) if !glyph.contains('"') => {
                ("single quotes make cells, and double quotes make text", format!("\"{glyph}\""))
            }
            (Node::Number(number), _, TEXT) => {
                ("text stands in double quotes", format!("\"{number}\""))
            }
            (Node::Text(text), _, NUMBER) if text.parse::<i64>().is_ok() => {
                ("a number has no quotes", text.to_string())
            }
            (Node::Apply(Operation::List, items), NUMBERS, CELLS)
                if items.len() == 2 && written.starts_with('[') =>
            {
                ("a cell stands in round brackets", format!("({})", &written[1..written.len() - 1]))
            }
            (Node::Text(_) | Node::Truth(_), _, NUMBER) => return diagnostic,
            _ => {
                return match conversion(found.ty, wanted, written) {
                    Some(help) => diagnostic.help(help),
                    None => diagnostic,
                };
            }
        };
        diagnostic.help(format!("{help}: {replacement}")).fix(found.span, replacement)
    }
}

fn conversion(found: Type, wanted: Type, written: &str) -> Option<String> {
    Some(match (found, wanted) {
        (NUMBER, TRUTH) => format!("compare it with something, as in `{written} == 1`"),
        (TEXT, TRUTH) => format!("compare it with something, as in `{written} == \"word\"`"),
        (CELLS, TRUTH) => format!(
            "say what must hold of them, as in `{written} != none` or `{written} meets 'T'`"
        ),
        (CELLS, NUMBER) => format!(
            "`count({written})` is how many they are, and `value({written})` the sum of their glyphs"
        ),
        (CELLS, TEXT) => format!("`glyph({written})` is the text that they show"),
        (CELLS, ANY_LIST) => format!(
            "`cells({written})` lists each cell of a constant set, and `pieces(KIND)` each piece of a kind"
        ),
        (NUMBER, ANY_LIST) => format!("a range is a list, as in `1..{written}`"),
        (TEXT | NUMBER, CELLS) => format!("`drawn({written})` is the cells that show it"),
        (TEXT, NUMBER) => format!("`length({written})` is the number of its characters"),
        (TRUTH, NUMBER) => format!("write `if {written} then 1 else 0`"),
        (CELL_LISTS, CELLS) => {
            "join sets of cells with `|`, or take each in turn with `all` or `any`".to_owned()
        }
        (Type::List(_), NUMBER) => format!("`count({written})` is the number of its items"),
        _ => return None,
    })
}
