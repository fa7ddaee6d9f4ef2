//! Lists, as all the items that they could have, and the comparison of values of any type.

use std::rc::Rc;

use super::sets::Set;
use super::texts::Cases;
use super::{Encoded, Encoder};
use crate::board::Bits;
use crate::model::{Item, Items, Parts, Term, TermRef, Value};
use crate::sat::formula::{Bit, Linear};

/// What a term or an item comes to. A set of segments is the list of its sides.
pub enum Datum {
    Cells(Rc<Set>),
    Number(Linear),
    Truth(Bit),
    Text(Cases),
    List(Data),
}

/// Items, each with whether it is there.
type Data = Vec<(Bit, Datum)>;

type Visitor<'v, 'a> = dyn FnMut(&mut Encoder<'a>, Bit, &'a Item) -> Encoded<()> + 'v;

impl From<&Value> for Datum {
    fn from(value: &Value) -> Self {
        match value {
            Value::Cells(cells) => Self::Cells(Set::of(cells.cells()).into()),
            Value::Number(number) => Self::Number((*number).into()),
            Value::Truth(holds) => Self::Truth(Bit::constant(*holds)),
            Value::Text(text) => Self::Text(vec![(text.clone(), Bit::TRUE)]),
        }
    }
}

impl<'a> Encoder<'a> {
    /// Visits each item that the list could have, in order, with its variables bound.
    pub(super) fn visit(
        &mut self,
        items: &'a Items,
        is_there: Bit,
        visitor: &mut Visitor<'_, 'a>,
    ) -> Encoded<()> {
        if is_there == Bit::FALSE {
            return Ok(());
        }
        items.iter().try_for_each(|item| match item {
            Item::One(_) | Item::Segments(_) | Item::List(_) => visitor(self, is_there, item),
            Item::When(test, inner) => {
                let test = self.truth(test)?;
                let is_there = self.formula.and(is_there, test);
                self.visit(inner, is_there, visitor)
            }
            Item::Each(parts, variable, inner) => {
                let mut each = |encoder: &mut Self, is_part| {
                    let is_there = encoder.formula.and(is_there, is_part);
                    encoder.visit(inner, is_there, visitor)
                };
                if let Parts::Pieces(kinds) = &**parts {
                    return self.each_piece(kinds, *variable, &mut each);
                }
                let is_read = inner.terms().into_iter().any(super::sets::mentions_a_part);
                self.each_group(parts, is_read.then_some(*variable), &mut each)
            }
        })
    }

    pub(super) fn any_of(&mut self, items: &'a Items) -> Encoded<Bit> {
        let mut bits = Vec::new();
        self.visit(items, Bit::TRUE, &mut |encoder, is_there, item| {
            let Item::One(Term::Truth(test)) = item else { unreachable!("types are checked") };
            encoder.truth(test).map(|holds| bits.push(encoder.formula.and(is_there, holds)))
        })?;
        Ok(self.formula.any(bits))
    }

    pub fn datum(&mut self, term: TermRef<'a>) -> Encoded<Datum> {
        Ok(match term {
            TermRef::Cells(cells) => Datum::Cells(self.set(cells)?),
            TermRef::Number(number) => Datum::Number(self.number(number)?),
            TermRef::Truth(truth) => Datum::Truth(self.truth(truth)?),
            TermRef::Text(text) => Datum::Text(self.text(text)?),
        })
    }

    pub(super) fn data(&mut self, items: &'a Items) -> Encoded<Data> {
        let mut data = Vec::new();
        self.visit(items, Bit::TRUE, &mut |encoder, is_there, item| {
            let datum = match item {
                Item::One(term) => encoder.datum(term.as_term())?,
                Item::Segments(sides) => {
                    let side = |side| Ok((Bit::TRUE, Datum::Cells(encoder.set(side)?)));
                    Datum::List(sides.iter().map(side).collect::<Encoded<_>>()?)
                }
                Item::List(inner) => Datum::List(encoder.data(inner)?),
                Item::When(..) | Item::Each(..) => unreachable!("these are never visited"),
            };
            data.push((is_there, datum));
            Ok(())
        })?;
        Ok(data)
    }

    pub fn same(&mut self, a: &Datum, b: &Datum) -> Encoded<Bit> {
        self.pause()?;
        Ok(match (a, b) {
            (Datum::Cells(a), Datum::Cells(b)) => {
                let mut agreements = Vec::new();
                for (some, others) in [(a, b), (b, a)] {
                    let members = some.members.iter();
                    agreements.extend(members.map(|it| self.formula.or(!it.1, others.has(it.0))));
                }
                self.formula.all(agreements)
            }
            (Datum::Number(a), Datum::Number(b)) => self.formula.within(a.clone().minus(b), 0, 0),
            (Datum::Truth(a), Datum::Truth(b)) => self.formula.same(*a, *b),
            (Datum::Text(a), Datum::Text(b)) => self.texts_are(a, b, |a, b| a == b)?,
            (Datum::List(a), Datum::List(b)) => self.same_lists(a, b)?,
            _ => unreachable!("types are checked"),
        })
    }

    /// An automaton whose states say that some first entries of both have the same items.
    pub(super) fn same_lists(&mut self, a: &Data, b: &Data) -> Encoded<Bit> {
        if a.len() == b.len() && a.iter().chain(b).all(|entry| entry.0 == Bit::TRUE) {
            let pairs = a.iter().zip(b).map(|(a, b)| self.same(&a.1, &b.1));
            return pairs.collect::<Encoded<Vec<_>>>().map(|pairs| self.formula.all(pairs));
        }
        let mut row = vec![Bit::TRUE];
        for (index, (is_there, _)) in b.iter().enumerate() {
            row.push(self.formula.and(row[index], !*is_there));
        }
        for (has_a, a) in a {
            let mut next = vec![self.formula.and(row[0], !*has_a)];
            for (index, (has_b, b)) in b.iter().enumerate() {
                self.pause()?;
                let mut ways = [[row[index + 1], !*has_a], [next[index], !*has_b]]
                    .map(|[before, is_absent]| self.formula.and(before, is_absent))
                    .to_vec();
                if row[index] != Bit::FALSE {
                    let is_same = self.same(a, b)?;
                    ways.push(self.formula.all([row[index], *has_a, *has_b, is_same]));
                }
                next.push(self.formula.any(ways));
            }
            row = next;
        }
        Ok(row[b.len()])
    }

    pub(super) fn are_distinct(&mut self, items: &'a Items) -> Encoded<Bit> {
        let data = self.data(items)?;
        self.differ(&data)
    }

    pub(super) fn differ(&mut self, data: &Data) -> Encoded<Bit> {
        let mut clashes = Vec::new();
        for (index, a) in data.iter().enumerate() {
            self.afford(clashes.len())?;
            for b in &data[..index] {
                let is_same = self.same(&a.1, &b.1)?;
                clashes.push(self.formula.all([a.0, b.0, is_same]));
            }
        }
        Ok(!self.formula.any(clashes))
    }
}
