//! Turns a caller's words into a level of a file, or a value for one of its `param`s.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use crate::board::read;
use crate::check;
use crate::check::expr::{Scalar, Type};
use crate::check::rules::{Level, Param, Rules};
use crate::diagnostic::{Diagnostic, Origin};
use crate::model::Setting;

/// How a value is written.
#[derive(Clone, Copy)]
pub enum Written<'a> {
    /// Itself, with commas between the items of a list.
    Inline(&'a str),
    /// The text of a file with an item on each line.
    Lines(&'a str),
}

pub fn normalized(text: &str) -> String {
    if text.is_ascii() { text.into() } else { text.nfc().collect() }
}

/// The level with this name, or else this number, from 1.
pub fn level<'a>(rules: &'a Rules, name: &str) -> Result<&'a Level, Diagnostic> {
    let name = normalized(name);
    let numbered = || rules.levels.get(name.parse::<usize>().ok()?.checked_sub(1)?);
    rules.levels.iter().find(|level| level.name == name).or_else(numbered).ok_or_else(|| {
        let names: Vec<_> = rules.levels.iter().map(|level| level.name.as_str()).collect();
        unknown_level(&name, &names)
    })
}

pub fn unknown_level(name: &str, names: &[&str]) -> Diagnostic {
    Diagnostic::error("unknown-level", format!("there is no level `{name}`"))
        .choices(name, "levels", names)
}

/// The index of the `param` with this name.
pub fn param(rules: &Rules, name: &str) -> Result<usize, Diagnostic> {
    let name = normalized(name);
    rules.params.iter().position(|param| param.name == name).ok_or_else(|| {
        let names: Vec<_> = rules.params.iter().map(|param| param.name.as_str()).collect();
        let message = format!("the puzzle has no param `{name}`");
        Diagnostic::error("unknown-param", message).choices(&name, "params", &names)
    })
}

/// Reads a value by the type of its `param`.
pub fn setting(rules: &Rules, param: usize, written: Written) -> Result<Setting, Diagnostic> {
    let (name, ty) = (&rules.params[param].name, rules.params[param].ty);
    let mistake = |needed: &str, given: &str| {
        Diagnostic::error("bad-setting", format!("`{name}` takes {needed}, and not {given}"))
    };
    let number = |item: Cow<str>| {
        item.trim().parse().map_err(|_| mistake("whole numbers of 64 bits", &format!("`{item}`")))
    };
    let truth = |item: Cow<str>| {
        let value = item.trim().to_ascii_lowercase().parse();
        value.map_err(|_| mistake("`true` or `false`", &format!("`{item}`")))
    };
    let items = || -> Box<dyn Iterator<Item = Cow<str>>> {
        match written {
            Written::Lines(text) => Box::new(read::listed(text)),
            Written::Inline(text) => {
                let inner = text.trim().strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
                Box::new(read::comma_separated(inner.unwrap_or(text)))
            }
        }
    };
    let only = || match (written, items().count()) {
        (Written::Inline(text), _) => Ok(normalized(text).into()),
        (_, 1) => Ok(items().next().unwrap_or_default()),
        (_, count) => Err(mistake("one value", &format!("a file of {count}"))),
    };
    if matches!(written, Written::Lines(text) if text.trim().is_empty()) {
        return Err(mistake("a file with an item on each line", "an empty one"));
    }
    Ok(match ty {
        _ if ty.innermost().is_none() => {
            let message =
                format!("`{name}` cannot be replaced, because the type of its items is not known");
            return Err(
                Diagnostic::error("bad-setting", message).help("give it an item in the file")
            );
        }
        Type::One(Scalar::Number) => Setting::Number(number(only()?)?),
        Type::One(Scalar::Truth) => Setting::Truth(truth(only()?)?),
        Type::One(Scalar::Text) => Setting::Text(only()?.into()),
        Type::List(Some(Scalar::Number)) => {
            Setting::Numbers(items().map(number).collect::<Result<_, _>>()?)
        }
        Type::List(Some(Scalar::Truth)) => {
            Setting::Truths(items().map(truth).collect::<Result<_, _>>()?)
        }
        Type::List(Some(Scalar::Text)) => {
            Setting::Texts(items().collect::<crate::model::TextList>().into())
        }
        _ => as_in_a_file(&rules.params[param], written)?,
    })
}

/// Reads directions, cells and nested lists. A flat list, or a file with an item on each line,
/// needs no outer brackets.
fn as_in_a_file(param: &Param, written: Written) -> Result<Setting, Diagnostic> {
    let read = |text: &str| check::setting(param, &normalized(text), Origin::Query);
    let (whole, items) = match written {
        Written::Inline(text) => (text, text.to_owned()),
        Written::Lines(text) => {
            let lines = text.lines().map(|line| line.trim().trim_end_matches(','));
            (text, lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(", "))
        }
    };
    let value = read(whole).or_else(|mistake| match (param.ty.lists(), written) {
        (0, _) | (2.., Written::Inline(_)) => Err(mistake),
        _ => read(&format!("[{items}]")).map_err(|_| mistake),
    });
    // The mistake's spans lie in a text that is not kept, so only its words are passed on.
    value.map(|value| Setting::Written(value.into())).map_err(|mistake| {
        let message = format!("`{}` takes {}: {}", param.name, param.ty.name(), mistake.message);
        Diagnostic::error("bad-setting", message)
            .help("write the value as in a file, such as `[[1, 2], [3]]`, `up` or `(0, 3)`")
    })
}
