//! Checks `move` statements and their actions, but for pictures.

use super::checker::Checker;
use super::directions::direction_word;
use super::expr::{Expr, KindRef};
use super::mention::Role;
use super::names::{Found, Sought};
use super::rules::{Action, Clearance, Gait, Move, OffsetExpr, Turn};
use super::sight::Sight;
use super::symbols::Declaration;
use super::term::{every, optional};
use super::types::{CELLS, NUMBER, TRUTH};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::tree::{self, Clause, Motion, Steps, Word};

impl<'a> Checker<'a> {
    pub fn movement(&mut self, written: &'a tree::Move, span: Span) -> Option<Move> {
        self.scoped(|checker| checker.bound_movement(written, span))
    }

    fn bound_movement(&mut self, written: &'a tree::Move, span: Span) -> Option<Move> {
        let binders = every(
            written
                .bindings
                .iter()
                .map(|binding| self.binder(binding, Sight::State, &"the `for` of a move")),
        );
        let action = self.action(&written.action, Sight::State);
        let (mut when, mut cost, mut set) = (Some(None), Some(None), Some(Vec::new()));
        for (_, clause) in &written.clauses {
            match clause {
                Clause::When(condition) => {
                    when = self
                        .typed(condition, TRUTH, Sight::Move, &"the condition of `when`")
                        .map(Some);
                }
                Clause::Cost(number) => {
                    cost = self.typed(number, NUMBER, Sight::Move, &"`cost`").map(Some);
                }
                Clause::Set(assignments) => set = self.assignments(assignments, Sight::Move),
            }
        }
        for (again, first) in repeats(written.clauses.iter().map(|(keyword, _)| keyword)) {
            let help = match &*again.text {
                "when" => "join the conditions with `and`",
                "set" => "separate the assignments with a comma",
                _ => "add the costs with `+`",
            };
            let message = format!("this move already has a `{}`", again.text);
            self.report(repeated(message, again.span, first).help(help));
        }
        let effects = self.effects(&written.effects);
        let name =
            written.name.as_ref().map_or(written.action.verb(), |name| &name.text).to_owned();
        Some(Move {
            name,
            named: written.name.is_some(),
            binders: binders?,
            effects: effects?,
            action: action?,
            when: when?,
            cost: cost?,
            set: set?,
            span,
        })
    }

    /// `sight` is that of what comes before the action: the state, or an earlier effect.
    pub fn action(&mut self, action: &'a tree::Action, sight: Sight) -> Option<Action> {
        match action {
            tree::Action::Motion { kinds, verb, motion } => self.motion(kinds, verb, motion, sight),
            tree::Action::Picture { before, after, aim } => self.picture(before, after, aim, sight),
            tree::Action::Pick(cells) => {
                self.typed(cells, CELLS, sight, &"`pick`").map(Action::Pick)
            }
            tree::Action::Stay => Some(Action::Stay),
        }
    }

    pub fn assignments(
        &mut self,
        assignments: &'a [(Word, tree::Expr)],
        sight: Sight,
    ) -> Option<Vec<(usize, Expr)>> {
        for (again, first) in repeats(assignments.iter().map(|(name, _)| name)) {
            let message = format!("this move already sets `{}`", again.text);
            self.report(
                repeated(message, again.span, first)
                    .help("the assignments happen together, so a `var` gets one value"),
            );
        }
        every(assignments.iter().map(|(name, value)| {
            let value = self.term(value);
            let found = self.find(name, Sought::Declared(Role::Var))?;
            let Found::Symbol(symbol, declaration @ Declaration::Var(index, _)) = found else {
                return self.misused(
                    name,
                    found,
                    "a `var`",
                    "a move can only `set` a name that `var` declares",
                );
            };
            let ty = self.declared(symbol, declaration, name.span)?.ty;
            self.mention(symbol, name.span, Some(ty));
            let user = format_args!("`{}`", name.text);
            let value = self.expect(value?, &[ty], &user)?;
            self.within_sight(&value, sight, &user)?;
            Some((index, value.expr))
        }))
    }

    fn motion(
        &mut self,
        kinds: &'a [tree::Kind],
        verb: &Word,
        motion: &'a Motion,
        sight: Sight,
    ) -> Option<Action> {
        let kinds = every(kinds.iter().map(|kind| self.constant_kind(kind, "the kind that moves")));
        match motion {
            Motion::Steps(steps) => self.steps(kinds, verb, steps, sight),
            Motion::Jump(targets) => {
                let sight = if sight == Sight::State { Sight::Departure } else { sight };
                let targets = self.typed(targets, CELLS, sight, &"`jump`");
                Some(Action::Jump { kinds: kinds?, targets: targets? })
            }
            Motion::Rotate { turns, pivot, clear } => {
                let turn = |word: &Word| {
                    if word.text == "cw" { Turn::Clockwise } else { Turn::Counterclockwise }
                };
                let checked_pivot = optional(pivot.as_ref(), |pivot| self.offset(pivot));
                let cleared = optional(clear.as_ref(), |offsets| self.offsets(offsets));
                self.drawn_for_offsets(
                    kinds.as_ref()?,
                    pivot.as_ref(),
                    clear.as_deref().unwrap_or_default(),
                )?;
                let clear = cleared?.map_or(Clearance::Swept, Clearance::Offsets);
                Some(Action::Rotate {
                    kinds: kinds?,
                    turns: turns.iter().map(turn).collect(),
                    pivot: checked_pivot?,
                    clear,
                })
            }
        }
    }

    pub fn constant_kind(&mut self, kind: &'a tree::Kind, user: &str) -> Option<KindRef> {
        let (kind, _) = self.kind(&kind.name, kind.member.as_ref(), kind.span)?;
        optional(kind.member.as_ref(), |member| self.within_sight(member, Sight::Constant, &user))?;
        Some(kind)
    }

    fn steps(
        &mut self,
        kinds: Option<Vec<KindRef>>,
        verb: &Word,
        steps: &'a Steps,
        sight: Sight,
    ) -> Option<Action> {
        let gait = match &*verb.text {
            "step" => Gait::Step,
            "wander" => Gait::Wander,
            _ if steps.until_blocked => Gait::SlideUntilBlocked,
            _ => Gait::Slide,
        };
        let directions = self.headings(&steps.directions, &verb.text, sight);
        let clear = self.offsets(&steps.clear);
        if let Some(modifier) = steps.clear.first().map(|offset| offset.span).or(steps.symmetric)
            && !matches!(steps.directions[..], [tree::Direction::Written(_)])
        {
            return self.fail(needs_one_offset(&steps.directions, modifier));
        }
        let (directions, symmetric) = (directions?, steps.symmetric.is_some());
        Some(Action::Shift { kinds: kinds?, gait, directions, clear: clear?, symmetric })
    }

    fn offsets(&mut self, offsets: &'a [tree::Offset]) -> Option<Vec<OffsetExpr>> {
        every(offsets.iter().map(|offset| self.offset(offset)))
    }

    pub fn offset(&mut self, offset: &'a tree::Offset) -> Option<OffsetExpr> {
        let [row, column] = [&offset.row, &offset.column]
            .map(|side| self.typed(side, NUMBER, Sight::Constant, &"an offset"));
        Some(OffsetExpr { row: row?, column: column?, span: offset.span })
    }

    /// The offsets of a rotation are places on a drawing, so there must be one that fits the piece.
    fn drawn_for_offsets(
        &mut self,
        kinds: &[KindRef],
        pivot: Option<&tree::Offset>,
        clear: &[tree::Offset],
    ) -> Option<()> {
        let Some(pivot) = pivot else {
            let Some((first, last)) = clear.first().zip(clear.last()) else { return Some(()) };
            return self.fail(
                Diagnostic::error(
                    "offset-needs-shape",
                    "clearance offsets do not go with `about any`",
                )
                .label(first.span.through(last.span), "true of one pivot only")
                .help(
                    "name the pivot, as in `about (0, 0)`, or write `clear swept` or `clear none`",
                ),
            );
        };
        let mut pieces = kinds.iter().flat_map(|kind| &self.kinds[kind.kind].pieces);
        let mistake = pieces.find_map(|piece| match (&piece.shape, &piece.place) {
            (None, _) => Some(
                Diagnostic::error(
                    "offset-needs-shape",
                    format!("a pivot offset needs a `shape`, and `{}` has none", piece.name.text),
                )
                .label(pivot.span, "a place on the shape's drawing")
                .label(piece.name.span, "declared without a `shape`")
                .help("give it a `shape`, or write `about any` to turn about each of its cells"),
            ),
            (_, tree::Place::Anywhere { orientations: Some(word), .. })
                if word.text == "flipped" =>
            {
                Some(
                    Diagnostic::error(
                        "offset-needs-shape",
                        format!(
                            "a pivot offset does not go with the `flipped` piece `{}`",
                            piece.name.text
                        ),
                    )
                    .label(pivot.span, "a place on the shape's drawing")
                    .label(word.span, "the drawing may not fit its mirror image")
                    .help("write `about any`, or declare the mirror image as a piece of its own"),
                )
            }
            _ => None,
        });
        mistake.map_or(Some(()), |mistake| self.fail(mistake))
    }
}

fn needs_one_offset(directions: &[tree::Direction], modifier: Span) -> Diagnostic {
    let all = directions[0].span().through(directions[directions.len() - 1].span());
    let diagnostic = Diagnostic::error(
        "needs-one-offset",
        "`clear` and `symmetric` need one direction, written as an offset",
    )
    .label(all, "not one offset")
    .label(modifier, "needed by this");
    if let [only] = directions
        && let Some((word, [way])) = direction_word(only)
    {
        let offset = way.offset();
        return diagnostic
            .help(format!("`{}` is {offset}", word.name))
            .fix(all, offset.to_string());
    }
    diagnostic.help("write one direction such as (0, 1): `symmetric` adds the others, or each can have its own `move`")
}

/// Each word that an earlier one has the text of, with the place of the first.
pub fn repeats<'w>(words: impl Iterator<Item = &'w Word>) -> Vec<(&'w Word, Span)> {
    let mut first = hashbrown::HashMap::new();
    words
        .map(|word| (word, *first.entry(&word.text).or_insert(word.span)))
        .filter(|(word, first)| word.span != *first)
        .collect()
}

pub fn repeated(message: String, again: Span, first: Span) -> Diagnostic {
    Diagnostic::error("repeated", message).label(again, "a second one").label(first, "the first")
}
