//! The instructions for arithmetic and logic, whatever the sets and vars in them are made of.

use super::program::{Binary, Builder, FALSE, Node, TRUE};
use crate::model::{Number, Truth};

/// Each method gives `None` for a term that it has no instructions for.
pub trait Arithmetic: Sized {
    fn builder(&mut self) -> &mut Builder;

    fn truth(&mut self, term: &Truth) -> Option<Node>;

    fn number(&mut self, term: &Number) -> Option<Node>;

    fn pair(&mut self, operation: Binary, a: &Number, b: &Number) -> Option<Node> {
        let (a, b) = (self.number(a)?, self.number(b)?);
        Some(self.builder().binary(operation, a, b))
    }

    fn fold<T>(
        &mut self,
        operation: Binary,
        parts: &[T],
        lower: impl Fn(&mut Self, &T) -> Option<Node>,
    ) -> Option<Node> {
        let parts = parts.iter().map(|part| lower(self, part)).collect::<Option<Vec<_>>>()?;
        Some(self.builder().fold(operation, parts))
    }

    /// A condition that is made of conditions and numbers alone.
    fn logic(&mut self, term: &Truth) -> Option<Node> {
        Some(match term {
            Truth::Constant(true) => TRUE,
            Truth::Constant(false) => FALSE,
            Truth::Not(inner) => self.truth(inner).map(|inner| self.builder().not(inner))?,
            Truth::All(parts) => self.fold(Binary::And, parts, Self::truth)?,
            Truth::Any(parts) => self.fold(Binary::Or, parts, Self::truth)?,
            Truth::Within(number, low, high) => {
                self.number(number).map(|number| self.builder().within(number, *low, *high))?
            }
            Truth::Less(a, b) => self.pair(Binary::Less, a, b)?,
            Truth::Equal(a, b) => self.pair(Binary::Equal, a, b)?,
            Truth::If(test, yes, no) => {
                let [test, yes, no] = [test, yes, no].map(|part| self.truth(part));
                self.builder().select(test?, yes?, no?)
            }
            _ => return None,
        })
    }

    /// A number that is made of conditions and numbers alone.
    fn arithmetic(&mut self, term: &Number) -> Option<Node> {
        Some(match term {
            Number::Constant(value) => self.builder().constant(*value as u64),
            Number::Sum(parts) => self.fold(Binary::Add, parts, Self::number)?,
            Number::Product(a, b) if **b == Number::Constant(-1) => {
                self.pair(Binary::Subtract, &Number::Constant(0), a)?
            }
            Number::Product(a, b) => self.pair(Binary::Multiply, a, b)?,
            Number::Quotient(a, by) => self.pair(Binary::Divide, a, &Number::Constant(*by))?,
            Number::Remainder(a, by) => {
                let (a, builder) = (self.number(a)?, self.builder());
                let quotient = builder.immediate(Binary::Divide, a, *by as u64);
                let multiple = builder.immediate(Binary::Multiply, quotient, *by as u64);
                builder.binary(Binary::Subtract, a, multiple)
            }
            Number::Abs(a) => {
                let (a, builder) = (self.number(a)?, self.builder());
                let opposite = builder.binary(Binary::Subtract, FALSE, a);
                builder.binary(Binary::Greatest, a, opposite)
            }
            Number::Min(a, b) => self.pair(Binary::Least, a, b)?,
            Number::Max(a, b) => self.pair(Binary::Greatest, a, b)?,
            Number::If(test, yes, no) => {
                let (test, yes, no) = (self.truth(test)?, self.number(yes)?, self.number(no)?);
                self.builder().select(test, yes, no)
            }
            _ => return None,
        })
    }
}
