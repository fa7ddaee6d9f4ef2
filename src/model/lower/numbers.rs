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
        let inner = |part| if let Number::Sum(inner) = part { inner } else { vec![part] };
        let whole = Number::Sum(parts.flat_map(inner).collect());
        let parts = match self.checked(whole, span)? {
            Number::Sum(parts) => parts,
            constant => return Ok(constant),
        };
        let (mut changing, mut constant) = (Vec::new(), 0i64);
        for part in parts {
            match part {
                Number::Constant(value) => match constant.checked_add(value) {
                    Some(total) => constant = total,
                    None => changing.push(part),
                },
                _ => changing.push(part),
            }
        }
        changing.extend((constant != 0).then_some(Number::Constant(constant)));
        Ok(if changing.len() == 1 { changing.swap_remove(0) } else { Number::Sum(changing) })
    }

    pub(super) fn product(&mut self, a: Number, b: Number, span: Span) -> Result<Number> {
        match if matches!(a, Number::Constant(_)) { (b, a) } else { (a, b) } {
            (a, Number::Constant(1)) => Ok(a),
            (_, Number::Constant(0)) => Ok(Number::Constant(0)),
            (a, b) => self.checked(Number::Product(a.into(), b.into()), span),
        }
    }
}
