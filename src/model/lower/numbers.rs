//! Arithmetic: folded where it is constant, and refused where it could overflow.

use super::{Lowering, Result};
use crate::diagnostic::{Diagnostic, Span};
use crate::model::Number;
use crate::model::interval::Interval;

impl Lowering<'_> {
    /// The number, folded, unless it might not fit in 64 bits.
    pub(super) fn checked(&mut self, number: Number, span: Span) -> Result<Number> {
        let range = self.interval(&number);
        if range.fits() {
            return Ok(self.fold(number).number());
        }
        let worst = if range.high > Interval::ANY.high { range.high } else { range.low };
        let reach = if range.low == range.high { "is" } else { "could reach" };
        Err(Diagnostic::error("overflow", "this number might not fit in 64 bits")
            .label(span, format!("it {reach} {worst}"))
            .help("use smaller numbers, or bound a part with `min(...)` and `max(...)`"))
    }

    pub(super) fn sum(
        &mut self,
        parts: impl Iterator<Item = Number>,
        span: Span,
    ) -> Result<Number> {
        self.checked(Number::Sum(parts.flat_map(addends).collect()), span).map(|sum| add([sum]))
    }

    pub(super) fn product(&mut self, a: Number, b: Number, span: Span) -> Result<Number> {
        match multiply(a, b) {
            product @ Number::Product(..) => self.checked(product, span),
            other => Ok(other),
        }
    }
}

fn addends(number: Number) -> Vec<Number> {
    if let Number::Sum(parts) = number { parts } else { vec![number] }
}

/// A sum that is known to fit.
pub(super) fn add(parts: impl IntoIterator<Item = Number>) -> Number {
    let (mut changing, mut constant) = (Vec::new(), 0i64);
    for part in parts.into_iter().flat_map(addends) {
        match part {
            Number::Constant(value) => match constant.checked_add(value) {
                Some(total) => constant = total,
                None => changing.push(part),
            },
            _ => changing.push(part),
        }
    }
    changing.extend((constant != 0 || changing.is_empty()).then_some(Number::Constant(constant)));
    if changing.len() == 1 { changing.swap_remove(0) } else { Number::Sum(changing) }
}

pub(super) fn multiply(a: Number, b: Number) -> Number {
    match if matches!(a, Number::Constant(_)) { (b, a) } else { (a, b) } {
        (a, Number::Constant(1)) => a,
        (_, Number::Constant(0)) => Number::Constant(0),
        (a, b) => Number::Product(a.into(), b.into()),
    }
}
