//! Offers the keywords and names that fit at the cursor.

use lsp_types::{CompletionItem, CompletionItemKind, Documentation};

use super::document::Document;
use crate::check::built_ins::BUILT_INS;
use crate::check::expr::{Scalar, Type};
use crate::check::mention::{Meaning, Role};
use crate::syntax::prospect::{Names, Prospect, prospect};

impl Document {
    pub fn completions(&self, cursor: usize) -> Vec<CompletionItem> {
        let Some(Prospect { keywords, names, variables }) = prospect(&self.lines.text, cursor)
        else {
            return Vec::new();
        };
        // A type that is not known may be any.
        let fits = |ty: Option<Type>| {
            let is_directed = ty.is_none_or(|ty| ty.innermost() == Some(Scalar::Direction));
            names == Names::Values || (names == Names::Directions && is_directed)
        };
        let variables = variables
            .iter()
            .filter(|_| fits(None))
            .map(|name| item(name, CompletionItemKind::VARIABLE, None));
        let declared = self.declared.iter().filter_map(|(name, meaning)| {
            let &Meaning::Declared { role, ty, .. } = meaning else { return None };
            let (kind, wanted) = match role {
                Role::Kind => (CompletionItemKind::CLASS, Names::Kinds),
                Role::Var => (CompletionItemKind::FIELD, Names::Vars),
                Role::Param => (CompletionItemKind::CONSTANT, Names::Params),
                Role::Mark => (CompletionItemKind::FIELD, Names::Values),
                Role::Layer => (CompletionItemKind::CONSTANT, Names::Layers),
                Role::Function => (CompletionItemKind::FUNCTION, Names::Values),
                Role::Let | Role::Variable => (CompletionItemKind::VARIABLE, Names::Values),
            };
            (names == wanted
                || fits(if role == Role::Kind { Some(Type::One(Scalar::Cells)) } else { ty }))
            .then(|| item(name, kind, ty.map(Type::name)))
        });
        let built_ins =
            BUILT_INS.iter().filter(|built_in| fits(Some(built_in.result))).map(|built_in| {
                let kind = if built_in.parameters.is_empty() {
                    CompletionItemKind::CONSTANT
                } else {
                    CompletionItemKind::FUNCTION
                };
                CompletionItem {
                    documentation: Some(Documentation::String(built_in.meaning.into())),
                    ..item(
                        built_in.name,
                        kind,
                        Some(&format!("{}: {}", built_in.signature(), built_in.result.name())),
                    )
                }
            });
        let keywords =
            keywords.iter().map(|keyword| item(keyword, CompletionItemKind::KEYWORD, None));
        // Of two alike, the first hides the second, as it does in the language.
        let mut offered = hashbrown::HashSet::new();
        variables
            .chain(declared)
            .chain(built_ins)
            .chain(keywords)
            .filter(|item| offered.insert(item.label.clone()))
            .collect()
    }
}

fn item(label: &str, kind: CompletionItemKind, detail: Option<&str>) -> CompletionItem {
    CompletionItem {
        label: label.into(),
        kind: Some(kind),
        detail: detail.map(Into::into),
        ..CompletionItem::default()
    }
}
