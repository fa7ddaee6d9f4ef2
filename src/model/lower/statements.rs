//! Lowers a whole file to its [`Logic`], reporting each statement's mistake.

use super::ranges::Movers;
use super::{Family, Lowered, Lowering, Result};
use crate::board::{Bits, CellSet, Shape, Symmetry};
use crate::check::expr::{Expr, Scalar, Type, Uses};
use crate::check::rules::{self, Orientations, Pictured, Place, Times};
use crate::diagnostic::Diagnostic;
use crate::model::compiler::fresh_id;
use crate::model::logic::{Kind, Manner, Placing};
use crate::model::{
    Among, Cells, Goal, KindId, Logic, Number, PruneRule, Query, Supply, Term, Text,
};
use crate::model::{Tracks, Truth, Var, VarSlot};

/// Gathers the mistakes of independent statements.
#[derive(Default)]
struct Mistakes(Vec<Diagnostic>);

impl Mistakes {
    /// The results that are not mistakes. One in a `let` comes up at each use, but is told once.
    fn sift<T>(&mut self, results: impl IntoIterator<Item = Result<T>>) -> Vec<T> {
        let keep = |mistake: Diagnostic| {
            let repeats = |known: &Diagnostic| {
                known.code == mistake.code
                    && (known.code == "too-large" || known.labels[0].span == mistake.labels[0].span)
            };
            if !self.0.iter().any(repeats) {
                self.0.push(mistake);
            }
        };
        let mut keep = keep;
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
    let (fixed, recipes) = lowering.pool.finish();
    let logic = Logic {
        id: fresh_id(),
        title: rules.title.clone(),
        size: lowering.board.size(),
        kinds,
        walls: walls[0],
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
        resumed: None,
            one_board_only: lowering.one_board_only,
    };
    Ok((logic, fixed))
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

/// For each kind, whether all its pieces on this board have one cell and always will.
fn single_kinds(lowering: &Lowering, kinds: &[Kind], placings: &[Placing]) -> Vec<bool> {
    let mut single = vec![true; kinds.len()];
    for placing in placings.iter().filter(|placing| placing.drawing.is_none()) {
        let is_one_cell = lowering.pool.sets()[placing.cells].count() <= 1;
        single[placing.kind] &= placing.manner == Manner::Each || is_one_cell;
    }
    for rule in &lowering.rules.moves {
        let rules::Action::Picture { after, .. } = &rule.action else { continue };
        for &held in after.iter().flatten() {
            if let Pictured::Kind(name) = held {
                let mentions = after.iter().flatten().filter(|&&other| other == held);
                single[lowering.families[name].kinds.start] &= mentions.take(2).count() == 1;
            }
        }
    }
    let drawn_single = |kind: &Kind| kind.drawings.iter().all(|drawing| drawing.len() == 1);
    kinds
        .iter()
        .zip(single)
        .map(|(kind, single)| kind.declared_single || single && drawn_single(kind))
        .collect()
}

impl Lowering<'_> {
    /// The items of a statement's family, each once; `None` stands for a kind that is no family.
    fn members(&mut self, piece: &rules::Piece) -> Result<Vec<Option<Term>>> {
        let Some((_, list)) = &piece.family else { return Ok(vec![None]) };
        let items = self.list(list)?;
        self.afford(items.len().saturating_mul(16), list.span)?;
        let items = self.items(&items, list.span)?.into_iter().map(|item| self.pinned(item));
        Ok(items.collect::<indexmap::IndexSet<_>>().into_iter().map(Some).collect())
    }

    fn name_kinds(&mut self, members: &[Vec<Option<Term>>]) -> Vec<Kind> {
        let mut kinds = Vec::new();
        for (index, declared) in self.rules.kinds.iter().enumerate() {
            let statements =
                || self.rules.pieces.iter().zip(members).filter(|(piece, _)| piece.kind == index);
            let items: indexmap::IndexSet<_> = statements().flat_map(|(_, items)| items).collect();
            let start = kinds.len();
            kinds.extend(items.iter().map(|item| {
                let member = item.as_ref().map(|item| self.item_name(item));
                let index = member.as_ref().map(|member| format!("[{member}]")).unwrap_or_default();
                let name = format!("{}{index}", declared.name);
                Kind { name, member, declared_single: true, drawings: Vec::new() }
            }));
            for (piece, own) in statements() {
                for at in own.iter().filter_map(|item| items.get_index_of(&item)) {
                    kinds[start + at].declared_single &= match &piece.drawing {
                        Some(drawing) => drawing.len() == 1,
                        None => matches!(piece.place, Place::AtEach(_) | Place::Anywhere { .. }),
                    };
                    kinds[start + at].drawings.extend(piece.drawing.clone());
                }
            }
            let items = items.into_iter().flatten().cloned().collect();
            self.families.push(Family { kinds: start..kinds.len(), items });
        }
        kinds
    }

    /// A pinned item of a family's list, as it is shown between the brackets.
    pub(super) fn item_name(&self, item: &Term) -> String {
        match item {
            Term::Number(Number::Constant(value)) => value.to_string(),
            Term::Truth(Truth::Constant(holds)) => holds.to_string(),
            Term::Text(Text::Constant(text)) => text.to_string(),
            Term::Cells(Cells::Fixed(id)) if !self.pool.sets()[*id].is_empty() => {
                let cells = self.pool.sets()[*id].cells();
                let cells = cells.map(|cell| self.board.size().position(cell).to_string());
                cells.collect::<Vec<_>>().join(" | ")
            }
            _ => "none".to_owned(),
        }
    }

    pub(super) fn stays_single(&self, kind: KindId) -> bool {
        self.single[kind]
    }

    fn place(
        &mut self,
        piece: &rules::Piece,
        items: Vec<Option<Term>>,
        placings: &mut Vec<Placing>,
        supplies: &mut Vec<Supply>,
    ) -> Result<()> {
        let drawing = piece.drawing.as_ref().map(|cells| Shape::of(cells.iter().copied()));
        for item in items {
            let family = &self.families[piece.kind];
            let index = item.as_ref().and_then(|item| family.items.get_index_of(item));
            let kind = family.kinds.start + index.unwrap_or(0);
            let variable = piece.family.as_ref().map(|family| family.0);
            self.charge(piece.drawing.as_ref().map_or(0, Vec::len));
            self.binding(variable.zip(item.map(Lowered::One)), |lowering| {
                let (manner, cells) = match &piece.place {
                    Place::At(cells) => (Manner::One, cells),
                    Place::AtEach(cells) => (Manner::Each, cells),
                    Place::AtGroups(cells) => (Manner::Groups, cells),
                    Place::Anywhere { within, orientations, times } => {
                        let shape = drawing.clone().map_or_else(Shape::single, |drawing| drawing.0);
                        let shapes = orient(&shape, *orientations);
                        supplies.push(lowering.supply(kind, shapes, within.as_ref(), times)?);
                        return Ok(());
                    }
                };
                let (span, cells) = (cells.span, lowering.fixed(cells)?);
                placings.push(Placing { kind, manner, cells, drawing: drawing.clone(), span });
                Ok(())
            })?;
        }
        Ok(())
    }

    fn supply(
        &mut self,
        kind: KindId,
        shapes: Vec<Shape>,
        within: Option<&Expr>,
        times: &Times,
    ) -> Result<Supply> {
        let mut parts = vec![self.ground()?];
        parts.extend(within.map(|within| self.cells(within)).transpose()?);
        let Cells::Fixed(within) = self.intersection(parts) else { unreachable!("it is constant") };
        let (low, high) = match times {
            Times::Once => return Ok(Supply { kind, shapes, within, least: 1, most: 1 }),
            Times::Any => return Ok(Supply { kind, shapes, within, least: 0, most: u32::MAX }),
            Times::Exactly(count) => (count, count),
            Times::Between(low, high) => (low, high),
        };
        let (least, most) = (self.constant(low)?, self.constant(high)?);
        if least < 0 || most < least {
            let times = if least == most { least.to_string() } else { format!("{least}..{most}") };
            return Err(Diagnostic::error(
                "bad-times",
                format!("a piece cannot be laid {times} times"),
            )
            .label(low.span.through(high.span), "this must be 0 or more, the smaller end first"));
        }
        // No board has room for more, so every larger number means the same.
        let [least, most] = [least, most].map(|times| times.min(i64::from(u32::MAX - 1)) as u32);
        Ok(Supply { kind, shapes, within, least, most })
    }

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
        Ok(Var { name: var.name.clone(), slot, first })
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

fn orient(shape: &Shape, orientations: Orientations) -> Vec<Shape> {
    let count = match orientations {
        Orientations::AsDrawn => 1,
        Orientations::Turned => 4,
        Orientations::Flipped => 8,
    };
    let mut shapes: Vec<Shape> =
        Symmetry::ALL[..count].iter().map(|&by| shape.transformed(by).0).collect();
    shapes.sort_unstable();
    shapes.dedup();
    shapes
}
