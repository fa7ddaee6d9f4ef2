//! Warns about what is legal but almost surely not meant.

use super::checker::Checker;
use super::expr::{Expr, Node, Operation, Uses};
use super::mention::Role;
use super::pieces::read_drawing;
use super::rules::{Among, Effect, Query, Rules};
use crate::board::Offset;
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::tree::{Drawing, Word};

impl Checker<'_> {
    /// A kind or a mark is in use by being on the board, so only other names can be unused.
    pub fn warn_unused_symbols(&mut self) {
        let unused = self.symbols.values().filter(|symbol| !symbol.used);
        let unused: Vec<_> =
            unused.filter_map(|symbol| Some((symbol.name, symbol.declaration.role()?))).collect();
        for (name, role) in unused.into_iter().filter(|&(_, role)| role != Role::Mark) {
            self.warn_unused(name, role);
        }
    }

    pub fn warn_unused(&mut self, name: &Word, role: Role) {
        if name.text.starts_with('_') {
            return;
        }
        let remark = if role == Role::Var { "no rule reads it" } else { "no rule mentions it" };
        let remove = if role == Role::Variable { "use it" } else { "remove it" };
        self.report(
            Diagnostic::warning("unused-name", format!("`{}` is never used", name.text))
                .label(name.span, remark)
                .help(format!("{remove}, or name it `_{}` if that is meant", name.text)),
        );
    }

    /// `prune` sees the state after the move, whose trail already holds where the piece landed.
    pub fn warn_always_pruned(&mut self, rule: &Expr) {
        use Operation::{And, Entered, Meets, Or, Subset, To, Trail};
        let rule = rule.unfolded();
        let Node::Apply(operation, operands) = &rule.node else { return };
        match (operation, operands.first().and_then(operation_of), operands.last().and_then(operation_of)) {
            (And | Or, ..) => operands.iter().for_each(|operand| self.warn_always_pruned(operand)),
            (Meets | Subset, Some(To | Entered), Some(Trail)) | (Meets, Some(Trail), Some(To | Entered)) => self.report(
                Diagnostic::warning("always-true", "this holds after every move, because `trail` already has the cells just entered")
                    .label(rule.span, "always true in `prune`")
                    .help("`revisit` says that the move entered a cell that was in `trail` before")
                    .fix(rule.span, "revisit"),
            ),
            _ => {}
        }
    }

    /// `K meets around(K)`: the cells of one piece are next to each other.
    pub fn warn_always_meets(&mut self, left: &Expr, right: &Expr) {
        for (piece, neighbours) in [(left, right), (right, left)] {
            if let Node::Kind(kind) = &piece.unfolded().node
                && let Node::Apply(operation @ (Operation::Around | Operation::Near), inner) =
                    &neighbours.unfolded().node
                && matches!(&inner[0].unfolded().node, Node::Kind(other) if self.written(other.span) == self.written(kind.span))
                && let Some(shape) = self.touching_shape(kind.kind, *operation == Operation::Around)
            {
                let name = self.written(kind.span);
                let function = if *operation == Operation::Near { "near" } else { "around" };
                let meant = format!("any p in pieces({name}): {function}(p) meets {name} - p");
                let span = left.span.through(right.span);
                self.report(
                    Diagnostic::warning(
                        "always-true",
                        format!(
                            "this always holds, because the cells of one `{name}` touch each other"
                        ),
                    )
                    .label(span, "always true")
                    .label(shape, "larger than one cell")
                    .help(format!("to ask whether two pieces touch, write `{meant}`"))
                    .fix(span, format!("({meant})")),
                );
            }
        }
    }

    fn touching_shape(&self, kind: usize, by_corners: bool) -> Option<Span> {
        let corners: &[Offset] = if by_corners { &Offset::DIAGONAL } else { &[] };
        let touches = |shape: &&Drawing| {
            let cells = read_drawing(self.written(shape.inside), shape).unwrap_or_default();
            let mut steps = Offset::ORTHOGONAL.iter().chain(corners);
            steps.any(|&step| cells.iter().any(|&cell| cells.binary_search(&(cell + step)).is_ok()))
        };
        let kind = &self.kinds[kind];
        let mut shapes = kind.pieces.iter().filter_map(|piece| piece.shape.as_ref());
        *kind.touching[usize::from(by_corners)]
            .get_or_init(|| shapes.find(touches).map(|shape| shape.span))
    }

    /// A path is taken to be bounded if any rule that can forbid a move looks at the way so far,
    /// or a move counts something in a range.
    pub fn warn_unbounded_path(&mut self, rules: &Rules) {
        let guards = rules.moves.iter().flat_map(|movement| {
            let filters = movement.binders.iter().flat_map(|binder| &binder.filter);
            movement.when.iter().chain(filters).chain(movement.action.expressions())
        });
        let effects = rules.all_effects();
        let guards = guards.chain(effects.iter().flat_map(|effect| effect.expressions()));
        let mut guards = guards.chain(rules.prunes.iter().map(|prune| &prune.condition));
        let later = effects.iter().flat_map(|effect| match effect {
            Effect::Every { set, .. } | Effect::Set { set, .. } => &set[..],
            _ => &[],
        });
        let mut assigned = rules.moves.iter().flat_map(|movement| &movement.set).chain(later);
        if rules.moves.is_empty()
            || guards.any(|guard| guard.uses.intersects(Uses::TRAIL | Uses::SPELLED | Uses::VARS))
            || assigned.any(|(var, _)| rules.vars[*var].range.is_some())
        {
            return;
        }
        let mut levels = std::iter::once(&rules.own).chain(&rules.levels);
        let counting =
            levels.find(|level| matches!(level.query, Query::Every { among: Among::All, .. }));
        if let Some(spelled) = self.first_use(Uses::SPELLED) {
            self.report(
                Diagnostic::warning(
                    "unbounded-path",
                    "nothing bounds the path, so `spelled` can grow for ever",
                )
                .label(spelled, "longer after every move")
                .help("add `prune revisit`, or a rule such as `prune not prefix(spelled, word)`"),
            );
        } else if let (Some(level), Some(trail)) = (counting, self.first_use(Uses::TRAIL)) {
            self.report(
                Diagnostic::warning(
                    "unbounded-path",
                    "nothing bounds the path, so this counts walks that cross themselves",
                )
                .label(level.query_span, "counts every walk")
                .label(trail, "each new trail is a new state")
                .help(format!(
                    "add `{}` to keep to paths that enter no cell twice",
                    if effects.is_empty() {
                        "prune revisit"
                    } else {
                        "when not entered meets trail"
                    }
                )),
            );
        }
    }
}

fn operation_of(expr: &Expr) -> Option<Operation> {
    match expr.unfolded().node {
        Node::Apply(operation, _) => Some(operation),
        _ => None,
    }
}
