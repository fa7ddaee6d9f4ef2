//! Lowers `move` statements: a rule for each binding, and for each case of the action.

use super::actions::Case;
use super::binders::Binding;
use super::directions::holds_directions;
use super::effects::After;
use super::ranges::Movers;
use super::{Lowered, Lowering, Result};
use crate::board::Direction;
use crate::check::rules;
use crate::diagnostic::Diagnostic;
use crate::model::{Action, Effect, Interval, MoveRule, Number, Term, Truth};

/// What a rule takes from the allowance apart from its terms, for the work that searches put in it.
pub(super) const RULE_WEIGHT: usize = 32;

impl Lowering<'_> {
    /// No move may cost less than `least_cost`.
    pub(super) fn move_rules(
        &mut self,
        statement: usize,
        after: &After,
        least_cost: u64,
    ) -> Result<Vec<MoveRule>> {
        let (written, mut rules) = (&self.rules.moves[statement], Vec::new());
        self.movers = Movers::Unknown;
        self.for_each_binding(
            &written.binders,
            &mut Binding::default(),
            &mut |lowering, binding| {
                for case in lowering.cases(&written.action, written.span)? {
                    rules.push(lowering.move_rule(statement, binding, case, after, least_cost)?);
                }
                Ok(())
            },
        )?;
        // One is kept even if none can apply, for the warning.
        let can_apply = |rule: &MoveRule| rule.when != Truth::Constant(false);
        if rules.iter().any(can_apply) {
            rules.retain(can_apply);
        } else {
            rules.truncate(1);
        }
        Ok(rules)
    }

    fn move_rule(
        &mut self,
        statement: usize,
        binding: &Binding,
        Case { action, test, heading }: Case,
        after: &After,
        least_cost: u64,
    ) -> Result<MoveRule> {
        let written = &self.rules.moves[statement];
        self.charge(RULE_WEIGHT);
        self.movers = match &action {
            Action::Shift { kinds, .. }
            | Action::Rotate { kinds, .. }
            | Action::Jump { kinds, .. } => Movers::Piece(kinds.clone()),
            Action::Pick(targets) => Movers::Picked(targets.clone()),
            Action::Picture(_) | Action::Stay => Movers::Unknown,
        };
        let when = self.truth_or_true(written.when.as_ref())?;
        let when = self.guarded(binding, [test, when]);
        let cost =
            written.cost.as_ref().map_or(Ok(Number::Constant(1)), |cost| self.number(cost))?;
        let set = self.assignments(&written.set)?;
        let range = self.interval(&cost);
        check_cost(written, range, least_cost)?;
        self.movers = Movers::Unknown;
        let After { mut effects, held } = self.effects_holding(&written.effects, &after.held)?;
        for effect in &after.effects {
            self.charge_for_effect(effect);
        }
        effects.extend(after.effects.iter().cloned());
        self.afford(0, written.span)?;
        let assigned = set.iter().map(|(_, value)| value.as_term().reads()).collect();
        Ok(MoveRule {
            name: self.move_name(written, binding),
            named: written.named,
            statement,
            heading: heading.or_else(|| bound_direction(written, binding)),
            held: held.into_iter().collect(),
            effects,
            action,
            reads: when.reads() | cost.reads() | assigned,
            when,
            cost,
            set,
            cost_range: (range.low as u64, range.high as u64),
            span: written.span,
        })
    }

    fn charge_for_effect(&mut self, effect: &Effect) {
        effect.walk(&mut |_| self.charge(1));
        effect.terms().into_iter().for_each(|term| self.charge_for(term));
    }

    fn move_name(&mut self, written: &rules::Move, binding: &Binding) -> String {
        let mut words = vec![written.name.clone()];
        for (binder, (item, place)) in written.binders.iter().zip(&binding.items) {
            let name = self.binding_name(item, holds_directions(binder.list.ty));
            words.push(name.unwrap_or_else(|| format!("#{place}")));
        }
        words.join(" ")
    }
}

fn bound_direction(written: &rules::Move, binding: &Binding) -> Option<Direction> {
    written.binders.iter().zip(&binding.items).find_map(|(binder, (item, _))| match item {
        Lowered::One(Term::Number(Number::Constant(value))) if holds_directions(binder.list.ty) => {
            Some(Direction::ALL[*value as usize])
        }
        _ => None,
    })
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
