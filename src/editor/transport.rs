//! Messages from and to the editor, on standard input and output.

#![expect(clippy::disallowed_methods, reason = "this is where the server meets the system")]

use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc::{self, Receiver};

use lsp_server::{ErrorCode, Message};
use serde_json::{Value, json};

use super::uris;

/// What cannot be read as a message.
pub struct Garbled {
    /// The request's, if that much can be told.
    id: Value,
    code: ErrorCode,
    why: String,
}

/// The messages as they come. They queue up without limit, so the editor never waits to send one.
pub fn incoming() -> io::Result<Receiver<Result<Message, Garbled>>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::Builder::new().spawn(move || {
        let mut input = io::stdin().lock();
        std::iter::from_fn(|| body(&mut input)).try_for_each(|body| sender.send(parse(&body)).ok())
    })?;
    Ok(receiver)
}

/// Nothing at the end of the input. Lines before a length are passed over, so that the server
/// finds the next message after one whose length was wrong.
fn body(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut length = None;
    for line in input.split(b'\n') {
        let line = String::from_utf8_lossy(&line.ok()?).to_ascii_lowercase();
        if let Some((_, number)) = line.rsplit_once("content-length:") {
            length = number.trim().parse().ok();
        } else if line.trim().is_empty() && length.is_some() {
            break;
        }
    }
    let (length, mut body) = (length?, Vec::new());
    (input.take(length).read_to_end(&mut body).ok()? as u64 == length).then_some(body)
}

fn parse(body: &[u8]) -> Result<Message, Garbled> {
    let garbled = |id, code, error: serde_json::Error| Garbled { id, code, why: error.to_string() };
    let mut value: Value = serde_json::from_slice(body)
        .map_err(|error| garbled(Value::Null, ErrorCode::ParseError, error))?;
    uris::rewrite(&mut value, uris::wrapped);
    let id = value.get("id").filter(|id| id.is_number() || id.is_string()).cloned();
    // A message of no known shape would otherwise pass for a response, and go unanswered.
    let is_response = value.get("result").or(value.get("error")).is_some();
    match id {
        Some(_) if is_response => serde_json::from_value(value).map(Message::Response),
        Some(_) => serde_json::from_value(value).map(Message::Request),
        None => serde_json::from_value(value).map(Message::Notification),
    }
    .map_err(|error| garbled(id.unwrap_or_default(), ErrorCode::InvalidRequest, error))
}

pub fn send(message: impl Into<Message>) -> io::Result<()> {
    let mut value = serde_json::to_value(message.into())?;
    uris::rewrite(&mut value, uris::unwrapped);
    write(value)
}

pub fn refuse(Garbled { id, code, why }: Garbled) -> io::Result<()> {
    write(json!({ "id": id, "error": { "code": code as i32, "message": why } }))
}

fn write(mut message: Value) -> io::Result<()> {
    message["jsonrpc"] = "2.0".into();
    let (body, mut output) = (message.to_string(), io::stdout().lock());
    write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
    output.flush()
}
