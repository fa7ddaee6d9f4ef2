//! A board that comes with its own layers and params: a JSON object, or a `level` statement.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::{choosing, sources};
use crate::board::read::{self, Entry, Style};
use crate::board::{Board, Direction};
use crate::check;
use crate::check::expr::{Expr, Node, Operation, Scalar, Type, Uses};
use crate::check::rules::{Level, Rules};
use crate::diagnostic::{Diagnostic, Origin, Span};
use crate::model::{Compiler, Host};

pub struct Instance {
    /// Those of the file, checked again with the statement.
    pub rules: Option<Rules>,
    /// Nothing if the puzzle's own serves.
    pub level: Option<Level>,
    pub board: Arc<Board>,
}

impl Instance {
    /// The entry must be an instance. `text` and `query` are what `host` was checked from.
    pub fn of(
        entry: &Entry,
        host: Host,
        text: &str,
        query: Option<&str>,
    ) -> Result<Self, Vec<Diagnostic>> {
        let (instance, line) = (entry.instance().expect("it is one"), entry.text());
        match instance {
            read::Instance::Level => Self::of_statement(&line, host, text, query),
            read::Instance::Json(Ok(Value::Object(keys))) => {
                Self::of_object(keys, &line, host).map_err(|mistake| vec![mistake])
            }
            read::Instance::Json(Ok(_)) => Err(vec![wrong("this line is not a JSON object")]),
            read::Instance::Json(Err((error, column))) => {
                let at = line.floor_char_boundary(column.saturating_sub(1));
                let reason = error.split(" at line ").next().unwrap_or_default();
                let mistake = wrong("this line is not JSON").help("write each object on one line");
                Err(vec![mistake.label(Span::new(Origin::Board, at..at), reason)])
            }
        }
    }

    /// The rules and the level that it is solved by.
    pub fn host<'a>(&'a self, own: Host<'a>) -> Host<'a> {
        let rules = self.rules.as_ref().unwrap_or(own.rules);
        Host { rules, level: self.level.as_ref().unwrap_or(own.level), ..own }
    }

    fn of_statement(
        statement: &str,
        host: Host,
        text: &str,
        query: Option<&str>,
    ) -> Result<Self, Vec<Diagnostic>> {
        let checked = check::check_with_levels(text, query, statement);
        let Some(rules) = checked.rules else { return Err(checked.diagnostics) };
        let [level] = &rules.levels[..] else {
            return Err(vec![wrong("each `level` of a file of levels must start a line")]);
        };
        let board =
            Compiler::new(&rules, level, host.settings).own_board().map_err(|it| vec![it])?;
        Ok(Self { level: Some(level.clone()), rules: Some(rules), board })
    }

    fn of_object(keys: &Map<String, Value>, line: &str, host: Host) -> Result<Self, Diagnostic> {
        let (rules, style) = (host.rules, sources::style(host.rules, host.level));
        let (mut grid, mut layers, mut level) = (None, Vec::new(), None);
        for (key, value) in keys.iter().filter(|(_, value)| !value.is_null()) {
            let (name, at) = (choosing::normalized(key), key_span(line, key));
            if name == "grid" {
                grid = Some(drawing(value, style, at)?);
            } else if let Some(index) = rules.layers.iter().position(|layer| *layer == name) {
                let style = if style == Style::Fenced { Style::Plain } else { style };
                layers.push((index, drawing(value, style, at)?, at));
            } else if name == "name" && (value.is_string() || value.is_number()) {
            } else if let Some(index) = rules.params.iter().position(|param| param.name == name) {
                let ty = rules.params[index].ty;
                let value = constant(value, ty, at).ok_or_else(|| {
                    wrong(&format!("`{name}` takes {}", ty.name()))
                        .label(at, "this has another value")
                        .help("a cell is written `[row, column]`, and a direction as `\"up\"`")
                })?;
                let params = &mut level.get_or_insert_with(|| host.level.clone()).params;
                params.retain(|earlier| earlier.0 != index);
                params.push((index, value));
            } else if name == "name" {
                return Err(wrong("`name` takes text").label(at, "this has another value"));
            } else {
                let params = rules.params.iter().map(|param| &param.name);
                let own = rules.layers.iter().chain(params).map(String::as_str);
                let names: Vec<_> = ["name", "grid"].into_iter().chain(own).collect();
                let mistake = wrong(&format!("the puzzle has no layer or param `{name}`"));
                return Err(mistake.label(at, "unknown").choices(&name, "keys", &names));
            }
        }
        let own = || {
            Compiler::new(rules, level.as_ref().unwrap_or(host.level), host.settings).own_board()
        };
        let board = grid.map_or_else(|| own().map(Arc::unwrap_or_clone), Ok)?;
        let (size, mut all) = (board.size(), board.layers().to_vec());
        all.resize(rules.layers.len(), None);
        for (index, layer, at) in layers {
            if layer.size() != size {
                let [own, grid] =
                    [layer.size(), size].map(|it| format!("{} by {}", it.height, it.width));
                let message =
                    format!("the layer `{}` must have the grid's size", rules.layers[index]);
                return Err(
                    wrong(&message).label(at, format!("this is {own}, and the grid {grid}"))
                );
            }
            all[index] = Some(Arc::new(layer));
        }
        Ok(Self { rules: None, level, board: Arc::new(board.with_layers(all)) })
    }
}

fn wrong(message: &str) -> Diagnostic {
    Diagnostic::error("bad-instance", message)
}

/// Where a key is written, or the start of the line if it has escapes.
pub(super) fn key_span(line: &str, key: &str) -> Span {
    let quoted = format!("\"{key}\"");
    let mut places = line.match_indices(&quoted).map(|(start, _)| start..start + quoted.len());
    let found = places.find(|place| line[place.end..].trim_start().starts_with(':'));
    Span::new(Origin::Board, found.unwrap_or(0..0))
}

/// Text, or a list of rows: each a text, or each a list of glyphs.
fn drawing(value: &Value, style: Style, at: Span) -> Result<Board, Diagnostic> {
    let rows = value.as_array().and_then(|rows| rows.iter().map(Value::as_str).collect());
    let (text, style) = match (value, rows as Option<Vec<_>>) {
        (Value::String(text), _) => (text.clone(), style),
        (_, Some(rows)) => (rows.join("\n"), style),
        (Value::Array(_), _) if style != Style::Fenced => (value.to_string(), Style::List),
        _ => {
            let mistake = wrong("a drawing is text, or a list of rows");
            return Err(mistake.label(at, "this has another value"));
        }
    };
    // The mistake's spans lie in a text that is not kept, so only its words are passed on.
    read::parse(&text, style, Span::new(Origin::Board, 0..text.len())).map_err(|mistake| {
        let remark = mistake.labels.first().map_or("here".into(), |label| {
            let row = text.as_bytes()[..label.span.start].split(|&byte| byte == b'\n').count();
            format!("line {row} of this drawing: {}", label.text)
        });
        wrong(&mistake.message).label(at, remark)
    })
}

/// The value as an expression, if it has the type.
fn constant(value: &Value, ty: Type, span: Span) -> Option<Expr> {
    let uses = if ty.innermost() == Some(Scalar::Cells) { Uses::BOARD } else { Uses::empty() };
    let each = |items: &[Value], ty: Option<Type>| -> Option<Vec<Expr>> {
        items.iter().map(|item| constant(item, ty?, span)).collect()
    };
    let node = match (ty, value) {
        (Type::One(Scalar::Number), _) => Node::Number(value.as_i64()?),
        (Type::One(Scalar::Truth), _) => Node::Truth(value.as_bool()?),
        (Type::One(Scalar::Text), _) => Node::Text(choosing::normalized(value.as_str()?).into()),
        (Type::One(Scalar::Direction), _) => Node::Direction(Direction::named(value.as_str()?)?),
        (Type::One(Scalar::Cells), Value::Array(items)) => match &items[..] {
            [] => Node::Apply(Operation::None, Vec::new()),
            [Value::Number(_), _] => {
                Node::Apply(Operation::Cell, each(items, Some(Type::One(Scalar::Number)))?)
            }
            _ => Node::Apply(Operation::Union, each(items, Some(ty))?),
        },
        (Type::List(_) | Type::Nested(..), Value::Array(items)) => {
            Node::Apply(Operation::List, each(items, ty.item())?)
        }
        _ => return None,
    };
    Some(Expr { node, ty, uses, span })
}
