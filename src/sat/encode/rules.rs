//! Conditions. One that is only required, and not asked about, may have a stronger encoding.

use smallvec::SmallVec;

use super::{Encoded, Encoder, Rule};
use crate::board::Bits;
use crate::model::{Cells, Item, Items, Number, Parts, Reduction, Term, Truth};
use crate::sat::formula::Bit;

/// Adds rules that together say the same as one.
pub(super) fn take_apart<'a>((rule, holds): Rule<'a>, rules: &mut Vec<Rule<'a>>) {
    match (rule, holds) {
        (Truth::Not(inner), _) => take_apart((inner, !holds), rules),
        (Truth::All(parts), true) | (Truth::Any(parts), false) => {
            for part in parts {
                take_apart((part, holds), rules);
            }
        }
        _ => rules.push((rule, holds)),
    }
}

/// The parts, the variable and the term, of a list that has one term for each part.
pub(super) fn one_for_each(items: &Items) -> Option<(&Parts, usize, &Term)> {
    let [Item::Each(parts, variable, inner)] = &items[..] else { return None };
    let [Item::One(term)] = &inner[..] else { return None };
    Some((parts, *variable, term))
}

/// The groups that a number counts.
fn counted_groups(number: &Number) -> Option<&Parts> {
    let Number::Reduced(Reduction::Sum, items) = number else { return None };
    let (parts, _, term) = one_for_each(items)?;
    (*term == Number::Constant(1).into() && !matches!(parts, Parts::Pieces(_))).then_some(parts)
}

/// Whether it is much better required than asked about.
fn is_global(rule: &Truth) -> bool {
    match rule {
        Truth::Not(inner) => is_global(inner),
        Truth::All(parts) | Truth::Any(parts) => parts.iter().any(is_global),
        Truth::Within(number, ..) => matches!(number, Number::Reduced(..)),
        other => matches!(other, Truth::AnyOf(_) | Truth::SameItems(..) | Truth::Loop(..)),
    }
}

impl<'a> Encoder<'a> {
    /// The local rules come first, since what they decide makes the others smaller.
    pub(super) fn require_all(&mut self, rules: Vec<Rule<'a>>) -> Encoded<()> {
        let (global, local): (Vec<_>, Vec<_>) = rules.into_iter().partition(|it| is_global(it.0));
        local.into_iter().try_for_each(|rule| self.require(Bit::TRUE, rule))?;
        self.write_units()?;
        self.formula.simplify();
        global.into_iter().try_for_each(|rule| self.require(Bit::TRUE, rule))?;
        self.write_units()
    }

    /// Requires a rule where `guard` holds.
    pub(super) fn require(&mut self, guard: Bit, (rule, holds): Rule<'a>) -> Encoded<()> {
        self.pause()?;
        let guard = self.formula.fold(guard);
        match (rule, holds) {
            _ if guard == Bit::FALSE => {}
            (Truth::Not(inner), _) => self.require(guard, (inner, !holds))?,
            (Truth::All(parts), true) | (Truth::Any(parts), false) => {
                parts.iter().try_for_each(|part| self.require(guard, (part, holds)))?;
            }
            (Truth::Any(parts), true) | (Truth::All(parts), false) => {
                self.require_one_of(guard, parts, holds)?;
            }
            (Truth::If(test, then, otherwise), _) => {
                let test = self.truth(test)?;
                for (test, rule) in [(test, then), (!test, otherwise)] {
                    let guard = self.formula.and(guard, test);
                    self.require(guard, (rule, holds))?;
                }
            }
            (Truth::Within(Number::Count(cells), 0, 0), true)
            | (Truth::Within(Number::Count(cells), 1, i64::MAX), false) => {
                for cell in self.cover(cells)?.cells() {
                    self.require_member(guard, cells, cell, false)?;
                }
            }
            (&Truth::Within(ref number, low, 1), true)
                if let Some(parts) = counted_groups(number) =>
            {
                self.require_connected(guard, parts, low == 1)?;
            }
            (&Truth::Within(ref number, 2, i64::MAX), false)
                if let Some(parts) = counted_groups(number) =>
            {
                self.require_connected(guard, parts, false)?;
            }
            (&Truth::Within(ref number, low, high), true) => {
                let number = self.number(number)?;
                if guard != Bit::TRUE || low != high || !self.units.take_sum(&number, low) {
                    let holds = self.formula.within(number, low, high);
                    self.formula.require(guard, holds);
                }
            }
            (Truth::Loop(sort, sides), true) => self.require_loop(guard, *sort, sides)?,
            (Truth::Distinct(items), true) => self.require_distinct(guard, items)?,
            (Truth::SameItems(a, b), true) if self.require_runs(guard, [a, b])? => {}
            (Truth::AnyOf(items), false)
                if let Some((parts, variable, Term::Truth(body))) = one_for_each(items)
                    && !matches!(parts, Parts::Pieces(_)) =>
            {
                self.forbid_groups(guard, parts, variable, body)?;
            }
            (Truth::AnyPiece(over), false) => {
                self.each_piece(&over.kinds, over.variable, &mut |encoder, is_laid| {
                    let guard = encoder.formula.and(guard, is_laid);
                    encoder.require(guard, (&over.body, false))
                })?;
            }
            _ => {
                let bit = self.truth(rule)?;
                self.formula.require(guard, bit.is(holds));
            }
        }
        Ok(())
    }

    /// The others become the guard of a global part, if there is one.
    fn require_one_of(&mut self, guard: Bit, parts: &'a [Truth], holds: bool) -> Encoded<()> {
        let global = parts.iter().position(is_global);
        let mut bits: SmallVec<[Bit; 8]> = SmallVec::from_slice(&[!guard]);
        for (_, part) in parts.iter().enumerate().filter(|it| Some(it.0) != global) {
            bits.push(self.truth(part)?.is(holds));
            if bits.last() == Some(&Bit::TRUE) {
                return Ok(());
            }
        }
        bits.retain(|bit| *bit != Bit::FALSE);
        match (global, &bits[..]) {
            (Some(global), _) => {
                let guard = !self.formula.any(bits);
                return self.require(guard, (&parts[global], holds));
            }
            (None, &[only]) => self.formula.require(Bit::TRUE, only),
            (None, &[first, second]) => self.formula.require(!first, second),
            (None, _) => self.formula.clause(bits),
        }
        Ok(())
    }

    /// Whether all of some parts come out as `holds`.
    fn all_are(&mut self, parts: &'a [Truth], holds: bool) -> Encoded<Bit> {
        let mut bits = SmallVec::<[Bit; 8]>::new();
        for part in parts {
            bits.push(self.truth(part)?.is(holds));
            if bits.last() == Some(&Bit::FALSE) {
                break;
            }
        }
        Ok(self.formula.all(bits))
    }

    pub(super) fn truth(&mut self, term: &'a Truth) -> Encoded<Bit> {
        self.pause()?;
        Ok(match term {
            Truth::Constant(holds) => Bit::constant(*holds),
            Truth::Var(index) => self.formula.within(self.number_vars[*index].clone(), 1, 1),
            Truth::Revisit => Bit::FALSE,
            Truth::Not(inner) => !self.truth(inner)?,
            Truth::All(parts) => self.all_are(parts, true)?,
            Truth::Any(parts) => !self.all_are(parts, false)?,
            Truth::Within(Number::Count(cells), 0, 0) => !self.is_inhabited(cells)?,
            Truth::Within(Number::Count(cells), 1, i64::MAX) => self.is_inhabited(cells)?,
            Truth::Within(number, low, high) => {
                let number = self.number(number)?;
                self.formula.within(number, *low, *high)
            }
            Truth::Less(a, b) | Truth::Equal(a, b) => {
                let difference = self.number(b)?.minus(&self.number(a)?);
                let (low, high) = if let Truth::Less(..) = term { (1, i64::MAX) } else { (0, 0) };
                self.formula.within(difference, low, high)
            }
            Truth::Listed(text, list) => self.text_is(text, |text| list.contains(text))?,
            Truth::Begins(text, list) => self.text_is(text, |text| list.has_prefix(text))?,
            Truth::SameText(a, b) | Truth::Prefix(a, b) => {
                let (a, b, is_prefix) =
                    (self.text(a)?, self.text(b)?, matches!(term, Truth::Prefix(..)));
                self.texts_are(&a, &b, |a, b| if is_prefix { b.starts_with(a) } else { a == b })?
            }
            Truth::If(test, a, b) => {
                let (test, a, b) = (self.truth(test)?, self.truth(a)?, self.truth(b)?);
                self.formula.choose(test, a, b)
            }
            Truth::AnyPiece(over) => {
                let mut bits = Vec::new();
                self.each_piece(&over.kinds, over.variable, &mut |encoder, is_laid| {
                    let holds = encoder.truth(&over.body)?;
                    bits.push(encoder.formula.and(is_laid, holds));
                    Ok(())
                })?;
                self.formula.any(bits)
            }
            Truth::AnyOf(items) => self.any_of(items)?,
            Truth::Distinct(items) => self.are_distinct(items)?,
            Truth::SameItems(a, b) => {
                let (a, b) = (self.data(a)?, self.data(b)?);
                self.same_lists(&a, &b)?
            }
            Truth::Loop(sort, sides) => self.is_loop(*sort, sides)?,
        })
    }

    fn is_inhabited(&mut self, cells: &'a Cells) -> Encoded<Bit> {
        let members = self.members(cells)?;
        Ok(self.formula.any(members.iter().map(|member| member.1)))
    }
}
