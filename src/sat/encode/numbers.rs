//! Numbers, as sums. What is not linear becomes a sum over new gates.

use std::ops::Range;

use super::{Encoded, Encoder};
use crate::model::{Item, Items, Number, Reduction, Term, place_at};
use crate::sat::formula::{Bit, Linear};
use crate::search::job::Halt;

/// No number may be further from 0, so that no sum of them overflows.
const MODEST: i64 = 1 << 36;
/// The greatest of some numbers with no more values than this has a gate for each value.
const FEW_VALUES: i64 = 64;

pub(super) fn modest(number: i64) -> Encoded<i64> {
    let is_modest = (-MODEST..=MODEST).contains(&number);
    is_modest.then_some(number).ok_or_else(|| Halt::Declined("a number could be too large".into()))
}

impl<'a> Encoder<'a> {
    /// How far from 0 a number could be.
    fn magnitude(&self, number: &Linear) -> i64 {
        let (low, high) = self.formula.range(number);
        low.abs().max(high.abs())
    }

    pub(super) fn number(&mut self, term: &'a Number) -> Encoded<Linear> {
        let (model, mut sum) = (self.model, Linear::default());
        match term {
            Number::Constant(value) => return modest(*value).map(Linear::from),
            Number::Mark(mark, place) => return Ok(self.mark(*mark, *place).clone()),
            Number::Var(index) => sum.add(&self.number_vars[*index], 1),
            // There are no moves.
            Number::Held(_) => {}
            Number::RowOf(cells) | Number::ColumnOf(cells) => {
                sum.constant = -1;
                for (cell, is_first) in self.first(cells)?.members {
                    let at = model.size().position(cell);
                    let line = if let Number::RowOf(_) = term { at.row } else { at.column };
                    sum.add_bit(is_first, i64::from(line) + 1);
                }
            }
            Number::Code(text) => sum = self.text_number(text, super::texts::code)?,
            Number::Length(text) => sum = self.text_number(text, super::texts::length)?,
            Number::Count(cells) => self.members(cells)?.iter().for_each(|it| sum.add_bit(it.1, 1)),
            Number::Value(cells) => {
                for (cell, bit) in self.members(cells)? {
                    sum.add_bit(
                        bit,
                        modest(model.board.number_of(model.board.id(cell)).unwrap_or(0))?,
                    );
                }
            }
            Number::Total(plane, cells) => {
                for (cell, bit) in self.members(cells)? {
                    let own =
                        self.mark(plane.mark, place_at(model.size(), cell, plane.side)).clone();
                    sum.add(&self.formula.only_if(bit, own), 1);
                    self.pause()?;
                }
            }
            Number::Sum(parts) => {
                for part in parts {
                    sum.add(&self.number(part)?, 1);
                }
            }
            Number::Product(a, b) => {
                let (a, b) = (self.number(a)?, self.number(b)?);
                sum = self.product(a, b)?;
            }
            Number::Quotient(a, by) | Number::Remainder(a, by) => {
                let (mut turned, by) = (Linear::default(), modest(*by)?);
                turned.add(&self.number(a)?, by.signum());
                let (quotient, remainder) = self.divided(turned, by.abs())?;
                match term {
                    Number::Quotient(..) => sum = quotient,
                    _ => sum.add(&remainder, by.signum()),
                }
            }
            Number::Abs(a) => {
                let a = self.number(a)?;
                let opposite = Linear::default().minus(&a);
                sum = self.extreme(Reduction::Max, vec![(Bit::TRUE, a), (Bit::TRUE, opposite)])?;
            }
            Number::Min(a, b) | Number::Max(a, b) => {
                let both = vec![(Bit::TRUE, self.number(a)?), (Bit::TRUE, self.number(b)?)];
                let which =
                    if let Number::Min(..) = term { Reduction::Min } else { Reduction::Max };
                sum = self.extreme(which, both)?;
            }
            Number::If(test, a, b) => match self.truth(test)? {
                Bit::TRUE => return self.number(a),
                Bit::FALSE => return self.number(b),
                test => {
                    let (a, b) = (self.number(a)?, self.number(b)?);
                    sum = self.either(test, a, b);
                }
            },
            Number::SumOverPieces(over) => {
                self.each_piece(&over.kinds, over.variable, &mut |encoder, is_laid| {
                    let own = encoder.number(&over.body)?;
                    sum.add(&encoder.formula.only_if(is_laid, own), 1);
                    Ok(())
                })?;
            }
            Number::Reduced(reduction, items) => sum = self.reduced(*reduction, items)?,
        }
        self.afford(sum.len())?;
        modest(self.magnitude(&sum)).map(|_| sum)
    }

    fn either(&mut self, test: Bit, then: Linear, otherwise: Linear) -> Linear {
        let mut sum = Linear::from(otherwise.constant);
        let [then, otherwise] = [then, otherwise].map(|number| number.minus(&sum));
        sum.add(&self.formula.only_if(test, then), 1);
        sum.add(&self.formula.only_if(!test, otherwise), 1);
        sum
    }

    pub(super) fn equals(&mut self, number: &Linear, value: i64) -> Encoded<Bit> {
        self.pause()?;
        Ok(self.formula.within(number.clone(), value, value))
    }

    /// Those of some values that a number could have, each with whether it does.
    pub(super) fn cases(
        &mut self,
        term: &'a Number,
        values: Range<i32>,
    ) -> Encoded<Vec<(i32, Bit)>> {
        let number = self.number(term)?;
        let (low, high) = self.formula.range(&number);
        let possible = values.filter(|&value| (low..=high).contains(&value.into()));
        possible.map(|value| Ok((value, self.equals(&number, value.into())?))).collect()
    }

    /// Long division by a positive number, rounding down.
    fn divided(&mut self, mut rest: Linear, by: i64) -> Encoded<(Linear, Linear)> {
        let (low, high) = self.formula.range(&rest);
        let mut quotient = Linear::from(low.div_euclid(by));
        rest.constant -= quotient.constant * by;
        let span = high.div_euclid(by) - quotient.constant;
        for power in (0..i64::BITS - span.leading_zeros()).rev() {
            self.pause()?;
            let fits = self.formula.within(rest.clone(), by << power, i64::MAX);
            quotient.add_bit(fits, 1 << power);
            rest.add_bit(fits, -(by << power));
        }
        Ok((quotient, rest))
    }

    /// The same number, in binary if it is a long sum.
    fn shortened(&mut self, number: Linear) -> Encoded<Linear> {
        modest(self.magnitude(&number))?;
        Ok(if number.len() > 64 { self.divided(number, 1)?.0 } else { number })
    }

    fn product(&mut self, a: Linear, b: Linear) -> Encoded<Linear> {
        modest(self.magnitude(&a).saturating_mul(self.magnitude(&b)))?;
        let (mut a, mut b) = if a.len() < b.len() { (b, a) } else { (a, b) };
        if b.len() > 1 {
            (a, b) = (self.shortened(a)?, self.shortened(b)?);
        }
        let ((least, addends), mut product) = (self.formula.addends(&b), Linear::default());
        if least != 0 {
            product.add(&a, least);
        }
        for addend in addends {
            self.afford(product.len())?;
            product.add(&self.formula.only_if(addend.bit, a.clone()), addend.weight);
        }
        Ok(product)
    }

    fn reduced(&mut self, reduction: Reduction, items: &'a Items) -> Encoded<Linear> {
        let mut numbers = Vec::new();
        self.visit(items, Bit::TRUE, &mut |encoder, is_there, item| {
            let Item::One(Term::Number(number)) = item else { unreachable!("types are checked") };
            encoder.number(number).map(|number| numbers.push((is_there, number)))
        })?;
        if matches!(reduction, Reduction::Min | Reduction::Max) {
            return self.extreme(reduction, numbers);
        }
        let mut so_far = Linear::from(reduction.of_none());
        for (is_there, number) in numbers {
            self.afford(so_far.len())?;
            let number = self.either(is_there, number, reduction.of_none().into());
            if reduction == Reduction::Sum {
                so_far.add(&number, 1);
            } else {
                so_far = self.product(so_far, number)?;
            }
        }
        Ok(so_far)
    }

    /// The least or the greatest of the numbers that are there, or 0.
    fn extreme(&mut self, which: Reduction, mut numbers: Vec<(Bit, Linear)>) -> Encoded<Linear> {
        let turned = |number: Linear| match which {
            Reduction::Min => Linear::default().minus(&number),
            _ => number,
        };
        numbers =
            numbers.into_iter().map(|(is_there, number)| (is_there, turned(number))).collect();
        let (low, high) = self.hull(&numbers);
        let mut best = Linear::from(low);
        if high - low <= FEW_VALUES {
            for value in low + 1..=high {
                let reaches = numbers.iter().map(|(is_there, number)| {
                    let reaches = self.formula.within(number.clone(), value, i64::MAX);
                    self.formula.and(*is_there, reaches)
                });
                let reaches: Vec<_> = reaches.collect();
                best.add_bit(self.formula.any(reaches), 1);
                self.pause()?;
            }
        } else {
            for (is_there, number) in &numbers {
                let is_better = self.formula.within(number.clone().minus(&best), 1, i64::MAX);
                let wins = self.formula.and(*is_there, is_better);
                best = self.either(wins, number.clone(), best);
                best = self.shortened(best)?;
            }
        }
        let is_any = self.formula.any(numbers.iter().map(|it| it.0));
        Ok(turned(self.formula.only_if(is_any, best)))
    }
}
