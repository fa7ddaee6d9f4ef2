//! Builds the tree of a `move` statement, and of effects.

use super::parts::{Parts, Rule};
use super::tree::{
    Action, Aim, Clause, Direction, Effect, EffectForm, Every, Expr, Form, Kind, Motion, Move,
    Offset, Side, Steps, Word,
};

impl Parts<'_> {
    pub(super) fn movement(&mut self) -> Move {
        let (name, bindings) = (self.optional(Rule::name, Self::word), self.binders());
        self.skip(Rule::colon);
        let action = if self.peek() == Some(Rule::effect) { Action::Stay } else { self.action() };
        let clauses = std::iter::from_fn(|| self.optional(Rule::clause, Self::clause)).collect();
        Move { name, bindings, action, clauses, effects: self.effects() }
    }

    /// All the effects that are left.
    pub(super) fn effects(&mut self) -> Vec<Effect> {
        self.remaining(Rule::effect, Self::effect)
    }

    fn effect(&mut self) -> Effect {
        self.nested(|parts, span| {
            let (rule, keyword) = (parts.peek(), parts.word());
            let form = match rule {
                Some(Rule::kw_every) => EffectForm::Every(Box::new(Every {
                    action: parts.action(),
                    bindings: parts.binders(),
                    when: parts.after(Rule::kw_when, Self::expr),
                    set: parts.after(Rule::kw_set, Self::assignments).unwrap_or_default(),
                })),
                Some(Rule::kw_set) => EffectForm::Set {
                    set: parts.assignments(),
                    when: parts.after(Rule::kw_when, Self::expr),
                },
                Some(Rule::kw_prune) => EffectForm::Prune(parts.expr()),
                _ => EffectForm::Repeat {
                    most: parts.optional(Rule::expr, Self::expr),
                    choices: parts.effects(),
                },
            };
            Effect { keyword, form, span }
        })
    }

    fn assignments(&mut self) -> Vec<(Word, Expr)> {
        self.separated(|parts| (parts.word(), parts.next_expr()))
    }

    fn action(&mut self) -> Action {
        if let Some(before) = self.optional(Rule::side, Self::side) {
            self.skip(Rule::arrow);
            Action::Picture { before, after: self.side(), aim: self.aim() }
        } else if self.skip(Rule::kw_pick) {
            Action::Pick(self.expr())
        } else if self.skip(Rule::kw_stay) {
            Action::Stay
        } else {
            let kinds = self.separated(Self::kind);
            let (rule, verb) = (self.peek(), self.word());
            let motion = match rule {
                Some(Rule::kw_jump) => Motion::Jump(self.expr()),
                Some(Rule::kw_rotate) => self.rotation(),
                _ => Motion::Steps(self.steps()),
            };
            Action::Motion { kinds, verb, motion: Box::new(motion) }
        }
    }

    fn aim(&mut self) -> Aim {
        if self.skip(Rule::kw_fixed) {
            return Aim::Fixed;
        }
        self.after(Rule::kw_toward, |parts| parts.separated(Self::direction))
            .map_or(Aim::AnyWay, Aim::Toward)
    }

    fn kind(&mut self) -> Kind {
        self.nested(|parts, span| Kind {
            name: parts.word(),
            member: parts.optional(Rule::index, |parts| parts.nested(|index, _| index.next_expr())),
            span,
        })
    }

    fn direction(&mut self) -> Direction {
        self.nested(|parts, span| match parts.optional(Rule::expr, Self::expr) {
            None => Direction::Lengthwise(span),
            Some(Expr { form: Form::Cell(sides), .. }) => {
                let [row, column] = *sides;
                Direction::Written(Offset { row, column, span })
            }
            Some(expr) => Direction::Computed(expr),
        })
    }

    fn steps(&mut self) -> Steps {
        let directions = self.separated(Self::direction);
        let clear = self.after(Rule::kw_clear, |parts| parts.separated(Self::offset));
        Steps {
            directions,
            clear: clear.unwrap_or_default(),
            symmetric: self.take(Rule::kw_symmetric),
            until_blocked: self.skip(Rule::kw_until) && self.skip(Rule::kw_blocked),
        }
    }

    fn rotation(&mut self) -> Motion {
        let turns = self.separated(Self::word);
        self.skip(Rule::kw_about);
        let pivot = (!self.skip(Rule::kw_any)).then(|| self.offset());
        let clear = if !self.skip(Rule::kw_clear) || self.skip(Rule::kw_swept) {
            None
        } else if self.skip(Rule::kw_none) {
            Some(Vec::new())
        } else {
            Some(self.separated(Self::offset))
        };
        Motion::Rotate { turns, pivot, clear }
    }

    fn offset(&mut self) -> Offset {
        self.nested(|parts, span| Offset {
            row: parts.next_expr(),
            column: parts.next_expr(),
            span,
        })
    }

    fn side(&mut self) -> Side {
        let pair = self.pair();
        let (span, written) = (self.span_of(&pair), pair.as_str());
        let (mut cells, mut rows) = (self.inside(pair), Vec::<Vec<Kind>>::new());
        let mut last_end = span.start;
        while let Some(rule) = cells.peek() {
            let cell = if rule == Rule::pictured {
                cells.kind()
            } else {
                let name = cells.word();
                Kind { span: name.span, name, member: None }
            };
            if !matches!(rule, Rule::pictured | Rule::free_cell | Rule::any_cell) {
                continue;
            }
            let gap = &written[last_end - span.start..cell.span.start - span.start];
            last_end = cell.span.end;
            match rows.last_mut() {
                Some(row) if !gap.contains(['/', '\n', '\r']) => row.push(cell),
                _ => rows.push(vec![cell]),
            }
        }
        Side { rows, span }
    }

    fn clause(&mut self) -> (Word, Clause) {
        self.nested(|parts, _| {
            let (rule, keyword) = (parts.peek(), parts.word());
            let clause = match rule {
                Some(Rule::kw_when) => Clause::When(parts.expr()),
                Some(Rule::kw_cost) => Clause::Cost(parts.expr()),
                _ => Clause::Set(parts.assignments()),
            };
            (keyword, clause)
        })
    }
}
