//! An expression while it is being checked, with the measures that the limits need.

use super::expr::{BoundId, Expr, Node, Operation, Type, Uses};
use crate::diagnostic::Span;

#[derive(Clone, Debug)]
pub struct Term {
    pub expr: Expr,
    pub measure: Measure,
    pub lengths: Lengths,
}

/// Which lengths depend on the state: bit 0 is the list's own, bit 1 that of an item, and so on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lengths(u32);

impl Lengths {
    /// How deep lists can lie in lists.
    pub const DEEPEST: u8 = 32;
    pub const CONSTANT: Self = Self(0);

    /// Those of a list whose items have constant lengths.
    pub fn changing_if(changes: bool) -> Self {
        Self(changes.into())
    }

    pub fn own_changes(self) -> bool {
        self.0 & 1 != 0
    }

    pub fn of_item(self) -> Self {
        Self(self.0 >> 1)
    }

    pub fn listed(self) -> Self {
        Self(self.0 << 1)
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// What a node's parts add up to, with every `let` written out.
#[derive(Clone, Copy, Debug)]
pub struct Measure {
    pub uses: Uses,
    pub depth: usize,
    pub size: usize,
    /// The outermost variable that is free in them. Ids grow inwards.
    pub outermost: Option<BoundId>,
}

impl Measure {
    /// No parts, but the node itself mentions `uses`.
    pub fn using(uses: Uses) -> Self {
        Self { uses, depth: 0, size: 0, outermost: None }
    }

    pub fn with(self, part: Self) -> Self {
        Self {
            uses: self.uses | part.uses,
            depth: self.depth.max(part.depth),
            size: self.size + part.size,
            outermost: self.outermost.into_iter().chain(part.outermost).min(),
        }
    }

    /// As seen from outside the scope of `variable` and of all bound after it.
    pub fn closing(self, variable: BoundId) -> Self {
        match self.outermost {
            Some(outermost) if outermost < variable => self,
            _ => Self { uses: self.uses - Uses::BOUND, outermost: None, ..self },
        }
    }
}

impl Term {
    pub fn new(node: Node, ty: Type, span: Span, parts: Measure) -> Self {
        let measure = Measure { depth: parts.depth + 1, size: parts.size + 1, ..parts };
        Self {
            expr: Expr { node, ty, uses: parts.uses, span },
            measure,
            lengths: Lengths::CONSTANT,
        }
    }

    pub fn leaf(node: Node, ty: Type, span: Span, uses: Uses) -> Self {
        Self::new(node, ty, span, Measure::using(uses))
    }

    pub fn apply(operation: Operation, operands: Vec<Self>, ty: Type, span: Span) -> Self {
        let none = Measure::using(Uses::empty());
        let parts = operands.iter().fold(none, |parts, operand| parts.with(operand.measure));
        let operands = operands.into_iter().map(|operand| operand.expr).collect();
        Self::new(Node::Apply(operation, operands), ty, span, parts)
    }

    pub fn with_lengths(self, lengths: Lengths) -> Self {
        Self { lengths, ..self }
    }

    pub fn also_using(mut self, uses: Uses) -> Self {
        self.expr.uses |= uses;
        self.measure.uses |= uses;
        self
    }
}

impl std::ops::Deref for Term {
    type Target = Expr;

    fn deref(&self) -> &Expr {
        &self.expr
    }
}

/// All of them, or `None` if one is missing. Unlike `collect`, it goes on past that one, so
/// that the mistakes in the others are found too.
pub fn every<T>(items: impl IntoIterator<Item = Option<T>>) -> Option<Vec<T>> {
    let mut complete = true;
    let found = items.into_iter().inspect(|item| complete &= item.is_some()).flatten().collect();
    complete.then_some(found)
}

/// `Some(None)` for a part that is left out, and `None` for one that has a mistake.
#[expect(clippy::option_option, reason = "callers take off the outer one with `?`")]
pub fn optional<T, U>(part: Option<T>, check: impl FnOnce(T) -> Option<U>) -> Option<Option<U>> {
    part.map_or(Some(None), |part| check(part).map(Some))
}
