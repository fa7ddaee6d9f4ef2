//! Checks the effects of a move and of `after`.

use super::checker::Checker;
use super::expr::{Expr, Uses};
use super::rules::Effect;
use super::sight::Sight;
use super::term::{every, optional};
use super::types::{NUMBER, TRUTH};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::tree::{self, Action, Aim, Body, EffectForm, Every, Motion, Statement};

impl<'a> Checker<'a> {
    pub fn effects(&mut self, effects: &'a [tree::Effect]) -> Option<Vec<Effect>> {
        every(effects.iter().map(|effect| self.effect(effect)))
    }

    fn effect(&mut self, effect: &'a tree::Effect) -> Option<Effect> {
        Some(match &effect.form {
            EffectForm::Every(written) => self.all_matches(written, effect.span)?,
            EffectForm::Set { set, when } => {
                let set = self.assignments(set, Sight::Effect);
                let when = optional(when.as_ref(), |when| self.guard(when));
                Effect::Set { set: set?, when: when? }
            }
            EffectForm::Prune(condition) => {
                Effect::Prune(self.typed(condition, TRUTH, Sight::Effect, &"a `prune` rule")?)
            }
            EffectForm::Repeat { most, choices } => {
                let most = optional(most.as_ref(), |most| {
                    self.typed(most, NUMBER, Sight::Constant, &"the limit of `repeat`")
                });
                let choices = self.effects(choices);
                Effect::Repeat { most: most?, choices: choices? }
            }
        })
    }

    fn guard(&mut self, condition: &'a tree::Expr) -> Option<Expr> {
        self.typed(condition, TRUTH, Sight::Effect, &"the condition of `when`")
    }

    fn all_matches(&mut self, written: &'a Every, span: Span) -> Option<Effect> {
        let (binders, action, when) = self.scoped(|checker| {
            let bindings = written.bindings.iter();
            (
                every(bindings.map(|binding| {
                    checker.binder(binding, Sight::Effect, &"the `for` of `every`")
                })),
                checker.action(&written.action, Sight::Effect),
                optional(written.when.as_ref(), |when| checker.guard(when)),
            )
        });
        self.matched = &written.bindings;
        let set = self.assignments(&written.set, Sight::Effect);
        self.matched = &[];
        if let Some(mistake) = unfit_for_every(&written.action, span) {
            return self.fail(mistake);
        }
        Some(Effect::Every { action: action?, binders: binders?, when: when?, set: set?, span })
    }

    /// `revisit` and `spelled` follow one piece along one way, which effects do not keep to.
    pub fn refuse_effects_with_paths(&mut self, statements: &[Statement]) {
        let first = statements.iter().find_map(|statement| match &statement.body {
            Body::Move(tree::Move { effects, .. }) | Body::After(effects) => effects.first(),
            _ => None,
        });
        let Some(effect) = first else { return };
        for (path, name, help) in [
            (Uses::REVISIT, "revisit", "write `when not entered meets trail` on the move"),
            (
                Uses::SPELLED,
                "spelled",
                "count the letters in a `var`, and test `glyph(to)` in `when`",
            ),
        ] {
            if let Some(used) = self.first_use(path) {
                self.report(
                    Diagnostic::error(
                        "effects-with-path",
                        format!("a file with effects cannot use `{name}`"),
                    )
                    .label(used, "follows the action alone")
                    .label(effect.keyword.span, "an effect")
                    .help(help),
                );
            }
        }
    }
}

/// `whole` is the effect.
fn unfit_for_every(action: &Action, whole: Span) -> Option<Diagnostic> {
    let (what, span, help) = match action {
        Action::Picture { before, after, aim: Aim::AnyWay }
            if before.rows.iter().flatten().count() > 1 =>
        {
            let end = Span { start: after.span.end, ..after.span };
            return Some(
                Diagnostic::error("picture-aim", "a picture in `every` must say which way it points")
                    .label(before.span.through(after.span), "could apply eight ways round at once")
                    .help("add `fixed` for the way it is drawn, or `toward` and directions, as in `toward orthogonal`")
                    .fix(end, " fixed"),
            );
        }
        Action::Picture { .. } => return None,
        Action::Motion { verb, motion, .. } => match (&*verb.text, &**motion) {
            ("step", Motion::Steps(steps)) => {
                let clear = steps.clear.first().map(|offset| ("clear", offset.span));
                let (what, span) = clear.or(steps.symmetric.map(|span| ("symmetric", span)))?;
                (what, span, "list the offsets, and test the cells between in `when`")
            }
            ("jump", _) => return None,
            ("slide", _) => (
                "slide",
                verb.span,
                "to slide as far as they go, write `repeat { every KIND step DIRECTION }`",
            ),
            (what, _) => (
                what,
                verb.span,
                "it takes a `step`, a `jump` or a picture; the player's choices belong in a `move`",
            ),
        },
        Action::Pick(_) => ("pick", whole, "an effect has no choice; let the move itself `pick`"),
        Action::Stay => ("stay", whole, "to change a `var`, write `set` alone"),
    };
    let message = format!("`every` does not go with `{what}`");
    Some(Diagnostic::error("not-in-every", message).label(span, "not for an effect").help(help))
}
