//! Checks `move` statements, but for pictures.

use super::checker::Checker;
use super::expr::{Expr, KindRef};
use super::mention::Role;
use super::names::{Found, Sought};
use super::rules::{Action, Clearance, Gait, Heading, Move, OffsetExpr, Turn};
use super::sight::Sight;
use super::symbols::Declaration;
use super::term::{every, optional};
use super::types::{CELLS, NUMBER, TRUTH};
use crate::board::Offset;
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::tree::{self, Clause, Motion, Steps, Word};

impl<'a> Checker<'a> {
    pub fn movement(&mut self, written: &'a tree::Move, span: Span) -> Option<Move> {
        let (verb, action) = match &written.action {
            tree::Action::Motion { kinds, verb, motion } => {
                (&*verb.text, self.motion(kinds, verb, motion))
            }
            tree::Action::Picture { before, after, fixed } => {
                ("picture", self.picture(before, after, *fixed))
            }
            tree::Action::Pick(cells) => {
                ("pick", self.typed(cells, CELLS, Sight::State, &"`pick`").map(Action::Pick))
            }
            tree::Action::Stay => ("stay", Some(Action::Stay)),
        };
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
                Clause::Set(assignments) => set = self.assignments(assignments),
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
        let name = written.name.as_ref().map_or(verb, |name| &name.text).to_owned();
        Some(Move {
            name,
            named: written.name.is_some(),
            binders: Vec::new(),
            effects: Vec::new(),
            action: action?,
            when: when?,
            cost: cost?,
            set: set?,
            span,
        })
    }

    fn assignments(&mut self, assignments: &'a [(Word, tree::Expr)]) -> Option<Vec<(usize, Expr)>> {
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
            self.within_sight(&value, Sight::Move, &user)?;
            Some((index, value.expr))
        }))
    }

    fn motion(
        &mut self,
        kinds: &'a [tree::Kind],
        verb: &Word,
        motion: &'a Motion,
    ) -> Option<Action> {
        let kinds = every(kinds.iter().map(|kind| {
            let (kind, _) = self.kind(&kind.name, kind.member.as_ref(), kind.span)?;
            optional(kind.member.as_ref(), |member| {
                self.within_sight(member, Sight::Constant, &"the kind that moves")
            })?;
            Some(kind)
        }));
        match motion {
            Motion::Steps(steps) => self.steps(kinds, verb, steps),
            Motion::Jump(targets) => {
                let targets = self.typed(targets, CELLS, Sight::Departure, &"`jump`");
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

    fn steps(
        &mut self,
        kinds: Option<Vec<KindRef>>,
        verb: &Word,
        steps: &'a Steps,
    ) -> Option<Action> {
        let gait = match &*verb.text {
            "step" => Gait::Step,
            "wander" => Gait::Wander,
            _ if steps.until_blocked => Gait::SlideUntilBlocked,
            _ => Gait::Slide,
        };
        let directions = every(steps.directions.iter().map(|direction| match direction {
            tree::Direction::Named(word) => Some(named_directions(&word.text)),
            tree::Direction::Written(offset) => Some(vec![Heading::Written(self.offset(offset)?)]),
        }));
        let clear = self.offsets(&steps.clear);
        if let Some(modifier) = steps.clear.first().map(|offset| offset.span).or(steps.symmetric)
            && !matches!(steps.directions[..], [tree::Direction::Written(_)])
        {
            return self.fail(needs_one_offset(&steps.directions, modifier));
        }
        let (directions, symmetric) = (directions?.concat(), steps.symmetric.is_some());
        Some(Action::Shift { kinds: kinds?, gait, directions, clear: clear?, symmetric })
    }

    fn offsets(&mut self, offsets: &'a [tree::Offset]) -> Option<Vec<OffsetExpr>> {
        every(offsets.iter().map(|offset| self.offset(offset)))
    }

    fn offset(&mut self, offset: &'a tree::Offset) -> Option<OffsetExpr> {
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

fn named_directions(word: &str) -> Vec<Heading> {
    let offsets: &[Offset] = match word {
        "up" => &[Offset::UP],
        "down" => &[Offset::DOWN],
        "left" => &[Offset::LEFT],
        "right" => &[Offset::RIGHT],
        "horizontal" => &[Offset::LEFT, Offset::RIGHT],
        "vertical" => &[Offset::UP, Offset::DOWN],
        "orthogonal" => &Offset::ORTHOGONAL,
        "diagonal" => &Offset::DIAGONAL,
        _ => return vec![Heading::Lengthwise],
    };
    offsets.iter().copied().map(Heading::Named).collect()
}

fn needs_one_offset(directions: &[tree::Direction], modifier: Span) -> Diagnostic {
    let span = |direction: &tree::Direction| match direction {
        tree::Direction::Named(word) => word.span,
        tree::Direction::Written(offset) => offset.span,
    };
    let all = span(&directions[0]).through(span(&directions[directions.len() - 1]));
    let diagnostic = Diagnostic::error(
        "needs-one-offset",
        "`clear` and `symmetric` need one direction, written as an offset",
    )
    .label(all, "not one offset")
    .label(modifier, "needed by this");
    if let [tree::Direction::Named(word)] = directions
        && let [Heading::Named(offset)] = named_directions(&word.text)[..]
    {
        return diagnostic
            .help(format!("`{}` is {offset}", word.text))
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
