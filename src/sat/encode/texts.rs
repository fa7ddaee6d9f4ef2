//! Texts, as the list of all that they could be.

use std::collections::BTreeMap;

use unicode_segmentation::UnicodeSegmentation;

use super::{Encoded, Encoder, too_large};
use crate::model::Text;
use crate::sat::formula::{Bit, Linear};
use crate::search::job::Halt;

const MOST_CASES: usize = 1 << 14;

/// Each text with whether it is the one; exactly one is.
pub(super) type Cases = Vec<(String, Bit)>;

pub(super) fn code(text: &str) -> i64 {
    text.chars().next().map_or(-1, |first| u32::from(first).into())
}

pub(super) fn length(text: &str) -> i64 {
    text.graphemes(true).count() as i64
}

impl<'a> Encoder<'a> {
    pub(super) fn text(&mut self, term: &'a Text) -> Encoded<Cases> {
        match term {
            Text::Constant(text) => Ok(vec![(text.to_string(), Bit::TRUE)]),
            Text::Spelled => Err(Halt::Declined("a rule reads `spelled`".into())),
            Text::Glyphs(cells) => {
                let mut cases = vec![(String::new(), Bit::TRUE)];
                for (cell, is_in) in self.members(cells)? {
                    let glyph = self.model.board.glyph(cell);
                    let longer =
                        cases.iter().map(|(text, is)| (text.clone() + glyph, *is)).collect();
                    cases = self.either_text(is_in, longer, cases)?;
                }
                Ok(cases)
            }
            Text::InCase(case, text) => {
                let cases = self.text(text)?.into_iter();
                Ok(cases.map(|(text, is)| (case.apply(&text).into_owned(), is)).collect())
            }
            Text::If(test, a, b) => {
                let (test, a, b) = (self.truth(test)?, self.text(a)?, self.text(b)?);
                self.either_text(test, a, b)
            }
        }
    }

    fn either_text(&mut self, test: Bit, then: Cases, otherwise: Cases) -> Encoded<Cases> {
        let mut cases = BTreeMap::new();
        for (test, own) in [(test, then), (!test, otherwise)] {
            for (text, is) in own {
                self.formula.charge(text.len() / 32);
                self.pause()?;
                let (is, known) =
                    (self.formula.and(test, is), cases.entry(text).or_insert(Bit::FALSE));
                *known = self.formula.or(*known, is);
            }
        }
        cases.retain(|_, is| *is != Bit::FALSE);
        if cases.len() > MOST_CASES { Err(too_large()) } else { Ok(cases.into_iter().collect()) }
    }

    pub(super) fn text_is(&mut self, term: &'a Text, test: impl Fn(&str) -> bool) -> Encoded<Bit> {
        let cases = self.text(term)?;
        Ok(self.formula.any(cases.iter().filter(|case| test(&case.0)).map(|case| case.1)))
    }

    pub(super) fn texts_are(
        &mut self,
        a: &Cases,
        b: &Cases,
        test: impl Fn(&str, &str) -> bool,
    ) -> Encoded<Bit> {
        let mut pairs = Vec::new();
        for (a, b) in a.iter().flat_map(|a| b.iter().map(move |b| (a, b))) {
            self.pause()?;
            pairs.extend(test(&a.0, &b.0).then(|| self.formula.and(a.1, b.1)));
        }
        Ok(self.formula.any(pairs))
    }

    pub(super) fn text_number(
        &mut self,
        term: &'a Text,
        measure: fn(&str) -> i64,
    ) -> Encoded<Linear> {
        let mut number = Linear::default();
        self.text(term)?.iter().for_each(|(text, is)| number.add_bit(*is, measure(text)));
        Ok(number)
    }
}
