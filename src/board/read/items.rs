//! Whole files as text, and the lists of words or numbers that replace a `param`.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use super::{cut, mistakes};
use crate::diagnostic::{Diagnostic, Origin, Span};

/// The text of a file in UTF-8, or in UTF-16 with a byte-order mark, and what is wrong if it is not.
pub fn decode(bytes: &[u8], origin: Origin) -> (String, Option<Diagnostic>) {
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    let damage = if is_damaged { text.find(char::REPLACEMENT_CHARACTER) } else { None };
    let damage = damage.or_else(|| memchr::memchr(0, text.as_bytes()));
    let error = damage.map(|at| Span::new(origin, at..text.ceil_char_boundary(at + 1)));
    (text.into_owned(), error.map(mistakes::not_text))
}

/// The items of a file that has one a line, in NFC, without blank lines, padding or CSV quotes.
pub fn listed(text: &str) -> impl Iterator<Item = Cow<'_, str>> {
    cut::lines(text).map(str::trim).filter(|line| !line.is_empty()).map(item)
}

/// The items of a comma-separated list, cleaned like those of a file.
pub fn comma_separated(text: &str) -> impl Iterator<Item = Cow<'_, str>> {
    cut::fields(text, &[',']).filter(|field| !field.is_empty()).map(item)
}

#[inline]
fn item(written: &str) -> Cow<'_, str> {
    let item = cut::unquoted(written);
    if item.is_ascii() { item } else { item.nfc().collect() }
}
