//! What each name in the file stands for, as an editor wants to know.

use super::built_ins::BuiltIn;
use super::expr::Type;
use crate::diagnostic::Span;

/// One occurrence of a name; its declaration is one too.
#[derive(Clone, Copy, Debug)]
pub struct Mention {
    pub span: Span,
    pub meaning: Meaning,
}

#[derive(Clone, Copy, Debug)]
pub enum Meaning {
    BuiltIn(&'static BuiltIn),
    /// `ty` is `None` where a mistake hides it, or where it differs from call to call.
    Declared {
        role: Role,
        at: Span,
        ty: Option<Type>,
    },
}

/// What declares a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Param,
    Let,
    Function,
    Var,
    Mark,
    Layer,
    Kind,
    Variable,
}

impl Role {
    /// As it reads after "is".
    pub fn name(self) -> &'static str {
        match self {
            Self::Param => "a `param`",
            Self::Let => "a `let`",
            Self::Function => "a `let` with arguments",
            Self::Var => "a `var`",
            Self::Mark => "a `mark`",
            Self::Layer => "a `layer`",
            Self::Kind => "a kind of piece",
            Self::Variable => "a bound variable",
        }
    }
}
