//! Lowers the action of a move, for one binding of its `for`.

use std::ops::Range;

use super::directions::Choice;
use super::{Lowering, Result};
use crate::board::{Direction, Offset, Symmetry};
use crate::check::expr::KindRef;
use crate::check::rules::{self, Clearance, Heading, OffsetExpr, Turn};
use crate::diagnostic::{Diagnostic, Span};
use crate::model::logic::{Step, Swing};
use crate::model::{Action, Gait, KindId, Truth};

/// What an action is when a test on the state holds.
pub(super) struct Case {
    pub action: Action,
    pub test: Truth,
    /// That of an aimed picture.
    pub heading: Option<Direction>,
}

impl Lowering<'_> {
    pub(super) fn cases(&mut self, written: &rules::Action, span: Span) -> Result<Vec<Case>> {
        let action = match written {
            rules::Action::Shift { kinds, gait, directions, clear, symmetric } => {
                let (steps, changing) = self.steps(directions, clear, *symmetric)?;
                let lengthwise = directions.iter().any(|way| matches!(way, Heading::Lengthwise));
                let kinds = self.moving(kinds)?;
                return Ok(self.shifts(&kinds, *gait, (steps, lengthwise), &changing));
            }
            rules::Action::Picture { before, after, aim } => {
                let pictures = self.pictures([before, after], aim, span)?.into_iter();
                let case = |(picture, heading, test)| Case {
                    action: Action::Picture(picture),
                    test,
                    heading,
                };
                return Ok(pictures.map(case).collect());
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
            rules::Action::Pick(targets) => Action::Pick(self.cells(targets)?),
            rules::Action::Stay => Action::Stay,
        };
        Ok(vec![Case { action, test: Truth::Constant(true), heading: None }])
    }

    /// The constant steps, and the directions that depend on the state.
    fn steps(
        &mut self,
        headings: &[Heading],
        clear: &[OffsetExpr],
        symmetric: bool,
    ) -> Result<(Vec<Step>, Vec<Choice>)> {
        let clear = self.offsets(clear)?;
        let (mut offsets, mut changing) = (Vec::new(), Vec::new());
        for heading in headings {
            match heading {
                Heading::Lengthwise => {}
                Heading::Named(by) => offsets.push(*by),
                Heading::Written(by) => offsets.push(self.stride(by)?),
                Heading::Computed(directions) => {
                    for choice in self.choices(directions)? {
                        match choice[..] {
                            [(only, Truth::Constant(true))] => offsets.push(only.offset()),
                            _ => changing.push(choice),
                        }
                    }
                }
            }
        }
        let symmetries = &Symmetry::ALL[..if symmetric { 8 } else { 1 }];
        let step = |by, symmetry: &Symmetry| {
            let clear = clear.iter().map(|&offset| symmetry.apply(offset)).collect();
            Step { by: symmetry.apply(by), clear }
        };
        let steps =
            offsets.into_iter().flat_map(|by| symmetries.iter().map(move |it| step(by, it)));
        Ok((steps.collect(), changing))
    }

    fn shifts(
        &mut self,
        kinds: &[Range<KindId>],
        gait: Gait,
        (steps, lengthwise): (Vec<Step>, bool),
        changing: &[Choice],
    ) -> Vec<Case> {
        let step = |direction: Direction| Step { by: direction.offset(), clear: Vec::new() };
        let case = |steps, lengthwise, test| Case {
            action: Action::Shift { kinds: kinds.to_vec(), gait, steps, lengthwise },
            test,
            heading: None,
        };
        let mut further = super::directions::united(changing.iter().cloned());
        further.retain(|(direction, _)| !steps.contains(&step(*direction)));
        if gait != Gait::Wander {
            let has_own = lengthwise || !steps.is_empty();
            let own = has_own.then(|| case(steps, lengthwise, Truth::Constant(true)));
            let others = further.into_iter().map(|(way, test)| case(vec![step(way)], false, test));
            return own.into_iter().chain(others).collect();
        }
        // The steps of a wander may be mixed, so each set of them is a rule of its own.
        let mut cases = Vec::new();
        for set in
            (0..1u32 << further.len()).filter(|set| set.count_ones() as usize <= changing.len())
        {
            let (mut steps, mut tests) = (steps.clone(), Vec::new());
            for (index, (direction, test)) in further.iter().enumerate() {
                let (is_in, test) = (set >> index & 1 == 1, self.copy_truth(test));
                steps.extend(is_in.then(|| step(*direction)));
                // If the set is as large as it can be, no other direction is in it.
                if is_in || (set.count_ones() as usize) < changing.len() {
                    tests.push(if is_in { test } else { test.negated() });
                }
            }
            if lengthwise || !steps.is_empty() {
                cases.push(case(steps, lengthwise, Truth::all(tests)));
            }
        }
        cases
    }

    pub(super) fn moving(&mut self, names: &[KindRef]) -> Result<Vec<Range<KindId>>> {
        let mut all = Vec::new();
        for name in names {
            all.extend(self.kinds(name)?.into_iter().map(|(_, kinds)| kinds));
        }
        Ok(all)
    }

    fn offset(&mut self, offset: &OffsetExpr) -> Result<Offset> {
        let (rows, columns) = (self.constant(&offset.row)?, self.constant(&offset.column)?);
        Ok(self.shortened(rows, columns))
    }

    fn offsets(&mut self, offsets: &[OffsetExpr]) -> Result<Vec<Offset>> {
        offsets.iter().map(|offset| self.offset(offset)).collect()
    }

    pub(super) fn stride(&mut self, written: &OffsetExpr) -> Result<Offset> {
        match self.offset(written)? {
            Offset::ZERO => Err(Diagnostic::error("zero-direction", "(0, 0) is not a direction")
                .label(written.span, "this step goes nowhere")
                .help("a move in which no piece moves is `stay`")),
            by => Ok(by),
        }
    }
}
