//! Judges `prune not prefix(spelled, ...)` without reading all of `spelled` again after each move,
//! which would make a long solution take quadratic time to play.

use std::borrow::Cow;

use crate::model::{Case, Text, TextList, Truth};

/// A text of the list that the part of `spelled` read so far is known to start.
pub(super) struct Witness<'a> {
    list: &'a TextList,
    case: Option<Case>,
    text: Option<&'a str>,
    /// In bytes: of `spelled`, and of the text.
    read: usize,
    matched: usize,
}

impl<'a> Witness<'a> {
    /// One for a rule that prunes exactly when `spelled` starts no text of a list.
    pub fn of(condition: &'a Truth) -> Option<Self> {
        let Truth::Not(inner) = condition else { return None };
        let Truth::Begins(text, list) = &**inner else { return None };
        let (case, text) = text.without_case();
        (*text == Text::Spelled).then_some(Self { list, case, text: None, read: 0, matched: 0 })
    }

    /// A change of case treats each character alone, so it can be made piecemeal.
    fn in_case<'t>(&self, text: &'t str) -> Cow<'t, str> {
        self.case.map_or(text.into(), |case| case.apply(text))
    }

    /// Whether `spelled` starts a text of the list.
    pub fn begins(&mut self, spelled: &str) -> bool {
        let more = self.in_case(&spelled[self.read..]);
        if !self.text.is_some_and(|text| text[self.matched..].starts_with(&*more)) {
            let Some(other) = self.list.starting_with(&self.in_case(spelled)) else { return false };
            self.text = Some(other);
        }
        (self.read, self.matched) = (spelled.len(), self.matched + more.len());
        true
    }

    /// To be called before `spelled` is cut to this many bytes.
    pub fn shorten(&mut self, spelled: &str, length: usize) {
        if length < self.read {
            self.matched -= self.in_case(&spelled[length..self.read]).len();
            self.read = length;
        }
    }
}
