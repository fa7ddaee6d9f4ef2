//! Cuts a file whose boards come with their layers and params: JSON Lines, or `level` statements.
//! Only the rules can make sense of either, so the entries keep their text.

use std::mem;

use serde_json::Value;

use super::Entry;
use super::buffer::Buffer;
use super::entry::Form;

/// Past this many bytes of comments, a file is taken to be drawn.
const LONGEST_PREAMBLE: usize = 1 << 15;

/// What an entry holds in place of a drawing.
#[derive(Clone, Debug)]
pub enum Instance {
    /// The value on the line, or what is wrong with it and at which byte.
    Json(Result<Value, (String, usize)>),
    Level,
}

/// How a file of levels is written.
#[derive(Default)]
pub enum Notation {
    /// Too little has been read.
    #[default]
    Unknown,
    Drawn,
    Json,
    /// With the statement so far, and whether that ends within a drawing.
    Statements(Box<Entry>, bool),
}

impl Notation {
    /// Goes by the first line that is no comment. It waits for no more than a drawn board would.
    pub fn of(buffer: &Buffer) -> Self {
        let start = &buffer.unused()[..buffer.unused().len().min(LONGEST_PREAMBLE)];
        let (text, is_all) = (String::from_utf8_lossy(start), start.len() == LONGEST_PREAMBLE);
        let (is_all, mut may_be_rows) = (is_all || buffer.ended, false);
        let lines = text.split_inclusive(['\n', '\r']);
        for line in lines.filter(|line| is_all || line.ends_with(['\n', '\r'])).map(str::trim) {
            let after_brace = line.strip_prefix('{').map(str::trim_start);
            let is_key = |rest: &str| quoted(rest).is_some_and(|(_, rest)| rest.starts_with(':'));
            if after_brace.is_some_and(|rest| rest == "}" || is_key(rest)) {
                return Self::Json;
            } else if level_name(line).is_some() {
                return Self::Statements(Box::default(), false);
            } else if !line.is_empty() && !line.starts_with('#') {
                return Self::Drawn;
            }
            let is_word = |pair: &[u8]| pair.iter().all(u8::is_ascii_alphabetic);
            may_be_rows |= line.len() > 1 && !line.as_bytes().windows(2).any(is_word);
        }
        if is_all || may_be_rows { Self::Drawn } else { Self::Unknown }
    }

    /// Says whether the lines read so far have put an instance in `out`.
    pub fn next(&mut self, buffer: &mut Buffer, out: &mut Entry) -> bool {
        loop {
            let above = buffer.lines_taken;
            let Some(line) = buffer.line().map(String::from_utf8_lossy) else { break };
            match self {
                Self::Statements(entry, is_drawing) => {
                    let name = level_name(line.trim()).filter(|_| !*is_drawing);
                    let is_next = name.is_some() && entry.rows > 0;
                    if is_next {
                        mem::swap(&mut **entry, out);
                        entry.start(above);
                    }
                    if let Some(name) = name {
                        (entry.title, entry.rows) = (name.into(), 1);
                        entry.form = Form::Instance(Instance::Level);
                    }
                    let is_comment = !*is_drawing && line.trim_start().starts_with('#');
                    *is_drawing ^= !is_comment && line.matches("\"\"\"").count() % 2 == 1;
                    entry.text.extend([&line, "\n"]);
                    if is_next {
                        return true;
                    }
                }
                _ if line.trim().is_empty() || line.trim_start().starts_with('#') => {}
                _ => {
                    out.start(above);
                    let value = serde_json::from_str::<Value>(&line);
                    out.title = match value.as_ref().map(|value| &value["name"]) {
                        Ok(Value::String(name)) => name.clone(),
                        Ok(Value::Number(number)) => number.to_string(),
                        _ => String::new(),
                    };
                    let value = value.map_err(|error| (error.to_string(), error.column()));
                    (out.text, out.form) = (line.into(), Form::Instance(Instance::Json(value)));
                    return true;
                }
            }
        }
        let Self::Statements(entry, _) = self else { return false };
        let is_last = buffer.ended && entry.rows > 0;
        if is_last {
            *out = mem::take(entry);
        }
        is_last
    }
}

/// A text in quotes, and what follows it.
fn quoted(text: &str) -> Option<(&str, &str)> {
    let (inside, rest) = text.strip_prefix('"')?.split_once('"')?;
    Some((inside, rest.trim_start()))
}

fn level_name(line: &str) -> Option<&str> {
    let (name, rest) = quoted(line.strip_prefix("level")?.trim_start())?;
    (rest.is_empty() || rest.starts_with(['{', '#'])).then_some(name)
}
