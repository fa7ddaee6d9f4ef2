//! Diagnostics and their fixes, as an editor shows them.

use lsp_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, DiagnosticRelatedInformation,
    DiagnosticSeverity, DiagnosticTag, Location, NumberOrString, Range, TextEdit, Uri,
    WorkspaceEdit,
};

use super::document::Document;
use crate::diagnostic::Diagnostic;

impl Document {
    pub fn shown(&self, diagnostic: &Diagnostic, uri: &Uri) -> lsp_types::Diagnostic {
        let related = diagnostic.labels.iter().skip(1).map(|label| DiagnosticRelatedInformation {
            location: Location::new(uri.clone(), self.lines.range(label.span)),
            message: label.text.clone(),
        });
        let help = diagnostic.help.iter().map(|help| format!("help: {help}"));
        let remark = diagnostic
            .labels
            .first()
            .filter(|_| diagnostic.help.is_none())
            .map(|label| label.text.clone());
        lsp_types::Diagnostic {
            range: self.place_of(diagnostic),
            severity: Some(if diagnostic.is_error() {
                DiagnosticSeverity::ERROR
            } else {
                DiagnosticSeverity::WARNING
            }),
            code: Some(NumberOrString::String(diagnostic.code.into())),
            source: Some("puzzle".into()),
            message: std::iter::once(diagnostic.message.clone())
                .chain(remark)
                .chain(help)
                .collect::<Vec<_>>()
                .join("\n"),
            related_information: Some(related.collect()),
            tags: (diagnostic.code == "unused-name").then(|| vec![DiagnosticTag::UNNECESSARY]),
            ..lsp_types::Diagnostic::default()
        }
    }

    fn place_of(&self, diagnostic: &Diagnostic) -> Range {
        diagnostic.labels.first().map(|label| self.lines.range(label.span)).unwrap_or_default()
    }

    /// The fixes of the diagnostics on the lines of `range`.
    pub fn quick_fixes(&self, range: Range, uri: &Uri) -> Vec<CodeActionOrCommand> {
        let fixes = self.diagnostics().iter().filter_map(|diagnostic| {
            let (fix, place) = (diagnostic.fix.as_ref()?, self.place_of(diagnostic));
            if place.end.line < range.start.line || range.end.line < place.start.line {
                return None;
            }
            let title = match (&self.lines.text[fix.span.bytes()], fix.replacement.trim()) {
                ("", new) => format!("Insert `{new}`"),
                (old, "") => format!("Remove `{old}`"),
                (old, new) => format!("Replace `{old}` with `{new}`"),
            };
            let edit = TextEdit::new(self.lines.range(fix.span), fix.replacement.clone());
            Some(CodeAction {
                title,
                kind: Some(CodeActionKind::QUICKFIX),
                diagnostics: Some(vec![self.shown(diagnostic, uri)]),
                edit: Some(WorkspaceEdit::new([(uri.clone(), vec![edit])].into())),
                is_preferred: Some(true),
                ..CodeAction::default()
            })
        });
        fixes.map(CodeActionOrCommand::CodeAction).collect()
    }
}
