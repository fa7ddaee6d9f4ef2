//! Lowers a whole file to its [`Logic`], reporting each statement's mistake.

use super::directions::holds_directions;
use super::pieces::single_kinds;
use super::ranges::Movers;
use super::{Appraisal, Lowered, Lowering, Result};
use crate::board::{CellSet, Direction};
use crate::check::expr::{Expr, Scalar, Type, Uses};
use crate::check::rules;
use crate::diagnostic::Diagnostic;
use crate::model::compiler::fresh_id;
use crate::model::{
    Among, Cells, Goal, Logic, Number, Outline, PruneRule, Query, Term, Tracks, Truth, Var, VarSlot,
};

/// Gathers the mistakes of independent statements.
#[derive(Default)]
struct Mistakes(Vec<Diagnostic>);

impl Mistakes {
    /// The results that are not mistakes. One in a `let` comes up at each use, but is told once.
    fn sift<T>(&mut self, results: impl IntoIterator<Item = Result<T>>) -> Vec<T> {
        let mut keep = |mistake: Diagnostic| {
            let repeats = |known: &Diagnostic| {
                known.code == mistake.code
                    && (known.code == "too-large" || known.labels[0].span == mistake.labels[0].span)
            };
            if !self.0.iter().any(repeats) {
                self.0.push(mistake);
            }
        };
        results.into_iter().filter_map(|result| result.map_err(&mut keep).ok()).collect()
    }

    fn check(&mut self) -> std::result::Result<(), Vec<Diagnostic>> {
        self.0.sort_by_key(|mistake| mistake.labels[0].span);
        if self.0.is_empty() { Ok(()) } else { Err(std::mem::take(&mut self.0)) }
    }
}

/// A logic, its fixed sets on the board that it was compiled with, and what it assumes of others.
type Compiled = std::result::Result<(Logic, Vec<CellSet>, Appraisal), Vec<Diagnostic>>;

pub fn compile(mut lowering: Lowering) -> Compiled {
    let Lowering { rules, level, settings, .. } = lowering;
    let mut logic = lower_statements(&mut lowering)?;
    // A var holds only orthogonal directions, unless the rules turn out to make another.
    if lowering.met_diagonal && logic.vars.iter().any(|var| var.is_direction) {
        lowering = Lowering::new(rules, level, settings, lowering.board);
        lowering.last_direction = Direction::UpLeft;
        logic = lower_statements(&mut lowering)?;
    }
    Ok((logic, lowering.folder.pool.into_sets(), lowering.appraisal))
}

fn lower_statements(lowering: &mut Lowering) -> std::result::Result<Logic, Vec<Diagnostic>> {
    let (rules, mut mistakes) = (lowering.rules, Mistakes::default());
    let walls = mistakes.sift([lowering.walls()]);
    let fences = mistakes.sift([lowering.fences()]);
    let members = mistakes.sift(rules.pieces.iter().map(|piece| lowering.members(piece)));
    mistakes.sift(rules.vars.iter().map(|var| lowering.declare(var)));
    mistakes.sift(rules.marks.iter().map(|mark| lowering.declare_mark(mark)));
    mistakes.check()?;

    let kinds = lowering.name_kinds(&members);
    let (mut placings, mut supplies) = (Vec::new(), Vec::new());
    for (piece, items) in rules.pieces.iter().zip(members) {
        mistakes.sift([lowering.place(piece, items, &mut placings, &mut supplies)]);
    }
    lowering.movers = Movers::Unknown;
    lowering.single = single_kinds(lowering, &kinds, &placings);
    lowering.appraisal.placings.clone_from(&placings);
    let floors = mistakes.sift(rules.floors.iter().map(|floor| lowering.cells(floor)));
    let floor = match (rules.floors.first(), lowering.union(floors)) {
        (Some(first), Cells::Fixed(id)) => Some((id, first.span)),
        _ => None,
    };
    let vars =
        mistakes.sift(rules.vars.iter().enumerate().map(|(index, var)| lowering.var(index, var)));
    let counts_shortest =
        matches!(lowering.level.query, rules::Query::Every { among: rules::Among::Shortest, .. });
    let after = mistakes.sift([lowering.after()]).pop().unwrap_or_default();
    let moves = (0..rules.moves.len())
        .map(|statement| lowering.move_rules(statement, &after, counts_shortest.into()));
    let moves = mistakes.sift(moves).into_iter().flatten().collect();
    lowering.movers = Movers::Unknown;
    let prunes = mistakes.sift(rules.prunes.iter().map(|written| {
        let condition = lowering.truth(&written.condition)?;
        let on_starts = !written.condition.uses.intersects(Uses::MOVE);
        Ok(PruneRule { name: written.name.clone(), reads: condition.reads(), condition, on_starts })
    }));
    let goal = |rules::Goal { text, condition }: &rules::Goal| {
        Ok(Goal { text: text.clone(), condition: lowering.truth(condition)?, span: condition.span })
    };
    let goals = mistakes.sift(rules.goals.iter().map(goal));
    let mut query = mistakes.sift([lowering.query()]);
    mistakes.check()?;

    let tracks = tracks(rules, &lowering.level.query);
    let recipes = lowering.pool.recipes();
    Ok(Logic {
        id: fresh_id(),
        title: rules.title.clone(),
        size: lowering.board.size(),
        kinds,
        walls: walls[0],
        wraps: lowering.wraps(),
        fences: fences[0],
        supplies,
        marks: lowering.marks.clone(),
        layers: rules.layers.clone(),
        vars,
        moves,
        prunes,
        goal: Truth::all(goals.iter().map(|goal| goal.condition.clone())),
        goals,
        query: query.swap_remove(0),
        tracks,
        recipes,
        placings,
        floor,
        glyph_values: lowering.appraisal.any_cell(),
        warnings: lowering.misfit_warnings(),
        resumed: None,
        one_board_only: lowering.one_board_only || !lowering.assumed.is_empty(),
    })
}

/// What the file uses decides what a state holds, even where constants fold the use away.
fn tracks(rules: &rules::Rules, query: &rules::Query) -> Tracks {
    let mut written: Vec<&Expr> = rules.goals.iter().map(|goal| &goal.condition).collect();
    written.extend(rules.prunes.iter().map(|prune| &prune.condition));
    written.extend(rules.vars.iter().map(|var| &var.first));
    written.extend(rules.expressions_of_moves());
    if let rules::Query::Most(asked)
    | rules::Query::Least(asked)
    | rules::Query::Every { among: rules::Among::By(asked), .. } = query
    {
        written.push(asked);
    }
    let first = |uses: Uses| {
        written.iter().filter(|expr| expr.uses.intersects(uses)).map(|expr| expr.span).min()
    };
    Tracks {
        trail: first(Uses::TRAIL).is_some(),
        spelled: first(Uses::SPELLED),
        entered: first(Uses::TRAIL | Uses::SPELLED | Uses::ENTERED).is_some(),
    }
}

impl Lowering<'_> {
    fn declare(&mut self, var: &rules::Var) -> Result<()> {
        let sets = self.vars.iter().filter(|slot| matches!(slot, VarSlot::Cells { .. })).count();
        let index = self.vars.len() - sets;
        let range = var.range.as_ref().map(|ends| self.range_of(&var.name, ends)).transpose()?;
        self.vars.push(match range {
            Some((low, high)) => VarSlot::Number { index, low, high },
            None if var.first.ty == Type::One(Scalar::Cells) => VarSlot::Cells { index: sets },
            None if holds_directions(var.first.ty) => {
                VarSlot::Number { index, low: 0, high: self.last_direction as i64 }
            }
            None => VarSlot::Truth { index },
        });
        Ok(())
    }

    /// The least and the greatest number of a var or a mark.
    pub(super) fn range_of(&mut self, name: &str, ends: &(Expr, Expr)) -> Result<(i64, i64)> {
        let (low, high) = (self.constant(&ends.0)?, self.constant(&ends.1)?);
        if high < low {
            let message = format!("the range of `{name}`, {low}..{high}, is empty");
            return Err(Diagnostic::error("empty-range", message)
                .label(ends.0.span.through(ends.1.span), "the smaller end comes first"));
        }
        Ok((low, high))
    }

    fn var(&mut self, index: usize, var: &rules::Var) -> Result<Var> {
        let (slot, first) = (self.vars[index], self.term(&var.first)?);
        if let (VarSlot::Number { low, high, .. }, Some((start, end))) = (slot, &var.range)
            && let Term::Number(Number::Constant(value)) = first
            && !var.first.uses.intersects(Uses::CHANGING)
            && !(low..=high).contains(&value)
        {
            let message =
                format!("`{}` starts at {value}, outside its range {low}..{high}", var.name);
            return Err(Diagnostic::error("var-out-of-range", message)
                .label(var.first.span, format!("this is {value}"))
                .label(start.span.through(end.span), "both ends are included"));
        }
        Ok(Var {
            name: var.name.clone(),
            slot,
            is_direction: holds_directions(var.first.ty),
            first,
        })
    }

    fn query(&mut self) -> Result<Query> {
        Ok(match &self.level.query {
            rules::Query::Any => Query::Any,
            rules::Query::Shortest => Query::Shortest,
            rules::Query::Most(score) => Query::Best { score: self.number(score)?, greatest: true },
            rules::Query::Least(score) => {
                Query::Best { score: self.number(score)?, greatest: false }
            }
            rules::Query::Every { listed, unique, among } => {
                let among = match among {
                    rules::Among::All => Among::All,
                    rules::Among::Shortest => Among::Shortest,
                    rules::Among::UpToSymmetry => Among::UpToSymmetry,
                    rules::Among::By(key) => {
                        let (value, mut terms) = (self.lower(key)?, Vec::new());
                        let outline = self.flatten(value, key, &mut terms)?;
                        Among::By { terms, outline }
                    }
                };
                Query::Every { listed: *listed, unique: *unique, among }
            }
        })
    }

    /// Adds the terms of a value, which is `key` or lies in it.
    fn flatten(&mut self, value: Lowered, key: &Expr, terms: &mut Vec<Term>) -> Result<Outline> {
        Ok(match value {
            Lowered::List(list) => {
                let items = self.items(&list, key.span)?.into_iter();
                let outlines = items.map(|item| self.flatten(item, key, terms));
                Outline::List(outlines.collect::<Result<_>>()?)
            }
            segments if let Some(sort) = key.ty.segments() => {
                terms.extend(self.sides(segments).map(Term::from));
                if sort == Scalar::Links { Outline::Links } else { Outline::Borders }
            }
            one => {
                terms.push(one.term());
                if holds_directions(key.ty) { Outline::Direction } else { Outline::Term }
            }
        })
    }
}
