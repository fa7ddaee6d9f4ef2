//! Lowers a whole file to its [`Logic`], reporting each statement's mistake.

use super::pieces::single_kinds;
use super::ranges::Movers;
use super::{Lowered, Lowering, Result};
use crate::board::CellSet;
use crate::check::expr::{Expr, Scalar, Type, Uses};
use crate::check::rules;
use crate::diagnostic::Diagnostic;
use crate::model::compiler::fresh_id;
use crate::model::{
    Among, Cells, Goal, Logic, Number, PruneRule, Query, Term, Tracks, Truth, Var, VarSlot,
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

/// The logic, and its fixed sets on the board that it was compiled with.
pub fn compile(
    mut lowering: Lowering,
) -> std::result::Result<(Logic, Vec<CellSet>), Vec<Diagnostic>> {
    let (rules, mut mistakes) = (lowering.rules, Mistakes::default());
    let walls = mistakes.sift([lowering.walls()]);
    let members = mistakes.sift(rules.pieces.iter().map(|piece| lowering.members(piece)));
    mistakes.sift(rules.vars.iter().map(|var| lowering.declare(var)));
    mistakes.check()?;

    let kinds = lowering.name_kinds(&members);
    let (mut placings, mut supplies) = (Vec::new(), Vec::new());
    for (piece, items) in rules.pieces.iter().zip(members) {
        mistakes.sift([lowering.place(piece, items, &mut placings, &mut supplies)]);
    }
    lowering.movers = Movers::Unknown;
    lowering.single = single_kinds(&lowering, &kinds, &placings);
    let floors = mistakes.sift(rules.floors.iter().map(|floor| lowering.cells(floor)));
    let floor = match (rules.floors.first(), lowering.union(floors)) {
        (Some(first), Cells::Fixed(id)) => Some((id, first.span)),
        _ => None,
    };
    let vars =
        mistakes.sift(rules.vars.iter().enumerate().map(|(index, var)| lowering.var(index, var)));
    let counts_shortest =
        matches!(lowering.level.query, rules::Query::Every { among: rules::Among::Shortest, .. });
    let moves =
        rules.moves.iter().map(|written| lowering.move_rule(written, counts_shortest.into()));
    let moves = mistakes.sift(moves);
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
    let logic = Logic {
        id: fresh_id(),
        title: rules.title.clone(),
        size: lowering.board.size(),
        kinds,
        walls: walls[0],
        wraps: false,
        fences: None,
        supplies,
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
        glyph_values: lowering.glyph_values.map(|values| values.any_cell),
        resumed: None,
        one_board_only: lowering.one_board_only || !lowering.assumed.is_empty(),
    };
    Ok((logic, lowering.folder.pool.into_sets()))
}

/// What the file uses decides what a state holds, even where constants fold the use away.
fn tracks(rules: &rules::Rules, query: &rules::Query) -> Tracks {
    let mut written: Vec<&Expr> = rules.goals.iter().map(|goal| &goal.condition).collect();
    written.extend(rules.prunes.iter().map(|prune| &prune.condition));
    written.extend(rules.vars.iter().map(|var| &var.first));
    for rule in &rules.moves {
        written.extend(rule.when.iter().chain(&rule.cost).chain(rule.set.iter().map(|set| &set.1)));
        if let rules::Action::Jump { targets, .. } | rules::Action::Pick(targets) = &rule.action {
            written.push(targets);
        }
    }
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
        let slot = match &var.range {
            Some((low, high)) => {
                VarSlot::Number { index, low: self.constant(low)?, high: self.constant(high)? }
            }
            None if var.first.ty == Type::One(Scalar::Cells) => VarSlot::Cells { index: sets },
            None => VarSlot::Truth { index },
        };
        self.vars.push(slot);
        match (slot, &var.range) {
            (VarSlot::Number { low, high, .. }, Some((first, last))) if high < low => {
                let message = format!("the range of `{}`, {low}..{high}, is empty", var.name);
                Err(Diagnostic::error("empty-range", message)
                    .label(first.span.through(last.span), "the smaller end comes first"))
            }
            _ => Ok(()),
        }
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
        Ok(Var { name: var.name.clone(), slot, is_direction: false, first })
    }

    fn query(&mut self) -> Result<Query> {
        Ok(match &self.level.query {
            rules::Query::Any => Query::Any,
            rules::Query::Shortest => Query::Shortest,
            rules::Query::Most(score) => Query::Best { score: self.number(score)?, greatest: true },
            rules::Query::Least(score) => {
                Query::Best { score: self.number(score)?, greatest: false }
            }
            rules::Query::Every { listed, among } => {
                let among = match among {
                    rules::Among::All => Among::All,
                    rules::Among::Shortest => Among::Shortest,
                    rules::Among::UpToSymmetry => Among::UpToSymmetry,
                    rules::Among::By(key) => match self.lower(key)? {
                        Lowered::One(term) => Among::By { terms: vec![term], is_list: false },
                        Lowered::List(list) => {
                            Among::By { terms: self.items(&list, key.span)?, is_list: true }
                        }
                    },
                };
                Query::Every { listed: *listed, among }
            }
        })
    }
}
