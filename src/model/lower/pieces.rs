//! Lowers `piece` statements: the kinds that they declare, and where their pieces go.

use super::directions::holds_directions;
use super::{Family, List, Lowered, Lowering, Result};
use crate::board::{Bits, Shape, Size, Symmetry};
use crate::check::expr::{Expr, KindRef};
use crate::check::rules::{self, Orientations, Pictured, Place, Times};
use crate::diagnostic::{Diagnostic, Span};
use crate::model::logic::{Kind, Manner, Placing};
use crate::model::{Cells, Item, KindId, Supply, Term};

/// Those of every move and every effect.
fn actions(rules: &rules::Rules) -> Vec<&rules::Action> {
    let of_effects = rules.all_effects().into_iter().filter_map(|effect| match effect {
        rules::Effect::Every { action, .. } => Some(action),
        _ => None,
    });
    rules.moves.iter().map(|rule| &rule.action).chain(of_effects).collect()
}

/// The kinds on the right of a picture.
fn made<'a>(action: &'a rules::Action) -> Vec<&'a KindRef> {
    let rules::Action::Picture { after, .. } = action else { return Vec::new() };
    let kind = |held: &'a Pictured| if let Pictured::Kind(name) = held { Some(name) } else { None };
    after.iter().flatten().filter_map(kind).collect()
}

/// For each kind, whether all its pieces on this board have one cell and always will.
pub(super) fn single_kinds(lowering: &Lowering, kinds: &[Kind], placings: &[Placing]) -> Vec<bool> {
    let mut single = vec![true; kinds.len()];
    for placing in placings.iter().filter(|placing| placing.drawing.is_none()) {
        let is_one_cell = lowering.pool.sets()[placing.cells].count() <= 1;
        single[placing.kind] &= placing.manner == Manner::Each || is_one_cell;
    }
    for after in actions(lowering.rules).into_iter().map(made) {
        for name in &after {
            let is_once = after.iter().filter(|other| other.kind == name.kind).take(2).count() == 1;
            let kinds = lowering.families[name.kind].kinds.clone();
            single[kinds].iter_mut().for_each(|single| *single &= is_once);
        }
    }
    for piece in lowering.rules.pieces.iter().filter(|piece| piece.rectangles) {
        single[lowering.families[piece.kind].kinds.clone()].fill(false);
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
    pub(super) fn members(&mut self, piece: &rules::Piece) -> Result<Vec<Option<Term>>> {
        let Some(binder) = &piece.family else { return Ok(vec![None]) };
        let (list, span) = (self.list(&binder.list)?, binder.list.span);
        self.afford(list.len().saturating_mul(16), span)?;
        let items = self.map_bound(binder, &list, &mut |lowering| {
            Ok(vec![Item::One(lowering.bound_value(binder.variable, span)?.term())])
        })?;
        let items = self.terms(&List::Items(items.into_iter().collect()), span)?;
        let items = items.into_iter().map(|item| self.pinned(item));
        Ok(items.collect::<indexmap::IndexSet<_>>().into_iter().map(Some).collect())
    }

    pub(super) fn name_kinds(&mut self, members: &[Vec<Option<Term>>]) -> Vec<Kind> {
        let mut kinds = Vec::new();
        for (index, declared) in self.rules.kinds.iter().enumerate() {
            let statements =
                || self.rules.pieces.iter().zip(members).filter(|(piece, _)| piece.kind == index);
            let items: indexmap::IndexSet<_> = statements().flat_map(|(_, items)| items).collect();
            let start = kinds.len();
            let mut binders = statements().filter_map(|(piece, _)| piece.family.as_ref());
            let of_directions = binders.any(|binder| holds_directions(binder.list.ty));
            kinds.extend(items.iter().map(|item| {
                let member = item.as_ref().map(|item| self.item_name(item, of_directions));
                let index = member.as_ref().map(|member| format!("[{member}]")).unwrap_or_default();
                let name = format!("{}{index}", declared.name);
                Kind { name, member, declared_single: true, drawings: Vec::new() }
            }));
            for (piece, own) in statements() {
                for at in own.iter().filter_map(|item| items.get_index_of(&item)) {
                    kinds[start + at].declared_single &= match &piece.drawing {
                        Some(drawing) => drawing.len() == 1,
                        None if piece.rectangles => false,
                        None => matches!(piece.place, Place::AtEach(_) | Place::Anywhere { .. }),
                    };
                    kinds[start + at].drawings.extend(piece.drawing.clone());
                }
            }
            let items = items.into_iter().flatten().cloned().collect();
            self.families.push(Family { kinds: start..kinds.len(), items, of_directions });
        }
        kinds
    }

    pub(super) fn place(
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
            let variable = piece.family.as_ref().map(|family| family.variable);
            self.charge(piece.drawing.as_ref().map_or(0, Vec::len));
            self.binding(variable.zip(item.map(Lowered::One)), |lowering| {
                let (manner, cells) = match &piece.place {
                    Place::At(cells) => (Manner::One, cells),
                    Place::AtEach(cells) => (Manner::Each, cells),
                    Place::AtGroups(cells) => (Manner::Groups, cells),
                    Place::Anywhere { within, orientations, times } => {
                        let span = lowering.rules.kinds[piece.kind].span;
                        let shapes = match &drawing {
                            Some((shape, _)) => orient(shape, *orientations),
                            None if piece.rectangles => lowering.rectangles(span)?,
                            None => vec![Shape::single()],
                        };
                        let supply = lowering.supply(kind, span, shapes, within.as_ref(), times)?;
                        supplies.push(Supply { rectangles: piece.rectangles, ..supply });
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

    /// Every rectangle that fits the grid, a single cell first.
    fn rectangles(&mut self, span: Span) -> Result<Vec<Shape>> {
        let Size { height, width } = self.board.size();
        let lengths = |side: u32| (1..=side as usize).sum::<usize>();
        let cells = lengths(height).saturating_mul(lengths(width));
        self.afford(cells, span).map_err(|_| {
            Diagnostic::error("too-large", "the grid is too large for `shape rectangle`")
                .label(span, format!("on a grid of {height} by {width}"))
                .help("one kind of rectangle can be laid on a grid of about 60 by 60")
        })?;
        self.charge(cells / 2);
        let rectangle = |height: u32, width: u32| {
            let size = Size { height, width };
            Shape::of((0..size.area()).map(|cell| size.position(cell))).0
        };
        Ok((1..=height).flat_map(|rows| (1..=width).map(move |it| rectangle(rows, it))).collect())
    }

    fn supply(
        &mut self,
        kind: KindId,
        span: Span,
        shapes: Vec<Shape>,
        within: Option<&Expr>,
        times: &Times,
    ) -> Result<Supply> {
        let mut parts = vec![self.ground()?];
        parts.extend(within.map(|within| self.cells(within)).transpose()?);
        let Cells::Fixed(within) = self.intersection(parts) else { unreachable!("it is constant") };
        let (low, high) = match times {
            Times::Once => {
                return Ok(Supply {
                    kind,
                    shapes,
                    rectangles: false,
                    within,
                    least: 1,
                    most: 1,
                    span,
                });
            }
            Times::Any => {
                return Ok(Supply {
                    kind,
                    span,
                    shapes,
                    rectangles: false,
                    within,
                    least: 0,
                    most: u32::MAX,
                });
            }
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
        Ok(Supply { kind, shapes, rectangles: false, within, least, most, span })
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
