//! Lowers `move` statements.

use std::ops::Range;

use super::ranges::Movers;
use super::{Lowering, Result};
use crate::board::{Offset, Symmetry};
use crate::check::expr::KindRef;
use crate::check::rules::{self, Clearance, Heading, OffsetExpr, Pictured, Turn};
use crate::diagnostic::Diagnostic;
use crate::model::evaluate::clamped;
use crate::model::interval::Interval;
use crate::model::logic::{Picture, Step, Swing};
use crate::model::{Action, KindId, MoveRule, Number, Truth};

impl Lowering<'_> {
    /// No move may cost less than `least_cost`.
    pub(super) fn move_rule(&mut self, written: &rules::Move, least_cost: u64) -> Result<MoveRule> {
        self.movers = Movers::Unknown;
        let action = self.action(&written.action)?;
        self.movers = match &action {
            Action::Shift { kinds, .. }
            | Action::Rotate { kinds, .. }
            | Action::Jump { kinds, .. } => Movers::Piece(kinds.clone()),
            Action::Pick(targets) => Movers::Picked(targets.clone()),
            Action::Picture(_) | Action::Stay => Movers::Unknown,
        };
        let when =
            written.when.as_ref().map_or(Ok(Truth::Constant(true)), |when| self.truth(when))?;
        let cost =
            written.cost.as_ref().map_or(Ok(Number::Constant(1)), |cost| self.number(cost))?;
        let set = written.set.iter().map(|(var, value)| Ok((*var, self.term(value)?)));
        let set = set.collect::<Result<Vec<_>>>()?;
        let range = self.interval(&cost);
        check_cost(written, range, least_cost)?;
        let assigned = set.iter().map(|(_, value)| value.as_term().reads()).collect();
        Ok(MoveRule {
            name: written.name.clone(),
            named: written.named,
            statement: 0,
            heading: None,
            held: Vec::new(),
            effects: Vec::new(),
            action,
            reads: when.reads() | cost.reads() | assigned,
            when,
            cost,
            set,
            cost_range: (range.low as u64, range.high as u64),
            span: written.span,
        })
    }

    fn action(&mut self, written: &rules::Action) -> Result<Action> {
        Ok(match written {
            rules::Action::Shift { kinds, gait, directions, clear, symmetric } => {
                let clear = self.offsets(clear)?;
                let mut steps = Vec::new();
                for direction in directions {
                    let by = match direction {
                        Heading::Lengthwise => continue,
                        Heading::Computed(_) => todo!(),
                        Heading::Named(by) => *by,
                        Heading::Written(by) => self.direction(by)?,
                    };
                    for symmetry in &Symmetry::ALL[..if *symmetric { 8 } else { 1 }] {
                        let clear = clear.iter().map(|&offset| symmetry.apply(offset)).collect();
                        steps.push(Step { by: symmetry.apply(by), clear });
                    }
                }
                let lengthwise = directions.iter().any(|way| matches!(way, Heading::Lengthwise));
                Action::Shift { kinds: self.moving(kinds)?, gait: *gait, steps, lengthwise }
            }
            rules::Action::Jump { kinds, targets } => {
                Action::Jump { kinds: self.moving(kinds)?, targets: self.cells(targets)? }
            }
            rules::Action::Rotate { kinds, turns, pivot, clear } => {
                let turns = turns.iter().map(|turn| match turn {
                    Turn::Clockwise => Symmetry::CLOCKWISE,
                    Turn::Counterclockwise => Symmetry::COUNTERCLOCKWISE,
                });
                let pivot = pivot.as_ref().map(|pivot| self.offset(pivot)).transpose()?;
                let clear = match clear {
                    Clearance::Swept => None,
                    Clearance::Offsets(offsets) => Some(self.offsets(offsets)?),
                };
                let swing = Swing { turns: turns.collect(), pivot, clear };
                Action::Rotate { kinds: self.moving(kinds)?, swing }
            }
            rules::Action::Picture { before, after, aim } => {
                let side = |held: &Pictured| match held {
                    Pictured::Kind(name) => {
                        Some(crate::model::Pictured::Kind(self.families[name.kind].kinds.start))
                    }
                    Pictured::Free => Some(crate::model::Pictured::Free),
                    Pictured::Anything => None,
                };
                let cells =
                    (0..).zip(before.iter().zip(after)).flat_map(|(row, (before, after))| {
                        let pairs = (0..).zip(before.iter().zip(after));
                        pairs.filter_map(move |(column, (a, b))| {
                            Some((Offset::new(row, column), [side(a)?, side(b)?]))
                        })
                    });
                let cells = cells.collect();
                let (height, width) = (before.len() as u32, before[0].len() as u32);
                let extent = crate::board::Size { height, width };
                Action::Picture(Picture { cells, fixed: matches!(aim, rules::Aim::Fixed), extent })
            }
            rules::Action::Pick(targets) => Action::Pick(self.cells(targets)?),
            rules::Action::Stay => Action::Stay,
        })
    }

    fn moving(&mut self, names: &[KindRef]) -> Result<Vec<Range<KindId>>> {
        let mut all = Vec::new();
        for name in names {
            all.extend(self.kinds(name)?.into_iter().map(|(_, kinds)| kinds));
        }
        Ok(all)
    }

    fn offset(&mut self, offset: &OffsetExpr) -> Result<Offset> {
        Ok(clamped(self.constant(&offset.row)?, self.constant(&offset.column)?))
    }

    fn offsets(&mut self, offsets: &[OffsetExpr]) -> Result<Vec<Offset>> {
        offsets.iter().map(|offset| self.offset(offset)).collect()
    }

    fn direction(&mut self, written: &OffsetExpr) -> Result<Offset> {
        match self.offset(written)? {
            Offset::ZERO => Err(Diagnostic::error("zero-direction", "(0, 0) is not a direction")
                .label(written.span, "this step goes nowhere")
                .help("a move in which no piece moves is `stay`")),
            by => Ok(by),
        }
    }
}

fn check_cost(written: &rules::Move, range: Interval, least: u64) -> Result<()> {
    let span = written.cost.as_ref().map_or(written.span, |cost| cost.span);
    let verb = if range.low == range.high { "is" } else { "could be" };
    if range.low < least.into() {
        let message = match least {
            0 => "a cost must not be negative",
            _ => "to list or count the shortest solutions, every move must cost at least 1",
        };
        return Err(Diagnostic::error("cost-too-low", message)
            .label(span, format!("this {verb} {}", range.low))
            .help(format!("write `cost max({least}, ...)` to rule that out")));
    }
    if range.high > MoveRule::MAX_COST.into() {
        let most = MoveRule::MAX_COST;
        return Err(Diagnostic::error("cost-too-high", format!("a move can cost at most {most}"))
            .label(span, format!("this {verb} {}", range.high))
            .help(format!("write `cost min({most}, ...)` to rule that out")));
    }
    Ok(())
}
