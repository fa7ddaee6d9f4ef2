//! Choosing among values of any type: by an index, or by a condition.

use std::ops::Range;

use super::lists::changing_length;
use super::operations::may_be_absent;
use super::{List, Lowered, Lowering, Result, binders};
use crate::check::expr::{Expr, Scalar, Type};
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{Number, Term, Text, Truth};

impl Lowering<'_> {
    /// `ty` is that of the items.
    pub(super) fn indexed(&mut self, list: &Expr, index: &Expr, ty: Type) -> Result<Lowered> {
        let (items, at) = (self.list(list)?, self.number(index)?);
        items.require_constant(list.span)?;
        let place = |at: i64| usize::try_from(at).ok().filter(|&at| at < items.len());
        let (message, remark) = match (at, self.absent(ty)) {
            (Number::Constant(at), _) if let Some(at) = place(at) => {
                return Ok(self.entry(&items, at).into());
            }
            (Number::Constant(_), Some(absent)) if may_be_absent(index) => return Ok(absent.into()),
            (Number::Constant(at), _) => {
                (format!("the list has no item {at}"), format!("this is {at}"))
            }
            (at, Some(absent)) => {
                return self.looked_up(&items, &at.into(), absent.into(), list.span);
            }
            (_, None) => {
                let message = "an index into these items cannot depend on the state";
                (message.to_owned(), "this might be off the list".to_owned())
            }
        };
        let extent = match items.len() {
            0 => "this list is empty".to_owned(),
            len => format!("the items of this list are numbered 0 to {}", len - 1),
        };
        Err(Diagnostic::error("no-such-item", message)
            .label(index.span, remark)
            .label(list.span, extent))
    }

    /// What an index that is off the list gives.
    fn absent(&mut self, ty: Type) -> Option<Term> {
        Some(match ty {
            Type::One(Scalar::Number) => Number::Constant(0).into(),
            Type::One(Scalar::Truth) => Truth::Constant(false).into(),
            Type::One(Scalar::Text) => Text::Constant("".into()).into(),
            Type::One(Scalar::Cells | Scalar::Links | Scalar::Borders) => self.none().into(),
            Type::One(Scalar::Direction) | Type::List(_) | Type::Nested(..) => return None,
        })
    }

    fn looked_up(
        &mut self,
        items: &List,
        at: &Term,
        absent: Lowered,
        span: Span,
    ) -> Result<Lowered> {
        let Some(last) = items.len().checked_sub(1) else { return Ok(absent) };
        let is_there = Truth::within(self.copy(at).number(), 0, last as i64);
        let item = if let &List::Range(low, _) = items {
            // Off the list the sum is never used, but it must not be able to overflow.
            let at = Number::Max(self.copy(at).number().into(), Number::Constant(0).into());
            let at = Number::Min(at.into(), Number::Constant(last as i64).into());
            self.sum([at, Number::Constant(low)].into_iter(), span)?.into()
        } else {
            self.afford(items.len(), span)?;
            self.bisected(items, 0..items.len(), at, span)?
        };
        self.either(is_there, [item, absent], [span; 2])
    }

    fn bisected(
        &mut self,
        items: &List,
        among: Range<usize>,
        at: &Term,
        span: Span,
    ) -> Result<Lowered> {
        if among.len() == 1 {
            return Ok(self.entry(items, among.start).into());
        }
        let middle = among.start + among.len() / 2;
        let early = self.bisected(items, among.start..middle, at, span)?;
        let late = self.bisected(items, middle..among.end, at, span)?;
        if matches!((&early, &late), (Lowered::One(a), Lowered::One(b)) if a == b) {
            return Ok(early);
        }
        let is_early = Truth::within(self.copy(at).number(), i64::MIN, middle as i64 - 1);
        self.afford(0, span)?;
        self.either(is_early, [early, late], [span; 2])
    }

    /// The first if the test holds, and else the second.
    pub(super) fn either(
        &mut self,
        test: Truth,
        branches: [Lowered; 2],
        spans: [Span; 2],
    ) -> Result<Lowered> {
        let (yes, no) = match branches {
            [Lowered::One(yes), Lowered::One(no)] => return Ok(self.choose(test, yes, no).into()),
            [Lowered::List(yes), Lowered::List(no)] => (yes, no),
            sets => {
                return Ok(self.combined(sets.into(), |folder, mut both| {
                    let test = folder.copy_truth(&test);
                    folder.choose(test, both.remove(0).into(), both.remove(0).into()).cells()
                }));
            }
        };
        if yes.is_changing() || no.is_changing() {
            let mut items = binders::when(self.copy_truth(&test), self.entries(&yes, spans[0])?);
            items.extend(binders::when(test.negated(), self.entries(&no, spans[1])?));
            return Ok(Lowered::List(items.into_iter().collect()));
        }
        if yes.len() != no.len() {
            let mistake = changing_length().label(spans[0], "this list");
            return Err(mistake.label(spans[1], "and this one differ in length"));
        }
        let mut items = Vec::new();
        for pair in self.items(&yes, spans[0])?.into_iter().zip(self.items(&no, spans[1])?) {
            let test = self.copy_truth(&test);
            items.push(self.either(test, pair.into(), spans)?);
            self.afford(0, spans[0])?;
        }
        self.list_of(items, spans[0]).map(Lowered::List)
    }
}

impl From<Term> for Lowered {
    fn from(term: Term) -> Self {
        Self::One(term)
    }
}
