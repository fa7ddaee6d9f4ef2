//! Says what each token is, so that an editor needs no grammar of its own.

use lsp_types::{
    SemanticToken, SemanticTokenModifier, SemanticTokenType as Colour, SemanticTokensLegend,
};

use super::document::Document;
use super::lines::units;
use crate::check::mention::{Meaning, Role};
use crate::syntax::keywords::is_keyword;
use crate::syntax::tokens::{Class, Token};

static COLOURS: [Colour; 11] = [
    Colour::COMMENT,
    Colour::KEYWORD,
    Colour::NUMBER,
    Colour::STRING,
    Colour::OPERATOR,
    Colour::TYPE,
    Colour::FUNCTION,
    Colour::VARIABLE,
    Colour::PARAMETER,
    Colour::PROPERTY,
    Colour::ENUM_MEMBER,
];

/// The bits of the legend's modifiers.
const DECLARATION: u32 = 1;
const BUILT_IN: u32 = 2;

pub fn legend() -> SemanticTokensLegend {
    SemanticTokensLegend {
        token_types: COLOURS.to_vec(),
        token_modifiers: vec![
            SemanticTokenModifier::DECLARATION,
            SemanticTokenModifier::DEFAULT_LIBRARY,
        ],
    }
}

impl Document {
    /// Each is placed from the one before it, and none has a line end in it.
    pub fn semantic_tokens(&self) -> Vec<SemanticToken> {
        let (mut found, mut last_line, mut last_start) = (Vec::new(), 0, 0);
        for token in self.tokens() {
            let Some((colour, modifiers)) = self.colour(&token) else { continue };
            let token_type = COLOURS.iter().position(|known| *known == colour).unwrap_or(0) as u32;
            for line in self.lines.line_of(token.span.start)..=self.lines.line_of(token.span.end) {
                let line_start = self.lines.start_of(line);
                let start = token.span.start.max(line_start);
                let end = token.span.end.min(line_start + self.lines.line(line).len());
                if start < end {
                    found.push(SemanticToken {
                        delta_line: (line - last_line) as u32,
                        delta_start: units(&self.lines.text[last_start.max(line_start)..start]),
                        length: units(&self.lines.text[start..end]),
                        token_type,
                        token_modifiers_bitset: modifiers,
                    });
                    (last_line, last_start) = (line, start);
                }
            }
        }
        found
    }

    fn colour(&self, token: &Token) -> Option<(Colour, u32)> {
        let colour = match token.class {
            Class::Word => return self.colour_of_word(token),
            Class::Comment => Colour::COMMENT,
            Class::Number => Colour::NUMBER,
            Class::Text | Class::Drawing => Colour::STRING,
            Class::Glyph => Colour::ENUM_MEMBER,
            Class::Mark if "()[]{},:".contains(token.text) => return None,
            Class::Mark => Colour::OPERATOR,
        };
        Some((colour, 0))
    }

    fn colour_of_word(&self, word: &Token) -> Option<(Colour, u32)> {
        Some(match self.meaning(word) {
            None => return is_keyword(word.text).then_some((Colour::KEYWORD, 0)),
            Some(Meaning::BuiltIn(built_in)) if built_in.parameters.is_empty() => {
                (Colour::VARIABLE, BUILT_IN)
            }
            Some(Meaning::BuiltIn(_)) => (Colour::FUNCTION, BUILT_IN),
            Some(Meaning::Declared { role, at, .. }) => {
                let colour = match role {
                    Role::Kind | Role::Mark => Colour::TYPE,
                    Role::Function => Colour::FUNCTION,
                    Role::Let => Colour::VARIABLE,
                    Role::Param | Role::Layer | Role::Variable => Colour::PARAMETER,
                    Role::Var => Colour::PROPERTY,
                };
                (colour, if at == word.span { DECLARATION } else { 0 })
            }
        })
    }
}
