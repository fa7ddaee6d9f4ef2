//! Lets any text be the URI of a document.
//!
//! Editors leave characters such as `[` and `^` unescaped, which `lsp_types` refuses, and know a
//! document only by the very text that they sent. The server never looks into a URI, so each is
//! wrapped in a valid one on the way in, and unwrapped on the way out.

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::Value;

const SCHEME: &str = "wrapped:";

pub fn wrapped(uri: &str) -> String {
    format!("{SCHEME}{}", utf8_percent_encode(uri, NON_ALPHANUMERIC))
}

pub fn unwrapped(uri: &str) -> String {
    let inner = uri.strip_prefix(SCHEME).map(|inner| percent_decode_str(inner).decode_utf8_lossy());
    inner.unwrap_or(uri.into()).into_owned()
}

/// Changes every URI in a message.
pub fn rewrite(message: &mut Value, change: fn(&str) -> String) {
    match message {
        Value::Array(items) => items.iter_mut().for_each(|item| rewrite(item, change)),
        Value::Object(fields) => {
            for (key, value) in fields {
                match (key.as_str(), value) {
                    ("uri" | "href", Value::String(uri)) => *uri = change(uri),
                    ("changes", Value::Object(edits)) => {
                        let by_uri = std::mem::take(edits).into_iter();
                        edits.extend(by_uri.map(|(uri, edits)| (change(&uri), edits)));
                    }
                    (_, value) => rewrite(value, change),
                }
            }
        }
        _ => {}
    }
}
