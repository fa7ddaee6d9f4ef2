//! Holds an expression to the type that its place needs, and says how to get there.

use std::fmt::Display;

use super::checker::Checker;
use super::expr::{Expr, Node, Operation, Scalar, Type};
use super::term::Term;
use super::types::{
    ANY_LIST, BORDERS, CELL_LISTS, CELLS, DIRECTION, DIRECTIONS, LINKS, NUMBER, NUMBERS, TEXT,
    TRUTH, either,
};
use crate::board::Direction;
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
        self.term(expr).and_then(|term| self.expect(term, wanted, user))
    }

    /// An operand that may be a list whose length depends on the state.
    pub fn collection(
        &mut self,
        expr: &'a tree::Expr,
        wanted: &[Type],
        user: &dyn Display,
    ) -> Option<Term> {
        let term = self.term(expr)?;
        self.of_type(term, wanted, user)
    }

    pub fn expect(&mut self, term: Term, wanted: &[Type], user: &dyn Display) -> Option<Term> {
        let term = self.of_type(term, wanted, user)?;
        self.of_constant_length(&term, user)?;
        Some(term)
    }

    pub fn of_type(&mut self, mut term: Term, wanted: &[Type], user: &dyn Display) -> Option<Term> {
        let fits = |term: &Term| wanted.iter().any(|ty| ty.shared_with(term.ty).is_some());
        for sort in [Scalar::Borders, Scalar::Links] {
            if !fits(&term) && wanted.contains(&term.ty.holding(sort)) {
                term = self.as_sort(term, sort);
            }
        }
        if fits(&term) {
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
        let likeliest = if term.ty == DIRECTIONS && wanted.contains(&DIRECTION) {
            DIRECTION
        } else {
            wanted[0]
        };
        let diagnostic = self.advise(diagnostic.label(term.span, found), &term, likeliest);
        self.fail(self.with_hidden_direction(diagnostic, &term, wanted))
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
        let diagnostic = self.advise(diagnostic, wrong, right.ty);
        let diagnostic = self.with_hidden_direction(diagnostic, wrong, &[right.ty]);
        self.fail(self.with_hidden_direction(diagnostic, right, &[wrong.ty]))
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
            (Node::Text(text) | Node::Glyph(text), _, DIRECTION)
                if Direction::named(text).is_some() =>
            {
                ("a direction has no quotes", text.to_string())
            }
            (Node::Apply(Operation::Cell, _), _, DIRECTION) => {
                return diagnostic.help("here `(r, c)` is a cell; directions are `up`, `down_left` and the like, and `shift(S, r, c)` takes an offset");
            }
            (Node::Mark(_) | Node::Layer(_), _, NUMBER) => {
                return diagnostic.help(format!(
                    "`{written}(S)` is the sum of its numbers on `S`, and `{written}[n]` is where it has `n`"
                ));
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
        (TEXT, NUMBER) => format!(
            "`code({written})` puts characters in order, and `length({written})` counts them"
        ),
        (TRUTH, NUMBER) => format!("write `if {written} then 1 else 0`"),
        (CELL_LISTS, CELLS) => {
            format!("`union x in {written}: x` joins them, and `all` or `any` takes each in turn")
        }
        (CELLS, BORDERS) => format!("`borders({written})` is their sides"),
        (BORDERS, CELLS) => "borders lie between cells, and the two do not mix; `borders(S)` is the sides of the cells `S`".to_owned(),
        (CELLS, LINKS) => format!("`links({written})` is the links that end in them, and `borders({written})` their sides"),
        (LINKS, CELLS) => format!("`ends({written})` is the cells at which they end"),
        (LINKS, BORDERS) => "links join the centres of cells; `borders(S)` is the sides of the cells `S`".to_owned(),
        (BORDERS, LINKS) => "borders run along the sides of cells; `links(S)` joins the cells `S` to their neighbours".to_owned(),
        (BORDERS | LINKS, NUMBER) => format!("`count({written})` is how many they are"),
        (BORDERS | LINKS, TRUTH) => format!("say what must hold of them, as in `{written} != none`"),
        (DIRECTION, TRUTH) => format!("compare it with something, as in `{written} == up`"),
        (DIRECTION, CELLS) => format!("`shift(S, {written})` is the cells one step that way from `S`"),
        (DIRECTION, NUMBER) => "a direction has `==`, `!=`, `-d`, `cw(d)` and `ccw(d)`, and `shift(S, d)` moves cells along it".to_owned(),
        (NUMBER, DIRECTION) => "directions have names, such as `up` and `down_left`, and no numbers".to_owned(),
        (DIRECTION, ANY_LIST) => format!("write `[{written}]`, or a list such as `orthogonal`"),
        (DIRECTIONS, DIRECTION) => format!("take each in turn, as in `for d in {written}`"),
        (Type::List(_), NUMBER) => format!("`count({written})` is the number of its items"),
        _ => return None,
    })
}
