//! Diagnostics for programs.

use serde_json::{Map, Value, json};

use super::{Diagnostic, Sources, Span};

/// The record as an object. Its `file`, `line` and `column` are those of its first label.
pub fn to_json(diagnostic: &Diagnostic, sources: &Sources) -> Value {
    let remark = |span, key: &str, text: &str| {
        let mut object = place(span, sources);
        object.insert(key.into(), text.into());
        Value::Object(object)
    };
    let mut record = Map::new();
    let severity = if diagnostic.is_error() { "error" } else { "warning" };
    record.insert("severity".into(), severity.into());
    record.insert("code".into(), diagnostic.code.into());
    record.insert("message".into(), diagnostic.message.as_str().into());
    record.extend(diagnostic.labels.iter().take(1).flat_map(|label| place(label.span, sources)));
    let labels = diagnostic.labels.iter().map(|label| remark(label.span, "text", &label.text));
    record.insert("labels".into(), labels.collect());
    if let Some(help) = &diagnostic.help {
        record.insert("help".into(), help.as_str().into());
    }
    if let Some(fix) = &diagnostic.fix {
        record.insert("fix".into(), remark(fix.span, "replacement", &fix.replacement));
    }
    Value::Object(record)
}

fn place(span: Span, sources: &Sources) -> Map<String, Value> {
    let Some(source) = sources.of(span.origin) else { return Map::new() };
    let (start, end) = (source.position(span.start), source.position(span.end));
    let keys = ["file", "line", "column", "end_line", "end_column"].map(String::from);
    let values = [json!(source.name), json!(start.0), json!(start.1), json!(end.0), json!(end.1)];
    keys.into_iter().zip(values).collect()
}
