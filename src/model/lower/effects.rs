//! Lowers the effects of a move, and those of `after`.

use indexmap::IndexSet;

use super::binders::Binding;
use super::directions::always;
use super::holding::Holding;
use super::moves::RULE_WEIGHT;
use super::{Lowering, Result};
use crate::board::Direction;
use crate::check::expr::{Binder, Expr};
use crate::check::rules::{self, Heading};
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{Assignments, Cells, Clause, Effect, Every, Pattern, Term, Truth};

/// Some effects, and what a move must hold for them.
#[derive(Default)]
pub(super) struct After {
    pub effects: Vec<Effect>,
    pub held: IndexSet<Term>,
}

impl Lowering<'_> {
    pub(super) fn after(&mut self) -> Result<After> {
        self.effects_holding(&self.rules.after, &IndexSet::new())
    }

    /// What is `held` already keeps its indices.
    pub(super) fn effects_holding(
        &mut self,
        written: &[rules::Effect],
        held: &IndexSet<Term>,
    ) -> Result<After> {
        self.holding = Holding { held: held.clone(), outer: Some(self.bound.len()) };
        let effects = self.effects(written);
        let held = std::mem::take(&mut self.holding).held;
        Ok(After { effects: effects?, held })
    }

    /// Those that can never do anything are left out.
    fn effects(&mut self, written: &[rules::Effect]) -> Result<Vec<Effect>> {
        let mut effects = Vec::new();
        for effect in written {
            let effect = self.effect(effect)?;
            let is_idle = match &effect {
                Effect::Every(every) => every.clauses.is_empty(),
                Effect::Set { when, .. } | Effect::Prune(when) => *when == Truth::Constant(false),
                Effect::Repeat { most, choices } => *most == Some(0) || choices.is_empty(),
            };
            effects.extend((!is_idle).then_some(effect));
        }
        Ok(effects)
    }

    fn effect(&mut self, written: &rules::Effect) -> Result<Effect> {
        Ok(match written {
            rules::Effect::Every { action, binders, when, set, span } => Effect::Every(Every {
                clauses: self.clauses(action, binders, when.as_ref(), *span)?,
                set: self.assignments(set)?,
            }),
            rules::Effect::Set { set, when } => Effect::Set {
                when: self.truth_or_true(when.as_ref())?,
                set: self.assignments(set)?,
            },
            rules::Effect::Prune(condition) => Effect::Prune(self.truth(condition)?),
            rules::Effect::Repeat { most, choices } => Effect::Repeat {
                most: most.as_ref().map(|most| self.repeats(most)).transpose()?,
                choices: self.effects(choices)?,
            },
        })
    }

    fn repeats(&mut self, most: &Expr) -> Result<u64> {
        let times = self.constant(most)?;
        times.try_into().map_err(|_| {
            Diagnostic::error("bad-times", format!("effects cannot be repeated {times} times"))
                .label(most.span, "this must be 0 or more")
        })
    }

    pub(super) fn assignments(&mut self, written: &[(usize, Expr)]) -> Result<Assignments> {
        written.iter().map(|(var, value)| Ok((*var, self.term(value)?))).collect()
    }

    fn clauses(
        &mut self,
        action: &rules::Action,
        binders: &[Binder],
        when: Option<&Expr>,
        span: Span,
    ) -> Result<Vec<Clause>> {
        let mut clauses = Vec::new();
        self.for_each_binding(binders, &mut Binding::default(), &mut |lowering, binding| {
            let patterns = lowering.patterns(action, span)?;
            if patterns.is_empty() {
                return Ok(());
            }
            let when = lowering.truth_or_true(when)?;
            for (pattern, test) in patterns {
                lowering.charge(RULE_WEIGHT);
                let test = lowering.of_the_action(test.into(), span)?.term().truth();
                let when = lowering.copy_truth(&when);
                let when = lowering.guarded(binding, [test, when]);
                clauses
                    .extend((when != Truth::Constant(false)).then_some(Clause { pattern, when }));
                lowering.afford(0, span)?;
            }
            Ok(())
        })?;
        Ok(clauses)
    }

    /// In the order in which their matches take precedence, each with the test that it is meant.
    fn patterns(&mut self, action: &rules::Action, span: Span) -> Result<Vec<(Pattern, Truth)>> {
        let mut patterns = Vec::new();
        match action {
            rules::Action::Shift { kinds, directions, .. } => {
                let kinds = self.moving(kinds)?;
                for heading in directions.iter().filter(|_| !kinds.is_empty()) {
                    let lengthwise = matches!(heading, Heading::Lengthwise);
                    for (by, test) in self.headings(heading)? {
                        patterns
                            .push((Pattern::Step { kinds: kinds.clone(), by, lengthwise }, test));
                    }
                }
            }
            rules::Action::Jump { kinds, targets } => {
                let (kinds, targets) = (self.moving(kinds)?, self.cells(targets)?);
                let landing = [Cells::To, Cells::Entered, Cells::Ahead];
                let targets = self.keeping(targets.into(), &landing, span)?.term().cells();
                if !kinds.is_empty() {
                    patterns.push((Pattern::Jump { kinds, targets }, Truth::Constant(true)));
                }
            }
            rules::Action::Picture { before, after, aim } => {
                for (mut picture, heading, test) in self.pictures([before, after], aim, span)? {
                    // It has one place, if it is not fixed already.
                    picture.fixed = true;
                    let heading = heading.map(Direction::offset);
                    patterns.push((Pattern::Picture { picture, heading }, test));
                }
            }
            rules::Action::Rotate { .. } | rules::Action::Pick(_) | rules::Action::Stay => {
                unreachable!("effects are checked")
            }
        }
        Ok(patterns)
    }

    /// The steps that an item of `DIRECTIONS` may stand for, in order.
    pub(super) fn headings(
        &mut self,
        heading: &Heading,
    ) -> Result<Vec<(crate::board::Offset, Truth)>> {
        let directions = match heading {
            Heading::Named(by) => return Ok(vec![(*by, Truth::Constant(true))]),
            Heading::Written(by) => return Ok(vec![(self.stride(by)?, Truth::Constant(true))]),
            Heading::Computed(directions) => self.choices(directions)?.concat(),
            Heading::Lengthwise => {
                always([Direction::Left, Direction::Right, Direction::Up, Direction::Down])
            }
        };
        Ok(directions.into_iter().map(|(direction, test)| (direction.offset(), test)).collect())
    }
}
