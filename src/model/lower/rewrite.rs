//! Replaces parts of a term, and puts what is around them back in normal form.

use super::{Folder, conditions, numbers};
use crate::model::{Cells, Number, OverPieces, Term, TermRef, Text, Truth};

/// Sees each part of a term as it was, and as it is with its operands rewritten. It may give
/// another in its place.
pub type Rewriter<'r, 'a> = dyn FnMut(&mut Folder<'a>, TermRef, TermRef) -> Option<Term> + 'r;

impl<'a> Folder<'a> {
    /// Works from the leaves up. `None` if nothing was replaced.
    pub fn rewrite(&mut self, term: TermRef, rewriter: &mut Rewriter<'_, 'a>) -> Option<Term> {
        let (operands, mut changed) = (term.operands(), Vec::new());
        for (index, &operand) in operands.iter().enumerate() {
            if let Some(new) = self.rewrite(operand, rewriter) {
                changed.resize(operands.len(), None);
                changed[index] = Some(new);
            }
        }
        let rebuilt = (!changed.is_empty()).then(|| {
            let pairs = changed.into_iter().zip(operands);
            self.rebuild(
                term,
                pairs.map(|(new, old)| new.unwrap_or_else(|| old.to_term())).collect(),
            )
        });
        rewriter(self, term, rebuilt.as_ref().map_or(term, Term::as_term)).or(rebuilt)
    }

    /// The term with other leaves in place of some.
    pub(super) fn substitute(
        &mut self,
        term: TermRef,
        new: &mut dyn FnMut(&Cells) -> Option<Cells>,
    ) -> Term {
        let replaced = self.rewrite(term, &mut |_, part, _| match part {
            TermRef::Cells(cells) => new(cells).map(Term::from),
            _ => None,
        });
        replaced.unwrap_or_else(|| term.to_term())
    }

    /// The same operator on other operands. A quantifier over pieces stays one.
    pub fn rebuild(&mut self, term: TermRef, operands: Vec<Term>) -> Term {
        use TermRef as T;
        let mut rest = operands.into_iter();
        let mut next = || rest.next().expect("there are as many operands as before");
        let made: Term = match term {
            T::Cells(Cells::Union(_)) => return self.union(rest.map(Term::cells).collect()).into(),
            T::Cells(Cells::Xor(_)) => return self.xor(rest.map(Term::cells).collect()).into(),
            T::Cells(Cells::Intersection(_)) => {
                return self.intersection(rest.map(Term::cells).collect()).into();
            }
            T::Cells(Cells::Minus(..)) => return self.minus(next().cells(), next().cells()).into(),
            T::Number(Number::Sum(_)) => return numbers::add(rest.map(Term::number)).into(),
            T::Number(Number::Product(..)) => {
                match numbers::multiply(next().number(), next().number()) {
                    product @ Number::Product(..) => product.into(),
                    other => return other.into(),
                }
            }
            T::Truth(Truth::Not(_)) => return next().truth().negated().into(),
            T::Truth(Truth::All(_)) => return Truth::all(rest.map(Term::truth)).into(),
            T::Truth(Truth::Any(_)) => return conditions::any(rest.map(Term::truth)).into(),
            T::Truth(&Truth::Within(_, low, high)) => {
                return Truth::within(next().number(), low, high).into();
            }
            T::Truth(Truth::Less(..)) => {
                return Self::less(next().number(), next().number()).into();
            }
            T::Truth(Truth::Equal(..) | Truth::SameText(..)) => {
                return self.equal(next(), next()).into();
            }
            T::Truth(Truth::Prefix(..)) => return self.prefix(next().text(), next().text()).into(),
            T::Cells(Cells::If(..))
            | T::Number(Number::If(..))
            | T::Truth(Truth::If(..))
            | T::Text(Text::If(..)) => return self.choose(next().truth(), next(), next()),
            T::Number(Number::SumOverPieces(over)) => {
                return Number::SumOverPieces(over.with_body(next().number())).into();
            }
            T::Truth(Truth::AnyPiece(over)) => {
                return Truth::AnyPiece(over.with_body(next().truth())).into();
            }
            T::Cells(Cells::Drawn(_)) => Cells::Drawn(next().text().into()).into(),
            T::Cells(Cells::DrawnNumber(_)) => Cells::DrawnNumber(next().number().into()).into(),
            T::Cells(Cells::At(..)) => {
                Cells::At(next().number().into(), next().number().into()).into()
            }
            T::Cells(Cells::Row(_)) => Cells::Row(next().number().into()).into(),
            T::Cells(Cells::Column(_)) => Cells::Column(next().number().into()).into(),
            T::Cells(Cells::First(_)) => Cells::First(next().cells().into()).into(),
            T::Cells(Cells::Near(_)) => Cells::Near(next().cells().into()).into(),
            T::Cells(Cells::Around(_)) => Cells::Around(next().cells().into()).into(),
            T::Cells(Cells::Shift(..)) => {
                let cells = next().cells().into();
                Cells::Shift(cells, next().number().into(), next().number().into()).into()
            }
            T::Cells(Cells::Reach(..)) => {
                Cells::Reach(next().cells().into(), next().cells().into()).into()
            }
            T::Cells(Cells::Spread(_, gates)) => {
                let from = next().cells().into();
                Cells::Spread(from, gates.iter().map(|gate| (gate.0, next().cells())).collect())
                    .into()
            }
            T::Number(Number::RowOf(_)) => Number::RowOf(next().cells()).into(),
            T::Number(Number::ColumnOf(_)) => Number::ColumnOf(next().cells()).into(),
            T::Number(Number::Code(_)) => Number::Code(next().text().into()).into(),
            T::Number(Number::Count(_)) => Number::Count(next().cells()).into(),
            T::Number(&Number::Total(plane, _)) => Number::Total(plane, next().cells()).into(),
            T::Truth(&Truth::Loop(sort, _)) => {
                Truth::Loop(sort, std::array::from_fn(|_| next().cells()).into()).into()
            }
            T::Number(Number::Value(_)) => Number::Value(next().cells()).into(),
            T::Number(Number::Length(_)) => Number::Length(next().text().into()).into(),
            T::Number(&Number::Quotient(_, by)) => {
                Number::Quotient(next().number().into(), by).into()
            }
            T::Number(&Number::Remainder(_, by)) => {
                Number::Remainder(next().number().into(), by).into()
            }
            T::Number(Number::Abs(_)) => Number::Abs(next().number().into()).into(),
            T::Number(Number::Min(..)) => {
                Number::Min(next().number().into(), next().number().into()).into()
            }
            T::Number(Number::Max(..)) => {
                Number::Max(next().number().into(), next().number().into()).into()
            }
            T::Truth(Truth::Listed(_, list)) => Truth::Listed(next().text(), list.clone()).into(),
            T::Truth(Truth::Begins(_, list)) => Truth::Begins(next().text(), list.clone()).into(),
            T::Text(Text::Glyphs(_)) => Text::Glyphs(next().cells()).into(),
            T::Text(&Text::InCase(case, _)) => Text::InCase(case, next().text().into()).into(),
            crate::model::with_lists!() => return self.with_other_items(term, &mut |_| next()),
            crate::model::leaf!() => return term.to_term(),
        };
        self.fold(made)
    }

    fn with_other_items(&mut self, term: TermRef, new: &mut dyn FnMut(TermRef) -> Term) -> Term {
        use TermRef as T;
        match term {
            T::Cells(Cells::UnionOf(items)) => Cells::UnionOf(items.map(new)).into(),
            T::Number(Number::Reduced(how, items)) => Number::Reduced(*how, items.map(new)).into(),
            T::Truth(Truth::AnyOf(items)) => Truth::AnyOf(items.map(new)).into(),
            T::Truth(Truth::Distinct(items)) => self.fold(Truth::Distinct(items.map(new))),
            T::Truth(Truth::SameItems(a, b)) => self.fold(Truth::SameItems(a.map(new), b.map(new))),
            _ => unreachable!("it has lists"),
        }
    }
}

impl<T> OverPieces<T> {
    fn with_body(&self, body: T) -> Self {
        Self { kinds: self.kinds.clone(), variable: self.variable, body: body.into() }
    }
}
