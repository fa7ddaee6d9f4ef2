//! What the server offers, and its answer to each request.

use lsp_server::{ErrorCode, Request, Response};
use lsp_types::request::{
    CodeActionRequest, Completion, Formatting, GotoDefinition, HoverRequest, Request as Method,
    SemanticTokensFullRequest,
};
use lsp_types::{
    Location, OneOf, SemanticTokens, SemanticTokensFullOptions, SemanticTokensOptions,
    ServerCapabilities, TextDocumentPositionParams, TextDocumentSyncKind, TextEdit,
};

use super::document::Document;
use super::highlighting::legend;
use super::server::Documents;
use crate::check::mention::Meaning;
use crate::diagnostic::Span;

pub fn capabilities() -> ServerCapabilities {
    let highlighting = SemanticTokensOptions {
        legend: legend(),
        full: Some(SemanticTokensFullOptions::Bool(true)),
        ..Default::default()
    };
    ServerCapabilities {
        text_document_sync: Some(TextDocumentSyncKind::FULL.into()),
        hover_provider: Some(true.into()),
        completion_provider: Some(lsp_types::CompletionOptions::default()),
        definition_provider: Some(OneOf::Left(true)),
        code_action_provider: Some(true.into()),
        document_formatting_provider: Some(OneOf::Left(true)),
        semantic_tokens_provider: Some(highlighting.into()),
        ..ServerCapabilities::default()
    }
}

/// A request about a file that is not open is answered with `null`.
pub fn answer(documents: &Documents, request: Request) -> Response {
    let at = |place: &TextDocumentPositionParams| {
        let document = documents.get(&place.text_document.uri)?;
        Some((document, document.lines.byte(place.position)))
    };
    match &*request.method {
        HoverRequest::METHOD => reply::<HoverRequest>(request, |asked| {
            let (document, cursor) = at(&asked.text_document_position_params)?;
            document.hover(cursor)
        }),
        Completion::METHOD => reply::<Completion>(request, |asked| {
            let (document, cursor) = at(&asked.text_document_position)?;
            Some(document.completions(cursor).into())
        }),
        GotoDefinition::METHOD => reply::<GotoDefinition>(request, |asked| {
            let place = asked.text_document_position_params;
            let (document, cursor) = at(&place)?;
            Some(
                Location::new(
                    place.text_document.uri,
                    document.lines.range(document.definition(cursor)?),
                )
                .into(),
            )
        }),
        CodeActionRequest::METHOD => reply::<CodeActionRequest>(request, |asked| {
            let uri = &asked.text_document.uri;
            Some(documents.get(uri)?.quick_fixes(asked.range, uri))
        }),
        Formatting::METHOD => reply::<Formatting>(request, |asked| {
            documents.get(&asked.text_document.uri)?.formatting()
        }),
        SemanticTokensFullRequest::METHOD => reply::<SemanticTokensFullRequest>(request, |asked| {
            let data = documents.get(&asked.text_document.uri)?.semantic_tokens();
            Some(SemanticTokens { result_id: None, data }.into())
        }),
        other => Response::new_err(
            request.id,
            ErrorCode::MethodNotFound as i32,
            format!("`{other}` is not offered"),
        ),
    }
}

fn reply<M: Method>(request: Request, answer: impl FnOnce(M::Params) -> M::Result) -> Response {
    match serde_json::from_value(request.params) {
        Ok(asked) => Response::new_ok(request.id, answer(asked)),
        Err(error) => {
            Response::new_err(request.id, ErrorCode::InvalidParams as i32, error.to_string())
        }
    }
}

impl Document {
    fn definition(&self, cursor: usize) -> Option<Span> {
        match self.meaning(&self.token_at(cursor)?)? {
            Meaning::Declared { at, .. } => Some(at),
            Meaning::BuiltIn(_) => None,
        }
    }

    /// `None` for a file that does not parse.
    fn formatting(&self) -> Option<Vec<TextEdit>> {
        let formatted = crate::syntax::format(&self.lines.text).ok()?;
        let changed = (formatted != self.lines.text)
            .then(|| TextEdit::new(self.lines.range(self.whole()), formatted));
        Some(changed.into_iter().collect())
    }
}
