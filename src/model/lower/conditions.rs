//! Comparisons in normal form: tests on cells bound a count, and tests on text look in a list.

use std::sync::Arc;

use super::{Folder, List, Lowered, Lowering, Result};
use crate::diagnostic::Span;
use crate::model::{Cells, Item, Number, Term, Text, TextList, Truth};

/// Like [`Truth::any`], but neighbouring tests of one text against lists become one test.
pub(super) fn any(parts: impl IntoIterator<Item = Truth>) -> Truth {
    let parts = match Truth::any(parts) {
        Truth::Any(parts) => parts,
        other => return other,
    };
    let alike = |a: &Truth, b: &Truth| match (a, b) {
        (Truth::Listed(a, _), Truth::Listed(b, _)) | (Truth::Begins(a, _), Truth::Begins(b, _)) => {
            a == b
        }
        _ => false,
    };
    let joined = |run: &[Truth]| {
        let lists = run.iter().filter_map(|part| match part {
            Truth::Listed(_, list) | Truth::Begins(_, list) => Some(list.iter()),
            _ => None,
        });
        Arc::new(lists.flatten().collect())
    };
    Truth::any(parts.chunk_by(alike).map(|run| match run {
        [Truth::Listed(text, _), _, ..] => Truth::Listed(text.clone(), joined(run)),
        [Truth::Begins(text, _), _, ..] => Truth::Begins(text.clone(), joined(run)),
        _ => run[0].clone(),
    }))
}

impl Folder<'_> {
    pub(super) fn count(&mut self, cells: Cells) -> Number {
        self.fold(Number::Count(cells)).number()
    }

    pub(super) fn is_empty(&mut self, cells: Cells) -> Truth {
        Truth::within(self.count(cells), 0, 0)
    }

    pub(super) fn subset(&mut self, part: Cells, whole: Cells) -> Truth {
        let outside = self.minus(part, whole);
        self.is_empty(outside)
    }

    pub(super) fn less(a: Number, b: Number) -> Truth {
        let never = Truth::Constant(false);
        match (a, b) {
            (a, Number::Constant(b)) => {
                b.checked_sub(1).map_or(never, |most| Truth::within(a, i64::MIN, most))
            }
            (Number::Constant(a), b) => {
                a.checked_add(1).map_or(never, |least| Truth::within(b, least, i64::MAX))
            }
            (a, b) => Truth::Less(a.into(), b.into()),
        }
    }

    pub(super) fn equal(&mut self, a: Term, b: Term) -> Truth {
        let (a, b) = if a.as_term().is_constant() { (b, a) } else { (a, b) };
        match (a, b) {
            (Term::Number(a), Term::Number(Number::Constant(b))) => Truth::within(a, b, b),
            (Term::Number(a), b) => Truth::Equal(a.into(), b.number().into()),
            (Term::Text(a), Term::Text(Text::Constant(b))) => {
                self.fold(Truth::Listed(a, Arc::new(TextList::from_iter([b])))).truth()
            }
            (Term::Text(a), b) => Truth::SameText(a, b.text()),
            (Term::Truth(a), Term::Truth(Truth::Constant(b))) => {
                if b {
                    a
                } else {
                    a.negated()
                }
            }
            (Term::Truth(a), b) => {
                let opposite = self.copy(&b).truth().negated();
                self.choose(a, b, opposite.into()).truth()
            }
            (a @ Term::Cells(_), b) => {
                let (first, second) = (self.copy(&a).cells(), self.copy(&b).cells());
                Truth::all([self.subset(first, second), self.subset(b.cells(), a.cells())])
            }
        }
    }

    pub(super) fn prefix(&mut self, start: Text, whole: Text) -> Truth {
        match whole {
            Text::Constant(whole) => {
                self.fold(Truth::Begins(start, Arc::new(TextList::from_iter([whole])))).truth()
            }
            _ => Truth::Prefix(start, whole),
        }
    }
}

impl Lowering<'_> {
    pub(super) fn same(&mut self, a: Lowered, b: Lowered, span: Span) -> Result<Truth> {
        let (a, b) = match (a, b) {
            (Lowered::One(a), Lowered::One(b)) => return Ok(self.equal(a, b)),
            (Lowered::List(a), Lowered::List(b)) => (a, b),
            (a, b) => {
                let differences = self.sidewise(vec![a, b], Folder::xor);
                return Ok(self.has_no_segment(differences));
            }
        };
        if a.is_changing() || b.is_changing() {
            let (a, b) = (self.entries(&a, span)?, self.entries(&b, span)?);
            let [a, b] = self.in_one_sort([a, b]);
            return Ok(self.fold(Truth::SameItems(a, b)).truth());
        }
        if a.len() != b.len() {
            return Ok(Truth::Constant(false));
        }
        let pairs = self.items(&a, span)?.into_iter().zip(self.items(&b, span)?);
        Ok(Truth::all(pairs.map(|(a, b)| self.same(a, b, span)).collect::<Result<Vec<_>>>()?))
    }

    pub(super) fn distinct(&mut self, list: &List, span: Span) -> Result<Truth> {
        if !list.is_changing() && list.len() <= 2 {
            return Ok(match <[_; 2]>::try_from(self.items(list, span)?) {
                Ok([a, b]) => self.same(a, b, span)?.negated(),
                Err(_) => Truth::Constant(true),
            });
        }
        let entries = self.entries(list, span)?;
        let [items] = self.in_one_sort([entries]);
        Ok(self.fold(Truth::Distinct(items)).truth())
    }

    /// Whether `test` holds between the value and some item of the list.
    pub(super) fn for_some_item(
        &mut self,
        value: &Lowered,
        list: &List,
        span: Span,
        test: impl Fn(&mut Self, Lowered, Lowered) -> Result<Truth>,
    ) -> Result<Truth> {
        let cases = self.map_items(list, span, &mut |lowering, item| {
            let value = lowering.reuse(value);
            Ok(vec![Item::One(test(lowering, value, item)?.into())])
        })?;
        Ok(super::quantifiers::junction(cases, false))
    }
}
