//! Builds the tree of a `move` statement.

use super::parts::{Parts, Rule};
use super::tree::{Action, Clause, Direction, Kind, Motion, Move, Offset, Side, Steps, Word};

impl Parts<'_> {
    pub(super) fn movement(&mut self) -> Move {
        let (name, action) = (self.label(), self.action());
        let clauses = std::iter::from_fn(|| self.optional(Rule::clause, Self::clause)).collect();
        Move { name, action, clauses }
    }

    fn action(&mut self) -> Action {
        if let Some(before) = self.optional(Rule::side, Self::side) {
            self.skip(Rule::arrow);
            Action::Picture { before, after: self.side(), fixed: self.skip(Rule::kw_fixed) }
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

    fn kind(&mut self) -> Kind {
        self.nested(|parts, span| Kind {
            name: parts.word(),
            member: parts.after(Rule::open_square, Self::expr),
            span,
        })
    }

    fn steps(&mut self) -> Steps {
        let directions = self.separated(|parts| match parts.optional(Rule::offset, Self::offset) {
            Some(offset) => Direction::Written(offset),
            None => Direction::Named(parts.word()),
        });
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
        let mut rows: Vec<Vec<Word>> = Vec::new();
        let mut last_end = span.start;
        for cell in pair.into_inner() {
            if !matches!(cell.as_rule(), Rule::name | Rule::free_cell | Rule::any_cell) {
                continue;
            }
            let word = self.word_of(&cell);
            let gap = &written[last_end - span.start..word.span.start - span.start];
            last_end = word.span.end;
            match rows.last_mut() {
                Some(row) if !gap.contains(['/', '\n', '\r']) => row.push(word),
                _ => rows.push(vec![word]),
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
                _ => Clause::Set(parts.separated(|parts| (parts.word(), parts.next_expr()))),
            };
            (keyword, clause)
        })
    }
}
