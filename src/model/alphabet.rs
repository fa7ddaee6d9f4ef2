//! The glyphs that a file expects on its boards, for telling a board's rows from prose.

use std::collections::HashSet;

use super::GlyphTest;
use crate::check::expr::{Expr, Node, Operation, Scalar, Type};
use crate::check::rules::{Place, Rules};

/// The glyphs that `floor`, `wall` and the places of pieces mention.
#[derive(Debug, Default)]
pub struct Alphabet(Vec<GlyphTest>);

impl Alphabet {
    /// `None` unless the file has a `floor` that is made of glyphs.
    pub fn of(rules: &Rules) -> Option<Self> {
        let (mut alphabet, mut seen) = (Self::default(), HashSet::new());
        let mut open: Vec<&Expr> = rules.floors.iter().collect();
        alphabet.gather(&mut open, &mut seen)?;
        alphabet.0.first()?;
        open.extend(&rules.walls);
        open.extend(rules.pieces.iter().filter_map(|piece| match &piece.place {
            Place::At(cells) | Place::AtEach(cells) | Place::AtGroups(cells) => Some(cells),
            Place::Anywhere { .. } => None,
        }));
        alphabet.gather(&mut open, &mut seen)?;
        Some(alphabet)
    }

    /// `None` if the expressions may name any glyph at all.
    fn gather(&mut self, open: &mut Vec<&Expr>, seen: &mut HashSet<*const Expr>) -> Option<()> {
        while let Some(expr) = open.pop() {
            match &expr.node {
                _ if !seen.insert(expr) => {}
                Node::Glyph(glyph) => self.0.push(GlyphTest::Text(glyph.clone())),
                Node::CharacterRange(low, high) => self.0.push(GlyphTest::Characters(*low, *high)),
                Node::NumberRange(low, high) => self.0.push(GlyphTest::Numbers(*low, *high)),
                Node::Apply(Operation::Drawn, shown) => self.0.push(match &shown[0].node {
                    Node::Text(glyph) => GlyphTest::Text(glyph.clone()),
                    _ if shown[0].ty == Type::One(Scalar::Number) => {
                        GlyphTest::Numbers(i64::MIN, i64::MAX)
                    }
                    _ => return None,
                }),
                Node::Apply(Operation::Everywhere | Operation::Board, _) => return None,
                Node::Apply(_, operands) => open.extend(operands),
                Node::Let(body) => open.push(body),
                Node::Call { arguments, body } => {
                    open.extend(arguments.iter().map(|argument| &argument.1).chain([&**body]));
                }
                _ => {}
            }
        }
        Some(())
    }

    pub fn contains(&self, glyph: &str) -> bool {
        self.0.iter().any(|test| match test {
            GlyphTest::Text(text) => **text == *glyph,
            GlyphTest::Characters(low, high) => {
                glyph.parse().is_ok_and(|one: char| (*low..=*high).contains(&one))
            }
            GlyphTest::Numbers(low, high) => {
                !glyph.starts_with('+')
                    && glyph.parse().is_ok_and(|number: i64| (*low..=*high).contains(&number))
            }
        })
    }
}
