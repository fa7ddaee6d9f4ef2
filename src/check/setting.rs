//! Checks a value that is given to a `param` from outside the file.

use super::checker::Checker;
use super::expr::Expr;
use super::rules::Param;
use super::sight::source;
use crate::diagnostic::{Diagnostic, Origin};
use crate::syntax;

/// `text` is a constant of the `param`'s type, written as in a file. It sees none of the file's
/// names, and nothing of the board but the cells `(r, c)`. Spans lie in `text` and have `origin`.
pub fn setting(param: &Param, text: &str, origin: Origin) -> Result<Expr, Diagnostic> {
    let written = syntax::parse_value(text, origin)?;
    let mut checker = Checker { text, query: text, ..Checker::default() };
    let value = checker.collection(&written, &[param.ty], &format_args!("`{}`", param.name));
    let value = value.filter(|value| checker.fit_for_param(&param.name, value).is_some());
    if let Some(mistake) = checker.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
        return Err(mistake.clone());
    }
    let value = value.expect("a mistake is reported").expr;
    let hidden = value.uses - param.ty.uses_when_set();
    if hidden.is_empty() {
        return Ok(value);
    }
    let cause = source(&value, hidden).1.span;
    let message = format!("a value for `{}` cannot use `{}`", param.name, checker.quoted(cause));
    Err(Diagnostic::error("bad-setting", message)
        .label(cause, "belongs to the puzzle")
        .help("write the value out, as in `[[1, 2], [3]]`, `up` or `(0, 3)`"))
}
