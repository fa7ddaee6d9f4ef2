//! Checks a whole file and gathers its [`Rules`].

use std::sync::Arc;

use super::boards::first_verb;
use super::checker::Checker;
use super::expr::Uses;
use super::levels::Inherited;
use super::moves::{repeated, repeats};
use super::rules::{Goal, Kind, Level, Mark, Param, Prune, Query, Requirement, Rules, Var};
use super::sight::Sight;
use super::symbols::{Progress, Resolved};
use super::term::every;
use super::types::{CELLS, TRUTH};
use crate::diagnostic::{Diagnostic, Span, closest};
use crate::syntax::tokens::on_one_line;
use crate::syntax::tree::{self, Body, Statement, Strength, Word};

impl<'a> Checker<'a> {
    /// `query` replaces every query of the file, and `other`, a file of levels, its levels.
    pub fn file(
        &mut self,
        statements: &'a [Statement],
        query: Option<&'a tree::Query>,
        other: Option<&'a [Statement]>,
    ) -> Option<Rules> {
        self.choose_topology(statements);
        self.declare_all(statements, other.unwrap_or_default());
        self.define_all();
        let mut title = None;
        let (mut walls, mut floors, mut pieces) = (Vec::new(), Vec::new(), Vec::new());
        let (mut moves, mut prunes, mut goals) = (Vec::new(), Vec::new(), Vec::new());
        let (mut requirements, mut after) = (Vec::new(), Some(Vec::new()));
        for Statement { body, span, .. } in statements {
            match body {
                Body::Title(text) => title = Some(text.text.clone()),
                Body::Wall(cells) => walls.extend(self.wall(cells)),
                Body::Floor(cells) => {
                    floors.push(self.typed(cells, CELLS, Sight::Constant, &"`floor`"));
                }
                Body::Require { condition, message } => {
                    requirements.push(self.requirement(condition, message.as_ref()));
                }
                Body::Piece(piece) => pieces.push(self.piece(piece)),
                Body::Move(movement) => moves.push(self.movement(movement, *span)),
                Body::After(effects) => after = self.effects(effects),
                Body::Prune { name, condition } => {
                    prunes.extend(
                        condition
                            .split(Strength::Or)
                            .into_iter()
                            .map(|rule| self.prune(name.as_ref(), rule)),
                    );
                }
                Body::Goal(condition) => {
                    let text = on_one_line(self.written(condition.span));
                    let condition = self.typed(condition, TRUTH, Sight::State, &"a goal");
                    goals.push(condition.map(|condition| Goal { text, condition }));
                }
                _ => {}
            }
        }
        let levels = self.levels(statements, query, other);
        self.refuse_missing_statements(statements);
        self.refuse_wandering_paths(statements);
        self.refuse_effects_with_paths(statements);
        let (walls, fences): (Vec<_>, Vec<_>) =
            walls.into_iter().partition(|wall| wall.ty == CELLS);
        self.refuse_circular_walls(&walls, &fences);
        self.refuse_rotations(statements, &fences);
        if self.errors() > 0 {
            return None;
        }
        self.warn_unused_symbols();
        let ((own, levels), (params, vars, marks)) = (levels?, self.take_definitions());
        let kinds = self
            .kinds
            .iter()
            .map(|kind| Kind { name: kind.name.text.clone(), span: kind.name.span })
            .collect();
        let (floors, pieces) = (every(floors)?, every(pieces)?);
        let (moves, prunes, goals) = (every(moves)?, every(prunes)?, every(goals)?);
        Some(Rules {
            title,
            params,
            vars,
            marks,
            layers: std::mem::take(&mut self.layer_names),
            kinds,
            topology: self.topology.0,
            fences,
            after: after?,
            walls,
            floors,
            requirements: every(requirements)?,
            pieces,
            moves,
            prunes,
            goals,
            own,
            levels,
        })
    }

    /// Checks every definition, whether or not anything uses it.
    fn define_all(&mut self) {
        for symbol in 0..self.symbols.len() {
            let span = self.symbols[symbol].name.span;
            let ty = match self.resolve(symbol, span).as_deref() {
                Some(Resolved::Param { param, .. }) => Some(param.ty),
                Some(Resolved::Var(var)) => Some(var.first.ty),
                Some(Resolved::Mark(mark)) => Some(mark.places.ty),
                Some(Resolved::Layer) => Some(CELLS),
                Some(Resolved::Let(body, ..)) => Some(body.ty),
                _ => None,
            };
            self.mention(symbol, span, ty);
        }
    }

    fn take_definitions(&mut self) -> (Vec<Param>, Vec<Var>, Vec<Mark>) {
        let (mut params, mut vars, mut marks) = (Vec::new(), Vec::new(), Vec::new());
        for (_, symbol) in self.symbols.drain(..) {
            let Progress::Done(resolved) = symbol.progress else { continue };
            match Arc::into_inner(resolved) {
                Some(Resolved::Param { param, .. }) => params.push(param),
                Some(Resolved::Var(var)) => vars.push(var),
                Some(Resolved::Mark(mark)) => marks.push(mark),
                _ => {}
            }
        }
        (params, vars, marks)
    }

    fn requirement(
        &mut self,
        condition: &'a tree::Expr,
        message: Option<&Word>,
    ) -> Option<Requirement> {
        let message = match message.filter(|message| !message.text.trim().is_empty()) {
            Some(message) => message.text.clone(),
            None => format!("the puzzle requires `{}`", on_one_line(self.written(condition.span))),
        };
        let condition = self.typed(condition, TRUTH, Sight::Constant, &"`require`")?;
        Some(Requirement { message, condition })
    }

    fn prune(&mut self, name: Option<&Word>, rule: &'a tree::Expr) -> Option<Prune> {
        let condition = self.typed(rule, TRUTH, Sight::Move, &"a `prune` rule")?;
        self.warn_always_pruned(&condition);
        let name =
            name.map_or_else(|| on_one_line(self.written(rule.span)), |name| name.text.clone());
        Some(Prune { name, condition })
    }

    /// The file's own setting, and its levels.
    fn levels(
        &mut self,
        statements: &'a [Statement],
        query: Option<&'a tree::Query>,
        other: Option<&'a [Statement]>,
    ) -> Option<(Level, Vec<Level>)> {
        let first_move = first(statements, "move");
        let default = if first_move.is_some() { Query::Shortest } else { Query::Any };
        let mut inherited = Inherited {
            grid: None,
            layers: Some(Vec::new()),
            query: query
                .map_or(Some((default, Span::default())), |query| self.query(query, first_move)),
            query_is_given: query.is_some(),
            first_move,
        };
        let own = self.setting(statements, &mut inherited);
        let levels = self.levels_among(statements, &inherited);
        let Some(other) = other else { return own.zip(levels) };
        let is_stray =
            |it: &&Statement| !matches!(it.body, Body::Level { .. } | Body::Broken { .. });
        for Statement { keyword, .. } in other.iter().filter(is_stray) {
            let message =
                format!("a file of levels cannot hold `{}` outside a level", keyword.text);
            self.report(
                Diagnostic::error("not-a-level", message)
                    .label(keyword.span, "outside every level")
                    .help("the rules belong in the puzzle's file, and each board in a `level \"Name\" { ... }`"),
            );
        }
        own.zip(self.levels_among(other, &inherited))
    }

    fn levels_among(
        &mut self,
        statements: &'a [Statement],
        file: &Inherited,
    ) -> Option<Vec<Level>> {
        let written = statements.iter().filter_map(|statement| match &statement.body {
            Body::Level { name, statements } => Some((name, statements)),
            _ => None,
        });
        for (again, first) in repeats(written.clone().map(|(name, _)| name)) {
            let message = format!("there is already a level \"{}\"", again.text);
            self.report(
                repeated(message, again.span, first)
                    .help("`--level` picks a level by its name, so give each its own"),
            );
        }
        every(written.map(|(name, statements)| self.level(name, statements, file)))
    }

    fn refuse_missing_statements(&mut self, statements: &[Statement]) {
        // Text that could not be read may hold the statement that seems to be missing.
        let may_have = |keyword| {
            statements.iter().any(|statement| {
                statement.keyword.text == keyword
                    || matches!(statement.body, Body::Broken { .. })
                        && self
                            .written(statement.span)
                            .split_whitespace()
                            .any(|word| word == keyword || closest(word, [keyword]).is_some())
            })
        };
        let [has_grid, has_goal, has_move] = ["grid", "goal", "move"].map(may_have);
        if !has_grid {
            let message = if statements.is_empty() {
                "the file has no statements; a puzzle needs at least a `grid`"
            } else {
                "the file has no `grid`"
            };
            self.report(
                Diagnostic::error("missing-grid", message)
                    .label(Span::default(), "in this file")
                    .help(
                        "write `grid 8 by 8`, or draw the board between `grid \"\"\"` and `\"\"\"`",
                    ),
            );
        }
        if let Some(after) = first(statements, "after").filter(|_| !has_move) {
            self.report(
                Diagnostic::error("missing-move", "`after` needs a `move` to come after")
                    .label(after, "never happens")
                    .help("it does not run on a start; to run the effects once, write `move go:` in its place"),
            );
        }
        if let Some(first_move) = first(statements, "move").filter(|_| !has_goal) {
            self.report(
                Diagnostic::error("missing-goal", "a puzzle with a `move` needs a `goal`")
                    .label(first_move, "nothing says where the moves should lead")
                    .help(
                        "add `goal` and a condition; with `goal true` a solution may end anywhere",
                    ),
            );
        }
    }

    fn refuse_wandering_paths(&mut self, statements: &[Statement]) {
        let wander = first_verb(statements, "wander");
        if let (Some(wander), Some(&(_, path))) = (wander, self.path_uses.first()) {
            self.report(
                Diagnostic::error(
                    "wander-with-path",
                    format!("`wander` does not go with `{}`", self.quoted(path)),
                )
                .label(wander, "takes no particular way")
                .label(path, "depends on the way taken")
                .help("write `step`, which makes each step a move of its own"),
            );
        }
    }

    /// Where the rules first use one of `trail`, `spelled`, `entered` and `revisit`.
    pub fn first_use(&self, path: Uses) -> Option<Span> {
        self.path_uses.iter().find(|(uses, _)| *uses == path).map(|(_, span)| *span)
    }
}

fn first(statements: &[Statement], keyword: &str) -> Option<Span> {
    statements
        .iter()
        .map(|statement| &statement.keyword)
        .find(|word| word.text == keyword)
        .map(|word| word.span)
}
