//! What a move keeps for its effects: the items of its `for`, and the cells of its action.

use indexmap::IndexSet;

use super::lists::changing_length;
use super::{List, Lowered, Lowering, Result};
use crate::check::expr::BoundId;
use crate::diagnostic::Span;
use crate::model::{Cells, Items, Number, Term, TermRef, Text, Truth};

#[derive(Clone, Default)]
pub(super) struct Holding {
    pub held: IndexSet<Term>,
    /// Set while effects are lowered: how many of the bound variables are the move's own.
    pub outer: Option<usize>,
}

impl Holding {
    pub fn number(&self, index: usize) -> Number {
        self.held[index].clone().number()
    }

    fn index(&mut self, term: impl Into<Term>) -> usize {
        self.held.insert_full(term.into()).0
    }

    /// A term that keeps the value which this one has when the action is chosen.
    fn hold(&mut self, term: TermRef) -> Term {
        match term {
            _ if term.is_constant() => term.to_term(),
            TermRef::Cells(cells) => Cells::Held(self.index(cells.clone())).into(),
            TermRef::Number(number) => Number::Held(self.index(number.clone())).into(),
            TermRef::Truth(test) => {
                let [yes, no] = [1, 0].map(|value| Number::Constant(value).into());
                let index = self.index(Number::If(test.clone().into(), yes, no));
                Truth::within(Number::Held(index), 1, 1).into()
            }
            TermRef::Text(text) => self.hold_text(text).into(),
        }
    }

    fn hold_text(&mut self, text: &Text) -> Text {
        match text {
            Text::Glyphs(cells) => Text::Glyphs(self.hold(cells.as_term()).cells()),
            Text::InCase(case, inner) => Text::InCase(*case, self.hold_text(inner).into()),
            Text::If(condition, yes, no) => {
                let held = self.hold(condition.as_term()).truth();
                Text::If(held.into(), self.hold_text(yes).into(), self.hold_text(no).into())
            }
            // A file with effects has no `spelled`.
            Text::Constant(_) | Text::Spelled => text.clone(),
        }
    }
}

/// The same value with other terms.
fn mapped(value: Lowered, new: &mut dyn FnMut(TermRef) -> Term) -> Lowered {
    match value {
        Lowered::One(term) => new(term.as_term()).into(),
        Lowered::Segments(sides) => {
            Lowered::Segments(sides.map(|side| new(side.as_term()).cells()).into())
        }
        Lowered::List(List::Items(items)) => Lowered::List(List::Items(items.map(new))),
        Lowered::List(List::Range(..) | List::Texts(_)) => value,
    }
}

/// Whether a list has pieces or groups, of which no fixed number of terms can keep track.
fn has_parts(items: &Items) -> bool {
    let mut found = false;
    items.walk(&mut |item| found |= matches!(item, crate::model::Item::Each(..)));
    found
}

impl Lowering<'_> {
    pub(super) fn bound_value(&mut self, variable: BoundId, span: Span) -> Result<Lowered> {
        let at = self.bound.iter().rposition(|bound| bound.0 == variable);
        let at = at.expect("names are checked");
        let value = self.bound[at].1.clone();
        let value = self.reuse(&value);
        if self.holding.outer.is_none_or(|outer| at >= outer) {
            return Ok(value);
        }
        if matches!(&value, Lowered::List(List::Items(items)) if has_parts(items)) {
            let remark = "a move cannot keep a list of pieces or groups for its effects";
            return Err(changing_length().label(span, remark));
        }
        self.charge_for_list(&value, span)?;
        Ok(mapped(value, &mut |term| self.holding.hold(term)))
    }

    /// Inside an effect, makes a value see the action's cells even where a match has its own.
    pub(super) fn of_the_action(&mut self, value: Lowered, span: Span) -> Result<Lowered> {
        self.keeping(value, &[Cells::From, Cells::To, Cells::Entered, Cells::Ahead], span)
    }

    pub(super) fn keeping(
        &mut self,
        value: Lowered,
        names: &[Cells],
        span: Span,
    ) -> Result<Lowered> {
        if self.holding.outer.is_none() {
            return Ok(value);
        }
        self.charge_for_list(&value, span)?;
        let Self { folder, holding, .. } = self;
        let mut held =
            |cells: &Cells| names.contains(cells).then(|| holding.hold(cells.as_term()).cells());
        Ok(mapped(value, &mut |term| folder.substitute(term, &mut held)))
    }

    fn charge_for_list(&mut self, value: &Lowered, span: Span) -> Result<()> {
        if let Lowered::List(list @ List::Items(_)) = value {
            self.entries(list, span)?;
        }
        Ok(())
    }
}
